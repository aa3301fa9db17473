//! The textures of generated plants. Those of equal artwork are painted once, and shared while they are in use.

use crate::engine::with_mips;
use fyrox::{
    core::parking_lot::Mutex,
    resource::texture::{TextureImportOptions, TextureResource, TextureWrapMode},
};
use fyrox_grass_core::{
    generator::{Artwork, Bitmap, PlantDesign, PlantPart},
    task::yield_now,
};

/// A colour map and a normal map.
type Textures = [Option<TextureResource>; 2];

static PAINTED: Mutex<Vec<(Artwork, Textures)>> = Mutex::new(Vec::new());

async fn texture_of(bitmap: Option<Bitmap>, wrap: TextureWrapMode) -> Option<TextureResource> {
    let (size, mut pixels, mut mips) = (bitmap.as_ref()?.size, Vec::new(), 0);
    let mut mip = bitmap;
    while let Some(bitmap) = mip {
        pixels.extend_from_slice(&bitmap.pixels);
        (mip, mips) = (bitmap.halved(), mips + 1);
    }
    yield_now().await;
    let options = TextureImportOptions::default()
        .with_anisotropy(1.0)
        .with_s_wrap_mode(wrap)
        .with_t_wrap_mode(wrap);
    with_mips(size.map(|it| it as u32), mips, pixels.as_flattened(), options)
        .map(TextureResource::new_embedded)
}

fn painted(artwork: &Artwork) -> Option<Textures> {
    PAINTED.lock().iter().find(|it| it.0 == *artwork).map(|it| it.1.clone())
}

/// Frees the textures that nothing uses.
pub(crate) fn drop_unused_textures() {
    PAINTED.lock().retain(|(_, textures)| textures.iter().flatten().any(|it| it.use_count() > 1));
}

/// Both are `None` for a part that has no texture, or the artist's own.
pub(crate) async fn textures_of(design: &PlantDesign, part: PlantPart) -> Textures {
    let Some(artwork) = Artwork::of(design, part) else { return Textures::default() };
    if let Some(known) = painted(&artwork) {
        return known;
    }
    let wrap = if part.is_sheet() { TextureWrapMode::ClampToEdge } else { TextureWrapMode::Repeat };
    let painting = artwork.paint().await;
    let textures =
        [texture_of(Some(painting.color), wrap).await, texture_of(painting.normals, wrap).await];
    drop_unused_textures();
    // Another thread may have painted it meanwhile.
    painted(&artwork).unwrap_or_else(|| {
        PAINTED.lock().push((artwork, textures.clone()));
        textures
    })
}
