//! What comes of the actors' steps beyond their fields: rings, and messages to scripts.

use super::crowd::ActorId;
use crate::{math::Vec3, motion::Ring, FieldId, GrassEvent, GrassMessage};
use fyrox::{
    core::pool::Handle,
    scene::{graph::NodePool, node::Node},
    script::{RoutingStrategy, ScriptMessageSender},
};

#[derive(Clone, Copy)]
pub(super) struct Whereabouts {
    pub position: Vec3,
    /// Hears of an actor that has been deleted.
    pub parent: Handle<Node>,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// Set once scripts run. Without them nothing is cut, and nothing reads messages.
    pub sender: Option<ScriptMessageSender>,
    pub rings: Vec<Ring>,
    messages: Vec<(GrassMessage, Handle<Node>)>,
}

impl Outcome {
    pub fn is_game(&self) -> bool {
        self.sender.is_some()
    }

    pub fn tell(
        &mut self,
        event: GrassEvent,
        (actor, _): ActorId,
        field: FieldId,
        at: Whereabouts,
    ) {
        self.messages
            .push((GrassMessage { event, actor, field, position: at.position }, at.parent));
    }

    pub fn tell_left(
        &mut self,
        field: FieldId,
        actors: impl IntoIterator<Item = (ActorId, Whereabouts)>,
    ) {
        actors.into_iter().for_each(|(actor, at)| self.tell(GrassEvent::Left, actor, field, at));
    }

    pub fn send_messages(&mut self, nodes: &NodePool) {
        for (message, parent) in self.messages.drain(..) {
            let first = if nodes.is_valid_handle(message.actor) { message.actor } else { parent };
            self.sender
                .iter()
                .for_each(|sender| sender.send_hierarchical(first, RoutingStrategy::Up, message));
        }
    }
}
