//! Draws the impostors of all the species of one page together, from near to far. A list is kept until one of
//! its selections changes.

use super::{
    atlas::AtlasPlace,
    instance_texture::Texels,
    layout::{
        look_bits, with_bits, OutlineTexel, RangeTexel, SpeciesTexel, Texel, PETALS, ROUGH_SIDES,
        SPECIES_PER_LIST, TEXELS_PER_SPECIES,
    },
    materials::{Bindings, Materials},
    page::Page,
    selection::{bin_of, start_of, SortedImpostors, BINS},
    shader::{Geometry, ModelShader},
    species::SpeciesTexels,
    submit::{BatchKey, Submission, DEEP_ORDER, FLAT_ORDER, IMPOSTOR_LEVEL},
};
use crate::{
    engine::GpuOnlyTexture,
    model::{Profile, FRAME_MARGIN},
    render::shared::RenderClock,
};
use fyrox::{fxhash::hash64, resource::texture::TextureResource};
use fyrox_grass_core::math::Vec3;
use std::ops::Range;

/// The impostors that cast far shadows in a camera's view.
#[derive(Clone, Copy)]
pub(crate) struct Casters {
    /// A hash of their plants, and of where the fields of those are.
    pub plants: u64,
    /// A hash of their space, if they have only one. When that moves, as a planet does, all their shadows do.
    pub placement: Option<u64>,
    /// Bounds on their distances from the camera, in metres.
    pub distances: [f32; 2],
    /// Toward the sky, at the camera.
    pub up: Vec3,
}

impl Casters {
    fn of(source: &ListSource) -> Option<Self> {
        let mut bins =
            (0..BINS).filter(|it| source.impostors.casts && !source.impostors.bin(*it).is_empty());
        let first = bins.next()?;
        // The first bin's plants are as near as meshes are, which a long lens draws at any distance.
        let last = bins.next_back().filter(|it| *it > 0).map_or(f32::MAX, |it| start_of(it + 2));
        let up = source.up;
        Some(Self {
            plants: source.impostors.version,
            placement: None,
            distances: [start_of(first), last],
            up,
        })
    }

    pub(super) fn union(self, other: Self) -> Self {
        let nearer = if other.distances[0] < self.distances[0] { other } else { self };
        Self {
            plants: hash64(&[self.plants, other.plants]),
            placement: self.placement.filter(|_| self.placement == other.placement),
            distances: [nearer.distances[0], self.distances[1].max(other.distances[1])],
            up: nearer.up,
        }
    }
}

/// What one group puts in a list.
pub(super) struct ListSource<'a> {
    pub key: BatchKey,
    pub impostors: &'a SortedImpostors,
    pub place: &'a AtlasPlace,
    pub species: &'a SpeciesTexels,
    pub mean_roughness: f32,
    /// Toward the sky, at the camera.
    pub up: Vec3,
    pub profiles: &'a [Profile],
    pub centres: &'a [[f32; 3]],
}

pub(super) struct ImpostorList {
    key: BatchKey,
    /// The version of each source's impostors, and where their frames were.
    sources: Vec<(u64, AtlasPlace)>,
    /// The species, then their variants, and then two texels for each plant.
    texture: Option<GpuOnlyTexture>,
    /// The address at which each bin starts.
    starts: [usize; BINS + 1],
    deep_bins: usize,
    /// In its own space.
    casters: Option<Casters>,
    /// The page's textures that its materials bind.
    page: Option<[TextureResource; 2]>,
    materials: Materials,
    pub used_at: RenderClock,
}

