//! The game's entry point: the features that it registers, and the order in which its systems run.

use crate::behaviour::{
    altar, ball, barrage, bell, blows, burst, car, cargo, flame, follow, health, hurl, shield,
    spirit, stance, stomp, stunt, thrower, wander,
};
use crate::migrations::{put_away_global, rules_3, short_tallies};
use crate::{
    Game, Registry, Tick, autopilot, category, controls, event_needs, kinds, night, panels,
    physics, player, put_away, race, returning, state, tag,
};

/// The game, as the engine sees it.
pub struct Onigokko;

impl Game for Onigokko {
    const ID: &str = "onigokko";
    /// The version of the rules. Raise it with any change to the simulation's results. A test with
    /// a stored recording fails if that is forgotten.
    const RULES: u32 = 5;

    /// Registers every component, event, entity kind and control of the game with the engine.
    fn register(game: &mut Registry) {
        controls::register(game);
        panels::register(game);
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
        barrage::register(game);
        stance::register(game);
        shield::register(game);
        flame::register(game);
        cargo::register(game);
        altar::register(game);
        stunt::register(game);
        night::register(game);
        race::register(game);
        tag::register(game);
        game.ends_when(|events| {
            events.any::<tag::RoundOver>()
                || events.of().any(|night::Began { stage }| stage.is_over())
        });
        autopilot::register(game);
        returning::register(game);
        put_away::register(game);
        event_needs::register(game);
        // These hooks convert the saved states that earlier releases stored in recordings.
        game.migrates_descriptions(put_away_global::move_to_resources);
        game.migrates_descriptions(short_tallies::add_missing_sources);
        game.upgrades_snapshots(|rules, snapshot, registry| {
            rules_3::describe(rules, snapshot, registry, &Registry::of::<Self>())
        });
    }

    /// Runs the game's systems for one tick. The order matters, because each system sees the
    /// changes and events of those before it.
    fn step(tick: &mut Tick<'_>) {
        player::step(tick);
        stance::step(tick);
        follow::step(tick);
        tag::move_oni(tick);
        blows::step(tick);
        stomp::step(tick);
        hurl::step(tick);
        barrage::step(tick);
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
        physics::respawn_fallen(tick);
        stunt::step(tick);
        cargo::step(tick);
        altar::step(tick);
        race::step(tick);
        thrower::step(tick);
        returning::despawn_defeated(tick);
        returning::respawn_due(tick);
        tag::step(tick);
        night::step(tick);
        returning::cancel_wave_respawns_on_new_stage(tick);
    }
}
