//! The scripts that users attach to nodes. They hold settings; [`GrassScene`](crate::GrassScene)
//! does the work, because scripts do not run in the editor.

mod actor;
mod field;
mod fit;
mod foliage;
mod ripple;
mod squishable;
mod wind;
mod wind_zone;

pub use actor::GrassActor;
pub use field::{FieldId, GrassField};
pub use foliage::Foliage2d;
pub use ripple::{GroundRipple, RippleSide, RippleWave};
pub use squishable::Squishable;
pub use wind::{CellularWind, GrassWind, TextureWind, WindKind};
pub use wind_zone::{WindZone, WindZoneKind};
