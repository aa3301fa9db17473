//! The ground from which an instance set keeps other species: under its crowns, and in its props' footprints.

use super::{bedding::Footprint, InstanceSet, MAX_TILES};
use crate::scatter::maps::SiteMaps;
use fyrox_grass_core::{
    math::{quick_floor, smoothstep, Vec2},
    rect::Rect,
};

/// Clearings are listed for squares of this many metres.
pub(super) const SHADE_TILE: f32 = 8.0;

pub(super) struct Clearing {
    centre: Vec2,
    radius: f32,
    /// The square of how far it or its footprint reaches.
    reach_squared: f32,
    /// A prop's, with the share of its size that is left.
    footprint: Option<Box<(Footprint, f32)>>,
}

impl Clearing {
    #[inline]
    fn light_at(&self, at: Vec2, has_crown: bool) -> f32 {
        let offset = at - self.centre;
        if offset.norm_squared() >= self.reach_squared {
            return 1.0;
        }
        let under_crown = if has_crown && self.radius > 0.0 {
            smoothstep(0.7 * self.radius, self.radius, offset.norm())
        } else {
            1.0
        };
        under_crown
            * self
                .footprint
                .as_deref()
                .map_or(1.0, |(footprint, left)| footprint.light_at(offset / *left))
    }
}

impl InstanceSet {
    /// How far from its stems it keeps other species away, in metres.
    pub fn clearing_reach(&self) -> f32 {
        self.form.clearing.max(self.form.is_prop.into()) * self.reach
    }

    /// It shades the species whose [rank](crate::Species::shading_rank) is lower.
    pub fn shading_rank(&self) -> f32 {
        self.form.shading_rank
    }

    pub fn is_prop(&self) -> bool {
        self.form.is_prop
    }

    pub fn has_clearings(&self) -> bool {
        self.form.clearing > 0.0 || self.form.is_prop
    }

    fn clearings_in(&self, maps: &SiteMaps, square: Rect) -> Vec<Clearing> {
        let mut list = Vec::new();
        self.visit_across_tiles(&self.maps(maps), square.padded(self.clearing_reach()), |it| {
            let (profile, left) =
                (self.profile(it), self.felled.get(&it.number).copied().unwrap_or(1.0));
            let radius = self.form.clearing * profile.crown_radius() * it.height * left;
            let reach = radius.max(if self.form.is_prop {
                (profile.radius + 0.5) * it.height
            } else {
                0.0
            });
            if left > 0.0 && square.padded(reach).contains(it.root.xz()) {
                let footprint =
                    self.form.is_prop.then(|| (Footprint::of(it, profile), left).into());
                list.push(Clearing {
                    centre: it.root.xz(),
                    radius,
                    reach_squared: reach * reach,
                    footprint,
                });
            }
        });
        list
    }

    /// The share of a shaded species that its footprints leave at a point, and with `has_crowns` its crowns. `maps`
    /// are that species'.
    pub(in crate::scatter) fn light_at(&self, maps: &SiteMaps, at: Vec2, has_crowns: bool) -> f32 {
        let key = [at.x, at.y].map(|it| quick_floor(it / SHADE_TILE));
        let mut clearings = self.clearings.borrow_mut();
        if clearings.len() > 16 * MAX_TILES {
            clearings.clear();
        }
        let list = clearings
            .entry(key)
            .or_insert_with(|| self.clearings_in(maps, Rect::of_cell(key, SHADE_TILE)));
        list.iter().map(|it| it.light_at(at, has_crowns)).product()
    }
}
