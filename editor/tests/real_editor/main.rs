//! Drives the real editor, without a window, through its interface and its commands.

mod driver;
mod editing;
mod flat;
mod painting;
