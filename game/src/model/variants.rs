//! Finds the separate plants of a file: by its nodes, then by the gaps between their triangles, then by their
//! trunks.

use super::{kind::Kind, look::PlantMaterial, mesh::Mesh, source::Source, trunks::trees_of};
use crate::{
    engine::{distance_to_box, Aabb, RectExt},
    settings::{ModelUp, VariantSplit},
};
use fyrox::core::algebra::UnitQuaternion;
use fyrox_grass_core::{math::Vec3, rect::Rect, task::yield_now};
use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::{FRAC_PI_2, PI},
};

/// Parts are of one plant where this share of the smaller one's plan lies in the other's.
const OVERLAP: f32 = 0.3;

/// Stems nearer than this share of their height are one clump.
const CLUMP: f32 = 0.3;

/// A part that starts above this share of a neighbour's height hangs from it.
const HANGING: f32 = 0.3;

/// A part under this share of a neighbour's size, and no further from it than that, has fallen from it.
const CRUMB: f32 = 0.12;

/// A part this many times as wide as it is tall is of a mat of ground cover, and no plant of its own.
const MAT: f32 = 8.0;

/// Where a file's nodes are already its plants, an island of fewer triangles than this is a blade of one.
const MIN_ISLAND_TRIANGLES: usize = 48;

/// Gaps are looked for among this many strips.
const STRIPS: usize = 512;

/// One surface, upright.
pub(super) struct Part<'a> {
    pub source: &'a Source,
    pub mesh: Mesh,
    pub pivot: Vec3,
}

/// Bounds, and the indices of the parts or the triangles within them.
type Group = (Aabb, Vec<usize>);

/// One plant, in the upright file's space.
#[derive(Clone, Default)]
pub(super) struct Variant {
    /// LODs, finest first.
    pub levels: Vec<Mesh>,
    /// The origins of its nodes.
    pub pivots: Vec<Vec3>,
    /// Where it stands, if that is known.
    pub root: Option<Vec3>,
    /// Whether it was told from its neighbours by its trunk.
    pub is_tree: bool,
}

/// The rotation that makes a file Y-up.
pub(super) fn upright(up: ModelUp, bounds: &Aabb) -> UnitQuaternion<f32> {
    let size = bounds.max - bounds.min;
    // A plant that stands along Y has little of itself under its origin.
    let is_centred = bounds.center().y.abs() < 0.25 * size.y;
    let is_upright_card = size.z < 0.1 * size.y;
    let lies_from = |end: f32| end.abs() < 0.1 * size.z && is_centred && !is_upright_card;
    let (axis, angle) = match up {
        ModelUp::Guess if lies_from(bounds.min.z) => (Vec3::x_axis(), -FRAC_PI_2),
        ModelUp::Guess if lies_from(bounds.max.z) => (Vec3::x_axis(), FRAC_PI_2),
        ModelUp::Guess | ModelUp::Y => return UnitQuaternion::identity(),
        ModelUp::Z => (Vec3::x_axis(), -FRAC_PI_2),
        ModelUp::X => (Vec3::z_axis(), FRAC_PI_2),
        ModelUp::MinusY => (Vec3::x_axis(), PI),
        ModelUp::MinusZ => (Vec3::x_axis(), FRAC_PI_2),
        ModelUp::MinusX => (Vec3::z_axis(), -FRAC_PI_2),
    };
    UnitQuaternion::from_axis_angle(&axis, angle)
}

fn are_one_plant(a: &Aabb, b: &Aabb) -> bool {
    let [size_a, size_b] = [a, b].map(|it| it.max - it.min);
    // A single card has no area in plan.
    let [plan_a, plan_b] =
        [(a, size_a), (b, size_b)].map(|(it, size)| Rect::under(it).padded(0.02 * size.max()));
    let area = |it: Rect| (it.max - it.min).map(|side| side.max(0.0)).product();
    let shared = plan_a.intersection(plan_b);
    let gap = (shared.min - shared.max).map(|it| it.max(0.0)).norm();
    let hangs = |part: &Aabb, from: &Aabb, size: Vec3| {
        part.min.y > from.min.y + HANGING * size.y
            && part.min.y < from.max.y + 0.1 * size.y
            && gap < 0.5 * size.y
    };
    let largest = size_a.max().max(size_b.max());
    area(shared) > OVERLAP * area(plan_a).min(area(plan_b))
        || (a.center() - b.center()).xz().norm() < CLUMP * size_a.y.min(size_b.y)
        || hangs(a, b, size_b)
        || hangs(b, a, size_a)
        || size_a.max().min(size_b.max()).max(gap) < CRUMB * largest
}

