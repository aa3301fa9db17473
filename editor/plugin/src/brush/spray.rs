//! A stroke that adds single plants under the brush, or thins out those that stand there.

use super::picked::{model_species, sapling};
use crate::{
    commands::{Change, FieldCommand},
    mix::{Outcome, GONE},
    pointer::Pointer,
    target::Target,
};
use fyrox::{
    core::{
        algebra::{Vector2, Vector3},
        pool::Handle,
    },
    fxhash::hash64,
    rand::{random, thread_rng, Rng},
    scene::{graph::Graph, Scene, SceneContainer},
};
use fyrox_grass::{
    Brush, FieldId, GrassField, GrassScene, PlantFilter, PlantId, PlantPlacement, SpeciesId,
};
use std::f32::consts::TAU;

/// A stroke of full strength thins out this share of the plants.
const THINNED: f32 = 0.5;

/// Plants with no spacing of their own keep this share of their height apart.
const SPACING_BY_HEIGHT: f32 = 0.5;

/// Bounds the time of one dab.
const MAX_TRIES: f32 = 200.0;

pub(super) struct Spray {
    scene: Handle<Scene>,
    field: FieldId,
    before: Box<GrassField>,
    species: SpeciesId,
    brush: Brush,
    thins: bool,
    /// Decides which plants it thins out, so that passing again takes no more.
    seed: u64,
    last_dab: Option<Vector3<f32>>,
    /// The running field shows these only after its next update.
    recent: Vec<Vector3<f32>>,
}

impl Spray {
    pub fn new(
        scenes: &SceneContainer,
        field: FieldId,
        pointer: &Pointer,
        species: Option<SpeciesId>,
        brush: Brush,
        thins: bool,
    ) -> Outcome<Self> {
        let graph = &scenes[pointer.scene].graph;
        let species = model_species(
            &GrassScene::find(graph).and_then(|it| it.field(field)).ok_or(GONE)?,
            species,
        )?
        .id();
        let before = Box::new(field.get(graph).ok_or(GONE)?.clone());
        Ok(Self {
            scene: pointer.scene,
            field,
            before,
            species,
            brush,
            thins,
            seed: random(),
            last_dab: None,
            recent: Vec::new(),
        })
    }

    pub fn follow(&mut self, scenes: &mut SceneContainer, pointer: &Pointer) -> Outcome {
        let graph = &mut scenes.try_get_mut(self.scene)?.graph;
        let hit = Target::Field(self.field).hit(graph, &pointer.ray(graph, Vector2::zeros()));
        let is_apart = |at: &Vector3<f32>| {
            self.last_dab.is_none_or(|it| (it - at).norm() > self.brush.size / 4.0)
        };
        let Some(at) = hit.filter(is_apart) else { return Ok(()) };
        self.last_dab = Some(at);
        let (added, thinned) = self.dab(graph, at)?;
        if added.len() + thinned.len() > 0 {
            let edits = &mut self.field.get_mut(graph).ok_or(GONE)?.plants;
            thinned.into_iter().try_for_each(|it| edits.delete(it))?;
            added.into_iter().try_for_each(|it| edits.place(self.species, it).map(drop))?;
        }
        Ok(())
    }

    /// Adds plants by dart throwing.
    fn dab(
        &mut self,
        graph: &Graph,
        centre: Vector3<f32>,
    ) -> Outcome<(Vec<PlantPlacement>, Vec<PlantId>)> {
        let grass = GrassScene::find(graph).ok_or(GONE)?;
        let view = grass.field(self.field).ok_or(GONE)?;
        let (species, radius, strength) =
            (model_species(&view, Some(self.species))?, self.brush.size / 2.0, self.brush.strength);
        let spacing =
            species.spacing.max(SPACING_BY_HEIGHT * species.height.max) / strength.max(0.01).sqrt();
        let reach = radius + if self.thins { 0.0 } else { spacing };
        let mut near = grass.plants_matching(
            centre,
            reach.min(256.0),
            &PlantFilter::of_species(vec![self.species]),
        )?;
        near.retain(|it| it.field == self.field);
        if self.thins {
            let is_chosen = |id: &PlantId| {
                f32::from((hash64(&(hash64(&(self.seed, id)), id)) >> 48) as u16)
                    < THINNED * strength * 65536.0
            };
            return Ok((Vec::new(), near.iter().map(|it| it.id).filter(is_chosen).collect()));
        }
        self.recent.retain(|it| (it - centre).norm() < reach);
        let (mut added, mut random) = (Vec::new(), thread_rng());
        let ring = Target::Field(self.field).ring(graph, centre, radius);
        for _ in 0..(TAU * (radius / spacing).powi(2)).min(MAX_TRIES).ceil() as u32 {
            let corner = random.gen_range(0..ring.len());
            let rim = ring[corner].lerp(&ring[(corner + 1) % ring.len()], random.gen());
            let at = centre.lerp(&rim, random.gen::<f32>().sqrt());
            let apart = |it: &Vector3<f32>| {
                if view.surface().is_some() {
                    (it - at).norm()
                } else {
                    (it - at).xz().norm()
                }
            };
            if near.iter().map(|it| &it.root).chain(&self.recent).all(|it| apart(it) >= spacing) {
                added.extend(sapling(&view, *self.before.span, species, at));
                self.recent.push(at);
            }
        }
        Ok((added, Vec::new()))
    }

    pub fn finish(self, scenes: &SceneContainer) -> Option<FieldCommand> {
        let is_changed =
            self.field.get(&scenes.try_get(self.scene).ok()?.graph)?.plants != self.before.plants;
        let step = if self.thins { "Thin Plants" } else { "Spray Plants" };
        FieldCommand::new(
            step,
            Vec::from_iter(is_changed.then_some(Change::Settings(self.field, self.before))),
        )
    }
}
