//! Keeps a field's [`Ground`] in step with the scene, and says where it has changed.

use super::{
    geometry::Geometry,
    obstacles::{Clearing, Outline},
    part::GroundPart,
    sources::GeometryCache,
    {Ground, Obstacle},
};
use crate::{math::Area, settings::SiteSettings};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::FxHashMap,
    scene::{graph::NodePool, node::Node},
};
use std::sync::Arc;

/// Updates `ground`. Returns the areas in which blades may have changed.
pub(crate) fn track_ground(
    ground: &mut Ground,
    site: &SiteSettings,
    world_to_field: &Matrix4<f32>,
    nodes: &NodePool,
    cache: &mut GeometryCache,
    problems: &mut Vec<String>,
) -> Vec<Area> {
    let rules = &site.rules;
    let mut read = |roots: &[Handle<Node>], excluded: &[Handle<Node>], is_ground| {
        let mut parts = Vec::new();
        for root in roots {
            cache.parts_under(
                *root,
                &|handle| nodes.try_borrow(handle).ok(),
                (excluded, is_ground),
                world_to_field,
                &mut parts,
            );
        }
        // A node that is listed twice, or with an ancestor, counts once.
        parts.sort_by_key(|part| part.id);
        parts.dedup_by_key(|part| part.id);
        parts
    };
    let is_flat = site.surfaces.iter().all(|surface| surface.is_none());
    let parts = (!is_flat).then(|| read(&site.surfaces, &rules.keep_clear, true));
    let obstacles = read(&rules.keep_clear, &site.surfaces, false);
    problems.extend(surface_problem(site, nodes, parts.as_deref()));

    let mut changed = Vec::new();
    let heights = *site.placement.height_range;
    let clearing = Clearing {
        height: *rules.clear_height,
        reach: *rules.clear_margin + *rules.clear_softness,
    };
    if (is_flat, heights, clearing) != (ground.is_flat(), ground.heights, ground.clearing) {
        changed.push(Area::centred(f32::MAX));
    }
    let earlier = ground.parts.take().unwrap_or_default();
    ground.parts = parts.map(|parts| update_parts(earlier, parts, &mut changed));
    (ground.heights, ground.clearing) = (heights, clearing);
    update_obstacles(ground, obstacles, &mut changed);
    changed
}

fn surface_problem(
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
fn update_parts(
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

/// Traces again the obstacles that have changed, or whose ground has.
fn update_obstacles(ground: &mut Ground, parts: Vec<GroundPart>, changed: &mut Vec<Area>) {
    let mut earlier: FxHashMap<_, _> =
        ground.obstacles.drain(..).map(|obstacle| (obstacle.part.id, obstacle)).collect();
    let mut obstacles = Vec::with_capacity(parts.len());
    let mut redrawn = Vec::new();
    for part in &parts {
        let is_current = earlier.get(&part.id).is_some_and(|old| {
            Arc::ptr_eq(&old.part.geometry, &part.geometry)
                && part.stands_where(&old.part)
                && !changed.iter().any(|area| area.overlaps(&part.area()))
        });
        if is_current {
            obstacles.extend(earlier.remove(&part.id));
        } else {
            let outline = Outline::trace(part, &parts, ground);
            redrawn.extend(outline.as_ref().map(Outline::area));
            obstacles.push(Obstacle { part: part.clone(), outline });
        }
    }
    changed.extend(redrawn);
    changed.extend(earlier.values().filter_map(|old| old.outline.as_ref()).map(Outline::area));
    ground.obstacles = obstacles;
}
