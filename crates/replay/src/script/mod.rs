//! Scripts: timed inputs, each of which holds until it is set again, and what is expected of them.

mod expect;
mod game;
mod write;

use std::mem;
use std::sync::Arc;

pub use expect::{Bounds, Check, Expectation, When};
pub use game::GameCheck;
use glam::{Quat, Vec3};
use onigokko_document::{Error, Fault, Table, Value};
use onigokko_sim::night::Difficulty;
use onigokko_sim::scene::{FARTHEST, Measured, Measurements};
use onigokko_sim::{
    Comfort, Command, Fresh, Hand, Input, Movement, Pose, Scene, TICKS_PER_SECOND, Turning,
};
pub use write::from_recording;

use crate::Inputs;

const VERSION: u64 = 1;
/// A day.
pub const LONGEST_RUN_SECONDS: f64 = 86_400.0;
const FASTEST_HAND: f32 = 10_000.0;

#[derive(Debug, Clone, Default)]
pub struct Script {
    pub scene: Option<SceneChoice>,
    /// A recording, relative to the script, whose beginning stands in for the scene and the seed.
    pub start: Option<String>,
    pub seed: Option<u64>,
    pub inputs: Inputs,
    /// The checks of each `[[expect]]`, never none.
    pub expectations: Vec<Vec<Expectation>>,
    ticks: Option<u64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SceneChoice {
    /// A built-in name, or a path relative to the script.
    pub scene: String,
    /// These stand in for model files.
    pub measurements: Vec<Measured>,
}

/// Loads a scene that an input switches to.
pub type Reload<'a> = &'a mut dyn FnMut(&SceneChoice) -> Result<Arc<Scene>, String>;

impl Script {
    /// Reads a script file's bytes. `name` is what errors call it.
    pub fn parse(name: &str, bytes: &[u8], reload: Reload<'_>) -> Result<Self, Error> {
        let line_ends: Vec<_> =
            onigokko_document::text(name, bytes)?.match_indices('\n').map(|(at, _)| at).collect();
        onigokko_document::read(name, bytes, |table| {
            table.version(VERSION)?;
            let ticks = table.optional("seconds", tick_of)?;
            let expectation = |value: Value<'_>| {
                expect::read(
                    value,
                    line_ends.partition_point(|&end| end < value.offset()) + 1,
                    ticks,
                )
            };
            Ok(Self {
                scene: scene_choice(table)?,
                start: table.optional("start", Value::text)?.map(str::to_owned),
                seed: table.optional("seed", |value| value.whole(0..=u64::MAX))?,
                inputs: table
                    .optional("input", |list| read_inputs(list, reload))?
                    .unwrap_or_default(),
                expectations: table
                    .optional("expect", |list| list.items().map(expectation).collect())?
                    .unwrap_or_default(),
                ticks,
            })
        })
    }

    /// Its `seconds`; else 10 s, or as long as its inputs and expectations need.
    pub fn last_tick(&self) -> u64 {
        let second = u64::from(TICKS_PER_SECOND);
        let expected = self
            .expectations
            .iter()
            .flatten()
            .map(|expectation| *expectation.when.ticks(0..=0).end());
        self.ticks.unwrap_or_else(|| {
            expected
                .chain(self.inputs.last_change().map(|last| last + second))
                .fold(10 * second, u64::max)
        })
    }
}

fn scene_choice(table: &mut Table<'_>) -> Result<Option<SceneChoice>, Fault> {
    let measured = |table: &mut Table<'_>| {
        let mut corner = |key| table.require(key)?.vec3(-1e12..=1e12);
        let (bounds, name) =
            ([corner("min")?, corner("max")?], table.require("name")?.text()?.to_owned());
        let model = table.optional("model", Value::text)?.map(str::to_owned);
        Ok(Measured {
            kind: table.require("kind")?.text()?.to_lowercase(),
            model,
            measurements: Measurements { name, bounds },
        })
    };
    let measurements = table
        .optional("measurements", |list| list.items().map(|item| item.table(measured)).collect())?
        .unwrap_or_default();
    Ok(table
        .optional("scene", Value::text)?
        .map(|scene| SceneChoice { scene: scene.to_owned(), measurements }))
}

fn tick_of(value: Value<'_>) -> Result<u64, Fault> {
    value.precise(0.0..=LONGEST_RUN_SECONDS).map(onigokko_sim::tick_at)
}

