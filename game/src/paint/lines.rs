//! Named lines of text in a scene file: the form in which paint is stored, so that git merges it.

use fyrox::core::visitor::prelude::*;
use std::collections::HashSet;

const TEXT_FIELD: &str = "Line";

/// Lines without text only keep others apart, so that git merges changes on either side.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Line {
    pub name: String,
    pub text: Option<String>,
}

/// The lines of the visitor's current region.
///
/// Fyrox 1.0.1 can list a region's children only by printing them, so this parses that print, and a
/// test pins its form. Asking for each possible name would take millions of searches. A stored
/// index or numbered children would make any two people who add a tile conflict in git.
pub(super) fn read_lines(region: &Visitor) -> Vec<Line> {
    let parse = |printed: &str| {
        let (name, fields) = printed.strip_prefix('\t')?.split_once('[')?;
        let text = fields.split_once("<str:\"").and_then(|(_, rest)| rest.rsplit_once("\">"));
        let text = text.map(|(text, _)| text.replace("\\\"", "\"").replace("\\n", "\n"));
        // In a text scene, a last backslash would escape the closing quote and swallow the next line.
        let text = text.map(|text| if text.ends_with('\\') { text + " " } else { text });
        Some(Line { name: name.trim().into(), text })
    };
    region.debug().lines().filter_map(parse).collect()
}

pub(super) fn write_lines(lines: Vec<Line>, region: &mut Visitor) -> VisitResult {
    let mut names = HashSet::new();
    for Line { mut name, text } in lines {
        // A repeated name, as a merge can leave, would fail the whole save.
        while !names.insert(name.clone()) {
            name = format!("{name}_again_{}", names.len());
        }
        let mut line = region.enter_region(&name)?;
        if let Some(mut text) = text {
            text.visit(TEXT_FIELD, &mut line)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If this fails after an upgrade of Fyrox, `read_lines` no longer finds anyone's paint.
    #[test]
    fn the_engine_prints_a_regions_children_as_read_lines_expects() {
        let line =
            |name: &str, text: Option<&str>| Line { name: name.into(), text: text.map(Into::into) };
        let lines = vec![line("a_-1_2", Some("x \"y\">\nz")), line("gap", None)];
        let mut written = Visitor::new();
        write_lines(lines.clone(), &mut written.enter_region("Paint").unwrap()).unwrap();
        for bytes in [written.save_binary_to_vec().unwrap(), written.save_ascii_to_string().into()]
        {
            let mut read = Visitor::load_from_memory(&bytes).unwrap();
            let region = read.enter_region("Paint").unwrap();
            // A binary scene gives them in another order.
            assert!(region.debug().contains("\n\ta_-1_2[Line<str:\"x \\\"y\\\">\\nz\">]{}\n"));
            let found = read_lines(&region);
            assert!(found.len() == 2 && lines.iter().all(|line| found.contains(line)));
        }
    }
}
