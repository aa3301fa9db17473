//! Writes the pictures and plants that `scripts/test-web` holds a browser's against, to `native`.

mod record;
mod shots;

use fyrox::core::futures::executor::block_on;
use grass_lab::Studio;
use std::{error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut studio, folder) = (Studio::open(record::SIZE)?, Path::new("native"));
    fs::create_dir_all(folder)?;
    for (name, bytes) in block_on(record::all(&mut studio))? {
        fs::write(folder.join(name), bytes)?;
    }
    Ok(())
}
