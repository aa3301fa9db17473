//! The command line.

use clap::{Args, Parser, Subcommand, ValueEnum};
use fyrox::core::{algebra::Vector3, color::Color};
use std::path::PathBuf;

const MAX_SECONDS: f32 = 3600.0;
const MAX_SIDE: u32 = 8192;
const MAX_COORDINATE: f32 = 1e6;

/// Renders and measures fyrox-grass with the real renderer. The last line printed is JSON.
#[derive(Parser)]
#[command(version)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Draws a picture.
    Render {
        #[command(flatten)]
        stage: StageArgs,
        /// The picture: a .png, or a .gif that animates --time.
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Lists every blade of the preset's field as x,y,z,width,height in world space.
        #[arg(long, value_name = "FILE.csv", requires = "preset")]
        roots: Option<PathBuf>,
        /// Lists every plant of that field as species,variant,x,y,z,up_x,up_y,up_z,width,height.
        #[arg(long, value_name = "FILE.csv", requires = "preset")]
        plants: Option<PathBuf>,
    },
    /// Stores the levels of detail and the impostors of some levels' models in data/grass-bakes.
    Bake {
        #[arg(value_name = "FILE.rgs", required = true)]
        scenes: Vec<PathBuf>,
    },
    /// Names the device that draws.
    Renderer,
    /// Times pairs of frames without and with grass.
    Bench {
        #[command(flatten)]
        stage: StageArgs,
        /// How many pairs are timed.
        #[arg(long, value_name = "N", default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..=10_000))]
        pairs: u32,
    },
}

#[derive(Args)]
pub struct StageArgs {
    /// The level. Without it: flat ground under the field, a sun and a sky.
    #[arg(long, value_name = "FILE.rgs")]
    pub scene: Option<PathBuf>,
    /// Adds a grass field with the settings of this preset or biome.
    #[arg(long, value_name = "FILE")]
    pub preset: Option<PathBuf>,
    /// Where that field stands [default: the origin].
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "preset")]
    pub at: Option<Vector3<f32>>,
    /// Grows that field on this node and its descendants, centred on them unless --at is given.
    #[arg(long, value_name = "NODE", requires_all = ["preset", "scene"])]
    pub on: Option<String>,
    /// Where the camera is [default: the scene's own camera, else a view of the field].
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub eye: Option<Vector3<f32>>,
    /// What the camera looks at.
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub look: Option<Vector3<f32>>,
    /// The height of the view, from 0.1 to 170 [default: 60, or the scene's own].
    #[arg(long, value_name = "DEGREES", value_parser = |text: &str| between(text, 0.1, 170.0), allow_hyphen_values = true)]
    pub fov: Option<f32>,
    /// Makes the view orthographic, with this half height.
    #[arg(long, value_name = "METRES", value_parser = |text: &str| between(text, 0.01, 10_000.0), allow_hyphen_values = true, conflicts_with = "fov")]
    pub ortho: Option<f32>,
    /// Adds an actor. Given two points, it walks between them at 3 m/s and stays. Repeatable.
    #[arg(long, value_name = "X,Y,Z[:X,Y,Z]", value_parser = walk, allow_hyphen_values = true)]
    pub actor: Vec<Walk>,
    /// Scales all wind; 0 is still air.
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = |text: &str| number(text, 10.0), allow_hyphen_values = true)]
    pub wind: f32,
    /// The time of year: 0 is midwinter, 0.5 midsummer, and 0.8 the height of autumn [default: the scene's own, or none].
    #[arg(long, value_name = "FRACTION", value_parser = |text: &str| number(text, 1.0), allow_hyphen_values = true)]
    pub year: Option<f32>,
    /// How much snow lies, from 0 to 1.
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| number(text, 1.0), allow_hyphen_values = true)]
    pub snow: Option<f32>,
    /// How hard it rains, from 0 to 1.
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| number(text, 1.0), allow_hyphen_values = true)]
    pub rain: Option<f32>,
    /// Lights a fire of 1 m radius there at the start. Repeatable.
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub ignite: Vec<Vector3<f32>>,
    /// Simulates this long before the picture.
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = |text: &str| number(text, MAX_SECONDS), allow_hyphen_values = true)]
    pub time: f32,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = size)]
    pub size: [u32; 2],
    /// The engine's quality preset. Low has no shadows.
    #[arg(long, value_enum, default_value_t = Quality::Low)]
    pub quality: Quality,
    /// Turns SSAO on, as three of the engine's four presets do. It differs a little from run to run.
    #[arg(long)]
    pub ssao: bool,
    /// The grass's own tier.
    #[arg(long, value_enum, default_value_t = Tier::Medium)]
    pub grass_quality: Tier,
    /// Colours the plants by how they are drawn.
    #[arg(long, value_enum)]
    pub debug_view: Option<View>,
    /// The flat ground's colour.
    #[arg(long, value_name = "RRGGBB", value_parser = color, conflicts_with = "scene")]
    pub ground: Option<Color>,
    /// Draws every blade at every distance.
    #[arg(long)]
    pub no_thinning: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Quality {
    Low,
    High,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Tier {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum View {
    Chunks,
    Detail,
    Trampling,
}

#[derive(Clone, Copy)]
pub struct Walk {
    pub from: Vector3<f32>,
    pub to: Vector3<f32>,
}

fn number(text: &str, max: f32) -> Result<f32, String> {
    between(text, 0.0, max)
}

fn between(text: &str, min: f32, max: f32) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|value| (min..=max).contains(value))
        .ok_or(format!("expected a number from {min} to {max}"))
}

fn point(text: &str) -> Result<Vector3<f32>, String> {
    let coordinate =
        |part: &str| part.trim().parse().ok().filter(|at: &f32| at.abs() <= MAX_COORDINATE);
    match text.split(',').map(coordinate).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(Vector3::new(x, y, z)),
        _ => Err(format!(
            "expected three numbers within {MAX_COORDINATE} of zero, such as 0,1.7,-45"
        )),
    }
}

fn walk(text: &str) -> Result<Walk, String> {
    let (from, to) = text.split_once(':').unwrap_or((text, text));
    Ok(Walk { from: point(from)?, to: point(to)? })
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |part: &str| part.parse().ok().filter(|side| (16..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("expected a width and a height from 16 to {MAX_SIDE}, such as 640x360"))
}

fn color(text: &str) -> Result<Color, String> {
    let digits = text.trim_start_matches('#');
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let color = is_hex.then(|| format!("#{digits}").parse().ok()).flatten();
    color.ok_or("expected six hexadecimal digits, such as 265914".into())
}
