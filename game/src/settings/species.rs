//! One kind of plant in a mix.

use super::{
    colors::GrassColors,
    community::GrassCommunity,
    cutting::GrassCutting,
    detail::GrassDetail,
    ids::SpeciesId,
    limits::enforce_limits,
    mask::GrassMask,
    mesh::{GrassMesh, PlantHabit},
    plant::{GrassGrowth, GrassResponse, PlantShape},
    prelude::*,
    rules::ANY_SLOPE,
    species_rules::SpeciesRules,
    squish::GrassSquish,
    trails::GrassTrails,
};
use fyrox::{
    asset::untyped::UntypedResource,
    core::variable::mark_inheritable_properties_modified,
    material::MaterialResource,
    resource::{model::ModelResource, texture::TextureResource},
};
use std::{
    any::TypeId,
    fmt,
    ops::{Deref, DerefMut},
};

/// Copies the properties that a species, a field and their forms in a file all have.
macro_rules! copy_plant {
    ($from:expr => $to:expr) => {
        $crate::settings::copy_plant!($from => $to; shape texture_columns height width spacing
            sway_yaw sway_pitch mesh mask colors growth community response trails squish cutting detail)
    };
    ($from:expr => $to:expr; $($property:ident)+) => {{
        $($crate::settings::assign(&mut $to.$property, &$from.$property);)+
    }};
}
pub(crate) use copy_plant;

/// Leaves an equal value alone, so that a prefab instance goes on inheriting it. A changed one is
/// marked, or it would not be saved.
pub(crate) fn assign<T: Reflect + Clone + PartialEq>(to: &mut T, from: &T) {
    if to != from {
        *to = from.clone();
        mark_modified(to);
    }
}

/// Stops at resources, which are shared, and whose every byte is a property.
fn mark_modified(value: &mut dyn Reflect) {
    mark_inheritable_properties_modified(value, &[TypeId::of::<UntypedResource>()]);
}

/// One kind of plant in a field or a [`Biome`](crate::Biome).
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct Species {
    /// What the palette and the game call it. Each species of a field has its own.
    pub name: InheritableVariable<String>,

    /// What is scattered: curved blades, one-triangle blades, textured cards or a mesh.
    pub shape: InheritableVariable<PlantShape>,

    /// For the Mesh shape: a model or prefab of one plant or several, of up to a million vertices.
    pub model: InheritableVariable<Option<ModelResource>>,

    /// For the Mesh shape: its variants, its habit and its collider.
    pub mesh: GrassMesh,

    /// For the Cards shape: the picture on the cards, with its root at the bottom. Pixels under
    /// half alpha are cut out.
    pub texture: InheritableVariable<Option<TextureResource>>,

    /// For the Cards shape: how many pictures stand side by side in the texture. Each plant
    /// takes one.
    #[reflect(min_value = 1.0, max_value = 16.0, step = 1.0)]
    pub texture_columns: InheritableVariable<u32>,

    /// Plants on a square metre where it grows in full. Paint, rules and Community only take
    /// plants away. Raising it adds plants and moves none.
    #[reflect(min_value = 0.0, max_value = 10000.0, step = 0.1, precision = 4)]
    pub density: InheritableVariable<f32>,

    /// The least and greatest height of a plant, in metres.
    #[reflect(min_value = 0.005, max_value = 100.0, step = 0.05)]
    pub height: InheritableVariable<MinMax>,

    /// The least and greatest width of a plant, in metres. A mesh keeps its own proportions.
    #[reflect(min_value = 0.001, max_value = 20.0, step = 0.005)]
    pub width: InheritableVariable<MinMax>,

    /// How the plants are coloured and lit.
    pub colors: GrassColors,

    /// No two of its plants stand closer than this, in metres. It lowers the density to fit.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.25)]
    pub spacing: InheritableVariable<f32>,

    /// The least and greatest resting lean across the wind, in degrees.
    #[reflect(min_value = -80.0, max_value = 80.0, step = 1.0)]
    pub sway_yaw: InheritableVariable<MinMax>,

    /// The least and greatest resting lean downwind, in degrees.
    #[reflect(min_value = -80.0, max_value = 80.0, step = 1.0)]
    pub sway_pitch: InheritableVariable<MinMax>,

    /// Drifts, clusters and edges.
    pub community: GrassCommunity,

    /// Droop, tufts and bare patches.
    pub growth: GrassGrowth,

    /// Where on its field's surface it may grow.
    pub rules: SpeciesRules,
    /// Takes the density from the ground's vertex colours, or from a texture.
    pub mask: GrassMask,
    /// For a Mask whose source is Texture: a picture on the ground's UVs, read at up to 2,048 pixels.
    pub mask_texture: InheritableVariable<Option<TextureResource>>,

    /// How readily the plants move.
    pub response: GrassResponse,

    /// How trodden plants get up again.
    pub trails: GrassTrails,

    /// How plants press down under actors, besides being pushed aside.
    pub squish: GrassSquish,

    /// What happens to plants that are cut.
    pub cutting: GrassCutting,

    /// How far it is drawn.
    pub detail: GrassDetail,

    /// A material whose shader includes the grass library. With none, the built-in one is used.
    pub material: InheritableVariable<Option<MaterialResource>>,

    /// Its id, once that no longer follows from its name.
    #[reflect(hidden)]
    pub(crate) kept_id: Option<u32>,
}

