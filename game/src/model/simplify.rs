//! Generates LODs. Edge collapse would shrink leaves away, so they are first thinned, and the rest enlarged
//! to keep their area: Cook et al., "Stochastic Simplification of Aggregate Detail", 2007.

use super::{
    look::PlantMaterial,
    mesh::Mesh,
    pieces::{pieces_of, Piece},
    silhouette::silhouette_area,
};
use crate::engine::Aabb;
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{math::Vec3, task::yield_now};
use optimesh::simplifier::{
    simplify, SimplifyTarget, VertexData, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_LOCK_BORDER,
    SIMPLIFY_PERMISSIVE,
};

/// Per LOD: target share of triangles, triangle cap, share of leaves kept, and error relative to plant size.
const LEVELS: [(f32, f32, f32, f32); 2] = [(0.5, 20_000.0, 0.6, 0.005), (0.17, 4000.0, 0.3, 0.012)];

/// Pieces are thinned if they are under this share of the plant's size, and this many are left.
const SMALL: f32 = 0.25;
const MIN_PIECES: f32 = 60.0;

/// Leaves that kept their area would widen a dense crown, so their growth is fitted to its silhouette in this many
/// steps.
const FITTING_STEPS: usize = 3;

/// About a millisecond of collapsing.
const TRIANGLES_PER_BATCH: usize = 3000;

/// A mesh's LODs, each clearly cheaper than the last. `size` is its greatest extent.
pub(crate) async fn simplified(whole: &Mesh, looks: &[PlantMaterial], size: f32) -> Vec<Mesh> {
    let (mut pieces, count) = (pieces_of(whole).await, whole.triangles.len() as f32);
    // In a file's own order, leaves that spiral by the golden angle would all go from one side.
    let look = |piece: &Piece| whole.vertices[piece.triangles[0][0] as usize].look;
    pieces.sort_by_cached_key(|it| (look(it), morton_code(it.bounds.center() / size)));
    let is_small = |piece: &Piece| {
        let is_leaf = whole.vertices[piece.triangles[0][0] as usize].is_leaf;
        let extent = piece.bounds.max - piece.bounds.min;
        extent.max() < SMALL * size * if is_leaf { 1.0 } else { 0.2 }
    };
    let small = pieces.iter().filter(|it| is_small(it)).count() as f32;
    let (mut levels, area) = (Vec::<Mesh>::new(), silhouette_area(whole, looks, size).await);
    for (share, most, leaves, error) in LEVELS {
        let target = (share * count).min(most);
        // A leaf needs two triangles, and the wood needs some too.
        let leaves = leaves.min(target / (2.3 * small)).max(MIN_PIECES / small).min(1.0);
        let (mut thinned, mut number, mut kept) =
            (Mesh { vertices: whole.vertices.clone(), triangles: Vec::new() }, 0, Vec::new());
        yield_now().await;
        for piece in &pieces {
            if is_small(piece) {
                number += 1;
                // The golden ratio spreads those that stay evenly, and each level's are among the last's.
                if (f64::from(number) * 0.618_033_988_75).fract() >= f64::from(leaves) {
                    continue;
                }
                kept.push(piece);
            }
            thinned.triangles.extend(&piece.triangles);
        }
        let mut growth = leaves.sqrt().recip();
        for step in (0..=FITTING_STEPS).filter(|_| leaves < 1.0) {
            if step > 0 {
                // The area follows a power of the growth from under 1, in a dense crown, to 2.
                let share = area / silhouette_area(&thinned, looks, size).await.max(1.0);
                growth = (growth * share.powf(0.7)).clamp(1.0, 1.2 / leaves.sqrt());
            }
            for piece in &kept {
                let centre = piece.bounds.center();
                for index in piece.triangles.as_flattened().iter().map(|it| *it as usize) {
                    thinned.vertices[index].position =
                        centre + (whole.vertices[index].position - centre) * growth;
                }
            }
        }
        let mesh = collapsed(&thinned, target / thinned.triangles.len() as f32, error * size).await;
        let last = levels.last().unwrap_or(whole).triangles.len();
        if !mesh.triangles.is_empty() && 5 * mesh.triangles.len() < 4 * last {
            levels.push(mesh);
        }
    }
    levels
}

/// The place of a point within 1 of the origin along a Z-order curve.
fn morton_code(point: Vec3) -> u32 {
    let cell = point.map(|it| ((it + 1.0) * 128.0) as u8);
    (0..24).fold(0, |code, bit| code | u32::from(cell[bit % 3] >> (bit / 3) & 1) << bit)
}

