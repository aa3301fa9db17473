//! Keeps a field's [`Ground`] in step with the scene, and says where it has changed.

use super::{
    geometry::Geometry,
    node_list::NodeList,
    obstacles::{Obstacle, Obstacles},
    outline::{Clearing, Outline},
    part::GroundPart,
    sources::GeometryCache,
    Ground,
};
use crate::{math::Area, settings::SiteSettings, spatial::AreaIndex};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::{hash64, FxHashMap, FxHashSet},
    scene::{graph::NodePool, node::Node},
};
use std::sync::Arc;

/// An obstacle this many metres outside a field's square can still make an edge that is felt in it.
const OBSTACLE_MARGIN: f32 = 32.0;

/// Updates `ground`. Returns the areas in which blades may have changed.
pub(crate) fn track_ground(
    ground: &mut Ground,
    site: &SiteSettings,
    world_to_field: &Matrix4<f32>,
    nodes: &NodePool,
    cache: &mut GeometryCache,
    problems: &mut Vec<String>,
) -> Vec<Area> {
    let changed = follow_nodes(ground, site, world_to_field, nodes, cache);
    ground.age();
    problems.extend(surface_problem(site, nodes, ground.parts.as_deref()));
    changed
}

fn follow_nodes(
    ground: &mut Ground,
    site: &SiteSettings,
    world_to_field: &Matrix4<f32>,
    nodes: &NodePool,
    cache: &mut GeometryCache,
) -> Vec<Area> {
    let [surfaces, keep_clear] = NodeList::of_site(site);
    let is_flat = site.surfaces.iter().all(|surface| surface.is_none());
    let heights = *site.placement.height_range;
    let clearing = clearing_of(site);

    let place = (world_to_field.map(f32::to_bits), [heights.min, heights.max].map(f32::to_bits));
    let sizes = [clearing.height, clearing.reach, site.span].map(f32::to_bits);
    let signatures_of = |[surfaces, obstacles]: [u64; 2]| {
        let floor = hash64(&(surfaces, is_flat, place));
        [floor, hash64(&(floor, obstacles, sizes))]
    };
    let (mut changed, node) = (Vec::new(), |handle| nodes.try_borrow(handle).ok());
    let within = Some(site.square().padded(clearing.reach + OBSTACLE_MARGIN));

    let [floor, obstacles] = cache.watch(site, nodes);
    let signatures = signatures_of([floor.signature, obstacles.signature]);
    let earlier = std::mem::replace(&mut ground.signatures, signatures);
    if earlier == signatures {
        return changed;
    }
    if let Some(moved) = obstacles.moved_since(|it| signatures_of([floor.signature, it]) == earlier)
    {
        let nodes = moved.iter().filter_map(|it| node(*it)).collect();
        let parts = cache.parts_of(nodes, false, world_to_field, within);
        if move_obstacles(ground, &moved, parts, cache, &mut changed) {
            return changed;
        }
    }

    ground.signatures = signatures_of(cache.watch_whole(site, nodes));
    let is_all_new =
        (is_flat, heights, clearing) != (ground.is_flat(), ground.heights, ground.clearing);
    (ground.heights, ground.clearing) = (heights, clearing);
    if earlier[0] != ground.signatures[0] {
        let parts =
            (!is_flat).then(|| cache.parts_of(surfaces.nodes(&node), true, world_to_field, None));
        let old = ground.parts.take().unwrap_or_default();
        ground.parts = parts.map(|parts| update_parts(old, parts, &mut changed));
        // Scattering must not find a mesh without its tree, in the middle of its time budget.
        ground.parts.iter().flatten().for_each(|it| _ = it.geometry.tree());
        ground.part_index = AreaIndex::new(ground.parts.iter().flatten().map(GroundPart::area));
    }
    if is_all_new {
        changed = vec![Area::centred(f32::MAX)];
    }
    let parts = cache.parts_of(keep_clear.nodes(&node), false, world_to_field, within);
    update_obstacles(ground, parts, cache, (!is_all_new).then_some(&mut changed));
    changed
}

pub(super) fn clearing_of(site: &SiteSettings) -> Clearing {
    let rules = &site.rules;
    Clearing { height: *rules.clear_height, reach: *rules.clear_margin + *rules.clear_softness }
}

pub(super) fn surface_problem(
    site: &SiteSettings,
    nodes: &NodePool,
    parts: Option<&[GroundPart]>,
) -> Option<String> {
    let is_deleted = |surface: &Handle<Node>| surface.is_some() && !nodes.is_valid_handle(*surface);
    let problem = if site.surfaces.iter().any(is_deleted) {
        "a surface node was deleted, so nothing grows on it. Pick another under Surfaces."
    } else if parts?.is_empty() {
        "its surfaces hold no enabled terrain or mesh that is shown, so nothing grows. Pick others under Surfaces."
    } else {
        return None;
    };
    Some(format!("{problem} The paint is kept."))
}

