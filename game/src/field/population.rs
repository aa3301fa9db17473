//! The plants of one species on one site.

use super::{
    clippings::Clippings,
    shaking::Shake,
    site::Site,
    species_view::{CarriedPlant, SpeciesView},
    FieldSettings, SpeciesFiles,
};
use crate::{
    engine::RectExt,
    ground::Mask,
    model::LoadedModel,
    scatter::{
        InstanceSet, Membership, Neighbours, Plant, PlotMap, SamplePoint, Scatter, SiteMaps,
    },
    settings::{GrowDirection, MinMax, PlantCollider, PlantId, SiteSettings, Species, SpeciesId},
};
use fyrox_grass_core::{
    climate::PlantYear,
    facet::FacetId,
    lattice::Lattice,
    layers::{Regrowth, Spring},
    math::{Vec2, Vec3},
    paint::PaintMap,
    rect::Rect,
};
use std::sync::{
    atomic::{AtomicUsize, Ordering},
    Arc,
};

/// Lattice points sampled to estimate a plant count.
const ESTIMATE_SAMPLES: u64 = 20_000;

/// The plants of a species at one point, undisturbed.
pub(super) struct Canopy {
    pub ground: f32,
    pub normal: Vec3,
    pub cover: f32,
    pub heights: MinMax,
    /// How far an area lays them over, from 0 to 1.
    pub flattened: f32,
}

impl Canopy {
    /// A full canopy on level ground at height `ground`.
    pub fn whole(species: &Species, ground: f32) -> Self {
        Self { ground, normal: Vec3::y(), cover: 1.0, heights: *species.height, flattened: 0.0 }
    }
}

/// Seed, facet, span, the first species' count, density, and tile.
type LatticeKey = (u32, FacetId, f32, Option<u32>, f32, Option<[i32; 2]>);

pub(super) struct Population {
    pub id: SpeciesId,
    /// See [`Species::owner`].
    pub owner: SpeciesId,
    /// Validated, and fitted to its model.
    pub species: Species,
    /// `None` for blades, and while a model is loading or unusable.
    pub model: Option<Arc<LoadedModel>>,
    pub year: PlantYear,
    pub neighbours: Neighbours,
    pub scatter: Scatter,
    pub spring: Spring,
    pub regrowth: Regrowth,
    /// Plants on a square metre where it grows in full.
    pub density: f64,
    /// Roughly the share of its lattice's points that have plants.
    usual_share: f32,
    pub clippings: Clippings,
    pub plots: PlotMap,
    pub shakes: Vec<Shake>,
    /// Its lattice's noise, and the highest threshold that it has had since its site was first cut.
    pub cut_ranks: (u64, u64),
    mask: Option<Mask>,
    /// The species' own paint, if any.
    pub paint: Option<PaintMap>,
    lattice: (LatticeKey, Lattice),
    /// The rectangles whose plants have changed in this update.
    pub dirty: Vec<Rect>,
    /// The plants that are drawn where nodes of the scene are.
    pub carried: Vec<CarriedPlant>,
    /// A unique id, for the renderer's caches.
    serial: usize,
}

fn lattice_key(
    species: &Species,
    field: &FieldSettings,
    first_count: Option<u32>,
    site: &Site,
) -> LatticeKey {
    if site.orientation.is_some() {
        let facet = if *field.site.placement.repeats_sides { FacetId::TOP } else { site.facet() };
        return (
            field.site.seed,
            facet,
            site.settings.span,
            None,
            *species.density * FacetId::MAX_SLANT,
            None,
        );
    }
    let (tile, site) = (site.tile, &field.site);
    let count = (species.id() == SpeciesId::OWN_PLANT && tile.is_none()).then(|| {
        let area = SiteSettings::area_of_span(site.span);
        first_count.unwrap_or((f64::from(*species.density) * area).round() as u32)
    });
    (site.seed, FacetId::TOP, site.span, count, *species.density, tile)
}

/// The first species has exactly its count, and the field's seed as it is.
fn lattice_of(id: SpeciesId, (seed, facet, span, count, density, tile): LatticeKey) -> Lattice {
    let lattice = match count {
        Some(count) => Lattice::new(seed, span, count),
        None => Lattice::of_species(seed, id.0, facet, span, density),
    };
    tile.map_or(lattice, |it| lattice.of_tile(it))
}

