//! Drawing options, frame timings, and text that is kept between frames to avoid allocating.

use std::fmt::Write;
use std::sync::Arc;

use onigokko_render::Renderer;

use crate::app::App;
use crate::input::prompts::{Device, Prompts};
use crate::language::Language;
use crate::options::Screen;
use crate::present::{FrameStats, Orbit, ScreenShapes};
use crate::settings::{Party, Settings, Store};
use crate::ui::Menu;

pub struct Presentation {
    /// Whether debug drawing starts switched on.
    pub debug: bool,
    /// The command line's override for the `least_scale` setting.
    pub least_scale: Option<f32>,
    /// The timings and draw statistics for the debug overlay.
    pub stats: FrameStats,
    /// The line of text under the open menu.
    pub footer: String,
    /// The camera of the last frame, in a window that is the guest's.
    pub guest_camera: Option<Orbit>,
    /// The timeline and the inspector of a replay in a window.
    pub tools: Option<ScreenShapes>,
    prompts: Option<CachedPrompts>,
}

/// Prompts, with the device and the settings that they describe.
struct CachedPrompts {
    device: Device,
    settings: Settings,
    prompts: Arc<Prompts>,
}

impl Presentation {
    pub fn new(screen: &Screen, debug: bool) -> Self {
        Self {
            debug,
            least_scale: screen.least_scale.map(|scale| scale as f32),
            stats: FrameStats::default(),
            footer: String::new(),
            guest_camera: None,
            tools: None,
            prompts: None,
        }
    }

    /// Copies the last frame's draw counts, GPU times and render scale for the debug overlay.
    pub fn record_render_cost(&mut self, renderer: &Renderer) {
        self.stats.draws = renderer.draw_stats();
        self.stats.gpu = renderer.gpu_times();
        self.stats.scale = renderer.scale;
    }

    /// Returns the button prompts, which tell the player what to press on `device`. They are
    /// cached, and rebuilt only when the device or the settings change.
    pub fn prompts(
        &mut self,
        app: &'static App,
        device: Device,
        settings: &Settings,
        is_replay: bool,
    ) -> Arc<Prompts> {
        self.prompts.take_if(|cached| cached.device != device || cached.settings != *settings);
        let cached = self.prompts.get_or_insert_with(|| {
            let language = settings.language.unwrap_or_else(Language::of_the_system);
            let messages = app.catalogue.messages(language);
            // In a replay, `settings` holds the playback controls of the person watching. The
            // prompts belong to the recorded game, so they use that game's default bindings.
            let prompts = if is_replay {
                Prompts::new(device, &app.default_settings(), messages)
            } else {
                Prompts::new(device, settings, messages)
            };
            CachedPrompts { device, settings: settings.clone(), prompts: prompts.into() }
        });
        Arc::clone(&cached.prompts)
    }

    /// Sets the footer to the best scores for the scene that the focused row starts. If there are
    /// none, the footer explains how to use the menu.
    pub fn write_footer(&mut self, menu: Option<&Menu>, store: &Store, prompts: &Prompts) {
        self.footer.clear();
        let Some(menu) = menu else { return };
        let messages = prompts.messages;

        if let Some((scene, endless)) = menu.scene_in_focus() {
            let scores = &store.scores;
            let difficulty = store.settings.difficulty;
            let party = if store.has_guest { Party::Together } else { Party::Alone };
            // A row that starts an endless game hides the best win, by giving it zero points.
            let best_win = if endless { 0 } else { scores.best(scene, party, difficulty, false) };
            // Each entry is a message id and its points, and an entry with zero points is left out.
            // "best-earlier" is a score that was carried over from version 1 of the scores file.
            let bests = [
                ("best", best_win),
                ("best-endless", scores.best(scene, party, difficulty, true)),
                ("best-earlier", scores.earlier_best(scene, difficulty, endless)),
            ];
            for (id, points) in bests.into_iter().filter(|&(_, points)| points > 0) {
                let gap = if self.footer.is_empty() { "" } else { "    " };
                let text = messages.with(id, &[("points", points.into())]);
                write!(self.footer, "{gap}{text}").ok();
            }
        }

        if menu.is_rebinding() {
            self.footer += &messages.get("listening-help");
        } else if self.footer.is_empty() {
            self.footer += &prompts.choose;
        }
    }
}
