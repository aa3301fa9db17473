//! Makes a model's LODs and impostors, in three steps that can each be drawn.

use super::{
    atlas::{deflate, DeflatedAtlas, FULL_SIDE, ROUGH_SIDE},
    meshlets::{pack, Meshes, Slots},
};
use crate::model::{bake_atlas, mark_leaves, simplified, AtlasLayout, Mesh, PlantMaterial};
use fyrox_grass_core::noise::mix;
use std::sync::Arc;

/// Raise it with any change to what a bake holds, so that stored ones are made again.
const VERSION: u64 = 1;

/// Impostors are drawn from the finest level that has no more triangles than this.
const MAX_BAKED_TRIANGLES: usize = 25_000;

/// What is ready, in the order that it is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Readiness {
    #[default]
    Nothing,
    /// The finest LOD.
    Whole,
    RoughImpostors,
    All,
}

#[derive(Clone, Default)]
pub(super) struct Bake {
    pub readiness: Readiness,
    pub meshes: Option<Arc<Meshes>>,
    pub atlas: Option<Arc<DeflatedAtlas>>,
}

/// All that a bake is made from.
pub(super) struct BakeSource {
    /// Each variant's LODs, and its radius.
    pub meshes: Vec<Vec<Mesh>>,
    pub radii: Vec<f32>,
    pub looks: Vec<PlantMaterial>,
    pub slots: Slots,
    pub is_prop: bool,
}

impl BakeSource {
    /// A hash of its content. Floats are summed and then rounded, since platforms may differ in their last
    /// bits.
    pub fn key(&self) -> u64 {
        let (mut hash, mut sum) = (mix(VERSION << 1 | u64::from(self.is_prop)), 0.0);
        let mut add = |word: u64| hash = mix(hash ^ word);
        for (look, (set, slots)) in self.looks.iter().zip(&self.slots) {
            [look.checksum(), *set as u32, u32::from_le_bytes(*slots)]
                .into_iter()
                .for_each(|it| add(it.into()));
        }
        for levels in &self.meshes {
            add(levels.len() as u64);
            for mesh in levels {
                add(crc32fast::hash(bytemuck::cast_slice(&mesh.triangles)).into());
                for (vertex, number) in mesh.vertices.iter().zip(0u64..) {
                    let ([r, g, b], [low, high]) = (vertex.color, vertex.look.to_le_bytes());
                    add(u64::from_le_bytes([r, g, b, vertex.part, low, high, 0, 0]));
                    let floats = vertex.position.iter().chain(&vertex.uv).chain(&vertex.normal);
                    let weights = mix(number).to_le_bytes().map(|it| 1.0 + f64::from(it) / 64.0);
                    sum += floats
                        .zip(weights)
                        .map(|(it, weight)| f64::from(*it) * weight)
                        .sum::<f64>();
                }
            }
        }
        mix(hash ^ (sum * 200.0).round().to_bits())
    }

    pub fn bytes(&self) -> usize {
        self.meshes
            .iter()
            .flatten()
            .map(|it| size_of_val(&*it.vertices) + size_of_val(&*it.triangles))
            .sum()
    }

    /// With up to this many LODs of each variant.
    async fn packed(&self, levels: usize) -> Option<Arc<Meshes>> {
        let variants: Vec<_> = self.meshes.iter().map(|it| &it[..it.len().min(levels)]).collect();
        Some(pack(&variants, &self.looks, &self.slots).await.into())
    }

    async fn atlas(&self, side: usize, max_triangles: usize) -> Option<Arc<DeflatedAtlas>> {
        let mut plants = Vec::new();
        for (levels, radius) in self.meshes.iter().zip(&self.radii) {
            let level = levels.iter().position(|it| it.triangles.len() <= max_triangles);
            plants.push((&levels[level.unwrap_or(levels.len() - 1)], *radius));
        }
        let mut mips = [Vec::new(), Vec::new()];
        for (layer, deflated) in bake_atlas(&plants, &self.looks, side).await.iter().zip(&mut mips)
        {
            for mip in layer {
                deflated.push(deflate(mip.as_flattened()).await);
            }
        }
        Some(DeflatedAtlas { layout: AtlasLayout::of(plants.len()), side, mips }.into())
    }

    /// The step after `bake`.
    pub async fn next(&mut self, bake: Bake) -> Bake {
        match bake.readiness {
            Readiness::Nothing => {
                for levels in &mut self.meshes {
                    for mesh in levels {
                        mark_leaves(mesh, &self.looks, self.is_prop).await;
                    }
                }
                Bake { readiness: Readiness::Whole, meshes: self.packed(1).await, atlas: None }
            }
            Readiness::Whole => {
                for (levels, radius) in self.meshes.iter_mut().zip(&self.radii) {
                    if let [whole] = &levels[..] {
                        levels.extend(simplified(whole, (2.0 * radius).max(1.0)).await);
                    }
                }
                let (meshes, atlas) =
                    (self.packed(usize::MAX).await, self.atlas(ROUGH_SIDE, 0).await);
                Bake { readiness: Readiness::RoughImpostors, meshes, atlas }
            }
            _ => Bake {
                readiness: Readiness::All,
                atlas: self.atlas(FULL_SIDE, MAX_BAKED_TRIANGLES).await,
                ..bake
            },
        }
    }
}
