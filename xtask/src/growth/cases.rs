//! The scenes and scripts whose costs are compared. More things get more room, at the same density.

use std::f64::consts::SQRT_2;

/// A scene has one player, and these two are nothing without a model.
const NOT_COUNTED: [&str; 3] = ["player", "level", "prop"];

pub enum Work {
    /// A mean frame of it.
    Scene(String),
    /// The whole of a test.
    Script { scene: String, script: String },
    /// The whole of a short `sim`, with its loading. The scene may include `room.toml`.
    Sim { scene: String, room: String },
    /// Turning a short run of this scene into a test, and then running that.
    ToScript(String),
}

pub struct Case {
    pub name: String,
    pub few: u32,
    pub work: Box<dyn Fn(u32) -> Work>,
}

/// Makes `count` entities or rules.
type Tables = fn(u32) -> String;

const MIXTURES: [(&str, Tables); 21] = [
    ("trees and as many oni", |count| scattered("pine", "", count) + &scattered("oni", "", count)),
    ("cargo cars and shy spirits", |count| {
        let spirit = "spirit = { shy = true, hover = 0.3 }";
        scattered("car", "cargo = true", count) + &each("scared", count, |_, _| spirit.into())
    }),
    ("cargo cars and wanderers", |count| {
        scattered("car", "cargo = true", count) + &scattered("walker", "", count)
    }),
    ("cargo cars and offering boxes", |count| {
        scattered("car", "cargo = true", count) + &scattered("offering_box", "", count)
    }),
    ("cars and oni", |count| scattered("car", "", count) + &scattered("oni", "", count)),
    ("wanderers and oni", |count| scattered("walker", "", count) + &scattered("oni", "", count)),
    ("chasers in one pen", |count| scattered("chaser", "", count)),
    ("lanterns and oni", |count| scattered("lantern", "", count) + &scattered("oni", "", count)),
    ("loose blocks", |count| scattered("block", "body = 'dynamic'", count)),
    ("loose blocks and oni", |count| {
        scattered("block", "body = 'dynamic'", count) + &scattered("oni", "", count)
    }),
    ("things to grab", |count| scattered("block", "grab = true\nsize = [0.1, 0.1, 0.1]", count)),
    ("sockets and things to grab", |count| {
        scattered("block", "name = 'key'\ngrab = true\nsize = [0.1, 0.1, 0.1]", count)
            + &each("group", count, |_, _| "socket.takes = 'key'".into())
    }),
    ("doors", |count| each("wall", count, |_, _| "hinge = { anchor = [-1, 0, 0] }".into())),
    ("platforms and oni", |count| {
        each("block", count, |x, z| format!("patrol.to = [{x}, 2, {z}]"))
            + &scattered("oni", "", count)
    }),
    ("zones and oni", |count| {
        each("zone", count, |_, _| String::new()) + &scattered("oni", "", count)
    }),
    ("a night's boards and lanterns", |count| night(count) + &scattered("board", "", count)),
    ("a night's clubs and lanterns", |count| attackers("blows.patience = 0.1", count)),
    ("a night's stompers and lanterns", |count| attackers("stomp = true", count)),
    ("a night's hurlers and lanterns", |count| attackers("hurl = true", count)),
    ("a night's shields and lanterns", |count| attackers("shield = true", count)),
    ("rules", |count| {
        let rule = |it| {
            format!("[[rule]]\nwhen = {{ entity = 'oni', pos = [{it}, 5, 0] }}\nthen.score = 1\n")
        };
        scattered("oni", "", 1) + &String::from_iter((0..count).map(rule))
    }),
];

pub fn all<'a>(kinds: impl Iterator<Item = &'a str>) -> Vec<Case> {
    let scene = |name: &str, tables: Box<dyn Fn(u32) -> String>| Case {
        name: name.to_owned(),
        few: 100,
        work: Box::new(move |count| Work::Scene(floor() + &tables(count))),
    };
    let among_oni = |kind: &str| {
        let own = kind.to_owned();
        let tables =
            move |count| each(&own, count, |_, _| String::new()) + &scattered("oni", "", 10);
        scene(kind, Box::new(tables))
    };
    let mut all = Vec::from_iter(kinds.filter(|it| !NOT_COUNTED.contains(it)).map(among_oni));
    all.extend(MIXTURES.map(|(name, tables)| scene(name, Box::new(tables))));

    let script = |name: &str, few, work: fn(u32) -> Work| Case {
        name: name.into(),
        few,
        work: Box::new(work),
    };
    all.push(script("oni with a distance expected between them", 1000, |count| Work::Script {
        scene: floor() + &scattered("oni", "", count),
        script: "seconds = 2\n[[expect]]\nthroughout = [0, 2]\nentity = 'oni'\nto = 'oni'\ndistance.min = 0.5".into(),
    }));
    all.push(script("expectations at a time each", 10_000, |count| {
        let expect =
            |it| format!("[[expect]]\nat = {}\nentity = 'oni'\ncount = 1\n", f64::from(it) / 900.0);
        let script =
            format!("seconds = {}\n", count / 900 + 1) + &String::from_iter((0..count).map(expect));
        Work::Script { scene: floor() + &scattered("oni", "", 1), script }
    }));
    all
}

pub fn floor() -> String {
    "[[entity]]\nkind = 'block'\npos = [0, -1, 0]\nsize = [600, 1, 600]\n".into()
}

/// A watch with so many lanterns, whose own oni comes too late to count. It is a practice, so that it
/// cannot be lost and no banner blanks the boards.
fn night(lanterns: u32) -> String {
    let watch = "[[watch]]\npractice = 60\nwaves = [{ send = 'late', at = 30 }]\n";
    let late = "[[entity]]\nkind = 'oni'\nname = 'late'\ncount = 0\n";
    format!("{watch}{late}{}", each("lantern", lanterns, |_, _| String::new()))
}

fn attackers(keys: &str, count: u32) -> String {
    night(count) + &scattered("oni", keys, count)
}

/// The side of a square that has 16 m² for each.
fn side(count: u32) -> f64 {
    4.0 * f64::from(count).sqrt()
}

/// By one spawner.
fn scattered(kind: &str, keys: &str, count: u32) -> String {
    format!(
        "[[entity]]\nkind = '{kind}'\ncount = {count}\nspread = [{0}, {0}]\n{keys}\n",
        side(count)
    )
}

/// A table for each, on a spiral round the player that covers as much as [`scattered`] does.
fn each(kind: &str, count: u32, keys: impl Fn(f64, f64) -> String) -> String {
    let table = |index: u32| {
        let (sin, cos) = (f64::from(index) * 2.399963).sin_cos();
        let radius = side(index + 4) / SQRT_2 * 0.8;
        let (x, z) = (radius * sin, radius * cos);
        format!("[[entity]]\nkind = '{kind}'\npos = [{x}, 0, {z}]\n{}\n", keys(x, z))
    };
    (0..count).map(table).collect()
}
