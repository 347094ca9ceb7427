//! One headset frame: locate the head and hands, advance the game, draw both eyes, and submit.

use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};
use onigokko_gpu::vk::ImageLayout;
use onigokko_render::{Fov, Output, Renderer, Target, View};
use onigokko_world::{Command, Input, Pose};
use onigokko_xr::{Controller, Error, Eye, Frame, Headset};

use super::frame_cost::FrameCost;
use super::resolution::AdaptiveResolution;
use crate::failure::Result;
use crate::input::controllers::{Controllers, by_role};
use crate::input::{aim_from_grip, pose_from_xr};
use crate::present::{Composer, HandPose, Viewer};
use crate::runtime::game_loop::{GameLoop, Sample, WindowSample};

/// The eyes are located again before drawing if their poses are older than this fraction of the
/// frame period.
const MAX_POSE_AGE: f32 = 0.1;
/// A frame that comes this many periods after the previous one has missed a refresh.
const LATE_PERIODS: f32 = 1.5;

/// Runs the frames of one session, and owns the renderer and other state that they share.
pub struct FrameRunner {
    renderer: Renderer,
    composer: Composer,
    resolution: AdaptiveResolution,
    cost: FrameCost,
    /// A software Vulkan driver is late at any resolution, so lowering it would only add blur.
    is_software: bool,
    /// Whether a display period passed with no frame before the latest one.
    pub was_late: bool,
    controllers: Controllers,
    /// The visibility mask: for each eye, triangles over the parts that the lens hides.
    hidden_areas: Option<[Vec<Vec2>; 2]>,
    /// The fields of view for which the renderer's copy of the mask was built.
    masked_fovs: Option<[[f32; 4]; 2]>,
    last_display_time: Option<Duration>,
    has_shown_a_frame: bool,
    passthrough: bool,
}

/// The tracked devices, predicted for a frame's display time. Pairs are left, then right.
struct Tracking {
    /// `None` while the head is not tracked.
    eyes: Option<[Eye; 2]>,
    controllers: [Option<Controller>; 2],
}

impl FrameRunner {
    /// Creates a renderer that suits the headset's swapchains, and uploads the current scene to it.
    pub fn new(headset: &Headset, game_loop: &GameLoop) -> Result<Self> {
        let output = Output {
            format: headset.format(),
            views: 2,
            keeps_depth: headset.submits_depth(),
            final_layout: ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        };
        let mut renderer = Renderer::new(headset.gpu(), output)?;
        Ok(Self {
            composer: game_loop.composer(&mut renderer)?,
            renderer,
            resolution: AdaptiveResolution::default(),
            cost: FrameCost::new(),
            is_software: headset.gpu().is_software(),
            was_late: false,
            controllers: Controllers::default(),
            hidden_areas: None,
            masked_fovs: None,
            last_display_time: None,
            has_shown_a_frame: false,
            passthrough: headset.is_passthrough(),
        })
    }

    /// Runs one frame that OpenXR has begun: locates the head and the controllers, advances the
    /// game, and draws and submits both eyes. The frame ends with no picture if the head is not
    /// tracked, or if the runtime wants none.
    ///
    /// `focused` is true if the game has input focus and the player can see the game.
    pub fn run_frame(
        &mut self,
        mut frame: Frame<'_>,
        focused: bool,
        second_window: Option<WindowSample>,
        game_loop: &mut GameLoop,
    ) -> Result<()> {
        // The first picture also creates the render targets, so measuring starts after it.
        if self.has_shown_a_frame {
            self.cost.log_previous_frame();
        }
        // Wait for the GPU first, so that the poses are as fresh as possible.
        self.renderer.wait_for_frame_slot()?;
        let located_at = Instant::now();
        // If the runtime rejects this frame's display time, there are no poses to draw with.
        let mut tracking = match locate_devices(&frame, focused) {
            Err(Error::TimeInvalid) => return Ok(frame.skip()?),
            tracking => tracking?,
        };

        // Advance the game.
        let elapsed = self.time_since_last_frame(frame.display_time());
        self.was_late = elapsed > frame.period().mul_f32(LATE_PERIODS);
        if frame.take_recentring() {
            game_loop.recentre(Command::RuntimeRecentre);
        }
        // The game's play space is the runtime's tracking space, with every pose raised by the
        // seated height. That setting lets a seated player see from a standing height.
        let play_from_tracking =
            Pose { pos: Vec3::Y * game_loop.store.settings.seated_height, ..Pose::IDENTITY };
        let sample =
            self.sample_input(&mut tracking, play_from_tracking, elapsed, focused, game_loop);
        self.cost.watch(|| game_loop.advance(Sample { second_window, ..sample }))?;

        // Draw and submit.
        let eyes = relocate_if_stale(&frame, tracking.eyes, located_at)?;
        let Some(eyes) = eyes.filter(|_| frame.should_draw()) else {
            return Ok(frame.skip()?);
        };
        let period = frame.period();
        let viewer = self.viewer(eyes, tracking.controllers, play_from_tracking, game_loop);
        let views = eyes.map(|eye| eye_view(eye, viewer.world_from_play * play_from_tracking));
        self.draw(frame, eyes, &viewer, &views, game_loop)?;
        game_loop.note_shown(Some(&self.renderer))?;

        self.adapt_resolution(period, game_loop);
        Ok(())
    }

