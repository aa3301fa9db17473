//! The quadtree of far cover on one facet of a field.

use super::{
    layout::{Layer, TileEntry, CELLS},
    overlap::{mark_shared_ground, Square},
    page::{CoverPages, Slot},
    species::{Cards, CoverSeason, CoverSpecies},
    tile::TileSampler,
    weather::{crowns_over, marks_interval, marks_of},
};
use crate::{
    engine::{distance_to_box, Aabb, RectExt},
    field::{Field, SpeciesView},
    render::shared::{has_cover, BuildTimer, PassView, RenderClock, Urgency},
    settings::{MinMax, PlantShape},
};
use fyrox::core::algebra::Isometry3;
use fyrox_grass_core::{
    climate::{Climate, Curve},
    math::{Vec2, Vec3},
    rect::Rect,
};
use std::{ops::Range, sync::Arc};

/// A tile is drawn within this many of its sides. With fewer, it would meet its parent where that morphs.
const RANGE_SIDES: f32 = 3.5;

/// As shares of the view distance: where cover starts to show, and the least range of a tile.
const START: f32 = 0.2;
const MIN_RANGE: f32 = 0.5;

/// A species that hides less than this share of what all do, or of the ground, is left out.
const MIN_SHARE: f32 = 0.01;

/// The weather's tiles are split as if for this view distance, down to about 8 m. They lie this many metres up.
const WEATHER_DISTANCE: f32 = 40.0;
const WEATHER_HEIGHT: f32 = 0.04;

const KEEP_SECONDS: f64 = 6.0;

/// Cuts that are growing back are sampled again this often.
const REGROWTH_SECONDS: f64 = 3.0;

#[derive(Default)]
struct Tile {
    /// Bounds on its ground, once they are known. Those are `None` where nothing grows.
    heights: Option<Option<MinMax>>,
    /// `None` also if it was found bare.
    slot: Option<Arc<Slot>>,
    is_made: bool,
    /// When it last sampled cuts that are growing back.
    regrowing_since: Option<RenderClock>,
    sampler: Option<Box<TileSampler>>,
    seen_at: RenderClock,
    /// The field's time and the revision of its burns when its marks were written, and whether it had any.
    marked: Option<(f64, u64, bool)>,
    children: Option<Box<[Tile; 4]>>,
}

fn quadrant_of(rect: Rect, index: usize) -> Rect {
    let half = (rect.max - rect.min) / 2.0;
    let min = rect.min + Vec2::new(half.x * (index % 2) as f32, half.y * (index / 2) as f32);
    Rect::spanning(min, min + half)
}

impl Tile {
    fn has_work(&self) -> bool {
        self.sampler.as_ref().is_none_or(|it| it.has_work())
    }

    fn bytes(&self) -> usize {
        let children = self.children.iter().flat_map(|it| it.iter());
        self.sampler.as_ref().map_or(0, |it| it.bytes()) + children.map(Self::bytes).sum::<usize>()
    }

    fn invalidate(&mut self, rect: Rect, dirty: &Rect) {
        if rect.overlaps(dirty) {
            self.heights = None;
            self.sampler.iter_mut().for_each(|it| it.invalidate(*dirty));
            for (index, child) in self.children.iter_mut().flat_map(|it| it.iter_mut().enumerate())
            {
                child.invalidate(quadrant_of(rect, index), dirty);
            }
        }
    }

    fn unmark(&mut self) {
        self.marked = None;
        self.children.iter_mut().flat_map(|it| it.iter_mut()).for_each(Self::unmark);
    }

    fn sweep(&mut self, now: RenderClock) {
        if now.is_long_after(self.seen_at, KEEP_SECONDS) {
            *self = Self { heights: self.heights, ..Default::default() };
        }
        let is_due = self.regrowing_since.take_if(|it| now.is_long_after(*it, REGROWTH_SECONDS));
        if let Some(sampler) = is_due.and(self.sampler.as_mut()) {
            sampler.regrowing.take().into_iter().for_each(|it| sampler.invalidate(it));
        }
        self.children.iter_mut().flat_map(|it| it.iter_mut()).for_each(|it| it.sweep(now));
    }
}

/// All that a site's tiles are made from, but for its ground and paint.
#[derive(Default, PartialEq)]
struct Content {
    layer: Layer,
    /// The index of the view that its ground is read from; and for the weather, those of all its species.
    view: usize,
    views: Range<usize>,
    species: Vec<CoverSpecies>,
    is_early: bool,
    span: f32,
}

