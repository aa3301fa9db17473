//! A libFuzzer target for the core's readers; see `scripts/fuzz`. Built as usual, it tries the files
//! that it is given. An input's first byte picks the reader.

#![cfg_attr(libfuzzer, no_main)]

use fyrox_grass_core::{
    layers::TimedLayer,
    math::Vec2,
    paint::{pack, Line, PaintMap, PaintOwner},
};

/// Lines of a name, a space and a text. A checksum would stop a fuzzer, so it is added here unless the
/// text starts with `!`. Text after `*` or `#` is repeated to fill a tile of one or four bytes a texel.
fn paint(bytes: &[u8]) {
    let tile = |text: &str, depth: usize| {
        pack(&Vec::from_iter(text.bytes().cycle().take(depth * 128 * 128)), depth * 128)
    };
    let line = |line: &str| {
        let Some((name, text)) = line.split_once(' ') else {
            return Line { name: line.into(), text: None };
        };
        let payload = match text.split_at_checked(1) {
            Some(("!", rest)) => return Line { name: name.into(), text: Some(rest.into()) },
            Some(("*", rest)) => tile(rest, 1),
            Some(("#", rest)) => tile(rest, 4),
            _ => text.into(),
        };
        let checksum = crc32fast::hash(format!("{name} {payload}").as_bytes());
        Line { name: name.into(), text: Some(format!("{checksum:08x} {payload}")) }
    };
    let paint = PaintMap::from_lines(String::from_utf8_lossy(bytes).lines().map(line).collect());
    assert!((0.0..=1.0).contains(&paint.density(Vec2::repeat(0.5))));
    let saved = paint.to_lines(PaintOwner::Field);
    assert!(
        PaintMap::from_lines(saved.clone()).to_lines(PaintOwner::Field) == saved,
        "a second save differs"
    );
}

fn timed_layer(mut bytes: &[u8], is_format_1: bool) {
    let read = if is_format_1 { TimedLayer::read_format_1 } else { TimedLayer::read };
    let (Ok(layer), mut saved, at) = (read(&mut bytes), Vec::new(), Vec2::repeat(0.5)) else {
        return;
    };
    layer.write(&mut saved, 0.0).unwrap();
    assert_eq!(TimedLayer::read(&mut &saved[..]).unwrap().age_at(at, 0.0), layer.age_at(at, 0.0));
}

fn try_input(input: &[u8]) {
    match input {
        [b'0', rest @ ..] => paint(rest),
        [choice, rest @ ..] => timed_layer(rest, *choice == b'1'),
        [] => (),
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
    std::env::args_os().skip(1).try_for_each(|path| std::fs::read(path).map(|it| try_input(&it)))
}
