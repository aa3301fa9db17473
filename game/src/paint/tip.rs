//! The pictures that a brush stamps.

use crate::{
    error::GrassError,
    math::{lerp, smoothstep, Vec2},
    noise::{nearest_clump, patches},
};
use image::{imageops::FilterType, ImageFormat, ImageReader, Limits};
use std::{io::Cursor, sync::Arc};

/// Texels along a tip's side.
const SIDE: usize = 128;
const MAX_PIXELS_ACROSS: u32 = 8192;

/// A picture that a [`Stroke`](crate::Stroke) stamps along its path, turned at random, in place of
/// the round brush.
#[derive(Clone, Debug, PartialEq)]
pub struct BrushTip(Arc<[u8]>);

/// Its strength at a point, given in radii from its middle.
type Drawing = fn(Vec2) -> f32;

const BUILT_IN: [(&str, Drawing); 4] = [
    ("Blotch", |at| 1.0 - smoothstep(0.55, 0.7, at.norm() + 1.1 * (patches(1, at * 2.2) - 0.5))),
    ("Spatter", |at| {
        let (offset, dot) = nearest_clump(2, at * 3.2);
        let is_there = (at - offset / 3.2).norm() < 0.85 && dot.unit(2) < 0.6;
        f32::from(is_there)
            * (1.0 - smoothstep(0.8, 1.0, offset.norm() / lerp(0.14, 0.32, dot.unit(3))))
    }),
    ("Cloud", |at| {
        (1.0 - smoothstep(0.2, 1.0, at.norm())) * smoothstep(0.3, 0.65, patches(3, at * 3.0))
    }),
    ("Streaks", |at| {
        (1.0 - smoothstep(0.6, 1.0, at.norm()))
            * smoothstep(0.55, 0.62, patches(4, Vec2::new(at.x * 6.0, at.y * 0.7)))
    }),
];

impl BrushTip {
    /// Those that come with the crate, with their names.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        let point = |index: usize| {
            Vec2::from(
                [index % SIDE, index / SIDE].map(|it| (it as f32 + 0.5) * 2.0 / SIDE as f32 - 1.0),
            )
        };
        let tip = move |draw: Drawing| {
            Self((0..SIDE * SIDE).map(|it| (draw(point(it)) * 255.0) as u8).collect())
        };
        BUILT_IN.into_iter().map(move |(name, draw)| (name, tip(draw)))
    }

    /// White paints and black does not. In a picture with transparent pixels, whatever is opaque
    /// paints. Fails for a file that is no PNG, is over 8,192 pixels across, or would paint nothing.
    pub fn from_png(png: &[u8]) -> Result<Self, GrassError> {
        let (mut reader, mut limits) =
            (ImageReader::with_format(Cursor::new(png), ImageFormat::Png), Limits::default());
        (limits.max_image_width, limits.max_image_height) =
            (Some(MAX_PIXELS_ACROSS), Some(MAX_PIXELS_ACROSS));
        reader.limits(limits);
        let picture = reader.decode().map_err(|error| {
            GrassError::new(format!("The brush tip cannot be read as a PNG: {error}"))
        })?;
        let picture =
            picture.resize_exact(SIDE as u32, SIDE as u32, FilterType::Triangle).into_luma_alpha8();
        let channel = usize::from(picture.pixels().any(|it| it[1] < 128));
        let tip = Self(picture.pixels().map(|it| it[channel]).collect());
        match tip.0.iter().any(|it| *it > 0) {
            true => Ok(tip),
            false => Err(GrassError::new(
                "The brush tip is all black or transparent, so it would paint nothing.",
            )),
        }
    }

    /// From 0 to 1, at a point given in radii from its middle.
    pub(super) fn at(&self, point: Vec2) -> f32 {
        if point.amax() >= 1.0 {
            return 0.0;
        }
        let [x, y] = [point.x, point.y]
            .map(|it| ((it + 1.0) * SIDE as f32 / 2.0 - 0.5).clamp(0.0, SIDE as f32 - 1.001));
        let row = |y: usize| {
            lerp(
                self.0[y * SIDE + x as usize].into(),
                self.0[y * SIDE + x as usize + 1].into(),
                x.fract(),
            )
        };
        lerp(row(y as usize), row(y as usize + 1), y.fract()) / 255.0
    }
}