impl Default for Species {
    fn default() -> Self {
        Self {
            name: Default::default(),
            shape: Default::default(),
            model: Default::default(),
            mesh: Default::default(),
            texture: Default::default(),
            texture_columns: 1.into(),
            density: 150.0.into(),
            height: MinMax::new(0.3, 0.7).into(),
            width: MinMax::new(0.018, 0.034).into(),
            colors: Default::default(),
            spacing: 0.0.into(),
            sway_yaw: MinMax::new(-10.0, 10.0).into(),
            sway_pitch: MinMax::new(-5.0, 10.0).into(),
            community: Default::default(),
            growth: Default::default(),
            rules: Default::default(),
            mask: Default::default(),
            mask_texture: Default::default(),
            response: Default::default(),
            trails: Default::default(),
            squish: Default::default(),
            cutting: Default::default(),
            detail: Default::default(),
            material: Default::default(),
            kept_id: None,
        }
    }
}

impl Species {
    /// The most species in a field or a biome.
    pub const MAX_IN_A_FIELD: usize = 128;

    /// Knee-high grass of this name.
    pub fn named(name: &str) -> Self {
        Self::default().copy_named(name)
    }

    /// Another species with the same settings, and roots and paint of its own.
    pub fn copy_named(&self, name: &str) -> Self {
        Self { name: name.trim().to_string().into(), kept_id: None, ..self.clone() }
    }

    /// The same species, with its name, roots and paint, but all the settings of another.
    pub fn with_settings_of(&self, other: &Self) -> Self {
        Self { name: self.name.clone(), kept_id: self.kept_id, ..other.clone() }
    }

    /// What its plants' places and its paint follow from. It comes from the name that the
    /// species was given first.
    pub fn id(&self) -> SpeciesId {
        self.kept_id.map_or_else(|| SpeciesId::of_name(&self.name), SpeciesId)
    }

    /// Changes the name, and keeps the plants and the paint. Setting `name` keeps neither.
    pub fn rename(&mut self, name: &str) {
        self.kept_id = Some(self.id()).filter(|id| *id != SpeciesId::of_name(name)).map(|id| id.0);
        *self.name = name.trim().into();
    }

    /// Whether its plants are models with variants, levels of detail and identities, and not blades.
    pub fn is_model(&self) -> bool {
        *self.shape == PlantShape::Mesh
            && *self.mesh.habit != PlantHabit::Blade
            && self.material.is_none()
    }

    /// For a species that is fitted to its model.
    pub(crate) fn is_tree(&self) -> bool {
        self.is_model() && *self.mesh.habit == PlantHabit::Tree
    }

    /// Whether an area means it by this name: its own, or the one that it was given first.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        *self.name == name.trim() || self.id() == SpeciesId::of_name(name)
    }

    /// Lets it grow on every side of a surface, unless its Slope has been changed.
    pub(crate) fn open_slope(&mut self) {
        if self.rules.slope == SpeciesRules::default().slope {
            *self.rules.slope = ANY_SLOPE;
        }
    }

    /// Whether a cut takes anything from it.
    pub(crate) fn can_be_cut(&self, height_factor: f32) -> bool {
        self.height.max * height_factor > *self.cutting.stubble
    }

    /// How a message about it starts.
    pub(crate) fn label(&self) -> String {
        match self.name.as_str() {
            "" => String::new(),
            name => format!("species \"{name}\": "),
        }
    }

    /// A copy with every number in its range. `problems` gets a line for each that was not.
    pub(crate) fn corrected(&self, problems: &mut Vec<String>) -> Self {
        let (mut it, defaults, label) = (self.clone(), &Self::default(), self.label());
        enforce_limits(&mut it, defaults, &label, problems);
        macro_rules! groups {
            ($($group:ident)+) => {$(
                let prefix = format!("{label}{}.", stringify!($group));
                enforce_limits(&mut it.$group, &defaults.$group, &prefix, problems);
            )+};
        }
        groups!(mesh colors community growth rules response trails squish cutting detail);
        it
    }
}

/// The species that a field holds itself, as a `Vec`. A prefab instance inherits or overrides the
/// list as a whole.
#[derive(Clone, Default, PartialEq, Reflect)]
#[reflect(hide_all)]
pub struct SpeciesList(Vec<Species>);

impl From<Vec<Species>> for SpeciesList {
    fn from(species: Vec<Species>) -> Self {
        Self(species)
    }
}

impl Deref for SpeciesList {
    type Target = Vec<Species>;

    fn deref(&self) -> &Vec<Species> {
        &self.0
    }
}

impl DerefMut for SpeciesList {
    fn deref_mut(&mut self) -> &mut Vec<Species> {
        &mut self.0
    }
}

impl Visit for SpeciesList {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        // A value that was copied from a prefab instance would otherwise not be saved.
        self.0.iter_mut().for_each(|it| mark_modified(it));
        self.0.visit(name, visitor)
    }
}

impl fmt::Debug for SpeciesList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.iter().map(|it| it.name.as_str()).collect::<Vec<_>>()[..] {
            [] => f.write_str("Empty"),
            ref names => f.write_str(&names.join(", ")),
        }
    }
}
