//! Replay playback: pausing, single steps, speed, seeking and a free camera.
//!
//! The person watching has a [`control_scheme`] of their own, whatever the game's controls are.

use std::ops::RangeInclusive;
use std::time::Duration;

use glam::{Vec2, Vec3};
use onigokko_world::control::{Controls, PUSHED};
use onigokko_world::{
    Action, ControlScheme, Input, Pacer, Pose, Sim, Stick, TICKS_PER_SECOND, seconds_at,
};

use super::checkpoints::Checkpoints;
use super::history::{History, MOST_INPUTS};
use super::marks::{CHECKPOINT_TICKS, Mark, Survey};
use crate::failure::Result;
use crate::present::{HandPose, Viewer, world_from_play};
use crate::runtime::run::Run;
use crate::task::Task;

const SPEEDS: [f32; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED_INDEX: usize = 3;
/// The length of one seek.
const SEEK_TICKS: u64 = 5 * TICKS_PER_SECOND as u64;
const FLYING_METRES_PER_SECOND: f32 = 3.0;
/// A longer frame moves the free camera only as far as a frame of this length would.
const MAX_FLYING_SECONDS: f32 = 0.25;
const SNAP_TURN_DEGREES: f32 = 30.0;

const STEP: Action = Action { name: "step", controllers: "main_b", gamepad: "Y", keyboard: "R" };
const FREE_CAMERA: Action = Action {
    name: "free_camera",
    controllers: "other_trigger",
    gamepad: "X",
    keyboard: "Right_click",
};
const SEEK: Stick = Stick {
    name: "seek",
    label: "Seek",
    direction_labels: ["Skip back", "Skip forward", "Slow down", "Speed up"],
    controllers: "other_grip",
    gamepad: "LB",
    keyboard: ["Left", "Right", "Down", "Up"],
};

/// The controls of the person watching. Besides these, the jump button pauses and resumes.
pub fn control_scheme() -> ControlScheme {
    ControlScheme {
        off_hand_select: FREE_CAMERA.into(),
        actions: vec![STEP.into()],
        stick: Some(SEEK),
        ..ControlScheme::default()
    }
}

/// Returns the input for the step that starts at the given tick.
type Inputs = Box<dyn FnMut(u64) -> Result<Input>>;

pub struct Playback {
    inputs: Inputs,
    first_tick: u64,
    last_tick: u64,
    checkpoints: Checkpoints,
    pub playing: bool,
    /// What the timeline shows, in order of time. It is empty until the survey has finished.
    pub marks: Vec<Mark>,
    survey: Option<Task<Result<Survey>>>,
    /// An index into [`SPEEDS`].
    speed_index: usize,
    pacer: Pacer,
    /// The pose of the watcher's play space in the world, while the camera is free.
    free_camera: Option<Pose>,
}

impl Playback {
    /// Starts playing from the first tick, or paused at the tick `at` if that is given.
    pub fn new(run: &mut Run, inputs: Inputs, last_tick: u64, at: Option<u64>) -> Result<Self> {
        let first_tick = run.sim.tick();
        let mut playback = Self {
            inputs,
            first_tick,
            last_tick: last_tick.max(first_tick),
            checkpoints: Checkpoints::new(&run.sim, CHECKPOINT_TICKS),
            playing: at.is_none(),
            marks: Vec::new(),
            survey: None,
            speed_index: NORMAL_SPEED_INDEX,
            pacer: Pacer::default(),
            free_camera: None,
        };
        playback.seek(run, at.unwrap_or(first_tick))?;
        Ok(playback)
    }

    /// Takes the marks and the checkpoints of `survey`, once that has finished.
    pub fn await_survey(&mut self, survey: Task<Result<Survey>>) {
        self.survey = Some(survey);
    }

    fn collect_survey(&mut self) {
        let Some(outcome) = self.survey.as_ref().and_then(Task::poll) else { return };
        self.survey = None;
        match outcome {
            Ok(Survey { mut marks, checkpoints }) => {
                marks.sort_by_key(|mark| mark.tick);
                tracing::debug!("the timeline has {} marks", marks.len());
                self.marks = marks;
                self.checkpoints = checkpoints;
            }
            Err(failure) => tracing::warn!("the timeline has no marks: {failure}"),
        }
    }

    /// The first and the last tick of the replay.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.first_tick..=self.last_tick
    }

    pub fn speed(&self) -> f32 {
        SPEEDS[self.speed_index]
    }

    pub fn has_free_camera(&self) -> bool {
        self.free_camera.is_some()
    }

    /// The inputs that have led to `sim`. There are none if the replay starts from a snapshot.
    pub fn history(&mut self, sim: &Sim) -> History {
        let mut history = History::default();
        if self.first_tick == 0 && sim.tick() <= MOST_INPUTS as u64 {
            let seed = self.checkpoints.resume_before(0).seed();
            for (tick, input) in
                (0..).zip((0..sim.tick()).map_while(|tick| (self.inputs)(tick).ok()))
            {
                history.note(tick, seed, &input);
            }
        }
        history
    }

    /// Applies the controls of the person watching, and then runs the ticks that are due.
    /// `previous` holds their controls in the frame before.
    pub fn advance(
        &mut self,
        run: &mut Run,
        elapsed: Duration,
        watcher: &Input,
        previous: Controls,
        mut on_tick: impl FnMut(&Sim),
    ) -> Result<()> {
        self.collect_survey();
        self.apply_transport_controls(run, watcher.controls, previous)?;
        self.update_free_camera(&run.sim, elapsed, watcher, previous);

        let due = if self.playing {
            self.pacer.ticks_due(elapsed.mul_f32(SPEEDS[self.speed_index]))
        } else {
            0
        };
        for _ in 0..due.min(self.last_tick - run.sim.tick()) {
            self.step(run)?;
            on_tick(&run.sim);
        }
        Ok(())
    }

    /// Handles pausing, speed, seeking and single steps.
    fn apply_transport_controls(
        &mut self,
        run: &mut Run,
        now: Controls,
        previous: Controls,
    ) -> Result<()> {
        let pressed = now.buttons.pressed_since(previous.buttons);
        if pressed.jump {
            self.playing = !self.playing;
        }

        // A flick is the start of a push on the stick. Up selects the next faster speed, and down
        // the next slower one.
        let speed_change = flick(now.game_stick.y, previous.game_stick.y);
        self.speed_index =
            self.speed_index.saturating_add_signed(speed_change.into()).min(SPEEDS.len() - 1);

        // A sideways flick seeks five seconds, and the step button seeks one tick forward.
        let mut ticks_to_seek =
            i64::from(flick(now.game_stick.x, previous.game_stick.x)) * SEEK_TICKS as i64;
        if pressed.actions.has(STEP) {
            self.playing = false;
            ticks_to_seek += 1;
        }
        let target = run.sim.tick().saturating_add_signed(ticks_to_seek);
        self.seek(run, target)
    }

    /// Switches the free camera on or off when its button is pressed. While it is on, the turn
    /// stick turns it in steps and the walk stick flies it.
    fn update_free_camera(
        &mut self,
        sim: &Sim,
        elapsed: Duration,
        watcher: &Input,
        previous: Controls,
    ) {
        let now = watcher.controls;
        if now.buttons.pressed_since(previous.buttons).actions.has(FREE_CAMERA) {
            self.free_camera = match self.free_camera {
                Some(_) => None,
                None => Some(world_from_play(sim, 1.0)),
            };
        }
        let Some(camera) = &mut self.free_camera else { return };

        // `camera` is the pose of the watcher's play space in the world. A snap turn rotates that
        // space about the head, so that the head stays where it is. `yaw` is zero unless the turn
        // stick has just been pushed.
        let head = *camera * watcher.head;
        let yaw = -f32::from(flick(now.turn, previous.turn)) * SNAP_TURN_DEGREES.to_radians();
        let relative_to_head = Pose { pos: camera.pos - head.pos, ..*camera };
        *camera = Pose::new(head.pos, yaw, 0.0) * relative_to_head;

        // Fly in the direction that the head faces.
        let Vec2 { x, y } = now.walk;
        let seconds = elapsed.as_secs_f32().min(MAX_FLYING_SECONDS);
        camera.pos += head.rot * Vec3::new(x, 0.0, -y) * FLYING_METRES_PER_SECOND * seconds;
    }

    /// Adapts the viewer to the replay: it gets the recorded hands, the recorded play space or the
    /// free camera, and a caption with the time and speed.
    ///
    /// A window also follows the recorded head, but a headset must always follow the watcher's own.
    pub fn view(&self, run: &Run, watcher: Viewer) -> Viewer {
        let tick = run.sim.tick();
        // Interpolate between ticks only while playing. A blend of 1 shows the latest tick.
        let blend = if self.playing && tick < self.last_tick { self.pacer.blend() } else { 1.0 };
        let world_from_recorded_play = world_from_play(&run.sim, blend);
        let world_from_play = self.free_camera.unwrap_or(world_from_recorded_play);

        // The recorded hands are in the recorded play space, so convert them to the watcher's.
        let hands =
            HandPose::both_in(&run.input, world_from_play.inverse() * world_from_recorded_play);
        // `immersed` is true in a headset, and false in a window.
        let head = if self.free_camera.is_none() && !watcher.immersed {
            run.sim.world().player().play_from_head
        } else {
            watcher.head
        };

        let caption = format!(
            "{:.2} of {:.2} s   tick {tick}   {} ×{}{}",
            seconds_at(tick),
            seconds_at(self.last_tick),
            if self.playing { "playing" } else { "paused" },
            SPEEDS[self.speed_index],
            if self.free_camera.is_some() { "   free camera" } else { "" },
        );
        Viewer {
            blend,
            world_from_play,
            head,
            hands,
            is_the_player: self.free_camera.is_none(),
            // A window has the timeline instead.
            caption: watcher.immersed.then_some(caption),
            ..watcher
        }
    }

    /// Moves the run to the tick `target`, or the nearest one in the replay. It plays forward from a
    /// checkpoint, unless it is nearer already.
    pub fn seek(&mut self, run: &mut Run, target: u64) -> Result<()> {
        let target = target.clamp(self.first_tick, self.last_tick);
        // At least one tick is played, since that brings the hands and the events with it.
        let earlier = target.saturating_sub(1).max(self.first_tick);
        if target < run.sim.tick() || self.checkpoints.tick_before(earlier) > run.sim.tick() {
            let sim = self.checkpoints.resume_before(earlier);
            *run = Run::without_outputs(run.app, sim)
                .with_model_search(std::mem::take(&mut run.models));
        }
        for _ in run.sim.tick()..target {
            self.step(run)?;
        }
        Ok(())
    }

    /// Runs one tick with its recorded input, and takes a checkpoint if one is due.
    fn step(&mut self, run: &mut Run) -> Result<()> {
        run.step((self.inputs)(run.sim.tick())?)?;
        self.checkpoints.save_if_due(&run.sim);
        Ok(())
    }
}