/// The trapezoid of least area round a variant, as seen from the side.
fn outline_of(profile: &Profile) -> Texel {
    /// A profile's reaches are sampled, and filtering widens a plant a little. In heights.
    const MARGIN: f32 = 0.03;
    let reaches = profile.bands.map(|it| (it.reach + MARGIN).min(profile.radius * FRAME_MARGIN));
    let middle_width = |taper: &f32| {
        let width = |(reach, band): (&f32, u8)| reach + taper * (f32::from(band) - 3.5) / 8.0;
        (reaches.iter().zip(0..).map(width).fold(0.0, f32::max) + taper.abs() / 16.0).to_bits()
    };
    let taper = (-8..=8).map(|it| it as f32 / 4.0 * profile.radius).min_by_key(middle_width);
    let [reach_0, reach_1, reach_2, reach_3, reach_4, reach_5, reach_6, reach_7] =
        reaches.map(|it| it / profile.radius);
    let taper = taper.unwrap_or(0.0);
    OutlineTexel { taper, reach_0, reach_1, reach_2, reach_3, reach_4, reach_5, reach_6, reach_7 }
        .pack()
}

fn species_of(sources: &[ListSource]) -> Vec<Texel> {
    let mut texels = Vec::new();
    let mut variants = sources.len() * TEXELS_PER_SPECIES;
    for ListSource { impostors, place, species, mean_roughness, profiles, .. } in sources {
        let roughness = species.settings.roughness.max(*mean_roughness);
        texels.extend([
            species.sway,
            SpeciesTexel { roughness, ..species.settings }.pack(),
            species.season,
        ]);
        texels.extend(species.petals.as_deref().unwrap_or(&[[0.0; 4]; PETALS / 4]));
        let [mesh_distance, thinning_distance, view_distance] = impostors.distances;
        let range = RangeTexel {
            mesh_distance,
            thinning_distance,
            view_distance,
            variants: variants as f32,
        };
        let strip =
            |it: usize| 4 * place.strips[it] + (place.sides[it] / ROUGH_SIDES[0]).ilog2() as usize;
        texels.extend([range.pack(), std::array::from_fn(|it| strip(it) as f32)]);
        variants += 2 * profiles.len();
    }
    for (&[x, y, z], profile) in sources.iter().flat_map(|it| it.centres.iter().zip(it.profiles)) {
        texels.extend([[x, y, z, profile.radius], outline_of(profile)]);
    }
    texels
}

impl ImpostorList {
    fn new(key: BatchKey) -> Self {
        Self {
            key,
            sources: Vec::new(),
            texture: None,
            starts: [0; BINS + 1],
            deep_bins: 0,
            casters: None,
            page: None,
            materials: Materials::default(),
            used_at: RenderClock::default(),
        }
    }

    /// Merges its sources, unless it holds them already.
    fn sync(&mut self, sources: &[ListSource]) {
        if self.texture.take_if(|it| !it.sync()).is_some() {
            (self.sources, self.materials) = Default::default();
        }
        let versions = || sources.iter().map(|it| (it.impostors.version, *it.place));
        if self.sources.iter().copied().eq(versions()) {
            return;
        }
        self.sources = versions().collect();
        self.deep_bins = sources.iter().map(|it| it.impostors.deep_bins).max().unwrap_or(0);
        self.casters = sources.iter().filter_map(Casters::of).reduce(Casters::union);
        let (species, plants) =
            (species_of(sources), sources.iter().map(|it| it.impostors.plants.len()));
        let mut texels = Texels::with_capacity(species.len() + 2 * plants.sum::<usize>());
        texels.extend(&species);
        let bits: Vec<_> = (0..sources.len()).map(|it| look_bits(it, false)).collect();
        for bin in 0..BINS {
            self.starts[bin] = texels.count();
            for (source, bits) in sources.iter().zip(&bits) {
                for [place, look] in source.impostors.bin(bin) {
                    texels.extend(&[*place, with_bits(*look, *bits)]);
                }
            }
        }
        self.starts[BINS] = texels.count();
        match &mut self.texture {
            Some(texture) => texture.replace(texels.finish()),
            None => self.texture = Some(GpuOnlyTexture::new(texels.finish())),
        }
    }

