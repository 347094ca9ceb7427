//! Scenes with thousands of named things, whose cost is in loading and matching names.

use super::cases::{Case, Work, floor};

pub fn all() -> Vec<Case> {
    let case = |name: &str, few, work: fn(u32) -> Work| Case {
        name: name.into(),
        few,
        work: Box::new(work),
    };
    vec![
        case("loading rules that each name a thing", 1000, |count| {
            sim(things(count, "") + &each(count, |it| rule(it, "after = 0.1", false)))
        }),
        case("loading rules that repeat on events", 1000, |count| {
            let when = |it| format!("event = 'grabbed', entity = 'thing{it}'");
            sim(things(count, "grab = true") + &each(count, |it| rule(it, &when(it), true)))
        }),
        case("loading rules that repeat on counts", 1000, |count| {
            let when = |it| format!("entity = 'thing{it}', count = 1");
            sim(things(count, "") + &each(count, |it| rule(it, &when(it), true)))
        }),
        case("loading rules that fire each other", 1000, |count| {
            let when = |it| match it {
                0 => "after = 0.1".to_owned(),
                _ => format!("event = 'fired', rule = 'rule{}'", it - 1),
            };
            sim(things(count, "") + &each(count, |it| rule(it, &when(it), false)))
        }),
        case("loading includes", 1000, |count| {
            let include =
                |it| format!("{{ file = 'room.toml', name = 'room{it}', pos = {} }},\n", place(it));
            // The limit counts the scene's own file too.
            let scene = format!("include = [\n{}]\n{}", each(count - 1, include), floor());
            let room = "entity = [{ kind = 'block', name = 'door' }]
                rule = [{ when = { entity = 'door', count = 0 }, then = { remove = 'block' } }]";
            Work::Sim { scene, room: room.into() }
        }),
        case("loading sockets", 1000, |count| {
            let socket = |it| {
                format!(
                    "[[entity]]\nkind = 'group'\npos = {}\nsocket.takes = 'thing{it}'\n",
                    place(it)
                )
            };
            sim(things(count, "grab = true") + &each(count, socket))
        }),
        case("names in --to-script", 1000, |count| {
            let named_rule = |it| format!("[[rule]]\nname = 'rule{it}'\nwhen.after = 0.1\n");
            Work::ToScript(things(count, "body = 'dynamic'") + &each(count, named_rule))
        }),
        case("loose bodies spawned on one spot", 100, |count| {
            spawned("block", "body = 'dynamic'", count)
        }),
        case("oni spawned on one spot", 100, |count| spawned("oni", "", count)),
    ]
}

fn sim(scene: String) -> Work {
    Work::Sim { scene, room: String::new() }
}

fn each(count: u32, table: impl Fn(u32) -> String) -> String {
    (0..count).map(table).collect()
}

/// On a grid that starts beside the player.
fn place(number: u32) -> String {
    format!("[{}, 0, {}]", 2 + number % 100 * 2, number / 100 * 2)
}

/// A floor, and blocks that are called `thing0`, `thing1` and so on.
fn things(count: u32, keys: &str) -> String {
    let thing = |number| {
        let pos = place(number);
        format!(
            "[[entity]]\nkind = 'block'\nname = 'thing{number}'\npos = {pos}\nsize = [0.2, 0.2, 0.2]\n{keys}\n"
        )
    };
    floor() + &each(count, thing)
}

/// A rule that removes the thing with its own number.
fn rule(number: u32, when: &str, repeats: bool) -> String {
    format!(
        "[[rule]]\nname = 'rule{number}'\nwhen = {{ {when} }}\nrepeat = {repeats}\nthen.remove = 'thing{number}'\n"
    )
}

fn spawned(kind: &str, keys: &str, count: u32) -> Work {
    let entity = format!("[[entity]]\nkind = '{kind}'\nname = 'it'\ncount = 0\n{keys}\n");
    let action = format!("spawn = 'it', count = {count}, pos = [0, 0, -50]");
    sim(format!("{}{entity}[[rule]]\nwhen.after = 0\nthen = {{ {action} }}\n", floor()))
}
