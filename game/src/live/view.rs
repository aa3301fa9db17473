//! Questions about one field. The answers depend on no camera and no renderer.

use super::field::LiveField;
use crate::{
    math::{Area, Vec2, Vec3},
    scatter::Planted,
};
use fyrox::core::{algebra::Isometry3, math::ray::Ray};
use std::cell::Ref;

/// How many points an estimate of a field's plants looks at.
const ESTIMATE_SAMPLES: u64 = 20_000;

/// One plant at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blade {
    /// Where it meets the ground, in world space.
    pub root: Vec3,
    /// In metres.
    pub width: f32,
    /// In metres.
    pub height: f32,
}

/// A running field, from [`GrassScene::field`](crate::GrassScene::field).
pub struct FieldView<'a>(pub(super) Ref<'a, LiveField>);

impl FieldView<'_> {
    /// Visits every plant, in no set order. This makes them all, at some millions a second.
    pub fn for_each_blade(&self, mut visit: impl FnMut(Blade)) {
        let field = &*self.0;
        self.walk(field.planting.lattice.threshold, |blade| {
            visit(Blade {
                root: field.to_world.transform_point(&blade.root.into()).coords,
                width: field.settings.width.at(blade.width),
                height: blade.height,
            });
        });
    }

    /// How many plants grow. Exact for a field that is small, or flat with nothing taken away.
    /// Otherwise it comes from 20,000 evenly spread samples, which takes some milliseconds.
    pub fn blade_count(&self) -> u64 {
        let LiveField { settings, planting, ground, .. } = &*self.0;
        let count = u64::from(*settings.count);
        let is_whole = ground.is_flat()
            && !ground.has_obstacles()
            && settings.paint.is_covered()
            && *settings.growth.patchiness == 0.0
            && settings.rules.slope.min == 0.0
            && planting.altitude.is_none();
        if is_whole || count == 0 {
            return count;
        }
        let share = (ESTIMATE_SAMPLES as f64 / count as f64).min(1.0);
        let mut found = 0;
        self.walk((planting.lattice.threshold as f64 * share) as u64, |_| found += 1);
        ((f64::from(found) / share).round() as u64).min(count)
    }

    /// Where a ray in world space first meets the field's own floor, within the length of its
    /// direction. The floor goes on past the field's square.
    pub fn cast_ray(&self, ray: &Ray) -> Option<Vec3> {
        let to_world = self.frame();
        let origin = to_world.inverse_transform_point(&ray.origin.into()).coords;
        let direction = to_world.inverse_transform_vector(&ray.dir).try_normalize(0.0)?;
        let is_finite = (origin + direction).sum().is_finite();
        let hit = is_finite.then(|| self.0.ground.cast(origin, direction, ray.dir.norm()))??;
        Some(to_world.transform_point(&hit.into()).coords)
    }

    /// The world position of the floor at a point of field space, if there is any.
    pub fn ground_at(&self, at: Vec2) -> Option<Vec3> {
        let height = self.0.ground.height_at(at)?;
        Some(self.frame().transform_point(&[at.x, height, at.y].into()).coords)
    }

    /// The box around the field's plants, in field space; `None` if it has no ground.
    pub fn bounds(&self) -> Option<crate::math::Aabb> {
        let settings = &self.0.settings;
        let square = self.0.square();
        let heights = self.0.ground.heights_in(square)?;
        Some(square.between_heights(
            heights.min,
            heights.max + settings.height.max * settings.paint.greatest_height(),
        ))
    }

    /// Field space to world space.
    pub fn frame(&self) -> Isometry3<f32> {
        self.0.to_world
    }

    /// What is wrong with the field now. Each was also logged once.
    pub fn warnings(&self) -> &[String] {
        self.0.notices.current()
    }

    fn walk(&self, rank_limit: u64, mut visit: impl FnMut(Planted)) {
        let LiveField { settings, planting, ground, .. } = &*self.0;
        planting.walk(&settings.paint, ground, Area::centred(f32::MAX), rank_limit, &mut visit);
    }
}
