use std::sync::Arc;

use glam::Vec3;
use onigokko_sim::{Behaviours, Hand, Pose, Scene};

use super::*;

/// Records a head and two hands that never rest. The simulation sees `lie` at its tick.
fn record(ticks: u64, lie: Option<u64>) -> Vec<u8> {
    let scene = Scene::parse(
        "it",
        b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }]",
        &mut |_| Ok(None),
    );
    let (mut sim, mut recorder) = (Sim::new(Arc::new(scene.unwrap()), 7), Recorder::default());
    let mut bytes = beginning(&sim);
    for tick in 0..ticks {
        let wobble = (tick as f32 * 0.1).sin();
        let pose = Pose::new(Vec3::new(wobble, 1.5, wobble), wobble, wobble);
        let hand = Some(Hand { pose, velocity: Vec3::splat(wobble) });
        let mut input = Input { head: pose, left: hand, right: hand, ..Input::default() };
        input.controls.walk.x = wobble;
        recorder.input(&input);
        input.head.pos.y += if lie == Some(tick) { 1e-6 } else { 0.0 };
        sim.step(&input);
        recorder.outcome(&sim);
        if recorder.waiting_ticks() == 45 {
            recorder.drain_into(&mut bytes);
        }
    }
    bytes
}

fn divergence(recording: &Recording) -> Option<u64> {
    let mut sim = recording.start();
    (recording.first_tick + 1..=recording.last_tick).find(|tick| {
        sim.step(&recording.inputs.at(tick - 1));
        recording.disagrees_with(&sim)
    })
}

#[test]
fn a_minute_of_moving_head_and_hands_is_under_a_megabyte_and_verifies() {
    let bytes = record(5400, None);
    let recording = Recording::parse(&bytes).unwrap();
    assert!(bytes.len() < 1_000_000, "{}", bytes.len());
    assert_eq!(
        (recording.last_tick, divergence(&recording), recording.notes.len()),
        (5400, None, 0)
    );
}

#[test]
fn one_altered_input_is_caught_at_its_own_tick() {
    assert_eq!(divergence(&Recording::parse(&record(180, Some(100))).unwrap()), Some(101));
}

#[test]
fn any_cut_gives_a_shorter_true_run() {
    let whole = record(135, None);
    let start = whole.len() - Chunk::decode(&whole[8..]).unwrap().1.len();
    for place in (start..whole.len()).step_by(7) {
        let recording = Recording::parse(&whole[..place]).unwrap();
        assert!(recording.last_tick < 135 && divergence(&recording).is_none());
    }
}

#[test]
fn any_changed_byte_is_an_error_and_the_run_before_it_is_true() {
    let whole = record(135, None);
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 0x10;
        assert!(Recording::parse(&changed).is_err(), "byte {place}");
        if let Ok(recording) = Recording::parse_up_to_damage(&changed, &Behaviours::default()) {
            assert!(
                recording.last_tick < 135 && recording.check_up_to(recording.last_tick).is_ok()
            );
            assert!(place % 53 > 0 || divergence(&recording).is_none());
        }
    }
}

#[test]
fn a_start_past_tick_0_outlives_its_rules_and_its_snapshot() {
    let text = b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [30, 1, 30] }, { kind = 'oni', pos = [0, 0, -9] }]";
    let mut sim = Sim::new(Arc::new(Scene::parse("it", text, &mut |_| Ok(None)).unwrap()), 7);
    (0..200).for_each(|_| sim.step(&Input::default()));
    let bytes = beginning(&sim);
    assert_eq!(Recording::parse(&bytes).unwrap().start().hash(), sim.hash());
    for rules in [RULES, RULES + 1] {
        let Some((Chunk::Midway { seed, scene, tick, description, .. }, _)) =
            Chunk::decode(&bytes[8..])
        else {
            unreachable!()
        };
        let (mut later, snapshot) = (bytes[..8].to_vec(), Some(b"another rapier's".to_vec()));
        Chunk::Midway { rules, seed, scene, tick, description, snapshot }.append_to(&mut later);
        let recording = Recording::parse(&later).unwrap();
        let (start, oni) = (recording.start(), onigokko_sim::Id(3));
        assert_eq!((start.tick(), start.world().pose(oni)), (200, sim.world().pose(oni)));
        assert!(!recording.is_comparable() && recording.notes[0].contains("not compared"));
    }
}

#[test]
fn under_other_rules_it_plays_and_says_why_it_is_not_compared() {
    let bytes = record(90, Some(3));
    let Some((Chunk::Start { seed, scene, tick, snapshot, .. }, rest)) = Chunk::decode(&bytes[8..])
    else {
        unreachable!()
    };
    let mut start = Vec::new();
    Chunk::Start { rules: RULES + 1, seed, scene, tick, snapshot }.append_to(&mut start);
    let recording = Recording::parse(&[&bytes[..8], &start, rest].concat()).unwrap();
    assert_eq!((recording.last_tick, divergence(&recording)), (90, None));
    assert!(recording.notes[0].contains("hashes are not compared"));
}
