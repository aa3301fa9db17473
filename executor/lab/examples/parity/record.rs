//! The files that every platform must make alike: pictures, the plants of the frozen fixtures, and a state.

use crate::shots;
use fyrox::{core::algebra::Vector3, graph::SceneGraph, scene::Scene};
use fyrox_grass::{Cut, FieldId, Foliage2d, GrassError, Sowing, StateScope};
use grass_lab::{testing::*, Studio};
use image::ImageFormat;
use std::io::Cursor;

pub const SIZE: [u32; 2] = [320, 240];

/// From the folder `fixtures`, with the second format's biome in `data`.
const FIXTURES: [&str; 7] = [
    "format-1/scene",
    "format-1/save-game",
    "format-2/scene",
    "format-2/save-game",
    "format-2/wood",
    "format-2/wood-save-game",
    "format-2/anywhere-save-game",
];

/// A line for each plant: its root, width and height, or for a model its heading and height.
fn plants(studio: &mut Studio) -> String {
    let (graph, mut text) = (&studio.scene().graph, String::new());
    let mut add = |root: Vector3<f32>, a: f32, b: f32| {
        text += &format!("{} {} {} {a} {b}\n", root.x, root.y, root.z)
    };
    for field in FieldId::all(graph).filter_map(|id| studio.grass().field(id)) {
        field.for_each_blade(|it| add(it.root, it.width, it.height));
    }
    for (node, _) in graph.pair_iter().filter(|(_, node)| node.has_script::<Foliage2d>()) {
        plants_of(graph, node).iter().for_each(|it| add(it.root.push(0.0), it.width, it.height));
    }
    let models = studio.grass().plants_near(Vector3::zeros(), 50.0).unwrap();
    models.iter().for_each(|it| add(it.root, it.placement.heading, it.placement.height));
    text
}

/// The state, and then its checksum, after some play in the scene that is showing.
fn played(studio: &mut Studio) -> Result<Vec<u8>, GrassError> {
    let grass = studio.grass_mut();
    for (tree, step) in grass.plants_near(Vector3::zeros(), 50.0)?.iter().zip(0..40) {
        let facing = at(step as f32 - 19.5, 0.0, 7.0);
        grass.cut(Cut::arc(tree.root, 1.8, facing, 140.0))?;
        grass.sow(tree.field, tree.id.species(), &Sowing::circle(tree.root + facing, 3.0))?;
        grass.remove_plant(tree.field, tree.id).ok();
        grass.advance(7.3)?;
    }
    grass.ignite(Cut::circle(Vector3::zeros(), 8.0))?;
    grass.advance(20.0)?;
    assert!(grass.burnt_area() > 0.0);
    let checksum = grass.checksum(None)?.to_le_bytes();
    Ok([&grass.state(StateScope::Scene)?.to_bytes()[..], &checksum].concat())
}

pub async fn all(studio: &mut Studio) -> Result<Vec<(String, Vec<u8>)>, String> {
    let mut files = Vec::new();
    for fixture in FIXTURES {
        let scene = studio.read(format!("fixtures/{fixture}.rgs").as_ref()).await?;
        studio.show(scene);
        studio.settle();
        files.push((format!("{}.txt", fixture.replace('/', "-")), plants(studio).into()));
        if fixture.ends_with("wood") {
            files.push(("played.state".into(), played(studio).map_err(|it| it.to_string())?));
        }
    }
    studio.set_quality(true)?;
    for (name, stage) in shots::all() {
        studio.show(Scene::new());
        stage(studio);
        studio.settle();
        studio.draw()?;
        let mut png = Cursor::new(Vec::new());
        studio.picture(None)?.write_to(&mut png, ImageFormat::Png).map_err(|it| it.to_string())?;
        files.push((format!("{}.png", name.to_lowercase().replace(' ', "-")), png.into_inner()));
    }
    Ok(files)
}
