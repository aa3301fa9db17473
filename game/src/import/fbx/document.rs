//! The tree of records that an FBX file is, binary or text. The binary layout follows Blender's "FBX binary
//! file format specification", 2013.

use crate::import::{limits::NumberBudget, Outcome};
use fyrox_grass_core::math::Vec3;
use std::{borrow::Cow, io::Read};

pub(super) const MAGIC: &[u8] = b"Kaydara FBX Binary";
/// After the magic come a flag for big-endian numbers, and the version.
const BYTE_ORDER_AT: usize = 22;

/// From this version a record's sizes have 64 bits.
const WIDE_VERSION: u64 = 7500;

/// Real files nest about six deep.
const MAX_DEPTH: usize = 32;

const DAMAGED: &str = "it is damaged or cut short";

pub(super) enum Value<'a> {
    Integer(i64),
    Float(f64),
    /// A text, or raw bytes.
    Bytes(&'a [u8]),
    /// An array of a binary file, which is unpacked only if it is needed.
    Array {
        kind: u8,
        count: usize,
        is_deflated: bool,
        bytes: &'a [u8],
    },
}

#[derive(Default)]
pub(super) struct Record<'a> {
    pub name: &'a [u8],
    /// Where its name is in the file.
    pub offset: usize,
    pub values: Vec<Value<'a>>,
    pub children: Vec<Record<'a>>,
}

impl Value<'_> {
    fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(it) => Some(*it as f64),
            Self::Float(it) => Some(*it),
            _ => None,
        }
    }
}

impl<'a> Record<'a> {
    pub fn is(&self, name: &str) -> bool {
        self.name == name.as_bytes()
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|it| it.is(name))
    }

    /// Empty unless the value is a text.
    pub fn bytes(&self, index: usize) -> &'a [u8] {
        match self.values.get(index) {
            Some(Value::Bytes(it)) => it,
            _ => &[],
        }
    }

    pub fn text(&self, index: usize) -> Cow<'a, str> {
        // A binary name has its class after a null.
        String::from_utf8_lossy(self.bytes(index).split(|it| *it == 0).next().unwrap_or_default())
    }

    /// The first value of a child.
    pub fn text_of(&self, child: &str) -> Cow<'a, str> {
        self.child(child).map(|it| it.text(0)).unwrap_or_default()
    }

    pub fn integer(&self, index: usize) -> Option<i64> {
        match self.values.get(index)? {
            Value::Integer(it) => Some(*it),
            _ => None,
        }
    }

    /// An object's name, without the class that a text file puts before it.
    pub fn object_name(&self) -> String {
        let (name, class) = (self.text(1), String::from_utf8_lossy(self.name) + "::");
        name.strip_prefix(&*class).unwrap_or(&name).into()
    }

    /// The values of one of its properties, after the name, two types and flags.
    fn property(&self, name: &str) -> Option<&[Value<'a>]> {
        self.child("Properties70")?.children.iter().find(|it| it.text(0) == name)?.values.get(4..)
    }

    pub fn number(&self, property: &str) -> Option<f32> {
        Some(self.property(property)?.first()?.number()? as f32)
    }

    pub fn vector(&self, property: &str) -> Option<Vec3> {
        let [x, y, z] = self.property(property)?.first_chunk()?.each_ref().map(Value::number);
        Some(Vec3::new(x? as f32, y? as f32, z? as f32)).filter(|it| it.sum().is_finite())
    }

    /// The array of a child; empty if there is none.
    pub fn array(&self, child: &str, budget: &mut NumberBudget) -> Outcome<Vec<f64>> {
        let Some(child) = self.child(child) else { return Ok(Vec::new()) };
        let Some(&Value::Array { kind, count, is_deflated, bytes }) = child.values.first() else {
            let values = &child.child("a").unwrap_or(child).values;
            budget.take(values.len())?;
            return Ok(values.iter().filter_map(Value::number).collect());
        };
        budget.take(count)?;
        let (size, mut inflated) = (size_of_kind(kind).ok_or(DAMAGED)?, Vec::new());
        if is_deflated {
            let mut stream = flate2::read::ZlibDecoder::new(bytes).take((count * size) as u64);
            stream.read_to_end(&mut inflated).map_err(|_| DAMAGED)?;
        }
        let bytes =
            if is_deflated { &inflated } else { bytes }.get(..count * size).ok_or(DAMAGED)?;
        Ok(bytes.chunks_exact(size).filter_map(|it| scalar(kind, it).number()).collect())
    }
}

