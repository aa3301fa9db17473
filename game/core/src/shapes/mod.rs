//! The shapes of areas as signed distance fields, and the rows of plants along them.

mod path;
mod rows;
mod sdf;

pub use path::Knot;
pub use rows::{place_of, spots_of, steps_along, RowPattern, RowPoint, MAX_SPOTS};
pub use sdf::{differing, outline_of, SdfShape, Shape};
