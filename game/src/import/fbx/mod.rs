//! Autodesk FBX.

mod document;
mod legacy;
mod materials;
mod meshes;
mod nodes;
mod objects;

use super::{
    files::ModelFiles,
    limits::NumberBudget,
    material::FileMaterial,
    notes::{ColorSpace, FileNotes},
    pictures::Pictures,
    Outcome,
};
use document::Record;
use fyrox::{
    fxhash::FxHashMap,
    graph::SceneGraph,
    scene::{
        mesh::{surface::SurfaceBuilder, Mesh},
        Scene,
    },
};
use objects::Objects;

/// The format does not say. Blender and Maya write the linear colours that they work in.
fn color_space(root: &Record) -> ColorSpace {
    let header = root.child("FBXHeaderExtension");
    let info = header.and_then(|it| it.child("SceneInfo")?.child("Properties70"));
    let programs = info
        .iter()
        .flat_map(|it| &it.children)
        .filter(|it| it.text(0).ends_with("ApplicationName"));
    let creators = header.into_iter().chain([root]).map(|it| it.text_of("Creator"));
    let mut names = programs.map(|it| it.text(4)).chain(creators);
    match names.any(|it| it.contains("Blender") || it.contains("Maya")) {
        true => ColorSpace::Linear,
        false => ColorSpace::Srgb,
    }
}

fn notes_of(root: &Record) -> FileNotes {
    let setting = |name| root.child("GlobalSettings")?.number(name);
    FileNotes {
        metres_per_unit: setting("UnitScaleFactor")
            .map(|it| it / 100.0)
            .filter(|it| it.is_normal()),
        is_z_up: setting("UpAxis") == Some(2.0),
    }
}

pub(super) async fn import(files: &ModelFiles, bytes: &[u8]) -> Outcome<Scene> {
    let text = (!bytes.starts_with(document::MAGIC)).then(|| encoding_rs::UTF_8.decode(bytes).0);
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    let mut root = document::parse(bytes)?;
    legacy::upgrade(&mut root)?;
    let (objects, space, mut pictures) =
        (Objects::of(&root)?, color_space(&root), Pictures::default());
    let read = |at| (Some(at), materials::material_of(&objects, at, space, &mut pictures));
    let mut materials: FxHashMap<_, _> = objects.of_class("Material").map(read).collect();
    let lacks_material = |model| objects.within(model, "Material").next().is_none();
    if objects.of_class("Model").any(lacks_material) {
        let mut plain = FileMaterial::standard("", space);
        plain.notes.shows_vertex_colors = true;
        materials.insert(None, plain);
    }
    for material in materials.values_mut() {
        material.guess_picture(files, &mut pictures).await;
    }
    let pictures = pictures.load(files).await;
    let finished: FxHashMap<_, _> =
        materials.iter().map(|(at, it)| (*at, it.finish(&pictures))).collect();

    let (mut scene, nodes) = nodes::nodes_of(&objects, bytes, files).await?;
    let mut budget = NumberBudget::new(bytes.len());
    for (model, node) in objects.of_class("Model").zip(nodes) {
        let Some(mesh) = scene.graph[node].cast_mut::<Mesh>() else { continue };
        let mut slots: Vec<_> = objects.within(model, "Material").map(Some).collect();
        slots.resize(slots.len().max(1), None);
        let geometries =
            || objects.within(model, "Geometry").filter(|it| objects.all[*it].text(2) == "Mesh");
        if geometries().any(|it| objects.within(it, "Deformer").next().is_some()) {
            let surfaces = mesh.surfaces_mut().iter_mut().zip(slots.iter().cycle());
            surfaces.for_each(|(surface, slot)| surface.set_material(finished[slot].clone()));
            continue;
        }
        let (transform, mut surfaces) =
            (nodes::geometric_transform(&objects.all[model]), Vec::new());
        for geometry in geometries() {
            budget.take(slots.len())?;
            let parts =
                meshes::polygons_of(&objects.all[geometry], &transform, slots.len(), &mut budget)?;
            for (polygons, slot) in parts.into_iter().zip(&slots) {
                // A material that no polygon has keeps its place, since scripts find surfaces by index.
                let data = polygons.finish(materials[slot].uv_transform).into_surface();
                surfaces
                    .push(SurfaceBuilder::new(data).with_material(finished[slot].clone()).build());
            }
        }
        mesh.set_surfaces(surfaces);
    }
    let top = scene.graph.root();
    notes_of(&root).write(&mut scene.graph[top]);
    Ok(scene)
}
