//! Samples, messages and picking follow the model plants that are really there.

use crate::{gameplay::Listener, stage::treader, wood::*};
use fyrox::core::{algebra::Vector2, math::ray::Ray};
use fyrox_grass::{GrassEvent, PlantPlacement, Species};
use grass_lab::{testing::*, STEP};

#[test]
fn a_hedge_and_a_placed_bush_of_no_density_are_sampled_and_announced_until_they_are_removed() {
    let (mut studio, node) = grow_wood(20.0, &[("Bush", "density: 0")]);
    studio.add(at(0.0, 0.0, 0.0), row_of("Bush", 10.0));
    let spot = PlantPlacement::new(Vector2::new(0.0, 8.0), 1.5);
    let placed = studio.field(node).plants.place(Species::named("Bush").id(), spot).unwrap();
    let walker = studio.add(at(0.0, 0.0, -5.0), Listener::default());
    studio.graph()[walker].add_script(treader(0.3));
    studio.settle();
    let heights = [0.0, 4.0, 8.0].map(|z| studio.grass().sample(at(0.0, 0.0, z)).height);
    assert!(heights[0] > 0.8 && heights[1..] == [0.0, 1.5], "{heights:?}");

    studio.walk(walker, at(0.0, 0.0, 12.0), 3.0, 60.0);
    let events = std::mem::take(&mut studio.script::<Listener>(walker).events);
    assert_eq!(events, [GrassEvent::Entered, GrassEvent::Left].repeat(2));

    studio.grass_mut().remove_plant(node, placed).unwrap();
    studio.walk(walker, at(0.0, 0.0, 4.0), 2.0, 60.0);
    assert!(studio.script::<Listener>(walker).events.is_empty());
    assert_eq!(studio.grass().sample(at(0.0, 0.0, 8.0)).density, 0.0);
}

#[test]
fn every_message_about_scattered_bushes_comes_with_one_in_reach() {
    let (mut studio, _) =
        grow_wood(200.0, &[("Bush", "density: 0.06, community: (clustering: 0.6)")]);
    let walker = studio.add(at(-190.0, 0.0, 0.0), Listener::default());
    studio.graph()[walker].add_script(treader(0.4));
    let mut entries = 0;
    for step in 0..3800 {
        let feet = at(step as f32 / 10.0 - 190.0, 0.0, 0.0);
        studio.place(walker, feet);
        studio.update(STEP);
        if std::mem::take(&mut studio.script::<Listener>(walker).events)
            .contains(&GrassEvent::Entered)
        {
            let near = studio.grass().plants_near(feet, 5.0).unwrap();
            assert!(near.iter().any(|it| (it.root - feet).norm() < it.radius + 0.5));
            entries += 1;
        }
    }
    assert!(entries > 5, "{entries}");
}

#[test]
fn hiding_a_species_changes_no_pick_of_the_games() {
    let (mut studio, node) = grow_wood(20.0, &[("Oak", "density: 0.003, spacing: 15")]);
    let oak = standing(&mut studio).remove(0);
    studio.grass_mut().hide_species(node, &[oak.id.species()]);
    let (field, ray) = (
        studio.grass().field(node).unwrap(),
        Ray::new(oak.root + at(-3.0, 1.0, 0.0), at(6.0, 0.0, 0.0)),
    );
    assert_eq!((field.pick_plant(&ray), field.pick_shown_plant(&ray)), (Some(oak), None));
}
