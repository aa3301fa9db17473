//! The pictures of the generated plants, of their biomes, and of ivy.

use super::{photograph, save_sheet};
use fyrox::{core::color::Color, graph::SceneGraph, scene::Scene};
use fyrox_grass::{
    editing::{built_in_plants, PlantFile},
    GrassIvy, GrassPreset, PlantFilter, PlantPlacement,
};
use grass_lab::{
    models::{field_of, species_of},
    props,
    testing::{at, field},
    Studio,
};
use image::imageops;
use std::{cmp::Reverse, error::Error};

const TURF: Color = Color::opaque(96, 124, 58);

/// Whether any species of a biome has a model that is no prop.
pub fn has_trees(biome: &GrassPreset) -> bool {
    built_in_plants().iter().any(|it| biome.to_ron().contains(&format!("Grass {} Model", it.0)))
}

/// Each plant fills a square.
pub fn film_library(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let mut pictures = Vec::new();
    for (_, model, _) in built_in_plants() {
        let design = PlantFile::design_of(&model).ok_or("not generated")?;
        let (mut scene, mut species, origin) = (Scene::new(), species_of(model), at(0.0, 0.0, 0.0));
        (*species.density, *species.detail.full_distance) = (0.0, 500.0);
        (*species.sway_yaw, *species.sway_pitch) = Default::default();
        let (id, mut field) = (species.id(), field_of(20.0, [species]));
        field.plants.place(id, PlantPlacement::new(Default::default(), design.height))?;
        props::ground(&mut scene.graph, origin, 900.0, TURF);
        props::scripted(&mut scene.graph, "Field", origin, field);
        props::sun(&mut scene.graph);
        let (size, middle) =
            (design.height * design.spread.max(1.0), at(0.0, 0.5 * design.height, 0.0));
        let camera = props::camera(&mut scene.graph, middle + at(0.5, 0.0, 2.0) * size, middle);
        scene.graph[camera].as_camera_mut().set_projection(props::perspective(33.0));
        studio.show(scene);
        pictures.push(imageops::crop_imm(&photograph(studio, 368)?, 80, 0, 207, 207).to_image());
    }
    save_sheet(&pictures, 8, "library")
}

pub fn film_climates(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let mut pictures = Vec::new();
    for (_, biome) in GrassPreset::built_in_biomes().filter(|it| has_trees(&it.1)) {
        let (mut scene, mut field, origin) = (Scene::new(), field(600.0, 0), at(0.0, 0.0, 0.0));
        biome.apply_to(&mut field, &studio.engine.resource_manager)?;
        let grass = field.all_species().into_iter().find(|it| !it.is_model()).ok_or("no grass")?;
        props::ground(&mut scene.graph, origin, 600.0, *grass.colors.root);
        props::scripted(&mut scene.graph, "Field", origin, field);
        props::sun(&mut scene.graph);
        studio.show(scene);
        studio.settle();
        // The place with the fewest trees just before it, and the most a little further on.
        let trees = |place, radius| {
            studio
                .grass()
                .plants_matching(place, radius, &PlantFilter::solid())
                .map_or(0, |it| it.len())
        };
        let ahead = at(-0.45, 0.0, -0.9);
        let places = (0..400).map(|it| at(7.0 * (it % 20) as f32, 1.8, 7.0 * (it / 20) as f32));
        let eye = places
            .max_by_key(|it| {
                (Reverse(trees(it + ahead * 4.0, 7.0)), trees(it + ahead * 24.0, 12.0))
            })
            .unwrap_or(origin);
        props::camera(studio.graph(), eye, eye + ahead + at(0.0, 0.14, 0.0));
        pictures.push(photograph(studio, 640)?);
    }
    save_sheet(&pictures, 2, "climates")
}

/// A stroke along a wall, a click on a rock, and a stroke up an arch.
pub fn film_ivy(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let mut scene = Scene::new();
    let graph = &mut scene.graph;
    let wall = props::block(graph, "Wall", at(0.0, 1.3, 0.0), at(5.0, 2.6, 0.45));
    for (centre, size) in
        [(at(3.6, 1.05, 0.0), at(2.2, 0.5, 0.45)), (at(5.0, 0.0, 0.0), at(0.6, 2.6, 0.45))]
    {
        let part = props::block(graph, "Arch", centre, size);
        graph.link_nodes(part, wall);
    }
    let rock = props::ball(graph, at(-3.2, 0.3, 1.6), 0.9, 12);
    let along = (0..14).map(|it| at(0.2 * it as f32 - 2.2, -1.1 + 0.1 * it as f32, 0.25)).collect();
    let up = (0..12).map(|it| at(5.0, 0.2 * it as f32 - 1.2, 0.25));
    let up = up.chain((0..8).map(|it| at(4.8 - 0.2 * it as f32, 1.05, 0.25))).collect();
    for (node, strokes) in [(wall, vec![along, up]), (rock, vec![vec![at(0.3, -0.1, 0.88)]])] {
        let mut ivy = GrassIvy::default();
        ivy.strokes.0 = strokes;
        graph[node].add_script(ivy);
    }
    props::ground(graph, at(0.0, 0.0, 0.0), 200.0, TURF);
    props::sun(graph);
    props::camera(graph, at(2.2, 1.8, 5.6), at(0.9, 1.3, 0.0));
    studio.show(scene);
    save_sheet(&[photograph(studio, 896)?], 1, "ivy")
}
