//! Counts of plants, in words that suit 9 trees and 9 million blades alike.

use crate::widgets::with_commas;
use fyrox_grass::{PlantShape, Species};

/// A large count is an estimate, so it gets three figures.
pub(super) fn number(count: u64) -> String {
    let (scaled, unit) = match count {
        0..100_000 => return with_commas(count),
        100_000..999_500 => return with_commas((count + 500) / 1000 * 1000),
        999_500..999_500_000 => (count as f64 / 1e6, "million"),
        _ => (count as f64 / 1e9, "billion"),
    };
    format!("{scaled:.*} {unit}", usize::from(scaled < 99.95))
}

/// In at most five letters, such as `120k`.
pub(super) fn brief(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        1000..999_500 => format!("{}k", (count + 500) / 1000),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}

pub(super) fn density(per_square_metre: f64) -> String {
    match per_square_metre {
        0.0 => "none".into(),
        ..0.5 => format!("1 per {} m²", number(per_square_metre.recip().round() as u64)),
        _ => format!("{per_square_metre:.1} per m²"),
    }
}

pub(super) fn plants(count: u64, species: &[Species]) -> String {
    let is_blade = |it: &Species| matches!(*it.shape, PlantShape::Curved | PlantShape::Triangle);
    let noun = if !species.is_empty() && species.iter().all(is_blade) { "blade" } else { "plant" };
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_well_from_one_tree_to_billions_of_blades() {
        let counts = [9, 60_000, 123_456, 999_700, 9_654_436, 250_400_000, 2_000_000_000];
        let words =
            ["9", "60,000", "123,000", "1.0 million", "9.7 million", "250 million", "2.0 billion"];
        assert_eq!(counts.map(number), words);
        assert_eq!([999, 1499, 999_700].map(brief), ["999", "1k", "1.0M"]);
        assert_eq!([0.005, 150.0].map(density), ["1 per 200 m²", "150.0 per m²"]);
        assert_eq!([plants(1, &[]), plants(9, &[Species::default()])], ["1 plant", "9 blades"]);
    }
}
