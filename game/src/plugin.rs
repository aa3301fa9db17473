use crate::{
    inspector, render, Foliage2d, GrassActor, GrassField, GrassScene, GrassWind, GroundRipple,
    Squishable,
};
use fyrox::{
    core::{log::Log, reflect::prelude::*, visitor::prelude::*, TypeUuidProvider},
    engine::{GraphicsContext, SerializationContext},
    plugin::{error::GameResult, Plugin, PluginRegistrationContext},
    script::ScriptTrait,
};
use fyrox_ui::inspector::editors::PropertyEditorDefinitionContainer;
use std::{
    any::TypeId,
    cell::RefCell,
    rc::Rc,
    sync::{
        atomic::{AtomicBool, Ordering},
        Arc,
    },
};

/// Registers the grass scripts and their built-in resources. Adding it twice is harmless.
///
/// ```no_run
/// # let mut executor = fyrox::engine::executor::Executor::new(None);
/// executor.add_plugin(fyrox_grass::GrassPlugin::default());
/// ```
#[derive(Clone, Debug, Default, Reflect, Visit)]
#[non_exhaustive]
pub struct GrassPlugin {}

/// A hot-reloaded game has its own copy of this crate, in which nothing sets this.
static IS_REGISTERED: AtomicBool = AtomicBool::new(false);

/// Scripts call this as they start.
pub(crate) fn warn_unless_registered() {
    if !IS_REGISTERED.swap(true, Ordering::Relaxed) {
        Log::warn(
            "A grass script or node was made where GrassPlugin is not registered. Add the plugin to \
             the executor. If the game is hot reloaded, its code must not make them, or the next \
             reload may crash: put them in a scene or a prefab.",
        );
    }
}

impl GrassPlugin {
    /// Gives the renderer the pass that draws ground ripples, unless it has it. A running
    /// [`GroundRipple`] does this itself; it is for tools, in which scripts do not run.
    pub fn add_ripple_pass(graphics: &mut GraphicsContext) {
        let GraphicsContext::Initialized(graphics) = graphics else { return };
        let mut passes = graphics.renderer.render_passes().iter();
        if !passes.any(|pass| pass.borrow().source_type_id() == TypeId::of::<Self>()) {
            graphics.renderer.add_render_pass(Rc::new(RefCell::new(render::RipplePass::default())));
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
        IS_REGISTERED.store(true, Ordering::Relaxed);
        let serialization = context.serialization_context;
        add_script::<GrassField>(serialization, "GrassField");
        add_script::<GrassActor>(serialization, "GrassActor");
        add_script::<GrassWind>(serialization, "GrassWind");
        add_script::<Squishable>(serialization, "Squishable");
        add_script::<Foliage2d>(serialization, "Foliage2d");
        add_script::<GroundRipple>(serialization, "GroundRipple");
        serialization.node_constructors.remove(GrassScene::type_uuid());
        serialization.node_constructors.add::<GrassScene>();
        render::register(context.resource_manager);
        #[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
        crate::installation::check_once();
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        inspector::register(&editors);
    }
}
