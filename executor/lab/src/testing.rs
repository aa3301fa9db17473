//! What the workspace's tests share. Everything here panics where it fails.

use crate::{median, props, Studio, STEP};
use fyrox::{
    asset::io::FsResourceIo,
    core::{
        algebra::{Vector2, Vector3},
        futures::executor::block_on,
        log::{Log, LogMessage, MessageKind},
        pool::Handle,
        visitor::Visitor,
    },
    engine::{Engine, SerializationContext},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, Scene, SceneLoader},
    script::ScriptTrait,
};
use fyrox_grass::{
    Blade, Brush, BrushTool, FieldId, GrassActor, GrassArea, GrassField, GrassQuality, GrassScene,
    PaintEdit, Paintable, Plant2d, Stroke,
};
use image::Rgb;
use std::{
    env, fs,
    path::Path,
    process::Command,
    sync::{mpsc, Arc},
    thread,
    time::Instant,
};
use tempfile::TempDir;

const IS_CHILD: &str = "GRASS_TEST_IS_CHILD";

/// Whether a program that knows none of the plugin's types would load a scene.
pub fn opens_without_the_plugin(engine: &Engine, path: &str) -> bool {
    let (types, resources) =
        (engine.dyn_type_constructors.clone(), engine.resource_manager.clone());
    let context = Arc::new(SerializationContext::new());
    block_on(SceneLoader::from_file(path, &FsResourceIo, context, types, resources)).is_ok()
}

/// A folder with an empty `data` in it. The editor sorts what is in each folder above its project, and panics if
/// a folder goes meanwhile. So a project's parent is the calling thread's own, lies in the build folder, and stays.
pub fn empty_project() -> TempDir {
    let (program, thread) = (env::current_exe().unwrap(), thread::current());
    let name = thread.name().unwrap().replace("::", "-");
    let parent = program.ancestors().nth(2).unwrap().join("projects").join(name);
    fs::create_dir_all(&parent).unwrap();
    let project = tempfile::tempdir_in(parent).unwrap();
    fs::create_dir(project.path().join("data")).unwrap();
    project
}

