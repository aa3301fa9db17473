//! Declares a design's settings once, for files, for validation and for an editor's rows.

use serde::{Deserialize, Serialize};

/// An sRGB colour, which files hold as `"#RRGGBB"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rgb(pub [u8; 3]);

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').unwrap_or(&text);
        let is_hex = digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        let bits = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex);
        let wrong = || format!("\"{text}\" is not a colour of the form \"#RRGGBB\"");
        bits.map(u32::to_be_bytes).map(|[_, r, g, b]| Self([r, g, b])).ok_or_else(wrong)
    }
}

impl From<Rgb> for String {
    fn from(Rgb([r, g, b]): Rgb) -> Self {
        format!("#{r:02X}{g:02X}{b:02X}")
    }
}

/// The value of one setting.
#[derive(Clone, Debug, PartialEq)]
pub enum ControlValue {
    Number(f32),
    Color(Rgb),
    /// An index among these names.
    Choice(usize, &'static [&'static str]),
    /// A picture's path, or nothing.
    Path(String),
}

/// One setting of a design.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// As in a file, such as `leaves.size`.
    pub path: String,
    pub tooltip: &'static str,
    /// For a number: its least, its greatest and its step. With a step of 1 it is whole.
    pub range: [f32; 3],
    pub unit: &'static str,
    pub value: ControlValue,
}

pub(super) type About = (String, &'static str, [f32; 3], &'static str);

/// A setting, or a group of them.
pub(super) trait Setting {
    /// `visit` may change each control's value.
    fn visit(&mut self, about: About, visit: &mut dyn FnMut(&mut Control));
}

pub(super) fn visited(
    (path, tooltip, range, unit): About,
    value: ControlValue,
    visit: &mut dyn FnMut(&mut Control),
) -> ControlValue {
    let mut control = Control { path, tooltip: tooltip.trim(), range, unit, value };
    visit(&mut control);
    control.value
}

macro_rules! plain_settings {
    ($($type:ty: $variant:ident),*) => {$(
        impl Setting for $type {
            fn visit(&mut self, about: About, visit: &mut dyn FnMut(&mut Control)) {
                let value = ControlValue::$variant(self.to_owned());
                if let ControlValue::$variant(new) = visited(about, value, visit) {
                    *self = new;
                }
            }
        }
    )*};
}
plain_settings!(f32: Number, Rgb: Color, String: Path);

macro_rules! choices {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl Setting for $name {
            fn visit(&mut self, about: About, visit: &mut dyn FnMut(&mut Control)) {
                let value = ControlValue::Choice(*self as usize, &[$(stringify!($variant)),+]);
                if let ControlValue::Choice(index, _) = visited(about, value, visit) {
                    *self = *[$(Self::$variant),+].get(index).unwrap_or(self);
                }
            }
        }
    };
}
pub(super) use choices;

/// An entry is `name: Type = default`, and for a number `, [least, greatest, step] "unit"`.
macro_rules! settings {
    ($(#[$meta:meta])* $name:ident {
        $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr $(, [$($range:literal),+] $unit:literal)?;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl Setting for $name {
            fn visit(&mut self, (group, ..): About, visit: &mut dyn FnMut(&mut Control)) {
                let dot = if group.is_empty() { "" } else { "." };
                $({
                    let (range, unit) = [$(([$($range),+], $unit),)? ([0.0; 3], "")][0];
                    let path = format!("{group}{dot}{}", stringify!($field));
                    self.$field.visit((path, concat!($($doc),+), range, unit), visit);
                })+
            }
        }
    };
}
pub(super) use settings;