#[derive(Default)]
pub(super) struct CoverSite {
    content: Content,
    pub to_world: Isometry3<f32>,
    /// This and the next three are those of the species that hides the most.
    pub view_distance: f32,
    gust_shine: f32,
    plant_height: f32,
    is_on_surface: bool,
    season: CoverSeason,
    root: Tile,
    /// That of the cuts which its tiles know of.
    cuts_revision: u64,
    /// For the weather: the other fields' squares that precede its own.
    overlaps: Vec<Square>,
}

/// One camera's walk over a site.
pub(super) struct CoverWalk<'a, 'b> {
    pub field: &'a Field,
    pub fields: &'a [Field],
    pub pass_view: PassView,
    /// `None` while it only preloads.
    pub strength: Option<f32>,
    /// With none, the weather's tiles are only those with burns.
    pub climate: Option<&'a Climate>,
    /// Whether marks must be up to date.
    pub is_exact: bool,
    pub now: RenderClock,
    pub pages: &'a mut CoverPages,
    pub timer: &'a mut BuildTimer<'b>,
    pub waiting: &'a mut usize,
}

impl CoverSite {
    /// `views` are the indices of its species in the field.
    pub fn update(&mut self, field: &Field, views: Range<usize>, cards: &mut Cards) {
        let all = || views.clone().filter_map(|it| Some((it, field.species_view(it)?)));
        let is_covering =
            |it: &(usize, SpeciesView)| has_cover(it.1.species) && !field.hidden.contains(&it.1.id);
        let mut species: Vec<_> = all()
            .filter(is_covering)
            .map(|(at, it)| (CoverSpecies::new(&it, at, cards), it))
            .collect();
        let usual = |it: &(CoverSpecies, SpeciesView)| it.0.depth * it.1.usual_share;
        let least = MIN_SHARE * species.iter().map(usual).sum::<f32>().clamp(0.2, 1.0);
        species.retain(|it| it.0.depth > least);
        let Some((_, main)) = species.iter().max_by(|a, b| usual(a).total_cmp(&usual(b))) else {
            return *self = Self::default();
        };
        let (own, whole) = (main.species, Rect::centred(main.span));
        (self.to_world, self.view_distance) = (*main.to_world, *own.detail.view_distance);
        (self.gust_shine, self.plant_height) =
            (*own.colors.gust_shine * own.response.wind.min(1.0), own.height.at(0.5));
        self.is_on_surface = main.scatter.orientation.is_some();
        let (is_early, span) = (main.maps.ground.is_all_terrain(), main.span);
        species.iter().flat_map(|it| it.1.dirty).for_each(|it| self.root.invalidate(whole, it));
        self.season = CoverSeason::of(&species);
        let (view, species) = (species[0].0.view, species.into_iter().map(|it| it.0).collect());
        self.set_content(Content { view, species, is_early, span, ..Default::default() });
    }

    /// As [`update`](Self::update), for a site of the weather.
    pub fn update_weather(&mut self, field: &Field, views: Range<usize>) {
        let all = || views.clone().filter_map(|it| Some((it, field.species_view(it)?)));
        let Some((view, main)) = all().min_by_key(|it| it.1.species.is_model()) else {
            return *self = Self::default();
        };
        (self.to_world, self.view_distance, self.plant_height) =
            (*main.to_world, WEATHER_DISTANCE, WEATHER_HEIGHT);
        self.is_on_surface = main.scatter.orientation.is_some();
        let withers = |it: &SpeciesView| {
            matches!(*it.species.shape, PlantShape::Curved | PlantShape::Triangle)
                && it.year.autumn.is_some()
        };
        let species: Vec<_> = all()
            .filter(|it| withers(&it.1))
            .map(|(at, it)| (CoverSpecies::new(&it, at, &mut Cards::default()), it))
            .collect();
        self.season = CoverSeason::of(&species);
        for (_, own) in all().filter(|it| it.0 == view || withers(&it.1) || it.1.species.is_tree())
        {
            let reach = own.instances.map_or(0.0, |it| 2.0 * it.spread());
            own.dirty
                .iter()
                .for_each(|it| self.root.invalidate(Rect::centred(main.span), &it.padded(reach)));
        }
        let (is_early, span) = (main.maps.ground.is_all_terrain(), main.span);
        self.set_content(Content {
            layer: Layer::Weather,
            view,
            views,
            species: species.into_iter().map(|it| it.0).collect(),
            is_early,
            span,
        });
    }

    fn set_content(&mut self, content: Content) {
        if (content.span, content.is_early) != (self.content.span, self.content.is_early) {
            self.root = Tile::default();
        } else if content != self.content {
            self.root.invalidate(Rect::centred(content.span), &Rect::EVERYWHERE);
        }
        self.content = content;
    }

