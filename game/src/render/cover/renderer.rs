//! Draws the far cover of a scene's fields.

use super::{
    layout::{tiles_mesh, CoverUniforms, Layer, MESH_BYTES},
    overlap::Square,
    page::CoverPages,
    site::{CoverSite, CoverWalk},
    species::Cards,
};
use crate::{
    engine::share_a_layer,
    field::Field,
    render::shared::{
        cover_strength, gusts_of, BuildTimer, CameraStats, CommonUniforms, DrawStats, Frame,
        Frustum, PassView, RenderClock, RenderState, TimeLimits, Viewpoint, TURN_UPDATES,
    },
    settings::SpeciesId,
    state::CutsKey,
};
use fyrox::{
    core::algebra::Matrix4, material::shader::ShaderResource, renderer::bundle::RenderContext,
    scene::mesh::surface::SurfaceResource,
};
use fyrox_grass_core::frame_map::FrameMap;

#[derive(Default)]
struct FieldCover {
    /// One for each facet.
    sites: Vec<CoverSite>,
    /// The same for the weather, while the scene has a climate or the field has burns.
    weather: Vec<CoverSite>,
    /// The species that a tool had hidden when those were updated.
    hidden: Vec<SpeciesId>,
}

impl FieldCover {
    fn update_weather(&mut self, field: &Field, frame: &Frame, has_changed: bool) {
        if frame.climate.is_none() && field.beds().all(|it| it.cuts().burns.is_empty()) {
            return self.weather.clear();
        }
        let [facets, species] = field.view_counts();
        if has_changed || self.weather.is_empty() {
            self.weather.resize_with(facets, Default::default);
            for (facet, site) in self.weather.iter_mut().enumerate() {
                site.update_weather(field, facet * species..(facet + 1) * species);
            }
        }
    }

    fn update(&mut self, field: &Field, cards: &mut Cards) {
        let [facets, species] = field.view_counts();
        self.sites.resize_with(facets, Default::default);
        for (facet, site) in self.sites.iter_mut().enumerate() {
            site.update(field, facet * species..(facet + 1) * species, cards);
        }
        self.hidden.clone_from(&field.hidden);
    }
}

#[derive(Default)]
pub(crate) struct CoverRenderer {
    fields: FrameMap<CutsKey, FieldCover>,
    cards: Cards,
    pages: CoverPages,
    mesh: Option<SurfaceResource>,
    updates: usize,
    /// Whether any field had sites of the weather in the last update.
    has_weather: bool,
    /// Those of the weather's sites, when a camera last saw them wet.
    squares: Vec<Square>,
}

impl CoverRenderer {
    /// `has_turn` comes now and then. A texture may have loaded since.
    pub fn update(&mut self, field: &Field, frame: &Frame, has_turn: bool, now: RenderClock) {
        let own = self.fields.touch(field.key, FieldCover::default);
        let had_weather = !own.weather.is_empty();
        own.update_weather(field, frame, field.has_changed());
        if !had_weather && !own.weather.is_empty() {
            // New sites know of no overlaps, even where the squares are as they were.
            self.squares.clear();
        }
        if field.has_changed() || has_turn || own.sites.is_empty() {
            own.update(field, &mut self.cards);
        }
        if has_turn {
            own.sites.iter_mut().chain(&mut own.weather).for_each(|it| it.sweep(field, now));
        }
    }

    pub fn end_update(&mut self) {
        self.fields.sweep(|_, _| ());
        self.updates += 1;
        self.has_weather = self.fields.values().any(|it| !it.weather.is_empty());
        if !self.has_weather {
            self.squares.clear();
        }
        if self.updates.is_multiple_of(TURN_UPDATES) || self.fields.is_empty() {
            self.cards.sweep(|_, _| ());
            self.pages.drop_empty();
            self.mesh.take_if(|_| self.pages.all.is_empty());
        }
    }

    /// Those that any field may need. Any may come to burn.
    pub fn shaders(&self) -> impl Iterator<Item = &ShaderResource> {
        let has_cover = self.fields.values().flat_map(|it| &it.sites).any(|it| it.span() > 0.0);
        has_cover
            .then(|| Layer::Grass.shader())
            .into_iter()
            .chain((!self.fields.is_empty()).then(|| Layer::Weather.shader()))
    }

