//! The target of `scripts/fuzz`. Built as usual, it tries the files that it is given, once each, and
//! writes the seeds of the model readers to the folder in `GRASS_WRITE_SEEDS`.

#![cfg_attr(libfuzzer, no_main)]

mod readers;

use fyrox::core::log::Log;
use grass_lab::Studio;
use readers::READERS;
use std::cell::RefCell;

thread_local!(static LEVEL: RefCell<Studio> = {
    Log::enable_writing_to_stdout(false);
    readers::level().into()
});

fn try_input(input: &[u8]) {
    if let [choice, rest @ ..] = input {
        let reader = READERS[usize::from(choice.wrapping_sub(b'0')) % READERS.len()];
        LEVEL.with_borrow_mut(|level| reader(level, rest));
    }
}

/// # Safety
///
/// `bytes` points to `length` bytes, as libFuzzer's does.
#[cfg(libfuzzer)]
#[export_name = "LLVMFuzzerTestOneInput"]
pub unsafe extern "C" fn fuzz(bytes: *const u8, length: usize) -> i32 {
    try_input(std::slice::from_raw_parts(bytes, length));
    0
}

#[cfg(not(libfuzzer))]
fn main() -> std::io::Result<()> {
    if let Some(corpus) = std::env::var_os("GRASS_WRITE_SEEDS") {
        for (at, (_, bytes)) in grass_lab::model_files::samples().into_iter().enumerate() {
            std::fs::write(
                std::path::Path::new(&corpus).join(format!("seed-model-{at}")),
                [b"7", &bytes[..]].concat(),
            )?;
        }
    }
    std::env::args_os().skip(1).try_for_each(|path| std::fs::read(path).map(|it| try_input(&it)))
}
