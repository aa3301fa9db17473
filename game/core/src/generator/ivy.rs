//! Grows ivy over a support: vines walk its surface from an artist's strokes, climb, branch, and let go at its
//! edges.

use super::{
    mesh::unit,
    random::{rank, Random},
    spline::{errors, Sample},
};
use crate::{
    math::{lerp, quick_floor, tangent_part, tangents_of, Vec2, Vec3},
    task::YieldBudget,
};
use fxhash::FxHashMap;
use std::collections::VecDeque;

/// About 300 m² of wall, at the default size and density.
pub const MAX_LEAVES: usize = 60_000;

/// Bounds the work where vines find no room for leaves.
const MAX_STEPS: usize = 8 * MAX_LEAVES;

/// A step, in leaf lengths. A vine keeps a little more than that from its support, so it never steps through.
const STEP: f32 = 0.4;
const CLEARANCE: f32 = 1.1 * STEP;

/// A stroke takes hold on a surface within this many metres of it.
const MAX_GAP: f32 = 1.0;

/// At a density of 1: the leaves in a cube as wide as one, and the leaf lengths between shoots.
const LEAVES_PER_CELL: f32 = 3.0;
const SHOOT_SPACING: f32 = 1.3;

/// A vine ends after this many steps among others' leaves.
const MAX_CROWDED: u32 = 14;

/// About a millisecond of growth.
const STEPS_PER_SLICE: usize = 400;

/// What ivy clings to.
pub trait Support: Sync {
    /// The nearest point of its surface within a distance, and the normal of that face.
    fn nearest(&self, point: Vec3, within: f32) -> Option<(Vec3, Vec3)>;
}

/// Lengths are in metres, with Y up.
#[derive(Clone, PartialEq)]
pub struct IvyDesign {
    pub seed: u32,
    pub strokes: Vec<Vec<Vec3>>,
    pub reach: f32,
    pub density: f32,
    pub leaf_size: f32,
    pub hang: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct IvyVertex {
    /// The foot of its leaf, or the axis of its stem.
    pub base: Vec3,
    pub uv: Vec2,
    pub normal: Vec3,
    pub offset: Vec3,
    /// From 0 to 1. Far ivy keeps the leaves under a share. A stem has -1.
    pub rank: f32,
    /// The normal of the support.
    pub outward: Vec3,
    /// How far under its last hold it hangs.
    pub slack: f32,
    /// It multiplies the leaf's texture, in sRGB.
    pub color: Vec3,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct IvyMesh {
    pub vertices: Vec<IvyVertex>,
    /// Those of the stems, and then two for each leaf in order of rank.
    pub triangles: Vec<[u32; 3]>,
    pub stem_triangles: usize,
    /// Whether it stopped at its limit.
    pub is_cut_short: bool,
}

/// The tip of a growing vine.
#[derive(Clone, Copy)]
struct Shoot {
    /// On the support, or in the air while it hangs.
    at: Vec3,
    outward: Vec3,
    along: Vec3,
    /// The length that it has yet to grow.
    left: f32,
    /// `Some` once it has let go.
    slack: Option<f32>,
}

struct Growth<'a, S> {
    design: &'a IvyDesign,
    support: &'a S,
    /// No vine goes under this height.
    floor: f32,
    crowding: FxHashMap<[i32; 3], f32>,
    shoots: VecDeque<Shoot>,
    leaves: Vec<[IvyVertex; 4]>,
    stems: IvyMesh,
    steps: usize,
    random: Random,
}

impl<S: Support> Growth<'_, S> {
    fn is_full(&self) -> bool {
        self.leaves.len() >= MAX_LEAVES || self.steps >= MAX_STEPS
    }

    /// The nearest point of the support, and the way out from there toward `point`.
    fn hold(&self, point: Vec3, within: f32) -> Option<(Vec3, Vec3)> {
        let (at, face) = self.support.nearest(point, within)?;
        Some((at, (point - at).try_normalize(1e-3).unwrap_or(face)))
    }

