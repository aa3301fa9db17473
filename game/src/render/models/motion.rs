//! What actors, trails, zones and rings do to one near plant.

use super::layout::{DentTexel, MotionTexel};
use crate::{
    interaction::{PlantBounds, Push},
    math::{smoothstep, tangent_part, Rect, Vec2, Vec3},
    render::inputs::{Frame, SpeciesInputs},
    scatter::Instance,
    settings::SquishMode,
};

/// A bush gives way from this share of its radius before an actor would touch its stem.
const FELT_RADIUS: f32 = 0.6;

/// The lean of a plant that lies flat, and the most that any has, in heights.
const FLAT_LEAN: f32 = 1.6;

/// A tree leans this much less than grass in a zone of wind.
const TREE_YIELD: f32 = 0.04;

/// The fade is left for the caller. `radius` is in metres.
pub(super) fn motion_of(
    plant: &Instance,
    radius: f32,
    inputs: &SpeciesInputs,
    frame: &Frame,
) -> (MotionTexel, DentTexel) {
    let (species, at) = (inputs.species, plant.root.xz());
    let (mut lean, mut squish, mut dent) =
        (Vec2::zeros(), 0f32, (f32::MAX, DentTexel { x: 1e6, z: 0.0, radius: 1.0 }));
    let root = inputs.to_world.transform_point(&plant.root.into()).coords;
    for force_field in inputs.force_fields {
        let away = root - force_field.centre;
        let within = 1.0
            - smoothstep(
                force_field.inner,
                force_field.outer,
                (away.norm() - force_field.front).abs(),
            );
        let up =
            if inputs.scatter.bearing.is_some() { inputs.to_world * plant.up } else { Vec3::y() };
        let outward = tangent_part(away, up) / tangent_part(away, up).norm().max(0.2);
        let ripple =
            (11.0 * frame.wind.time() + 40.0 * plant.random).sin() * f32::from(!species.is_tree());
        let world = Vec3::new(force_field.along.x, 0.0, force_field.along.y)
            + outward * force_field.outward
            + up.cross(&outward) * force_field.around;
        let share = within
            * (1.0 + 0.5 * force_field.turbulence * ripple)
            * if species.is_tree() { TREE_YIELD } else { 0.4 };
        lean += inputs.to_world.inverse_transform_vector(&world).xz() * share;
    }
    if !species.is_tree() {
        lean += Vec2::from(plant.lean.map(f32::from)) * (FLAT_LEAN / 127.0 / plant.height.max(1.0));
        if let Some((trail, now)) = inputs.trails.at(at, inputs.cuts.now) {
            let left = inputs.spring.lean(now - trail.time) * inputs.trail_depth;
            lean += Vec2::from(trail.lean.map(f32::from))
                * (left * FLAT_LEAN / 127.0 / plant.height.max(1.0));
        }
        let bounds = PlantBounds { base: plant.root, height: plant.height };
        inputs.actors.visit(Rect::spanning(at, at).padded(radius), |actor| {
            let push = &actor.push;
            let wider = Push {
                radius: push.radius + FELT_RADIUS * radius,
                is_horizontal: true,
                ..push.clone()
            };
            let level = Vec3::new(
                at.x,
                push.centre.y.clamp(plant.root.y, plant.root.y + plant.height),
                at.y,
            );
            let moved = wider.on_plant(level, Vec3::y(), &frame.actors.falloffs[push.falloff]);
            lean += moved.xz() * (0.6 * *species.response.push / plant.height.max(0.6));
            let (offset, is_level) =
                (push.centre.xz() - at, bounds.intensity_at(push.centre, push) > 0.0);
            match *species.squish.mode {
                SquishMode::Off => (),
                SquishMode::VertexDistance if is_level && offset.norm() - push.radius < dent.0 => {
                    dent = (
                        offset.norm() - push.radius,
                        DentTexel { x: offset.x, z: offset.y, radius: push.radius },
                    );
                }
                SquishMode::VertexDistance => (),
                mode => {
                    squish =
                        squish.max(bounds.intensity(mode, push, inputs.actors.history_of(actor)))
                }
            }
        });
    }
    let lean = lean.cap_magnitude(FLAT_LEAN);
    (MotionTexel { lean_x: lean.x, lean_z: lean.y, squish, fade_from: 0.0, fade_to: 1.0 }, dent.1)
}
