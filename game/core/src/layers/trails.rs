//! Where plants were trodden, which way, and when.
//!
//! A ball's steps are joined into one *stride* while it keeps its course. Only a finished stride is
//! stamped into the tiles, so each texel is written once or twice, and not in every frame that the
//! ball is near it. Readers lay the unfinished ones over what the tiles hold.

use super::{
    spring::Spring,
    timed_layer::{Texel, TimedLayer},
    trail_stamp::{TrailSegment, TrailTexel},
};
use crate::{
    frame_map::FrameMap, math::Vec2, rect::Rect, simd::multiversioned, spatial::RectIndex,
};
use std::{cell::OnceCell, collections::VecDeque};

/// A stride ends where the ball is this many metres, or seconds, off its first course, or where
/// its depth has changed by this much. The line between its ends is nearer still.
const OFF_COURSE: f32 = 0.03;
const OFF_SCHEDULE: f32 = 0.05;
const OFF_DEPTH: f32 = 0.01;

/// Finished strides are listed for this many seconds, so that the renderer can catch up from them.
const RECENT_SECONDS: f64 = 0.1;

/// Past `CROWDED` of the tile limit, the oldest `FADING_TILES` fade out in `FADE_STEPS` steps.
const CROWDED: f32 = 0.875;
const FADING_TILES: usize = 512;
const FADE_STEPS: i16 = 8;
const FADE_STEP_SECONDS: f64 = 0.1;

/// An actor, and the index of a ball along it.
pub type BallId = (u64, u32);

struct Stride {
    segment: TrailSegment,
    first_velocity: Vec2,
}

impl Stride {
    fn new(segment: TrailSegment) -> Self {
        let seconds = (segment.times[1] - segment.times[0]) as f32;
        Self { segment, first_velocity: (segment.to - segment.from) / seconds }
    }

    #[inline(always)]
    fn goes_on_with(&self, next: &TrailSegment) -> bool {
        let own = &self.segment;
        let seconds = (next.times[1] - own.times[0]) as f32;
        let off_course = next.to - own.from - self.first_velocity * seconds;
        let leeway =
            (self.first_velocity.norm_squared() * OFF_SCHEDULE.powi(2)).min(OFF_COURSE.powi(2));
        // Each actor has its own longest stride, in time and in length, so that a crowd does not stamp
        // in step.
        let share = f32::from(own.by.wrapping_mul(40_503)) / 65_536.0;
        let furthest = (2.5 + 3.0 * share) * own.radius.max(0.5);
        seconds < 0.35 + 0.4 * share
            && (next.to - own.from).norm_squared() < furthest * furthest
            && off_course.norm_squared() <= leeway
            && (next.from - own.to).norm_squared() < 1e-6
            && (next.depth - own.depth).abs() <= OFF_DEPTH
            && next.radius == own.radius
    }
}

/// Unfinished strides, then finished ones, with a spatial index.
struct Recent {
    segments: Vec<TrailSegment>,
    unfinished: usize,
    index: RectIndex,
}

#[derive(Default)]
pub struct Trails {
    pub tiles: TimedLayer<TrailTexel>,
    /// Decides whether a new trail is flatter than an old one, and replaces it.
    pub spring: Spring,
    /// Every segment that ends after this time is among the recent ones.
    pub listed_since: f64,
    strides: FrameMap<BallId, Option<Stride>>,
    finished: VecDeque<TrailSegment>,
    recent: OnceCell<Recent>,
    /// `recent`, clipped to the last update, which is all that most readers lack.
    latest: OnceCell<Recent>,
    /// The times of the last two updates.
    updated_at: [f64; 2],
    fading: Vec<[i32; 2]>,
    /// The time of the last fade step, and the steps left.
    faded: (f64, i16),
}

fn stamp(tiles: &mut TimedLayer<TrailTexel>, segment: &TrailSegment, spring: &Spring) {
    let now = segment.times[1];
    let Some(trail_stamp) = segment.to_stamp(now) else { return };
    tiles.stamp_tiles(trail_stamp.bounds().rect(), now, |texels, within, corner, time| {
        multiversioned(
            #[inline(always)]
            || trail_stamp.stamp_tile(texels, within, corner, time, spring),
        )
    });
}

