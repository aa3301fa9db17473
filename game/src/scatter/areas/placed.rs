//! One area, as one site sees it.

use super::{AreaContext, Influence, RowSpot, SceneArea};
use crate::settings::{
    AreaEffect, AreaSettings, BiomeId, MinMax, PlantId, RowLink, RowSettings, Species, SpeciesId,
};
use fyrox::core::algebra::{Matrix4, Vector4};
use fyrox_grass_core::{
    habitat::SoftRange,
    math::{lerp, smoothstep, Vec2, Vec3},
    noise::{scramble, NoisePoint},
    rect::Rect,
    shapes::{differing, place_of, spots_of, steps_along, RowPoint, SdfShape, MAX_SPOTS},
    spatial::RectIndex,
};
use std::{f32::consts::TAU, sync::Arc};

/// An area that has moved less than this, in metres, has not moved. Rounding alone shifts one on a
/// ship in the space of the field there.
const STILL: f32 = 0.004;
/// A row's plants take the nearest surface within this many metres.
const ROW_REACH: f32 = 8.0;
/// A crown's rim is probed this many metres apart, which is less than a footpath's width.
const CROWN_PROBE_STEP: f32 = 0.75;
const NOISE_SEED: u64 = 0x6172_6561;

pub(super) struct Row {
    pub species: SpeciesId,
    /// Each plant's position in the site's plan, its number, and the direction that it follows.
    pub spots: Vec<(Vec2, u64, Vec2)>,
    /// Has the default key, unless the field has stored another.
    pub link: RowLink,
    /// For blades and cards: the radius of their tufts, and where those are.
    tufts: Option<(f32, RectIndex)>,
}

impl Row {
    fn tuft_at(&self, spot: Vec2) -> Option<Rect> {
        Some(Rect::at(spot).padded(self.tufts.as_ref()?.0))
    }

    pub fn is_of_tufts(&self) -> bool {
        self.tufts.is_some()
    }

    fn regions(&self) -> impl Iterator<Item = Rect> + '_ {
        self.spots.iter().filter_map(|it| self.tuft_at(it.0))
    }
}

pub(super) struct PlacedArea {
    pub settings: Arc<AreaSettings>,
    /// Node space to site space.
    transform: Matrix4<f32>,
    sdf: SdfShape,
    /// The union of [`regions`](Self::regions).
    pub bounds: Rect,
    /// The species affected; `None` for all.
    pub species: Option<Vec<SpeciesId>>,
    /// Those that it sows round itself.
    pub verge: Vec<SpeciesId>,
    pub biome: Option<BiomeId>,
    pub row: Option<Row>,
    pub problem: Option<String>,
}

impl PlacedArea {
    pub fn new(source: &SceneArea, transform: Matrix4<f32>, ctx: &AreaContext) -> Self {
        let settings = source.settings.clone();
        let sdf = SdfShape::new(
            &settings.shape,
            settings.fringe(ctx.biome_blend),
            &transform,
            ctx.surface.is_some(),
        );
        let named = |names: &[String]| {
            let is_named = |it: &&Species| names.iter().any(|name| it.answers_to(name));
            ctx.species.iter().filter(is_named).map(Species::id).collect()
        };
        let species = (!settings.species.is_empty()).then(|| named(&settings.species));
        let mut placed = Self {
            verge: named(&settings.verge_species),
            biome: settings.biome.as_deref().map(BiomeId::of_name),
            settings,
            transform,
            sdf,
            bounds: Rect::NOWHERE,
            species,
            row: None,
            problem: None,
        };
        let row = source.settings.row.as_ref();
        if let Some((row, species)) = row
            .and_then(|row| Some((row, ctx.species.iter().find(|it| it.answers_to(&row.species))?)))
        {
            placed.row = placed.row_of(row, species, placed.link_to(source, row, ctx), ctx);
            placed.problem = placed.row.is_none().then(|| {
                format!("the area \"{}\" would put over {MAX_SPOTS} plants in rows, so it puts none. Raise its Spacing or its Gap.", source.name)
            });
        }
        placed.bounds = placed.regions().into_iter().reduce(Rect::union).unwrap_or(Rect::NOWHERE);
        placed
    }

