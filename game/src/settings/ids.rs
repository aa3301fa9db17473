//! Ids of fields, species and plants.

use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    scene::node::Node,
};
use fyrox_grass_core::{facet::FacetId, math::Vec2, noise::scramble};
use serde::{de::Error, Deserialize, Deserializer, Serialize, Serializer};
use std::ops::RangeInclusive;

/// Names a field, or a node's 2D foliage, in every run of a game and on every machine. Store and send this, and
/// not a [`FieldId`]. It comes from [`GrassScene::key_of`](crate::GrassScene::key_of).
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct FieldKey([u8; 6]);

impl FieldKey {
    /// Saved games rely on this arithmetic.
    pub(crate) fn of(words: impl IntoIterator<Item = u64>) -> Self {
        let [key @ .., _, _] =
            words.into_iter().fold(0, |hash, word| scramble(hash ^ word)).to_le_bytes();
        Self(key)
    }

    /// For a field whose own key is taken.
    pub(crate) fn next(self) -> Self {
        Self::of(self.0.map(u64::from))
    }
}

/// Names one [`GrassField`](crate::GrassField) in a scene. A node may carry several.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId {
    /// The node that carries the script.
    pub node: Handle<Node>,
    /// Which of that node's grass fields it is, from 0.
    pub index: usize,
}

/// The first field on a node.
impl From<Handle<Node>> for FieldId {
    fn from(node: Handle<Node>) -> Self {
        Self { node, index: 0 }
    }
}

/// Names one [`Species`](crate::Species) of a field. Its plants' places and its paint follow from
/// this, and not from its place in a list.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Visit, Serialize, Deserialize,
)]
pub struct SpeciesId(pub(crate) u32);

impl SpeciesId {
    /// The plant that a field's own properties describe, which has no name. 2D foliage has it too.
    pub const OWN_PLANT: Self = Self(0);

    /// Saved scenes rely on this arithmetic. The empty name gives [`Self::OWN_PLANT`].
    pub(crate) fn of_name(name: &str) -> Self {
        Self(crc32fast::hash(name.trim().as_bytes()))
    }
}

/// Names one biome of a field: its base, or a [`BiomeLayer`](crate::BiomeLayer).
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct BiomeId(pub(crate) u32);

impl BiomeId {
    /// The field's own plant or its Biome, with its further species. It grows wherever no layer does.
    pub const BASE: Self = Self(0);

    /// That of the layer with this name. Saved scenes rely on this arithmetic.
    pub fn of_name(name: &str) -> Self {
        // A CRC is linear, so the ids of species in layers would collide without the scrambling.
        Self(scramble(crc32fast::hash(name.trim().as_bytes()).into()) as u32 | 1)
    }

    /// The key of its paint in [`SpeciesPaint`](crate::SpeciesPaint).
    pub fn paint_id(self) -> SpeciesId {
        SpeciesId(!self.0)
    }
}

/// Names one model plant of a field. It lasts through changes of density and rules, through moves of
/// its field or its row, and through saving: a game may keep it in its own save-games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Visit)]
pub struct PlantId {
    pub(crate) species: SpeciesId,
    /// As `docs/file-formats.md` specifies: the facet, X and Z of its lattice point, its row's key and
    /// its place in that, or any bits under a top one for a plant that was placed. A sown one has a point too.
    pub(crate) number: u64,
}

impl PlantId {
    const BITS: u32 = 21;
    const MIDDLE: i32 = 1 << (Self::BITS - 1);

    const PLACED: u64 = 1 << 63;
    const IN_ROW: u64 = 3 << 61;
    /// Format 2 named a row's plant by the lattice point that it was nearest to.
    const ROUNDED: u64 = 1 << 62;
    const SOWN: u64 = 1 << 61;
    /// The bits between a facet's and `SOWN`, which tell plots with one centre apart.
    const PLOT_BITS: std::ops::Range<u32> = 50..61;
    const PLACE_BITS: u32 = 31;
    pub(crate) const ROW_KEYS: u32 = 1 << 30;

    /// Its species.
    pub fn species(self) -> SpeciesId {
        self.species
    }

    /// `point` is in the lattice's steps. Saved scenes rely on this arithmetic.
    pub(crate) fn scattered(species: SpeciesId, facet: FacetId, point: [i32; 2]) -> Self {
        let [x, z] = point.map(|it| (it + Self::MIDDLE) as u64);
        Self { species, number: (u64::from(facet.0) << Self::BITS | x) << Self::BITS | z }
    }

