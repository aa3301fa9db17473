//! Grows the limbs of a plant toward the tips of its crown.
//!
//! A limb heads for the centroid of its tips, and forks where they part: 2-means on their directions shares them
//! out. Radii follow the pipe model of Shinozaki and others, "A Quantitative Analysis of Plant Form", 1964.

use super::{
    crown::{Bough, Crown, Tip},
    design::{PlantDesign, PlantForm},
    mesh::{aim, unit, Pivot, Pivots},
    random::{Random, GOLDEN_ANGLE},
    spline::{errors, point_at, sample, Node, Sample},
};
use crate::math::{lerp, tangent_part, Vec3};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// A trunk starts this share of the height under the ground, for slopes.
const ROOT_DEPTH: f32 = 0.04;

/// The nodes of a trunk that has no limbs.
const TRUNK_NODES: usize = 7;

/// No twig is thinner than this share of the height.
const MIN_RADIUS: f32 = 0.0005;

pub struct Limb {
    pub samples: Vec<Sample>,
    /// See [`errors`].
    pub errors: Vec<f32>,
    /// Its length times its radius, in square metres, or that of a limb that it carries where that is more.
    pub area: f32,
    /// The limb that it grows from, and that limb's nearest sample. A stem has none.
    pub parent: Option<(usize, usize)>,
    pub pivots: Pivots,
    /// The middle of the bough that it ends in.
    pub bough: Vec3,
    pub is_dead: bool,
}

impl Limb {
    pub fn end(&self) -> &Sample {
        &self.samples[self.samples.len() - 1]
    }
}

/// A limb's nodes on an upright stem. Its children come after it.
struct Axis {
    nodes: Vec<Node>,
    /// Its parent, and the node of that where it starts.
    parent: Option<(usize, usize)>,
    tip: Tip,
}

/// One stem as it grows upright on the origin.
struct Stem<'a> {
    design: &'a PlantDesign,
    height: f32,
    radius: f32,
    /// Of its crown.
    reach: f32,
    axes: Vec<Axis>,
    tips: usize,
    random: Random,
}

fn centroid(points: impl ExactSizeIterator<Item = Vec3>) -> Vec3 {
    let count = points.len();
    points.sum::<Vec3>() / count.max(1) as f32
}

