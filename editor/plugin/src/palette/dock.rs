//! The palette's window, and its place among the editor's docked ones.

use fyrox::{
    core::{pool::Handle, uuid::Uuid},
    graph::SceneGraph,
    gui::{
        dock::{DockingManagerMessage, Tile, TileBuilder, TileContent, TileMessage},
        menu::{MenuItem, MenuItemMessage},
        message::UiMessage,
        widget::{WidgetBuilder, WidgetMessage},
        window::{Window, WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        UiNode, UserInterface,
    },
};
use fyroxed_base::{menu::create_menu_item, Editor};

/// Saved layouts know the window by this.
const NAME: &str = "Grass Panel";
const MENU_ITEM_ID: u128 = 0xd4a9f0c2_6e31_4b57_8a2d_90c7b5e1f3a0;

/// The share of its column that the world viewer keeps.
const WORLD_VIEWER_SHARE: f32 = 0.25;

/// The updates that the editor takes to carry out a layout.
const UPDATES_TO_LAY_OUT: u8 = 2;

pub(super) struct Dock {
    window: Handle<Window>,
    menu_item: Handle<MenuItem>,
    wants_showing: bool,
    updates_to_wait: u8,
}

impl Dock {
    /// The window opens at once, unless a saved layout says where it belongs.
    pub fn new(editor: &mut Editor, content: Handle<UiNode>) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let window = WindowBuilder::new(WidgetBuilder::new().with_name(NAME))
            .with_title(WindowTitle::text("Grass"))
            .with_tab_label("Grass")
            .with_content(content)
            .open(false)
            .build(ctx);
        let menu_item =
            create_menu_item("Grass Palette", Uuid::from_u128(MENU_ITEM_ID), vec![], ctx);
        ui.send(editor.menu.view_menu.menu, MenuItemMessage::AddItem(menu_item));
        let is_placed = editor.settings.windows.layout.as_ref().is_some_and(|layout| {
            layout.has_window(NAME)
                || layout.floating_windows.iter().any(|it| it.name.as_str() == NAME)
        });
        Self { window, menu_item, wants_showing: !is_placed, updates_to_wait: UPDATES_TO_LAY_OUT }
    }

    /// Opens the window, restores it, or brings its tab to the front.
    pub fn show(&mut self) {
        self.wants_showing = true;
    }

    pub fn is_shown(&self, ui: &UserInterface) -> bool {
        ui[self.window].is_globally_visible() && !ui[self.window].minimized()
    }

    pub fn handle(&mut self, message: &UiMessage) {
        if message.destination() == self.menu_item
            && message.data() == Some(&MenuItemMessage::Click)
        {
            self.show();
        } else if let Some(DockingManagerMessage::Layout(_)) = message.data() {
            self.updates_to_wait = UPDATES_TO_LAY_OUT;
        }
    }

    pub fn update(&mut self, editor: &mut Editor) {
        self.updates_to_wait = self.updates_to_wait.saturating_sub(1);
        let ui = editor.engine.user_interfaces.first();
        let window = &ui[self.window];
        let is_docked = tile_of(ui, self.window).is_some();
        // A layout that does not name the window leaves it loose, with no size.
        let is_adrift = !is_docked && window.visibility() && window.width().is_nan();
        if self.updates_to_wait > 0 || !std::mem::take(&mut self.wants_showing) && !is_adrift {
            return;
        }
        if window.minimized() {
            ui.send(self.window, WindowMessage::Minimize(false));
        }
        if is_docked && !window.visibility() {
            ui.send(self.window, WidgetMessage::Topmost);
        } else if !is_docked && (is_adrift || !window.visibility()) {
            self.dock(editor);
            self.updates_to_wait = UPDATES_TO_LAY_OUT;
        }
    }

    /// Under the world viewer, or floating if that is not docked.
    fn dock(&self, editor: &mut Editor) {
        let ui = editor.engine.user_interfaces.first_mut();
        let open =
            |alignment| WindowMessage::Open { alignment, modal: false, focus_content: false };
        let Some((tile, content)) = tile_of(ui, editor.world_viewer.window) else {
            ui.send_many(self.window, [WidgetMessage::Width(340.0), WidgetMessage::Height(600.0)]);
            ui.send(self.window, open(WindowAlignment::Center));
            return ui.send(
                editor.docking_manager,
                DockingManagerMessage::AddFloatingWindow(self.window),
            );
        };
        let tiles =
            [(); 2].map(|()| TileBuilder::new(WidgetBuilder::new()).build(&mut ui.build_ctx()));
        ui.send(self.window, open(WindowAlignment::None));
        ui.send(tiles[0], TileMessage::Content(content));
        ui.send(tiles[1], TileMessage::Content(TileContent::Window(self.window)));
        let split = TileContent::VerticalTiles { splitter: WORLD_VIEWER_SHARE, tiles };
        ui.send(tile, TileMessage::Content(split));
    }
}

fn tile_of(ui: &UserInterface, window: Handle<Window>) -> Option<(Handle<UiNode>, TileContent)> {
    let parent = ui[window].parent();
    let tile = ui.try_get_node(parent).ok()?.cast::<Tile>()?;
    tile.content.contains_window(window).then(|| (parent, tile.content.clone()))
}