    /// Notes this frame's `display_time`, and returns how long after the previous frame's it is.
    /// The first frame gives zero.
    fn time_since_last_frame(&mut self, display_time: Duration) -> Duration {
        let last = self.last_display_time.replace(display_time);
        last.map_or(Duration::ZERO, |last| display_time.saturating_sub(last))
    }

    /// Converts the tracked head and controllers into the game's input for this frame.
    /// `play_from_tracking` raises each tracked pose by the seated-height setting.
    ///
    /// This also smooths the aim of any bare (camera-tracked) hand in `tracking`, so that the hand
    /// is later drawn with the same aim that the game used.
    fn sample_input(
        &mut self,
        tracking: &mut Tracking,
        play_from_tracking: Pose,
        elapsed: Duration,
        focused: bool,
        game_loop: &GameLoop,
    ) -> Sample {
        let mut input = Input {
            head: tracking
                .eyes
                .map_or(Input::STANDING_HEAD, |eyes| play_from_tracking * head_pose(eyes)),
            tracked: tracking.eyes.is_some(),
            ..Input::default()
        };
        let device_input = self.controllers.read(
            &mut tracking.controllers,
            game_loop.sticks(),
            &game_loop.store.settings,
            elapsed,
            &mut input,
        );
        for hand in [&mut input.left, &mut input.right].into_iter().flatten() {
            hand.pose.pos += play_from_tracking.pos;
        }

        // `input.right` is the main hand, even for a left-handed player. Its ray points at menus.
        let ray = input.right.map(|hand| hand.pose);
        Sample { elapsed, input, device_input, second_window: None, ray, immersed: true, focused }
    }

    /// Builds the [`Viewer`], which says where this frame is seen from, with the newest tracked
    /// poses of the head and the hands.
    ///
    /// `play_from_tracking` raises each tracked pose by the seated-height setting, which lets a
    /// seated player see from a standing height.
    fn viewer(
        &self,
        eyes: [Eye; 2],
        controllers: [Option<Controller>; 2],
        play_from_tracking: Pose,
        game_loop: &mut GameLoop,
    ) -> Viewer {
        // Reorder the controllers from left and right to off hand and main hand.
        let controllers = by_role(controllers, &game_loop.store.settings);
        let hands = controllers.map(|controller| hand_pose(controller?, play_from_tracking));
        // The game loop supplies a viewer as of the last tick, and these fields override it.
        game_loop.viewer(|last_tick_viewer| Viewer {
            head: play_from_tracking * head_pose(eyes),
            hands,
            passthrough: self.passthrough,
            immersed: true,
            ..last_tick_viewer
        })
    }

    /// Builds the draw list, renders it into the swapchain, and ends the frame.
    fn draw(
        &mut self,
        frame: Frame<'_>,
        eyes: [Eye; 2],
        viewer: &Viewer,
        views: &[View; 2],
        game_loop: &mut GameLoop,
    ) -> Result<()> {
        let list = self
            .cost
            .watch(|| game_loop.compose(&mut self.composer, &mut self.renderer, viewer, views))?;

        // The visibility mask covers the pixels that the lenses hide, so that they are not shaded.
        // It depends on the fields of view, so it is rebuilt whenever they change.
        let fovs = Some(eyes.map(|eye| eye.fov));
        if let Some(areas) = &self.hidden_areas
            && self.masked_fovs != fovs
        {
            self.renderer.set_hidden_areas([0, 1].map(|eye| (views[eye].fov, &areas[eye][..])))?;
            self.masked_fovs = fovs;
        }

        frame.draw(eyes, |color, depth| {
            Result::Ok(self.renderer.draw(list, views, Target::Stereo { color, depth })?)
        })?;
        self.has_shown_a_frame = true;
        Ok(())
    }

