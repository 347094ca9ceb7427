//! One OpenXR session's frame loop, and all that is made on its GPU.

use std::thread;
use std::time::{Duration, Instant};

use glam::Vec3;
use onigokko_gpu::Thumbnail;
use onigokko_gpu::vk::ImageLayout;
use onigokko_render::{Fov, Output, Renderer, Target, View};
use onigokko_world::{Command, Input, Pose};
use onigokko_xr::{Controller, Error, Eye, Frame, Headset, Side, Status};

use super::mirror::{self, Mirror};
use super::resolution::AdaptiveResolution;
use super::wants::wants;
use crate::failure::Result;
use crate::input::Pulse;
use crate::input::controllers::{Controllers, by_role};
use crate::input::pose;
use crate::present::{Composer, HandPose, Viewer};
use crate::runtime::game_loop::{GameLoop, Sample};
use crate::settings::Settings;

/// A pose that is no older than this share of a frame is not worth another call to the runtime.
const STILL_FRESH: f32 = 0.1;
pub const IDLE_POLL: Duration = Duration::from_millis(20);
/// How long a runtime may take to wind the session down before we leave without it.
const EXIT_PATIENCE: Duration = Duration::from_secs(5);

/// Our views of the swapchain's images go before the swapchain does.
pub struct Connection {
    eyes: Option<Eyes>,
    headset: Headset,
}

struct Eyes {
    renderer: Renderer,
    composer: Composer,
    resolution: AdaptiveResolution,
    /// A software driver is late at any size, so shrinking would only blur.
    is_software: bool,
    thumbnail: Option<Thumbnail>,
    controllers: Controllers,
    hidden_areas: Option<[Vec<glam::Vec2>; 2]>,
    /// The fields of view that the renderer last had the hidden areas for.
    masked_for: Option<[[f32; 4]; 2]>,
    last_display_time: Option<Duration>,
    has_shown_a_frame: bool,
    passthrough: bool,
}

impl Connection {
    pub fn new(headset: Headset) -> Self {
        Self { eyes: None, headset }
    }

    pub fn has_shown_a_frame(&self) -> bool {
        self.eyes.as_ref().is_some_and(|eyes| eyes.has_shown_a_frame)
    }

    pub fn run(&mut self, game_loop: &mut GameLoop, mirror: &mut Mirror) -> Result<()> {
        let headset = &mut self.headset;
        tracing::info!("playing in {}, drawn by {}", headset.describe()?, headset.gpu().name());
        let eyes = self.eyes.insert(Eyes::new(headset, game_loop)?);
        game_loop.stand_by();
        let mut leaving: Option<Instant> = None;
        while leaving.is_none_or(|since| since.elapsed() < EXIT_PATIENCE) {
            if leaving.is_none() && game_loop.wants_to_quit() {
                // Some runtimes kill a program soon after it asks to leave.
                game_loop.finish()?;
                headset.request_exit()?;
                leaving = Some(Instant::now());
            }
            match headset.poll()? {
                Status::Over => break,
                Status::Idle => {
                    eyes.last_display_time = None;
                    game_loop.stand_by();
                    thread::sleep(IDLE_POLL);
                }
                Status::Running { .. } if leaving.is_some() => headset.next_frame()?.skip()?,
                Status::Running { focused } => {
                    if let Some(areas) = headset.new_hidden_areas() {
                        (eyes.hidden_areas, eyes.masked_for) = (Some(areas), None);
                    }
                    eyes.feed(mirror, headset, game_loop)?;
                    eyes.frame(headset.next_frame()?, focused, game_loop)?;
                    game_loop
                        .pulse
                        .into_iter()
                        .for_each(|pulse| vibrate(headset, pulse, &game_loop.store.settings));
                }
            }

            let wanted = wants(&game_loop.store.settings, headset.wants().passthrough);
            if wanted != headset.wants() {
                let took_depth = headset.takes_depth();
                eyes.renderer.forget_targets();
                (eyes.has_shown_a_frame, eyes.resolution) = (false, AdaptiveResolution::default());
                headset.change(wanted)?;
                if headset.takes_depth() != took_depth {
                    *eyes = Eyes::new(headset, game_loop)?;
                }
            }
        }
        Ok(())
    }
}

impl Eyes {
    fn new(headset: &Headset, game_loop: &GameLoop) -> Result<Self> {
        let output = Output {
            format: headset.format(),
            views: 2,
            keeps_depth: headset.takes_depth(),
            afterwards: ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        };
        let mut renderer = Renderer::new(headset.gpu(), output)?;
        Ok(Self {
            composer: game_loop.composer(&mut renderer)?,
            renderer,
            resolution: AdaptiveResolution::default(),
            is_software: headset.gpu().is_software(),
            thumbnail: None,
            controllers: Controllers::default(),
            hidden_areas: None,
            masked_for: None,
            last_display_time: None,
            has_shown_a_frame: false,
            passthrough: headset.is_passthrough(),
        })
    }

    fn feed(&mut self, mirror: &mut Mirror, headset: &Headset, game_loop: &GameLoop) -> Result<()> {
        let (app, settings) = (game_loop.run.app, &game_loop.store.settings);
        match &mut self.thumbnail {
            _ if !settings.mirror || mirror.is_closed() => {
                self.thumbnail = None;
                mirror.hide();
            }
            // Until it is collected, the thumbnail takes no other.
            Some(_) if !mirror.wants_a_picture() => {}
            Some(thumbnail) => {
                thumbnail.collect()?.into_iter().for_each(|picture| mirror.show(app, picture))
            }
            None => self.thumbnail = Some(Thumbnail::new(headset.gpu(), mirror::SIZE)?),
        }
        Ok(())
    }

