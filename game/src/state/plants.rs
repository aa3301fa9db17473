//! What has happened in play to single model plants and to sown plots. It is kept by their ids, so it stays with
//! each plant wherever that goes, and reaches no other.

use super::{
    change::{BoundedChange, Change, DirtyList},
    record::{Details, PlantRecord},
};
use crate::settings::{PlantId, RowLink, SpeciesId};
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{
    facet::FacetId,
    layers::{on_tick, tick_of, time_of},
    math::Vec2,
    rect::Rect,
};
use std::collections::{BTreeMap, VecDeque};

/// A reader that has missed more changes than this takes all plants to have changed.
const MAX_CHANGES: usize = 256;

/// What a live prefab does in a plant's place.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Takeover {
    pub hides: bool,
    pub has_collider: bool,
}

#[derive(Clone, Default)]
pub(crate) struct PlantStates {
    /// When each plant was removed, and when each was last cut.
    pub removed: BTreeMap<PlantId, f64>,
    pub cut: BTreeMap<PlantId, f64>,
    /// For plants on sculpted ground: what their slope and altitude allowed before.
    pub pre_sculpt_factors: BTreeMap<PlantId, f32>,
    pub details: BTreeMap<PlantId, Details>,
    /// Where those of all these stand whose ids do not tell.
    pub(super) roots: BTreeMap<PlantId, Vec2>,
    /// By their keys.
    pub(super) rows: BTreeMap<u32, RowLink>,
    /// This and the next are not saved.
    takeovers: BTreeMap<PlantId, Takeover>,
    /// The share of its height that each growing plant has; 0 while a young model shows it.
    pub sizes: FxHashMap<PlantId, f32>,
    /// Rises whenever a plant is removed, restored, cut or resized.
    pub revision: u64,
    /// Likewise, but not for a cut.
    pub removals: u64,
    /// The species and the roots of the last changes, the newest first.
    changes: VecDeque<(SpeciesId, Option<Vec2>)>,
    /// The plants whose records have changed: for the running field, and for the journal.
    pub dirty: DirtyList<PlantId>,
    pub(super) unshared: DirtyList<BoundedChange>,
}

/// Moves the plants of one facet to a new map, and copies those that may stand on any.
fn split_off<T: Clone>(all: &mut BTreeMap<PlantId, T>, facet: FacetId) -> BTreeMap<PlantId, T> {
    let own = all.iter().filter(|it| it.0.facet().is_none_or(|it| it == facet));
    let own = own.map(|(id, value)| (*id, value.clone())).collect();
    all.retain(|id, _| id.facet() != Some(facet));
    own
}

/// Adds the keys of a map that may stand in a range of X.
fn add_keys<T>(all: &BTreeMap<PlantId, T>, xs: [f32; 2], found: &mut Vec<PlantId>) {
    let after = |last: &SpeciesId| {
        let later = all.range(PlantId { species: SpeciesId(last.0.checked_add(1)?), number: 0 }..);
        later.map(|it| it.0.species).next()
    };
    let species = std::iter::successors(all.keys().next().map(|it| it.species), after);
    found.extend(
        species
            .flat_map(|it| PlantId::between(it, xs))
            .flat_map(|it| all.range(it))
            .map(|it| *it.0),
    );
}

/// Returns whether that has changed it.
fn set<T: PartialEq>(all: &mut BTreeMap<PlantId, T>, plant: PlantId, value: Option<T>) -> bool {
    let is_new = all.get(&plant) != value.as_ref();
    match value {
        _ if !is_new => None,
        Some(value) => all.insert(plant, value),
        None => all.remove(&plant),
    };
    is_new
}

impl PlantStates {
    pub fn is_empty(&self) -> bool {
        !self.has_past() && self.rows.is_empty() && self.takeovers.is_empty()
    }

    pub(super) fn has_past(&self) -> bool {
        !(self.removed.is_empty()
            && self.cut.is_empty()
            && self.pre_sculpt_factors.is_empty()
            && self.details.is_empty())
    }

    #[inline]
    pub fn takeover(&self, plant: PlantId) -> Takeover {
        self.takeovers.get(&plant).copied().unwrap_or_default()
    }

    pub fn set_takeover(&mut self, plant: PlantId, root: Option<Vec2>, takeover: Takeover) {
        if set(&mut self.takeovers, plant, Some(takeover).filter(|it| *it != Takeover::default())) {
            self.note(plant, root);
        }
    }

    /// Drops what only a running field has.
    pub(super) fn stop(&mut self) {
        (self.takeovers, self.sizes, self.dirty) = Default::default();
    }

