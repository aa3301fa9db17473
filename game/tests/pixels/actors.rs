use crate::set::*;
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        futures::executor::block_on,
    },
    graph::SceneGraph,
    material::{shader::Shader, Material, MaterialResource},
    scene::{base::BaseBuilder, pivot::PivotBuilder},
};
use fyrox_grass::GrassActor;
use grass_lab::testing::*;
use image::RgbImage;

/// Adds an actor, and checks that the picture changes around it and nowhere else.
fn assert_bends_only_near(set: &mut Set, place: Vector3<f32>, actor: GrassActor) -> RgbImage {
    let (before, reach) = (set.shoot(), *actor.radius + 0.45);
    let node = set.add(place, actor);
    let after = set.shoot();
    let (changed, centre) = (changes(&before, &after), set.pixel_of(place));
    let radius = (set.pixel_of(place + at(reach, 0.0, 0.0)) - centre).norm();
    assert!(changed.len() > 200, "{}", changed.len());
    assert!(changed.iter().all(|pixel| (pixel - centre).norm() < radius));
    assert!((middle_of(&changed) - centre).norm() < radius / 5.0);
    set.graph().remove_node(node);
    after
}

#[test]
fn an_actor_changes_the_picture_near_itself_and_not_far_away() {
    on_set(|set| {
        set.look_down(7.0);
        let node = set.add(at(0.0, 0.0, 0.0), upright(5.0, 20_000, 0.3));
        assert_bends_only_near(set, at(1.5, 0.0, -1.0), GrassActor::default());
        let root = set.blades(node).into_iter().find(|blade| blade.root.norm() < 0.2).unwrap().root;
        assert_bends_only_near(set, root, GrassActor::default());
    });
}

#[test]
fn the_falloff_curve_shapes_the_dent_but_never_widens_it() {
    on_set(|set| {
        set.look_down(7.0);
        set.add(at(0.0, 0.0, 0.0), upright(5.0, 20_000, 0.3));
        let mut sharp = GrassActor::default();
        *sharp.push_strength = 0.6;
        let mut blunt = sharp.clone();
        blunt.falloff.keys.iter_mut().for_each(|key| key.value = 1.0);
        let [sharp, blunt] =
            [sharp, blunt].map(|actor| assert_bends_only_near(set, at(0.0, 0.0, 0.0), actor));
        assert!(changes(&sharp, &blunt).len() > 300);
    });
}

#[test]
fn an_actor_high_above_or_without_strength_changes_nothing() {
    on_set(|set| {
        set.look_down(7.0);
        set.add(at(0.0, 0.0, 0.0), upright(5.0, 20_000, 0.3));
        let before = set.shoot();
        let mut weak = GrassActor::default();
        *weak.push_strength = 0.0;
        set.add(at(2.0, 0.0, 0.0), weak);
        set.add(at(-2.0, 3.0, 0.0), GrassActor::default());
        assert!(changes(&before, &set.shoot()).len() < 5);
    });
}

#[test]
fn grass_bends_where_the_actor_is_under_a_turned_and_scaled_parent() {
    on_set(|set| {
        set.look_down(7.0);
        let node = set.add(at(0.3, 0.0, 0.5), upright(7.0, 40_000, 0.3));
        let graph = set.graph();
        let parent = PivotBuilder::new(BaseBuilder::new()).build(graph);
        let turn = UnitQuaternion::from_euler_angles(0.0, 37f32.to_radians(), 0.0);
        graph[parent].local_transform_mut().set_rotation(turn).set_scale(at(2.0, 1.0, 0.5));
        graph.link_nodes(node, parent);
        assert_bends_only_near(set, at(-1.5, 0.0, 1.0), GrassActor::default());
    });
}

#[test]
fn each_of_forty_actors_bends_the_grass_spread_out_or_in_a_huddle() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), upright(10.0, 40_000, 0.3));
        for (spacing, height) in [(2.2, 16.0), (0.2, 3.0)] {
            set.look_down(height);
            let place = |n: i32| {
                at((n % 7 - 3) as f32, 0.0, (n / 7 - 3) as f32) * spacing + at(0.0, 0.0, 0.0)
            };
            let actors: Vec<_> =
                (0..40).map(|n| set.add(place(n), GrassActor::default())).collect();
            let all = set.shoot();
            for (n, actor) in actors.iter().enumerate() {
                *set.script::<GrassActor>(*actor).push_strength = 0.0;
                assert!(changes(&all, &set.shoot()).len() > 15, "actor {n}, {spacing} m apart");
                *set.script::<GrassActor>(*actor).push_strength = 1.5;
            }
            actors.into_iter().for_each(|actor| set.graph().remove_node(actor));
        }
    });
}

#[test]
fn the_manuals_shader_reads_the_character_array() {
    on_set(|set| {
        let manual = include_str!("../../../docs/custom-shaders.md");
        let source = manual.split("```ron").nth(1).unwrap().split("```").next().unwrap();
        std::fs::write("data/embers.shader", source).unwrap();
        let resources = &set.engine.resource_manager;
        let mut material = Material::from_shader(
            block_on(resources.request::<Shader>("data/embers.shader")).unwrap(),
        );
        material.set_property("ember", fyrox::core::color::Color::BLUE);
        let mut field = field(5.0, 20_000);
        *field.material = MaterialResource::new_embedded(material);
        let node = set.add(at(0.0, 0.0, 0.0), field);
        assert_eq!(set.warnings(node), "");

        set.look_down(7.0);
        let is_lit = |pixel: &image::Rgb<u8>| pixel[2] > 100 && pixel[0] < pixel[2] / 2;
        let alone = set.shoot();
        assert!(share_of(&alone, is_grass) > 0.3 && share_of(&alone, is_lit) == 0.0);
        let places = [at(2.0, 0.0, 1.0), at(-2.0, 0.0, -1.5)];
        places.iter().for_each(|place| _ = set.add(*place, GrassActor::default()));
        let lit = pixels_where(&set.shoot(), is_lit);
        let near = places
            .map(|place| lit.iter().filter(|p| (*p - set.pixel_of(place)).norm() < 40.0).count());
        assert!(near[0] > 50 && near[1] > 50 && near[0] + near[1] == lit.len(), "{near:?}");
    });
}

#[test]
fn grass_that_is_painted_after_a_cut_stands_among_the_stubble() {
    on_set(|set| {
        let mut field = upright(3.0, 20_000, 1.0);
        *field.cutting.regrows = false;
        let node = set.add(at(0.0, 0.0, 0.0), field);
        set.look(at(0.0, 0.5, -8.0), at(0.0, 0.5, 0.0));
        let is_standing = |set: &mut Set, x: f32| {
            let (picture, spot) = (set.shoot(), set.pixel_of(at(x, 0.6, 0.0)));
            pixels_where(&picture, is_grass).iter().any(|it| (it - spot).norm() < 3.0)
        };
        assert!(is_standing(set, -2.0));
        set.grass_mut().cut(fyrox_grass::Cut::circle(at(0.0, 0.0, 0.0), 5.0)).unwrap();
        set.run(3.0);
        for tool in [fyrox_grass::BrushTool::Erase, fyrox_grass::BrushTool::Paint] {
            assert!(!is_standing(set, 2.0));
            stroke(set.field(node), hard(tool, 1.0), &[[2.0, 0.0]]);
        }
        assert!(is_standing(set, 2.0) && !is_standing(set, -2.0));
    });
}
