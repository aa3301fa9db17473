//! A box or a lasso that is dragged over the viewport, and the model plants in it.

use crate::{pointer::Pointer, target::Target};
use fyrox::{
    core::algebra::{Vector2, Vector3},
    scene::graph::Graph,
};
use fyrox_grass::{FieldId, GrassScene, ModelPlant, PlantFilter, SpeciesId};

/// In metres: the most that a search for plants takes.
const MAX_RADIUS: f32 = 256.0;

/// A plant may root this many metres behind the ground that a marquee covers, and still show in it.
const MARGIN: f32 = 30.0;

pub(super) struct Marquee {
    is_lasso: bool,
    /// Where the cursor has been, in pixels.
    path: Vec<Vector2<f32>>,
    pointer: Pointer,
}

/// By the even-odd rule.
fn encloses(outline: &[Vector2<f32>], at: Vector2<f32>) -> bool {
    let crosses = |(a, b): &(&Vector2<f32>, &Vector2<f32>)| {
        (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    outline.iter().zip(outline.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}

impl Marquee {
    pub fn new(pointer: &Pointer, is_lasso: bool) -> Self {
        Self { is_lasso, path: vec![pointer.cursor], pointer: *pointer }
    }

    pub fn follow(&mut self, pointer: &Pointer) {
        self.path.truncate(if self.is_lasso { usize::MAX } else { 1 });
        self.path.push(pointer.cursor);
    }

    fn corners(&self) -> Vec<Vector2<f32>> {
        match self.path[..] {
            [a, b] if !self.is_lasso => vec![a, Vector2::new(b.x, a.y), b, Vector2::new(a.x, b.y)],
            _ => self.path.clone(),
        }
    }

    /// Points in front of the camera that show where its corners are.
    pub fn outline(&self, graph: &Graph) -> Vec<Vector3<f32>> {
        let rays =
            self.corners().into_iter().map(|it| self.pointer.ray(graph, it - self.pointer.cursor));
        rays.map(|it| it.origin + it.dir.normalize() * 2.0).collect()
    }

    /// The plants of some species whose middles are in it.
    pub fn plants(
        &self,
        graph: &Graph,
        field: FieldId,
        species: Vec<SpeciesId>,
    ) -> Vec<ModelPlant> {
        let corners = self.corners();
        let ground = |at: &Vector2<f32>| {
            let ray = self.pointer.ray(graph, at - self.pointer.cursor);
            let hit = Target::Field(field)
                .hit(graph, &ray)
                .filter(|it| (it - ray.origin).norm() < 2.0 * MAX_RADIUS);
            hit.unwrap_or(ray.origin + ray.dir.normalize() * 1.5 * MAX_RADIUS)
        };
        let hits: Vec<_> = corners.iter().map(ground).collect();
        let [min, max] = [Vector3::inf, Vector3::sup]
            .map(|end| hits.iter().fold(hits[0], |all, it| end(&all, it)));
        let (centre, radius) =
            ((min + max) / 2.0, ((max - min).norm() / 2.0 + MARGIN).min(MAX_RADIUS));
        let Some(grass) =
            GrassScene::find(graph).filter(|_| corners.len() > 2 && !species.is_empty())
        else {
            return Vec::new();
        };
        let mut found = grass
            .plants_matching(centre, radius, &PlantFilter::of_species(species))
            .unwrap_or_default();
        found.retain(|it| {
            let middle = it.root + it.rotation * Vector3::y() * it.placement.height / 2.0;
            it.field == field
                && self.pointer.project(graph, middle).is_some_and(|at| encloses(&corners, at))
        });
        found
    }
}
