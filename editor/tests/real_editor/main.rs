//! Drives the real editor, without a window, through its interface and its commands.

mod anywhere;
mod artist;
mod driver;
mod editing;
mod flat;
mod painting;
mod palette;
mod planting;
mod random;
mod selecting;
