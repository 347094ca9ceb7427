//! Checks that changing the scene leaves the slow work to other threads.

use std::cell::Cell;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use onigokko_render::{Assets, ModelId, Planner, Prepared, SceneContent, StagedScene, Stager};
use onigokko_world::{Game, Input, Pacer, Pose, Registry, Sim, Tick};

use super::{Driver, GameLoop, Sample};
use crate::app::App;
use crate::assets::SceneSource;
use crate::options::{Screen, WorldChoice};
use crate::present::{Composer, flat_view};
use crate::runtime::run::Run;
use crate::runtime::{Player, Progress, load_scene};
use crate::ui::Request;

/// No game can be set up while a test holds this lock.
static LOADER_GATE: Mutex<()> = Mutex::new(());

thread_local! {
    /// Set on the test's own thread once it starts to run frames.
    static RUNS_FRAMES: Cell<bool> = const { Cell::new(false) };
}

struct Gated;

impl Game for Gated {
    const ID: &str = "gated";
    const RULES: u32 = 1;

    fn register(registry: &mut Registry) {
        registry.on_start(|_| {
            assert!(!RUNS_FRAMES.get(), "a frame has set up a game");
            drop(LOADER_GATE.lock());
        });
    }

    fn step(_: &mut Tick<'_>) {}
}

/// A planner that fails if a scene is staged in the same frame that shows it.
#[derive(Default)]
struct WatchedAssets {
    planner: Planner,
    has_staged_in_this_frame: Cell<bool>,
}

impl Assets for WatchedAssets {
    fn add_prepared(&mut self, model: &Prepared) -> onigokko_render::Result<ModelId> {
        assert!(!RUNS_FRAMES.get(), "a frame has uploaded a model");
        self.planner.add_prepared(model)
    }

    fn stager(&self) -> Stager {
        self.has_staged_in_this_frame.set(RUNS_FRAMES.get());
        self.planner.stager()
    }

    fn add_scene(
        &mut self,
        content: &SceneContent<'_>,
        staged: StagedScene,
    ) -> onigokko_render::Result<Vec<ModelId>> {
        assert!(!self.has_staged_in_this_frame.get(), "a frame has staged a scene");
        self.planner.add_scene(content, staged)
    }

    fn remove_model(&mut self, model: ModelId) {
        self.planner.remove_model(model);
    }

    fn write_atlas(&mut self, _: [u32; 2], _: [u32; 2], _: &[u8]) -> onigokko_render::Result<()> {
        Ok(())
    }
}

struct Frames {
    game_loop: GameLoop,
    composer: Composer,
    assets: WatchedAssets,
}

impl Frames {
    /// Starts playing the scene file at `path`, in a game that has the built-in scene `yard`.
    fn play(path: &Path) -> Self {
        let app = App::new::<Gated>("Gated").scene("yard", "The yard", b"sky = 'night'");
        let app: &'static App = Box::leak(Box::new(app));
        let source = SceneSource::new(app, path.to_str().unwrap(), Path::new(""), &[]);
        let (loaded, files) = load_scene(&source, &Progress::start()).unwrap();
        let run = Run::without_outputs(app, Sim::new(Arc::clone(&loaded.scene), 0));
        let player = Player::new(app, &WorldChoice::default(), source, Arc::clone(&loaded), files);
        let driver = Driver::Player(player);
        let game_loop = GameLoop::new(
            loaded,
            run,
            driver,
            app.unsaved_store(),
            &Screen { without_devices: true, ..Screen::default() },
            false,
        );

        let mut assets = WatchedAssets::default();
        let composer = game_loop.composer(&mut assets).unwrap();
        RUNS_FRAMES.set(true);
        Self { game_loop, composer, assets }
    }

    /// Runs a frame, and returns how far its picture is faded to black.
    fn run_one(&mut self) -> f32 {
        self.assets.has_staged_in_this_frame.set(false);
        let sample = Sample {
            second_window: None,
            elapsed: Pacer::ONE_TICK,
            input: Input::default(),
            device_input: [None; 2],
            ray: None,
            immersed: true,
            focused: true,
        };
        self.game_loop.advance(sample).unwrap();
        let viewer = self.game_loop.viewer(|viewer| viewer);
        let views = [flat_view(Pose::IDENTITY, [16, 16])];
        let list = self.game_loop.compose(&mut self.composer, &mut self.assets, &viewer, &views);
        list.unwrap().screen_fade.fade
    }

    /// Calls `ask` while the loader is held back, and checks that frames go on in the old scene.
    /// Then lets the loader go, and checks that the scene changes in the dark and fades in.
    fn assert_smooth_change(&mut self, ask: impl FnOnce(&mut GameLoop)) {
        let old_scene = Arc::clone(self.game_loop.run.sim.scene());
        let has_changed =
            |frames: &Self| !Arc::ptr_eq(frames.game_loop.run.sim.scene(), &old_scene);

        let gate = LOADER_GATE.lock();
        ask(&mut self.game_loop);
        for _ in 0..100 {
            assert_eq!(self.run_one(), 0.0);
        }
        assert!(!has_changed(self));
        drop(gate);

        let started = Instant::now();
        let mut fades = Vec::new();
        while !has_changed(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "the scene never changed");
            fades.push(self.run_one());
            thread::yield_now();
        }
        assert_eq!(fades.last(), Some(&1.0));
        assert!(self.composer.shows(self.game_loop.run.sim.scene()));

        fades.extend([(); 45].map(|()| self.run_one()));
        assert_eq!(fades.last(), Some(&0.0));
        assert!(fades.array_windows().all(|[before, after]| (before - after).abs() < 0.1));
    }
}

#[test]
fn frames_go_on_during_a_hot_reload_and_a_load_from_the_menu_and_do_none_of_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, "sky = 'day'").unwrap();
    let mut frames = Frames::play(&path);

    frames.assert_smooth_change(|_| fs::write(&path, "sky = 'dusk'").unwrap());
    frames.assert_smooth_change(|game_loop| {
        game_loop.pause();
        game_loop.apply_request(Request::Play { scene: "yard", endless: false });
    });
    assert!(!frames.game_loop.menus.is_open());
}
