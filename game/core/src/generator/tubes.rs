//! Skins limbs with tubes, whose rings and sides are as few as a tolerance allows.
//!
//! A limb's first rings swell and take their parent's normals where they near its surface. That makes a fillet, so
//! no seam shows.

use super::{
    design::{BarkKind, PlantDesign},
    mesh::{unit, PlantMesh, PlantVertex},
    random::rank,
    skeleton::{flare_at, Limb},
    spline::Sample,
};
use crate::math::{lerp, share_along, smoothstep, tangent_part, tangents_of, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

const MAX_SIDES: usize = 30;

/// Rings may stray this many times as far as sides do, since a curve's error shows less than an outline's.
const RING_TOLERANCE: f32 = 3.0;

/// A fillet is this many of its limb's radii wide. Limbs of fewer sides are too thin to show one.
const FILLET: f32 = 1.3;
const MIN_FILLET_SIDES: usize = 5;

/// The roots that a flared trunk has.
const ROOTS: f32 = 5.0;

/// What moss multiplies the bark by.
const MOSS: Vec3 = Vec3::new(0.62, 0.85, 0.42);

pub struct Tubes<'a> {
    pub design: &'a PlantDesign,
    pub limbs: &'a [Limb],
    pub height: f32,
    /// How far the mesh may be from the true surface, in metres.
    pub tolerance: f32,
    /// Limbs of a smaller [area](Limb::area) are left out, so a long one goes on carrying its leaves.
    pub min_area: f32,
}

/// The signed distance from a point to some samples of a limb, and its gradient.
fn distance_to(samples: &[Sample], point: Vec3) -> (f32, Vec3) {
    let to_segment = |pair: &[Sample]| {
        let t = share_along(point, pair[0].at, pair[1].at);
        let offset = point - pair[0].at.lerp(&pair[1].at, t);
        (offset.norm() - lerp(pair[0].radius, pair[1].radius, t), offset)
    };
    let nearest = samples.windows(2).map(to_segment).min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or((f32::MAX, Vec3::y()), |it| (it.0, unit(it.1)))
}

