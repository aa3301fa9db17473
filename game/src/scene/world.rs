//! A scene's fields and 2D foliage, as saving and sharing see them.

use super::{fields::Fields, runtime::Runtime};
use crate::{
    dim2::World2d,
    field::Field,
    interaction::CropRipened,
    settings::FieldKey,
    state::{FieldCuts, Journal, Replica, World},
};

pub(super) struct SceneWorld<'a> {
    fields: &'a mut Fields,
    world_2d: &'a mut World2d,
}

/// Each is `None` until the game first sends or applies changes.
#[derive(Default)]
pub(super) struct Sharing {
    pub journal: Option<Journal>,
    pub replica: Option<Replica>,
}

impl World for SceneWorld<'_> {
    fn visit(
        &mut self,
        is_wanted: &dyn Fn(FieldKey) -> bool,
        visit: &mut dyn FnMut(&mut FieldCuts),
    ) {
        let wanted = self
            .fields
            .running
            .iter_mut()
            .filter(|it| it.label().is_some_and(|it| is_wanted(it.key)));
        wanted.for_each(|it| visit(&mut it.state()));
        self.fields.saved.visit_fields(is_wanted, visit);
        self.world_2d.visit_fields(is_wanted, visit);
    }

    fn add_unloaded(&mut self, key: FieldKey, is_2d: bool) {
        if is_2d { &mut self.world_2d.saved } else { &mut self.fields.saved }
            .add_unloaded(key, is_2d);
    }

    fn time(&self) -> f64 {
        self.fields.saved.now
    }

    fn set_time(&mut self, now: f64) {
        self.fields.saved.now = now;
        self.fields.running.iter_mut().for_each(|it| it.set_time(now));
        self.world_2d.set_time(now);
    }
}

impl Sharing {
    pub fn bytes(&self) -> usize {
        self.journal.as_ref().map_or(0, Journal::bytes)
            + self.replica.as_ref().map_or(0, Replica::bytes)
    }
}

impl Runtime {
    pub fn world(&mut self) -> (SceneWorld<'_>, &mut Sharing) {
        (SceneWorld { fields: &mut self.fields, world_2d: &mut self.world_2d }, &mut self.sharing)
    }

    /// Call after the fields' state or their clocks have been changed from outside.
    pub fn take_up_state(&mut self) {
        self.world_2d.climate = self.surroundings.climate.set_time(self.fields.saved.now);
        self.fields.running.iter_mut().for_each(|it| it.set_climate(&self.world_2d.climate));
        self.fields.running.iter_mut().for_each(Field::take_up_state);
        self.fields.saved.drop_empty();
        self.world_2d.saved.drop_empty();
    }

    /// Hands what has changed to a server's journal, or to a client's predictions.
    pub fn follow_changes(&mut self) {
        let dropped = [&mut self.fields.saved, &mut self.world_2d.saved]
            .map(|it| std::mem::take(&mut it.dropped));
        match self.world() {
            (mut world, Sharing { replica: Some(replica), .. }) => {
                replica.follow(&mut world);
                self.fields.running.iter_mut().for_each(Field::take_up_state);
            }
            (mut world, Sharing { journal: Some(journal), .. }) => {
                dropped.into_iter().flatten().for_each(|it| journal.add_dropped(it));
                journal.follow(&mut world);
            }
            _ => (),
        }
    }

    pub fn tell_of_ripe_crops(&mut self) {
        for field in &mut self.fields.running {
            let (field_id, sender) = (field.id, &self.events.sender);
            field.take_ripened(|id, position| {
                sender
                    .iter()
                    .for_each(|it| it.send_global(CropRipened { field: field_id, id, position }))
            });
        }
    }
}
