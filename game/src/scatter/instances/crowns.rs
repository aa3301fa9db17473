//! Where an instance set's crowns and stems are, for the species that grow under them, avoid them or keep their
//! spacing from them. A plant that the game has removed still counts, and one that it has sown does not, so
//! that neither moves any other.

use super::{bedding::Footprint, clearings::SHADE_TILE, InstanceSet, MAX_TILES};
use crate::{model::Profile, scatter::maps::SiteMaps};
use fyrox_grass_core::{
    math::{quick_floor, Vec2},
    rect::Rect,
};

pub(super) struct Crown {
    centre: Vec2,
    radius: f32,
    /// A prop's takes the place of its crown.
    footprint: Option<Box<Footprint>>,
}

impl InstanceSet {
    /// Makes it answer for this many metres beyond its crowns.
    pub fn set_crown_margin(&mut self, margin: f32) {
        if std::mem::replace(&mut self.crown_margin, margin) != margin {
            self.crowns.get_mut().clear();
        }
    }

    /// How far from its stems its crowns matter to others, in metres.
    pub fn crown_reach(&self) -> f32 {
        self.reach + self.crown_margin
    }

    /// How far a point is outside its nearest crown or footprint, in metres. Past its margin that is only a
    /// bound.
    pub(in crate::scatter) fn beyond_crowns(&self, maps: &SiteMaps, at: Vec2) -> f32 {
        let (key, mut crowns) =
            ([at.x, at.y].map(|it| quick_floor(it / SHADE_TILE)), self.crowns.borrow_mut());
        if crowns.len() > 16 * MAX_TILES {
            crowns.clear();
        }
        let list = crowns
            .entry(key)
            .or_insert_with(|| self.crowns_in(maps, Rect::of_cell(key, SHADE_TILE)));
        let distance = |it: &Crown| {
            let beyond_rim = (at - it.centre).norm() - it.radius;
            it.footprint
                .as_ref()
                .map_or(beyond_rim, |own| own.distance(at - it.centre).max(beyond_rim))
        };
        list.iter().map(distance).fold(f32::MAX, f32::min)
    }

    fn crowns_in(&self, maps: &SiteMaps, square: Rect) -> Vec<Crown> {
        let mut list = Vec::new();
        self.visit_across_tiles(&self.maps(maps), square.padded(self.crown_reach()), |it| {
            let (profile, centre) = (self.profile(it), it.root.xz());
            let radius = it.height
                * if self.form.is_prop { profile.radius + 0.5 } else { profile.crown_radius() };
            if square.padded(radius + self.crown_margin).contains(centre)
                && !self.id_of(it.number).is_sown()
            {
                let footprint = self.form.is_prop.then(|| Footprint::of(it, profile).into());
                list.push(Crown { centre, radius, footprint });
            }
        });
        list
    }

    /// The least distance between its stems and another set's, in metres: the room that the smaller needs, and
    /// the thicker stem.
    pub(in crate::scatter) fn spacing_from(&self, other: &Self) -> f32 {
        let mean = |set: &Self, size: fn(&Profile) -> f32| {
            set.heights().at(0.5) * set.model.profiles.iter().map(size).sum::<f32>()
                / set.model.profiles.len() as f32
        };
        let rooms =
            [self, other].map(|it| mean(it, Profile::crown_radius).max(it.form.scatter.spacing));
        let stems = [self, other].map(|it| mean(it, |it| it.stem_radius));
        rooms[0].min(rooms[1]) + stems[0].max(stems[1])
    }

    /// Whether one of its plants stands within `distance` metres, or would but for its own spacing from other
    /// species. As in Matérn's type II process, leaving that out keeps a plant from depending on a chain of others.
    /// One that was moved or deleted still counts where it grew, so that no other springs up there.
    pub(in crate::scatter) fn has_stem_near(
        &self,
        maps: &SiteMaps,
        at: Vec2,
        distance: f32,
    ) -> bool {
        let (scatter, maps) =
            (&self.form.scatter, &SiteMaps { is_spaced: false, ..self.maps(maps) });
        let mut placed = self.placed.within(Rect::at(at).padded(distance));
        placed.any(|it| {
            (it.placement.position - at).norm() < distance && !self.id_of(it.number).is_sown()
        }) || scatter.lattice.has_point_near(at, distance, |point| {
            if !scatter.lattice.touches(point) {
                return scatter.plant_of_next_tile(maps, *point).is_some();
            }
            let mut grows = false;
            scatter.grow(maps, point, 0..1, &mut |it| grows = self.unedited(maps, &it).is_some());
            grows
        })
    }
}
