//! The editor's own gizmos, on the picked plants. Plants stay on their ground and upright, so the handles that
//! would lift or tilt them are hidden.

use super::planter::{Gesture, Nudge};
use fyrox::{
    core::{
        algebra::{Vector2, Vector3},
        pool::Handle,
    },
    engine::Engine,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use fyroxed_base::{
    camera::PickingOptions,
    interaction::{
        calculate_gizmo_distance_scaling,
        gizmo::{move_gizmo::MoveGizmo, rotate_gizmo::RotationGizmo, scale_gizmo::ScaleGizmo},
        plane::PlaneKind,
    },
    scene::GameScene,
    settings::Settings,
};

pub(super) struct PlantGizmo {
    mover: MoveGizmo,
    turner: RotationGizmo,
    scaler: ScaleGizmo,
    /// The plane that the mover is dragged in.
    plane: PlaneKind,
    /// The one that is being dragged.
    held: Option<Gesture>,
}

impl PlantGizmo {
    pub fn new(scene: &GameScene, engine: &mut Engine) -> Self {
        let (mut mover, turner, scaler) = (
            MoveGizmo::new(scene, engine),
            RotationGizmo::new(scene, engine),
            ScaleGizmo::new(scene, engine),
        );
        let graph = &mut engine.scenes[scene.scene].graph;
        for handle in graph[mover.origin].children().to_vec() {
            let lifts = matches!(
                mover.handle_pick(handle, graph),
                Some(PlaneKind::Y | PlaneKind::XY | PlaneKind::YZ)
            );
            graph[handle].set_visibility(!lifts);
        }
        mover.reset_state(graph);
        // Its rings are about X, Y and Z, in that order.
        for ring in graph[turner.origin].children().to_vec().into_iter().step_by(2) {
            graph[ring].set_visibility(false);
        }
        Self { mover, turner, scaler, plane: PlaneKind::ZX, held: None }
    }

    fn origins(&self) -> [(Gesture, Handle<Node>); 3] {
        [
            (Gesture::Move, self.mover.origin.to_base()),
            (Gesture::Turn, self.turner.origin.to_base()),
            (Gesture::Scale, self.scaler.origin.to_base()),
        ]
    }

    /// Shows one of them at a point, or none.
    pub fn show(
        &self,
        scene: &GameScene,
        graph: &mut Graph,
        shown: Option<(Gesture, Vector3<f32>)>,
        settings: &Settings,
    ) {
        for (gesture, origin) in self.origins() {
            let at = shown.filter(|it| it.0 == gesture).map(|it| it.1);
            graph[origin].set_visibility(at.is_some());
            if let Some(at) = at {
                graph[origin].local_transform_mut().set_position(at);
                graph.update_hierarchical_data_for_descendants(origin);
                let scale =
                    calculate_gizmo_distance_scaling(graph, scene.camera_controller.camera, origin);
                graph[origin]
                    .local_transform_mut()
                    .set_scale(scale * settings.graphics.gizmo_scale);
            }
            graph.update_hierarchical_data_for_descendants(origin);
        }
    }

    /// Takes hold of the handle under the cursor, if there is one.
    pub fn press(
        &mut self,
        scene: &mut GameScene,
        graph: &mut Graph,
        cursor: Vector2<f32>,
        settings: &Settings,
    ) -> Option<Gesture> {
        let options = PickingOptions {
            cursor_pos: cursor,
            editor_only: true,
            filter: Some(&mut |_, node| node.global_visibility()),
            ignore_back_faces: false,
            use_picking_loop: false,
            method: Default::default(),
            settings: &settings.selection,
        };
        let picked = scene.camera_controller.pick(graph, options)?.node;
        self.held = match self.mover.handle_pick(picked, graph) {
            Some(plane) => {
                self.plane = if matches!(plane, PlaneKind::SMART) { PlaneKind::ZX } else { plane };
                Some(Gesture::Move)
            }
            None if self.turner.handle_pick(picked, graph) => Some(Gesture::Turn),
            None => self.scaler.handle_pick(picked, graph).then_some(Gesture::Scale),
        };
        self.held
    }

    /// What a move of the cursor by `offset`, to `cursor`, does while a handle is held.
    pub fn follow(
        &self,
        scene: &GameScene,
        graph: &Graph,
        [offset, cursor, frame]: [Vector2<f32>; 3],
    ) -> Option<Nudge> {
        let (camera, from) = (scene.camera_controller.camera, cursor - offset);
        Some(match self.held? {
            Gesture::Move => Nudge {
                shift: self.mover.calculate_offset(graph, camera, offset, from, frame, self.plane),
                ..Nudge::NONE
            },
            Gesture::Turn => {
                let turn = self.turner.calculate_rotation_delta(camera, offset, from, graph, frame);
                Nudge { degrees: turn.scaled_axis().y.to_degrees(), ..Nudge::NONE }
            }
            Gesture::Scale => {
                let delta = self.scaler.calculate_scale_delta(camera, offset, from, graph, frame);
                Nudge { factor: delta[delta.iamax()].exp2(), ..Nudge::NONE }
            }
        })
    }

    pub fn release(&mut self, graph: &mut Graph) {
        self.held = None;
        self.mover.reset_state(graph);
        self.turner.reset_state(graph);
        self.scaler.reset_state(graph);
    }

    pub fn remove(self, graph: &mut Graph) {
        self.origins().into_iter().for_each(|it| graph.remove_node(it.1));
    }
}