    /// Returns whether there was room for it.
    fn add_leaf(&mut self, shoot: &Shoot) -> bool {
        let (design, random, outward) = (self.design, &mut self.random, shoot.outward);
        let aside =
            tangent_part(random.in_ball(), outward) * if shoot.slack.is_some() { 0.3 } else { 0.9 };
        let foot = shoot.at + aside * design.leaf_size;
        let crowd = self
            .crowding
            .entry(foot.map(|it| quick_floor(it / design.leaf_size)).into())
            .or_default();
        if *crowd + random.unit() > LEAVES_PER_CELL * design.density + 0.5 {
            return false;
        }
        *crowd += 1.0;
        // Leaves near a tip are young: small and pale. Those that stand further out get more light.
        let (age, lift) = ((shoot.left / (5.0 * design.leaf_size)).min(1.0), random.unit());
        let size = design.leaf_size * lerp(0.6, 1.15, age) * random.around(1.0, 0.25);
        let base = foot + outward * (size * lerp(0.15, 0.85, lift));
        let facing = unit(outward + Vec3::y() * 0.4 + random.in_ball() * 0.6);
        let along = unit(tangent_part(aside + random.in_ball() * 0.5 - Vec3::y() * 0.9, facing));
        let across = along.cross(&facing);
        let shade = lerp(0.62, 1.0, lift) * random.between(0.88, 1.0);
        let color = Vec3::new(lerp(1.0, 0.74, age), lerp(1.0, 0.86, age), 0.85) * shade;
        let (rank, slack) = (rank(self.leaves.len()), shoot.slack.unwrap_or(0.0));
        self.leaves.push([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]].map(|[u, v]| {
            let offset = (across * (u - 0.5) + along * (0.75 - v)) * size;
            IvyVertex {
                base,
                uv: Vec2::new(u, v),
                normal: facing,
                offset,
                rank,
                outward,
                slack,
                color,
            }
        }));
        true
    }

    /// A tube of three sides along the places that a shoot has been.
    fn add_stem(&mut self, path: &[Shoot]) {
        let size = self.design.leaf_size;
        let sample = |it: &Shoot| {
            let radius = size * (0.018 + 0.02 * (it.left / (10.0 * size)).sqrt()).min(0.09);
            Sample { at: it.at + it.outward * radius, radius, along: it.along, distance: 0.0 }
        };
        let samples: Vec<_> = path.iter().map(sample).collect();
        let (errors, IvyMesh { vertices, triangles, .. }) = (errors(&samples), &mut self.stems);
        for (ring, at) in (0..path.len()).filter(|it| errors[*it] > 0.06 * size).enumerate() {
            let (Shoot { outward, along, slack, .. }, first) = (path[at], vertices.len() as u32);
            let across = unit(along.cross(&outward));
            vertices.extend([(0.0, 1.0), (0.87, -0.5), (-0.87, -0.5)].map(|(x, y)| {
                let (normal, color) = (unit(across * x + outward * y), Vec3::new(0.4, 0.33, 0.24));
                let (base, offset, slack) =
                    (samples[at].at, normal * samples[at].radius, slack.unwrap_or(0.0));
                IvyVertex {
                    base,
                    uv: Vec2::zeros(),
                    normal,
                    offset,
                    rank: -1.0,
                    outward,
                    slack,
                    color,
                }
            }));
            for (a, b) in [(0, 1), (1, 2), (2, 0)]
                .map(|(a, b)| (first + a, first + b))
                .into_iter()
                .filter(|_| ring > 0)
            {
                triangles.extend([[a - 3, b - 3, a], [b - 3, b, a]]);
            }
        }
    }

    fn let_go(&mut self, shoot: Shoot, outward: Vec3) -> Shoot {
        let at = shoot.at + shoot.outward * (CLEARANCE * self.design.leaf_size);
        let left = self.design.hang * self.random.between(0.15, 1.0);
        Shoot { at, outward, left, slack: Some(0.0), ..shoot }
    }

    /// One step of a shoot that clings. `pull` turns it.
    fn climb(&mut self, shoot: Shoot, pull: Vec3) -> Option<Shoot> {
        let size = self.design.leaf_size;
        let along = tangent_part(shoot.along + pull + self.random.in_ball() * 0.38, shoot.outward)
            .try_normalize(1e-6)?;
        let ahead = shoot.at + (shoot.outward * CLEARANCE + along * STEP) * size;
        let (at, outward) = self.hold(ahead, 3.0 * size)?;
        // The direction turns with the surface, round a corner or into one.
        let along = unit(
            along
                - (shoot.outward + outward)
                    * (along.dot(&outward) / (1.001 + shoot.outward.dot(&outward))),
        );
        Some(Shoot { at, outward, along, left: shoot.left - STEP * size, slack: None })
    }

    /// One step of a shoot that hangs, unless it has come to rest on something.
    fn fall(&mut self, shoot: Shoot, slack: f32) -> Option<Shoot> {
        let size = self.design.leaf_size;
        let along = unit(shoot.along + self.random.in_ball() * 0.22 - Vec3::y() * 0.55);
        let mut at = shoot.at + along * (STEP * size);
        if let Some((on, outward)) = self.hold(at, CLEARANCE * size) {
            at = Some(on + outward * (CLEARANCE * size)).filter(|_| outward.y < 0.8)?;
        }
        Some(Shoot {
            at,
            along,
            left: shoot.left - STEP * size,
            slack: Some(slack + STEP * size),
            ..shoot
        })
    }

    fn branch(&mut self, from: &Shoot, length: f32) {
        let along = unit(tangent_part(self.random.in_ball(), from.outward) + from.along * 0.2);
        self.shoots.push_back(Shoot { along, left: length, ..*from });
    }

    async fn grow_shoot(&mut self, mut shoot: Shoot, budget: &mut YieldBudget) {
        let (mut path, mut crowded) = (vec![shoot], 0);
        while shoot.left > 0.0 && crowded < MAX_CROWDED && !self.is_full() {
            let next = match shoot.slack {
                Some(slack) => self.fall(shoot, slack),
                // On top of something it spreads, and does not seek the highest point.
                None => self.climb(shoot, Vec3::y() * (0.13 * f32::from(shoot.outward.y < 0.5))),
            };
            let Some(mut next) = next.filter(|it| it.at.y >= self.floor) else { break };
            let level = unit(Vec3::new(next.outward.x, 0.0, next.outward.z) + next.along * 0.01);
            if next.slack.is_none() {
                let is_over_edge =
                    shoot.outward.y > 0.3 && next.outward.y <= 0.3 && next.along.y < 0.0;
                if is_over_edge || next.outward.y < -0.6 {
                    next = self.let_go(next, level);
                } else if shoot.outward.y <= 0.3 && next.outward.y > 0.3 && self.random.unit() < 0.5
                {
                    // At the top of a wall, some of it tumbles back.
                    let tumbling = Shoot { along: unit(shoot.outward + Vec3::y() * 0.5), ..shoot };
                    let tumbling = self.let_go(tumbling, shoot.outward);
                    self.shoots.push_back(tumbling);
                } else if self.random.unit()
                    < self.design.density.sqrt() * STEP / (1.8 * SHOOT_SPACING)
                {
                    let length = next.left * self.random.between(0.3, 0.75);
                    self.branch(&next, length);
                }
            }
            crowded = if self.add_leaf(&next) || next.slack.is_some() { 0 } else { crowded + 1 };
            (shoot, self.steps) = (next, self.steps + 1);
            path.push(shoot);
            budget.count(1).await;
        }
        if path.len() > 1 {
            self.add_stem(&path);
        }
    }

    /// A vine along a stroke, with shoots all along it. A click has only its shoots.
    async fn follow(&mut self, stroke: &[Vec3], budget: &mut YieldBudget) {
        let (design, mut path) = (self.design, Vec::<Shoot>::new());
        let step = STEP * design.leaf_size;
        for (at, to) in stroke.iter().enumerate() {
            let Some((goal, outward)) = self.hold(*to, MAX_GAP) else { continue };
            let gap = path.last().map_or(f32::MAX, |it| (goal - it.at).norm());
            // A stroke may jump, as from a wall to the one behind it.
            if gap > 40.0 * step {
                if path.len() > 1 {
                    self.add_stem(&path);
                }
                let along = tangent_part(Vec3::y(), outward)
                    .try_normalize(1e-3)
                    .unwrap_or(tangents_of(outward)[0]);
                path = vec![Shoot { at: goal, outward, along, left: design.reach, slack: None }];
                for _ in 0..if at == 0 { (4.0 * design.density).ceil() as usize } else { 1 } {
                    let length = design.reach * self.random.between(0.7, 1.3);
                    self.branch(&path[0], length);
                }
                continue;
            }
            for _ in 0..2 * (gap / step) as usize {
                let last = path[path.len() - 1];
                let is_on_its_way = (goal - last.at).norm() > 1.5 * step && !self.is_full();
                let Some(next) = self.climb(last, unit(goal - last.at)).filter(|_| is_on_its_way)
                else {
                    break;
                };
                path.push(Shoot { left: design.reach, ..next });
                self.add_leaf(&path[path.len() - 1]);
                if self.random.unit() < design.density * STEP / SHOOT_SPACING {
                    let length = design.reach * self.random.between(0.4, 1.1);
                    self.branch(&Shoot { along: Vec3::y() * 1.5, ..next }, length);
                }
                self.steps += 1;
                budget.count(1).await;
            }
        }
        if path.len() > 1 {
            self.add_stem(&path);
        }
    }
}

