use crate::{overlay::Overlay, prelude::*, FollowCamera, Player, Solid, Wanderer};
use fyrox::{
    core::log::Log,
    keyboard::KeyCode,
    plugin::{Plugin, PluginContext, PluginRegistrationContext},
    scene::Scene,
};
use fyrox_ui::UserInterface;

/// The scene that the demo starts with, from the project's folder.
pub const SCENE: &str = "data/scene.rgs";

/// Registers the demo's scripts, and loads its scene.
#[derive(Clone, Debug, Default, Reflect, Visit)]
pub struct DemoPlugin {
    scene: Handle<Scene>,
    #[reflect(hidden)]
    #[visit(skip)]
    overlay: Option<Overlay>,
}

impl Plugin for DemoPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<Player>("Demo Player").add::<Wanderer>("Demo Wanderer");
        scripts.add::<FollowCamera>("Demo Follow Camera").add::<Solid>("Demo Solid");
        Ok(())
    }

    fn init(&mut self, scene_path: Option<&str>, mut context: PluginContext) -> GameResult {
        let mut ui = UserInterface::new(Vector2::new(1280.0, 720.0));
        self.overlay = Some(Overlay::new(&mut ui));
        context.user_interfaces.add(ui);

        let path = scene_path.unwrap_or(SCENE).to_owned();
        context.load_scene(path.clone(), false, move |result, demo: &mut Self, context| {
            match result {
                Ok(loaded) => demo.scene = context.scenes.add(loaded.payload),
                Err(error) => {
                    let message = format!("Cannot load {path}: {error}");
                    Log::err(&message);
                    demo.overlay.iter().for_each(|overlay| {
                        overlay.show(context.user_interfaces.first(), message.clone())
                    });
                }
            }
            Ok(())
        });
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        if context.input_state.is_key_pressed(KeyCode::Escape) {
            context.loop_controller.exit();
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
