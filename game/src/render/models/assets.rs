//! The LODs and impostors of a scene's models, built by time-sliced tasks and shared by every field.

use super::batch::{map_sets, packed_bytes, quads, Level, MapSet, Packer, BYTES_PER_SURFACE};
use crate::{
    engine::with_mips,
    model::{bake_atlas, mark_leaves, simplified, Atlas, LoadedModel, Mesh, PlantMaterial},
};
use fyrox::{
    core::parking_lot::Mutex,
    material::shader::{ShaderDefinition, ShaderResource},
    resource::texture::{TextureImportOptions, TextureResource, TextureWrapMode},
    scene::mesh::surface::SurfaceResource,
};
use fyrox_grass_core::task::{yield_now, SlicedTask};
use std::sync::{Arc, Weak};

/// A model's batches may take twice the bytes of its meshes, which with the GPU's copy is four times.
/// A small mesh needs many copies, so they may take as much as its textures too, up to a limit.
const BYTES_PER_BYTE: usize = 2;
const MAX_FOR_TEXTURES: usize = 1_000_000;
const MIN_BYTES: usize = 250_000;

/// The plants in one draw of the finest level, were memory no limit. Each further level has four times
/// as many in view.
const FINEST_COPIES: f32 = 16.0;
const MAX_VERTICES_PER_BATCH: usize = 100_000;

/// A frame's side, in pixels: at first, then for a plant under this many metres, and for a taller one.
const ROUGH_SIDE: usize = 12;
const SMALL_PLANT: f32 = 2.5;
const SIDES: [usize; 2] = [48, 96];

/// Impostors are drawn from the finest level that has no more triangles than this.
const MAX_BAKED_TRIANGLES: usize = 25_000;

/// What is ready, in the order that it is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Readiness {
    #[default]
    Nothing,
    Whole,
    RoughImpostors,
    All,
}

#[derive(Clone)]
pub(super) struct Impostors {
    pub texture: TextureResource,
    pub blocks: [f32; 2],
    pub frame_side: usize,
    pub mips: usize,
    bytes: usize,
}

#[derive(Clone, Default)]
pub(super) struct ModelAssets {
    pub readiness: Readiness,
    pub sets: Vec<MapSet>,
    /// Each variant's LODs, the finest first.
    pub levels: Vec<Vec<Arc<Level>>>,
    pub impostors: Option<Impostors>,
    pub mean_roughness: f32,
}

type Shared = Arc<Mutex<Arc<ModelAssets>>>;

fn texture_of(atlas: Atlas, frame_side: usize) -> Option<Impostors> {
    let (pixels, mips) = (atlas.mips.concat(), atlas.mips.len());
    let options = TextureImportOptions::default()
        .with_anisotropy(1.0)
        .with_s_wrap_mode(TextureWrapMode::ClampToEdge)
        .with_t_wrap_mode(TextureWrapMode::ClampToEdge);
    let texture =
        with_mips(atlas.size.map(|it| it as u32), mips as u32, pixels.as_flattened(), options)?;
    let blocks = [atlas.columns as f32, atlas.rows as f32];
    Some(Impostors {
        texture: TextureResource::new_embedded(texture),
        blocks,
        frame_side,
        mips,
        bytes: size_of_val(&*pixels),
    })
}

/// How many copies each level of each variant gets, within about `budget` bytes.
fn copies_within(meshes: &[Vec<Mesh>], budget: f32) -> Vec<Vec<usize>> {
    let mut finest = FINEST_COPIES;
    loop {
        let copies = |(level, mesh): (usize, &Mesh)| {
            let most = (MAX_VERTICES_PER_BATCH / mesh.vertices.len().max(1))
                .clamp(1, ShaderDefinition::MAX_BONE_MATRICES);
            ((finest * 4f32.powi(level as i32)) as usize).clamp(1, most)
        };
        let all: Vec<Vec<_>> =
            meshes.iter().map(|it| it.iter().enumerate().map(copies).collect()).collect();
        let bytes: usize = meshes
            .iter()
            .flatten()
            .zip(all.iter().flatten())
            .map(|(mesh, copies)| packed_bytes(mesh) * copies)
            .sum();
        if bytes as f32 <= budget || finest < 0.01 {
            return all;
        }
        finest *= 0.9;
    }
}

