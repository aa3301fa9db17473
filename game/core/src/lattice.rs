//! Progressive jittered sampling, shuffled at each node of a quadtree. It resembles the "pj" sequence of
//! Christensen, Kensler and Kilpatrick, "Progressive Multi-Jittered Sample Sequences", 2018.
//!
//! Every point of a fine lattice around the field's origin has a unique *rank*. A square cell of
//! the quadtree deals its ranks to its four children in turn, in an order drawn from the seed.
//! So the lowest ranks of any cell are evenly spread over it, at every scale. A field is the
//! points inside its square whose rank is under a threshold. Raising the threshold or widening
//! the square adds points and moves none, and a point is the same from whichever cell it is read.
//!
//! Saved scenes rely on this arithmetic: changing it moves every blade.

use crate::{
    facet::FacetId,
    math::Vec2,
    noise::{mix, scramble, RandomBytes},
    rect::Rect,
};
use rand::RngCore;
use rand_pcg::Pcg64;
use std::ops::Range;

/// Lattice points along a metre.
pub const STEPS_PER_METRE: f32 = 128.0;

/// The furthest that the lattice reaches from its origin, in metres.
pub const MAX_SPAN: f32 = 8192.0;
/// The level of the cell that holds the whole lattice, 16 km across.
const TOP_LEVEL: u8 = 21;
/// The least level of the four cached cells round the origin: 128 m across.
pub const QUARTER_LEVEL: u8 = 14;
const ALL_RANKS: u64 = 1 << (2 * TOP_LEVEL);

/// The four points that are nearest to the origin, in steps.
const ROUND_ORIGIN: [[i32; 2]; 4] = [[-1, -1], [0, -1], [-1, 0], [0, 0]];

/// A square of the quadtree, `2^level` steps across.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The corner with the least X and Z, in steps.
    pub corner: [i32; 2],
    pub level: u8,
    /// Random bits, the same whenever this cell is reached.
    pub noise: u64,
    /// The lowest rank inside.
    pub rank: u64,
}

impl Cell {
    /// The gap between successive ranks inside.
    pub fn stride(&self) -> u64 {
        1 << (2 * (TOP_LEVEL - self.level))
    }

    /// The `turn`th child in rank order. The first two lie diagonally.
    ///
    /// The noise has three bits for each level: the first child's X and Z, and which way the third
    /// lies. That child keeps the noise, so a cell's first point can be read straight from it.
    fn child(&self, turn: u64) -> Self {
        let level = self.level - 1;
        let [x, z, flip] = [0, 1, 2].map(|part| self.noise >> (part * TOP_LEVEL + level) & 1);
        let is_across = turn >> 1;
        let x = x ^ (turn & 1) ^ (is_across & flip);
        let z = z ^ (turn & 1) ^ (is_across & !flip);
        let fresh = scramble(self.noise.wrapping_add(u64::from(level) << 2 | turn));
        Self {
            corner: [
                self.corner[0] + ((x as i32) << level),
                self.corner[1] + ((z as i32) << level),
            ],
            level,
            noise: if turn == 0 { self.noise } else { fresh },
            rank: self.rank + turn * self.stride(),
        }
    }

    /// The child that holds a point, in steps.
    fn child_at(&self, point: [i32; 2]) -> Self {
        let level = self.level - 1;
        let bit = |part: u8| self.noise >> (part * TOP_LEVEL + level) & 1;
        let is_past = |axis: usize| ((point[axis] - self.corner[axis]) >> level) as u64 & 1;
        let (x, z) = (is_past(0) ^ bit(0), is_past(1) ^ bit(1));
        let is_across = x ^ z;
        self.child(is_across << 1 | x ^ (is_across & bit(2)))
    }

    fn descendant_at(self, point: [i32; 2], level: u8) -> Self {
        (level..self.level).fold(self, |cell, _| cell.child_at(point))
    }

    /// Requires a level above 0.
    pub fn children(self) -> impl Iterator<Item = Self> {
        (0..4).map(move |turn| self.child(turn))
    }

    /// The point with the `index`th lowest rank inside, as a cell of level 0.
    pub fn point(&self, mut index: u64) -> Self {
        let mut cell = *self;
        while index > 0 && cell.level > 0 {
            cell = cell.child(index & 3);
            index >>= 2;
        }
        let first = |axis: usize| {
            let bits = cell.noise >> (axis as u8 * TOP_LEVEL) & ((1 << cell.level) - 1);
            cell.corner[axis] + bits as i32
        };
        Self { corner: [first(0), first(1)], level: 0, ..cell }
    }

