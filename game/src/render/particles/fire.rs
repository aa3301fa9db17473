//! The flames, embers and smoke of burning ground and crowns.

use super::layout::{Kind, ParticleList};
use crate::{
    engine::{distance_to_box, RectExt},
    render::{models::Crown, shared::Viewpoint},
    state::FuelBed,
};
use fyrox::core::math::frustum::Frustum;
use fyrox_grass_core::{
    fire::{Burns, CELL_SIDE, FLAME_SECONDS, SMOKE_SECONDS},
    math::{smoothstep, tangents_of, Vec3},
    noise::RandomBytes,
    rect::Rect,
};

/// Beyond each of these apparent distances, a flame stands for twice as many cells along each side.
const STRIDE_DISTANCES: [f32; 3] = [14.0, 45.0, 140.0];

/// Smoke rises at this many metres a second, and a tile's may show this many metres from its middle.
const SMOKE_SPEED: f32 = 1.3;
const SMOKE_REACH: f32 = 30.0;

const SMOKE_ALBEDO: f32 = 0.42;
const CROWN_FLAMES: u64 = 64;

/// One patch that was lit `age` seconds ago.
struct Blaze {
    foot: Vec3,
    up: Vec3,
    age: f32,
    /// 1 for a flame of about a metre.
    size: f32,
    has_smoke: bool,
    random: RandomBytes,
}

impl ParticleList<'_> {
    fn add_blaze(&mut self, Blaze { foot, up, age, size, has_smoke, random }: Blaze) {
        // It flares up, and dies down slowly.
        let strength = smoothstep(0.0, 0.6, age) * (1.0 - age / FLAME_SECONDS).max(0.0).powi(2);
        if strength > 0.02 {
            let (half_height, lean) = (
                size * strength.sqrt() * (0.45 + 0.75 * random.unit(3).powi(2)),
                (up + self.wind * 0.25).normalize(),
            );
            let centre = foot + lean * (0.8 * half_height);
            let sides =
                self.facing(centre, lean, [0.42 * size * strength.sqrt().sqrt(), half_height]);
            self.push(
                Kind::Flame,
                centre,
                sides,
                [1.0, 1.0, 1.0, (4.0 * strength).min(1.0)],
                random.unit(4),
            );
        }
        if random.unit(5) < 0.4 && age < FLAME_SECONDS {
            let ([across, ahead], (sine, cosine)) =
                (tangents_of(up), (age * 3.0 + 40.0 * random.unit(6)).sin_cos());
            let centre = foot
                + (up * (0.7 + 3.0 * random.unit(5))
                    + self.wind
                    + (across * sine + ahead * cosine) * 0.15)
                    * age;
            let color = [1.0, 0.45, 0.08, (1.0 - age / FLAME_SECONDS) * (1.2 + 0.6 * sine)];
            self.push(
                Kind::Ember,
                centre,
                self.facing(centre, up, [0.02 * size * size; 2]),
                color,
                0.0,
            );
        }
        if has_smoke {
            let (centre, life) = (
                foot + up * (0.6 * size)
                    + (up * SMOKE_SPEED * (0.6 + 0.8 * random.unit(6)) + self.wind) * age,
                age / SMOKE_SECONDS,
            );
            let color = self.light * SMOKE_ALBEDO * (0.5 + life)
                + Vec3::new(0.3, 0.08, 0.01) * (1.0 - age / 3.0).max(0.0);
            let opacity = if self.is_2d { 0.25 } else { 0.7 }
                * smoothstep(0.3, 2.0, age)
                * (1.0 - life)
                * (1.0 - 0.5 * life);
            self.push(
                Kind::Smoke,
                centre,
                self.facing(centre, up, [size * (0.8 + 0.3 * age); 2]),
                color.push(opacity).into(),
                random.unit(7),
            );
        }
    }

    /// `up_at` gives the way to the sky at a point of the world.
    pub fn add_fire(
        &mut self,
        bed: &dyn FuelBed,
        (view, frustum): (&Viewpoint, Option<&Frustum>),
        up_at: impl Fn(Vec3) -> Vec3,
    ) {
        let (cuts, eye, is_2d) = (bed.cuts(), bed.local(view.eye), self.is_2d);
        let stride_in = |rect: Rect| {
            let heights = rect.cell_centres(2).find_map(|it| bed.ground_at(it));
            let height = heights.map_or(eye.y, |it| it[0].y);
            let middle = bed.in_world(Vec3::new(rect.centre().x, height, rect.centre().y));
            let is_seen = heights.is_none()
                || frustum.is_none_or(|it| it.is_intersects_sphere(middle, SMOKE_REACH));
            let distance =
                view.apparent(distance_to_box(eye, &rect.between_heights(height, height)));
            usize::from(is_seen) << STRIDE_DISTANCES.iter().filter(|it| distance > **it).count()
        };
        cuts.burns.visit_lit(cuts.now, SMOKE_SECONDS, stride_in, |cell, age, stride| {
            let random = RandomBytes::new((cell[0] as u64) << 32 ^ cell[1] as u32 as u64);
            // Smoke comes from the cells that every stride has, so that it stays as the camera moves.
            let has_smoke = cell.iter().all(|it| it % 4 == 0);
            let ground = (has_smoke || age < FLAME_SECONDS)
                .then(|| bed.ground_at(Burns::centre_of(cell)))
                .flatten();
            if let Some([root, normal]) = ground {
                let [across, ahead] = tangents_of(normal);
                let scatter = (across * (random.unit(0) - 0.5) + ahead * (random.unit(1) - 0.5))
                    * (CELL_SIDE * stride as f32).min(2.0);
                let (foot, size) = (
                    bed.in_world(root + scatter),
                    if is_2d { 0.6 } else { 0.85 } * (stride as f32).sqrt(),
                );
                self.add_blaze(Blaze {
                    foot,
                    up: up_at(foot),
                    age: (age - 0.3 * random.unit(2)).max(0.0),
                    size,
                    has_smoke,
                    random,
                });
            }
        });
    }

    /// Fire climbs a crown from its foot.
    pub fn add_crown_fire(&mut self, crown: &Crown, age: f32) {
        let count = ((7.0 * crown.height) as u64).clamp(1, CROWN_FLAMES);
        for index in 0..count {
            let random = crown.random(index, 2);
            let (foot, size) = (crown.point(random), (0.8 * crown.radius).clamp(0.6, 3.0));
            let age = age - 1.0 - 5.0 * random.unit(1);
            if age > 0.0 {
                self.add_blaze(Blaze {
                    foot,
                    up: crown.up,
                    age: age * 0.75,
                    size,
                    has_smoke: false,
                    random,
                });
            }
        }
    }
}
