//! The palette's rows for a selected area: the avenue and the verge that line it.

use super::{catalogue::Group, ground::layer_names};
use crate::{
    commands::{Change, FieldCommand},
    layers::display_name,
    mix::{self, Choice, Outcome, GONE},
    selection, widgets,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::{dropdown_list::DropdownList, message::UiMessage, BuildContext, UiNode},
    scene::{graph::Graph, node::Node},
};
use fyrox_grass::{
    AreaEffect, BiomeId, FieldId, GrassArea, GrassField, GrassScene, RowLayout, Species,
};
use fyroxed_base::Editor;

const LABEL_WIDTH: f32 = 58.0;

/// An avenue's plants stand this many times their least spacing apart, and this share of that from the road.
const ROW_SPACING: f32 = 1.3;
const ROW_OFFSET: f32 = 0.3;

pub(super) struct RoadRows {
    pub root: Handle<UiNode>,
    /// The selected area's node.
    pub area: Option<Handle<Node>>,
    avenue: Handle<DropdownList>,
    verge: Handle<DropdownList>,
    biome: Handle<DropdownList>,
    ground: Handle<DropdownList>,
    /// The names of its field's biome layers.
    biomes: Vec<String>,
    /// The species of its field, which both lists offer after their first entry.
    offered: Vec<Species>,
}

fn area_of(graph: &Graph, node: Handle<Node>) -> Option<&GrassArea> {
    graph.try_get_node(node).ok()?.try_get_script()
}

/// Of the fields that an area acts on, the first that has ground under it, or else the first.
fn field_under(graph: &Graph, node: Handle<Node>) -> Option<FieldId> {
    let (area, grass) = (area_of(graph, node)?, GrassScene::find(graph)?);
    let own = area.points.first().map(|it| it.position).unwrap_or_default();
    let point = graph[node].global_transform().transform_point(&own.into());
    let is_under = |id: &FieldId| {
        let Some((field, bounds)) =
            grass.field(*id).and_then(|it| Some((it.frame(), it.bounds()?)))
        else {
            return false;
        };
        let at = field.inverse_transform_point(&point).coords.xz();
        bounds.min.xz() <= at && at <= bounds.max.xz()
    };
    let fields = || {
        FieldId::all(graph).filter(|id| area.fields.is_empty() || area.fields.contains(&id.node))
    };
    fields().find(is_under).or_else(|| fields().next())
}

fn set_avenue(area: &mut GrassArea, species: &Species) {
    (*area.row.layout, *area.row.species) = (RowLayout::Edge, species.name.clone_inner());
    if species.is_model() {
        *area.row.spacing = (ROW_SPACING * species.spacing.max(0.75) * 2.0).ceil() / 2.0;
        *area.row.offset = (ROW_OFFSET * species.spacing.max(2.0) * 4.0).ceil() / 4.0;
    }
}

fn set_biome(area: &mut GrassArea, name: &str) {
    *area.biome = name.into();
    if *area.effect == AreaEffect::Clear {
        *area.effect = AreaEffect::Adjust;
    }
}

