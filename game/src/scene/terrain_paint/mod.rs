//! Paints the terrain layers that areas name, and puts back what was there when an area leaves.

mod covered;

use crate::{
    engine::{ChangeTracker, WarningLog},
    scatter::{AreaContext, AreaKey, AreaMap, SceneArea},
};
use covered::Covered;
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4, Vector2},
        pool::Handle,
    },
    fxhash::FxHashMap,
    scene::{
        graph::NodePool,
        node::Node,
        terrain::{brushstroke::BrushTarget, Chunk, Terrain},
    },
};
use fyrox_grass_core::{
    facet::FacetId,
    math::{lerp, Vec2, Vec3},
    rect::Rect,
};

struct PaintedTerrain {
    /// Its transform, the size of its masks, and its layers' materials, when it was last painted.
    state: Option<(Matrix4<f32>, Vector2<u32>, Vec<u64>)>,
    covered: Covered,
    warning_log: WarningLog,
}

#[derive(Default)]
pub(super) struct TerrainPaint {
    /// Those that name a layer, in world space.
    areas: AreaMap,
    terrains: FxHashMap<Handle<Node>, PaintedTerrain>,
    /// How many nodes there were when terrains were last looked for.
    node_count: u32,
}

/// The texels of a chunk's masks that may be under some rectangles of the world, as indices. Some come twice.
fn texels_under(terrain: &Terrain, chunk: &Chunk, rects: &[Rect]) -> Vec<u32> {
    let (size, to_world) = (terrain.mask_size(), terrain.global_transform());
    let to_local = to_world.try_inverse().unwrap_or_default();
    let scale = size.cast::<f32>().component_div(&chunk.physical_size());
    let in_mask = |at: Vec2| {
        let local = to_local.transform_point(&Vec3::new(at.x, to_world.m24, at.y).into());
        (local.coords.xz() - chunk.local_position()).component_mul(&scale)
    };
    let mut texels = Vec::new();
    for rect in rects.iter().filter_map(|it| Rect::around(it.corners().map(in_mask))) {
        let [xs, zs] = [0, 1]
            .map(|axis| rect.min[axis] as u32..(rect.max[axis].ceil() as u32).min(size[axis]));
        texels.extend(zs.flat_map(|z| xs.clone().map(move |x| z * size.x + x)));
    }
    texels
}

impl PaintedTerrain {
    /// Returns whether all its paint may be out of date.
    fn follow(&mut self, terrain: &Terrain) -> bool {
        let materials: Vec<_> = terrain.layers().iter().map(|it| it.material.key()).collect();
        let earlier = self.state.replace((
            terrain.global_transform(),
            terrain.mask_size(),
            materials.clone(),
        ));
        if let Some((_, size, layers)) = &earlier {
            if layers.len() != materials.len() {
                self.covered.renumber(layers, &materials);
            }
            if *size != terrain.mask_size() {
                self.covered.resize(terrain, *size);
            }
        }
        earlier != self.state
    }
    /// `is_whole` also takes the paint off wherever it was.
    fn paint(&mut self, terrain: &Terrain, areas: &AreaMap, dirty: &[Rect], is_whole: bool) {
        let (size, to_world, layers) =
            (terrain.mask_size(), terrain.global_transform(), terrain.layers().len());
        let mut missing = None;
        for chunk in terrain.chunks_ref() {
            let mut texels = texels_under(terrain, chunk, dirty);
            texels.extend(
                is_whole.then(|| self.covered.texels(chunk.grid_position())).into_iter().flatten(),
            );
            texels.sort_unstable();
            texels.dedup();
            let texel_size = chunk.physical_size().component_div(&size.cast());
            let strokes = |texel: &u32| {
                let at =
                    Vec2::new((texel % size.x) as f32, (texel / size.x) as f32).add_scalar(0.5);
                let at = at.component_mul(&texel_size) + chunk.local_position();
                let local =
                    Vec3::new(at.x, terrain.interpolate_value(at, BrushTarget::HeightMap), at.y);
                areas
                    .terrain_layers_at(to_world.transform_point(&local.into()).coords)
                    .filter(|it| it.1 > 0.0)
                    .collect()
            };
            let strokes: Vec<Vec<_>> = texels.iter().map(strokes).collect();
            missing = missing.or(strokes
                .iter()
                .flatten()
                .map(|it| it.0)
                .find(|it| *it as usize >= layers));
            for (mask, layer) in chunk.layer_masks.iter().zip(0..).filter(|_| !texels.is_empty()) {
                // Later layers are drawn over earlier ones, so those fade out.
                let painted = |at: usize, base: u8| {
                    let mut strokes = strokes[at].iter().filter(|it| it.0 <= layer).peekable();
                    strokes.peek()?;
                    Some(
                        strokes
                            .fold(base.into(), |value, it| {
                                lerp(value, 255.0 * f32::from(it.0 == layer), it.1)
                            })
                            .round() as u8,
                    )
                };
                self.covered.repaint((chunk.grid_position(), layer), mask, &texels, painted);
            }
        }
        let problem = missing.map(|it| format!("an area paints its layer {it}, and it has only {layers}, from 0. Add one, or pick another."));
        self.warning_log.publish("Terrain", terrain.name(), Vec::from_iter(problem));
    }
}

impl TerrainPaint {
    pub fn update(&mut self, nodes: &mut NodePool, areas: &ChangeTracker<AreaKey, SceneArea>) {
        let changes = self.areas.sync(&AreaContext {
            areas,
            accepts: &|it| it.terrain_layer.is_some(),
            biome_blend: 0.0,
            species: &[],
            to_world: Isometry3::identity(),
            square: Rect::EVERYWHERE,
            facet: FacetId::TOP,
            surface: None,
            signature: 0,
        });
        let is_first = self.node_count == 0;
        let has_new_nodes =
            std::mem::replace(&mut self.node_count, nodes.alive_count()) != self.node_count;
        if is_first || !changes.dirty.is_empty() || has_new_nodes && !self.areas.is_empty() {
            for (handle, node) in nodes.pair_iter().filter(|it| it.1.is_terrain()) {
                let new = || PaintedTerrain {
                    state: None,
                    covered: Covered::read(node),
                    warning_log: WarningLog::default(),
                };
                self.terrains.entry(handle).or_insert_with(new);
            }
        }
        self.terrains.retain(|handle, painted| {
            let Some(terrain) =
                nodes.try_borrow_mut(*handle).ok().and_then(|it| it.cast_mut::<Terrain>())
            else {
                return false;
            };
            let is_whole = painted.follow(terrain);
            let regions = is_whole.then(|| self.areas.regions());
            let dirty = regions.as_ref().unwrap_or(&changes.dirty);
            if is_whole || !dirty.is_empty() {
                painted.paint(terrain, &self.areas, dirty, is_whole);
                if painted.covered.is_dirty {
                    // A prefab's instance must then save its own masks.
                    terrain.chunks_mut();
                }
                painted.covered.write(terrain);
            }
            true
        });
    }
}
