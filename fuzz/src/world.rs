//! Scenes with no files behind them, and a few ticks of each.

use std::sync::{Arc, LazyLock};

use onigokko_replay::TraceLine;
use onigokko_sim::scene::{Measurements, ModelRequest};
use onigokko_sim::{Command, Input, Onigokko, Registry, Scene, Sim};

use crate::{NAME, check_error};

pub static RULES: LazyLock<Registry> = LazyLock::new(Registry::of::<Onigokko>);
/// A larger scene is only parsed: stepping it is slow, and no different.
const MOST_ENTITIES: u64 = 60;

/// Every model is a box. Those called `flat` and `huge` are awkward ones.
pub fn scene(bytes: &[u8]) -> Option<Arc<Scene>> {
    let measure = |request: ModelRequest<'_>| {
        let corner = match request.model? {
            "flat" => [1.0, 0.0, 0.0],
            "huge" => [1e12; 3],
            _ => [0.5, 1.0, 0.7],
        };
        let bounds = [[0.0; 3].into(), corner.into()];
        Some(Measurements { name: request.model?.to_owned(), bounds, geometry: None })
    };
    let parsed = Scene::parse_with(NAME, bytes, &mut |request| Ok(measure(request)), &RULES);
    parsed.map(Arc::new).map_err(check_error).ok()
}

pub fn is_small(scene: &Scene) -> bool {
    scene.prefabs.iter().map(|it| u64::from(it.count)).sum::<u64>() <= MOST_ENTITIES
}

/// A player who walks, drives, and presses every button on and off.
pub fn busy(tick: u64) -> Input {
    let mut input = Input::default();
    let (controls, is_down) = (&mut input.controls, tick.is_multiple_of(2));
    (controls.walk, controls.game_stick) = ([0.3, 1.0].into(), [0.5, 1.0].into());
    let buttons = &mut controls.buttons;
    buttons.select = is_down;
    buttons.jump = is_down;
    buttons.actions.set(onigokko_sim::controls::ATTACK, is_down);
    input
}

/// Steps, unless the input loads a large scene.
pub fn step(sim: &mut Sim, input: &Input) {
    if !input.commands.iter().any(|it| matches!(it, Command::Load(scene) if !is_small(scene))) {
        sim.step(input);
    }
}

/// A trace has no way to write a place that is not a number.
pub fn check_places(sim: &Sim) {
    for entity in TraceLine::new(sim).entities {
        assert!(entity.pos.is_finite() && entity.yaw.is_finite(), "{} is nowhere", entity.kind);
    }
}
