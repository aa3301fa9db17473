//! One field's state, whether it runs or not, and the things of it that a region or some changes name.

use super::{
    change::{BoundedChange, Change},
    cuts::{Cuts, FACET_STRIDE},
    label::Label,
    region::Region,
};
use crate::{
    paint::MapId,
    settings::{FieldKey, PlantId},
};
use fyrox_grass_core::{
    facet::FacetId,
    fire::Burns,
    layers::{Texel, Timestamp, Trails},
    paint::PaintPart,
    rect::Rect,
};
use smallvec::{smallvec, SmallVec};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct FacetCuts<'a> {
    pub id: FacetId,
    pub cuts: &'a mut Cuts,
    /// `None` unless it runs.
    pub trails: Option<&'a mut Trails>,
}

/// The first is the top facet, which has the label, and the cuts of the facets that are not listed.
pub(crate) struct FieldCuts<'a>(pub SmallVec<[FacetCuts<'a>; 1]>);

/// Some things of a field, by name.
#[derive(Default)]
pub(super) struct Items {
    pub has_header: bool,
    /// The keys of tiles of cuts, and of spared texels, each in its facet's own space.
    pub tiles: BTreeMap<FacetId, Vec<[i32; 2]>>,
    pub spared: BTreeMap<FacetId, BTreeSet<[i32; 2]>>,
    pub burns: BTreeMap<FacetId, Vec<[i32; 2]>>,
    /// The cuts and burns of those tiles that are meant; `None` for all.
    pub ticks: Option<BTreeSet<i64>>,
    /// Whether plants with no past are listed too, since they may have had one.
    pub lists_untouched: bool,
    /// In order.
    pub plants: Vec<PlantId>,
    pub paint: BTreeSet<(MapId, PaintPart)>,
}

/// The facet that a tile of a facet's cuts belongs to, and its key there.
pub(super) fn split_key(own: FacetId, [x, z]: [i32; 2]) -> (FacetId, [i32; 2]) {
    let other = (z + FACET_STRIDE / 2).div_euclid(FACET_STRIDE);
    (FacetId(own.0.wrapping_add(other as u8)), [x, z - other * FACET_STRIDE])
}

impl Items {
    pub fn of_changes(changes: impl IntoIterator<Item = Change>) -> Self {
        let mut items =
            Self { ticks: Some(BTreeSet::new()), lists_untouched: true, ..Default::default() };
        for change in changes {
            match change {
                Change::All | Change::Header => items.has_header = true,
                Change::Cut(facet, tick, [first, last]) => {
                    let keys = (first[1]..=last[1])
                        .flat_map(|z| (first[0]..=last[0]).map(move |x| [x, z]));
                    items.tiles.entry(facet).or_default().extend(keys);
                    items.ticks.get_or_insert_default().insert(tick);
                }
                Change::Spared(facet, key) => {
                    _ = items.spared.entry(facet).or_default().insert(key)
                }
                Change::Burn(facet, tick, key) => {
                    items.burns.entry(facet).or_default().push(key);
                    items.ticks.get_or_insert_default().insert(tick);
                }
                Change::Plant(plant) => items.plants.push(plant),
                Change::Paint(map, part) => _ = items.paint.insert((map, part)),
            }
        }
        items.plants.sort();
        items.plants.dedup();
        items
    }
}

impl<'a> FieldCuts<'a> {
    pub fn stopped(cuts: &'a mut Cuts) -> Self {
        Self(smallvec![FacetCuts { id: FacetId::TOP, cuts, trails: None }])
    }

    pub fn top(&self) -> &Cuts {
        self.0[0].cuts
    }

    pub fn label(&self) -> &Label {
        static NONE: std::sync::LazyLock<Label> = std::sync::LazyLock::new(Label::default);
        self.top().label.as_ref().unwrap_or(&NONE)
    }

    pub fn key(&self) -> FieldKey {
        self.label().key
    }

    pub fn is_running(&self) -> bool {
        self.0[0].trails.is_some()
    }

    pub fn has_past(&self) -> bool {
        self.0.iter().any(|it| it.cuts.has_past())
    }

    /// The index of what holds a facet's tiles, and how many tiles further along Z they lie there.
    pub(super) fn holder_of(&self, facet: FacetId) -> (usize, i32) {
        self.0
            .iter()
            .position(|it| it.id == facet)
            .map_or((0, i32::from(facet.0) * FACET_STRIDE), |at| (at, 0))
    }

    /// What has changed since the last call.
    pub fn take_changes(&mut self) -> Vec<BoundedChange> {
        let mut all = Vec::new();
        for FacetCuts { id, cuts, .. } in &mut self.0 {
            if cuts.unshared.is_clean() && cuts.plants.unshared.is_clean() {
                continue;
            }
            let (Some(own), Some(plants)) = (cuts.unshared.take(), cuts.plants.unshared.take())
            else {
                all.push((Change::All, None));
                continue;
            };
            let on_facet = |change| match change {
                Change::Cut(_, tick, tiles) => Change::Cut(*id, tick, tiles),
                Change::Spared(_, key) => {
                    let (facet, key) = split_key(*id, key);
                    Change::Spared(facet, key)
                }
                Change::Burn(_, tick, key) => {
                    let (facet, key) = split_key(*id, key);
                    Change::Burn(facet, tick, key)
                }
                other => other,
            };
            all.extend(
                own.into_iter().map(|(change, bounds)| (on_facet(change), bounds)).chain(plants),
            );
        }
        all
    }

    /// Whether its changes have ever been taken.
    pub fn is_followed(&self) -> bool {
        self.top().unshared.is_kept()
    }

    /// `None` if the region is elsewhere.
    pub(super) fn items_in(&self, region: &Region) -> Option<Items> {
        let label = self.label();
        let bounds = region.bounds_in(label)?;
        let has_header = matches!(region, Region::Centred(_)) || region.has(label, None);
        let mut items = Items { has_header, ..Default::default() };
        for FacetCuts { id, cuts, .. } in &self.0 {
            let is_in = |(_, key): &(FacetId, [i32; 2])| {
                region.has(label, Some(Timestamp::tile_rect(*key)))
            };
            let tiles = if bounds == Rect::EVERYWHERE {
                cuts.tiles.keys().collect()
            } else {
                cuts.tiles.keys_in(bounds)
            };
            for (facet, key) in tiles.into_iter().map(|it| split_key(*id, it)).filter(is_in) {
                items.tiles.entry(facet).or_default().push(key);
            }
            for (facet, key) in cuts.spared.tiles.keys().map(|it| split_key(*id, *it)).filter(is_in)
            {
                items.spared.entry(facet).or_default().insert(key);
            }
            for (facet, key) in cuts.burns.tiles.keys().map(|it| split_key(*id, it)) {
                if region.has(label, Some(Burns::tile_rect(key))) {
                    items.burns.entry(facet).or_default().push(key);
                }
            }
            let plants = cuts.plants.ids_in(bounds).into_iter();
            items.plants.extend(plants.filter(|it| region.has(label, cuts.plants.bounds_of(*it))));
        }
        items.plants.sort();
        items.plants.dedup();
        items.paint =
            self.top().overrides.parts().filter(|it| region.has(label, it.1.rect())).collect();
        Some(items)
    }
}
