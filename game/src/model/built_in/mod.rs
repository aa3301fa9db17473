//! The models that are built into the crate. They are grown from a few numbers, three of a kind to a
//! model. Scenes refer to them by UUID, and presets by name.

mod props;
mod shapes;
mod species;

use crate::art::built_in_picture;
use fyrox::{
    asset::{builtin::BuiltInResource, manager::ResourceManager, untyped::ResourceKind, Resource},
    core::{algebra::Vector3, parking_lot::Mutex, uuid::Uuid},
    graph::NodeMapping,
    material::{Material, MaterialResource},
    resource::model::Model,
    scene::{
        base::BaseBuilder,
        mesh::{
            surface::{SurfaceBuilder, SurfaceResource},
            MeshBuilder,
        },
        transform::TransformBuilder,
        Scene,
    },
};
use shapes::Plant;
use std::sync::LazyLock;

/// A model's UUID is this plus its place in the list, so new ones go at the end.
const FIRST_UUID: u128 = 0x5b7e0c31_8f4a_4d92_b3e6_2a9c1d7f0f00;

const VARIANTS: u64 = 3;

struct Kind {
    name: &'static str,
    /// The pictures of its wood and of its leaves, or of a prop's sides and of its ends. Each may have a
    /// normal map of the same name.
    pictures: [&'static str; 2],
    /// Grows a plant at a share of its usual size.
    grow: fn(&mut Plant, f32),
    /// The spacing of the variants, in metres.
    apart: f32,
}

const KINDS: [Kind; 8] = [
    Kind {
        name: "Grass Fern Model",
        pictures: ["Grass Rough Bark", "Grass Fern Frond"],
        grow: species::fern,
        apart: 3.0,
    },
    Kind {
        name: "Grass Bush Model",
        pictures: ["Grass Rough Bark", "Grass Hazel Leaves"],
        grow: species::bush,
        apart: 4.0,
    },
    Kind {
        name: "Grass Oak Model",
        pictures: ["Grass Rough Bark", "Grass Oak Leaves"],
        grow: species::oak,
        apart: 18.0,
    },
    Kind {
        name: "Grass Birch Model",
        pictures: ["Grass Birch Bark", "Grass Birch Leaves"],
        grow: species::birch,
        apart: 12.0,
    },
    Kind {
        name: "Grass Spruce Model",
        pictures: ["Grass Rough Bark", "Grass Spruce Needles"],
        grow: species::spruce,
        apart: 12.0,
    },
    Kind { name: "Grass Rock Model", pictures: ["Grass Stone"; 2], grow: props::rock, apart: 4.0 },
    Kind {
        name: "Grass Log Model",
        pictures: ["Grass Dead Wood", "Grass Cut Wood"],
        grow: props::log,
        apart: 4.0,
    },
    Kind {
        name: "Grass Stump Model",
        pictures: ["Grass Dead Wood", "Grass Cut Wood"],
        grow: props::stump,
        apart: 4.0,
    },
];

static MODELS: LazyLock<Mutex<Vec<BuiltInResource<Model>>>> =
    LazyLock::new(|| Mutex::new(KINDS.iter().zip(0..).map(build).collect()));

fn build((kind, number): (&Kind, u64)) -> BuiltInResource<Model> {
    let materials = kind.pictures.map(|name| {
        let mut material = Material::standard_two_sides();
        material.bind("diffuseTexture", built_in_picture(name));
        material.bind("normalTexture", built_in_picture(&format!("{name} Normal")));
        MaterialResource::new_embedded(material)
    });
    // A prop is told by the names of its nodes.
    let noun =
        ["Rock", "Log", "Stump"].into_iter().find(|it| kind.name.contains(it)).unwrap_or("Plant");
    let mut scene = Scene::new();
    for (variant, size) in (0..VARIANTS).zip([1.0, 0.88, 0.76]) {
        let mut plant = Plant::seeded(number * VARIANTS + variant);
        (kind.grow)(&mut plant, size);
        let surface = |(data, material): (Option<_>, &MaterialResource)| {
            Some(
                SurfaceBuilder::new(SurfaceResource::new_embedded(data?))
                    .with_material(material.clone())
                    .build(),
            )
        };
        let place =
            TransformBuilder::new().with_local_position(Vector3::x() * kind.apart * variant as f32);
        MeshBuilder::new(
            BaseBuilder::new()
                .with_name(format!("{noun} {}", variant + 1))
                .with_local_transform(place.build()),
        )
        .with_surfaces(plant.finish().into_iter().zip(&materials).filter_map(surface).collect())
        .build(&mut scene.graph);
    }
    let id = Uuid::from_u128(FIRST_UUID + u128::from(number));
    let model = Model::new(NodeMapping::UseNames, scene);
    BuiltInResource::new_no_source(kind.name, Resource::new_ok(id, ResourceKind::External, model))
}

pub(crate) fn register_models(manager: &ResourceManager) {
    for model in MODELS.lock().iter() {
        manager.register_built_in_resource(model.clone());
    }
}
