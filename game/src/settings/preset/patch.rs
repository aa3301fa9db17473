//! Edits the text of a preset in place, so that its comments and its layout stay.
//!
//! It is a three-way merge: what differs between the old and the new preset, both written with every key, is
//! changed in the text that a person typed.

use super::{
    syntax::{Document, Item, Value},
    GrassPreset,
};
use std::ops::Range;

/// A key that a file leaves out may take its value from another, so one change can call for a second.
const MAX_ROUNDS: usize = 4;

struct Patch<'a> {
    typed: &'a Document<'a>,
    old: &'a Document<'a>,
    new: &'a Document<'a>,
    /// For each species of the new preset, its place in the old.
    earlier_places: Vec<Option<usize>>,
    edits: Vec<(Range<usize>, Vec<u8>)>,
}

/// `None` unless it is a struct with named fields.
fn fields<'v>(document: &Document, value: &'v Value) -> Option<&'v [Item]> {
    let is_struct = document.slice(&value.span).ends_with(b")");
    value.items.as_deref().filter(|it| is_struct && it.iter().all(|it| it.key.is_some()))
}

fn has_own_size(document: &Document, plant: &[Item]) -> bool {
    let mesh = document.find(plant, b"mesh").and_then(|it| fields(document, &it.value));
    let own_size = mesh.and_then(|it| document.find(it, b"own_size"));
    own_size.is_some_and(|it| document.slice(&it.value.span) == b"true")
}

/// Lines of a value that was written with every key, as one line.
fn in_one_line(text: &[u8]) -> Vec<u8> {
    let mut line = Vec::new();
    for part in text.split(|it| *it == b'\n').map(<[u8]>::trim_ascii) {
        match (line.last(), part.first()) {
            (Some(b','), Some(b')' | b']' | b'}')) => _ = line.pop(),
            (Some(b','), _) => line.push(b' '),
            _ => (),
        }
        line.extend(part);
    }
    line
}

impl Patch<'_> {
    fn line_start(&self, at: usize) -> usize {
        self.typed.text[..at].iter().rposition(|it| *it == b'\n').map_or(0, |it| it + 1)
    }

    /// A line break, and the indent of the line that holds a place.
    fn new_line(&self, at: usize) -> Vec<u8> {
        let text = self.typed.text;
        let end: &[u8] = if text.windows(2).any(|it| it == b"\r\n") { b"\r\n" } else { b"\n" };
        let indent = text[self.line_start(at)..].iter().take_while(|it| b" \t".contains(it));
        end.iter().chain(indent).copied().collect()
    }

    fn starts_line(&self, at: usize) -> bool {
        self.typed.text[self.line_start(at)..at].trim_ascii().is_empty()
    }

    /// Replaces a span, and keeps its comments before the new text.
    fn replace(&mut self, span: Range<usize>, text: &[u8]) {
        let within = self.typed.comments.iter().filter(|it| span.contains(&it.start));
        let kept =
            within.flat_map(|it| [self.typed.slice(it), &self.new_line(span.start)].concat());
        self.edits.push((span.clone(), kept.chain(text.iter().copied()).collect()));
    }

    /// An item's span, with its whole line if it is alone there.
    fn whole_span(&self, item: &Item) -> Range<usize> {
        let rest = &self.typed.text[item.span.end..];
        match rest.iter().position(|it| *it == b'\n') {
            Some(end)
                if self.starts_line(item.span.start) && rest[..end].trim_ascii().is_empty() =>
            {
                self.line_start(item.span.start)..item.span.end + end + 1
            }
            _ => item.span.clone(),
        }
    }

    /// Puts an item after another of a group, or first.
    fn insert(&mut self, group: &Value, after: Option<&Item>, text: Vec<u8>) {
        let Some(after) = after else {
            let open = self.typed.slice(&group.span).iter().position(|it| b"([".contains(it));
            let at = group.span.start + open.unwrap_or(0) + 1;
            let first = group.items.iter().flatten().next().map(|it| it.span.start);
            let gap = first.filter(|it| self.starts_line(*it)).map(|it| self.new_line(it));
            return self
                .edits
                .push((at..at, [&gap.unwrap_or_default(), &text, &b","[..]].concat()));
        };
        let end = after.span.end;
        let comma = (end..end, b",".to_vec());
        if end == after.value.span.end && !self.edits.contains(&comma) {
            self.edits.push(comma);
        }
        let (at, gap) = if self.starts_line(after.span.start) {
            // A comment at the end of that line is about that item.
            let is_trailing = |it: &&Range<usize>| {
                it.start >= end
                    && self.typed.text[end..it.start].iter().all(|it| b" \t".contains(it))
            };
            (
                self.typed.comments.iter().find(is_trailing).map_or(end, |it| it.end),
                self.new_line(after.span.start),
            )
        } else {
            (end, b" ".to_vec())
        };
        self.edits.push((at..at, [&gap, &text, &b","[..]].concat()));
    }

    fn is_same(&self, old: Option<&Item>, new: &Item) -> bool {
        old.is_some_and(|old| self.old.slice(&old.value.span) == self.new.slice(&new.value.span))
    }

    /// An item for a key that the file left out, with only what has changed of it.
    fn difference(&self, old: Option<&Item>, new: &Item) -> Vec<u8> {
        let groups =
            old.and_then(|it| fields(self.old, &it.value)).zip(fields(self.new, &new.value));
        // A range needs both its ends.
        let value = match groups.filter(|(_, new)| self.new.find(new, b"min").is_none()) {
            Some((old, new)) => {
                let pairs = new
                    .iter()
                    .map(|it| (self.old.find(old, self.new.key(it).unwrap_or_default()), it));
                let changed = pairs.filter(|(old, new)| !self.is_same(*old, new));
                let items: Vec<_> = changed.map(|(old, new)| self.difference(old, new)).collect();
                [&b"("[..], &items.join(&b", "[..]), b")"].concat()
            }
            None => in_one_line(self.new.slice(&new.value.span)),
        };
        [self.new.key(new).unwrap_or_default(), b": ", &value].concat()
    }

    fn merge(&mut self, typed: &Value, old: Option<&Value>, new: &Value) {
        let groups = (
            fields(self.typed, typed),
            old.and_then(|it| fields(self.old, it)),
            fields(self.new, new),
        );
        let (Some(typed_items), Some(old), Some(new)) = groups else {
            return self.replace(typed.span.clone(), &in_one_line(self.new.slice(&new.span)));
        };
        let mut last_kept = None;
        for item in typed_items {
            let key = self.typed.key(item).unwrap_or_default();
            let (old, new) = (self.old.find(old, key), self.new.find(new, key));
            match new {
                None if old.is_some() => {
                    self.replace(self.whole_span(item), b"");
                    continue;
                }
                Some(new) if !self.is_same(old, new) => match key {
                    b"species" => {
                        self.merge_species(&item.value, old.map(|it| &it.value), &new.value)
                    }
                    _ => self.merge(&item.value, old.map(|it| &it.value), &new.value),
                },
                _ => (),
            }
            last_kept = Some(item);
        }
        // A model with no `height` has its own size, whatever `own_size` says.
        let needs_height = has_own_size(self.old, old) && !has_own_size(self.new, new);
        for item in new {
            let key = self.new.key(item).unwrap_or_default();
            let old = self.old.find(old, key).filter(|_| !(needs_height && key == b"height"));
            if self.typed.find(typed_items, key).is_none() && !self.is_same(old, item) {
                self.insert(typed, last_kept, self.difference(old, item));
            }
        }
    }

    /// A species that is removed takes the comments inside it along.
    fn merge_species(&mut self, typed: &Value, old: Option<&Value>, new: &Value) {
        let places = self.earlier_places.clone();
        let lists = (&typed.items, old.and_then(|it| it.items.as_ref()), &new.items);
        let ((Some(typed_items), Some(old), Some(new_items)), true) =
            (lists, places.iter().flatten().is_sorted())
        else {
            return self.replace(typed.span.clone(), self.new.slice(&new.span));
        };
        for (_, gone) in typed_items.iter().enumerate().filter(|it| !places.contains(&Some(it.0))) {
            self.edits.push((self.whole_span(gone), Vec::new()));
        }
        let mut previous = None;
        for (new, place) in new_items.iter().zip(places) {
            match place.and_then(|at| typed_items.get(at).zip(old.get(at))) {
                Some((typed, old)) => {
                    self.merge(&typed.value, Some(&old.value), &new.value);
                    previous = Some(typed);
                }
                None => self.insert(typed, previous, self.new.slice(&new.value.span).to_vec()),
            }
        }
    }

    fn apply(mut self) -> Option<Vec<u8>> {
        self.edits.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut text, mut copied) = (Vec::new(), 0);
        for (span, new) in self.edits {
            text.extend(self.typed.text.get(copied..span.start)?);
            text.extend(new);
            copied = span.end;
        }
        text.extend(&self.typed.text[copied..]);
        Some(text)
    }
}

