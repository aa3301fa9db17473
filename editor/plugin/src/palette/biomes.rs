//! The rows for a field's biomes: which one the palette shows and paints, and where a layer grows.

use super::ground::layer_names;
use crate::{
    brush::{self, Painter},
    commands,
    keep::has_work,
    layers,
    mix::{field_of, remove_layer, Choice, Outcome, GONE},
    selection,
    widgets::{self, is_click},
};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    gui::{
        button::Button,
        check_box::CheckBox,
        dropdown_list::DropdownList,
        grid::Column,
        message::{KeyCode, UiMessage},
        numeric::NumericUpDown,
        BuildContext, UiNode, UserInterface,
    },
};
use fyrox_grass::{BiomeId, BiomeLayer, FieldId, GrassScene, MinMax};
use fyroxed_base::Editor;

const LABEL_WIDTH: f32 = 104.0;

/// A biome's stroke starts this many metres wide, if the brush is narrower.
const BRUSH_SIZE: f32 = 12.0;

/// A new band takes this share of the ground's range of heights, from the bottom.
const LOW_GROUND: f32 = 0.25;

pub(super) struct BiomeRows {
    /// The row over the tabs.
    pub head: Handle<UiNode>,
    pub page: Handle<UiNode>,
    pub chosen: BiomeId,
    /// Whether the next pick from the library becomes a layer.
    pub is_adding: bool,
    list: Handle<DropdownList>,
    pub add: Handle<Button>,
    paint: Handle<Button>,
    remove: Handle<Button>,
    blend: Handle<NumericUpDown<f32>>,
    layer_rows: Handle<UiNode>,
    keeps_trees: Handle<CheckBox>,
    has_band: Handle<CheckBox>,
    band: [Handle<NumericUpDown<f32>>; 2],
    terrain: Handle<DropdownList>,
    /// The chosen one first. A list reports the selection that it is given too, so its first entry does nothing.
    listed: Vec<BiomeId>,
    /// The one whose removal the artist has been asked to confirm.
    doomed: Option<BiomeId>,
    /// Whether Add Biome and Paint Biome show as pressed.
    pressed: [bool; 2],
}

/// The heights of a field's low ground.
fn low_ground(editor: &Editor, id: FieldId) -> Option<MinMax> {
    let view = GrassScene::find(selection::graph(editor)?)?.field(id)?;
    let (span, along) =
        (*field_of(editor, id).ok()?.span, || (-15..16i8).map(|it| f32::from(it) / 16.0));
    let heights: Vec<_> = along()
        .flat_map(|x| along().map(move |z| Vector2::new(x, z)))
        .filter_map(|it| view.ground_at(it * span))
        .map(|it| it.y)
        .collect();
    let (min, max) =
        (heights.iter().copied().reduce(f32::min)?, heights.iter().copied().reduce(f32::max)?);
    Some(MinMax::new(
        (min - 1.0).floor(),
        (10.0 * (min + LOW_GROUND * (max - min))).ceil() / 10.0 + 0.1,
    ))
}

