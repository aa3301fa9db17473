//! The groups of settings that scripts and presets share, and the limits on their values.

mod colors;
mod cutting;
mod detail;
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
pub(crate) use limits::enforce_limits;
pub use min_max::MinMax;
pub use placement::{GrassPlacement, UpAxis};
pub use plant::{GrassGrowth, GrassResponse, PlantShape};
pub use rules::GrassRules;
pub use squish::{GrassSquish, SquishMode};
pub use trails::GrassTrails;

/// What a file of settings needs in scope.
pub(crate) mod prelude {
    pub(crate) use super::{text::inherited, MinMax};
    pub use fyrox::core::{
        reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    };
    pub use serde::{Deserialize, Serialize};
    pub use strum_macros::{AsRefStr, EnumString, VariantNames};
}
