//! Advice for the commonest faults of a typed RON file.

use ron::error::SpannedError;

/// The line of `text` that an error is on.
pub(crate) fn line_of<'a>(error: &SpannedError, text: &'a str) -> &'a str {
    text.lines().nth(error.span.start.line.saturating_sub(1)).unwrap_or_default()
}

/// A sentence that follows the error's own message.
pub(crate) fn hint_for(error: &SpannedError, text: &str) -> Option<&'static str> {
    let line = line_of(error, text);
    let is_decimal_comma =
        |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
    if line.contains('\0') {
        return Some(". Save the file as UTF-8");
    }
    line.as_bytes()
        .windows(3)
        .any(is_decimal_comma)
        .then_some(". Write decimals with a point, not a comma")
}