    /// Lists the tiles that a camera sees. Without `ctx` it only makes them, all round the eye or within `to_clip`.
    pub fn select(
        &mut self,
        inputs: (&[Field], &Frame),
        to_clip: Option<&Matrix4<f32>>,
        (state, stats): (&RenderState, &mut DrawStats),
        ctx: Option<&RenderContext>,
    ) {
        if let Some(ctx) = ctx.filter(|_| self.has_weather && inputs.1.wetness() > 0.0) {
            self.find_overlaps(inputs.0, ctx);
        }
        if self.has_weather {
            self.select_layer(Layer::Weather, inputs, to_clip, (state, stats), ctx);
        }
        self.select_layer(Layer::Grass, inputs, to_clip, (state, stats), ctx);
    }

    fn find_overlaps(&mut self, fields: &[Field], ctx: &RenderContext) {
        let is_seen = |it: &(usize, &Field)| share_a_layer(it.1.render_mask, ctx.render_mask);
        let mut squares = Vec::new();
        for (index, field) in fields.iter().enumerate().filter(is_seen) {
            let sites = self.fields.get(&field.key).into_iter().flat_map(|it| &it.weather);
            squares.extend(sites.map(|it| it.square(index)));
        }
        if squares != self.squares {
            for (index, field) in fields.iter().enumerate() {
                let sites =
                    self.fields.get_mut(&field.key).into_iter().flat_map(|it| &mut it.weather);
                sites.for_each(|it| it.find_overlaps(index, &squares));
            }
            self.squares = squares;
        }
    }

    fn select_layer(
        &mut self,
        layer: Layer,
        (fields, frame): (&[Field], &Frame),
        to_clip: Option<&Matrix4<f32>>,
        (state, stats): (&RenderState, &mut DrawStats),
        ctx: Option<&RenderContext>,
    ) {
        let (DrawStats { camera, stopwatch, .. }, view) = (stats, state.view);
        let limits = TimeLimits::of_pass(frame, state, ctx.is_some(), &mut Some(0));
        // Snow and scorch lie at the camera's feet, so they do not wait for all the plants.
        let is_weather = layer == Layer::Weather;
        let limits = if is_weather { limits.with_share(stopwatch) } else { limits };
        let timer = &mut BuildTimer::new(stopwatch, limits);
        for field in fields
            .iter()
            .filter(|it| ctx.is_none_or(|ctx| share_a_layer(it.render_mask, ctx.render_mask)))
        {
            let Some(own) = self.fields.get_mut(&field.key) else { continue };
            if own.hidden != field.hidden {
                own.update(field, &mut self.cards);
            }
            let sites = if is_weather { &mut own.weather } else { &mut own.sites };
            for site in sites.iter_mut().filter(|it| it.span() > 0.0) {
                let eye = site.to_world.inverse_transform_point(&view.eye.into()).coords;
                let strength = if is_weather {
                    1.0
                } else {
                    cover_strength(frame, &view, eye, site.span(), site.view_distance)
                };
                if strength > 0.0 {
                    let frustum =
                        to_clip.map(|it| Frustum::new(&(it * site.to_world.to_homogeneous())));
                    let (pages, waiting) = (&mut self.pages, &mut camera.chunks_waiting);
                    let (pass_view, strength) =
                        (PassView { eye, view, frustum }, ctx.map(|_| strength));
                    site.walk(&mut CoverWalk {
                        field,
                        fields,
                        pass_view,
                        strength,
                        climate: frame.climate,
                        is_exact: frame.quality.scatter_budget.is_none(),
                        now: state.clock,
                        pages,
                        timer,
                        waiting,
                    });
                }
            }
        }
    }

    /// Draws what has been listed.
    pub fn submit(
        &mut self,
        frame: &Frame,
        view: Viewpoint,
        camera: &mut CameraStats,
        ctx: &mut RenderContext,
    ) {
        if self.pages.all.is_empty() {
            return;
        }
        let (mesh, gusts) =
            (self.mesh.get_or_insert_with(tiles_mesh), gusts_of(frame.wind_settings));
        let shared = CommonUniforms::new(frame, &view, 0.0);
        let uniforms = CoverUniforms {
            shared,
            backward: view.backward.into(),
            is_early: 0.0,
            wind_intensity: frame.wind.intensity(),
            wetness: frame.wetness(),
        };
        for (_, page) in &mut self.pages.all {
            let triangles = page.submit(mesh, &gusts, &uniforms, ctx);
            camera.triangles += triangles;
            camera.draw_calls += triangles.min(1);
        }
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        let sites = self.fields.values().flat_map(|it| it.sites.iter().chain(&it.weather));
        sites.map(CoverSite::bytes).sum::<usize>()
            + self.pages.bytes()
            + 2 * MESH_BYTES * usize::from(self.mesh.is_some())
    }
}
