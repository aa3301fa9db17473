//! What actors, trails, zones and rings do to one near plant.

use super::layout::{DentTexel, MotionTexel};
use crate::{field::SpeciesView, render::shared::Frame, scatter::Instance, settings::SquishMode};
use fyrox_grass_core::{
    actor::{PlantBounds, Push},
    math::{Vec2, Vec3},
    rect::Rect,
    wind::ForceField,
};

/// A bush gives way from this share of its radius before an actor would touch its stem.
const FELT_RADIUS: f32 = 0.6;

/// The lean of a plant that lies flat, and the most that any has, in heights.
const FLAT_LEAN: f32 = 1.6;

/// The shares of a force field's lean and of its turbulence that wood follows, against grass.
const TREE_YIELD: (f32, f32) = (0.04, 0.0);
const BUSH_YIELD: (f32, f32) = (0.4, 0.5);

/// The fade, the detail and the species are left for the caller. `radius` is in metres.
pub(super) fn motion_of(
    plant: &Instance,
    radius: f32,
    inputs: &SpeciesView,
    frame: &Frame,
) -> (MotionTexel, DentTexel) {
    let (species, at) = (inputs.species, plant.root.xz());
    let (mut lean, mut squish, mut dent) = (
        Vec2::zeros(),
        0f32,
        (f32::MAX, DentTexel { x: 1e6, z: 0.0, radius: 1.0, hidden_parts: 0.0 }),
    );
    let root = inputs.to_world.transform_point(&plant.root.into()).coords;
    let up =
        if inputs.scatter.orientation.is_some() { inputs.to_world * plant.up } else { Vec3::y() };
    for force_field in inputs.scaled_forces(frame.force_fields) {
        let (share, turbulence) = if species.is_tree() { TREE_YIELD } else { BUSH_YIELD };
        let own = ForceField { turbulence: force_field.turbulence * turbulence, ..force_field };
        let world = own.lean_at(root, up, frame.wind.phase(), plant.random);
        lean += inputs.to_world.inverse_transform_vector(&world).xz() * share;
    }
    if !species.is_sturdy() {
        lean += Vec2::from(plant.lean.map(f32::from)) * (FLAT_LEAN / 127.0 / plant.height.max(1.0));
        if let Some((trail, now)) = inputs.trails.at(at, inputs.cuts.now) {
            let left = inputs.spring.lean(now - trail.time) * inputs.trail_depth;
            lean += Vec2::from(trail.lean.map(f32::from))
                * (left * FLAT_LEAN / 127.0 / plant.height.max(1.0));
        }
        let bounds = PlantBounds { base: plant.root, height: plant.height };
        inputs.actors.visit(Rect::at(at).padded(radius), |actor| {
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
                        DentTexel { x: offset.x, z: offset.y, radius: push.radius, ..dent.1 },
                    );
                }
                SquishMode::VertexDistance => (),
                mode => {
                    squish =
                        squish.max(mode.intensity(&bounds, push, inputs.actors.history_of(actor)))
                }
            }
        });
    }
    for shake in inputs.shakes.iter().filter(|it| it.number == plant.number) {
        lean += shake.lean(inputs.cuts.now, plant.height);
    }
    let lean = lean.cap_magnitude(FLAT_LEAN);
    (
        MotionTexel { lean_x: lean.x, lean_z: lean.y, squish, ..MotionTexel::unpack([0.0; 4]) },
        dent.1,
    )
}
