//! Single plants to and from CSV files and scene nodes.

use super::{
    files::{ask_for_file, committed},
    job::{Finish, Job},
};
use crate::{
    assets,
    brush::{model_species, placed_at, sapling, Planter},
    commands::{self, FieldCommand},
    disk::{write_whole, FileEdit},
    layers::full_name,
    mix::{self, display_name, field_of, name_of_file, Outcome, GONE},
    plant_table::{self, Row},
    selection,
    widgets::{self, is_click},
};
use fyrox::{
    core::{algebra::Vector3, log::Log, pool::Handle},
    graph::SceneGraph,
    gui::{
        button::Button,
        file_browser::{FileSelector, FileType},
        message::UiMessage,
        BuildContext, UiNode,
    },
    resource::model::ModelResource,
    scene::{graph::Graph, node::Node},
};
use fyrox_grass::{
    editing::{nodes_of_plant, plants_of_node},
    BiomeId, FieldId, FieldView, GrassField, GrassScene, ModelPlant, PlantPlacement, Species,
    SpeciesId,
};
use fyroxed_base::{
    command::CommandGroup,
    scene::{
        commands::{
            graph::{AddModelCommand, DeleteSubGraphCommand},
            ChangeSelectionCommand,
        },
        Selection,
    },
    world::selection::GraphSelection,
    Editor,
};
use std::{fs, path::Path, time::Duration};

/// Many times what the most plants of a field take.
const MAX_FILE_BYTES: u64 = 100 << 20;

/// Each node costs the editor a row in its tree, and the game its own draws.
const MAX_NODES: usize = 2000;

/// Roughly what reading the largest file takes.
const MAX_JOB_TIME: Duration = Duration::from_secs(1);

const OUTSIDE: &str = "outside the field's square. Raise its Span";

pub(super) struct ExchangeRows {
    pub root: Handle<UiNode>,
    import: Handle<Button>,
    export: Handle<Button>,
    from_nodes: Handle<Button>,
    /// The dialog that is asking for a file, and whether that is to export.
    asking: Option<(Handle<FileSelector>, bool)>,
}

fn view_of(editor: &Editor, id: FieldId) -> Outcome<FieldView<'_>> {
    Ok(selection::graph(editor).and_then(|it| GrassScene::find(it)?.field(id)).ok_or(GONE)?)
}

/// In degrees about Y.
fn heading_of(ahead: Vector3<f32>) -> f32 {
    ahead.x.atan2(ahead.z).to_degrees()
}

impl ExchangeRows {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [import, export, from_nodes] = [
            ("Import CSV", "Places a plant for each row of a file with the columns x and z, in world space.\nIt may also have species, y, heading, height and variant."),
            ("Export CSV", "Saves the picked plants, or with none, all that were placed or moved."),
            ("Nodes to Plants", "Puts single plants in place of the instances of models\namong the other selected nodes."),
        ]
        .map(|(label, tip)| widgets::small_button(ctx, label, tip));
        let root = widgets::side_by_side(ctx, &[import, export, from_nodes].map(|it| it.to_base()));
        Self { root, import, export, from_nodes, asking: None }
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        editor: &mut Editor,
        id: FieldId,
        planter: &Planter,
    ) -> Outcome<Option<Job>> {
        let kind = || FileType::new_extension("csv").with_description("Table of plants");
        if is_click(message, self.import) {
            self.asking = Some((ask_for_file(editor, "Import Plants", kind(), None), false));
        } else if is_click(message, self.export) {
            self.asking =
                Some((ask_for_file(editor, "Export Plants", kind(), Some("plants.csv")), true));
        } else if is_click(message, self.from_nodes) {
            nodes_to_plants(editor, id)?;
        } else if let Some((path, exports)) =
            self.asking.and_then(|(dialog, exports)| Some((committed(message, dialog)?, exports)))
        {
            self.asking = None;
            if exports {
                return export(editor, id, planter, path).map(|()| None);
            }
            let (path, selected) = (path.to_owned(), planter.species);
            return Job::start(editor, "Importing Plants", MAX_JOB_TIME, move || {
                import(&path, id, selected)
            });
        }
        Ok(None)
    }
}

