//! Thousands of random actions in the real editor, against a model of what they should leave.

use crate::{driver::*, haste::hasten};
use fyrox::{core::pool::Handle, scene::node::Node};
use fyrox_grass::{FieldId, GrassField};
use fyroxed_base::{
    scene::{
        commands::{make_delete_selection_command, ChangeSelectionCommand, PasteCommand},
        GameScene, Selection,
    },
    world::selection::GraphSelection,
    Editor, Message,
};
use grass_lab::{props, testing::*};
use rand::{seq::SliceRandom, Rng, SeedableRng};
use rand_pcg::Pcg32;

const ACTIONS: u32 = 2000;
const MAX_FIELDS: usize = 4;

/// Dabs land here, too far apart to touch. The first spot is never dabbed.
const SPOTS: [[f32; 2]; 7] =
    [[0.0, -5.0], [-4.0, -1.0], [0.0, -1.0], [4.0, -1.0], [-4.0, 3.0], [0.0, 3.0], [4.0, 3.0]];

/// All that the actions change in a field.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Sketch {
    seed: u32,
    is_covered: [bool; 7],
}

impl Sketch {
    fn of(field: &GrassField) -> Self {
        let is_covered = SPOTS.map(|spot| field.paint.density(spot.into()) == 1.0);
        Self { seed: *field.seed, is_covered }
    }
}

/// The sorted fields after each undo step, and which of those is current.
struct Model {
    history: Vec<Vec<Sketch>>,
    now: usize,
}

impl Model {
    fn record(&mut self, change: impl FnOnce(&mut Vec<Sketch>)) {
        let mut fields = self.history[self.now].clone();
        change(&mut fields);
        fields.sort();
        self.now += 1;
        self.history.splice(self.now.., [fields]);
    }

    /// An edit that changes nothing is no step.
    fn edit(&mut self, old: &Sketch, change: impl FnOnce(&mut Sketch)) {
        let mut new = old.clone();
        change(&mut new);
        if new != *old {
            self.record(|fields| *fields.iter_mut().find(|field| *field == old).unwrap() = new);
        }
    }
}

type FoundField = (Handle<Node>, Sketch);

/// Every field, and the selected one.
fn survey(editor: &mut Editor) -> (Vec<FoundField>, Option<FoundField>) {
    let selection = editor.scenes.current_scene_entry_ref().selection.as_graph();
    let selected = selection.and_then(|selection| selection.nodes().first().copied());
    let graph = &*graph(editor);
    let sketch = |id: FieldId| id.get(graph).map(Sketch::of);
    let fields = FieldId::all(graph).filter_map(|id| Some((id.node, sketch(id)?)));
    (fields.collect(), selected.and_then(|node| Some((node, sketch(node.into())?))))
}

fn dab(artist: &Artist, [x, z]: [f32; 2]) {
    artist.hurried(0).point_at(at(x, 0.0, z));
    artist.hurried(0).press();
    artist.release();
}

pub fn duplicate(editor: &mut Editor) {
    let entry = editor.scenes.current_scene_entry_mut();
    let scene = entry.controller.downcast_mut::<GameScene>().unwrap();
    scene.clipboard.fill_from_selection(
        entry.selection.as_graph().unwrap(),
        scene.scene,
        &editor.engine,
    );
    editor.message_sender.do_command(PasteCommand::new(scene.scene_content_root));
}

pub fn delete(editor: &Editor) -> Message {
    let selection = &editor.scenes.current_scene_entry_ref().selection;
    Message::DoCommand(make_delete_selection_command(selection, game_scene(editor), &editor.engine))
}

fn act(artist: &Artist, model: &mut Model, chosen: Sketch, random: &mut Pcg32) {
    let fields = model.history[model.now].len();
    match random.gen_range(0..100) {
        0..36 => {
            let (spot, paints) = (random.gen_range(1..SPOTS.len()), random.gen());
            artist.click(if paints { "Grass Paint" } else { "Grass Erase" });
            dab(artist, SPOTS[spot]);
            model.edit(&chosen, |field| field.is_covered[spot] = paints);
        }
        36..41 => {
            let fills = random.gen();
            artist.click(if fills { "Grass Fill" } else { "Grass Clear" });
            model.edit(&chosen, |field| field.is_covered.fill(fills));
        }
        41..47 => {
            artist.enter("Seed", chosen.seed + 1);
            model.edit(&chosen, |field| field.seed += 1);
        }
        47..51 if fields < MAX_FIELDS => {
            artist.with(duplicate);
            // A pasted field gets roots of its own.
            model.record(|fields| {
                let seed =
                    (1..).find(|seed| fields.iter().all(|field| field.seed != *seed)).unwrap();
                fields.push(Sketch { seed, ..chosen });
            });
        }
        51..54 if fields > 1 => {
            artist.send(delete);
            model.record(|fields| _ = fields.remove(fields.binary_search(&chosen).unwrap()));
        }
        54 => artist.save(),
        55 => {
            artist.hurried(6).save_and_reopen();
            *model = Model { history: vec![model.history[model.now].clone()], now: 0 };
        }
        56..82 => {
            artist.undo();
            model.now = model.now.saturating_sub(1);
        }
        _ => {
            artist.redo();
            model.now = (model.now + 1).min(model.history.len() - 1);
        }
    }
}

#[test]
fn thousands_of_random_actions_leave_the_expected_paint() {
    let build =
        |graph: &mut _| _ = props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field(8.0, 50));
    in_editor(build, |artist| {
        hasten(artist);
        artist.select("Field");
        artist.enter("Hardness", 1f32);
        artist.save_and_reopen();
        let mut random = Pcg32::seed_from_u64(7);
        let mut model = Model { history: vec![vec![Sketch::of(&field(8.0, 50))]], now: 0 };
        let mut inspected = None;
        for action in 0..=ACTIONS {
            let (fields, selected) = artist.hurried(0).with(survey);
            let node = selected.as_ref().map(|(node, _)| *node);
            if std::mem::replace(&mut inspected, node) != node {
                // The panel and the inspector follow a new selection a little later.
                artist.with(|_| ());
            }
            let mut found: Vec<_> = fields.iter().map(|(_, sketch)| sketch.clone()).collect();
            found.sort();
            assert_eq!(found, model.history[model.now], "after {action} actions");
            if let Some((_, chosen)) = selected.filter(|_| random.gen_bool(0.96)) {
                act(&artist.hurried(2), &mut model, chosen, &mut random);
            } else {
                let node = GraphSelection::single_or_empty(fields.choose(&mut random).unwrap().0);
                artist.command(move || ChangeSelectionCommand::new(Selection::new(node)));
                model.record(|_| ());
            }
        }
    });
}
