//! Packs a model's meshes into a texture for vertex pulling, since the material path has no instancing. A
//! draw is a list of meshlets, of any variants and LODs. Triangles are paired into quads, which lets one index
//! buffer serve every draw and still share a third of the vertices.

use super::{
    blob::Blob,
    layout::{SkinTexel, SwingTexel, Texel},
    map_sets::Slots,
    tiles::Tiles,
};
use crate::model::{centre_of, Mesh, PlantMaterial, Swings, Vertex};
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{
    generator::PlantPart,
    math::{rough_turns, Vec3},
    task::YieldBudget,
};
use serde::{Deserialize, Serialize};
use std::{ops::Range, sync::Arc};

/// A meshlet has a quarter of the quads of the coarsest LOD, within these. A smaller one costs the CPU more,
/// and a larger one has more padding.
const MESHLET_SIZES: [usize; 2] = [4, 512];
const MAX_MESHLETS_PER_PLANT: usize = 256;

/// About a millisecond of packing, in triangles or vertices.
const ITEMS_PER_SLICE: usize = 16_384;

/// One LOD of one variant.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Level {
    /// For each set of maps: the texels of its quads, which fill whole meshlets.
    pub quads: Vec<Range<u32>>,
    pub triangles: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct MeshTable {
    /// Quads in a meshlet: a power of two.
    pub meshlet_size: usize,
    /// Each variant's LODs, the finest first.
    pub levels: Vec<Vec<Level>>,
    /// Each variant's centroid.
    pub centres: Vec<[f32; 3]>,
    pub texels: usize,
    pub tiles: usize,
    /// A plant is drawn with its tiles up to this height on screen, in pixels: for cameras, and for shadows.
    pub tile_limits: [f32; 2],
}

#[derive(Clone)]
pub(super) struct Meshes {
    /// Its address tells them from other meshes.
    pub table: Arc<MeshTable>,
    /// One for each tile, and then the LODs. A vertex is two texels or three, and a quad is one, with the offsets to its
    /// corners.
    pub texels: Blob,
    pub tiles: Blob,
}

fn swing_texel(swings: Swings, look: &PlantMaterial) -> Texel {
    let is_fruit = f32::from(look.maps.part == Some(PlantPart::Fruit));
    let [[limb_x, limb_y, limb_z, limb_phase], [branch_x, branch_y, branch_z, branch_phase]] =
        swings.map(|it| {
            std::array::from_fn(|at| f32::from(it[at]) / [127.0, 127.0, 127.0, 32.0][at])
        });
    SwingTexel {
        limb_x,
        limb_y,
        limb_z,
        limb_phase,
        branch_x,
        branch_y,
        branch_z,
        branch_phase,
        is_fruit,
    }
    .pack()
}

fn texels_of(
    vertex: &Vertex,
    looks: &[PlantMaterial],
    slots: &Slots,
    tiles: &Tiles,
    swings: bool,
) -> [Texel; 3] {
    let look = &looks[usize::from(vertex.look)];
    let [color_map, normal_map, roughness_map, opacity_map] =
        slots[usize::from(vertex.look)].1.map(f32::from);
    let [red, green, blue] = vertex.color.map(|it| f32::from(it) / 255.0);
    let skin = SkinTexel {
        v: vertex.uv.y,
        normal_x: vertex.normal.x,
        normal_y: vertex.normal.y,
        normal_z: vertex.normal.z,
        is_leaf: vertex.is_leaf.into(),
        is_gltf: look.maps.is_gltf.into(),
        is_unlit: look.maps.is_unlit.into(),
        has_opacity_in_alpha: look.has_opacity_in_alpha.into(),
        swings: swings.into(),
        red,
        green,
        blue,
        part: vertex.part.into(),
        color_map,
        normal_map,
        roughness_map,
        opacity_map,
        cutoff: f32::from(look.maps.cutoff) / 255.0,
        roughness: look.maps.roughness,
        tile: tiles.of_looks[usize::from(vertex.look)].into(),
    };
    [
        vertex.position.push(vertex.uv.x).into(),
        skin.pack(),
        if swings { swing_texel(vertex.swings, look) } else { Texel::default() },
    ]
}

/// Pairs triangles greedily across their edges. A quad's triangles are its first three corners and its last
/// three. An unpaired one repeats a corner.
async fn quads_of(
    triangles: impl Iterator<Item = [u32; 3]>,
    budget: &mut YieldBudget,
) -> Vec<[u32; 4]> {
    // The quad of an unpaired triangle at each edge, and its corner that is opposite.
    let mut open = FxHashMap::<[u32; 2], (usize, u32)>::default();
    let mut quads = Vec::<[u32; 4]>::new();
    for [a, b, c] in triangles {
        let edges = [(b, c, a), (c, a, b), (a, b, c)]
            .map(|(from, to, apex)| ([from.min(to), from.max(to)], apex));
        let partner = edges.iter().find_map(|&(edge, apex)| {
            let (quad, other) = open.remove(&edge).filter(|it| quads[it.0][2] == quads[it.0][3])?;
            Some((quad, [other, edge[0], edge[1], apex]))
        });
        match partner {
            Some((quad, corners)) => quads[quad] = corners,
            None => {
                open.extend(edges.map(|(edge, apex)| (edge, (quads.len(), apex))));
                quads.push([a, b, c, c]);
            }
        }
        budget.count(1).await;
    }
    quads
}

