//! What becomes of a model's file: its variants, its size, its footing and its limits.

use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        color::Color,
    },
    graph::SceneGraph,
    resource::model::ModelResource,
    scene::{
        graph::Graph,
        mesh::{
            surface::{Surface, SurfaceData, SurfaceResource},
            Mesh,
        },
    },
};
use fyrox_grass::{
    Blade, GrassPreset, MinMax, ModelUp, PlantHabit, PlantShape, Species, VariantSplit,
};
use grass_lab::{models::*, props, testing::*, Studio};

/// Its plants on 40 m of flat ground.
fn grown(species: Species) -> Vec<Blade> {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field_of(20.0, [species]));
    assert_eq!(studio.warnings(node), "");
    studio.blades(node)
}

fn counts(plants: &[Blade]) -> Vec<usize> {
    let variants = 0..=plants.iter().map(|it| it.variant).max().unwrap();
    variants.map(|variant| plants.iter().filter(|it| it.variant == variant).count()).collect()
}

fn three_cones(graph: &mut Graph) {
    for (x, height) in [(0.0, 0.5), (2.0, 0.7), (4.0, 1.0)] {
        cone(graph, "Cone", at(x, 0.0, 0.0), height, Color::GREEN);
    }
}

#[test]
fn plants_side_by_side_become_variants_of_their_own_sizes_by_their_weights() {
    let mut species = species_of(model_of(three_cones));
    assert_eq!(*species.mesh.weights, [1.0; 3]);
    *species.mesh.weights = vec![3.0, 0.0, 1.0];
    let plants = grown(species);
    let [first, 0, third] = counts(&plants)[..] else { panic!("{:?}", counts(&plants)) };
    assert!((2.6..3.5).contains(&(first as f32 / third as f32)), "{first} to {third}");
    for plant in plants {
        let own = [0.5, 0.7, 1.0][plant.variant as usize];
        assert!((0.75..1.25).contains(&(plant.height / own)) && plant.width < 0.6 * plant.height);
    }
}

#[test]
fn the_parts_of_one_plant_stay_together_and_the_artist_can_overrule_either_guess() {
    let count = |model: ModelResource, how| {
        let mut species = Species::named("Plant");
        *species.mesh.variants = how;
        species.grow_model(model).unwrap();
        *species.density = 0.1;
        *species.spacing = 0.0;
        counts(&grown(species)).len()
    };
    let two_trees = model_of(|graph| {
        [0.0, 12.0].into_iter().for_each(|x| _ = tree(graph, at(x, 0.0, 0.0), 8.0, 100))
    });
    assert_eq!(count(two_trees.clone(), VariantSplit::Guess), 2);
    assert_eq!(count(two_trees.clone(), VariantSplit::Whole), 1);
    assert_eq!(count(two_trees, VariantSplit::ByNode), 4);
}

#[test]
fn trees_whose_crowns_touch_are_told_apart_by_their_trunks_whatever_their_units() {
    let model = model_of(|graph| {
        for (x, height) in [(0.0, 142.0), (50.0, 120.0), (95.0, 130.0)] {
            tree(graph, at(x, 0.0, 0.0), height, 100);
        }
    });
    let plants = grown(species_of(model));
    assert_eq!(counts(&plants).len(), 3);
    assert!(
        plants.iter().all(|it| (9.0..17.0).contains(&it.height) && it.width < it.height),
        "{plants:?}"
    );
}

#[test]
fn sprigs_on_their_own_origins_are_variants_though_two_overlap() {
    let model = model_of(|graph| {
        for x in [0.0, 0.03, 0.06, 0.09, 0.12, 0.128] {
            let dome = SurfaceData::make_cone(8, 0.01, 0.02, &Matrix4::identity());
            props::mesh(graph, "Sprig", at(x, 0.0, 0.0), dome, Color::GREEN);
        }
    });
    assert_eq!(species_of(model).mesh.weights.len(), 6);
}

#[test]
fn density_and_spacing_follow_the_height_until_they_are_set() {
    let mut species = species_of(model_of(|graph| _ = tree(graph, at(0.0, 0.0, 0.0), 1.4, 100)));
    let bushes = grown(species.clone()).len();
    *species.height = MinMax::new(7.0, 9.0);
    let trees = grown(species.clone()).len();
    (*species.density, *species.spacing) = (0.1, 0.0);
    assert!(bushes > 200 && (bushes / 50..bushes / 20).contains(&trees), "{bushes} and {trees}");
    assert!(grown(species).len().abs_diff(160) < 10);
}

