//! The farm's chores, and its save.

use crate::prelude::*;
use fyrox::{
    core::log::Log,
    keyboard::KeyCode,
    script::{ScriptDeinitContext, ScriptMessageContext, ScriptMessagePayload},
};
use fyrox_grass::{
    CropRipened, Cut, GrassError, GrassScene, GrassState, PlantFilter, Sowing, StateScope,
};

const KEYS: [(KeyCode, Chore); 5] = [
    (KeyCode::KeyQ, Chore::Sow),
    (KeyCode::KeyT, Chore::Plant),
    (KeyCode::KeyE, Chore::Reap),
    (KeyCode::KeyR, Chore::Chop),
    (KeyCode::KeyZ, Chore::Sleep),
];
const NIGHT_SECONDS: f64 = 8.0 * 3600.0;
/// A tree falls at this many blows.
const BLOWS: f64 = 3.0;
/// Mowing is no chore, and is saved this often.
const SAVE_SECONDS: f32 = 5.0;

/// Something that a farmer does, to what is just ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Chore {
    Sow,
    Plant,
    Reap,
    Chop,
    Sleep,
}

/// Sows, reaps, fells and sleeps by the keys that the overlay lists, and saves the farm as it goes.
#[derive(Clone, Debug, Default, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b14")]
#[visit(optional)]
pub struct Farmer {
    /// The node whose field has the species Wheat and Berry.
    pub field: InheritableVariable<Handle<Node>>,

    /// Takes the place of the keys, once.
    #[reflect(hidden)]
    #[visit(skip)]
    pub autopilot: Option<Chore>,

    /// What has happened last.
    #[reflect(hidden)]
    #[visit(skip)]
    pub news: String,

    /// The seconds since the last save; `None` if there is one that could not be read, and must be kept.
    #[reflect(hidden)]
    #[visit(skip)]
    unsaved: Option<f32>,
}

/// A file beside the game.
#[cfg(not(target_arch = "wasm32"))]
mod slot {
    use std::{fs, io};

    const FILE: &str = "farm.save";

    pub fn read() -> io::Result<Option<Vec<u8>>> {
        fs::exists(FILE)?.then(|| fs::read(FILE)).transpose()
    }

    /// A failure leaves the old save whole.
    pub fn write(bytes: Vec<u8>) -> io::Result<()> {
        let temporary = format!("{FILE}.new");
        fs::write(&temporary, bytes).and_then(|()| fs::rename(temporary, FILE))
    }
}

/// A page keeps it until it is closed.
#[cfg(target_arch = "wasm32")]
mod slot {
    static BYTES: fyrox::core::parking_lot::Mutex<Option<Vec<u8>>> =
        fyrox::core::parking_lot::Mutex::new(None);

    pub fn read() -> std::io::Result<Option<Vec<u8>>> {
        Ok(BYTES.lock().clone())
    }