    /// Half its side; 0 if it has no cover.
    pub fn span(&self) -> f32 {
        self.content.span
    }

    /// `field` is the index of its own.
    pub fn square(&self, field: usize) -> Square {
        Square { field, view: self.content.view, to_world: self.to_world, span: self.span() }
    }

    /// Call when any of the scene's squares has changed.
    pub fn find_overlaps(&mut self, field: usize, squares: &[Square]) {
        let own = self.square(field);
        let overlaps = squares.iter().filter(|it| it.precedes(&own));
        let overlaps = Vec::from_iter(
            overlaps.map(|it| Square { to_world: own.to_world.inv_mul(&it.to_world), ..*it }),
        );
        if overlaps != self.overlaps {
            self.overlaps = overlaps;
            self.root.unmark();
        }
    }

    /// Call now and then. A mower changes its cuts in every update, and far off that need not show at once.
    pub fn sweep(&mut self, field: &Field, now: RenderClock) {
        self.root.sweep(now);
        let Some(view) = self.content.species.first().and_then(|it| field.species_view(it.view))
        else {
            return;
        };
        let known = std::mem::replace(&mut self.cuts_revision, view.cuts.tiles.revision());
        if known != self.cuts_revision {
            view.cuts
                .tiles
                .revised_since(known)
                .for_each(|it| self.root.invalidate(Rect::centred(view.span), &it));
        }
    }

    /// Lists the tiles that a camera sees, and makes those that it lacks while there is time.
    pub fn walk(&mut self, walk: &mut CoverWalk) {
        let (mut root, rect) = (std::mem::take(&mut self.root), Rect::centred(self.content.span));
        if self.distance_to(&mut root, rect, walk).is_some() {
            self.visit(&mut root, rect, None, walk);
        }
        self.root = root;
    }

