//! Draws the impostors of all the species of one page together, from near to far. A list is kept until one of
//! its selections changes.

use super::{
    atlas::{AtlasPlace, ROUGH_SIDES},
    instance_texture::Texels,
    layout::{
        species_bits, OutlineTexel, RangeTexel, SpeciesTexel, Texel, PETALS, SPECIES_PER_LIST,
        TEXELS_PER_SPECIES,
    },
    materials::{Bindings, Materials},
    page::Page,
    selection::{SortedImpostors, BINS},
    shader::{Geometry, ModelShader},
    species::SpeciesTexels,
    submit::{BatchKey, Submission, DEEP_ORDER, FLAT_ORDER, IMPOSTOR_LEVEL},
};
use crate::{
    engine::GpuOnlyTexture,
    model::{Profile, FRAME_MARGIN},
    render::shared::RenderClock,
};
use fyrox::resource::texture::TextureResource;

/// What one group puts in a list.
pub(super) struct ListSource<'a> {
    pub key: BatchKey,
    pub impostors: &'a SortedImpostors,
    pub place: &'a AtlasPlace,
    pub species: &'a SpeciesTexels,
    pub mean_roughness: f32,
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
        texels.extend([species.sway, SpeciesTexel { roughness, ..species.settings }.pack()]);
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
        let (species, plants) =
            (species_of(sources), sources.iter().map(|it| it.impostors.plants.len()));
        let mut texels = Texels::with_capacity(species.len() + 2 * plants.sum::<usize>());
        texels.extend(&species);
        let bits: Vec<_> = (0..sources.len()).map(species_bits).collect();
        for bin in 0..BINS {
            self.starts[bin] = texels.count();
            for (source, bits) in sources.iter().zip(&bits) {
                for [place, look] in source.impostors.bin(bin) {
                    let look =
                        std::array::from_fn(|it| f32::from_bits(look[it].to_bits() | bits[it]));
                    texels.extend(&[*place, look]);
                }
            }
        }
        self.starts[BINS] = texels.count();
        match &mut self.texture {
            Some(texture) => texture.replace(texels.finish()),
            None => self.texture = Some(GpuOnlyTexture::new(texels.finish())),
        }
    }

    fn submit(&mut self, page: &Page<AtlasPlace>, out: &mut Submission) {
        let Some((textures, plants)) = page.textures().zip(self.texture.as_ref()) else { return };
        if self.page.as_ref() != Some(&textures) {
            (self.page, self.materials) = (Some(textures.clone()), Materials::default());
        }
        out.uniforms.atlas_size = page.size.map(|it| it as f32);
        let [first, flat, end] = [0, self.deep_bins, BINS].map(|it| self.starts[it]);
        for (geometry, texels, order) in [
            (Geometry::DeepImpostor, first..flat, DEEP_ORDER),
            (Geometry::FlatImpostor, flat..end, FLAT_ORDER),
        ] {
            if !texels.is_empty() {
                let shader = ModelShader { geometry, is_unlit: self.key.is_unlit };
                let bindings =
                    Bindings { shader, gusts: &out.gusts, plants: &plants.resource, maps: None };
                let material = self.materials.get(textures.clone(), bindings);
                let address = |quad| texels.start + 2 * quad;
                out.push((material, &self.key), texels.len() / 2, address, IMPOSTOR_LEVEL, order);
            }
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
        list.submit(&pages[key.page], out);
        lists.push(list);
    }
    lists.append(&mut earlier);
}
