use std::sync::Arc;

use daruma::Daruma;
use onigokko_replay::recording::{Recorder, beginning};
use onigokko_replay::{Recording, Script};
use onigokko_sim::{Id, Onigokko, Registry, Scene, Sim};

const SCENE: &str = r#"
entity = [
    { kind = "oni", pos = [0, 0, -6], speed = 1, statue = { seen_within = 30 } },
    { kind = "block", pos = [0, -0.1, 0], size = [20, 0.1, 20] },
]
"#;
/// The player looks away for the second of three seconds.
const SCRIPT: &str = "input = [{ at = 1, head = { yaw = 40 } }, { at = 2, head = { yaw = 0 } }]";
const ONI: Id = Id(2);

fn start() -> (Sim, Script) {
    let scene = Scene::parse_with(
        "statues",
        SCENE.as_bytes(),
        &mut |_| Ok(None),
        &Registry::of::<Daruma>(),
    );
    let script = Script::parse_with(
        "a glance away",
        SCRIPT.as_bytes(),
        &mut |_| unreachable!(),
        &Registry::of::<Daruma>(),
    );
    (Sim::new(Arc::new(scene.unwrap()), 0), script.unwrap())
}

#[test]
fn it_walks_only_while_the_player_looks_away() {
    let (mut sim, script) = start();
    for expected_z in [-6.0, -5.0, -5.0] {
        (0..90).for_each(|_| sim.step(&script.inputs.at(sim.tick())));
        let z = sim.world().pose(ONI).pos.z;
        assert!((z - expected_z).abs() < 0.03, "{z} at tick {}", sim.tick());
    }
}

#[test]
fn a_recording_that_starts_while_it_is_frozen_replays_exactly() {
    let (mut sim, script) = start();
    (0..45).for_each(|_| sim.step(&script.inputs.at(sim.tick())));
    let (mut bytes, mut recorder) = (beginning(&sim), Recorder::default());
    while sim.tick() < 270 {
        let input = script.inputs.at(sim.tick());
        recorder.input(&input);
        sim.step(&input);
        recorder.outcome(&sim);
    }
    recorder.drain_into(&mut bytes);

    let recording = Recording::parse_with(&bytes, &Registry::of::<Daruma>()).unwrap();
    let mut again = recording.start();
    (45..270).for_each(|tick| again.step(&recording.inputs.at(tick)));
    assert_eq!(again.hash(), sim.hash());
    assert!(
        Recording::parse_with(&bytes, &Registry::of::<Onigokko>()).is_err(),
        "it is another game's"
    );
}
