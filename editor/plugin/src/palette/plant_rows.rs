//! The rows for single plants: their two tools, and the numbers of the one that is picked.

use crate::{
    brush::{PlantTool, Planter},
    mix::Outcome,
    selection,
    widgets::{self, is_click},
};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::Button,
        message::UiMessage,
        numeric::{NumericUpDown, NumericUpDownMessage},
        BuildContext, UiNode,
    },
};
use fyrox_grass::{GrassScene, PlantPlacement};
use fyroxed_base::Editor;

const TOOLS: [(PlantTool, &str, &str); 2] = [
    (PlantTool::Plant, "Plant One", "Click the ground to plant one of the selected model species.\nDrag to turn it."),
    (
        PlantTool::Pick,
        "Pick Plant",
        "Click any model plant, and drag to move it.\nShift-drag turns it, Ctrl-drag scales it, and Delete deletes it.",
    ),
];

pub(super) struct PlantRows {
    pub root: Handle<UiNode>,
    tools: [(PlantTool, Handle<Button>); 2],
    picked_row: Handle<UiNode>,
    heading: Handle<NumericUpDown<f32>>,
    height: Handle<NumericUpDown<f32>>,
    variant: Handle<Button>,
    delete: Handle<Button>,
    shown: Option<(Option<PlantTool>, Option<PlantPlacement>)>,
}

impl PlantRows {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let tools = TOOLS.map(|(tool, label, tip)| (tool, widgets::button(ctx, label, tip)));
        let heading = widgets::number(ctx, "Plant Turn", -360.0..=720.0, 15.0, 0.0);
        let height = widgets::number(ctx, "Plant Height", PlantPlacement::HEIGHTS, 0.1, 1.0);
        let variant = widgets::button(
            ctx,
            "Next Variant",
            "Makes the picked plant the next of its model's plants.",
        );
        let delete = widgets::button(ctx, "Delete Plant", "Deletes the picked plant.");
        let numbers = [
            widgets::labelled(
                ctx,
                "Turn",
                36.0,
                "The picked plant's heading, in degrees.",
                heading.to_base(),
            ),
            widgets::labelled(
                ctx,
                "Height",
                50.0,
                "The picked plant's height, in metres.",
                height.to_base(),
            ),
        ];
        let rows = vec![
            widgets::side_by_side(ctx, &numbers),
            widgets::side_by_side(ctx, &[variant.to_base(), delete.to_base()]),
        ];
        let picked_row = widgets::column(ctx, rows);
        let buttons = widgets::side_by_side(ctx, &tools.map(|(_, button)| button.to_base()));
        let root = widgets::column(ctx, vec![buttons, picked_row]);
        Self { root, tools, picked_row, heading, height, variant, delete, shown: None }
    }

    /// `is_active` says whether the viewport is in the brush's mode.
    pub fn show(&mut self, editor: &Editor, planter: &Planter, is_active: bool) {
        let picked = selection::graph(editor)
            .and_then(|graph| planter.picked_plant(graph))
            .filter(|_| is_active);
        let (tool, placement) = (planter.tool.filter(|_| is_active), picked.map(|it| it.placement));
        if self.shown.replace((tool, placement)) == self.shown {
            return;
        }
        let ui = editor.engine.user_interfaces.first();
        self.tools
            .iter()
            .for_each(|(own, button)| widgets::highlight(ui, *button, tool == Some(*own)));
        widgets::show(ui, self.picked_row, placement.is_some());
        if let Some(placement) = placement {
            ui.send_sync(self.heading, NumericUpDownMessage::Value(placement.heading));
            ui.send_sync(self.height, NumericUpDownMessage::Value(placement.height));
        }
    }

    pub fn chosen_tool(&self, message: &UiMessage) -> Option<PlantTool> {
        self.tools.iter().find(|(_, button)| is_click(message, *button)).map(|(tool, _)| *tool)
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        editor: &mut Editor,
        planter: &Planter,
    ) -> Outcome {
        let Some(((_, Some(old)), (field, plant))) = self.shown.zip(planter.picked) else {
            return Ok(());
        };
        let mut new = old;
        for (control, value) in [(self.heading, &mut new.heading), (self.height, &mut new.height)] {
            match message.data_from(control) {
                // A row reports the number that it was given too, rounded.
                Some(&NumericUpDownMessage::<f32>::Value(typed))
                    if typed.is_nan() || (typed - *value).abs() > 0.006 =>
                {
                    *value = typed
                }
                _ => (),
            }
        }
        if is_click(message, self.variant) {
            let view =
                selection::graph(editor).and_then(|graph| GrassScene::find(graph)?.field(field));
            new.variant =
                (old.variant + 1) % view.map_or(1, |it| it.variant_count(plant.species()).max(1));
        }
        if is_click(message, self.delete) {
            return planter.edit(editor, None);
        } else if new != old {
            self.shown = None;
            return planter.edit(editor, Some(new));
        }
        Ok(())
    }
}
