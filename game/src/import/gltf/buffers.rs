//! The binary data of a glTF file: buffers, views and accessors.

use super::{json::Json, meshopt};
use crate::import::{
    files::ModelFiles,
    limits::{check_file_size, NumberBudget},
    Outcome,
};
use base64::{
    alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
    Engine,
};
use fyrox::fxhash::FxHashMap;
use serde_json::Value;
use std::borrow::Cow;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) const FLOAT: usize = 5126;
const UNSIGNED_INT: usize = 5125;

/// The bytes of a `data:` URI; `None` for any other.
pub(super) fn inline_data(uri: &str) -> Option<Outcome<Vec<u8>>> {
    let data = uri.strip_prefix("data:")?.split_once(',').map_or("", |it| it.1);
    Some(BASE64.decode(data).map_err(|error| format!("its embedded data is damaged ({error})")))
}

pub(super) fn path_in(uri: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
}

/// A component type's size, and for an integer the value that stands for 1.
pub(super) fn component(kind: &Value) -> Outcome<(usize, f32)> {
    match kind.as_index() {
        Some(5120) => Ok((1, 127.0)),
        Some(5121) => Ok((1, 255.0)),
        Some(5122) => Ok((2, 32_767.0)),
        Some(5123) => Ok((2, 65_535.0)),
        Some(UNSIGNED_INT | FLOAT) => Ok((4, 1.0)),
        _ => Err(format!("it has a list of the unknown type {kind}")),
    }
}

/// `bytes` has the component's size.
fn read_component(kind: Option<usize>, bytes: &[u8]) -> f64 {
    let bits = bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u32::from(*byte));
    match kind {
        Some(5120) => (bits as i8).into(),
        Some(5122) => (bits as i16).into(),
        Some(FLOAT) => f32::from_bits(bits).into(),
        _ => bits.into(),
    }
}

/// The components of an accessor's element.
pub(super) fn width_of(accessor: &Value) -> usize {
    match accessor["type"].as_str() {
        Some("VEC2") => 2,
        Some("VEC3") => 3,
        Some("VEC4") => 4,
        Some("MAT4") => 16,
        _ => 1,
    }
}

pub(super) struct Buffers<'a> {
    pub json: &'a Value,
    /// A buffer that failed matters only if something reads it.
    buffers: Vec<Outcome<Cow<'a, [u8]>>>,
    /// Decompressed views, by their indices.
    unpacked: FxHashMap<usize, Vec<u8>>,
}

impl<'a> Buffers<'a> {
    /// `chunk` is the binary chunk of a GLB file.
    pub async fn load(
        json: &'a Value,
        chunk: &'a [u8],
        files: &ModelFiles,
    ) -> Outcome<(Self, NumberBudget)> {
        let (mut buffers, mut bytes) = (Vec::new(), chunk.len());
        for buffer in json["buffers"].items() {
            let Some(uri) = buffer["uri"].as_str() else {
                buffers.push(Ok(chunk.into()));
                continue;
            };
            let data = match inline_data(uri) {
                Some(data) => data,
                None => files
                    .read_named(&path_in(uri))
                    .await
                    .map_err(|cause| format!("its data {cause}")),
            };
            bytes += data.as_ref().map_or(0, Vec::len);
            check_file_size(bytes.max(1) as u64)?;
            buffers.push(data.map(Cow::Owned));
        }
        let (mut all, mut budget) =
            (Self { json, buffers, unpacked: Default::default() }, NumberBudget::new(bytes));
        for (index, view) in json["bufferViews"].items().iter().enumerate() {
            if let Some(packed) = meshopt::NAMES.iter().find_map(|it| view["extensions"].get(it)) {
                let bytes = meshopt::decode(packed, all.slice(packed)?, &mut budget)?;
                all.unpacked.insert(index, bytes);
            }
        }
        Ok((all, budget))
    }

    fn slice(&self, view: &Value) -> Outcome<&[u8]> {
        let buffer = view["buffer"].as_index().and_then(|it| self.buffers.get(it));
        let buffer = buffer.ok_or("it is damaged: a buffer is not there")?.as_ref()?;
        let (offset, length) = (
            view["byteOffset"].as_index().unwrap_or(0),
            view["byteLength"].as_index().unwrap_or(0),
        );
        buffer
            .get(offset..)
            .and_then(|it| it.get(..length))
            .ok_or("its data is damaged or cut short".into())
    }

    pub fn view(&self, index: &Value) -> Outcome<&[u8]> {
        match index.as_index().and_then(|it| self.unpacked.get(&it)) {
            Some(bytes) => Ok(bytes),
            None => self.slice(self.json["bufferViews"].at(index)),
        }
    }

    /// `source` names a view and an offset. A view of no stride is packed tightly.
    fn components(
        &self,
        source: &Value,
        kind: &Value,
        count: usize,
        width: usize,
    ) -> Outcome<Vec<f64>> {
        let (size, view) = (component(kind)?.0, &source["bufferView"]);
        let stride = self.json["bufferViews"].at(view)["byteStride"]
            .as_index()
            .unwrap_or(0)
            .max(size * width);
        let bytes = self
            .view(view)?
            .get(source["byteOffset"].as_index().unwrap_or(0)..)
            .unwrap_or_default();
        let (kind, mut all) =
            (kind.as_index(), Vec::with_capacity((count * width).min(bytes.len())));
        for element in bytes.chunks(stride).take(count) {
            all.extend(element.chunks_exact(size).take(width).map(|it| read_component(kind, it)));
        }
        if all.len() < count * width {
            return Err("its data is damaged or cut short".into());
        }
        Ok(all)
    }

    /// An accessor's components, with its sparse ones laid over them, and not yet normalised.
    pub fn read(&self, accessor: &Value, budget: &mut NumberBudget) -> Outcome<Vec<f64>> {
        let count = accessor["count"].as_index().ok_or("it is damaged: a list is not there")?;
        let (width, kind, sparse) =
            (width_of(accessor), &accessor["componentType"], &accessor["sparse"]);
        budget.take(count.saturating_mul(width))?;
        let mut all = match accessor["bufferView"].is_null() {
            true => vec![0.0; count * width],
            false => self.components(accessor, kind, count, width)?,
        };
        if let Some(changed) = sparse["count"].as_index().map(|it| it.min(count)) {
            let places = self.components(
                &sparse["indices"],
                &sparse["indices"]["componentType"],
                changed,
                1,
            )?;
            let values = self.components(&sparse["values"], kind, changed, width)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                all.chunks_mut(width)
                    .nth(place as usize)
                    .into_iter()
                    .for_each(|it| it.copy_from_slice(value));
            }
        }
        Ok(all)
    }
}

/// Scales an accessor's components to floats, as `KHR_mesh_quantization` and the core say.
pub(super) fn normalised(accessor: &Value, components: Vec<f64>) -> Outcome<Vec<f32>> {
    let one = component(&accessor["componentType"])?.1;
    let is_scaled = accessor["normalized"] == true && one > 1.0;
    let scale = |it: f64| if is_scaled { (it as f32 / one).max(-1.0) } else { it as f32 };
    Ok(components.into_iter().map(scale).collect())
}
