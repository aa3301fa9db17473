//! A valley, with a dirt path as its terrain's second layer, and the hills round it.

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
        terrain::{Layer, Terrain, TerrainBuilder},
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

/// Half the side of the hills round the valley, in metres.
pub const HILLS_SPAN: f32 = 2048.0;

/// They meet the valley's rim from just below, and are out of the way within it.
fn hills_height(x: f32, z: f32) -> f32 {
    let beyond = x.abs().max(z.abs()) - SPAN;
    let rim = height(x.clamp(-SPAN, SPAN), z.clamp(-SPAN, SPAN)) - 0.3;
    if beyond < -1.0 {
        return rim - 3.0;
    }
    let wave = |along_x: f32, along_z: f32, phase: f32| (x / along_x + z / along_z + phase).sin();
    let ridges = (wave(260.0, 610.0, 1.0)
        + wave(-430.0, 210.0, 0.3)
        + 0.45 * wave(97.0, -131.0, 2.0)
        + 0.2 * wave(53.0, 67.0, 0.0)
        + 2.0)
        / 4.0;
    let (eased, far) = ((beyond / 160.0).min(1.0), (x.hypot(z) / HILLS_SPAN).min(1.0));
    let hills = 4.0 + ridges * (25.0 + 330.0 * far * far.sqrt());
    rim + (hills - rim) * eased * eased * (3.0 - 2.0 * eased)
}

pub fn on_ground(x: f32, z: f32) -> Vector3<f32> {
    Vector3::new(x, height(x, z) - SUNK, z)
}

/// Where the middle of the path is, at `z`.
pub fn path_x(z: f32) -> f32 {
    -0.8 + 4.0 * (z * 0.11 - 0.1).sin() * (z * 0.02).cos()
        + 10.0 * (z * 0.033).sin() * (z / 40.0).tanh()
}

fn terrain(
    graph: &mut Graph,
    resources: &ResourceManager,
    (name, span): (&str, f32),
    textures: &[&str],
    height: fn(f32, f32) -> f32,
) -> Handle<Terrain> {
    let layer = |texture: &str| {
        let mut material = Material::from_shader(resources.request("data/terrain.shader"));
        material.bind("diffuseTexture", resources.request::<Texture>(texture));
        Layer { material: MaterialResource::new_embedded(material), ..Default::default() }
    };
    let handle = TerrainBuilder::new(placed(name, Vector3::new(-span, -SUNK, -span)))
        .with_chunk_size(Vector2::repeat(2.0 * span))
        .with_width_chunks(0..1)
        .with_length_chunks(0..1)
        .with_height_map_size(Vector2::repeat(CELLS + 3))
        // A chunk of a single block is drawn only while the camera is inside its bounds.
        .with_block_size(Vector2::repeat(CELLS / 2 + 1))
        .with_mask_size(Vector2::repeat(if textures.len() > 1 { MASK_SIDE } else { 4 }))
        .with_layers(textures.iter().copied().map(layer).collect())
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
            .map(|at| (at as f32 - 1.0) / CELLS as f32 * 2.0 * span - span);
        *value = height(x, z);
    }
    handle
}

pub fn add_hills(graph: &mut Graph, resources: &ResourceManager) -> Handle<Node> {
    terrain(graph, resources, ("Hills", HILLS_SPAN), &["data/turf.jpg"], hills_height).to_base()
}

pub fn add_terrain(graph: &mut Graph, resources: &ResourceManager) -> Handle<Node> {
    let handle =
        terrain(graph, resources, ("Terrain", SPAN), &["data/turf.jpg", "data/dirt.jpg"], height);
    let mut mask = graph[handle].chunks_ref()[0].layer_masks[PATH_LAYER as usize].data_ref();
    for (index, value) in mask.modify().data_mut().iter_mut().enumerate() {
        let [x, z] = [index as u32 % MASK_SIDE, index as u32 / MASK_SIDE]
            .map(|at| (at as f32 + 0.5) / MASK_SIDE as f32 * 2.0 * SPAN - SPAN);
        let half_width = PATH_HALF_WIDTH + 0.12 * (z * 0.9).sin();
        *value = ((0.5 + (half_width - (x - path_x(z)).abs()) * 1.2) * 255.0) as u8;
    }
    handle.to_base()
}
