//! The 2D side of a scene: its foliage and its ripples.

mod air;
mod burning;
mod colliders;
mod floors;
mod foliage;
mod lasting;
mod pictures;
mod plane;
mod plot;
mod pose;
mod resting;
mod ripples;
mod settings;
mod strip;
mod sway;
mod touching;
mod view;
mod wave;

pub(crate) use air::WindSampler;
pub(crate) use foliage::{Foliage, OWN_SPRITE};
pub(crate) use pictures::SpritePicture;
pub(crate) use pose::{Pose, CLIPPING_SECONDS, MAX_OFFSET, TRODDEN_LOSS};
pub(crate) use settings::FoliageSettings;
pub(crate) use strip::SpritePlant;
pub use view::{FoliageView, Plant2d};
pub(crate) use wave::RippleBand;

use crate::{
    engine::{share_a_layer, Scripted},
    field::{Harvest, NOT_LOADED},
    interaction::{Actors, Cut, Events},
    settings::{RippleSettings, SpeciesId},
    state::{CutsKey, Label, SavedCuts},
};
use colliders::Colliders;
use fyrox::{
    core::{algebra::Vector2, math::frustum::Frustum, pool::Handle},
    scene::{collider::BitMask, dim2::collider::Collider, graph::NodePool, node::Node},
};
use fyrox_grass_core::{
    climate::Climate, frame_map::FrameMap, math::Vec3, rect::Rect, spatial::RectIndex,
};
use lasting::label_of;
use pictures::TextureMaterials;
use resting::{Rest, Slot};
use ripples::Ripples;

/// The enabled nodes that matter in 2D.
pub(crate) struct Nodes2d<'a> {
    pub foliage: Vec<Scripted<'a, FoliageSettings>>,

    pub ripples: Vec<Scripted<'a, RippleSettings>>,
    pub colliders: &'a [&'a Collider],
    /// Whether any node, enabled or not, has the script.
    pub has_foliage: fn(&Node) -> bool,
    /// Disabled nodes with foliage, each with a bound on the metres that its plants reach.
    pub disabled: Vec<(&'a Node, f32, BitMask)>,
    /// The scene's time at the end of this update, and how far the game has moved its nodes along X and Y.
    pub now: f64,
    pub origin_shift: Vector2<f64>,
}

#[derive(Default)]
pub(crate) struct World2d {
    foliage: FrameMap<Handle<Node>, Slot>,
    /// The least and the greatest Z at which any sprite has rested.
    pub depths: Option<[f32; 2]>,
    pub ripples: Ripples,
    pub climate: Climate,
    /// The nodes that have top-down plants.
    top_down: Vec<Handle<Node>>,
    pub saved: SavedCuts,
    /// The disabled foliage: node, position, reach and layers.
    disabled: Vec<(Handle<Node>, Vec3, f32, BitMask, Label)>,
    pub colliders: Colliders,
    materials: TextureMaterials,
    /// The nodes of the actors whose sprites are sorted among top-down plants.
    pub sorted_actors: Vec<Handle<Node>>,
    /// Counts the frames that were drawn, each with all of its cameras.
    frame: u64,
    is_drawing: bool,
    /// Whether a state may have changed a strip's paint, which its script does not have yet.
    has_unwritten: bool,
}

impl World2d {
    pub fn update(
        &mut self,
        found: &Nodes2d,
        nodes: &NodePool,
        actors: &Actors,
        air: &WindSampler,
        dt: f32,
        events: &mut Events,
    ) {
        self.is_drawing = false;
        let place = |&(node, reach, layers): &(&Node, f32, BitMask)| {
            (
                node.handle(),
                node.global_position(),
                reach,
                layers,
                label_of(node, found.origin_shift),
            )
        };
        let has_foliage = |(node, index): CutsKey| {
            index == 0 && nodes.try_borrow(node).is_ok_and(found.has_foliage)
        };
        let has_node = |node: Handle<Node>| nodes.handle_from_index(node.index()) == node;
        // A level may go and come back in one update.
        if found.foliage.iter().map(|it| it.node.handle()).ne(self.foliage.iter().map(|it| *it.0)) {
            for (node, Slot { foliage, .. }) in
                self.foliage.iter_mut().filter(|it| !has_foliage((*it.0, 0)))
            {
                self.saved.put((*node, 0), std::mem::take(&mut foliage.cuts));
            }
        }
        self.saved.sweep(has_foliage, has_node);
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
        let paths = RectIndex::new(paths);

        for Scripted { node, checked, .. } in &found.foliage {
            let handle = node.handle();
            let then = self.saved.now;
            let new = || {
                Slot::new(Foliage::new(
                    node,
                    self.saved.take((handle, 0), || label_of(node, found.origin_shift)),
                ))
            };
            let Slot { rest, foliage } = self.foliage.touch(handle, new);
            if !rest.as_ref().is_some_and(|rest| rest.is_current(node, checked.revision, &paths)) {
                let was_at = foliage.plane;
                foliage.cuts.set_time(then);
                foliage.sync(checked, node, nodes, &self.colliders, &mut self.materials);
                self.has_unwritten |= !foliage.cuts.overrides.is_written();
                for it in std::mem::take(&mut foliage.cuts.deferred) {
                    foliage.cut(
                        &it.cut.mapped(|point| point + node.global_position()),
                        &self.colliders,
                    );
                }
                foliage.sync_actors(actors, &was_at, &self.colliders, dt, events);
                foliage.advance(air, self.frame, found.now, dt);
                *rest = Rest::of(foliage, node, checked.revision, self.frame);
                if let Some(own) = rest.as_ref().map(Rest::depths) {
                    let [low, high] = self.depths.unwrap_or(own);
                    self.depths = Some([low.min(own[0]), high.max(own[1])]);
                }
            }
        }
        self.foliage.sweep(|_, Slot { foliage, .. }| {
            foliage.contacts.end_frame(foliage.node.into(), events);
            if foliage.cuts.label.is_some() {
                self.saved.put((foliage.node, 0), std::mem::take(&mut foliage.cuts));
            }
        });
        self.saved.now = found.now;
        self.materials.forget_unused();
        let top_down = found.foliage.iter().filter(|it| it.checked.settings.is_top_down());
        self.top_down.splice(.., top_down.map(|it| it.node.handle()));
        self.sorted_actors.clear();
        if !self.top_down.is_empty() {
            self.sorted_actors.extend(actors.steps.iter().map(|it| it.id.0));
        }
    }

