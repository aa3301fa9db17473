//! A [`PlantDesign`] as a model.
//!
//! Its nodes start with placeholders for their meshes and textures. A field grows its own from the design, so
//! only instances of the model need them [filled](PlantModel::fill).

use super::{
    files::ModelFiles, geometry::Geometry, notes::MaterialNotes, pictures::Pictures,
    plant_textures::textures_of, Outcome,
};
use crate::engine::project_path;
use fyrox::{
    core::color::Color,
    graph::{NodeMapping, SceneGraph},
    material::{Material, MaterialResource},
    resource::{
        model::{Model, ModelResource},
        texture::TextureResource,
    },
    scene::{
        base::{BaseBuilder, Property, PropertyValue},
        mesh::{
            surface::{SurfaceBuilder, SurfaceResource},
            MeshBuilder,
        },
        node::Node,
        transform::TransformBuilder,
        Scene,
    },
};
use fyrox_grass_core::{
    generator::{generate, PlantDesign, PlantMesh, PlantPart},
    math::Vec3,
    task::SlicedTask,
};
use serde::{Deserialize, Serialize};

/// The property of a model's root that holds its [`Generated`], in RON.
const PROPERTY: &str = "grassGenerated";

const MAX_BYTES: usize = 1 << 16;

const MAP_NAMES: [&str; 2] = ["diffuseTexture", "normalTexture"];

/// What a generated model grows from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Generated {
    pub design: PlantDesign,
    /// Each variant's, in metres.
    pub heights: Vec<f32>,
    /// Between the variants' nodes, in metres.
    pub spacing: f32,
}

impl Generated {
    pub fn new(design: PlantDesign) -> Self {
        let heights = (0..design.variants as usize).map(|it| design.height_of(it)).collect();
        Self { heights, spacing: design.spacing(), design }
    }

