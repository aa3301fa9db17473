//! 2D foliage's side of saving and sharing.

use super::{resting::Slot, settings::FoliageSettings, Foliage, World2d};
use crate::{
    settings::{FieldKey, SpeciesId},
    state::{Authored, Change, FacetCuts, FieldCuts, Label, PlanFrame},
};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    scene::{graph::NodePool, node::Node},
};
use fyrox_grass_core::{facet::FacetId, paint::PaintMap};

pub(super) fn label_of(node: &Node, origin_shift: Vector2<f64>) -> Label {
    Label::new(node.name(), "", 0, PlanFrame::at(node.global_position().xy(), origin_shift), true)
}

fn authored(paint: &PaintMap) -> Authored {
    Authored { cover: paint.clone(), ..Default::default() }
}

impl Foliage {
    /// Call before it takes up new settings.
    pub(super) fn note_edit(&mut self, next: &FoliageSettings) {
        let Some(level) = &self.level else {
            return self.level = next.scatters().then(|| next.paint.clone().into());
        };
        self.cuts.note_edit(
            &authored(level),
            &authored(&self.settings.paint),
            &authored(&next.paint),
        );
        // A state has what its paint has replanted.
        if !std::mem::take(&mut self.is_restored) && self.forget_replanted(next) {
            self.cuts.note(Change::All);
        }
    }
}

impl World2d {
    /// See [`World::visit`](crate::state::World::visit).
    pub fn visit_fields(
        &mut self,
        is_wanted: &dyn Fn(FieldKey) -> bool,
        visit: &mut dyn FnMut(&mut FieldCuts),
    ) {
        for Slot { rest, foliage } in self.foliage.values_mut() {
            let Foliage { cuts, trails, regrowth, settings, .. } = &mut **foliage;
            if cuts.label.as_ref().is_some_and(|it| is_wanted(it.key)) {
                cuts.set_time(self.saved.now);
                visit(&mut FieldCuts(smallvec::smallvec![FacetCuts {
                    id: FacetId::TOP,
                    cuts,
                    trails: Some(trails)
                }]));
                self.has_unwritten |= !cuts.overrides.is_written();
                if !cuts.is_empty() {
                    (*rest, *regrowth) =
                        (None, cuts.regrowth(SpeciesId::OWN_PLANT, &settings.cutting));
                }
            }
        }
        self.saved.visit_fields(is_wanted, visit);
    }

    /// Moves its clock outside an update.
    pub fn set_time(&mut self, now: f64) {
        self.saved.now = now;
        for Slot { foliage, .. } in self.foliage.values_mut().filter(|it| it.rest.is_none()) {
            if now < foliage.cuts.now {
                foliage.trails.restart(Default::default());
            }
            foliage.age(now);
        }
    }

    /// Gives the scripts the paint of a state that was applied. `edit` hands over a node's. Returns whether there was any.
    pub fn write_overrides(
        &mut self,
        nodes: &mut NodePool,
        edit: impl Fn(&mut Node, &mut dyn FnMut(&mut PaintMap)),
    ) -> bool {
        let mut has_written = false;
        let is_due = std::mem::take(&mut self.has_unwritten);
        for Slot { foliage, .. } in self
            .foliage
            .values_mut()
            .take_while(|_| is_due)
            .filter(|it| !it.foliage.cuts.overrides.is_written())
        {
            let Foliage { cuts, level: Some(level), node, is_restored, .. } = &mut **foliage else {
                continue;
            };
            let Ok(node) = nodes.try_borrow_mut(*node) else { continue };
            edit(node, &mut |paint| {
                let mut own = authored(paint);
                cuts.write_overrides(&authored(level), &mut own);
                (*is_restored, has_written) = (*paint != own.cover, true);
                *paint = own.cover;
            });
        }
        has_written
    }

    pub fn node_with(&self, key: FieldKey) -> Option<Handle<Node>> {
        self.foliage
            .iter()
            .find(|it| it.1.foliage.cuts.label.as_ref().is_some_and(|it| it.key == key))
            .map(|it| *it.0)
    }
}
