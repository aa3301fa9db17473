//! Makes a model's LODs and impostors, in steps that can each be drawn.

use super::{
    atlas::{Sides, Strips},
    blob::{BakeFile, Blob},
    layout::{ROUGH_SIDES, SHARP_SIDES},
    map_sets::Slots,
    meshlets::{pack, MeshTable, Meshes},
    tiles::Tiles,
};
use crate::model::{
    bake_occlusion, bake_strips, mark_leaves, simplified, Mesh, PlantMaterial, ELEVATIONS,
};
use fyrox_grass_core::noise::mix;
use std::sync::Arc;

/// Raise it with any change to what a bake holds, so that stored ones are made again.
const VERSION: u64 = 8;

/// Impostors are drawn from the finest level that has no more triangles than this.
const MAX_BAKED_TRIANGLES: usize = 25_000;

/// What is ready, in the order that it is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Readiness {
    #[default]
    Nothing,
    /// The finest LOD.
    Whole,
    /// Every LOD, the tiles, and rough impostors.
    Impostors,
    /// Sharp impostors from every elevation.
    All,
}

#[derive(Clone, Default)]
pub(super) struct Bake {
    pub readiness: Readiness,
    pub meshes: Option<Meshes>,
    pub rough: Option<[Strips; ELEVATIONS]>,
    pub sharp: [Option<Strips>; ELEVATIONS],
    /// Where its blobs have been left.
    pub file: Option<Arc<BakeFile>>,
}

impl Bake {
    /// The elevations that are too rough for frames of these sides.
    pub fn lacking(&self, sides: Sides) -> impl Iterator<Item = usize> + '_ {
        (0..ELEVATIONS).filter(move |it| sides[*it] > ROUGH_SIDES[0] && self.sharp[*it].is_none())
    }

    pub fn table(&self) -> Option<&Arc<MeshTable>> {
        self.meshes.as_ref().map(|it| &it.table)
    }

    /// In the order of a file.
    pub fn blobs(&self) -> Vec<&Blob> {
        let strips = self.rough.iter().flatten().chain(self.sharp.iter().flatten());
        let of_meshes = self.meshes.iter().flat_map(|it| [&it.texels, &it.tiles]);
        of_meshes.chain(strips.flat_map(|it| it.as_flattened())).collect()
    }

    pub fn is_lost(&self) -> bool {
        self.file.as_ref().is_some_and(|it| it.is_lost())
    }

    pub fn bytes(&self) -> usize {
        self.blobs().into_iter().map(Blob::bytes).sum::<usize>()
            + self.file.as_deref().map_or(0, BakeFile::bytes)
    }
}

/// All that a bake is made from.
pub(super) struct BakeSource {
    /// Each variant's LODs, and its radius.
    pub meshes: Vec<Vec<Mesh>>,
    pub radii: Vec<f32>,
    pub looks: Vec<PlantMaterial>,
    pub slots: Slots,
    pub is_prop: bool,
    /// Only between the first two steps.
    pub tiles: Tiles,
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
    async fn packed(&self, levels: usize) -> Option<Meshes> {
        let variants: Vec<_> = self.meshes.iter().map(|it| &it[..it.len().min(levels)]).collect();
        Some(pack(&variants, &self.looks, &self.slots, &self.tiles).await)
    }

    async fn strips(&self, elevation: usize, sides: &[usize], max_triangles: usize) -> Strips {
        let mut plants = Vec::new();
        for (levels, radius) in self.meshes.iter().zip(&self.radii) {
            let level = levels.iter().position(|it| it.triangles.len() <= max_triangles);
            plants.push((&levels[level.unwrap_or(levels.len() - 1)], *radius));
        }
        let mut mips = Vec::new();
        for [colors, forms] in bake_strips(&plants, &self.looks, elevation, sides).await {
            mips.push([
                Blob::deflating(colors.as_flattened()).await,
                Blob::deflating(forms.as_flattened()).await,
            ]);
        }
        mips.into()
    }

    /// The step after `bake`. Once that has impostors, it sharpens those of `elevation`.
    pub async fn next(&mut self, mut bake: Bake, elevation: usize) -> Bake {
        match bake.readiness {
            Readiness::Nothing => {
                for (levels, radius) in self.meshes.iter_mut().zip(&self.radii) {
                    for mesh in &mut *levels {
                        mark_leaves(mesh, &self.looks, self.is_prop).await;
                    }
                    if !self.is_prop {
                        bake_occlusion(levels, &self.looks, *radius).await;
                    }
                }
                self.tiles = Tiles::of(&self.looks);
                Bake { readiness: Readiness::Whole, meshes: self.packed(1).await, ..bake }
            }
            Readiness::Whole => {
                for (levels, radius) in self.meshes.iter_mut().zip(&self.radii) {
                    if let [whole] = &levels[..] {
                        levels
                            .extend(simplified(whole, &self.looks, (2.0 * radius).max(1.0)).await);
                    }
                }
                self.tiles.bake(&self.meshes, &self.looks, &self.slots, self.is_prop).await;
                let mut rough = Vec::new();
                for elevation in 0..ELEVATIONS {
                    rough.push(self.strips(elevation, &ROUGH_SIDES, 0).await);
                }
                let (meshes, rough) = (self.packed(usize::MAX).await, rough.try_into().ok());
                self.tiles = Tiles::default();
                Bake { readiness: Readiness::Impostors, meshes, rough, ..bake }
            }
            _ => {
                bake.sharp[elevation] =
                    Some(self.strips(elevation, &SHARP_SIDES, MAX_BAKED_TRIANGLES).await);
                if bake.sharp.iter().all(Option::is_some) {
                    bake.readiness = Readiness::All;
                    if let Some(Meshes { table, texels, tiles }) = bake.meshes {
                        let (texels, tiles) = (texels.shrunk().await, tiles.shrunk().await);
                        bake.meshes = Some(Meshes { table, texels, tiles });
                    }
                }
                bake
            }
        }
    }
}
