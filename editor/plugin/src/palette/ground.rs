//! The palette's rows for where a field grows: its terrain's layers, and the other selected nodes.

use crate::{
    commands,
    mix::{Outcome, GONE},
    selection, widgets,
};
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
use fyrox_grass::{FieldId, GrassField};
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
    all_sides: Handle<Button>,
}

/// Layers have no names, so their textures stand in.
fn label(number: u32, layer: &Layer, editor: &Editor) -> String {
    let texture = layer.material.state().data_ref().and_then(|m| m.texture("diffuseTexture"));
    let path = texture.and_then(|texture| editor.engine.resource_manager.resource_path(texture));
    let name = path.as_deref().and_then(|path| path.file_stem()).unwrap_or_default();
    format!("layer {number}  {}", name.to_string_lossy()).trim_end().into()
}

/// Those of the first terrain that a field grows on.
pub(super) fn layer_names(editor: &Editor, id: FieldId) -> Vec<String> {
    let terrain = selection::graph(editor).and_then(|graph| {
        let surfaces =
            id.get(graph)?.surfaces.iter().filter(|surface| graph.is_valid_handle(**surface));
        surfaces
            .flat_map(|surface| graph.traverse_iter(*surface))
            .find_map(|(_, node)| node.cast::<Terrain>())
    });
    terrain
        .iter()
        .flat_map(|it| it.layers())
        .zip(0..)
        .map(|(layer, number)| label(number, layer, editor))
        .collect()
}

fn layers_of(editor: &Editor, id: FieldId) -> Option<Vec<(String, bool)>> {
    let field = id.get(selection::graph(editor)?)?;
    let describe = |(name, number)| (format!("Grow on {name}"), grows_on(field, number));
    Some(layer_names(editor, id).into_iter().zip(0..).map(describe).collect())
}

fn grows_on(field: &GrassField, layer: u32) -> bool {
    let rules = &field.rules;
    !rules.avoid_layers.contains(&layer)
        && (rules.grow_on_layers.is_empty() || rules.grow_on_layers.contains(&layer))
}

fn add_new(list: &mut Vec<Handle<Node>>, nodes: &[Handle<Node>]) {
    let new: Vec<_> = nodes.iter().filter(|node| !list.contains(node)).collect();
    list.extend(new);
}

impl GroundRows {
    pub fn build(&mut self, ctx: &mut BuildContext) -> Vec<Handle<UiNode>> {
        self.layer_list = StackPanelBuilder::new(WidgetBuilder::new()).build(ctx);
        let tooltip = "Adds the other selected nodes to the surfaces of the selected fields.\nEach grows to cover them, and none of its plants moves.";
        self.grow_on = widgets::button(ctx, "Grow On Selected", tooltip);
        let tooltip = "Keeps the selected fields out of the other selected nodes, such as a house.";
        self.keep_clear = widgets::button(ctx, "Keep Selected Clear", tooltip);
        let buttons = [self.grow_on.to_base(), self.keep_clear.to_base()];
        let tooltip = "Grows the field on every side of its surfaces: cliffs, roofs and undersides.\nIt sets Placement > Projection to Surface, and opens Slopes that are at their default.";
        self.all_sides = widgets::button(ctx, "Cover All Sides", tooltip);
        vec![
            self.layer_list.to_base(),
            widgets::side_by_side(ctx, &buttons),
            self.all_sides.to_base(),
        ]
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

    pub fn handle(&self, message: &UiMessage, editor: &mut Editor, id: FieldId) -> Outcome {
        let toggled =
            |(check_box, layer): (&_, u32)| Some((layer, widgets::checked(message, *check_box)?));
        if let Some((layer, is_allowed)) = self.boxes.iter().zip(0..).find_map(toggled) {
            return commands::edit_settings(editor, id, "Set Grass Layers", |field, _| {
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
        if widgets::is_click(message, self.all_sides) {
            return commands::edit_settings(editor, id, "Cover All Sides", |field, _| {
                if field.surfaces.is_empty() {
                    return Err(
                        "The field has no surfaces. Select one too, and click Grow On Selected."
                            .into(),
                    );
                }
                field.cover_all_sides();
                Ok(())
            });
        }
        let grows = widgets::is_click(message, self.grow_on);
        if grows || widgets::is_click(message, self.keep_clear) {
            use_selection(editor, id, grows)?;
        }
        Ok(())
    }
}

/// Has every selected field grow on the other selected nodes, or keep clear of them.
fn use_selection(editor: &mut Editor, chosen: FieldId, grows: bool) -> Outcome {
    let (graph, selected) =
        (selection::graph(editor).ok_or(GONE)?, selection::selected_nodes(editor));
    // A terrain that carries a field of its own can still be ground for another.
    let is_field = |node: &Handle<Node>| {
        let carries = |it: &Node| {
            if grows {
                selection::is_field_holder(it)
            } else {
                it.has_script::<GrassField>()
            }
        };
        *node == chosen.node || graph.try_get_node(*node).is_ok_and(carries)
    };
    let (holders, others): (Vec<_>, Vec<_>) = selected.iter().copied().partition(is_field);
    if others.is_empty() {
        return Err("Only fields are selected. Hold Ctrl and select the nodes too.".into());
    }
    let fields: Vec<_> = FieldId::all(graph).filter(|id| holders.contains(&id.node)).collect();
    let name = if grows { "Add Grass Surfaces" } else { "Keep Grass Clear" };
    commands::edit_fields(editor, &fields, name, |id, field, editor| {
        add_new(if grows { &mut field.surfaces } else { &mut field.rules.keep_clear }, &others);
        match selection::graph(editor).filter(|_| grows) {
            Some(graph) => Ok(field.fit_to(graph, id.node, &field.surfaces.clone_inner())?),
            None => Ok(()),
        }
    })
}
