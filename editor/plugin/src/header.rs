//! The rows at the top of the inspector while a field or 2D foliage is selected.

use crate::{
    commands,
    preview::Preview,
    selection,
    target::{FieldChoice, Target},
    widgets,
};
use fyrox::{
    core::{log::Log, pool::Handle},
    gui::{
        button::Button,
        check_box::CheckBox,
        dropdown_list::{DropdownList, DropdownListMessage},
        message::UiMessage,
        numeric::{NumericUpDown, NumericUpDownMessage},
        stack_panel::{StackPanel, StackPanelBuilder},
        widget::{WidgetBuilder, WidgetMessage},
        UiNode,
    },
};
use fyrox_grass::{DebugView, FieldId, Foliage2d, GrassField, GrassQuality, GrassTier};
use fyroxed_base::{plugins::inspector::InspectorPlugin, Editor};

const LABEL_WIDTH: f32 = 150.0;

const TIERS: [(GrassTier, &str); 3] =
    [(GrassTier::Medium, "Medium"), (GrassTier::Low, "Low"), (GrassTier::High, "High")];
const DEBUG_VIEWS: [(DebugView, &str); 4] = [
    (DebugView::Off, "Off"),
    (DebugView::Chunks, "Chunks"),
    (DebugView::Detail, "Levels of Detail"),
    (DebugView::Trampling, "Trampling"),
];

/// The entry of `list` that a message chooses in `dropdown`.
fn chosen<T: Copy>(
    message: &UiMessage,
    dropdown: Handle<DropdownList>,
    list: &[(T, &str)],
) -> Option<T> {
    match message.data_from(dropdown)? {
        DropdownListMessage::Selection(index) => Some(list.get((*index)?)?.0),
        _ => None,
    }
}

pub(crate) struct Header {
    root: Handle<StackPanel>,
    field_row: Handle<UiNode>,
    field: Handle<DropdownList>,
    density: Handle<NumericUpDown<f32>>,
    /// The rows that 2D foliage has no use for.
    rows_in_3d: Vec<Handle<UiNode>>,
    tier: Handle<DropdownList>,
    budget: Handle<NumericUpDown<f32>>,
    debug_view: Handle<DropdownList>,
    pause: Handle<CheckBox>,
    fit: Handle<Button>,
    mix_note: Handle<UiNode>,
}

