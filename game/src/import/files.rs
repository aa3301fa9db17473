//! Finds the files that a model names. Its maker's paths are often absolute, in another case, or of pictures
//! that have since been converted.

use super::{limits::check_file_size, Outcome};
use fyrox::{
    asset::{io::ResourceIo, manager::ResourceManager},
    core::futures::lock::Mutex,
    resource::{model::MaterialSearchOptions, texture::Texture},
};
use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

/// A folder beside the model's own is searched only if its name has one of these in it. The rest belong to
/// other models.
const PICTURE_FOLDERS: [&str; 6] = ["tex", "image", "img", "map", "material", "blend"];

/// What may follow a material's name in that of its colour map.
const COLOR_SUFFIXES: [&str; 9] =
    ["albedo", "basecolor", "c", "col", "color", "d", "diff", "diffuse", "texture"];

/// Words in the names of maps that hold no colour.
const OTHER_MAPS: &str =
    "n nm nrm nor normal bump ao occlusion r rough roughness gloss spec specular metal \
                          metallic height disp mask alpha opacity preview";

/// How many folders above the model's are searched, and how deep under the highest.
const LEVELS_UP: usize = 2;
const LEVELS_DOWN: usize = 5;

/// A model file, and what lies round it.
pub(super) struct ModelFiles {
    pub path: PathBuf,
    pub resources: ResourceManager,
    pub io: Arc<dyn ResourceIo>,
    search: MaterialSearchOptions,
    /// Listed at the first name that is not where the file says.
    nearby: Mutex<Option<Vec<PathBuf>>>,
}

/// `None` for an absolute name, or one that leaves the project.
fn resolved(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in folder.components().chain(Path::new(name).components()) {
        match part {
            Component::Normal(part) => path.push(part),
            Component::CurDir => (),
            Component::ParentDir if path.pop() => (),
            _ => return None,
        }
    }
    Some(path.to_string_lossy().replace('\\', "/").into())
}

