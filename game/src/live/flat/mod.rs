//! The 2D side of a scene: its foliage and its ripples.

mod bed;
mod brushing;
mod posing;
mod ripples;
mod view;

pub use view::{FoliageView, Plant2d};

use super::{crowd::Crowd, outcome::Outcome, saved_cuts::SavedCuts};
use crate::{
    motion::Wind,
    render::{Drawn, Sprites, TextureMaterials},
    surface::Colliders,
    Cut, Foliage2d, GroundRipple,
};
use bed::Bed;
use fyrox::{
    core::pool::Handle,
    renderer::bundle::RenderContext,
    scene::{dim2::collider::Collider, graph::NodePool, node::Node},
};
use ripples::Ripples;
use std::collections::BTreeMap;

/// The enabled nodes that matter in 2D.
#[derive(Default)]
pub(super) struct FlatNodes<'a> {
    pub foliage: Vec<(&'a Foliage2d, &'a Node)>,
    pub ripples: Vec<(&'a GroundRipple, &'a Node)>,
    pub colliders: Vec<&'a Collider>,
}

#[derive(Default)]
pub(super) struct Flat {
    pub beds: BTreeMap<Handle<Node>, Bed>,
    pub ripples: Ripples,
    pub saved: SavedCuts,
    pub colliders: Colliders,
    materials: TextureMaterials,
    sprites: Sprites,
    /// Counts the frames that were drawn, each with all of its cameras.
    frame: u64,
    is_drawing: bool,
}

impl Flat {
    pub fn update(
        &mut self,
        found: &FlatNodes,
        nodes: &NodePool,
        crowd: &Crowd,
        wind: &Wind,
        dt: f32,
        outcome: &mut Outcome,
    ) {
        self.is_drawing = false;
        let needs_ground =
            !found.ripples.is_empty() || found.foliage.iter().any(|(script, _)| *script.count > 0);
        let colliders = if needs_ground { &found.colliders[..] } else { &[] };
        self.colliders.update(colliders, nodes, outcome.is_game());
        self.ripples.update(&found.ripples, crowd, &self.colliders, dt);

        for (script, node) in &found.foliage {
            let bed = self.beds.entry(node.handle()).or_insert_with(|| {
                Bed::new(
                    node,
                    self.saved.by_field.remove(&node.handle().into()).unwrap_or_default(),
                )
            });
            let was_at = bed.plane;
            bed.follow(script, node, nodes, &self.colliders, &mut self.materials);
            bed.follow_actors(crowd, &was_at, &self.colliders, dt, outcome);
            bed.advance(wind, self.frame, dt);
        }
        self.beds.retain(|node, bed| {
            if !bed.is_present {
                outcome.tell_left((*node).into(), bed.inside.drain());
                self.saved.by_field.insert((*node).into(), std::mem::take(&mut bed.cuts));
            }
            std::mem::take(&mut bed.is_present)
        });
        let exists = |node| nodes.try_borrow(node).is_ok_and(|node| node.has_script::<Foliage2d>());
        self.saved.by_field.retain(|id, cuts| !cuts.stamps.is_empty() && exists(id.node));
        self.materials.forget_unused();
    }

    /// `cut` must be within its limits. Returns how many plants fell.
    pub fn cut(&mut self, cut: &Cut) -> u64 {
        self.beds.values_mut().map(|bed| bed.cut(cut, &self.colliders)).sum()
    }

    /// The cuts of all foliage, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        saved.by_field.extend(self.beds.iter().map(|(id, bed)| ((*id).into(), bed.cuts.clone())));
        saved
    }

    pub fn draw(&mut self, ctx: &mut RenderContext, drawn: &mut Drawn) {
        self.frame += u64::from(!std::mem::replace(&mut self.is_drawing, true));
        let materials = &mut self.sprites.materials;
        materials.clear();
        for picture in self.beds.values().flat_map(|bed| &bed.pictures) {
            if !materials.contains(&picture.material.key()) {
                materials.push(picture.material.key());
            }
        }
        for bed in self.beds.values_mut() {
            drawn.plants_2d += bed.draw(self.frame, &self.colliders, &mut self.sprites, ctx);
        }
        drawn.pass.draw_calls += self.sprites.finish(ctx);
    }

    pub fn plants_awake(&self) -> usize {
        self.beds.values().flat_map(|bed| bed.patches.values()).map(|patch| patch.awake).sum()
    }

    pub fn bytes(&self) -> usize {
        self.sprites.bytes() + self.beds.values().map(Bed::bytes).sum::<usize>()
    }
}
