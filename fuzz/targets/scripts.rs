//! Parses a script, plays a tick for each of its first half seconds, and checks that run.
#![no_main]

use std::sync::{Arc, LazyLock};

use libfuzzer_sys::fuzz_target;
use onigokko_fuzz::{NAME, check_error, mutate_with, seeds, text, world};
use onigokko_replay::{Checker, Plot, Script};
use onigokko_sim::{Scene, Sim, TICKS_PER_SECOND};

const TICKS: u64 = 8;

/// Whichever scene a script names, it gets this one.
static SCENE: LazyLock<Arc<Scene>> = LazyLock::new(|| {
    let text = "watch = { waves = { send = 'oni' } }
        entity = [
            { kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] },
            { kind = 'lantern', pos = [2, 0, -2] },
            { kind = 'oni', pos = [0, 0, -3] },
            { kind = 'car', pos = [-1, 0, -1] },
            { kind = 'panel', pos = [0.2, 1.2, -0.4], yaw = 180 },
        ]";
    world::scene(text.as_bytes()).unwrap()
});

mutate_with!(|bytes, rng| text::mutate(bytes, include_str!("../dictionaries/scripts.dict"), rng));

fuzz_target!(init: seeds::plant("scripts", seeds::files("toml")), |bytes: &[u8]| {
    let parsed = Script::parse_with(NAME, bytes, &mut |_| Ok(Arc::clone(&SCENE)), &world::RULES);
    let Ok(script) = parsed.map_err(check_error) else { return };
    let mut sim = Sim::new(Arc::clone(&SCENE), script.seed.unwrap_or(0));
    let last_tick = script.last_tick(0).min(TICKS);
    let Ok(mut checker) = Checker::new(&script, &sim) else { return };
    let mut plot = Plot::default();
    loop {
        checker.observe(&sim, &mut |_, _| Ok(()));
        plot.observe(&sim);
        if sim.tick() == last_tick {
            break;
        }
        sim.step(&script.inputs.at(sim.tick() * u64::from(TICKS_PER_SECOND) / 2));
    }
    world::check_places(&sim);
    plot.svg(&sim);
});
