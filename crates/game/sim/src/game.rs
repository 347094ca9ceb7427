//! The list of the game's features, and the list of its systems.

use std::ops::Deref;

use crate::behaviour::{
    ball, bell, blows, burst, car, cargo, flame, follow, health, hurl, shield, spirit, stance,
    stomp, thrower, wander,
};
use crate::{
    Behaviour, Game, Registry, Tick, category, event_needs, kinds, night, physics, player,
    returning, rules_3, state,
};

pub struct Onigokko;

impl Game for Onigokko {
    const ID: &str = "onigokko";
    /// A test with a stored recording fails if raising this is forgotten.
    const RULES: u32 = 4;

    fn register(game: &mut Registry) {
        category::register(game);
        state::register(game);
        kinds::register(game);
        car::register(game);
        follow::register(game);
        spirit::register(game);
        wander::register(game);
        health::register(game);
        burst::register(game);
        ball::register(game);
        thrower::register(game);
        bell::register(game);
        blows::register(game);
        stomp::register(game);
        hurl::register(game);
        stance::register(game);
        shield::register(game);
        flame::register(game);
        cargo::register(game);
        night::register(game);
        returning::register(game);
        event_needs::register(game);
        game.upgrades_snapshots(rules_3::describe);
    }

    fn step(tick: &mut Tick<'_>) {
        player::step(tick);
        stance::step(tick);
        follow::step(tick);
        blows::step(tick);
        stomp::step(tick);
        hurl::step(tick);
        spirit::step(tick);
        bell::ring(tick);
        spirit::hurt_player(tick);
        car::drive(tick);
        physics::step_bodies(tick);
        wander::advance(tick);
        physics::detect_contacts(tick);
        wander::correct(tick);
        player::ride(tick);
        ball::fly(tick);
        hurl::fly(tick);
        physics::respawn_the_fallen(tick);
        cargo::step(tick);
        thrower::step(tick);
        tick.run_behaviours();
        returning::burst_the_spent(tick);
        returning::bring_back_the_due(tick);
        night::step(tick);
        returning::forget_the_last_stage(tick);
    }
}

/// Onigokko's [`Registry`], with any behaviours of your own.
#[derive(Clone)]
pub struct Behaviours(Registry);

impl Behaviours {
    /// Its system runs after the game's own, and before the night's rules.
    #[must_use]
    pub fn with<B: Behaviour>(mut self) -> Self {
        self.0.behaviour::<B>();
        self
    }
}

impl Default for Behaviours {
    fn default() -> Self {
        Self(Registry::of::<Onigokko>())
    }
}

impl Deref for Behaviours {
    type Target = Registry;

    fn deref(&self) -> &Registry {
        &self.0
    }
}
