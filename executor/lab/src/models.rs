//! Small plant models with the traits of downloaded ones, for tests and benchmarks.

use crate::props;
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        color::Color,
        math::TriangleDefinition,
        pool::Handle,
    },
    graph::NodeMapping,
    material::Material,
    rand::{rngs::StdRng, Rng, SeedableRng},
    resource::{
        model::{Model, ModelResource},
        texture::{Texture, TextureImportOptions, TextureResource},
    },
    scene::{
        graph::Graph,
        mesh::{
            buffer::{TriangleBuffer, VertexBuffer},
            surface::SurfaceData,
            vertex::StaticVertex,
            Mesh,
        },
        node::Node,
        Scene,
    },
};
use fyrox_grass::{GrassField, Species};
use image::{ImageFormat, Rgba, RgbaImage};
use std::io::Cursor;

/// The colour of a [`tree`]'s trunk.
pub const BARK: Color = Color::opaque(150, 70, 30);

/// A model of the nodes that `build` adds.
pub fn model_of(build: impl FnOnce(&mut Graph)) -> ModelResource {
    let mut scene = Scene::new();
    build(&mut scene.graph);
    scene.graph.update_hierarchical_data();
    ModelResource::new_embedded(Model::new(NodeMapping::UseNames, scene))
}

/// A species called "Plant", as dropping the model on the palette makes it.
pub fn species_of(model: ModelResource) -> Species {
    let mut species = Species::named("Plant");
    species.grow_model(model).expect("the model is usable");
    species
}

/// A field that grows only these.
pub fn field_of(span: f32, species: impl IntoIterator<Item = Species>) -> GrassField {
    let mut field = GrassField::default();
    (*field.span, *field.count) = (span, 0);
    field.species.extend(species);
    field
}

/// A solid cone that stands on `root`, half as wide as it is tall.
pub fn cone(
    graph: &mut Graph,
    name: &str,
    root: Vector3<f32>,
    height: f32,
    color: Color,
) -> Handle<Node> {
    let cone = SurfaceData::make_cone(12, height / 4.0, height, &Matrix4::identity());
    props::mesh(graph, name, root, cone, color)
}

/// A trunk that is a thirtieth of `height` in radius, and a round crown of cut-out cards. Returns the
/// two nodes.
pub fn tree(graph: &mut Graph, root: Vector3<f32>, height: f32, cards: u32) -> [Handle<Node>; 2] {
    with_trunk(graph, root, height, crown(height, cards))
}

/// A conifer of about 2,300 vertices, whose boughs are cut-out cards that droop from a spiral up its trunk.
/// `scripts/three/pine.js` builds the same.
pub fn pine(graph: &mut Graph, height: f32) -> [Handle<Node>; 2] {
    const BOUGHS: u32 = 560;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let bough = |number: u32| {
        let rise = number as f32 / BOUGHS as f32;
        let length = height * (0.26 * (1.0 - rise) + 0.03);
        let facing = UnitQuaternion::from_euler_angles(
            0.5 + (number % 7) as f32 / 10.0,
            number as f32 * GOLDEN_ANGLE,
            0.0,
        );
        let foot = Vector3::y() * height * (0.25 + 0.75 * rise);
        let turn =
            facing * UnitQuaternion::from_euler_angles(std::f32::consts::FRAC_PI_2, 0.0, 0.0);
        (foot + facing * Vector3::z() * 0.6 * length, turn, [0.15 * length, 0.4 * length])
    };
    with_trunk(graph, Vector3::zeros(), height, cards_of((0..BOUGHS).map(bough)))
}

fn with_trunk(
    graph: &mut Graph,
    root: Vector3<f32>,
    height: f32,
    crown: SurfaceData,
) -> [Handle<Node>; 2] {
    let trunk =
        SurfaceData::make_cylinder(12, height / 30.0, 0.7 * height, false, &Matrix4::identity());
    let crown = props::mesh(graph, "Crown", root, crown, Color::WHITE);
    let surfaces = graph[crown].cast::<Mesh>().expect("it is a mesh").surfaces();
    let mut material = Material::standard_two_sides();
    material.bind("diffuseTexture", leaf());
    *surfaces[0].material().data_ref() = material;
    [props::mesh(graph, "Trunk", root, trunk, BARK), crown]
}

fn crown(height: f32, cards: u32) -> SurfaceData {
    let mut random = StdRng::seed_from_u64(1);
    // Together they cover the crown's outline about three times.
    let half_side = 0.75 * height / (cards as f32).sqrt();
    cards_of((0..cards).map(|_| {
        let mut turn = || {
            let [a, b, c] = [(); 3].map(|()| random.gen_range(0.0..std::f32::consts::TAU));
            UnitQuaternion::from_euler_angles(a, b, c)
        };
        let (outward, facing) = (turn() * Vector3::y(), turn());
        let depth = random.gen_range(0.2..1f32).cbrt();
        ((Vector3::y() * 0.68 + outward * 0.3 * depth) * height, facing, [half_side; 2])
    }))
}

/// Each card is its centre, its turn from facing Z, and its half width and height.
fn cards_of(
    cards: impl Iterator<Item = (Vector3<f32>, UnitQuaternion<f32>, [f32; 2])>,
) -> SurfaceData {
    let (mut vertices, mut triangles) = (vec![], vec![]);
    for ((centre, facing, half), first) in cards.zip((0..).step_by(4)) {
        for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0f32]] {
            let corner =
                centre + facing * Vector3::new((u - 0.5) * half[0], (v - 0.5) * half[1], 0.0) * 2.0;
            let (uv, normal) = ([u, v].into(), facing * Vector3::z());
            vertices.push(StaticVertex::from_pos_uv_normal(corner, uv, normal));
        }
        triangles
            .extend([[0, 1, 2], [0, 2, 3]].map(|it| TriangleDefinition(it.map(|at| first + at))));
    }
    let vertices = VertexBuffer::new(vertices.len(), vertices).expect("the layout is the engine's");
    let mut data = SurfaceData::new(vertices, TriangleBuffer::new(triangles));
    data.calculate_tangents().expect("the vertices have tangents");
    data
}

/// A green disc on nothing.
fn leaf() -> TextureResource {
    let pixel = |x: u32, y: u32| {
        let is_inside = (x as f32 - 31.5).hypot(y as f32 - 31.5) < 26.0;
        Rgba([60, 150, 40, 255 * u8::from(is_inside)])
    };
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_fn(64, 64, pixel).write_to(&mut png, ImageFormat::Png).expect("memory is free");
    let texture = Texture::load_from_memory(png.get_ref(), TextureImportOptions::default());
    TextureResource::new_embedded(texture.expect("it is a PNG"))
}
