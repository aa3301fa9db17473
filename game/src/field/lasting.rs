//! A running field's side of saving and sharing: its label, its clock, and taking up a state that was applied.

use super::{facet::Facet, Field, FieldSettings};
use crate::{
    settings::{BiomeId, FieldId, FieldKey, PlantId, SpeciesId},
    state::{Authored, Change, FacetCuts, FieldCuts, Label, PlanFrame, PlantStates},
};
use fyrox::{core::algebra::Vector2, scene::node::Node};
use fyrox_grass_core::math::Vec3;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A grid's tiles may be centred on whole or half tiles. Rounding turns this far between, where neither lies.
const TILE_ROUNDING: f32 = 0.37;

/// Something of a state that the level has no place for, from [`GrassScene::misfits`](crate::GrassScene::misfits).
/// It is kept, and shows again if the level is changed back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Misfit {
    /// A field that is not loaded, or is gone from the level.
    Field {
        /// Its key.
        key: FieldKey,
        /// Its node's name, or its State Name.
        name: String,
    },
    /// A species that has plants or paint in the state, and that its field lacks.
    Species(FieldId, SpeciesId),
    /// A plant that was felled, sown or given values, and does not grow there.
    Plant(FieldId, PlantId),
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field { name, .. } => write!(f, "The grass field \"{name}\" is not there."),
            Self::Species(field, id) => {
                write!(f, "The grass field on node {} has no species {:08x}.", field.node, id.0)
            }
            Self::Plant(field, id) => write!(
                f,
                "The plant {:x}_{:x} does not grow in the grass field on node {}.",
                id.species.0, id.number, field.node
            ),
        }
    }
}

impl FieldSettings {
    /// `shift` is how far the game has moved its nodes.
    pub fn label(&self, node: &Node, identity: u32, shift: Vector2<f64>) -> Label {
        let placement = &self.site.placement;
        let frame = PlanFrame::new(
            &placement.frame(&self.mount.map_or(node.global_transform(), |it| it.node_transform)),
            shift,
        );
        let is_fixed = frame.is_level() && !placement.is_surface();
        Label {
            span: self.site.span,
            seed: self.site.seed,
            is_fixed,
            ..Label::new(node.name(), &self.state_name, identity, frame, false)
        }
    }

    pub(super) fn authored(&self) -> Authored {
        Authored {
            cover: self.cover.clone(),
            species: self.species_paint.clone(),
            plants: self.plants.clone(),
            span: self.site.span,
        }
    }
}

impl Field {
    pub fn label(&self) -> Option<&Label> {
        self.facets[0].site.cuts.label.as_ref()
    }

