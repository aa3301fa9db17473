//! Bakes as files in the project's data, so that a shipped game makes none. A file is named by the hash of
//! what it was made from. It is a cache, and no stored format: one that does not fit is made again.

use super::{
    atlas::Strips,
    bake::{Bake, Readiness},
    blob::{BakeFile, Blob},
    layout::{ROUGH_SIDES, SHARP_SIDES},
    meshlets::{MeshTable, Meshes},
};
use crate::model::ELEVATIONS;
use crate::render::shared::QUADS_PER_DRAW;
use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

pub(super) const FOLDER: &str = "data/grass-bakes";
const EXTENSION: &str = "bake";

/// A file that nothing has stored for this long is deleted.
const MAX_AGE: Duration = Duration::from_secs(60 * 24 * 3600);

/// More than the meshes of the largest model take.
const MAX_TEXELS: usize = 16 << 20;

pub(super) fn path_of(key: u64) -> PathBuf {
    format!("{FOLDER}/{key:016x}.{EXTENSION}").into()
}

/// Sections, each after its length, and then a CRC-32 that starts from the key.
async fn encode(key: u64, bake: &Bake) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut add = |section: &[u8]| {
        bytes.extend((section.len() as u32).to_le_bytes());
        bytes.extend(section);
    };
    add(&serde_json::to_vec(&**bake.table()?).ok()?);
    for blob in bake.blobs() {
        add(&blob.deflated().await?);
    }
    bytes.extend(checksum(key, &bytes));
    Some(bytes)
}

fn checksum(key: u64, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(key as u32);
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

fn fits(table: &MeshTable, [variants, sets]: [usize; 2]) -> bool {
    let (mut levels, texels) = (table.levels.iter().flatten(), table.texels);
    texels <= MAX_TEXELS
        && table.meshlet_size.is_power_of_two()
        && table.meshlet_size < QUADS_PER_DRAW
        && [table.levels.len(), table.centres.len()] == [variants; 2]
        && table.tiles <= texels.min(u8::MAX.into())
        && table.levels.iter().all(|it| (1..8).contains(&it.len()))
        && levels.all(|it| {
            it.quads.len() == sets
                && it.triangles <= 2 * texels
                && it.quads.iter().all(|it| it.end as usize <= texels)
        })
}

/// `counts` are the model's variants and sets of maps. Its blobs stay in the file, where that is on a disk.
pub(super) fn decode(key: u64, bytes: &[u8], counts: [usize; 2]) -> Option<Bake> {
    let (body, _) = bytes.split_last_chunk().filter(|(body, sum)| checksum(key, body) == **sum)?;
    let file = Arc::new(BakeFile::new(path_of(key), bytes));
    let mut end = 0;
    let mut section = || {
        let (length, after) = body[end..].split_first_chunk()?;
        let own = after.get(..u32::from_le_bytes(*length) as usize)?;
        end += length.len() + own.len();
        Some((own, end - own.len()..end))
    };
    let table = serde_json::from_slice(section()?.0).ok().filter(|it| fits(it, counts))?;
    let mut blob = || {
        let (own, range) = section()?;
        Some(Blob::InFile(file.clone(), range, crc32fast::hash(own)))
    };
    let meshes = Meshes { table: Arc::new(table), texels: blob()?, tiles: blob()? };
    let mut elevations = |mips: usize| -> Option<[Strips; ELEVATIONS]> {
        let strips = |_| (0..mips).map(|_| Some([blob()?, blob()?])).collect();
        (0..ELEVATIONS).map(strips).collect::<Option<Vec<Strips>>>()?.try_into().ok()
    };
    Some(Bake {
        readiness: Readiness::All,
        meshes: Some(meshes),
        rough: Some(elevations(ROUGH_SIDES.len())?),
        sharp: elevations(SHARP_SIDES.len())?.map(Some),
        file: Some(file),
    })
}

fn delete_old_files() -> io::Result<()> {
    for path in fs::read_dir(FOLDER)?.flatten().map(|it| it.path()) {
        let is_old = || Some(path.metadata().ok()?.modified().ok()?.elapsed().ok()? > MAX_AGE);
        if path.extension().is_some_and(|it| it == EXTENSION) && is_old() == Some(true) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// Writes a finished bake.
pub(super) async fn write(key: u64, bake: Bake) -> io::Result<()> {
    let (path, bytes) = (path_of(key), encode(key, &bake).await);
    let lost = "a bake was changed or deleted while in use. Draw the scene, which makes it again";
    let bytes = bytes.ok_or_else(|| io::Error::other(lost))?;
    if fs::read(&path).is_ok_and(|it| it == bytes) {
        return File::options().append(true).open(path)?.set_modified(SystemTime::now());
    }
    if !Path::new(FOLDER).is_dir() {
        fs::create_dir(FOLDER)?;
    }
    fs::write(Path::new(FOLDER).join(".gitignore"), "*\n")?;
    fs::write(path, bytes)?;
    delete_old_files()
}
