//! Scripts: timed inputs, each of which holds until it is set again, and what is expected of them.

mod expect;
mod game;
mod input;
mod write;

use std::sync::Arc;

pub use expect::{Bounds, Check, Expectation, When};
pub use game::GameCheck;
use onigokko_document::{Error, Fault, LongList, Table, Value};
use onigokko_sim::scene::{Measured, Measurements};
use onigokko_sim::{Scene, TICKS_PER_SECOND};
pub use write::{Layout, ScriptWriter};

use crate::Inputs;

const VERSION: u64 = 1;
/// A day.
pub const LONGEST_RUN_SECONDS: f64 = 86_400.0;
/// Those of its top level that no scene has.
pub const OWN_KEYS: [&str; 8] =
    ["scene", "scene_text", "start", "seconds", "seed", "measurements", "input", "expect"];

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
    /// The scene itself, where the script holds it.
    pub text: Option<String>,
    /// These stand in for model files.
    pub measurements: Vec<Measured>,
}

/// Loads a scene that an input switches to.
pub type Reload<'a> = &'a mut dyn FnMut(&SceneChoice) -> Result<Arc<Scene>, String>;

impl Script {
    /// Reads a script file's bytes. `name` is what errors call it.
    pub fn parse(name: &str, bytes: &[u8], reload: Reload<'_>) -> Result<Self, Error> {
        let file = LongList::open(name, bytes, "input")?;
        let script = file.read(|table| {
            table.refuse_empty()?;
            table.version(VERSION)?;
            if let Some(entity) = table.peek("entity") {
                return Err(entity.fault("`entity` is at the top level of a script").help(
                    "put `[[expect]]` above an expectation; a scene goes in a file of its own",
                ));
            }
            let ticks = table.optional("seconds", tick_of)?;
            let expectation = |value: Value<'_>| expect::read(value, file.line(value), ticks);
            let script = Self {
                scene: scene_choice(table)?,
                start: table.optional("start", Value::text)?.map(str::to_owned),
                seed: table.optional("seed", |value| value.whole(0..=u64::MAX))?,
                inputs: Inputs::default(),
                expectations: table
                    .optional("expect", |list| list.items().map(expectation).collect())?
                    .unwrap_or_default(),
                ticks,
            };
            match table.get("start").filter(|_| script.scene.is_some() || script.seed.is_some()) {
                Some(start) => Err(start
                    .fault("`start` gives both the scene and the seed")
                    .help("remove `scene` and `seed`, or else `start`")),
                None => Ok(script),
            }
        })?;
        Ok(Self { inputs: input::read_all(&file, reload)?, ..script })
    }

    /// Its `seconds`; else 10 s after `first_tick`, or as long as its inputs and expectations need.
    pub fn last_tick(&self, first_tick: u64) -> u64 {
        let second = u64::from(TICKS_PER_SECOND);
        let expected = self
            .expectations
            .iter()
            .flatten()
            .map(|expectation| *expectation.when.ticks(0..=0).end());
        self.ticks.unwrap_or_else(|| {
            expected
                .chain(self.inputs.last_change().map(|last| last + second))
                .fold(first_tick + 10 * second, u64::max)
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
    let text = table.optional("scene_text", Value::text)?.map(str::to_owned);
    match (table.optional("scene", Value::text)?, text) {
        (None, None) => table.get("measurements").map_or(Ok(None), |value| {
            Err(value.fault("`measurements` does nothing here").help("add `scene`"))
        }),
        (Some(_), Some(_)) => Err(table
            .fault("`scene` and `scene_text` both give the scene")
            .help("keep one of them")),
        (scene, text) => Ok(Some(SceneChoice {
            scene: scene.unwrap_or("scene_text").to_owned(),
            text,
            measurements,
        })),
    }
}

fn tick_of(value: Value<'_>) -> Result<u64, Fault> {
    value.precise(0.0..=LONGEST_RUN_SECONDS).map(onigokko_sim::tick_at)
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3, vec2};
    use onigokko_sim::Input;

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
            ("", "this file is empty"),
            ("scene = 'oni'\nentity = 'oni'\ncount = 7", "put `[[expect]]` above"),
            ("scene = 'oni'\nstart = 'a.onirec'", "gives both"),
            ("measurements = []", "does nothing here"),
            ("expect = [{ event = 'hit', count = { min = 0 } }]", "allows anything"),
            ("expect = [{ event = 'hit', count = { min = 3, max = 2 } }]", "allows nothing"),
            ("expect = [{ entity = 'a', yaw = 0, within = 180 }]", "allows any"),
            ("expect = [{ picture = 'a.png', within = 1 }]", "allows any"),
            ("expect = [{ picture = 'a.png', entity = 'a', yaw = 0, within = 0.5 }]", "of its own"),
            ("expect = [{ entity = 'a', game = { score = 0 } }]", "`entity` does nothing"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
