//! Rolling hills, with a dirt path as the terrain's second layer.

use crate::props::placed;
use fyrox::{
    asset::manager::ResourceManager,
    core::{
        algebra::{Vector2, Vector3},
        pool::Handle,
    },
    material::{Material, MaterialResource},
    resource::texture::Texture,
    scene::{
        graph::Graph,
        node::Node,
        terrain::{Layer, TerrainBuilder},
    },
};

/// Half the terrain's side, in metres.
pub const SPAN: f32 = 128.0;
const PATH_LAYER: u32 = 1;

/// Puts the ground under the place where the editor's camera starts, in metres.
const SUNK: f32 = 2.8;

const CELLS: u32 = 256;
const MASK_SIDE: u32 = 512;
pub const PATH_HALF_WIDTH: f32 = 0.95;

fn height(x: f32, z: f32) -> f32 {
    let from_centre = x.hypot(z);
    let swell =
        1.1 * (x * 0.09 + 0.8).sin() * (z * 0.075 - 0.9).sin() + 0.35 * (x * 0.17 - z * 0.13).sin();
    let hills = 1.0 + 0.4 * (x * 0.041 + 2.0).sin() + 0.35 * (z * 0.047 + x * 0.023).sin();
    let rise = ((from_centre - 22.0) / 95.0).clamp(0.0, 1.0);
    2.0 + swell * (1.0 + rise) + 11.0 * hills * rise * rise * (3.0 - 2.0 * rise)
}

pub fn on_ground(x: f32, z: f32) -> Vector3<f32> {
    Vector3::new(x, height(x, z) - SUNK, z)
}

/// Where the middle of the path is, at `z`.
pub fn path_x(z: f32) -> f32 {
    -0.8 + 4.0 * (z * 0.11 - 0.1).sin() * (z * 0.02).cos()
        + 10.0 * (z * 0.033).sin() * (z / 40.0).tanh()
}

pub fn add_terrain(graph: &mut Graph, resources: &ResourceManager) -> Handle<Node> {
    let layer = |texture: &str| {
        let mut material = Material::from_shader(resources.request("data/terrain.shader"));
        material.bind("diffuseTexture", resources.request::<Texture>(texture));
        Layer { material: MaterialResource::new_embedded(material), ..Default::default() }
    };
    let handle = TerrainBuilder::new(placed("Terrain", Vector3::new(-SPAN, -SUNK, -SPAN)))
        .with_chunk_size(Vector2::repeat(2.0 * SPAN))
        .with_width_chunks(0..1)
        .with_length_chunks(0..1)
        .with_height_map_size(Vector2::repeat(CELLS + 3))
        // A chunk of a single block is drawn only while the camera is inside its bounds.
        .with_block_size(Vector2::repeat(CELLS / 2 + 1))
        .with_mask_size(Vector2::repeat(MASK_SIDE))
        .with_layers(vec![layer("data/turf.jpg"), layer("data/dirt.jpg")])
        .build(graph);

    let chunk = &graph[handle].chunks_ref()[0];
    // Software renderers misread a height through anisotropic filtering, which shows as a spike.
    for texture in chunk.layer_masks.iter().chain([chunk.heightmap()]) {
        texture.data_ref().set_anisotropy_level(1.0);
    }
    let mut heights = chunk.heightmap().data_ref();
    for (index, value) in
        heights.modify().data_mut_of_type::<f32>().into_iter().flatten().enumerate()
    {
        // The map has a margin of one value.
        let [x, z] = [index as u32 % (CELLS + 3), index as u32 / (CELLS + 3)]
            .map(|at| (at as f32 - 1.0) / CELLS as f32 * 2.0 * SPAN - SPAN);
        *value = height(x, z);
    }
    let mut mask = chunk.layer_masks[PATH_LAYER as usize].data_ref();
    for (index, value) in mask.modify().data_mut().iter_mut().enumerate() {
        let [x, z] = [index as u32 % MASK_SIDE, index as u32 / MASK_SIDE]
            .map(|at| (at as f32 + 0.5) / MASK_SIDE as f32 * 2.0 * SPAN - SPAN);
        let half_width = PATH_HALF_WIDTH + 0.12 * (z * 0.9).sin();
        *value = ((0.5 + (half_width - (x - path_x(z)).abs()) * 1.2) * 255.0) as u8;
    }
    handle.to_base()
}
