//! The rows that exchange single plants with CSV files and scene nodes, and the work on those files.

use super::{
    files::{ask_for_file, committed},
    job::{Background, Job, Step},
    plant_nodes::nodes_to_plants,
};
use crate::{
    brush::{heading_of, model_species, sapling, view_of, Planter, OUTSIDE},
    commands,
    disk::{write_whole, FileEdit},
    layers::{display_name, full_name},
    mix::{field_of, Outcome},
    plant_table::{self, Row},
    widgets::{self, is_click},
};
use fyrox::{
    core::{algebra::Vector3, log::Log, pool::Handle},
    gui::{
        button::Button,
        file_browser::{FileSelector, FileType},
        message::UiMessage,
        BuildContext, UiNode,
    },
};
use fyrox_grass::{FieldId, FieldView, GrassField, ModelPlant, SpeciesId};
use fyroxed_base::Editor;
use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

/// Many times what the most plants of a field take.
const MAX_FILE_BYTES: u64 = 100 << 20;

/// Roughly what reading or writing the largest file takes.
const MAX_JOB_TIME: Duration = Duration::from_secs(1);

/// About a millisecond of placing plants, or of finding them.
const ROWS_PER_STEP: usize = 500;

pub(super) struct ExchangeRows {
    pub root: Handle<UiNode>,
    import: Handle<Button>,
    export: Handle<Button>,
    from_nodes: Handle<Button>,
    /// The dialog that is asking for a file, and whether that is to export.
    asking: Option<(Handle<FileSelector>, bool)>,
}

impl ExchangeRows {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [import, export, from_nodes] = [
            ("Import CSV", "Places a plant for each row of a file with the columns x and z, in world space.\nIt may also have species, y, heading, height and variant."),
            ("Export CSV", "Saves the picked plants, or with none, all that were placed or moved."),
            ("Nodes to Plants", "Puts single plants in place of the instances of models\namong the other selected nodes. One with scripts or children of its own stays."),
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
            return match exports {
                true => export(editor, id, planter, path.to_owned()),
                false => import(editor, id, planter.species, path.to_owned()),
            };
        }
        Ok(None)
    }
}

fn export(
    editor: &mut Editor,
    id: FieldId,
    planter: &Planter,
    path: PathBuf,
) -> Outcome<Option<Job>> {
    let (field, view) = (field_of(editor, id)?, view_of(editor, id)?);
    let ids = match planter.picked.ids.is_empty() {
        true => field.plants.placed().collect(),
        false => planter.picked.ids.clone(),
    };
    let names: Vec<_> = view.species().map(|it| (it.id(), full_name(field, it))).collect();
    let heading = heading_of(view.frame() * Vector3::z());
    drop(view);
    let row = move |ModelPlant { id, root, placement, .. }| Row {
        line: 0,
        species: names.iter().find(|it| it.0 == id.species()).map(|it| it.1.clone()),
        x: root.x,
        y: Some(root.y),
        z: root.z,
        heading: Some((placement.heading + heading).rem_euclid(360.0)),
        height: Some(placement.height),
        variant: Some(placement.variant),
    };
    let (mut done, mut rows, mut writing) = (0, Vec::new(), None);
    Job::in_steps(editor, "Exporting Plants", move |editor| {
        if done < ids.len() {
            let (view, next) = (view_of(editor, id)?, ids[done..].iter().take(ROWS_PER_STEP));
            rows.extend(next.filter_map(|it| view.plant(*it)).map(&row));
            done += ROWS_PER_STEP;
            return Ok(Step::Working(0.5 * done as f32 / ids.len() as f32));
        }
        let Some((count, work)) = &mut writing else {
            if rows.is_empty() {
                return Err("No plants are picked, and none were placed. Pick some with Box or Lasso first.".into());
            }
            let rows = std::mem::take(&mut rows);
            let count = rows.len();
            let write = move || plant_table::write(&rows).map_err(|it| it.to_string());
            writing = Some((count, Background::start(MAX_JOB_TIME, write)?));
            return Ok(Step::Waiting(0.5));
        };
        let Some(bytes) = work.take()? else { return Ok(Step::Waiting(0.5 + 0.5 * work.share())) };
        let edit = FileEdit::make(&path, |path| write_whole(path, &bytes));
        let edit = edit.map_err(|error| format!("Cannot write {}: {error}", path.display()))?;
        commands::record_file(editor, "Export Plants", edit);
        Log::info(format!("Saved {count} plants in {}.", path.display()));
        Ok(Step::Done)
    })
}

fn read_rows(path: &Path) -> Result<Vec<Row>, String> {
    if fs::metadata(path).is_ok_and(|it| it.len() > MAX_FILE_BYTES) {
        return Err(format!("it is over {} MB", MAX_FILE_BYTES >> 20));
    }
    plant_table::read(&fs::read(path).map_err(|it| it.to_string())?)
}

fn import(
    editor: &mut Editor,
    id: FieldId,
    selected: Option<SpeciesId>,
    path: PathBuf,
) -> Outcome<Option<Job>> {
    let (name, before) = (path.display().to_string(), field_of(editor, id)?.clone());
    let names: Vec<_> = view_of(editor, id)?
        .species()
        .map(|it| (it.id(), [full_name(&before, it), display_name(it).into()]))
        .collect();
    let mut reading = Background::start(MAX_JOB_TIME, move || read_rows(&path))?;
    let (mut field, mut read, mut done) = (before.clone(), None::<Vec<Row>>, 0);
    let mut step = move |editor: &mut Editor| -> Outcome<Step> {
        let Some(rows) = &read else {
            read = reading.take()?;
            return Ok(Step::Waiting(0.3 * reading.share()));
        };
        let view = view_of(editor, id)?;
        for row in rows[done..].iter().take(ROWS_PER_STEP) {
            let species = row.species.as_deref().map(|it| species_named(&names, it)).transpose();
            let placed = species.and_then(|it| place(&mut field, &view, it.or(selected), row));
            placed.map_err(|cause| format!("on line {}, {cause}", row.line))?;
            done += 1;
        }
        drop(view);
        if done < rows.len() {
            return Ok(Step::Working(0.3 + 0.7 * done as f32 / rows.len() as f32));
        }
        commands::edit_settings(editor, id, "Import Plants", |own, _| {
            match std::mem::replace(own, field.clone()) == before {
                true => Ok(()),
                false => Err("the field was changed meanwhile".into()),
            }
        })?;
        Ok(Step::Done)
    };
    Job::in_steps(editor, "Importing Plants", move |editor| {
        let failed =
            |cause: String| format!("Cannot import {name}: {}.", cause.trim_end_matches('.'));
        Ok(step(editor).map_err(|cause| failed(cause.to_string()))?)
    })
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