impl Tubes<'_> {
    /// 0 for a limb that is left out.
    fn sides_of(&self, limb: &Limb) -> usize {
        let (radius, is_trunk) = (limb.samples[0].radius, limb.parent.is_none());
        // Roots need more sides than a circle does.
        let detail = if is_trunk { 1.0 + 0.5 * self.design.trunk.flare.min(1.0) } else { 1.0 };
        let sides = (PI * detail * (radius / (2.0 * self.tolerance)).sqrt()) as usize;
        sides.clamp(3, MAX_SIDES) * usize::from(is_trunk || limb.area >= self.min_area)
    }

    fn rings_of<'a>(&self, limb: &'a Limb, sides: usize) -> impl Iterator<Item = &'a Sample> {
        let (base, tolerance) = (limb.samples[0].radius, RING_TOLERANCE * self.tolerance);
        let joint = limb.parent.map_or(0.0, |(parent, at)| self.limbs[parent].samples[at].radius);
        let has_fillet = sides > MIN_FILLET_SIDES && joint > 0.0;
        let fillet = 0.7 * joint..1.6 * joint + 2.0 * FILLET * base;
        let is_kept = move |(ring, error): &(&Sample, &f32)| {
            **error > tolerance || has_fillet && fillet.contains(&ring.distance)
        };
        limb.samples.iter().zip(&limb.errors).filter(is_kept).map(|it| it.0)
    }

    pub fn vertex_count(&self) -> usize {
        let of_limb = |limb| match self.sides_of(limb) {
            0 => 0,
            sides => (sides + 1) * self.rings_of(limb, sides).count(),
        };
        self.limbs.iter().map(of_limb).sum()
    }

    pub fn mesh(&self) -> PlantMesh {
        let mut mesh = PlantMesh::default();
        let circle = |sides: usize| {
            (0..=sides)
                .map(|it| libm::sincosf((it % sides.max(1)) as f32 / sides as f32 * TAU))
                .collect()
        };
        let mut circles: [Option<Vec<_>>; MAX_SIDES + 1] = Default::default();
        for (number, limb) in self.limbs.iter().enumerate() {
            match self.sides_of(limb) {
                0 => (),
                sides => {
                    let circle = circles[sides].get_or_insert_with(|| circle(sides));
                    self.add(&mut mesh, limb, circle, rank(number + 1))
                }
            }
        }
        mesh
    }

    /// `circle` has the sine and the cosine of each side, and of the first again.
    fn add(&self, mesh: &mut PlantMesh, limb: &Limb, circle: &[(f32, f32)], random: f32) {
        let (design, bark, base) = (self.design, &self.design.bark, limb.samples[0]);
        let (first, sides) = (mesh.vertices.len(), circle.len() - 1);
        let rings: Vec<_> = self.rings_of(limb, sides).collect();
        let parent = limb.parent.filter(|_| sides >= MIN_FILLET_SIDES).map(|(parent, at)| {
            let samples = &self.limbs[parent].samples;
            let (joint, near) = (samples[at], 5.0 * samples[at].radius);
            let [from, to] = [-near, near]
                .map(|it| samples.partition_point(|s| s.distance < joint.distance + it));
            (&samples[from.saturating_sub(1)..(to + 1).min(samples.len())], near)
        });
        // A trunk's first radius includes its flare.
        let has_roots = limb.parent.is_none() && design.trunk.flare > 0.0 && sides >= 8;
        let trunk =
            base.radius / if limb.parent.is_none() { 1.0 + 0.6 * design.trunk.flare } else { 1.0 };
        let repeats = (TAU * trunk / bark.size).round().max(1.0);
        let keeps_length = matches!(bark.kind, BarkKind::Jointed | BarkKind::Ribbed);
        let tile =
            if keeps_length { bark.size } else { (TAU * trunk).clamp(0.3 * bark.size, bark.size) };
        let mut across = tangents_of(base.along)[0];
        for (at, ring) in rings.iter().enumerate() {
            across = unit(tangent_part(across, ring.along));
            let (before, after) =
                (rings[at.saturating_sub(1)], rings[(at + 1).min(rings.len() - 1)]);
            let slope = (before.radius - after.radius) / (after.at - before.at).norm().max(1e-9);
            let thin =
                1.0 - smoothstep(0.08, 0.45, ring.radius / (0.5 * design.girth * self.height));
            let damp = bark.moss * (1.0 - smoothstep(0.0, 0.2 * self.height, ring.at.y));
            let flare = if has_roots {
                design.trunk.flare * flare_at(design, trunk, ring.at.y)
            } else {
                0.0
            };
            let onward = ring.along.cross(&across);
            for (side, &(sin, cos)) in circle.iter().enumerate() {
                let (outward, turn) = (across * cos + onward * sin, side as f32 / sides as f32);
                let (mut radius, mut normal) = (ring.radius, outward + ring.along * slope);
                if flare > 0.01 {
                    let angle = (side % sides) as f32 / sides as f32 * TAU;
                    let (ridge, turning) =
                        libm::sincosf(ROOTS * angle + 1.3 * libm::sinf(2.0 * angle + random * TAU));
                    let lift = 0.42 * flare * trunk * (0.8 + 0.3 * sin);
                    radius += lift * ridge;
                    normal -= ring.along.cross(&outward) * (0.7 * ROOTS * lift * turning / radius);
                }
                let (mut position, mut normal) = (ring.at + outward * radius, unit(normal));
                if let Some((parent, _)) = parent.filter(|it| ring.distance < it.1) {
                    let (distance, away) = distance_to(parent, position);
                    let nearness = 1.0 - (distance / (FILLET * base.radius)).clamp(0.0, 1.0);
                    // Where the two surfaces already agree, a fillet would be a lump.
                    let crease = (1.0 - normal.dot(&away)).min(1.0);
                    position += outward * (0.4 * base.radius * crease * nearness * nearness);
                    normal = unit(normal.lerp(&away, 0.9 * nearness * nearness));
                }
                let color = Vec3::repeat(1.0).lerp(&MOSS, damp * (0.65 + 0.35 * outward.z))
                    * (1.0 - 0.8 * bark.twig_shade * thin);
                let uv = Vec2::new(repeats * turn, random - ring.distance / tile);
                mesh.vertices.push(PlantVertex::new(position, normal, uv, color, &limb.pivots));
            }
        }
        mesh.join_grid(first, circle.len());
    }
}
