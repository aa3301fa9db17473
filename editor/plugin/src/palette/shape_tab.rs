//! The palette's Shape tab: the design of the selected species' generated plant, with a preview.
//!
//! During a drag only the loaded model changes. Its file is written, as one undo step, when the drag ends.

use super::{
    files::{ask_for_file, committed},
    shape_rows::{RowEdit, ShapeRows},
    thumbnail_scene::ThumbnailScene,
};
use crate::{
    disk::{is_plant_file, show_design},
    layers::display_name,
    mix::{self, Outcome},
    plant_files, widgets,
};
use fyrox::{
    core::{log::Log, pool::Handle},
    gui::{
        button::Button,
        file_browser::{FileSelector, FileType},
        grid::Column,
        image::Image,
        message::UiMessage,
        text::Text,
        widget::WidgetMessage,
        BuildContext, UiNode, UserInterface,
    },
    resource::model::ModelResource,
    scene::mesh::Mesh,
};
use fyrox_grass::{editing::PlantFile, FieldId, Species};
use fyrox_grass_core::{
    generator::{generate, ControlValue, PlantDesign},
    job::Job,
};
use fyroxed_base::Editor;

/// In pixels.
const PREVIEW_SIDE: u32 = 176;

/// The rest are folded away.
const MAIN: [&str; 13] = [
    "height",
    "spread",
    "crown",
    "bare_trunk",
    "girth",
    "stems",
    "gnarl",
    "twigs",
    "droop",
    "leafiness",
    "age",
    "leaves.shape",
    "leaves.color",
];

const NOT_GENERATED: &str = "Select a generated plant under Species, or add one from the Library: a tree, a bush or a fern.";

/// The selected species, and what its model grows from.
struct Subject {
    species: Species,
    model: ModelResource,
    design: PlantDesign,
    /// Differs whenever the model has been replaced.
    version: u64,
}

fn version_of(model: &ModelResource) -> Option<u64> {
    let state = model.state();
    let mesh =
        state.data_ref()?.get_scene().graph.linear_iter().find_map(|it| it.cast::<Mesh>())?;
    Some(mesh.surfaces().first()?.data_ref().key())
}

/// The first variant of a design, drawn again when that changes.
#[derive(Default)]
struct Preview {
    scene: Option<ThumbnailScene>,
    /// What is being drawn. It is finished before the next is begun, so that a drag shows.
    drawing: Option<Species>,
    counting: Option<Job<Vec<usize>>>,
    is_stale: bool,
}

pub(super) struct ShapeTab {
    pub root: Handle<UiNode>,
    body: Handle<UiNode>,
    lists: [Handle<UiNode>; 2],
    /// The main ones and the rest. Each row slows every message of the editor, so they exist only while they show.
    rows: [Option<ShapeRows>; 2],
    picture: Handle<Image>,
    figures: Handle<Text>,
    note: Handle<Text>,
    new_seed: Handle<Button>,
    export: Handle<Button>,
    more: Handle<Button>,
    shows_more: bool,
    subject: Option<Subject>,
    /// What the file holds, while the model differs from it.
    saved: Option<PlantDesign>,
    preview: Preview,
    /// A dialog, and the setting that it picks a picture for, unless it exports.
    dialog: Option<(Handle<FileSelector>, Option<String>)>,
}

