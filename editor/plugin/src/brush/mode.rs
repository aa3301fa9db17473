//! The brush's button in the toolbar, and the viewport's mouse and keys while it is pressed.

use super::{
    gizmo::PlantGizmo,
    painter::Painter,
    picked::PlantAction,
    planter::{Gesture, PlantTool},
};
use crate::{pointer::Pointer, target::Target};
use fyrox::{
    core::{
        algebra::{Vector2, Vector3},
        pool::Handle,
        type_traits::prelude::*,
    },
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
    /// Made when plants are first picked.
    gizmo: Option<PlantGizmo>,
    /// Which gizmo shows.
    gesture: Gesture,
}

impl BrushMode {
    pub fn new(painter: Rc<RefCell<Painter>>, sender: MessageSender) -> Self {
        Self { painter, sender, gizmo: None, gesture: Gesture::Move }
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
        settings: &Settings,
    ) {
        self.aim(controller, engine, cursor, frame_size);
        if let Some(scene) = controller.downcast_mut::<GameScene>() {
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
            let graph = &mut engine.scenes[scene.scene].graph;
            if let Some(held) = self
                .gizmo
                .as_mut()
                .filter(|_| gesture == Gesture::Move)
                .and_then(|it| it.press(scene, graph, cursor, settings))
            {
                return painter.planter.grab(&engine.scenes, scene.scene, field, held);
            }
            let pressed = painter.planter.press(
                &mut engine.scenes,
                field,
                &Pointer::new(scene, cursor, frame_size),
                gesture,
                &painter.brush,
            );
            painter.error = pressed.err().map(|it| it.to_string());
        }
    }

    fn on_left_mouse_button_up(
        &mut self,
        _: &Selection,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        _: Vector2<f32>,
        _: Vector2<f32>,
        _: &Settings,
    ) {
        if let Some((gizmo, scene)) =
            self.gizmo.as_mut().zip(controller.downcast_ref::<GameScene>())
        {
            gizmo.release(&mut engine.scenes[scene.scene].graph);
        }
        self.release(engine);
    }

    fn update(
        &mut self,
        _: &Selection,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        settings: &Settings,
    ) {
        let Some(scene) = controller.downcast_ref::<GameScene>() else { return };
        let (planter, graph) = (&self.painter.borrow().planter, &engine.scenes[scene.scene].graph);
        // A sample of them stands for many.
        let plants = planter
            .picked
            .plants(graph)
            .rev()
            .take(500 * usize::from(planter.tool == Some(PlantTool::Pick)));
        let (sum, count) =
            plants.fold((Vector3::zeros(), 0.0), |(sum, count), it| (sum + it.root, count + 1.0));
        if count > 0.0 && self.gizmo.is_none() {
            self.gizmo = Some(PlantGizmo::new(scene, engine));
        }
        if let Some(gizmo) = &self.gizmo {
            gizmo.show(
                scene,
                &mut engine.scenes[scene.scene].graph,
                (count > 0.0).then(|| (self.gesture, sum / count)),
                settings,
            );
        }
    }

    fn on_mouse_move(
        &mut self,
        offset: Vector2<f32>,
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
        let (pointer, gizmo) = (Pointer::new(scene, cursor, frame_size), self.gizmo.as_ref());
        let nudge = gizmo.and_then(|it| {
            it.follow(scene, &engine.scenes[pointer.scene].graph, [offset, cursor, frame_size])
        });
        let followed = match nudge {
            Some(nudge) => painter.planter.nudge(&mut engine.scenes, nudge),
            None => painter.planter.follow(&mut engine.scenes, &pointer),
        };
        if let Err(error) = followed {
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

    fn deactivate(&mut self, controller: &dyn SceneController, engine: &mut Engine) {
        if let Some((gizmo, scene)) = self.gizmo.take().zip(controller.downcast_ref::<GameScene>())
        {
            gizmo.remove(&mut engine.scenes[scene.scene].graph);
        }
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

    // The editor's own keys would delete or copy the whole field.
    fn on_hot_key_pressed(
        &mut self,
        key: &HotKey,
        _: &mut dyn SceneController,
        _: &mut Engine,
        settings: &Settings,
    ) -> bool {
        let planter = &mut self.painter.borrow_mut().planter;
        let keys = &settings.key_bindings;
        let gizmos = [
            (&keys.enable_move_mode, Gesture::Move),
            (&keys.enable_rotate_mode, Gesture::Turn),
            (&keys.enable_scale_mode, Gesture::Scale),
        ];
        let has_picked = planter.tool.is_some() && !planter.picked.ids.is_empty();
        if let Some((_, gesture)) = gizmos.iter().find(|it| it.0 == key && has_picked) {
            (self.gesture, planter.tool) = (*gesture, Some(PlantTool::Pick));
            return true;
        }
        let actions = [
            (&keys.remove_selection, PlantAction::Delete),
            (&keys.copy_selection, PlantAction::Copy),
            (&keys.paste, PlantAction::Paste),
            (&HotKey::ctrl_key(KeyCode::KeyD), PlantAction::Duplicate),
        ];
        let action = actions.iter().find(|it| it.0 == key && planter.tool.is_some()).map(|it| it.1);
        planter.asked = action.or(planter.asked);
        action.is_some()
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
