//! A block's roots, sorted into fours of neighbours, so that an actor or a trail goes straight to the
//! few that it reaches.

use crate::{
    interaction::raggedness,
    lanes::{for_each_bit, CmpLt, Lanes},
    math::Vec2,
    render::layout::{BladeTexel, TexelBytes, MAX_POINTS_A_BLOCK},
    scatter::STEPS_PER_METRE,
};

/// Four blades that stand near each other, in field space. A block's last blade may come again.
pub(super) struct FourRoots {
    pub roots: [Lanes; 3],
    pub raggedness: Lanes,
    pub trail_places: [Lanes; 2],
    /// Their places in the block.
    blades: [u16; 4],
}

impl FourRoots {
    #[inline(always)]
    pub fn blades(&self) -> [usize; 4] {
        let [a, b, c, d] = self.blades;
        [a.into(), b.into(), c.into(), d.into()]
    }
}

/// The circles round four such fours.
pub(super) struct Circles {
    pub x: Lanes,
    pub z: Lanes,
    pub radius: Lanes,
}

/// A bit for each four of a block.
pub(super) type FourBits = [u32; MAX_POINTS_A_BLOCK.div_ceil(4 * 32)];

pub(super) struct Roots {
    pub fours: Vec<FourRoots>,
    circles: Vec<Circles>,
    /// Those whose states hold a push or a squish.
    pub pushed: FourBits,
    /// By the field's clock.
    pub used_at: f64,
}

#[inline(always)]
pub(super) fn gather(texels: &[TexelBytes], [a, b, c, d]: [usize; 4]) -> [TexelBytes; 4] {
    [texels[a], texels[b], texels[c], texels[d]]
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
    /// `origin` is that of the block's chunk.
    pub fn new(blades: &[TexelBytes], origin: Vec2) -> Self {
        let four = |places: &[u16]| {
            let places = [0, 1, 2, 3].map(|lane| places[lane.min(places.len() - 1)]);
            let texels = BladeTexel::unpack_four(gather(blades, places.map(usize::from)));
            let roots = texels.roots(origin);
            FourRoots {
                roots,
                raggedness: raggedness(roots[0], roots[2]),
                trail_places: texels.trail_places(origin),
                blades: places,
            }
        };
        let fours: Vec<_> = sorted(blades).chunks(4).map(four).collect();
        let circles = fours.chunks(4).map(Circles::round).collect();
        Self { fours, circles, pushed: FourBits::default(), used_at: 0.0 }
    }

    /// Visits the numbers of the fours that may reach into a circle, and whose own pass a test.
    #[inline(always)]
    pub fn search(
        &self,
        (centre, radius): (Vec2, f32),
        is_wanted: impl Fn(&Circles) -> Lanes,
        mut visit: impl FnMut(usize, &FourRoots),
    ) {
        // The bits are gathered first and then gone through, which mispredicts fewer branches.
        for (word, circles) in self.circles.chunks(8).enumerate() {
            let mut bits = 0;
            for (at, it) in circles.iter().enumerate() {
                let (x, z, reach) = (it.x - centre.x, it.z - centre.y, it.radius + radius);
                let is_hit = (x * x + z * z).cmp_lt(reach * reach) & is_wanted(it);
                bits |= (is_hit.move_mask() as u32) << (4 * at);
            }
            for_each_bit(bits, |bit| visit(32 * word + bit, &self.fours[32 * word + bit]));
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.fours) + size_of_val(&*self.circles)
    }
}

impl Circles {
    /// Of up to four. Nothing is within a circle that is left over, as it is not a number.
    fn round(fours: &[FourRoots]) -> Self {
        let of_lane = |axis: usize| {
            let own = |at: usize| fours.get(at).map_or(f32::NAN.into(), |it| it.roots[axis]);
            Lanes::transpose([own(0), own(1), own(2), own(3)])
        };
        let middle = |[a, b, c, d]: [Lanes; 4]| {
            (a.fast_min(b).fast_min(c.fast_min(d)) + a.fast_max(b).fast_max(c.fast_max(d))) * 0.5
        };
        let (xs, zs) = (of_lane(0), of_lane(2));
        let (x, z) = (middle(xs), middle(zs));
        let apart = |at: usize| (xs[at] - x) * (xs[at] - x) + (zs[at] - z) * (zs[at] - z);
        let radius = apart(0).fast_max(apart(1)).fast_max(apart(2).fast_max(apart(3))).sqrt();
        Self { x, z, radius }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn a_search_finds_every_blade_in_its_circle_and_few_others() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(3);
        let (origin, blank) = (Vec2::new(-300.0, 40.0), BladeTexel::unpack([1.0; 4]));
        for count in [1, 3, 4, 17, 130, MAX_POINTS_A_BLOCK] {
            let mut blade = |_| {
                let [root_x, root_z] = [0; 2].map(|_| random.gen_range(0.0..8.0));
                bytemuck::cast(BladeTexel { root_x, root_z, ..blank }.pack())
            };
            let blades: Vec<TexelBytes> = (0..count).map(&mut blade).collect();
            let roots = Roots::new(&blades, origin);
            for _ in 0..20 {
                let centre = origin + Vec2::from_fn(|_, _| random.gen_range(0.0..8.0));
                let mut found = Vec::new();
                roots.search((centre, 1.0), |_| !Lanes::ZERO, |_, it| found.extend(it.blades()));
                let is_inside = |at: &usize| {
                    let root = BladeTexel::unpack(bytemuck::cast(blades[*at])).root(origin);
                    (root.xz() - centre).norm() < 0.999
                };
                let inside: Vec<_> = (0..count).filter(is_inside).collect();
                assert!(inside.iter().all(|it| found.contains(it)), "{count}");
                assert!(found.len() <= 2 * inside.len() + 32, "{count}: {}", found.len());
            }
        }
    }
}