    pub fn state(&mut self) -> FieldCuts<'_> {
        let facets = self.facets.iter_mut();
        FieldCuts(
            facets
                .map(|it| FacetCuts {
                    id: it.id,
                    cuts: &mut it.site.cuts,
                    trails: Some(&mut it.site.trails),
                })
                .collect(),
        )
    }

    /// Call after an edit or a move. Returns its place in its grid, if it is a tile.
    pub(super) fn sync_label(
        &mut self,
        settings: &FieldSettings,
        shift: Vector2<f64>,
        is_game: bool,
    ) -> Option<[i32; 2]> {
        let (site, frame, cuts) =
            (&settings.site, PlanFrame::new(&self.to_world, shift), &mut self.facets[0].site.cuts);
        let label = cuts.label.as_mut()?;
        let is_fixed =
            label.is_fixed && label.frame.is_like(&frame) && !site.placement.is_surface();
        // A game's tile keeps its plants wherever it is moved.
        let origin = if is_game { label.frame.origin } else { frame.origin };
        if (label.is_fixed, label.span, label.seed) != (is_fixed, site.span, site.seed) {
            (label.is_fixed, label.span, label.seed) = (is_fixed, site.span, site.seed);
            cuts.note(Change::All);
        }
        self.is_turned = frame.is_turned();
        let is_tile = *site.placement.is_tile && !site.placement.is_surface();
        is_tile.then(|| {
            origin.map(|it| (it / (2.0 * site.span) + TILE_ROUNDING).floor() as i32).into()
        })
    }

    /// Whether a state has changed its paint or its single plants, and its script does not have that yet.
    pub fn has_unwritten(&self) -> bool {
        self.level.is_some() && !self.facets[0].site.cuts.overrides.is_written()
    }

    pub fn write_overrides(&mut self, script: &mut Authored) {
        if let Some(level) = &self.level {
            let earlier = script.clone();
            self.facets[0].site.cuts.write_overrides(level, script);
            // The state has what this paint has replanted.
            self.paint
                .take_if(|_| script.cover != earlier.cover || script.species != earlier.species);
        }
    }

    /// Moves its clock outside an update.
    pub fn set_time(&mut self, now: f64) {
        for facet in &mut self.facets {
            let seconds = now - facet.site.now();
            if seconds < 0.0 {
                let tiles = if seconds < -60.0 {
                    Default::default()
                } else {
                    facet.site.trails.finished_tiles()
                };
                facet.site.trails.restart(tiles);
            }
            facet.is_idle = false;
            facet.age(now, seconds.abs() as f32);
            facet.age_trails();
        }
    }

    /// Call after its state or its clock has been changed from outside.
    pub fn take_up_state(&mut self) {
        if std::mem::take(&mut self.facets[0].site.cuts.applied.has_deferred) {
            self.deferred_for = None;
        }
        self.facets.iter_mut().for_each(Facet::take_up_state);
    }

    /// The crops that have ripened since the last call, with their places in world space.
    pub fn take_ripened(&mut self, mut visit: impl FnMut(PlantId, Vec3)) {
        for facet in self.facets.iter_mut().filter(|it| !it.growing.ripened.is_empty()) {
            std::mem::take(&mut facet.growing.ripened)
                .into_iter()
                .for_each(|(id, root)| visit(id, facet.on_ground(root)));
        }
    }

    pub fn misfits(&self, found: &mut Vec<Misfit>) {
        let mut ids: Vec<_> = self.facets.iter().flat_map(|it| it.site.cuts.plants.ids()).collect();
        ids.sort();
        ids.dedup();
        let (top, mut species) = (&self.facets[0], Vec::from_iter(ids.iter().map(|it| it.species)));
        let is_layer = |id| {
            id == BiomeId::BASE.paint_id()
                || top.site.settings.biome_layers.iter().any(|it| it.id.paint_id() == id)
        };
        species.extend(top.site.cuts.overrides.species().filter(|it| !is_layer(*it)));
        species.sort();
        species.dedup();
        species.retain(|id| top.populations.iter().all(|it| it.id != *id));
        let is_wanted = |id: &PlantId| {
            let states = self.facets.iter().map(|it| &it.site.cuts.plants);
            let has_past = |it: &PlantStates| {
                it.removed.contains_key(id)
                    || it.details.get(id).is_some_and(|it| it.edit.is_none() && it.plot.is_none())
            };
            let is_stump = top
                .populations
                .iter()
                .any(|it| it.id == id.species && it.species.parent() != it.id);
            !is_stump
                && species.binary_search(&id.species).is_err()
                && states.into_iter().any(has_past)
        };
        let lost =
            ids.iter().copied().filter(is_wanted).filter(|it| self.resting_plant(*it).is_none());
        found.extend(
            species
                .iter()
                .map(|it| Misfit::Species(self.id, *it))
                .chain(lost.map(|it| Misfit::Plant(self.id, it))),
        );
    }
}

impl Facet {
    fn take_up_state(&mut self) {
        let cuts = &mut self.site.cuts;
        if std::mem::take(&mut cuts.applied.has_paces) {
            let known = cuts.known_species();
            for population in &mut self.populations {
                // What the level has gained since was never cut.
                if !population.species.is_model() && !known.contains(&population.id) {
                    cuts.spare_all(population.id);
                }
                population.regrowth = cuts.regrowth(population.id, &population.species.cutting);
            }
        }
        self.is_idle = false;
        self.sync_growth();
    }
}
