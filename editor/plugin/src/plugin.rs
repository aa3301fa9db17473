//! Passes the editor's events to the grass tools.

use crate::{
    brush::BrushTools, create::CreateMenu, curves::CurveFraming, gizmos, header::Header,
    preview::Preview, ripple::RipplePreview, selection::FieldChoice, target::Target,
};
use fyrox::{engine::ApplicationLoopController, gui::message::UiMessage};
use fyroxed_base::{plugin::EditorPlugin, Editor, Message};

/// The grass follows an edit in the next update, so figures are read in the one after.
const UPDATES_UNTIL_SETTLED: u8 = 2;

/// Its tools exist once the editor has started.
#[derive(Default)]
pub(crate) struct GrassEditorPlugin(Option<Tools>);

struct Tools {
    preview: Preview,
    create: CreateMenu,
    header: Header,
    brush: BrushTools,
    curves: CurveFraming,
    ripple: RipplePreview,
    choice: FieldChoice,
    updates_until_refresh: u8,
}

impl EditorPlugin for GrassEditorPlugin {
    fn on_start(&mut self, editor: &mut Editor) {
        self.0 = Some(Tools {
            preview: Preview::default(),
            create: CreateMenu::new(editor),
            header: Header::new(editor),
            brush: BrushTools::new(editor),
            curves: CurveFraming::default(),
            ripple: RipplePreview::new(editor),
            choice: FieldChoice::default(),
            updates_until_refresh: 0,
        });
    }

    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        let Some(tools) = &mut self.0 else { return };
        tools.preview.follow_edit(editor);
        tools.updates_until_refresh = UPDATES_UNTIL_SETTLED;
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        let Some(tools) = &mut self.0 else { return };
        tools.create.handle(message, editor);
        tools.header.handle(message, editor, &mut tools.choice, &mut tools.preview);
        tools.ripple.handle(message, editor);
        tools.brush.handle(message, editor, tools.choice.current());
    }

    fn is_in_preview_mode(&self, _: &Editor) -> bool {
        self.0
            .as_ref()
            .is_some_and(|tools| tools.preview.is_animating() || tools.updates_until_refresh > 0)
    }

    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        let Some(tools) = &mut self.0 else { return };
        tools.preview.update(editor);
        let is_new_choice = tools.choice.update(editor);
        let target = tools.choice.current();
        tools.brush.update(editor, target);
        if is_new_choice || tools.updates_until_refresh == 1 {
            tools.header.refresh(editor, target.and_then(Target::field));
            tools.brush.refresh(editor, target);
            tools.ripple.refresh(editor);
            tools.curves.refresh(editor);
        }
        tools.updates_until_refresh = tools.updates_until_refresh.saturating_sub(1);
        gizmos::draw_selection(editor);
    }

    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        if let Some(tools) = &mut self.0 {
            tools.brush.before_message(message, editor);
        }
    }
}
