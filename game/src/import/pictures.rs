//! Loads the pictures of a model, side by side where there are threads.

use super::{files::ModelFiles, Outcome};
use crate::engine::failure_of;
use fyrox::{
    core::futures::{channel::oneshot, future::join_all},
    resource::texture::{
        Texture, TextureImportOptions, TextureMagnificationFilter, TextureResource, TextureWrapMode,
    },
};
use image::ImageReader;
use std::{io::Cursor, panic::catch_unwind, path::Path};

/// In pixels. Few GPUs take more.
const MAX_SIDE: u32 = 16_384;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Sampler {
    pub wraps: [TextureWrapMode; 2],
    pub is_pixelated: bool,
}

#[derive(Default, PartialEq)]
pub(super) struct Picture {
    /// A path, as the model has it, unless it is embedded.
    pub name: String,
    pub sampler: Sampler,
    pub embedded: Option<Vec<u8>>,
}

/// The pictures that a model's materials use, each once.
#[derive(Default)]
pub(super) struct Pictures(Vec<Picture>);

impl Pictures {
    /// Returns its index.
    pub fn add(&mut self, picture: Picture) -> usize {
        self.0.iter().position(|it| *it == picture).unwrap_or_else(|| {
            self.0.push(picture);
            self.0.len() - 1
        })
    }

    pub fn named(&mut self, name: &str) -> usize {
        self.add(Picture { name: name.into(), ..Default::default() })
    }

    /// Each error is a phrase that names its picture.
    pub async fn load(self, files: &ModelFiles) -> Vec<Outcome<TextureResource>> {
        let named = |picture: Picture| async move {
            let name = picture.name.clone();
            load(picture, files).await.map_err(|cause| format!("the picture \"{name}\" {cause}"))
        };
        join_all(self.0.into_iter().map(named)).await
    }
}

async fn load(picture: Picture, files: &ModelFiles) -> Outcome<TextureResource> {
    let Picture { name, sampler, embedded } = picture;
    let unreadable = |cause: String| format!("cannot be read ({cause})");
    let bytes = match embedded {
        Some(bytes) => bytes,
        None => {
            let loaders = files.resources.state().loaders.clone();
            let is_picture =
                |path: &Path| loaders.lock().is_extension_matches_type::<Texture>(path);
            let mut path = files.find(&name, is_picture).await.ok_or("is missing")?;
            if !is_picture(&path) {
                // A PSD or a KTX2 often has a PNG beside it.
                let other =
                    files.find(&path.with_extension("png").to_string_lossy(), is_picture).await;
                path = other.ok_or("is of a kind that cannot be read. Convert it to PNG")?;
            }
            // A resource is shared and follows its file, but has only that file's own sampler.
            if sampler == Sampler::default() {
                let texture =
                    files.resources.try_request::<Texture>(&path).ok_or("is not a picture")?;
                drop(texture.clone().await);
                return failure_of(&texture).map_or(Ok(texture), |cause| Err(unreadable(cause)));
            }
            files.read(&path).await.map_err(unreadable)?
        }
    };
    let (sender, receiver) = oneshot::channel();
    files.resources.task_pool().spawn_task(async move {
        drop(sender.send(catch_unwind(|| decode(&bytes, sampler)).ok()));
    });
    let decoded = receiver.await.ok().flatten().ok_or("is damaged")?;
    decoded.map(TextureResource::new_embedded).map_err(unreadable)
}

fn decode(bytes: &[u8], Sampler { wraps, is_pixelated }: Sampler) -> Outcome<Texture> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    if let Some((width, height)) = reader.ok().and_then(|it| it.into_dimensions().ok()) {
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
            return Err(format!("it is {width} by {height} pixels, and the most is {MAX_SIDE}"));
        }
    }
    let mut options =
        TextureImportOptions::default().with_s_wrap_mode(wraps[0]).with_t_wrap_mode(wraps[1]);
    if is_pixelated {
        options.set_magnification_filter(TextureMagnificationFilter::Nearest);
    }
    Texture::load_from_memory(bytes, options).map_err(|error| error.to_string())
}
