//! Paint: sparse copy-on-write maps, the brushes that change them, and their stored form.

mod brush;
mod dab;
mod edit;
mod footprint;
mod layer;
mod map;
mod overlay;
mod pass;
mod picture;
mod smooth;
mod stamp;
mod store;
mod tiles;

pub use brush::BrushShape;
pub use dab::Dabs;
pub use edit::MapEdit;
pub use footprint::{FacetFaces, Footprint};
pub use layer::Layer;
pub use map::{PaintMap, NORMAL_HEIGHT};
pub use overlay::{PaintOverlay, PaintPart, StoredOverlay};
pub use pass::{Goal, LayerStroke};
pub use picture::{Bitmap, MAX_SIDE};
pub use stamp::{Stamp, STAMP_SIDE};
pub use store::{pack, unpack, Line, PaintOwner};