/// Joins groups for as long as any two are of one plant. Keeps the order of their first members.
fn join(groups: impl IntoIterator<Item = (Aabb, Vec<usize>)>) -> Vec<(Aabb, Vec<usize>)> {
    let mut joined: Vec<(Aabb, Vec<usize>)> = Vec::new();
    for (mut bounds, mut members) in groups {
        while let Some(at) = joined.iter().position(|it| are_one_plant(&it.0, &bounds)) {
            let (other, more) = joined.swap_remove(at);
            bounds.add_box(other);
            members.extend(more);
        }
        joined.push((bounds, members));
    }
    joined.iter_mut().for_each(|it| it.1.sort_unstable());
    joined.sort_by_key(|it| it.1[0]);
    joined
}

fn bounds_of(mesh: &Mesh, triangles: &[usize]) -> Aabb {
    let mut bounds = Aabb::default();
    triangles
        .iter()
        .flat_map(|at| mesh.corners(&mesh.triangles[*at]))
        .for_each(|it| bounds.add_point(it));
    bounds
}

/// Cuts triangles apart wherever a strip along one axis is empty.
fn cut_at_gaps(mesh: &Mesh, triangles: Vec<usize>, axis: usize) -> Vec<Vec<usize>> {
    let bounds = bounds_of(mesh, &triangles);
    let scale = (STRIPS - 1) as f32 / (bounds.max[axis] - bounds.min[axis]).max(1e-12);
    let strips = |at: usize| {
        let [a, b, c] = mesh
            .corners(&mesh.triangles[at])
            .map(|it| (((it[axis] - bounds.min[axis]) * scale) as usize).min(STRIPS - 1));
        (a.min(b).min(c), a.max(b).max(c))
    };
    let mut reaches = [None; STRIPS];
    for (first, last) in triangles.iter().map(|at| strips(*at)) {
        reaches[first] = reaches[first].max(Some(last));
    }
    let (mut runs, mut run_of, mut reached) = (0, [0; STRIPS], None);
    for (strip, last) in reaches.into_iter().enumerate().filter(|it| it.1.is_some()) {
        runs += usize::from(reached.is_none_or(|it| it + 1 < strip));
        (run_of[strip], reached) = (runs - 1, reached.max(last));
    }
    let mut cut = vec![Vec::new(); runs];
    triangles.into_iter().for_each(|at| cut[run_of[strips(at).0]].push(at));
    cut
}

/// The bounds and the triangles of the plants that stand side by side within one mesh. There are none
/// if it is one plant.
async fn islands(mesh: &Mesh) -> Vec<Group> {
    let mut groups = vec![(0..mesh.triangles.len()).collect::<Vec<_>>()];
    for axis in [2, 0, 2] {
        groups = groups.into_iter().flat_map(|it| cut_at_gaps(mesh, it, axis)).collect();
        yield_now().await;
    }
    // This many groups are the blades of one tuft.
    if groups.len() > 256 {
        return Vec::new();
    }
    let plants = join(groups.into_iter().map(|it| (bounds_of(mesh, &it), it)));
    let is_mat = |(it, _): &(Aabb, _)| (it.max - it.min).xz().max() > MAT * (it.max.y - it.min.y);
    if plants.len() < 2 || plants.iter().any(is_mat) {
        return Vec::new();
    }
    plants
}

/// Whether a file's top nodes are whole plants that all stand on its origin: each starts on the same
/// floor, and has the same several materials, such as bark and leaves.
fn are_stacked(parts: &[&Part]) -> bool {
    let mut branches = BTreeMap::<_, (Aabb, BTreeSet<u16>)>::new();
    for part in parts {
        let (bounds, looks) = branches.entry(part.source.branch).or_default();
        bounds.add_box(part.mesh.bounds());
        looks.insert(part.mesh.vertices[0].look);
    }
    branches.values().next().is_some_and(|(first, own)| {
        let is_level =
            |it: &Aabb| (it.min.y - first.min.y).abs() < 0.1 * (first.max.y - first.min.y);
        let is_alike = |(bounds, looks): &(Aabb, _)| is_level(bounds) && looks == own;
        branches.len() > 1 && own.len() > 1 && branches.values().all(is_alike)
    })
}

