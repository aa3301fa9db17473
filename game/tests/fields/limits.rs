//! Values that no inspector should allow, and that files and code can still hold.

use fyrox::core::algebra::Vector2;
use fyrox_grass::{GrassActor, GrassField, GrassWind, MinMax, PlantShape};
use grass_lab::{testing::*, Studio};

#[test]
fn a_bad_number_is_named_with_the_value_used() {
    type Edit = fn(&mut GrassField);
    let cases: [(Edit, &str); 8] = [
        (|f| *f.span = 0.0, "span is 0, but must be from 0.125 to 8192. Using 0.125."),
        (|f| *f.span = -3.0, "span is -3, but must be from 0.125 to 8192. Using 0.125."),
        (|f| *f.span = f32::NAN, "span is NaN, but must be from 0.125 to 8192. Using 10."),
        (|f| *f.count = 0, "count is 0, so nothing grows."),
        (|f| *f.count = 4_000_000_000, "count is 4000000000, but must be from 0 to 2000000000"),
        (|f| *f.count = 1_000_000, "over 10000 plants a m². Using 160000."),
        (
            |f| *f.height = MinMax::new(0.9, 0.2),
            "height has its min (0.9) above its max (0.2). Using 0.2 to 0.9.",
        ),
        (|f| *f.growth.clump_size = f32::INFINITY, "growth.clump_size is inf"),
    ];
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(2.0, 300));
    for (edit, message) in cases {
        *studio.field(node) = field(2.0, 300);
        assert_eq!(studio.warnings(node), "");
        edit(studio.field(node));
        let warnings = studio.warnings(node);
        assert!(warnings.contains(message), "{warnings}");
        assert!(studio.blades(node).iter().all(|b| (b.root.sum() + b.height).is_finite()));
    }
}

#[test]
fn a_warning_names_its_node_and_is_logged_once() {
    in_own_project(|| {
        let (mut studio, log) = (Studio::empty(), Warnings::listen());
        let (mut actor, mut wind) = (GrassActor::default(), GrassWind::default());
        *actor.radius = -1.0;
        *wind.direction = Vector2::new(f32::NAN, 0.0);
        studio.add(at(0.0, 0.0, 0.0), field(f32::NAN, 10));
        studio.add(at(0.0, 0.0, 0.0), actor);
        studio.add(at(0.0, 0.0, 0.0), wind);
        studio.run(0.5);
        let lines = log.about("Grass");
        let expected = [
            "Grass field \"Test\": span is NaN",
            "Grass actor \"Test\": radius is -1",
            "Grass wind \"Test\": direction.x is NaN",
        ];
        assert_eq!(lines.len(), 3, "{lines:?}");
        assert!(lines.iter().zip(expected).all(|(line, text)| line.contains(text)), "{lines:?}");
    });
}

#[test]
fn a_shape_without_its_texture_or_model_says_what_to_pick() {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(2.0, 10));
    for (shape, advice) in [(PlantShape::Cards, "under Texture"), (PlantShape::Mesh, "under Model")]
    {
        *studio.field(node).shape = shape;
        assert!(studio.warnings(node).contains(advice));
    }
}

#[test]
fn a_field_at_nan_says_so_and_a_look_at_a_star_gives_a_number() {
    let (mut studio, node) = crate::stage::meadow();
    let eye = at(0.0, 0.2, 0.0);
    let near = studio.grass().sight_blocked(eye, at(30.0, 0.2, 0.0));
    for (star, blocked) in
        [(at(1e30, 0.2, 0.0), near), (at(0.0, 1e30, 0.0), 0.0), (at(f32::NAN, 0.0, 0.0), 0.0)]
    {
        let both_ways = [(eye, star), (star, eye)].map(|(a, b)| studio.grass().sight_blocked(a, b));
        assert!(both_ways.iter().all(|it| (it - blocked).abs() < 0.3), "{star} {both_ways:?}");
    }
    studio.place(node, at(f32::NAN, 0.0, 0.0));
    assert!(studio.warnings(node).contains("not a number"));
}
