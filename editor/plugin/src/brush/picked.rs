//! The model plants that the artist has picked, and the edits of all of them at once.

use crate::{
    commands,
    layers::display_name,
    mix::{self, Outcome, GONE},
    selection,
};
use fyrox::{
    core::algebra::Vector3,
    rand::{seq::SliceRandom, thread_rng, Rng},
    scene::graph::Graph,
};
use fyrox_grass::{
    BiomeId, FieldId, FieldView, GrassField, GrassScene, ModelPlant, PlantId, PlantPlacement,
    Species, SpeciesId,
};
use fyroxed_base::Editor;

/// A copy that is not pasted at the cursor stands this many times the widest plant's radius aside.
const COPY_OFFSET: f32 = 1.5;

#[derive(Clone, Copy)]
pub(crate) enum PlantAction {
    Delete,
    Copy,
    Paste,
    Duplicate,
    NextVariant,
    /// Makes them plants of another species.
    Swap(Option<SpeciesId>),
    /// Turns them by this many degrees, and multiplies their height.
    Adjust([f32; 2]),
}

/// Plants with their species, which another field may lack.
#[derive(Clone, Default)]
struct Clipboard {
    plants: Vec<ModelPlant>,
    species: Vec<Species>,
}

#[derive(Default)]
pub(crate) struct Picked {
    field: Option<FieldId>,
    /// The last is the one whose numbers show.
    pub ids: Vec<PlantId>,
    clipboard: Clipboard,
}

/// A placement moved to a point of the world. `None` outside the field.
pub(crate) fn placed_at(
    view: &FieldView,
    span: f32,
    mut placement: PlantPlacement,
    point: Vector3<f32>,
) -> Option<PlantPlacement> {
    if let Some(surface) = view.surface() {
        return surface.place(placement, point);
    }
    let position = view.frame().inverse_transform_point(&point.into()).coords.xz();
    let PlantPlacement { heading, height, variant, .. } = placement;
    placement = PlantPlacement::new(position, height);
    (placement.heading, placement.variant) = (heading, variant);
    (position.amax() < span).then_some(placement)
}

pub(crate) const OUTSIDE: &str = "outside the field's square. Raise its Span";

pub(crate) fn view_of(editor: &Editor, id: FieldId) -> Outcome<FieldView<'_>> {
    Ok(selection::graph(editor).and_then(|it| GrassScene::find(it)?.field(id)).ok_or(GONE)?)
}

/// In degrees about Y.
pub(crate) fn heading_of(ahead: Vector3<f32>) -> f32 {
    ahead.x.atan2(ahead.z).to_degrees()
}

/// A plant of a species, such as might have grown at a point of the world. `None` outside the field.
pub(crate) fn sapling(
    view: &FieldView,
    span: f32,
    species: &Species,
    at: Vector3<f32>,
) -> Option<PlantPlacement> {
    let variants: Vec<_> = (0..view.variant_count(species.id())).collect();
    let (mut random, weight) =
        (thread_rng(), |it: &u32| species.mesh.weights.get(*it as usize).copied().unwrap_or(1.0));
    let mut placement = PlantPlacement::new(
        Default::default(),
        random.gen_range(species.height.min..=species.height.max),
    );
    placement.heading = random.gen_range(0.0..360f32).round();
    placement.variant = variants.choose_weighted(&mut random, weight).copied().unwrap_or(0);
    placed_at(view, span, placement, at)
}

pub(super) fn adjusted(
    mut placement: PlantPlacement,
    [degrees, factor]: [f32; 2],
) -> PlantPlacement {
    let (least, most) = PlantPlacement::HEIGHTS.into_inner();
    placement.heading = (placement.heading + degrees).rem_euclid(360.0);
    placement.height = (placement.height * factor).clamp(least, most);
    placement
}

/// The selected species, if it can be planted.
pub(crate) fn model_species<'a>(
    view: &'a FieldView,
    id: Option<SpeciesId>,
) -> Outcome<&'a Species> {
    let species =
        view.species().find(|it| Some(it.id()) == id).ok_or("Select a species to plant.")?;
    match view.variant_count(species.id()) {
        0 => Err(format!(
            "{} is not a model plant. Select one, or drop a model on the palette.",
            display_name(species)
        )
        .into()),
        _ => Ok(species),
    }
}

