//! Keeps undo and redo working on nodes with grass scripts.
//!
//! When Fyrox 1.0.1 shows a changed inheritable variable or item of a list, the inspector reports
//! that as an edit. An undo is then followed by a new step, which changes nothing and wipes out redo.

use crate::{inspector::grow_picked_resource, selection};
use fyrox::{
    core::{
        pool::Handle,
        reflect::{Reflect, ResolvePath},
    },
    gui::{
        inspector::{InspectorMessage, PropertyAction, PropertyChanged},
        message::UiMessage,
    },
    resource::texture::TextureResource,
    scene::{node::Node, tilemap::TileDefinitionHandle},
};
use fyrox_grass::{
    Foliage2d, GrassActor, GrassArea, GrassAtmosphere, GrassClimate, GrassField, GrassIvy,
    GrassWind, GroundRipple, Squishable,
};
use fyroxed_base::{plugin::EditorPlugin, plugins::inspector::InspectorPlugin, Editor};

/// Must come before the inspector's plugin.
pub(crate) struct UndoEchoFilter;

fn has_grass_script(node: &Node) -> bool {
    node.has_script::<GrassField>()
        || node.has_script::<GrassArea>()
        || node.has_script::<Squishable>()
        || node.has_script::<GrassActor>()
        || node.has_script::<GrassWind>()
        || node.has_script::<GrassAtmosphere>()
        || node.has_script::<GrassClimate>()
        || node.has_script::<GrassIvy>()
        || node.has_script::<Foliage2d>()
        || node.has_script::<GroundRipple>()
}

fn are_equal<T: Reflect + PartialEq>(left: &dyn Reflect, right: &dyn Reflect) -> bool {
    let mut are_equal = false;
    left.downcast_ref::<T>(&mut |left| {
        right.downcast_ref::<T>(&mut |right| are_equal = left.is_some() && left == right);
    });
    are_equal
}

/// Knows the plain types that the scripts keep lists of.
fn are_equal_items(left: &dyn Reflect, right: &dyn Reflect) -> bool {
    are_equal::<u32>(left, right)
        || are_equal::<f32>(left, right)
        || are_equal::<String>(left, right)
        || are_equal::<Handle<Node>>(left, right)
        || are_equal::<Option<TextureResource>>(left, right)
        || are_equal::<TileDefinitionHandle>(left, right)
}

/// Whether `change` gives a property the value that it has.
pub(crate) fn is_echo(change: &PropertyChanged, object: &dyn Reflect) -> bool {
    let PropertyAction::Modify { value } = PropertyAction::from_field_action(&change.action) else {
        return false;
    };
    let mut is_same = false;
    object.resolve_path(&change.path(), &mut |found| {
        let Ok(property) = found else { return };
        Reflect::as_inheritable_variable(property, &mut |variable| {
            is_same = match variable {
                Some(it) => format!("{:?}", it.inner_value_ref()) == format!("{value:?}"),
                None => are_equal_items(property, &*value),
            };
        });
    });
    is_same
}

impl EditorPlugin for UndoEchoFilter {
    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        let Some(InspectorMessage::PropertyChanged(change)) = message.data() else { return };
        let inspector = editor.plugins.try_get::<InspectorPlugin>().map(|plugin| plugin.inspector);
        if !inspector.is_some_and(|inspector| message.is_from(inspector)) {
            return;
        }
        let node = selection::inspected_node(editor).filter(|node| has_grass_script(node));
        let is_repeat = node.map(|node| is_echo(change, node));
        if is_repeat.is_some_and(|is_repeat| is_repeat || grow_picked_resource(change, editor)) {
            message.destination = Handle::NONE;
        }
    }
}