/// Detects the start of a push on one stick axis, from its value in this frame and the previous
/// one. Returns the push's direction, 1 or -1, or 0 if no push has just started.
fn flick(now: f32, previous: f32) -> i8 {
    if now.abs() >= PUSHED && previous.abs() < PUSHED { now.signum() as i8 } else { 0 }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::assets::SceneSource;

    #[test]
    fn it_pauses_steps_speeds_up_flies_and_seeks_back_to_the_same_world() {
        let app = crate::app::for_tests();
        let scene =
            SceneSource::new(app, "yard", Path::new(""), &[]).load(&mut Vec::new()).unwrap().scene;
        let mut run = Run::without_outputs(app, Sim::new(scene, 1));
        let mut playback =
            Playback::new(&mut run, Box::new(|_| Ok(Input::default())), 2000, Some(700)).unwrap();
        let hash = run.sim.hash();
        let mut previous = Controls::default();
        let mut press = |change: fn(&mut Controls)| {
            let mut watcher = Input::default();
            change(&mut watcher.controls);
            playback
                .advance(&mut run, Duration::from_millis(100), &watcher, previous, |_| {})
                .unwrap();
            previous = watcher.controls;
            (run.sim.tick(), run.sim.hash(), playback.free_camera.map(|camera| camera.pos.z))
        };
        assert_eq!(press(|controls| controls.game_stick.x = 1.0).0, 1150);
        assert_eq!(press(|_| {}).0, 1150);
        assert_eq!(press(|controls| controls.game_stick.x = -1.0), (700, hash, None));
        assert_eq!(press(|controls| controls.buttons.actions.set(STEP, true)).0, 701);
        assert_eq!(press(|controls| controls.buttons.jump = true).0, 710);
        assert_eq!(press(|controls| controls.game_stick.y = 1.0).0, 728);
        press(|controls| controls.buttons.actions.set(FREE_CAMERA, true));
        assert!((press(|controls| controls.walk.y = 1.0).2.unwrap() + 0.3).abs() < 1e-4);
    }
}