    /// A plant that a game has sown at the nearest point of the lattice, or with the hash of a shape, a plot.
    pub(crate) fn sown(species: SpeciesId, facet: FacetId, at: Vec2, shape: Option<u64>) -> Self {
        let plot = shape.map_or(0, |it| 1 + it % ((1 << Self::PLOT_BITS.len()) - 1));
        let number = Self::scattered(species, facet, at.map(Self::step_of).into()).number;
        Self { species, number: Self::SOWN | plot << Self::PLOT_BITS.start | number }
    }

    fn step_of(metres: f32) -> i32 {
        ((metres * 128.0).floor() as i32).clamp(-Self::MIDDLE, Self::MIDDLE - 1)
    }

    /// All the ids of a species, but for single plants of the top facet whose points are outside a range of X.
    pub(crate) fn between(species: SpeciesId, xs: [f32; 2]) -> [RangeInclusive<Self>; 4] {
        let [left, right] = xs.map(|it| ((Self::step_of(it) + Self::MIDDLE) as u64) << Self::BITS);
        let (right, others) = (left.max(right) + (1 << Self::BITS) - 1, 1 << (2 * Self::BITS));
        let sown = Self::SOWN;
        [[left, right], [others, sown - 1], [sown | left, sown | right], [sown | others, u64::MAX]]
            .map(|[first, last]| Self { species, number: first }..=Self { species, number: last })
    }

    pub(crate) fn is_sown(self) -> bool {
        (Self::SOWN..Self::ROUNDED).contains(&self.number)
    }

    pub(crate) fn in_row(species: SpeciesId, key: u32, place: u32) -> Self {
        let place = u64::from(place) % (1 << Self::PLACE_BITS);
        Self { species, number: Self::IN_ROW | u64::from(key) << Self::PLACE_BITS | place }
    }

    /// All the ids of a species in the row with this key.
    pub(crate) fn row(species: SpeciesId, key: u32) -> RangeInclusive<Self> {
        Self::in_row(species, key, 0)..=Self::in_row(species, key, u32::MAX)
    }

    /// All the ids of a species.
    pub(crate) fn all(species: SpeciesId) -> RangeInclusive<Self> {
        Self { species, number: 0 }..=Self { species, number: u64::MAX }
    }

    /// The ids that format 2 gave to a species' plants in rows.
    pub(crate) fn rounded(species: SpeciesId) -> RangeInclusive<Self> {
        Self { species, number: Self::ROUNDED }..=Self { species, number: Self::IN_ROW - 1 }
    }

    pub(crate) fn is_placed(self) -> bool {
        self.number >= Self::PLACED
    }

    pub(crate) fn is_scattered(self) -> bool {
        self.number < Self::SOWN
    }

    pub(crate) fn row_key(self) -> Option<u32> {
        let key = (self.number >> Self::PLACE_BITS) as u32 % Self::ROW_KEYS;
        (Self::IN_ROW..Self::PLACED).contains(&self.number).then_some(key)
    }

    /// The facet that it was scattered on.
    pub(crate) fn facet(self) -> Option<FacetId> {
        (self.number < Self::IN_ROW).then_some(FacetId((self.number >> (2 * Self::BITS)) as u8))
    }

    /// Parses the save-game form, such as `1f_2a`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (species, number) = text.split_once('_')?;
        let species = SpeciesId(u32::from_str_radix(species, 16).ok()?);
        Some(Self { species, number: u64::from_str_radix(number, 16).ok()? })
    }

    pub(crate) fn placed(species: SpeciesId, bits: u64) -> Self {
        Self { species, number: Self::PLACED | bits }
    }

    /// Where it was scattered, in field space, to within a step of 1/128 m.
    pub(crate) fn scattered_at(self) -> Option<Vec2> {
        let along =
            |bits: u64| ((bits % (1 << Self::BITS)) as f32 - Self::MIDDLE as f32 + 0.5) / 128.0;
        (self.number < Self::IN_ROW)
            .then(|| Vec2::new(along(self.number >> Self::BITS), along(self.number)))
    }
}

/// Text has `1f_2a`, since JSON's numbers may not hold 64 bits, and its keys are strings.
impl Serialize for PlantId {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match out.is_human_readable() {
            true => out.collect_str(&format_args!("{:x}_{:x}", self.species.0, self.number)),
            false => (self.species, self.number).serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for PlantId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !input.is_human_readable() {
            return Deserialize::deserialize(input)
                .map(|(species, number)| Self { species, number });
        }
        let text = String::deserialize(input)?;
        Self::parse(&text)
            .ok_or_else(|| D::Error::custom(format!("\"{text}\" is not a plant's id")))
    }
}
