//! The scripts that users attach to nodes. They hold settings; [`GrassScene`](crate::GrassScene)
//! does the work, because scripts do not run in the editor.

mod actor;
mod field;
mod fit;
mod wind;

pub use actor::GrassActor;
pub use field::{FieldId, GrassField};
pub use wind::{CellularWind, GrassWind, TextureWind, WindKind};