    /// The least density at which the cell's first point has a plant.
    #[inline(always)]
    pub fn min_density(&self) -> f32 {
        RandomBytes::new(self.noise).unit(0)
    }

    /// How many points inside rank under `limit`.
    pub fn points_under(&self, limit: u64) -> u64 {
        let before_last = limit.saturating_sub(self.rank) + self.stride() - 1;
        before_last >> self.stride().trailing_zeros()
    }

    #[inline]
    pub fn rect(&self) -> Rect {
        let min = Vec2::new(self.corner[0] as f32, self.corner[1] as f32) / STEPS_PER_METRE;
        let side = (1 << self.level) as f32 / STEPS_PER_METRE;
        Rect { min, max: Vec2::new(min.x + side, min.y + side) }
    }

    /// Whether `holds` for any point inside that ranks under `rank` and is within `distance` metres.
    fn any_near(self, at: Vec2, distance: f32, rank: u64, holds: &impl Fn(&Self) -> bool) -> bool {
        let last = (1 << self.level) - 1;
        let steps = |side: f32| {
            [0, 1].map(|axis| {
                (((at[axis] + side) * STEPS_PER_METRE) as i32 + side.signum() as i32
                    - self.corner[axis])
                    .clamp(0, last)
            })
        };
        let (min, max) = (steps(-distance), steps(distance));
        // The search starts at the lowest common ancestor of its corners.
        let level = (i32::BITS - (min[0] ^ max[0] | min[1] ^ max[1]).leading_zeros()) as u8;
        let start = self.descendant_at([0, 1].map(|axis| self.corner[axis] + min[axis]), level);
        let is_found = |it: &Self| (it.position() - at).norm() < distance && holds(it);
        start.rank < rank
            && (is_found(&start.point(0)) || start.any_later_near(at, distance, rank, &is_found))
    }

    /// The same for all its points but the first.
    fn any_later_near(
        self,
        at: Vec2,
        distance: f32,
        rank: u64,
        is_found: &impl Fn(&Self) -> bool,
    ) -> bool {
        let is_in = |turn: u64| {
            let child = self.child(turn);
            let rect = child.rect();
            (at.sup(&rect.min).inf(&rect.max) - at).norm() < distance
                && (turn > 0 && is_found(&child.point(0))
                    || child.any_later_near(at, distance, rank, is_found))
        };
        let points = self.points_under(rank);
        self.level > 0 && points > 1 && (0..points.min(4)).any(is_in)
    }

    fn moved(self, steps: [i32; 2]) -> Self {
        Self { corner: [0, 1].map(|axis| self.corner[axis] + steps[axis]), ..self }
    }

    /// Where a cell of level 0 has its point, in metres.
    fn position(&self) -> Vec2 {
        Vec2::new(self.corner[0] as f32 + 0.5, self.corner[1] as f32 + 0.5) / STEPS_PER_METRE
    }
}

fn metres_of(steps: [i32; 2]) -> Vec2 {
    Vec2::from(steps.map(|it| it as f32)) / STEPS_PER_METRE
}

/// The points of one species of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub top: Cell,
    /// Random bits for patches and clusters, which all facets share so that those cross seams.
    pub pattern_noise: u64,
    /// The four cells that hold the square, where traversals start.
    quarters: [Cell; 4],
    /// Half the square's side, in steps.
    reach: i32,
    /// Points exist under this rank.
    pub threshold: u64,
    /// An offset under half a step, in metres, so that no two species share a root.
    pub shift: Vec2,
    /// Where its square is in a grid of equal ones, whose points it keeps its spacing from.
    pub tile: Option<[i32; 2]>,
}

impl Lattice {
    /// Exactly `count` points, or all that the square has if it has fewer.
    pub fn new(seed: u32, span: f32, count: u32) -> Self {
        let mut lattice = Self::empty(Self::noise_of(seed), span);
        lattice.threshold = lattice.threshold_for(count.into());
        lattice
    }

    /// The points of a named species on a facet: about `density` a square metre, the same for any span.
    pub fn of_species(seed: u32, species: u32, facet: FacetId, span: f32, density: f32) -> Self {
        let pattern_noise = scramble(Self::noise_of(seed) ^ mix(species.into()));
        let (noise, shift) = Self::noise_on(pattern_noise, facet);
        let threshold = Self::threshold_at(density);
        Self { threshold, pattern_noise, shift, ..Self::empty(noise, span) }
    }

