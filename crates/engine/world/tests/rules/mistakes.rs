use onigokko_world::scene::Origin;
use onigokko_world::{Registry, Sandbox};

use crate::run::*;

const THINGS: [&str; 4] = [
    "{ kind = 'zone', name = 'pad', pos = [0, 0, -3] }",
    "{ kind = 'block', name = 'crate', pos = [5, 0, 0], body = 'dynamic' }",
    "{ kind = 'wall', name = 'door', pos = [0, 0, 5] }",
    "{ kind = 'block', name = 'lid', pos = [9, 1, 0], hinge.max = 90 }",
];

#[test]
fn a_rule_that_could_do_nothing_is_refused_at_its_line() {
    for (rule, said) in [
        (
            "when = { event = 'entered', entity = 'pda' }, then = { score = 1 }",
            "did you mean `pad`?",
        ),
        ("when = { after = 1 }, then = { remove = 'dor' }", "did you mean `door`?"),
        ("when = { after = 1 }, then = { remvoe = 'door' }", "did you mean `remove`?"),
        ("when = { aftre = 1 }, then = { score = 1 }", "did you mean `after`?"),
        (
            "when = { event = 'entered', other = 'door' }, then = { score = 1 }",
            "zones notice only what moves",
        ),
        ("when = { entity = 'crate', inside = 'door' }, then = { score = 1 }", "is not a zone"),
        ("when = { entity = 'crate' }, then = { score = 1 }", "`entity` does nothing"),
        ("when = {}, then = { score = 1 }", "checks nothing"),
        ("when = { after = 1 }, then = { start = 'door' }", "it needs a `patrol`"),
        ("when = { after = 1 }, then = { unlock = 'door' }", "a `hinge` or a `slider`"),
        ("when = { after = 1 }, then = { remove = 'player' }", "other than the player"),
        ("when = { after = 1 }, then = { score = 1, loop = true }", "`loop` does nothing"),
        ("when = { after = 1 }, then = { end = 'draw' }", "won, lost"),
        ("when = { after = 1 }", "`then` is missing"),
        ("name = 'b', when = { entity = 'crate', hinge = { locked = true } }", "never has `hinge`"),
        ("name = 'b', when = { entity = 'lid', hinge = { position = 'x' } }", "expected f32"),
        ("name = 'b', when = { entity = 'lid', hinge = { locked = 3 } }", "expected a boolean"),
        ("name = 'b', when = { entity = 'lid', hinge = 45 }", "name its fields"),
        ("name = 'b', when = { entity = 'door', mass = 3 }", "never has `mass`"),
        ("name = 'b', when = { entity = 'door', state = 'held' }", "is never held"),
        ("name = 'b', when = { entity = 'crate', count = 1.5 }", "a whole number"),
        ("name = 'b', when = { after = 5, between = [0, 3] }", "never overlap"),
        ("name = 'b', when = { event = 'contact', entity = 'crate' }", "`told_of`"),
        ("name = 'b', when = { event = 'sounded', sound = 'gong' }", "no rule without `loop`"),
        ("name = 'b', when = { event = 'removed', entity = 'door' }", "no rule removes"),
        ("name = 'b', when = { event = 'socketed' }", "nothing in this scene"),
        ("name = 'b', when = { event = 'ended' }", "nothing in this scene"),
        ("name = 'b', when = { entity = 'door', state = 'walk' }", "never has `state`"),
        ("name = 'b', when = { entity = 'lid', hinge.position.min = 120 }", "the limits of"),
        ("name = 'b', waits_for = 'b'", "`b` waits for `b`"),
        ("name = 'b', when = { event = 'fired', rule = 'frist' }", "did you mean `first`?"),
    ] {
        let error = load(
            &scene(
                &THINGS,
                &["{ name = 'first', when = { after = 1 } }", &format!("{{ {rule} }}")],
            ),
            &[],
        )
        .unwrap_err();
        assert!(error.starts_with("top.toml:4:") && error.contains(said), "{error}");
    }
}

#[test]
fn a_recording_keeps_a_rule_that_can_never_hold() {
    let rule = "{ name = 'b', when = { entity = 'crate', hinge = { position = 'x' } } }";
    let origin = Origin { text: scene(&THINGS, &[rule]), ..Origin::default() };
    assert!(origin.build(&Registry::of::<Sandbox>()).is_ok());
}

fn repeating(rules: &[(&str, &str)]) -> Result<(), String> {
    let rules = Vec::from_iter(rules.iter().map(|(when, then)| {
        format!("{{ repeat = true, when = {{ {when} }}, then = [{{ {then} }}] }}")
    }));
    load(&scene(&THINGS, &Vec::from_iter(rules.iter().map(String::as_str))), &[]).map(drop)
}

#[test]
fn rules_that_would_fire_each_other_for_ever_are_refused() {
    let respawn = ("entity = 'crate', count = 0", "spawn = 'crate'");
    for rules in [
        &[respawn, ("entity = 'crate', count = 1", "remove = 'crate'")][..],
        &[("event = 'spawned', entity = 'crate'", "spawn = 'crate'")],
        &[("event = 'removed'", "spawn = 'crate'"), ("event = 'spawned'", "remove = 'crate'")],
        &[("event = 'entered', other = 'crate'", "spawn = 'crate', pos = [0, 0, -3]")],
        &[("event = 'scored'", "score = 1")],
        &[("event = 'fired'", "say = 'again'")],
        &[("game = { score = 0 }", "score = 1"), ("game = { score = { min = 1 } }", "score = -1")],
        &[
            ("entity = 'lid', hinge = { locked = true }", "unlock = 'lid'"),
            ("entity = 'lid', hinge = { locked = false }", "lock = 'lid'"),
        ],
    ] {
        let error = repeating(rules).unwrap_err();
        assert!(error.starts_with("top.toml:3:") && error.contains("without end"), "{error}");
    }
}

#[test]
fn rules_that_need_time_or_the_player_to_go_round_are_not() {
    let respawn = ("entity = 'crate', count = 0", "spawn = 'crate'");
    for rules in [
        &[respawn][..],
        &[respawn, ("entity = 'crate', inside = 'pad'", "remove = 'crate'")],
        &[respawn, ("entity = 'crate', count = 1, after = 2", "remove = 'crate'")],
        &[("event = 'entered', other = 'crate'", "remove = 'crate', spawn = 'crate'")],
        &[
            ("game = { score = { min = 1 } }", "score = 1"),
            ("game = { score = { min = 2 } }", "score = 1"),
        ],
        &[("event = 'jumped'", "score = 1"), ("game = { score = { min = 10 } }", "score = -10")],
    ] {
        assert_eq!(repeating(rules), Ok(()));
    }
}
