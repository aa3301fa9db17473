//! The paint and the single plants that a game has changed in a field's script, against the level's own.

use super::{change::Change, cuts::Cuts};
use crate::{
    paint::{MapId, PlantEdits, SpeciesPaint},
    settings::{PlantId, SpeciesId},
};
use fyrox_grass_core::paint::{PaintMap, PaintOverlay, PaintPart};
use std::collections::{BTreeMap, BTreeSet};

/// What of a script both an artist and a game can change.
#[derive(Clone, Default)]
pub(crate) struct Authored {
    pub cover: PaintMap,
    pub species: SpeciesPaint,
    pub plants: PlantEdits,
    pub span: f32,
}

impl Authored {
    fn map(&self, map: MapId) -> &PaintMap {
        map.map_or(&self.cover, |it| &self.species.get(it).map)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Overrides {
    pub(super) paint: BTreeMap<MapId, PaintOverlay>,
    /// Painting past a field's edge widens it.
    pub(super) span: Option<f32>,
    /// What the script may not have yet.
    pub(super) unwritten_paint: BTreeSet<(MapId, PaintPart)>,
    pub(super) unwritten_plants: BTreeSet<PlantId>,
}

impl Overrides {
    pub(super) fn parts(&self) -> impl Iterator<Item = (MapId, PaintPart)> + '_ {
        self.paint.iter().flat_map(|(map, overlay)| overlay.parts().map(|it| (*map, it)))
    }

    /// Those that have been painted, and the keys of biomes' paint.
    pub fn species(&self) -> impl Iterator<Item = SpeciesId> + '_ {
        self.paint.keys().flatten().copied()
    }

    pub fn is_written(&self) -> bool {
        self.unwritten_paint.is_empty() && self.unwritten_plants.is_empty()
    }
}

impl Cuts {
    /// Takes up a game's edit, from `then` to `now`, of a script that began as `level`.
    pub fn note_edit(&mut self, level: &Authored, then: &Authored, now: &Authored) {
        let species: BTreeSet<_> = then.species.ids().chain(now.species.ids()).collect();
        for map in [None].into_iter().chain(species.into_iter().map(Some)) {
            let overlay = self.overrides.paint.entry(map).or_default();
            for part in overlay.note(level.map(map), then.map(map), now.map(map)) {
                self.unshared.push((Change::Paint(map, part), part.rect()));
            }
        }
        self.overrides.paint.retain(|_, it| !it.is_empty());
        if now.span > then.span && now.cover != then.cover {
            self.overrides.span = Some(now.span);
            self.unshared.push((Change::Header, None));
        }
        for plant in now.plants.differences(&then.plants) {
            let edit =
                Some(now.plants.edit_of(plant)).filter(|it| *it != level.plants.edit_of(plant));
            let root =
                now.plants.placement(plant).or(then.plants.placement(plant)).map(|it| it.position);
            self.plants.edit(plant, root, |it| it.details.edit = edit.map(Box::new));
        }
    }

    /// Gives a script's paint and plants what they lack.
    pub fn write_overrides(&mut self, level: &Authored, script: &mut Authored) {
        let Overrides { paint, span, unwritten_paint, unwritten_plants } = &mut self.overrides;
        for (map, part) in std::mem::take(unwritten_paint) {
            let own = match map {
                Some(species) => &mut script.species.get_mut(species).map,
                None => &mut script.cover,
            };
            paint.get(&map).unwrap_or(&PaintOverlay::default()).write(part, level.map(map), own);
        }
        for plant in std::mem::take(unwritten_plants) {
            let edit = self.plants.details.get(&plant).and_then(|it| it.edit.as_deref().copied());
            script.plants.set_edit(plant, edit.unwrap_or(level.plants.edit_of(plant)));
        }
        script.span = span.unwrap_or(0.0).max(script.span);
    }

    /// For a script that has just started, and is as the level has it.
    pub(super) fn mark_unwritten(&mut self) {
        self.overrides.unwritten_paint = self.overrides.parts().collect();
        self.overrides.unwritten_plants =
            self.plants.details.iter().filter(|it| it.1.edit.is_some()).map(|it| *it.0).collect();
    }
}
