//! Bends and cuts the quad of a 2D plant.

use crate::dim2::{Pose, CLIPPING_SECONDS, TRODDEN_LOSS};
use fyrox::{core::algebra::Rotation2, scene::dim2::rectangle::RectangleVertex};
use fyrox_grass_core::math::{lerp, smoothstep, Vec2, Vec3};

/// World-space corners: two at the tip, then the two under them.
#[derive(Clone, Copy)]
pub(crate) struct Quad(pub [RectangleVertex; 4]);

impl Quad {
    /// Poses a sprite's corners, and returns its clipping.
    pub fn pose_sprite(&mut self, pose: &Pose, is_hanging: bool) -> Option<Self> {
        if is_hanging {
            self.0.reverse();
        }
        let clipping = Self(self.0).clipping(pose);
        *self = Self(self.0).standing(pose);
        if is_hanging {
            self.0.reverse();
        }
        clipping
    }

    pub fn standing(self, pose: &Pose) -> Self {
        let mut quad = if pose.standing < 1.0 { self.between(0.0, pose.standing) } else { self };
        for RectangleVertex { color, .. } in quad.0.iter_mut().take_while(|_| pose.tint.min() < 1.0)
        {
            [color.r, color.g, color.b] = Vec3::from([color.r, color.g, color.b].map(f32::from))
                .component_mul(&pose.tint)
                .map(|it| it as u8)
                .into();
        }
        for tip in 0..2 {
            let foot = quad.0[3 - tip].position;
            let corner = &mut quad.0[tip];
            if pose.trodden > 0.0 {
                corner.position = corner.position.lerp(&foot, TRODDEN_LOSS * pose.trodden);
            }
            corner.position += (pose.plane.right() * pose.slide * pose.standing).push(0.0);
        }
        quad
    }

    /// The top of a cut plant is tossed up, tumbles, and shrinks away.
    pub fn clipping(self, pose: &Pose) -> Option<Self> {
        let (age, random) = pose.clipping?;
        let mut quad = self.between(pose.standing, 1.0);
        let middle = quad.0.iter().map(|corner| corner.position.xy()).sum::<Vec2>() / 4.0;
        let sideways = 2.0 * random - 1.0;
        let rise = lerp(2.0, 3.6, (random * 17.0).fract()) * age - 4.0 * age * age;
        let flown = pose.plane.right() * sideways * 1.6 * age + pose.plane.up * rise;
        let size = 1.0 - smoothstep(0.2 * CLIPPING_SECONDS, CLIPPING_SECONDS, age);
        for corner in &mut quad.0 {
            let arm = Rotation2::new(-8.0 * sideways * age) * (corner.position.xy() - middle);
            corner.position = (middle + flown + arm * size).push(corner.position.z);
        }
        Some(quad)
    }

    /// The part between two shares of its height.
    fn between(self, low: f32, high: f32) -> Self {
        let at = |tip: usize, share: f32| {
            let (foot, tip) = (self.0[3 - tip], self.0[tip]);
            RectangleVertex {
                position: foot.position.lerp(&tip.position, share),
                tex_coord: foot.tex_coord.lerp(&tip.tex_coord, share),
                ..foot
            }
        };
        Self([at(0, high), at(1, high), at(1, low), at(0, low)])
    }
}
