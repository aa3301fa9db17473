//! Compares squished plants, as they are drawn, with the formulas.

use crate::set::*;
use fyrox::{
    core::{
        algebra::{Matrix4, Vector2},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        camera::{Camera, OrthographicProjection, Projection},
        mesh::{surface::SurfaceData, BatchingMode, Mesh},
        node::Node,
    },
};
use fyrox_grass::{GrassActor, GrassSquish, MinMax, PlantShape, SquishMode, Squishable};
use grass_lab::{props, testing::*};

/// From the side, without perspective: a pixel is 1/80 m.
fn look_level(set: &mut Set) {
    set.look(at(0.0, 1.0, -6.0), at(0.0, 1.0, 0.0));
    let (camera, lens) =
        (set.camera, OrthographicProjection { z_near: 0.1, z_far: 20.0, vertical_size: 1.2 });
    set.graph()[camera]
        .cast_mut::<Camera>()
        .unwrap()
        .set_projection(Projection::Orthographic(lens));
}

/// The height of the highest green within 15 cm of `x`.
fn top_at(set: &mut Set, x: f32) -> f32 {
    let green = pixels_where(&set.shoot(), |p| is_grass(p) && p[1] > p[0]);
    let middle = SIDE as f32 / 2.0;
    let [root, tip] =
        [0.0, 1.0].map(|y| Vector2::new(middle - 80.0 * x, middle - 80.0 * (y - 1.0)));
    let column = green.iter().filter(|pixel| (pixel.x - root.x).abs() < 12.0);
    (column.map(|pixel| pixel.y - 0.5).fold(f32::MAX, f32::min) - root.y) / (tip.y - root.y)
}

fn presser(radius: f32) -> GrassActor {
    let mut actor = GrassActor::default();
    (*actor.radius, *actor.push_strength, *actor.weight) = (radius, 0.0, 0.0);
    actor
}

/// A green post 1.6 m tall, with its origin at its foot.
fn post(set: &mut Set, x: f32, width: f32) -> Handle<Node> {
    let shape = Matrix4::new_translation(&at(0.0, 0.8, 0.0))
        * Matrix4::new_nonuniform_scaling(&at(width, 1.6, 0.02));
    let node = props::mesh(
        set.graph(),
        "Post",
        at(x, 0.0, 0.0),
        SurfaceData::make_cube(shape),
        Color::opaque(0, 200, 0),
    );
    set.graph()[node].add_script(Squishable::default());
    node
}

/// Checks every mode on a plant of 1.6 m at the origin, whose settings `edit` reaches.
fn assert_follows_the_formulas(set: &mut Set, edit: impl Fn(&mut Set) -> &mut GrassSquish) {
    let assert_top = |set: &mut Set, intensity: f32, what: &str| {
        let (top, expected) = (top_at(set, 0.0), 1.6 - intensity * 2.0 * 0.5);
        assert!((top - expected).abs() < 0.035, "{what}: {top} for {expected}");
    };
    *edit(set).strength = 2.0;
    let actor = set.add(at(0.0, 0.0, 6.0), presser(10.0));
    let weaker = set.add(at(0.0, 0.0, 8.0), presser(10.0));
    for mode in [SquishMode::VertexDistance, SquishMode::ObjectDistance] {
        *edit(set).mode = mode;
        for (place, intensity) in
            [(at(0.0, 0.0, 6.0), 0.4), (at(0.0, 3.0, 2.0), 0.8), (at(0.0, 12.0, 2.0), 0.2)]
        {
            set.place(actor, place);
            assert_top(set, intensity, &format!("{mode:?} from {place:?}"));
        }
    }
    set.graph().remove_node(weaker);

    *edit(set).mode = SquishMode::History;
    set.place(actor, at(0.0, 0.0, 10.3));
    assert_top(set, 0.0, "a history that is all outside");
    // Each update adds one sample.
    for (z, updates, intensity) in
        [(9.7, 5, 0.578125), (9.7, 5, 0.875), (9.7, 10, 1.0), (10.3, 15, 0.578125)]
    {
        set.place(actor, at(0.0, 0.0, z));
        set.run(updates as f32 / 60.0);
        assert_top(set, intensity, "history");
    }
    *edit(set).threshold = 1.3;
    assert_top(set, 0.3, "the threshold");
    *set.script::<GrassActor>(actor).history_length = 10;
    assert_top(set, 0.0, "a shorter history");
}

