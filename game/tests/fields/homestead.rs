//! A level with a lawn, a crop, trees and bushes, and ways to compare two copies of it.

use fyrox::core::{
    algebra::{Vector2, Vector3},
    pool::Handle,
};
use fyrox::scene::{node::Node, Scene};
use fyrox_grass::*;
use grass_lab::{props, testing::*, Studio};

pub const LEVEL: &str = r#"(count: 0, span: 40, species: [
    (name: "Grass", density: 20, cutting: (regrow_time: 400)),
    (name: "Wheat", density: 30, shape: Cards, texture: "Grass Wheat", height: (1, 1), cutting: (regrows: false),
        farming: (is_wild: false, ripen_time: 100, stages: 5, seedling_size: 0.2)),
    (name: "Oak", density: 0.02, spacing: 5, shape: Mesh, model: "Grass Oak Model", stump: "Grass Stump Model",
        farming: (returns: true, return_time: 1000, ripen_time: 2000)),
    (name: "Birch", density: 0.01, spacing: 3, shape: Mesh, model: "Grass Birch Model"),
    (name: "Hazel", density: 0.02, shape: Mesh, model: "Grass Bush Model", young_models: ["Grass Fern Model"],
        cutting: (regrow_time: 300), farming: (ripen_time: 60, stages: 4)),
    (name: "Cabbage", density: 1, shape: Mesh, model: "Grass Fern Model", cutting: (regrows: false),
        farming: (is_wild: false, ripen_time: 50)),
])"#;

pub fn field_from(studio: &Studio, preset: &str) -> GrassField {
    GrassPreset::from_ron(preset).unwrap().to_field(&studio.engine.resource_manager).unwrap()
}

/// `build` adds its other nodes, which come before the field.
pub fn homestead_with(build: impl FnOnce(&mut Scene, &mut GrassField)) -> (Studio, Handle<Node>) {
    let (mut studio, mut scene) = (Studio::headless().unwrap(), Scene::new());
    let mut field = field_from(&studio, LEVEL);
    build(&mut scene, &mut field);
    let node = props::scripted(&mut scene.graph, "Homestead", at(0.0, 0.0, 0.0), field);
    studio.show(scene);
    studio.settle();
    (studio, node)
}

pub fn homestead() -> (Studio, Handle<Node>) {
    homestead_with(|_, _| ())
}

pub fn id(name: &str) -> SpeciesId {
    Species::named(name).id()
}

pub fn on(x: f32, z: f32) -> Vector3<f32> {
    at(x, 0.0, z)
}

pub fn square(x: f32, z: f32, reach: f32) -> GroundRect {
    GroundRect::around(Vector2::new(x, z), reach)
}

/// The nearest to the origin first.
pub fn named(studio: &Studio, name: &str) -> Vec<ModelPlant> {
    let mut plants = studio.grass().plants_near(on(0.0, 0.0), 100.0).unwrap();
    plants.retain(|it| it.name == name);
    plants
}

pub fn sample_of(studio: &Studio, name: &str, x: f32, z: f32) -> GrassSample {
    let all = studio.grass().sample_species(on(x, z));
    all.into_iter().find(|it| it.name == name).map(|it| it.sample).unwrap_or_default()
}

/// All that a game can ask of an area, with no handles, to the centimetre.
pub fn look_in(studio: &mut Studio, rect: GroundRect) -> Vec<String> {
    studio.settle();
    let (grass, centre) = (studio.grass(), (rect.min + rect.max) / 2.0);
    let is_in = |it: Vector3<f32>| rect.min <= it.xz() && it.xz() < rect.max;
    let (middle, radius) = (on(centre.x, centre.y), (rect.max - centre).norm());
    let plants = grass.plants_near(middle, radius).unwrap().into_iter().filter(|it| is_in(it.root));
    let plants = plants.map(|it| {
        format!(
            "{} {:.2?} {:.2} {:.2} {:?}",
            it.name,
            it.root,
            it.placement.height,
            it.cut,
            grass.plant_value(it.field, it.id, "health")
        )
    });
    let crops =
        grass.crops_near(middle, radius).unwrap().into_iter().filter(|it| is_in(it.position));
    let points = (0..120 * 120).map(|it| {
        rect.min
            + (rect.max - rect.min)
                .component_mul(&Vector2::new((it % 120) as f32, (it / 120) as f32))
                / 120.0
    });
    let samples = points.map(|it| format!("{it:?} {:.2?}", grass.sample(on(it.x, it.y))));
    plants
        .chain(crops.map(|it| format!("{:?} {:.0} {}", it.id, it.age, it.rate)))
        .chain(samples)
        .collect()
}

pub fn look(studio: &mut Studio) -> Vec<String> {
    look_in(studio, square(0.0, 0.0, 24.0))
}

#[track_caller]
pub fn assert_alike(one: &[String], other: &[String]) {
    assert_eq!(one.iter().zip(other).find(|(a, b)| a != b), None);
    assert_eq!(one.len(), other.len());
}

/// Does one of everything that lasts.
pub fn play(studio: &mut Studio, node: Handle<Node>) {
    let [oaks, birches, hazels] = ["Oak", "Birch", "Hazel"].map(|it| named(studio, it));
    let grass = studio.grass_mut();
    let plot = [on(2.0, 2.0), on(8.0, 2.0), on(8.0, 6.0), on(2.0, 6.0)];
    grass.sow(node, id("Wheat"), &Sowing::polygon(plot)).unwrap();
    grass.remove_plant(node, oaks[0].id).unwrap();
    grass.advance(1200.0).unwrap();
    grass.cut(Cut::circle(on(6.0, 4.0), 3.0)).unwrap();
    grass.advance(340.0).unwrap();
    grass.sow(node, id("Wheat"), &Sowing::circle(on(7.0, 4.0), 1.0)).unwrap();
    let row = grass.sow(node, id("Cabbage"), &Sowing::row(on(-9.0, -3.0), on(-2.0, -3.0))).unwrap();
    grass.set_crop_rate(node, row[1], 0.25).unwrap();
    grass.sow(node, id("Hazel"), &Sowing::point(on(-5.0, 5.0))).unwrap();
    grass.remove_plant(node, oaks[1].id).unwrap();
    grass.remove_plant(node, birches[0].id).unwrap();
    grass.set_plant_value(node, oaks[2].id, "health", Some(0.4)).unwrap();
    grass.cut(Cut::circle(hazels[0].root, 1.0)).unwrap();
    stroke(studio.field(node), hard(BrushTool::Erase, 3.0), &[[-12.0, 10.0], [-4.0, 12.0]]);
    stroke(studio.field(node), hard(BrushTool::Height, 4.0), &[[12.0, -10.0]]);
    studio
        .field(node)
        .plants
        .place(id("Birch"), PlantPlacement::new(Vector2::new(15.0, 15.0), 3.0))
        .unwrap();
    studio.field(node).plants.delete(oaks[3].id).unwrap();
    studio.settle();
    studio.update(26.0);
}
