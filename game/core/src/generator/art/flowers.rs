//! A round cluster of flowers.

use super::{
    super::{
        controls::Rgb,
        random::{Random, GOLDEN_ANGLE},
    },
    canvas::{to_vector, turned, Blade, Canvas, Outline},
    Painting,
};
use crate::math::{Vec2, Vec3};
use std::f32::consts::TAU;

const SIDE: usize = 256;
const STAMENS: Vec3 = Vec3::new(0.92, 0.74, 0.2);

pub async fn paint(color: Rgb, blooms: usize, petals: usize) -> Painting {
    let (mut canvas, mut random) = (Canvas::new([SIDE; 2], 1.0), Random::new(blooms as u64));
    let [petal, disc] =
        [0.68, 0.5].map(|widest| Outline::new(0.0, |t| Outline::swelling(t, widest, 0.5)));
    let (color, radius) = (to_vector(color), 0.44 / (blooms as f32).sqrt());
    // Vogel's spiral, from the outside in.
    for number in (0..blooms).rev() {
        let away = (0.48 - 1.1 * radius).max(0.0) * (number as f32 / blooms as f32).sqrt();
        let offset =
            turned(Vec2::y(), number as f32 * GOLDEN_ANGLE + random.around(0.0, 0.4)) * away;
        let (middle, turn) = (Vec2::y() * 0.5 + offset, random.unit() * TAU);
        let (radius, shade) = (radius * random.between(0.8, 1.1), random.between(0.9, 1.04));
        let blade = |number: usize| {
            let span = turned(Vec2::y(), turn + TAU * number as f32 / petals as f32) * radius;
            let color = color * (shade * random.around(1.0, 0.03));
            Blade::new(middle, span, radius * (4.2 / petals as f32).min(0.95), &petal, color)
        };
        let mut blades: Vec<_> = (0..petals).map(blade).collect();
        let eye = Vec2::y() * (0.17 * radius);
        blades.push(Blade::new(
            middle - eye,
            2.0 * eye,
            2.0 * eye.y,
            &disc,
            STAMENS.lerp(&(color * 0.6), 0.4),
        ));
        canvas.paint(&blades).await;
    }
    Painting { normals: None, ..canvas.finish().await }
}
