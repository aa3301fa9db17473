//! What far shadows, far cover and an atmosphere add to the level of 30 species.

use crate::level::{eye, level, load, move_eye, report, trees, undergrowth};
use fyrox::scene::Scene;
use fyrox_grass::{GrassAtmosphere, GrassQuality, Species};
use grass_lab::{props, testing::*, Studio};

/// Without, the trees' shadows end just short of where they would become far ones. The engine's cascades then
/// have fewer trees too, so the difference is a little overstated.
fn level_with(species: &[Species], is_on: bool) -> Scene {
    let mut species = species.to_vec();
    for own in species.iter_mut().filter(|_| !is_on) {
        *own.detail.far_cover = false;
        if own.is_model() {
            *own.detail.shadow_distance = own.detail.shadow_distance.min(21.5 / own.height.max);
        }
    }
    let mut scene = level(&species, 1);
    if is_on {
        props::scripted(&mut scene.graph, "Atmosphere", eye(), GrassAtmosphere::default());
    }
    scene
}

pub fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let mut studio = Studio::open([1920, 1080]).unwrap();
    studio.set_quality(true).unwrap();
    let species = [trees(0..20), undergrowth(&studio)].concat();
    println!("The horizon. {}", if is_drawn() { "Drawn" } else { "CPU alone" });
    for (name, is_on) in [("Without", false), ("With", true)] {
        if is_drawn() {
            studio.show(level_with(&species, is_on));
            studio.timed_frame();
            println!("  {name}: {:.0} ms", studio.added_ms(5, Studio::switch_grass));
        } else {
            studio.scatter_budget = GrassQuality::default().scatter_budget;
            load(&mut studio, level_with(&species, is_on));
            report(&mut studio, name, |_| ());
            report(&mut studio, "  Running at 6 m/s", |it| move_eye(it, 0.1, 0.0));
        }
    }
    if is_drawn() {
        run_again_undrawn();
    }
}
