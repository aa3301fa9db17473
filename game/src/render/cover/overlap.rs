//! Fields that share their ground. Rain darkens what is under a sheet of the weather, so only one of them may wet it.

use super::layout::STEPS;
use crate::field::{Field, SpeciesView};
use fyrox::core::algebra::Isometry3;
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
};

/// Terrains are the same within this share of a tile's side. A sheet on one shows through about that much of another.
const SAME_TERRAIN: f32 = 0.2;

/// Other grounds are the same within this many metres, which is less than a kerb or a raised bed.
const SAME_GROUND: f32 = 0.1;

/// Two grounds are compared at about this many of a tile's samples.
const PROBES: usize = 16;

/// The square of one facet.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Square {
    /// The index of its field in the scene, and that of a view in the field.
    pub field: usize,
    pub view: usize,
    pub to_world: Isometry3<f32>,
    pub span: f32,
}

impl Square {
    /// Whether this one wets the ground that they may share. The wider one does.
    pub fn precedes(&self, other: &Self) -> bool {
        let apart = || other.to_world.translation.vector - self.to_world.translation.vector;
        let is_near = || {
            let across = self.to_world.rotation.inverse_transform_vector(&apart()).xz();
            across.norm() < 1.5 * (self.span + other.span)
        };
        self.field != other.field
            && (self.span, other.field) > (other.span, self.field)
            && is_near()
    }
}

/// Sets the alpha of a tile's marks where one of `squares` has the same ground as `own`, in whose space they are.
pub(super) fn mark_shared_ground(
    marks: &mut [[u8; 4]],
    (rect, own): (Rect, &SpeciesView),
    squares: &[Square],
    fields: &[Field],
) {
    let (step, ground) = ((rect.max.x - rect.min.x) / STEPS as f32, own.maps.ground);
    let Some(heights) = ground.heights_in(rect).filter(|_| !squares.is_empty()) else { return };
    let place = |index: usize| {
        rect.min + Vec2::new((index % (STEPS + 1)) as f32, (index / (STEPS + 1)) as f32) * step
    };
    for square in squares {
        let Some(other) = fields.get(square.field).and_then(|it| it.species_view(square.view))
        else {
            continue;
        };
        let to_other = square.to_world.inverse();
        let there = |at: Vec2, y: f32| to_other.transform_point(&Vec3::new(at.x, y, at.y).into());
        let is_inside =
            |index: &usize| there(place(*index), heights.at(0.5)).coords.xz().amax() <= square.span;
        let tolerance = match ground.is_all_terrain() && other.maps.ground.is_all_terrain() {
            true => SAME_TERRAIN * step * STEPS as f32,
            false => SAME_GROUND,
        };
        let is_same = |at: Vec2| {
            let point = there(at, ground.height_at(at)?).coords;
            Some((other.maps.ground.height_at(point.xz())? - point.y).abs() < tolerance)
        };
        let inside = Vec::from_iter((0..marks.len()).filter(is_inside));
        let mut probes = inside.iter().step_by(inside.len() / PROBES + 1);
        if probes.any(|it| is_same(place(*it)) == Some(true)) {
            inside.into_iter().for_each(|it| marks[it][3] = u8::MAX);
        }
    }
}