impl BiomeRows {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let list = widgets::dropdown(ctx, "Biome", ["Base"]);
        widgets::set_tooltip(
            ctx,
            list.to_base(),
            "The biome whose species the palette shows, and that Paint Biome paints.",
        );
        let tip = "Paints the chosen biome in place of the others.\nWith Shift it takes biomes' paint away.";
        let [add, paint, remove] = [
            (
                "Add Biome",
                "The next biome that you click in the library becomes one more of this field's."
                    .into(),
            ),
            ("Paint Biome", widgets::with_key("Paint Biome", KeyCode::KeyG, tip)),
            ("Remove Biome", "Removes this biome from the field, with its paint.".into()),
        ]
        .map(|(label, tip): (_, String)| widgets::small_button(ctx, label, &tip));
        let cells = [
            (list.to_base(), Column::stretch()),
            (add.to_base(), Column::strict(84.0)),
            (paint.to_base(), Column::strict(84.0)),
        ];
        let blend = widgets::number(ctx, "Blend", 1.0..=64.0, 1.0, 4.0);
        let [keeps_trees, has_band] =
            ["Keep Trees", "Band"].map(|it| widgets::check_box(ctx, it, false));
        let band = ["Band From", "Band To"]
            .map(|it| widgets::number(ctx, it, -10000.0..=10000.0, 0.5, 0.0));
        let terrain = widgets::dropdown(ctx, "Biome Terrain", ["None"]);
        let band_row = [
            (has_band.to_base(), Column::strict(26.0)),
            (band[0].to_base(), Column::stretch()),
            (band[1].to_base(), Column::stretch()),
        ];
        let [blend_row, trees, heights, ground] = [
            ("Blend, m", "The width over which each of the field's biomes gives way to the next.", blend.to_base()),
            ("Keep Trees", "It changes only the ground cover and the bushes.\nThe trees and props are those of the biome under it.", keeps_trees.to_base()),
            ("Heights, m", "It also grows between these world heights, which start as those of the low ground.", widgets::row(ctx, &band_row)),
            ("Terrain Layers", "It also grows where these layers of the terrain show.", terrain.to_base()),
        ]
        .map(|(label, tip, control)| widgets::labelled(ctx, label, LABEL_WIDTH, tip, control));
        let layer_rows = widgets::column(ctx, vec![trees, heights, ground, remove.to_base()]);
        let note = widgets::note(ctx, "Grass Biome Advice", "Paint the chosen biome, or give it heights or terrain layers. To give it an area, select that and click the biome in the library.");
        let page = widgets::column(ctx, vec![note.to_base(), blend_row, layer_rows]);
        Self {
            head: widgets::row(ctx, &cells),
            page: widgets::scrolled(ctx, page),
            chosen: BiomeId::BASE,
            is_adding: false,
            list,
            add,
            paint,
            remove,
            blend,
            layer_rows,
            keeps_trees,
            has_band,
            band,
            terrain,
            listed: Vec::new(),
            doomed: None,
            pressed: [false; 2],
        }
    }

    pub fn has_layers(&self) -> bool {
        self.listed.len() > 1
    }

    pub fn refresh(&mut self, editor: &mut Editor, id: Option<FieldId>) {
        let field = id.and_then(|id| field_of(editor, id).ok()).cloned();
        let terrain_layers = id.map(|id| layer_names(editor, id)).unwrap_or_default();
        let ui = editor.engine.user_interfaces.first_mut();
        widgets::show(ui, self.head, field.is_some());
        let field = field.unwrap_or_default();
        let layer = layers::layer(&field, self.chosen);
        self.chosen = layer.map_or(BiomeId::BASE, BiomeLayer::id);
        let layers = field.biome_layers.iter().map(|it| (it.id(), it.name.clone()));
        let mut listed: Vec<_> =
            [(BiomeId::BASE, "Base biome".into())].into_iter().chain(layers).collect();
        listed.sort_by_key(|it| it.0 != self.chosen);
        let (listed, names): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        if listed != self.listed {
            widgets::set_options(ui, self.list, &names);
            self.listed = listed;
        }
        widgets::set_number(ui, self.blend, *field.biome_blend);
        widgets::show(ui, self.layer_rows, layer.is_some());
        let Some(layer) = layer else { return };
        widgets::set_checked(ui, self.keeps_trees, layer.keeps_trees);
        widgets::set_checked(ui, self.has_band, layer.altitude.is_some());
        let MinMax { min, max } = layer.altitude.unwrap_or_default();
        for (control, value) in self.band.into_iter().zip([min, max]) {
            widgets::set_number(ui, control, value);
            widgets::show(ui, control, layer.altitude.is_some());
        }
        let offered = terrain_layers
            .into_iter()
            .zip(0..)
            .map(|(name, at)| (name, layer.terrain_layers.contains(&at)));
        widgets::set_toggles(ui, self.terrain, offered.collect());
    }

    /// `is_active` says whether the viewport is in the brush's mode.
    pub fn show(&mut self, ui: &UserInterface, painter: &mut Painter, is_active: bool) {
        painter.biome = painter.biome.and(Some(self.chosen)).filter(|_| self.has_layers());
        let pressed = [self.is_adding, is_active && painter.biome.is_some()];
        if std::mem::replace(&mut self.pressed, pressed) != pressed {
            widgets::highlight(ui, self.add, pressed[0]);
            widgets::highlight(ui, self.paint, pressed[1]);
        }
    }

    /// Makes a layer of what was picked, and gets the brush ready to paint it.
    pub fn take(
        &mut self,
        editor: &mut Editor,
        id: FieldId,
        choice: Choice,
        painter: &mut Painter,
    ) -> Outcome {
        let mut field = field_of(editor, id)?.clone();
        self.chosen =
            BiomeId::of_name(&choice.add_layer(&mut field, &editor.engine.resource_manager)?);
        if !self.listed.contains(&self.chosen) {
            commands::FieldCommand::pending("Add Grass Biome", id, field).record(editor);
        }
        self.refresh(editor, Some(id));
        self.start_painting(editor, painter);
        Ok(())
    }

    fn start_painting(&self, editor: &Editor, painter: &mut Painter) {
        if painter.biome.replace(self.chosen).is_none() {
            painter.brush.size = painter.brush.size.max(BRUSH_SIZE);
        }
        painter.planter.tool = None;
        brush::start_painting(editor);
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        editor: &mut Editor,
        id: FieldId,
        painter: &mut Painter,
    ) -> Outcome {
        let is_confirmed =
            widgets::is_any_click(message) && self.doomed.take() == Some(self.chosen);
        if let Some(chosen) =
            widgets::toggled(message, self.list).and_then(|it| self.listed.get(it + 1))
        {
            self.chosen = *chosen;
        } else if is_click(message, self.paint)
            || widgets::is_key(message, editor.engine.user_interfaces.first(), KeyCode::KeyG)
        {
            if !self.has_layers() {
                return Err("This field has only its base biome. Click Add Biome first.".into());
            }
            self.start_painting(editor, painter);
        } else if is_click(message, self.remove) {
            let field = field_of(editor, id)?;
            let layer = layers::layer(field, self.chosen).ok_or(GONE)?;
            let is_painted = !field.species_paint.get(self.chosen.paint_id()).is_empty();
            if !is_confirmed
                && (is_painted || layer.all_species().iter().any(|it| has_work(field, it)))
            {
                self.doomed = Some(self.chosen);
                return Err(format!(
                    "{} has paint or placed plants. Click Remove Biome again to discard them.",
                    layer.name
                )
                .into());
            }
            remove_layer(editor, id, self.chosen)?;
        } else if let Some(blend) = widgets::typed(message, self.blend) {
            if (blend - *field_of(editor, id)?.biome_blend).abs() > 0.006 {
                commands::edit_settings(editor, id, "Set Biome Blend", |field, _| {
                    *field.biome_blend = blend;
                    Ok(())
                })?;
            }
        } else if let Some(edited) = field_of(editor, id).ok().and_then(|it| {
            self.edited(message, layers::layer(it, self.chosen)?, || low_ground(editor, id))
        }) {
            commands::edit_settings(editor, id, "Edit Grass Biome", |field, _| {
                *layers::layer_mut(field, self.chosen).ok_or(GONE)? = edited;
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The layer as a message changes it, if it does.
    fn edited(
        &self,
        message: &UiMessage,
        layer: &BiomeLayer,
        first_band: impl FnOnce() -> Option<MinMax>,
    ) -> Option<BiomeLayer> {
        let (mut keeps_trees, mut altitude, mut terrain_layers) =
            (layer.keeps_trees, layer.altitude, layer.terrain_layers.clone());
        let band = |end: usize| altitude.zip(widgets::typed(message, self.band[end]));
        if let Some(is_on) = widgets::checked(message, self.keeps_trees) {
            keeps_trees = is_on;
        } else if let Some(is_on) = widgets::checked(message, self.has_band) {
            altitude = is_on.then(|| altitude.or_else(first_band).unwrap_or_default());
        } else if let Some((old, min)) = band(0).filter(|(old, min)| (old.min - min).abs() > 0.006)
        {
            altitude = Some(MinMax::new(min, old.max.max(min)));
        } else if let Some((old, max)) = band(1).filter(|(old, max)| (old.max - max).abs() > 0.006)
        {
            altitude = Some(MinMax::new(old.min.min(max), max));
        } else {
            widgets::toggle(&mut terrain_layers, widgets::toggled(message, self.terrain)? as u32);
        }
        let mut new = layer.clone();
        (new.keeps_trees, new.altitude, new.terrain_layers) =
            (keeps_trees, altitude, terrain_layers);
        (new != *layer).then_some(new)
    }
}
