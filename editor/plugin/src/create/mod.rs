//! The plugin's items in the Create menu.

mod area;
mod dim2;
mod field;

pub(crate) use field::{create_field_of, fresh_seed, ground_node, sun_node};

use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        pool::Handle,
        uuid::Uuid,
    },
    graph::SceneGraph,
    gui::{
        menu::{MenuItem, MenuItemMessage, SortingPredicate},
        message::UiMessage,
    },
    scene::{
        base::BaseBuilder, graph::Graph, node::Node, pivot::PivotBuilder,
        transform::TransformBuilder,
    },
    script::ScriptTrait,
};
use fyrox_grass::{GrassAtmosphere, GrassClimate};
use fyroxed_base::{
    command::CommandGroup, menu::create_menu_item, scene::commands::graph::AddNodeCommand, Editor,
};

type Create = fn(&Editor) -> Option<CommandGroup>;

const ITEMS: [(&str, Create); 9] = [
    ("Grass Field", field::create_field),
    ("Foliage Strip (2D)", dim2::create_strip),
    ("Ground Ripple (2D)", dim2::create_ripple),
    ("Grass Path", area::create_path),
    ("Grass Polygon", area::create_polygon),
    ("Grass Box", area::create_box),
    ("Foliage Area (2D, Top-Down)", dim2::create_top_down),
    ("Grass Atmosphere", create_atmosphere),
    ("Grass Climate", create_climate),
];

const FIRST_ITEM_ID: u128 = 0xd4a9f0c2_6e31_4b57_8a2d_90c7b5e1f306;

pub(crate) struct CreateMenu {
    items: Vec<(Handle<MenuItem>, Create)>,
}

impl CreateMenu {
    pub fn new(editor: &mut Editor) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let (menu, mut items) = (&mut editor.menu.create_entity_menu, Vec::new());
        for ((name, create), id) in ITEMS.into_iter().zip(FIRST_ITEM_ID..) {
            let item = create_menu_item(name, Uuid::from_u128(id), vec![], &mut ui.build_ctx());
            // These are the items that the editor disables for a UI scene.
            menu.sub_menus.root_items.push(item);
            ui.send(menu.menu, MenuItemMessage::AddItem(item));
            items.push((item, create));
        }
        ui.send(menu.menu, MenuItemMessage::Sort(SortingPredicate::sort_by_text()));
        Self { items }
    }

    pub fn handle(&self, message: &UiMessage, editor: &Editor) {
        let Some(MenuItemMessage::Click) = message.data() else { return };
        let item = self.items.iter().find(|(item, _)| message.destination() == *item);
        if let Some(command) = item.and_then(|(_, create)| create(editor)) {
            editor.message_sender.do_command(command);
        }
    }
}

fn create_atmosphere(_: &Editor) -> Option<CommandGroup> {
    Some(add_scripted("Atmosphere", GrassAtmosphere::default(), Vector3::zeros()))
}

fn create_climate(_: &Editor) -> Option<CommandGroup> {
    Some(add_scripted("Climate", GrassClimate::default(), Vector3::zeros()))
}

fn add_scripted(name: &str, script: impl ScriptTrait, position: Vector3<f32>) -> CommandGroup {
    let base = placed(name, position, Default::default()).with_script(script);
    let node = with_global_transform(PivotBuilder::new(base).build_node());
    let mut commands = CommandGroup::default().with_custom_name(format!("Create {name}"));
    commands.push(AddNodeCommand::new(node, Handle::NONE, true));
    commands
}

/// The editor adds a node at its global transform, which only a graph works out.
fn with_global_transform(node: Node) -> Node {
    let mut graph = Graph::new();
    let handle = graph.add_node(node);
    graph.update_hierarchical_data();
    graph.copy_single_node(handle)
}

fn placed(name: &str, position: Vector3<f32>, rotation: UnitQuaternion<f32>) -> BaseBuilder {
    let transform =
        TransformBuilder::new().with_local_position(position).with_local_rotation(rotation);
    BaseBuilder::new().with_name(name).with_local_transform(transform.build())
}