/// Runs the calling test again in a process of its own, in an empty project. The engine has one
/// window, one log and one current folder for each process.
pub fn in_own_project(test: impl FnOnce()) {
    if env::var_os(IS_CHILD).is_some() {
        return test();
    }
    let project = empty_project();
    let output = Command::new(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env(IS_CHILD, "1")
        .current_dir(project.path())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let news: Vec<_> = printed.lines().filter(|line| !line.starts_with("[INFO]")).collect();
    assert!(output.status.success() && printed.contains("1 passed"), "{}", news.join("\n"));
}

/// Listens to the engine's log, which all tests of a process share.
pub struct Warnings(mpsc::Receiver<LogMessage>);

impl Warnings {
    /// Starts listening.
    pub fn listen() -> Self {
        let (sender, receiver) = mpsc::channel();
        Log::add_listener(sender);
        Self(receiver)
    }

    /// The warnings and errors since the last call that hold `text`.
    pub fn about(&self, text: &str) -> Vec<String> {
        let problems = self.0.try_iter().filter(|line| line.kind != MessageKind::Information);
        problems.map(|line| line.content).filter(|line| line.contains(text)).collect()
    }
}

/// A point in space.
pub fn at(x: f32, y: f32, z: f32) -> Vector3<f32> {
    Vector3::new(x, y, z)
}

/// A default field of another size.
pub fn field(span: f32, count: u32) -> GrassField {
    let mut field = GrassField::default();
    (*field.span, *field.count) = (span, count);
    field
}

/// A default field that covers every side of a surface, with this many blades on a square metre.
pub fn covering(surface: Handle<Node>, density: f64) -> GrassField {
    let mut field = GrassField::default();
    field.set_density(density);
    *field.surfaces = vec![surface];
    field.cover_all_sides();
    field
}

/// An area with a crisp edge.
pub fn crisp(mut area: GrassArea) -> GrassArea {
    (*area.softness, *area.raggedness) = (0.0, 0.0);
    area
}

/// A brush with a crisp edge.
pub fn hard(tool: BrushTool, size: f32) -> Brush {
    let mut brush = Brush::new(tool, size);
    brush.hardness = 1.0;
    brush
}

/// One whole stroke through `points`.
pub fn stroke(field: &mut dyn Paintable, brush: Brush, points: &[[f32; 2]]) -> PaintEdit {
    let mut stroke = Stroke::begin(field, brush).unwrap();
    points.iter().for_each(|point| stroke.move_to(field, Vector2::from(*point)).unwrap());
    stroke.finish(field)
}

/// Every blade of a running field, in a set order.
pub fn blades_of(graph: &Graph, field: impl Into<FieldId>) -> Vec<Blade> {
    let mut blades = Vec::new();
    let field = GrassScene::find(graph).unwrap().field(field).unwrap();
    field.for_each_blade(|blade| blades.push(blade));
    blades.sort_by(|a, b| a.root.x.total_cmp(&b.root.x).then(a.root.z.total_cmp(&b.root.z)));
    blades
}

/// The 2D plants of a node, from the least X.
pub fn plants_of(graph: &Graph, node: Handle<Node>) -> Vec<Plant2d> {
    let mut plants = Vec::new();
    GrassScene::find(graph).unwrap().foliage(node).unwrap().for_each_plant(|it| plants.push(it));
    plants.sort_by(|a, b| a.root.x.total_cmp(&b.root.x));
    plants
}

/// A default actor of another size.
pub fn actor_of(radius: f32) -> GrassActor {
    let mut actor = GrassActor::default();
    *actor.radius = radius;
    actor
}

/// How many of `blades` are rooted within `radius` of a point of the world's plan.
pub fn count_near(blades: &[Blade], [x, z]: [f32; 2], radius: f32) -> usize {
    blades.iter().filter(|blade| (blade.root.x - x).hypot(blade.root.z - z) < radius).count()
}

/// Writes a scene as the editor does, as text.
pub fn save(scene: &mut Scene, path: impl AsRef<Path>) {
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor).unwrap();
    visitor.save_ascii_to_file(path).unwrap();
}

/// The lines of a scene file that hold its first field.
pub fn field_in_file(path: &str) -> String {
    let text = fs::read_to_string(path).unwrap();
    let mut lines = text.lines().skip_while(|line| !line.contains("IsSettled"));
    let end = format!("{}}}", lines.next().unwrap().split("Data").next().unwrap());
    lines.take_while(|line| *line != end).collect()
}

/// Whether this process draws, or has the driver that times the CPU alone.
pub fn is_drawn() -> bool {
    env::var_os("GALLIUM_NOOP").is_none()
}

/// Runs this program again, on the driver that draws nothing. A GPU has no such driver.
pub fn run_again_undrawn() {
    if env::var_os("GRASS_ON_GPU").is_some() {
        return;
    }
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(env::args().skip(1)).envs([("GALLIUM_NOOP", "1"), ("GALLIUM_THREAD", "0")]);
    assert!(again.status().unwrap().success());
}

impl Studio {
    /// An empty scene in an engine with no window.
    pub fn empty() -> Self {
        let mut studio = Self::headless().unwrap();
        studio.show(Scene::new());
        studio
    }

    /// The graph that is shown.
    pub fn graph(&mut self) -> &mut Graph {
        &mut self.scene_mut().graph
    }

    /// Adds a node with a script, and lets it start.
    pub fn add(&mut self, position: Vector3<f32>, script: impl ScriptTrait) -> Handle<Node> {
        let node = props::scripted(self.graph(), "Test", position, script);
        self.settle();
        node
    }

    /// Lets the grass see every edit so far, while no time passes.
    pub fn settle(&mut self) {
        self.update(0.0);
        self.update(0.0);
    }

