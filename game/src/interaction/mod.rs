//! What moves plants: actors, their push and squish, wind, cuts and impacts, and the messages that
//! come of them. It knows nothing of what grows where.

mod actors;
mod contacts;
mod cut;
mod force_field;
mod gusts;
mod message;
mod motion;
mod nearby;
mod push;
mod requests;
mod squish;
mod transform_history;
mod wind;

pub(crate) use actors::{body_2d_of, ActorNode, ActorStep, Actors};
pub(crate) use contacts::{Contacts, Events};
pub use cut::Cut;
pub(crate) use force_field::{ForceField, Ring};
pub(crate) use gusts::{cellular_tile, smooth_tile, GUST_TILE_SIDE};
pub use message::{GrassEvent, GrassMessage};
pub(crate) use nearby::{NearbyActor, NearbyActors};
pub(crate) use push::{raggedness, Falloff, Push, FALLOFF_STEPS, RAGGEDNESS_PERIOD};
pub use requests::{Impact, Ripple};
pub(crate) use squish::{squished, PlantBounds};
pub(crate) use transform_history::TransformHistory;
pub(crate) use wind::Wind;