/// Fronds that spread from one origin are one plant, though they do not overlap.
fn join_at_pivots(groups: Vec<Group>, parts: &[Part]) -> Vec<Group> {
    /// As a share of a group's size.
    const NEAR: f32 = 0.05;
    let have_one_root = |a: &Group, b: &Group| {
        let near = NEAR * (a.0.max - a.0.min).max().min((b.0.max - b.0.min).max());
        let (root, other) = (parts[a.1[0]].pivot, parts[b.1[0]].pivot);
        (root - other).norm() < near && [a, b].iter().all(|it| distance_to_box(root, &it.0) < near)
    };
    let mut joined = Vec::<Group>::new();
    for group in groups {
        match joined.iter_mut().find(|it| have_one_root(it, &group)) {
            Some((bounds, members)) => {
                bounds.add_box(group.0);
                members.extend(group.1);
            }
            None => joined.push(group),
        }
    }
    joined
}

/// Where most of a file's nodes are plants of their own, so is each of the rest that is like them: it has the
/// same materials, and stands on its own origin.
fn part_neighbours(groups: Vec<Group>, parts: &[Part]) -> Vec<Group> {
    let nodes_of = |members: &[usize]| {
        members
            .chunk_by(|a, b| parts[*a].source.node == parts[*b].source.node)
            .map(<[_]>::to_vec)
            .collect::<Vec<_>>()
    };
    let alone = groups.iter().filter(|it| nodes_of(&it.1).len() == 1).count();
    if alone <= 2 * (groups.len() - alone) {
        return groups;
    }
    let group_of = |members: Vec<usize>| {
        let mut bounds = Aabb::default();
        members.iter().for_each(|it| bounds.add_box(parts[*it].mesh.bounds()));
        (bounds, members)
    };
    let are_apart = |a: &Group, b: &Group| {
        let looks =
            |it: &Group| it.1.iter().map(|at| parts[*at].mesh.vertices[0].look).collect::<Vec<_>>();
        let stands = |(bounds, members): &Group| {
            (parts[members[0]].pivot.y - bounds.min.y).abs()
                < HANGING * (bounds.max.y - bounds.min.y)
        };
        let (height, offset) = (
            (a.0.max.y - a.0.min.y).min(b.0.max.y - b.0.min.y),
            parts[a.1[0]].pivot - parts[b.1[0]].pivot,
        );
        looks(a) == looks(b)
            && stands(a)
            && stands(b)
            && offset.xz().norm() > CLUMP * height
            && offset.y.abs() < HANGING * height
    };
    let parted = |group: Group| {
        let nodes: Vec<_> = nodes_of(&group.1).into_iter().map(group_of).collect();
        let are_all_apart =
            (0..nodes.len()).all(|at| nodes[..at].iter().all(|it| are_apart(it, &nodes[at])));
        if are_all_apart {
            nodes
        } else {
            vec![group]
        }
    };
    groups.into_iter().flat_map(parted).collect()
}

