//! Hashes that differ after a node, a mesh or a terrain has been edited.

use super::{color::ColorCache, node_list::coarser_levels};
use fyrox::{
    fxhash::{hash64, FxHasher64},
    resource::texture::TextureResource,
    scene::{
        mesh::{surface::SurfaceData, Mesh},
        node::Node,
        terrain::{Chunk, Terrain},
    },
};
use std::hash::{Hash, Hasher};

/// Of all that decides whether a node of a list counts, and which of its children do.
pub(super) fn layout_of(node: Option<&Node>, is_ground: bool) -> u64 {
    let Some(node) = node.filter(|it| it.is_globally_enabled()) else { return 0 };
    let mut state = FxHasher64::default();
    (true, node.children()).hash(&mut state);
    if is_ground {
        node.visibility().hash(&mut state);
        coarser_levels(node).for_each(|it| it.hash(&mut state));
    }
    state.finish()
}

/// Of all that a node's parts are read from.
pub(super) fn content_of(node: &Node, is_ground: bool, colors: &mut ColorCache) -> u64 {
    let mut state = FxHasher64::default();
    let mut colors = |material, is_mesh, state: &mut FxHasher64| {
        is_ground.then(|| colors.colors_of(material, is_mesh)).hash(state);
    };
    node.handle().hash(&mut state);
    state.write(bytemuck::cast_slice(node.global_transform().as_slice()));
    if let Some(mesh) = node.cast::<Mesh>() {
        for surface in mesh.surfaces() {
            let data = surface.data_ref();
            (data.key(), data.state().data_ref().map(version_of_surface)).hash(&mut state);
            colors(surface.material(), true, &mut state);
        }
    } else if let Some(terrain) = node.cast::<Terrain>() {
        terrain.layers().iter().for_each(|layer| colors(&layer.material, false, &mut state));
        for chunk in terrain.chunks_ref() {
            (version_of_chunk(chunk), chunk.position().map(f32::to_bits)).hash(&mut state);
        }
    }
    state.finish()
}

pub(super) fn textures_of(chunk: &Chunk) -> impl Iterator<Item = &TextureResource> {
    [chunk.heightmap()].into_iter().chain(chunk.hole_mask()).chain(&chunk.layer_masks)
}

pub(super) fn version_of_chunk(chunk: &Chunk) -> u64 {
    let mut version = FxHasher64::default();
    chunk.physical_size().map(f32::to_bits).hash(&mut version);
    for texture in textures_of(chunk) {
        let edits = texture.state().data_ref().map(|texture| texture.modifications_count());
        (texture.key(), edits).hash(&mut version);
    }
    version.finish()
}

pub(super) fn version_of_surface(data: &SurfaceData) -> u64 {
    let (vertices, triangles) = (&data.vertex_buffer, &data.geometry_buffer);
    let edits = [vertices.modifications_count(), triangles.modifications_count()];
    hash64(&(edits, vertices.raw_data().as_ptr(), triangles.len()))
}
