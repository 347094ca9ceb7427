//! The second half of a frame: from the world to a draw list, with any menu or notice in front.

use std::cell::OnceCell;
use std::sync::Arc;

use onigokko_render::{Assets, DrawList, Renderer, View};

use super::driver::Driver;
use super::frame::GameLoop;
use super::seating::Seating;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::language::Messages;
use crate::present::{
    Composer, Intensities, Notice, NoticeKind, Orbit, Overlays, Viewer, Viewpoint, world_from_play,
};
use crate::runtime::player::Player;
use crate::runtime::run::Run;
use crate::settings::Score;
use crate::ui::Page;

impl GameLoop {
    /// Creates a composer, which turns the world into draw lists, for the scene that is being
    /// shown. The scene's models are uploaded to `assets`.
    pub fn composer(&self, assets: &mut dyn Assets) -> Result<Composer> {
        let (_, loaded) = self.shown();
        let debug = self.presentation.debug;
        let mut composer = Composer::new(&self.run.app.looks, assets, loaded, debug)?;
        // These frames run in real time, so the composer may spread slow work over several.
        composer.is_live = true;
        Ok(composer)
    }

    /// Builds this frame's [`Viewer`], which says who is looking and from where in the world.
    ///
    /// It starts from the player's state at the last tick. `with_poses` then fills in what only the
    /// caller knows, such as the newest head and hand poses. Last, the title demo, the live game or
    /// the replay places the viewer in the world.
    pub fn viewer(&mut self, with_poses: impl FnOnce(Viewer) -> Viewer) -> Viewer {
        let settings = &self.store.settings;
        let is_replay = self.is_replay();
        let prompts =
            self.presentation.prompts(self.run.app, self.devices.in_use(), settings, is_replay);
        let heard = if settings.sound_captions { &self.sound.heard[..] } else { &[] };
        let viewer = Viewer {
            intensities: Intensities {
                vignette: settings.vignette_strength,
                hurt_tint: settings.hurt_tint,
                text_size: settings.text_size,
            },
            heard: heard.iter().copied().collect(),
            is_left_handed: settings.left_handed,
            is_one_handed: settings.one_handed,
            has_two_players: self.devices.seating.has_two_players(),
            ..with_poses(Viewer::player(&self.run.sim, prompts))
        };

        match (&self.menus.title, &self.driver) {
            (Some(title), _) => title.view(viewer),
            (None, Driver::Player(player)) if self.devices.seating == Seating::GuestOnly => {
                let viewer =
                    Viewer { viewpoint: Viewpoint::Guest, ..self.player_view(player, viewer) };
                let orbit = Orbit::of(&self.run.sim, Viewpoint::Guest, viewer.blend);
                let camera = &mut self.presentation.guest_camera;
                let smoothed = camera
                    .map_or(orbit, |last| last.follow(orbit, self.presentation.stats.frame_time));
                *camera = Some(smoothed);
                viewer.seen_from(smoothed.pose(&self.run.sim), &self.run.input)
            }
            (None, Driver::Player(player)) => self.player_view(player, viewer),
            (None, Driver::Replay(playback)) => playback.view(&self.run, viewer),
        }
    }

    /// Completes `viewer` for a person who is playing. It adds the interpolated play space, the
    /// live hand poses, and the best scores at the current difficulty and mode.
    fn player_view(&self, player: &Player, viewer: Viewer) -> Viewer {
        let scores = &self.store.scores;
        let best_in =
            |scene, score: Score| scores.best(scene, self.party(), score.difficulty, score.endless);
        let scene_and_score = self.score();
        // Every scene's best score. The list is empty if the current game is not scored.
        let bests = scene_and_score.into_iter().flat_map(|(_, score)| {
            scores.scenes().map(move |scene| (scene, best_in(scene, score)))
        });

        // How far this frame is between the previous tick (0) and the latest one (1).
        let blend = player.pacer.blend();
        Viewer {
            blend,
            caption: self
                .catch_up_offer(viewer.prompts.messages, viewer.immersed)
                .or(viewer.caption.clone()),
            best: scene_and_score.map(|(scene, score)| best_in(scene, score)),
            bests: bests.collect(),
            best_track: player
                .built_in_scene(&self.loaded)
                .and_then(|scene| self.store.progress.best_track(scene))
                .cloned(),
            live_hands: self.devices.hands,
            world_from_play: world_from_play(&self.run.sim, blend),
            ..viewer
        }
    }

