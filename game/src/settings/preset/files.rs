//! Presets on disk. The web has no files.

use super::GrassPreset;
use crate::error::GrassError;
use std::{
    fs,
    io::{Read, Write},
    path::Path,
};

impl GrassPreset {
    /// Reads a preset file, in UTF-8 or UTF-16. An error names the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, GrassError> {
        let path = path.as_ref();
        let read = || {
            let mut bytes = Vec::new();
            fs::File::open(path)
                .and_then(|file| file.take(Self::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
                .map_err(|error| GrassError::new(error.to_string()))?;
            Self::from_bytes(&bytes)
        };
        read().map_err(|cause| {
            GrassError::new(format!("Cannot read the preset {}: {cause}", path.display()))
        })
    }

    /// Writes a preset file. A failure leaves an earlier file as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), GrassError> {
        let path = path.as_ref();
        let unfinished = path.with_extension("ron-unfinished");
        fs::File::create(&unfinished)
            .and_then(|mut file| {
                file.write_all(self.to_ron().as_bytes()).and_then(|()| file.sync_all())
            })
            .and_then(|()| fs::rename(&unfinished, path))
            .map_err(|error| {
                fs::remove_file(&unfinished).ok();
                GrassError::new(format!("Cannot save the preset {}: {error}", path.display()))
            })
    }
}