/// Changes in `typed` what differs between `old` and `new`, which have every key.
pub(super) fn patched_text(
    typed: &[u8],
    old: &str,
    new: &str,
    earlier_places: Vec<Option<usize>>,
) -> Option<Vec<u8>> {
    let [typed, old, new] = [typed, old.as_bytes(), new.as_bytes()].map(Document::parse);
    let (typed, old, new) = (&typed?, &old?, &new?);
    let mut patch = Patch { typed, old, new, earlier_places, edits: Vec::new() };
    patch.merge(&typed.root, Some(&old.root), &new.root);
    patch.apply()
}

impl GrassPreset {
    /// The text of a file that holds it, changed as little as can be from the text that was there.
    pub(super) fn written_over(&self, earlier: &[u8]) -> Vec<u8> {
        let is_wide =
            encoding_rs::Encoding::for_bom(earlier).is_some_and(|it| it.0 != encoding_rs::UTF_8);
        let decoded = encoding_rs::UTF_8.decode(earlier).0;
        let (earlier, whole) = (if is_wide { decoded.as_bytes() } else { earlier }, self.to_ron());
        self.patched(earlier, &whole).unwrap_or_else(|| {
            let comments: Vec<_> = match Document::parse(earlier) {
                Some(typed) => typed.comments.iter().map(|it| &earlier[it.clone()]).collect(),
                // It has a typing error, so only lines that are all comment are known to be.
                None => earlier
                    .split(|it| *it == b'\n')
                    .map(<[u8]>::trim_ascii)
                    .filter(|it| it.starts_with(b"//"))
                    .collect(),
            };
            comments.into_iter().flat_map(|it| [it, b"\n"].concat()).chain(whole.bytes()).collect()
        })
    }

    /// `whole` is its text with every key. `None` if no edit of `earlier` gives it.
    fn patched(&self, earlier: &[u8], whole: &str) -> Option<Vec<u8>> {
        let mut text = earlier.to_vec();
        for _ in 0..MAX_ROUNDS {
            let preset = Self::from_bytes(&text).ok()?;
            let old = preset.to_ron();
            if old == whole {
                return Some(text);
            }

            let place_of = |id| preset.species.iter().position(|it| it.species_id() == id);
            let earlier_places = self.species.iter().map(|it| place_of(it.species_id())).collect();
            text = patched_text(&text, &old, whole, earlier_places)?;
        }
        None
    }
}