    /// Chooses the next frame's render scale from the latest GPU timings.
    fn adapt_resolution(&mut self, period: Duration, game_loop: &GameLoop) {
        // A software driver is late at any resolution, so it stays at full scale. `--least-scale`
        // overrides both that and the player's setting.
        let default_min_scale =
            if self.is_software { 1.0 } else { game_loop.store.settings.least_scale };
        let min_scale = game_loop.presentation.least_scale.unwrap_or(default_min_scale);

        self.renderer.scale = match self.renderer.gpu_times() {
            Some(times) => self.resolution.next_scale(times.total(), period, min_scale),
            None => self.renderer.scale.max(min_scale),
        };
        // GPU timings are needed only for dynamic resolution and for the debug overlay.
        self.renderer.is_timed = min_scale < 1.0 || self.composer.debug;
    }

    /// Fetches the runtime's visibility mask (the parts of each eye's image that the lens hides),
    /// if the mask has changed.
    pub fn fetch_hidden_areas(&mut self, headset: &mut Headset) {
        if let Some(areas) = headset.changed_hidden_areas() {
            self.hidden_areas = Some(areas);
            // This makes the next draw rebuild the renderer's copy of the mask.
            self.masked_fovs = None;
        }
    }

    /// Makes the next frame cover no time, so that the game does not jump after an idle period.
    pub fn reset_clock(&mut self) {
        self.last_display_time = None;
    }

    /// Drops everything that depends on the swapchains, so that they can be replaced.
    pub fn forget_swapchains(&mut self) {
        self.renderer.forget_targets();
        self.has_shown_a_frame = false;
        self.resolution = AdaptiveResolution::default();
    }

    /// Whether a frame has been shown with the current swapchains.
    pub fn has_shown_a_frame(&self) -> bool {
        self.has_shown_a_frame
    }
}

/// Locates the eyes with `xrLocateViews`, and reads the controllers if the game has input focus.
fn locate_devices(frame: &Frame<'_>, focused: bool) -> onigokko_xr::Result<Tracking> {
    let eyes = frame.eyes()?;
    let left_eye = eyes.map(|[left, _]| left.pose);
    let controllers = if focused { frame.controllers(left_eye)? } else { [None; 2] };
    Ok(Tracking { eyes, controllers })
}

/// Returns newer eye poses if `eyes` have grown old while the game's ticks ran, and otherwise
/// `eyes`. Newer poses are predicted over a shorter time, and so are more accurate.
fn relocate_if_stale(
    frame: &Frame<'_>,
    eyes: Option<[Eye; 2]>,
    located_at: Instant,
) -> onigokko_xr::Result<Option<[Eye; 2]>> {
    if located_at.elapsed() < frame.period().mul_f32(MAX_POSE_AGE) {
        return Ok(eyes);
    }
    match frame.eyes() {
        Err(Error::TimeInvalid) => Ok(eyes),
        relocated => relocated,
    }
}

/// The pose midway between the eyes. Averaging them cancels the angle of canted displays.
fn head_pose([left, right]: [Eye; 2]) -> Pose {
    pose_from_xr(left.pose).lerp(pose_from_xr(right.pose), 0.5)
}

/// The renderer's camera for one eye.
fn eye_view(eye: Eye, world_from_tracking: Pose) -> View {
    let world_from_eye = world_from_tracking * pose_from_xr(eye.pose);
    let [left, right, up, down] = eye.fov;
    View {
        position: world_from_eye.pos,
        rotation: world_from_eye.rot,
        fov: Fov { left, right, up, down },
    }
}

/// Where to draw a hand in the play space, or `None` if its controller is not tracked.
/// `play_from_tracking` raises each tracked pose by the seated-height setting.
fn hand_pose(controller: Controller, play_from_tracking: Pose) -> Option<HandPose> {
    let aim = play_from_tracking * pose_from_xr(controller.aim?);
    let open_hand = HandPose::new(aim, aim_from_grip(&controller));

    let mut skeleton = controller.skeleton;
    if let Some(skeleton) = &mut skeleton {
        for joint in &mut skeleton.0 {
            joint.position += play_from_tracking.pos;
        }
    }
    Some(HandPose { closed: controller.trigger.max(controller.squeeze), skeleton, ..open_hand })
}
