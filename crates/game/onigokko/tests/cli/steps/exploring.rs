//! `onigokko explore`, in short seeded runs.

use std::fs;

use super::TEA_HOUSE;
use crate::program::Folder;

/// A room with a roof, a crate, and a gap of `gap` metres in its north wall. The `yard` is outside it.
fn room(gap: f32) -> String {
    let east_part = 2.6 - gap;
    format!(
        "entity = [
            {{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }},
            {{ kind = 'block', pos = [0, 2.6, 0], size = [6.2, 0.2, 6.2] }},
            {{ kind = 'wall', pos = [0, 0, 3], size = [6.2, 2.6, 0.2] }},
            {{ kind = 'wall', pos = [-3, 0, 0], size = [0.2, 2.6, 6] }},
            {{ kind = 'wall', pos = [3, 0, 0], size = [0.2, 2.6, 6] }},
            {{ kind = 'wall', pos = [-1.3, 0, -3], size = [3.4, 2.6, 0.2] }},
            {{ kind = 'wall', pos = [{}, 0, -3], size = [{east_part}, 2.6, 0.2] }},
            {{ kind = 'block', name = '<crate>', pos = [1, 0, 1], size = [0.3, 0.3, 0.3], grab = true }},
            {{ kind = 'zone', name = 'yard', pos = [-2, 0, -4], size = [2, 2, 0.8] }},
        ]",
        3.0 - east_part / 2.0
    )
}

const NEVER_OUTSIDE: &[u8] =
    b"scene = 'room.toml'\nexpect = { event = 'entered', entity = 'yard', other = 'player', count = 0 }";

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[test]
fn a_sealed_room_raises_no_alarm_and_its_coverage_is_reported() {
    let folder = Folder::with(&[("room.toml", room(0.0).as_bytes()), ("it.toml", NEVER_OUTSIDE)]);
    let said = folder.prints(0, &["explore", "it.toml", "--minutes", "10", "--html"]);
    assert!(said.contains("no findings") && said.contains("things picked up: 1 of 1"), "{said}");
    assert!(said.contains("zones entered: 0 of 1; never: yard"), "{said}");
    assert!(!folder.path("findings").exists() && read(&folder, "explore.html").contains("<svg"));
}

#[test]
fn a_gap_in_a_wall_becomes_short_tests_that_fail_until_it_is_closed() {
    let folder = Folder::with(&[("room.toml", room(0.6).as_bytes()), ("it.toml", NEVER_OUTSIDE)]);
    let said = folder.prints(1, &["explore", "it.toml", "--minutes", "30", "--out", "out/new"]);
    assert!(said.contains("2 findings"), "{said}");
    for name in ["out/new/expectation-2.toml", "out/new/the-player-fell-out-of-the-world.toml"] {
        assert!(read(&folder, name).lines().count() <= 10, "{}", read(&folder, name));
        folder.ends_with(1, &["test", name]);
    }

    let by_design = format!("may_fall = true\n{}", room(0.6));
    fs::write(folder.path("room.toml"), by_design).unwrap();
    folder.ends_with(0, &["test", "out/new/the-player-fell-out-of-the-world.toml"]);
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads_and_no_file_is_replaced() {
    let folder = Folder::with(&[("room.toml", room(0.6).as_bytes())]);
    let explore = |seed, jobs| {
        folder.prints(
            1,
            &["explore", "room.toml", "--minutes", "20", "--seed", seed, "-j", jobs, "--html", "-"],
        )
    };
    let page = explore("1", "1");
    assert_eq!(explore("1", "5"), page);
    assert!(page.contains("the player fell out of the world") && !page.contains("<crate>"));

    let first = read(&folder, "findings/the-player-fell-out-of-the-world.toml");
    assert_ne!(explore("2", "2"), page);
    assert_eq!(read(&folder, "findings/the-player-fell-out-of-the-world.toml"), first);
    assert_eq!(fs::read_dir(folder.path("findings")).unwrap().count(), 2);
}

#[test]
fn a_puzzle_is_solved_to_show_that_it_can_be() {
    let in_order = TEA_HOUSE
        .replace("name = \"poured\"", "name = \"poured\"\nwaits_for = \"rang\"")
        .replace("name = \"served\"", "name = \"served\"\nwaits_for = \"poured\"");
    let script = b"scene = 'house.toml'\nexpect = { game = { phase = 'playing' } }";
    let scene = format!("may_fall = true\n{in_order}");
    let folder = Folder::with(&[("house.toml", scene.as_bytes()), ("it.toml", script)]);
    let said = folder.prints(1, &["explore", "it.toml", "--minutes", "25"]);
    assert!(
        said.contains("rules fired: 3 of 3") && said.contains("endings reached: 1 of 1"),
        "{said}"
    );

    let test = read(&folder, "findings/expectation-2.toml");
    assert!(test.lines().count() <= 14 && test.contains("tap"), "{test}");
    assert!(folder.ends_with(1, &["test", "findings/expectation-2.toml"]).contains("won"));
}

#[test]
fn a_script_that_plays_by_itself_or_cannot_fail_is_refused() {
    for (script, cause) in [
        ("step = [{ wait = 1 }]", "cannot be explored"),
        ("input = [{ jump = true }]", "cannot be explored"),
        ("expect = { event = 'fired', rule = 'none', count = 0 }", "it.toml:2:"),
    ] {
        let folder = Folder::with(&[("it.toml", format!("scene = 'oni'\n{script}").as_bytes())]);
        assert!(folder.ends_with(2, &["explore", "it.toml"]).contains(cause), "{script}");
    }
    Folder::with(&[]).ends_with(2, &["explore", "oni", "--minutes", "0"]);
}
