//! What a field remembers, as closed forms of the time since; and how that is saved, shared and kept while the
//! field is not loaded.

mod change;
mod codec;
mod cuts;
mod delta;
mod envelope;
mod field_cuts;
mod fire;
mod journal;
mod label;
mod matching;
mod overrides;
mod plants;
mod reading;
mod record;
mod region;
mod replica;
mod rows;
mod save_game;
mod saving;
mod spared;
mod stored;
mod value;
mod world;
mod writing;

pub(crate) use change::Change;
pub(crate) use cuts::{Cuts, DeferredCut};
pub use delta::{ChangeCursor, ChangeOutcome, GrassChanges};
pub(crate) use field_cuts::{FacetCuts, FieldCuts};
pub(crate) use fire::{spread_fire, FireWeather, Fuel, FuelBed};
pub(crate) use journal::{checksum, Journal};
pub(crate) use label::{Label, PlanFrame};
pub(crate) use overrides::Authored;
pub(crate) use plants::{PlantStates, Takeover};
pub(crate) use record::{Details, GrowthClock, PlantRecord};
pub use region::GroundRect;
pub(crate) use region::{cells_of, Cells};
pub(crate) use replica::Replica;
pub(crate) use saving::{CutsKey, SavedCuts};
pub(crate) use spared::{SparedMask, TileMask};
pub use value::GrassState;
pub(crate) use value::Scope;
pub(crate) use world::World;
