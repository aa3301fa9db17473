//! What the tools do with the files of generated plants: copy a built-in one, save a design, and export it.

use crate::{
    assets::wait_for,
    commands::record_file,
    disk::{reload_plant, write_whole, FileEdit},
    glb,
    mix::Outcome,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::make_relative_path,
    resource::model::{Model, ModelResource},
    scene::mesh::Mesh,
};
use fyrox_grass::editing::{built_in_plants, PlantFile};
use fyrox_grass_core::{
    generator::{Bitmap, PlantDesign, PlantPart},
    task::SlicedTask,
};
use fyroxed_base::Editor;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Writes a built-in plant to a new file of the project, and loads that. `None` for any other model.
pub(crate) fn own_copy(
    model: &ModelResource,
    resources: &ResourceManager,
) -> Outcome<Option<ModelResource>> {
    let Some((name, _, text)) = built_in_plants().into_iter().find(|it| it.1 == *model) else {
        return Ok(None);
    };
    let (folder, stem) =
        (resources.registry_folder().join("plants"), name.to_lowercase().replace(' ', "_"));
    let names = [stem.clone()].into_iter().chain((2..).map(|it| format!("{stem}_{it}")));
    let mut paths = names.map(|it| folder.join(it).with_extension(PlantDesign::EXTENSION));
    let path = paths.find(|it| !it.exists()).ok_or("No name is free.")?;
    fs::create_dir_all(&folder)
        .and_then(|()| write_whole(&path, text.as_bytes()))
        .map_err(|error| format!("Cannot write {}: {error}", path.display()))?;
    let copy = resources
        .try_request::<Model>(make_relative_path(&path)?)
        .filter(|it| wait_for(it) && it.is_ok());
    Ok(Some(copy.ok_or_else(|| format!("Cannot load {}.", path.display()))?))
}

/// Changes what differs in a model's file, as one undo step.
pub(crate) fn save(editor: &mut Editor, model: &ModelResource, design: &PlantDesign) -> Outcome {
    let resources = editor.engine.resource_manager.clone();
    let path = resources.resource_path(model).ok_or("The plant has no file.")?;
    let write = |path: &Path| -> Outcome {
        Ok(write_whole(path, &PlantFile::written_over(design, &fs::read(path)?)?)?)
    };
    let edit = FileEdit::make(&path, write)
        .map_err(|error| format!("Cannot change {}: {error}", path.display()))?;
    reload_plant(&path, &resources)?;
    record_file(editor, "Shape Plant", edit);
    Ok(())
}

/// How a plant's file names a picture of the project.
pub(crate) fn name_from(plant: &Path, picture: &Path) -> Outcome<String> {
    let outside = |_| format!("{} is not in the project. Copy it there first.", picture.display());
    let (folder, picture) =
        (plant.parent().unwrap_or(plant), make_relative_path(picture).map_err(outside)?);
    let shared = folder.iter().zip(&picture).take_while(|(a, b)| a == b).count();
    let path: PathBuf = folder
        .iter()
        .skip(shared)
        .map(|_| "..".as_ref())
        .chain(picture.iter().skip(shared))
        .collect();
    Ok(path.to_string_lossy().replace('\\', "/"))
}

/// The artist's own colour and normal maps of a part.
fn own_pictures(
    model: &ModelResource,
    part: usize,
    resources: &ResourceManager,
) -> Outcome<[Option<Bitmap>; 2]> {
    let material = model.state().data_ref().and_then(|it| {
        let mesh = it.get_scene().graph.linear_iter().find_map(|it| it.cast::<Mesh>())?;
        Some(mesh.surfaces().get(part)?.material().clone())
    });
    let read = |name: &str| -> Outcome<Option<Bitmap>> {
        let texture = material.as_ref().and_then(|it| it.data_ref().texture(name));
        let Some(path) = texture.and_then(|it| resources.resource_path(it)) else {
            return Ok(None);
        };
        let image = image::open(&path)
            .map_err(|error| format!("Cannot read {}: {error}", path.display()))?
            .into_rgba8();
        let size = [image.width(), image.height()].map(|it| it as usize);
        Ok(Some(Bitmap { size, pixels: image.pixels().map(|it| it.0).collect() }))
    };
    Ok([read("diffuseTexture")?, read("normalTexture")?])
}

pub(crate) fn export(
    editor: &mut Editor,
    model: &ModelResource,
    name: &str,
    path: &Path,
) -> Outcome {
    let (design, name) =
        (PlantFile::design_of(model).ok_or("The plant has not loaded.")?, name.to_owned());
    let mut own = <[[Option<Bitmap>; 2]; PlantPart::ALL.len()]>::default();
    for (at, part) in design.parts().enumerate() {
        own[part as usize] = own_pictures(model, at, &editor.engine.resource_manager)?;
    }
    let bytes =
        SlicedTask::run(
            async move { glb::write(&design, &name, |it| own[it as usize].clone()).await },
        );
    let edit = FileEdit::make(path, |path| write_whole(path, &bytes));
    record_file(
        editor,
        "Export Plant",
        edit.map_err(|error| format!("Cannot write {}: {error}", path.display()))?,
    );
    Ok(())
}
