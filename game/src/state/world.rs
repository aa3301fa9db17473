//! The fields of a scene, as saving and sharing see them.

use super::field_cuts::FieldCuts;
use crate::settings::FieldKey;

pub(crate) trait World {
    /// Visits each field whose key is wanted, running or not. Their clocks are at the scene's time.
    fn visit(
        &mut self,
        is_wanted: &dyn Fn(FieldKey) -> bool,
        visit: &mut dyn FnMut(&mut FieldCuts),
    );

    /// Makes room for the state of a field that is not loaded.
    fn add_unloaded(&mut self, key: FieldKey, is_2d: bool);

    /// In seconds.
    fn time(&self) -> f64;

    fn set_time(&mut self, now: f64);
}
