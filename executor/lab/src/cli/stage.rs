//! Builds the scene that the command line describes, and moves its actors.

use super::args::{Quality, StageArgs, Tier, View, Walk};
use crate::{props, Studio, STEP};
use fyrox::{
    asset::state::ResourceState,
    core::{algebra::Vector3, futures::executor::block_on, pool::Handle},
    graph::SceneGraph,
    scene::{
        camera::{Camera, Exposure},
        graph::Graph,
        node::Node,
        Scene,
    },
};
use fyrox_grass::{
    Cut, DebugView, FieldId, GrassActor, GrassClimate, GrassField, GrassPreset, GrassScene,
    GrassTier, GrassWind, Species,
};

const WALKING_SPEED: f32 = 3.0;

/// The most plants that `--no-thinning` draws, and that `--roots` and `--plants` list.
pub const MAX_PLANTS_IN_FULL: u64 = 20_000_000;

pub struct Stage {
    pub studio: Studio,
    /// The node of the field that `--preset` added.
    pub field: Option<Handle<Node>>,
    actors: Vec<(Handle<Node>, Walk)>,
    steps: u32,
}

impl Stage {
    pub fn new(args: &StageArgs) -> Result<Self, String> {
        let preset = args
            .preset
            .as_ref()
            .map(GrassPreset::load)
            .transpose()
            .map_err(|error| error.to_string())?;
        let mut studio = Studio::open(args.size)?;
        studio.engine.add_plugin(grass_demo::DemoPlugin::default());
        studio.set_quality(args.quality == Quality::High)?;
        studio.change_quality(|quality| quality.use_ssao = args.ssao)?;
        let mut scene =
            args.scene.as_ref().map_or_else(|| Ok(Scene::new()), |path| studio.load(path))?;
        let graph = &mut scene.graph;
        graph.update_hierarchical_data();

        let script = preset.map(|preset| preset.to_field(&studio.engine.resource_manager));
        let script = script.transpose().map_err(|error| error.to_string())?;
        script.iter().flat_map(GrassField::all_species).try_for_each(|it| wait_for_files(&it))?;
        let span = script
            .as_ref()
            .map(|field| *field.span)
            .filter(|span| !span.is_nan())
            .unwrap_or(10.0)
            .clamp(0.125, 8192.0);
        let first = script.iter().flat_map(GrassField::all_species).next();
        let root_color = *first.unwrap_or_default().colors.root;
        let (field, centre) = match script {
            Some(script) => {
                add_field(graph, script, args).map(|(field, centre)| (Some(field), centre))?
            }
            None => (None, Vector3::zeros()),
        };
        if args.scene.is_none() {
            props::ground(graph, centre, span, args.ground.unwrap_or(root_color));
            props::sun(graph);
        }
        aim_camera(graph, args, centre, span)?;
        scale_wind(graph, args.wind);
        set_climate(graph, args);
        let add_actor = |walk: &Walk| {
            (props::scripted(graph, "Actor", walk.from, GrassActor::default()), *walk)
        };
        let actors = args.actor.iter().map(add_actor).collect();

        if args.no_thinning {
            let count = |id: FieldId| id.get(graph).map_or(0, most_plants);
            let plants: u64 = FieldId::all(graph).map(count).sum();
            if plants > MAX_PLANTS_IN_FULL {
                return Err(format!("--no-thinning draws at most {MAX_PLANTS_IN_FULL} plants, and this scene has {plants}."));
            }
        }
        set_quality(GrassScene::of(graph), args);
        studio.show(scene);
        for point in &args.ignite {
            let grass = GrassScene::of(&mut studio.scene_mut().graph);
            grass.ignite(Cut::circle(*point, 1.0)).map_err(|error| error.to_string())?;
        }
        Ok(Self { studio, field, actors, steps: 0 })
    }

    pub fn grass(&self) -> &GrassScene {
        self.studio.grass()
    }

    pub fn step(&mut self) {
        self.steps += 1;
        let walked = WALKING_SPEED * STEP * self.steps as f32;
        for (actor, Walk { from, to }) in &self.actors {
            let position = from + (to - from).cap_magnitude(walked);
            self.studio.scene_mut().graph[*actor].local_transform_mut().set_position(position);
        }
        self.studio.update(STEP);
    }

    pub fn run_until(&mut self, seconds: f32) {
        while self.steps < (seconds / STEP).round() as u32 {
            self.step();
        }
    }
}

/// Fails if a species' model or picture cannot be loaded.
fn wait_for_files(species: &Species) -> Result<(), String> {
    let model = species.model.clone_inner().map(|it| it.into_untyped());
    for file in model.into_iter().chain(species.texture.clone_inner().map(|it| it.into_untyped())) {
        block_on(file.clone()).ok();
        if let ResourceState::LoadError { path, error } = &file.lock().state {
            return Err(format!("Cannot load {}: {error}", path.display()));
        }
    }
    Ok(())
}