    fn frame(
        &mut self,
        mut frame: Frame<'_>,
        focused: bool,
        game_loop: &mut GameLoop,
    ) -> Result<()> {
        // Devices are read after all the waiting, when they are freshest.
        self.renderer.wait_for_room()?;
        let (located, now) = (Instant::now(), frame.display_time());
        let devices = frame.eyes().and_then(|eyes| {
            let head = eyes.map(|[left, _]| left.pose);
            Ok((eyes, if focused { frame.controllers(head)? } else { [None; 2] }))
        });
        let (eyes, mut controllers) = match devices {
            Err(Error::TimeInvalid) => return Ok(frame.skip()?),
            devices => devices?,
        };
        let last = self.last_display_time.replace(now);
        let elapsed = last.map_or(Duration::ZERO, |last| now.saturating_sub(last));
        if frame.take_recentring() {
            game_loop.recentre(Command::RuntimeRecentre);
        }
        let settings = &game_loop.store.settings;
        let seat = Pose { pos: Vec3::Y * settings.seated_height, ..Pose::IDENTITY };
        let mut input = Input {
            head: eyes.map_or(Input::STANDING_HEAD, |eyes| seat * head(eyes)),
            tracked: eyes.is_some(),
            ..Input::default()
        };
        let device_input = self.controllers.read(
            &mut controllers,
            game_loop.sticks(),
            settings,
            elapsed,
            &mut input,
        );
        [&mut input.left, &mut input.right]
            .into_iter()
            .flatten()
            .for_each(|hand| hand.pose.pos += seat.pos);
        let ray = input.right.map(|hand| hand.pose);
        game_loop.advance(Sample { elapsed, input, device_input, ray, immersed: true, focused })?;

        // After slow ticks the eyes are located again, for a shorter prediction.
        let is_stale = located.elapsed() >= frame.period().mul_f32(STILL_FRESH);
        let eyes = match is_stale.then(|| frame.eyes()) {
            None | Some(Err(Error::TimeInvalid)) => eyes,
            Some(fresher) => fresher?,
        };
        let Some(eyes) = eyes.filter(|_| frame.should_draw()) else {
            return Ok(frame.skip()?);
        };
        let hand = |controller: Option<Controller>| {
            let Controller { aim, grip, trigger, squeeze, mut skeleton, .. } = controller?;
            skeleton
                .iter_mut()
                .flat_map(|it| &mut it.0)
                .for_each(|joint| joint.position += seat.pos);
            let (aim, grip) = (seat * pose(aim?), seat * pose(grip?));
            // Some drivers give one rotation for both, and a hand drawn so would hang from its wrist.
            let grip = if grip.rot.abs_diff_eq(aim.rot, 1e-3) {
                HandPose::from_aim(aim).grip
            } else {
                grip
            };
            Some(HandPose { aim, grip, closed: trigger.max(squeeze), skeleton })
        };
        let hands = by_role(controllers, &game_loop.store.settings).map(hand);
        let viewer = game_loop.viewer(|player| Viewer {
            head: seat * head(eyes),
            hands,
            passthrough: self.passthrough,
            immersed: true,
            ..player
        });
        let views = eyes.map(|eye| {
            let (Pose { pos, rot }, [left, right, up, down]) =
                (viewer.world_from_play * seat * pose(eye.pose), eye.fov);
            View { position: pos, rotation: rot, fov: Fov { left, right, up, down } }
        });
        let list = game_loop.compose(&mut self.composer, &mut self.renderer, &viewer, &views)?;

        let fovs = Some(eyes.map(|eye| eye.fov));
        if let Some(areas) = self.hidden_areas.as_ref().filter(|_| self.masked_for != fovs) {
            self.renderer.hide([0, 1].map(|eye| (views[eye].fov, &areas[eye][..])))?;
            self.masked_for = fovs;
        }
        let period = frame.period();
        frame.draw(eyes, |color, depth| {
            let target =
                depth.map_or(Target::Image(color), |depth| Target::WithDepth(color, depth));
            let area = self.renderer.draw(list, &views, target)?;
            self.thumbnail.iter_mut().try_for_each(|thumbnail| thumbnail.take(color, area))?;
            Result::Ok(area)
        })?;
        self.has_shown_a_frame = true;
        game_loop.note_shown(Some(&self.renderer))?;

        let setting = if self.is_software { 1.0 } else { game_loop.store.settings.least_scale };
        let least = game_loop.least_scale.unwrap_or(setting);
        let times = self.renderer.gpu_times();
        self.renderer.scale = times.map_or(self.renderer.scale.max(least), |times| {
            self.resolution.next_scale(times.total(), period, least)
        });
        self.renderer.is_timed = least < 1.0 || self.composer.debug;
        Ok(())
    }
}

fn vibrate(headset: &Headset, Pulse { hands, strength, length }: Pulse, settings: &Settings) {
    let hands = by_role(if settings.one_handed { [false, true] } else { hands }, settings);
    for (side, _) in [Side::Left, Side::Right].into_iter().zip(hands).filter(|&(_, feels)| feels) {
        if let Err(error) = headset.pulse(side, strength, length) {
            tracing::debug!("a pulse was dropped: {error}");
        }
    }
}

/// Midway between the eyes, which cancels the cant of their displays.
fn head([left, right]: [Eye; 2]) -> Pose {
    pose(left.pose).lerp(pose(right.pose), 0.5)
}