impl RoadRows {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let text = "Click a tree, a bush or a prop to line this area with it, any other plant for a verge, or a biome to fill it.";
        let note = widgets::note(ctx, "Grass Road Note", text).to_base();
        let lists = [
            ("Avenue", "The species of its Row."),
            ("Verge", "The species that it sows round itself."),
            ("Fill", "The biome that grows in it."),
            ("Ground", "The terrain layer that it paints under itself."),
        ]
        .map(|(label, tip)| {
            let list = widgets::dropdown(ctx, &format!("Area {label}"), [""]);
            (list, widgets::labelled(ctx, label, LABEL_WIDTH, tip, list.to_base()))
        });
        let [avenue, verge, biome, ground] = lists.map(|it| it.0);
        let rows = [0, 2].map(|at| widgets::side_by_side(ctx, &[lists[at].1, lists[at + 1].1]));
        let root = widgets::column(ctx, vec![note, rows[0], rows[1]]);
        Self {
            root,
            area: None,
            avenue,
            verge,
            biome,
            ground,
            biomes: Vec::new(),
            offered: Vec::new(),
        }
    }

    pub fn refresh(&mut self, editor: &mut Editor) {
        let found = selection::graph(editor).zip(self.area).and_then(|(graph, node)| {
            let id = field_under(graph, node);
            let field = id.and_then(|id| id.get(graph)).cloned().unwrap_or_default();
            Some((
                area_of(graph, node)?.clone(),
                field,
                id.map(|id| layer_names(editor, id)).unwrap_or_default(),
            ))
        });
        let ui = editor.engine.user_interfaces.first_mut();
        widgets::show(ui, self.root, found.is_some());
        let Some((area, field, terrain_layers)) = found else { return };
        self.offered.clear();
        for species in field.all_species() {
            if self.offered.iter().all(|it| it.name != species.name) {
                self.offered.push(species);
            }
        }
        self.biomes = field.biome_layers.iter().map(|it| it.name.clone()).collect();
        let species = |is_on: &dyn Fn(&String) -> bool| {
            self.offered.iter().map(|it| (display_name(it).into(), is_on(&it.name))).collect()
        };
        widgets::set_toggles(
            ui,
            self.avenue,
            species(&|it| *area.row.layout != RowLayout::None && *area.row.species == *it),
        );
        widgets::set_toggles(ui, self.verge, species(&|it| area.verge.species.contains(it)));
        widgets::set_toggles(
            ui,
            self.biome,
            self.biomes.iter().map(|it| (it.clone(), *area.biome == *it)).collect(),
        );
        widgets::set_toggles(
            ui,
            self.ground,
            terrain_layers
                .into_iter()
                .zip(0..)
                .map(|(name, at)| (name, *area.terrain_layer == Some(at)))
                .collect(),
        );
    }

    pub fn handle(&self, message: &UiMessage, editor: &mut Editor) -> Outcome {
        let chosen = |list| self.offered.get(widgets::toggled(message, list)?);
        if let Some(species) = chosen(self.avenue) {
            self.edit(editor, "Set Grass Avenue", Vec::new(), |area| {
                match *area.row.layout != RowLayout::None && area.row.species == species.name {
                    true => *area.row.layout = RowLayout::None,
                    false => set_avenue(area, species),
                }
            })?;
        } else if let Some(species) = chosen(self.verge) {
            self.edit(editor, "Set Grass Verge", Vec::new(), |area| {
                widgets::toggle(&mut area.verge.species, species.name.clone_inner())
            })?;
        } else if let Some(name) =
            widgets::toggled(message, self.biome).and_then(|it| self.biomes.get(it))
        {
            self.edit(editor, "Set Area Biome", Vec::new(), |area| {
                if *area.biome == *name {
                    area.biome.clear()
                } else {
                    set_biome(area, name)
                }
            })?;
        } else if let Some(layer) = widgets::toggled(message, self.ground).map(|it| it as u32) {
            self.edit(editor, "Set Area Ground", Vec::new(), |area| {
                *area.terrain_layer = Some(layer).filter(|it| *area.terrain_layer != Some(*it))
            })?;
        }
        Ok(())
    }

    fn field(&self, editor: &Editor) -> Outcome<(FieldId, GrassField)> {
        let id = selection::graph(editor)
            .zip(self.area)
            .and_then(|(graph, node)| field_under(graph, node));
        let id = id.ok_or(
            "This area has no field to act on. Select a terrain, and click a biome first.",
        )?;
        let field = mix::field_of(editor, id)?.clone();
        mix::check_loaded(&field)?;
        Ok((id, field))
    }

    /// Fills the area with a biome, which becomes a layer of its field.
    pub fn take_biome(&self, editor: &mut Editor, choice: Choice) -> Outcome {
        let (id, mut field) = self.field(editor)?;
        let name = choice.add_layer(&mut field, &editor.engine.resource_manager)?;
        let changes = vec![mix::put_field(editor, id, field)?];
        self.edit(editor, "Set Area Biome", changes, |area| set_biome(area, &name))
    }

    /// Lines the area with a plant. If its field lacks that, it is added, and grows nowhere else.
    pub fn take(&self, editor: &mut Editor, plant: &Species) -> Outcome {
        let (id, mut field) = self.field(editor)?;
        let (all, mut changes) = (field.all_species(), Vec::new());
        let species = match all.iter().find(|it| it.name == plant.name) {
            Some(known) => mix::completed(editor, id, known),
            None => {
                let added =
                    mix::add_to_biome(&mut field, BiomeId::BASE, std::slice::from_ref(plant))?;
                field.clear_species(&[added.id()]);
                changes.push(mix::put_field(editor, id, field)?);
                added
            }
        };
        if matches!(Group::of(&species), Group::Trees | Group::Bushes | Group::Props) {
            return self
                .edit(editor, "Set Grass Avenue", changes, |area| set_avenue(area, &species));
        }
        self.edit(editor, "Set Grass Verge", changes, |area| {
            if !area.verge.species.contains(&species.name) {
                area.verge.species.push(species.name.clone_inner());
            }
        })
    }

    /// `changes` have been made already, and join the step.
    fn edit(
        &self,
        editor: &mut Editor,
        step: &'static str,
        mut changes: Vec<Change>,
        edit: impl FnOnce(&mut GrassArea),
    ) -> Outcome {
        let (node, graph) =
            (self.area.ok_or(GONE)?, &mut selection::scene_mut(editor).ok_or(GONE)?.graph);
        let area = graph.try_get_node_mut(node)?.try_get_script_mut::<GrassArea>().ok_or(GONE)?;
        let before = area.clone();
        edit(area);
        if *area != before {
            changes.push(Change::Area(node, Box::new(before)));
        }
        FieldCommand::new(step, changes).into_iter().for_each(|it| it.record(editor));
        Ok(())
    }
}
