//! The tools that explain a failure: the web page, `diff --events` and `--shrink`.

use std::fs;

use super::{CEREMONY, TEA_HOUSE, edited, folder_with};
use crate::program::{Folder, checked};

fn page_of(folder: &Folder) -> String {
    fs::read_to_string(folder.path("it.html")).unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn the_page_has_a_picture_for_each_step_and_for_the_failure() {
    let steps = "{ grab = 'cup' }, { place = 'tray' }, { wait = 0.5 }, { expect = { game = { score = 7 } } }";
    let folder = folder_with(TEA_HOUSE, steps);
    folder.ends_with(1, &["test", "it.toml", "--html", "it.html"]);
    let page = page_of(&folder);
    assert_eq!(page.matches("src=\"data:image/jpeg").count(), 5);
    for text in ["0 passed, 1 failed", "served fired", "<th>expected</th>", "100"] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn the_page_needs_no_vulkan_and_keeps_names_as_text() {
    let folder = folder_with(
        &edited("\"cup\"", "'<b>&cup'"),
        "{ grab = '<b>&cup' }, { grab = '</pre><i>' }",
    );
    let mut test = folder.command(&["test", "it.toml", "--html", "it.html"]);
    test.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, "none.json")));
    checked(test.output().unwrap(), 1);

    let page = page_of(&folder);
    assert!(page.contains("There are no pictures") && page.contains("&#60;b&#62;&#38;cup grabbed"));
    assert!(!["<b>", "<i>", "<img"].iter().any(|tag| page.contains(tag)), "{page}");
}

#[test]
fn events_are_compared_by_name_in_any_form_of_a_run() {
    let folder = folder_with(TEA_HOUSE, CEREMONY);
    let prop = "entity = [\n{ kind = 'block', name = 'mug', pos = [3, 0, 3], grab = true },";
    let scenes = [
        ("a", TEA_HOUSE.to_owned()),
        ("prop", edited("entity = [\n", prop)),
        ("bug", edited("entity = \"button\" }", "entity = \"button\", count = 2 }")),
    ];
    for (name, scene) in scenes {
        let steps = CEREMONY.replace(", score = 111", "");
        let [script, trace, recording] =
            ["toml", "jsonl", "onirec"].map(|end| format!("{name}.{end}"));
        fs::write(folder.path(&script), format!("scene_text = {scene:?}\nstep = [{steps}]"))
            .unwrap();
        folder
            .ends_with(0, &["sim", "--script", &script, "--trace", &trace, "--record", &recording]);
    }

    for form in ["toml", "jsonl", "onirec"] {
        let [with_prop, with_bug] = ["prop", "bug"].map(|name| format!("{name}.{form}"));
        folder.prints(0, &["diff", "a.onirec", &with_prop, "--events"]);
        let said = folder.prints(1, &["diff", "a.onirec", &with_bug, "--events"]);
        let first = said.lines().next().unwrap();
        assert!(first.starts_with("rang fired at "), "{said}");
        assert!(first.ends_with(&format!(" s in a.onirec and never in {with_bug}")), "{said}");
    }

    // The prop shifts every id, but it is the only entity that differs.
    let said = folder.prints(1, &["diff", "a.jsonl", "prop.jsonl"]);
    assert!(said.contains("\"mug\"") && !said.contains("\"cup\""), "{said}");
}

#[test]
fn shrinking_keeps_only_the_steps_that_cause_the_failure() {
    let script = format!(
        "scene = 'house.toml'\nstep = [{CEREMONY}]\nexpect = {{ event = 'fired', rule = 'rang', count = 0 }}"
    );
    let folder =
        Folder::with(&[("house.toml", TEA_HOUSE.as_bytes()), ("it.toml", script.as_bytes())]);
    folder.ends_with(1, &["test", "it.toml", "--shrink"]);

    let shrunk = fs::read_to_string(folder.path("it.shrunk.toml")).unwrap();
    assert!(shrunk.contains("lid") && shrunk.contains("button"), "{shrunk}");
    assert!(!shrunk.contains("tap") && !shrunk.contains("cup"), "{shrunk}");
    assert!(folder.ends_with(1, &["test", "it.shrunk.toml"]).contains("\"rang\""));
}
