//! One kind of plant in a mix.

use super::{
    declare::mark_modified,
    forms::SpeciesForm,
    ids::{BiomeId, SpeciesId},
    mesh::PlantHabit,
    plant::property_types::*,
    prelude::*,
    rules::{SpeciesRules, ANY_SLOPE},
};
use fyrox::material::MaterialResource;
use std::{
    fmt,
    ops::{Deref, DerefMut},
    sync::atomic::{AtomicUsize, Ordering},
};

plant_properties! {
    /// One kind of plant in a field or a [`Biome`](crate::Biome).
    #[derive(Clone, Debug, PartialEq, Reflect, Visit)]
    #[visit(optional)]
    #[non_exhaustive]
    pub struct Species {
        /// What the palette and the game call it. Each species of a field has its own.
        pub name: InheritableVariable<String>,

        /// Plants on a square metre where it grows in full. Paint, rules and Community only take
        /// plants away. Raising it adds plants and moves none.
        #[reflect(min_value = 0.0, max_value = 10000.0, step = 0.1, precision = 4)]
        pub density: InheritableVariable<f32> = 150.0,

        ..properties,

        /// Where on its field's surface it may grow.
        pub rules: SpeciesRules,

        /// A material whose shader includes the grass library. With none, the built-in one is used.
        pub material: InheritableVariable<Option<MaterialResource>>,

        /// Its id, once that no longer follows from its name.
        #[reflect(hidden)]
        pub(crate) kept_id: Option<u32>,

        /// Set by the field that hands it out.
        #[reflect(hidden)]
        #[visit(skip)]
        pub(crate) biome: u32,
        #[reflect(hidden)]
        #[visit(skip)]
        pub(crate) form: SpeciesForm,
        /// For a young form of a generated plant: its share of that one's age.
        #[reflect(hidden)]
        #[visit(skip)]
        pub(crate) age: Option<f32>,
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
        Self { name: name.trim().to_string().into(), kept_id: None, biome: 0, ..self.clone() }
    }

    /// The same species, with its name, roots and paint, but all the settings of another.
    pub fn with_settings_of(&self, other: &Self) -> Self {
        Self { name: self.name.clone(), kept_id: self.kept_id, biome: self.biome, ..other.clone() }
    }

    /// What its plants' places and its paint follow from. It comes from the name that the
    /// species was given first, and from that of its biome layer.
    pub fn id(&self) -> SpeciesId {
        SpeciesId(self.id_in_biome().0 ^ self.biome)
    }

    fn id_in_biome(&self) -> SpeciesId {
        self.kept_id.map_or_else(|| SpeciesId::of_name(&self.name), SpeciesId)
    }

    /// Which of its field's biomes it belongs to, as [`all_species`](crate::GrassField::all_species) lists it.
    pub fn biome(&self) -> BiomeId {
        BiomeId(self.biome)
    }

    /// The species as a member of a biome. Lists and files hold theirs as members of the base.
    pub fn in_biome(&self, biome: BiomeId) -> Self {
        Self { biome: biome.0, ..self.clone() }
    }

    /// Changes the name, and keeps the plants and the paint. Setting `name` keeps neither.
    pub fn rename(&mut self, name: &str) {
        self.kept_id =
            Some(self.id_in_biome()).filter(|id| *id != SpeciesId::of_name(name)).map(|id| id.0);
        *self.name = name.trim().into();
    }

    /// Whether its plants are models with variants, levels of detail and identities, and not blades.
    pub fn is_model(&self) -> bool {
        *self.shape == PlantShape::Mesh
            && *self.mesh.habit != PlantHabit::Blade
            && self.material.is_none()
    }

    /// Valid only once the species is fitted to its model.
    pub(crate) fn is_tree(&self) -> bool {
        self.is_model() && *self.mesh.habit == PlantHabit::Tree
    }

    /// Valid only once the species is fitted to its model.
    pub(crate) fn is_prop(&self) -> bool {
        self.is_model() && *self.mesh.habit == PlantHabit::Prop
    }

    /// Whether it ignores actors and cuts.
    pub(crate) fn is_sturdy(&self) -> bool {
        self.is_tree() || self.is_prop()
    }

    /// A species can keep those of a lower rank out from under it. Props outrank all plants.
    pub(crate) fn shading_rank(&self) -> f32 {
        /// In metres: over any plant's height.
        const PROP_RANK: f32 = 1000.0;
        self.height.max + if self.is_prop() { PROP_RANK } else { 0.0 }
    }

    /// Whether an area means it by this name: its own, or the one that it was given first.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        *self.name == name.trim() || self.id_in_biome() == SpeciesId::of_name(name)
    }

    /// Lets it grow on every side of a surface, unless its Slope has been changed.
    pub(crate) fn open_slope(&mut self) {
        if self.rules.slope == SpeciesRules::default().slope {
            *self.rules.slope = ANY_SLOPE;
        }
    }

    pub(crate) fn can_be_cut(&self, height_factor: f32) -> bool {
        self.height.max * height_factor > *self.cutting.stubble
    }

    /// The prefix of its warnings.
    pub(crate) fn label(&self) -> String {
        match self.name.as_str() {
            "" => String::new(),
            name => format!("species \"{name}\": "),
        }
    }
}

/// The species that a field holds itself, as a `Vec`. A prefab instance inherits or overrides the
/// list as a whole.
#[derive(Clone, Default, Reflect)]
#[reflect(hide_all)]
pub struct SpeciesList {
    all: Vec<Species>,
    /// Its copies share this until they are borrowed to be changed. Each update compares a field with a copy.
    stamp: usize,
}

fn new_stamp() -> usize {
    static LAST: AtomicUsize = AtomicUsize::new(0);
    LAST.fetch_add(1, Ordering::Relaxed).wrapping_add(1)
}

impl PartialEq for SpeciesList {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp || self.all == other.all
    }
}

impl From<Vec<Species>> for SpeciesList {
    fn from(species: Vec<Species>) -> Self {
        Self { all: species, stamp: new_stamp() }
    }
}

impl Deref for SpeciesList {
    type Target = Vec<Species>;

    fn deref(&self) -> &Vec<Species> {
        &self.all
    }
}

impl DerefMut for SpeciesList {
    fn deref_mut(&mut self) -> &mut Vec<Species> {
        self.stamp = new_stamp();
        &mut self.all
    }
}

impl Visit for SpeciesList {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        // A value that was copied from a prefab instance would otherwise not be saved.
        self.all.iter_mut().for_each(|it| mark_modified(it));
        if visitor.is_reading() {
            self.stamp = new_stamp();
        }
        self.all.visit(name, visitor)
    }
}

impl fmt::Debug for SpeciesList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.all.iter().map(|it| it.name.as_str()).collect::<Vec<_>>()[..] {
            [] => f.write_str("Empty"),
            ref names => f.write_str(&names.join(", ")),
        }
    }
}