    /// Queues a cut, relative to each disabled node, until that is enabled.
    fn defer_for_disabled(&mut self, cut: &Cut) {
        let rect = cut.mapped(|it| Vec3::new(it.x, 0.0, it.y)).rect();
        for &(node, position, reach, layers, ref label) in &self.disabled {
            if rect.padded(reach).contains(position.xy()) && share_a_layer(layers, cut.layers) {
                self.saved.get_mut((node, 0), || label.clone()).defer(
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
        let near = self.near(Some(cut.mapped(|it| Vec3::new(it.x, 0.0, it.y)).rect()));
        let harvest = |key| {
            let Slot { rest, foliage } = self.foliage.get_mut(&key)?;
            foliage.cuts.set_time(self.saved.now);
            let plants = Some(foliage.cut(cut, &self.colliders)).filter(|plants| *plants > 0)?;
            *rest = None;
            Some(Harvest {
                field: foliage.node.into(),
                species: SpeciesId::OWN_PLANT,
                name: String::new(),
                plants,
                ripe: plants,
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
    }

    /// The cuts of all foliage, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        self.active()
            .filter(|it| !it.cuts.is_empty())
            .for_each(|it| saved.put((it.node, 0), it.cuts.clone()));
        saved
    }

    /// Wakes the sprites in view, which `rect` bounds, and returns the awake nodes in order.
    pub fn wake_in_view(
        &mut self,
        rect: Option<Rect>,
        frustum: Option<&Frustum>,
        air: &WindSampler,
    ) -> Vec<Handle<Node>> {
        if !self.is_drawing {
            self.is_drawing = true;
            self.frame += 1;
        }
        let mut nodes = self.near(rect);
        nodes.retain(|node| {
            let Some(Slot { rest, foliage }) = self.foliage.get_mut(node) else { return false };
            if rest.take_if(|rest| rest.is_seen(frustum)).is_some() {
                foliage.refresh_wind(air);
            }
            rest.is_none()
        });
        nodes
    }

    /// Notes that a node's own sprite is in view, so that the wind blows on it.
    pub fn show_sprite(&mut self, node: Handle<Node>) {
        if let Some(slot) = self.foliage.get_mut(&node) {
            slot.foliage.show(OWN_SPRITE, self.frame);
        }
    }

    /// Grows a node's plants in a rectangle of its plane, marks them visible, and returns their groups.
    pub fn show_plants(&mut self, node: Handle<Node>, rect: Rect) -> Vec<u32> {
        let Some(Slot { foliage, .. }) = self.foliage.get_mut(&node) else { return Vec::new() };
        let groups: Vec<_> =
            foliage.refresh_near(rect, &self.colliders).filter(|it| *it != OWN_SPRITE).collect();
        groups.iter().for_each(|it| foliage.show(*it, self.frame));
        groups
    }

    pub fn plants_awake(&self) -> usize {
        self.active().flat_map(|foliage| foliage.groups.values()).map(|group| group.awake).sum()
    }

    pub fn bytes(&self) -> usize {
        let foliage: usize = self.foliage.values().map(|slot| slot.foliage.bytes()).sum();
        self.foliage.bytes() + foliage + self.saved.bytes()
    }

    /// The nodes that are awake, or rest in a rectangle, in order.
    fn near(&self, rect: Option<Rect>) -> Vec<Handle<Node>> {
        let is_near = |slot: &Slot| {
            slot.rest.as_ref().is_none_or(|it| rect.is_some_and(|rect| it.rect().overlaps(&rect)))
        };
        let mut nodes: Vec<_> =
            self.foliage.iter().filter(|it| is_near(it.1)).map(|it| *it.0).collect();
        nodes.sort_unstable_by_key(|it| it.index());
        nodes
    }

    pub fn foliage_of(&self, node: Handle<Node>) -> Option<&Foliage> {
        Some(&self.foliage.get(&node)?.foliage)
    }

    fn active(&self) -> impl Iterator<Item = &Foliage> {
        self.foliage.values().filter(|slot| slot.rest.is_none()).map(|slot| &*slot.foliage)
    }
}