impl Stem<'_> {
    /// That of a limb with this many tips.
    fn radius_for(&self, tips: usize, is_trunk: bool) -> f32 {
        let exponent = if is_trunk { 0.48 } else { lerp(0.9, 0.42, self.design.limbs.thickness) };
        let share = libm::powf(tips as f32 / self.tips as f32, exponent * self.design.taper);
        (0.86 * self.radius * share).max(MIN_RADIUS * self.height)
    }

    fn begin(&mut self, parent: usize, radius: f32, tip: Tip) -> usize {
        let node = self.axes[parent].nodes.len() - 1;
        let nodes = vec![Node { radius, ..self.axes[parent].nodes[node] }];
        self.axes.push(Axis { nodes, parent: Some((parent, node)), tip });
        self.axes.len() - 1
    }

    /// Takes the lesser of two groups out of several tips, and says how far toward `goal` they part. Boughs stay
    /// whole until one is left.
    fn part(&self, from: Vec3, goal: Vec3, tips: &mut Vec<Tip>) -> (Vec<Tip>, f32) {
        let (is_one_bough, ahead) =
            (tips.iter().all(|it| it.bough == tips[0].bough), unit(goal - from));
        let offset = |tip: &Tip| (if is_one_bough { tip.at } else { tip.bough }) - from;
        let slope = libm::tanf(self.design.limbs.fork.to_radians());
        let parting =
            |tip: &Tip| offset(tip).dot(&ahead) - tangent_part(offset(tip), ahead).norm() / slope;
        let first =
            *tips.iter().min_by(|a, b| parting(a).total_cmp(&parting(b))).unwrap_or(&tips[0]);
        let directions: Vec<_> = tips.iter().map(|it| unit(offset(it))).collect();
        let mut plane = unit(offset(&first)) - ahead;
        for _ in 0..2 {
            let side = |is_lesser: bool| {
                unit(directions.iter().filter(|it| (it.dot(&plane) > 0.0) == is_lesser).sum())
            };
            plane = side(true) - side(false);
        }
        let mut sides = directions.iter().map(|it| it.dot(&plane) > 0.0);
        let (mut lesser, mut rest): (Vec<_>, Vec<_>) =
            tips.iter().partition(|_| sides.next() == Some(true));
        if lesser.len() > rest.len() {
            std::mem::swap(&mut lesser, &mut rest);
        }
        if lesser.is_empty() {
            lesser = rest.split_off(rest.len() - rest.len() / 2);
        }
        let (distance, share) = ((goal - from).norm(), lesser.len() as f32 / tips.len() as f32);
        *tips = rest;
        (lesser, parting(&first).clamp(0.42 * share.sqrt() * distance, 0.62 * distance))
    }

    /// Continues an axis to one of its tips, and forks to the others.
    fn fork(&mut self, axis: usize, mut tips: Vec<Tip>, is_trunk: bool) {
        let (design, mut children) = (self.design, Vec::new());
        loop {
            let from = *self.axes[axis].nodes.last().expect("an axis starts with a node");
            let (goal, count) = (centroid(tips.iter().map(|it| it.at)), tips.len());
            let (lesser, step) = match count {
                1 => (Vec::new(), (goal - from.at).norm()),
                _ => self.part(from.at, goal, &mut tips),
            };
            // A limb that starts under its goal curves up to it.
            let ahead = unit(goal - from.at);
            let sag = design.limbs.rise * 0.55 * ahead.xz().norm() * f32::from(count > 1);
            let to = from.at + unit(ahead - Vec3::y() * sag) * step;
            let radius = self.radius_for(count, is_trunk && count * 3 > self.tips).min(from.radius);
            let end = if count == 1 { 0.55 * radius } else { radius };
            let bends =
                (step / (0.11 * self.height).max(4.0 * radius)).clamp(1.0, 4.0) as usize + 1;
            for bend in 1..=bends {
                let (share, length) = (bend as f32 / bends as f32, step / bends as f32);
                let crook =
                    tangent_part(self.random.in_ball(), ahead) * (0.55 * design.gnarl * length);
                let dip =
                    if count == 1 { design.limbs.rise * step * share * (1.0 - share) } else { 0.0 };
                let at = from.at.lerp(&to, share) + crook - Vec3::y() * (0.5 * dip);
                let radius = lerp(from.radius, end, share.sqrt());
                self.axes[axis].nodes.push(Node { at, radius });
            }
            let Some(&first) = lesser.first() else { break };
            let radius = (1.12 * self.radius_for(lesser.len(), false)).min(0.9 * radius);
            children.push((self.begin(axis, radius, first), lesser));
        }
        self.axes[axis].tip = tips[0];
        children.into_iter().for_each(|(child, tips)| self.fork(child, tips, false));
    }

    /// Continues the trunk up to a height, at which it has a radius.
    fn rise_to(&mut self, height: f32, radius: f32, sway: [f32; 4]) {
        let from = *self.axes[0].nodes.last().expect("an axis starts with a node");
        let steps = ((height - from.at.y) / self.height * TRUNK_NODES as f32) as usize + 1;
        for step in 1..=steps {
            let share = step as f32 / steps as f32;
            let y = lerp(from.at.y, height, share);
            let wave = |phase: f32, rate: f32| {
                libm::sinf(phase + rate * y.max(0.0) / self.height) - libm::sinf(phase)
            };
            let [x, z] = [0, 2].map(|it| wave(sway[it], 6.0) + 0.45 * wave(sway[it + 1], 15.0));
            let aside = 0.035 * self.design.gnarl * self.height;
            let at = Vec3::new(x * aside, y, z * aside);
            self.axes[0].nodes.push(Node { at, radius: lerp(from.radius, radius, share) });
        }
    }

    fn grow_woody(&mut self, twigs: f32, sway: [f32; 4]) {
        let (design, height) = (self.design, self.height);
        let margin = if design.leafiness > 0.0 { 0.4 * design.leaves.sprig } else { 0.0 };
        let top = (height - margin).max(0.7 * height);
        let bottom = design.bare_trunk.min(0.92) * top;
        let crown = Crown { bottom, top, radius: (self.reach - margin).max(0.5 * self.reach) };
        let mut boughs = crown.boughs(design, twigs, &self.random.stream(1));
        self.tips = boughs.iter().map(|it| it.tips.len()).sum();
        let leader = lerp(bottom, 0.96 * top, design.trunk.leader).max(0.02 * top);
        for bough in boughs.iter_mut().filter(|it| it.start < bottom) {
            bough.start = lerp(bottom, leader.min(bottom + 0.12 * top), self.random.unit());
        }
        boughs.sort_by(|a, b| a.start.total_cmp(&b.start));
        let crowning = boughs.split_off(boughs.partition_point(|it| it.start < leader));
        let (mut left, mut children) = (self.tips, Vec::new());
        for Bough { start, tips } in boughs {
            let last = self.axes[0].nodes[self.axes[0].nodes.len() - 1];
            if start > last.at.y + 0.5 * last.radius {
                self.rise_to(start, self.radius_for(left, true), sway);
            }
            let radius = (1.12 * self.radius_for(tips.len(), false)).min(0.9 * last.radius);
            left -= tips.len();
            children.push((self.begin(0, radius, tips[0]), tips));
        }
        if leader > self.axes[0].nodes[self.axes[0].nodes.len() - 1].at.y + 0.01 * top {
            self.rise_to(leader, self.radius_for(left, true), sway);
        }
        self.fork(0, crowning.into_iter().flat_map(|it| it.tips).collect(), true);
        children.into_iter().for_each(|(child, tips)| self.fork(child, tips, false));
    }

    /// Arms go out from the trunk, and then straight up.
    fn grow_cactus(&mut self, sway: [f32; 4]) {
        let (design, height, turn) = (self.design, self.height, self.random.unit() * TAU);
        let (limbs, top) = (&design.limbs, (height - self.radius).max(0.3 * height));
        for arm in 0..limbs.count as usize {
            let share = (arm as f32 + self.random.unit()) / limbs.count;
            let start = top * lerp(design.bare_trunk.clamp(0.02, 0.6), 0.62, share);
            self.rise_to(start, self.radius, sway);
            let radius = self.radius * lerp(0.4, 0.9, limbs.thickness);
            let axis = self.begin(0, 0.72 * radius, self.axes[0].tip);
            let heading = turn + arm as f32 * GOLDEN_ANGLE;
            let out = (self.reach * self.random.between(0.7, 1.0) - radius)
                .max(self.radius + 1.6 * radius);
            let from = self.axes[axis].nodes[0].at;
            let elbow = from + aim(heading, limbs.angle.to_radians()) * (0.62 * out);
            let up = aim(heading, (1.0 - limbs.rise) * 0.8);
            let wrist = elbow + aim(heading, FRAC_PI_2) * (0.38 * out) + up * (0.5 * out);
            let length =
                (top - wrist.y).max(0.0) * (0.72 - limbs.ragged * self.random.unit() * 0.7);
            let hand = wrist + up * length.max(radius);
            let nodes = [(elbow, 0.86), (wrist, 1.0), (hand, 0.95)];
            self.axes[axis].nodes.extend(nodes.map(|(at, it)| Node { at, radius: it * radius }));
        }
        self.rise_to(top, 0.9 * self.radius, sway);
    }

    /// Bends each limb down by the square of its distance from the trunk, and carries its children along.
    fn droop(&mut self) {
        let mut distances = Vec::<Vec<f32>>::new();
        for axis in &mut self.axes {
            let mut distance = axis.parent.map_or(0.0, |(parent, node)| distances[parent][node]);
            let (mut own, mut last) = (Vec::new(), axis.nodes[0].at);
            for node in &mut axis.nodes {
                distance += (node.at - last).xz().norm() * f32::from(axis.parent.is_some());
                last = node.at;
                let fall = 0.45 * self.design.droop * distance * (distance / self.reach).min(1.5);
                let floor = (0.75 * self.design.bare_trunk).max(0.03) * self.height;
                node.at.y = (node.at.y - fall).max(node.at.y.min(floor));
                own.push(distance);
            }
            distances.push(own);
        }
    }
}

