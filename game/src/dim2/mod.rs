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
    field::{Harvest, NOT_LOADED},
    interaction::{Actors, Cut, Events},
    math::{share_a_layer, Rect, Vec3},
    render::CameraStats,
    roster::Roster,
    settings::{RippleSettings, Scripted, SpeciesId},
    sleepers::Sleepers,
    spatial::AreaIndex,
    state::SavedCuts,
    watch::Skipped,
};
use colliders::Colliders;
use foliage::Foliage;
use fyrox::{
    core::pool::Handle,
    renderer::bundle::RenderContext,
    scene::{collider::BitMask, dim2::collider::Collider, graph::NodePool, node::Node},
};
use pictures::TextureMaterials;
use resting::{Rest, Slot};
use ripples::Ripples;
use sprites::{view_between, Sprites};

/// The enabled nodes that matter in 2D.
pub(crate) struct Nodes2d<'a> {
    pub foliage: Vec<Scripted<'a, FoliageSettings>>,
    pub skipped: Skipped<'a>,
    pub ripples: Vec<Scripted<'a, RippleSettings>>,
    pub colliders: &'a [&'a Collider],
    /// Disabled nodes with foliage, each with a bound on the metres that its plants reach.
    pub disabled: Vec<(&'a Node, f32, BitMask)>,
}

#[derive(Default)]
pub(crate) struct World2d {
    /// By their nodes' indices and generations.
    foliage: Roster<(u32, u32), Slot>,
    pub sleepers: Sleepers,
    /// The least and the greatest Z at which any sprite has rested.
    depths: Option<[f32; 2]>,
    pub ripples: Ripples,
    pub saved: SavedCuts,
    /// Those of the last update, with their places.
    disabled: Vec<(Handle<Node>, Vec3, f32, BitMask)>,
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
        let place = |&(node, reach, layers): &(&Node, f32, BitMask)| {
            (node.handle(), node.global_position(), reach, layers)
        };
        self.disabled.splice(.., found.disabled.iter().map(place));
        if events.is_game() && !self.disabled.is_empty() {
            actors.sweeps().for_each(|it| self.defer_for_disabled(&it));
        }
        let needs_ground = !found.ripples.is_empty()
            || found.foliage.iter().any(|it| it.checked.settings.count > 0);
        let colliders = if needs_ground { found.colliders } else { &[] };
        self.colliders.update(colliders, nodes, events.is_game());
        self.ripples.update(&found.ripples, actors, &self.colliders, dt);