    fn views<'a>(
        &'a self,
        field: &'a Field,
    ) -> impl Iterator<Item = (&'a CoverSpecies, SpeciesView<'a>)> {
        self.content.species.iter().filter_map(|it| Some((it, field.species_view(it.view)?)))
    }

    /// As a view distance is measured. `None` if none of it shows.
    fn distance_to(&self, tile: &mut Tile, rect: Rect, walk: &CoverWalk) -> Option<f32> {
        let is_weather = self.content.layer == Layer::Weather;
        let site = || walk.field.species_view(self.content.view);
        if is_weather && walk.climate.is_none() {
            site()?.cuts.burns.last_lit_in(rect)?;
        }
        let heights = (*tile.heights.get_or_insert_with(|| {
            if is_weather {
                return site()?.maps.ground.heights_in(rect);
            }
            let (_, grown) = self.views(walk.field).find(|it| !it.1.maps.is_bare_in(rect))?;
            grown.maps.ground.heights_in(rect)
        }))?;
        let bounds @ Aabb { min, max } =
            rect.between_heights(heights.min, heights.max + self.plant_height);
        let PassView { eye, view, .. } = &walk.pass_view;
        let farthest = (eye - min).abs().sup(&(eye - max).abs()).norm();
        let is_seen = (is_weather || view.for_view_distance(farthest) > START * self.view_distance)
            && !walk.pass_view.is_outside(&bounds, 2e-3 * farthest);
        is_seen.then(|| view.for_view_distance(distance_to_box(*eye, &bounds)))
    }

    /// Returns false if it has not been made yet, so that its parent must stand in.
    fn visit(
        &self,
        tile: &mut Tile,
        rect: Rect,
        parent: Option<&TileSampler>,
        walk: &mut CoverWalk,
    ) -> bool {
        tile.seen_at = walk.now;
        if tile.has_work() {
            self.make(tile, rect, parent, walk);
            *walk.waiting += usize::from(tile.has_work());
        }
        if !tile.is_made {
            return false;
        }
        let side = rect.max.x - rect.min.x;
        let (range, mut quadrants) = (RANGE_SIDES * side, 0u8);
        for (index, child) in tile.children.get_or_insert_default().iter_mut().enumerate() {
            let rect = quadrant_of(rect, index);
            let Some(distance) = self.distance_to(child, rect, walk) else { continue };
            let is_split = range / 2.0 > distance.max(MIN_RANGE * self.view_distance);
            let own = tile.sampler.as_deref().filter(|_| self.content.layer == Layer::Grass);
            quadrants |= u8::from(!(is_split && self.visit(child, rect, own, walk))) << index;
        }
        let is_shown = quadrants > 0
            && walk.strength.is_some()
            && (self.content.layer == Layer::Grass || self.mark(tile, rect, walk));
        if let Some((slot, strength)) = tile.slot.as_ref().filter(|_| is_shown).zip(walk.strength) {
            let along = |axis: Vec3| (self.to_world * axis * (side / CELLS as f32)).into();
            let entry = TileEntry {
                corner: self
                    .to_world
                    .transform_point(&Vec3::new(rect.min.x, 0.0, rect.min.y).into())
                    .into(),
                slot: slot.index as f32,
                along_x: along(Vec3::x()),
                quadrants: quadrants.into(),
                along_z: along(Vec3::z()),
                range,
                up: (self.to_world * Vec3::y()).into(),
                view_distance: self.view_distance,
                strength,
                gust_shine: self.gust_shine,
                plant_height: self.plant_height,
                is_on_surface: self.is_on_surface.into(),
                plain_color: self.season.plain_color,
                autumn: self.season.autumn,
                bloom: self.season.bloom,
            };
            walk.pages.list(slot, &entry);
        }
        true
    }

    /// Writes the marks of a tile of the weather if they are due. Returns whether it has anything to show.
    fn mark(&self, tile: &mut Tile, rect: Rect, walk: &mut CoverWalk) -> bool {
        let climate = walk.climate.copied().unwrap_or_default();
        // The highest ground is twice as far from midsummer.
        let is_past =
            |year: f32| Curve::NO_LITTER.at(year) < 1.0 || Curve::GRASS_GREEN.at(year) < 0.6;
        let has_leaves_or_straw = climate.year.is_some_and(|it| is_past(2.0 * it - 0.5));
        let (has_snow, has_weather) =
            (climate.snow > 0.0, climate.snow + climate.wetness > 0.0 || has_leaves_or_straw);
        let (Some(slot), Some(view)) = (&tile.slot, walk.field.species_view(self.content.view))
        else {
            return false;
        };
        let (now, revision, interval) = (
            view.cuts.now,
            view.cuts.burns.tiles.revision(),
            marks_interval(rect, &view, has_snow),
        );
        let is_due = tile.marked.is_none_or(|(then, known, had_any)| match interval {
            Some(interval) => {
                !had_any
                    || if walk.is_exact || now == then {
                        (now, revision) != (then, known)
                    } else {
                        (now - then).abs() >= interval
                    }
            }
            None => had_any,
        });
        if is_due {
            let mut marks = marks_of(rect, &view, has_snow);
            mark_shared_ground(&mut marks, (rect, &view), &self.overlaps, walk.fields);
            walk.pages.write_marks(slot, &marks);
            tile.marked = Some((now, revision, interval.is_some()));
        }
        has_weather || interval.is_some()
    }

    /// A dirty tile shows its old colours until a scan is done.
    fn make(
        &self,
        tile: &mut Tile,
        rect: Rect,
        parent: Option<&TileSampler>,
        walk: &mut CoverWalk,
    ) {
        let urgency = if tile.is_made { Urgency::Stale } else { Urgency::BareFar };
        let site = walk.field.species_view(self.content.view);
        let Some(site) = site.filter(|_| walk.timer.has_time(urgency)) else { return };
        let sampler = tile.sampler.get_or_insert_with(|| Box::new(TileSampler::new(rect)));
        sampler.start_scan();
        if self.content.layer == Layer::Weather && sampler.crowns.is_none() {
            let views = self.content.views.clone().filter_map(|it| walk.field.species_view(it));
            sampler.crowns = Some(walk.timer.timed(|| crowns_over(rect, views)));
        }
        let species: Vec<_> =
            self.views(walk.field).filter(|it| !it.1.maps.is_bare_in(rect)).collect();
        while sampler.is_scanning() {
            let is_traced = sampler.obstacles_needed().is_none_or(|row| {
                walk.timer.timed_steps(urgency, |has_time| site.maps.ground.prepare(row, has_time))
            });
            if !(is_traced && walk.timer.has_time(urgency)) {
                return;
            }
            walk.timer.timed(|| sampler.sample_row(&site, &species, parent));
        }
        tile.is_made = true;
        tile.regrowing_since = sampler.regrowing.and(tile.regrowing_since.or(Some(walk.now)));
        if sampler.end_scan() {
            (tile.slot, tile.marked) = (None, None);
            tile.slot = walk
                .timer
                .timed(|| sampler.texels(self.is_on_surface))
                .map(|it| walk.pages.store(&it, self.content.layer, self.content.is_early));
        }
    }

    /// CPU memory.
    pub fn bytes(&self) -> usize {
        self.root.bytes()
    }
}
