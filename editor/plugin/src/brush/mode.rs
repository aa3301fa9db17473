//! The brush's button in the toolbar, and the viewport's mouse and keys while it is pressed.

use super::painter::Painter;
use fyrox::{
    core::{algebra::Vector2, pool::Handle, type_traits::prelude::*},
    engine::Engine,
    gui::{button::Button, message::KeyCode, BuildContext},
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
            let is_inverted = engine.user_interfaces.first().keyboard_modifiers().shift;
            self.painter.borrow_mut().press(&mut engine.scenes, scene.scene, is_inverted);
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
        self.painter.borrow_mut().follow_cursor(&mut engine.scenes);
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

    fn make_button(&mut self, ctx: &mut BuildContext, is_selected: bool) -> Handle<Button> {
        let tooltip =
            "Paint Grass\n\nDrag to paint the selected field. Shift inverts; [ and ] resize.";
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
