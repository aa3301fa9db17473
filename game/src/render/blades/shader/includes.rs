//! Gives shaders the grass library through `#include`, which Fyrox's own loader does not know.

use crate::render::blades::layout::{
    layout_glsl, MAX_CHUNK_ACTORS, MAX_CHUNK_FORCE_FIELDS, MAX_CHUNK_LAMPS,
    VECTORS_PER_FORCE_FIELD, VECTORS_PER_LAMP,
};
use crate::render::shared::climate_glsl;
use fyrox::{
    asset::{
        io::ResourceIo,
        loader::{BoxedLoaderFuture, LoaderPayload, ResourceLoader},
        state::LoadError,
    },
    core::{uuid::Uuid, TypeUuidProvider},
    material::shader::{Shader, ShaderDefinition, ShaderError},
};
use std::{
    mem::discriminant,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

/// The built-in shader's source, with the lengths of its arrays filled in.
static BUILT_IN: LazyLock<String> = LazyLock::new(|| {
    include_str!("../../../../shaders/grass.shader")
        .replace("$ACTORS", &MAX_CHUNK_ACTORS.to_string())
        .replace("$LAMP_VECTORS", &(MAX_CHUNK_LAMPS * VECTORS_PER_LAMP).to_string())
        .replace(
            "$FORCE_FIELD_VECTORS",
            &(MAX_CHUNK_FORCE_FIELDS * VECTORS_PER_FORCE_FIELD).to_string(),
        )
});

static LIBRARIES: LazyLock<[(&str, String); 3]> = LazyLock::new(|| {
    let vertex = concat!(
        include_str!("../../../../shaders/inputs.glsl"),
        include_str!("../../../../shaders/sine.glsl"),
        include_str!("../../../../shaders/force_field.glsl"),
        include_str!("../../../../shaders/blade.glsl"),
        include_str!("../../../../shaders/motion.glsl"),
        include_str!("../../../../shaders/color.glsl"),
        include_str!("../../../../shaders/light.glsl"),
        include_str!("../../../../shaders/vertex.glsl"),
    );
    [
        ("fyrox-grass/vertex", layout_glsl() + &climate_glsl() + vertex),
        ("fyrox-grass/fragment", layout_glsl() + include_str!("../../../../shaders/fragment.glsl")),
        ("fyrox-grass/gbuffer", include_str!("../../../../shaders/gbuffer.glsl").into()),
    ]
});

/// Parses a Fyrox shader that includes the grass library. Shader files need no call to this:
/// [`GrassPlugin`](crate::GrassPlugin) does the same as they load.
pub fn parse_shader(source: &str) -> Result<Shader, ShaderError> {
    let mut shader = Shader::from_string(source)?;
    complete(&mut shader.definition);
    Ok(shader)
}

pub(super) fn built_in_shader() -> Shader {
    parse_shader(&BUILT_IN).expect("the built-in shader is valid")
}

pub(super) fn is_grass_shader(shader: &Shader) -> bool {
    shader.has_texture_resource("grassBlades")
}

/// Leaves a shader that does not include the library as it is.
fn complete(shader: &mut ShaderDefinition) {
    if !shader.passes.iter().any(|pass| pass.vertex_shader.contains("<fyrox-grass/vertex>")) {
        return;
    }
    let built_in = Shader::from_string(&BUILT_IN).expect("the built-in shader is valid").definition;
    for mut resource in built_in.resources {
        shader.resources.retain(|own| own.name != resource.name);
        let is_taken = |binding: &usize| {
            let same_kind = shader
                .resources
                .iter()
                .filter(|own| discriminant(&own.kind) == discriminant(&resource.kind));
            same_kind.map(|own| own.binding).any(|own| own == *binding)
        };
        resource.binding =
            (0..=shader.resources.len()).find(|binding| !is_taken(binding)).unwrap_or_default();
        shader.resources.push(resource);
    }
    for pass in built_in.passes {
        if !shader.disabled_passes.contains(&pass.name)
            && shader.passes.iter().all(|own| own.name != pass.name)
        {
            shader.passes.push(pass);
        }
    }
    for pass in &mut shader.passes {
        // Blades have two faces.
        pass.draw_parameters.cull_face = None;
        pass.vertex_shader_line -= expand(&mut pass.vertex_shader);
        pass.fragment_shader_line -= expand(&mut pass.fragment_shader);
    }
}

/// Returns the number of lines gained, by which the compiler's messages must be corrected.
///
/// The editor saves a shader as it is in memory. The markers let a later version of the library
/// replace the saved one.
fn expand(source: &mut String) -> isize {
    let lines_before = source.lines().count();
    for (name, library) in LIBRARIES.iter() {
        let (begin, end) = (format!("// begin <{name}>"), format!("// end <{name}>"));
        let include = format!("#include <{name}>");
        let expanded =
            source.find(&begin).and_then(|at| Some(at..at + source[at..].find(&end)? + end.len()));
        if let Some(range) =
            expanded.or_else(|| source.find(&include).map(|at| at..at + include.len()))
        {
            source.replace_range(range, &format!("{begin}\n{library}{end}"));
        }
    }
    source.lines().count() as isize - lines_before as isize
}

/// Replaces the engine's shader loader.
pub(super) struct IncludingShaderLoader;

impl ResourceLoader for IncludingShaderLoader {
    fn extensions(&self) -> &[&str] {
        &["shader"]
    }

    fn data_type_uuid(&self) -> Uuid {
        Shader::type_uuid()
    }

    fn load(&self, path: PathBuf, io: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        Box::pin(async move {
            let mut shader = Shader::from_file(path, &*io).await.map_err(LoadError::new)?;
            complete(&mut shader.definition);
            Ok(LoaderPayload::new(shader))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shader_that_the_editor_saved_expanded_gets_the_current_library() {
        let fresh = built_in_shader().definition;
        let saved = ron::to_string(&fresh).unwrap().replace("grassBlade()", "outdated()");
        let reloaded = parse_shader(&saved).unwrap().definition;
        assert_eq!(reloaded.resources.len(), fresh.resources.len());
        assert_eq!(reloaded.passes[0].vertex_shader, fresh.passes[0].vertex_shader);
    }

    #[test]
    fn other_shaders_are_left_alone() {
        let source = r#"(name: "A", resources: [], passes: [(name: "B", vertex_shader: "", fragment_shader: "")])"#;
        assert_eq!(
            parse_shader(source).unwrap().definition,
            Shader::from_string(source).unwrap().definition
        );
    }
}
