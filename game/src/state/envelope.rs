//! The bytes of a state or of changes: their format, their content by `postcard`, and a CRC-32.

use crate::error::GrassError;
use base64::{engine::general_purpose::STANDARD as BASE64, Engine};
use serde::{
    de::{DeserializeOwned, Error, SeqAccess, Visitor},
    Deserializer, Serialize, Serializer,
};
use std::fmt;

/// Some three million felled trees. What is read takes up to 32 times its bytes.
pub(super) const MAX_BYTES: usize = 32 << 20;
const FORMAT: u8 = 3;

/// The high bits of the first byte.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    State = 0x40,
    Changes = 0x80,
    /// Within a save-game of the engine's.
    Field = 0xC0,
}

impl Kind {
    pub fn refuse(self, cause: &str) -> GrassError {
        let noun = if matches!(self, Self::Changes) { "message of changes" } else { "state" };
        GrassError::new(format!("The grass's {noun} {cause}."))
    }

    pub fn check_size(self, bytes: usize) -> Result<(), GrassError> {
        match bytes <= MAX_BYTES {
            true => Ok(()),
            false => Err(self.refuse(&format!("has {bytes} bytes, and the most is {MAX_BYTES}"))),
        }
    }

    pub fn seal(self, content: &impl Serialize) -> Vec<u8> {
        let mut bytes = postcard::to_extend(content, vec![self as u8 | FORMAT])
            .expect("memory takes every write");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn open<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, GrassError> {
        let damaged = || self.refuse("is damaged or cut short");
        let (signed, sum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        let (first, content) = signed
            .split_first()
            .filter(|_| crc32fast::hash(signed).to_le_bytes() == *sum)
            .ok_or_else(damaged)?;
        match (first & 0xC0 == self as u8, first & 0x3F) {
            (true, FORMAT) => postcard::take_from_bytes(content)
                .ok()
                .filter(|it| it.1.is_empty())
                .map(|it| it.0)
                .ok_or_else(damaged),
            (true, newer @ FORMAT..) => Err(self.refuse(&format!(
                "has format {newer}, from a newer fyrox-grass; this one reads format {FORMAT}"
            ))),
            _ => Err(self.refuse("is some other kind of data")),
        }
    }
}

/// Text formats get base64.
pub(super) fn serialize<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    match out.is_human_readable() {
        true => out.serialize_str(&BASE64.encode(bytes)),
        false => out.serialize_bytes(bytes),
    }
}

/// Hands the bytes that [`serialize`] wrote to a reader.
pub(super) struct Reader<T>(pub Kind, pub fn(&[u8]) -> Result<T, GrassError>);

impl<T> Reader<T> {
    pub fn deserialize<'de, D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        match input.is_human_readable() {
            true => input.deserialize_str(self),
            false => input.deserialize_byte_buf(self),
        }
    }
}

impl<'de, T> Visitor<'de> for Reader<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("bytes, or their base64")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<T, E> {
        self.1(bytes).map_err(E::custom)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0.check_size((text.len() / 4 * 3).saturating_sub(2)).map_err(E::custom)?;
        let bytes =
            BASE64.decode(text).map_err(|_| E::custom(self.0.refuse("is damaged or cut short")))?;
        self.visit_bytes(&bytes)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<T, A::Error> {
        let bytes = std::iter::from_fn(|| items.next_element().transpose()).take(MAX_BYTES + 1);
        self.visit_bytes(&bytes.collect::<Result<Vec<u8>, _>>()?)
    }
}

/// Gives a value `to_bytes` and `from_bytes`, and has serde use those. It has `content`, with a `check`.
macro_rules! sealed {
    ($type:ident, $kind:expr) => {
        impl $type {
            /// The most bytes that one may have.
            pub const MAX_BYTES: usize = super::envelope::MAX_BYTES;

            /// Its stored form, which every later release reads. Serde writes the same bytes, or their base64.
            pub fn to_bytes(&self) -> Vec<u8> {
                $kind.seal(&self.content)
            }

            /// Fails for bytes that are damaged, cut short, past a limit or from a newer release.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, GrassError> {
                $kind.check_size(bytes.len())?;
                let value = Self { content: $kind.open(bytes)? };
                value.content.check().map_err(|cause| $kind.refuse(cause))?;
                Ok(value)
            }

            /// Fails for what could not be read back.
            fn checked(self) -> Result<Self, GrassError> {
                let advise =
                    |error| GrassError::new(format!("{error} Take it a rectangle at a time."));
                let size =
                    postcard::experimental::serialized_size(&self.content).unwrap_or(usize::MAX);
                $kind.check_size(size.saturating_add(5)).map_err(advise)?;
                self.content.check().map_err(|cause| advise($kind.refuse(cause)))?;
                Ok(self)
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                super::envelope::serialize(&self.to_bytes(), out)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                super::envelope::Reader($kind, Self::from_bytes).deserialize(input)
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(
                    f,
                    "{}({} fields at {} s)",
                    stringify!($type),
                    self.content.fields.len(),
                    self.time()
                )
            }
        }
    };
}
pub(super) use sealed;
