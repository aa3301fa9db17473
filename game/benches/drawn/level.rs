//! A whole level: 20 species of tree and ten of undergrowth on 16 km² of hills, at 1920 × 1080 with the
//! engine's high preset. All times are of the CPU alone.

use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        light::{point::PointLightBuilder, BaseLightBuilder},
        node::Node,
        probe::ReflectionProbeBuilder,
        transform::TransformBuilder,
        Scene,
    },
};
use fyrox_grass::{BrushTool, GrassField, GrassPreset, GrassQuality, GrassStats, Species};
use grass_lab::{median, models::*, props, testing::*, Studio};
use std::{
    thread,
    time::{Duration, Instant},
};

pub const SPAN: f32 = 2000.0;
const FRAME: Duration = Duration::from_micros(16_667);
const PAIRS: usize = 401;

fn height_at(x: f32, z: f32) -> f32 {
    40.0 * (x / 310.0).sin() * (z / 270.0).cos() + 6.0 * (x / 47.0 + z / 61.0).sin()
}

pub fn on_ground(x: f32, z: f32, above: f32) -> Vector3<f32> {
    at(x, height_at(x, z) + above, z)
}

pub fn eye() -> Vector3<f32> {
    on_ground(400.0, -1700.0, 1.7)
}

/// Each is a model of its own, with four variants of about 1,200 vertices.
pub fn trees(numbers: std::ops::Range<u32>) -> Vec<Species> {
    let species = |number: u32| {
        let model = model_of(|graph| {
            for variant in 0..4 {
                let height = 9.0 + (number % 20) as f32 * 0.25 + variant as f32 * 0.4;
                tree(graph, at(25.0 * variant as f32, 0.0, 0.0), height, 270 + number + variant);
            }
        });
        let mut species = Species::named(&format!("Tree {number}"));
        species.grow_model(model).unwrap();
        *species.density = 0.0015;
        species
    };
    numbers.map(species).collect()
}

pub fn biome(studio: &Studio, name: &str) -> Vec<Species> {
    let (_, preset) = GrassPreset::built_in_biomes().into_iter().find(|it| it.0 == name).unwrap();
    preset.to_field(&studio.engine.resource_manager).unwrap().all_species()
}

pub fn undergrowth(studio: &Studio) -> Vec<Species> {
    [&biome(studio, "Wood")[3..], &biome(studio, "Wildflower meadow")].concat()
}

fn add_field(scene: &mut Scene, centre: Vector3<f32>, mut field: GrassField) -> Handle<Node> {
    *field.surfaces = vec![scene.graph.find_by_name_from_root("Terrain").unwrap().0];
    props::scripted(&mut scene.graph, "Field", centre, field)
}

/// The terrain, as `across` by `across` fields.
pub fn level(species: &[Species], across: u32) -> Scene {
    let (mut scene, span) = (Scene::new(), SPAN / across as f32);
    let terrain = props::terrain(&mut scene.graph, SPAN, 512);
    props::sculpt(&mut scene.graph[terrain], height_at);
    for index in 0..across * across {
        let [x, z] = [index % across, index / across].map(|it| (2 * it + 1) as f32 * span - SPAN);
        let mut field = field_of(span, species.to_vec());
        // The level has all the trees that its densities give.
        (*field.seed, *field.rules.spaces_species) = (index, false);
        add_field(&mut scene, at(x, 0.0, z), field);
    }
    props::sun(&mut scene.graph);
    let camera = props::camera(&mut scene.graph, eye(), eye() + at(-0.2, 0.0, 1.0));
    scene.graph[camera].set_name("Eye");
    scene
}

/// Plays at up to 60 frames a second until the picture is whole. Returns the seconds that took, and the worst
/// frame's milliseconds.
pub fn play_until_whole(studio: &mut Studio) -> (f64, f64) {
    play_until(studio, |it| it.chunks_waiting == 0)
}

pub fn play_until(studio: &mut Studio, is_done: impl Fn(&GrassStats) -> bool) -> (f64, f64) {
    let (start, mut worst) = (Instant::now(), 0f64);
    for frame in 0.. {
        let next = Instant::now() + FRAME;
        worst = worst.max(studio.timed_frame());
        let stats = studio.grass().stats();
        if frame > 1 && is_done(&stats) || start.elapsed().as_secs() > 30 {
            break;
        }
        thread::sleep(next.saturating_duration_since(Instant::now()));
    }
    (start.elapsed().as_secs_f64(), worst)
}

/// Returns the seconds until its picture is whole.
pub fn load(studio: &mut Studio, scene: Scene) -> f64 {
    let start = Instant::now();
    studio.show(scene);
    play_until_whole(studio);
    start.elapsed().as_secs_f64()
}

