//! Places sprigs, fronds, flowers and fruit on a skeleton, and makes their meshes.
//!
//! A coarser LOD has fewer and larger cards, after Cook and others, "Stochastic Simplification of Aggregate
//! Detail", 2007.

use super::{
    design::{CrownShape, LeafShape, PlantDesign, PlantForm},
    mesh::{aim, unit, Pivot, Pivots, PlantMesh, PlantVertex},
    random::{rank, second_rank, Random, GOLDEN_ANGLE},
    skeleton::{frond_length, Limb, Skeleton},
    spline::point_at,
};
use crate::math::{lerp, smoothstep, tangent_part, tangents_of, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// The area of sprigs for each unit of a crown's outline, at a leafiness of 1.
const SPRIG_AREA: f32 = 8.0;

/// Past this many cards in all, they are made larger.
const MAX_CARDS: f32 = 1700.0;
const MAX_FRONDS: f32 = 300.0;

/// The vertices that cards are bent with, where they are few enough.
const CARD_VERTICES: usize = 6600;

/// The share of the cards that each LOD keeps, and the fewest.
const KEPT: [f32; 4] = [1.0, 0.8, 0.36, 0.12];
const MIN_KEPT: f32 = 36.0;

/// Fruit that is wider than this share of the height still takes a few pixels in the third LOD.
const LARGE_FRUIT: f32 = 0.015;

/// A picture that runs along an arc.
pub struct Card {
    base: Vec3,
    along: Vec3,
    facing: Vec3,
    length: f32,
    width: f32,
    /// How strongly its direction turns downward over its length.
    droop: f32,
    fold: f32,
    color: Vec3,
    pivots: Pivots,
}

/// The middle of a fruit.
struct Fruit(Vec3, f32, Pivots);

pub struct Foliage<'a> {
    design: &'a PlantDesign,
    leaves: Vec<Card>,
    flowers: Vec<Card>,
    fruit: Vec<Fruit>,
    has_large_fruit: bool,
}

/// Multiplies a card's picture, by brightness and from blue-green to yellow-green.
fn tint(variation: f32, random: &mut Random) -> Vec3 {
    let (dark, cool) = (random.unit() * variation, random.unit() * variation);
    Vec3::new(1.0 - 0.25 * cool, 1.0 - 0.06 * cool, 1.0) * (1.0 - 0.25 * dark)
}

impl<'a> Foliage<'a> {
    pub fn grow(
        design: &'a PlantDesign,
        skeleton: &Skeleton,
        height: f32,
        random: &Random,
    ) -> Self {
        let (leaves, flowers, fruit) = Default::default();
        let has_large_fruit = design.fruit.size > LARGE_FRUIT * height;
        let mut foliage = Self { design, leaves, flowers, fruit, has_large_fruit };
        let mut living: Vec<_> = skeleton.limbs.iter().filter(|it| !it.is_dead).collect();
        if living.is_empty() {
            living.extend(skeleton.limbs.first());
        }
        match design.form {
            _ if design.leafiness == 0.0 => (),
            PlantForm::Woody => foliage.add_sprigs(&living, height, &random.stream(0)),
            PlantForm::Fronds => foliage.add_fronds(skeleton, &mut random.stream(0)),
            PlantForm::Cactus => (),
        }
        foliage.add_flowers(&living, &mut random.stream(1));
        foliage.add_fruit(&living, &mut random.stream(2));
        foliage
    }

