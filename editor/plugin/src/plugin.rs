//! Passes the editor's events to the grass tools.

use crate::{
    area::AreaTool,
    brush::BrushTool,
    climate::ClimateSliders,
    create::CreateMenu,
    curves::CurveFraming,
    gizmos,
    guard::SaveGuard,
    header::Header,
    inspector,
    ivy::IvyTool,
    mix,
    moves::MoveWatch,
    palette::Palette,
    paste::Paste,
    preview::Preview,
    progress::SurfaceProgress,
    ripple::RipplePreview,
    target::{FieldChoice, Target},
    widgets,
};
use fyrox::{
    core::log::Log,
    engine::ApplicationLoopController,
    gui::{inspector::editors::inherit::InheritablePropertyEditorDefinition, message::UiMessage},
    material::{Material, MaterialResource},
};
use fyrox_grass::{Biome, BiomeResource};
use fyroxed_base::{
    plugin::EditorPlugin,
    plugins::inspector::editors::resource::ResourceFieldPropertyEditorDefinition, Editor, Message,
};

/// The grass follows an edit in the next update, so figures are read in the one after.
const UPDATES_UNTIL_SETTLED: u8 = 2;

/// Its tools exist once the editor has started.
#[derive(Default)]
pub(crate) struct GrassEditorPlugin(Option<Tools>);

struct Tools {
    preview: Preview,
    progress: SurfaceProgress,
    create: CreateMenu,
    header: Header,
    climate: ClimateSliders,
    brush: BrushTool,
    area: AreaTool,
    ivy: IvyTool,
    palette: Palette,
    paste: Paste,
    guard: SaveGuard,
    moves: MoveWatch,
    /// Stands for the chosen field's biome, whose file may change with no edit in the editor.
    biome: Option<usize>,
    curves: CurveFraming,
    ripple: RipplePreview,
    choice: FieldChoice,
    updates_until_refresh: u8,
}

/// The rows for resources belong to the editor, so the runtime crate cannot register them.
fn register_resource_rows(editor: &Editor) {
    let (rows, sender) = (&editor.property_editors, &editor.message_sender);
    rows.insert(ResourceFieldPropertyEditorDefinition::<Biome>::new(sender.clone()));
    rows.insert(InheritablePropertyEditorDefinition::<Option<BiomeResource>>::new());
    rows.insert(ResourceFieldPropertyEditorDefinition::<Material>::new(sender.clone()));
    rows.insert(InheritablePropertyEditorDefinition::<Option<MaterialResource>>::new());
}

/// Each state of a biome has a list of its own.
fn biome_address(editor: &Editor, target: Option<Target>) -> Option<usize> {
    let address =
        |it: &BiomeResource| it.state().data_ref().map_or(0, |it| it.species().as_ptr().addr());
    mix::field_of(editor, target?.field()?)
        .ok()?
        .biome_files()
        .map(address)
        .reduce(usize::wrapping_add)
}

impl EditorPlugin for GrassEditorPlugin {
    fn on_start(&mut self, editor: &mut Editor) {
        register_resource_rows(editor);
        self.0 = Some(Tools {
            preview: Preview::default(),
            progress: SurfaceProgress::new(editor),
            create: CreateMenu::new(editor),
            header: Header::new(editor),
            climate: ClimateSliders::new(editor),
            brush: BrushTool::default(),
            area: AreaTool::default(),
            ivy: IvyTool::default(),
            palette: Palette::new(editor),
            paste: Paste::default(),
            guard: SaveGuard::default(),
            moves: MoveWatch::default(),
            biome: None,
            curves: CurveFraming::default(),
            ripple: RipplePreview::new(editor),
            choice: FieldChoice::default(),
            updates_until_refresh: 0,
        });
    }

    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        let Some(tools) = &mut self.0 else { return };
        tools.paste.follow_edit(editor);
        tools.preview.follow_edit(editor);
        tools.updates_until_refresh = UPDATES_UNTIL_SETTLED;
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        let Some(tools) = &mut self.0 else { return };
        tools.create.handle(message, editor);
        tools.header.handle(message, editor, &mut tools.choice, &mut tools.preview);
        tools.ripple.handle(message, editor);
        tools.climate.handle(message, editor);
        widgets::widen_color_popup(message, editor.engine.user_interfaces.first());
        tools.palette.handle(message, editor, &mut tools.brush.painter.borrow_mut());
    }

    fn is_in_preview_mode(&self, _: &Editor) -> bool {
        self.0.as_ref().is_some_and(|tools| {
            tools.preview.is_animating()
                || tools.palette.is_busy()
                || tools.updates_until_refresh > 0
        })
    }

    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        let Some(tools) = &mut self.0 else { return };
        tools.guard.finish();
        tools.guard.follow_play(editor);
        tools.moves.update(&editor.engine.resource_manager);
        tools.preview.update(editor);
        tools.progress.show(editor, tools.preview.surface_progress);
        let is_new_choice = tools.choice.update(editor);
        let target = tools.choice.current();
        tools.paste.update(editor);
        tools.brush.update(editor, target);
        tools.area.update(editor);
        tools.ivy.update(editor);
        tools.climate.finish(editor, false);
        if is_new_choice {
            tools.palette.choose(editor, target);
        }
        let is_new_area = tools.palette.follow_selection(editor);
        let biome = biome_address(editor, target);
        if biome != tools.biome {
            (tools.biome, tools.updates_until_refresh) = (biome, UPDATES_UNTIL_SETTLED);
        }
        if is_new_choice || is_new_area || tools.updates_until_refresh == 1 {
            tools.header.refresh(editor, target.and_then(Target::field));
            tools.palette.refresh(editor);
            tools.ripple.refresh(editor);
            tools.climate.refresh(editor);
            tools.curves.refresh(editor);
        }
        tools.updates_until_refresh = tools.updates_until_refresh.saturating_sub(1);
        tools.palette.update(editor, &mut tools.brush.painter.borrow_mut());
        gizmos::draw_selection(editor);
    }

    fn on_mode_changed(&mut self, editor: &mut Editor) {
        if let Some(tools) = &mut self.0 {
            tools.guard.follow_play(editor);
        }
    }

    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        let Some(tools) = &mut self.0 else { return };
        tools.guard.before_message(message);
        let is_harmless = matches!(
            message,
            Message::ForceSync | Message::SyncInteractionModes | Message::SyncNodeHandleName { .. }
        );
        tools.brush.before_message(is_harmless, editor);
        tools.area.before_message(!is_harmless, editor);
        tools.ivy.before_message(!is_harmless, editor);
        tools.climate.finish(editor, !is_harmless);
        tools.paste.before_message(message, editor);
        let field = tools.choice.current().and_then(Target::field);
        if let (Message::OpenMaterialEditor(material), Some(field)) = (message, field) {
            let made = inspector::edit_own_material(material, editor, field);
            made.unwrap_or_else(|error| Log::warn(error.to_string()));
        }
    }
}