#[test]
fn a_field_squishes_by_the_formulas() {
    on_set(|set| {
        look_level(set);
        let mut tuft = upright(0.125, 500, 1.6);
        (*tuft.shape, *tuft.width) = (PlantShape::Triangle, MinMax::new(1.0, 1.0));
        let node = set.add(at(0.0, 0.0, 0.0), tuft);
        assert_follows_the_formulas(set, |set| &mut set.field(node).squish);
    });
}

#[test]
fn a_mesh_squishes_by_the_formulas_batched_or_not() {
    on_set(|set| {
        look_level(set);
        for batching in [BatchingMode::None, BatchingMode::Dynamic, BatchingMode::Static] {
            let node = post(set, 0.0, 0.2);
            // A static batch holds only descendants.
            let child = post(set, 0.0, 0.2);
            set.graph()[child].remove_all_scripts();
            set.graph().link_nodes(child, node);
            set.graph()[node].cast_mut::<Mesh>().unwrap().set_batching_mode(batching);
            assert_follows_the_formulas(set, |set| &mut set.script::<Squishable>(node).squish);
            let actor = set.named("Test");
            [node, actor].into_iter().for_each(|node| set.graph().remove_node(node));
        }
    });
}

#[test]
fn vertex_distance_dents_one_side_where_object_distance_sinks_both() {
    on_set(|set| {
        look_level(set);
        let wall = post(set, 0.0, 2.0);
        set.add(at(1.0, 0.0, 0.0), presser(2.0));
        let mut sides = |mode| {
            *set.script::<Squishable>(wall).squish.mode = mode;
            [-0.9, 1.1].map(|x| top_at(set, x))
        };
        let [dented, sunk] =
            [SquishMode::VertexDistance, SquishMode::ObjectDistance].map(&mut sides);
        let expected = [1.6, 0.85, 1.225, 1.225];
        assert!(
            [dented, sunk].concat().iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.04),
            "{dented:?} {sunk:?}"
        );
    });
}

#[test]
fn a_bush_keeps_its_look_its_shadow_sinks_and_its_twin_is_untouched() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        set.look(at(0.0, 4.0, -3.0), at(0.0, 0.0, -0.5));
        let bush = post(set, 1.5, 0.8);
        let graph = set.graph();
        let twin = graph.add_node(graph.copy_single_node(bush));
        set.place(twin, at(-1.0, 0.0, 0.0));
        let standing = set.shoot();
        set.add(at(1.5, 0.0, 0.0), presser(1.0));
        let squished = set.shoot();

        *set.script::<Squishable>(bush).squish.mode = SquishMode::Off;
        set.graph()[bush].local_transform_mut().set_scale(at(1.0, 0.85 / 1.6, 1.0));
        assert!(changes(&standing, &squished).len() > 500);
        assert!(changes(&set.shoot(), &squished).len() < 10);
    });
}

