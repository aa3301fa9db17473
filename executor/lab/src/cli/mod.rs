//! The command line, which previews presets, makes pictures and runs benchmarks. See `docs/grass-lab.md`.

mod args;
mod bench;
mod listing;
mod render;
mod report;
mod stage;

use args::{Command, CommandLine};
use clap::Parser;
use fyrox::core::log::{Log, MessageKind};
use stage::Stage;
use std::{
    panic,
    process::{self, ExitCode},
    sync::mpsc,
    thread,
};

fn run(command: Command) -> Result<report::Report, String> {
    match command {
        Command::Render { stage, out, roots, plants } => {
            let output = render::Output::new(out.as_deref(), stage.time)?;
            let mut staged = Stage::new(&stage)?;
            roots.map(|path| listing::write_roots(&staged, &path)).transpose()?;
            plants.map(|path| listing::write_plants(&staged, &path)).transpose()?;
            render::run(&mut staged, stage.time, output)
        }
        Command::Bake { scenes } => {
            let mut studio = crate::Studio::headless()?;
            for path in &scenes {
                let scene = studio.load(path)?;
                studio.show(scene);
                let grass = fyrox_grass::GrassScene::find(&studio.scene().graph);
                grass.map(|it| it.store_bakes()).transpose().map_err(|error| error.to_string())?;
            }
            Ok([("scenes".into(), scenes.len().into())].into_iter().collect())
        }
        Command::Renderer => {
            let name = crate::Studio::open([64; 2])?.renderer_name();
            Ok([("renderer".into(), name.into())].into_iter().collect())
        }
        Command::Bench { stage, pairs } => bench::run(&mut Stage::new(&stage)?, stage.time, pairs),
    }
}

/// The engine would wait for that file for ever.
fn stop_if_a_loader_panics() {
    let (main, report) = (thread::current().id(), panic::take_hook());
    panic::set_hook(Box::new(move |cause| {
        if thread::current().id() != main {
            eprintln!(
                "error: A file is damaged, and the engine's loader has failed on it: {cause}"
            );
            process::exit(2);
        }
        report(cause);
    }));
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let command = CommandLine::parse().command;
    let (listener, log) = mpsc::channel();
    Log::enable_writing_to_stdout(false);
    Log::add_listener(listener);

    stop_if_a_loader_panics();
    let result = run(command);
    // The lab plays no sound, so a missing sound card is no news.
    let problems = log.try_iter().filter(|line| {
        line.kind != MessageKind::Information && !line.content.contains("audio output")
    });
    problems.for_each(|line| eprintln!("{}", line.content.trim_end()));
    match result {
        Ok(report) => {
            println!("{}", serde_json::Value::from(report));
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}
