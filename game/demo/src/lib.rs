//! The demo game: a player, a guard and a crowd in a meadow, a planet, a farm and two 2D levels, with an
//! overlay of keys and figures. It uses only the public API of `fyrox-grass`.

mod camera;
mod crowd;
mod daylight;
mod farmer;
mod guard;
mod hopper;
mod layout;
mod menu;
mod overlay;
mod pacer;
mod player;
mod plugin;
mod stroller;
mod treadmill;
mod walker;
mod wanderer;
mod weather;

pub use camera::FollowCamera;
pub use crowd::Crowd;
pub use daylight::{lighten_sky, Daylight};
pub use farmer::{Chore, Farmer};
pub use guard::Guard;
pub use hopper::{Hop, Hopper, SideCamera};
pub use pacer::Pacer;
pub use player::{Intent, Player};
pub use plugin::{DemoPlugin, SCENE, SCENES};
pub use stroller::Stroller;
pub use treadmill::Treadmill;
pub use walker::Solid;
pub use wanderer::Wanderer;

/// Compiles the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/characters-and-gameplay.md")]
#[doc = include_str!("../../../docs/lasting-worlds.md")]
#[doc = include_str!("../../../docs/farming.md")]
#[doc = include_str!("../../../docs/seasons-and-fire.md")]
#[doc = include_str!("../../../docs/making-plants.md")]
#[doc = include_str!("../../../docs/artists-guide.md")]
#[doc = include_str!("../../../docs/models.md")]
#[doc = include_str!("../../../docs/2d.md")]
#[doc = include_str!("../../../docs/areas-and-surfaces.md")]
#[doc = include_str!("../../../docs/performance.md")]
struct Manual;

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
