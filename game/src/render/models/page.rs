//! Pages: the textures that several models share, so that their plants can share a draw. The engine uploads a
//! changed texture whole, so a page is bounded, and a job packs it anew when a model in it changes.

use super::materials::Materials;
use crate::engine::{with_mips, GpuOnlyTexture};
use fyrox::resource::texture::{Texture, TextureImportOptions, TextureResource, TextureWrapMode};
use fyrox_grass_core::job::Job;
use slab::Slab;
use std::future::Future;

/// A page's textures, and where each of the models that it was given lies in them.
pub(super) struct Packed<P> {
    pub textures: [Texture; 2],
    /// The size of the atlas among them, in pixels.
    pub size: [usize; 2],
    pub places: Vec<P>,
}

/// The mips of an RGBA texture that is being packed.
pub(super) struct Canvas {
    size: [usize; 2],
    mips: usize,
    pixels: Vec<[u8; 4]>,
}

impl Canvas {
    pub fn new(size: [usize; 2], mips: usize) -> Self {
        Self { size, mips, pixels: vec![[0; 4]; Self::start_of(size, mips)] }
    }

    fn start_of([width, height]: [usize; 2], mip: usize) -> usize {
        (0..mip).map(|it| (width >> it) * (height >> it)).sum()
    }

    /// Copies rows of `width` pixels to a mip. `corner` is in the pixels of that.
    pub fn copy(&mut self, mip: usize, corner: [usize; 2], width: usize, pixels: &[[u8; 4]]) {
        let (start, stride) = (Self::start_of(self.size, mip), self.size[0] >> mip);
        for (row, y) in pixels.chunks(width).zip(corner[1]..) {
            self.pixels[start + y * stride + corner[0]..][..width].copy_from_slice(row);
        }
    }

    pub fn finish(self) -> Option<Texture> {
        let options = TextureImportOptions::default()
            .with_anisotropy(1.0)
            .with_s_wrap_mode(TextureWrapMode::ClampToEdge)
            .with_t_wrap_mode(TextureWrapMode::ClampToEdge);
        let size = self.size.map(|it| it as u32);
        with_mips(size, self.mips as u32, self.pixels.as_flattened(), options)
    }
}

/// A job, after the models that it was given.
type Packing<P> = (Vec<usize>, Job<Option<Packed<P>>>);

pub(super) struct Page<P> {
    /// The numbers of its models, each with its share of the page's capacity.
    models: Vec<(usize, usize)>,
    /// Whether a model has changed since the last job started.
    pub is_dirty: bool,
    job: Option<Packing<P>>,
    textures: Option<[GpuOnlyTexture; 2]>,
    pub size: [usize; 2],
    places: Vec<(usize, P)>,
    /// Whether its textures have changed since they were last bound.
    pub needs_upload: bool,
    pub materials: Materials,
}

impl<P: Send + 'static> Page<P> {
    pub fn models(&self) -> impl Iterator<Item = usize> + '_ {
        self.models.iter().map(|it| it.0)
    }

    pub fn place_of(&self, model: usize) -> Option<&P> {
        self.places.iter().find(|it| it.0 == model).map(|it| &it.1)
    }

    pub fn textures(&self) -> Option<[TextureResource; 2]> {
        Some(self.textures.as_ref()?.each_ref().map(|it| it.resource.clone()))
    }

    pub fn job(&self) -> Option<&Job<impl Send + 'static>> {
        self.job.as_ref().map(|it| &it.1)
    }

    /// Call once for each camera, before anything else.
    pub fn drop_pixels(&mut self) {
        let is_lost = |it: &mut [GpuOnlyTexture; 2]| !it.iter_mut().all(GpuOnlyTexture::sync);
        if !self.needs_upload && self.textures.take_if(is_lost).is_some() {
            (self.places, self.materials, self.is_dirty) = (Vec::new(), Materials::default(), true);
        }
    }

    /// Takes up a finished job. If the page is dirty, starts one that packs what `content_of` gives for each
    /// model.
    pub fn sync<C, F: Future<Output = Option<Packed<P>>> + Send + 'static>(
        &mut self,
        blocks: bool,
        content_of: impl Fn(usize) -> Option<C>,
        pack: fn(Vec<C>) -> F,
    ) {
        self.job.take_if(|_| blocks && self.is_dirty);
        self.take_job(blocks);
        if self.is_dirty && self.job.is_none() {
            let (models, contents): (Vec<_>, Vec<_>) =
                self.models().filter_map(|it| Some((it, content_of(it)?))).unzip();
            self.job = (!models.is_empty()).then(|| (models, Job::start(0, pack(contents))));
            self.is_dirty = false;
            self.take_job(blocks);
        }
    }

    pub fn take_job(&mut self, blocks: bool) {
        let Some((models, job)) = &self.job else { return };
        if blocks {
            job.finish();
        }
        let Some(outcome) = job.take() else { return };
        if let Some(Packed { textures, size, places }) = outcome {
            match &mut self.textures {
                Some(own) => own.iter_mut().zip(textures).for_each(|(own, new)| own.replace(new)),
                None => self.textures = Some(textures.map(GpuOnlyTexture::new)),
            }
            self.places = models.iter().copied().zip(places).collect();
            (self.size, self.needs_upload) = (size, true);
        }
        self.job = None;
    }

    /// GPU memory.
    pub fn bytes(&self) -> usize {
        self.textures.iter().flatten().map(GpuOnlyTexture::bytes).sum()
    }
}

/// Puts a model in the first page that has room for its `weight`, and returns the number of that.
pub(super) fn add_model<P>(
    pages: &mut Slab<Page<P>>,
    model: usize,
    weight: usize,
    capacity: usize,
) -> usize {
    let has_room =
        |it: &Page<P>| weight + it.models.iter().map(|it| it.1).sum::<usize>() <= capacity;
    let number = pages.iter().find(|it| has_room(it.1)).map(|it| it.0).unwrap_or_else(|| {
        pages.insert(Page {
            models: Vec::new(),
            is_dirty: false,
            job: None,
            textures: None,
            size: [1; 2],
            places: Vec::new(),
            needs_upload: false,
            materials: Materials::default(),
        })
    });
    pages[number].models.push((model, weight));
    number
}

pub(super) fn remove_model<P>(pages: &mut Slab<Page<P>>, number: usize, model: usize) {
    let page = &mut pages[number];
    page.models.retain(|it| it.0 != model);
    page.places.retain(|it| it.0 != model);
    (page.job, page.materials, page.is_dirty) = (None, Materials::default(), true);
    if page.models.is_empty() {
        pages.remove(number);
    }
}
