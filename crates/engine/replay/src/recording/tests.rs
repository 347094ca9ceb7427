use std::sync::Arc;

use glam::Vec3;
use onigokko_world::{Game, Hand, Pose, Registry, Sandbox, Scene};

use super::*;

fn start(text: &str) -> Sim {
    let scene =
        Scene::parse_with("it", text.as_bytes(), &mut |_| Ok(None), &Registry::of::<Sandbox>());
    Sim::new(Arc::new(scene.unwrap()), 7)
}

fn with_header(bytes: &[u8], change: impl FnOnce(&mut Header)) -> Vec<u8> {
    let Some((Chunk::Header(mut header), rest)) = Chunk::decode(&bytes[8..]) else {
        unreachable!()
    };
    change(&mut header);
    let mut changed = bytes[..8].to_vec();
    Chunk::Header(header).append_to(&mut changed);
    [&changed, rest].concat()
}

/// Records a head and two hands that never rest. The simulation sees `lie` at its tick.
fn record(ticks: u64, lie: Option<u64>) -> Vec<u8> {
    let mut sim = start("entity = [{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }]");
    let mut recorder = Recorder::default();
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
fn a_sample_gives_the_field_that_differs_and_both_its_values() {
    let recording = Recording::parse(&record(90, Some(89))).unwrap();
    let mut sim = recording.start();
    (0..90).for_each(|tick| sim.step(&recording.inputs.at(tick)));
    let found = recording.differences_from(&sim).unwrap();
    let head = found.iter().find(|it| it.field == "player.play_from_head.pos").unwrap();
    assert_eq!(head.of, "\"player\" (id 1)");
    assert!(head.values[0].contains(",1.500001,") && head.values[1].contains(",1.5,"), "{head:?}");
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
        if let Ok(recording) = Recording::parse_up_to_damage(&changed, &Registry::of::<Sandbox>()) {
            assert!(
                recording.last_tick < 135 && recording.check_up_to(recording.last_tick).is_ok()
            );
            assert!(place % 53 > 0 || divergence(&recording).is_none());
        }
    }
}

#[test]
fn a_start_past_tick_0_outlives_its_rules_and_its_snapshot() {
    let mut sim = start("entity = [{ kind = 'block', pos = [0, 99, -9], body = 'dynamic' }]");
    (0..200).for_each(|_| sim.step(&Input::default()));
    let bytes = beginning(&sim);
    assert_eq!(Recording::parse(&bytes).unwrap().start().hash(), sim.hash());
    for rules in [Sandbox::RULES, Sandbox::RULES + 1] {
        let later = with_header(&bytes, |it| {
            (it.rules, it.snapshot) = (rules, Some(b"another rapier's".to_vec()))
        });
        let recording = Recording::parse(&later).unwrap();
        let (start, block) = (recording.start(), onigokko_world::Id(2));
        assert_eq!((start.tick(), start.world().pose(block)), (200, sim.world().pose(block)));
        assert!(!recording.is_comparable() && recording.notes[0].contains("not compared"));
    }
}

#[test]
fn under_other_rules_it_plays_and_says_why_it_is_not_compared() {
    let bytes = record(90, Some(3));
    for later in
        [with_header(&bytes, |it| it.rules += 1), with_header(&bytes, |it| it.engine_rules += 1)]
    {
        let recording = Recording::parse(&later).unwrap();
        assert_eq!((recording.last_tick, divergence(&recording)), (90, None));
        assert!(recording.notes[0].contains("hashes are not compared"));
    }
}

#[test]
fn another_games_recording_is_refused_by_name() {
    let other = with_header(&record(1, None), |it| it.game = "darts".into());
    assert!(
        Recording::parse(&other)
            .is_err_and(|cause| cause.contains("`darts`, and this is `sandbox`"))
    );
}