/// The plants that a field would have if nothing took any away.
pub fn most_plants(field: &GrassField) -> u64 {
    let area = (2.0 * f64::from(field.span.clamp(0.125, 8192.0))).powi(2);
    let count = |species: &Species| (f64::from(species.density.min(1e4)) * area).round() as u64;
    field.all_species().iter().map(count).sum()
}

fn set_quality(grass: &mut GrassScene, args: &StageArgs) {
    let mut quality = grass.quality();
    quality.thinning = !args.no_thinning;
    quality.tier = match args.grass_quality {
        Tier::Low => GrassTier::Low,
        Tier::Medium => GrassTier::Medium,
        Tier::High => GrassTier::High,
    };
    grass.set_quality(quality);
    grass.set_debug_view(match args.debug_view {
        None => DebugView::Off,
        Some(View::Chunks) => DebugView::Chunks,
        Some(View::Detail) => DebugView::Detail,
        Some(View::Trampling) => DebugView::Trampling,
    });
}

/// Returns the field's node, and the middle of its ground.
fn add_field(
    graph: &mut Graph,
    mut field: GrassField,
    args: &StageArgs,
) -> Result<(Handle<Node>, Vector3<f32>), String> {
    let mut centre = args.at.unwrap_or_default();
    if let Some(name) = &args.on {
        let (surface, _) = graph
            .find_by_name_from_root(name)
            .ok_or(format!("The scene has no node named \"{name}\"."))?;
        let mut fitted = field.clone();
        fitted
            .fit_to(graph, graph.root(), &[surface])
            .map_err(|error| format!("Cannot grow on \"{name}\". {error}"))?;
        centre = args
            .at
            .unwrap_or(fitted.frame(&graph[graph.root()].global_transform()).translation.vector);
        *field.surfaces = vec![surface];
    }
    Ok((props::scripted(graph, "Preset", centre, field), centre))
}

fn aim_camera(
    graph: &mut Graph,
    args: &StageArgs,
    centre: Vector3<f32>,
    span: f32,
) -> Result<(), String> {
    let keeps_own = args.eye.is_none() && args.look.is_none();
    let mut has_own = false;
    for camera in graph.pair_iter_mut().filter_map(|(_, node)| node.cast_mut::<Camera>()) {
        if matches!(camera.exposure(), Exposure::Auto { .. }) {
            camera.set_exposure(Exposure::Manual(1.0));
        }
        camera.set_enabled(camera.is_enabled() && keeps_own);
        has_own |= camera.is_enabled() && camera.is_globally_enabled();
    }
    if !has_own {
        let back = span.clamp(2.0, 20.0);
        let look = args.look.unwrap_or(centre);
        let eye = args.eye.unwrap_or(look + Vector3::new(0.0, 1.0 + back * 0.2, -back));
        if (eye - look).norm() < 1e-3 {
            return Err(
                "--eye and --look are the same point, so the camera has no direction.".into()
            );
        }
        props::camera(graph, eye, look);
    }
    if let Some(lens) = args.fov.map(props::perspective).or(args.ortho.map(props::orthographic)) {
        let cameras = graph.pair_iter_mut().filter_map(|(_, node)| node.cast_mut::<Camera>());
        cameras.for_each(|camera| _ = camera.set_projection(lens.clone()));
    }
    Ok(())
}

fn set_climate(graph: &mut Graph, args: &StageArgs) {
    let has_own = graph
        .linear_iter()
        .any(|node| node.has_script::<GrassClimate>() && node.is_globally_enabled());
    if !has_own && args.year.or(args.snow).or(args.rain).is_some() {
        let mut climate = GrassClimate::default();
        *climate.has_seasons = false;
        props::scripted(graph, "Climate", args.at.unwrap_or_default(), climate);
    }
    for climate in
        graph.pair_iter_mut().flat_map(|(_, node)| node.try_get_scripts_mut::<GrassClimate>())
    {
        if let Some(year) = args.year {
            (*climate.has_seasons, *climate.year, *climate.year_length) = (true, year, 0.0);
        }
        *climate.snow = args.snow.unwrap_or(*climate.snow);
        *climate.rain = args.rain.unwrap_or(*climate.rain);
    }
}

fn scale_wind(graph: &mut Graph, factor: f32) {
    if !graph.linear_iter().any(|node| node.has_script::<GrassWind>() && node.is_globally_enabled())
    {
        props::scripted(graph, "Wind", Vector3::zeros(), GrassWind::default());
    }
    for (_, node) in graph.pair_iter_mut() {
        node.try_get_scripts_mut::<GrassWind>().for_each(|wind| *wind.intensity *= factor);
    }
}