fn export(editor: &mut Editor, id: FieldId, planter: &Planter, path: &Path) -> Outcome {
    let (field, view) = (field_of(editor, id)?, view_of(editor, id)?);
    let ids = if planter.picked.ids.is_empty() {
        field.plants.placed().collect()
    } else {
        planter.picked.ids.clone()
    };
    let names: Vec<_> = view.species().map(|it| (it.id(), full_name(field, it))).collect();
    let row = |ModelPlant { id, root, placement, .. }| Row {
        line: 0,
        species: names.iter().find(|it| it.0 == id.species()).map(|it| it.1.clone()),
        x: root.x,
        y: Some(root.y),
        z: root.z,
        heading: Some(
            (placement.heading + heading_of(view.frame() * Vector3::z())).rem_euclid(360.0),
        ),
        height: Some(placement.height),
        variant: Some(placement.variant),
    };
    let rows: Vec<_> = ids.into_iter().filter_map(|it| view.plant(it)).map(row).collect();
    drop(view);
    if rows.is_empty() {
        return Err(
            "No plants are picked, and none were placed. Pick some with Box or Lasso first.".into(),
        );
    }
    let bytes = plant_table::write(&rows)?;
    let edit = FileEdit::make(path, |path| write_whole(path, &bytes));
    commands::record_file(
        editor,
        "Export Plants",
        edit.map_err(|error| format!("Cannot write {}: {error}", path.display()))?,
    );
    Log::info(format!("Saved {} plants in {}.", rows.len(), path.display()));
    Ok(())
}

fn import(path: &Path, id: FieldId, selected: Option<SpeciesId>) -> Result<Finish, String> {
    let name = path.display().to_string();
    let failed =
        move |cause: String| format!("Cannot import {name}: {}.", cause.trim_end_matches('.'));
    if fs::metadata(path).is_ok_and(|it| it.len() > MAX_FILE_BYTES) {
        return Err(failed(format!("it is over {} MB", MAX_FILE_BYTES >> 20)));
    }
    let rows = fs::read(path)
        .map_err(|it| it.to_string())
        .and_then(|it| plant_table::read(&it))
        .map_err(&failed)?;
    Ok(Box::new(move |editor| {
        commands::edit_settings(editor, id, "Import Plants", |field, editor| {
            let view = view_of(editor, id)?;
            let names: Vec<_> = view
                .species()
                .map(|it| (it.id(), [full_name(field, it), display_name(it).into()]))
                .collect();
            for row in &rows {
                let species =
                    row.species.as_deref().map(|it| species_named(&names, it)).transpose();
                let placed = species.and_then(|it| place(field, &view, it.or(selected), row));
                placed.map_err(|cause| failed(format!("on line {}, {cause}", row.line)))?;
            }
            Ok(())
        })
    }))
}

/// `names` has each species' full name and its own. An exact match wins over one in another letter case.
fn species_named(names: &[(SpeciesId, [String; 2])], name: &str) -> Outcome<SpeciesId> {
    let is_like = |own: &String| own.to_lowercase() == name.to_lowercase();
    for pass in 0..3 {
        match names
            .iter()
            .filter(|it| if pass == 0 { it.1[0] == name } else { is_like(&it.1[pass - 1]) })
            .collect::<Vec<_>>()[..]
        {
            [] => (),
            [only] => return Ok(only.0),
            [a, b, ..] => {
                return Err(format!(
                    "\"{name}\" may be {} or {}. Write one of those",
                    a.1[0], b.1[0]
                )
                .into())
            }
        }
    }
    let advice =
        if name.contains('\u{fffd}') { "Save the file as CSV UTF-8" } else { "Add it first" };
    Err(format!("the field has no species \"{name}\". {advice}").into())
}

fn place(
    field: &mut GrassField,
    view: &FieldView,
    species: Option<SpeciesId>,
    row: &Row,
) -> Outcome {
    let species = model_species(view, species)?;
    if row.y.is_none() && view.surface().is_some() {
        return Err("there is no y, which a field on all sides of a surface needs".into());
    }
    let at = Vector3::new(row.x, row.y.unwrap_or(view.frame().translation.y), row.z);
    let mut placement =
        sapling(view, *field.span, species, at).ok_or_else(|| format!("the plant is {OUTSIDE}"))?;
    let heading =
        row.heading.map(|it| (it - heading_of(view.frame() * Vector3::z())).rem_euclid(360.0));
    placement.heading = heading.unwrap_or(placement.heading);
    placement.height = row.height.unwrap_or(placement.height);
    placement.variant = row.variant.unwrap_or(placement.variant);
    let variants = view.variant_count(species.id());
    if placement.variant >= variants {
        return Err(format!("the variant must be under {variants}").into());
    }
    Ok(field.plants.place(species.id(), placement).map(drop)?)
}

