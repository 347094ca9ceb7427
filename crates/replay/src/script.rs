//! Scripts: timed inputs, each of which holds until it is set again.

use std::iter::Peekable;
use std::mem;
use std::vec;

use glam::{Quat, Vec3};
use onigokko_document::{Error, Fault, Table, Value};
use onigokko_sim::scene::FARTHEST;
use onigokko_sim::{Comfort, Command, Hand, Input, Movement, Pose, TICKS_PER_SECOND, Turning};

const VERSION: u64 = 1;
/// A day.
pub const LONGEST_RUN_SECONDS: f64 = 86_400.0;
const FASTEST_HAND: f32 = 10_000.0;

#[derive(Debug, Clone, Default)]
pub struct Script {
    /// A built-in name, or a path relative to the script.
    pub scene: Option<String>,
    pub seed: Option<u64>,
    /// The length of the run.
    pub ticks: Option<u64>,
    /// The whole input from each tick at which it changes, in order.
    changes: Vec<(u64, Input)>,
}

impl Script {
    /// Reads a script file's bytes. `name` is what errors call it.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        onigokko_document::read(name, bytes, |table| {
            table.version(VERSION)?;
            // Expectations belong to whoever judges the run; they do not change it.
            table.get("expect");
            Ok(Self {
                scene: table.optional("scene", Value::text)?.map(str::to_owned),
                seed: table.optional("seed", |value| value.whole(0..=u64::MAX))?,
                ticks: table.optional("seconds", tick_of)?,
                changes: table.optional("input", read_changes)?.unwrap_or_default(),
            })
        })
    }

    /// The tick of the last input.
    pub fn last_change(&self) -> Option<u64> {
        self.changes.last().map(|&(tick, _)| tick)
    }

    pub fn play(self) -> Playback {
        Playback { changes: self.changes.into_iter().peekable(), current: Input::default() }
    }
}

/// A script being played.
pub struct Playback {
    changes: Peekable<vec::IntoIter<(u64, Input)>>,
    current: Input,
}

impl Playback {
    /// The input for the step that starts at `tick`. Ticks must be asked for in order.
    pub fn input(&mut self, tick: u64) -> &Input {
        let (mut commands, mut interrupted) = (Vec::new(), false);
        while let Some((_, mut change)) = self.changes.next_if(|&(at, _)| at <= tick) {
            commands.append(&mut change.commands);
            interrupted |= change.interrupted;
            self.current = change;
        }
        (self.current.commands, self.current.interrupted) = (commands, interrupted);
        &self.current
    }
}

fn tick_of(value: Value<'_>) -> Result<u64, Fault> {
    Ok((value.precise(0.0..=LONGEST_RUN_SECONDS)? * f64::from(TICKS_PER_SECOND)).round() as u64)
}

fn read_changes(list: Value<'_>) -> Result<Vec<(u64, Input)>, Fault> {
    let mut timed = Vec::new();
    for value in list.items() {
        timed.push((value.field("at").map_or(Ok(0), tick_of)?, value));
    }
    timed.sort_by_key(|&(tick, _)| tick);

    let (mut input, mut comfort) = (Input::default(), Comfort::default());
    let mut changes = Vec::with_capacity(timed.len());
    for (tick, value) in timed {
        value.table(|table| apply(table, &mut input, &mut comfort))?;
        let commands = mem::take(&mut input.commands);
        changes.push((tick, Input { commands, ..input.clone() }));
    }
    Ok(changes)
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
    if table.optional("recentre", Value::flag)? == Some(true) {
        input.commands.push(Command::Recentre);
    }
    Ok(())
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
        rot if (rot.length() - 1.0).abs() < 1e-6 => Ok(Pose { pos, rot }),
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

    fn inputs(text: &str, ticks: u64) -> Vec<Input> {
        let mut playback = Script::parse("a.toml", text.as_bytes()).unwrap().play();
        (0..ticks).map(|tick| playback.input(tick).clone()).collect()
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
        ] {
            let message = Script::parse("a.toml", text.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
