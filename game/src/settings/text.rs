//! How settings read and write in RON, for `#[serde(with = ...)]`.

use fyrox::core::{
    color::Color,
    color_gradient::{ColorGradient, GradientPoint},
    variable::InheritableVariable,
};
use fyrox::scene::collider::BitMask;
use serde::{de::Error, Deserialize, Deserializer, Serialize, Serializer};

/// An inheritable variable, as its bare value.
pub(crate) mod inherited {
    use super::*;

    pub fn serialize<T: Serialize, S: Serializer>(
        value: &InheritableVariable<T>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        (**value).serialize(out)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        input: D,
    ) -> Result<InheritableVariable<T>, D::Error> {
        T::deserialize(input).map(Into::into)
    }
}

/// Layers, as their bits.
#[derive(Serialize, Deserialize)]
#[serde(remote = "BitMask")]
pub(crate) struct LayerBits(pub u32);

/// A colour with its alpha, as its channels.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Color")]
pub(crate) struct Channels {
    r: u8,
    g: u8,
    b: u8,
    a: u8,
}

pub(super) fn is_zero(value: &InheritableVariable<f32>) -> bool {
    **value == 0.0
}

/// A whole number, which may be written as `300.0` or `1e6`.
pub(crate) fn whole<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "Expected a whole number")]
    enum Number {
        Any(f64),
    }
    if !input.is_human_readable() {
        return u32::deserialize(input);
    }
    let Number::Any(number) = Number::deserialize(input)?;
    let wrong = || Error::custom(format!("{number} is not a whole number from 0 to {}", u32::MAX));
    Some(number as u32).filter(|whole| f64::from(*whole) == number).ok_or_else(wrong)
}

fn to_hex(color: Color) -> String {
    format!("#{:02X}{:02X}{:02X}", color.r, color.g, color.b)
}

fn from_hex<E: Error>(text: &str) -> Result<Color, E> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let color = is_hex.then(|| format!("#{digits}").parse().ok()).flatten();
    color.ok_or_else(|| E::custom(format!("\"{text}\" is not a colour of the form \"#RRGGBB\"")))
}

/// A colour, as `"#RRGGBB"`.
pub(crate) mod color {
    use super::*;

    pub fn serialize<S: Serializer>(
        value: &InheritableVariable<Color>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        to_hex(**value).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<InheritableVariable<Color>, D::Error> {
        from_hex(&String::deserialize(input)?).map(Into::into)
    }
}

/// A ramp, as a list of `(place, "#RRGGBB")`.
pub(crate) mod ramp {
    use super::*;

    const MAX_STOPS: usize = 1024;

    pub fn serialize<S: Serializer>(
        value: &InheritableVariable<ColorGradient>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        out.collect_seq(value.points().iter().map(|stop| (stop.location(), to_hex(stop.color()))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<InheritableVariable<ColorGradient>, D::Error> {
        let stops = Vec::<(f32, String)>::deserialize(input)?;
        if stops.len() > MAX_STOPS {
            return Err(Error::custom(format!("a ramp holds at most {MAX_STOPS} stops")));
        }
        let mut ramp = ColorGradient::new();
        for (place, color) in stops {
            if !(0.0..=1.0).contains(&place) {
                return Err(Error::custom(format!(
                    "a ramp's stop lies from 0 to 1, not at {place}"
                )));
            }
            ramp.add_point(GradientPoint::new(place, from_hex(&color)?));
        }
        Ok(ramp.into())
    }
}