async fn collapsed(mesh: &Mesh, share: f32, error: f32) -> Mesh {
    let mut coarse = Mesh::default();
    let mut batches: Vec<Vec<[u32; 3]>> = Vec::new();
    let mut cut_pieces = Vec::new();
    for piece in pieces_of(mesh).await {
        let look = |triangles: &[[u32; 3]]| mesh.vertices[triangles[0][0] as usize].look;
        let fits = |it: &&mut Vec<[u32; 3]>| {
            it.len() + piece.triangles.len() <= TRIANGLES_PER_BATCH
                && look(it) == look(&piece.triangles)
        };
        match batches.last_mut().filter(fits) {
            Some(batch) => batch.extend(piece.triangles),
            None if piece.triangles.len() <= 2 * TRIANGLES_PER_BATCH => {
                batches.push(piece.triangles)
            }
            None => cut_pieces.extend(halves(mesh, piece.triangles).await),
        }
    }
    for (batches, options) in [(batches, 0), (cut_pieces, SIMPLIFY_LOCK_BORDER)] {
        for triangles in batches {
            yield_now().await;
            coarse.append(&collapse(mesh.part(triangles), share, error, options));
        }
    }
    coarse
}

/// Median-splits a large piece along its longest axis into batches.
async fn halves(mesh: &Mesh, triangles: Vec<[u32; 3]>) -> Vec<Vec<[u32; 3]>> {
    let (mut pending, mut done) = (vec![triangles], Vec::new());
    while let Some(mut triangles) = pending.pop() {
        if triangles.len() <= 2 * TRIANGLES_PER_BATCH {
            done.push(triangles);
            continue;
        }
        yield_now().await;
        let place = |triangle: &[u32; 3]| mesh.vertices[triangle[0] as usize].position;
        let mut bounds = Aabb::default();
        triangles.iter().for_each(|it| bounds.add_point(place(it)));
        let (axis, middle) = ((bounds.max - bounds.min).imax(), triangles.len() / 2);
        triangles.select_nth_unstable_by(middle, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
        pending.push(triangles.split_off(middle));
        pending.push(triangles);
    }
    done
}

fn collapse(mut mesh: Mesh, share: f32, error: f32, options: u32) -> Mesh {
    // Importers split vertices that differ in nothing but their normals or tangents, and each split would
    // be a seam that cannot collapse.
    let mut firsts = FxHashMap::default();
    let mut joined = Vec::new();
    for at in 0..mesh.vertices.len() {
        let vertex = mesh.vertices[at];
        let key: ([u32; 3], [u32; 2]) =
            (vertex.position.map(f32::to_bits).into(), vertex.uv.map(f32::to_bits).into());
        let first = *firsts.entry(key).or_insert(at);
        if first != at && mesh.vertices[first].normal.dot(&vertex.normal) > 0.0 {
            mesh.vertices[first].normal += vertex.normal;
        }
        joined.push(first as u32);
    }
    mesh.vertices.iter_mut().for_each(|it| it.normal = it.normal.normalize());
    let indices: Vec<_> =
        mesh.triangles.as_flattened().iter().map(|it| joined[*it as usize]).collect();
    let positions: Vec<_> =
        mesh.vertices.iter().flat_map(|it| <[f32; 3]>::from(it.position)).collect();
    let vertices = VertexData { positions: &positions, count: mesh.vertices.len(), stride: 12 };
    let wanted = 3 * (mesh.triangles.len() as f32 * share.min(1.0)) as usize;
    let mut kept = vec![0; indices.len()];
    let run = |options: u32, kept: &mut [u32]| {
        let target = SimplifyTarget {
            target_index_count: wanted,
            target_error: error,
            options: options | SIMPLIFY_ERROR_ABSOLUTE,
        };
        simplify(kept, &indices, &vertices, &target).0
    };
    let mut count = run(options, &mut kept);
    // A scan has a seam round every few triangles, and gives way only if they may be crossed.
    if count > 4 * wanted && indices.len() > TRIANGLES_PER_BATCH && !mesh.vertices[0].is_leaf {
        count = run(options | SIMPLIFY_PERMISSIVE, &mut kept);
    }
    let coarse = mesh.part(kept[..count].as_chunks().0.iter().copied());
    // Small leaves are within the error however they collapse, even to nothing.
    let area =
        |mesh: &Mesh| mesh.triangles.iter().map(|it| mesh.face_normal(it).norm()).sum::<f32>();
    match mesh.vertices[0].is_leaf && area(&coarse) < 0.93 * area(&mesh) && error > 1e-5 {
        true => collapse(mesh, share, error / 3.0, options),
        false => coarse,
    }
}