/// A stroke changes nothing of those before it. No vine goes under `floor`.
pub async fn grow_ivy(design: &IvyDesign, support: &impl Support, floor: f32) -> IvyMesh {
    let (seed, mut budget) = (Random::new(design.seed.into()), YieldBudget::new(STEPS_PER_SLICE));
    let (crowding, shoots, leaves, stems) = Default::default();
    let mut growth = Growth {
        design,
        support,
        floor,
        crowding,
        shoots,
        leaves,
        stems,
        steps: 0,
        random: seed.stream(0),
    };
    for stroke in &design.strokes {
        // Its place seeds it, so that erasing one leaves the rest as they are.
        let centimetres =
            stroke.iter().take(1).flatten().map(|it| quick_floor(it * 100.0 + 0.37) as u16);
        growth.random = centimetres.fold(seed.stream(0), |random, it| random.stream(it.into()));
        growth.follow(stroke, &mut budget).await;
        while let Some(shoot) = growth.shoots.pop_front() {
            growth.grow_shoot(shoot, &mut budget).await;
        }
    }
    let is_cut_short = growth.is_full();
    let mut mesh =
        IvyMesh { stem_triangles: growth.stems.triangles.len(), is_cut_short, ..growth.stems };
    let mut order: Vec<_> = (0..growth.leaves.len()).collect();
    order.sort_by_cached_key(|it| rank(*it).to_bits());
    for leaf in order {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(growth.leaves[leaf]);
        mesh.triangles.extend([[0, 1, 2], [1, 3, 2]].map(|it| it.map(|corner| first + corner)));
    }
    mesh
}
