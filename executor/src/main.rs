//! Runs the demo.

use fyrox::{
    dpi::LogicalSize,
    engine::{executor::Executor, GraphicsContextParams},
    event_loop::EventLoop,
    window::WindowAttributes,
};
use std::{env, path::Path, process::ExitCode};

/// An exported game has its data beside it, wherever it is started from.
fn enter_game_folder() -> bool {
    let program = env::current_exe().unwrap_or_default();
    let own_folder = program.parent().filter(|folder| folder.join("data").is_dir());
    own_folder.is_some_and(|folder| env::set_current_dir(folder).is_ok())
        || Path::new("data").is_dir()
}

fn main() -> ExitCode {
    if !enter_game_folder() {
        let here = env::current_dir().unwrap_or_default();
        eprintln!(
            "Cannot find {}. Start the game from the folder that holds data.",
            here.join(grass_demo::SCENE).display()
        );
        return ExitCode::FAILURE;
    }
    let events = match EventLoop::new() {
        Ok(events) => events,
        Err(error) => {
            eprintln!("Cannot open a window: {error}");
            return ExitCode::FAILURE;
        }
    };
    let window_attributes = WindowAttributes::default()
        .with_title("fyrox-grass")
        .with_inner_size(LogicalSize::new(1280, 720));
    let graphics = GraphicsContextParams { window_attributes, vsync: true, ..Default::default() };

    let mut executor = Executor::from_params(Some(events), graphics);
    executor.add_plugin(fyrox_grass::GrassPlugin::default());
    executor.add_plugin(grass_demo::DemoPlugin::default());
    executor.run();
    ExitCode::SUCCESS
}
