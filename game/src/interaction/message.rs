use crate::settings::{FieldId, PlantId, SpeciesId};
use fyrox::{core::pool::Handle, scene::node::Node, script::ScriptMessagePayload};
use fyrox_grass_core::math::Vec3;
use serde::{Deserialize, Serialize};

/// What an actor has done, in a [`GrassMessage`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GrassEvent {
    /// It has come among the species' standing plants.
    Entered,
    /// It is no longer among them.
    Left,
    /// It has cut this many.
    Cut(u64),
    /// It has landed among the species' standing plants, at this many metres a second.
    Landed(f32),
    /// It is among flames. The message names no species of its own.
    EnteredFire,
    /// It no longer is.
    LeftFire,
}

/// Sent to the node of a [`GrassActor`](crate::GrassActor) and to its ancestors. A script there
/// gets it once it subscribes to this type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GrassMessage {
    /// What has happened.
    pub event: GrassEvent,
    /// The node that carries the actor.
    pub actor: Handle<Node>,
    /// The field that it happened in. For 2D foliage, its `node` is the one with that script.
    pub field: FieldId,
    /// Which of the field's species it happened to. Each sends its own messages.
    pub species: SpeciesId,
    /// The actor's centre, in world space.
    pub position: Vec3,
}

impl ScriptMessagePayload for GrassMessage {}

/// Sent when a crop or a sapling is ripe, to every script that subscribes to this type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CropRipened {
    /// The field that it grows in.
    pub field: FieldId,
    /// The plant, or the plot of blades or cards.
    pub id: PlantId,
    /// Its root, or the plot's centre, in world space.
    pub position: Vec3,
}

impl ScriptMessagePayload for CropRipened {}
