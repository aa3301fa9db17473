//! Says where a preset cannot be read, and what would be right there.

use super::{pretty, GrassPreset};
use crate::{
    error::GrassError,
    text_hints::{hint_for, line_of},
};
use ron::error::SpannedError;

pub(super) fn explain(error: SpannedError, text: &str) -> GrassError {
    let start = error.span.start;
    let hint = if let Some(hint) = hint_for(&error, text) {
        hint.into()
    } else if matches!(error.code, ron::Error::NoSuchStructField { .. }) {
        String::new()
    } else {
        let before: String = line_of(&error, text).chars().take(start.col + 1).collect();
        right_form(&before).map(|form| format!(". Write it as in `{form}`")).unwrap_or_default()
    };
    GrassError::new(format!("line {}, column {}: {}{hint}", start.line, start.col, error.code))
}

/// The last key of `text` that a preset has, with its default.
fn right_form(text: &str) -> Option<String> {
    let defaults = pretty(&GrassPreset::default(), 1)
        + &GrassPreset::default().to_ron()
        + "density: 150.0\nname: \"Fern\"\nplacement: (projection: Surface)\nprojection: Surface";
    let form = |before_colon: &str| {
        let key =
            before_colon.trim_end().rsplit(|it: char| !it.is_alphanumeric() && it != '_').next()?;
        let is_short = |it: &&str| it.len() < 60 && !it.ends_with('(');
        let mut lines = defaults
            .lines()
            .map(str::trim)
            .filter(is_short)
            .filter(|_| key != "min" && key != "max");
        let line = lines.find(|it| it.starts_with(&format!("{key}: ")))?;
        Some(line.trim_end_matches(',').replace("None", "\"data/file\""))
    };
    text.rsplit(':').skip(1).find_map(form)
}
