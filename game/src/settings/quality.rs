//! What a player's machine can afford, and the debug views. Neither changes where plants grow, or
//! any answer to the game.

use serde::{Deserialize, Serialize};
use std::time::Duration;

/// How much detail the fields of a scene get, in proportion to their own Detail settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GrassTier {
    /// Far fewer and wider plants, and no shadows from them.
    Low,
    /// What each field's settings say.
    #[default]
    Medium,
    /// Full detail and shadows reach half as far again, and curved blades are smoother.
    High,
}

/// A scene's quality, for [`GrassScene::set_quality`](crate::GrassScene::set_quality).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GrassQuality {
    /// How much detail there is.
    pub tier: GrassTier,
    /// The most 3D plants that one camera is sent, from 1,000 to 20 million. A view that passes it
    /// is thinned from the next frame on.
    pub blade_budget: u32,
    /// The time that a camera may spend in each frame on making plants, for new ground or after a
    /// change. It is for 60 frames a second, and a slower frame gets up to eight times as much. Bare
    /// ground near the camera may take 3.5 ms more, and in a field's first frame it never waits.
    /// `None` makes everything at once.
    pub scatter_budget: Option<Duration>,
    /// Turned off, every plant is drawn at every distance, whatever that costs. For checking
    /// pictures.
    pub thinning: bool,
}

impl Default for GrassQuality {
    fn default() -> Self {
        Self {
            tier: GrassTier::default(),
            blade_budget: 600_000,
            scatter_budget: Some(Duration::from_millis(2)),
            thinning: true,
        }
    }
}

impl GrassQuality {
    /// The budgets that are used as they are given.
    pub const BLADE_BUDGETS: std::ops::RangeInclusive<u32> = 1000..=20_000_000;
}

/// Colours the plants of every field by how they are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DebugView {
    /// Their own colours.
    #[default]
    Off,
    /// A colour for each chunk. Chunks then share no draws.
    Chunks,
    /// White at full detail, then a new colour each time the plants halve. Blades that have been
    /// simplified to one triangle are darker.
    Detail,
    /// Red where trodden, yellow where pushed, green where squished and blue where cut.
    Trampling,
}
