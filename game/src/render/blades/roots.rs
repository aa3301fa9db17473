//! A block's roots, sorted into fours of neighbours, and which few of a crowd may reach each four.

use crate::{
    interaction::raggedness,
    lanes::{bits_of, CmpGt, Lanes},
    math::Vec2,
    octagon::Octagon,
    prefetch::prefetch,
    render::layout::{BladeTexel, TexelBytes, MAX_POINTS_A_BLOCK},
    scatter::STEPS_PER_METRE,
};
use wide::i8x16;

/// Bounds are kept as bytes up to this far from 0. The two beyond are for fours that are left over.
const GREATEST_BYTE: f32 = 126.0;

/// Four blades that stand near each other, in field space.
pub(super) struct FourRoots {
    pub roots: [Lanes; 3],
    pub raggedness: Lanes,
    pub trail_places: [Lanes; 2],
}

/// The octagons of sixteen fours: the low end of each axis, and then the high end of each.
type SixteenBounds = [i8x16; 8];

/// What of a four must be reached.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Roots,
    TrailPlaces,
}

/// A bit for each four of a block.
pub(super) type FourBits = [u64; MAX_POINTS_A_BLOCK.div_ceil(4 * 64)];

pub(super) struct Roots {
    pub fours: Vec<FourRoots>,
    /// Each four's places in the block. Its last blade may come again.
    blades: Vec<[u16; 4]>,
    /// Of each [`Part`].
    bounds: Vec<[SixteenBounds; 2]>,
    /// Of the block, along each axis of an octagon.
    middle: Lanes,
    bytes_a_metre: Lanes,
    /// Those whose states hold a push or a squish.
    pub pushed: FourBits,
    /// By the field's clock.
    pub used_at: f64,
}

/// The number of a shape, and which of 64 fours it may reach.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub shape: u32,
    /// Of [`FourBits`].
    pub word: u32,
    pub bits: u64,
}

impl Reach {
    #[inline(always)]
    pub fn fours(self) -> impl Iterator<Item = usize> {
        bits_of(self.bits).map(move |bit| 64 * self.word as usize + bit)
    }
}

#[inline(always)]
pub(super) fn gather(texels: &[TexelBytes], [a, b, c, d]: [usize; 4]) -> [TexelBytes; 4] {
    [texels[a], texels[b], texels[c], texels[d]]
}

#[inline(always)]
pub(super) fn fours_in(mut fours: FourBits) -> impl Iterator<Item = usize> {
    let mut word = 0;
    std::iter::from_fn(move || {
        while *fours.get(word)? == 0 {
            word += 1;
        }
        let lowest = fours[word].trailing_zeros() as usize;
        fours[word] &= fours[word] - 1;
        Some(64 * word + lowest)
    })
}

/// Puts the blades in rows, and each row in order, which makes each four in turn about square.
fn sorted(blades: &[TexelBytes]) -> Vec<u16> {
    // A step of the lattice above a blade's place, so that plain numbers sort.
    let key = |blade: u16, along: fn(BladeTexel) -> f32| {
        let texel = BladeTexel::unpack(bytemuck::cast(blades[usize::from(blade)]));
        ((along(texel) * STEPS_PER_METRE) as u32) << 16 | u32::from(blade)
    };
    let mut keys: Vec<_> = (0..blades.len() as u16).map(|it| key(it, |it| it.root_z)).collect();
    keys.sort_unstable();
    for row in keys.chunks_mut(4 * (blades.len() / 4).isqrt().max(1)) {
        row.iter_mut().for_each(|it| *it = key(*it as u16, |it| it.root_x));
        row.sort_unstable();
    }
    keys.into_iter().map(|it| it as u16).collect()
}

impl Roots {
    /// `origin` is that of the block's texels.
    pub fn new(blades: &[TexelBytes], origin: Vec2) -> Self {
        let filled = |places: &[u16]| [0, 1, 2, 3].map(|lane| places[lane.min(places.len() - 1)]);
        let places: Vec<_> = sorted(blades).chunks(4).map(filled).collect();
        let four = |places: &[u16; 4]| {
            let texels = BladeTexel::unpack_four(gather(blades, places.map(usize::from)));
            let roots = texels.roots(origin);
            FourRoots {
                roots,
                raggedness: raggedness(roots[0], roots[2]),
                trail_places: texels.trail_places(origin),
            }
        };
        let fours: Vec<_> = places.iter().map(four).collect();
        let octagons = |it: &FourRoots| {
            let ([x, _, z], [trail_x, trail_z]) = (it.roots, it.trail_places);
            [Octagon::of_four(x, z), Octagon::of_four(trail_x, trail_z)]
        };
        let octagons: Vec<_> = fours.iter().map(octagons).collect();
        let whole = octagons.iter().flatten().copied().reduce(Octagon::joined);
        let Octagon { low, high } = whole.unwrap_or(Octagon::of_disc(origin, 0.0));
        let mut new = Self {
            fours,
            blades: places,
            bounds: Vec::new(),
            middle: (low + high) / 2.0,
            // A little short, so that a shape beyond the block is beyond all its fours.
            bytes_a_metre: 2.0 * (GREATEST_BYTE - 1.0) / (high - low + 0.01),
            pushed: FourBits::default(),
            used_at: 0.0,
        };
        let sixteen = |octagons: &[[Octagon; 2]], part: usize| {
            let mut ends = [[[i8::MAX; 16]; 4], [[i8::MIN; 16]; 4]];
            for (four, both) in octagons.iter().enumerate() {
                let bytes = new.bytes_of(both[part]);
                ends.iter_mut().flatten().zip(bytes).for_each(|(end, it)| end[four] = it);
            }
            bytemuck::cast(ends)
        };
        new.bounds = octagons.chunks(16).map(|it| [sixteen(it, 0), sixteen(it, 1)]).collect();
        new
    }

