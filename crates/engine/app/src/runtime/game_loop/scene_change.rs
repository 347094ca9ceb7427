//! Changes the scene without a long frame.
//!
//! Every change takes the same steps, while frames keep showing the old scene:
//!
//! 1. A loading thread prepares the [`NextScene`]: its files, its derived data and its world.
//! 2. The composer brings the scene onto the GPU, with another thread and over several frames.
//! 3. The picture fades to black, and one frame swaps the new scene in.
//! 4. The picture fades back in, and another thread frees the old scene.

use std::mem;
use std::time::Duration;

use onigokko_render::Assets;

use crate::failure::Result;
use crate::present::Composer;
use crate::runtime::loading::Progress;
use crate::runtime::next_scene::NextScene;
use crate::task::{Task, drop_in_background};

const FADE_OUT_SECONDS: f32 = 0.25;
const FADE_IN_SECONDS: f32 = 0.4;
/// A late frame advances the fade by only this long, so that it never jumps from black to bright.
const MAX_FADE_STEP: Duration = Duration::from_millis(100);
/// A menu's choice shows no progress until it has taken this long, so that a quick load does not
/// flash a notice.
const NOTICE_DELAY: Duration = Duration::from_millis(700);

/// Why the scene is changing.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The first scene is slow to load, so a loading screen is showing.
    Startup,
    /// The player chose a game or the title screen. The menu stays open, but ignores presses.
    Menu,
    /// One of the scene's files was saved. The game goes on until the switch.
    Reload,
}

/// The state of a change of scene, from the request until the picture has faded back in.
#[derive(Default)]
pub struct SceneChange {
    pending: Option<Pending>,
    /// From 0 (clear) to 1 (black).
    fade: f32,
    /// The values that the last switch replaced. The composer and the mixer share parts of them until
    /// that frame ends. Keeping them until the next frame lets another thread do the freeing.
    retired: Vec<Box<dyn Send>>,
}

/// A change that has started, and has not switched scenes yet.
struct Pending {
    cause: Cause,
    progress: Progress,
    /// Whether the progress is shown to the player.
    has_notice: bool,
    stage: Stage,
}

enum Stage {
    Preparing(Task<Result<NextScene>>),
    Prepared { next: Box<NextScene>, is_on_gpu: bool },
}

impl Pending {
    /// Whether the game can switch to the next scene within one frame.
    fn is_ready(&self) -> bool {
        matches!(self.stage, Stage::Prepared { is_on_gpu: true, .. })
    }

    /// Collects the loading thread's result if it has one, and shows the notice once it is due.
    fn poll(&mut self) -> Result<()> {
        if let Stage::Preparing(task) = &self.stage
            && let Some(outcome) = task.poll()
        {
            self.stage = Stage::Prepared { next: Box::new(outcome?), is_on_gpu: false };
        }
        if self.cause == Cause::Menu && !self.is_ready() && self.progress.elapsed() > NOTICE_DELAY {
            self.has_notice = true;
        }
        Ok(())
    }
}

impl SceneChange {
    /// Starts a change by running `prepare` on a loading thread, and abandons any change that is under
    /// way. `prepare` reports to `progress`, which the loading notice shows.
    pub fn start(
        &mut self,
        cause: Cause,
        progress: Progress,
        prepare: impl FnOnce(&Progress) -> Result<NextScene> + Send + 'static,
    ) {
        let shared_progress = progress.clone();
        let stage = Stage::Preparing(Task::spawn(move || prepare(&shared_progress)));
        let pending = Pending { cause, progress, has_notice: cause == Cause::Startup, stage };
        if let Some(abandoned) = self.pending.replace(pending) {
            self.retire(abandoned);
        }
        // The loading screen itself fades in.
        if cause == Cause::Startup {
            self.fade = 1.0;
        }
    }

    /// The cause of the change that has yet to switch scenes, if there is one.
    pub fn cause(&self) -> Option<Cause> {
        self.pending.as_ref().map(|pending| pending.cause)
    }

    /// How far the picture has faded, from 0 (clear) to 1 (black).
    pub fn fade(&self) -> f32 {
        self.fade
    }

    /// The progress to show to the player, if the change is one that they are waiting for.
    pub fn progress_to_show(&self) -> Option<&Progress> {
        let pending = self.pending.as_ref()?;
        pending.has_notice.then_some(&pending.progress)
    }

    /// Advances the change by a frame that took `elapsed`. Returns the next scene if this frame must
    /// switch to it. The fade to black waits until `may_switch` is true.
    pub fn advance(&mut self, elapsed: Duration, may_switch: bool) -> Result<Option<NextScene>> {
        if !self.retired.is_empty() {
            drop_in_background(mem::take(&mut self.retired));
        }
        // If the load failed, `pending` stays empty, because a finished task must not be polled.
        if let Some(mut pending) = self.pending.take() {
            pending.poll()?;
            self.pending = Some(pending);
        }

        let seconds = elapsed.min(MAX_FADE_STEP).as_secs_f32();
        if !(may_switch && self.pending.as_ref().is_some_and(Pending::is_ready)) {
            self.fade = (self.fade - seconds / FADE_IN_SECONDS).max(0.0);
            return Ok(None);
        }

        self.fade = (self.fade + seconds / FADE_OUT_SECONDS).min(1.0);
        let is_black = self.fade == 1.0;
        match self.pending.take_if(|_| is_black) {
            Some(Pending { stage: Stage::Prepared { next, .. }, .. }) => Ok(Some(*next)),
            _ => Ok(None),
        }
    }

    /// Does this frame's share of bringing the next scene onto the GPU. If the GPU is replaced, as
    /// when a headset reconnects, the new `composer` starts that again.
    pub fn upload(&mut self, composer: &mut Composer, assets: &dyn Assets) -> Result<()> {
        if let Some(Pending { stage: Stage::Prepared { next, is_on_gpu }, .. }) = &mut self.pending
        {
            *is_on_gpu = composer.preload(assets, &next.loaded)?;
        }
        Ok(())
    }

    /// Keeps `old` until the next frame, and then drops it on another thread.
    pub fn retire(&mut self, old: impl Send + 'static) {
        self.retired.push(Box::new(old));
    }
}