    /// The text that [`parse`](Self::parse) takes, if a model with this root is generated.
    pub fn text_of(root: &Node) -> Option<&str> {
        match &root.find_first_property_ref(PROPERTY)?.value {
            PropertyValue::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn parse(text: &str) -> Outcome<Self> {
        let it: Self = ron::from_str(text).map_err(|error| error.to_string())?;
        it.design.check().map_err(|error| error.0)?;
        Ok(it)
    }

    /// `None` for another kind of model, or one that has not loaded.
    pub fn of(model: &ModelResource) -> Option<Self> {
        let state = model.state();
        let graph = &state.data_ref()?.get_scene().graph;
        Self::parse(Self::text_of(&graph[graph.root()])?).ok()
    }
}

/// It is known before a file has loaded.
pub(crate) fn is_generated(model: &ModelResource) -> bool {
    let path = project_path(model).to_lowercase();
    path.rsplit('.').next() == Some(PlantDesign::EXTENSION) || Generated::of(model).is_some()
}

/// Reads a file in UTF-8, or in UTF-16 with a byte order mark.
pub(crate) fn parse_design(bytes: &[u8]) -> Outcome<PlantDesign> {
    if bytes.len() > MAX_BYTES {
        return Err(format!("it is over {MAX_BYTES} bytes, too large for a plant"));
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let design: PlantDesign = ron::from_str(&text).map_err(|error| {
        let (start, hint) = (error.span.start, crate::text_hints::hint_for(&error, &text));
        format!("line {}, column {}: {}{}", start.line, start.col, error.code, hint.unwrap_or(""))
    })?;
    design.check().map_err(|error| error.0)?;
    Ok(design)
}

/// The artist's own colour and normal maps for a part, or a phrase for each that cannot be had.
pub(crate) type OwnPictures = [Option<Outcome<TextureResource>>; 2];

/// The resources that a generated model's nodes share with their instances.
pub(crate) struct PlantModel {
    generated: Generated,
    /// For each of its parts.
    materials: Vec<MaterialResource>,
    /// For each variant, and each of its parts.
    surfaces: Vec<Vec<SurfaceResource>>,
}

fn material_for(design: &PlantDesign, part: PlantPart, own: OwnPictures) -> MaterialResource {
    let (mut material, [r, g, b]) = (Material::standard_two_sides(), design.color_of(part).0);
    let alpha_cutoff = if part.is_sheet() { 0.5 } else { 0.0 };
    let mut notes = MaterialNotes {
        name: part.name().into(),
        alpha_cutoff,
        part: Some(part),
        ..Default::default()
    };
    material.set_property("diffuseColor", Color::opaque(r, g, b));
    for (name, picture) in MAP_NAMES.into_iter().zip(own) {
        material.bind(name, picture.and_then(|it| it.map_err(|it| notes.problems.push(it)).ok()));
    }
    notes.write(&mut material);
    MaterialResource::new_embedded(material)
}

/// A triangle with no area, across the bounds of a plant. A node keeps the bounds that it first finds.
fn placeholder(height: f32, spacing: f32) -> SurfaceResource {
    let positions = [Vec3::new(-spacing, -height, -spacing), Vec3::new(spacing, height, spacing)];
    let (positions, normals) = (positions.into(), vec![Vec3::y(); 2]);
    Geometry { positions, normals, triangles: vec![[0, 1, 1]], ..Default::default() }.into_surface()
}

fn surface_of(mesh: &PlantMesh) -> SurfaceResource {
    let vertices = || mesh.vertices.iter();
    let geometry = Geometry {
        positions: vertices().map(|it| it.position).collect(),
        normals: vertices().map(|it| it.normal).collect(),
        uvs: vertices().map(|it| it.uv).collect(),
        triangles: mesh.triangles.clone(),
        ..Default::default()
    };
    geometry.into_surface()
}

impl PlantModel {
    /// A node `Plant 1` and so on for each variant, with a surface for each part. Instances find those by
    /// their handles, so they may be renamed.
    pub fn new(
        generated: Generated,
        mut own: impl FnMut(PlantPart) -> OwnPictures,
    ) -> (Self, Model) {
        let (design, mut scene, mut surfaces) = (&generated.design, Scene::new(), Vec::new());
        let materials: Vec<_> =
            design.parts().map(|it| material_for(design, it, own(it))).collect();
        for (height, variant) in generated.heights.iter().zip(0u8..) {
            let data: Vec<_> =
                materials.iter().map(|_| placeholder(*height, generated.spacing)).collect();
            let surface = |(data, material): (&SurfaceResource, &MaterialResource)| {
                SurfaceBuilder::new(data.clone()).with_material(material.clone()).build()
            };
            let place = Vec3::x() * generated.spacing * f32::from(variant);
            let base = BaseBuilder::new()
                .with_name(format!("Plant {}", variant + 1))
                .with_local_transform(TransformBuilder::new().with_local_position(place).build());
            MeshBuilder::new(base)
                .with_surfaces(data.iter().zip(&materials).map(surface).collect())
                .build(&mut scene.graph);
            surfaces.push(data);
        }
        let (root, text) =
            (scene.graph.root(), ron::to_string(&generated).expect("a design is plain values"));
        scene.graph[root].set_properties(vec![Property {
            name: PROPERTY.into(),
            value: PropertyValue::String(text),
        }]);
        scene.graph.update_hierarchical_data();
        (Self { generated, materials, surfaces }, Model::new(NodeMapping::UseHandles, scene))
    }

    /// Whether any node but the model's own has its meshes.
    pub fn has_instances(&self) -> bool {
        self.surfaces.iter().any(|it| it[0].use_count() > 2)
    }

    /// Gives the nodes their finest meshes and their textures, in place.
    pub async fn fill(self) {
        let design = &self.generated.design;
        for (part, material) in design.parts().zip(&self.materials) {
            for (name, texture) in MAP_NAMES.into_iter().zip(textures_of(design, part).await) {
                texture.into_iter().for_each(|it| material.data_ref().bind(name, it));
            }
        }
        for (variant, (height, surfaces)) in
            self.generated.heights.iter().zip(&self.surfaces).enumerate()
        {
            let finest = generate(design, variant, *height).await.swap_remove(0);
            for (part, surface) in design.parts().zip(surfaces) {
                if !finest.part(part).triangles.is_empty() {
                    std::mem::swap(
                        &mut *surface.data_ref(),
                        &mut *surface_of(finest.part(part)).data_ref(),
                    );
                }
            }
        }
    }
}

pub(super) async fn import(files: &ModelFiles, bytes: &[u8]) -> Outcome<Model> {
    let (design, mut pictures) = (parse_design(bytes)?, Pictures::default());
    let mut number = |name: &str| (!name.is_empty()).then(|| pictures.named(name));
    let numbers = PlantPart::ALL.map(|part| design.pictures_of(part).map(&mut number));
    let pictures = pictures.load(files).await;
    let own = |part: PlantPart| numbers[part as usize].map(|it| Some(pictures[it?].clone()));
    let (plant, model) = PlantModel::new(Generated::new(design), own);
    // The engine's executor would never resume a task that yields.
    SlicedTask::run(plant.fill());
    Ok(model)
}
