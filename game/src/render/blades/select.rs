//! Chooses the chunks of one pass, by walking the lattice's quadtree.
//!
//! A cell is split until the blades that its distance calls for fit one draw. Far chunks are
//! therefore large and near ones small, and the number of draws follows the view, not the field.

use super::{chunks::Chunks, packing::MAX_CHUNK_LEVEL};
use crate::{
    interaction::ActorBounds,
    math::{distance_to_box, Aabb, Area, Vec3},
    render::cache::RenderClock,
    render::detail::Thinning,
    render::inputs::SpeciesInputs,
    render::viewpoint::Viewpoint,
    scatter::Cell,
    settings::SquishMode,
};
use fyrox::core::math::frustum::Frustum;
use std::ops::Range;

pub(super) struct Selected {
    pub cell: Cell,
    pub parent: Cell,
    pub roots: Aabb,
    /// From the camera to its nearest root.
    pub distance: f32,
    pub apparent_distance: f32,
    /// The share of the species shown there, in octaves, and the cell's points within that share.
    pub share: f32,
    pub points: u64,
    /// The actors that touch it, in [`Selection::actor_bounds`].
    pub actors: Range<usize>,
}

/// All in field space.
pub(super) struct Selection<'a> {
    pub inputs: &'a SpeciesInputs<'a>,
    pub chunks: &'a mut Chunks,
    pub now: RenderClock,
    pub eye: Vec3,
    /// In world space, and used only for its lens.
    pub view: Viewpoint,
    pub frustum: Option<Frustum>,
    pub thinning: Thinning,
    /// The most points in one draw.
    pub capacity: usize,
    /// How far a plant reaches from its root, before and by each unit of widening.
    pub plant_height: f32,
    pub plant_half_width: f32,
    pub most_widening: f32,
    /// Starts as every actor. Each cell appends those of its parent's that touch it.
    pub actor_bounds: Vec<ActorBounds>,
    /// From near to far.
    pub selected: Vec<Selected>,
    pub points: u64,
}

impl Selection<'_> {
    pub fn run(&mut self) {
        let (top, actors) = (self.inputs.scatter.lattice.top, self.actor_bounds.len());
        self.visit(top, top, 0..actors);
        // A very long lens, or a level orthographic view, takes in any number of large plants.
        while self.points > self.thinning.most_points && self.thinning.full_distance > 1e-6 {
            self.actor_bounds.truncate(actors);
            (self.selected, self.points) = Default::default();
            self.thinning = self.thinning.thinned_by(1.0);
            self.visit(top, top, 0..actors);
        }
        self.selected.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
    }

    fn visit(&mut self, cell: Cell, parent: Cell, actors: Range<usize>) {
        let lattice = &self.inputs.scatter.lattice;
        let is_full = self.points > self.thinning.most_points;
        if is_full || cell.rank >= lattice.threshold || !lattice.touches(&cell) {
            return;
        }
        let Some(heights) = self.chunks.visit(cell, self.inputs.maps.ground, self.now).heights
        else {
            return;
        };
        let area = cell.area().clipped(Area::centred(self.inputs.span));
        let roots = area.between_heights(heights.min, heights.max);
        let distance = distance_to_box(self.eye, &roots);
        let apparent_distance = self.view.apparent(distance);
        if apparent_distance >= self.thinning.view_distance {
            return;
        }

        let farthest = self
            .view
            .apparent(distance + (roots.max - roots.min).norm())
            .min(self.thinning.view_distance);
        let half_width =
            self.plant_half_width * self.thinning.widening_at(farthest).min(self.most_widening);
        let bounds = area.padded(self.plant_height + half_width).between_heights(
            heights.min - self.plant_height,
            heights.max + self.plant_height + half_width,
        );
        if self.frustum.is_some_and(|frustum| !frustum.is_intersects_aabb(&bounds)) {
            return;
        }

        // A dent is measured from each vertex, and all else from the root.
        let is_dented = *self.inputs.species.squish.mode == SquishMode::VertexDistance;
        let overhang = if is_dented { self.plant_height + half_width } else { 0.0 };
        let plants =
            area.padded(overhang).between_heights(heights.min, heights.max + self.plant_height);
        let first_actor = self.actor_bounds.len();
        for index in actors {
            let actor = self.actor_bounds[index];
            if (actor.centre.sup(&plants.min).inf(&plants.max) - actor.centre).amax() < actor.radius
            {
                self.actor_bounds.push(actor);
            }
        }
        let actors = first_actor..self.actor_bounds.len();

        let share = self.thinning.share_at(apparent_distance);
        let points = cell.points_under(
            (lattice.threshold as f64 * f64::from(share.min(0.0).exp2())).ceil() as u64,
        );
        if points > self.capacity as u64 || cell.level > MAX_CHUNK_LEVEL {
            cell.children().for_each(|child| self.visit(child, cell, actors.clone()));
        } else if points > 0 {
            self.points += points;
            self.selected.push(Selected {
                cell,
                parent,
                roots,
                distance,
                apparent_distance,
                share,
                points,
                actors,
            });
        }
    }
}