    /// Moves the audio listener to the viewer's head, and builds the frame's draw list.
    pub fn compose<'c>(
        &mut self,
        composer: &'c mut Composer,
        assets: &mut dyn Assets,
        viewer: &Viewer,
        views: &[View],
    ) -> Result<&'c DrawList> {
        self.update_listener(viewer);
        self.presentation.write_footer(self.menus.open.as_ref(), &self.store, &viewer.prompts);

        self.scene_change.upload(composer, assets)?;
        let (run, loaded) = self.shown();
        composer.change_scene(assets, loaded)?;
        composer.note_frame(self.presentation.stats);

        let messages = viewer.prompts.messages;
        let progress = self.scene_change.progress_to_show();
        let loading_stage = progress.map(|progress| messages.get(progress.stage_message()));
        let notice_text = [OnceCell::new(), OnceCell::new()];
        let overlays = Overlays {
            menu: self.menus.open.as_ref().map(|menu| (menu, &*self.presentation.footer)),
            notice: self.notice(loading_stage.as_deref(), messages, &notice_text),
            // A game that races by would make a player in a headset ill.
            scene_fade: if viewer.immersed && self.is_catching_up() {
                1.0
            } else {
                self.scene_change.fade()
            },
            tools: self.presentation.tools.as_ref().filter(|_| !self.menus.is_open()),
        };
        composer.compose(assets, &run.sim, &run.effects, viewer, views, overlays)
    }

    /// Records what the frame cost for the debug overlay, and runs the per-frame callback. Call
    /// this after submitting a frame. `renderer` is the one that drew it, or `None` in a headless
    /// run.
    pub fn note_shown(&mut self, renderer: Option<&Renderer>) -> Result<()> {
        if let Some(renderer) = renderer {
            self.presentation.record_render_cost(renderer);
        }
        self.frames.note_shown(&self.run)
    }

    /// Moves the audio listener to the viewer's head, in the title demo if that is showing, or else
    /// in the game.
    fn update_listener(&mut self, viewer: &Viewer) {
        let run = self.menus.title.as_ref().map_or(&self.run, |title| &title.demo.run);
        let world_from_head = viewer.world_from_play * viewer.head;
        run.app.looks.update_listener(&run.sim, world_from_head, &mut self.sound);
    }

    /// The most urgent notice to show, if any. In order, those are a loading scene, a failed
    /// reload, a damaged file or a lost second window (only in a menu), the welcome page's safety
    /// reminder, and the countdown.
    ///
    /// `loading_stage` describes the load that the player is waiting for.
    /// `storage` must start empty. It keeps the translated text alive for the notice to borrow.
    fn notice<'a>(
        &'a self,
        loading_stage: Option<&'a str>,
        messages: &Messages,
        storage: &'a [OnceCell<Arc<str>>; 2],
    ) -> Option<Notice<'a>> {
        let [title, body] = storage;
        let title_from = |id: &str| -> &'a str { title.get_or_init(|| messages.get(id)) };
        let body_from = |id: &str| -> &'a str { body.get_or_init(|| messages.get(id)) };

        if let Some((body, progress)) = loading_stage.zip(self.scene_change.progress_to_show()) {
            let kind = NoticeKind::Busy { seconds: progress.elapsed().as_secs_f32() };
            return Some(Notice { title: title_from("loading"), body, kind });
        }
        if let Driver::Player(Player { reload_error: Some(body), .. }) = &self.driver {
            return Some(Notice {
                title: title_from("broken-scene"),
                body,
                kind: NoticeKind::Error,
            });
        }
        if let Some(body) = self.store.warnings.first()
            && self.menus.is_open()
        {
            return Some(Notice {
                title: title_from("broken-file"),
                body,
                kind: NoticeKind::Error,
            });
        }
        if let Some(body) = &self.second_window_failure
            && self.menus.is_open()
        {
            let title = title_from("no-second-window");
            return Some(Notice { title, body, kind: NoticeKind::Error });
        }
        if self.menus.open.as_ref().is_some_and(|menu| menu.page_and_focus().0 == Page::Welcome) {
            let title = title_from("safety-title");
            return Some(Notice { title, body: body_from("safety"), kind: NoticeKind::Plain });
        }
        let digit = self.countdown.digit()?;
        Some(Notice { title: digit, body: body_from("get-ready"), kind: NoticeKind::Plain })
    }

    /// Like [`Self::shown`], for another screen that follows the run. Also returns how far this frame is
    /// from the previous tick (0) to the latest (1).
    pub fn shown_mut(&mut self) -> (&mut Run, &Arc<LoadedScene>, f32) {
        match (&mut self.menus.title, &self.driver) {
            (Some(title), _) => {
                let blend = title.blend();
                (&mut title.demo.run, &title.demo.loaded, blend)
            }
            (None, Driver::Player(player)) => (&mut self.run, &self.loaded, player.pacer.blend()),
            (None, Driver::Replay(_)) => (&mut self.run, &self.loaded, 1.0),
        }
    }

    /// The run on show and its assets: the title demo if there is one, or else the game.
    fn shown(&self) -> (&Run, &LoadedScene) {
        match &self.menus.title {
            Some(title) => (&title.demo.run, &title.demo.loaded),
            None => (&self.run, &self.loaded),
        }
    }
}