impl Header {
    pub fn new(editor: &mut Editor) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let field = widgets::dropdown(ctx, "Field", []);
        let density =
            widgets::number(ctx, "Density", 0.0..=GrassField::MAX_DENSITY as f32, 5.0, 0.0);
        let tier = widgets::dropdown(ctx, "Quality", TIERS.map(|(_, name)| name));
        let debug_view = widgets::dropdown(ctx, "Debug View", DEBUG_VIEWS.map(|(_, name)| name));
        let thousands = |blades: u32| blades as f32 / 1000.0;
        let budgets = GrassQuality::BLADE_BUDGETS;
        let budgets = thousands(*budgets.start())..=thousands(*budgets.end());
        let budget = thousands(GrassQuality::default().blade_budget);
        let budget = widgets::number(ctx, "Budget", budgets, 50.0, budget);
        let pause = widgets::check_box(ctx, "Pause", false);
        let fit = widgets::button(
            ctx,
            "Fit to Surfaces",
            "Makes the square cover its surfaces, at the same density.\nNo plant or paint moves.",
        );
        let note = "This field grows a mix. Edit its species in the Grass palette: the plant properties below are not used.";
        let mix_note = widgets::note(ctx, "Grass Mix Note", note).to_base();
        let mut row =
            |label, tooltip, control| widgets::labelled(ctx, label, LABEL_WIDTH, tooltip, control);
        let field_row = row(
            "Grass Field",
            "Which of this node's fields the grass tools work on.",
            field.to_base(),
        );
        let rows = [
            field_row,
            row(
                "Blades per m²",
                "The field's own plants on a square metre of covered ground, up to 10,000.\nIt sets Count.",
                density.to_base(),
            ),
            row("Preview Quality", "The tier in this editor. A game sets its own.", tier.to_base()),
            row(
                "Preview Budget",
                "The most plants that this editor draws, in thousands, from 1 to 20,000.",
                budget.to_base(),
            ),
            row("Debug View", "Colours all plants by how they are drawn.", debug_view.to_base()),
            row(
                "Pause Wind",
                "Holds all grass still in the editor, which can then rest.",
                pause.to_base(),
            ),
            fit.to_base(),
            mix_note,
        ];
        let root =
            StackPanelBuilder::new(WidgetBuilder::new().with_visibility(false).with_children(rows))
                .build(ctx);
        if let Some(inspector) = editor.plugins.try_get::<InspectorPlugin>() {
            ui.send(root, WidgetMessage::link_with(inspector.head));
        }
        Self {
            root,
            field_row,
            rows_in_3d: rows[..5].to_vec(),
            tier,
            budget,
            debug_view,
            field,
            density,
            pause,
            fit,
            mix_note,
        }
    }

    pub fn refresh(&self, editor: &mut Editor, id: Option<FieldId>) {
        let shown = id.zip(selection::graph(editor)).and_then(|(id, graph)| {
            let field = id.get(graph)?;
            let fields = graph[id.node].try_get_scripts::<GrassField>().zip(1..);
            let names: Vec<_> =
                fields.map(|(field, number)| format!("{number}: {:?}", *field.shape)).collect();
            Some((
                id.index,
                names,
                field.density() as f32,
                !field.surfaces.is_empty(),
                field.biome.is_none() && (*field.count > 0 || field.species.is_empty()),
            ))
        });
        let is_2d = selection::inspected_node(editor).is_some_and(|n| n.has_script::<Foliage2d>());
        let ui = editor.engine.user_interfaces.first_mut();
        ui.send(self.root, WidgetMessage::Visibility(shown.is_some() || is_2d));
        for row in self.rows_in_3d.iter().copied().chain([self.fit.to_base()]) {
            ui.send(row, WidgetMessage::Visibility(shown.is_some()));
        }
        widgets::show(ui, self.mix_note, matches!(shown, Some((.., false))));
        let Some((index, names, density, has_surfaces, has_own_plant)) = shown else { return };
        let items = widgets::options(&mut ui.build_ctx(), names.iter().map(String::as_str));
        ui.send(self.field_row, WidgetMessage::Visibility(names.len() > 1));
        ui.send(self.rows_in_3d[1], WidgetMessage::Visibility(has_own_plant));
        ui.send(self.fit, WidgetMessage::Visibility(has_surfaces));
        ui.send_sync_many(
            self.field,
            [DropdownListMessage::Items(items), DropdownListMessage::Selection(Some(index))],
        );
        ui.send_sync(self.density, NumericUpDownMessage::Value(density));
    }

    pub fn handle(
        &self,
        message: &UiMessage,
        editor: &mut Editor,
        choice: &mut FieldChoice,
        preview: &mut Preview,
    ) {
        preview.is_paused = widgets::checked(message, self.pause).unwrap_or(preview.is_paused);
        preview.quality.tier = chosen(message, self.tier, &TIERS).unwrap_or(preview.quality.tier);
        preview.debug_view =
            chosen(message, self.debug_view, &DEBUG_VIEWS).unwrap_or(preview.debug_view);
        if let Some(NumericUpDownMessage::<f32>::Value(thousands)) = message.data_from(self.budget)
        {
            preview.quality.blade_budget = (thousands * 1000.0) as u32;
        }
        let Some(id) = choice.current().and_then(Target::field) else { return };
        if let Some(DropdownListMessage::Selection(Some(index))) = message.data_from(self.field) {
            choice.wanted_index = *index;
        } else if let Some(&NumericUpDownMessage::<f32>::Value(density)) =
            message.data_from(self.density)
        {
            if density.is_nan() {
                Log::warn("Blades per m² must be a number, so it stays as it was.");
                return self.refresh(editor, Some(id));
            }
            Log::verify(
                commands::edit_settings(editor, id, "Set Grass Density", |field, _| {
                    field.set_density(density.into());
                    Ok(())
                })
                .map_err(|error| error.to_string()),
            );
        } else if widgets::is_click(message, self.fit) {
            let fitted = commands::edit_settings(editor, id, "Fit Grass Field", |field, editor| {
                let surfaces = field.surfaces.clone_inner();
                selection::graph(editor)
                    .map_or(Ok(()), |graph| Ok(field.fit_to(graph, id.node, &surfaces)?))
            });
            fitted.unwrap_or_else(|error| Log::warn(error.to_string()));
        }
    }
}