fn lower_parts(path: &Path) -> Vec<String> {
    path.iter().map(|it| it.to_string_lossy().to_lowercase()).collect()
}

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn words_of(name: &str) -> Vec<String> {
    name.split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn is_picture_folder(name: &str) -> bool {
    PICTURE_FOLDERS.iter().any(|it| name.contains(it))
}

impl ModelFiles {
    pub fn new(
        path: PathBuf,
        resources: ResourceManager,
        io: Arc<dyn ResourceIo>,
        search: MaterialSearchOptions,
    ) -> Self {
        Self { path, resources, io, search, nearby: Mutex::new(None) }
    }

    /// What the engine calls the model's root node.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub async fn read(&self, path: &Path) -> Outcome<Vec<u8>> {
        // On the web, asking for a file's size would download it.
        if self.io.can_read_directories() {
            let size = self.io.file_reader(path).await.ok().and_then(|it| it.byte_len());
            size.map_or(Ok(()), check_file_size)?;
        }
        let bytes = self.io.load_file(path).await.map_err(|error| format!("{error:?}"))?;
        check_file_size(bytes.len() as u64).map(|()| bytes)
    }

    /// Reads a file that the model names, such as a buffer.
    pub async fn read_named(&self, name: &str) -> Outcome<Vec<u8>> {
        let path = self.find(name, |_| false).await.ok_or(format!("\"{name}\" is missing"))?;
        self.read(&path).await.map_err(|cause| format!("\"{name}\" cannot be read ({cause})"))
    }

    /// `may_stand_in` accepts a file that differs in its extension.
    pub async fn find(&self, name: &str, may_stand_in: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let (name, folder) = (name.trim().replace('\\', "/"), self.path.parent()?);
        let file = name.rsplit('/').next().filter(|it| !it.is_empty())?;
        let mut usual = Vec::new();
        match &self.search {
            MaterialSearchOptions::MaterialsDirectory(own) => usual.push(resolved(own, file)),
            MaterialSearchOptions::UsePathDirectly => usual.push(resolved("".as_ref(), &name)),
            _ => (),
        }
        usual.push(resolved(folder, &name));
        usual.extend(folder.ancestors().map(|it| resolved(it, file)));
        for path in usual.into_iter().flatten() {
            let is_wanted =
                path.extension().is_some() || !may_stand_in(&path.with_extension("png"));
            if is_wanted && self.exists(&path).await {
                return Some(path);
            }
        }

        let named = lower_parts(name.as_ref());
        self.best_nearby(|path, parts| {
            let as_named =
                parts.iter().rev().zip(named.iter().rev()).take_while(|(a, b)| a == b).count();
            let is_match =
                stem_of(path) == stem_of(file.as_ref()) && (as_named > 0 || may_stand_in(path));
            is_match.then_some(as_named)
        })
        .await
    }

    /// The file name of a colour map that is named after a material or the model, or else is its pack's only one.
    pub async fn picture_for(&self, material: &str) -> Option<String> {
        let (material, model) = (words_of(material), words_of(&stem_of(&self.path)));
        let loaders = self.resources.state().loaders.clone();
        let found = self.best_nearby(|path, parts| {
            let mut words = words_of(&stem_of(path));
            let has_suffix = words.pop_if(|it| COLOR_SUFFIXES.contains(&it.as_str())).is_some();
            // A picture that is only named after the model is as often its preview.
            let is_for_model = words == model
                && (has_suffix
                    || model.len() == 1
                    || is_picture_folder(&parts[parts.len().saturating_sub(2)]));
            let is_for_material = !material.is_empty()
                && material.iter().all(|it| words.contains(it))
                && !words.iter().any(|word| OTHER_MAPS.split(' ').any(|it| it == word));
            let is_namesake =
                |word: &String| word.len() > 2 && model.iter().any(|it| it.starts_with(word));
            let is_own_color_map = has_suffix && words.first().is_some_and(is_namesake);
            let is_picture = loaders.lock().is_extension_matches_type::<Texture>(path);
            (is_picture && (is_for_material || is_for_model || is_own_color_map))
                .then_some(usize::from(is_for_material && words.ends_with(&material)))
        });
        let is_picture = |path: &Path| loaders.lock().is_extension_matches_type::<Texture>(path);
        let found = match found.await {
            Some(found) => found,
            None => self.only_picture(is_picture).await?,
        };
        Some(found.file_name()?.to_string_lossy().into())
    }

    /// Low-poly packs often colour all their models from one palette, in a folder beside those. The project's own
    /// data folder is no pack.
    async fn only_picture(&self, is_picture: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let pack = self.path.parent()?.parent().filter(|it| it.iter().count() > 1)?;
        let nearby = self.nearby.lock().await;
        let mut pictures =
            nearby.iter().flatten().filter(|it| it.starts_with(pack) && is_picture(it));
        let only = pictures.next().filter(|_| pictures.next().is_none())?;
        let parts = lower_parts(only.strip_prefix(pack).ok()?);
        (parts.len() == 2 && is_picture_folder(&parts[0])).then(|| only.clone())
    }

    /// The nearest file that `score` accepts, and of those the best. It is given a path, and its parts in lower
    /// case. A score over 1 reaches into the folders of other models.
    async fn best_nearby(
        &self,
        score: impl Fn(&Path, &[String]) -> Option<usize>,
    ) -> Option<PathBuf> {
        let (folder, mut nearby) = (self.path.parent()?, self.nearby.lock().await);
        if nearby.is_none() {
            *nearby = Some(self.list_nearby(folder).await);
        }
        let (own, is_everywhere) =
            (lower_parts(folder), self.search == MaterialSearchOptions::WorkingDirectory);
        let rank = |path: &PathBuf| {
            let parts = lower_parts(path);
            let (score, shared) =
                (score(path, &parts)?, parts.iter().zip(&own).take_while(|(a, b)| a == b).count());
            let is_near = shared == own.len()
                || shared + 1 >= parts.len()
                || is_picture_folder(&parts[shared]);
            (is_near || score > 1 || is_everywhere).then_some((shared, score))
        };
        let ranked = nearby.iter().flatten().filter_map(|it| Some((rank(it)?, it)));
        ranked.max_by_key(|(rank, path)| (*rank, std::cmp::Reverse(*path))).map(|it| it.1.clone())
    }

    async fn exists(&self, path: &Path) -> bool {
        let registry = self.resources.state().resource_registry.clone();
        let is_shipped = !self.io.can_read_directories() && registry.lock().is_registered(path);
        is_shipped || self.io.exists(path).await
    }

    /// Where folders cannot be read, as on the web, the registry lists the project's resources.
    async fn list_nearby(&self, folder: &Path) -> Vec<PathBuf> {
        let is_everywhere = self.search == MaterialSearchOptions::WorkingDirectory;
        let above = folder.ancestors().filter(|it| !it.as_os_str().is_empty());
        let top = above.take(if is_everywhere { usize::MAX } else { LEVELS_UP + 1 }).last();
        let top = top.unwrap_or(".".as_ref());
        let registry = self.resources.state().resource_registry.clone();
        let mut paths: Vec<_> = match self.io.can_read_directories() {
            true => {
                let depth = if is_everywhere { usize::MAX } else { LEVELS_DOWN };
                self.io.walk_directory(top, depth).await.into_iter().flatten().collect()
            }
            false => {
                registry.lock().inner().values().filter(|it| it.starts_with(top)).cloned().collect()
            }
        };
        paths.retain(|it| it.extension().is_some());
        paths.iter().filter_map(|it| resolved(it, "")).collect()
    }
}
