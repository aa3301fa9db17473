//! Every property of the selected species that does something for it, in the engine's inspector.

use crate::{echo, widgets};
use fyrox::{
    core::{pool::Handle, reflect::Reflect},
    graph::SceneGraph,
    gui::{
        inspector::{
            Inspector, InspectorBuilder, InspectorContext, InspectorContextArgs, InspectorMessage,
            PropertyAction, PropertyChanged, PropertyFilter,
        },
        message::UiMessage,
        widget::WidgetBuilder,
        BuildContext, UiNode, UserInterface,
    },
};
use fyrox_grass::{FoliageKind, MaskSource, PlantHabit, PlantShape, Species};
use fyroxed_base::{plugins::inspector::EditorEnvironment, Editor};
use std::sync::Arc;

const NAME_COLUMN_WIDTH: f32 = 140.0;

pub(super) struct AllSettings {
    pub root: Handle<UiNode>,
    inspector: Handle<Inspector>,
    /// What the rows hold, unless one has been edited since.
    shown: Option<Species>,
    is_edited: bool,
    /// Updates until the rows have stopped reporting the numbers that they were given, which they
    /// may have clamped, as edits.
    echoing: u8,
}

/// Whether a property, by its path, does anything for a species. `habit` is the one that it grows with.
fn is_used(path: &str, species: &Species, habit: PlantHabit) -> bool {
    let (shape, is_model, community) = (*species.shape, species.is_model(), &species.community);
    let is_blade = matches!(shape, PlantShape::Curved | PlantShape::Triangle);
    let is_prop = is_model && habit == PlantHabit::Prop;
    let is_sturdy = is_prop || is_model && habit == PlantHabit::Tree;
    match path {
        // Names are chosen from the lists under Species.
        "community.under" | "community.avoid" => false,
        "community.under_reach" => !community.under.is_empty(),
        "community.avoid_reach" => !community.avoid.is_empty(),
        "community.softness" => !community.under.is_empty() || !community.avoid.is_empty(),
        "community.cluster_size" => *community.clustering > 0.0,
        "habitat.ridge_size" => *species.habitat.ridge_liking != 0.0,
        "habitat.facing" => *species.habitat.facing_liking > 0.0,
        "mask_texture" => *species.mask.source == MaskSource::Texture,
        "texture_columns" => shape == PlantShape::Cards,
        "texture" | "width" => shape != PlantShape::Mesh,
        "growth.curl" => shape == PlantShape::Curved,
        "colors.root" | "colors.tip" => is_blade,
        "colors.petals" => !is_blade,
        "mesh" | "material_maps" => shape == PlantShape::Mesh,
        "mesh.habit" => true,
        "mesh.tumble" => is_prop,
        "mesh.prefab_distance" => is_model && species.prefab.is_some(),
        "prefab" | "habitat.young" | "young_models" | "stump" | "farming.returns" => is_model,
        "farming.return_time" => is_model && *species.farming.returns,
        "farming.young_color" | "farming.young_tint" => !is_model,
        "season" => !is_prop,
        "season.autumn_color" => *species.season.foliage == FoliageKind::Deciduous,
        "season.bloom" => *species.season.foliage != FoliageKind::Guess,
        _ if path.starts_with("mesh.") => is_model,
        "trails" | "squish" | "cutting" | "response.push" => !is_sturdy,
        "response" | "sway_yaw" | "sway_pitch" => !is_prop,
        _ => true,
    }
}

fn show_rows(ui: &UserInterface, context: &InspectorContext, is_shown: &dyn Fn(&str) -> bool) {
    for entry in &context.entries {
        widgets::show(ui, entry.property_container, is_shown(&entry.property_path));
        if let Ok(group) = ui.try_get_of_type::<Inspector>(entry.property_editor) {
            show_rows(ui, group.context(), is_shown);
        }
    }
}

impl AllSettings {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let inspector =
            InspectorBuilder::new(WidgetBuilder::new().with_name("Grass Species Settings"))
                .build(ctx);
        let root = widgets::scrolled(ctx, inspector.to_base());
        Self { root, inspector, shown: None, is_edited: false, echoing: 0 }
    }

    /// Has the rows made anew by the next [`show`](Self::show).
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// Each row slows every message of the editor, hidden or not, so with no species it has none.
    pub fn show(&mut self, editor: &mut Editor, species: Option<&Species>, habit: PlantHabit) {
        if !std::mem::take(&mut self.is_edited)
            && species.is_some()
            && self.shown.as_ref() == species
        {
            return;
        }
        let environment = environment(editor);
        self.echoing = 2;
        let ui = editor.engine.user_interfaces.first_mut();

        let was_shown = self.shown.as_ref().map(Species::id) == species.map(Species::id);
        self.shown = species.cloned();
        let Some(species) = species else {
            return ui.send(self.inspector, InspectorMessage::Context(Default::default()));
        };
        let filter = PropertyFilter::default();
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
        show_rows(ui, &context, &|path| is_used(path, species, habit));
    }

    pub fn update(&mut self) {
        self.echoing = self.echoing.saturating_sub(1);
    }

    /// What the artist has changed in one of its rows.
    pub fn edit<'a>(
        &mut self,
        message: &'a UiMessage,
        ui: &UserInterface,
    ) -> Option<&'a PropertyChanged> {
        let InspectorMessage::PropertyChanged(change) = message.data_from(self.inspector)? else {
            return None;
        };
        let is_dragging = ui.captured_node().is_some();
        self.is_edited |= self.echoing == 0 || is_dragging;
        Some(change).filter(|_| self.echoing == 0 || is_dragging)
    }
}

pub(super) fn apply(change: &PropertyChanged, species: &mut Species) {
    if !echo::is_echo(change, species) {
        let action = PropertyAction::from_field_action(&change.action);
        action.apply(&change.path(), species as &mut dyn Reflect, &mut |_| ());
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
