//! What is derived from a scene's scripts while it runs or is edited. None of it is saved.

mod crowd;
mod field;
mod node;
mod state;
mod view;

pub use node::GrassScene;
pub use state::GrassStats;
pub use view::{Blade, FieldView};
