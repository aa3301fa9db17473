//! The areas that act on a site: what they do at a point, and where that changes when they do.

mod placed;

use crate::{
    engine::ChangeTracker,
    ground::Surface,
    settings::{AreaEffect, AreaSettings, BiomeId, PlantId, RowLink, Species, SpeciesId},
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4, Vector4},
        pool::Handle,
        uuid::Uuid,
    },
    fxhash::FxBuildHasher,
    scene::node::Node,
};
use fyrox_grass_core::{
    facet::FacetId,
    habitat::EDGE_REACH,
    math::{lerp, Vec2, Vec3},
    rect::Rect,
    spatial::RectIndex,
};
use indexmap::IndexMap;
use placed::{PlacedArea, Row};
use smallvec::SmallVec;
use std::sync::Arc;

/// Past this many changed rectangles, neighbours in the list are joined.
const MAX_CHANGES: usize = 256;

/// A node, and an index into its areas.
pub(crate) type AreaKey = (Handle<Node>, usize);

pub(crate) struct SceneArea {
    pub key: AreaKey,
    pub name: String,
    /// As [`RowLink::instance`].
    pub instance: Uuid,
    pub transform: Matrix4<f32>,
    pub settings: Arc<AreaSettings>,
}

/// What a site places its areas by.
pub(crate) struct AreaContext<'a> {
    pub areas: &'a ChangeTracker<AreaKey, SceneArea>,
    /// Whether an area is meant for it.
    pub accepts: &'a dyn Fn(&AreaSettings) -> bool,
    pub biome_blend: f32,
    pub species: &'a [Species],
    pub to_world: Isometry3<f32>,
    pub square: Rect,
    pub facet: FacetId,
    pub surface: Option<&'a Surface>,
    /// Differs after a change of its square, its surface, its blend or which species it has.
    pub signature: u64,
}

/// The place of one model plant in a row.
#[derive(Clone, Copy)]
pub(crate) struct RowSpot {
    pub id: PlantId,
    pub position: Vec2,
    /// Which way its line runs, if it follows that.
    pub direction: Option<Vec2>,
    /// The seed of the plant's look.
    pub number: u64,
    /// The area's order.
    pub order: i32,
}

/// What all areas together do to one species at one point.
#[derive(Clone, Copy)]
pub(crate) struct Influence {
    /// Factors on the density and the height.
    pub cover: f32,
    pub height: f32,
    /// Premultiplied RGBA.
    pub tint: Vector4<f32>,
    /// A length of 1 is flat.
    pub lean: Vec2,
    /// The order of the area in whose row it stands, in spite of paint and patterns.
    pub row: Option<i32>,
    /// How far it stands in a verge of its species, from 0 to 1.
    pub sown: f32,
}

impl Influence {
    const NONE: Self = Self {
        cover: 1.0,
        height: 1.0,
        tint: Vector4::new(0.0, 0.0, 0.0, 0.0),
        lean: Vec2::new(0.0, 0.0),
        row: None,
        sown: 0.0,
    };

    pub fn packed_tint(&self) -> [u8; 4] {
        self.tint.map(|it| (it * 255.0 + 0.5) as u8).into()
    }

    /// A length of 127 is flat.
    pub fn packed_lean(&self) -> [i8; 2] {
        self.lean.map(|it| (it * 127.0) as i8).into()
    }

    fn fade(&mut self, by: f32) {
        if by > 0.5 {
            self.row = None;
        }
        (self.cover, self.height) = (lerp(self.cover, 1.0, by), lerp(self.height, 1.0, by));
        (self.tint, self.lean) = (self.tint * (1.0 - by), self.lean * (1.0 - by));
    }
}

#[derive(Default)]
pub(crate) struct AreaChanges {
    /// Where plants may have changed.
    pub dirty: Vec<Rect>,
    /// Where an area has just appeared that clears them.
    pub cleared: Vec<Rect>,
    pub has_new_rows: bool,
    /// Whether plants have changed whose crowns only hang over the dirty rectangles.
    pub clears_crowns: bool,
}

#[derive(Default)]
pub(crate) struct AreaMap {
    /// Sorted in order of application.
    placed: IndexMap<AreaKey, Box<PlacedArea>, FxBuildHasher>,
    index: RectIndex,
    /// The species that grow only in areas, and those with rows of tufts or verges.
    confined: Vec<SpeciesId>,
    sown: Vec<SpeciesId>,
    clears_crowns: bool,
    pub has_taller: bool,
    pub has_biomes: bool,
    pub names_species: bool,
    pub problems: Vec<String>,
    /// Links to the rows of model plants, in area order.
    pub links: Vec<RowLink>,
    followed: Option<(u64, u64, Isometry3<f32>)>,
}

fn coalesced(areas: Vec<Rect>) -> Vec<Rect> {
    let joined = |some: &[Rect]| some.iter().copied().reduce(Rect::union);
    areas.chunks(areas.len().div_ceil(MAX_CHANGES).max(1)).filter_map(joined).collect()
}

