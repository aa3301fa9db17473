//! The groups of settings that scripts and presets share, and the limits on their values.

mod colors;
mod detail;
mod limits;
mod min_max;
mod placement;
mod plant;
mod rules;
pub(crate) mod text;

pub use colors::GrassColors;
pub use detail::GrassDetail;
pub(crate) use limits::enforce_limits;
pub use min_max::MinMax;
pub use placement::{GrassPlacement, UpAxis};
pub use plant::{GrassGrowth, GrassResponse, PlantShape};
pub use rules::GrassRules;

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