    #[inline(always)]
    pub fn blades_of(&self, four: usize) -> [usize; 4] {
        let [a, b, c, d] = self.blades[four];
        [a.into(), b.into(), c.into(), d.into()]
    }

    /// Asks for what any search reads.
    pub fn prefetch(&self) {
        prefetch(&*self.bounds);
        prefetch(&*self.blades);
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.fours)
            + size_of_val(&*self.blades)
            + size_of_val(&*self.bounds)
    }

    /// Lists which fours each of some shapes may reach, shape by shape, and returns all of those fours.
    #[inline(always)]
    pub fn search(
        &self,
        part: Part,
        shapes: &[u32],
        bounds_of: impl Fn(u32) -> Octagon,
        found: &mut Vec<Reach>,
    ) -> FourBits {
        let (mut reached, mut length) = (FourBits::default(), 0);
        found.resize(shapes.len() * self.bounds.len().div_ceil(4), Reach::default());
        for &shape in shapes {
            let bytes = self.bytes_of(bounds_of(shape));
            let ends: SixteenBounds = std::array::from_fn(|at| i8x16::splat(bytes[at]));
            let hits = |bounds: &[SixteenBounds; 2]| {
                let own = &bounds[part as usize];
                let apart = |axis: usize| {
                    own[axis].cmp_gt(ends[4 + axis]) | ends[axis].cmp_gt(own[4 + axis])
                };
                u64::from(!(apart(0) | apart(1) | apart(2) | apart(3)).move_mask() as u16)
            };
            for (word, bounds) in self.bounds.chunks(4).enumerate() {
                let bits = bounds.iter().rev().fold(0, |bits, it| bits << 16 | hits(it));
                reached[word] |= bits;
                found[length] = Reach { shape, word: word as u32, bits };
                length += usize::from(bits != 0);
            }
        }
        found.truncate(length);
        reached
    }

    /// Fours and shapes are rounded alike, so two that overlap still do.
    #[inline(always)]
    fn bytes_of(&self, shape: Octagon) -> [i8; 8] {
        let rounded = |ends: Lanes| {
            let ends = ((ends - self.middle) * self.bytes_a_metre).fast_min(GREATEST_BYTE.into());
            ends.fast_max((-GREATEST_BYTE).into()).fast_round_int()
        };
        let both: [i32; 8] = bytemuck::cast([rounded(shape.low), rounded(shape.high)]);
        std::array::from_fn(|at| both[at] as i8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn each_disc_and_sweep_of_a_crowd_is_told_to_every_blade_that_it_covers_and_few_others() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(3);
        let (origin, blank) = (Vec2::new(-300.0, 40.0), BladeTexel::unpack([1.0; 4]));
        for count in [1, 3, 4, 17, 130, MAX_POINTS_A_BLOCK] {
            let mut blade = |_| {
                let [root_x, root_z] = [0; 2].map(|_| random.gen_range(0.0..8.0));
                bytemuck::cast(BladeTexel { root_x, root_z, ..blank }.pack())
            };
            let blades: Vec<TexelBytes> = (0..count).map(&mut blade).collect();
            let mut shape = |number: usize| {
                let (sin, cos) = random.gen_range(0f32..7.0).sin_cos();
                let centre = origin + Vec2::from_fn(|_, _| random.gen_range(-2.0..10.0));
                (centre, number.is_multiple_of(2).then_some(Vec2::new(sin, cos)))
            };
            let shapes: Vec<_> = (0..[150, 1, 3][count % 3]).map(&mut shape).collect();
            let (roots, mut found) = (Roots::new(&blades, origin), Vec::new());
            let octagon = |(centre, heading): &(Vec2, Option<Vec2>)| match heading {
                Some(heading) => Octagon::of_sweep(*centre, *heading, 0.7, 1.0),
                None => Octagon::of_disc(*centre, 1.0),
            };
            let numbers: Vec<_> = (0..shapes.len() as u32).collect();
            let bounds = |number: u32| octagon(&shapes[number as usize]);
            let reached = roots.search(Part::Roots, &numbers, bounds, &mut found);
            let mut told = vec![Vec::new(); shapes.len()];
            for reach in found {
                assert!(reach.fours().all(|four| fours_in(reached).any(|it| it == four)));
                told[reach.shape as usize].extend(reach.fours().flat_map(|it| roots.blades_of(it)));
            }
            for ((centre, heading), told) in shapes.iter().zip(told) {
                let is_covered = |at: &usize| {
                    let root = BladeTexel::unpack(bytemuck::cast(blades[*at])).root(origin);
                    let (offset, heading) = (root.xz() - centre, heading.unwrap_or_default());
                    let ahead = offset.dot(&heading);
                    ahead >= 0.0 && (offset - heading * ahead.min(0.7)).norm() < 0.999
                };
                let covered: Vec<_> = (0..count).filter(is_covered).collect();
                assert!(covered.iter().all(|it| told.contains(it)), "{count}");
                assert!(told.len() <= 2 * covered.len() + 48, "{count}: {}", told.len());
            }
        }
    }
}