/// A part that has barely moved is kept as it was, so that slow movement adds up.
pub(super) fn update_parts(
    earlier: Vec<GroundPart>,
    parts: Vec<GroundPart>,
    changed: &mut Vec<Area>,
) -> Vec<GroundPart> {
    let mut earlier: FxHashMap<_, _> = earlier.into_iter().map(|part| (part.id, part)).collect();
    let mut update = |part: GroundPart| {
        let Some(old) = earlier.remove(&part.id) else {
            changed.push(part.area());
            return part;
        };
        match (
            part.stands_where(&old) && part.colors == old.colors,
            &*part.geometry,
            &*old.geometry,
        ) {
            (true, ..) if Arc::ptr_eq(&part.geometry, &old.geometry) => return old,
            (true, Geometry::Terrain(now), Geometry::Terrain(then)) => changed.extend(
                now.changed_since(then)
                    .map(|bounds| Area::under(&bounds.transform(&part.to_field))),
            ),
            _ => changed.extend([part.area(), old.area()]),
        }
        part
    };
    let parts = parts.into_iter().map(&mut update).collect();
    changed.extend(earlier.values().map(GroundPart::area));
    parts
}

/// Takes up the new `parts` of a few nodes in order, unless one has come into the field or left it.
fn move_obstacles(
    ground: &mut Ground,
    nodes: &[Handle<Node>],
    parts: Vec<GroundPart>,
    cache: &mut GeometryCache,
    changed: &mut Vec<Area>,
) -> bool {
    let numbers: Vec<_> = nodes.iter().flat_map(|it| ground.obstacles.of_node(*it)).collect();
    let old: Vec<_> = numbers.iter().map(|it| ground.obstacles.all[*it].clone()).collect();
    let are_same = old.iter().map(|it| it.part.id).eq(parts.iter().map(|it| it.id));
    if are_same {
        let new = renewed(ground, old, parts, cache, Some(changed));
        numbers.into_iter().zip(new).for_each(|(at, new)| ground.obstacles.replace(at, new));
    }
    are_same
}

/// `changed` is `None` where everything has.
pub(super) fn update_obstacles(
    ground: &mut Ground,
    parts: Vec<GroundPart>,
    cache: &mut GeometryCache,
    changed: Option<&mut Vec<Area>>,
) {
    let old = std::mem::take(&mut ground.obstacles.all);
    ground.obstacles = Obstacles::new(renewed(ground, old, parts, cache, changed));
}

/// An obstacle for each part. It gives up the outlines of those that have changed, or whose ground has.
fn renewed(
    ground: &Ground,
    old: Vec<Obstacle>,
    parts: Vec<GroundPart>,
    cache: &mut GeometryCache,
    changed: Option<&mut Vec<Area>>,
) -> Vec<Obstacle> {
    let old = old.into_iter().filter(|_| changed.is_some());
    let mut earlier: FxHashMap<_, _> = old.map(|obstacle| (obstacle.part.id, obstacle)).collect();
    // One that comes or goes may be the roof that fills another's walls.
    let added = parts.iter().filter(|part| !earlier.is_empty() && !earlier.contains_key(&part.id));
    let ids: FxHashSet<_> = parts.iter().map(|part| part.id).collect();
    let removed = earlier.values().map(|old| &old.part).filter(|part| !ids.contains(&part.id));
    let changed_ground = changed.iter().flat_map(|areas| areas.iter().copied());
    let changed_ground =
        AreaIndex::new(changed_ground.chain(added.chain(removed).map(GroundPart::area)));
    let mut redrawn = Vec::new();
    let update = |part: GroundPart| {
        let area = Outline::bounds_for(&part, ground.clearing);
        let is_current = |old: &Obstacle| {
            !changed_ground.overlaps(part.area())
                && Arc::ptr_eq(&old.part.geometry, &part.geometry)
                && part.stands_where(&old.part)
        };
        if earlier.get(&part.id).is_some_and(is_current) {
            return earlier.remove(&part.id);
        }
        redrawn.extend((changed.is_some() && Outline::is_possible(&part, ground)).then_some(area));
        let outline =
            cache.outlines.entry(hash64(&(ground.signatures[1], part.id))).or_default().clone();
        Some(Obstacle { part, area, outline })
    };
    let obstacles = parts.into_iter().filter_map(update).collect();
    let has_none = |old: &Obstacle| match old.is_traced() {
        true => old.outline(ground).is_none(),
        false => !Outline::is_possible(&old.part, ground),
    };
    let gone = earlier.values().filter(|old| !has_none(old));
    redrawn.extend(gone.map(|old| old.area));
    changed.into_iter().for_each(|changed| changed.append(&mut redrawn));
    obstacles
}
