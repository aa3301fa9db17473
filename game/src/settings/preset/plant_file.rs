//! A `.plant` file, for the tools that edit one.

use super::{patch::patched_text, pretty};
use crate::{
    engine::diffuse_of,
    error::GrassError,
    import::{parse_design, Generated, PlantModel},
};
use fyrox::{
    resource::model::{Model, ModelResource},
    scene::mesh::Mesh,
};
use fyrox_grass_core::generator::{PlantDesign, PlantPart};

/// Reads and writes the text of a generated plant.
pub struct PlantFile;

impl PlantFile {
    /// An error gives the line or the setting, and the cause.
    pub fn parse(bytes: &[u8]) -> Result<PlantDesign, GrassError> {
        parse_design(bytes).map_err(GrassError::new)
    }

    /// What a model grows from; `None` unless it is a generated plant that has loaded.
    pub fn design_of(model: &ModelResource) -> Option<PlantDesign> {
        Generated::of(model).map(|it| it.design)
    }

    /// The text of a design, changed as little as can be from `earlier`. Fails if that cannot be read.
    pub fn written_over(design: &PlantDesign, earlier: &[u8]) -> Result<Vec<u8>, GrassError> {
        let (old, new) = (pretty(&Self::parse(earlier)?, 1), pretty(design, 1));
        let typed = encoding_rs::UTF_8.decode(earlier).0;
        let patched = patched_text(typed.as_bytes(), &old, &new, Vec::new());
        Ok(patched.filter(|it| parse_design(it).as_ref() == Ok(design)).unwrap_or(new.into()))
    }

    /// A model that a field can grow, which is made in microseconds. Its own nodes draw nothing. It has the artist's
    /// pictures that `like` has.
    pub fn draft(design: PlantDesign, like: &ModelResource) -> Model {
        let earlier = Self::design_of(like).unwrap_or_default();
        let state = like.state();
        let mesh = state
            .data_ref()
            .and_then(|it| it.get_scene().graph.linear_iter().find_map(|it| it.cast::<Mesh>()));
        let own = |part: PlantPart| {
            let surface =
                earlier.parts().position(|it| it == part).and_then(|at| mesh?.surfaces().get(at));
            let Some(material) = surface.map(|it| it.material()) else { return Default::default() };
            let normals = material.state().data_ref().and_then(|it| it.texture("normalTexture"));
            [diffuse_of(material).0, normals]
                .map(|it| it.filter(|it| !it.kind().is_embedded()).map(Ok))
        };
        PlantModel::new(Generated::new(design), own).1
    }
}
