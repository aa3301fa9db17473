//! Time-sliced compression.

use flate2::{read::DeflateDecoder, write::DeflateEncoder, Compression};
use fyrox_grass_core::task::yield_now;
use std::io::{Read, Write};

/// About a millisecond of deflating or inflating.
pub(super) const BYTES_PER_SLICE: usize = 128 << 10;

pub(super) async fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    for slice in bytes.chunks(BYTES_PER_SLICE) {
        encoder.write_all(slice).expect("a vector takes any bytes");
        yield_now().await;
    }
    let mut deflated = encoder.finish().expect("a vector takes any bytes");
    deflated.shrink_to_fit();
    deflated
}

/// Gives exactly `count` items, or fails.
pub(super) async fn inflate<T: bytemuck::Pod>(deflated: &[u8], count: usize) -> Option<Vec<T>> {
    let (mut decoder, mut items) = (DeflateDecoder::new(deflated), vec![T::zeroed(); count]);
    for slice in bytemuck::cast_slice_mut(&mut items).chunks_mut(BYTES_PER_SLICE) {
        decoder.read_exact(slice).ok()?;
        yield_now().await;
    }
    Some(items)
}
