//! What the tools do with the files of generated plants: copy a built-in one, save a design, and export it.

use crate::{
    assets::wait_for,
    commands::record_file,
    disk::{is_plant_file, reload_plant, request, write_whole, FileEdit},
    glb,
    mix::Outcome,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::{append_extension, make_relative_path},
    resource::model::{Model, ModelResource},
    scene::mesh::Mesh,
};
use fyrox_grass::editing::{built_in_plants, PlantFile};
use fyrox_grass_core::{
    generator::{Bitmap, Control, ControlValue, PlantDesign, PlantPart},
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
    let copy = request::<Model>(&path, resources).filter(|it| wait_for(it) && it.is_ok());
    Ok(Some(copy.ok_or_else(|| format!("Cannot load {}.", path.display()))?))
}

/// Deletes a copy that could not be used.
pub(crate) fn discard(copy: &ModelResource, resources: &ResourceManager) {
    for path in
        resources.resource_path(copy).into_iter().flat_map(|it| [append_extension(&it, "meta"), it])
    {
        fs::remove_file(path).ok();
    }
}

/// What a model's file holds, if that is not what has `loaded`. The model then follows it.
pub(crate) fn newer_design(
    model: &ModelResource,
    loaded: &PlantDesign,
    resources: &ResourceManager,
) -> Option<PlantDesign> {
    let path = resources.resource_path(model).filter(|it| is_plant_file(it))?;
    let design = PlantFile::parse(&fs::read(&path).ok()?).ok().filter(|it| it != loaded)?;
    reload_plant(&path, resources).ok().map(|()| design)
}

/// Mends the paths of a plant's pictures after files have moved, which may include its own. Returns whether any changed.
pub(crate) fn follow_moves(file: &Path, moves: &[(PathBuf, &PathBuf)]) -> Outcome<bool> {
    let (file, text) = (make_relative_path(file)?, fs::read(file)?);
    let Ok(old) = PlantFile::parse(&text) else { return Ok(false) };
    let earlier = moves.iter().find(|it| *it.1 == file).map_or(&file, |it| &it.0);
    let mut new = old.clone();
    for Control { path, value, .. } in old.controls() {
        let ControlValue::Path(name) = value else { continue };
        let mut picture = earlier.parent().unwrap_or(earlier).to_owned();
        Path::new(&name).iter().for_each(|it| {
            if it == ".." {
                _ = picture.pop()
            } else {
                picture.push(it)
            }
        });
        let moved = moves.iter().find(|it| it.0 == picture).map(|it| it.1);
        if let Some(picture) =
            moved.or((*earlier != file).then_some(&picture)).filter(|it| it.is_file())
        {
            new.set(&path, &ControlValue::Path(name_from(&file, picture)?));
        }
    }
    if new != old {
        write_whole(&file, &PlantFile::written_over(&new, &text)?)?;
    }
    Ok(new != old)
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
        let mut named = design.pictures_of(part).into_iter().zip(&own[part as usize]);
        if let Some((name, _)) = named.find(|(name, picture)| !name.is_empty() && picture.is_none())
        {
            return Err(
                format!("The picture \"{name}\" is missing, so nothing was exported.").into()
            );
        }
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
