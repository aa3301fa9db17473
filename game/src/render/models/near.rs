//! Picks the LODs of near plants. They are few, so each pass culls them one by one.

use super::{
    crown::Crown,
    detail::Detail,
    layout::{damage_bits, pack_place, with_bits, DentTexel, MotionTexel, SpeciesTexel, Texel},
    mesh_list::{MeshBatchKey, MeshList, Shown},
    mesh_page::MeshPlace,
    motion::motion_of,
    selection::NearPlant,
    species::SpeciesTexels,
    submit::BatchKey,
};
use crate::{
    field::{burnt_share, crown_burn_age, SpeciesView},
    render::shared::{Frame, PassView, Viewpoint},
};
use fyrox_grass_core::math::rough_turns;
use smallvec::SmallVec;

/// Normal and roughness maps fade in while a plant grows on screen by this share.
const DETAIL_BAND: f32 = 0.4;

/// What a lister has put in the list so far.
#[derive(Default)]
pub(super) struct Listed {
    pub plants: usize,
    pub triangles: usize,
    /// The address of its species.
    species: Option<usize>,
    /// The batches that it has added to, each with its set of maps, or none for tiles.
    pub batches: SmallVec<[(Option<usize>, usize); 4]>,
}

/// Lists one group's near plants in one pass.
pub(super) struct Lister<'a> {
    pub list: &'a mut MeshList,
    pub key: BatchKey,
    /// The number of its model.
    pub model: usize,
    pub place: &'a MeshPlace,
    pub species: &'a SpeciesTexels,
    pub detail: &'a Detail,
    pub frame: &'a Frame<'a>,
    /// In the group's space.
    pub pass_view: &'a PassView,
    pub is_shadow: bool,
    /// The depth from which the pass's shadows are used, and a shadow's length for each metre of height.
    pub shadows_from: f32,
    pub shadow_length: f32,
    pub listed: Listed,
}

impl Lister<'_> {
    fn species(&mut self) -> usize {
        *self.listed.species.get_or_insert_with(|| {
            let (address, first_tile) = (self.list.texels.len(), self.place.first_tile as f32);
            let settings = SpeciesTexel { first_tile, ..self.species.settings };
            self.list.texels.extend([self.species.sway, settings.pack(), self.species.season]);
            self.list.texels.extend(self.species.petals.iter().flat_map(|it| it.iter()));
            address
        })
    }

    fn batch(&mut self, set: Option<usize>) -> usize {
        let known = self.listed.batches.iter().find(|it| it.0 == set).map(|it| it.1);
        known.unwrap_or_else(|| {
            let batch = self.list.batch(MeshBatchKey {
                maps: set.map(|it| [self.model, it]),
                meshlet_size: self.place.table.meshlet_size,
                shared: self.key,
            });
            self.listed.batches.push((set, batch));
            batch
        })
    }
    /// A plant's look texel, with what fire and a shake have done to it. It lists the crown if that gives off particles.
    fn live(
        &mut self,
        near: &NearPlant,
        radius: f32,
        distance: f32,
        inputs: &SpeciesView,
    ) -> Texel {
        let (plant, now) = (&near.instance, inputs.cuts.now);
        let burn = if inputs.species.can_burn() {
            crown_burn_age(inputs.cuts, plant.root.xz(), radius)
        } else {
            f32::INFINITY
        };
        let mut shakes = inputs.shakes.iter().filter(|it| it.number == plant.number);
        let shed = shakes.clone().map(|it| it.snow_shed(now)).fold(0.0, f32::max);
        if !self.is_shadow {
            let shake = shakes.next().map_or(f32::INFINITY, |it| it.age(now));
            self.list.crowns.extend(Crown::of(
                plant,
                [radius, distance],
                [burn, shake],
                inputs,
                self.frame,
            ));
        }
        match burn.is_finite() || shed > 0.0 {
            true => with_bits(near.look, damage_bits(burnt_share(burn, inputs.regrowth), shed)),
            false => near.look,
        }
    }

    /// A carried plant comes with its hidden parts, and has no impostor.
    #[inline]
    pub fn add(&mut self, near: &NearPlant, inputs: &SpeciesView, hidden_parts: Option<u32>) {
        if self.pass_view.frustum.as_ref().is_some_and(|it| it.excludes_capsule(near.capsule)) {
            return;
        }
        let (plant, detail, distance) =
            (&near.instance, self.detail, (near.base - self.pass_view.eye).norm());
        let (apparent, place) = (self.pass_view.view.apparent(distance), self.place);
        let levels = &place.table.levels[plant.variant];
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
        let look = match self.frame.climate.is_some() || !inputs.cuts.burns.is_empty() {
            true => self.live(
                near,
                instances.profile(plant).crown_radius() * plant.height,
                distance,
                inputs,
            ),
            false => near.look,
        };
        let presence = (10.0 - 10.0 * apparent / detail.view_distance).min(1.0);
        let (mut fade_to, earlier) = (1f32, self.listed.triangles);
        let tile_limit = place.table.tile_limits[usize::from(self.is_shadow)];
        let oversize = match self.frame.quality.thinning {
            true => {
                Viewpoint::pixels_of(plant.height / apparent, self.frame.rows) / tile_limit - 1.0
            }
            false => 1.0,
        };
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
                let motion = MotionTexel {
                    species: self.species() as f32,
                    fade_from,
                    fade_to: fade_to.min(presence),
                    detail: (oversize / DETAIL_BAND).min(1.0),
                    ..motion
                };
                let sets = levels[level].quads.iter().enumerate();
                for (set, quads) in sets.filter(|it| !it.1.is_empty()) {
                    let (batch, first) =
                        (self.batch((oversize > 0.0).then_some(set)), place.first_texel as u32);
                    let (address, quads) =
                        (self.list.texels.len() as u32, first + quads.start..first + quads.end);
                    self.list
                        .add(batch, Shown { distance, level: level as u32, front, address, quads });
                }
                self.list.texels.extend([
                    pack_place(near.base, height),
                    look,
                    motion.pack(),
                    dent.pack(),
                ]);
                self.listed.triangles += levels[level].triangles;
            }
            fade_to = fade_from;
        }
        self.listed.plants += usize::from(self.listed.triangles > earlier);
    }
}
