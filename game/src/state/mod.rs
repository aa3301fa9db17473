//! What a field remembers: trails and cuts, as closed forms of the time since, and their saved form.

mod codec;
mod cuts;
mod plants;
mod saving;
mod spared;

pub(crate) use cuts::{Cuts, DeferredCut};
pub(crate) use plants::Takeover;
pub(crate) use saving::{CutsKey, SavedCuts};
pub(crate) use spared::{SparedMask, TileMask};
