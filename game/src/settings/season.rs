use super::{plant::PlantShape, prelude::*, species::Species, text::color};
use crate::art::year_of_picture;
use fyrox::core::color::Color;
use fyrox_grass_core::climate::PlantYear;

choices! {
    /// What becomes of a plant's leaves in a scene that has seasons.
    #[derive(Serialize, Deserialize)]
    #[type_uuid(id = "6e52b0d4-71ac-4c39-8f15-d3a7c9e04b21")]
    pub enum FoliageKind {
        /// A built-in or generated plant has a year of its own. Other models are evergreen, and the rest is grass.
        #[default]
        Guess,
        /// It stays as it is.
        Evergreen,
        /// A model's leaves turn and fall. Blades, cards and sprites wither.
        Deciduous,
    }
}

/// How plants pass the year, and how they burn.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassSeason {
    /// Deciduous leaves turn and fall, and grass withers. Guess gives a built-in or generated plant its own year,
    /// leaves other models evergreen, and takes the rest for grass.
    #[serde(with = "inherited")]
    pub foliage: InheritableVariable<FoliageKind>,
    /// For Deciduous: the colour that it turns.
    #[serde(with = "color")]
    pub autumn_color: InheritableVariable<Color>,
    /// Unless Foliage is Guess: the times of year at which its flowers open and fade. For the rest of the year,
    /// cards and sprites are gone, and a model is green.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.02)]
    #[serde(with = "inherited")]
    pub bloom: InheritableVariable<MinMax>,
    /// Multiplies the fuel that it gives a fire. At 0 it carries none, and a model does not burn.
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.1)]
    #[serde(with = "inherited")]
    pub flammability: InheritableVariable<f32>,
}

impl Default for GrassSeason {
    fn default() -> Self {
        Self {
            foliage: Default::default(),
            autumn_color: Color::opaque(0xD9, 0x96, 0x2B).into(),
            bloom: MinMax::new(0.0, 1.0).into(),
            flammability: 1.0.into(),
        }
    }
}

impl GrassSeason {
    pub(crate) fn year(&self, guess: impl FnOnce() -> PlantYear) -> PlantYear {
        let Color { r, g, b, .. } = *self.autumn_color;
        match *self.foliage {
            FoliageKind::Guess => guess(),
            kind => PlantYear {
                autumn: (kind == FoliageKind::Deciduous).then_some([r, g, b]),
                bloom: [self.bloom.min, self.bloom.max],
            },
        }
    }
}

impl Species {
    /// It must be fitted to its model, whose own year is `of_model`.
    pub(crate) fn year(&self, of_model: Option<PlantYear>) -> PlantYear {
        match *self.shape {
            _ if self.is_prop() => PlantYear::EVERGREEN,
            PlantShape::Mesh => self.season.year(|| of_model.unwrap_or(PlantYear::EVERGREEN)),
            PlantShape::Cards => {
                self.season.year(|| self.texture.as_ref().map_or(PlantYear::GRASS, year_of_picture))
            }
            _ => self.season.year(|| PlantYear::GRASS),
        }
    }

    pub(crate) fn can_burn(&self) -> bool {
        *self.season.flammability > 0.0 && !self.is_prop() && !*self.habitat.floats
    }
}
