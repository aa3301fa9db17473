//! The one declaration of a plant. A species, a field's own plant, and the form of each in a file all follow
//! from this list; so do the inspector, the palette and the reference, which read it by reflection.

use super::prelude::*;

/// The types that the list names, for the files that expand it.
pub(crate) mod property_types {
    pub(crate) use crate::settings::{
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
        season::GrassSeason,
        squish::GrassSquish,
        trails::GrassTrails,
    };
    pub(crate) use fyrox::resource::{model::ModelResource, texture::TextureResource};
}

/// See [`with_properties`](super::declare::with_properties) for what it takes.
macro_rules! plant_properties {
    ($($usage:tt)*) => {
        $crate::settings::declare::with_properties! {[
            /// What is scattered: curved blades, one-triangle blades, textured cards or a mesh.
            shape: InheritableVariable<PlantShape>,

            /// The least and greatest width of a plant, in metres. A mesh keeps its own proportions.
            #[reflect(min_value = 0.001, max_value = 20.0, step = 0.005)]
            width: InheritableVariable<MinMax> = MinMax::new(0.018, 0.034),

            /// The least and greatest height of a plant, in metres.
            #[reflect(min_value = 0.005, max_value = 100.0, step = 0.05)]
            height: InheritableVariable<MinMax> = MinMax::new(0.3, 0.7),

            /// No two of its plants stand closer than this, in metres. It lowers the density to fit.
            #[reflect(min_value = 0.0, max_value = 100.0, step = 0.25)]
            spacing: InheritableVariable<f32>,

            /// The least and greatest resting lean across the wind, in degrees.
            #[reflect(min_value = -80.0, max_value = 80.0, step = 1.0)]
            sway_yaw: InheritableVariable<MinMax> = MinMax::new(-10.0, 10.0),

            /// The least and greatest resting lean downwind, in degrees.
            #[reflect(min_value = -80.0, max_value = 80.0, step = 1.0)]
            sway_pitch: InheritableVariable<MinMax> = MinMax::new(-5.0, 10.0),

            /// How the plants are coloured and lit.
            colors: GrassColors,

            /// Droop, tufts and bare patches.
            growth: GrassGrowth,

            /// The species that it grows under or avoids, and its drifts, clusters and edges.
            community: GrassCommunity,

            /// Hollows and ridges, the way that slopes face, water, and young plants.
            habitat: GrassHabitat; skip_serializing_if = "is_default",

            /// How readily the plants move.
            response: GrassResponse,

            /// How trodden plants get up again.
            trails: GrassTrails,

            /// How plants press down under actors, besides being pushed aside.
            squish: GrassSquish,

            /// What happens to plants that are cut.
            cutting: GrassCutting,
            /// How sown plants grow, and whether felled ones come back.
            farming: GrassFarming; skip_serializing_if = "is_default",

            /// How it passes the year, and how it burns.
            season: GrassSeason; skip_serializing_if = "is_default",
            /// For the Cards shape: the picture on the cards, with its root at the bottom. Pixels under
            /// half alpha are cut out.
            texture: InheritableVariable<Option<TextureResource>>,

            /// For the Cards shape: how many pictures stand side by side in the texture. Each plant
            /// takes one.
            #[reflect(min_value = 1.0, max_value = 16.0, step = 1.0)]
            texture_columns: InheritableVariable<u32> = 1,

            /// For the Mesh shape: a model or prefab of one plant or several, of up to a million vertices.
            model: InheritableVariable<Option<ModelResource>>,

            /// For the Mesh shape: its variants, its habit and its collider.
            mesh: GrassMesh; skip_serializing_if = "is_default",

            /// For the Mesh shape: other colours and pictures for the model's materials.
            material_maps: InheritableVariable<Vec<MaterialMaps>>; skip_serializing_if = "is_default",

            /// For the Mesh shape: what takes a plant's place near actors in a game, with its scripts,
            /// sounds and bodies. Put the Model in it, and nothing jumps.
            prefab: InheritableVariable<Option<ModelResource>>; skip_serializing_if = "is_default",

            /// For the Mesh shape: up to eight models that an unripe plant shows in turn. With none, it is its
            /// Model at a smaller size.
            young_models: InheritableVariable<Vec<Option<ModelResource>>>; skip_serializing_if = "is_default",
            /// For the Mesh shape: what a plant leaves when the game removes it. It is scaled to the trunk.
            stump: InheritableVariable<Option<ModelResource>>; skip_serializing_if = "is_default",
            /// Takes the density from the ground's vertex colours, or from a texture.
            mask: GrassMask; skip_serializing_if = "is_default",

            /// For a Mask whose source is Texture: a picture on the ground's UVs, read at up to 2,048 pixels.
            mask_texture: InheritableVariable<Option<TextureResource>>; skip_serializing_if = "is_default",

            /// How far it is drawn.
            detail: GrassDetail,
        ] {$($usage)*}}
    };
}
pub(crate) use plant_properties;

