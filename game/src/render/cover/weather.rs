//! What the weather's tiles hold. Their colours last: the share of the sky that is hidden, that of the ground under
//! deciduous crowns, the latter times the green of their leaves over the red, and an alpha that is 0 with no ground, a half
//! on bare ground, and 1 under grass that withers. Their marks
//! change with time: how burnt the ground is, how hot,
//! how deep a trail in its snow, and whether another field wets it.

use super::layout::STEPS;
use crate::{field::SpeciesView, settings::PlantId};
use fyrox_grass_core::{
    climate::SNOW_TRAIL_SECONDS,
    fire::{CELL_SIDE, SCORCH_SECONDS, SMOKE_SECONDS},
    math::{smoothstep, Vec2, Vec3},
    noise::RandomBytes,
    rect::Rect,
};

const SIDE: usize = STEPS + 1;

/// Crowns and trails show on tiles up to these many metres wide.
const CROWNS_SIDE: f32 = 70.0;
const TRAILS_SIDE: f32 = 35.0;

/// Leaves lie this many times as far out as a crown reaches.
const LITTER_SPREAD: f32 = 1.5;

/// The share of the snow that an evergreen tree keeps off the ground, and a bare one.
const SHELTER: [f32; 2] = [0.92, 0.2];

/// The first three channels of each sample, for the trees of a site. Empty for a tile that is too wide.
pub(super) fn crowns_over<'a>(
    rect: Rect,
    views: impl Iterator<Item = SpeciesView<'a>>,
) -> Vec<Vec3> {
    let side = rect.max.x - rect.min.x;
    let (step, mut samples) =
        (side / STEPS as f32, vec![Vec3::zeros(); SIDE * SIDE * usize::from(side <= CROWNS_SIDE)]);
    for view in views.filter(|it| side <= CROWNS_SIDE && it.species.is_tree()) {
        let Some(instances) = view.instances else { continue };
        let hue = view
            .year
            .autumn
            .map(|[red, green, _]| (f32::from(green) / f32::from(red.max(1))).min(1.0));
        instances.visit(&view.maps, rect.padded(LITTER_SPREAD * instances.spread()), |plant| {
            let size = view.cuts.plants.size_of(PlantId { species: view.id, number: plant.number });
            let (radius, centre) = (
                instances.profile(plant).crown_radius() * plant.height * size / step,
                (plant.root.xz() - rect.min) / step,
            );
            let [xs, zs] = [centre.x, centre.y].map(|it| {
                (it - LITTER_SPREAD * radius).ceil() as usize
                    ..((it + LITTER_SPREAD * radius + 1.0) as usize).min(SIDE)
            });
            for (x, z) in zs.flat_map(|z| xs.clone().map(move |x| (x, z))) {
                let (out, sample) = (
                    (Vec2::new(x as f32, z as f32) - centre).norm() / radius.max(1e-6),
                    &mut samples[z * SIDE + x],
                );
                sample.x = sample
                    .x
                    .max(SHELTER[usize::from(hue.is_some())] * (1.0 - smoothstep(0.35, 1.0, out)));
                if let Some(hue) = hue {
                    let litter = sample
                        .yz()
                        .lerp(&Vec2::new(1.0, hue), 1.0 - smoothstep(0.4, LITTER_SPREAD, out));
                    (sample.y, sample.z) = (litter.x, litter.y);
                }
            }
        });
    }
    samples
}

/// How long a tile's marks serve, in seconds; `None` if it has none.
pub(super) fn marks_interval(rect: Rect, view: &SpeciesView, has_snow: bool) -> Option<f64> {
    let (side, lit) = (rect.max.x - rect.min.x, view.cuts.burns.last_lit_in(rect));
    let is_busy = has_snow && has_trails(rect, view)
        || lit.is_some_and(|it| view.cuts.now - it < SMOKE_SECONDS.into());
    match is_busy {
        true => Some(f64::from(side * 0.012).clamp(0.06, 1.0)),
        false => lit.map(|_| 1.0),
    }
}

fn has_trails(rect: Rect, view: &SpeciesView) -> bool {
    let mut is_trodden = false;
    if rect.max.x - rect.min.x <= TRAILS_SIDE && !view.trails.is_empty() {
        view.trails.visit_new(rect, None, |_| is_trodden = true);
        is_trodden |= !view.trails.tiles.keys_in(rect).is_empty();
    }
    is_trodden
}

/// A point about half a cell of fire away, so that the edge of a scorch does not show those cells.
fn ragged(at: Vec2) -> Vec2 {
    let [x, z] = [at.x, at.y].map(|it| (64.0 * it).round() as i32 as u32);
    let random = RandomBytes::new(u64::from(x) << 32 | u64::from(z));
    at + Vec2::new(random.unit(0) - 0.5, random.unit(1) - 0.5) * (1.3 * CELL_SIDE)
}

/// Scorch fades as the species of `view` grows back.
pub(super) fn marks_of(rect: Rect, view: &SpeciesView, has_snow: bool) -> Vec<[u8; 4]> {
    let (step, now, has_trails) = (
        (rect.max.x - rect.min.x) / STEPS as f32,
        view.cuts.now,
        has_snow && has_trails(rect, view),
    );
    let has_burns = view.cuts.burns.last_lit_in(rect).is_some();
    let mark = |index: usize| {
        let at = rect.min + Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) * step;
        let age = if has_burns { view.cuts.burns.age_at(ragged(at), now) } else { f32::INFINITY };
        let burnt = if age.is_finite() {
            (0.3 + age).min(1.0) * (1.0 - view.regrowth.growth(age - SCORCH_SECONDS))
        } else {
            0.0
        };
        let trail = has_trails.then(|| view.trails.at(at, now)).flatten();
        let depth = trail.map_or(0.0, |(it, time)| {
            Vec2::from(it.lean.map(f32::from)).norm() / 127.0
                * (2.0 - 2.0 * (time - it.time) / SNOW_TRAIL_SECONDS).min(1.0)
        });
        [burnt, 1.0 - age / SMOKE_SECONDS, depth, 0.0].map(|it| (255.0 * it) as u8)
    };
    (0..SIDE * SIDE).map(mark).collect()
}
