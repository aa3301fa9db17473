//! The engine's side: registration, the scripts' hooks and the inspector's rows.

mod hooks;
mod inspector;
#[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
mod installation;

use crate::{
    art::register_art,
    engine::{read_files_with, remember_paths, FormatGuard},
    import::register_loaders,
    model::{fill_built_in_models, rebuild_stale_colliders, register_models},
    render::{register_shader, RipplePass, ScreenPass},
    scene::{note_registered, GrassScene},
    scripts::{
        Foliage2d, GrassActor, GrassArea, GrassAtmosphere, GrassClimate, GrassField, GrassIvy,
        GrassWind, GroundRipple, Squishable,
    },
    settings::BiomeLoader,
};
use fyrox::{
    core::{reflect::prelude::*, visitor::prelude::*, TypeUuidProvider},
    engine::{GraphicsContext, SerializationContext},
    graph::constructor::ConstructorProvider,
    plugin::{error::GameResult, Plugin, PluginContext, PluginRegistrationContext},
    scene::graph::Graph,
    script::ScriptTrait,
};
use fyrox_ui::inspector::editors::PropertyEditorDefinitionContainer;
use inspector::register_editors;
use std::{any::TypeId, cell::RefCell, rc::Rc, sync::Arc};

/// Registers the grass scripts and their built-in resources. Adding it twice is harmless.
///
/// ```no_run
/// # let mut executor = fyrox::engine::executor::Executor::new(None);
/// executor.add_plugin(fyrox_grass::GrassPlugin::default());
/// ```
#[derive(Clone, Debug, Default, Reflect, Visit)]
#[non_exhaustive]
pub struct GrassPlugin {}

impl GrassPlugin {
    /// Makes a program without this release of the plugin refuse the scene once it is saved, where it would
    /// otherwise drop the grass. The editor and a running game do this themselves; it is for tools that build
    /// scenes in code. It adds one node outside the tree, unless that is there.
    pub fn guard(graph: &mut Graph) {
        FormatGuard::add_to(graph);
    }

    /// Gives the renderer the passes that draw far shadows, the atmosphere and ground ripples, unless it has them.
    /// A game's scripts do this themselves; it is for tools, in which scripts do not run.
    pub fn add_render_passes(graphics: &mut GraphicsContext) {
        let GraphicsContext::Initialized(graphics) = graphics else { return };
        let mut passes = graphics.renderer.render_passes().iter();
        if !passes.any(|pass| pass.borrow().source_type_id() == TypeId::of::<Self>()) {
            let pass = RipplePass::new(TypeId::of::<Self>(), GrassScene::ripple_bands);
            graphics.renderer.add_render_pass(Rc::new(RefCell::new(pass)));
            let pass = ScreenPass::new(TypeId::of::<Self>(), GrassScene::finish_camera);
            graphics.renderer.add_render_pass(Rc::new(RefCell::new(pass)));
        }
    }
}

fn add_script<T: ScriptTrait + TypeUuidProvider + Default>(
    context: &SerializationContext,
    name: &str,
) {
    let scripts = &context.script_constructors;
    scripts.remove(T::type_uuid());
    scripts.add::<T>(name);
}

impl Plugin for GrassPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        note_registered();
        let serialization = context.serialization_context;
        add_script::<GrassField>(serialization, "GrassField");
        add_script::<GrassArea>(serialization, "GrassArea");
        add_script::<GrassActor>(serialization, "GrassActor");
        add_script::<GrassWind>(serialization, "GrassWind");
        add_script::<GrassAtmosphere>(serialization, "GrassAtmosphere");
        add_script::<GrassClimate>(serialization, "GrassClimate");
        add_script::<GrassIvy>(serialization, "GrassIvy");
        add_script::<Squishable>(serialization, "Squishable");
        add_script::<Foliage2d>(serialization, "Foliage2d");
        add_script::<GroundRipple>(serialization, "GroundRipple");
        let nodes = &serialization.node_constructors;
        nodes.add_custom(FormatGuard::type_uuid(), FormatGuard::constructor());
        for id in [GrassScene::EARLIER_TYPE, GrassScene::type_uuid()] {
            nodes.add_custom(id, GrassScene::constructor());
        }
        let resources = context.resource_manager;
        register_loaders(resources);
        register_art(resources);
        register_models(resources);
        remember_paths(resources);
        read_files_with(resources);
        register_shader(resources);
        resources.add_loader(BiomeLoader(resources.clone()));
        #[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
        installation::check_once();
        Ok(())
    }

    fn post_update(&mut self, context: &mut PluginContext) -> GameResult {
        fill_built_in_models();
        rebuild_stale_colliders(context.scenes.iter_mut().map(|it| &mut it.graph));
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_editors(&editors);
    }
}
