use crate::{
    error::GrassError,
    field::{FieldSettings, ScriptUpdates},
    paint::{Paint, PaintHistory, PlantEdits, SpeciesPaint, SurfaceLayers},
    render::MATERIAL,
    settings::{
        assign, prelude::*, property_types::*, within_limits, BiomeLayers, BiomeResource, FieldId,
        GrassPlacement, GrassPreset, GrassRules, Mount, NamedSpecies, SiteSettings, SpeciesList,
        FORMAT,
    },
    state::Authored,
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4},
        pool::Handle,
    },
    fxhash::hash64,
    graph::SceneGraph,
    material::MaterialResource,
    scene::{collider::BitMask, graph::Graph, node::Node},
};
use fyrox_grass_core::lattice::Lattice;

plant_properties! {
    /// A square of ground, and the plants on it: one plant of its own or a [`Biome`](crate::Biome), and
    /// any number of further [`Species`](crate::Species).
    ///
    /// The square moves and turns with its node, but ignores the node's scale.
    #[derive(Clone, Debug, PartialEq, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
    #[type_uuid(id = "c7a1d3f4-52be-4f6a-8e0d-1b9c64a7e201")]
    #[visit(optional, pre_visit_method = "before_visit", post_visit_method = "after_visit")]
    pub struct GrassField {
        /// Half the side of the field's square, in metres. The same count of plants spreads over it.
        /// On a Surface, the two only give the density.
        #[reflect(min_value = 0.125, max_value = 8192.0, step = 1.0)]
        pub span: InheritableVariable<f32> = GrassPreset::DEFAULT_SPAN,

        /// The number of the field's own plants on the square when all of it is covered, up to 10,000
        /// a m². Paint and rules only take plants away. Raising it adds plants and moves none.
        #[reflect(min_value = 0.0, max_value = 2000000000.0, step = 1000.0)]
        pub count: InheritableVariable<u32> = 60_000,

        /// Any whole number. The same seed always gives the same plants.
        #[reflect(min_value = 0.0, max_value = 4294967295.0, step = 1.0)]
        pub seed: InheritableVariable<u32> = 1,

        /// A file of species that any fields and levels can share. It takes the place of the field's
        /// own plant, which Count and the properties from Shape to Material describe.
        pub biome: InheritableVariable<Option<BiomeResource>>,

        /// The further species of this field alone. Edit them in the Grass palette.
        pub species: InheritableVariable<SpeciesList>,

        /// The biomes that take the place of those species here and there. Edit them in the Grass palette.
        pub biome_layers: InheritableVariable<BiomeLayers>,

        /// The width over which one biome gives way to the next, in metres.
        #[reflect(min_value = 1.0, max_value = 64.0, step = 1.0)]
        pub biome_blend: InheritableVariable<f32> = 4.0,

        ..properties,

        /// The material that draws the plants. A shader of your own must include the grass library.
        pub material: InheritableVariable<MaterialResource> = MATERIAL.resource(),

        /// Actors, cuts and impacts touch this field if they share one of these layers.
        pub layers: InheritableVariable<BitMask> = BitMask(1),

        /// What its saved and shared state is known by. When empty, that is its node's name and the place where it
        /// starts. Name a field that may start in different places, such as one on a ship.
        pub state_name: InheritableVariable<String>,
        /// The terrains, meshes and prefab instances to grow on, with their descendants. With none,
        /// the field is flat.
        pub surfaces: InheritableVariable<Vec<Handle<Node>>>,

        /// Where the square lies, and which floor it takes.
        pub placement: GrassPlacement,

        /// Where on its surface the field may grow.
        pub rules: GrassRules,

        /// What has been painted with the grass brush, for all species at once.
        pub paint: InheritableVariable<Paint>,

        /// What has been painted on single species.
        pub species_paint: InheritableVariable<SpeciesPaint>,

        /// The model plants that have been placed, moved or deleted one by one.
        pub plants: InheritableVariable<PlantEdits>,

        /// For a Surface: which triangles lie behind which. The field keeps this itself, so that paint stays
        /// on its surface when others are reordered, moved or deleted.
        pub(crate) surface_layers: InheritableVariable<SurfaceLayers>,

        /// Whether it has had surfaces in a game. It then never turns flat, however many are unloaded.
        #[reflect(hidden)]
        pub(crate) has_had_ground: bool,

        /// Its paint after each of a game's last edits.
        #[reflect(hidden)]
        #[visit(skip)]
        pub(crate) paint_history: PaintHistory,

        /// Whether the field has had its one chance to adopt its node as its surface.
        #[reflect(hidden)]
        pub(crate) is_settled: bool,

        /// Tells it from the other fields that its node has or had. A game gives it one as it starts.
        #[reflect(hidden)]
        pub(crate) identity: Option<u32>,

        /// For a Surface. A game gives it one as it starts.
        #[reflect(hidden)]
        pub(crate) mount: Option<Mount>,

        /// What it was saved in. Format 1 did not say.
        #[reflect(hidden)]
        pub(crate) format: u32 = FORMAT,
    }
}

