//! What is derived from a scene's scripts while it runs or is edited. None of it is saved.

mod crowd;
mod field;
mod flat;
mod gameplay;
mod mowing;
mod node;
mod outcome;
mod saved_cuts;
mod senses;
mod squishables;
mod state;
mod treading;
mod view;
mod weather;

pub use flat::{FoliageView, Plant2d};
pub use node::GrassScene;
pub use state::GrassStats;
pub use view::{Blade, FieldView};

use fyrox::scene::{dim2::rigidbody::RigidBody, graph::NodePool, node::Node};

/// The 2D body that a node is, or is nearest under.
fn body_2d_of<'a>(node: &'a Node, nodes: &'a NodePool) -> Option<&'a RigidBody> {
    std::iter::successors(Some(node), |node| nodes.try_borrow(node.parent()).ok())
        .find_map(|node| node.cast())
}
