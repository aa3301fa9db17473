//! Draws near plants as meshes. They are few, so each pass culls them one by one, picks their LODs, and
//! lists them in a texture that all species share.

use super::{
    detail::Detail,
    instance_texture::InstanceTexture,
    layout::{pack_place, DentTexel, MotionTexel, Texel},
    meshlets::MeshTable,
    motion::motion_of,
    selection::NearPlant,
    submit::{Submission, MESH_ORDER},
};
use crate::{
    field::SpeciesView,
    render::shared::{Frame, PassView},
    settings::DebugView,
};
use fyrox::material::MaterialResource;
use fyrox_grass_core::math::rough_turns;

/// Shadow passes share a texture, which stays large enough for the largest of this many.
const PASSES_TO_SHRINK: u32 = 1000;

/// One LOD of one plant.
struct Shown {
    variant: usize,
    level: usize,
    /// The side of it that faces the camera, in turns.
    front: f32,
    /// Of its four texels.
    address: usize,
}

/// The near plants of a pass. For each species it has their instances, and then their meshlets, two to a
/// texel: each is the address of its plant, and of its first quad.
#[derive(Default)]
pub(super) struct MeshList {
    texels: Vec<Texel>,
    /// Those of the present species, from near to far.
    shown: Vec<Shown>,
    /// For cameras and for shadows. Unlit plants are drawn after the shadows, so those cannot be one.
    pub textures: [InstanceTexture; 2],
}

impl MeshList {
    /// Draws the plants that have been listed since the last call. `materials` has one for each set of maps.
    pub fn submit(
        &mut self,
        table: &MeshTable,
        materials: &[MaterialResource],
        submission: &mut Submission,
    ) {
        let is_by_level = submission.frame.debug_view == DebugView::Detail;
        if is_by_level {
            self.shown.sort_by_key(|it| it.level);
        }
        let size = table.meshlet_size;
        submission.uniforms.meshlet_shift = size.ilog2() as f32;
        for plants in self.shown.chunk_by(|a, b| !is_by_level || a.level == b.level) {
            for (set, material) in materials.iter().enumerate() {
                let first = self.texels.len();
                let quads_of = |it: &Shown| table.levels[it.variant][it.level].quads[set].clone();
                let all: usize = plants.iter().map(|it| quads_of(it).len().div_ceil(size)).sum();
                self.texels.resize(first + all.div_ceil(2), [0.0; 4]);
                let mut meshlets =
                    self.texels[first..].as_flattened_mut().as_chunks_mut().0.iter_mut();
                for plant in plants {
                    let quads = quads_of(plant);
                    let (count, size) = (quads.len().div_ceil(size) as i32, size as i32);
                    let front = (plant.front * count as f32) as i32 % count.max(1);
                    // From the front round both sides to the back.
                    for (turn, meshlet) in (0..count).zip(&mut meshlets) {
                        let sector =
                            front + if turn & 1 == 0 { turn / 2 } else { count - 1 - turn / 2 };
                        let sector = if sector >= count { sector - count } else { sector };
                        *meshlet = [
                            plant.address as i32 as f32,
                            (quads.start as i32 + sector * size) as f32,
                        ];
                    }
                }
                submission.push(
                    material,
                    all * size,
                    |quad| first + quad / size / 2,
                    plants[0].level,
                    MESH_ORDER,
                );
            }
        }
        self.shown.clear();
    }

    pub fn has_plants(&self) -> bool {
        !self.shown.is_empty()
    }

    /// Ends a pass. The engine draws it only after that.
    pub fn upload(&mut self, is_shadow: bool) {
        if !self.texels.is_empty() {
            let texture = &mut self.textures[usize::from(is_shadow)];
            texture.write(self.texels.len(), PASSES_TO_SHRINK, |it| {
                it.copy_from_slice(bytemuck::cast_slice(&self.texels))
            });
            self.texels.clear();
        }
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.texels.capacity() * size_of::<Texel>()
            + self.textures.iter().map(InstanceTexture::bytes).sum::<usize>()
    }
}

/// Picks the LODs of one group's near plants in one pass.
pub(super) struct Lister<'a> {
    pub list: &'a mut MeshList,
    pub table: &'a MeshTable,
    pub detail: &'a Detail,
    pub frame: &'a Frame<'a>,
    /// In the group's space.
    pub pass_view: PassView,
    pub is_shadow: bool,
    /// The depth from which the pass's shadows are used, and a shadow's length for each metre of height.
    pub shadows_from: f32,
    pub shadow_length: f32,
    pub plants: usize,
    pub triangles: usize,
}

impl Lister<'_> {
    /// A carried plant comes with its hidden parts, and has no impostor.
    #[inline]
    pub fn add(&mut self, near: &NearPlant, inputs: &SpeciesView, hidden_parts: Option<u32>) {
        if self.pass_view.frustum.as_ref().is_some_and(|it| it.excludes_capsule(near.capsule)) {
            return;
        }
        let (plant, detail, distance) =
            (&near.instance, self.detail, (near.base - self.pass_view.eye).norm());
        let (apparent, levels) =
            (self.pass_view.view.apparent(distance), &self.table.levels[plant.variant]);
        let is_impostor = hidden_parts.is_none() && apparent >= detail.mesh_distance * plant.height;
        if is_impostor
            || apparent >= detail.view_distance
            || distance + near.capsule.radius + self.shadow_length * plant.height
                < self.shadows_from
        {
            return;
        }
        let height = match hidden_parts {
            _ if inputs.cuts.plants.is_empty() => plant.height,
            Some(_) => inputs.height_after_cuts(plant.number, plant.height),
            None => inputs.height_left(plant.number, plant.height),
        };
        let Some(instances) = inputs.instances.filter(|_| height > 0.0) else { return };
        let (motion, dent) =
            motion_of(plant, instances.profile(plant).radius * plant.height, inputs, self.frame);
        let dent = DentTexel { hidden_parts: hidden_parts.unwrap_or(0) as f32, ..dent };
        let presence = (10.0 - 10.0 * apparent / detail.view_distance).min(1.0);
        let (mut fade_to, earlier) = (1f32, self.list.shown.len());
        let front = rough_turns((self.pass_view.eye - near.base).xz()) - plant.heading + 2.0;
        // A shadow is cast by the next coarser level.
        let skipped = usize::from(self.is_shadow && detail.mesh_distance < 1e9 && levels.len() > 1);
        for level in skipped..levels.len() {
            let fade_from = match level + 1 == levels.len() {
                true if hidden_parts.is_some() => 0.0,
                // The impostor goes by the height that a cut has left.
                true => detail.faded(apparent / height, level, levels.len()),
                false => detail.faded(apparent / plant.height, level - skipped, levels.len()),
            }
            .min(fade_to);
            if fade_from < fade_to.min(presence) {
                let motion = MotionTexel { fade_from, fade_to: fade_to.min(presence), ..motion };
                self.list.shown.push(Shown {
                    variant: plant.variant,
                    level,
                    front,
                    address: self.list.texels.len(),
                });
                self.list.texels.extend([
                    pack_place(near.base, height),
                    near.look,
                    motion.pack(),
                    dent.pack(),
                ]);
                self.triangles += levels[level].triangles;
            }
            fade_to = fade_from;
        }
        self.plants += usize::from(self.list.shown.len() > earlier);
    }
}
