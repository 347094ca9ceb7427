//! Parses a recording, plays its first ticks, and writes it as a script.
#![no_main]

use libfuzzer_sys::fuzz_target;
use onigokko_fuzz::{mutate_with, recording, seeds, world};
use onigokko_replay::Recording;
use onigokko_replay::recording::{Recorder, beginning};
use onigokko_replay::script::{SceneChoice, ScriptWriter};
use onigokko_sim::Sim;

const TICKS: u64 = 6;

/// The stored recordings, and two of each small scene: one from its start, one from a snapshot.
fn recordings() -> impl Iterator<Item = Vec<u8>> {
    let scenes = seeds::files("toml").filter_map(|text| world::scene(&text));
    let made = scenes.filter(|scene| world::is_small(scene)).flat_map(|scene| {
        let mut sim = Sim::new(scene, 1);
        [record(&mut sim), record(&mut sim)]
    });
    seeds::files("onirec").chain(made)
}

fn record(sim: &mut Sim) -> Vec<u8> {
    let (mut bytes, mut recorder) = (beginning(sim), Recorder::default());
    for input in (0..TICKS).map(world::busy) {
        recorder.input(&input);
        sim.step(&input);
        recorder.outcome(sim);
    }
    recorder.drain_into(&mut bytes);
    bytes
}

mutate_with!(recording::mutate);

fuzz_target!(init: seeds::plant("recordings", recordings()), |bytes: &[u8]| {
    let Some(recording) = Recording::parse_with(bytes, &world::RULES).ok().filter(|it| world::is_small(&it.scene))
    else {
        return;
    };
    let mut sim = recording.start();
    // A forged snapshot must be safe to read, but not to run: nothing can check rapier's own state.
    if recording.first_tick > 0 {
        return;
    }
    let mut script = ScriptWriter::new(&sim);
    for input in (0..recording.last_tick.min(TICKS)).map(|tick| recording.inputs.at(tick)) {
        world::step(&mut sim, &input);
        script.tick(&input, &sim);
        recording.disagrees_with(&sim);
    }
    let choices = script.scenes().iter().map(|scene| SceneChoice::self_contained(&scene.origin));
    script.finish(&sim, &Vec::from_iter(choices), None).ok();
});