/// The length of a plant's fronds, in metres, if each stem's crown has this radius.
pub fn frond_length(design: &PlantDesign, reach: f32) -> f32 {
    reach * (1.0 + 0.35 * design.droop)
}

pub struct Skeleton {
    pub limbs: Vec<Limb>,
    /// The radius of each stem's crown, in metres.
    pub reach: f32,
}

impl Skeleton {
    pub fn grow(design: &PlantDesign, height: f32, random: &Random) -> Self {
        let (count, whole) = (design.stems as usize, 0.5 * design.spread * height);
        let reach = whole / libm::powf(design.stems, 0.36);
        let (mut skeleton, turn) =
            (Self { limbs: Vec::new(), reach }, random.stream(0).unit() * TAU);
        for number in 0..count {
            let mut random = random.stream(number + 1);
            // Outer stems lean out, and are shorter.
            let away = (number as f32 / (design.stems - 1.0).max(1.0)).sqrt();
            let outward = aim(turn + number as f32 * GOLDEN_ANGLE, FRAC_PI_2);
            let splay = away * (whole - reach);
            let own = height
                * (1.0 - away * away * (0.9 * splay / height).clamp(0.12, 0.3))
                * if number > 0 { random.between(0.85, 1.05) } else { 1.0 };
            let foot = outward * (0.5 * design.trunk.clump * height * away);
            let lean = outward * (splay - foot.norm()).max(0.0)
                + aim(random.unit() * TAU, FRAC_PI_2)
                    * (design.trunk.lean * own * random.around(1.0, 0.4));
            let (radius, sway) = (0.5 * design.girth * own, [(); 4].map(|()| random.unit() * TAU));
            let nodes = vec![Node { at: Vec3::y() * -ROOT_DEPTH * height, radius }];
            let tip = Tip { at: Vec3::y() * own, bough: Vec3::y() * own, is_dead: false };
            let axes = vec![Axis { nodes, parent: None, tip }];
            let mut stem = Stem { design, height: own, radius, reach, axes, tips: 1, random };
            match design.form {
                PlantForm::Woody => {
                    stem.grow_woody((design.twigs / design.stems).ceil(), sway);
                    stem.droop();
                }
                PlantForm::Fronds => {
                    let crown = frond_length(design, reach) * (0.95 - 0.6 * design.droop);
                    stem.rise_to((own - crown).max(0.03 * own), 0.72 * radius, sway);
                }
                PlantForm::Cactus => stem.grow_cactus(sway),
            }
            skeleton.add(stem, foot, lean);
        }
        for child in (0..skeleton.limbs.len()).rev() {
            let Limb { parent: Some((parent, _)), area, .. } = skeleton.limbs[child] else {
                continue;
            };
            skeleton.limbs[parent].area = skeleton.limbs[parent].area.max(area);
        }
        skeleton
    }

