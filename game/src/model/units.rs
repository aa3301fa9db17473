//! Guesses a file's unit of length. Many files declare none, or not the one that they were modelled in.

use super::{kind::Kind, profile::Profile};

/// The largest thing in a file is between these sizes, in metres, or the file has other units.
const PLAUSIBLE_SIZES: std::ops::RangeInclusive<f32> = 0.03..=60.0;
/// The greatest plausible height of a broad plant with no trunk, and size of a prop.
const MAX_BUSH_HEIGHT: f32 = 20.0;
const KNEE_HIGH: f32 = 0.6;

/// Centimetres are FBX's default, so they are believed only if a tree, or anything else, comes to this size.
const MIN_DECLARED: [f32; 2] = [1.0, 0.1];

/// From this many metres a plant is a tree.
pub(super) const TREE_HEIGHT: f32 = 2.5;

/// `profiles` is not empty.
pub(super) fn metres_per_unit(
    profiles: &[Profile],
    kind: Option<Kind>,
    declared: Option<f32>,
) -> f32 {
    let (is_tree, is_prop) = (kind == Some(Kind::Tree), kind == Some(Kind::Prop));
    let size_of = |it: &Profile| it.height * if is_prop { it.size() } else { 1.0 };
    let Some(largest) = profiles.iter().max_by(|a, b| size_of(a).total_cmp(&size_of(b))) else {
        return 1.0;
    };
    let size = size_of(largest);
    let most = match kind {
        Some(Kind::Herb) => TREE_HEIGHT,
        _ if is_tree || !is_prop && largest.is_like_a_tree() => f32::MAX,
        _ => MAX_BUSH_HEIGHT,
    };
    let is_plausible =
        |metres: &f32| PLAUSIBLE_SIZES.contains(&(size * metres)) && size * metres < most;
    let declared = declared.filter(|it| size * it >= MIN_DECLARED[usize::from(!is_tree)]);
    let of_a_tree = [0.01, 0.1, 0.001].into_iter().filter(|it| is_tree && size * it >= TREE_HEIGHT);
    let least = if kind == Some(Kind::Herb) { MIN_DECLARED[1] } else { 0.0 };
    let small_units = [0.01, 0.001].into_iter().filter(|it| size * it >= least);
    let mut units = declared.into_iter().chain([1.0]).chain(of_a_tree).chain(small_units);
    units.find(is_plausible).unwrap_or(KNEE_HIGH / size)
}
