//! The areas that act on a site: what they do at a point, and where that changes when they do.

mod figure;
mod path;
mod placed;
mod rows;

pub(crate) use figure::outline_of;

use crate::{
    ground::Surface,
    math::{lerp, Area, Vec2, Vec3},
    settings::{AreaEffect, AreaSettings, FacetId, Species, SpeciesId},
    spatial::AreaIndex,
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4, Vector4},
        pool::Handle,
    },
    fxhash::FxHashMap,
    scene::node::Node,
};
use placed::PlacedArea;
use smallvec::SmallVec;
use std::sync::Arc;

/// Past this many changed rectangles, neighbours in the list are joined.
const MOST_CHANGES: usize = 256;

/// A node, and a place among its areas.
pub(crate) type AreaKey = (Handle<Node>, usize);

pub(crate) struct SceneArea {
    pub key: AreaKey,
    pub name: String,
    pub transform: Matrix4<f32>,
    pub settings: Arc<AreaSettings>,
}

/// What a site places its areas by.
pub(crate) struct AreaContext<'a> {
    /// In the order that they act in, with a number that rises when any changes.
    pub areas: (&'a [SceneArea], u64),
    /// The field's.
    pub node: Handle<Node>,
    pub species: &'a [Species],
    pub to_world: Isometry3<f32>,
    pub square: Area,
    pub facet: FacetId,
    pub surface: Option<&'a Surface>,
    /// Differs after a change of its square, its surface or which species it has.
    pub signature: u64,
}

/// What all areas together do to one species at one point.
#[derive(Clone, Copy)]
pub(crate) struct Influence {
    /// Factors on the density and the height.
    pub cover: f32,
    pub height: f32,
    /// A colour times its amount, then the amount.
    pub tint: Vector4<f32>,
    /// A length of 1 is flat.
    pub lean: Vec2,
    /// It grows in spite of paint and patterns.
    pub is_in_row: bool,
}

impl Influence {
    const NONE: Self = Self {
        cover: 1.0,
        height: 1.0,
        tint: Vector4::new(0.0, 0.0, 0.0, 0.0),
        lean: Vec2::new(0.0, 0.0),
        is_in_row: false,
    };

    pub fn packed_tint(&self) -> [u8; 4] {
        self.tint.map(|it| (it * 255.0 + 0.5) as u8).into()
    }

    /// A length of 127 is flat.
    pub fn packed_lean(&self) -> [i8; 2] {
        self.lean.map(|it| (it * 127.0) as i8).into()
    }

    fn fade(&mut self, by: f32) {
        (self.cover, self.height) = (lerp(self.cover, 1.0, by), lerp(self.height, 1.0, by));
        (self.tint, self.lean) = (self.tint * (1.0 - by), self.lean * (1.0 - by));
    }
}

#[derive(Default)]
pub(crate) struct AreaChanges {
    /// Where plants may have changed.
    pub stale: Vec<Area>,
    /// Where an area has just appeared that clears them.
    pub cleared: Vec<Area>,
    pub has_new_rows: bool,
}

#[derive(Default)]
pub(crate) struct AreaMap {
    placed: Vec<(AreaKey, PlacedArea, Area)>,
    index: AreaIndex,
    /// The species that grow only in areas, and those with rows of tufts.
    confined: Vec<SpeciesId>,
    sown: Vec<SpeciesId>,
    pub has_tint: bool,
    pub has_lean: bool,
    pub has_taller: bool,
    pub names_species: bool,
    pub problems: Vec<String>,
    followed: Option<(u64, u64, Isometry3<f32>)>,
}

/// Holds nothing, and overlaps nothing.
const NOWHERE: Area =
    Area { min: Vec2::new(f32::MAX, f32::MAX), max: Vec2::new(f32::MAX, f32::MAX) };

fn coalesced(areas: Vec<Area>) -> Vec<Area> {
    let joined = |some: &[Area]| some.iter().copied().reduce(Area::joined);
    areas.chunks(areas.len().div_ceil(MOST_CHANGES).max(1)).filter_map(joined).collect()
}