#[test]
fn an_oak_that_is_given_no_density_or_an_absurd_one_makes_an_open_wood() {
    for (keys, is_reported) in [("", false), ("density: 150,", false), ("density: 90,", true)] {
        let (mut studio, node) =
            crate::wood::grow_wood(40.0, &[("Oak", &format!("{keys} mesh: (clearing: 1)"))]);
        assert!((8..40).contains(&studio.blades(node).len()), "{keys}");
        assert_eq!(studio.warnings(node).contains("would overlap"), is_reported);
    }
}

#[test]
fn levels_of_detail_are_not_taken_for_variants_even_side_by_side() {
    let model = model_of(|graph| {
        for (name, x) in [("Fir_LOD0", 0.0), ("Fir_LOD1", 5.0), ("Fir_LOD2", 10.0)] {
            cone(graph, name, at(x, 0.0, 0.0), 1.0, Color::GREEN);
        }
    });
    let plants = grown(species_of(model));
    assert!(counts(&plants).len() == 1 && plants.iter().all(|it| it.width < 0.7));
}

/// One node with the surfaces of a tree's trunk and crown, in the materials of the first such node.
fn whole_tree(graph: &mut Graph, name: &str, root: Vector3<f32>, height: f32) {
    let [trunk, crown] = tree(graph, root, height, 100);
    let leaves = graph[crown].as_mesh().surfaces()[0].clone();
    graph.remove_node(crown);
    graph[trunk].as_mesh_mut().add_surface(leaves);
    graph[trunk].set_name(name);
    let first = graph.linear_iter().find_map(|it| it.cast::<Mesh>()).unwrap().surfaces().to_vec();
    let own = graph[trunk].as_mesh_mut().surfaces_mut();
    own.iter_mut().zip(first).for_each(|(own, first)| own.set_material(first.material().clone()));
}

#[test]
fn whole_trees_on_one_origin_are_variants_and_their_levels_beside_them_are_not() {
    let model = model_of(|graph| {
        for (name, height) in [("A", 6.0), ("B", 8.0)] {
            whole_tree(graph, &format!("{name}_LOD0"), at(0.0, 0.0, 0.0), height);
            whole_tree(graph, &format!("{name}_LOD1"), at(6.0, 0.0, 0.0), height);
        }
    });
    assert_eq!(*species_of(model).mesh.weights, [1.0; 2]);
}

#[test]
fn a_set_in_one_mesh_is_split_at_every_level() {
    let model = model_of(|graph| {
        for name in ["Set_LOD0", "Set_LOD1"] {
            let node = cone(graph, name, at(0.0, 0.0, 0.0), 1.0, Color::GREEN);
            let beside = Matrix4::new_translation(&at(2.0, 0.0, 0.0));
            let second =
                SurfaceResource::new_embedded(SurfaceData::make_cone(8, 0.3, 1.0, &beside));
            graph[node].as_mesh_mut().add_surface(Surface::new(second));
        }
    });
    assert_eq!(counts(&grown(species_of(model))).len(), 2);
}

#[test]
fn a_bush_in_centimetres_is_not_taken_for_a_giant() {
    let dome = SurfaceData::make_cone(8, 40.0, 45.0, &Matrix4::identity());
    let bush = model_of(|graph| _ = props::mesh(graph, "Bush", at(0.0, 0.0, 0.0), dome, BARK));
    let fir = model_of(|graph| _ = cone(graph, "Fir", at(0.0, 0.0, 0.0), 45.0, BARK));
    assert!(species_of(bush).height.max < 0.6 && species_of(fir).height.min > 30.0);
}

#[test]
fn units_up_axis_and_offset_change_nothing() {
    let grow = |scale: f32, tilt: f32, offset: Vector3<f32>, up| {
        let model = model_of(|graph| {
            for node in tree(graph, offset, 8.0 * scale, 100) {
                let turn = UnitQuaternion::from_euler_angles(tilt.to_radians(), 0.0, 0.0);
                graph[node].local_transform_mut().set_rotation(turn);
            }
        });
        let mut species = Species::named("Plant");
        *species.mesh.up = up;
        species.grow_model(model).unwrap();
        grown(species)
    };
    let plain = grow(1.0, 0.0, Vector3::zeros(), ModelUp::Guess);
    assert!(plain.len() > 3 && plain.iter().all(|it| (6.0..11.0).contains(&it.height)));
    for (case, plants) in [
        ("centimetres", grow(100.0, 0.0, Vector3::zeros(), ModelUp::Guess)),
        ("Z up", grow(1.0, 90.0, Vector3::zeros(), ModelUp::Guess)),
        ("upside down", grow(1.0, 180.0, Vector3::zeros(), ModelUp::MinusY)),
        ("far from the origin", grow(1.0, 0.0, at(150.0, 40.0, -90.0), ModelUp::Guess)),
    ] {
        let is_same = |(a, b): (&Blade, &Blade)| {
            a.root == b.root && (a.height - b.height).abs() + (a.width - b.width).abs() < 0.3
        };
        assert!(plants.len() == plain.len() && plants.iter().zip(&plain).all(is_same), "{case}");
    }
}

