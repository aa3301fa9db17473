//! Packs the impostors of several models into an atlas. Each elevation of each model is as sharp there as its
//! size on screen calls for.

use super::{
    blob::Blob,
    layout::{ROUGH_SIDES, SHARP_SIDES},
    page::{Canvas, Packed},
};
use crate::model::{form_side, AZIMUTHS, ELEVATIONS};
use std::{cmp::Reverse, sync::Arc};

/// The variants that share a page. It takes 11 MB from level ground, and 28 at most.
pub(super) const VARIANTS_PER_PAGE: usize = 32;

/// A side of frames for each elevation.
pub(super) type Sides = [usize; ELEVATIONS];

/// Some mips of one elevation, largest first, each with both of its layers.
pub(super) type Strips = Arc<[[Blob; 2]]>;

/// What one model puts in a page.
pub(super) struct Frames {
    pub variants: usize,
    pub sides: Sides,
    pub rough: [Strips; ELEVATIONS],
    /// At least where the side calls for them.
    pub sharp: [Option<Strips>; ELEVATIONS],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct AtlasPlace {
    pub sides: Sides,
    /// For each elevation, the number of its first strip, in a grid of strips of its side.
    pub strips: [usize; ELEVATIONS],
}

pub(super) async fn pack_impostors(models: Vec<Frames>) -> Option<Packed<AtlasPlace>> {
    let mut rows: Vec<_> =
        (0..models.len() * ELEVATIONS).map(|it| (it / ELEVATIONS, it % ELEVATIONS)).collect();
    let side_of = |&(model, elevation): &(usize, usize)| models[model].sides[elevation];
    rows.sort_by_key(|it| Reverse(side_of(it)));
    let (largest, area) = (
        side_of(rows.first()?).max(2 * ROUGH_SIDES[0]),
        rows.iter().map(|it| models[it.0].variants * AZIMUTHS * side_of(it).pow(2)).sum::<usize>(),
    );
    let width = (area.isqrt() / (AZIMUTHS * largest)).max(1) * AZIMUTHS * largest;
    // Shelf packing: each side starts a new shelf.
    let mut places: Vec<_> =
        models.iter().map(|it| AtlasPlace { sides: it.sides, strips: [0; ELEVATIONS] }).collect();
    let mut height = 0;
    for alike in rows.chunk_by(|a, b| side_of(a) == side_of(b)) {
        let (side, columns) = (side_of(&alike[0]), width / AZIMUTHS / side_of(&alike[0]));
        let mut strip = height / side * columns;
        for &(model, elevation) in alike {
            places[model].strips[elevation] = strip;
            strip += models[model].variants;
        }
        height = strip.div_ceil(columns) * side;
    }
    let (size, mips) =
        ([width, height.next_multiple_of(32)], SHARP_SIDES.len() + ROUGH_SIDES.len());
    let mut layers = [size, size.map(form_side)].map(|it| Canvas::new(it, mips));
    for (number, elevation) in rows {
        let (model, side) = (&models[number], models[number].sides[elevation]);
        let sharp = model.sharp[elevation].iter().flat_map(|it| it.iter()).zip(SHARP_SIDES);
        let own: Vec<_> = sharp
            .filter(|it| it.1 <= side)
            .chain(model.rough[elevation].iter().zip(ROUGH_SIDES))
            .collect();
        let (first, columns) = (places[number].strips[elevation], width / AZIMUTHS / side);
        for (mip, (blobs, side)) in own.into_iter().enumerate() {
            for (layer, side) in [side, form_side(side)].into_iter().enumerate() {
                let count = AZIMUTHS * side * side;
                let pixels = blobs[layer].read(4 * model.variants * count).await?;
                for (pixels, strip) in pixels.as_chunks().0.chunks(count).zip(first..) {
                    let corner = [strip % columns * AZIMUTHS * side, strip / columns * side];
                    layers[layer].copy(mip, corner, AZIMUTHS * side, pixels);
                }
            }
        }
    }
    let [colors, forms] = layers.map(Canvas::finish);
    Some(Packed { textures: [colors?, forms?], size, places })
}
