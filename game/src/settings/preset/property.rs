//! The form that each type of a plant's properties has in a preset.

use super::paths::{present_path, FileIds};
use crate::{
    engine::{path_of, request_path},
    error::GrassError,
    settings::{
        colors::GrassColors,
        community::GrassCommunity,
        cutting::GrassCutting,
        detail::GrassDetail,
        farming::GrassFarming,
        habitat::GrassHabitat,
        mask::GrassMask,
        material_maps::MaterialMaps,
        mesh::GrassMesh,
        plant::{GrassGrowth, GrassResponse, PlantShape},
        prelude::*,
        season::GrassSeason,
        squish::GrassSquish,
        text::{color, whole},
        trails::GrassTrails,
    },
};
use fyrox::{
    asset::{manager::ResourceManager, Resource, TypedResourceData},
    core::color::Color,
};

pub(crate) trait Property: Sized {
    type Text;

    fn default_text(default: Self) -> Self::Text;

    /// `key` names the property in an error.
    fn to_text(&self, key: &str, resources: &ResourceManager) -> Result<Self::Text, GrassError>;

    fn from_text(
        text: &Self::Text,
        key: &str,
        ids: &FileIds,
        resources: &ResourceManager,
    ) -> Result<Self, GrassError>;

    /// The paths of the files that the text names.
    fn paths_mut(_: &mut Self::Text) -> Vec<&mut String> {
        Vec::new()
    }
}

/// A whole number, which may be written as `3.0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Whole(#[serde(deserialize_with = "whole")] u32);

/// For properties that need no resource manager.
macro_rules! plain {
    ($type:ty => $text:ty, $to_text:expr, $from_text:expr) => {
        impl Property for $type {
            type Text = $text;

            fn default_text(default: Self) -> $text {
                $to_text(&default)
            }

            fn to_text(&self, _: &str, _: &ResourceManager) -> Result<$text, GrassError> {
                Ok($to_text(self))
            }

            fn from_text(text: &$text, _: &str, _: &FileIds, _: &ResourceManager) -> Result<Self, GrassError> {
                Ok($from_text(text))
            }
        }
    };
    (values $($type:ty)+) => {
        $(plain!(InheritableVariable<$type> => $type, Self::clone_inner, |it: &$type| (*it).into());)+
    };
    (groups $($type:ty)+) => {
        $(plain!($type => $type, Self::clone, Self::clone);)+
    };
}
plain!(InheritableVariable<u32> => Whole, |it: &Self| Whole(**it), |it: &Whole| it.0.into());
plain!(values f32 MinMax PlantShape);
plain!(groups GrassColors GrassGrowth GrassCommunity GrassHabitat);
plain!(groups GrassResponse GrassTrails GrassSquish GrassSeason);
plain!(groups GrassCutting GrassFarming GrassMesh GrassMask GrassDetail);

/// A resource is written as its path.
impl<T: TypedResourceData> Property for InheritableVariable<Option<Resource<T>>> {
    type Text = Option<String>;

    fn default_text(_: Self) -> Option<String> {
        None
    }

    fn to_text(
        &self,
        key: &str,
        resources: &ResourceManager,
    ) -> Result<Option<String>, GrassError> {
        path_of(&key.replace('_', " "), self, resources)
    }

    fn from_text(
        text: &Option<String>,
        key: &str,
        ids: &FileIds,
        resources: &ResourceManager,
    ) -> Result<Self, GrassError> {
        request_path(&key.replace('_', " "), &present_path(text, ids, resources), resources)
            .map(Into::into)
    }

    fn paths_mut(text: &mut Option<String>) -> Vec<&mut String> {
        text.iter_mut().collect()
    }
}

/// A list's empty slots are left out.
impl<T: TypedResourceData> Property for InheritableVariable<Vec<Option<Resource<T>>>> {
    type Text = Vec<String>;

    fn default_text(_: Self) -> Self::Text {
        Vec::new()
    }

    fn to_text(&self, key: &str, resources: &ResourceManager) -> Result<Self::Text, GrassError> {
        self.iter()
            .filter_map(|it| path_of(&key.replace('_', " "), it, resources).transpose())
            .collect()
    }

    fn from_text(
        text: &Self::Text,
        key: &str,
        ids: &FileIds,
        resources: &ResourceManager,
    ) -> Result<Self, GrassError> {
        let request = |path: &String| {
            request_path(
                &key.replace('_', " "),
                &present_path(&Some(path.clone()), ids, resources),
                resources,
            )
        };
        text.iter().map(request).collect::<Result<Vec<_>, _>>().map(Into::into)
    }

    fn paths_mut(text: &mut Self::Text) -> Vec<&mut String> {
        text.iter_mut().collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MaterialMapsText {
    name: String,
    #[serde(with = "color", default = "white")]
    color: InheritableVariable<Color>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    color_map: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opacity_map: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    normal_map: Option<String>,
}

fn white() -> InheritableVariable<Color> {
    Color::WHITE.into()
}

impl Property for InheritableVariable<Vec<MaterialMaps>> {
    type Text = Vec<MaterialMapsText>;

    fn default_text(_: Self) -> Self::Text {
        Vec::new()
    }

    fn to_text(&self, _: &str, resources: &ResourceManager) -> Result<Self::Text, GrassError> {
        let write = |maps: &MaterialMaps| {
            Ok(MaterialMapsText {
                name: maps.name.clone(),
                color: maps.color.into(),
                color_map: path_of("colour map", &maps.color_map, resources)?,
                opacity_map: path_of("opacity map", &maps.opacity_map, resources)?,
                normal_map: path_of("normal map", &maps.normal_map, resources)?,
            })
        };
        self.iter().map(write).collect()
    }

    fn from_text(
        text: &Self::Text,
        _: &str,
        ids: &FileIds,
        resources: &ResourceManager,
    ) -> Result<Self, GrassError> {
        let texture =
            |path| request_path("texture", &present_path(path, ids, resources), resources);
        let mut all = Vec::new();
        for maps in text {
            all.push(MaterialMaps {
                name: maps.name.clone(),
                color: *maps.color,
                color_map: texture(&maps.color_map)?,
                opacity_map: texture(&maps.opacity_map)?,
                normal_map: texture(&maps.normal_map)?,
            });
        }
        Ok(all.into())
    }

    fn paths_mut(text: &mut Self::Text) -> Vec<&mut String> {
        text.iter_mut()
            .flat_map(|it| [&mut it.color_map, &mut it.opacity_map, &mut it.normal_map])
            .flatten()
            .collect()
    }
}
