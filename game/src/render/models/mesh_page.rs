//! Packs the meshes of several models into one texture, and their tiles into an atlas.

use super::{
    instance_texture::Texels,
    layout::Texel,
    meshlets::{MeshTable, Meshes},
    page::{Canvas, Packed},
    tiles::TILE_PIXELS,
};
use crate::model::TILE_SIDES;
use fyrox_grass_core::task::yield_now;
use std::sync::Arc;

/// About a millisecond of copying.
const BYTES_PER_COPY: usize = 2 << 20;

/// The bytes of models that share a page. Uploading these takes a few milliseconds.
pub(super) const MESH_PAGE_BYTES: usize = 5 << 20;

pub(super) struct MeshPlace {
    pub table: Arc<MeshTable>,
    /// What is added to the addresses in its table.
    pub first_texel: usize,
    /// The number of its first tile in the atlas, which is also the address of that tile's texel.
    pub first_tile: usize,
}

pub(super) async fn pack_meshes(models: Vec<Meshes>) -> Option<Packed<MeshPlace>> {
    let count = models.iter().map(|it| it.table.tiles + it.table.texels).sum();
    let (mut texels, mut contents) = (Texels::with_capacity(count), Vec::new());
    for meshes in &models {
        let own = meshes.texels.read(size_of::<Texel>() * meshes.table.texels).await?;
        texels.extend_with_bytes(&own[..size_of::<Texel>() * meshes.table.tiles]);
        contents.push(own);
    }
    let columns = texels.count().isqrt().max(1);
    let size = [columns, texels.count().div_ceil(columns).max(1)].map(|it| it * TILE_SIDES[0]);
    let (mut atlas, mut places, mut first_tile) = (Canvas::new(size, TILE_SIDES.len()), vec![], 0);
    for (meshes, own) in models.iter().zip(contents) {
        let (first_texel, tiles) = (texels.count(), meshes.table.tiles);
        for slice in own.chunks(BYTES_PER_COPY) {
            texels.extend_with_bytes(slice);
            yield_now().await;
        }
        let pixels = meshes.tiles.read(4 * TILE_PIXELS * tiles).await?;
        for (mut tile, number) in pixels.as_chunks().0.chunks(TILE_PIXELS).zip(first_tile..) {
            for (mip, side) in TILE_SIDES.into_iter().enumerate() {
                let corner = [number % columns * side, number / columns * side];
                atlas.copy(mip, corner, side, tile.split_off(..side * side)?);
            }
        }
        places.push(MeshPlace { table: meshes.table.clone(), first_texel, first_tile });
        first_tile += tiles;
    }
    Some(Packed { textures: [texels.finish(), atlas.finish()?], size, places })
}
