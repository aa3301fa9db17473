//! A limb's curve: a Hermite spline through its nodes, and the few points of it that a tolerance needs.

use super::mesh::unit;
use crate::math::{lerp, share_along, Vec3};

#[derive(Clone, Copy)]
pub struct Node {
    pub at: Vec3,
    pub radius: f32,
}

/// A point of a curve.
#[derive(Clone, Copy)]
pub struct Sample {
    pub at: Vec3,
    pub radius: f32,
    pub along: Vec3,
    /// From the start of the curve.
    pub distance: f32,
}

/// Samples two or more nodes. `start` is its first direction, and `spacing` gives the distance to the next
/// sample from one.
pub fn sample(nodes: &[Node], start: Vec3, spacing: impl Fn(&Sample) -> f32) -> Vec<Sample> {
    /// Bounds the work for a limb that is far longer than it is thick.
    const MIN_STEP: f32 = 1.0 / 24.0;
    let last = nodes.len() - 1;
    let chord = |at: usize| unit(nodes[at + 1].at - nodes[at].at);
    let tangent = |at: usize| match at {
        0 => start,
        _ => unit(chord(at - 1) + chord(at.min(last - 1))),
    };
    let mut previous =
        Sample { at: nodes[0].at, radius: nodes[0].radius, along: start, distance: 0.0 };
    let mut samples = vec![previous];
    for (at, pair) in nodes.windows(2).enumerate() {
        let span = pair[1].at - pair[0].at;
        let length = span.norm().max(1e-9);
        let (first, second) = (tangent(at) * length, tangent(at + 1) * length);
        let (square, cube) = (3.0 * span - 2.0 * first - second, first + second - 2.0 * span);
        let mut t = 0.0;
        while t < 1.0 {
            let step = (spacing(&previous) / length).max(MIN_STEP);
            t = if t + 1.4 * step > 1.0 { 1.0 } else { t + step };
            let at = pair[0].at + (first + (square + cube * t) * t) * t;
            previous = Sample {
                at,
                radius: lerp(pair[0].radius, pair[1].radius, t),
                along: unit(first + (2.0 * square + cube * (3.0 * t)) * t),
                distance: previous.distance + (at - previous.at).norm(),
            };
            samples.push(previous);
        }
    }
    samples
}

/// The point at a distance along two or more samples.
pub fn point_at(samples: &[Sample], distance: f32) -> Sample {
    let next = samples.partition_point(|it| it.distance < distance).clamp(1, samples.len() - 1);
    let (a, b) = (&samples[next - 1], &samples[next]);
    let t = ((distance - a.distance) / (b.distance - a.distance).max(1e-9)).clamp(0.0, 1.0);
    Sample {
        at: a.at.lerp(&b.at, t),
        radius: lerp(a.radius, b.radius, t),
        along: unit(a.along.lerp(&b.along, t)),
        distance: lerp(a.distance, b.distance, t),
    }
}

/// For each sample, the largest tolerance at which Douglas and Peucker's simplification keeps it.
pub fn errors(samples: &[Sample]) -> Vec<f32> {
    let mut errors = vec![f32::MAX; samples.len()];
    let mut spans = vec![(0, samples.len() - 1, f32::MAX)];
    while let Some((first, last, most)) = spans.pop() {
        let (a, b, mut worst) = (&samples[first], &samples[last], (-1.0, first));
        for (it, at) in samples[..last].iter().zip(0..).skip(first + 1) {
            let t = share_along(it.at, a.at, b.at);
            // A change of width shows more than a shift does.
            let error = (it.at - a.at.lerp(&b.at, t)).norm()
                + 2.0 * (it.radius - lerp(a.radius, b.radius, t)).abs();
            worst = if error > worst.0 { (error, at) } else { worst };
        }
        if worst.1 > first {
            let error = worst.0.min(most);
            errors[worst.1] = error;
            spans.extend([(first, worst.1, error), (worst.1, last, error)]);
        }
    }
    errors
}