    fn submit(
        &mut self,
        (geometry, bins, order): (Geometry, Range<usize>, u64),
        is_unlit: bool,
        page: &Page<AtlasPlace>,
        out: &mut Submission,
    ) {
        let Some((textures, plants)) = page.textures().zip(self.texture.as_ref()) else { return };
        if self.page.as_ref() != Some(&textures) {
            (self.page, self.materials) = (Some(textures.clone()), Materials::default());
        }
        out.uniforms.atlas_size = page.size.map(|it| it as f32);
        let texels = self.starts[bins.start]..self.starts[bins.end];
        if !texels.is_empty() {
            let shader =
                ModelShader { geometry, is_unlit, has_climate: out.frame.climate.is_some() };
            let bindings =
                Bindings { shader, gusts: &out.gusts, plants: &plants.resource, maps: None };
            let material = self.materials.get(textures, bindings);
            let address = |quad| texels.start + 2 * quad;
            out.push((material, &self.key), texels.len() / 2, address, IMPOSTOR_LEVEL, order);
        }
    }

    /// In world space.
    pub fn casters(&self) -> Option<Casters> {
        let to_world = &self.key.to_world;
        let place = [to_world.translation.vector.push(0.0), to_world.rotation.coords];
        let placement = hash64(&place.map(|it| it.map(f32::to_bits)));
        self.casters.map(|it| Casters {
            plants: it.plants ^ placement,
            placement: Some(placement),
            up: to_world * it.up,
            ..it
        })
    }

    /// Draws those within `reach` metres of the camera. The shader leaves out the ones that cast no far shadow.
    pub fn submit_casters(
        &mut self,
        reach: f32,
        pages: &slab::Slab<Page<AtlasPlace>>,
        out: &mut Submission,
    ) {
        if let Some(page) = pages.get(self.key.page).filter(|_| self.casters.is_some()) {
            let bins = 0..usize::from(bin_of(reach * reach)) + 1;
            self.submit((Geometry::FlatImpostor, bins, 0), false, page, out);
        }
    }

    /// GPU memory.
    pub fn bytes(&self) -> usize {
        self.texture.as_ref().map_or(0, GpuOnlyTexture::bytes)
    }
}

/// Draws the impostors of one pass, whose lists are `lists`.
pub(super) fn submit_impostors(
    lists: &mut Vec<ImpostorList>,
    mut sources: Vec<ListSource>,
    pages: &slab::Slab<Page<AtlasPlace>>,
    now: RenderClock,
    out: &mut Submission,
) {
    sources.sort_by_key(|it| {
        let BatchKey { page, is_unlit, to_world } = it.key;
        let place = to_world.translation.vector.sum() + to_world.rotation.coords.sum();
        (page, is_unlit, place.to_bits())
    });
    let mut earlier = std::mem::take(lists);
    for sources in
        sources.chunk_by(|a, b| a.key == b.key).flat_map(|it| it.chunks(SPECIES_PER_LIST))
    {
        let key = sources[0].key;
        // The list of a field that moves is still its own.
        let is_own = |it: &ImpostorList| it.key == BatchKey { to_world: it.key.to_world, ..key };
        let known =
            earlier.iter().position(|it| it.key == key).or_else(|| earlier.iter().position(is_own));
        let mut list = known.map_or_else(|| ImpostorList::new(key), |it| earlier.remove(it));
        (list.key, list.used_at) = (key, now);
        list.sync(sources);
        // A list must be bound to be uploaded, even if it has only casters, which the shader then hides.
        let first = usize::from(list.starts[1] < list.starts[BINS]);
        for draw in [
            (Geometry::DeepImpostor, first..list.deep_bins, DEEP_ORDER),
            (Geometry::FlatImpostor, list.deep_bins..BINS, FLAT_ORDER),
        ] {
            list.submit(draw, key.is_unlit, &pages[key.page], out);
        }
        lists.push(list);
    }
    lists.append(&mut earlier);
}
