//! The area tool's button in the toolbar, and the viewport's mouse and keys while it is pressed.

use super::points::PointEditor;
use crate::pointer::Pointer;
use fyrox::{
    core::{algebra::Vector2, pool::Handle, type_traits::prelude::*},
    engine::Engine,
    gui::{button::Button, key::HotKey, BuildContext},
};
use fyroxed_base::{
    interaction::{make_interaction_mode_button, InteractionMode},
    message::MessageSender,
    scene::{controller::SceneController, GameScene, Selection},
    settings::Settings,
    Message,
};
use std::{cell::RefCell, rc::Rc};

const TOOLTIP: &str = "Edit Area\n\nClick the ground to add a point, or the line to insert one. Drag a point to move it,\n\
    or with Shift to widen a path there. Delete removes the picked point.";

#[derive(TypeUuidProvider)]
#[type_uuid(id = "2c6be1f8-90a7-4d35-8e42-b7f3d5a9c061")]
pub(super) struct AreaMode {
    pub points: Rc<RefCell<PointEditor>>,
    pub sender: MessageSender,
}

impl AreaMode {
    fn release(&self, engine: &mut Engine) {
        self.points.borrow_mut().release(&mut engine.scenes);
        // Any message has the plugin record finished edits.
        self.sender.send(Message::ForceSync);
    }
}

impl InteractionMode for AreaMode {
    fn on_left_mouse_button_down(
        &mut self,
        _: &Selection,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        cursor: Vector2<f32>,
        frame_size: Vector2<f32>,
        _: &Settings,
    ) {
        if let Some(scene) = controller.downcast_ref() {
            let widens = engine.user_interfaces.first().keyboard_modifiers().shift;
            self.points.borrow_mut().press(
                &mut engine.scenes,
                &Pointer::new(scene, cursor, frame_size),
                widens,
            );
        }
    }

    fn on_left_mouse_button_up(
        &mut self,
        _: &Selection,
        _: &mut dyn SceneController,
        engine: &mut Engine,
        _: Vector2<f32>,
        _: Vector2<f32>,
        _: &Settings,
    ) {
        self.release(engine);
    }

    fn on_mouse_move(
        &mut self,
        _: Vector2<f32>,
        cursor: Vector2<f32>,
        _: &Selection,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        frame_size: Vector2<f32>,
        _: &Settings,
    ) {
        if let Some(scene) = controller.downcast_ref() {
            self.points
                .borrow_mut()
                .follow(&mut engine.scenes, &Pointer::new(scene, cursor, frame_size));
        }
    }

    fn deactivate(&mut self, _: &dyn SceneController, engine: &mut Engine) {
        self.release(engine);
    }

    // The editor's own Delete would take the whole area.
    fn on_hot_key_pressed(
        &mut self,
        key: &HotKey,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        settings: &Settings,
    ) -> bool {
        let scene = controller
            .downcast_ref::<GameScene>()
            .filter(|_| *key == settings.key_bindings.remove_selection);
        let deleted = scene
            .and_then(|it| self.points.borrow_mut().delete_picked(&mut engine.scenes, it.scene));
        deleted.inspect(|()| self.sender.send(Message::ForceSync)).is_some()
    }

    fn make_button(&mut self, ctx: &mut BuildContext, is_selected: bool) -> Handle<Button> {
        let button = make_interaction_mode_button(
            ctx,
            include_bytes!("../../assets/area.png"),
            TOOLTIP,
            is_selected,
        );
        ctx[button].set_name("Grass Area Tool");
        button
    }

    fn uuid(&self) -> Uuid {
        Self::type_uuid()
    }
}
