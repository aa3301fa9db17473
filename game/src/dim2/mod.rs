//! The 2D side of a scene: its foliage and its ripples.

mod air;
mod colliders;
mod drawing;
mod floors;
mod foliage;
mod pictures;
mod plot;
mod quad;
mod resting;
mod ripple_pass;
mod ripples;
mod settings;
mod sorting;
mod sprites;
mod strip;
mod sway;
mod touching;
mod view;
mod wave;

pub(crate) use air::Air;
pub(crate) use ripple_pass::RipplePass;
pub(crate) use settings::FoliageSettings;
pub use view::{FoliageView, Plant2d};
pub(crate) use wave::RippleBand;

use crate::{
    field::Harvest,
    interaction::{ActorStep, Actors, Cut, Events, Push},
    math::{Area, Vec3},
    render::CameraStats,
    roster::Roster,
    settings::{RippleSettings, Scripted, SpeciesId},
    spatial::AreaIndex,
    state::SavedCuts,
};
use colliders::Colliders;
use foliage::Foliage;
use fyrox::{
    core::pool::Handle,
    renderer::bundle::RenderContext,
    scene::{dim2::collider::Collider, graph::NodePool, node::Node},
};
use pictures::TextureMaterials;
use resting::{Rest, Slot};
use ripples::Ripples;
use sprites::Sprites;

/// The enabled nodes that matter in 2D.
#[derive(Default)]
pub(crate) struct Nodes2d<'a> {
    pub foliage: Vec<Scripted<'a, FoliageSettings>>,
    pub ripples: Vec<Scripted<'a, RippleSettings>>,
    pub colliders: Vec<&'a Collider>,
}

#[derive(Default)]
pub(crate) struct World2d {
    /// By their nodes' indices and generations.
    foliage: Roster<(u32, u32), Slot>,
    pub ripples: Ripples,
    pub saved: SavedCuts,
    pub colliders: Colliders,
    materials: TextureMaterials,
    sprites: Sprites,
    /// Counts the frames that were drawn, each with all of its cameras.
    frame: u64,
    is_drawing: bool,
}

fn key_of(node: Handle<Node>) -> (u32, u32) {
    (node.index(), node.generation())
}

impl World2d {
    pub fn update(
        &mut self,
        found: &Nodes2d,
        nodes: &NodePool,
        actors: &Actors,
        air: &Air,
        dt: f32,
        events: &mut Events,
    ) {
        self.is_drawing = false;
        let needs_ground = !found.ripples.is_empty()
            || found.foliage.iter().any(|it| it.checked.settings.count > 0);
        let colliders = if needs_ground { &found.colliders[..] } else { &[] };
        self.colliders.update(colliders, nodes, events.is_game());
        self.ripples.update(&found.ripples, actors, &self.colliders, dt);

        let path = |(push, step): (&Push, &ActorStep)| {
            let (from, half_axis) = step.from.unwrap_or((push.centre, push.half_axis));
            // Its box may be turned any way.
            Area::spanning(from.xy(), push.centre.xy())
                .padded(1.5 * (push.reach() + half_axis.norm()))
        };
        let paths = actors.pushes.iter().zip(&actors.steps).map(path);
        let paths = AreaIndex::new(paths.take_while(|_| !found.foliage.is_empty()));
        for Scripted { node, checked, .. } in &found.foliage {
            let new = || Slot::new(Foliage::new(node, self.saved.take((node.handle(), 0))));
            let Slot { rest, foliage } = self.foliage.call(key_of(node.handle()), new);
            if rest.as_ref().is_some_and(|rest| rest.goes_on(node, checked.revision, &paths)) {
                continue;
            }
            let was_at = foliage.plane;
            foliage.follow(checked, node, nodes, &self.colliders, &mut self.materials);
            foliage.follow_actors(actors, &was_at, &self.colliders, dt, events);
            foliage.advance(air, self.frame, dt);
            *rest = Rest::of(foliage, node, checked.revision, self.frame);
        }
        self.foliage.finish(|Slot { foliage, .. }| {
            foliage.contacts.end_frame(foliage.node.into(), events);
            self.saved.put((foliage.node, 0), std::mem::take(&mut foliage.cuts));
        });
        self.materials.forget_unused();
        let is_top_down = found.foliage.iter().any(|it| it.checked.settings.is_top_down());
        self.sprites
            .sorted
            .actors
            .splice(.., actors.steps.iter().take_while(|_| is_top_down).map(|it| it.id.0));
    }

    /// `cut` must be within its limits. Returns what fell from each node.
    pub fn cut(&mut self, cut: &Cut) -> Vec<Harvest> {
        let harvest = |Slot { rest, foliage }: &mut Slot| {
            let plants = Some(foliage.cut(cut, &self.colliders)).filter(|plants| *plants > 0)?;
            *rest = None;
            Some(Harvest {
                field: foliage.node.into(),
                species: SpeciesId::OWN_PLANT,
                name: String::new(),
                plants,
            })
        };
        self.foliage.values_mut().filter_map(harvest).collect()
    }

    pub fn has_foliage(&self) -> bool {
        !self.foliage.is_empty()
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.foliage.values_mut().for_each(|slot| slot.foliage.plane.origin += offset.xy());
        self.ripples.waves.iter_mut().for_each(|wave| wave.impact += offset);
    }

    /// The cuts of all foliage, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        self.active().for_each(|it| saved.put((it.node, 0), it.cuts.clone()));
        saved
    }

    pub fn draw(&mut self, air: &Air, ctx: &mut RenderContext, stats: &mut CameraStats) {
        self.frame += u64::from(!std::mem::replace(&mut self.is_drawing, true));
        let mut materials = Vec::new();
        for picture in self.active().flat_map(|foliage| &foliage.pictures) {
            if !materials.contains(&picture.material.key()) {
                materials.push(picture.material.key());
            }
        }
        self.sprites.materials = materials;
        for Slot { rest, foliage } in self.foliage.values_mut() {
            if rest.take_if(|rest| rest.is_seen(ctx)).is_some() {
                foliage.feel(air);
            }
            if rest.is_none() {
                stats.plants_2d +=
                    foliage.draw(self.frame, &self.colliders, &mut self.sprites, ctx);
            }
        }
        stats.draw_calls += self.sprites.finish(ctx);
    }

    pub fn plants_awake(&self) -> usize {
        self.active().flat_map(|foliage| foliage.groups.values()).map(|group| group.awake).sum()
    }

    pub fn bytes(&self) -> usize {
        let foliage: usize = self.foliage.values().map(|slot| slot.foliage.bytes()).sum();
        self.sprites.bytes() + self.foliage.bytes() + foliage
    }

    fn foliage_of(&self, node: Handle<Node>) -> Option<&Foliage> {
        Some(&self.foliage.get(&key_of(node))?.foliage)
    }

    fn active(&self) -> impl Iterator<Item = &Foliage> {
        self.foliage.values().filter(|slot| slot.rest.is_none()).map(|slot| &*slot.foliage)
    }
}
