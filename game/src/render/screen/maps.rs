//! The maps that shade one camera's picture, and when each must be drawn again. A map keeps the projection that
//! it was drawn with, so it serves while the camera moves on, and a frame seldom draws more than one.

use super::projection::MapProjection;
use crate::{
    engine::RenderTarget,
    render::{models::Casters, shared::Frame},
    settings::GrassTier,
};
use fyrox::renderer::observer::ObserverPosition;

/// The first maps are cascades of far shadows, each of which reaches this many times as far as the last.
pub(super) const CASCADES: usize = 4;
pub(super) const CASCADE_RATIO: f32 = 3.0;
/// The crowns, from above.
pub(super) const CANOPY: usize = CASCADES;
/// The scene's own meshes and the near trees, from the sun. What they shade is not darkened again by a cloud.
pub(super) const OCCLUDERS: usize = CASCADES + 1;
pub(super) const MAPS: usize = CASCADES + 2;

/// The first cascade reaches as far as if the engine's shadows ended no nearer than this, in metres.
const MIN_SHADOW_END: f32 = 64.0;

/// A cascade has a texel for each row of the picture, within these limits. The other maps are soft.
const CASCADE_SIDES: [f32; 2] = [512.0, 1280.0];
const SMALL_SIDE: usize = 384;

/// The shade under crowns has faded out at this many metres.
pub(super) const CANOPY_DISTANCE: f32 = 150.0;

/// Plants up to this tall shade a cascade from outside it, in metres.
const CASTER_HEIGHT: f32 = 25.0;

/// Leaves come and go, so the maps are drawn again this many times a year.
const YEAR_STEPS: f32 = 400.0;

/// Houses seldom move, so their map is drawn again after this many frames.
const OCCLUDER_FRAMES: u64 = 120;

/// As [`MapProjection::apart_from`] gives them: when a map is due, and when it is of no more use.
const STALE: [f32; 2] = [0.02, 1e-4];
const STALE_OCCLUDERS: [f32; 2] = [0.06, 0.01];
const USELESS: [f32; 2] = [0.6, 0.1];

/// What a map shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct MapContent {
    pub projection: MapProjection,
    /// Its casters are within this many metres of the camera.
    pub reach: f32,
    /// Differs when its casters have changed.
    casters: u64,
    /// See [`Casters::placement`].
    placement: Option<u64>,
}

#[derive(Default)]
pub(super) struct Map {
    pub target: Option<RenderTarget>,
    /// With the frame that it was drawn in.
    pub drawn: Option<(MapContent, u64)>,
    pub wanted: Option<MapContent>,
}

impl Map {
    /// What it shows, if that is wanted.
    pub fn projection(&self) -> Option<&MapProjection> {
        self.wanted.and(self.drawn.as_ref()).map(|it| &it.0.projection)
    }

    fn is_off_by(
        &self,
        limits: [f32; 2],
        differs: impl Fn(&MapContent, &MapContent) -> bool,
    ) -> bool {
        let Some(wanted) = &self.wanted else { return false };
        self.drawn.as_ref().is_none_or(|(drawn, _)| {
            let [shift, turn] = drawn.projection.apart_from(&wanted.projection);
            shift > limits[0]
                || turn > limits[1]
                || drawn.placement.zip(wanted.placement).is_some_and(|(then, now)| then != now)
                || differs(drawn, wanted)
        })
    }
}

/// Where the engine's shadows end for a camera, and a third of where the first cascade does, in metres.
pub(super) fn shadow_distances(frame: &Frame, camera: &ObserverPosition) -> [f32; 2] {
    let end = frame.lighting.sun.shadow_end.filter(|_| !frame.lighting.lacks_sun_shadows);
    let end = end.map_or(0.0, |[metres, share]| metres + share * camera.z_far);
    [end, end.max(MIN_SHADOW_END)]
}

pub(super) fn has_clouds(frame: &Frame) -> bool {
    let is_lit = frame.lighting.sun.light.mean() > 0.0 && frame.quality.tier != GrassTier::Low;
    is_lit && frame.air.is_some_and(|it| it.cloud_cover > 0.0 && it.cloud_shade > 0.0)
}

#[derive(Default)]
pub(super) struct Maps(pub [Map; MAPS]);

impl Maps {
    /// `corner` is how many times as far off a corner of the picture is as it is deep.
    pub fn want(
        &mut self,
        frame: &Frame,
        (camera, corner): (&ObserverPosition, f32),
        casters: Option<Casters>,
        frames: u64,
    ) {
        let (sun, [end, base]) = (frame.lighting.sun.direction, shadow_distances(frame, camera));
        let side = frame.rows.clamp(CASCADE_SIDES[0], CASCADE_SIDES[1]) as usize;
        let outside = CASTER_HEIGHT * frame.lighting.far_shadow_length();
        self.0.iter_mut().for_each(|it| it.wanted = None);
        if let Some(Casters { plants, placement, distances: [nearest, farthest], up }) = casters {
            let plants = plants
                ^ frame.climate.and_then(|it| it.year).map_or(0, |it| 1 + (YEAR_STEPS * it) as u64);
            let content =
                |projection, reach| MapContent { projection, reach, casters: plants, placement };
            for (map, power) in self.0[..CASCADES].iter_mut().zip(1..) {
                let far = base * CASCADE_RATIO.powi(power);
                // Two cascades overlap where one fades into the other.
                let near = if power == 1 { end } else { 0.8 * far / CASCADE_RATIO };
                if near < (farthest + outside).min(camera.z_far * corner)
                    && far > nearest - outside
                    && end < camera.z_far
                {
                    map.wanted = Some(content(
                        MapProjection::new(camera, [near, far], sun, side),
                        far + outside,
                    ));
                }
            }
            if nearest < CANOPY_DISTANCE {
                let projection = MapProjection::new(camera, [0.0, CANOPY_DISTANCE], up, SMALL_SIDE);
                self.0[CANOPY].wanted = Some(content(projection, CANOPY_DISTANCE));
            }
        }
        if has_clouds(frame) && end > 0.0 {
            self.0[OCCLUDERS].wanted = Some(MapContent {
                projection: MapProjection::new(camera, [0.0, end * corner], sun, SMALL_SIDE),
                reach: end * corner + outside,
                casters: frames / OCCLUDER_FRAMES,
                placement: None,
            });
        }
    }

    /// The maps that the picture cannot do without. With `is_exact`, those are all that are not just as wanted.
    pub fn lacking(&self, is_exact: bool) -> impl Iterator<Item = usize> + '_ {
        (0..MAPS).filter(move |it| match is_exact {
            true => self.0[*it].is_off_by([0.0; 2], |drawn, wanted| drawn != wanted),
            false => self.0[*it].is_off_by(USELESS, |_, _| false),
        })
    }

    /// The oldest of the maps that are due.
    pub fn next_due(&self) -> Option<usize> {
        let is_due = |number: &usize| {
            let limits = if *number == OCCLUDERS { STALE_OCCLUDERS } else { STALE };
            self.0[*number].is_off_by(limits, |drawn, wanted| drawn.casters != wanted.casters)
        };
        (0..MAPS).filter(is_due).min_by_key(|it| self.0[*it].drawn.map(|it| it.1))
    }

    pub fn forget(&mut self) {
        self.0.iter_mut().for_each(|it| it.drawn = None);
    }

    /// GPU memory.
    pub fn bytes(&self) -> usize {
        let bytes =
            |it: &RenderTarget| it.size[0] * it.size[1] * (2 + usize::from(it.color.is_some()));
        self.0.iter().flat_map(|it| &it.target).map(bytes).sum()
    }
}
