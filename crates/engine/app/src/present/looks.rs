//! A game's models and presenters.

use std::thread;

use onigokko_world::{Pose, Sim};

use super::effects::Effects;
use super::presenter::Presenter;
use super::props::PropModels;
use crate::assets::embedded::Embedded;
use crate::input::Pulse;
use crate::present::Soundscape;

pub struct Looks {
    pub models: Embedded,
    pub props: PropModels,
    pub presenters: Vec<&'static dyn Presenter>,
}

impl Looks {
    pub fn new(first: &'static dyn Presenter) -> Self {
        Self {
            models: Embedded::engine_models(),
            props: PropModels::default(),
            presenters: vec![first, &super::handling::Handling, &super::rules::SceneRules],
        }
    }

    /// Has another thread get the props ready, for a caller that is about to wait for a device.
    pub fn prepare_props(&'static self) {
        let prepare = || _ = self.props.prepared(&self.models);
        // With no thread, their first use prepares them.
        thread::Builder::new().name("props".into()).spawn(prepare).ok();
    }

    /// Call this and the next two after each tick.
    pub fn observe(&self, sim: &Sim, effects: &mut Effects) {
        effects.begin_tick(sim.tick());
        self.presenters.iter().for_each(|it| it.effects(sim, effects));
        effects.end_tick();
    }

    pub fn play_sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        self.presenters.iter().for_each(|it| it.sounds(sim, sound));
    }

    pub fn feel(&self, sim: &Sim) -> Option<Pulse> {
        self.presenters.iter().filter_map(|it| it.pulse(sim.events())).reduce(Pulse::join)
    }

    /// Call it in each frame.
    pub fn update_listener(&self, sim: &Sim, head: Pose, sound: &mut Soundscape) {
        sound.loops.clear();
        sound.head = head.pos;
        self.presenters.iter().for_each(|it| it.loops(sim, sound));
        sound.mixer.set_listener(head.pos, head.rot);
        sound.mixer.loops(&sound.loops);
        sound.mixer.choose_music(sound.piece);
        sound.mixer.music(sound.intensity);
    }
}
