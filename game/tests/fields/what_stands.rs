//! Holds a level's plants, colliders and answers against a plain model of what should stand, through random
//! play and edits.

use crate::{edits::check, wood::*};
use fyrox::core::algebra::{Vector2, Vector3};
use fyrox_grass::{AreaEffect, Cut, Paintable, PlantId, PlantPlacement, Species};
use grass_lab::{testing::*, Studio};
use proptest::{collection::vec, prelude::*, test_runner::TestCaseResult};
use std::collections::{BTreeMap, BTreeSet};

/// Of the oaks and of the bushes.
const DENSITIES: [f32; 3] = [0.03, 0.0, 0.012];

/// A number picks one of the plants that the action can take.
#[derive(Clone, Debug)]
enum Action {
    MoveParent([f32; 2], f32),
    PlaceAsPrefab(f32),
    NudgeRoad([f32; 2]),
    Density(usize),
    Fell(usize),
    Restore(usize),
    Delete(usize),
    Place([f32; 2], bool),
    Cut([f32; 2]),
    Replant,
    SaveAndReopen,
}

fn action() -> impl Strategy<Value = Action> {
    let (point, number) = (|reach: f32| [-reach..reach, -reach..reach], || 0..1000usize);
    prop_oneof![
        2 => (point(50.0), 0f32..360.0).prop_map(|(to, turn)| Action::MoveParent(to, turn)),
        1 => prop_oneof![Just(90f32), 0f32..360.0].prop_map(Action::PlaceAsPrefab),
        2 => point(2.0).prop_map(Action::NudgeRoad),
        1 => (0..DENSITIES.len()).prop_map(Action::Density),
        4 => number().prop_map(Action::Fell),
        1 => number().prop_map(Action::Restore),
        3 => number().prop_map(Action::Delete),
        2 => (point(14.0), any::<bool>()).prop_map(|(at, is_tree)| Action::Place(at, is_tree)),
        2 => point(14.0).prop_map(Action::Cut),
        1 => Just(Action::Replant),
        2 => Just(Action::SaveAndReopen),
    ]
}

/// Plants are at their places in the field's plan.
#[derive(Default)]
struct Expected {
    /// At each density.
    scattered: Vec<BTreeMap<PlantId, Vector2<f32>>>,
    density: usize,
    row: BTreeMap<PlantId, Vector2<f32>>,
    nudge: Vector2<f32>,
    placed: BTreeMap<PlantId, Vector2<f32>>,
    deleted: BTreeSet<PlantId>,
    felled: BTreeSet<PlantId>,
    cut: BTreeSet<PlantId>,
}

impl Expected {
    fn standing(&self) -> BTreeMap<PlantId, Vector2<f32>> {
        let row = self.row.iter().map(|(id, at)| (*id, at + self.nudge));
        let all = row.chain(self.scattered[self.density].clone()).chain(self.placed.clone());
        all.filter(|(id, _)| !self.deleted.contains(id) && !self.felled.contains(id)).collect()
    }
}

fn is_bush(plant: PlantId) -> bool {
    plant.species() == Species::named("Bush").id()
}

struct Run {
    studio: Studio,
    expected: Expected,
}

impl Run {
    fn new() -> Self {
        let species = [
            ("Oak", "density: 0"),
            ("Birch", "density: 0"),
            ("Bush", "density: 0, cutting: (regrows: false)"),
        ];
        let (mut studio, field) = grow_wood(15.0, &species);
        *studio.field(field).rules.spaces_species = false;
        let mut avenue = row_of("Birch", 12.0);
        *avenue.effect = AreaEffect::Adjust;
        let road = studio.add(Vector3::zeros(), avenue);
        let parent = grass_lab::props::block(
            studio.graph(),
            "Parent",
            Vector3::zeros(),
            Vector3::repeat(0.1),
        );
        for (node, name, parent) in [(field, "Field", parent), (road, "Road", field)] {
            studio.graph()[node].set_name(name);
            link(&mut studio, node, parent);
        }
        let mut run = Self { studio, expected: Expected::default() };
        run.expected.row = run.found();
        for density in 0..DENSITIES.len() {
            run.apply(&Action::Density(density));
            let mut found = run.found();
            found.retain(|id, _| !run.expected.row.contains_key(id));
            run.expected.scattered.push(found);
        }
        run
    }

    fn found(&mut self) -> BTreeMap<PlantId, Vector2<f32>> {
        standing(&mut self.studio).iter().map(|it| (it.id, it.placement.position)).collect()
    }

    fn in_world(&self, plan: Vector2<f32>, height: f32) -> Vector3<f32> {
        let transform = self.studio.scene().graph[self.studio.named("Field")].global_transform();
        transform.transform_point(&at(plan.x, height, plan.y).into()).coords
    }

