//! Resource queries, and requests by path.

use crate::error::GrassError;
use fyrox::{
    asset::{
        manager::ResourceManager, registry::ResourceRegistry, state::ResourceState, Resource,
        TypedResourceData,
    },
    core::{color::Color, parking_lot::Mutex},
    material::{MaterialProperty, MaterialResource},
    resource::texture::TextureResource,
    scene::mesh::{
        buffer::{VertexAttributeDataType, VertexAttributeUsage, VertexReadTrait},
        surface::SurfaceData,
    },
};
use fyrox_grass_core::math::Vec3;
use std::{
    path::{Component, Path},
    sync::{Arc, Weak},
};

/// A loaded resource knows only its id, and a node is not given the resource manager.
static REGISTRIES: Mutex<Vec<Weak<Mutex<ResourceRegistry>>>> = Mutex::new(Vec::new());

pub(crate) fn remember_paths(manager: &ResourceManager) {
    let mut known = REGISTRIES.lock();
    known.retain(|it| it.strong_count() > 0);
    known.push(Arc::downgrade(&manager.state().resource_registry));
}

/// A resource's path; empty if it is no file.
pub(crate) fn project_path<T: TypedResourceData>(resource: &Resource<T>) -> String {
    let (id, registries) = (resource.resource_uuid(), REGISTRIES.lock().clone());
    let path = registries.iter().find_map(|it| it.upgrade()?.lock().uuid_to_path_buf(id));
    path.map_or(String::new(), |it| it.to_string_lossy().replace('\\', "/"))
}

/// A space and a resource's path in quotes, for a message. Nothing if it is no file.
pub(crate) fn quoted_path<T: TypedResourceData>(resource: &Resource<T>) -> String {
    match project_path(resource).as_str() {
        "" => String::new(),
        path => format!(" \"{path}\""),
    }
}

/// Whether anything but its cache holds what was read from a resource.
pub(crate) fn is_held<T>(cached: Option<&Arc<T>>) -> bool {
    cached.is_some_and(|it| Arc::strong_count(it) > 1)
}

/// Why a resource failed to load, if it has.
pub(crate) fn failure_of<T: TypedResourceData>(resource: &Resource<T>) -> Option<String> {
    match &resource.header().state {
        ResourceState::LoadError { path, error } => {
            let (path, error) = (path.display(), error.to_string());
            // The engine gives these two as it would print them for debugging.
            Some(if error.contains("kind: NotFound") {
                format!("{path} is missing")
            } else if error.contains("not found in the registry") {
                "its file is missing from the project".into()
            } else {
                format!("{path} {error}").trim().into()
            })
        }
        _ => None,
    }
}

/// The texture and the colour that the engine's own shaders would take from a material.
pub(crate) fn diffuse_of(material: &MaterialResource) -> (Option<TextureResource>, Option<Color>) {
    let state = material.state();
    let Some(material) = state.data_ref() else { return (None, None) };
    let group = material.property_group_ref("properties");
    let color = group.and_then(|group| group.property_ref("diffuseColor"));
    (material.texture("diffuseTexture"), color.and_then(MaterialProperty::as_color))
}

/// The path by which a file names a resource. `key` is the property that holds it.
pub(crate) fn path_of<T: TypedResourceData>(
    key: &str,
    resource: &Option<Resource<T>>,
    resources: &ResourceManager,
) -> Result<Option<String>, GrassError> {
    let Some(resource) = resource else { return Ok(None) };
    match resources.resource_path(resource) {
        Some(path) => Ok(Some(path.to_string_lossy().replace('\\', "/"))),
        None => Err(GrassError::new(format!(
            "The {key} is not a file, so a preset cannot name it. Save it as one first."
        ))),
    }
}

/// The resource that a file names under `key`.
pub(crate) fn request_path<T: TypedResourceData>(
    key: &str,
    path: &Option<String>,
    resources: &ResourceManager,
) -> Result<Option<Resource<T>>, GrassError> {
    let Some(text) = path else { return Ok(None) };
    let refuse = |cause: &str| GrassError::new(format!("The {key}, \"{text}\", {cause}."));
    let path = text.replace('\\', "/");
    let path = Path::new(&path);
    let built_in = resources.state().built_in_resources.get(path).map(|it| it.resource.clone());
    let resource = match built_in {
        Some(resource) => resource.try_cast(),
        // The engine panics on these.
        None if climbs_out(path) || resources.resource_io().canonicalize_path(path).is_err() => {
            return Err(refuse("is not in the project. Give a path such as \"data/fern.png\""));
        }
        None => resources.try_request(path),
    };
    resource.map(Some).ok_or_else(|| refuse(&format!("is not a {key} that Fyrox can load")))
}

fn climbs_out(path: &Path) -> bool {
    let deeper = |depth: usize, part| match part {
        Component::ParentDir => depth.checked_sub(1),
        Component::Normal(_) => Some(depth + 1),
        _ => Some(depth),
    };
    path.components().try_fold(0, deeper).is_none()
}

/// A surface's vertex colours, stored as four bytes or as three or four floats; empty if it has none.
pub(crate) fn vertex_colors(data: &SurfaceData) -> Vec<Vec3> {
    let usage = VertexAttributeUsage::Color;
    let layout = data.vertex_buffer.layout().iter().find(|it| it.usage == usage);
    let colors =
        data.vertex_buffer.iter().map(|vertex| match layout.map(|it| (it.data_type, it.size))? {
            (VertexAttributeDataType::U8, 4) => {
                Some(vertex.read_4_u8(usage).ok()?.xyz().cast() / 255.0)
            }
            (VertexAttributeDataType::F32, 3..) => vertex.read_3_f32(usage).ok(),
            _ => None,
        });
    colors.collect::<Option<_>>().unwrap_or_default()
}