fn read_inputs(list: Value<'_>, reload: Reload<'_>) -> Result<Inputs, Fault> {
    let mut timed = Vec::new();
    for value in list.items() {
        timed.push((value.field("at").map_or(Ok(0), tick_of)?, value));
    }
    timed.sort_by_key(|&(tick, _)| tick);

    let (mut input, mut comfort) = (Input::default(), Comfort::default());
    let mut inputs = Inputs::default();
    for (tick, value) in timed {
        value.table(|table| {
            if let Some(choice) = scene_choice(table)? {
                input
                    .commands
                    .push(Command::Load(reload(&choice).map_err(|cause| table.fault(cause))?));
            }
            apply(table, &mut input, &mut comfort)
        })?;
        let commands = mem::take(&mut input.commands);
        inputs.push(tick, Input { commands, ..input.clone() });
    }
    Ok(inputs)
}

fn apply(table: &mut Table<'_>, input: &mut Input, comfort: &mut Comfort) -> Result<(), Fault> {
    table.get("at");
    table.update("head", &mut input.head, |value| {
        value.table(|table| pose(table, Input::STANDING_HEAD.pos))
    })?;
    table.update("tracked", &mut input.tracked, Value::flag)?;
    table.update("left", &mut input.left, |value| hand(value, -0.2))?;
    table.update("right", &mut input.right, |value| hand(value, 0.2))?;

    let controls = &mut input.controls;
    table.update("drive", &mut controls.drive, |value| value.vec2(-1.0..=1.0))?;
    table.update("walk", &mut controls.walk, |value| value.vec2(-1.0..=1.0))?;
    table.update("turn", &mut controls.turn, |value| value.number(-1.0..=1.0))?;
    table.update("jump", &mut controls.buttons.jump, Value::flag)?;
    table.update("attack", &mut controls.buttons.attack, Value::flag)?;
    table.update("throw", &mut controls.buttons.throw, Value::flag)?;
    table.update("recall", &mut controls.buttons.recall, Value::flag)?;
    table.update("aim", &mut input.aim_with_head, |value| {
        value.choice(&[("head", true), ("hand", false)])
    })?;
    table.update("pointing", &mut input.pointing, Value::flag)?;
    input.interrupted = table.optional("interrupted", Value::flag)?.unwrap_or(false);

    let before = *comfort;
    let turnings = [("snap", Turning::Snap), ("smooth", Turning::Smooth)];
    let movements = [("walk", Movement::Walk), ("teleport", Movement::Teleport)];
    table.update("turning", &mut comfort.turning, |value| value.choice(&turnings))?;
    table.update("movement", &mut comfort.movement, |value| value.choice(&movements))?;
    table.update("vignette", &mut comfort.vignette, Value::flag)?;
    if *comfort != before {
        input.commands.push(Command::Comfort(*comfort));
    }
    input.commands.extend(table.optional("aim_help", Value::flag)?.map(Command::AimHelp));
    input.commands.extend(table.optional("begin", |value| value.table(fresh))?.map(Command::Begin));
    if table.optional("recentre", Value::flag)? == Some(true) {
        input.commands.push(Command::Recentre);
    }
    Ok(())
}

fn fresh(table: &mut Table<'_>) -> Result<Fresh, Fault> {
    let mut fresh = Fresh::default();
    table.update("seed", &mut fresh.seed, |value| value.whole(0..=u64::MAX))?;
    table.update("difficulty", &mut fresh.difficulty, |value| value.choice(&Difficulty::NAMED))?;
    table.update("endless", &mut fresh.endless, Value::flag)?;
    Ok(fresh)
}

fn hand(value: Value<'_>, side: f32) -> Result<Option<Hand>, Fault> {
    if value.as_flag() == Some(false) {
        return Ok(None);
    }
    value.table(|table| {
        let velocity =
            table.optional("velocity", |value| value.vec3(-FASTEST_HAND..=FASTEST_HAND))?;
        Ok(Some(Hand {
            pose: pose(table, Vec3::new(side, 1.3, -0.3))?,
            velocity: velocity.unwrap_or_default(),
        }))
    })
}

