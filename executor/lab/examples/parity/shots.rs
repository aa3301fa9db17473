//! A small scene for each kind of plant, and for each thing that can happen to one.

use fyrox::{core::color::Color, scene::dim2::collider::ColliderShape};
use fyrox_grass::{
    Cut, Foliage2d, GrassClimate, GrassPreset, GroundRipple, Impact, Ripple, Squishable,
};
use grass_lab::{props, testing::*, Studio};

type Stage = Box<dyn Fn(&mut Studio)>;

fn outdoors(studio: &mut Studio, height: f32) {
    on_ground(studio, height, 200.0);
}

fn on_ground(studio: &mut Studio, height: f32, size: f32) {
    let ground = props::ground(studio.graph(), at(0.0, 0.0, 0.0), size, Color::opaque(120, 90, 60));
    // SwiftShader rounds a large quad's corners enough for it to shade itself.
    studio.graph()[ground].set_cast_shadows(false);
    props::sun(studio.graph());
    props::camera(studio.graph(), at(0.0, height, -1.6 * height), at(0.0, 0.0, 0.0));
}

fn grow(studio: &mut Studio, preset: &GrassPreset, span: f32) {
    let mut field = preset.to_field(&studio.engine.resource_manager).unwrap();
    let density = field.density();
    *field.span = span;
    field.set_density(density);
    studio.add(at(0.0, 0.0, 0.0), field);
}

fn meadow(studio: &mut Studio) {
    outdoors(studio, 2.5);
    studio.add(at(0.0, 0.0, 0.0), field(6.0, 30_000));
}

fn trail(studio: &mut Studio) {
    meadow(studio);
    let actor = studio.add(at(-2.0, 0.0, -1.0), actor_of(0.9));
    studio.walk(actor, at(1.5, 0.0, 0.0), 1.0, 60.0);
}

fn cut(studio: &mut Studio) {
    meadow(studio);
    studio.grass_mut().cut(Cut::circle(at(0.0, 0.0, -0.5), 1.5)).unwrap();
    studio.run(0.2);
}

fn snow(studio: &mut Studio) {
    let mut climate = GrassClimate::default();
    (*climate.year, *climate.snow) = (0.0, 0.7);
    studio.add(at(0.0, 0.0, 0.0), climate);
    trail(studio);
}

fn fire(studio: &mut Studio) {
    meadow(studio);
    studio.settle();
    studio.grass_mut().ignite(Cut::circle(at(0.0, 0.0, -0.5), 0.5)).unwrap();
    studio.run(6.0);
}

fn ring(studio: &mut Studio) {
    meadow(studio);
    studio.grass_mut().impact(Impact::new(at(0.0, 0.0, 0.0), 4.0)).unwrap();
    studio.run(0.25);
}

fn squish(studio: &mut Studio) {
    // On a large quad, that rounding also moves the long edge of the bush's shadow by a pixel.
    on_ground(studio, 1.5, 3.0);
    let bush = props::ball(studio.graph(), at(0.0, 0.7, 0.0), 0.8, 24);
    studio.graph()[bush].add_script(Squishable::default());
    let actor = studio.add(at(2.0, 0.0, 0.0), actor_of(0.8));
    studio.walk(actor, at(0.1, 0.3, 0.0), 1.0, 60.0);
}

fn planet(studio: &mut Studio) {
    props::sun(studio.graph());
    props::camera(studio.graph(), at(3.0, 3.0, -4.0), at(0.0, 0.0, 0.0));
    let ball = props::ball(studio.graph(), at(0.0, 0.0, 0.0), 2.0, 24);
    studio.add(at(0.0, 0.0, 0.0), covering(ball, 150.0));
}

fn flat(studio: &mut Studio) {
    studio.scene_mut().set_skybox(None);
    studio.scene_mut().rendering_options.ambient_lighting_color = Color::WHITE;
    props::flat_camera(studio.graph(), 1.5);
}

fn strip(studio: &mut Studio) {
    flat(studio);
    props::ledge(studio.graph(), [0.0, -0.5], 0.0, ColliderShape::cuboid(9.0, 0.5));
    for stripe in 0..4 {
        props::sprite(
            studio.graph(),
            at(0.0, -0.1 - 0.3 * stripe as f32, 0.0),
            [9.0, 0.15],
            Color::ORANGE,
        );
    }
    studio.add(at(0.0, 0.0, 0.0), Foliage2d::strip(3.0, 80));
    let actor = studio.add(at(-2.0, 0.2, 0.0), actor_of(0.4));
    studio.walk(actor, at(0.0, 0.2, 0.0), 0.7, 60.0);
}

fn ripple(studio: &mut Studio) {
    strip(studio);
    studio.add(at(0.0, 0.0, 0.0), GroundRipple::default());
    studio.grass_mut().ripple(Ripple::new(at(0.0, 0.0, 0.0), 14.0)).unwrap();
    studio.run(0.15);
}

fn top_down(studio: &mut Studio) {
    flat(studio);
    studio.add(at(0.0, 0.0, 0.0), Foliage2d::top_down(3.0, 3.0, 10.0));
}

pub fn all() -> Vec<(&'static str, Stage)> {
    let plant = |(name, preset)| {
        // A wood is seen from afar, so that it has both meshes and impostors.
        let (height, span) = if name == "Wood" { (22.0, 150.0) } else { (1.3, 8.0) };
        let stage = move |studio: &mut Studio| {
            outdoors(studio, height);
            grow(studio, &preset, span);
            studio.run(0.5);
        };
        (name, Box::new(stage) as Stage)
    };
    let events = [
        ("untouched", meadow as fn(&mut Studio)),
        ("trail", trail),
        ("cut", cut),
        ("snow", snow),
        ("fire", fire),
        ("ring", ring),
        ("squish", squish),
        ("planet", planet),
        ("strip", strip),
        ("ripple", ripple),
        ("top-down", top_down),
    ];
    let plants = GrassPreset::built_in().chain(GrassPreset::built_in_biomes()).map(plant);
    plants.chain(events.map(|(name, stage)| (name, Box::new(stage) as Stage))).collect()
}