    fn add_sprigs(&mut self, twigs: &[&Limb], height: f32, random: &Random) {
        let (design, leaves) = (self.design, &self.design.leaves);
        let (width, depth) = (design.spread * height, (1.0 - design.bare_trunk.min(0.9)) * height);
        let area = SPRIG_AREA * design.leafiness * width * (width + depth) / 2.0;
        let size = leaves.sprig.min(0.6 * height);
        let wanted = area / (size * size * leaves.sprig_width);
        let count = wanted.min(MAX_CARDS - design.flowers.count).max(1.0);
        let size = size * (wanted / count).max(1.0).sqrt();
        for (number, twig) in twigs.iter().enumerate() {
            let (mut random, end) = (random.stream(number), twig.end());
            let own = (count / twigs.len() as f32 + 1.0 - rank(number)) as usize;
            // A yucca's swords crowd the end of each arm.
            let gap = if leaves.shape == LeafShape::Sword { 0.07 } else { 0.4 };
            let spacing = (gap * size * leaves.sprig_width.min(1.0)).min(end.distance / own as f32);
            // A cone narrows to a spire, whose leader points straight up.
            let spire = f32::from(design.crown == CrownShape::Cone)
                * smoothstep(0.6, 1.0, end.at.y / height);
            let size = size * (1.0 - 0.42 * spire);
            let (turn, hue) = (random.unit() * TAU, tint(leaves.variation, &mut random));
            for step in 0..own {
                let at = point_at(&twig.samples, end.distance - spacing * step as f32);
                let ([x, z], (sin, cos)) =
                    (tangents_of(at.along), libm::sincosf(turn + step as f32 * GOLDEN_ANGLE));
                let mut aside = x * cos + z * sin;
                aside.y *= 1.0 - 0.7 * design.limbs.flatness;
                let outward = unit(at.at - Vec3::y() * (height - 0.65 * depth));
                let along = unit(
                    at.along + unit(aside) * if step == 0 { 0.15 } else { 1.1 } + outward * 0.3,
                );
                // Those that hang arch over first, and so hide their twigs.
                let fall = if leaves.hang < 0.0 {
                    2.0 * leaves.hang.abs()
                } else {
                    random.between(-0.6, 1.0)
                };
                let along = unit(along - Vec3::y() * (leaves.hang * fall));
                // Leaves face the sky and the open air.
                let light = Vec3::y() * (0.45 + 0.6 * design.limbs.flatness)
                    + outward * 0.6
                    + unit(at.at - twig.bough) * 0.3;
                let is_leader = spire > 0.0 && twig.parent.is_none() && step < 2;
                let along = if is_leader { Vec3::y() } else { along };
                let length = size * random.around(1.0, 0.22);
                self.leaves.push(Card {
                    base: at.at,
                    along,
                    facing: light + random.in_ball() * 1.15,
                    length,
                    width: length * leaves.sprig_width,
                    droop: random.between(0.2, 0.9) * (1.0 + leaves.hang) * f32::from(!is_leader)
                        + 9.0 * (leaves.hang * leaves.hang.abs()).max(0.0),
                    fold: leaves.fold,
                    color: hue.lerp(&tint(leaves.variation, &mut random), 0.5),
                    pivots: twig.pivots,
                });
            }
        }
    }

    /// The oldest are the lowest, and lean out the most.
    fn add_fronds(&mut self, skeleton: &Skeleton, random: &mut Random) {
        let (design, leaves) = (self.design, &self.design.leaves);
        let count =
            (design.limbs.count * design.leafiness).min(MAX_FRONDS / design.stems).ceil().max(1.0);
        for stem in &skeleton.limbs {
            let (turn, top) = (random.unit() * TAU, stem.end().distance);
            for number in 0..count as usize {
                let (youth, ragged) = ((number as f32 + 0.5) / count, design.limbs.ragged);
                let below = (1.0 - design.bare_trunk) * stem.end().at.y * (1.0 - youth);
                let at = point_at(&stem.samples, top - below - 0.5 * stem.samples[0].radius);
                let heading =
                    turn + number as f32 * GOLDEN_ANGLE + random.around(0.0, 0.5 * ragged);
                let tilt = design.limbs.angle.to_radians() * lerp(1.0, 0.12, youth * youth.sqrt())
                    + random.around(0.0, 0.3 * ragged);
                let along = unit(aim(heading, tilt) + 0.5 * (at.along - Vec3::y()));
                let length = frond_length(design, skeleton.reach)
                    * lerp(1.0, 0.8, youth * youth)
                    * (1.0 - 0.4 * ragged * random.unit());
                // Old fronds yellow.
                let old = (1.0 - 4.0 * youth).max(0.0) * leaves.variation;
                let color = tint(leaves.variation, random).lerp(&Vec3::new(1.0, 0.8, 0.55), old);
                let mut pivots = stem.pivots;
                let free = usize::from(pivots[0].give > 0.0);
                pivots[free] = Pivot { base: at.at, give: 1.0 / length, phase: random.unit() };
                self.leaves.push(Card {
                    base: at.at,
                    along,
                    facing: aim(heading, tilt - 1.57) + random.in_ball() * (0.15 + ragged),
                    length,
                    width: length * leaves.sprig_width,
                    droop: 3.2 * design.droop * random.around(1.0, 0.2),
                    fold: leaves.fold,
                    color,
                    pivots,
                });
            }
        }
    }

