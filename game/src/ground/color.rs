//! The average colours of the ground's materials, which roots and far plants take on.

use crate::{math::Vec3, resources::diffuse_of};
use fyrox::{
    core::color::Color,
    fxhash::FxHashMap,
    material::MaterialResource,
    resource::texture::{Texture, TexturePixelKind, TextureResource},
};

const SAMPLES: usize = 509;

/// Gives the colour of the pixel or compressed block that the bytes start with.
type ReadColor<'a> = &'a dyn Fn(&[u8]) -> Vec3;

struct Average {
    /// Holding the texture keeps its key from being reused.
    _texture: TextureResource,
    edits: u64,
    color: Option<Vec3>,
    is_used: bool,
}

#[derive(Default)]
pub(super) struct AverageColors(FxHashMap<u64, Average>);

impl AverageColors {
    /// In sRGB, from 0 to 1. `None` for a material that has neither a diffuse colour nor a
    /// texture that can be read.
    pub fn color_of(&mut self, material: &MaterialResource) -> Option<Vec3> {
        let (texture, color) = diffuse_of(material);
        let color = color.map(Color::as_frgb);
        let Some(texture) = texture else { return color };
        let state = texture.state();
        let data = state.data_ref()?;
        let edits = data.modifications_count();
        let read =
            || Average { _texture: texture.clone(), edits, color: average(data), is_used: true };
        let known = self.0.entry(texture.key()).or_insert_with(read);
        if known.edits != edits {
            *known = read();
        }
        known.is_used = true;
        Some(known.color?.component_mul(&color.unwrap_or(Vec3::repeat(1.0))))
    }

    /// Forgets the textures that nothing has asked for since the last call.
    pub fn sweep(&mut self) {
        self.0.retain(|_, known| std::mem::take(&mut known.is_used));
    }
}

fn average(texture: &Texture) -> Option<Vec3> {
    use TexturePixelKind::*;
    let bytes = |at: &[u8]| Vec3::new(at[0].into(), at[1].into(), at[2].into()) / 255.0;
    // A compressed block lies between two colours of 5, 6 and 5 bits.
    let block = |at: &[u8]| {
        let ends = [0, 2].map(|end| u16::from_le_bytes([at[end], at[end + 1]]));
        let channel = |shift: u16, most: u16| {
            ends.map(|end| f32::from(end >> shift & most) / f32::from(2 * most)).iter().sum()
        };
        Vec3::new(channel(11, 31), channel(5, 63), channel(0, 31))
    };
    let (size, read): (usize, ReadColor) = match texture.pixel_kind() {
        RGB8 | SRGB8 => (3, &bytes),
        RGBA8 | SRGBA8 => (4, &bytes),
        DXT1RGB | DXT1RGBA => (8, &block),
        DXT3RGBA | DXT5RGBA => (16, &|at| block(&at[8..])),
        _ => return None,
    };
    let (data, count) = (texture.data(), texture.data().len() / size);
    let place = |sample: usize| (sample as f64 * 0.618_033_988_75).fract() * count as f64;
    let sample = |sample| read(&data[place(sample) as usize * size..]);
    (count > 0).then(|| (0..SAMPLES).map(sample).sum::<Vec3>() / SAMPLES as f32)
}