    /// Whether it has been removed, and has not come back as a sapling.
    #[inline]
    pub fn is_removed(&self, plant: PlantId) -> bool {
        self.removed.contains_key(&plant) && !self.sizes.contains_key(&plant)
    }

    /// The share of its uncut height that its own species shows.
    #[inline]
    pub fn size_of(&self, plant: PlantId) -> f32 {
        self.sizes
            .get(&plant)
            .copied()
            .unwrap_or_else(|| f32::from(!self.removed.contains_key(&plant)))
    }

    pub fn set_size(&mut self, plant: PlantId, size: Option<f32>) {
        let earlier = match size {
            Some(size) => self.sizes.insert(plant, size),
            None => self.sizes.remove(&plant),
        };
        if earlier != size {
            self.removals += 1;
            self.note(plant, self.root_of(plant));
        }
    }

    pub fn record(&self, plant: PlantId) -> PlantRecord {
        PlantRecord {
            removed: self.removed.get(&plant).copied().map(tick_of),
            cut: self.cut.get(&plant).copied().map(tick_of),
            pre_sculpt_factor: self.pre_sculpt_factors.get(&plant).copied(),
            root: self.roots.get(&plant).copied(),
            details: self.details.get(&plant).cloned().unwrap_or_default(),
        }
    }

    pub fn set_record(&mut self, plant: PlantId, record: PlantRecord) {
        let (earlier, PlantRecord { removed, cut, pre_sculpt_factor, root, details }) =
            (self.bounds_of(plant), record);
        let details = Some(details).filter(|it| *it != Details::default());
        let has_any = removed.or(cut).is_some() || pre_sculpt_factor.is_some() || details.is_some();
        let is_removal = set(&mut self.removed, plant, removed.map(time_of));
        let is_new = is_removal
            | set(&mut self.cut, plant, cut.map(time_of))
            | set(&mut self.pre_sculpt_factors, plant, pre_sculpt_factor)
            | set(&mut self.details, plant, details);
        if set(&mut self.roots, plant, root.filter(|_| has_any)) | is_new {
            self.removals += u64::from(is_removal);
            self.note(plant, root.or(plant.scattered_at()));
            self.dirty.push(plant);
            let bounds = earlier.into_iter().chain(self.bounds_of(plant)).reduce(Rect::union);
            self.unshared.push((Change::Plant(plant), bounds));
        }
    }

    /// Changes a plant's record. `root` is where it stands, if that is known.
    pub fn edit(
        &mut self,
        plant: PlantId,
        root: Option<Vec2>,
        change: impl FnOnce(&mut PlantRecord),
    ) {
        let mut record = self.record(plant);
        change(&mut record);
        let is_moved =
            |root: &Vec2| plant.scattered_at().is_none_or(|it| (it - root).amax() > 0.01);
        record.root = root.filter(is_moved).or(record.root);
        self.set_record(plant, record);
    }

    pub fn remove(&mut self, plant: PlantId, root: Option<Vec2>, now: f64) {
        if !self.is_removed(plant) {
            self.sizes.remove(&plant);
            self.edit(plant, root, |it| {
                (it.removed, it.details.growth, it.details.values) =
                    (Some(tick_of(now)), None, Vec::new());
            });
        }
    }

    /// Returns whether it had been removed.
    pub fn restore(&mut self, plant: PlantId, root: Option<Vec2>) -> bool {
        let was_removed = self.is_removed(plant);
        if was_removed {
            self.edit(plant, root, |it| (it.removed, it.details.growth) = (None, None));
        }
        was_removed
    }

    pub fn set_cut(&mut self, plant: PlantId, root: Vec2, now: f64) {
        self.edit(plant, Some(root), |it| it.cut = Some(tick_of(now)));
    }

    /// Forgets a plant's past, so that a new one with its id is whole.
    pub fn forget(&mut self, plant: PlantId) {
        self.edit(plant, None, |it| {
            (it.removed, it.cut) = (None, None);
            it.details = Details { edit: it.details.edit.take(), ..Default::default() };
        });
    }

    /// Drops the cuts made before `time`. Every copy of the state does so by itself.
    pub(super) fn forget_cuts_before(&mut self, time: f64) {
        self.cut.retain(|_, cut_at| *cut_at >= time);
        let Self { removed, cut, details, roots, .. } = self;
        roots.retain(|id, _| {
            removed.contains_key(id) || cut.contains_key(id) || details.contains_key(id)
        });
    }