choices! {
    /// What a field scatters.
    #[derive(Serialize, Deserialize)]
    #[type_uuid(id = "0b1f6f0e-5d0c-4f43-9a55-6a1d6f7b2c11")]
    pub enum PlantShape {
        /// A tapered blade that bends along its length, and becomes one triangle far away.
        #[default]
        Curved,
        /// A stylised blade of one triangle, lit like the ground under it.
        Triangle,
        /// Three crossed cards that show the field's texture, cut out by its alpha.
        Cards,
        /// The field's model, scaled to each plant's height.
        Mesh,
    }
}

/// The habit in which a field's plants grow.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassGrowth {
    /// How far a typical curved blade droops in still air, in degrees from upright.
    #[reflect(min_value = 0.0, max_value = 70.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub curl: InheritableVariable<f32>,

    /// How much neighbours share their height, lean and colour, from 0 (an even lawn) to 1
    /// (distinct tufts).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub clumping: InheritableVariable<f32>,

    /// The width of a tuft, in metres.
    #[reflect(min_value = 0.05, max_value = 20.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub clump_size: InheritableVariable<f32>,

    /// Roughly the share of the ground left bare in natural patches, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub patchiness: InheritableVariable<f32>,

    /// The width of a bare or differently coloured patch, in metres.
    #[reflect(min_value = 0.2, max_value = 200.0, step = 0.5)]
    #[serde(with = "inherited")]
    pub patch_size: InheritableVariable<f32>,

    /// Which way plants grow on a slope, from 0 (straight up) to 1 (square to the ground).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub align_to_normal: InheritableVariable<f32>,
}

impl Default for GrassGrowth {
    fn default() -> Self {
        Self {
            curl: 28.0.into(),
            clumping: 0.5.into(),
            clump_size: 0.7.into(),
            patchiness: 0.0.into(),
            patch_size: 7.0.into(),
            align_to_normal: 0.3.into(),
        }
    }
}

/// How readily a field's plants move.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassResponse {
    /// Multiplies the wind on this field. Lower it for stiff or short plants; 0 ignores wind.
    #[reflect(min_value = 0.0, max_value = 4.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub wind: InheritableVariable<f32>,

    /// Multiplies the push of actors on this field; 0 ignores them.
    #[reflect(min_value = 0.0, max_value = 4.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub push: InheritableVariable<f32>,

    /// How far each plant quivers by itself in a gust, in degrees. One-triangle blades do not.
    #[reflect(min_value = 0.0, max_value = 45.0, step = 0.5)]
    #[serde(with = "inherited")]
    pub flutter: InheritableVariable<f32>,
}

impl Default for GrassResponse {
    fn default() -> Self {
        Self { wind: 1.0.into(), push: 1.0.into(), flutter: 6.0.into() }
    }
}