impl Trails {
    /// Adds a step of one ball. An update's steps come together, in order.
    #[inline(always)]
    pub fn add_step(&mut self, ball: BallId, step: TrailSegment) {
        let stride = self.strides.touch(ball, || None);
        if let Some(stride) = stride.as_mut().filter(|stride| stride.goes_on_with(&step)) {
            (stride.segment.to, stride.segment.times[1]) = (step.to, step.times[1]);
        } else if let Some(Stride { segment, .. }) = stride.replace(Stride::new(step)) {
            stamp(&mut self.tiles, &segment, &self.spring);
            self.finished.push_back(segment);
        }
    }

    /// Ends the strides of the balls that have not moved, and forgets trails older than `lifetime`.
    pub fn end_update(&mut self, now: f64, lifetime: f32) {
        (self.recent, self.latest) = Default::default();
        self.updated_at = [self.updated_at[1], now];
        self.strides.sweep(|_, stride| {
            if let Some(Stride { segment, .. }) = stride.take() {
                stamp(&mut self.tiles, &segment, &self.spring);
                self.finished.push_back(segment);
            }
        });
        while let Some(old) = self.finished.front().filter(|it| it.times[1] < now - RECENT_SECONDS)
        {
            self.listed_since = self.listed_since.max(old.times[1]);
            self.finished.pop_front();
        }
        if self.finished.is_empty() {
            self.finished.shrink_to_fit();
        }
        self.tiles.forget_before(now - f64::from(lifetime));
        self.fade_oldest(now);
    }

    /// Its tiles, with the unfinished strides stamped into them.
    pub fn finished_tiles(&self) -> TimedLayer<TrailTexel> {
        let mut tiles = self.tiles.clone();
        self.strides.values().flatten().for_each(|it| stamp(&mut tiles, &it.segment, &self.spring));
        tiles
    }

    /// Starts again from these tiles, with no strides.
    pub fn restart(&mut self, mut tiles: TimedLayer<TrailTexel>) {
        tiles.touch_all();
        *self = Self { tiles, spring: self.spring, ..Default::default() };
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.strides.is_empty()
    }

    /// The trail at a point, and the seconds from its epoch to `now`.
    pub fn at(&self, point: Vec2, now: f64) -> Option<(TrailTexel, f32)> {
        if self.is_empty() {
            return None;
        }
        let mut found = self.tiles.at(point, now);
        let centre = TrailTexel::centre_of(TrailTexel::texel_at(point));
        let Some(Recent { segments, unfinished, index }) = self.recent() else { return found };
        index.visit(Rect::at(centre), |number| {
            let Some(trail_stamp) =
                segments[..*unfinished].get(number).and_then(|it| it.to_stamp(now))
            else {
                return;
            };
            let (texel, time) = found.unwrap_or((TrailTexel::NONE, 0.0));
            let mut copies = [[texel; 4]; 2];
            if trail_stamp.stamp(
                [centre.x.into(), centre.y.into()],
                &mut copies,
                time,
                &self.spring,
            ) {
                found = Some((copies[0][0], time));
            }
        });
        found
    }

    /// Visits the trails in an area that were made `since` a time, or all that the tiles lack.
    #[inline]
    pub fn visit_new(&self, rect: Rect, since: Option<f64>, mut visit: impl FnMut(&TrailSegment)) {
        let is_latest = since == Some(self.updated_at[0]);
        let listed = if is_latest { Some(self.latest()) } else { self.recent() };
        let Some(Recent { segments, unfinished, index }) = listed else { return };
        index.visit(rect, |number| {
            let part = match since {
                _ if is_latest => Some(segments[number]),
                Some(then) => segments[number].since(then),
                None => segments[..*unfinished].get(number).copied(),
            };
            if let Some(part) = &part {
                visit(part);
            }
        });
    }

    fn latest(&self) -> &Recent {
        self.latest.get_or_init(|| self.list(|it| it.since(self.updated_at[0])))
    }

    fn list(&self, part: impl Fn(&TrailSegment) -> Option<TrailSegment>) -> Recent {
        let mut segments = Vec::with_capacity(self.strides.len() + self.finished.len());
        segments.extend(self.strides.values().flatten().filter_map(|stride| part(&stride.segment)));
        let unfinished = segments.len();
        segments.extend(self.finished.iter().filter_map(part));
        let index = RectIndex::new(segments.iter().map(TrailSegment::rect));
        Recent { segments, unfinished, index }
    }

    fn recent(&self) -> Option<&Recent> {
        let has_any = !self.strides.is_empty() || !self.finished.is_empty();
        has_any.then(|| self.recent.get_or_init(|| self.list(|it| Some(*it))))
    }