impl AreaChanges {
    fn note(&mut self, new: Option<&PlacedArea>, old: Option<&PlacedArea>, is_all_new: bool) {
        self.has_new_rows |= new.into_iter().chain(old).any(|it| it.row.is_some());
        self.clears_crowns |= new.into_iter().chain(old).any(|it| it.settings.clears_crowns);
        let dirty = match (new, old) {
            (Some(new), Some(old)) => new.changed_since(old),
            _ => new.or(old).map(PlacedArea::regions).unwrap_or_default(),
        };
        if old.is_none()
            && !is_all_new
            && new.is_some_and(|it| it.settings.effect == AreaEffect::Clear)
        {
            self.cleared.extend(&dirty);
        }
        self.dirty.extend(dirty);
    }
}

impl AreaMap {
    pub fn sync(&mut self, ctx: &AreaContext) -> AreaChanges {
        let (mut changes, all) = (AreaChanges::default(), ctx.areas);
        let followed = self.followed.replace((all.revision, ctx.signature, ctx.to_world));
        if followed == self.followed || all.snapshots.is_empty() && self.placed.is_empty() {
            return changes;
        }
        let is_all_new = followed.is_none_or(|it| it.1 != ctx.signature);
        let has_kept_up = !is_all_new
            && followed.is_some_and(|it| it.0 + 1 == all.revision && it.2 == ctx.to_world);
        let keys: Vec<_> = match has_kept_up {
            true => all.changes.all().copied().collect(),
            false => {
                let gone = self.placed.keys().filter(|it| all.snapshots.get(it).is_none());
                gone.chain(all.snapshots.iter().map(|it| it.0)).copied().collect()
            }
        };
        let (to_site, mut is_changed) = (ctx.to_world.inverse().to_homogeneous(), is_all_new);
        for key in keys {
            let source = all.snapshots.get(&key).map(|it| (it, to_site * it.transform));
            let source = source.filter(|(it, transform)| {
                (ctx.accepts)(&it.settings) && may_reach(&it.settings, transform, ctx)
            });
            let old = self.placed.get(&key).map(|it| &**it);
            let is_current = match (source, old) {
                (Some((it, transform)), Some(old)) => !is_all_new && old.is_current(it, &transform),
                (source, old) => source.is_none() && old.is_none(),
            };
            if is_current {
                continue;
            }
            let new = source.map(|(it, transform)| Box::new(PlacedArea::new(it, transform, ctx)));
            changes.note(new.as_deref(), old, is_all_new);
            match new {
                Some(new) => self.placed.insert(key, new),
                None => self.placed.swap_remove(&key),
            };
            is_changed = true;
        }
        if is_changed && self.summarise(ctx.species) {
            changes.dirty = vec![Rect::EVERYWHERE];
        }
        AreaChanges {
            dirty: coalesced(changes.dirty),
            cleared: coalesced(changes.cleared),
            ..changes
        }
    }

    /// Returns whether the set of confined species changed.
    fn summarise(&mut self, species: &[Species]) -> bool {
        // Among areas of one order, a clearing shows in what another allows.
        self.placed.sort_by_cached_key(|(node, index), it| {
            let acts_last = matches!(it.settings.effect, AreaEffect::Adjust | AreaEffect::Clear);
            (it.settings.order, acts_last, node.index(), *index)
        });
        let all = || self.placed.values();
        self.index = RectIndex::new(all().map(|it| it.bounds));
        self.clears_crowns = all().any(|it| it.settings.clears_crowns);
        self.has_biomes = all().any(|it| it.biome.is_some());
        self.has_taller = all().any(|it| it.settings.plant_height > 1.0);
        self.names_species =
            all().any(|it| it.species.is_some() || it.row.is_some() || !it.verge.is_empty());
        self.problems = all().filter_map(|it| it.problem.clone()).collect();
        self.sown = all()
            .filter_map(|it| Some(it.row.as_ref().filter(|it| it.is_of_tufts())?.species))
            .chain(all().flat_map(|it| it.verge.iter().copied()))
            .collect();
        self.sown.sort_unstable();
        self.sown.dedup();
        let only: Vec<_> = all().filter(|it| it.settings.effect == AreaEffect::Only).collect();
        let confined = species
            .iter()
            .map(Species::id)
            .filter(|id| only.iter().any(|it| it.acts_on(*id)))
            .collect();
        std::mem::replace(&mut self.confined, confined) != self.confined
    }

    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    /// Whether an area may affect a species within `rect`.
    #[inline]
    pub fn touches(&self, species: SpeciesId, rect: Rect) -> bool {
        !self.is_empty() && (self.overlaps(rect) || self.confines(species))
    }

    /// Whether the species grows only in areas.
    #[inline]
    pub fn confines(&self, species: SpeciesId) -> bool {
        self.confined.contains(&species)
    }

    pub fn overlaps(&self, rect: Rect) -> bool {
        self.index.overlaps(rect)
    }

