//! The OpenXR frame loop.

use std::thread;
use std::time::{Duration, Instant};

use onigokko_gpu::vk::ImageLayout;
use onigokko_render::{Fov, Output, Renderer, Target, View};
use onigokko_sim::{Event, Input, Pose};
use onigokko_xr::{Controller, Eye, Frame, Headset, Side, Status};

use super::Live;
use crate::failure::{Failure, Result};
use crate::input::controllers::{Controllers, pose};
use crate::present::{HandPose, Presenter, Viewer};

const IDLE_POLL: Duration = Duration::from_millis(20);
/// How long a runtime may take to wind the session down before we leave without it.
const EXIT_PATIENCE: Duration = Duration::from_secs(10);

struct Loop {
    live: Live,
    renderer: Renderer,
    presenter: Presenter,
    controllers: Controllers,
    last_display_time: Option<Duration>,
}

pub fn play(mut headset: Headset, live: Live) -> Result<()> {
    tracing::info!("playing in {}, drawn by {}", headset.describe()?, headset.gpu().name());
    let output = Output {
        format: headset.format(),
        views: 2,
        afterwards: ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
    };
    let mut renderer = Renderer::new(headset.gpu(), output)?;
    let presenter = live.presenter(&mut renderer)?;
    let mut frames = Loop {
        live,
        renderer,
        presenter,
        controllers: Controllers::default(),
        last_display_time: None,
    };

    let outcome = frames.run(&mut headset);
    let finished = frames.live.game.finish();
    // Our views of the swapchain's images go before the swapchain does.
    drop(frames);
    outcome.and(finished)
}

impl Loop {
    fn run(&mut self, headset: &mut Headset) -> Result<()> {
        let mut leaving: Option<Instant> = None;
        while leaving.is_none_or(|since| since.elapsed() < EXIT_PATIENCE) {
            if leaving.is_none() && self.live.wants_to_quit() {
                headset.request_exit()?;
                leaving = Some(Instant::now());
            }
            match headset.poll()? {
                Status::Over => break,
                Status::Idle => {
                    self.last_display_time = None;
                    thread::sleep(IDLE_POLL);
                }
                Status::Running { .. } if leaving.is_some() => headset.next_frame()?.skip()?,
                Status::Running { focused } => {
                    self.frame(headset.next_frame()?, focused)?;
                    self.live.events.iter().for_each(|event| pulse(headset, event));
                }
            }
        }
        Ok(())
    }

    fn frame(&mut self, frame: Frame<'_>, focused: bool) -> Result<()> {
        let now = frame.display_time();
        let elapsed = self
            .last_display_time
            .replace(now)
            .map_or(Duration::ZERO, |last| now.saturating_sub(last));
        let eyes = frame.eyes()?;
        let controllers = if focused { frame.controllers()? } else { [None; 2] };
        let mut sample = Input {
            head: eyes.map_or(Input::STANDING_HEAD, head),
            tracked: eyes.is_some(),
            ..Input::default()
        };
        let wishes = self.controllers.read(controllers, self.live.sticks(), &mut sample);
        self.live.advance(elapsed, sample, wishes, focused)?;

        // The eyes are located again after all the waiting, when the prediction is shortest.
        self.renderer.wait_for_room()?;
        let Some(eyes) = frame.eyes()?.filter(|_| frame.should_draw()) else {
            return Ok(frame.skip()?);
        };
        let hand = |controller: Option<Controller>| {
            Some(HandPose { aim: pose(controller?.aim?), grip: pose(controller?.grip?) })
        };
        let own = Viewer {
            head: head(eyes),
            hands: controllers.map(hand),
            immersed: true,
            ..Viewer::player(&self.live.game.sim)
        };
        let viewer = self.live.viewer(own);
        let list = self.live.compose(
            &mut self.presenter,
            &mut self.renderer,
            &viewer,
            "Press the menu button to go on.",
        )?;

        let views = eyes.map(|eye| {
            let (Pose { pos, rot }, [left, right, up, down]) =
                (viewer.world_from_play * pose(eye.pose), eye.fov);
            View { position: pos, rotation: rot, fov: Fov { left, right, up, down } }
        });
        frame.draw(eyes, |image| {
            self.renderer.draw(list, &views, Target::Image(image)).map_err(Failure::from)
        })
    }
}

/// Midway between the eyes, which cancels the cant of their displays.
fn head([left, right]: [Eye; 2]) -> Pose {
    pose(left.pose).lerp(pose(right.pose), 0.5)
}

fn pulse(headset: &Headset, event: &Event) {
    let (sides, strength, milliseconds): (&[_], _, _) = match event {
        Event::Hurt { .. } => (&[Side::Left, Side::Right], 0.8, 180),
        Event::Attack { .. } => (&[Side::Left], 0.4, 80),
        Event::Hit { .. } => (&[Side::Right], 0.4, 50),
        Event::Pressed { .. } => (&[Side::Right], 0.2, 15),
        _ => return,
    };
    for &side in sides {
        if let Err(error) = headset.pulse(side, strength, Duration::from_millis(milliseconds)) {
            tracing::debug!("a pulse was dropped: {error}");
        }
    }
}