        let paths = actors.paths(|it| it.xy()).take_while(|_| !found.foliage.is_empty());
        let paths = AreaIndex::new(paths);
        self.sleepers.begin();
        for Scripted { node, checked, .. } in &found.foliage {
            let handle = node.handle();
            let new = || Slot::new(Foliage::new(node, self.saved.take((handle, 0))));
            let Slot { rest, foliage } = self.foliage.call(key_of(handle), new);
            if !rest.as_ref().is_some_and(|rest| rest.goes_on(node, checked.revision, &paths)) {
                let was_at = foliage.plane;
                foliage.follow(checked, node, nodes, &self.colliders, &mut self.materials);
                for it in std::mem::take(&mut foliage.cuts.deferred) {
                    foliage.cut(
                        &it.cut.mapped(|point| point + node.global_position()),
                        &self.colliders,
                    );
                }
                foliage.follow_actors(actors, &was_at, &self.colliders, dt, events);
                foliage.advance(air, self.frame, dt);
                *rest = Rest::of(foliage, node, checked.revision, self.frame);
                if let Some(own) = rest.as_ref().map(Rest::depths) {
                    let [low, high] = self.depths.unwrap_or(own);
                    self.depths = Some([low.min(own[0]), high.max(own[1])]);
                }
            }
            self.sleepers.report(handle, rest.as_ref().map(Rest::area));
        }
        self.sleepers.finish(found.skipped);
        let is_skipped = |key: &(u32, u32)| found.skipped.contains(Handle::new(key.0, key.1));
        self.foliage.finish_sparing(found.skipped.count, is_skipped, |Slot { foliage, .. }| {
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

    /// Keeps a cut, counted from their nodes, for when they are enabled.
    fn defer_for_disabled(&mut self, cut: &Cut) {
        let area = cut.mapped(|it| Vec3::new(it.x, 0.0, it.y)).area();
        for &(node, position, reach, layers) in &self.disabled {
            if area.padded(reach).contains(position.xy()) && share_a_layer(layers, cut.layers) {
                self.saved.get_mut((node, 0)).defer(
                    cut.mapped(|it| it - position),
                    NOT_LOADED,
                    |_| false,
                );
            }
        }
    }

    /// `cut` must be within its limits. Returns what fell from each node.
    pub fn cut(&mut self, cut: &Cut) -> Vec<Harvest> {
        self.defer_for_disabled(cut);
        let near = self.near(Some(cut.mapped(|it| Vec3::new(it.x, 0.0, it.y)).area()));
        let harvest = |key| {
            let Slot { rest, foliage } = self.foliage.get_mut(&key)?;
            let plants = Some(foliage.cut(cut, &self.colliders)).filter(|plants| *plants > 0)?;
            *rest = None;
            self.sleepers.wake(foliage.node);
            Some(Harvest {
                field: foliage.node.into(),
                species: SpeciesId::OWN_PLANT,
                name: String::new(),
                plants,
            })
        };
        near.into_iter().filter_map(harvest).collect()
    }

    pub fn has_foliage(&self) -> bool {
        !self.foliage.is_empty()
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.foliage.values_mut().for_each(|slot| slot.foliage.plane.origin += offset.xy());
        self.ripples.waves.iter_mut().for_each(|wave| wave.impact += offset);
        self.disabled.iter_mut().for_each(|it| it.1 += offset);
        self.sleepers.forget_places();
    }

    /// The cuts of all foliage, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        self.active().for_each(|it| saved.put((it.node, 0), it.cuts.clone()));
        saved
    }

    pub fn draw(&mut self, air: &Air, ctx: &mut RenderContext, stats: &mut CameraStats) {
        self.frame += u64::from(!std::mem::replace(&mut self.is_drawing, true));
        let view = match ctx.frustum {
            Some(_) => self.depths.and_then(|it| view_between(ctx.observer_position, it)),
            None => Some(Rect::centred(f32::MAX)),
        };
        let (near, mut materials) = (self.near(view), Vec::new());
        let slots = near.iter().filter_map(|key| self.foliage.get(key));
        for picture in slots.flat_map(|slot| &slot.foliage.pictures) {
            if !materials.contains(&picture.material.key()) {
                materials.push(picture.material.key());
            }
        }
        self.sprites.materials = materials;
        for key in &near {
            let Some(Slot { rest, foliage }) = self.foliage.get_mut(key) else { continue };
            if rest.take_if(|rest| rest.is_seen(ctx)).is_some() {
                foliage.feel(air);
                self.sleepers.wake(foliage.node);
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
        self.sprites.bytes() + self.sleepers.bytes() + self.foliage.bytes() + foliage
    }

    /// The keys of those that are awake or rest in an area, in order.
    fn near(&self, area: Option<Rect>) -> Vec<(u32, u32)> {
        let mut keys: Vec<_> = self.sleepers.awake().map(key_of).collect();
        area.inspect(|it| self.sleepers.visit(*it, |node, _| keys.push(key_of(node))));
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    fn foliage_of(&self, node: Handle<Node>) -> Option<&Foliage> {
        Some(&self.foliage.get(&key_of(node))?.foliage)
    }

    fn active(&self) -> impl Iterator<Item = &Foliage> {
        self.foliage.values().filter(|slot| slot.rest.is_none()).map(|slot| &*slot.foliage)
    }
}
