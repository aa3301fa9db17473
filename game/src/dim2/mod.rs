//! The 2D side of a scene: its foliage and its ripples.

mod air;
mod colliders;
mod drawing;
mod floors;
mod foliage;
mod pictures;
mod quad;
mod ripple_pass;
mod ripples;
mod settings;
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
    interaction::{Actors, Cut, Events},
    math::Vec3,
    render::CameraStats,
    settings::{RippleSettings, Scripted, SpeciesId},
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
use ripples::Ripples;
use sprites::Sprites;
use std::collections::BTreeMap;

/// The enabled nodes that matter in 2D.
#[derive(Default)]
pub(crate) struct Nodes2d<'a> {
    pub foliage: Vec<Scripted<'a, FoliageSettings>>,
    pub ripples: Vec<Scripted<'a, RippleSettings>>,
    pub colliders: Vec<&'a Collider>,
}

#[derive(Default)]
pub(crate) struct World2d {
    pub foliage: BTreeMap<Handle<Node>, Foliage>,
    pub ripples: Ripples,
    pub saved: SavedCuts,
    pub colliders: Colliders,
    materials: TextureMaterials,
    sprites: Sprites,
    /// Counts the frames that were drawn, each with all of its cameras.
    frame: u64,
    is_drawing: bool,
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

        for Scripted { node, checked, .. } in &found.foliage {
            let foliage = self
                .foliage
                .entry(node.handle())
                .or_insert_with(|| Foliage::new(node, self.saved.take((node.handle(), 0))));
            let was_at = foliage.plane;
            foliage.follow(checked, node, nodes, &self.colliders, &mut self.materials);
            foliage.follow_actors(actors, &was_at, &self.colliders, dt, events);
            foliage.advance(air, self.frame, dt);
        }
        self.foliage.retain(|node, foliage| {
            if !foliage.is_present {
                foliage.contacts.end_frame((*node).into(), events);
                self.saved.put((*node, 0), std::mem::take(&mut foliage.cuts));
            }
            std::mem::take(&mut foliage.is_present)
        });
        self.materials.forget_unused();
    }

    /// `cut` must be within its limits. Returns what fell from each node.
    pub fn cut(&mut self, cut: &Cut) -> Vec<Harvest> {
        let harvest = |foliage: &mut Foliage| Harvest {
            field: foliage.node.into(),
            species: SpeciesId::FIRST,
            name: String::new(),
            plants: foliage.cut(cut, &self.colliders),
        };
        self.foliage.values_mut().map(harvest).filter(|harvest| harvest.plants > 0).collect()
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.foliage.values_mut().for_each(|foliage| foliage.plane.origin += offset.xy());
        self.ripples.waves.iter_mut().for_each(|wave| wave.impact += offset);
    }

    /// The cuts of all foliage, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        self.foliage.iter().for_each(|(node, it)| saved.put((*node, 0), it.cuts.clone()));
        saved
    }

    pub fn draw(&mut self, ctx: &mut RenderContext, stats: &mut CameraStats) {
        self.frame += u64::from(!std::mem::replace(&mut self.is_drawing, true));
        let materials = &mut self.sprites.materials;
        materials.clear();
        for picture in self.foliage.values().flat_map(|foliage| &foliage.pictures) {
            if !materials.contains(&picture.material.key()) {
                materials.push(picture.material.key());
            }
        }
        for foliage in self.foliage.values_mut() {
            stats.plants_2d += foliage.draw(self.frame, &self.colliders, &mut self.sprites, ctx);
        }
        stats.draw_calls += self.sprites.finish(ctx);
    }

    pub fn plants_awake(&self) -> usize {
        self.foliage
            .values()
            .flat_map(|foliage| foliage.groups.values())
            .map(|group| group.awake)
            .sum()
    }

    pub fn bytes(&self) -> usize {
        self.sprites.bytes() + self.foliage.values().map(Foliage::bytes).sum::<usize>()
    }
}