    /// Whether the species is confined to areas that are all elsewhere.
    pub fn leaves_bare(&self, species: SpeciesId, rect: Rect) -> bool {
        self.confines(species) && !self.overlaps(rect)
    }

    /// Whether a row or a verge may put the species where paint does not.
    #[inline]
    pub fn sows(&self, species: SpeciesId) -> bool {
        !self.sown.is_empty() && self.sown.contains(&species)
    }

    pub fn influence(&self, species: SpeciesId, root: Vec3, normal: Vec3) -> Influence {
        let start = Influence { cover: f32::from(!self.confines(species)), ..Influence::NONE };
        self.apply(start, species, root, normal)
    }

    /// Whether a crown of this radius hangs over an area that clears crowns.
    pub fn is_overhung(&self, species: SpeciesId, root: Vec3, normal: Vec3, radius: f32) -> bool {
        let mut is_overhung = false;
        if self.clears_crowns {
            self.index.visit(Rect::at(root.xz()).padded(radius), |it| {
                let area = &self.placed[it];
                is_overhung = is_overhung
                    || area.settings.clears_crowns
                        && area.acts_on(species)
                        && area.is_overhung(root, normal, radius);
            });
        }
        is_overhung
    }

    /// `influence` for a plant in the row of an area of this order.
    pub fn influence_over(
        &self,
        order: i32,
        species: SpeciesId,
        root: Vec3,
        normal: Vec3,
    ) -> Influence {
        let all =
            self.apply(Influence { row: Some(order), ..Influence::NONE }, species, root, normal);
        Influence { cover: all.row.map_or(0.0, |_| all.cover), ..all }
    }

    fn apply(&self, mut all: Influence, species: SpeciesId, root: Vec3, normal: Vec3) -> Influence {
        self.near(Rect::at(root.xz())).for_each(|it| it.apply(species, root, normal, &mut all));
        all
    }

    /// In order of application.
    #[inline]
    fn near(&self, rect: Rect) -> impl DoubleEndedIterator<Item = &PlacedArea> {
        let mut found = SmallVec::<[usize; 8]>::new();
        self.index.visit(rect, |it| found.push(it));
        found.sort_unstable();
        found.into_iter().map(|it| &*self.placed[it])
    }

    pub fn has_biome_in(&self, biome: BiomeId, rect: Rect) -> bool {
        self.has_biomes && self.near(rect).any(|it| it.biome == Some(biome))
    }

    /// The areas near a root that name a biome, the last to act first, each with its signed distance in metres.
    pub fn biomes_at(&self, root: Vec3, normal: Vec3) -> impl Iterator<Item = (BiomeId, f32)> + '_ {
        self.near(Rect::at(root.xz()))
            .rev()
            .filter_map(move |it| Some((it.biome?, it.distance(root, normal))))
    }

    /// The terrain layers that areas paint at a point, in order, each with its weight.
    pub fn terrain_layers_at(&self, point: Vec3) -> impl Iterator<Item = (u32, f32)> + '_ {
        self.near(Rect::at(point.xz())).filter_map(move |it| {
            Some((it.settings.terrain_layer?, it.weight(point, it.distance(point, Vec3::y()))))
        })
    }

    /// Bounds of all their influence.
    pub fn regions(&self) -> Vec<Rect> {
        self.placed.values().flat_map(|it| it.regions()).collect()
    }

    fn with_model_rows(&self) -> impl Iterator<Item = (&PlacedArea, &Row)> {
        let rows = self.placed.values().filter_map(|it| Some((&**it, it.row.as_ref()?)));
        rows.filter(|(_, row)| !row.is_of_tufts())
    }

    /// Call after the rows or the field's edits change.
    pub fn link_rows(&mut self, known: &[RowLink]) {
        self.links = self.with_model_rows().map(|(_, row)| row.link).collect();
        RowLink::match_up(&mut self.links, known);
    }

    pub fn row_spots(&self, species: SpeciesId) -> impl Iterator<Item = RowSpot> + '_ {
        let rows = self
            .with_model_rows()
            .zip(&self.links)
            .filter(move |((_, row), _)| row.species == species);
        rows.flat_map(|((area, _), link)| area.row_spots(*link))
    }

    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.placed.values().map(|it| it.bytes()).sum::<usize>()
    }
}

/// An area that confines plants acts at any distance.
fn may_reach(area: &AreaSettings, transform: &Matrix4<f32>, ctx: &AreaContext) -> bool {
    let scale =
        (0..3).map(|axis| transform.column(axis).xyz().norm_squared()).fold(0.0, f32::max).sqrt();
    let row = area
        .row
        .as_ref()
        .map_or(0.0, |it| it.pattern.offset.abs() * 4.0 + it.pattern.jitter + it.tuft_size);
    let reach = area.extent * scale + area.fringe(ctx.biome_blend) + row + EDGE_REACH;
    area.effect == AreaEffect::Only
        || ctx.square.padded(reach).contains(transform.column(3).xyz().xz())
}
