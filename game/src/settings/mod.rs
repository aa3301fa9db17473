//! The groups of settings that scripts and presets share, and the limits on their values.

mod colors;
mod cutting;
mod detail;
mod foliage;
mod limits;
mod min_max;
mod placement;
mod plant;
mod rules;
mod squish;
pub(crate) mod text;
mod trails;

pub use colors::GrassColors;
pub use cutting::GrassCutting;
pub use detail::GrassDetail;
pub use foliage::{FoliageLayout, FoliageSpring, FoliageWind};
pub(crate) use limits::enforce_limits;
pub use min_max::MinMax;
pub use placement::{GrassPlacement, UpAxis};
pub use plant::{GrassGrowth, GrassResponse, PlantShape};
pub use rules::GrassRules;
pub use squish::{GrassSquish, SquishMode};
pub use trails::GrassTrails;

/// An enum that the inspector shows as a list. Scenes store a variant's position in it, so new
/// ones go at the end.
macro_rules! choices {
    ($(#[$attribute:meta])* pub enum $name:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Visit)]
        #[derive(AsRefStr, EnumString, VariantNames, TypeUuidProvider)]
        $(#[$attribute])*
        #[non_exhaustive]
        pub enum $name $variants
    };
}
pub(crate) use choices;

/// What a file of settings needs in scope.
pub(crate) mod prelude {
    pub(crate) use super::{choices, text::inherited, MinMax};
    pub use fyrox::core::{
        reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    };
    pub use serde::{Deserialize, Serialize};
    pub use strum_macros::{AsRefStr, EnumString, VariantNames};
}