impl Population {
    pub fn new(species: &Species, field: &FieldSettings, site: &Site) -> Self {
        static SERIALS: AtomicUsize = AtomicUsize::new(0);
        let key = lattice_key(species, field, field.first_count, site);
        let lattice = lattice_of(species.id(), key);
        Self {
            id: species.id(),
            species: species.clone(),
            scatter: Scatter::new(
                species,
                &field.site,
                lattice,
                &site.to_altitude(),
                site.orientation,
                None,
            ),
            spring: species.trails.spring(),
            regrowth: Regrowth::default(),
            density: 0.0,
            usual_share: 1.0,
            clippings: Clippings::default(),
            plots: PlotMap::default(),
            shakes: Vec::new(),
            owner: species.owner(),
            cut_ranks: (lattice.top.noise, lattice.threshold),
            mask: None,
            paint: None,
            lattice: (key, lattice),
            dirty: Vec::new(),
            carried: Vec::new(),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            model: None,
            year: PlantYear::EVERGREEN,
            neighbours: Neighbours::default(),
        }
    }

    /// Applies changed settings or paint.
    pub fn edit(
        &mut self,
        species: &Species,
        SpeciesFiles { model, mask }: SpeciesFiles,
        field: &FieldSettings,
        site: &mut Site,
    ) {
        if self.species.farming.is_wild != species.farming.is_wild {
            self.dirty.push(Rect::EVERYWHERE);
        }
        self.species = model.as_ref().map_or_else(|| species.clone(), |it| it.fitted(species));
        if species.is_model() && !*species.farming.is_wild {
            *self.species.density = 0.0;
        }
        self.year = self.species.year(model.as_ref().and_then(|it| it.year));
        (self.spring, self.model, self.mask) = (species.trails.spring(), model, mask);
        if site.orientation.is_some_and(|it| it.grows == GrowDirection::Normal) {
            *self.species.growth.align_to_normal = 1.0;
        }
        let first_count = field.first_count.filter(|_| self.species.density == species.density);
        let species = &self.species.clone();
        let key = lattice_key(species, field, first_count, site);
        if key != self.lattice.0 {
            self.lattice = (key, lattice_of(self.id, key));
        }
        self.rescatter(site);
        self.usual_share = self.scatter.usual_share();
        let (_, _, span, count, density, _) = key;
        let points = count.filter(|_| *species.spacing == 0.0);
        self.density = match points {
            Some(count) => f64::from(count) / SiteSettings::area_of_span(span),
            None if *species.spacing == 0.0 => density.into(),
            None => (self.scatter.lattice.density() * self.scatter.spaced_share()).into(),
        } * f64::from(self.scatter.level_share());

        let paint = field.species_paint.get(self.id).map.of_facet(site.facet());
        let repainted = paint.rects_changed_since(&self.paint.take().unwrap_or_default());
        site.edges.invalidate_in(&repainted);
        self.invalidate_in(&repainted);
        self.paint = Some(paint).filter(|paint| !paint.is_empty());
    }

    /// Rebuilds the scatter, whose altitude rule depends on the world transform.
    pub fn rescatter(&mut self, site: &Site) {
        let scatter = Scatter::new(
            &self.species,
            &site.settings,
            self.lattice.1,
            &site.to_altitude(),
            site.orientation,
            self.mask.clone(),
        );
        if !scatter.places_as(&self.scatter) {
            self.dirty.push(Rect::EVERYWHERE);
        }
        self.scatter = scatter;
    }

    /// Marks `areas` dirty, padded by the habitat's reach.
    pub fn invalidate_in(&mut self, areas: &[Rect]) {
        let influence = self.scatter.habitat.reach().max(self.scatter.habitat.landform.reach());
        self.dirty.extend(areas.iter().map(|rect| rect.padded(influence)));
    }

    pub fn maps<'a>(&'a self, site: &'a Site) -> SiteMaps<'a> {
        let own = self.paint.as_ref();

        SiteMaps {
            species: self.id,
            areas: &site.areas,
            biomes: &site.biomes,
            membership: Membership::of(&self.species),
            cover: &site.cover,
            own,
            plots: Some(&self.plots).filter(|it| !it.is_empty()),
            is_wild: *self.species.farming.is_wild,
            ground: &site.ground,
            edges: &site.edges,
            pre_sculpt_factors: &site.cuts.plants.pre_sculpt_factors,
            sets: &site.instance_sets,
            neighbours: &self.neighbours,
            is_spaced: true,
        }
    }

