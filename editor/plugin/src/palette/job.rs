//! Work that may take seconds. It runs on a thread of its own, behind a window that can cancel it.

use crate::{mix::Outcome, widgets};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::Button,
        message::UiMessage,
        progress_bar::{ProgressBar, ProgressBarBuilder, ProgressBarMessage},
        text::{Text, TextMessage},
        widget::{WidgetBuilder, WidgetMessage},
        window::{Window, WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        UserInterface,
    },
};
use fyroxed_base::Editor;
use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

/// Work that is over within this time needs no window.
const AT_ONCE: Duration = Duration::from_millis(250);

/// What is left to do with the editor. Nothing has changed until then, so cancelling only drops it.
pub(super) type Finish = Box<dyn FnOnce(&mut Editor) -> Outcome + Send>;

pub(super) struct Job {
    result: Receiver<Result<Finish, String>>,
    started: Instant,
    /// How long it is likely to take.
    estimate: Duration,
    window: Handle<Window>,
    bar: Handle<ProgressBar>,
    elapsed: Handle<Text>,
    cancel: Handle<Button>,
}

impl Job {
    /// Returns the job unless it is over already.
    pub fn start(
        editor: &mut Editor,
        title: &str,
        estimate: Duration,
        work: impl FnOnce() -> Result<Finish, String> + Send + 'static,
    ) -> Outcome<Option<Self>> {
        Self::start_after(AT_ONCE, editor, title, estimate, work)
    }

    /// The editor waits for `patience` before it opens the window.
    pub fn start_after(
        patience: Duration,
        editor: &mut Editor,
        title: &str,
        estimate: Duration,
        work: impl FnOnce() -> Result<Finish, String> + Send + 'static,
    ) -> Outcome<Option<Self>> {
        let ((sender, result), started) = (mpsc::channel(), Instant::now());
        thread::Builder::new().spawn(move || drop(sender.send(work())))?;
        if let Some(finish) = receive(&result, patience) {
            return finish?(editor).map(|()| None);
        }
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let bar = ProgressBarBuilder::new(widgets::control("Progress")).build(ctx);
        let elapsed = widgets::note(ctx, "Grass Elapsed", "");
        let cancel = widgets::button(ctx, "Cancel", "Leaves everything as it was.");
        let content =
            widgets::column(ctx, vec![elapsed.to_base(), bar.to_base(), cancel.to_base()]);
        let window = WindowBuilder::new(
            WidgetBuilder::new().with_name("Grass Job").with_width(320.0).with_height(104.0),
        )
        .with_title(WindowTitle::text(title))
        .with_content(content)
        .can_close(false)
        .can_minimize(false)
        .can_maximize(false)
        .open(false)
        .build(ctx);
        ui.send(
            window,
            WindowMessage::Open {
                alignment: WindowAlignment::Center,
                modal: true,
                focus_content: true,
            },
        );
        Ok(Some(Self { result, started, estimate, window, bar, elapsed, cancel }))
    }

    /// `None` while it goes on.
    pub fn update(&self, editor: &mut Editor) -> Option<Outcome> {
        let (ui, seconds) =
            (editor.engine.user_interfaces.first(), self.started.elapsed().as_secs_f32());
        // It slows down toward its end, so that it never stands full while the work goes on.
        let share = 1.0 - (-2.0 * seconds / self.estimate.as_secs_f32().max(0.5)).exp();
        ui.send(self.bar, ProgressBarMessage::Progress(share));
        ui.send(self.elapsed, TextMessage::Text(format!("{seconds:.1} s so far")));
        let finish = receive(&self.result, Duration::ZERO)?;
        self.close(ui);
        Some(finish.map_err(Into::into).and_then(|finish| finish(editor)))
    }

    pub fn is_cancelled_by(&self, message: &UiMessage, ui: &UserInterface) -> bool {
        let is_cancelled = widgets::is_click(message, self.cancel);
        if is_cancelled {
            self.close(ui);
        }
        is_cancelled
    }

    fn close(&self, ui: &UserInterface) {
        ui.send(self.window, WindowMessage::Close);
        ui.send(self.window, WidgetMessage::Remove);
    }
}

fn receive(
    result: &Receiver<Result<Finish, String>>,
    patience: Duration,
) -> Option<Result<Finish, String>> {
    match result.recv_timeout(patience) {
        Ok(result) => Some(result),
        Err(RecvTimeoutError::Timeout) => None,
        Err(RecvTimeoutError::Disconnected) => {
            Some(Err("The work stopped, and nothing was changed.".into()))
        }
    }
}