/// The outermost instances of models in and under the selected nodes, by model. Ground and fields are left out.
fn selected_instances(
    graph: &Graph,
    selected: &[Handle<Node>],
    field: &GrassField,
) -> Vec<(ModelResource, Vec<Handle<Node>>)> {
    let is_outermost =
        |it: &&Handle<Node>| !selection::is_within(graph, graph[**it].parent(), selected);
    let (mut found, mut stack) =
        (Vec::<(_, Vec<_>)>::new(), Vec::from_iter(selected.iter().filter(is_outermost).copied()));
    while let Some(node) = stack.pop() {
        let is_needed = || {
            graph
                .traverse_iter(node)
                .any(|it| it.1.has_script::<GrassField>() || field.surfaces.contains(&it.0))
        };
        match graph[node]
            .resource()
            .filter(|_| graph[node].is_resource_instance_root() && !is_needed())
        {
            Some(model) => match found.iter_mut().find(|it| it.0 == model) {
                Some(known) => known.1.push(node),
                None => found.push((model, vec![node])),
            },
            None => stack.extend(graph[node].children()),
        }
    }
    found
}

/// A model that the field lacks becomes a species that grows nowhere else.
fn nodes_to_plants(editor: &mut Editor, id: FieldId) -> Outcome {
    let (graph, view, mut field) = (
        selection::graph(editor).ok_or(GONE)?,
        view_of(editor, id)?,
        field_of(editor, id)?.clone(),
    );
    let instances = selected_instances(graph, selection::selected_nodes(editor), &field);
    if instances.is_empty() {
        return Err(
            "No instance of a model is selected. Hold Ctrl, and select some with the field.".into(),
        );
    }
    let mut commands = CommandGroup::default().with_custom_name("Nodes to Plants");
    commands.push(ChangeSelectionCommand::new(Selection::new(GraphSelection::single_or_empty(
        id.node,
    ))));
    for (model, nodes) in instances {
        let known = field
            .all_species()
            .into_iter()
            .find(|it| it.is_model() && it.model.as_ref() == Some(&model));
        let species = known.map_or_else(
            || {
                let path = editor.engine.resource_manager.resource_path(&model).unwrap_or_default();
                let mut new = Species::named(&name_of_file(&path));
                assets::suit_model(&mut new, model.clone())?;
                *new.density = 0.0;
                mix::add_to_biome(&mut field, BiomeId::BASE, &[new])
            },
            Ok,
        )?;
        for (node, plants) in nodes.iter().zip(plants_of_node(graph, &nodes, &species)?) {
            for plant in &plants {
                let mut placement = PlantPlacement::new(Default::default(), plant.height);
                (placement.heading, placement.variant) = (
                    heading_of(view.frame().inverse() * plant.ahead).rem_euclid(360.0),
                    plant.variant,
                );
                let placement = placed_at(&view, *field.span, placement, plant.root);
                field.plants.place(
                    species.id(),
                    placement.ok_or_else(|| format!("{} is {OUTSIDE}.", graph[*node].name()))?,
                )?;
            }
            if !plants.is_empty() {
                commands.push(DeleteSubGraphCommand::new(*node));
            }
        }
    }
    commands.push(FieldCommand::pending("Nodes to Plants", id, field));
    editor.message_sender.do_command(commands);
    Ok(())
}

pub(super) fn plants_to_nodes(editor: &mut Editor, id: FieldId, planter: &Planter) -> Outcome {
    let plants: Vec<_> =
        planter.picked.plants(selection::graph(editor).ok_or(GONE)?).take(MAX_NODES + 1).collect();
    if plants.len() > MAX_NODES {
        return Err(format!("At most {MAX_NODES} plants become nodes at once. Pick fewer.").into());
    }
    let (mut field, root) = (
        field_of(editor, id)?.clone(),
        selection::game_scene(editor).ok_or(GONE)?.scene_content_root,
    );
    plants.iter().try_for_each(|it| field.plants.delete(it.id))?;
    let mut commands = CommandGroup::default().with_custom_name("Plants to Nodes");
    let scene = selection::scene_mut(editor).ok_or(GONE)?;
    for plant in &plants {
        let Some(node) = nodes_of_plant(scene, plant) else { continue };
        scene.graph[node].set_name(if plant.name.is_empty() { "Plant" } else { &plant.name });
        scene.graph.link_nodes(node, root);
        commands.push(AddModelCommand::new(scene.graph.take_reserve_sub_graph(node)));
    }
    commands.push(FieldCommand::pending("Plants to Nodes", id, field));
    editor.message_sender.do_command(commands);
    Ok(())
}
