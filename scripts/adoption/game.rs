//! Hot-reloaded code that works on the grass. Each version checks that the work of the earlier ones has lasted.

use fyrox::{
    core::{algebra::Vector3, reflect::prelude::*, visitor::prelude::*},
    graph::SceneGraph,
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::graph::Graph,
};
use fyrox_grass::{Cut, FireState, GrassClimate, GrassError, GrassScene, GrassState, StateScope};

pub use fyrox;

/// Frames between a version's work and its report.
const FRAMES: u32 = 30;

#[derive(Default, Visit, Reflect, Debug)]
#[reflect(non_cloneable)]
pub struct Game {
    /// The latest that has done its work.
    version: u32,
    frames: u32,
    plants_left: u32,
}

/// Where a version cuts, and where it burns.
fn places(version: u32) -> [Vector3<f32>; 2] {
    [-3.0, 3.0].map(|z| Vector3::new(1.5 * version as f32 - 2.0, 0.0, z))
}

fn model_plants(grass: &GrassScene) -> Result<u32, GrassError> {
    Ok(grass.plants_near(Vector3::zeros(), 100.0)?.len() as u32)
}

impl Game {
    fn work(&mut self, graph: &mut Graph) -> Result<(), GrassError> {
        let (node, _) = graph.find_by_name_from_root("Climate").unwrap();
        let climate = graph[node].try_get_script_mut::<GrassClimate>().unwrap();
        (*climate.year, *climate.fire_reach) = (0.4 + 0.1 * self.version as f32, 1.0);
        let (grass, [mown, lit]) = (GrassScene::find_mut(graph).unwrap(), places(self.version));
        grass.cut(Cut::circle(mown, 0.7))?;
        grass.ignite(Cut::circle(lit, 0.7))?;
        let before = model_plants(grass)?;
        let plant = grass.plants_near(Vector3::zeros(), 100.0)?.pop().unwrap();
        grass.remove_plant(plant.field, plant.id)?;
        let bytes = grass.state(StateScope::Scene)?.to_bytes();
        grass.apply_state(&GrassState::from_bytes(&bytes)?);
        self.plants_left = before - 1;
        Ok(())
    }

    fn report(&self, grass: &GrassScene) -> Result<(), GrassError> {
        for [mown, lit] in (1..=self.version).map(places) {
            assert!(grass.sample(mown).cut > 0.0, "the cut at {mown:?} is lost");
            assert_ne!(grass.fire_at(lit), FireState::Unburnt, "the fire at {lit:?} is lost");
        }
        assert_eq!(model_plants(grass)?, self.plants_left);
        let (version, drawn) = (self.version, grass.stats().blades_drawn);
        assert!(drawn > 1000, "only {drawn} plants are drawn");
        println!("Version {version} draws {drawn} plants, and has every cut, fire and felling.");
        Ok(())
    }
}

impl Plugin for Game {
    fn init(&mut self, scene_path: Option<&str>, mut context: PluginContext) -> GameResult {
        context.load_scene_or_ui::<Self>(scene_path.unwrap_or("data/scene.rgs"));
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let Some(graph) = context.scenes.iter_mut().next().map(|it| &mut it.graph) else {
            return Ok(());
        };
        let is_whole = |it: &&GrassScene| it.stats().progress == 1.0 && it.stats().blades_drawn > 0;
        let Some(grass) = GrassScene::find(graph).filter(is_whole) else { return Ok(()) };
        let version = env!("TRIAL_VERSION").parse().unwrap();
        self.frames += 1;
        if self.version != version {
            assert!(version == 1 || model_plants(grass).unwrap() == self.plants_left);
            (self.version, self.frames) = (version, 0);
            self.work(graph).unwrap();
        } else if self.frames == FRAMES {
            self.report(grass).unwrap();
        }
        Ok(())
    }
}