fn pose(table: &mut Table<'_>, default_pos: Vec3) -> Result<Pose, Fault> {
    let pos =
        table.optional("pos", |value| value.vec3(-FARTHEST..=FARTHEST))?.unwrap_or(default_pos);
    let mut angle = |key| table.optional(key, |value| value.number(-3600.0..=3600.0));
    let angles = [angle("yaw")?, angle("pitch")?, angle("roll")?];
    let Some(value) = table.get("quat") else {
        let [yaw, pitch, roll] = angles.map(|degrees| degrees.unwrap_or(0.0).to_radians());
        return Ok(Pose { pos, rot: Pose::new(pos, yaw, pitch).rot * Quat::from_rotation_z(roll) });
    };
    if angles.iter().any(Option::is_some) {
        return Err(value
            .fault("`quat` and angles both give the rotation")
            .help("keep one of them"));
    }
    match Quat::from_array(value.numbers(-2.0..=2.0)?) {
        // A unit quaternion keeps its exact bits, so that a script can repeat a recorded pose.
        rot if (rot.length() - 1.0).abs() < 1e-4 => Ok(Pose { pos, rot }),
        rot if rot.length() > 0.1 => Ok(Pose { pos, rot: rot.normalize() }),
        _ => Err(value
            .fault("`quat` is not a rotation")
            .help("write [x, y, z, w]; no rotation is [0, 0, 0, 1]")),
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;

    fn parse(text: &str) -> Result<Script, Error> {
        Script::parse("a.toml", text.as_bytes(), &mut |_| Err("no such scene".into()))
    }

    fn inputs(text: &str, ticks: u64) -> Vec<Input> {
        let script = parse(text).unwrap();
        (0..ticks).map(|tick| script.inputs.at(tick)).collect()
    }

    #[test]
    fn a_value_holds_from_its_tick_until_it_is_set_again_whatever_the_file_order() {
        let text = "input = [{ at = 1, drive = [0, 0] }, { at = 0.35, drive = [-1, 1] }, { at = 0.5, jump = true }]";
        let drives: Vec<_> = inputs(text, 100).iter().map(|input| input.controls.drive).collect();
        // 0.35 × 90 is just under 31.5 in doubles, which is how other programs will work it out.
        assert_eq!(drives[..31], [Vec2::ZERO; 31]);
        assert_eq!(drives[31..90], [vec2(-1.0, 1.0); 59]);
        assert_eq!(drives[90..], [Vec2::ZERO; 10]);
    }

    #[test]
    fn commands_and_interruptions_happen_once() {
        let played =
            inputs("input = [{ turning = 'smooth', interrupted = true }, { recentre = true }]", 2);
        assert_eq!((played[0].commands.len(), played[0].interrupted), (2, true));
        assert_eq!(played[1], Input::default());
    }

    #[test]
    fn a_quaternion_says_the_same_as_angles_and_a_hand_can_be_taken_away() {
        let text = "input = [{ right = { yaw = 90 } }, { at = 0.01, right = { quat = [0, 1, 0, 1] } }, { at = 0.02, right = false }]";
        let played = inputs(text, 3);
        for input in &played[..2] {
            assert!(input.right.unwrap().pose.forward().abs_diff_eq(Vec3::NEG_X, 1e-6));
        }
        assert_eq!(played[2].right, None);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("[[input]]\ndriv = [0, 1]", "a.toml:2:1: unknown key `driv`"),
            ("[[input]]\ndrive = [0, 2]", "from -1 to 1"),
            ("[[input]]\nat = -1", "`at` cannot be -1"),
            ("[[input]]\nhead = { quat = [0, 0, 0, 0] }", "not a rotation"),
            ("[[input]]\nhead = { quat = [0, 0, 0, 1], yaw = 3 }", "keep one"),
            ("seconds = inf", "finite"),
            ("version = 2", "newer"),
            ("[[input]]\nscene = 'gone'", "a.toml:1:1: no such scene"),
            ("[[expect]]\nentity = 'car'", "checks nothing"),
            ("[[expect]]\nentity = 'car'\npso = [0, 0, 0]", "did you mean `pos`?"),
            ("[[expect]]\nstate = 'walk'", "add `entity`"),
            ("[[expect]]\nevent = 'hits'", "did you mean `hit`?"),
            ("seconds = 1\n[[expect]]\nevent = 'hit'\nat = 2", "after the end of the run"),
            ("[[expect]]\nevent = 'hit'\nbetween = [2, 1]", "not a span"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
