//! The picture of one wood through the year.

use super::{photograph, save_sheet};
use fyrox::scene::Scene;
use fyrox_grass::{Cut, GrassClimate, GrassPreset};
use grass_lab::{
    props,
    testing::{at, field},
    Studio,
};
use std::error::Error;

/// Each is a year, its snow, and whether a fire burns.
const SHOTS: [(f32, f32, bool); 4] =
    [(0.33, 0.0, false), (0.82, 0.0, false), (0.0, 0.8, false), (0.6, 0.0, true)];

pub fn film(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let (_, wood) = GrassPreset::built_in_biomes().find(|it| it.0 == "Wood").ok_or("no wood")?;
    let mut pictures = Vec::new();
    for (year, snow, burns) in SHOTS {
        let (mut scene, mut field, mut climate, origin) =
            (Scene::new(), field(300.0, 0), GrassClimate::default(), at(0.0, 0.0, 0.0));
        wood.apply_to(&mut field, &studio.engine.resource_manager)?;
        field.species.iter_mut().filter(|it| *it.spacing > 2.0).for_each(|it| *it.density /= 4.0);
        (*climate.year, *climate.snow) = (year, snow);
        props::ground(&mut scene.graph, origin, 300.0, "#2F5220".parse().map_err(|_| "no colour")?);
        props::scripted(&mut scene.graph, "Field", origin, field);
        props::scripted(&mut scene.graph, "Climate", origin, climate);
        props::sun(&mut scene.graph);
        props::camera(&mut scene.graph, at(21.0, 2.2, 34.0), at(10.0, 3.5, 12.0));
        studio.show(scene);
        studio.settle();
        if burns {
            studio.grass_mut().ignite(Cut::circle(at(11.0, 0.0, 21.0), 2.0))?;
        }
        studio.run(10.0);
        pictures.push(photograph(studio, 640)?);
    }
    save_sheet(&pictures, 2, "seasons")
}
