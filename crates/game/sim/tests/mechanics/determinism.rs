use glam::vec2;
use onigokko_sim::controls::ATTACK;
use onigokko_sim::{Input, Pose, Sim};

use crate::run::*;

/// A player who does a little of everything.
fn restless(tick: u64) -> Input {
    let time = tick as f32 / 90.0;
    let mut input = Input {
        head: Pose::new(Input::STANDING_HEAD.pos, time.sin() * 0.4, -0.2),
        ..Input::default()
    };
    input.controls.game_stick = vec2(time.sin() * 0.3, 1.0);
    input.controls.walk = vec2((time * 0.7).cos() * 0.3, 0.5);
    input.controls.buttons.select = tick % 50 < 9;
    input.controls.buttons.jump = tick % 170 < 3;
    input.controls.buttons.actions.set(ATTACK, tick % 110 < 3);
    input
}

#[test]
fn a_world_saved_and_restored_runs_on_as_one_that_never_was() {
    for name in onigokko_assets::SCENES.names() {
        let mut straight = Run::built_in(name).sim;
        let mut restored = Run::built_in(name).sim;
        for tick in 0..900 {
            if tick % 37 == 0 {
                restored = Sim::restore(restored.scene().clone(), &restored.save()).unwrap();
            }
            straight.step(&restless(tick));
            restored.step(&restless(tick));
            assert_eq!(
                (straight.hash(), format!("{:?}", straight.events())),
                (restored.hash(), format!("{:?}", restored.events())),
                "{name} at tick {tick}"
            );
        }
    }
}

#[test]
fn the_hash_notices_the_seed_and_the_least_change_of_input() {
    let hash = |seed, throttle| {
        let mut run = Run::new(Run::built_in("car").sim.scene().clone(), seed);
        run.input.controls.game_stick.y = throttle;
        run.tick().input.controls.game_stick.y = 0.0;
        run.wait(0.5).sim.hash()
    };
    assert_eq!(hash(1, 0.5), hash(1, 0.5));
    assert_ne!(hash(1, 0.5), hash(2, 0.5));
    assert_ne!(hash(1, 0.5), hash(1, 0.501));
}

#[test]
fn a_damaged_save_is_an_error() {
    let [sim, other] = ["car", "oni"].map(|name| Run::built_in(name).sim);
    let mut bytes = sim.save();
    assert!(Sim::restore(other.scene().clone(), &bytes).is_err());
    assert!(Sim::restore(sim.scene().clone(), &bytes[..bytes.len() / 2]).is_err());
    bytes[100] ^= 1;
    assert!(Sim::restore(sim.scene().clone(), &bytes).is_err());
}
