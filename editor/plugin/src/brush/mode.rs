//! The brush's button in the toolbar, and the viewport's mouse and keys while it is pressed.

use super::{painter::Painter, planter::Gesture};
use crate::{pointer::Pointer, target::Target};
use fyrox::{
    core::{algebra::Vector2, pool::Handle, type_traits::prelude::*},
    engine::Engine,
    gui::{button::Button, key::HotKey, message::KeyCode, BuildContext},
};
use fyroxed_base::{
    interaction::{make_interaction_mode_button, InteractionMode},
    message::MessageSender,
    scene::{controller::SceneController, GameScene, Selection},
    settings::Settings,
    Message,
};
use std::{cell::RefCell, rc::Rc};

/// What one press of a bracket key multiplies the size by.
const SIZE_STEP: f32 = 1.25;

#[derive(TypeUuidProvider)]
#[type_uuid(id = "71e3c8a5-2d94-4f60-b8a7-c5d0e9f14307")]
pub(super) struct BrushMode {
    painter: Rc<RefCell<Painter>>,
    sender: MessageSender,
}

impl BrushMode {
    pub fn new(painter: Rc<RefCell<Painter>>, sender: MessageSender) -> Self {
        Self { painter, sender }
    }

    fn aim(
        &self,
        controller: &dyn SceneController,
        engine: &Engine,
        cursor: Vector2<f32>,
        frame_size: Vector2<f32>,
    ) {
        self.painter.borrow_mut().cursor = controller.downcast_ref::<GameScene>().map(|scene| {
            engine.scenes[scene.scene].graph[scene.camera_controller.camera]
                .make_ray(cursor, frame_size)
        });
    }

    fn release(&self, engine: &mut Engine) {
        self.painter.borrow_mut().release(&mut engine.scenes);
        // Any message has the plugin record finished strokes.
        self.sender.send(Message::ForceSync);
    }
}

impl InteractionMode for BrushMode {
    fn on_left_mouse_button_down(
        &mut self,
        _: &Selection,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        cursor: Vector2<f32>,
        frame_size: Vector2<f32>,
        _: &Settings,
    ) {
        self.aim(controller, engine, cursor, frame_size);
        if let Some(scene) = controller.downcast_ref::<GameScene>() {
            let (keys, painter) = (
                engine.user_interfaces.first().keyboard_modifiers(),
                &mut *self.painter.borrow_mut(),
            );
            if painter.target.is_some_and(|it| it.is_outdated(&engine.scenes[scene.scene].graph)) {
                painter.error = Some(
                    "This field is still covering its surfaces. Paint when it has finished.".into(),
                );
                return;
            }
            if painter.is_picking_color {
                return painter.pick_color(&engine.scenes[scene.scene].graph);
            }
            let Some(field) =
                painter.target.and_then(Target::field).filter(|_| painter.planter.tool.is_some())
            else {
                return painter.press(&mut engine.scenes, scene.scene, keys.shift, keys.control);
            };
            let gesture = match (keys.shift, keys.control) {
                (true, _) => Gesture::Turn,
                (_, true) => Gesture::Scale,
                _ => Gesture::Move,
            };
            painter.release(&mut engine.scenes);
            let pressed = painter.planter.press(
                &mut engine.scenes,
                field,
                &Pointer::new(scene, cursor, frame_size),
                gesture,
            );
            painter.error = pressed.err().map(|it| it.to_string());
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
        self.aim(controller, engine, cursor, frame_size);
        let painter = &mut *self.painter.borrow_mut();
        painter.follow_cursor(&mut engine.scenes);
        let Some(scene) = controller.downcast_ref() else { return };
        if let Err(error) =
            painter.planter.follow(&mut engine.scenes, &Pointer::new(scene, cursor, frame_size))
        {
            painter.error = Some(error.to_string());
        }
    }

    fn on_mouse_leave(
        &mut self,
        _: Vector2<f32>,
        _: &Selection,
        _: &mut dyn SceneController,
        _: &mut Engine,
        _: Vector2<f32>,
        _: &Settings,
    ) {
        self.painter.borrow_mut().cursor = None;
    }

    fn deactivate(&mut self, _: &dyn SceneController, engine: &mut Engine) {
        self.release(engine);
    }

    fn on_key_down(
        &mut self,
        key: KeyCode,
        _: &Selection,
        _: &mut dyn SceneController,
        _: &mut Engine,
    ) -> bool {
        let factor = match key {
            KeyCode::BracketLeft => 1.0 / SIZE_STEP,
            KeyCode::BracketRight => SIZE_STEP,
            _ => return false,
        };
        self.painter.borrow_mut().scale_brush(factor);
        true
    }

    // The editor's own Delete would take the whole field.
    fn on_hot_key_pressed(
        &mut self,
        key: &HotKey,
        _: &mut dyn SceneController,
        _: &mut Engine,
        settings: &Settings,
    ) -> bool {
        let planter = &mut self.painter.borrow_mut().planter;
        let is_ours = planter.tool.is_some() && *key == settings.key_bindings.remove_selection;
        planter.is_asked_to_delete |= is_ours;
        is_ours
    }

    fn make_button(&mut self, ctx: &mut BuildContext, is_selected: bool) -> Handle<Button> {
        let tooltip =
            "Paint Grass\n\nDrag to paint the selected field. Shift inverts; [ and ] resize.\nCtrl+click draws a straight line from where the last stroke ended.";
        let button = make_interaction_mode_button(
            ctx,
            include_bytes!("../../assets/brush.png"),
            tooltip,
            is_selected,
        );
        ctx[button].set_name("Grass Brush");
        button
    }

    fn uuid(&self) -> Uuid {
        Self::type_uuid()
    }
}