    /// The same patterns, with the points of one tile in a grid of such squares.
    pub fn of_tile(self, tile: [i32; 2]) -> Self {
        let points = Self::empty(self.noise_of_tile(tile), self.reach as f32 / STEPS_PER_METRE);
        Self { top: points.top, quarters: points.quarters, tile: Some(tile), ..self }
    }

    fn noise_of_tile(&self, [x, z]: [i32; 2]) -> u64 {
        scramble(self.pattern_noise ^ scramble(u64::from(x as u32) << 32 | u64::from(z as u32)))
    }

    /// Where its origin is in the patterns that all tiles share, in metres.
    #[inline]
    pub fn pattern_offset(&self) -> Vec2 {
        Vec2::from(self.tile.unwrap_or_default().map(|it| it as f32)) * (2 * self.reach) as f32
            / STEPS_PER_METRE
    }

    /// Those of the nine tiles round its own that `rect` overlaps: each one's top cell, and its origin in steps.
    fn tiles_in(&self, rect: Rect) -> impl Iterator<Item = (Cell, [i32; 2])> + '_ {
        let steps = self
            .tile
            .into_iter()
            .flat_map(|own| (0..9).map(move |it| (own, [it % 3 - 1, it / 3 - 1])));
        steps.filter_map(move |(own, step)| {
            let origin = step.map(|it| it * 2 * self.reach);
            let square = Rect::at(metres_of(origin)).padded(self.square().max.x);
            let top = || Cell {
                noise: self.noise_of_tile([0, 1].map(|it| own[it] + step[it])),
                ..self.top
            };
            square.overlaps(&rect).then(|| (top(), origin))
        })
    }

    /// Whether `holds` for any point under `rank` that is within `distance` metres, in its square or a next tile.
    fn any_in_tiles(
        &self,
        at: Vec2,
        distance: f32,
        rank: u64,
        holds: impl Fn(&Cell) -> bool,
    ) -> bool {
        if self.tile.is_none() {
            return self.top.any_near(at, distance, rank, &|it| self.touches(it) && holds(it));
        }
        self.tiles_in(Rect::at(at).padded(distance)).any(|(top, origin)| {
            top.any_near(at - metres_of(origin), distance, rank, &|it| {
                self.touches(it) && holds(&it.moved(origin))
            })
        })
    }

    /// Visits the points that the next tiles have in an area.
    pub fn visit_next_tiles(&self, rect: Rect, found: &mut impl FnMut(Cell)) {
        for (top, origin) in self.tiles_in(rect).filter(|it| it.1 != [0; 2]) {
            let own = Rect { min: rect.min - metres_of(origin), max: rect.max - metres_of(origin) };
            Self { top, ..*self }
                .visit_rect(own, &(0..self.threshold), &mut |it| found(it.moved(origin)));
        }
    }

    /// The random bits of a species' lattice on a facet, and its shift.
    fn noise_on(pattern_noise: u64, facet: FacetId) -> (u64, Vec2) {
        let noise = match facet {
            FacetId::TOP => pattern_noise,
            _ => scramble(pattern_noise.wrapping_add(facet.0.into())),
        };
        // From 0.15 to 0.48 of a step to either side, on each axis.
        let shift = [0, 16].map(|first| {
            let signed = f32::from((scramble(!noise) >> first) as i16) / 32768.0;
            (0.15f32.copysign(signed) + 0.33 * signed) / STEPS_PER_METRE
        });
        (noise, shift.into())
    }

    /// The random bits of a field's seed, which its first species has as they are.
    pub fn noise_of(seed: u32) -> u64 {
        Pcg64::new(seed.into(), 0).next_u64()
    }

    /// Points per square metre.
    pub fn density(&self) -> f32 {
        (self.threshold as f64 / ALL_RANKS as f64) as f32 * STEPS_PER_METRE.powi(2)
    }

    /// Caps the points per square metre.
    pub fn limited_to(self, density: f32) -> Self {
        Self { threshold: self.threshold.min(Self::threshold_at(density)), ..self }
    }

    /// How many points the square has. Takes time in proportion to its edge.
    pub fn count(&self) -> u64 {
        self.count_under(self.top, self.threshold)
    }

    pub fn square(&self) -> Rect {
        Rect::centred(self.reach as f32 / STEPS_PER_METRE)
    }

    /// The cell of a level that holds a point of the lattice, in steps.
    pub fn cell_at(&self, point: [i32; 2], level: u8) -> Cell {
        self.top.descendant_at(point, level)
    }

    /// The four cells round the origin that just hold the square, or those of a higher level.
    pub fn quarters(&self, least_level: u8) -> [Cell; 4] {
        let level = Self::level_holding(self.reach).max(least_level).min(TOP_LEVEL - 1);
        let above = |known: Cell| if level <= known.level { known } else { self.top };
        std::array::from_fn(|at| above(self.quarters[at]).descendant_at(ROUND_ORIGIN[at], level))
    }

    /// Where a point stands, in metres.
    pub fn position(&self, point: &Cell) -> Vec2 {
        point.position() + self.shift
    }

    /// Visits the square's points in an area whose rank lies in `ranks`, in no set order.
    pub fn visit_rect(&self, rect: Rect, ranks: &Range<u64>, found: &mut impl FnMut(Cell)) {
        let mut pending = vec![self.top];
        while let Some(cell) = pending.pop() {
            let own = cell.rect();
            if cell.rank >= ranks.end || !rect.overlaps(&own) || !self.touches(&cell) {
                continue;
            }
            if cell.points_under(ranks.end) == 1 || rect.contains(own.min) && rect.contains(own.max)
            {
                self.visit(cell, ranks, &mut |point| {
                    if rect.contains(self.position(&point)) {
                        found(point);
                    }
                });
            } else {
                pending.extend(cell.children());
            }
        }
    }

    /// Whether a point of lower rank lies within `distance` metres, inside the square or not.
    pub fn is_crowded_out(&self, point: &Cell, distance: f32) -> bool {
        match self.tile {
            None => self.top.any_near(point.position(), distance, point.rank, &|_| true),
            // Two tiles may have points of one rank, and then neither stays.
            Some(_) => self.any_in_tiles(point.position(), distance, point.rank + 1, |it| {
                it.corner != point.corner
            }),
        }
    }

    /// Whether `holds` for any point of its square, or of a next tile, within `distance` metres of `at`.
    pub fn has_point_near(&self, at: Vec2, distance: f32, holds: impl Fn(&Cell) -> bool) -> bool {
        self.any_in_tiles(at - self.shift, distance, self.threshold, holds)
    }

    /// Whether `facet` has a point under `rank`, within `distance` metres of `at`, for which
    /// `is_rival(point, position)` holds.
    pub fn has_neighbour_on(
        &self,
        facet: FacetId,
        at: Vec2,
        distance: f32,
        rank: u64,
        is_rival: impl Fn(&Cell, Vec2) -> bool,
    ) -> bool {
        let (noise, shift) = Self::noise_on(self.pattern_noise, facet);
        Cell { noise, ..self.top }
            .any_near(at - shift, distance, rank, &|it| is_rival(it, it.position() + shift))
    }

    fn empty(noise: u64, span: f32) -> Self {
        let top = Cell { corner: [-(1 << (TOP_LEVEL - 1)); 2], level: TOP_LEVEL, noise, rank: 0 };
        let reach = Self::reach_of(span);
        let level = Self::level_holding(reach).max(QUARTER_LEVEL);
        let quarters = ROUND_ORIGIN.map(|point| top.descendant_at(point, level));
        Self {
            top,
            pattern_noise: noise,
            quarters,
            reach,
            threshold: 0,
            shift: Vec2::zeros(),
            tile: None,
        }
    }

    /// The lowest level whose cells are `steps` across.
    fn level_holding(steps: i32) -> u8 {
        (steps as u32).next_power_of_two().ilog2() as u8
    }

    fn threshold_at(density: f32) -> u64 {
        (f64::from(density / STEPS_PER_METRE.powi(2)).min(1.0) * ALL_RANKS as f64) as u64
    }

    /// Half the side in steps, rounded down by up to 0.05% to limit the cells that the edge cuts.
    fn reach_of(span: f32) -> i32 {
        let reach = ((span * STEPS_PER_METRE) as i32).clamp(1, 1 << (TOP_LEVEL - 1));
        let grain = reach.ilog2().saturating_sub(11);
        reach >> grain << grain
    }

    /// The count at which a square of another `span` shares all its points with this one.
    pub fn count_at_span(&self, span: f32) -> u64 {
        Self { reach: Self::reach_of(span), ..*self }.count_under(self.top, self.threshold)
    }

    pub fn touches(&self, cell: &Cell) -> bool {
        let side = 1 << cell.level;
        cell.corner.iter().all(|&at| at < self.reach && at + side > -self.reach)
    }

    fn encloses(&self, cell: &Cell) -> bool {
        let side = 1 << cell.level;
        cell.corner.iter().all(|&at| at >= -self.reach && at + side <= self.reach)
    }

    /// Visits, in no set order, the square's points in `cell` whose rank lies in `ranks`.
    pub fn visit(&self, cell: Cell, ranks: &Range<u64>, found: &mut impl FnMut(Cell)) {
        let indices = cell.points_under(ranks.start)..cell.points_under(ranks.end);
        if indices.is_empty() || !self.touches(&cell) {
            return;
        }
        if self.encloses(&cell) || indices.end - indices.start == 1 {
            indices
                .map(|index| cell.point(index))
                .filter(|point| self.touches(point))
                .for_each(found);
        } else {
            cell.children().for_each(|child| self.visit(child, ranks, found));
        }
    }

    /// Takes time in proportion to the cells that the square's edge cuts.
    fn count_under(&self, cell: Cell, limit: u64) -> u64 {
        if cell.rank >= limit || !self.touches(&cell) {
            0
        } else if self.encloses(&cell) {
            cell.points_under(limit)
        } else if cell.rank + cell.stride() >= limit {
            self.touches(&cell.point(0)).into()
        } else {
            cell.children().map(|child| self.count_under(child, limit)).sum()
        }
    }

    /// Estimates from the area, then corrects the few points by which the edges are off.
    fn threshold_for(&self, count: u64) -> u64 {
        let points = (2 * self.reach as u64).pow(2);
        if count >= points {
            return ALL_RANKS;
        }
        let ranks_per_point = ALL_RANKS as f64 / points as f64;
        let guess = (count as f64 * ranks_per_point) as u64;
        let found = self.count_under(self.top, guess);
        if found == count {
            return guess;
        }
        let error = found.abs_diff(count) as usize;
        let mut window = (error as f64 * ranks_per_point) as u64;
        loop {
            window *= 2;
            let searched = match found < count {
                true => guess..(guess + window).min(ALL_RANKS),
                false => guess.saturating_sub(window)..guess,
            };
            let mut ranks = Vec::new();
            self.visit(self.top, &searched, &mut |point| ranks.push(point.rank));
            if ranks.len() >= error {
                ranks.sort_unstable();
                return match found < count {
                    true => ranks[error - 1] + 1,
                    false => ranks[ranks.len() - error],
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};
    use std::collections::HashSet;

    fn points_under(lattice: &Lattice, limit: u64) -> HashSet<[i32; 2]> {
        let mut points = HashSet::new();
        lattice.visit(lattice.top, &(0..limit), &mut |point| assert!(points.insert(point.corner)));
        points
    }

    fn points(lattice: &Lattice) -> HashSet<[i32; 2]> {
        points_under(lattice, lattice.threshold)
    }

    #[test]
    fn any_square_has_exactly_its_count_and_more_only_adds() {
        let mut random = Pcg64::seed_from_u64(1);
        for _ in 0..200 {
            let span = 2f32.powf(random.gen_range(0.0..13.0));
            let (seed, count) = (random.gen(), random.gen_range(0..2000));
            let fewer = points(&Lattice::new(seed, span, count));
            let more = points(&Lattice::new(seed, span, count + 37));
            assert_eq!((fewer.len(), more.len()), (count as usize, count as usize + 37));
            assert!(fewer.is_subset(&more));
            assert!(more.iter().flatten().all(|&at| (at as f32 + 0.5).abs() < span * 128.0));
        }
    }

    #[test]
    fn a_billion_points_are_counted_exactly() {
        let lattice = Lattice::new(3, 1581.13, 1_000_000_000);
        assert_eq!(lattice.count_at_span(1581.13), 1_000_000_000);
    }

    #[test]
    fn every_prefix_is_spread_far_more_evenly_than_chance() {
        let lattice = Lattice::new(7, 10.0, 40_000);
        for share in [1, 3, 10] {
            let mut squares = [0f32; 100];
            for [x, z] in points_under(&lattice, lattice.threshold / share) {
                squares[((x + 1280) / 256 * 10 + (z + 1280) / 256) as usize] += 1.0;
            }
            let mean = 400.0 / share as f32;
            assert!(squares.iter().all(|n| (n - mean).abs() <= 2.0), "{squares:?}");
        }
    }

    #[test]
    fn a_wider_square_keeps_the_points_of_the_narrow_one() {
        let narrow = Lattice::new(5, 3.3, 5000);
        let wide = Lattice::new(5, 9.1, narrow.count_at_span(9.1) as u32);
        assert_eq!(points(&Lattice { reach: narrow.reach, ..wide }), points(&narrow));
    }

    #[test]
    fn seeds_differ() {
        let [first, second] = [1, 2].map(|seed| points(&Lattice::new(seed, 10.0, 1000)));
        assert!(first.intersection(&second).count() < 10);
    }
}
