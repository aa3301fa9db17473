//! The inspector's button that previews a ground ripple.

use crate::{selection, widgets};
use fyrox::{
    core::{log::Log, pool::Handle},
    gui::{button::Button, message::UiMessage, widget::WidgetMessage},
    scene::dim2::rigidbody::RigidBody,
};
use fyrox_grass::{GrassActor, GrassScene, GroundRipple, Ripple};
use fyroxed_base::{plugins::inspector::InspectorPlugin, Editor};

pub(crate) struct RipplePreview {
    button: Handle<Button>,
}

impl RipplePreview {
    pub fn new(editor: &mut Editor) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let tooltip = "Plays a landing at Typical Speed, on the ground under this node.\n\
            If the node is out of view, it plays under the middle of the view.";
        let button = widgets::button(&mut ui.build_ctx(), "Preview Ripple", tooltip);
        ui.send(button, WidgetMessage::Visibility(false));
        if let Some(inspector) = editor.plugins.try_get::<InspectorPlugin>() {
            ui.send(button, WidgetMessage::link_with(inspector.head));
        }
        Self { button }
    }

    pub fn refresh(&self, editor: &Editor) {
        let is_shown =
            selection::inspected_node(editor).is_some_and(|n| n.has_script::<GroundRipple>());
        editor
            .engine
            .user_interfaces
            .first()
            .send(self.button, WidgetMessage::Visibility(is_shown));
    }

    pub fn handle(&self, message: &UiMessage, editor: &mut Editor) {
        if !widgets::is_click(message, self.button) {
            return;
        }
        let (ripple, scene) = (landing(editor), selection::scene_mut(editor));
        let grass = scene.and_then(|scene| GrassScene::find_mut(&mut scene.graph));
        if let Some(Err(error)) = grass.zip(ripple).map(|(grass, ripple)| grass.ripple(ripple)) {
            Log::warn(error.to_string());
        }
    }
}

fn landing(editor: &Editor) -> Option<Ripple> {
    let (node, graph) = (selection::inspected_node(editor)?, selection::graph(editor)?);
    let camera = &graph[selection::game_scene(editor)?.camera_controller.camera];
    let mut start = node.global_position();
    let on_screen = camera.view_projection_matrix().transform_point(&start.into()).coords.xy();
    if on_screen.amax() > 1.0 {
        start = camera.global_position().xy().push(start.z);
    }
    let on_ceiling = node.try_get_script::<GrassActor>().is_some_and(|actor| *actor.falls_up)
        || node.cast::<RigidBody>().is_some_and(|body| body.gravity_scale() < 0.0);
    let ground = GrassScene::find(graph)?.ground_2d(start, on_ceiling);
    let speed = *node.try_get_script::<GroundRipple>()?.typical_speed;
    let mut ripple = Ripple::new(ground.unwrap_or(start), speed);
    (ripple.on_ceiling, ripple.source) = (on_ceiling, node.handle());
    Some(ripple)
}
