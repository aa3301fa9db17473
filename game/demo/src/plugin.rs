use crate::{
    layout::Layout,
    lighten_sky,
    menu::{Choice, Menu},
    overlay::{Overlay, CAN_QUIT},
    prelude::*,
    weather::Weather,
    Crowd, Farmer, FollowCamera, Guard, Hopper, Pacer, Player, SideCamera, Solid, Stroller,
    Treadmill, Wanderer,
};
use fyrox::{
    core::log::Log,
    engine::GraphicsContext,
    keyboard::KeyCode,
    plugin::{Plugin, PluginContext, PluginRegistrationContext},
    scene::Scene,
};
use fyrox_ui::{message::UiMessage, UserInterface};

/// The scene that the demo starts with, from the project's folder.
pub const SCENE: &str = "data/scene.rgs";

/// The scenes that the menu and the number keys choose.
pub const SCENES: [&str; 6] = [
    SCENE,
    "data/squish.rgs",
    "data/platformer.rgs",
    "data/planet.rgs",
    "data/top_down.rgs",
    "data/farm.rgs",
];

/// Registers the demo's scripts, and loads its scene.
#[derive(Clone, Debug, Default, Reflect, Visit)]
pub struct DemoPlugin {
    scene: Handle<Scene>,
    #[reflect(hidden)]
    #[visit(skip)]
    overlay: Option<Overlay>,
    #[reflect(hidden)]
    #[visit(skip)]
    menu: Option<Menu>,
    #[reflect(hidden)]
    #[visit(skip)]
    layout: Option<Layout>,
    #[reflect(hidden)]
    #[visit(skip)]
    weather: Weather,
    is_unfolded: bool,
}

/// The scene that is playing stays until the new one is ready.
fn load(path: &str, context: &mut PluginContext) {
    let path = path.to_owned();
    context.load_scene(path.clone(), false, move |result, demo: &mut DemoPlugin, context| {
        let (Some(overlay), ui) = (&mut demo.overlay, context.user_interfaces.first()) else {
            return Ok(());
        };
        match result {
            Ok(mut loaded) => {
                demo.weather = Weather::new(&mut loaded.payload.graph);
                if demo.scene.is_some() {
                    context.scenes.remove(demo.scene);
                }
                lighten_sky(&loaded.payload);
                demo.scene = context.scenes.add(loaded.payload);
                overlay.recount();
            }
            Err(error) => {
                let message = format!("Cannot load {path}: {error}");
                Log::err(&message);
                overlay.show(ui, message);
            }
        }
        Ok(())
    });
}

impl DemoPlugin {
    fn lay_out(&mut self, context: &PluginContext) {
        let (GraphicsContext::Initialized(graphics), Some(overlay), Some(menu)) =
            (&*context.graphics_context, &mut self.overlay, &self.menu)
        else {
            return;
        };
        let scale = graphics.window.scale_factor() as f32;
        let width = graphics.window.inner_size().width as f32 / scale;
        let layout = Layout { width, scale, is_unfolded: self.is_unfolded };
        if self.layout.replace(layout) != Some(layout) {
            layout.apply(context.user_interfaces.first(), overlay, menu);
        }
    }
}

impl Plugin for DemoPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<Player>("Demo Player").add::<Wanderer>("Demo Wanderer");
        scripts.add::<FollowCamera>("Demo Follow Camera").add::<Solid>("Demo Solid");
        scripts.add::<Guard>("Demo Guard").add::<Crowd>("Demo Crowd").add::<Pacer>("Demo Pacer");
        scripts.add::<Hopper>("Demo Hopper").add::<SideCamera>("Demo Side Camera");
        scripts.add::<Stroller>("Demo Stroller").add::<Treadmill>("Demo Treadmill");
        scripts.add::<Farmer>("Demo Farmer");
        Ok(())
    }

    fn init(&mut self, scene_path: Option<&str>, mut context: PluginContext) -> GameResult {
        let mut ui = UserInterface::new(Vector2::new(1280.0, 720.0));
        self.overlay = Some(Overlay::new(&mut ui));
        self.menu = Some(Menu::new(&mut ui));
        context.user_interfaces.add(ui);

        load(scene_path.unwrap_or(SCENE), &mut context);
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.lay_out(context);
        if CAN_QUIT && context.input_state.is_key_pressed(KeyCode::Escape) {
            context.loop_controller.exit();
        }
        for (key, path) in [
            KeyCode::Digit1,
            KeyCode::Digit2,
            KeyCode::Digit3,
            KeyCode::Digit4,
            KeyCode::Digit5,
            KeyCode::Digit6,
        ]
        .into_iter()
        .zip(SCENES)
        {
            if context.input_state.is_key_pressed(key) {
                load(path, context);
            }
        }
        if let (Some(menu), Ok(scene)) = (&self.menu, context.scenes.try_get_mut(self.scene)) {
            menu.apply_to(&mut scene.graph);
            self.weather.update(&mut scene.graph, context.input_state, context.dt);
        }
        Ok(())
    }

    fn on_ui_message(
        &mut self,
        context: &mut PluginContext,
        message: &UiMessage,
        _: Handle<UserInterface>,
    ) -> GameResult {
        let ui = context.user_interfaces.first();
        match self.menu.as_mut().and_then(|menu| menu.handle(message, ui)) {
            Some(Choice::Scene(path)) => load(path, context),
            Some(Choice::Daylight(daylight)) => context.task_pool.spawn_plugin_task(
                daylight.sky(context.resource_manager),
                move |sky, demo: &mut Self, context| {
                    let scene = context.scenes.try_get_mut(demo.scene).ok();
                    if let Some(scene) = scene.filter(|scene| scene.skybox_ref().is_some()) {
                        daylight.light(scene, sky);
                    }
                    // The renderer works out a scene's light from its sky only once.
                    if let GraphicsContext::Initialized(graphics) = context.graphics_context {
                        graphics.renderer.scene_data_map.remove(&demo.scene);
                    }
                    Ok(())
                },
            ),
            Some(Choice::Isometric(is_on)) => {
                self.menu.iter_mut().for_each(|it| it.is_isometric = is_on)
            }
            Some(Choice::Fold) => self.is_unfolded = !self.is_unfolded,
            None => (),
        }
        Ok(())
    }

    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        if let (Some(overlay), Ok(scene)) = (&mut self.overlay, context.scenes.try_get(self.scene))
        {
            overlay.count_frame(context.user_interfaces.first(), &scene.graph);
        }
        Ok(())
    }
}