impl GrassField {
    const MAX_COUNT: u32 = 2_000_000_000;

    /// The most plants that a field has on a square metre.
    pub const MAX_DENSITY: f64 = 10_000.0;

    /// The field's own plants on a square metre of covered ground.
    pub fn density(&self) -> f64 {
        f64::from(*self.count) / self.area()
    }

    /// Sets `count` for this many plants on a square metre, as far as the limits allow.
    pub fn set_density(&mut self, plants_per_square_metre: f64) {
        *self.count =
            ((plants_per_square_metre * self.area()).round() as u32).min(self.max_count());
    }

    /// Field space to world space, for a field on a node with this global transform. Field space
    /// is in metres from the centre of the square, with Y up. In a game, a field that covers a
    /// surface moves with that: see [`FieldView::frame`](crate::FieldView::frame).
    pub fn frame(&self, node_transform: &Matrix4<f32>) -> Isometry3<f32> {
        self.placement.frame(node_transform)
    }

    /// `problems` gets a line for each thing that is wrong.
    pub(crate) fn settings(&self, problems: &mut Vec<String>) -> FieldSettings {
        let mut field = within_limits(self, "", problems);
        let (count, most) = (*field.count, field.max_count());
        if count > most {
            let limit = Self::MAX_DENSITY;
            problems.push(format!(
                "count is {count}, which is over {limit} plants a m². Using {most}."
            ));
            *field.count = most;
        }
        field.drop_bad_layers(problems);
        let mut species = field.checked_species(problems);
        problems.extend(field.paint.map.problem().into_iter().chain(field.species_paint.problem()));
        problems.extend(field.plants.problem());
        problems.extend(field.placement_problems(&species));
        let needs_ground = field.has_had_ground || field.has_surfaces();
        if field.placement.is_surface() && !needs_ground {
            problems.push(
                "its Projection is Surface but it has no Surfaces, so it is flat. Pick one.".into(),
            );
        }
        let mut named_species = NamedSpecies::of_all(&species, problems);
        species.extend(Vec::from_iter(species.iter().flat_map(|it| it.forms(problems))));
        named_species.resize_with(species.len(), Default::default);
        FieldSettings {
            identity: self.identity,
            state_name: field.state_name.take(),
            mount: self.mount,
            is_biome_loading: self.is_biome_loading(),
            lacks_biome: self.lacks_biome(),
            paint_history: field.paint_history,
            surface_layers: field.surface_layers.take(),
            named_species,
            species,
            first_count: Some(*field.count).filter(|count| *count > 0 && field.biome.is_none()),
            cover: field.paint.take().map,
            species_paint: field.species_paint.take(),
            plants: field.plants.take(),
            site: SiteSettings {
                span: *field.span,
                seed: *field.seed,
                layers: *field.layers,
                lists_key: hash64(&(&*field.surfaces, &*field.rules.keep_clear)),
                needs_ground,
                surfaces: field.surfaces.take(),
                biome_layers: field.biome_layers.iter().map(|it| it.rules(problems)).collect(),
                biome_blend: *field.biome_blend,
                placement: field.placement,
                rules: field.rules,
            },
        }
    }