    pub fn bytes(&self) -> usize {
        let lists = [&self.recent, &self.latest].into_iter().filter_map(OnceCell::get);
        let recent: usize = lists.map(|it| size_of_val(&*it.segments) + it.index.bytes()).sum();
        let finished = self.finished.capacity() * size_of::<TrailSegment>();
        self.tiles.bytes() + self.strides.bytes() + finished + recent
    }

    /// Makes room before the tiles run out, so that no trail has to vanish at once.
    fn fade_oldest(&mut self, now: f64) {
        let (last, steps) = self.faded;
        if self.fading.is_empty() {
            if self.tiles.tiles.len() as f32 > CROWDED * TrailTexel::MAX_TILES as f32 {
                self.fading = self.tiles.oldest(FADING_TILES);
                self.faded = (now, FADE_STEPS);
            }
        } else if now - last >= FADE_STEP_SECONDS {
            self.faded = (now, steps - 1);
            let tiles = &mut self.tiles;
            self.fading
                .retain(|key| tiles.tiles.get(key).is_some_and(|it| it.last_stamped <= last));
            // Tiles stay for one step at zero lean, so that the renderer sees it.
            if steps == 0 {
                return self.fading.drain(..).for_each(|key| drop(tiles.tiles.remove(&key)));
            }
            let share = (steps - 1) * 128 / steps;
            for key in &self.fading {
                tiles.revise(*key, |it| {
                    it.lean = it.lean.map(|it| (i16::from(it) * share / 128) as i8)
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trails() -> Trails {
        Trails { spring: Spring::new(3.0, 50.0, 0.3), ..Default::default() }
    }

    #[test]
    fn strides_leave_the_trail_that_stamping_every_step_does() {
        let (mut joined, mut plain) = (trails(), TimedLayer::default());
        let path = |time: f64| Vec2::new(3.0 * time as f32, 2.0 * (1.5 * time as f32).sin());
        let now = 2.0;
        for step in 0..120 {
            let times = [step, step + 1].map(|it| f64::from(it) / 60.0);
            let [from, to] = times.map(path);
            let segment = TrailSegment { from, to, times, radius: 0.8, depth: 0.9, by: 7 };
            stamp(&mut plain, &segment, &joined.spring);
            joined.add_step((0, 0), segment);
            joined.end_update(times[1], 10.0);
        }
        let amount = |it: Option<(TrailTexel, f32)>| {
            it.map_or(0.0, |(it, now)| it.amount(now, &joined.spring))
        };
        let points =
            (0..6400).map(|it| Vec2::new((it % 80) as f32 - 8.0, (it / 80) as f32 - 40.0) / 8.0);
        let pairs: Vec<_> =
            points.map(|at| [joined.at(at, now), plain.at(at, now)].map(amount)).collect();
        let trodden = pairs.iter().filter(|[_, plain]| *plain > 0.1).count();
        let off = pairs.iter().filter(|[joined, plain]| (joined - plain).abs() > 0.03).count();
        assert!(trodden > 500 && off * 100 < trodden, "{off} of {trodden}");
    }

    #[test]
    fn the_oldest_trails_fade_to_keep_within_the_limit() {
        let mut trails = trails();
        let place = |update: u32, ball: u32| {
            Vec2::new(update as f32, ball as f32) * 4.0 + Vec2::repeat(2.0)
        };
        let lean_at =
            |trails: &Trails, at| trails.tiles.at(at, 0.0).map_or(0, |(it, _)| it.lean[0]);
        let mut leans = Vec::new();
        for update in 0..400 {
            let times = [update, update + 1].map(|it| f64::from(it) / 10.0);
            for ball in 0..45 {
                let (from, to) = (place(update, ball), place(update, ball) + Vec2::x() * 0.2);
                let segment = TrailSegment { from, to, times, radius: 0.3, depth: 1.0, by: 0 };
                trails.add_step((0, ball), segment);
            }
            trails.end_update(times[1], 3600.0);
            assert!(trails.tiles.tiles.len() < TrailTexel::MAX_TILES);
            leans.push(lean_at(&trails, place(0, 0)));
        }
        assert!(leans[1] > 100 && leans[399] == 0 && lean_at(&trails, place(200, 0)) > 100);
        assert!(leans[1..].windows(2).all(|pair| (0..20).contains(&(pair[0] - pair[1]))));
    }
}
