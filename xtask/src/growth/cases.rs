//! The scenes and scripts whose costs are compared. A scene with more entities is larger, so that
//! their density stays the same.

use std::f64::consts::SQRT_2;

/// The kinds that get no case. A scene has only one player, and a level or a prop needs a model.
const NOT_COUNTED: [&str; 3] = ["player", "level", "prop"];

/// In radians. Turning by this between points spreads them evenly over a disc.
const GOLDEN_ANGLE: f64 = 2.399963;

/// What is timed.
pub enum Work {
    /// The mean frame of this scene.
    Scene(String),
    /// A whole run of `onigokko test`.
    Script { scene: String, script: String },
    /// The whole of a short `sim`, with its loading. The scene may include `room.toml`.
    Sim { scene: String, room: String },
    /// Turning a short run of this scene into a test, and then running that.
    ToScript(String),
}

pub struct Case {
    pub name: String,
    /// The smaller of the two counts that are compared. The larger is ten times this.
    pub few: u32,
    /// Makes the work for a count.
    pub work: Box<dyn Fn(u32) -> Work>,
}

impl Case {
    pub fn new(name: &str, few: u32, work: impl Fn(u32) -> Work + 'static) -> Self {
        Self { name: name.to_owned(), few, work: Box::new(work) }
    }
}

/// Returns the TOML tables for `count` entities or rules.
type Tables = fn(u32) -> String;

/// Scenes of things that act on each other, where a cost could grow with the number of pairs.
const MIXTURES: [(&str, Tables); 21] = [
    ("trees and as many oni", |count| scattered("pine", "", count) + &scattered("oni", "", count)),
    ("cargo cars and shy spirits", |count| {
        let spirit = "spirit = { shy = true, hover = 0.3 }";
        scattered("car", "cargo = true", count) + &on_spiral("scared", count, |_, _| spirit.into())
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
            + &on_spiral("group", count, |_, _| "socket.takes = 'key'".into())
    }),
    ("doors", |count| on_spiral("wall", count, |_, _| "hinge = { anchor = [-1, 0, 0] }".into())),
    ("platforms and oni", |count| {
        on_spiral("block", count, |x, z| format!("patrol.to = [{x}, 2, {z}]"))
            + &scattered("oni", "", count)
    }),
    ("zones and oni", |count| {
        on_spiral("zone", count, |_, _| String::new()) + &scattered("oni", "", count)
    }),
    ("a night's boards and lanterns", |count| night(count) + &scattered("board", "", count)),
    ("a night's clubs and lanterns", |count| attackers("blows.patience = 0.1", count)),
    ("a night's stompers and lanterns", |count| attackers("stomp = true", count)),
    ("a night's hurlers and lanterns", |count| attackers("hurl = true", count)),
    ("a night's shields and lanterns", |count| attackers("shield = true", count)),
    ("rules", |count| {
        let rule = |x| {
            format!("[[rule]]\nwhen = {{ entity = 'oni', pos = [{x}, 5, 0] }}\nthen.score = 1\n")
        };
        scattered("oni", "", 1) + &String::from_iter((0..count).map(rule))
    }),
];

/// A case for each of the game's `kinds`, one for each mixture, and two for scripts.
pub fn all<'a>(kinds: impl Iterator<Item = &'a str>) -> Vec<Case> {
    let mut cases = Vec::new();
    for kind in kinds.filter(|kind| !NOT_COUNTED.contains(kind)) {
        let own_kind = kind.to_owned();
        cases.push(Case::new(kind, 100, move |count| {
            let entities = on_spiral(&own_kind, count, |_, _| String::new());
            Work::Scene(floor() + &entities + &scattered("oni", "", 10))
        }));
    }
    for (name, tables) in MIXTURES {
        cases.push(Case::new(name, 100, move |count| Work::Scene(floor() + &tables(count))));
    }
    cases.push(Case::new("oni with a distance expected between them", 1000, expect_distances));
    cases.push(Case::new("expectations at a time each", 10_000, expect_at_many_times));
    cases
}

/// A script with one expectation about every pair among `count` oni.
fn expect_distances(count: u32) -> Work {
    let script = "seconds = 2\n[[expect]]\nthroughout = [0, 2]\nentity = 'oni'\nto = 'oni'\ndistance.min = 0.5";
    Work::Script { scene: floor() + &scattered("oni", "", count), script: script.into() }
}

/// A script with `count` expectations, each at a time of its own.
fn expect_at_many_times(count: u32) -> Work {
    const PER_SECOND: u32 = 900;
    let mut script = format!("seconds = {}\n", count / PER_SECOND + 1);
    for index in 0..count {
        let time = f64::from(index) / f64::from(PER_SECOND);
        script += &format!("[[expect]]\nat = {time}\nentity = 'oni'\ncount = 1\n");
    }
    Work::Script { scene: floor() + &scattered("oni", "", 1), script }
}

pub fn floor() -> String {
    "[[entity]]\nkind = 'block'\npos = [0, -1, 0]\nsize = [600, 1, 600]\n".into()
}

/// A night with this many lanterns. Its one wave comes after the frames that are measured. Its watch
/// is a practice, so that it cannot be lost and no banner blanks the boards.
fn night(lanterns: u32) -> String {
    let watch = "[[watch]]\npractice = 60\nwaves = [{ send = 'late', at = 30 }]\n";
    let late = "[[entity]]\nkind = 'oni'\nname = 'late'\ncount = 0\n";
    format!("{watch}{late}{}", on_spiral("lantern", lanterns, |_, _| String::new()))
}

/// A night with `count` lanterns, and as many oni that have `keys`.
fn attackers(keys: &str, count: u32) -> String {
    night(count) + &scattered("oni", keys, count)
}

/// The side, in metres, of a square that has 16 m² for each of `count` entities.
fn side(count: u32) -> f64 {
    4.0 * f64::from(count).sqrt()
}

/// One table that spawns `count` entities at random places in a square.
fn scattered(kind: &str, keys: &str, count: u32) -> String {
    format!(
        "[[entity]]\nkind = '{kind}'\ncount = {count}\nspread = [{0}, {0}]\n{keys}\n",
        side(count)
    )
}

/// One table for each entity. They stand on a sunflower spiral around the player, as densely as in
/// [`scattered`]. `keys` returns an entity's other keys, given its x and z.
fn on_spiral(kind: &str, count: u32, keys: impl Fn(f64, f64) -> String) -> String {
    let table = |index: u32| {
        let (sin, cos) = (f64::from(index) * GOLDEN_ANGLE).sin_cos();
        // The spiral starts four places out, to leave room for the player.
        let radius = side(index + 4) / SQRT_2 * 0.8;
        let (x, z) = (radius * sin, radius * cos);
        format!("[[entity]]\nkind = '{kind}'\npos = [{x}, 0, {z}]\n{}\n", keys(x, z))
    };
    (0..count).map(table).collect()
}
