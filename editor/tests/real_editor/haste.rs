//! Spares a long run the work of the engine's interface that has no bearing on the plugin.

use crate::driver::*;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::{
        inspector::{Inspector, InspectorBuilder},
        menu::MenuItem,
        message::UiMessage,
        text::Text,
        widget::{WidgetBuilder, WidgetMessage},
        UserInterface,
    },
};
use fyroxed_base::{plugin::EditorPlugin, plugins::inspector::InspectorPlugin, Editor};

pub const CREATE_ITEMS: [&str; 7] = [
    "Grass Field",
    "Grass Path",
    "Grass Polygon",
    "Grass Box",
    "Foliage Strip (2D)",
    "Foliage Area (2D, Top-Down)",
    "Ground Ripple (2D)",
];

/// The inspector searches all its rows for the sender of every message, which only its context menu
/// needs. One of these before it gives it no rows, and one after it puts them back.
struct Rows {
    given: Handle<Inspector>,
    all: Handle<Inspector>,
}

impl EditorPlugin for Rows {
    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        if message.destination() != self.all {
            editor.plugins.get_mut::<InspectorPlugin>().inspector = self.given;
        }
    }
}

/// Each of the thousand is shown every message.
fn remove_menu_items(ui: &UserInterface) {
    for (item, _) in ui.nodes().pair_iter().filter(|(_, it)| it.cast::<MenuItem>().is_some()) {
        let mut labels =
            ui.traverse_iter(item).filter_map(|(_, it)| Some(it.cast::<Text>()?.text()));
        if !labels.any(|it| it == "Create" || CREATE_ITEMS.contains(&&*it)) {
            ui.send(item, WidgetMessage::Remove);
        }
    }
}

pub fn hasten(artist: &Artist) {
    artist.with(|editor| {
        let ui = editor.engine.user_interfaces.first_mut();
        remove_menu_items(ui);
        ui.send(editor.root_grid, WidgetMessage::Height(500.0));
        for panel in
            ["AssetBrowser", "AudioPanel", "CommandStackPanel", "LogPanel", "WorldOutliner"]
        {
            ui.send(ui.find_by_name_from_root(panel).unwrap().0, WidgetMessage::Visibility(false));
        }
        let none = InspectorBuilder::new(WidgetBuilder::new()).build(&mut ui.build_ctx());
        let all = editor.plugins.get::<InspectorPlugin>().inspector;
        let is_inspector = |it: &Option<Box<dyn EditorPlugin>>| {
            it.as_ref().is_some_and(|it| (**it).as_any().is::<InspectorPlugin>())
        };
        let plugins = &mut editor.plugins.0;
        // The editor has taken out the plugin that runs this, and puts it back by its index.
        let running = plugins.iter().position(Option::is_none).unwrap();
        plugins.remove(running);
        let place = plugins.iter().position(is_inspector).unwrap();
        plugins.insert(place + 1, Some(Box::new(Rows { given: all, all })));
        plugins.insert(place, Some(Box::new(Rows { given: none, all })));
        plugins.insert(running, None);
    });
}
