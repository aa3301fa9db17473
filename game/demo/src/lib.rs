//! The demo game: a player and some wanderers in a meadow, with an overlay of keys and figures.
//! It uses only the public API of `fyrox-grass`.

mod camera;
mod overlay;
mod player;
mod plugin;
mod walker;
mod wanderer;

pub use camera::FollowCamera;
pub use player::Player;
pub use plugin::{DemoPlugin, SCENE};
pub use walker::Solid;
pub use wanderer::Wanderer;

/// What a file with a script needs in scope.
mod prelude {
    pub use fyrox::{
        core::{
            algebra::{UnitQuaternion, Vector2, Vector3},
            pool::Handle,
            reflect::prelude::*,
            type_traits::prelude::*,
            variable::InheritableVariable,
            visitor::prelude::*,
        },
        graph::SceneGraph,
        plugin::error::GameResult,
        scene::{graph::Graph, node::Node},
        script::{ScriptContext, ScriptTrait},
    };
}
