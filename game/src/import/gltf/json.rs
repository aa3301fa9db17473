//! Lenient access to a glTF file's JSON. Indexing a `Value` gives null for what is not there.

use serde_json::Value;

pub(super) trait Json {
    fn as_index(&self) -> Option<usize>;
    fn items(&self) -> &[Value];
    fn number_or(&self, default: f32) -> f32;
    fn numbers_or<const N: usize>(&self, default: [f32; N]) -> [f32; N];
    /// The item of this list that `index` names, or null.
    fn at(&self, index: &Value) -> &Value;
}

impl Json for Value {
    fn as_index(&self) -> Option<usize> {
        self.as_f64().filter(|it| *it >= 0.0).map(|it| it as usize)
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn number_or(&self, default: f32) -> f32 {
        self.as_f64().map_or(default, |it| it as f32)
    }

    fn numbers_or<const N: usize>(&self, default: [f32; N]) -> [f32; N] {
        std::array::from_fn(|at| self[at].number_or(default[at]))
    }

    fn at(&self, index: &Value) -> &Value {
        &self[index.as_index().unwrap_or(usize::MAX)]
    }
}