async fn prepare(
    mut meshes: Vec<Vec<Mesh>>,
    looks: Vec<PlantMaterial>,
    model: ModelMetrics,
    shared: Shared,
) {
    let (sets, slots) = map_sets(&looks);
    let mean_roughness = looks.iter().map(|it| it.maps.roughness).sum::<f32>() / looks.len() as f32;
    let mut assets = ModelAssets { sets, mean_roughness, ..Default::default() };
    let publish = |assets: &ModelAssets, readiness| {
        *shared.lock() = Arc::new(ModelAssets { readiness, ..assets.clone() })
    };
    for levels in &mut meshes {
        for mesh in levels.iter_mut() {
            mark_leaves(mesh, &looks, model.is_prop).await;
        }
        let mut packer = Packer::new(&looks, &slots);
        assets.levels.push(vec![packer.add(&levels[0], 1).await.into()]);
        packer.finish();
    }
    publish(&assets, Readiness::Whole);
    yield_now().await;

    for (levels, radius) in meshes.iter_mut().zip(&model.radii) {
        if let [whole] = &levels[..] {
            levels.extend(simplified(whole, (2.0 * radius).max(1.0)).await);
        }
    }
    let copies = copies_within(&meshes, model.max_bytes as f32);
    let mut packer = Packer::new(&looks, &slots);
    for ((packed, levels), copies) in assets.levels.iter_mut().zip(&meshes).zip(copies) {
        packed.truncate(usize::from(copies[0] == 1 && packed[0].bytes > BYTES_PER_SURFACE / 2));
        for (mesh, copies) in levels.iter().zip(copies).skip(packed.len()) {
            packed.push(packer.add(mesh, copies).await.into());
        }
    }
    packer.finish();
    for (readiness, side, most) in [
        (Readiness::RoughImpostors, ROUGH_SIDE, 0),
        (Readiness::All, model.side, MAX_BAKED_TRIANGLES),
    ] {
        let mut plants = Vec::new();
        for (levels, radius) in meshes.iter().zip(&model.radii) {
            let level =
                levels.iter().position(|it| it.triangles.len() <= most).unwrap_or(levels.len() - 1);
            plants.push((&levels[level], *radius));
        }
        yield_now().await;
        assets.impostors = texture_of(bake_atlas(&plants, &looks, side).await, side);
        publish(&assets, readiness);
    }
}

struct ModelMetrics {
    radii: Vec<f32>,
    max_bytes: usize,
    is_prop: bool,
    side: usize,
}

struct Entry {
    model: Weak<LoadedModel>,
    assets: Shared,
    work: SlicedTask,
    /// The highest readiness that a pass has needed.
    wanted: Readiness,
}

impl Entry {
    fn new(model: &Arc<LoadedModel>) -> Self {
        let (assets, (meshes, looks)) =
            (Shared::default(), model.geometry.lock().take().unwrap_or_default());
        let is_tall = model.profiles.iter().any(|it| {
            it.height * model.metres * if model.is_prop { it.size() } else { 1.0 } >= SMALL_PLANT
        });
        let measures = ModelMetrics {
            radii: model.profiles.iter().map(|it| it.radius).collect(),
            max_bytes: (BYTES_PER_BYTE * model.mesh_bytes
                + model.texture_bytes.min(MAX_FOR_TEXTURES))
            .max(MIN_BYTES),
            is_prop: model.is_prop,
            side: SIDES[usize::from(is_tall && model.profiles.len() <= 12)],
        };
        let work = SlicedTask::new(prepare(meshes, looks, measures, assets.clone()));
        Self { model: Arc::downgrade(model), assets, work, wanted: Readiness::Nothing }
    }

    fn readiness(&self) -> Readiness {
        self.assets.lock().readiness
    }
}

#[derive(Default)]
pub(crate) struct ModelLibrary {
    entries: Vec<Entry>,
    /// The shaders that species have had since the last sweep.
    pub shaders: Vec<ShaderResource>,
    quads: Option<(SurfaceResource, usize)>,
}

impl ModelLibrary {
    /// Returns a model's assets, blocking until `at_once` is ready. The rest, up to `wanted`, is left to
    /// [`work`](Self::work).
    pub(super) fn get(
        &mut self,
        model: &Arc<LoadedModel>,
        wanted: Readiness,
        at_once: Readiness,
    ) -> Arc<ModelAssets> {
        let at = self
            .entries
            .iter()
            .position(|it| it.model.as_ptr() == Arc::as_ptr(model))
            .unwrap_or_else(|| {
                self.entries.push(Entry::new(model));
                self.entries.len() - 1
            });
        let entry = &mut self.entries[at];
        entry.wanted = entry.wanted.max(wanted);
        while entry.readiness() < at_once.min(wanted) {
            entry.work.advance();
        }

        let assets = entry.assets.lock().clone();
        assets
    }

    /// Works on the least ready models, for as long as there is time.
    pub fn work(&mut self, mut has_time: impl FnMut() -> bool) {
        let is_waiting = |it: &&mut Entry| it.readiness() < it.wanted;
        while let Some(entry) =
            self.entries.iter_mut().filter(is_waiting).min_by_key(|it| it.readiness())
        {
            entry.work.advance();
            if !has_time() {
                break;
            }
        }
    }

    pub(super) fn quads(&mut self) -> &SurfaceResource {
        &self.quads.get_or_insert_with(quads).0
    }

    /// Forgets the models that no field has.
    pub fn sweep(&mut self) {
        self.shaders.clear();
        self.entries.retain(|it| it.model.strong_count() > 0);
        self.quads.take_if(|_| self.entries.is_empty());
    }

    /// CPU memory. The GPU holds as much.
    pub fn bytes(&self) -> usize {
        let bytes = |entry: &Entry| {
            let assets = entry.assets.lock();
            assets.levels.iter().flatten().map(|it| it.bytes).sum::<usize>()
                + assets.impostors.as_ref().map_or(0, |it| it.bytes)
        };
        self.entries.iter().map(bytes).sum::<usize>() + self.quads.as_ref().map_or(0, |it| it.1)
    }
}
