//! The places of the plants in an area's rows.

use super::{
    path::{beside, Path},
    sdf::{Form, SdfShape},
};
use crate::{
    math::{tangents_of, Vec3},
    noise::RandomBytes,
};
use fxhash::FxHashMap;

pub const MAX_SPOTS: usize = 100_000;

/// A slanting or hollow polygon fills only a part of its bounds.
const MAX_TRIES: usize = 10 * MAX_SPOTS;

/// Of all the lines along a path, which cost their knots even where they have no plant.
const MAX_KNOTS: usize = 100 * MAX_SPOTS;

/// Keeps rounding from deciding whether a plant on the very edge exists. In metres, or row steps.
const SLACK: f32 = 1e-3;

/// How plants are spaced in rows. Lengths are in metres.
#[derive(PartialEq)]
pub struct RowPattern {
    /// Whether the rows line the outline. Otherwise they fill the shape.
    pub is_edge: bool,
    /// From one plant to the next, and from one row to the next.
    pub spacing: f32,
    pub gap: f32,
    /// How far outside the outline a row stands.
    pub offset: f32,
    pub jitter: f32,
    /// Whether pieces lie along the line, each between two of its steps.
    pub follows_line: bool,
    /// Whether a place that crowds an earlier one is left out.
    pub keeps_spacing: bool,
}

/// A plant's place in a row.
#[derive(Clone, Copy)]
pub struct RowPoint {
    pub at: Vec3,
    /// It stays while the area moves: its line, then its index there.
    pub number: u64,
    /// Which way the line runs, for a piece that follows it; otherwise zero.
    pub direction: Vec3,
}

/// A place crowds one that is nearer than this share of their usual distance. Round a right angle, plants
/// come to 0.71 of their spacing, and the middles of pieces to 0.5.
const CROWDED: [f32; 2] = [0.7, 0.45];

/// A spot's id within its row. Lines across a shape count from its node, so that resizing changes no id.
/// Saved scenes rely on this arithmetic.
pub fn place_of(sdf: &SdfShape, row: &RowPattern, number: u64) -> u32 {
    // A prime, over the most plants of one line.
    const LINE_STRIDE: u32 = 131_101;
    let is_across = !row.is_edge && !matches!(sdf.form, Form::Path(_));
    let steps = lines_within(sdf.extent.min.z, sdf.extent.max.z, row.spacing);
    let index = (number as u32).wrapping_add_signed(if is_across { *steps.start() } else { 0 });
    ((number >> 32) as u32).wrapping_mul(LINE_STRIDE).wrapping_add(index)
}

/// How many spacings long a path is; 0 for any other shape.
pub fn steps_along(sdf: &SdfShape, row: &RowPattern) -> i32 {
    let Form::Path(path) = &sdf.form else { return 0 };
    let length: f32 = path.line.windows(2).map(|it| (it[1].at - it[0].at).norm()).sum();
    (length / row.spacing + SLACK) as i32
}

/// A place, and the line's direction there.
type Step = (Vec3, Vec3);

/// The places along a line. A piece that follows it spans the chord from one step to the next.
fn places_along(line: &[Vec3], row: &RowPattern) -> Vec<Step> {
    let mut steps: Vec<_> = along(line, row.spacing).take(MAX_TRIES).collect();
    if !row.follows_line {
        return steps.into_iter().map(|it| (it, Vec3::zeros())).collect();
    }
    if is_loop(line, row.spacing) {
        steps.push(line[0]);
    }
    steps.windows(2).map(|it| ((it[0] + it[1]) / 2.0, it[1] - it[0])).collect()
}

fn length_of(line: &[Vec3]) -> f32 {
    line.windows(2).map(|it| (it[1] - it[0]).norm()).sum()
}

fn is_loop(line: &[Vec3], spacing: f32) -> bool {
    line.len() > 2
        && (line[0] - line[line.len() - 1]).norm() < spacing / 2.0
        && length_of(line) > spacing
}

