//! The shader, material and art that are built into the crate. Scenes refer to them by UUID.

use super::includes::{built_in_shader, IncludingShaderLoader};
use fyrox::{
    asset::{
        builtin::{BuiltInResource, DataSource},
        manager::ResourceManager,
        state::ResourceState,
        untyped::ResourceKind,
        Resource, TypedResourceData,
    },
    core::{
        uuid::{uuid, Uuid},
        SafeLock,
    },
    material::{
        shader::{loader::ShaderLoader, Shader},
        Material,
    },
    resource::texture::{CompressionOptions, Texture, TextureImportOptions, TextureWrapMode},
};
use std::sync::LazyLock;

pub(super) static SHADER: LazyLock<BuiltInResource<Shader>> = LazyLock::new(|| {
    let id = uuid!("5b7e0c31-8f4a-4d92-b3e6-2a9c1d7f0e10");
    BuiltInResource::new_no_source(
        "Grass Shader",
        Resource::new_ok(id, ResourceKind::External, built_in_shader()),
    )
});

pub(crate) static MATERIAL: LazyLock<BuiltInResource<Material>> = LazyLock::new(|| {
    let id = uuid!("5b7e0c31-8f4a-4d92-b3e6-2a9c1d7f0e11");
    let material = Material::from_shader(SHADER.resource());
    BuiltInResource::new_no_source(
        "Grass Material",
        Resource::new_ok(id, ResourceKind::External, material),
    )
});

static ART: LazyLock<[BuiltInResource<Texture>; 2]> = LazyLock::new(|| {
    [
        art(
            "Grass Flowers",
            uuid!("5b7e0c31-8f4a-4d92-b3e6-2a9c1d7f0e20"),
            include_bytes!("../../assets/flowers.png"),
        ),
        art(
            "Grass Wheat",
            uuid!("5b7e0c31-8f4a-4d92-b3e6-2a9c1d7f0e21"),
            include_bytes!("../../assets/wheat.png"),
        ),
    ]
});

pub(super) static TUFTS: LazyLock<BuiltInResource<Texture>> = LazyLock::new(|| {
    let id = uuid!("5b7e0c31-8f4a-4d92-b3e6-2a9c1d7f0e22");
    art("Grass Tufts", id, include_bytes!("../../assets/tufts.png"))
});

fn art(name: &str, id: Uuid, png: &'static [u8]) -> BuiltInResource<Texture> {
    BuiltInResource::new(name, DataSource::new("art.png", png), |png| {
        let options = TextureImportOptions::default()
            .with_compression(CompressionOptions::NoCompression)
            .with_anisotropy(1.0)
            .with_s_wrap_mode(TextureWrapMode::ClampToEdge)
            .with_t_wrap_mode(TextureWrapMode::ClampToEdge);
        let texture = Texture::load_from_memory(png, options).expect("built-in art is valid");
        Resource::new_ok(id, ResourceKind::External, texture)
    })
}

pub(crate) fn register(manager: &ResourceManager) {
    manager.register_built_in_resource(SHADER.clone());
    manager.register_built_in_resource(MATERIAL.clone());
    for art in ART.iter().chain([&*TUFTS]) {
        manager.register_built_in_resource(art.clone());
    }
    let loaders = manager.state().loaders.clone();
    loaders.safe_lock().try_replace::<ShaderLoader, _>(IncludingShaderLoader);
}

/// Why a resource failed to load, if it has.
pub(crate) fn failure_of<T: TypedResourceData>(resource: &Resource<T>) -> Option<String> {
    match &resource.header().state {
        ResourceState::LoadError { path, error } => {
            Some(format!("{} {error}", path.display()).trim().into())
        }
        _ => None,
    }
}
