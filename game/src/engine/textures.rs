//! Textures that the engine has no constructor for.

use fyrox::resource::texture::{Texture, TextureImportOptions, TexturePixelKind, TextureResource};

/// An RGBA texture with the given mips, the largest first. DDS is the only way to give the engine those.
pub(crate) fn with_mips(
    [width, height]: [u32; 2],
    mips: u32,
    pixels: &[u8],
    options: TextureImportOptions,
) -> Option<Texture> {
    let mut header = [0u32; 32];
    header[..8].copy_from_slice(&[
        u32::from_le_bytes(*b"DDS "),
        124,
        0x2_100F,
        height,
        width,
        4 * width,
        0,
        mips,
    ]);
    header[19..28].copy_from_slice(&[
        32,
        0x41,
        0,
        32,
        0xFF_0000,
        0xFF00,
        0xFF,
        0xFF00_0000,
        0x40_1008,
    ]);
    let mut file: Vec<u8> = header.iter().flat_map(|it| it.to_le_bytes()).collect();
    file.extend(pixels);
    let mut texture = Texture::load_from_memory(&file, options).ok()?;
    texture.set_max_level(mips as usize - 1);
    Some(texture)
}

/// An RGBA copy of a grey texture, or else the texture itself. The engine leaves grey to a swizzle, which
/// OpenGL ES and the web do not get: there it shows red, with its alpha as green.
pub(crate) fn in_color(resource: &TextureResource) -> TextureResource {
    let copy = |grey: &Texture| {
        // A pixel's size, and where its grey and its alpha are.
        let (stride, value, alpha) = match grey.pixel_kind() {
            TexturePixelKind::Luminance8 => (1, 0, None),
            TexturePixelKind::LuminanceAlpha8 => (2, 0, Some(1)),
            TexturePixelKind::Luminance16 => (2, 1, None),
            TexturePixelKind::LuminanceAlpha16 => (4, 1, Some(3)),
            _ => return None,
        };
        let expand = |it: &[u8]| [it[value], it[value], it[value], alpha.map_or(255, |at| it[at])];
        let options = TextureImportOptions::default()
            .with_s_wrap_mode(grey.s_wrap_mode())
            .with_t_wrap_mode(grey.t_wrap_mode())
            .with_minification_filter(grey.minification_filter())
            .with_magnification_filter(grey.magnification_filter());
        let pixels: Vec<_> = grey.data().chunks_exact(stride).map(expand).collect();
        with_mips(
            grey.kind().rectangle_size()?.into(),
            grey.mip_count().max(1),
            pixels.as_flattened(),
            options,
        )
    };
    let copied = resource.state().data_ref().and_then(copy);
    copied.map_or_else(|| resource.clone(), TextureResource::new_embedded)
}

/// Keeps one texture [in colour](in_color), through reloads.
#[derive(Default)]
pub(crate) struct ColorCopy(Option<((u64, Option<usize>), TextureResource)>);

impl ColorCopy {
    pub fn of(&mut self, resource: &TextureResource) -> TextureResource {
        let version =
            (resource.key(), resource.state().data_ref().map(|it| it.data().as_ptr().addr()));
        self.0.take_if(|it| it.0 != version);
        self.0.get_or_insert_with(|| (version, in_color(resource))).1.clone()
    }
}
