//! Scenes with thousands of named things, whose cost is in loading and matching names.
//!
//! None has thousands of loose bodies, whose time in rapier would hide the cost that is measured.

use super::cases::{Case, Work, floor};

pub fn all() -> Vec<Case> {
    vec![
        Case::new("loading rules that each name a thing", 1000, |count| {
            sim(things(count, "") + &numbered(count, |number| rule(number, "after = 0.1", false)))
        }),
        Case::new("loading rules that repeat on events", 1000, |count| {
            let when = |number| format!("event = 'entered', entity = 'thing{number}'");
            sim(zones(count) + &numbered(count, |number| rule(number, &when(number), true)))
        }),
        Case::new("loading rules that repeat on counts", 1000, |count| {
            let when = |number| format!("entity = 'thing{number}', count = 1");
            sim(things(count, "") + &numbered(count, |number| rule(number, &when(number), true)))
        }),
        Case::new("loading rules that fire each other", 1000, |count| {
            let when = |number| match number {
                0 => "after = 0.1".to_owned(),
                _ => format!("event = 'fired', rule = 'rule{}'", number - 1),
            };
            sim(things(count, "") + &numbered(count, |number| rule(number, &when(number), false)))
        }),
        Case::new("loading includes", 1000, |count| {
            let include = |number| {
                format!(
                    "{{ file = 'room.toml', name = 'room{number}', pos = {} }},\n",
                    place(number)
                )
            };
            let scene = format!("include = [\n{}]\n{}", numbered(count, include), floor());
            let room = "entity = [{ kind = 'block', name = 'door' }]
                rule = [{ when = { entity = 'door', count = 0 }, then = { remove = 'block' } }]";
            Work::Sim { scene, room: room.into() }
        }),
        Case::new("loading sockets", 1000, |count| {
            let socket = |number| {
                format!(
                    "[[entity]]\nkind = 'group'\npos = {}\nsocket.takes = 'thing{number}'\n",
                    place(number)
                )
            };
            sim(things(count, "grab = true\ncount = 0") + &numbered(count, socket))
        }),
        Case::new("names in --to-script", 1000, |count| {
            let named_rule =
                |number| format!("[[rule]]\nname = 'rule{number}'\nwhen.after = 0.1\n");
            Work::ToScript(zones(count) + &numbered(count, named_rule))
        }),
        Case::new("loose bodies spawned on one spot", 100, |count| {
            spawned("block", "body = 'dynamic'", count)
        }),
        Case::new("oni spawned on one spot", 100, |count| spawned("oni", "", count)),
    ]
}

fn sim(scene: String) -> Work {
    Work::Sim { scene, room: String::new() }
}

/// Joins the text that `table` returns for each number below `count`.
fn numbered(count: u32, table: impl Fn(u32) -> String) -> String {
    (0..count).map(table).collect()
}

/// The position of the entity with this number, as a TOML array. Entities stand 2 m apart in rows of
/// 100, and the first row starts 2 m to the player's right.
fn place(number: u32) -> String {
    let (row, column) = (number / 100, number % 100);
    format!("[{}, 0, {}]", 2 + column * 2, row * 2)
}

/// A floor, and `count` named blocks that have `keys`.
fn things(count: u32, keys: &str) -> String {
    named_entities("block", count, keys)
}

/// A floor, and `count` named zones. Zones report events and appear in traces, but have no body.
fn zones(count: u32) -> String {
    named_entities("zone", count, "")
}

/// A floor, and entities that are called `thing0`, `thing1` and so on.
fn named_entities(kind: &str, count: u32, keys: &str) -> String {
    let thing = |number| {
        let pos = place(number);
        format!(
            "[[entity]]\nkind = '{kind}'\nname = 'thing{number}'\npos = {pos}\nsize = [0.2, 0.2, 0.2]\n{keys}\n"
        )
    };
    floor() + &numbered(count, thing)
}

/// A rule that removes the thing with its own number.
fn rule(number: u32, when: &str, repeats: bool) -> String {
    format!(
        "[[rule]]\nname = 'rule{number}'\nwhen = {{ {when} }}\nrepeat = {repeats}\nthen.remove = 'thing{number}'\n"
    )
}

/// A scene whose one rule spawns `count` entities on the same spot.
fn spawned(kind: &str, keys: &str, count: u32) -> Work {
    let entity = format!("[[entity]]\nkind = '{kind}'\nname = 'it'\ncount = 0\n{keys}\n");
    let action = format!("spawn = 'it', count = {count}, pos = [0, 0, -50]");
    sim(format!("{}{entity}[[rule]]\nwhen.after = 0\nthen = {{ {action} }}\n", floor()))
}