    /// The `number`th of the places that bear flowers or fruit: a point, the way out from it, and its pivots.
    fn bearing(&self, limbs: &[&Limb], number: usize, random: &mut Random) -> (Vec3, Vec3, Pivots) {
        let pick = |count: usize| (rank(number + 1) * count as f32) as usize;
        // Blossom that outnumbers the sprigs sits on bare twigs.
        if self.design.form == PlantForm::Woody
            && self.leaves.len() as f32 > self.design.flowers.count
        {
            let sprig = &self.leaves[pick(self.leaves.len())];
            let (at, _) = sprig.point(random.between(0.3, 0.75));
            return (at, unit(unit(sprig.facing) + sprig.along * 0.5), sprig.pivots);
        }
        let limb = limbs[pick(limbs.len())];
        let (back, girth) = match self.design.form {
            PlantForm::Woody => {
                (random.unit() * limb.end().distance.min(4.0 * self.design.flowers.size), 1.0)
            }
            PlantForm::Fronds => (limb.samples[0].radius * random.between(1.0, 2.2), 1.3),
            PlantForm::Cactus => (limb.samples[0].radius * random.between(0.35, 0.7), 1.0),
        };
        let at = point_at(&limb.samples, limb.end().distance - back);
        let outward = unit(tangent_part(random.in_ball(), at.along));
        (at.at + outward * (girth * at.radius), unit(outward + at.along), limb.pivots)
    }

    fn add_flowers(&mut self, limbs: &[&Limb], random: &mut Random) {
        for number in 0..self.design.flowers.count as usize {
            let (at, outward, pivots) = self.bearing(limbs, number, random);
            let (facing, size) = (
                unit(outward + random.in_ball() * 0.7),
                self.design.flowers.size * random.around(1.0, 0.2),
            );
            let along = unit(tangent_part(random.in_ball(), facing));
            self.flowers.push(Card {
                base: at + (facing * 0.2 - along * 0.5) * size,
                along,
                facing,
                length: size,
                width: size,
                droop: 0.0,
                fold: -0.3,
                color: Vec3::repeat(random.between(0.9, 1.0)),
                pivots,
            });
        }
    }

    fn add_fruit(&mut self, limbs: &[&Limb], random: &mut Random) {
        let fruit = &self.design.fruit;
        for number in 0..fruit.count as usize {
            let (at, outward, pivots) = self.bearing(limbs, number, random);
            let radius = 0.5 * fruit.size * random.around(1.0, 0.15);
            let offset = match self.design.form {
                PlantForm::Woody => Vec3::y() * -fruit.length,
                _ => outward * 0.7,
            };
            self.fruit.push(Fruit(at + offset * radius, radius, pivots));
        }
    }

    /// The leaves, the flowers and the fruit of a LOD.
    pub fn meshes(&self, lod: usize) -> [PlantMesh; 3] {
        let each = CARD_VERTICES.saturating_sub(4 * self.flowers.len()) / self.leaves.len().max(1);
        let (is_frond, is_long) =
            (self.design.form == PlantForm::Fronds, self.design.leaves.sprig_width < 0.5);
        let grid = match (lod, each) {
            _ if is_frond => [3, [9, 6, 4, 4][lod].min(each / 3).max(3)],
            (0, 10..) if is_long => [2, 5],
            (0, 8..) if is_long => [2, 4],
            (1.., _) if self.design.leaves.hang > 0.7 => [2, 4 - lod / 3],
            (0, 9..) if !is_long => [3, 3],
            (0, 6..) => [2, 3],
            _ => [2, 2],
        };
        let kept = if is_frond { [1.0, 1.0, 1.0, 0.7][lod] } else { KEPT[lod] };
        [
            cards(&self.leaves, (kept, rank), grid, is_frond),
            // Their ranks have chosen their places, so the lowest are all on one side.
            cards(&self.flowers, (KEPT[lod], second_rank), [2, 2], false),
            self.fruit(lod),
        ]
    }

