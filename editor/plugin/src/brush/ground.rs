//! The panel's rows for where a field grows: its terrain's layers, and the other selected nodes.

use crate::{commands, selection, widgets};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::{
        button::Button,
        check_box::CheckBox,
        message::UiMessage,
        stack_panel::{StackPanel, StackPanelBuilder},
        widget::{WidgetBuilder, WidgetMessage},
        BuildContext, UiNode,
    },
    scene::{
        node::Node,
        terrain::{Layer, Terrain},
    },
};
use fyrox_grass::{FieldId, GrassError, GrassField};
use fyroxed_base::Editor;

const LABEL_WIDTH: f32 = 250.0;

#[derive(Default)]
pub(super) struct GroundRows {
    layer_list: Handle<StackPanel>,
    /// Each layer's label, and whether the field may grow on it.
    shown: Vec<(String, bool)>,
    boxes: Vec<Handle<CheckBox>>,
    grow_on: Handle<Button>,
    keep_clear: Handle<Button>,
}

/// Layers have no names, so their textures stand in.
fn label(number: u32, layer: &Layer, editor: &Editor) -> String {
    let texture = layer.material.state().data_ref().and_then(|m| m.texture("diffuseTexture"));
    let path = texture.and_then(|texture| editor.engine.resource_manager.resource_path(texture));
    let name = path.as_deref().and_then(|path| path.file_stem()).unwrap_or_default();
    format!("Grow on layer {number}  {}", name.to_string_lossy())
}

fn layers_of(editor: &Editor, id: FieldId) -> Option<Vec<(String, bool)>> {
    let graph = selection::graph(editor)?;
    let field = id.get(graph)?;
    let surfaces = field.surfaces.iter().filter(|surface| graph.is_valid_handle(**surface));
    let mut nodes = surfaces.flat_map(|surface| graph.traverse_iter(*surface));
    let terrain = nodes.find_map(|(_, node)| node.cast::<Terrain>())?;
    let describe = |(layer, number)| (label(number, layer, editor), grows_on(field, number));
    Some(terrain.layers().iter().zip(0..).map(describe).collect())
}

fn grows_on(field: &GrassField, layer: u32) -> bool {
    let rules = &field.rules;
    !rules.avoid_layers.contains(&layer)
        && (rules.grow_on_layers.is_empty() || rules.grow_on_layers.contains(&layer))
}

fn add_new(list: &mut Vec<Handle<Node>>, nodes: &[Handle<Node>]) {
    list.retain(|node| !nodes.contains(node));
    list.extend(nodes);
}

impl GroundRows {
    pub fn build(&mut self, ctx: &mut BuildContext) -> Vec<Handle<UiNode>> {
        self.layer_list = StackPanelBuilder::new(WidgetBuilder::new()).build(ctx);
        let tooltip = "Adds the other selected nodes to the field's surfaces.\nAn unpainted field is also fitted to them.";
        self.grow_on = widgets::button(ctx, "Grow On Selected", tooltip);
        let tooltip = "Keeps plants out of the other selected nodes, such as a house.";
        self.keep_clear = widgets::button(ctx, "Keep Selected Clear", tooltip);
        let buttons = [self.grow_on.to_base(), self.keep_clear.to_base()];
        vec![self.layer_list.to_base(), widgets::side_by_side(ctx, &buttons)]
    }

    pub fn refresh(&mut self, editor: &mut Editor, field: Option<FieldId>) {
        let layers = field.and_then(|id| layers_of(editor, id)).unwrap_or_default();
        if layers == self.shown {
            return;
        }
        let ui = editor.engine.user_interfaces.first_mut();
        for row in ui[self.layer_list].children() {
            ui.send(*row, WidgetMessage::Remove);
        }
        self.boxes.clear();
        for (number, (label, is_allowed)) in layers.iter().enumerate() {
            let ctx = &mut ui.build_ctx();
            let check_box = widgets::check_box(ctx, &format!("Layer {number}"), *is_allowed);
            let tooltip = "Cleared, no plant grows where this layer of the terrain shows.";
            let row = widgets::labelled(ctx, label, LABEL_WIDTH, tooltip, check_box.to_base());
            ui.send(row, WidgetMessage::link_with(self.layer_list));
            self.boxes.push(check_box);
        }
        self.shown = layers;
    }

    pub fn handle(
        &self,
        message: &UiMessage,
        editor: &mut Editor,
        id: FieldId,
    ) -> Result<(), String> {
        let toggled =
            |(check_box, layer): (&_, u32)| Some((layer, widgets::checked(message, *check_box)?));
        if let Some((layer, is_allowed)) = self.boxes.iter().zip(0..).find_map(toggled) {
            return edit(editor, id, "Set Grass Layers", |field, _| {
                let rules = &mut field.rules;
                rules.avoid_layers.retain(|avoided| *avoided != layer);
                if !is_allowed {
                    rules.avoid_layers.push(layer);
                } else if !grows_on(field, layer) {
                    field.rules.grow_on_layers.push(layer);
                }
                Ok(())
            });
        }
        let grows = widgets::is_click(message, self.grow_on);
        if !grows && !widgets::is_click(message, self.keep_clear) {
            return Ok(());
        }
        let mut others = selection::selected_nodes(editor).to_vec();
        others.retain(|node| *node != id.node);
        if others.is_empty() {
            return Err("Only the field is selected. Hold Ctrl and select the nodes too.".into());
        }
        if !grows {
            return edit(editor, id, "Keep Grass Clear", |field, _| {
                add_new(&mut field.rules.keep_clear, &others);
                Ok(())
            });
        }
        edit(editor, id, "Add Grass Surfaces", |field, editor| {
            add_new(&mut field.surfaces, &others);
            let surfaces = field.surfaces.clone_inner();
            // Fitting moves the centre, and with it any paint.
            match selection::graph(editor).filter(|_| field.paint.is_empty()) {
                Some(graph) => field.fit_to(graph, id.node, &surfaces),
                None => Ok(()),
            }
        })
    }
}

fn edit(
    editor: &mut Editor,
    id: FieldId,
    name: &'static str,
    change: impl FnOnce(&mut GrassField, &Editor) -> Result<(), GrassError>,
) -> Result<(), String> {
    commands::edit_settings(editor, id, name, change).map_err(|error| error.to_string())
}
