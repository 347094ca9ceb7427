use std::io::{Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;

use glam::Vec3;
use onigokko_world::{Game, Hand, Pose, Registry, Sandbox, Scene};

use super::*;

fn start(text: &str) -> Sim {
    let scene =
        Scene::parse_with("it", text.as_bytes(), &mut |_| Ok(None), &Registry::of::<Sandbox>());
    Sim::new(Arc::new(scene.unwrap()), 7)
}

fn parse(bytes: &[u8]) -> Result<Recording, String> {
    Recording::parse_with(bytes, &Registry::of::<Sandbox>())
}

/// The length of the magic word and the version.
const PREFIX_BYTES: usize = 8;
/// The offset of the first chunk's body.
const FIRST_BODY_OFFSET: usize = PREFIX_BYTES + wire::CHUNK_HEADER_BYTES;

fn length_of_the_beginning(bytes: &[u8]) -> usize {
    let body_length = u32::from_le_bytes(*bytes[PREFIX_BYTES..].first_chunk().unwrap());
    FIRST_BODY_OFFSET + body_length as usize
}

fn open(bytes: &[u8], wanted_tick: u64) -> RecordingReader<Cursor<&[u8]>> {
    RecordingReader::open(Cursor::new(bytes), &Registry::of::<Sandbox>(), wanted_tick).unwrap()
}

fn verdict(bytes: &[u8]) -> Verdict {
    let mut recording = open(bytes, u64::MAX);
    let mut sim = recording.start.sim();
    let mut verdict = Verdict::default();
    while sim.tick() < recording.last_tick() {
        sim.step(&recording.tick(sim.tick()).unwrap().input);
        verdict.observe(&mut recording, &sim).unwrap();
    }
    verdict
}

fn with_header(bytes: &[u8], change: impl FnOnce(&mut Header)) -> Vec<u8> {
    let (first, rest) = bytes.split_at(length_of_the_beginning(bytes));
    let Ok(Chunk::Header(mut header)) = postcard::from_bytes(&first[FIRST_BODY_OFFSET..]) else {
        unreachable!()
    };
    change(&mut header);
    let mut changed = bytes[..PREFIX_BYTES].to_vec();
    Chunk::Header(header).append_to(&mut changed);
    [&changed, rest].concat()
}

/// Records a constantly moving head and hands. At `altered_tick`, the simulated head is a micrometre
/// higher than the recorded one.
fn record(ticks: u64, altered_tick: Option<u64>) -> Vec<u8> {
    record_with_error(ticks, altered_tick, 1e-6)
}

fn record_with_error(ticks: u64, altered_tick: Option<u64>, metres: f32) -> Vec<u8> {
    let mut sim = start("entity = [{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }]");
    let mut recorder = Recorder::default();
    let mut bytes = beginning(&sim);
    for tick in 0..ticks {
        let wobble = (tick as f32 * 0.1).sin();
        let pose = Pose::new(Vec3::new(wobble, 1.5, wobble), wobble, wobble);
        let hand = Some(Hand { pose, velocity: Vec3::splat(wobble) });
        let mut input = Input { head: pose, left: hand, right: hand, ..Input::default() };
        input.grips = [Some(Pose::new(Vec3::Z * 0.1, 0.0, 1.0)); 2];
        input.controls.walk.x = wobble;
        recorder.input(&input);
        if altered_tick == Some(tick) {
            input.head.pos.y += metres;
        }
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
    let recording = parse(&bytes).unwrap();
    assert!(bytes.len() < 1_000_000, "{}", bytes.len());
    assert_eq!(
        (recording.last_tick, divergence(&recording), recording.notes.len()),
        (5400, None, 0)
    );
}

#[test]
fn grips_that_come_change_and_go_are_read_back() {
    let grip = |pitch| Some(Pose::new(Vec3::Z * 0.1, 0.0, pitch));
    let inputs = [[None, grip(1.0)], [None, grip(1.0)], [grip(0.5), grip(0.9)], [grip(0.5), None]]
        .map(|grips| Input { grips, ..Input::default() });
    let mut recorder = Recorder::default();
    let mut bytes = beginning(&start("entity = [{ kind = 'block' }]"));
    for input in &inputs {
        recorder.input(input);
    }
    recorder.drain_into(&mut bytes);

    let recording = parse(&bytes).unwrap();
    assert_eq!([0, 1, 2, 3].map(|tick| recording.inputs.at(tick)), inputs);
}

#[test]
fn one_altered_input_is_caught_at_its_own_tick() {
    assert_eq!(divergence(&parse(&record(180, Some(100))).unwrap()), Some(101));
}

#[test]
fn a_sample_gives_the_field_that_differs_and_both_its_values() {
    let Verdict::Diverges { tick: 90, sample: Some((90, found)) } = verdict(&record(90, Some(89)))
    else {
        panic!("it must diverge at its last tick")
    };
    let head =
        found.iter().find(|difference| difference.field == "player.play_from_head.pos").unwrap();
    assert_eq!(head.owner, "\"player\" (id 1)");
    assert!(head.values[0].contains(",1.500001,") && head.values[1].contains(",1.5,"), "{head:?}");
}

#[test]
fn any_cut_gives_a_shorter_true_run() {
    let whole = record(135, None);
    let start = length_of_the_beginning(&whole);
    for place in (start..whole.len()).step_by(7) {
        let recording = parse(&whole[..place]).unwrap();
        assert!(recording.last_tick < 135 && divergence(&recording).is_none());
    }
}

#[test]
fn any_changed_byte_is_an_error_and_the_run_before_it_is_true() {
    let whole = record(135, None);
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 0x10;
        assert!(parse(&changed).is_err(), "byte {place}");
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
    for _ in 0..200 {
        sim.step(&Input::default());
    }
    let bytes = beginning(&sim);
    assert_eq!(parse(&bytes).unwrap().start().hash(), sim.hash());
    for rules in [Sandbox::RULES, Sandbox::RULES + 1] {
        let later = with_header(&bytes, |header| {
            header.rules = rules;
            header.snapshot = Some(b"another rapier's".to_vec());
        });
        let recording = parse(&later).unwrap();
        let start = recording.start();
        let block = onigokko_world::Id(2);
        assert_eq!((start.tick(), start.world().pose(block)), (200, sim.world().pose(block)));
        assert!(!recording.is_comparable() && recording.notes[0].contains("not compared"));
    }
}

#[test]
fn under_other_rules_it_plays_and_says_why_it_is_not_compared() {
    let bytes = record(90, Some(3));
    for later in [
        with_header(&bytes, |header| header.rules += 1),
        with_header(&bytes, |header| header.engine_rules += 1),
    ] {
        let recording = parse(&later).unwrap();
        assert_eq!((recording.last_tick, divergence(&recording)), (90, None));
        assert!(recording.notes[0].contains("hashes are not compared"));
    }
}

#[test]
fn another_games_recording_is_refused_by_name() {
    let other = with_header(&record(1, None), |header| header.game = "darts".into());
    assert!(parse(&other).is_err_and(|cause| cause.contains("`darts`, and this is `sandbox`")));
}

#[test]
fn under_other_rules_the_samples_are_compared_within_a_centimetre() {
    let under_other_rules = |ticks, metres| {
        let bytes = record_with_error(ticks, Some(179), metres);
        verdict(&with_header(&bytes, |header| header.rules += 1))
    };
    assert_eq!(under_other_rules(180, 0.005), Verdict::SimilarSamples(2));
    assert!(matches!(under_other_rules(180, 0.02), Verdict::Diverges { tick: 180, .. }));
    assert_eq!(under_other_rules(45, 0.0), Verdict::NothingCompared);
    assert_eq!(verdict(&record(0, None)), Verdict::NothingCompared);
    assert_eq!(verdict(&record(45, None)), Verdict::SameHashes);
}

#[test]
fn ticks_can_be_read_in_any_order_and_a_lead_in_has_the_first_of_them() {
    let bytes = record(450, None);
    let whole = parse(&bytes).unwrap();
    let mut reader = open(&bytes, u64::MAX);
    for tick in [300, 0, 449, 44, 45, 299] {
        assert_eq!(reader.tick(tick).unwrap().input, whole.inputs.at(tick));
    }
    assert!(reader.tick(450).is_err());
    let lead_in = parse(&reader.lead_in(100).unwrap()).unwrap();
    assert_eq!((lead_in.last_tick, divergence(&lead_in)), (135, None));
}

/// A file that claims to have any length, and panics if it is read beyond the bytes in `start`.
struct Huge {
    start: Cursor<Vec<u8>>,
    length: u64,
}

impl Read for Huge {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.start.read(buffer)?;
        assert!(count > 0, "it read too far");
        Ok(count)
    }
}

impl Seek for Huge {
    fn seek(&mut self, to: SeekFrom) -> std::io::Result<u64> {
        if to == SeekFrom::End(0) { Ok(self.length) } else { self.start.seek(to) }
    }
}

#[test]
fn a_long_file_is_read_only_as_far_as_is_wanted_and_too_long_a_one_not_at_all() {
    let open = |start, length| {
        let file = Huge { start: Cursor::new(start), length };
        RecordingReader::open(file, &Registry::of::<Sandbox>(), 90).map(|reader| reader.last_tick())
    };
    assert_eq!(open(record(180, None), MAX_BYTES), Ok(135));
    assert!(open(Vec::new(), MAX_BYTES + 1).unwrap_err().contains("4 GiB"));
}
