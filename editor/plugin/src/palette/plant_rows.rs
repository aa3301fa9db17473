//! The rows for single plants: their tools, and the numbers and buttons for those that are picked.

use crate::{
    brush::{PlantAction, PlantTool, Planter},
    mix::Outcome,
    selection,
    widgets::{self, is_click},
};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::Button,
        message::{KeyCode, UiMessage},
        numeric::{NumericUpDown, NumericUpDownMessage},
        text::Text,
        BuildContext, UiNode, UserInterface,
    },
};
use fyrox_grass::PlantPlacement;
use fyroxed_base::Editor;

const TOOLS: [(PlantTool, &str, KeyCode, &str); 5] = [
    (PlantTool::Plant, "Plant One", KeyCode::KeyP, "Click the ground to plant one of the selected model species.\nDrag to turn it."),
    (PlantTool::Spray, "Spray", KeyCode::KeyN, "Drag to add single plants of the selected model species, by the brush's Size and Strength.\nWith Shift it thins them out."),
(
        PlantTool::Pick,
        "Pick Plant",
        KeyCode::KeyV,
        "Click any model plant, or Ctrl-click several, and drag to move them.\nThe editor's keys for Move, Rotate and Scale choose their gizmo.\nDelete, Ctrl+C, Ctrl+V and Ctrl+D act on them.",
    ),
    (PlantTool::Box, "Box", KeyCode::KeyR, "Drag a box round plants to pick them. With Shift it adds them.\nIt takes the ticked species, or else trees and props."),
    (PlantTool::Lasso, "Lasso", KeyCode::KeyL, "Draw round plants to pick them. With Shift it adds them.\nIt takes the ticked species, or else trees and props."),
];

const ACTIONS: [(PlantAction, &str, &str); 4] = [
    (
        PlantAction::NextVariant,
        "Variant",
        "Makes each picked plant the next of its model's plants.",
    ),
    (PlantAction::Swap(None), "Swap", "Makes the picked plants ones of the selected species."),
    (PlantAction::Duplicate, "Copy Aside", "Puts copies beside the picked plants (Ctrl+D)."),
    (PlantAction::Delete, "Delete", "Deletes the picked plants (Delete)."),
];

/// The tool, the last picked plant, and how many are picked.
type Shown = (Option<PlantTool>, Option<PlantPlacement>, usize);

pub(super) struct PlantRows {
    pub root: Handle<UiNode>,
    tools: [(PlantTool, KeyCode, Handle<Button>); 5],
    picked_row: Handle<UiNode>,
    count: Handle<Text>,
    heading: Handle<NumericUpDown<f32>>,
    height: Handle<NumericUpDown<f32>>,
    actions: [(PlantAction, Handle<Button>); 4],
    pub to_nodes: Handle<Button>,
    shown: Option<Shown>,
}

impl PlantRows {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let tools = TOOLS.map(|(tool, label, key, tip)| {
            (tool, key, widgets::small_button(ctx, label, &widgets::with_key(label, key, tip)))
        });
        let actions =
            ACTIONS.map(|(action, label, tip)| (action, widgets::small_button(ctx, label, tip)));
        let heading = widgets::number(ctx, "Plant Turn", -360.0..=720.0, 15.0, 0.0);
        let height = widgets::number(ctx, "Plant Height", PlantPlacement::HEIGHTS, 0.1, 1.0);
        let count = widgets::label(ctx, "");
        let to_nodes = widgets::small_button(
            ctx,
            "To Nodes",
            "Puts ordinary instances of their models in place of the picked plants.",
        );
        let buttons: Vec<_> =
            actions.iter().map(|it| it.1).chain([to_nodes]).map(|it| it.to_base()).collect();
        let numbers = [
            count.to_base(),
            widgets::labelled(
                ctx,
                "Turn, °",
                48.0,
                "The last picked plant's heading. The others turn as far.",
                heading.to_base(),
            ),
            widgets::labelled(
                ctx,
                "Height, m",
                66.0,
                "The last picked plant's height. The others keep their proportion to it.",
                height.to_base(),
            ),
        ];
        let rows = vec![widgets::side_by_side(ctx, &numbers), widgets::side_by_side(ctx, &buttons)];
        let picked_row = widgets::column(ctx, rows);
        let buttons = widgets::side_by_side(ctx, &tools.map(|it| it.2.to_base()));
        let root = widgets::column(ctx, vec![buttons, picked_row]);
        Self { root, tools, picked_row, count, heading, height, actions, to_nodes, shown: None }
    }

    /// `is_active` says whether the viewport is in the brush's mode.
    pub fn show(&mut self, editor: &Editor, planter: &Planter, is_active: bool) {
        let (tool, count) = (planter.tool.filter(|_| is_active), planter.picked.ids.len());
        let picked = selection::graph(editor)
            .filter(|_| tool.is_some())
            .and_then(|it| planter.picked.plants(it).next_back());
        let placement = picked.map(|it| it.placement);
        if self.shown.replace((tool, placement, count)) == self.shown {
            return;
        }
        let ui = editor.engine.user_interfaces.first();
        self.tools
            .iter()
            .for_each(|(own, _, button)| widgets::highlight(ui, *button, tool == Some(*own)));
        widgets::show(ui, self.picked_row, placement.is_some());
        if let Some(placement) = placement {
            widgets::set_text(
                ui,
                self.count,
                format!("{} picked", widgets::with_commas(count as u64)),
            );
            widgets::set_number(ui, self.heading, placement.heading);
            widgets::set_number(ui, self.height, placement.height);
        }
    }

    pub fn chosen_tool(&self, message: &UiMessage, ui: &UserInterface) -> Option<PlantTool> {
        let has_key = |key| widgets::is_key(message, ui, key) && ui[self.root].visibility();
        self.tools
            .iter()
            .find(|(_, key, button)| is_click(message, *button) || has_key(*key))
            .map(|it| it.0)
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        editor: &mut Editor,
        planter: &mut Planter,
    ) -> Outcome {
        let Some((_, Some(old), _)) = self.shown else { return Ok(()) };
        // A row reports the number that it was given too, rounded.
        let typed = |control, shown: f32| match message.data_from(control)? {
            &NumericUpDownMessage::<f32>::Value(typed)
                if typed.is_nan() || (typed - shown).abs() > 0.006 =>
            {
                Some(typed)
            }
            _ => None,
        };
        let turned = typed(self.heading, old.heading).map(|it| [it - old.heading, 1.0]);
        let change = turned.or(typed(self.height, old.height).map(|it| [0.0, it / old.height]));
        let clicked = self.actions.iter().find(|it| is_click(message, it.1)).map(|it| it.0);
        let action = match change.map(PlantAction::Adjust).or(clicked) {
            Some(PlantAction::Swap(_)) => PlantAction::Swap(planter.species),
            Some(action) => action,
            None => return Ok(()),
        };
        self.shown = None;
        planter.picked.act(editor, action, None)
    }
}
