//! Drives the real editor, without a window, through its interface and its commands.

mod anywhere;
mod artist;
mod climate;
mod dressing;
mod driver;
mod editing;
mod every_tool;
mod flat;
mod haste;
mod keeping;
mod level;
mod library;
mod many_plants;
mod painting;
mod palette;
mod planting;
mod random;
mod selecting;
mod shaping;