/// Points `spacing` apart along a line. Round a loop they are spread to come out even.
fn along(line: &[Vec3], spacing: f32) -> impl Iterator<Item = Vec3> + '_ {
    let length = length_of(line);
    let steps = length / spacing + SLACK;
    let (count, spacing) = match is_loop(line, spacing) {
        true => (steps.round(), length / steps.round()),
        false => (steps.floor() + 1.0, spacing),
    };
    let (mut piece, mut passed) = (0, 0.0);
    (0..if line.len() > 1 { count as usize } else { 0 }).map(move |index| loop {
        let (from, to, left) = (line[piece], line[piece + 1], index as f32 * spacing - passed);
        if left <= (to - from).norm() || piece + 2 == line.len() {
            break from + (to - from).cap_magnitude(left.max(0.0));
        }
        (piece, passed) = (piece + 1, passed + (to - from).norm());
    })
}

/// A loop that runs `offset` metres outside a polygon.
fn around(corners: &[Vec3], offset: f32) -> Vec<Vec3> {
    let corner = |index: usize| corners[index % corners.len()];
    let winding = (0..corners.len())
        .map(|it| corner(it).xz().perp(&corner(it + 1).xz()))
        .sum::<f32>()
        .signum();
    let outward = |edge: usize| {
        Vec3::y().cross(&(corner(edge + 1) - corner(edge))).try_normalize(1e-9).unwrap_or_default()
            * winding
    };
    let moved = |index: usize| {
        let (before, after) = (outward(index), outward(index + 1));
        // A mitre, which is cut short at a very sharp corner.
        corner(index + 1) + (before + after) * (offset / (1.0 + before.dot(&after)).max(0.25))
    };
    (0..corners.len() + usize::from(!corners.is_empty())).map(moved).collect()
}

/// The numbers of the lines that are `gap` apart and within a range.
fn lines_within(least: f32, most: f32, gap: f32) -> std::ops::RangeInclusive<i32> {
    (least / gap - SLACK).ceil() as i32..=(most / gap + SLACK).floor() as i32
}

struct RowBuilder {
    spots: Vec<RowPoint>,
    tries_left: usize,
}

impl RowBuilder {
    /// Adds the points that pass `keeps`. Returns false past a limit.
    fn add(
        &mut self,
        line: i32,
        points: impl IntoIterator<Item = Step>,
        keeps: impl Fn(Vec3) -> bool,
    ) -> bool {
        points.into_iter().zip((line as u64) << 32..).all(|((at, direction), number)| {
            if keeps(at) {
                self.spots.push(RowPoint { at, number, direction });
            }
            self.tries_left -= 1;
            self.tries_left > 0 && self.spots.len() <= MAX_SPOTS
        })
    }
}

fn on_path(
    path: &Path,
    row: &RowPattern,
    up: &impl Fn(Vec3) -> Vec3,
    rows: &mut RowBuilder,
) -> bool {
    let half_width = path.line.iter().map(|it| it.half_width).fold(0.0, f32::max);
    let lines = match row.is_edge {
        true => 0..=1,
        false => lines_within(0.25 * row.gap - half_width, half_width - 0.25 * row.gap, row.gap),
    };
    let mut lines = *lines.start().min(&0)..=*lines.end().max(&0);
    if lines.size_hint().0.saturating_mul(path.line.len()) > MAX_KNOTS {
        return false;
    }
    lines.all(|number| {
        let line = beside(&path.line, up, |it| match row.is_edge {
            true => (it.half_width + row.offset) * (2 * number - 1) as f32,
            false => number as f32 * row.gap,
        });
        // Inside a tight bend a row would cross the path, and where that narrows it would leave it.
        rows.add(number, places_along(&line, row), |at| match row.is_edge {
            true => path.distance(at, up(at)).0 > row.offset.min(0.0) - 0.25,
            false => number == 0 || path.distance(at, up(at)).0 <= SLACK,
        })
    })
}

