//! Every number that a scene can tune, at the ends of its range and just above zero.

use onigokko_sim::behaviour::{
    bell::Bell, blows::Blows, car::Car, cargo::Cargo, cargo::Offering, follow::Follow,
    health::Health, quiver::Quiver, shield::Shield, spirit::Spirit, stomp::Stomp, thrower::Thrower,
    wander::Wander,
};
use onigokko_sim::controls::ATTACK;
use onigokko_sim::player::{on_foot::OnFoot, panel::Panel};
use onigokko_sim::scene::Tune;
use onigokko_sim::scene::keys::Schema;

use crate::run::*;

const COMPANY: [&str; 3] = [
    "{ kind = 'oni', pos = [0, 0, -3], health = { hits = 1 } }",
    "{ kind = 'chaser', pos = [1, 0, -2] }",
    "{ kind = 'walker', pos = [-1, 0, -2] }",
];

/// Values at the ends of a number's range. Any other type of key has none.
fn extremes(values: &Schema) -> Vec<String> {
    let Schema::Number(range) = values else { return Vec::new() };
    // The smallest positive `f32`, and a value whose square underflows.
    vec!["0".into(), "1e-45".into(), "1e-25".into(), range.end().to_string()]
}

fn stays_somewhere(entity: &str) -> bool {
    let mut run = Run::on_floor(&[&COMPANY[..], &[entity]].concat());
    (0..180).all(|tick| {
        let controls = &mut run.input.controls;
        let is_down = tick % 30 < 2;
        controls.walk = [0.0, 0.1].into();
        controls.game_stick = [0.5, 1.0].into();
        controls.turn = if tick > 120 { 1.0 } else { 0.0 };
        let buttons = &mut controls.buttons;
        buttons.select = is_down;
        buttons.actions.set(ATTACK, is_down);
        buttons.jump = is_down && tick > 60;
        let sim = &run.tick().sim;
        let mut poses = sim.entities().map(|(id, _)| sim.world().pose(id));
        poses.all(|pose| pose.pos.is_finite() && pose.rot.is_finite())
    })
}

/// The settings for this kind that leave some entity at a position that is not finite.
fn failures<T: Tune>(kind: &str, component: &str) -> Vec<String> {
    let pos = if kind == "player" { "[0, 0, 0]" } else { "[0, 0, -1.5]" };
    let settings = T::key_schemas().into_iter().flat_map(|key| {
        let setting = move |number| format!("{component} = {{ {} = {number} }}", key.name);
        extremes(&key.values).into_iter().map(setting)
    });
    let entities = settings.map(|setting| format!("{{ kind = '{kind}', pos = {pos}, {setting} }}"));
    entities.filter(|entity| !stays_somewhere(entity)).collect()
}

#[test]
fn no_tuning_sends_anything_to_a_place_that_is_not_a_number() {
    let failures = [
        failures::<OnFoot>("player", "on_foot"),
        failures::<Thrower>("player", "thrower"),
        failures::<Thrower>("oni", "thrower"),
        failures::<Bell>("player", "bell"),
        failures::<Quiver>("player", "quiver"),
        failures::<Panel>("sign", "panel"),
        failures::<Car>("car", "drive"),
        failures::<Cargo>("car", "cargo"),
        failures::<Offering>("walker", "offering"),
        failures::<Follow>("oni", "follow"),
        failures::<Health>("oni", "health"),
        failures::<Blows>("oni", "blows"),
        failures::<Stomp>("oni", "stomp"),
        failures::<Shield>("oni", "shield"),
        failures::<Spirit>("chaser", "spirit"),
        failures::<Spirit>("scared", "spirit"),
        failures::<Wander>("walker", "wander"),
    ];
    assert_eq!(failures.concat(), [""; 0]);
}