fn size_of_kind(kind: u8) -> Option<usize> {
    match kind.to_ascii_uppercase() {
        b'B' | b'C' => Some(1),
        b'Y' => Some(2),
        b'I' | b'F' => Some(4),
        b'L' | b'D' => Some(8),
        _ => None,
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}

fn scalar(kind: u8, bytes: &[u8]) -> Value<'static> {
    let (bits, unused) = (little_endian(bytes), 64 - 8 * bytes.len());
    match kind.to_ascii_uppercase() {
        b'F' => Value::Float(f32::from_bits(bits as u32).into()),
        b'D' => Value::Float(f64::from_bits(bits)),
        _ => Value::Integer((bits << unused) as i64 >> unused),
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Macs wrote such files until 2006, when the format had no arrays.
    is_big_endian: bool,
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(taken)
    }

    fn take_while(&mut self, is_taken: impl Fn(u8) -> bool) -> &'a [u8] {
        let count = self.bytes[self.at..].iter().take_while(|it| is_taken(**it)).count();
        self.take(count).unwrap_or_default()
    }

    fn bits(&mut self, bytes: usize) -> Option<u64> {
        let bits = little_endian(self.take(bytes)?);
        Some(if self.is_big_endian { bits.swap_bytes() >> (64 - 8 * bytes) } else { bits })
    }

    fn size(&mut self, bytes: usize) -> Option<usize> {
        self.bits(bytes)?.try_into().ok()
    }

    fn binary_value(&mut self) -> Option<Value<'a>> {
        match self.take(1)?[0] {
            b'S' | b'R' => self.size(4).and_then(|it| self.take(it)).map(Value::Bytes),
            kind @ b'a'..=b'z' => {
                let (count, is_deflated, length) =
                    (self.size(4)?, self.size(4)? == 1, self.size(4)?);
                Some(Value::Array { kind, count, is_deflated, bytes: self.take(length)? })
            }
            kind => {
                let size = size_of_kind(kind)?;
                Some(scalar(kind, &self.bits(size)?.to_le_bytes()[..size]))
            }
        }
    }

    /// Reads up to `end`, or a null record. `width` is the size of a size.
    fn binary_records(
        &mut self,
        end: usize,
        width: usize,
        depth: usize,
    ) -> Option<Vec<Record<'a>>> {
        let mut records = Vec::new();
        while self.at < end {
            let (own_end, count, _) = (self.size(width)?, self.size(width)?, self.size(width)?);
            if own_end == 0 {
                break;
            }
            let (length, offset) = (self.size(1)?, self.at);
            let name = self.take(length)?;
            let values = (0..count).map(|_| self.binary_value()).collect::<Option<_>>()?;
            if !(self.at..=end).contains(&own_end) || depth > MAX_DEPTH {
                return None;
            }
            records.push(Record {
                name,
                offset,
                values,
                children: self.binary_records(own_end, width, depth + 1)?,
            });
            self.at = own_end;
        }
        Some(records)
    }

    /// Reads up to a closing brace, or at depth 0 to the end.
    fn text_records(&mut self, depth: usize) -> Option<Vec<Record<'a>>> {
        let mut records = Vec::<Record>::new();
        loop {
            self.take_while(|it| it.is_ascii_whitespace() || it == b',');
            let offset = self.at;
            let word = self.take_while(|it| !it.is_ascii_whitespace() && !b",:;{}\"".contains(&it));
            match (word, self.bytes.get(self.at)) {
                ([], None) => return (depth == 0).then_some(records),
                (name, Some(b':')) => {
                    self.at += 1;
                    records.push(Record { name, offset, ..Default::default() });
                }
                ([], Some(mark)) => {
                    self.at += 1;
                    match mark {
                        b';' => _ = self.take_while(|it| it != b'\n' && it != b'\r'),
                        b'{' if depth < MAX_DEPTH => {
                            records.last_mut()?.children = self.text_records(depth + 1)?
                        }
                        b'"' => {
                            records
                                .last_mut()?
                                .values
                                .push(Value::Bytes(self.take_while(|it| it != b'"')));
                            self.take(1)?;
                        }
                        _ => return (*mark == b'}' && depth > 0).then_some(records),
                    }
                }
                _ => {
                    let text = std::str::from_utf8(word).ok()?;
                    let number = text
                        .parse()
                        .map(Value::Integer)
                        .or_else(|_| text.parse().map(Value::Float));
                    records.last_mut()?.values.push(number.unwrap_or(Value::Bytes(word)));
                }
            }
        }
    }
}

/// The record that holds all others.
pub(super) fn parse(bytes: &[u8]) -> Outcome<Record<'_>> {
    let children = match bytes.starts_with(MAGIC) {
        true => {
            let is_big_endian = bytes.get(BYTE_ORDER_AT) == Some(&1);
            let mut reader = Reader { bytes, at: BYTE_ORDER_AT + 1, is_big_endian };
            let width = if reader.bits(4).ok_or(DAMAGED)? < WIDE_VERSION { 4 } else { 8 };
            reader.binary_records(bytes.len(), width, 0)
        }
        false => Reader { bytes, at: 0, is_big_endian: false }.text_records(0),
    };
    Ok(Record { children: children.ok_or(DAMAGED)?, ..Default::default() })
}