    /// Stands a stem on `foot`, with its top moved by `lean`.
    fn add(&mut self, mut stem: Stem, foot: Vec3, lean: Vec3) {
        let (design, first, height) = (stem.design, self.limbs.len(), stem.height);
        // A lone trunk recovers from its lean as it grows, and stems arch away from each other.
        let bow = if design.stems > 1.0 && design.form == PlantForm::Woody { 0.4 } else { -0.7 };
        let placed = |at: Vec3| {
            let rise = at.y / height;
            at + foot + lean * (rise * (1.0 + bow * (rise.min(1.0) - 1.0)))
        };
        for mut axis in std::mem::take(&mut stem.axes) {
            axis.nodes.iter_mut().for_each(|it| it.at = placed(it.at));
            let (base, chord) = (axis.nodes[0], unit(axis.nodes[1].at - axis.nodes[0].at));
            let parent = axis.parent.map(|(parent, _)| {
                let away = |it: &(usize, &Sample)| (it.1.at - base.at).norm_squared().to_bits();
                let samples = self.limbs[first + parent].samples.iter().enumerate();
                (first + parent, samples.min_by_key(away).map_or(0, |it| it.0))
            });
            let joint = parent.map(|(limb, at)| self.limbs[limb].samples[at]);
            let mut pivots = parent.map_or(Pivots::default(), |it| self.limbs[it.0].pivots);
            let swings =
                design.form != PlantForm::Cactus && (parent.is_some() || design.stems > 1.0);
            if let Some(free) = pivots.iter_mut().find(|it| it.give == 0.0).filter(|_| swings) {
                // Thick wood is stiff.
                let length = if parent.is_some() { stem.reach } else { height };
                let give = 1.0 / (length + 25.0 * base.radius);
                *free = Pivot { base: base.at, give, phase: stem.random.unit() };
            }
            // The stouter a fork is, the more it starts along its parent.
            let start = joint.map_or(chord, |it| match design.form {
                PlantForm::Cactus => chord,
                _ => unit(
                    chord
                        + it.along
                            * (1.1 * base.radius / it.radius)
                            * it.along.dot(&chord).max(0.2),
                ),
            });
            let (near, step) =
                (joint.map_or(2.0 * base.radius, |it| 2.5 * it.radius), 0.035 * height);
            let is_stout = base.radius > 0.002 * height;
            let spacing = |it: &Sample| match joint {
                None if it.at.y < 2.0 * near => (0.4 * base.radius).min(step),
                Some(_) if is_stout && it.distance < near => (0.9 * base.radius).min(step),
                _ if design.form == PlantForm::Cactus => it.radius,
                _ => step,
            };
            let mut samples = sample(&axis.nodes, start, spacing);
            if parent.is_none() {
                swell(&mut samples, design, height);
            }
            if design.form != PlantForm::Woody || design.leafiness == 0.0 && is_stout {
                round_off(&mut samples);
            }
            let (bough, is_dead) = (placed(axis.tip.bough), axis.tip.is_dead);
            self.limbs.push(Limb {
                errors: errors(&samples),
                area: base.radius * samples[samples.len() - 1].distance,
                samples,
                parent,
                pivots,
                bough,
                is_dead,
            });
        }
    }
}