    /// Makes all its removals and cuts this many seconds later.
    pub(super) fn delay(&mut self, seconds: f64) {
        self.removed
            .values_mut()
            .chain(self.cut.values_mut())
            .for_each(|it| *it = on_tick(*it + seconds));
    }

    /// Has everything that shows its plants look again, as after the clock was set back.
    pub(super) fn touch_all(&mut self) {
        (self.revision, self.removals, self.changes) =
            (self.revision + 1, self.removals + 1, VecDeque::new());
        self.ids().into_iter().for_each(|it| self.dirty.push(it));
    }

    /// Has the running field look at a species' plants again.
    pub fn touch_species(&mut self, species: SpeciesId) {
        self.ids_of(species).into_iter().for_each(|it| self.dirty.push(it));
    }

    /// The plants that have records, in order.
    pub fn ids(&self) -> Vec<PlantId> {
        self.ids_in(Rect::EVERYWHERE)
    }

    /// Those of one species, which may come twice.
    pub fn ids_of(&self, species: SpeciesId) -> Vec<PlantId> {
        let all = || PlantId::all(species);
        let timed = self.removed.range(all()).chain(self.cut.range(all())).map(|it| *it.0);
        timed.chain(self.details.range(all()).map(|it| *it.0)).collect()
    }

    /// Those that stand in an area, and some others, in order.
    pub fn ids_in(&self, rect: Rect) -> Vec<PlantId> {
        let (xs, mut found) =
            ([rect.min.x, rect.max.x], Vec::from_iter(self.roots.keys().copied()));
        add_keys(&self.removed, xs, &mut found);
        add_keys(&self.cut, xs, &mut found);
        add_keys(&self.pre_sculpt_factors, xs, &mut found);
        add_keys(&self.details, xs, &mut found);
        found.sort();
        found.dedup();
        found
    }

    pub fn root_of(&self, plant: PlantId) -> Option<Vec2> {
        self.roots.get(&plant).copied().or(plant.scattered_at())
    }

    /// Its root, or all of a plot.
    pub fn bounds_of(&self, plant: PlantId) -> Option<Rect> {
        let plot = plant.is_sown().then(|| self.details.get(&plant)?.plot.as_ref()).flatten();
        plot.map(|it| it.rect()).or(self.root_of(plant).map(Rect::at))
    }

    /// The species and the roots of the changes since a revision; `None` if there have been too many.
    pub fn changes_since(
        &self,
        revision: u64,
    ) -> Option<impl Iterator<Item = &(SpeciesId, Option<Vec2>)>> {
        let missed =
            self.revision.checked_sub(revision).filter(|it| *it <= self.changes.len() as u64)?;
        Some(self.changes.iter().take(missed as usize))
    }

    /// Whether a plant of a species that is rooted in an area may have changed since a revision.
    pub fn is_changed_since(&self, revision: u64, species: SpeciesId, rect: Rect) -> bool {
        let is_within = |(own, root): &(SpeciesId, Option<Vec2>)| {
            *own == species && root.is_none_or(|it| rect.padded(0.01).contains(it))
        };
        self.changes_since(revision).is_none_or(|mut it| it.any(is_within))
    }

    fn note(&mut self, plant: PlantId, root: Option<Vec2>) {
        self.revision += 1;
        self.changes.truncate(MAX_CHANGES - 1);
        self.changes.push_front((plant.species, root));
    }

    pub(super) fn take_facet(&mut self, facet: FacetId) -> Self {
        Self {
            removed: split_off(&mut self.removed, facet),
            cut: split_off(&mut self.cut, facet),
            pre_sculpt_factors: split_off(&mut self.pre_sculpt_factors, facet),
            details: split_off(&mut self.details, facet),
            roots: split_off(&mut self.roots, facet),
            rows: self.rows.clone(),
            ..Default::default()
        }
    }

    pub(super) fn add_facet(&mut self, own: &Self) {
        self.removed.extend(&own.removed);
        self.pre_sculpt_factors.extend(&own.pre_sculpt_factors);
        self.details.extend(own.details.iter().map(|(id, it)| (*id, it.clone())));
        self.roots.extend(&own.roots);
        self.rows.extend(&own.rows);
        for (plant, time) in &own.cut {
            self.cut.entry(*plant).and_modify(|it| *it = it.max(*time)).or_insert(*time);
        }
    }

    pub fn bytes(&self) -> usize {
        let small =
            self.removed.len() + self.cut.len() + self.pre_sculpt_factors.len() + self.roots.len();
        32 * (small + self.sizes.capacity() + self.changes.capacity())
            + self.details.len() * (64 + size_of::<Details>())
    }
}
