//! A game's models and presenters.

use std::thread;

use onigokko_world::{Pose, Sim};

use super::effects::Effects;
use super::presenter::Presenter;
use super::props::PropModels;
use crate::assets::embedded::Embedded;
use crate::input::Pulse;
use crate::present::Soundscape;

/// A game's built-in models, props and presenters. Its methods call each presenter in order.
pub struct Looks {
    pub models: Embedded,
    pub props: PropModels,
    pub presenters: Vec<&'static dyn Presenter>,
}

impl Looks {
    /// Creates the set with only the engine's own models and presenters. The presenter `first` runs
    /// first. It is followed by the presenter for grabbing and holding objects, and the one for a
    /// scene's rules.
    pub fn new(first: &'static dyn Presenter) -> Self {
        Self {
            models: Embedded::engine_models(),
            props: PropModels::default(),
            presenters: vec![first, &super::handling::Handling, &super::rules::SceneRules],
        }
    }

    /// Prepares the props on a background thread, for a caller that is about to wait for a device.
    pub fn prepare_props(&'static self) {
        let prepare = || _ = self.props.prepared(&self.models);
        // If the thread cannot start, the props are prepared on first use instead.
        thread::Builder::new().name("props".into()).spawn(prepare).ok();
    }

    /// Expires old effects and starts new ones. Call this after each tick.
    pub fn update_effects(&self, sim: &Sim, effects: &mut Effects) {
        effects.begin_tick(sim.tick());
        for presenter in &self.presenters {
            presenter.effects(sim, effects);
        }
        effects.end_tick();
    }

    /// Plays the one-shot sounds of the latest tick. Call this after each tick.
    pub fn play_sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        for presenter in &self.presenters {
            presenter.sounds(sim, sound);
        }
    }

    /// Combines the haptic pulses of the latest tick. Call this after each tick.
    pub fn haptic_pulse(&self, sim: &Sim) -> Option<Pulse> {
        self.presenters
            .iter()
            .filter_map(|presenter| presenter.pulse(sim.events()))
            .reduce(Pulse::join)
    }

    /// Moves the listener to `head`, and updates the loops and the music. Call this once per frame.
    pub fn update_listener(&self, sim: &Sim, head: Pose, sound: &mut Soundscape) {
        sound.loops.clear();
        sound.head = head.pos;
        for presenter in &self.presenters {
            presenter.loops(sim, sound);
        }

        sound.mixer.set_listener(head.pos, head.rot);
        sound.mixer.loops(&sound.loops);
        sound.mixer.choose_music(sound.piece);
        sound.mixer.music(sound.intensity);
    }
}
