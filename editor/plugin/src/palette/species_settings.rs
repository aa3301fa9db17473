//! The selected species' properties: its main ones, or all.

use crate::{echo, widgets};
use fyrox::{
    core::{pool::Handle, reflect::Reflect},
    graph::SceneGraph,
    gui::{
        check_box::CheckBox,
        inspector::{
            Inspector, InspectorBuilder, InspectorContext, InspectorContextArgs, InspectorMessage,
            PropertyAction, PropertyFilter,
        },
        message::UiMessage,
        widget::WidgetBuilder,
        BuildContext, UiNode, UserInterface,
    },
};
use fyrox_grass::{
    GrassCommunity, GrassCutting, GrassDetail, GrassGrowth, GrassMask, GrassResponse, GrassSquish,
    GrassTrails, PlantShape, Species, SpeciesRules,
};
use fyroxed_base::{plugins::inspector::EditorEnvironment, Editor};
use std::{any::TypeId, sync::Arc};

const NAME_COLUMN_WIDTH: f32 = 120.0;

pub(super) struct SpeciesSettings {
    pub root: Handle<UiNode>,
    inspector: Handle<Inspector>,
    all_settings: Handle<CheckBox>,
    shows_all: bool,
    /// What the rows hold, unless one has been edited since.
    shown: Option<Species>,
    is_edited: bool,
    /// Updates until the rows have stopped reporting the numbers that they were given, which they
    /// may have clamped, as edits.
    echoing: u8,
}

/// Whether a property, by its path, is among the few that most artists need for this shape.
fn is_main(path: &str, shape: PlantShape) -> bool {
    let is_blade = matches!(shape, PlantShape::Curved | PlantShape::Triangle);
    match path {
        "name" | "shape" | "model" | "density" | "height" | "colors" | "colors.patch" => true,
        "texture" | "texture_columns" => shape == PlantShape::Cards,
        _ if path.starts_with("material_maps") => shape == PlantShape::Mesh,
        "mesh" | "mesh.habit" | "mesh.weights" | "mesh.sink" | "mesh.collider" | "prefab"
        | "spacing" => shape == PlantShape::Mesh,
        "width" => shape != PlantShape::Mesh,
        "colors.root" | "colors.tip" => is_blade,
        "colors.petals" | "colors.variation" => !is_blade,
        _ => false,
    }
}

/// Leaves out the groups that have no main property. They are most of the rows, and each row slows
/// every message of the editor, hidden or not.
fn main_groups() -> PropertyFilter {
    let others = [
        TypeId::of::<GrassCommunity>(),
        TypeId::of::<GrassGrowth>(),
        TypeId::of::<SpeciesRules>(),
        TypeId::of::<GrassMask>(),
        TypeId::of::<GrassResponse>(),
        TypeId::of::<GrassTrails>(),
        TypeId::of::<GrassSquish>(),
        TypeId::of::<GrassCutting>(),
        TypeId::of::<GrassDetail>(),
    ];
    PropertyFilter::new(move |value| {
        let mut is_main = true;
        value.as_any(&mut |value| is_main = !others.contains(&value.type_id()));
        is_main
    })
}

fn show_rows(ui: &UserInterface, context: &InspectorContext, is_shown: &dyn Fn(&str) -> bool) {
    for entry in &context.entries {
        widgets::show(ui, entry.property_container, is_shown(&entry.property_path));
        if let Ok(group) = ui.try_get_of_type::<Inspector>(entry.property_editor) {
            show_rows(ui, group.context(), is_shown);
        }
    }
}

impl SpeciesSettings {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let inspector =
            InspectorBuilder::new(WidgetBuilder::new().with_name("Grass Species Settings"))
                .build(ctx);
        let all_settings = widgets::check_box(ctx, "All Settings", false);
        let tip = "Shows every property: drifts, clusters, rules, response and more.";
        let switch =
            widgets::labelled(ctx, "All Settings", NAME_COLUMN_WIDTH, tip, all_settings.to_base());
        let root = widgets::column(ctx, vec![switch, inspector.to_base()]);
        Self {
            root,
            inspector,
            all_settings,
            shows_all: false,
            shown: None,
            is_edited: false,
            echoing: 0,
        }
    }

    /// Has the rows made anew by the next [`show`](Self::show).
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn show(&mut self, editor: &mut Editor, species: Option<&Species>) {
        if !std::mem::take(&mut self.is_edited)
            && species.is_some()
            && self.shown.as_ref() == species
        {
            return;
        }
        let environment = environment(editor);
        self.echoing = 2;
        let ui = editor.engine.user_interfaces.first_mut();
        widgets::show(ui, self.root, species.is_some());
        let was_shown = self.shown.as_ref().map(Species::id) == species.map(Species::id);
        self.shown = species.cloned();
        let Some(species) = species else { return };
        let filter = if self.shows_all { PropertyFilter::default() } else { main_groups() };
        let mut context = ui[self.inspector].context().clone();
        if !was_shown || context.sync(species, ui, 0, true, filter.clone(), String::new()).is_err()
        {
            context = InspectorContext::from_object(InspectorContextArgs {
                object: species,
                ctx: &mut ui.build_ctx(),
                definition_container: editor.property_editors.clone(),
                environment: Some(Arc::new(environment)),
                layer_index: 0,
                generate_property_string_values: true,
                filter,
                name_column_width: NAME_COLUMN_WIDTH,
                base_path: String::new(),
                has_parent_object: false,
            });
            ui.send(self.inspector, InspectorMessage::Context(context.clone()));
        }
        show_rows(ui, &context, &|path| self.shows_all || is_main(path, *species.shape));
    }

    /// Returns whether the rows that are shown must change.
    pub fn handle_switch(&mut self, message: &UiMessage) -> bool {
        widgets::checked(message, self.all_settings)
            .inspect(|is_on| (self.shows_all, self.shown) = (*is_on, None))
            .is_some()
    }

    pub fn update(&mut self) {
        self.echoing = self.echoing.saturating_sub(1);
    }

    /// Whether the artist has changed one of its rows.
    pub fn is_edited_by(&self, message: &UiMessage, ui: &UserInterface) -> bool {
        let is_dragging = ui.captured_node().is_some();
        message.data_from::<InspectorMessage>(self.inspector).is_some()
            && (self.echoing == 0 || is_dragging)
    }

    /// The species as a message from its rows asks for it, with the path of what changed.
    pub fn edited(&mut self, message: &UiMessage, species: &Species) -> Option<(String, Species)> {
        let Some(InspectorMessage::PropertyChanged(change)) = message.data_from(self.inspector)
        else {
            return None;
        };
        self.is_edited = true;
        let (path, mut edited) = (change.path(), species.clone());
        let action = PropertyAction::from_field_action(&change.action);
        action.apply(&path, &mut edited as &mut dyn Reflect, &mut |_| ());
        (edited != *species && !echo::is_echo(change, species)).then_some((path, edited))
    }
}

fn environment(editor: &Editor) -> EditorEnvironment {
    EditorEnvironment {
        resource_manager: editor.engine.resource_manager.clone(),
        serialization_context: editor.engine.serialization_context.clone(),
        dyn_type_constructors: editor.engine.dyn_type_constructors.clone(),
        available_animations: Vec::new(),
        sender: editor.message_sender.clone(),
        icon_request_sender: editor.asset_browser.preview_sender.clone(),
        style: None,
    }
}