impl Clipboard {
    /// Returns the new plants.
    fn paste(
        &self,
        field: &mut GrassField,
        view: &FieldView,
        at: Option<Vector3<f32>>,
    ) -> Outcome<Vec<PlantId>> {
        let centre =
            self.plants.iter().map(|it| it.root).sum::<Vector3<f32>>() / self.plants.len() as f32;
        let aside = COPY_OFFSET * self.plants.iter().map(|it| it.radius).fold(0.0, f32::max);
        let shift = at.map_or(view.frame() * Vector3::x() * aside, |it| it - centre);
        // A model that the field lacks joins its base.
        let mut ids = Vec::new();
        for species in &self.species {
            let alike = field
                .all_species()
                .into_iter()
                .filter(|it| it.is_model() && it.model == species.model);
            let known = alike.min_by_key(|it| (it.id() != species.id(), it.name != species.name));
            let mut added = species.clone();
            *added.density = 0.0;
            let own =
                known.map_or_else(|| mix::add_to_biome(field, BiomeId::BASE, &[added]), Ok)?;
            ids.push((species.id(), own.id()));
        }
        let mut pasted = Vec::new();
        for plant in &self.plants {
            let placement = placed_at(view, *field.span, plant.placement, plant.root + shift);
            let placement =
                placement.ok_or("Some of those plants would be outside the field's square.")?;
            let species = ids
                .iter()
                .find(|it| it.0 == plant.id.species())
                .map_or(plant.id.species(), |it| it.1);
            pasted.push(field.plants.place(species, placement)?);
        }
        Ok(pasted)
    }
}

impl Picked {
    /// Turns to another field, or to none.
    pub(super) fn choose(&mut self, field: Option<FieldId>) {
        (self.field, self.ids) = (field, Vec::new());
    }

    /// Those that still stand.
    pub fn plants<'a>(
        &'a self,
        graph: &'a Graph,
    ) -> impl DoubleEndedIterator<Item = ModelPlant> + 'a {
        let view = self.field.and_then(|id| GrassScene::find(graph)?.field(id));
        self.ids.iter().filter_map(move |id| view.as_ref()?.plant(*id))
    }

    /// Makes one undo step. `cursor` is the ground under the cursor.
    pub fn act(
        &mut self,
        editor: &mut Editor,
        action: PlantAction,
        cursor: Option<Vector3<f32>>,
    ) -> Outcome {
        let Some((id, graph)) = self.field.zip(selection::graph(editor)) else { return Ok(()) };
        let plants: Vec<_> = self.plants(graph).collect();
        let mut species = mix::field_of(editor, id)?.all_species();
        species.retain(|own| plants.iter().any(|it| it.id.species() == own.id()));
        let own = Clipboard { plants, species };
        let (step, source) = match action {
            PlantAction::Paste => ("Paste Plants", &self.clipboard),
            PlantAction::Copy if !own.plants.is_empty() => {
                self.clipboard = own;
                return Ok(());
            }
            PlantAction::Duplicate => ("Duplicate Plants", &own),
            PlantAction::Delete => ("Delete Plant", &own),
            _ => ("Edit Plant", &own),
        };
        if source.plants.is_empty() {
            return Ok(());
        }
        let mut picked = None;
        commands::edit_settings(editor, id, step, |field, editor| {
            let view = selection::graph(editor)
                .and_then(|it| GrassScene::find(it)?.field(id))
                .ok_or(GONE)?;
            picked = apply(action, source, field, &view, cursor)?;
            Ok(())
        })?;
        if let Some(picked) = picked {
            self.ids = picked;
        }
        Ok(())
    }
}

/// Returns the plants that it has made, if it makes any.
fn apply(
    action: PlantAction,
    source: &Clipboard,
    field: &mut GrassField,
    view: &FieldView,
    cursor: Option<Vector3<f32>>,
) -> Outcome<Option<Vec<PlantId>>> {
    let mut made = Vec::new();
    for &ModelPlant { id, mut placement, .. } in &source.plants {
        match action {
            PlantAction::Paste => return source.paste(field, view, cursor).map(Some),
            PlantAction::Duplicate => return source.paste(field, view, None).map(Some),
            PlantAction::Copy => (),
            PlantAction::Delete => field.plants.delete(id)?,
            PlantAction::Adjust(change) => field.plants.adjust(id, adjusted(placement, change))?,
            PlantAction::NextVariant => {
                placement.variant =
                    (placement.variant + 1) % view.variant_count(id.species()).max(1);
                field.plants.adjust(id, placement)?;
            }
            PlantAction::Swap(species) => {
                let (old, new) =
                    (model_species(view, Some(id.species()))?, model_species(view, species)?);
                let factor = (new.height.min + new.height.max) / (old.height.min + old.height.max);
                placement.variant %= view.variant_count(new.id());
                field.plants.delete(id)?;
                made.push(field.plants.place(new.id(), adjusted(placement, [0.0, factor]))?);
            }
        }
    }
    Ok(Some(made).filter(|it| !it.is_empty()))
}
