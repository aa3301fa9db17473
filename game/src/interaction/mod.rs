//! Actors, cuts and impacts, and the messages that they cause. Independent of what grows where.

mod actors;
mod contacts;
mod cut;
mod message;
mod nearby;
mod requests;
mod sowing;

pub(crate) use actors::{body_2d_of, ActorNode, ActorStep, Actors};
pub(crate) use contacts::{Contacts, Events, FireContacts};
pub use cut::Cut;
pub use message::{CropRipened, GrassEvent, GrassMessage};
pub(crate) use nearby::{NearbyActor, NearbyActors};
pub(crate) use requests::{check_points, check_range};
pub use requests::{Impact, Ripple};
pub use sowing::Sowing;
