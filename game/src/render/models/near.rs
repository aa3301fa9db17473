//! Draws near plants as meshes. They are few, so each pass picks and culls them one by one, and hands
//! them to the shader with each draw.

use super::{
    batch::Batch,
    far::FarChunks,
    layout::{pack_look, pack_place, DentTexel, MotionTexel, PLANTS_IN_WEIGHTS},
    motion::motion_of,
    pass::Pass,
};
use crate::{engine::Aabb, field::CarriedPlant, scatter::Instance};
use fyrox::{core::algebra::Matrix4, material::MaterialResource};
use smallvec::SmallVec;
use std::sync::Arc;

/// The engine writes out 16 KB for any number of bone matrices, which costs about as much as this
/// many further draws that have none.
const DRAWS_FOR_BONES: usize = 4;

/// The visible instances, keyed by LOD and variant.
type Shown = SmallVec<[((usize, usize), Matrix4<f32>); 64]>;

impl Pass<'_> {
    /// The tiles within mesh distance, generated as time allows.
    pub fn near_tiles(&mut self, chunks: &mut FarChunks) -> SmallVec<[Arc<[Instance]>; 24]> {
        let (inputs, instances) = (self.inputs, self.instances);
        let within = (self.detail.mesh_distance * instances.tallest).min(self.detail.view_distance);
        let found = self.cells(
            &mut chunks.tree,
            instances.tile_level,
            within,
            instances.spread() + 0.3 * instances.tallest,
        );
        let plants = |(cell, _)| {
            let known = instances.peek(&cell);
            if known.as_ref().is_some_and(|it| it.1) {
                return known.map(|it| it.0);
            }
            if !self.timer.has_time(known.is_none()) {
                self.waiting += 1;
                return known.map(|it| it.0);
            }
            Some(self.timer.timed(|| instances.tile(&inputs.maps, &cell)))
        };
        found.into_iter().filter_map(plants).collect()
    }

    /// `materials` has one for each set of maps.
    pub fn draw_meshes(&mut self, tiles: &[Arc<[Instance]>], materials: &[MaterialResource]) {
        let (mut shown, mut triangles) = (Shown::new(), 0);
        for plant in tiles.iter().flat_map(|it| it.iter()) {
            if triangles < self.detail.max_triangles {
                triangles += self.list(plant, None, &mut shown);
            }
        }
        for CarriedPlant { instance, hidden_parts } in self.inputs.carried {
            self.list(instance, Some(*hidden_parts), &mut shown);
        }
        shown.sort_by_key(|it| it.0);
        for alike in shown.chunk_by(|a, b| a.0 == b.0) {
            let (number, variant) = alike[0].0;
            let level = &self.assets.levels[variant][number];
            self.uniforms.mesh_extent = level.extent;
            for plants in alike.chunks(level.copies) {
                let is_few = plants.len() <= DRAWS_FOR_BONES * PLANTS_IN_WEIGHTS;
                for plants in plants.chunks(if is_few { PLANTS_IN_WEIGHTS } else { plants.len() }) {
                    for Batch { set, surface, first, triangles } in &level.batches {
                        let triangles = *first..first + plants.len() * triangles;
                        let plants = plants.iter().map(|it| it.1);
                        self.submit(surface, &materials[*set], number, triangles, plants);
                    }
                }
            }
        }
    }

    /// Returns the triangles that it adds. A carried plant comes with its hidden parts, and has no impostor.
    fn list(&mut self, plant: &Instance, hidden_parts: Option<u32>, shown: &mut Shown) -> usize {
        let (inputs, base, levels) =
            (self.inputs, plant.base(), &self.assets.levels[plant.variant]);
        let apparent = self.pass_view.apparent(base);
        let is_impostor =
            hidden_parts.is_none() && apparent >= self.detail.mesh_distance * plant.height;
        if is_impostor || apparent >= self.detail.view_distance {
            return 0;
        }
        let radius = self.instances.profile(plant).radius;
        let top = base + plant.up * plant.height;
        let margin = (radius + if inputs.species.is_tree() { 0.1 } else { 1.0 }) * plant.height;
        if self.pass_view.is_outside(&Aabb::from_points(&[base, top]), margin) {
            return 0;
        }
        let height = match hidden_parts {
            Some(_) => inputs.height_after_cuts(plant.number, plant.height),
            None => inputs.height_left(plant.number, plant.height),
        };
        if height == 0.0 {
            return 0;
        }
        let (motion, dent) = motion_of(plant, radius * plant.height, inputs, self.frame);
        let dent = DentTexel { hidden_parts: hidden_parts.unwrap_or(0) as f32, ..dent };
        let [place, look] = [pack_place(base, height), pack_look(plant, self.instances)];
        let presence = (10.0 - 10.0 * apparent / self.detail.view_distance).min(1.0);
        let (mut fade_to, mut triangles) = (1f32, 0);
        // A shadow is cast by the next coarser level.
        let skipped =
            usize::from(self.is_shadow && self.detail.mesh_distance < 1e9 && levels.len() > 1);
        for level in skipped..levels.len() {
            let last = if level + 1 == levels.len() { level } else { level - skipped };
            // The impostor goes by the height that a cut has left.
            let own = if level + 1 == levels.len() { height } else { plant.height };
            let is_last_of_all = hidden_parts.is_some() && level + 1 == levels.len();
            let fade_from = if is_last_of_all {
                0.0
            } else {
                self.detail.faded(apparent / own, last, levels.len()).min(fade_to)
            };
            if fade_from < fade_to.min(presence) {
                let motion = MotionTexel { fade_from, fade_to: fade_to.min(presence), ..motion };
                let words = [place, look, motion.pack(), dent.pack()];
                shown.push(((level, plant.variant), words.into()));
                triangles += levels[level].triangles;
            }
            fade_to = fade_from;
        }
        self.plants += usize::from(triangles > 0);
        triangles
    }
}
