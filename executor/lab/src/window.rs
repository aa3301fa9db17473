//! A desktop window that opens when told to, with no running event loop.

use fyrox::{engine::Engine, event_loop::EventLoop, platform::pump_events::EventLoopExtPumpEvents};
use std::time::Duration;

pub(crate) struct Window(EventLoop<()>);

impl Window {
    pub fn new() -> Result<Self, String> {
        #[allow(unused_mut)]
        let mut builder = EventLoop::builder();
        // Tests do not run on the main thread.
        #[cfg(target_os = "linux")]
        fyrox::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
        #[cfg(target_os = "windows")]
        fyrox::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
        let events = builder.build();
        events
            .map(Self)
            .map_err(|error| format!("There is no display to draw on; try xvfb-run. ({error})"))
    }

    /// Makes the engine's window and graphics context.
    pub fn open(&mut self, engine: &mut Engine) -> Result<(), String> {
        let mut started = None;
        while started.is_none() {
            #[allow(deprecated)]
            self.0.pump_events(Some(Duration::ZERO), |_, active| {
                started.get_or_insert_with(|| engine.initialize_graphics_context(active));
            });
        }
        started.transpose().map_err(|error| format!("Cannot start the renderer: {error}"))?;
        Ok(())
    }
}