fn in_shape(sdf: &SdfShape, row: &RowPattern, rows: &mut RowBuilder) -> bool {
    let (min, max) = (sdf.extent.min, sdf.extent.max);
    let fits = match row.is_edge {
        true => rows.add(0, places_along(&around(&sdf.corners(), row.offset), row), |_| true),
        false => {
            let steps = lines_within(min.z, max.z, row.spacing);
            let place = |line: i32, step: i32| {
                let at = Vec3::new(
                    line as f32 * row.gap,
                    (min.y + max.y) / 2.0,
                    step as f32 * row.spacing,
                );
                (at, Vec3::z() * f32::from(row.follows_line))
            };
            let is_inside = |at: Vec3| sdf.distance_in_plan(at.xz()) <= SLACK;
            steps.is_empty()
                || lines_within(min.x, max.x, row.gap)
                    .all(|line| rows.add(line, steps.clone().map(|it| place(line, it)), is_inside))
        }
    };
    for RowPoint { at, direction, .. } in &mut rows.spots {
        *direction = sdf.frame.transform_vector(direction);
        *at = sdf.frame.transform_point(&(*at).into()).coords;
    }
    fits
}

/// A spatial hash of the places that are kept. They keep their distance, so a cell holds few.
struct KeptPlaces {
    distance: f32,
    cells: FxHashMap<[i64; 3], Vec<Vec3>>,
}

impl KeptPlaces {
    fn cell_of(&self, at: Vec3) -> [i64; 3] {
        at.map(|it| (it / (2.0 * self.distance).max(SLACK)).floor() as i64).into()
    }

    fn crowd(&self, at: Vec3) -> bool {
        let [min, max] = [-self.distance, self.distance].map(|it| self.cell_of(at.add_scalar(it)));
        let crowds = |cell: [i64; 3]| {
            self.cells.get(&cell).into_iter().flatten().any(|it| (it - at).norm() < self.distance)
        };
        let span = |axis: usize| min[axis]..=max[axis];
        span(0).any(|x| span(1).any(|y| span(2).any(|z| crowds([x, y, z]))))
    }

    fn add(&mut self, at: Vec3) {
        self.cells.entry(self.cell_of(at)).or_default().push(at);
    }
}

/// Leaves out each place that crowds an earlier one. `gap` is how far apart lines are meant to be.
fn thin_out(spots: &mut Vec<RowPoint>, row: &RowPattern, gap: f32) {
    let share = CROWDED[usize::from(row.follows_line)];
    let [mut in_line, mut in_all] = [row.spacing, row.spacing.min(gap)]
        .map(|it| KeptPlaces { distance: share * it, cells: Default::default() });
    let mut line = None;
    spots.retain(|&RowPoint { at, number, .. }| {
        if line.replace(number >> 32) != Some(number >> 32) {
            in_line.cells = Default::default();
        }
        let is_kept = !in_line.crowd(at) && !in_all.crowd(at);
        if is_kept {
            in_line.add(at);
            in_all.add(at);
        }
        is_kept
    });
}

/// A row's points; `None` past the limit. `up` gives the ground's normal near a point.
pub fn spots_of(
    sdf: &SdfShape,
    row: &RowPattern,
    up: impl Fn(Vec3) -> Vec3,
) -> Option<Vec<RowPoint>> {
    let mut rows = RowBuilder { spots: Vec::new(), tries_left: MAX_TRIES };
    let fits = match &sdf.form {
        Form::Nothing => true,
        Form::Path(path) => on_path(path, row, &up, &mut rows),
        _ => in_shape(sdf, row, &mut rows),
    };
    let gap = match &sdf.form {
        Form::Path(path) if row.is_edge => Some(
            2.0 * (path.line.iter().map(|it| it.half_width).fold(f32::MAX, f32::min) + row.offset)
                .abs(),
        ),
        Form::Path(_) => Some(row.gap),
        // Lines across a shape are straight.
        _ => Some(row.gap).filter(|_| row.is_edge),
    };
    if let Some(gap) = gap.filter(|_| fits && row.keeps_spacing) {
        thin_out(&mut rows.spots, row, gap);
    }
    if fits && row.jitter > 0.0 {
        for RowPoint { at, number, .. } in &mut rows.spots {
            let (bytes, [across, ahead]) = (RandomBytes::new(!*number), tangents_of(up(*at)));
            *at += (across * (bytes.unit(0) - 0.5) + ahead * (bytes.unit(1) - 0.5))
                .cap_magnitude(0.5)
                * 2.0
                * row.jitter;
        }
    }
    fits.then_some(rows.spots)
}
