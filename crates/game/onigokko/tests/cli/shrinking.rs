//! `test --shrink`.

use std::fs;

use crate::program::Folder;

/// A script with a constantly moving head and hand, and a jump every three seconds.
fn restless(seconds: u32, throws_at: u32) -> String {
    let input = |tick: u32| {
        let sway = (f64::from(tick) / 50.0).sin();
        let throws = tick / 30 == throws_at * 3;
        let jumps = tick % 270 < 9;
        format!(
            "{{ at = {}, head = {{ yaw = {}, pitch = -13.37 }}, left = {{ pos = [{sway}, 1, 0] }}, throw = {throws}, jump = {jumps} }},\n",
            f64::from(tick) / 90.0,
            sway * 3.0
        )
    };
    format!(
        "scene = 'oni'\nseconds = {seconds}\ninput = [{}]\n",
        String::from_iter((0..seconds * 90).map(input))
    )
}

fn shrunk(text: &str) -> (String, String) {
    let folder = Folder::with(&[("tests/long.toml", text.as_bytes())]);
    assert!(folder.ends_with(1, &["test", "tests", "--shrink"]).contains("long.shrunk.toml has"));
    assert_eq!(fs::read_to_string(folder.path("tests/long.toml")).unwrap(), text);
    (
        fs::read_to_string(folder.path("tests/long.shrunk.toml")).unwrap(),
        folder.ends_with(1, &["test", "tests/long.shrunk.toml"]),
    )
}

#[test]
fn a_long_run_becomes_the_few_inputs_that_fail_it() {
    let (text, said) = shrunk(
        &(restless(40, 31)
            + "expect = [{ event = 'jumped' }, { event = 'hit', entity = 'oni', count = 0 }]"),
    );
    assert!(
        text.lines().count() <= 8
            && text.contains("throw = true")
            && !text.contains("jump")
            && !text.contains("quat"),
        "{text}"
    );
    assert!(
        text.starts_with("scene = \"oni\"\n") && said.contains("0 `hit` events of \"oni\""),
        "{text}{said}"
    );
}

#[test]
fn a_script_that_would_also_fail_with_no_inputs_keeps_what_was_found() {
    let (text, said) = shrunk(&(restless(9, 1) + "expect = [{ event = 'jumped', count = 5 }]"));
    assert!(
        text.matches("jump = true").count() == 3
            && !text.contains("head")
            && said.contains("actual:   3"),
        "{text}{said}"
    );
}

#[test]
fn a_failure_that_no_input_causes_is_not_shrunk() {
    let text = restless(2, 1) + "expect = [{ event = 'hurt' }]";
    let folder = Folder::with(&[("long.toml", text.as_bytes())]);
    assert!(
        folder.ends_with(1, &["test", "long.toml", "--shrink"]).contains("no input is the cause")
    );
    assert!(!folder.path("long.shrunk.toml").exists());
}

#[test]
fn shrinking_a_folder_again_and_again_leaves_one_short_script() {
    let text = restless(2, 1) + "expect = [{ event = 'jumped', count = 0 }]";
    let folder = Folder::with(&[("tests/long.toml", text.as_bytes())]);
    for _ in 0..4 {
        assert!(
            folder.ends_with(1, &["test", "tests", "--shrink"]).contains("long.shrunk.toml has")
        );
    }
    assert_eq!(fs::read_dir(folder.path("tests")).unwrap().count(), 2);
}
