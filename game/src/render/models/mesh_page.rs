//! Packs the meshes of several models into one texture, and their tiles into an atlas.

use super::{
    deflate::BYTES_PER_SLICE,
    instance_texture::Texels,
    meshlets::Meshes,
    page::{Canvas, Packed},
    tiles::TILE_PIXELS,
};
use crate::model::TILE_SIDES;
use fyrox_grass_core::task::yield_now;
use std::sync::Arc;

/// The bytes of models that share a page. Uploading these takes a few milliseconds.
pub(super) const MESH_PAGE_BYTES: usize = 5 << 20;

pub(super) struct MeshPlace {
    pub meshes: Arc<Meshes>,
    /// What is added to the addresses in its table.
    pub first_texel: usize,
    /// The number of its first tile in the atlas, which is also the address of that tile's texel.
    pub first_tile: usize,
}

pub(super) async fn pack_meshes(models: Vec<Arc<Meshes>>) -> Option<Packed<MeshPlace>> {
    let count = models.iter().map(|it| it.table.tiles + it.texels.len()).sum();
    let mut texels = Texels::with_capacity(count);
    models.iter().for_each(|it| texels.extend(&it.texels[..it.table.tiles]));
    let columns = texels.count().isqrt().max(1);
    let size = [columns, texels.count().div_ceil(columns).max(1)].map(|it| it * TILE_SIDES[0]);
    let (mut atlas, mut places, mut first_tile) = (Canvas::new(size, TILE_SIDES.len()), vec![], 0);
    for meshes in models {
        let (first_texel, tiles) = (texels.count(), meshes.table.tiles);
        for slice in meshes.texels.chunks(BYTES_PER_SLICE) {
            texels.extend(slice);
            yield_now().await;
        }
        for (mut tile, number) in meshes.tiles.chunks(TILE_PIXELS).zip(first_tile..) {
            for (mip, side) in TILE_SIDES.into_iter().enumerate() {
                let corner = [number % columns * side, number / columns * side];
                atlas.copy(mip, corner, side, tile.split_off(..side * side)?);
            }
        }
        places.push(MeshPlace { meshes, first_texel, first_tile });
        first_tile += tiles;
    }
    Some(Packed { textures: [texels.finish(), atlas.finish()?], size, places })
}
