//! Work that may take seconds. It runs on a thread of its own or a slice in each frame, behind a window that
//! can cancel it.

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
    },
};
use fyroxed_base::Editor;
use std::{
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// Work that is over within this time needs no window.
const AT_ONCE: Duration = Duration::from_millis(250);

/// What steps may take of each frame after that.
const SLICE: Duration = Duration::from_millis(7);

/// What is left to do with the editor. Nothing has changed until then, so cancelling only drops it.
pub(super) type Finish = Box<dyn FnOnce(&mut Editor) -> Outcome + Send>;

/// How a step has ended, with the share of the job that is done. Only the last step may change anything, unless the
/// job can [take that back](Job::in_frames).
pub(super) enum Step {
    Waiting(f32),
    Working(f32),
    Done,
}

type Steps = Box<dyn FnMut(&mut Editor) -> Outcome<Step>>;

type Rollback = Box<dyn FnOnce(&mut Editor)>;

/// Work on another thread.
pub(super) struct Background<T> {
    thread: Option<JoinHandle<Result<T, String>>>,
    started: Instant,
    /// How long it is likely to take.
    estimate: Duration,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(
        estimate: Duration,
        work: impl FnOnce() -> Result<T, String> + Send + 'static,
    ) -> Outcome<Self> {
        Ok(Self {
            thread: Some(thread::Builder::new().spawn(work)?),
            started: Instant::now(),
            estimate,
        })
    }

    /// Gives its result once.
    pub fn take(&mut self) -> Outcome<Option<T>> {
        let Some(thread) = self.thread.take_if(|it| it.is_finished()) else { return Ok(None) };
        Ok(Some(thread.join().map_err(|_| "The work stopped, and nothing was changed.")??))
    }

    /// It slows down toward its end, so that a bar never stands full while the work goes on.
    pub fn share(&self) -> f32 {
        let estimate = self.estimate.as_secs_f32().max(0.5);
        1.0 - (-2.0 * self.started.elapsed().as_secs_f32() / estimate).exp()
    }
}

pub(super) struct Job {
    steps: Steps,
    rollback: Option<Rollback>,
    started: Instant,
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
        let mut work = Background::start(estimate, work)?;
        let steps = move |editor: &mut Editor| match work.take()? {
            Some(finish) => finish(editor).map(|()| Step::Done),
            None => Ok(Step::Waiting(work.share())),
        };
        Self::open(patience, editor, title, Box::new(steps))
    }

    /// For work that needs the editor. A step should take about a millisecond.
    pub fn in_steps(
        editor: &mut Editor,
        title: &str,
        steps: impl FnMut(&mut Editor) -> Outcome<Step> + 'static,
    ) -> Outcome<Option<Self>> {
        Self::open(AT_ONCE, editor, title, Box::new(steps))
    }

    /// For work whose changes the editor must take up in each frame. Its steps end as [`Step::Waiting`]. `rollback`
    /// runs if it fails or is cancelled.
    pub fn in_frames(
        editor: &mut Editor,
        title: &str,
        steps: impl FnMut(&mut Editor) -> Outcome<Step> + 'static,
        rollback: impl FnOnce(&mut Editor) + 'static,
    ) -> Outcome<Option<Self>> {
        let job = Self::open(Duration::ZERO, editor, title, Box::new(steps))?;
        Ok(job.map(|it| Self { rollback: Some(Box::new(rollback)), ..it }))
    }

    fn open(
        patience: Duration,
        editor: &mut Editor,
        title: &str,
        mut steps: Steps,
    ) -> Outcome<Option<Self>> {
        let started = Instant::now();
        while started.elapsed() < patience {
            match steps(editor)? {
                Step::Waiting(_) => thread::sleep(Duration::from_millis(1)),
                Step::Working(_) => (),
                Step::Done => return Ok(None),
            }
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
        Ok(Some(Self { steps, rollback: None, started, window, bar, elapsed, cancel }))
    }

    /// `None` while it goes on.
    pub fn update(&mut self, editor: &mut Editor) -> Option<Outcome> {
        let (start, mut step) = (Instant::now(), (self.steps)(editor));
        while matches!(step, Ok(Step::Working(_))) && start.elapsed() < SLICE {
            step = (self.steps)(editor);
        }
        let (ui, seconds) =
            (editor.engine.user_interfaces.first(), self.started.elapsed().as_secs_f32());
        let Ok(Step::Waiting(share) | Step::Working(share)) = step else {
            self.rollback.take_if(|_| step.is_ok());
            self.close(editor);
            return Some(step.map(drop));
        };
        ui.send(self.bar, ProgressBarMessage::Progress(share));
        ui.send(self.elapsed, TextMessage::Text(format!("{seconds:.1} s so far")));
        None
    }

    /// Returns whether the message has cancelled it.
    pub fn handle(&mut self, message: &UiMessage, editor: &mut Editor) -> bool {
        // A modal window does not stop the editor's keys, such as those that undo and save.
        if let Some(WidgetMessage::KeyDown(_)) = message.data() {
            message.set_handled(true);
        }
        let is_cancelled = widgets::is_click(message, self.cancel);
        if is_cancelled {
            self.close(editor);
        }
        is_cancelled
    }

    fn close(&mut self, editor: &mut Editor) {
        self.rollback.take().into_iter().for_each(|it| it(editor));
        let ui = editor.engine.user_interfaces.first();
        ui.send(self.window, WindowMessage::Close);
        ui.send(self.window, WidgetMessage::Remove);
    }
}