    /// Saved games rely on the key's arithmetic.
    fn link_to(&self, source: &SceneArea, row: &RowSettings, ctx: &AreaContext) -> RowLink {
        let ((node, index), points) = (source.key, &self.settings.points);
        let middle = points.iter().sum::<Vec3>() / points.len().max(1) as f32;
        let centre = ctx.facet.in_field(self.transform.transform_point(&middle.into()).coords);
        let words = [
            node.index().into(),
            node.generation().into(),
            index as u64,
            source.instance.as_u64_pair().0,
        ];
        let key = words.into_iter().fold(0, |hash, word| scramble(hash ^ word)) as u32
            % PlantId::ROW_KEYS;
        let ends = [points.first(), points.last()].map(|it| it.copied().unwrap_or_default());
        let steps = [0, steps_along(&self.sdf, &row.pattern)];
        RowLink { node, index, instance: source.instance, centre, reach: 0.0, ends, steps, key }
    }

    pub fn row_spots(
        &self,
        RowLink { key, steps, .. }: RowLink,
    ) -> impl Iterator<Item = RowSpot> + '_ {
        self.row.iter().zip(&self.settings.row).flat_map(move |(row, settings)| {
            row.spots.iter().map(move |&(position, number, direction)| RowSpot {
                direction: Some(direction).filter(|_| settings.pattern.follows_line),
                id: PlantId::in_row(
                    row.species,
                    key,
                    place_of(&self.sdf, &settings.pattern, number).wrapping_add_signed(steps[0]),
                ),
                position,
                number,
                order: self.settings.order,
            })
        })
    }

    fn row_of(
        &self,
        row: &RowSettings,
        species: &Species,
        link: RowLink,
        ctx: &AreaContext,
    ) -> Option<Row> {
        let nearest = |at: Vec3| ctx.surface?.nearest(ctx.facet.in_field(at), ROW_REACH);
        let up = |at: Vec3| {
            nearest(at).map_or(Vec3::y(), |it| ctx.facet.local(it.facet.in_field(it.normal)))
        };
        let on_ground = |RowPoint { at, number, direction }| match ctx.surface {
            None => Some((at.xz(), number, direction.xz())),
            Some(_) => nearest(at)
                .filter(|it| it.facet == ctx.facet)
                .map(|it| (it.position.xz(), number, direction.xz())),
        };
        let spots: Vec<_> =
            spots_of(&self.sdf, &row.pattern, up)?.into_iter().filter_map(on_ground).collect();
        let radius = row.tuft_size / 2.0;
        let index = || RectIndex::new(spots.iter().map(|it| Rect::at(it.0).padded(radius)));
        let centre = ctx.facet.local(link.centre).xz();
        let reach = spots.iter().map(|it| (it.0 - centre).norm()).fold(0.0, f32::max);
        Some(Row {
            link: RowLink { reach, ..link },
            species: species.id(),
            tufts: (!species.is_model()).then(|| (radius, index())),
            spots,
        })
    }

    pub fn is_current(&self, source: &SceneArea, transform: &Matrix4<f32>) -> bool {
        let shift = (transform - self.transform).abs();
        (Arc::ptr_eq(&self.settings, &source.settings) || self.settings == source.settings)
            && shift.column(3).max() < STILL
            && shift.fixed_view::<3, 3>(0, 0).max() * self.settings.extent < STILL
    }

    /// Bounds of the area's influence.
    pub fn regions(&self) -> Vec<Rect> {
        self.sdf.regions().into_iter().chain(self.row.iter().flat_map(Row::regions)).collect()
    }

    /// Where plants may differ from those under an earlier state of it.
    pub fn changed_since(&self, earlier: &Self) -> Vec<Rect> {
        let is_alike = self.settings.acts_as(&earlier.settings)
            && (&self.species, &self.verge) == (&earlier.species, &earlier.verge);
        match (self.sdf.changed_since(&earlier.sdf).filter(|_| is_alike), &self.row, &earlier.row) {
            (Some(changed), None, None) => changed,
            (Some(changed), Some(now), Some(then))
                if (now.species, now.is_of_tufts()) == (then.species, then.is_of_tufts()) =>
            {
                let moved = differing([&now.spots, &then.spots], |it| it.0.map(f32::to_bits));
                changed.into_iter().chain(moved.iter().filter_map(|it| now.tuft_at(it.0))).collect()
            }
            _ => [self.regions(), earlier.regions()].concat(),
        }
    }

    pub fn acts_on(&self, species: SpeciesId) -> bool {
        self.species.as_ref().is_none_or(|it| it.contains(&species))
    }

    /// Whether a crown of this radius hangs over it.
    pub fn is_overhung(&self, root: Vec3, normal: Vec3, radius: f32) -> bool {
        let probes = (TAU * radius / CROWN_PROBE_STEP).clamp(8.0, 64.0) as u16;
        (0..probes).any(|probe| {
            let (x, z) = libm::sincosf(TAU * f32::from(probe) / f32::from(probes));
            self.sdf.distance(root + Vec3::new(x, 0.0, z) * radius, normal).0 < 0.0
        })
    }

    /// Signed, in metres.
    pub fn distance(&self, root: Vec3, normal: Vec3) -> f32 {
        self.sdf.distance(root, normal).0
    }

    /// The weight, from 0 outside to 1, of a root at a distance from its outline.
    #[inline]
    pub fn weight(&self, root: Vec3, mut distance: f32) -> f32 {
        let area = &self.settings;
        if distance > 0.0 && distance < area.edge() && area.raggedness > 0.0 {
            // In its own space, so that the edge travels with it.
            let own = self.sdf.frame.inverse_transform_point(&root.into()).coords;
            let noise = NoisePoint::Space(own / (0.4 + 2.0 * area.raggedness)).patches(NOISE_SEED);
            distance -= area.raggedness * smoothstep(0.2, 0.8, noise);
        }
        1.0 - smoothstep(0.0, area.softness.max(1e-6), distance)
    }

    #[inline]
    pub fn apply(&self, species: SpeciesId, root: Vec3, normal: Vec3, all: &mut Influence) {
        let (area, (distance, way)) = (&self.settings, self.sdf.distance(root, normal));
        let weight = self.weight(root, distance);
        if self.verge.contains(&species) {
            let (MinMax { min, max }, softness) = (area.verge, area.softness.max(1e-6));
            all.sown = all.sown.max(SoftRange { min, max, softness }.at(distance));
        }
        let yields_to_row = all.row.is_some_and(|order| area.order <= order);
        if weight > 0.0 && !yields_to_row && self.acts_on(species) {
            match area.effect {
                AreaEffect::Clear => all.cover *= 1.0 - weight,
                AreaEffect::Adjust => (),
                AreaEffect::Only => all.cover = lerp(all.cover, 1.0, weight),
                AreaEffect::Restore => all.fade(weight),
            }
            all.cover *= lerp(1.0, area.density, weight);
            all.height *= lerp(1.0, area.plant_height, weight);
            all.tint = all
                .tint
                .lerp(&Vector4::from(area.tint.as_frgb().push(1.0)), weight * area.tint_amount);
            if area.flatten > 0.0 {
                let lean =
                    way.xz().try_normalize(1e-6).unwrap_or(Vec2::y()) * area.flatten * weight;
                all.lean = if lean.norm() > all.lean.norm() { lean } else { all.lean };
            }
        }
        let Some(Row { spots, tufts: Some((radius, index)), .. }) =
            self.row.as_ref().filter(|it| it.species == species)
        else {
            return;
        };
        index.visit(Rect::at(root.xz()), |spot| {
            if (spots[spot].0 - root.xz()).norm() < *radius {
                (all.cover, all.row) = (1.0, Some(area.order));
            }
        });
    }

    pub fn bytes(&self) -> usize {
        let row = self.row.as_ref().map_or(0, |it| {
            size_of_val(&*it.spots) + it.tufts.as_ref().map_or(0, |it| it.1.bytes())
        });
        size_of::<Self>() + self.sdf.bytes() + row
    }
}
