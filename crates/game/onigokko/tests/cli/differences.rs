//! `diff`, and the state that traces and expectations can have on request.

use std::fs;

use crate::program::Folder;

fn script(hits: u32, input: &str) -> Vec<u8> {
    let scene = format!(
        "entity = [{{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }}, {{ kind = 'target', name = 'aka', pos = [0, 0, -3], health = {{ hits = {hits} }} }}]"
    );
    format!("scene_text = {scene:?}\nseconds = 2\ninput = [{input}]").into()
}

#[test]
fn any_two_forms_of_a_run_give_the_first_entity_and_field_that_differ() {
    let folder = Folder::with(&[
        ("a.toml", &script(3, "")),
        ("b.toml", &script(3, "{ at = 1, walk = [0, 1] }")),
    ]);
    for name in ["a", "b"] {
        let [script, trace, recording] =
            ["toml", "jsonl", "onirec"].map(|extension| format!("{name}.{extension}"));
        folder
            .ends_with(0, &["sim", "--script", &script, "--trace", &trace, "--record", &recording]);
    }
    let text = fs::read_to_string(folder.path("a.jsonl")).unwrap().replace('\n', "\r\n");
    fs::write(
        folder.path("a.txt"),
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    for own in ["a.toml", "a.jsonl", "a.onirec", "a.txt"] {
        for other in ["toml", "jsonl", "onirec"] {
            assert!(
                folder
                    .prints(0, &["diff", own, &format!("a.{other}")])
                    .contains("the same from tick 1 to 180")
            );
            let said = folder.prints(1, &["diff", own, &format!("b.{other}")]);
            assert!(
                said.contains("at tick 91 ") && said.contains("\n  `pos` of \"player\" (id 1)\n"),
                "{said}"
            );
            assert!(said.contains("[0.0,0.0,0.0]\n") && said.contains("[0.0,0.0,-0.00"), "{said}");
        }
    }
    assert!(folder.prints(1, &["diff", "a.toml", "b.onirec"]).contains("walk = [0.0, 1.0]"));
    folder.ends_with(
        0,
        &[
            "sim",
            "--script",
            "a.toml",
            "--seconds",
            "1",
            "--trace",
            "short.jsonl",
            "--trace-every",
            "7",
        ],
    );
    assert!(
        folder
            .prints(1, &["diff", "short.jsonl", "a.toml"])
            .contains("up to tick 90, and only a.toml goes on")
    );
    fs::write(folder.path("bad.jsonl"), text.replacen("\"tick\":3,", "\"tick\":3", 1)).unwrap();
    assert!(folder.ends_with(2, &["diff", "a.jsonl", "bad.jsonl"]).contains("bad.jsonl:3:"));
}

#[test]
fn a_component_is_traced_on_request_and_compared_whenever_both_have_it() {
    let folder = Folder::with(&[("a.toml", &script(3, "")), ("b.toml", &script(4, ""))]);
    let traced = |more: &[&str]| {
        folder.trace(&[&["sim", "--script", "a.toml"], more].concat()).swap_remove(0)
    };
    assert!(traced(&[])["entities"][1]["health"].is_null());
    assert_eq!(
        traced(&["--trace-components", "health,bell"])["entities"][1]["health"]["hits"],
        3.0
    );
    let all = traced(&["--trace-components", "all"]);
    assert!(all["entities"][1]["body"].is_object() && all["resources"].is_object());
    assert!(
        folder
            .ends_with(2, &["sim", "--trace-components", "helth"])
            .contains("did you mean `health`?")
    );

    assert!(
        folder
            .prints(1, &["diff", "a.toml", "b.toml"])
            .contains("`health.hits` of \"aka\" (id 3)\n    a.toml: 3.0\n    b.toml: 4.0")
    );
    folder.ends_with(0, &["sim", "--script", "b.toml", "--trace", "b.jsonl"]);
    assert!(folder.prints(1, &["diff", "a.toml", "b.jsonl"]).contains("--trace-components all"));
}

#[test]
fn an_expectation_checks_any_field_of_an_event_or_a_component() {
    let shot = "{ head = { pitch = -15 }, throw = true }, { at = 0.1, throw = false }";
    for (expectation, status) in [
        ("event = 'thrown', by = 'player', id = 'ball', count = 1", 0),
        ("event = 'thrown', id = 'player'", 1),
        ("event = 'hit', id = 'aka', pos = [0, 0.8, -2.9], within = 0.2", 0),
        ("event = 'hit', id = 'aka', pos = [0, 3, -2.9], within = 0.2", 1),
        ("event = 'hit', id = 3", 0),
        ("entity = 'aka', health = { hits = 2 }, shield = false", 0),
        ("entity = 'aka', health = false", 1),
        ("entity = 'player', player = { comfort = { turning = 'snap' } }", 0),
        ("entity = 'player', player = { comfort = { turning = 'smooth' } }", 1),
    ] {
        let text = [script(3, shot), format!("\nexpect = [{{ {expectation} }}]").into()].concat();
        Folder::with(&[("it.toml", &text)]).ends_with(status, &["test", "it.toml"]);
    }
}
