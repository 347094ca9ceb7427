//! The second window's copy of the game, and the picture of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onigokko_render::Target;
use onigokko_world::DT;

use super::mailbox::Status;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::input::prompts::{Device, Prompts};
use crate::language::Language;
use crate::present::{
    HandPose, Intensities, Notice, NoticeKind, Orbit, Overlays, Viewer, Viewpoint, flat_view,
    world_from_play,
};
use crate::runtime::run::Run;
use crate::runtime::window_screen::WindowScreen;
use crate::settings::Settings;

pub struct Replica {
    pub run: Run,
    pub loaded: Arc<LoadedScene>,
    /// The camera of the last frame, and when that was drawn.
    camera: Option<(Orbit, Instant)>,
    /// The prompts, with the device that they describe. `None` after the settings have changed.
    pub prompts: Option<(Device, Arc<Prompts>)>,
}

impl Replica {
    pub fn new(run: Run, loaded: Arc<LoadedScene>) -> Self {
        Self { run, loaded, camera: None, prompts: None }
    }

    /// Draws one frame, if the window can take one. Returns the GPU's time for a recent frame.
    pub fn draw(
        &mut self,
        screen: &mut WindowScreen,
        status: Status,
        settings: &Settings,
    ) -> Result<Option<Duration>> {
        let WindowScreen { composer, renderer, surface, window, .. } = screen;
        composer.change_scene(renderer, &self.loaded)?;
        let Some(frame) = surface.acquire(window.inner_size().into())? else { return Ok(None) };

        let viewer = self.viewer(status, settings);
        let views = [flat_view(viewer.world_from_play * viewer.head, frame.view().size())];
        let [title, body] =
            ["paused", "waiting-for-headset"].map(|id| viewer.prompts.messages.get(id));
        let notice = status.is_halted.then_some(Notice {
            title: &title,
            body: &body,
            kind: NoticeKind::Plain,
        });
        let overlays = Overlays { notice, ..Overlays::default() };
        let list = composer.compose(
            renderer,
            &self.run.sim,
            &self.run.effects,
            &viewer,
            &views,
            overlays,
        )?;

        // On Wayland, this makes the next redraw wait until the window can be seen.
        window.pre_present_notify();
        renderer.draw(list, &views, Target::Window(frame))?;
        Ok(renderer.gpu_times().map(|times| times.total()))
    }

    fn viewer(&mut self, status: Status, settings: &Settings) -> Viewer {
        let viewpoint = match (status.has_guest, settings.third_person) {
            (true, _) => Viewpoint::Guest,
            (false, true) => Viewpoint::Spectator,
            (false, false) => Viewpoint::Player,
        };
        // The monitor's frames fall between the headset's, so time has moved on since the last of those.
        let ticks_since =
            if status.is_halted { 0.0 } else { status.posted_at.elapsed().as_secs_f32() / DT };
        let blend = (status.blend + ticks_since).min(1.0);
        let prompts = self.prompts(status.device, settings);

        let Run { sim, input, .. } = &self.run;
        let orbit = Orbit::of(sim, viewpoint, blend);
        let smoothed =
            self.camera.map_or(orbit, |(last, drawn_at)| last.follow(orbit, drawn_at.elapsed()));
        self.camera = Some((smoothed, Instant::now()));

        let viewer = Viewer {
            blend,
            viewpoint,
            has_two_players: status.has_guest,
            world_from_play: world_from_play(sim, blend),
            is_left_handed: settings.left_handed,
            is_one_handed: settings.one_handed,
            intensities: Intensities { text_size: settings.text_size, ..Intensities::default() },
            ..Viewer::player(sim, prompts)
        };
        if viewpoint != Viewpoint::Player {
            return viewer.seen_from(smoothed.pose(sim), input);
        }
        let head = viewer.world_from_play.inverse() * smoothed.pose(sim);
        Viewer { head, hands: HandPose::both_in(input, Default::default()), ..viewer }
    }

    fn prompts(&mut self, device: Device, settings: &Settings) -> Arc<Prompts> {
        if let Some((known_device, prompts)) = &self.prompts
            && *known_device == device
        {
            return Arc::clone(prompts);
        }
        let language = settings.language.unwrap_or_else(Language::of_the_system);
        let messages = self.run.app.catalogue.messages(language);
        let prompts = Arc::new(Prompts::new(device, settings, messages));
        self.prompts = Some((device, Arc::clone(&prompts)));
        prompts
    }
}
