//! Generated plants, and ivy.

use crate::set::*;
use fyrox::{
    core::{algebra::UnitQuaternion, pool::Handle},
    graph::SceneGraph,
    scene::node::Node,
};
use fyrox_grass::{editing::built_in_plants, GrassIvy, PlantPlacement, Sowing, Species};
use grass_lab::{model_files::*, models::*, props, testing::*};
use image::Rgb;

fn plant_one(set: &mut Set, mut species: Species, height: f32) -> Handle<Node> {
    *species.density = 0.0;
    let (id, mut field) = (species.id(), field_of(20.0, [species]));
    field.plants.place(id, PlantPlacement::new(Default::default(), height)).unwrap();
    set.add(at(0.0, 0.0, 0.0), field)
}

#[test]
fn each_level_of_a_generated_plant_covers_as_much_as_the_finest() {
    on_set(|set| {
        let names = ["Oak", "Spruce", "Willow", "Coconut Palm", "Bamboo"];
        for (name, model, _) in built_in_plants().into_iter().filter(|it| names.contains(&it.0)) {
            set.look(at(0.0, 5.0, -22.0), at(0.0, 5.0, 0.0));
            let bare = set.shoot();
            let node = plant_one(set, species_of(model), 10.0);
            let areas = [500.0, 9.0, 4.5, 2.5].map(|distance| {
                let field = set.field(node);
                let mut species = field.all_species();
                *species[0].detail.full_distance = distance;
                field.set_all_species(species);
                (changes(&bare, &set.shoot()).len() as f32, set.grass().stats().triangles)
            });
            assert!(areas[0].0 > 300.0 && 4 * areas[3].1 < areas[0].1, "{name} {areas:?}");
            assert!(
                areas.iter().all(|it| (it.0 / areas[0].0 - 1.0).abs() < 0.2),
                "{name} {areas:?}"
            );
            set.graph().remove_node(node);
        }
    });
}

#[test]
fn an_artists_own_leaves_show_and_wind_moves_the_crown_but_not_the_foot() {
    on_set(|set| {
        write_picture("data/leaf.png", [[255, 220, 0, 255], [0; 4]]);
        write("data/trees/tree.plant", "(leaves: (picture: \"../leaf.png\"))");
        set.look(at(0.0, 5.0, -13.0), at(0.0, 5.0, 0.0));
        let species = species_of(set.load_model("data/trees/tree.plant").unwrap());
        plant_one(set, species, 10.0);
        let still = set.shoot();
        assert!(share_of(&still, |Rgb([r, g, b])| r >= g && g / 2 > *b) > 0.08);
        *set.wind().intensity = 1.0;
        let before = set.shoot();
        set.run(0.7);
        let (moved, foot) = (changes(&before, &set.shoot()), set.pixel_of(at(0.0, 0.6, 0.0)));
        let low = moved.iter().filter(|it| it.y > foot.y).count();
        assert!(moved.len() > 400 && low < 10, "{} {low}", moved.len());
    });
}

#[test]
fn a_sown_tree_is_a_slim_sapling_and_no_small_copy_of_itself() {
    on_set(|set| {
        set.look(at(0.0, 2.5, -9.0), at(0.0, 2.5, 0.0));
        let (bare, oak) = (set.shoot(), built_in_plants().swap_remove(2).1);
        let widths = [false, true].map(|is_farmed| {
            let mut species = species_of(oak.clone());
            (*species.density, *species.farming.is_wild) = (0.0, !is_farmed);
            let (id, node) = (species.id(), set.add(at(0.0, 0.0, 0.0), field_of(20.0, [species])));
            set.settle();
            set.grass_mut().sow(node, id, &Sowing::point(at(0.0, 0.0, 0.0))).unwrap();
            set.grass_mut().advance(200.0).unwrap();
            let (shown, knee) = (changes(&bare, &set.shoot()), set.pixel_of(at(0.0, 0.3, 0.0)).y);
            set.graph().remove_node(node);
            assert!(shown.len() > 300);
            shown.iter().filter(|it| it.y > knee).count()
        });
        assert!(widths[1] > 0 && 3 * widths[1] < 2 * widths[0], "{widths:?}");
    });
}

#[test]
fn ivy_covers_its_wall_near_and_far_follows_it_and_stirs() {
    on_set(|set| {
        let (wall, mut ivy) = (
            props::block(set.graph(), "Wall", at(0.0, 1.5, 0.0), at(5.0, 3.0, 0.4)),
            GrassIvy::default(),
        );
        set.look(at(0.0, 1.5, -6.0), at(0.0, 1.5, 0.0));
        let green = |set: &mut Set| pixels_where(&set.shoot(), is_grass);
        assert!(green(set).is_empty());
        ivy.strokes.0.push((0..10).map(|it| at(0.2 * it as f32, -1.2, -0.22)).collect());
        set.graph()[wall].add_script(ivy);
        let (near, triangles) = (green(set), set.grass().stats().triangles);
        assert!(
            near.len() > 1000 && middle_of(&near).y < set.pixel_of(at(0.0, 0.6, -0.2)).y,
            "{}",
            near.len()
        );
        assert!(middle_of(&near).x < 90.0);

        set.look(at(0.9, 0.8, -1.5), at(0.9, 0.8, 0.0));
        let stirred = [0.0, 1.0].map(|intensity| {
            *set.wind().intensity = intensity;
            let before = set.shoot();
            set.run(0.5);
            changes(&before, &set.shoot()).len()
        });
        assert!(stirred[0] == 0 && stirred[1] > 100, "{stirred:?}");
        set.look(at(0.0, 1.5, -6.0), at(0.0, 1.5, 0.0));
        let turn = UnitQuaternion::from_euler_angles(0.0, 0.0, std::f32::consts::PI);
        set.graph()[wall].local_transform_mut().set_rotation(turn);
        let turned = green(set);
        assert!(middle_of(&turned).x > 102.0 && set.grass().stats().triangles == triangles);

        *set.script::<GrassIvy>(wall).up = at(0.0, -1.0, 0.0);
        // Its stroke is now near the top, so it climbs no further down.
        assert!(middle_of(&green(set)).y < middle_of(&turned).y - 3.0);
        *set.script::<GrassIvy>(wall).up = at(0.0, 1.0, 0.0);
        set.graph()[wall].local_transform_mut().set_rotation(Default::default());
        let areas = [24.0, 72.0].map(|distance| {
            set.look(at(0.0, 1.5, -distance), at(0.0, 1.5, 0.0));
            green(set).len() as f32 * distance * distance / (36.0 * near.len() as f32)
        });
        assert!(areas.iter().all(|it| (0.6..1.6).contains(it)), "{areas:?}");
        assert!(3 * set.grass().stats().triangles < triangles);
    });
}

#[test]
fn ivy_with_nothing_to_hold_on_to_or_absurd_strokes_says_so() {
    on_set(|set| {
        let (log, mut ivy) = (Warnings::listen(), GrassIvy::default());
        ivy.strokes.0.push(vec![at(f32::NAN, 0.0, 0.0), at(0.0, 0.0, 0.0)]);
        set.look(at(0.0, 1.5, -6.0), at(0.0, 1.5, 0.0));
        set.add(at(0.0, 0.0, 0.0), ivy);
        assert!((0..2).all(|_| pixels_where(&set.shoot(), is_grass).is_empty()));
        let said = log.about("Ivy").join("\n");
        assert!(said.contains("it has no mesh") && said.contains("not places"), "{said}");
    });
}