    fn apply(&mut self, action: &Action) {
        let pick = |all: Vec<PlantId>, number: usize| all.get(number % all.len().max(1)).copied();
        let any =
            |expected: &Expected, number| pick(expected.standing().into_keys().collect(), number);
        let centre = if let Action::Cut(plan) = action {
            self.in_world((*plan).into(), 0.0)
        } else {
            Vector3::zeros()
        };
        let Self { studio, expected } = self;
        let [parent, field, road] = ["Parent", "Field", "Road"].map(|it| studio.named(it));
        match *action {
            Action::MoveParent([x, z], degrees) => {
                studio.graph()[parent]
                    .local_transform_mut()
                    .set_position(at(x, 0.0, z))
                    .set_rotation(turn(degrees));
            }
            Action::PlaceAsPrefab(degrees) => {
                place_as_prefab(studio, parent, &[(at(1.7, 3.0, -2.9), degrees)]);
                // A prefab holds no play, and gives a row without edits new ids.
                (expected.felled, expected.cut) = Default::default();
                let old = std::mem::take(&mut expected.row);
                let row = standing(studio).into_iter().filter(|it| it.name == "Birch");
                let row = row.map(|it| (it.id, it.placement.position - expected.nudge));
                let is_edited = old.keys().any(|it| expected.deleted.contains(it));
                expected.row = if is_edited { old } else { row.collect() };
                assert_eq!(expected.row.len(), 13);
            }
            Action::NudgeRoad([x, z]) => {
                studio.place(road, at(x, 0.0, z));
                expected.nudge = Vector2::new(x, z);
            }
            Action::Density(density) => {
                [0, 2]
                    .into_iter()
                    .for_each(|at| *studio.field(field).species[at].density = DENSITIES[density]);
                expected.density = density;
            }
            Action::Fell(number) => {
                if let Some(plant) = any(expected, number) {
                    studio.grass_mut().remove_plant(field, plant).unwrap();
                    expected.felled.insert(plant);
                }
            }
            Action::Restore(number) => {
                if let Some(plant) = pick(expected.felled.iter().copied().collect(), number) {
                    assert!(
                        studio.grass_mut().restore_plant(field, plant)
                            && expected.felled.remove(&plant)
                    );
                }
            }
            Action::Delete(number) => {
                if let Some(plant) = any(expected, number) {
                    studio.field(field).plants.delete(plant).unwrap();
                    expected.deleted.insert(plant);
                }
            }
            Action::Place(plan, is_tree) => {
                let (name, height) = if is_tree { ("Oak", 8.0) } else { ("Bush", 1.5) };
                let placement = PlantPlacement::new(plan.into(), height);
                let plant =
                    studio.field(field).plants.place(Species::named(name).id(), placement).unwrap();
                expected.placed.insert(plant, plan.into());
            }
            Action::Cut(plan) => {
                let mut reached = expected.standing();
                reached.retain(|id, at| {
                    is_bush(*id)
                        && (*at - Vector2::from(plan)).norm() <= 6.0
                        && !expected.cut.contains(id)
                });
                assert_eq!(
                    studio.grass_mut().cut(Cut::circle(centre, 6.0)).unwrap(),
                    reached.len() as u64
                );
                expected.cut.extend(reached.keys());
            }
            Action::Replant => {
                studio.field(field).clear();
                studio.field(field).fill();
                for past in [&mut expected.felled, &mut expected.cut] {
                    past.retain(|id| !expected.scattered[0].contains_key(id));
                }
            }
            Action::SaveAndReopen => save_and_reopen(studio),
        }
        self.studio.run(0.05);
    }

    fn check(&mut self) -> TestCaseResult {
        let (plants, expected) = (standing(&mut self.studio), self.expected.standing());
        prop_assert_eq!(
            plants.iter().map(|it| it.id).collect::<Vec<_>>(),
            expected.keys().copied().collect::<Vec<_>>()
        );
        let (grass, trees) =
            (self.studio.grass(), expected.keys().filter(|it| !is_bush(**it)).count());
        prop_assert_eq!(grass.stats().colliders, trees);
        for (plant, plan) in plants.iter().zip(expected.values()) {
            prop_assert!((plant.root - self.in_world(*plan, 0.0)).norm() < 0.01);
            prop_assert_eq!(plant.cut > 0.0, self.expected.cut.contains(&plant.id));
            let [eye, target] = [-0.5, 0.5].map(|x| plant.root + at(x, 1.0, 0.0));
            match is_bush(plant.id) {
                true => prop_assert!(grass.sample(plant.root).density > 0.0),
                false => prop_assert!(
                    is_solid(&self.studio, plant) && grass.sight_blocked(eye, target) > 0.9
                ),
            }
        }
        let all = self.expected.scattered[0].iter().chain(&self.expected.placed);
        for (_, plan) in
            all.filter(|(_, plan)| expected.values().all(|it| (it - *plan).norm() > 2.0))
        {
            prop_assert!(!is_solid_at(&self.studio, self.in_world(*plan, 1.0)));
            prop_assert_eq!(grass.sample(self.in_world(*plan, 0.0)).density, 0.0);
        }
        Ok(())
    }
}

#[test]
fn plants_colliders_and_answers_are_those_of_a_plain_model_after_any_play_and_edits() {
    in_own_project(|| {
        check(vec(action(), 4..24), |actions| {
            let mut run = Run::new();
            actions.iter().try_for_each(|action| {
                run.apply(action);
                run.check()
            })
        });
    });
}
