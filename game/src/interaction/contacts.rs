//! Which actors are among which plants, in 3D and 2D alike, and the messages that come of it.

use super::{
    actors::{ActorId, ActorStep, ContactPoint},
    message::{GrassEvent, GrassMessage},
};
use crate::settings::{FieldId, SpeciesId};
use fyrox::{
    core::pool::Handle,
    scene::{graph::NodePool, node::Node},
    script::{RoutingStrategy, ScriptMessageSender},
};
use fyrox_grass_core::{frame_map::FrameMap, wind::Ring};

/// Output for the scene: shockwave rings and script messages.
#[derive(Default)]
pub(crate) struct Events {
    /// Set once scripts run. Without them nothing is cut, and nothing reads messages.
    pub sender: Option<ScriptMessageSender>,
    pub rings: Vec<Ring>,
    messages: Vec<(GrassMessage, Handle<Node>)>,
}

impl Events {
    pub fn is_game(&self) -> bool {
        self.sender.is_some()
    }

    pub fn tell_cut(&mut self, step: &ActorStep, field: FieldId, species: SpeciesId, fallen: u64) {
        if fallen > 0 {
            self.tell(GrassEvent::Cut(fallen), (step.id, species), field, step.contact_point);
        }
    }

    pub fn send_messages(&mut self, nodes: &NodePool) {
        for (message, parent) in self.messages.drain(..) {
            let first = if nodes.is_valid_handle(message.actor) { message.actor } else { parent };
            if let Some(sender) = &self.sender {
                sender.send_hierarchical(first, RoutingStrategy::Up, message);
            }
        }
    }

    fn tell(&mut self, event: GrassEvent, contact: ContactId, field: FieldId, at: ContactPoint) {
        let (ActorId(actor, _), species) = contact;
        let message = GrassMessage { event, actor, field, species, position: at.position };
        self.messages.push((message, at.parent));
    }
}

type ContactId = (ActorId, SpeciesId);

/// The actors that are among flames.
#[derive(Default)]
pub(crate) struct FireContacts(FrameMap<u64, (ActorId, FieldId, ContactPoint)>);

impl FireContacts {
    pub fn touch(&mut self, step: &ActorStep, field: FieldId, events: &mut Events) {
        let enter = || {
            events.tell(
                GrassEvent::EnteredFire,
                (step.id, SpeciesId::OWN_PLANT),
                field,
                step.contact_point,
            );
            (step.id, field, step.contact_point)
        };
        self.0.touch(step.id.key(), enter).2 = step.contact_point;
    }

    /// Sends `LeftFire` for each actor not touched since the last call.
    pub fn end_frame(&mut self, events: &mut Events) {
        self.0.sweep(|_, (actor, field, at)| {
            events.tell(GrassEvent::LeftFire, (*actor, SpeciesId::OWN_PLANT), *field, *at)
        });
    }
}

/// The actors among one field's plants.
#[derive(Default)]
pub(crate) struct Contacts {
    inside: FrameMap<(u64, u32), (ContactId, ContactPoint)>,
}

impl Contacts {
    pub fn is_inside(&self, actor: ActorId, species: SpeciesId) -> bool {
        self.inside.get(&(actor.key(), species.0)).is_some()
    }

    /// Says that an actor is among a species in this frame. It lands there only if `is_on_ground`.
    pub fn touch(
        &mut self,
        step: &ActorStep,
        field: FieldId,
        species: SpeciesId,
        is_on_ground: bool,
        events: &mut Events,
    ) {
        let (contact, at) = ((step.id, species), step.contact_point);
        let enter = || {
            events.tell(GrassEvent::Entered, contact, field, at);
            (contact, at)
        };
        self.inside.touch((step.id.key(), species.0), enter).1 = at;
        if let Some(landing) = step.landing.filter(|_| is_on_ground) {
            events.tell(GrassEvent::Landed(landing.speed), contact, field, at);
        }
    }

    /// Sends `Left` for each contact not touched since the last call.
    pub fn end_frame(&mut self, field: FieldId, events: &mut Events) {
        self.inside.sweep(|_, (contact, at)| events.tell(GrassEvent::Left, *contact, field, *at));
    }

    pub fn is_empty(&self) -> bool {
        self.inside.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.inside.bytes()
    }
}
