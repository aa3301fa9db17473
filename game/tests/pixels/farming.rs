use crate::set::*;
use fyrox_grass::{Cut, GrassPreset, Sowing, Species, StateScope};
use grass_lab::{models::*, testing::*};

#[test]
fn a_plot_rises_as_it_ripens_and_a_state_puts_the_picture_back() {
    on_set(|set| {
        set.look(at(0.0, 0.6, -4.0), at(0.0, 0.5, 0.0));
        let mut crop = upright(3.0, 20_000, 1.0);
        (*crop.farming.is_wild, *crop.farming.young_tint) = (false, 0.0);
        let node = set.add(at(0.0, 0.0, 0.0), crop);
        let grass = |set: &mut Set| pixels_where(&set.shoot(), is_grass).len();
        assert_eq!(grass(set), 0);
        set.grass_mut()
            .sow(node, Species::default().id(), &Sowing::circle(at(0.0, 0.0, 0.0), 1.0))
            .unwrap();
        let (young, state) = (grass(set), set.grass_mut().state(StateScope::Scene).unwrap());
        set.grass_mut().advance(600.0).unwrap();
        let ripe = grass(set);
        set.grass_mut().cut(Cut::circle(at(0.0, 0.0, 0.0), 2.0)).unwrap();
        set.run(2.0);
        assert!(young > 100 && ripe > 2 * young && grass(set) < young, "{young} {ripe}");
        set.grass_mut().apply_state(&state);
        assert_eq!(grass(set), young);
    });
}

#[test]
fn a_tree_shakes_and_rests_and_grows_back_through_its_stump_near_and_far() {
    on_set(|set| {
        let oak = r#"(count: 0, species: [(name: "Oak", density: 0, shape: Mesh, model: "Grass Oak Model",
            stump: "Grass Stump Model", farming: (returns: true, seedling_size: 0.4))])"#;
        let oak =
            GrassPreset::from_ron(oak).unwrap().species(&set.engine.resource_manager).unwrap();
        let node = set.add(at(0.0, 0.0, 0.0), field_of(20.0, oak));
        for distance in [130.0, 16.0] {
            set.look(at(0.0, 4.0, -distance), at(0.0, 4.0, 0.0));
            let bare = set.shoot();
            let id = set
                .grass_mut()
                .sow(node, Species::named("Oak").id(), &Sowing::point(at(0.0, 0.0, 0.0)))
                .unwrap()[0];
            let after = |set: &mut Set, seconds| {
                set.grass_mut().advance(seconds).unwrap();
                changes(&bare, &set.shoot()).len()
            };
            let [sapling, whole] = [0.0, 600.0].map(|it| after(set, it));
            if distance < 20.0 {
                let still = set.shoot();
                set.grass_mut().shake_plant(node, id, at(0.8, 0.0, 0.0)).unwrap();
                let moved = [0.14, 6.0].map(|seconds| {
                    set.grass_mut().advance(seconds).unwrap();
                    changes(&still, &set.shoot()).len()
                });
                assert!(moved[0] > whole / 10 && moved[1] == 0, "{moved:?}");
            }
            set.grass_mut().remove_plant(node, id).unwrap();
            let [stump, second, again] = [0.0, 600.0, 600.0].map(|it| after(set, it));
            assert!(
                stump < sapling && 3 * sapling < whole && (stump > 0 || distance > 20.0),
                "{stump} {sapling} {whole}"
            );
            assert!(
                second.abs_diff(sapling) <= sapling / 5 && again.abs_diff(whole) <= whole / 10,
                "{second} {again}"
            );
            set.grass_mut().remove_crop(node, id);
        }
    });
}