impl AreaMap {
    pub fn follow(&mut self, ctx: &AreaContext) -> AreaChanges {
        let (mut changes, (areas, revision)) = (AreaChanges::default(), ctx.areas);
        let followed = self.followed.replace((revision, ctx.signature, ctx.to_world));
        if followed == self.followed || areas.is_empty() && self.placed.is_empty() {
            return changes;
        }
        let is_all_new = followed.is_none_or(|it| it.1 != ctx.signature);
        let (to_site, mut is_changed) = (ctx.to_world.inverse().to_homogeneous(), is_all_new);
        let mut earlier: FxHashMap<_, _> =
            self.placed.drain(..).map(|(key, it, bounds)| (key, (it, bounds))).collect();
        for source in areas
            .iter()
            .filter(|it| it.settings.fields.is_empty() || it.settings.fields.contains(&ctx.node))
        {
            let transform = to_site * source.transform;
            if !may_reach(&source.settings, &transform, ctx.square) {
                continue;
            }
            let (placed, bounds) = match earlier.remove(&source.key) {
                Some(old) if !is_all_new && old.0.is_current(source, &transform) => old,
                old => {
                    let placed = PlacedArea::new(source, transform, ctx);
                    let regions = placed.regions();
                    let bounds = regions.iter().copied().reduce(Area::joined).unwrap_or(NOWHERE);
                    let clears =
                        old.is_none() && !is_all_new && source.settings.effect == AreaEffect::Clear;
                    changes.cleared.extend(regions.iter().filter(|_| clears));
                    changes.has_new_rows |=
                        placed.row.is_some() || old.as_ref().is_some_and(|it| it.0.row.is_some());
                    changes.stale.extend(old.map_or(regions, |old| placed.changed_since(&old.0)));
                    is_changed = true;
                    (placed, bounds)
                }
            };
            self.placed.push((source.key, placed, bounds));
        }
        for (gone, _) in earlier.values() {
            changes.stale.extend(gone.regions());
            changes.has_new_rows |= gone.row.is_some();
        }
        if (is_changed || !earlier.is_empty()) && self.summarise(ctx.species) {
            changes.stale = vec![Area::centred(f32::MAX)];
        }
        AreaChanges {
            stale: coalesced(changes.stale),
            cleared: coalesced(changes.cleared),
            ..changes
        }
    }

    /// Returns whether other species are confined to areas now.
    fn summarise(&mut self, species: &[Species]) -> bool {
        let all = || self.placed.iter().map(|it| &it.1);
        self.index = AreaIndex::new(self.placed.iter().map(|it| it.2));
        self.has_tint = all().any(|it| it.settings.tint_amount > 0.0);
        self.has_lean = all().any(|it| it.settings.flatten > 0.0);
        self.has_taller = all().any(|it| it.settings.plant_height > 1.0);
        self.names_species = all().any(|it| it.species.is_some() || it.row.is_some());
        self.problems = all().filter_map(|it| it.problem.clone()).collect();
        self.sown = all()
            .filter_map(|it| Some(it.row.as_ref().filter(|it| it.is_of_tufts())?.species))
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

    /// Whether any may do something to a species in an area.
    #[inline]
    pub fn touches(&self, species: SpeciesId, area: Area) -> bool {
        !self.is_empty() && (self.overlaps(area) || self.confined.contains(&species))
    }

    fn overlaps(&self, area: Area) -> bool {
        let mut is_found = false;
        self.index.visit(area, |_| is_found = true);
        is_found
    }

    /// Whether the species is confined to areas that are all elsewhere.
    pub fn leaves_bare(&self, species: SpeciesId, area: Area) -> bool {
        self.confined.contains(&species) && !self.overlaps(area)
    }

    /// Whether a row may put it where paint does not.
    #[inline]
    pub fn sows(&self, species: SpeciesId) -> bool {
        !self.sown.is_empty() && self.sown.contains(&species)
    }

    pub fn influence(&self, species: SpeciesId, root: Vec3, normal: Vec3) -> Influence {
        let start =
            Influence { cover: f32::from(!self.confined.contains(&species)), ..Influence::NONE };
        self.apply(start, i64::MIN, species, root, normal)
    }

    /// The same, for a plant in the row of an area of this order.
    pub fn influence_over(
        &self,
        order: i32,
        species: SpeciesId,
        root: Vec3,
        normal: Vec3,
    ) -> Influence {
        self.apply(Influence::NONE, order.into(), species, root, normal)
    }

    fn apply(
        &self,
        mut all: Influence,
        over: i64,
        species: SpeciesId,
        root: Vec3,
        normal: Vec3,
    ) -> Influence {
        let mut found = SmallVec::<[usize; 8]>::new();
        self.index.visit(Area { min: root.xz(), max: root.xz() }, |it| found.push(it));
        found.sort_unstable();
        let areas = found.iter().map(|it| &self.placed[*it].1);
        areas
            .filter(|it| i64::from(it.settings.order) > over)
            .for_each(|it| it.apply(species, root, normal, &mut all));
        all
    }

    /// The places of a model's plants in rows, each with its number and its area's order.
    pub fn row_spots(&self, species: SpeciesId) -> impl Iterator<Item = (Vec2, u64, i32)> + '_ {
        self.placed.iter().flat_map(move |(_, area, _)| {
            let spots =
                area.row.iter().filter(move |it| it.species == species).flat_map(|it| &it.spots);
            spots.map(|(at, number)| (*at, *number, area.settings.order))
        })
    }

    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.placed.iter().map(|it| it.1.bytes()).sum::<usize>()
    }
}

/// One that confines plants is felt however far off it is.
fn may_reach(area: &AreaSettings, transform: &Matrix4<f32>, square: Area) -> bool {
    let scale =
        (0..3).map(|axis| transform.column(axis).xyz().norm_squared()).fold(0.0, f32::max).sqrt();
    let row = area.row.offset.abs() * 4.0 + area.row.jitter + area.row.tuft_size;
    let reach = area.extent * scale + area.fringe() + row + super::edges::EDGE_REACH;
    area.effect == AreaEffect::Only || square.padded(reach).contains(transform.column(3).xyz().xz())
}
