//! Keeps a field's [`Ground`] in step with the scene, and says where it has changed.

use super::{
    outline::{Clearing, Outline},
    part::Part,
    shape::Shape,
    Ground, Obstacle, ShapeCache,
};
use crate::{math::Area, GrassField};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::FxHashMap,
    scene::{graph::NodePool, node::Node},
};
use std::sync::Arc;

/// Updates `ground`. Returns the areas in which blades may have changed.
pub(crate) fn track(
    ground: &mut Ground,
    field: &GrassField,
    world_to_field: &Matrix4<f32>,
    nodes: &NodePool,
    shapes: &mut ShapeCache,
    problems: &mut Vec<String>,
) -> Vec<Area> {
    let rules = &field.rules;
    let mut read = |roots: &[Handle<Node>], excluded: &[Handle<Node>]| {
        let mut parts = Vec::new();
        for root in roots {
            shapes.parts_under(
                *root,
                &|handle| nodes.try_borrow(handle).ok(),
                excluded,
                world_to_field,
                &mut parts,
            );
        }
        // A node that is listed twice, or with an ancestor, counts once.
        parts.sort_by_key(|part| part.id);
        parts.dedup_by_key(|part| part.id);
        parts
    };
    let is_flat = field.surfaces.iter().all(|surface| surface.is_none());
    let parts = (!is_flat).then(|| read(&field.surfaces, &rules.keep_clear));
    let obstacles = read(&rules.keep_clear, &field.surfaces);
    problems.extend(surface_problem(field, nodes, parts.as_deref()));

    let mut changed = Vec::new();
    let heights = *field.placement.height_range;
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

fn surface_problem(field: &GrassField, nodes: &NodePool, parts: Option<&[Part]>) -> Option<String> {
    let is_deleted = |surface: &Handle<Node>| surface.is_some() && !nodes.is_valid_handle(*surface);
    let problem = if field.surfaces.iter().any(is_deleted) {
        "a surface node was deleted, so nothing grows on it. Pick another under Surfaces."
    } else if parts?.is_empty() {
        "its surfaces hold no enabled terrain or mesh, so nothing grows. Pick others under Surfaces."
    } else {
        return None;
    };
    Some(format!("{problem} The paint is kept."))
}

/// A part that has barely moved is kept as it was, so that slow movement adds up.
fn update_parts(earlier: Vec<Part>, parts: Vec<Part>, changed: &mut Vec<Area>) -> Vec<Part> {
    let mut earlier: FxHashMap<_, _> = earlier.into_iter().map(|part| (part.id, part)).collect();
    let mut update = |part: Part| {
        let Some(old) = earlier.remove(&part.id) else {
            changed.push(part.area());
            return part;
        };
        match (part.stands_where(&old) && part.colors == old.colors, &*part.shape, &*old.shape) {
            (true, ..) if Arc::ptr_eq(&part.shape, &old.shape) => return old,
            (true, Shape::Terrain(now), Shape::Terrain(then)) => changed.extend(
                now.changed_since(then)
                    .map(|bounds| Area::under(&bounds.transform(&part.to_field))),
            ),
            _ => changed.extend([part.area(), old.area()]),
        }
        part
    };
    let parts = parts.into_iter().map(&mut update).collect();
    changed.extend(earlier.values().map(Part::area));
    parts
}

/// Traces again the obstacles that have changed, or whose ground has.
fn update_obstacles(ground: &mut Ground, parts: Vec<Part>, changed: &mut Vec<Area>) {
    let mut earlier: FxHashMap<_, _> =
        ground.obstacles.drain(..).map(|obstacle| (obstacle.part.id, obstacle)).collect();
    let mut obstacles = Vec::with_capacity(parts.len());
    let mut redrawn = Vec::new();
    for part in &parts {
        let is_current = earlier.get(&part.id).is_some_and(|old| {
            Arc::ptr_eq(&old.part.shape, &part.shape)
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
