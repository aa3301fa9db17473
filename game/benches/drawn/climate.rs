//! What a running year and a fire add, on the level of 30 species and on a plain.

use crate::level::{eye, level, load, on_ground, report, trees, undergrowth, undrawn_studio};
use fyrox_grass::{Cut, GrassClimate};
use grass_lab::{props, testing::*, Studio};

fn year(studio: &mut Studio) {
    let mut scene = level(&[trees(0..20), undergrowth(studio)].concat(), 1);
    let node = props::scripted(&mut scene.graph, "Climate", eye(), GrassClimate::default());
    scene.graph[node].set_enabled(false);
    load(studio, scene);
    report(studio, "The level with no climate", |_| ());
    studio.graph()[node].set_enabled(true);
    report(studio, "At midsummer", |_| ());
    let built = studio.grass().stats().chunks_built;
    let set_year = |studio: &mut Studio, year: f32| {
        let climate = studio.script::<GrassClimate>(node);
        (*climate.year, *climate.snow, *climate.rain) = (year, 1.0 - year, year);
    };
    let step = |it: &mut Studio| {
        let year = *it.script::<GrassClimate>(node).year;
        set_year(it, (year + 0.004).fract());
    };
    report(studio, "With its year, snow and rain changing", step);
    let added = studio.added_ms(1000, |it, is_on| _ = is_on.then(|| step(it)));
    let made = studio.grass().stats().chunks_built - built;
    println!("    A change adds {added:.2} ms to a frame, and makes {made} chunks");
    *studio.script(node) = GrassClimate::default();
    // The rain dries off.
    studio.update(0.0);
    studio.grass_mut().advance(120.0).unwrap();
    front(studio, "A front on the level", |along| on_ground(eye().x + along, eye().z + 25.0, 0.0));
}

/// Lights a line of 500 m, which burns on both sides.
fn front(
    studio: &mut Studio,
    name: &str,
    point: impl Fn(f32) -> fyrox::core::algebra::Vector3<f32>,
) {
    (-250..250)
        .for_each(|it| _ = studio.grass_mut().ignite(Cut::circle(point(it as f32), 1.0)).unwrap());
    studio.run(10.0);
    let steps = (0..200).map(|_| {
        studio.timed_frame();
        studio.grass().stats().stage_times().find(|it| it.0 == "fire").unwrap().1.as_secs_f64()
            * 1e3
    });
    let (mean, worst) =
        steps.fold((0.0, 0.0), |(mean, worst), it| (mean + it / 200.0, it.max(worst)));
    let grass = studio.grass();
    println!(
        "  {name}: {mean:.2} ms an update, and at worst {worst:.2}, with {:.0} m² burning of {:.0}",
        grass.burning_area(),
        grass.burnt_area()
    );
    report(studio, "  With its picture", |_| ());
}

fn plain(studio: &mut Studio) {
    for hectares in [0u8, 10, 100] {
        let (mut scene, mut grass, mut climate) =
            (fyrox::scene::Scene::new(), field(1500.0, 1_000_000_000), GrassClimate::default());
        (*grass.cutting.regrows, *climate.fire_reach) = (false, 0.0);
        props::scripted(&mut scene.graph, "Plain", at(0.0, 0.0, 0.0), grass);
        let node = props::scripted(&mut scene.graph, "Climate", at(0.0, 0.0, 0.0), climate);
        props::sun(&mut scene.graph);
        props::camera(&mut scene.graph, at(0.0, 1.7, -25.0), at(0.0, 0.0, 0.0));
        load(studio, scene);
        if hectares == 0 {
            report(studio, "A plain with no fire", |_| ());
            continue;
        }
        for patch in 0..u16::from(hectares) * 4 {
            let centre =
                at(f32::from(patch % 20) * 60.0 - 600.0, 0.0, f32::from(patch / 20) * 60.0 + 120.0);
            studio.grass_mut().ignite(Cut::circle(centre, 28.2)).unwrap();
        }
        *studio.script::<GrassClimate>(node).fire_reach = 80.0;
        studio.update(30.0);
        front(studio, &format!("A front beside {hectares} burnt hectares"), |along| {
            at(along, 0.0, 0.0)
        });
    }
}

pub fn main() {
    let Some(mut studio) = undrawn_studio("Seasons and fire") else { return };
    year(&mut studio);
    plain(&mut studio);
}
