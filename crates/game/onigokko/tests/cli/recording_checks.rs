//! Checks that `replay` and `diff` report success only if they have really compared something.

use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use crate::program::Folder;

const VERSION_1: &[u8] = include_bytes!("../version1/recording.onirec");

/// Two seconds of an oni that walks at `speed`.
fn record(speed: &str) -> Vec<u8> {
    let scene = format!(
        "entity = [{{ kind = 'block', pos = [0, -1, 0], size = [30, 1, 30] }}, {{ kind = 'oni', pos = [0, 0, -9], speed = {speed} }}]"
    );
    let folder = Folder::with(&[("it.toml", scene.as_bytes())]);
    folder.ends_with(0, &["sim", "it.toml", "--seconds", "2", "--record", "it.onirec"]);
    fs::read(folder.path("it.onirec")).unwrap()
}

/// Replaces some bytes of a recording's first chunk with as many others, and repairs its checksum.
fn with_header(mut recording: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let length = u32::from_le_bytes(recording[8..12].try_into().unwrap()) as usize;
    let body = &mut recording[20..20 + length];
    let place = body.windows(old.len()).position(|window| window == old).unwrap();
    body[place..place + new.len()].copy_from_slice(new);
    let checksum = xxh3_64(body);
    recording[12..20].copy_from_slice(&checksum.to_le_bytes());
    recording
}

/// Edits a recording as if a build with the next rules version had made it.
fn of_other_rules(recording: Vec<u8>) -> Vec<u8> {
    let rules = onigokko::app().registry().rules as u8;
    let [old, new] = [rules, rules + 1].map(|rules| [&b"onigokko"[..], &[rules]].concat());
    with_header(recording, &old, &new)
}

/// Simulates a recording from different code, in which the oni walks at `speed` although its scene
/// says 1.000.
fn by_other_code(speed: &str) -> Vec<u8> {
    with_header(record(speed), format!("speed = {speed}").as_bytes(), b"speed = 1.000")
}

#[test]
fn a_recording_of_other_rules_is_checked_by_its_samples() {
    let folder = Folder::with(&[
        ("near", &of_other_rules(by_other_code("1.002"))),
        ("far", &of_other_rules(by_other_code("1.500"))),
    ]);
    assert!(folder.prints(0, &["replay", "near"]).contains("2 samples of its state, within 0.01"));
    let said = folder.ends_with(1, &["replay", "far"]);
    assert!(said.contains("diverges at tick 90") && said.contains("of \"oni\""), "{said}");

    for output in ["--trace", "--to-script", "--record"] {
        assert!(folder.ends_with(0, &["replay", "far", output, "-"]).contains("diverges"));
    }
    folder.ends_with(0, &["replay", "far", "--no-verify"]);
}

#[test]
fn a_check_that_compares_nothing_exits_with_4() {
    let folder = Folder::with(&[
        ("old", VERSION_1),
        ("run", &record("1")),
        ("other", &of_other_rules(record("1"))),
        ("idle.toml", b"scene = 'oni'\nseconds = 1"),
        ("late.toml", b"scene = 'oni'\nseconds = 2\nexpect = { entity = 'oni', count = 9 }"),
    ]);
    folder.ends_with(0, &["sim", "oni", "--seconds", "0", "--record", "empty"]);
    for line in ["old", "empty", "run --at 0", "other --at 0.5", "idle.toml", "late.toml --at 1"] {
        let words = Vec::from_iter(["replay"].into_iter().chain(line.split(' ')));
        assert!(folder.ends_with(4, &words).contains("nothing was compared"), "{line}");
        for more in ["--no-verify", "--trace=-"] {
            folder.ends_with(0, &[&words[..], &[more]].concat());
        }
    }
}

#[test]
fn a_time_past_the_end_is_refused_before_any_output() {
    let folder = Folder::with(&[("run", &record("1")), ("it.toml", b"scene = 'oni'\nseconds = 2")]);
    for file in ["run", "it.toml"] {
        for flag in ["--at", "--from"] {
            let said = folder.ends_with(2, &["replay", file, flag, "500", "--trace", "trace"]);
            assert!(said.contains("to 2.000 s") && !folder.path("trace").exists(), "{said}");
        }
    }
    assert!(folder.prints(0, &["replay", "run", "--at", "2"]).contains("180 verified"));
}

#[cfg(unix)]
#[test]
fn a_recording_can_come_through_a_pipe() {
    use std::io::Write;
    use std::process::Stdio;

    let folder = Folder::with(&[]);
    let mut command = folder.command(&["replay", "/dev/stdin"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&record("1")).unwrap();
    let printed = crate::program::checked(child.wait_with_output().unwrap(), 0).stdout;
    assert!(String::from_utf8_lossy(&printed).contains("verified"));
}

#[test]
fn diff_compares_what_was_recorded_and_not_what_this_build_makes_of_it() {
    let folder = Folder::with(&[
        ("now", &record("1.000")),
        ("then", &by_other_code("1.500")),
        ("long-ago", &of_other_rules(by_other_code("1.500"))),
        ("alike", &of_other_rules(record("1.000"))),
    ]);
    folder.ends_with(0, &["replay", "now", "--trace", "now.jsonl", "--to-script", "now.toml"]);
    for today in ["now", "now.toml", "now.jsonl"] {
        for earlier in ["then", "long-ago"] {
            for pair in [[earlier, today], [today, earlier]] {
                let said = folder.prints(1, &["diff", pair[0], pair[1]]);
                assert!(said.contains("at tick 90 ") && said.contains("of \"oni\""), "{said}");
                let own_value = said.split(&format!("\n    {earlier}:")).nth(1).unwrap();
                assert!(own_value.lines().next().unwrap().contains("-7.5"), "{said}");
            }
        }
        folder.ends_with(0, &["diff", "alike", today]);
    }
    folder.ends_with(0, &["diff", "then", "then"]);
    folder.ends_with(1, &["diff", "alike", "long-ago"]);
}

#[test]
fn diff_says_so_when_two_recordings_share_nothing_to_compare() {
    let folder = Folder::with(&[("old", VERSION_1)]);
    folder.ends_with(0, &["replay", "old", "--record", "new"]);
    assert!(folder.ends_with(4, &["diff", "old", "new"]).contains("nothing was compared"));
    folder.ends_with(0, &["diff", "old", "old"]);
}