    /// Lets time pass.
    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.update(STEP));
    }

    /// Moves a node in a straight line, over `seconds` of `rate` updates each.
    pub fn walk(&mut self, node: Handle<Node>, to: Vector3<f32>, seconds: f32, rate: f32) {
        let from = **self.graph()[node].local_transform().position();
        let updates = (seconds * rate).round();
        for update in 1..=updates as u32 {
            self.place(node, from.lerp(&to, update as f32 / updates));
            self.update(1.0 / rate);
        }
    }

    /// The scene's running grass, to act on.
    pub fn grass_mut(&mut self) -> &mut GrassScene {
        GrassScene::find_mut(self.graph()).unwrap()
    }

    /// Changes the grass's quality.
    pub fn tune(&mut self, change: impl FnOnce(&mut GrassQuality)) {
        let mut quality = self.grass().quality();
        change(&mut quality);
        self.grass_mut().set_quality(quality);
    }

    /// The most by which thinning changes the share of magenta ground in any tenth of the
    /// picture's height, in percentage points.
    pub fn thinning_gap(&mut self) -> f32 {
        let [full, thinned] = [false, true].map(|is_on| {
            self.tune(|quality| quality.thinning = is_on);
            self.settle();
            self.draw().unwrap();
            let is_bare = |Rgb([r, g, b]): &Rgb<u8>| *r.min(b) > g.saturating_add(10);
            let bare: Vec<f32> =
                self.picture(None).unwrap().pixels().map(|p| is_bare(p).into()).collect();
            let share = |tenth: &[f32]| 100.0 * tenth.iter().sum::<f32>() / tenth.len() as f32;
            bare.chunks_exact(bare.len() / 10).map(share).collect::<Vec<_>>()
        });
        full.iter().zip(thinned).map(|(full, thinned)| (full - thinned).abs()).fold(0.0, f32::max)
    }

    /// Updates and draws, and returns the milliseconds that took.
    pub fn timed_frame(&mut self) -> f64 {
        let start = Instant::now();
        self.update(STEP);
        self.draw().unwrap();
        start.elapsed().as_secs_f64() * 1e3
    }

    /// The median milliseconds that a frame gains when `switch` has turned something on.
    pub fn added_ms(&mut self, pairs: usize, switch: impl Fn(&mut Self, bool)) -> f64 {
        let mut frame = |is_on: bool| {
            switch(self, is_on);
            self.timed_frame()
        };
        frame(true);
        median((0..pairs).map(|_| -frame(false) + frame(true)).collect())
    }

    /// Switched off, the grass does no work, and keeps its plants.
    pub fn switch_grass(&mut self, is_on: bool) {
        let grass = self.grass().handle();
        self.graph()[grass].set_enabled(is_on);
    }

    /// A node's first script of a type, to change.
    pub fn script<T: ScriptTrait>(&mut self, node: Handle<Node>) -> &mut T {
        self.graph()[node].try_get_script_mut().unwrap()
    }

    /// A node's first field, to change.
    pub fn field(&mut self, node: Handle<Node>) -> &mut GrassField {
        self.script(node)
    }

    /// Moves a node within its parent.
    pub fn place(&mut self, node: Handle<Node>, position: Vector3<f32>) {
        self.graph()[node].local_transform_mut().set_position(position);
    }

    /// The first node of this name.
    pub fn named(&self, name: &str) -> Handle<Node> {
        self.scene().graph.find_by_name_from_root(name).unwrap().0
    }

    /// Every blade of a field after the edits so far, in a set order.
    pub fn blades(&mut self, field: Handle<Node>) -> Vec<Blade> {
        self.settle();
        blades_of(self.graph(), field)
    }

    /// The 2D plants of a node after the edits so far, from the least X.
    pub fn plants(&mut self, node: Handle<Node>) -> Vec<Plant2d> {
        self.settle();
        plants_of(self.graph(), node)
    }

    /// What is wrong with a field after the edits so far.
    pub fn warnings(&mut self, field: Handle<Node>) -> String {
        self.settle();
        self.grass().field(field).unwrap().warnings().join("\n")
    }

    /// Replaces the scene with a file's.
    pub fn reopen(&mut self, path: impl AsRef<Path>) {
        self.show(self.load(path.as_ref()).unwrap());
        self.settle();
    }
}
