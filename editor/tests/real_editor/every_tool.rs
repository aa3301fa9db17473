//! Random use of whatever the plugin shows: every button, box, menu item and drag.
//!
//! It does not know what an action should do. It holds that no action changes the level without an
//! undo step, that undo and redo bring back exactly what was there, and that a save does too.
//! `GRASS_RANDOM_ACTIONS` and `GRASS_RANDOM_SEED` choose another run.

use crate::{driver::*, haste::*, level::Level, random::*};
use fyrox::{
    core::{algebra::Vector3, color::Color, pool::Handle},
    graph::SceneGraph,
    gui::{
        button::{Button, ButtonMessage},
        check_box::{CheckBox, CheckBoxMessage},
        dropdown_list::{DropdownList, DropdownListMessage},
        file_browser::FileSelectorMessage,
        menu::{MenuItem, MenuItemMessage},
        message::{KeyCode, KeyboardModifiers, OsEvent},
        numeric::{NumericUpDown, NumericUpDownMessage},
        text::Text,
        UiNode, UserInterface,
    },
    scene::{dim2::collider::ColliderShape, graph::Graph, node::Node},
};
use fyroxed_base::{
    plugins::inspector::editors::script::ScriptPropertyEditor,
    scene::{commands::ChangeSelectionCommand, Selection},
    world::selection::GraphSelection,
    Editor,
};
use grass_lab::{props, testing::*};
use rand::{seq::SliceRandom, Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::{collections::BTreeMap, env};

const MAX_NODES: usize = 14;
const NUMBERS: [f32; 12] = [0.0, -1.0, 1e-9, 0.05, 0.3, 0.5, 1.0, 2.0, 3.5, 12.0, 90.0, 1e9];

fn build(graph: &mut Graph) {
    let terrain = props::terrain(graph, 8.0, 16);
    props::sculpt(&mut graph[terrain], |x, z| (x * 0.4).sin() * 0.5 + z * 0.05);
    props::block(graph, "Rock", at(3.0, 0.5, 3.0), at(2.0, 2.0, 2.0));
    props::ledge(graph, [0.0, -1.5], 0.0, ColliderShape::cuboid(30.0, 0.5));
    props::sprite(graph, at(0.0, 3.0, 0.0), [1.0; 2], Color::GREEN);
    props::scripted(graph, "Actor", at(-2.0, 0.0, 0.0), actor_of(0.5));
}

/// The controls of the palette, and the rows of the selected node's scripts.
fn controls(ui: &UserInterface) -> Vec<Handle<UiNode>> {
    let is_ours = |node: &UiNode| {
        node.name() == "Grass Palette" || node.cast::<ScriptPropertyEditor>().is_some()
    };
    let is_control = |node: &UiNode| {
        let is_named = node.name().starts_with("Grass ");
        node.cast::<NumericUpDown<f32>>().is_some()
            || node.cast::<NumericUpDown<u32>>().is_some()
            || node.cast::<CheckBox>().is_some()
            || node.cast::<Button>().is_some() && is_named
            // The list that picks the script is the engine's.
            || node.cast::<DropdownList>().is_some_and(|list| {
                let is_script = &mut |it: &UiNode| it.cast::<Text>().is_some_and(|it| it.text() == "<No Script>");
                list.items.first().is_some_and(|first| ui.find(*first, is_script).is_none())
            })
    };
    let roots = ui.nodes().pair_iter().filter(|(_, node)| is_ours(node));
    let all = roots.flat_map(|(root, _)| ui.traverse_iter(root));
    all.filter(|(_, it)| it.is_globally_visible() && is_control(it)).map(|(it, _)| it).collect()
}

/// Works one control, and says which. Half of the choices go to the palette's own.
fn work_a_control(ui: &mut UserInterface, random: &mut Pcg32) -> String {
    let mut all = controls(ui);
    if random.gen_bool(0.6) {
        all.retain(|it| ui[*it].name().starts_with("Grass "));
    }
    let Some(&control) = all.choose(random) else { return "nothing".into() };
    let (node, number) = (&ui[control], *NUMBERS.choose(random).unwrap());
    if let Some(check_box) = node.cast::<CheckBox>() {
        ui.send(control, CheckBoxMessage::Check(check_box.checked.map(|is_on| !is_on)));
    } else if let Some(list) = node.cast::<DropdownList>() {
        let index = random.gen_range(0..list.items.len());
        ui.send(control, DropdownListMessage::Selection(Some(index)));
    } else if node.cast::<Button>().is_some() {
        ui.post(control, ButtonMessage::Click);
    } else {
        ui.send(control, NumericUpDownMessage::Value(number));
        ui.send(control, NumericUpDownMessage::Value(number as u32));
    }
    let rows =
        std::iter::successors(Some(control), |it| Some(ui[*it].parent()).filter(|it| it.is_some()));
    let is_label = |it: &UiNode| {
        it.cast::<Text>().is_some_and(|it| it.text().starts_with(char::is_alphabetic))
    };
    let label = rows.filter_map(|row| ui.find(row, &mut { is_label })?.1.cast::<Text>()).next();
    format!("{} {} ({number})", node.name(), label.map(|it| it.text()).unwrap_or_default())
}

/// Answers a dialog that asks for a file, with one that may be missing.
fn answer_dialog(ui: &mut UserInterface, random: &mut Pcg32, action: u32) -> bool {
    let Some((dialog, _)) = ui.find_by_name_from_root("Grass File") else { return false };
    let says = |word| {
        ui.find(dialog, &mut |it| it.cast::<Text>().is_some_and(|it| it.text().contains(word)))
    };
    let path = match (says("Biome"), says("Preset")) {
        // Undo does not bring back a file that was overwritten.
        (Some(_), _) => format!("data/mix_{action}.biome"),
        (_, Some(_)) => format!("preset_{}.ron", random.gen_range(0..3)),
        _ => format!("paint_{}.png", random.gen_range(0..3)),
    };
    ui.send(dialog, FileSelectorMessage::Commit(path.into()));
    true
}

fn drag(artist: &Artist, random: &mut Pcg32) {
    let mut point = || Vector3::new(random.gen_range(-9.0..9.0), 0.0, random.gen_range(-6.0..6.0));
    let start = point();
    // A grid makes it likely that a drag begins on an earlier one's point.
    let points =
        [start.map(|it: f32| (it / 2.0).round() * 2.0), start.lerp(&point(), 0.3), point()];
    let (shift, control) = (random.gen_bool(0.2), random.gen_bool(0.15));
    let keys = KeyboardModifiers { shift, control, ..Default::default() };
    artist.hurried(0).event(OsEvent::KeyboardModifiers(keys));
    artist.hurried(1).drag(&points[..random.gen_range(1..=3)]);
    artist.event(OsEvent::KeyboardModifiers(Default::default()));
}

fn create(ui: &mut UserInterface, name: &str) {
    let is_named = |item| {
        ui.find(item, &mut |it| it.cast::<Text>().is_some_and(|it| it.text() == name)).is_some()
    };
    let mut items = ui.nodes().pair_iter().filter(|(_, it)| it.cast::<MenuItem>().is_some());
    ui.post(items.find(|(item, _)| is_named(*item)).unwrap().0, MenuItemMessage::Click);
}

fn select(editor: &mut Editor, random: &mut Pcg32) {
    let nodes = Level::nodes(editor);
    let count = if random.gen_bool(0.85) { 1 } else { 2 };
    let nodes = GraphSelection::from_list(nodes.choose_multiple(random, count).copied().collect());
    editor.message_sender.do_command(ChangeSelectionCommand::new(Selection::new(nodes)));
}

/// Whether something is selected, and it is not the root.
fn has_selection(editor: &mut Editor) -> bool {
    let nodes = Level::nodes(editor);
    let selection = editor.scenes.current_scene_entry_ref().selection.as_graph();
    selection
        .is_some_and(|it| !it.nodes().is_empty() && it.nodes().iter().all(|it| nodes.contains(it)))
}

/// The engine brings back a deleted part of a model's instance at the next save or load.
fn has_part_selected(editor: &mut Editor) -> bool {
    let selection = editor.scenes.current_scene_entry_ref().selection.as_graph().cloned();
    let graph = graph(editor);
    let is_part = |it: &Handle<Node>| {
        graph.try_get_node(*it).is_ok_and(|it| {
            it.name() == "Variant" || it.resource().is_some() && !it.is_resource_instance_root()
        })
    };
    selection.is_some_and(|it| it.nodes().iter().any(is_part))
}

/// Does one thing that may make undo steps, and says what.
fn edit(artist: &Artist, random: &mut Pcg32, action: u32) -> String {
    let mut own = Pcg32::seed_from_u64(random.gen());
    let (nodes, is_selected, is_part) = artist
        .hurried(0)
        .with(|it| (Level::nodes(it).len(), has_selection(it), has_part_selected(it)));
    let may_delete = nodes > MAX_NODES / 2 && !is_part;
    let tool = ["Grass Area Tool", "Grass Brush"].into_iter().find(|it| artist.hurried(0).sees(it));
    // The engine takes as long to show another node as twenty strokes take, so most actions stay on one.
    match random.gen_range(0..if tool.is_some() { 400 } else { 12 }) {
        0..2 if nodes < MAX_NODES => {
            let name = *CREATE_ITEMS.choose(random).unwrap();
            artist.ui(move |ui| create(ui, name));
            format!("create {name}")
        }
        2 if is_selected && nodes < MAX_NODES => {
            artist.with(duplicate);
            "duplicate".into()
        }
        3..5 if is_selected && may_delete => {
            artist.send(delete);
            "delete".into()
        }
        5..9 => {
            artist.with(move |editor| select(editor, &mut own));
            "select".into()
        }
        12..24 => {
            let keys = [KeyCode::Delete, KeyCode::BracketLeft, KeyCode::BracketRight];
            let key = *keys[usize::from(!may_delete)..].choose(random).unwrap();
            artist.tap(key);
            format!("{key:?}")
        }
        24..32 => {
            artist.plants_drawn();
            "draw".into()
        }
        32..220 => {
            let tool = tool.unwrap();
            artist.hurried(1).ui(move |ui| {
                ui.post(ui.find_by_name_from_root(tool).unwrap().0, ButtonMessage::Click)
            });
            drag(artist, random);
            "drag".into()
        }
        _ => {
            let mut other = own.clone();
            let what = artist.ui(move |ui| work_a_control(ui, &mut own));
            let is_answered = artist.hurried(0).ui(move |ui| answer_dialog(ui, &mut other, action));
            // A job's window blocks a user's clicks and keys, but not this run's messages.
            if is_answered || artist.hurried(0).sees("Grass Job") {
                artist.with(|_| ());
                artist.finish_job();
            }
            what
        }
    }
}

/// The level, and how many undo steps lie under it.
fn look(editor: &mut Editor) -> (usize, Level) {
    let top = editor.scenes.current_scene_entry_ref().command_stack.top;
    (top.map_or(0, |top| top + 1), Level::of(editor))
}

#[test]
fn random_use_of_every_tool_is_undone_redone_and_saved_exactly() {
    let setting = |name, usual| env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (actions, seed) = (setting("GRASS_RANDOM_ACTIONS", 600), setting("GRASS_RANDOM_SEED", 1));
    in_editor(build, |artist| {
        let mut random = Pcg32::seed_from_u64(seed.into());
        hasten(artist);
        artist.select("Terrain");
        artist.click("Grass Biome Wood");
        let (mut depth, level) = artist.with(look);
        let (mut history, artist) = (BTreeMap::from([(depth, level)]), &artist.hurried(3));
        for action in 0..actions {
            let what = match random.gen_range(0..500) {
                0 => {
                    let saved = history.remove(&depth).unwrap();
                    artist.hurried(6).save_and_reopen();
                    (depth, history) = (0, BTreeMap::from([(0, saved)]));
                    "reopen".into()
                }
                1..5 => {
                    artist.save();
                    "save".into()
                }
                5..75 => {
                    artist.undo();
                    "undo".into()
                }
                75..120 => {
                    artist.redo();
                    "redo".into()
                }
                _ => edit(artist, &mut random, action),
            };
            let (new_depth, level) = artist.hurried(0).with(look);
            println!("action {action}: {what}, at step {new_depth}");
            match what.as_str() {
                "undo" => assert_eq!(new_depth, depth.saturating_sub(1), "seed {seed}"),
                "redo" => assert!((depth..=depth + 1).contains(&new_depth), "seed {seed}"),
                _ if new_depth != depth => history.retain(|step, _| *step <= depth),
                _ => (),
            }
            depth = new_depth;
            let known = history.entry(depth).or_insert_with(|| level.clone());
            assert!(*known == level, "seed {seed}, action {action}: {}", known.difference(&level));
        }
    });
}
