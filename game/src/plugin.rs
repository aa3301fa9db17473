use crate::{inspector, render, GrassActor, GrassField, GrassScene, GrassWind, Squishable};
use fyrox::{
    core::{reflect::prelude::*, visitor::prelude::*, TypeUuidProvider},
    engine::SerializationContext,
    plugin::{error::GameResult, Plugin, PluginRegistrationContext},
    script::ScriptTrait,
};
use fyrox_ui::inspector::editors::PropertyEditorDefinitionContainer;
use std::sync::Arc;

/// Registers the grass scripts and their built-in resources. Adding it twice is harmless.
///
/// ```no_run
/// # let mut executor = fyrox::engine::executor::Executor::new(None);
/// executor.add_plugin(fyrox_grass::GrassPlugin::default());
/// ```
#[derive(Clone, Debug, Default, Reflect, Visit)]
#[non_exhaustive]
pub struct GrassPlugin {}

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
        let serialization = context.serialization_context;
        add_script::<GrassField>(serialization, "GrassField");
        add_script::<GrassActor>(serialization, "GrassActor");
        add_script::<GrassWind>(serialization, "GrassWind");
        add_script::<Squishable>(serialization, "Squishable");
        serialization.node_constructors.remove(GrassScene::type_uuid());
        serialization.node_constructors.add::<GrassScene>();
        render::register(context.resource_manager);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        inspector::register(&editors);
    }
}
