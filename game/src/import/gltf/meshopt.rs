//! `EXT_meshopt_compression`: buffer views that meshoptimizer has packed.

use super::json::Json;
use crate::import::{limits::NumberBudget, Outcome};
use bytemuck::cast_slice_mut;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::Value;

pub(super) const NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// `view` is the extension's object.
pub(super) fn decode(view: &Value, packed: &[u8], budget: &mut NumberBudget) -> Outcome<Vec<u8>> {
    let [count, stride] = ["count", "byteStride"].map(|key| view[key].as_index().unwrap_or(0));
    let length = count.saturating_mul(stride);
    budget.take(length / 4)?;
    // Words, so that the filters find their numbers aligned.
    let mut words = vec![0u32; length.div_ceil(4)];
    let bytes = &mut cast_slice_mut::<_, u8>(&mut words)[..length];
    let is_whole = count % 3 == 0;
    let is_read = match (view["mode"].as_str().unwrap_or_default(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            vertexcodec::decode_vertex_buffer(bytes, count, stride, packed).is_ok()
        }
        ("TRIANGLES", 2) if is_whole => {
            indexcodec::decode_index_buffer::<u16>(cast_slice_mut(bytes), packed).is_ok()
        }
        ("TRIANGLES", 4) if is_whole => {
            indexcodec::decode_index_buffer::<u32>(cast_slice_mut(bytes), packed).is_ok()
        }
        ("INDICES", 2) => {
            indexcodec::decode_index_sequence::<u16>(cast_slice_mut(bytes), packed).is_ok()
        }
        ("INDICES", 4) => {
            indexcodec::decode_index_sequence::<u32>(cast_slice_mut(bytes), packed).is_ok()
        }
        _ => false,
    };
    match (view["filter"].as_str().unwrap_or("NONE"), stride) {
        _ if !is_read => return Err("its meshopt data is damaged".into()),
        ("NONE", _) => (),
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(bytes)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(bytes)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(bytes)),
        ("EXPONENTIAL", 4..) => vertexfilter::decode_filter_exp(cast_slice_mut(bytes)),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(bytes),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(bytes)),
        (filter, _) => return Err(format!("its meshopt data has the unknown filter {filter}")),
    }
    Ok(bytes.to_vec())
}