/// `parts` have triangles, and some are of the finest level.
pub(super) async fn split(
    parts: &[Part<'_>],
    how: VariantSplit,
    looks: &[PlantMaterial],
    kind: Option<Kind>,
) -> Vec<Variant> {
    let mut variants = Vec::new();
    let (by_nodes, how) = split_by_nodes(parts, how);
    let least = if by_nodes.len() > 1 { MIN_ISLAND_TRIANGLES } else { 0 };
    for variant in by_nodes {
        yield_now().await;
        if how != VariantSplit::Guess {
            variants.push(variant);
            continue;
        }
        let mesh = &variant.levels[0];
        let plants = islands(mesh)
            .await
            .into_iter()
            .map(|it| it.1.iter().map(|at| mesh.triangles[*at]).collect());
        let mut plants: Vec<Vec<_>> = plants.collect();
        if plants.iter().any(|it| it.len() < least) {
            plants.clear();
        }
        for island in divide(variant, plants) {
            let trees = trees_of(&island.levels[0], looks, kind).await;
            variants.extend(divide(Variant { is_tree: !trees.is_empty(), ..island }, trees));
        }
    }
    variants
}

/// Also returns how it went about that.
fn split_by_nodes(parts: &[Part], how: VariantSplit) -> (Vec<Variant>, VariantSplit) {
    let is_finest = |at: &usize| parts[*at].source.level.is_none_or(|it| it == 0);
    let finest: Vec<_> = (0..parts.len()).filter(is_finest).map(|at| &parts[at]).collect();
    let how =
        if how == VariantSplit::Guess && are_stacked(&finest) { VariantSplit::ByNode } else { how };
    let mut nodes = BTreeMap::<_, Aabb>::new();
    parts.iter().for_each(|it| nodes.entry(it.source.node).or_default().add_box(it.mesh.bounds()));
    let key = |at: usize| match how {
        VariantSplit::Guess => Some(parts[at].source.node),
        VariantSplit::ByNode => Some(parts[at].source.branch),
        VariantSplit::Whole => None,
    };
    let mut groups: Vec<(Aabb, Vec<usize>)> = Vec::new();
    for at in (0..parts.len()).filter(is_finest) {
        match groups.last_mut().filter(|it| key(it.1[0]) == key(at)) {
            Some((bounds, members)) => {
                bounds.add_box(parts[at].mesh.bounds());
                members.push(at);
            }
            None => groups.push((parts[at].mesh.bounds(), vec![at])),
        }
    }
    let groups = if how == VariantSplit::Guess {
        part_neighbours(join_at_pivots(join(groups), parts), parts)
    } else {
        groups
    };
    let mut variants = vec![Variant::default(); groups.len()];
    for (at, part) in parts.iter().enumerate() {
        let (bounds, name) = (nodes[&part.source.node], part.source.name);
        let namesake = |members: &[usize]| {
            members.iter().map(|it| &parts[*it]).find(|it| it.source.name == name)
        };
        let rank = |(plant, members): &(Aabb, Vec<usize>)| {
            let is_related =
                members.iter().any(|it| parts[*it].source.branch == part.source.branch);
            let apart = (plant.center() - bounds.center()).norm();
            (!members.contains(&at), namesake(members).is_none(), !is_related, apart.to_bits())
        };
        let Some(owner) = (0..groups.len()).min_by_key(|it| rank(&groups[*it])) else { continue };
        let mut mesh = part.mesh.clone();
        // Some files lay a plant's levels out side by side.
        let (home, size) = (&groups[owner].0, groups[owner].0.max - groups[owner].0.min);
        if !is_finest(&at)
            && !Rect::under(home).padded(0.05 * size.max()).contains(bounds.center().xz())
        {
            let home = namesake(&groups[owner].1).unwrap_or(&parts[groups[owner].1[0]]);
            mesh.vertices.iter_mut().for_each(|it| it.position += home.pivot - part.pivot);
        }
        let Variant { levels, pivots, .. } = &mut variants[owner];
        // Slot 0 holds what shows at every LOD, until `finish`.
        let slot = part.source.level.map_or(0, |level| level + 1);
        levels.resize(levels.len().max(slot + 1), Mesh::default());
        levels[slot].append(&mesh);
        if is_finest(&at) {
            pivots.push(part.pivot);
        }
    }
    variants.iter_mut().for_each(|it| finish(&mut it.levels));
    (variants, how)
}

fn finish(levels: &mut Vec<Mesh>) {
    let everywhere = levels.remove(0);
    levels.retain(|it| !it.triangles.is_empty());
    levels.iter_mut().for_each(|it| it.append(&everywhere));
    if levels.is_empty() {
        levels.push(everywhere);
    }
}

/// `plants` share out the finest level's triangles. With none, the variant stays whole.
fn divide(variant: Variant, plants: Vec<Vec<[u32; 3]>>) -> Vec<Variant> {
    if plants.is_empty() {
        return vec![variant];
    }
    let Variant { levels, pivots, is_tree, .. } = variant;
    let own = |triangles| Variant {
        levels: vec![levels[0].part(triangles)],
        pivots: pivots.clone(),
        root: None,
        is_tree,
    };
    let mut variants: Vec<_> = plants.into_iter().map(own).collect();
    let bounds: Vec<_> = variants.iter().map(|it| it.levels[0].bounds()).collect();
    for mesh in &levels[1..] {
        let mut shares = vec![Vec::new(); variants.len()];
        for triangle in &mesh.triangles {
            let corner = mesh.corners(triangle)[0];
            let apart = |it: &usize| {
                [distance_to_box(corner, &bounds[*it]), (corner - bounds[*it].center()).xz().norm()]
                    .map(f32::to_bits)
            };
            shares[(0..bounds.len()).min_by_key(apart).unwrap_or(0)].push(*triangle);
        }
        for (variant, own) in variants.iter_mut().zip(shares).filter(|it| !it.1.is_empty()) {
            variant.levels.push(mesh.part(own));
        }
    }
    variants
}