impl ShapeTab {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [new_seed, export, more] = [
            ("New Seed", "Grows other plants of the same kind."),
            ("Export glb", "Saves the plant for other tools, with its variants, its levels of detail and its pictures."),
            ("More", "Shows the rest of its settings: limbs, bark, leaves, flowers and fruit."),
        ]
        .map(|(label, tooltip)| widgets::button(ctx, label, tooltip));
        let picture = widgets::picture(ctx, PREVIEW_SIDE as f32);
        ctx[picture].set_name("Grass Plant Preview");
        let [figures, note] =
            ["Grass Plant Figures", "Grass Plant Note"].map(|it| widgets::small_note(ctx, it));
        let beside =
            widgets::column(ctx, vec![new_seed.to_base(), export.to_base(), figures.to_base()]);
        let head =
            widgets::row(ctx, &[(picture.to_base(), Column::auto()), (beside, Column::stretch())]);
        let lists = [(); 2].map(|()| widgets::column(ctx, Vec::new()));
        let rows = widgets::column(ctx, vec![lists[0], more.to_base(), lists[1]]);
        let rows = widgets::scrolled(ctx, rows);
        let body = widgets::framed(ctx, vec![head], &[rows], Vec::new());
        let root = widgets::framed(ctx, vec![note.to_base()], &[body], Vec::new());
        let (rows, shows_more, subject, saved, preview, dialog) = Default::default();
        Self {
            root,
            body,
            lists,
            rows,
            picture,
            figures,
            note,
            new_seed,
            export,
            more,
            shows_more,
            subject,
            saved,
            preview,
            dialog,
        }
    }

    pub fn is_busy(&self) -> bool {
        let Preview { drawing, counting, is_stale, .. } = &self.preview;
        self.subject.is_some() && (drawing.is_some() || counting.is_some() || *is_stale)
            || self.saved.is_some()
    }

    fn show_rows(&mut self, ui: &mut UserInterface) {
        for (at, rows) in self.rows.iter_mut().enumerate() {
            match (self.subject.as_ref().filter(|_| at == 0 || self.shows_more), rows.as_mut()) {
                (Some(subject), Some(rows)) => rows.show(ui, &subject.design),
                (Some(subject), None) => {
                    let new = rows.insert(ShapeRows::new(ui, &subject.design, |it| {
                        MAIN.contains(&it) == (at == 0)
                    }));
                    ui.send(new.root, WidgetMessage::link_with(self.lists[at]));
                }
                (None, _) => {
                    rows.take().into_iter().for_each(|it| ui.send(it.root, WidgetMessage::Remove))
                }
            }
        }
        widgets::highlight(ui, self.more, self.shows_more);
    }

    /// Follows the selected species, which is `None` while the tab is out of view.
    fn follow(&mut self, editor: &mut Editor, species: Option<&Species>) {
        let model = species.filter(|it| it.is_model()).and_then(|it| it.model.clone_inner());
        let version = model.as_ref().and_then(version_of);
        let known = self.subject.as_ref().map(|it| (&it.species, it.version));
        let is_same = known == species.zip(version);
        let ui = editor.engine.user_interfaces.first_mut();
        if !is_same {
            let subject = || {
                let (species, model) = (species?.clone(), model?);
                let (loaded, resources) =
                    (PlantFile::design_of(&model)?, &editor.engine.resource_manager);
                // Reloads overlap, so a late one may have brought an earlier design back.
                let design =
                    plant_files::newer_design(&model, &loaded, resources).unwrap_or(loaded);
                Some(Subject { design, version: version?, species, model })
            };
            (self.subject, self.preview.is_stale) = (subject(), true);
            self.show_rows(ui);
        }
        let path =
            self.subject.as_ref().map(|it| editor.engine.resource_manager.resource_path(&it.model));
        let note = match path.as_ref().map(|it| it.as_ref().filter(|it| is_plant_file(it))) {
            None => NOT_GENERATED.into(),
            Some(None) => {
                "Your first change makes a copy of this built-in plant in your project.".into()
            }
            Some(Some(path)) => format!("Edits change {} in every level.", path.display()),
        };
        widgets::set_text(ui, self.note, note);
        widgets::show(ui, self.body, path.is_some());
    }

    fn draw_preview(&mut self, editor: &mut Editor) {
        let (Some(subject), preview) = (&self.subject, &mut self.preview) else { return };
        if preview.drawing.is_none() && std::mem::take(&mut preview.is_stale) {
            let (mut plant, design) =
                (subject.species.clone(), PlantDesign { variants: 1.0, ..subject.design.clone() });
            *plant.model =
                Some(ModelResource::new_embedded(PlantFile::draft(design.clone(), &subject.model)));
            (
                plant.prefab,
                plant.farming,
                plant.young_models,
                plant.stump,
                plant.community,
                plant.rules,
            ) = Default::default();
            let count = async move {
                generate(&design, 0, design.height_of(0))
                    .await
                    .iter()
                    .map(|it| it.vertex_count())
                    .collect()
            };
            (preview.drawing, preview.counting) = (Some(plant), Some(Job::start(0, count)));
        }
        if let Some(plant) = &preview.drawing {
            let scene = preview.scene.get_or_insert_with(|| ThumbnailScene::new(PREVIEW_SIDE));
            let picture = scene.of_plant(&mut editor.engine, plant);
            if !scene.is_waiting() {
                widgets::set_picture(editor.engine.user_interfaces.first(), self.picture, picture);
                preview.drawing = None;
            }
        }
        if let Some(counts) = preview
            .counting
            .as_ref()
            .and_then(|it| it.take().or_else(|| it.help().then(|| it.take())?))
        {
            let counts: Vec<_> =
                counts.into_iter().map(|it| widgets::with_commas(it as u64)).collect();
            let text = format!("{} vertices\nFurther off: {}", counts[0], counts[1..].join("; "));
            widgets::set_text(editor.engine.user_interfaces.first(), self.figures, text);
            preview.counting = None;
        }
    }

    pub fn update(&mut self, editor: &mut Editor, species: Option<&Species>) -> Outcome {
        let (mut outcome, is_dragging) =
            (Ok(()), editor.engine.user_interfaces.first().captured_node().is_some());
        if let Some((subject, saved)) =
            self.subject.as_mut().zip(self.saved.take_if(|_| !is_dragging))
        {
            outcome = plant_files::save(editor, &subject.model, &subject.design);
            if outcome.is_err() {
                show_design(&subject.model, saved);
                editor
                    .engine
                    .resource_manager
                    .state()
                    .reload_resource(subject.model.clone().into_untyped());
            }
        }
        if self.saved.is_none() {
            self.follow(editor, species);
        }
        self.draw_preview(editor);
        outcome
    }

    /// Gives the species a file of its own, if its plant is built in.
    fn own_file(&mut self, editor: &mut Editor, field: FieldId) -> Outcome {
        let Some(subject) = &mut self.subject else { return Ok(()) };
        if let Some(copy) = plant_files::own_copy(&subject.model, &editor.engine.resource_manager)?
        {
            let mut species = subject.species.clone();
            *species.model = Some(copy.clone());
            mix::set_species(
                editor,
                field,
                "Copy Plant",
                vec![(species.id(), Some(species.clone()))],
            )
            .inspect_err(|_| plant_files::discard(&copy, &editor.engine.resource_manager))?;
            (subject.model, subject.species) = (copy, species);
        }
        Ok(())
    }

    fn set(
        &mut self,
        editor: &mut Editor,
        field: FieldId,
        path: &str,
        value: &ControlValue,
    ) -> Outcome {
        self.own_file(editor, field)?;
        let Some(subject) = &mut self.subject else { return Ok(()) };
        if ["height", "age"].contains(&path) && !*subject.species.mesh.own_size {
            // The species' own Height would hide the change.
            *subject.species.mesh.own_size = true;
            mix::set_species(
                editor,
                field,
                "Edit Grass Species",
                vec![(subject.species.id(), Some(subject.species.clone()))],
            )?;
        }
        self.saved.get_or_insert_with(|| subject.design.clone());
        subject.design.set(path, value);
        show_design(&subject.model, subject.design.clone());
        self.preview.is_stale = true;
        self.show_rows(editor.engine.user_interfaces.first_mut());
        Ok(())
    }

    pub fn handle(&mut self, message: &UiMessage, editor: &mut Editor, field: FieldId) -> Outcome {
        let Some(subject) = &self.subject else { return Ok(()) };
        let chosen = self
            .dialog
            .as_ref()
            .and_then(|(dialog, path)| Some((committed(message, *dialog)?, path.clone())));
        match (self.rows.iter().flatten().find_map(|it| it.edit(message)), chosen) {
            (Some(RowEdit::Set(path, value)), _) => self.set(editor, field, &path, &value)?,
            (Some(RowEdit::PickPicture(path)), _) => {
                let kind = FileType::new_extension("png").with_description("Picture");
                self.dialog =
                    Some((ask_for_file(editor, "Pick a Picture", kind, None), Some(path)));
            }
            (None, Some((picture, Some(path)))) => {
                self.own_file(editor, field)?;
                let own = self
                    .subject
                    .as_ref()
                    .and_then(|it| editor.engine.resource_manager.resource_path(&it.model));
                let name = plant_files::name_from(&own.ok_or("The plant has no file.")?, picture)?;
                self.set(editor, field, &path, &ControlValue::Path(name))?;
            }
            (None, Some((file, None))) => {
                plant_files::export(editor, &subject.model, display_name(&subject.species), file)?;
                Log::info(format!("Saved {}.", file.display()));
            }
            _ if widgets::is_click(message, self.export) => {
                let kind = FileType::new_extension("glb").with_description("Binary glTF");
                self.dialog =
                    Some((ask_for_file(editor, "Export a Plant", kind, Some("plant.glb")), None));
            }
            _ if widgets::is_click(message, self.new_seed) => self.set(
                editor,
                field,
                "seed",
                &ControlValue::Number((subject.design.seed + 1.0) % 1e6),
            )?,
            _ if widgets::is_click(message, self.more) => {
                self.shows_more = !self.shows_more;
                self.show_rows(editor.engine.user_interfaces.first_mut());
            }
            _ => (),
        }
        Ok(())
    }
}