    pub fn write(bytes: Vec<u8>) -> std::io::Result<()> {
        *BYTES.lock() = Some(bytes);
        Ok(())
    }
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn load(grass: &mut GrassScene) -> Outcome<String> {
    let Some(bytes) = slot::read()? else { return Ok("A new farm".into()) };
    grass.apply_state(&GrassState::from_bytes(&bytes)?);
    Ok("The farm is as you left it".into())
}

fn save(grass: &mut GrassScene) -> Outcome<()> {
    Ok(slot::write(grass.state(StateScope::Scene)?.to_bytes())?)
}

fn chop(
    grass: &mut GrassScene,
    ahead: Vector3<f32>,
    facing: Vector3<f32>,
) -> Result<String, GrassError> {
    let Some(tree) = grass
        .plants_matching(ahead + Vector3::y() * 0.3, 1.5, &PlantFilter::solid())?
        .into_iter()
        .next()
    else {
        return Ok("No tree is in reach".into());
    };
    let blows = grass.plant_value(tree.field, tree.id, "blows").unwrap_or(0.0) + 1.0;
    if blows >= BLOWS {
        return grass
            .remove_plant(tree.field, tree.id)
            .map(|it| format!("The {} is down", it.name.to_lowercase()));
    }
    grass.set_plant_value(tree.field, tree.id, "blows", Some(blows))?;
    grass.shake_plant(tree.field, tree.id, facing * 0.04 * tree.placement.height)?;
    Ok(format!("{}: {blows} of {BLOWS} blows", tree.name))
}

impl Farmer {
    fn work(
        &self,
        chore: Chore,
        grass: &mut GrassScene,
        feet: Vector3<f32>,
        facing: Vector3<f32>,
    ) -> Result<String, GrassError> {
        let (field, ahead) = (*self.field, feet + facing * 1.2);
        let species =
            |name| grass.field(field).and_then(|it| it.species_id(name)).unwrap_or_default();
        Ok(match chore {
            Chore::Sow => {
                // Beds of 2 m lie on a grid, so that they meet.
                let corner = (ahead + facing * 0.4).map(|it| (it / 2.0).floor() * 2.0);
                let bed = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]]
                    .map(|[x, z]| Vector3::new(corner.x + x, feet.y, corner.z + z));
                grass.sow(field, species("Wheat"), &Sowing::polygon(bed))?;
                "Wheat is sown. It is ripe after three nights".into()
            }
            Chore::Plant => {
                grass.sow(field, species("Berry"), &Sowing::point(ahead))?;
                "A bush is planted".into()
            }
            Chore::Reap => {
                let fallen = grass.harvest(Cut::arc(feet, 2.2, facing, 150.0))?;
                let wheat = fallen.iter().find(|it| it.name == "Wheat");
                wheat.map_or("No wheat".into(), |it| {
                    format!("Wheat: {} ripe, and {} green", it.ripe, it.plants - it.ripe)
                })
            }
            Chore::Chop => chop(grass, ahead, facing)?,
            Chore::Sleep => {
                grass.advance(NIGHT_SECONDS)?;
                format!("Day {}", (grass.time() / NIGHT_SECONDS) as u64 + 1)
            }
        })
    }

    fn save(&mut self, graph: &mut Graph) {
        if let Some(grass) = GrassScene::find_mut(graph).filter(|_| self.unsaved.is_some()) {
            self.unsaved = Some(0.0);
            save(grass)
                .unwrap_or_else(|error| self.news = format!("Cannot save the farm: {error}"));
        }
    }
}

impl ScriptTrait for Farmer {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<CropRipened>(ctx.handle);
        let loaded = load(GrassScene::of(&mut ctx.scene.graph));
        self.unsaved = loaded.is_ok().then_some(0.0);
        self.news = loaded.unwrap_or_else(|error| {
            Log::err(format!("Cannot load farm.save: {error}"));
            format!("{error} Delete farm.save to save again.")
        });
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let pressed = KEYS.iter().find(|it| ctx.input_state.is_key_pressed(it.0)).map(|it| it.1);
        let (graph, chore) = (&mut ctx.scene.graph, self.autopilot.take().or(pressed));
        let (feet, facing) =
            (graph[ctx.handle].global_position(), graph[ctx.handle].look_vector().normalize());
        if let Some(chore) = chore {
            self.news = self
                .work(chore, GrassScene::of(graph), feet, facing)
                .unwrap_or_else(|it| it.to_string());
        }
        self.unsaved = self.unsaved.map(|it| it + ctx.dt);
        if chore.is_some() || self.unsaved > Some(SAVE_SECONDS) {
            self.save(graph);
        }
        Ok(())
    }

    fn on_deinit(&mut self, ctx: &mut ScriptDeinitContext) -> GameResult {
        self.save(&mut ctx.scene.graph);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        if message.downcast_ref::<CropRipened>().is_some() && !self.news.ends_with("ripe") {
            self.news += ". Something is ripe";
        }
        Ok(())
    }
}
