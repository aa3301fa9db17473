//! Separates trees whose crowns touch, by their trunks.

use super::{
    kind::{lively_share, Kind},
    look::PlantMaterial,
    mesh::Mesh,
    pieces::{pieces_of, Piece},
    units::TREE_HEIGHT,
};
use crate::engine::Aabb;
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{math::Vec3, task::yield_now};

/// A trunk starts within this share of the whole height from the floor, and is at least this tall.
const FLOOR: f32 = 0.06;
const MIN_TRUNK: f32 = 0.15;

/// Stems nearer than this share of the whole height are one tree's.
const CLUMP: f32 = 0.15;

/// A tree is at least this share of the tallest's height, and its crown this share of its own.
const MIN_TREE: f32 = 0.35;
const MIN_CROWN: f32 = 0.25;

/// More stems than this are a thicket.
const MAX_STEMS: usize = 64;

/// A trunk is known by this many of its points.
const SAMPLES: usize = 48;

/// A surface goes whole to the tree that has this share of it.
const MAJORITY: f32 = 0.75;

struct Trunk {
    feet: Vec<Vec3>,
    points: Vec<Vec3>,
}

fn trunks_of(mesh: &Mesh, pieces: &[Piece], looks: &[PlantMaterial]) -> Vec<Trunk> {
    let bounds = mesh.bounds();
    let (height, mut trunks) = (bounds.max.y - bounds.min.y, Vec::<Trunk>::new());
    let floor = bounds.min.y + FLOOR * height;
    let is_stem = |it: &&Piece| {
        let look = &looks[usize::from(mesh.vertices[it.triangles[0][0] as usize].look)];
        it.bounds.min.y < floor
            && it.bounds.max.y - it.bounds.min.y > MIN_TRUNK * height
            && !it.is_sheet()
            && !look.is_cut_out
            && lively_share(mesh, &it.triangles, looks) < 0.9
    };
    let stems: Vec<_> = pieces.iter().filter(is_stem).take(MAX_STEMS + 1).collect();
    for stem in stems.iter().filter(|_| stems.len() <= MAX_STEMS) {
        let corners = || stem.triangles.iter().flat_map(|it| mesh.corners(it));
        let foot =
            Aabb::from_points(&corners().filter(|it| it.y < floor).collect::<Vec<_>>()).center();
        let points = corners().step_by((3 * stem.triangles.len()).div_ceil(SAMPLES)).collect();
        let mut own = Trunk { feet: vec![foot], points };
        for other in trunks
            .extract_if(.., |it| it.feet.iter().any(|it| (it - foot).xz().norm() < CLUMP * height))
        {
            own.feet.extend(other.feet);
            own.points.extend(other.points);
        }
        trunks.push(own);
    }
    trunks
}

/// The triangles of each tree; none if the mesh is one plant.
pub(super) async fn trees_of(
    mesh: &Mesh,
    looks: &[PlantMaterial],
    kind: Option<Kind>,
) -> Vec<Vec<[u32; 3]>> {
    let height = mesh.bounds().max.y - mesh.bounds().min.y;
    if kind.map_or(height < TREE_HEIGHT, |it| it != Kind::Tree) {
        return Vec::new();
    }
    let pieces = pieces_of(mesh).await;
    let trunks = trunks_of(mesh, &pieces, looks);
    if trunks.len() < 2 {
        return Vec::new();
    }
    let source_of = |piece: &Piece| mesh.vertices[piece.triangles[0][0] as usize].source;
    let (mut nearest, mut areas) = (Vec::new(), FxHashMap::default());
    for slice in pieces.chunks(1024) {
        for piece in slice {
            // Leaves high over a short trunk are its own, so height counts for little.
            let apart = |point: &Vec3| {
                (point - piece.bounds.center())
                    .component_mul(&Vec3::new(1.0, 0.3, 1.0))
                    .norm_squared()
                    .to_bits()
            };
            let tree = (0..trunks.len())
                .min_by_key(|it| trunks[*it].points.iter().map(apart).min())
                .unwrap_or(0);
            areas.entry(source_of(piece)).or_insert_with(|| vec![0.0; trunks.len()])[tree] +=
                piece.area;
            nearest.push(tree);
        }
        yield_now().await;
    }
    let mut trees = vec![(Aabb::default(), Vec::new(), 0.0); trunks.len()];
    for (piece, nearest) in pieces.iter().zip(nearest) {
        let areas = &areas[&source_of(piece)];
        let owner = areas.iter().position(|it| *it > MAJORITY * areas.iter().sum::<f32>());
        let is_trunk = piece.bounds.min.y < trunks[nearest].feet[0].y + FLOOR * height;
        let (bounds, triangles, area) = &mut trees[owner.filter(|_| !is_trunk).unwrap_or(nearest)];
        bounds.add_box(piece.bounds);
        triangles.extend(&piece.triangles);
        *area += piece.area;
    }
    // A pole beside a tree is a prop of it, or an aerial root.
    let largest = trees.iter().map(|it| it.2).fold(0.0, f32::max);
    let is_tree = |(bounds, _, area): &(Aabb, _, f32)| {
        let size = bounds.max - bounds.min;
        size.y > MIN_TREE * height
            && size.xz().min() > MIN_CROWN * size.y
            && *area > MIN_TREE.powi(2) * largest
    };
    if !trees.iter().all(is_tree) {
        return Vec::new();
    }
    trees.into_iter().map(|it| it.1).collect()
}