    /// Differs after a change that comparing the script would not show.
    pub(crate) fn hidden_revision(&self) -> usize {
        self.biome_revision() ^ self.paint_history.revision().rotate_left(usize::BITS / 2)
    }

    pub(crate) fn has_surfaces(&self) -> bool {
        self.surfaces.iter().any(|it| it.is_some())
    }

    /// Keeps what its running field has found out. That is no edit, so a prefab instance goes on
    /// inheriting its plants.
    pub(crate) fn keep(&mut self, ScriptUpdates { surface_layers, rows, renamed }: ScriptUpdates) {
        if let Some(layers) = surface_layers {
            *self.surface_layers = layers;
        }
        if !rows.is_empty() {
            let plants = self.plants.get_value_mut_silent();
            renamed.into_iter().for_each(|(old, new)| plants.rename(old, new));
            plants.sync_rows(&rows);
        }
    }

    /// Lets `change` work on its paint and its plants. What that leaves alone goes on being inherited.
    pub(crate) fn edit_authored(&mut self, change: impl FnOnce(&mut Authored)) {
        let (cover, species, plants) =
            (self.paint.map.clone(), self.species_paint.clone_inner(), self.plants.clone_inner());
        let mut own = Authored { cover, species, plants, span: self.usable_span() };
        change(&mut own);
        if own.span > self.usable_span() {
            self.widen_to(own.span).ok();
        }
        assign(&mut self.paint, &Paint { map: own.cover }.into());
        assign(&mut self.species_paint, &own.species.into());
        assign(&mut self.plants, &own.plants.into());
    }

    pub(crate) fn usable_span(&self) -> f32 {
        match self.span.is_nan() {
            true => GrassPreset::DEFAULT_SPAN,
            false => self.span.clamp(SiteSettings::MIN_SPAN, SiteSettings::MAX_SPAN),
        }
    }

    fn lattice(&self) -> Lattice {
        Lattice::new(*self.seed, self.usable_span(), self.max_count().min(*self.count))
    }

    /// Enlarges the square, and raises `count` so that it keeps every plant and its density.
    pub(crate) fn widen_to(&mut self, span: f32) -> Result<(), GrassError> {
        let count = u32::try_from(self.lattice().count_at_span(span)).unwrap_or(u32::MAX);
        if span > SiteSettings::MAX_SPAN || count > Self::MAX_COUNT {
            return Err(GrassError::new(format!(
                "The field cannot grow that far: it may reach {} m from its centre and hold {} \
                 plants. Add another field.",
                SiteSettings::MAX_SPAN,
                Self::MAX_COUNT
            )));
        }
        (*self.span, *self.count) = (span, count);
        Ok(())
    }

    fn area(&self) -> f64 {
        SiteSettings::area_of_span(self.usable_span())
    }

    fn max_count(&self) -> u32 {
        ((self.area() * Self::MAX_DENSITY) as u32).min(Self::MAX_COUNT)
    }
}

impl FieldId {
    /// The script, if it still exists.
    pub fn get(self, graph: &Graph) -> Option<&GrassField> {
        graph.try_get_node(self.node).ok()?.try_get_scripts().nth(self.index)
    }

    /// The script, if it still exists.
    pub fn get_mut(self, graph: &mut Graph) -> Option<&mut GrassField> {
        graph.try_get_node_mut(self.node).ok()?.try_get_scripts_mut().nth(self.index)
    }

    /// Every field of a graph.
    pub fn all(graph: &Graph) -> impl Iterator<Item = Self> + '_ {
        graph.pair_iter().flat_map(|(node, base)| {
            (0..base.try_get_scripts::<GrassField>().count()).map(move |index| Self { node, index })
        })
    }
}
