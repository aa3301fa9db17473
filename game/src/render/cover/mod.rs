//! Far cover: beyond their view distance, blades and cards become a colour that is blended onto the ground in the
//! G-buffer, where the engine lights it. It is a sheet of quadtree tiles that morph into their parents (Strugar,
//! "Continuous Distance-Dependent Level of Detail for Rendering Heightmaps", 2009). A second such sheet lays snow,
//! rain, fallen leaves and scorch on the ground.

mod layout;
mod overlap;
mod page;
mod renderer;
mod site;
mod species;
mod tile;
mod weather;

pub(crate) use renderer::CoverRenderer;