    pub fn instances<'a>(&self, site: &'a Site) -> Option<&'a InstanceSet> {
        self.model.as_ref().and_then(|_| site.instance_sets.iter().find(|it| it.id == self.id))
    }

    pub fn is_solid(&self) -> bool {
        self.model.is_some() && *self.species.mesh.collider != PlantCollider::None
    }

    /// Upper bound on plant height, in metres.
    pub fn tallest(&self, site: &Site) -> f32 {
        self.species.height.max * self.maps(site).greatest_height()
    }

    /// Its share of the depth that the site's trails are stamped at.
    pub fn trail_depth(&self, site: &Site) -> f32 {
        *self.species.trails.depth / site.trail_depth.max(1e-6)
    }

    /// `None` where it does not grow.
    pub fn canopy(&self, site: &Site, spot: &SamplePoint) -> Option<Canopy> {
        self.canopy_over(site, spot, 1e-3)
    }

    /// `None` where its cover is under `least`, which is quicker to find out.
    pub fn canopy_over(&self, site: &Site, spot: &SamplePoint, least: f32) -> Option<Canopy> {
        if self.density == 0.0 || !site.square().contains(spot.at) {
            return None;
        }
        let maps = self.maps(site);
        let habitat = self.scatter.suitability(&maps, spot, least)?;
        let (factor, height) =
            ((maps.height(spot.at) * habitat.factor.height).min(2.0), *self.species.height);
        Some(Canopy {
            ground: habitat.ground.height,
            normal: habitat.ground.normal,
            cover: habitat.factor.density,
            flattened: Vec2::from(habitat.lean.map(f32::from)).norm() / 127.0,
            heights: MinMax::new(height.min * factor, height.max * factor),
        })
    }

    /// Visits this share of its plants in an area, evenly spread, in no set order.
    pub fn walk(&self, site: &Site, rect: Rect, share: f64, mut visit: impl FnMut(Plant)) {
        let ranks = (self.scatter.lattice.threshold as f64 * share) as u64;
        self.scatter.walk(&self.maps(site), rect, ranks, &mut visit);
    }

    /// The plant count: exact if sparse or unfiltered, otherwise estimated.
    pub fn count(&self, site: &Site) -> u64 {
        let points = match site.ground.sheet().map(|it| Rect::under(&it.bounds())) {
            Some(plan) => (self.scatter.lattice.density()
                * (plan.max - plan.min).map(|it| it.max(0.0)).product())
            .ceil() as u64,
            None => self.scatter.lattice.count(),
        };
        match self.instances(site) {
            Some(instances) if points <= ESTIMATE_SAMPLES => {
                let mut found = 0;
                instances.walk(&self.maps(site), |it| {
                    found += u64::from(
                        !site
                            .cuts
                            .plants
                            .is_removed(PlantId { species: self.id, number: it.number }),
                    );
                });
                found
            }
            Some(instances) => self.estimate(site, points) + instances.placed_count() as u64,
            None if self.species.is_model() => 0,
            None => self.estimate(site, points),
        }
    }

    fn estimate(&self, site: &Site, points: u64) -> u64 {
        if points == 0 || self.scatter.is_whole(&self.maps(site)) {
            return points;
        }
        let (share, mut found) = ((ESTIMATE_SAMPLES as f64 / points as f64).min(1.0), 0);
        // Spacing spares low ranks, so a sample of them would overstate it.
        let (scatter, spared) = match share < 1.0 {
            true => (self.scatter.unspaced(), self.scatter.spaced_share()),
            false => (self.scatter.clone(), 1.0),
        };
        let ranks = (scatter.lattice.threshold as f64 * share) as u64;
        scatter.walk(&self.maps(site), Rect::EVERYWHERE, ranks, &mut |_| found += 1);
        ((f64::from(found) / share * f64::from(spared)).round() as u64).min(points)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.plots.bytes() + self.paint.as_ref().map_or(0, PaintMap::bytes)
    }

    pub fn view<'a>(&'a self, site: &'a Site) -> SpeciesView<'a> {
        SpeciesView {
            id: self.id,
            serial: self.serial,
            species: &self.species,
            scatter: &self.scatter,
            instances: self.instances(site),
            dirty: &self.dirty,
            carried: &self.carried,
            cleared: &site.cleared,
            usual_share: self.usual_share,
            maps: self.maps(site),
            span: site.settings.span,
            layers: site.settings.layers,
            blade_species: site.blade_species,
            surface_bounds: site.surface_bounds.as_ref(),
            radii: site.radii,
            to_world: &site.to_world,
            trails: &site.trails,
            spring: &self.spring,
            trail_depth: self.trail_depth(site),
            cuts: &site.cuts,
            regrowth: &self.regrowth,
            actors: &site.actors,
            clippings: &self.clippings,
            shakes: &self.shakes,
            owner: self.owner,
            year: &self.year,
        }
    }
}
