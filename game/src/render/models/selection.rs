//! The plants of a group that one pass may show. It is kept from frame to frame, so a pass costs only its near
//! plants, however many fields and impostors it has.

use super::{baking::Need, coverage::Coverage, detail::Detail, far::REGROWTH_STEP, layout::Texel};
use crate::{
    engine::{distance_to_box, Aabb},
    render::shared::{Capsule, RenderClock},
    scatter::Instance,
    settings::GrassQuality,
};
use fyrox::scene::collider::BitMask;
use fyrox_grass_core::math::Vec3;
use std::sync::atomic::{AtomicU64, Ordering};

/// A selection is made again this often, times its group's jitter, which keeps its tiles and chunks cached.
const REFRESH_FRAMES: f32 = 96.0;
const REFRESH_SECONDS: f32 = 2.0;

/// The margin doubles if the camera leaves it within this many frames, and halves if it lasts four times that.
const GOOD_FRAMES: u64 = 16;
const MIN_MARGIN: f32 = 1.0 / 64.0;

/// Impostors are sorted into this many bins of distance, four to an octave. The first has those that only cast far
/// shadows, since their meshes are drawn.
pub(super) const BINS: usize = 64;

/// All that a selection depends on, but for where its camera is and looks.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SelectionKey {
    /// Its group's.
    pub revision: u64,
    /// The address of the model's meshes.
    pub meshes: usize,
    /// The terms of the camera's lens, and the rows of its picture.
    pub lens: [f32; 3],
    pub octaves: f32,
    pub quality: GrassQuality,
    /// `None` while it only preloads.
    pub render_mask: Option<BitMask>,
    pub is_shadow: bool,
    /// Impostors write their depth up to this many metres.
    pub deep_distance: f32,
    /// No plant shows that is further than the first, in metres, and the second for each metre of its height.
    pub horizon: [f32; 2],
    /// How many of their heights the far shadows of its plants reach; 0 if they have none.
    pub shadow_length: f32,
}

pub(super) struct NearPlant {
    /// Its bounds and its base, in its group's space.
    pub capsule: Capsule,
    pub base: Vec3,
    /// An index into [`Selection::members`].
    pub member: usize,
    pub look: Texel,
    pub instance: Instance,
}

/// An impostor's bin of distance, its place and its look.
pub(super) type BinnedImpostor = (u8, [Texel; 2]);

#[inline]
pub(super) fn bin_of(distance_squared: f32) -> u8 {
    const ONE: u32 = 127 << 1;
    ((distance_squared.to_bits() >> 22).saturating_sub(ONE) as usize).clamp(1, BINS - 1) as u8
}

/// About the distance at which a bin starts, in metres.
pub(super) fn start_of(bin: usize) -> f32 {
    (bin as f32 / 4.0).exp2()
}

/// Impostors from near to far.
#[derive(Default)]
pub(super) struct SortedImpostors {
    pub plants: Vec<[Texel; 2]>,
    /// Where each bin ends.
    ends: Vec<u32>,
    /// Those in this many bins write their depth.
    pub deep_bins: usize,
    /// The distances of a [`RangeTexel`](super::layout::RangeTexel).
    pub distances: [f32; 3],
    /// Whether their species has far shadows.
    pub casts: bool,
    /// The revision of their group.
    revision: u64,
    /// Unique to their content.
    pub version: u64,
}

impl SortedImpostors {
    pub fn bin(&self, bin: usize) -> &[[Texel; 2]] {
        let start = bin.checked_sub(1).map_or(0, |it| self.ends[it]);
        &self.plants[start as usize..self.ends[bin] as usize]
    }

    /// How many of them a pass draws.
    pub fn shown(&self) -> usize {
        self.plants.len() - self.ends.first().map_or(0, |it| *it as usize)
    }

    /// By a counting sort. They keep their version if nothing has changed.
    pub fn set(
        &mut self,
        impostors: &[BinnedImpostor],
        deep_bins: usize,
        distances: [f32; 3],
        (revision, casts): (u64, bool),
    ) {
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        let mut ends = vec![0; BINS + 1];
        impostors.iter().for_each(|it| ends[usize::from(it.0) + 1] += 1);
        (1..=BINS).for_each(|bin| ends[bin] += ends[bin - 1]);
        let mut plants = vec![[[0.0; 4]; 2]; impostors.len()];
        for (bin, own) in impostors {
            let at = &mut ends[usize::from(*bin)];
            plants[*at as usize] = *own;
            *at += 1;
        }
        if (deep_bins, distances, revision, casts, &ends, &plants)
            != (self.deep_bins, self.distances, self.revision, self.casts, &self.ends, &self.plants)
        {
            let version = VERSIONS.fetch_add(1, Ordering::Relaxed);
            *self = Self { plants, ends, deep_bins, distances, casts, revision, version };
        }
    }
}

#[derive(Default)]
pub(super) struct Selection {
    pub key: Option<SelectionKey>,
    pub coverage: Coverage,
    pub margin: f32,
    pub made_at: RenderClock,
    /// `None` if no field is within its view distance.
    pub detail: Option<Detail>,
    /// The tiles and chunks that lack plants.
    pub waiting: usize,
    pub is_regrowing: bool,
    /// Whether plants in its coverage have changed.
    pub is_dirty: bool,
    /// From near to far.
    pub near: Vec<NearPlant>,
    /// The serials of the members that those belong to.
    pub members: Vec<usize>,
    pub impostors: SortedImpostors,
    /// What it needs of its model.
    pub need: Need,
}

impl Selection {
    /// Whether it must be made again. Suits its margin to how fast the camera moves.
    pub fn expires(
        &mut self,
        key: &SelectionKey,
        is_covered: bool,
        now: RenderClock,
        jitter: f32,
    ) -> bool {
        let (frames, seconds) =
            (now.frames - self.made_at.frames, now.seconds - self.made_at.seconds);
        let is_old = frames as f32 > REFRESH_FRAMES * jitter
            || now.is_long_after(self.made_at, (REFRESH_SECONDS * jitter).into());
        let is_due = is_old
            || self.is_dirty
            || self.waiting > 0
            || self.is_regrowing && seconds >= REGROWTH_STEP;
        if is_covered && !is_due && self.key.as_ref() == Some(key) {
            return false;
        }
        let is_quick = !is_covered && frames < GOOD_FRAMES && self.key.is_some();
        let factor = if is_quick {
            2.0
        } else if frames > 4 * GOOD_FRAMES {
            0.5
        } else {
            1.0
        };
        self.margin = (self.margin * factor).clamp(MIN_MARGIN, 1.0);

        true
    }

    /// `roots` are those of plants that have changed, which reach `reach` from there.
    pub fn invalidate(&mut self, roots: &Aabb, reach: f32) {
        let Some((key, detail)) = self.key.as_ref().zip(self.detail.as_ref()) else { return };
        let ([scale, offset, _], Coverage { eye, slack, frustum }) = (key.lens, &self.coverage);
        let distance = distance_to_box(*eye, roots) - slack;
        self.is_dirty |= scale * distance + offset < detail.view_distance
            && distance < key.horizon[0] + key.horizon[1] * reach
            && !frustum
                .as_ref()
                .is_some_and(|it| it.is_outside(roots, reach * (1.0 + key.shadow_length)));
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.near.capacity() * size_of::<NearPlant>()
            + size_of_val(&*self.impostors.plants)
    }
}
