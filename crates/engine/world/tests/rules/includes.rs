use onigokko_world::glam::vec3;
use onigokko_world::{Registry, Sandbox};

use crate::run::*;

const ROOM: &str = "
sky = 'day'
entity = [
    { kind = 'player', pos = [9, 9, 9] },
    { kind = 'zone', name = 'pad', pos = [0, 0, -1] },
    { kind = 'wall', name = 'door', parent = 'pad', pos = [3, 0, 0] },
    { kind = 'block', name = 'lift', pos = [-3, 0, 0], patrol = { to = [-3, 0, -2], speed = 9, once = true } },
]
rule = [{ name = 'opened', when = { event = 'entered', entity = 'pad', other = 'player' }, then = { remove = 'door' } }]";

fn house() -> Run {
    let top = format!(
        "include = [{{ file = 'parts/wing.toml', name = 'east', pos = [20, 0, 0], yaw = 90 }}, {{ file = './parts/room.toml', name = 'hall', pos = [0, 0, -1] }}]\n{}",
        scene(
            &["{ kind = 'wall', name = 'door', pos = [0, 0, 9] }"],
            &["{ name = 'next', waits_for = 'hall/opened' }"]
        )
    );
    let wing = "include = { file = '..\\parts\\room.toml', name = 'attic', pos = [0, 0, -4] }";
    Run::of(load(&top, &[("parts/room.toml", ROOM), ("parts/wing.toml", wing)]).unwrap())
}

#[test]
fn a_room_used_twice_is_in_both_places_and_its_rules_keep_to_their_own() {
    let mut run = house();
    run.wait(1.0);
    for (name, pos) in [
        ("east/attic/door", vec3(15.0, 0.0, -3.0)),
        ("east/attic/lift", vec3(14.0, 0.0, 3.0)),
        ("hall/door", vec3(3.0, 0.0, -2.0)),
    ] {
        assert!(run.poses(name)[0].pos.distance(pos) < 1e-4, "{name}: {:?}", run.poses(name));
    }
    run.walk(2.0);
    assert_eq!(
        ["hall/door", "east/attic/door", "door"].map(|name| run.poses(name).len()),
        [0, 1, 1]
    );
    assert_eq!(run.firings("next").len(), 1);
}

#[test]
fn a_game_finds_a_prefab_by_the_words_that_a_rule_would_use() {
    let scene = house().sim.scene().clone();
    let found = |word| scene.find(word).map(|id| scene.prefabs[id.0].name.as_str());
    assert_eq!(found("door"), Some("door"));
    assert_eq!(found("hall/door"), Some("hall/door"));
    assert_eq!(found("lift"), Some("east/attic/lift"));
    assert_eq!(found("zone"), Some("east/attic/pad"));
    assert_eq!(found("player"), Some("player"));
    assert_eq!(found("cellar"), None);
}

#[test]
fn its_origin_gives_the_same_scene_with_no_files() {
    let scene = house().sim.scene().clone();
    assert_eq!(scene.origin.build(&Registry::of::<Sandbox>()).unwrap(), *scene);
    assert_eq!(load(&scene.origin.text, &[]).unwrap().origin.text, scene.origin.text);
}

#[test]
fn a_mistake_is_shown_in_the_file_that_has_it() {
    let twice = "include = ['a.toml', 'a.toml']";
    for (top, a, said) in [
        (
            "include = 'a.toml'",
            "\ninclude = './top.toml'",
            "a.toml:2:11: this include loops: top.toml includes a.toml includes top.toml",
        ),
        ("include = 'top.toml'", "", "top.toml:1:11: this include loops"),
        ("include = 'a.toml'", "\n\nentity = { kind = 'blok' }", "a.toml:3:19: unknown kind"),
        (
            "include = 'a.toml'",
            "\nrule = { waits_for = 'x', name = 'y' }",
            "a.toml:2:22: no rule is named `x`",
        ),
        ("include = 'a.toml'", "entity = [", "a.toml:1:"),
        ("include = 'b.toml'", "", "top.toml:1:11: no such file"),
        (twice, "version = 1", "give each a `name`"),
        (
            "entity = [{ kind = 'wall', parent = 'b' }, { kind = 'wall', name = 'b' }]",
            "",
            "write the parent first",
        ),
        (
            "entity = [{ kind = 'wall' }, { kind = 'wall' }, { kind = 'wall', parent = 'wall' }]",
            "",
            "not in one place",
        ),
    ] {
        let error = load(top, &[("a.toml", a)]).unwrap_err();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn small_files_cannot_multiply_without_limit() {
    let include_ten_times = |file: usize| {
        let includes = (0..10).map(|copy| format!("{{ file = '{file}.toml', name = '{copy}' }},"));
        format!("include = [{}]", String::from_iter(includes))
    };
    let files = Vec::from_iter((0..9).map(|file| {
        let text = if file < 8 { include_ten_times(file + 1) } else { "version = 1".into() };
        (format!("{file}.toml"), text)
    }));
    let files = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));

    let error = load(&include_ten_times(0), &files).unwrap_err();
    assert!(error.contains("too much is included"), "{error}");
}