/// How much of its flare a trunk of some radius has at a height, from 0 to 1.
pub fn flare_at(design: &PlantDesign, radius: f32, height: f32) -> f32 {
    libm::expf(-(height.max(-0.3 * radius) / radius + 0.3) / (0.75 + 0.5 * design.trunk.flare))
}

fn swell(trunk: &mut [Sample], design: &PlantDesign, height: f32) {
    let (radius, top) = (trunk[0].radius, height * design.bare_trunk.max(0.5));
    for it in trunk {
        let belly = libm::sinf(PI * (0.1 + 0.8 * it.at.y / top).min(1.0));
        it.radius *= 1.0 + design.trunk.bulge * belly.max(0.0);
        it.radius += 0.6 * design.trunk.flare * radius * flare_at(design, radius, it.at.y);
    }
}

/// Closes a limb with a dome.
fn round_off(samples: &mut Vec<Sample>) {
    let end = point_at(samples, f32::MAX);
    samples.extend([0.45, 0.85, 1.2, FRAC_PI_2].map(|angle| {
        let (sin, cos) = libm::sincosf(angle);
        Sample {
            at: end.at + end.along * (end.radius * sin),
            radius: end.radius * cos.max(0.02),
            distance: end.distance + end.radius * angle,
            ..end
        }
    }));
}