#[test]
fn a_listed_model_with_no_height_keeps_its_own_and_its_size_sets_its_habit() {
    let mut studio = Studio::empty();
    let listed = r#"(count: 0, span: 20, species: [
        (name: "Oak", density: 0.02, shape: Mesh, model: "Grass Oak Model"),
        (name: "Fern", density: 0.2, shape: Mesh, model: "Grass Fern Model"),
        (name: "Bonsai", density: 0.1, shape: Mesh, model: "Grass Oak Model", height: (0.5, 0.6))])"#;
    let field = GrassPreset::from_ron(listed).unwrap().to_field(&studio.engine.resource_manager);
    let node = studio.add(at(0.0, 0.0, 0.0), field.unwrap());
    let view = studio.grass().field(node).unwrap();
    let [oak, fern, bonsai] = &view.species().collect::<Vec<_>>()[..] else { panic!() };
    assert!(oak.height.min > 5.0 && fern.height.max < 1.5);
    assert_eq!(*bonsai.height, MinMax::new(0.5, 0.6));
    let habits = [oak, fern, bonsai].map(|it| *it.mesh.habit);
    assert_eq!(habits, [PlantHabit::Tree, PlantHabit::Bush, PlantHabit::Bush]);
    assert!(*oak.detail.view_distance > 1500.0 && view.variant_count(oak.id()) == 3);
}

/// Copies of a ball of 200,000 vertices.
fn balls(count: usize) -> ModelResource {
    let ball = SurfaceData::make_sphere(450, 450, 0.5, &Matrix4::identity());
    assert!(ball.vertex_buffer.vertex_count() > 200_000);
    let add = |graph: &mut _| props::mesh(graph, "Ball", at(0.0, 0.5, 0.0), ball.clone(), BARK);
    model_of(|graph| (0..count).for_each(|_| _ = add(graph)))
}

#[test]
fn a_heavy_model_grows_and_one_past_a_limit_or_with_nothing_in_it_is_refused_by_name() {
    assert!(grown(species_of(balls(1))).len() > 30);
    let crowd = model_of(|graph| {
        (0..65).for_each(|x| _ = cone(graph, "Cone", at(x as f32, 0.0, 0.0), 1.0, Color::GREEN))
    });
    for (model, cause) in [
        (balls(5), "vertices, and the most is 1000000"),
        (crowd, "holds 65 plants, and the most is 64"),
        (model_of(|_| ()), "has no triangles"),
    ] {
        let (mut studio, mut species) = (Studio::empty(), Species::named("Plant"));
        assert!(species.grow_model(model.clone()).unwrap_err().to_string().contains(cause));
        assert!(species == Species::named("Plant"));
        (*species.shape, *species.model) = (PlantShape::Mesh, Some(model));
        let node = studio.add(at(0.0, 0.0, 0.0), field_of(5.0, [species]));
        assert!(studio.warnings(node).contains(cause) && studio.blades(node).is_empty());
    }
}

#[test]
fn a_mesh_of_the_first_format_is_still_drawn_as_a_blade() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/scene.rgs");
        let text = std::fs::read_to_string(stored).unwrap();
        // Its flowers, with the shape after Cards.
        let (before, after) = text.split_at(text.match_indices("\tShape[").nth(1).unwrap().0);
        std::fs::write("old.rgs", [before, &after.replacen("u32:2", "u32:3", 1)].concat()).unwrap();
        studio.reopen("old.rgs");
        let field = studio.field(studio.named("Flowers"));
        assert_eq!((*field.shape, *field.mesh.habit), (PlantShape::Mesh, PlantHabit::Blade));

        *field.mesh.habit = PlantHabit::ByHeight;
        save(studio.scene_mut(), "new.rgs");
        studio.reopen("new.rgs");
        assert_eq!(*studio.field(studio.named("Flowers")).mesh.habit, PlantHabit::ByHeight);

        let saved = include_str!("../fixtures/format-1/preset.ron").replace("Curved", "Mesh");
        for (text, habit) in [
            (&*saved, PlantHabit::Blade),
            ("(format: 1, shape: Mesh)", PlantHabit::Blade),
            ("(shape: Mesh)", PlantHabit::ByHeight),
        ] {
            let preset = GrassPreset::from_ron(text).unwrap().to_ron();
            let field =
                GrassPreset::from_ron(&preset).unwrap().to_field(&studio.engine.resource_manager);
            assert_eq!(*field.unwrap().mesh.habit, habit, "{text}");
        }
    });
}