/// Orders quads against overdraw. Each meshlet is a sector round the stem, from +Z toward +X, so that a pass can
/// start with those that face it. Within one they are shuffled, since a maker's order may run from back to front.
fn sort_into_sectors(quads: &mut [[u32; 4]], mesh: &Mesh, meshlet_size: usize) {
    quads.sort_by_cached_key(|quad| {
        let centre: Vec3 = quad.iter().map(|it| mesh.vertices[*it as usize].position).sum();
        (rough_turns(centre.xz()).rem_euclid(1.0) * 1e6) as u32
    });
    for meshlet in quads.chunks_mut(meshlet_size) {
        meshlet.sort_unstable_by_key(|quad| quad[0].wrapping_mul(0x9E37_79B9));
    }
}

/// `variants` has each one's LODs.
pub(super) async fn pack(
    variants: &[&[Mesh]],
    looks: &[PlantMaterial],
    slots: &Slots,
    tiles: &Tiles,
) -> Meshes {
    let quads_in = |mesh: &Mesh| mesh.triangles.len() / 2;
    let coarsest = variants.iter().filter_map(|it| it.last()).map(quads_in).min().unwrap_or(0);
    let finest = variants.iter().filter_map(|it| it.first()).map(quads_in).max().unwrap_or(0);
    let meshlet_size = (coarsest / 6).max(finest / MAX_MESHLETS_PER_PLANT).next_power_of_two();
    let meshlet_size = meshlet_size.clamp(MESHLET_SIZES[0], MESHLET_SIZES[1]);
    let (mut texels, mut levels) = (tiles.texels.clone(), vec![Vec::new(); variants.len()]);
    let mut budget = YieldBudget::new(ITEMS_PER_SLICE);
    for (meshes, levels) in variants.iter().zip(&mut levels) {
        for mesh in *meshes {
            let (first, mut level) =
                (texels.len(), Level { triangles: mesh.triangles.len(), ..Default::default() });
            let swings = mesh.vertices.iter().any(|it| it.swings != Swings::default());
            let stride = 2 + usize::from(swings);
            for vertices in mesh.vertices.chunks(ITEMS_PER_SLICE) {
                for vertex in vertices {
                    texels.extend(&texels_of(vertex, looks, slots, tiles, swings)[..stride]);
                }
                budget.count(vertices.len()).await;
            }
            for set in 0..=slots.iter().map(|it| it.0).max().unwrap_or(0) {
                let is_own = move |it: &[u32; 3]| {
                    slots[usize::from(mesh.vertices[it[0] as usize].look)].0 == set
                };
                let mut quads =
                    quads_of(mesh.triangles.iter().copied().filter(is_own), &mut budget).await;
                sort_into_sectors(&mut quads, mesh, meshlet_size);
                quads.resize(quads.len().next_multiple_of(meshlet_size), [0; 4]);
                level.quads.push(texels.len() as u32..(texels.len() + quads.len()) as u32);
                for quad in quads {
                    let back = (texels.len() - first) as f32;
                    texels.push(quad.map(|it| (stride * it as usize) as f32 - back));
                }
            }
            levels.push(level);
        }
    }
    let centre = |it: &&[Mesh]| centre_of(&it[it.len() - 1], looks).into();
    let table = MeshTable {
        meshlet_size,
        levels,
        centres: variants.iter().map(centre).collect(),
        texels: texels.len(),
        tiles: tiles.texels.len(),
        tile_limits: tiles.limits,
    };
    Meshes { table: table.into(), texels: Blob::plain(&texels), tiles: Blob::plain(&tiles.pixels) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox_grass_core::task::SlicedTask;

    #[test]
    fn quads_hold_each_triangle_once_and_pair_nearly_all_of_a_grid() {
        let cell = |at: u32| [[at, at + 1, at + 10], [at + 11, at + 10, at + 1]];
        let mut triangles: Vec<_> = (0..90).filter(|at| at % 10 < 9).flat_map(cell).collect();
        // Three at one edge, and one with no area.
        triangles.extend([[200, 201, 202], [201, 200, 203], [200, 201, 204], [7, 7, 8]]);
        let given = triangles.clone().into_iter();
        let quads = SlicedTask::run(async move { quads_of(given, &mut YieldBudget::new(7)).await });
        let sorted = |all: &mut dyn Iterator<Item = [u32; 3]>| {
            let mut all: Vec<_> = all.filter(|[a, b, c]| a != b && b != c && a != c).collect();
            all.iter_mut().for_each(|it| it.sort_unstable());
            all.sort_unstable();
            all
        };
        let mut drawn = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [b, c, d]]);
        assert_eq!(sorted(&mut drawn), sorted(&mut triangles.into_iter()));
        assert!(quads.len() < 86, "{}", quads.len());
    }
}