/// Prints what the grass adds to a frame, once far fields have gone idle. `step` comes before each frame
/// with grass.
pub fn report(studio: &mut Studio, name: &str, step: impl Fn(&mut Studio)) -> f64 {
    (0..300).for_each(|_| _ = studio.timed_frame());
    let mut frame = |is_on: bool| {
        is_on.then(|| step(studio));
        studio.switch_grass(is_on);
        studio.timed_frame()
    };
    let pairs: Vec<_> = (0..PAIRS).map(|_| -frame(false) + frame(true)).collect();

    let (mean, stats) = (pairs.iter().sum::<f64>() / PAIRS as f64, studio.grass().stats());
    let (added, draws, megabytes) = (median(pairs), stats.draw_calls, stats.bytes as f64 / 1e6);
    println!("  {name}: {added:.2} ms ({mean:.2} on average), {draws} draws, {megabytes:.0} MB");

    added
}

pub fn move_eye(studio: &mut Studio, metres: f32, degrees: f32) {
    let camera = studio.named("Eye");
    let transform = studio.graph()[camera].local_transform_mut();
    let turn =
        fyrox::core::algebra::UnitQuaternion::from_euler_angles(0.0, degrees.to_radians(), 0.0);
    let (place, rotation) = (**transform.position(), turn * **transform.rotation());
    transform.set_position(on_ground(place.x, place.z + metres, 1.7)).set_rotation(rotation);
}

fn add_lamps(studio: &mut Studio) -> Vec<Handle<Node>> {
    let lamp = |number: u32| {
        let [x, z] = [(number % 2) as f32 * 8.0 - 5.0, 5.0 + (number / 2) as f32 * 6.0];
        let place = on_ground(eye().x + x, eye().z + z, 3.0);
        let transform = TransformBuilder::new().with_local_position(place).build();
        let light = BaseLightBuilder::new(BaseBuilder::new().with_local_transform(transform));
        PointLightBuilder::new(light).with_radius(10.0).build(studio.graph()).to_base()
    };
    (0..6).map(lamp).collect()
}

fn in_play(studio: &mut Studio, name: &str, change: impl FnOnce(&mut Studio)) {
    change(studio);
    let (seconds, worst) = play_until_whole(studio);
    println!("  {name}: whole after {seconds:.1} s, and the worst frame takes {worst:.0} ms");
}

fn play_level(studio: &mut Studio) {
    let species = [trees(0..20), undergrowth(studio)].concat();
    println!("  The level is whole after {:.1} s", load(studio, level(&species, 1)));
    println!("  Loaded again, after {:.1} s", load(studio, level(&species, 1)));
    let added = report(studio, "The level", |_| ());
    let lamps = add_lamps(studio);
    println!("    That is {:.1} times", report(studio, "With six lamps", |_| ()) / added);
    lamps.into_iter().for_each(|it| studio.graph().remove_node(it));

    let field = studio.named("Field");
    studio.graph()[field].set_enabled(false);
    (0..5).for_each(|_| _ = studio.timed_frame());
    in_play(studio, "Shown again", |it| _ = it.graph()[field].set_enabled(true));
    in_play(studio, "A first tint", |it| {
        stroke(it.field(field), hard(BrushTool::Tint, 4.0), &[[eye().x, eye().z + 6.0]]);
    });
    let newcomers = field_of(200.0, trees(20..30));
    in_play(studio, "Ten new models", |it| _ = add_field(it.scene_mut(), eye(), newcomers));
    studio.graph().remove_node(field);
    let place = TransformBuilder::new().with_local_position(eye()).build();
    let probe = ReflectionProbeBuilder::new(BaseBuilder::new().with_local_transform(place));
    load(studio, level(&species, 1));
    in_play(studio, "A probe", |it| _ = probe.build(it.graph()));

    load(studio, level(&species, 1));
    report(studio, "Running at 6 m/s", |it| move_eye(it, 0.1, 0.0));
    report(studio, "Turning at 90°/s", |it| move_eye(it, 0.0, 1.5));
}

fn play_wood(studio: &mut Studio) {
    let wood = biome(studio, "Wood");
    println!("  The Wood is whole after {:.1} s", load(studio, level(&wood, 1)));
    let one = report(studio, "The Wood as one field", |_| ());
    load(studio, level(&wood, 16));
    println!("    That is {:.1} times", report(studio, "As 256 fields", |_| ()) / one);
}

/// `None` in a process that draws, which has then run one that does not.
pub fn undrawn_studio(title: &str) -> Option<Studio> {
    if is_drawn() {
        run_again_undrawn();
        return None;
    }
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    println!("{title}. CPU alone");
    let mut studio = Studio::open([1920, 1080]).unwrap();
    studio.set_quality(true).unwrap();
    studio.scatter_budget = GrassQuality::default().scatter_budget;
    Some(studio)
}

pub fn main() {
    let Some(mut studio) = undrawn_studio("A level") else { return };
    play_level(&mut studio);
    play_wood(&mut studio);
}