    fn fruit(&self, lod: usize) -> PlantMesh {
        let (mut mesh, length) = (PlantMesh::default(), self.design.fruit.length);
        // Few corners cover less than a ball does, and enlarged cards hide more of it.
        let ([sides, rows], scale) = match (lod, self.fruit.len()) {
            (0, ..=24) => ([8, 6], 1.0),
            (0, ..=50) => ([7, 5], 1.0),
            (0, _) => ([5, 4], 1.0),
            (1, _) => ([4, 2], 1.3),
            (2, _) if self.has_large_fruit => ([3, 2], 1.9),
            _ => return mesh,
        };
        for (number, Fruit(middle, radius, pivots)) in self.fruit.iter().enumerate() {
            let first = mesh.vertices.len();
            for (row, side) in (0..=rows).flat_map(|row| (0..=sides).map(move |side| (row, side))) {
                let uv = Vec2::new(side as f32 / sides as f32, 1.0 - row as f32 / rows as f32);
                let normal = aim(uv.x * TAU, uv.y * PI);
                let at =
                    middle + Vec3::new(normal.x, normal.y * length, normal.z) * (scale * radius);
                let color = Vec3::repeat(1.0 - 0.25 * rank(number));
                mesh.vertices.push(PlantVertex::new(at, normal, uv, color, pivots));
            }
            mesh.join_grid(first, sides + 1);
        }
        mesh
    }
}

impl Card {
    /// The point and the direction at a share of its length.
    fn point(&self, share: f32) -> (Vec3, Vec3) {
        let along = |share: f32| unit(self.along - Vec3::y() * (self.droop * share * share.sqrt()));
        // Simpson's rule.
        let mean = (self.along + along(0.5 * share) * 4.0 + along(share)) / 6.0;
        (self.base + mean * (self.length * share), along(share))
    }
}

/// A share of some cards, each with a grid of vertices, and enlarged to cover as much as all do.
fn cards(
    all: &[Card],
    (kept, rank): (f32, fn(usize) -> f32),
    [columns, rows]: [usize; 2],
    keeps_length: bool,
) -> PlantMesh {
    let kept = kept.max(MIN_KEPT / all.len() as f32).min(1.0);
    // Under the square root, since larger cards overlap less.
    let scale = libm::powf(kept, -0.46);
    // A long card is mostly widened, or it would reach out of its crown.
    let (longer, wider) = match all.first() {
        _ if keeps_length => (1.0, scale * scale),
        Some(card) if card.width < 0.5 * card.length => (scale.sqrt(), scale * scale),
        _ => (scale, scale),
    };
    let mut mesh = PlantMesh::default();
    for (card, _) in all.iter().zip(0..).filter(|it| rank(it.1) < kept) {
        let (first, (middle, along)) = (mesh.vertices.len(), card.point(0.5));
        let across = along.cross(&card.facing).try_normalize(1e-6).unwrap_or(tangents_of(along)[0]);
        // It grows mostly toward its twig, so that the crown does not.
        let anchor = card.point(0.62).0.lerp(&middle, f32::from(keeps_length));
        let fold = if columns > 2 { card.fold } else { 0.0 };
        for row in 0..rows {
            let share = row as f32 / (rows - 1) as f32;
            let (centre, along) = card.point(share);
            let (centre, face) = (anchor + (centre - anchor) * longer, unit(across.cross(&along)));
            for column in 0..columns {
                let side = column as f32 / (columns - 1) as f32 - 0.5;
                let offset = unit(across * side + face * (side.abs() * fold)) * side.abs();
                let (at, uv) =
                    (centre + offset * (card.width * wider), Vec2::new(side + 0.5, 1.0 - share));
                let normal = unit(face - across * (2.0 * side * card.fold));
                mesh.vertices.push(PlantVertex::new(at, normal, uv, card.color, &card.pivots));
            }
        }
        mesh.join_grid(first, columns);
    }
    mesh
}
