//! Layers of paint as PNG images. An image covers the field's square, with +X to the right and
//! +Z downward.

use super::{
    canvas::{edit_maps, MapId, Paintable},
    edit::PaintEdit,
    layer::Layer,
    tiles, {Paint, NORMAL_HEIGHT},
};
use crate::{error::GrassError, math::Area};
use image::{
    codecs::png::PngDecoder, imageops, DynamicImage, GrayImage, ImageDecoder, ImageFormat, Rgba,
    RgbaImage,
};
use std::io::Cursor;

/// The most pixels that an image may have: 8192 × 8192.
const MAX_SIDE: usize = 8192;

/// Replaces a layer of some maps with a PNG, stretched over the canvas's square.
pub(crate) fn import_image(
    canvas: &mut dyn Paintable,
    maps: &[MapId],
    layer: Layer,
    png: &[u8],
) -> Result<PaintEdit, GrassError> {
    let square = layer.texels_of(canvas.paintable_area());
    layer.check_tile_count(square.tiles().size().iter().product())?;
    let side = square.size()[0] as u32;
    let mut image = decode(png)?;
    for pixel in image.pixels_mut() {
        pixel.0 = to_texel(layer, pixel.0);
    }
    if image.width() > side || image.height() > side {
        image = imageops::thumbnail(&image, image.width().min(side), image.height().min(side));
    }
    Ok(edit_maps(canvas, maps, layer, |paint| {
        for key in square.tiles().texels() {
            let texels = tiles::build(layer, key, |texel| match square.contains(texel) {
                true => stretched(&image, side, [0, 1].map(|i| (texel[i] - square.min[i]) as u32)),
                false => paint.blank_texel(layer, texel),
            });
            paint.put_tile(layer, key, texels);
        }
    }))
}

/// A layer over a square as a PNG: a pixel for each texel, or [`MAX_SIDE`] across if that is fewer.
pub(crate) fn export_image(paint: &Paint, layer: Layer, area: Area) -> Result<Vec<u8>, GrassError> {
    paint.check_editable()?;
    let square = layer.texels_of(area);
    let texels = square.size()[0];
    let side = texels.min(MAX_SIDE) as u32;
    let texel = |x: u32, y: u32| {
        let along = |at: u32| square.min[0] + (at as usize * texels / side as usize) as i32;
        paint.texel(layer, [along(x), along(y)])
    };
    let image: DynamicImage = match layer {
        Layer::Tint => RgbaImage::from_fn(side, side, |x, y| Rgba(plain_tint(texel(x, y)))).into(),
        _ => GrayImage::from_fn(side, side, |x, y| [texel(x, y)[0]].into()).into(),
    };
    let mut png = Cursor::new(Vec::new());
    image
        .write_to(&mut png, ImageFormat::Png)
        .map_err(|error| GrassError::new(format!("Cannot encode the image: {error}")))?;
    Ok(png.into_inner())
}

fn decode(png: &[u8]) -> Result<RgbaImage, GrassError> {
    let unreadable = |error| GrassError::new(format!("This is not a readable PNG image: {error}"));
    let decoder = PngDecoder::new(Cursor::new(png)).map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > (MAX_SIDE * MAX_SIDE) as u64 {
        return Err(GrassError::new(format!(
            "The image is {width} × {height} pixels; the most is {MAX_SIDE} × {MAX_SIDE} in all."
        )));
    }
    Ok(DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba8())
}

fn to_texel(layer: Layer, [r, g, b, alpha]: [u8; 4]) -> [u8; 4] {
    let over = |value: u32, behind: u8| {
        let alpha = u32::from(alpha);
        ((value * alpha + u32::from(behind) * (255 - alpha) + 127) / 255) as u8
    };
    let [r, g, b] = [r, g, b].map(u32::from);
    let grey = (54 * r + 183 * g + 19 * b + 128) / 256;
    match layer {
        Layer::Height => [over(grey, NORMAL_HEIGHT), 0, 0, 0],
        Layer::Tint => [over(r, 0), over(g, 0), over(b, 0), alpha],
        _ => [over(grey, 0), 0, 0, 0],
    }
}

/// Takes the amount back out of a tint's colour.
fn plain_tint([r, g, b, amount]: [u8; 4]) -> [u8; 4] {
    let divisor = u32::from(amount.max(1));
    let plain = |value: u8| ((u32::from(value) * 255 + divisor / 2) / divisor).min(255) as u8;
    [plain(r), plain(g), plain(b), amount]
}

/// A pixel of `image` as it would be at `side` pixels across.
fn stretched(image: &RgbaImage, side: u32, [x, y]: [u32; 2]) -> [u8; 4] {
    if image.dimensions() == (side, side) {
        return image.get_pixel(x, y).0;
    }
    let [u, v] = [x, y].map(|at| (at as f32 + 0.5) / side as f32);
    imageops::sample_bilinear(image, u, v).map_or([0; 4], |pixel| pixel.0)
}