#[test]
fn a_squished_bush_is_saved_and_copied_whole_and_stands_up_without_its_script() {
    on_set(|set| {
        look_level(set);
        let bush = post(set, 0.0, 0.2);
        let standing = set.shoot();
        let actor = set.add(at(0.0, 0.0, 0.0), presser(1.0));
        assert!(top_at(set, 0.0) < 1.0);
        save(set.scene_mut(), "game.rgs");

        let graph = set.graph();
        let copy = graph.add_node(graph.copy_single_node(bush));
        set.graph()[copy].remove_all_scripts();
        set.place(copy, at(0.8, 0.0, 0.0));
        assert!(top_at(set, 0.8) > 1.55 && top_at(set, 0.0) < 1.0);
        set.graph()[bush].remove_all_scripts();
        assert!(top_at(set, 0.0) > 1.55);

        set.reopen("game.rgs");
        assert!(top_at(set, 0.0) < 1.0);
        set.graph().remove_node(actor);
        assert_eq!(set.shoot(), standing);
    });
}

#[test]
fn the_history_shows_as_dots_behind_the_actor() {
    on_set(|set| {
        set.look_down(3.0);
        set.add(at(0.0, 0.0, 0.0), upright(2.0, 4000, 0.5));
        let is_dot = |p: &image::Rgb<u8>| p[0] > 200 && p[2] < 60;
        let actor = set.add(at(-5.0, 0.0, 0.0), presser(0.5));
        set.walk(actor, at(1.0, 0.0, 0.0), 1.0, 60.0);
        assert_eq!(share_of(&set.shoot(), is_dot), 0.0);
        *set.script::<GrassActor>(actor).show_history = true;
        let dots = pixels_where(&set.shoot(), is_dot);
        let samples: Vec<_> =
            (0..20).map(|n| set.pixel_of(at(1.0 - 0.1 * n as f32, 0.0, 0.0))).collect();
        let touch = |a: &[_], b: &[Vector2<f32>]| {
            a.iter().all(|a| b.iter().any(|b| b.metric_distance(a) < 3.0))
        };
        assert!(touch(&dots, &samples) && touch(&samples, &dots));
    });
}

#[test]
fn a_passenger_squishes_the_plants_on_a_ship_as_on_land() {
    on_set(|set| {
        look_level(set);
        let mut tuft = upright(0.125, 500, 1.6);
        (*tuft.shape, *tuft.width) = (PlantShape::Triangle, MinMax::new(0.3, 0.3));
        *tuft.squish.mode = SquishMode::History;
        let ship = set.add(at(0.0, 0.0, 10.0), tuft);
        let aboard = [post(set, 0.7, 0.2), set.add(at(0.3, 0.0, 0.0), presser(1.0))];
        aboard.into_iter().for_each(|node| set.graph().link_nodes(node, ship));
        set.settle();
        set.walk(ship, at(0.0, 0.0, 0.0), 1.0, 20.0);
        let tops = [0.0, 0.7].map(|x| top_at(set, x));
        assert!(tops.iter().all(|top| (top - 0.85).abs() < 0.04), "{tops:?}");

        let grass = set.grass().handle();
        set.graph()[grass].set_enabled(false);
        assert!(top_at(set, 0.7) > 1.55);
    });
}

#[test]
fn a_bush_in_a_static_batch_is_drawn_once_and_says_why_it_cannot_squish() {
    use fyrox::scene::mesh::{BatchingMode, Mesh};
    on_set(|set| {
        let log = Warnings::listen();
        let batch = props::block(set.graph(), "Batch", at(0.0, 0.0, 0.0), at(0.01, 0.01, 0.01));
        set.graph()[batch].cast_mut::<Mesh>().unwrap().set_batching_mode(BatchingMode::Static);
        let bush = props::block(set.graph(), "Bush", at(0.0, 0.0, 0.0), at(1.0, 2.0, 1.0));
        set.graph().link_nodes(bush, batch);
        set.graph()[bush].add_script(Squishable::default());
        set.look(at(0.0, 1.0, -4.0), at(0.0, 0.5, 0.0));
        set.shoot();
        let draws = set.draw().unwrap();
        set.add(at(0.0, 0.0, 0.0), actor_of(1.0));
        set.run(0.5);
        assert_eq!((set.draw().unwrap(), log.about("static batch of \"Batch\"").len()), (draws, 1));
    });
}
