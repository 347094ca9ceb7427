//! Scripts: timed inputs, each of which holds until it is set again, and what is expected of them.

mod expect;
mod input;
mod lockstep;
mod migration;
mod outcome;
mod scene;
mod setting;
mod write;

pub(crate) use expect::Expectation;
pub use lockstep::{Lockstep, Request};
use onigokko_document::{Error, Fault, LongList, Value};
use onigokko_world::{
    Command, Difficulty, Input, NewGame, Registry, Sim, TICKS_PER_SECOND, read_tick,
};
pub use scene::{ModelFile, Reload, SceneChoice};
pub(crate) use setting::{Changes, Setting};
pub use write::{ScriptWriter, changed_keys};

use crate::Inputs;

const VERSION: u64 = 1;
/// The keys of its top level that no scene has.
pub const OWN_KEYS: [&str; 12] = [
    "scene",
    "scene_text",
    "start",
    "start_at",
    "seconds",
    "seed",
    "measurements",
    "models",
    "difficulty",
    "bot",
    "input",
    "expect",
];
/// A game that the bot has neither won nor lost by then never will end.
const LONGEST_GAME_SECONDS: u64 = 3600;

/// A script file, read and checked.
#[derive(Debug, Clone, Default)]
pub struct Script {
    /// What it starts in.
    pub scene: Option<SceneChoice>,
    /// A recording, relative to the script, whose beginning stands in for the seed, and for the scene
    /// unless the script names one.
    pub start: Option<String>,
    /// The inputs of that recording are played up to this tick, before the script's own run begins.
    pub start_at: Option<u64>,
    /// Its first input that comes too late to be played, as an error.
    pub late_input: Option<Error>,
    /// Of all chance in the world.
    pub seed: Option<u64>,
    /// That of its game.
    pub difficulty: Option<Difficulty>,
    /// Which of the game's stages it starts at.
    pub stage: Option<u32>,
    /// The bot plays it, and never does what this may name.
    pub bot: Option<Option<String>>,
    /// What it gives each tick.
    pub inputs: Inputs,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) ticks: Option<u64>,
}

impl Script {
    /// Whether it has any `[[expect]]`.
    pub fn expects_anything(&self) -> bool {
        !self.expectations.is_empty()
    }

    /// Reads a script file's bytes for a game. `name` is what errors call it.
    pub fn parse_with(
        name: &str,
        bytes: &[u8],
        reload: Reload<'_>,
        game: &Registry,
    ) -> Result<Self, Error> {
        let file = LongList::open(name, bytes, "input")?;
        let mut script = file.read(|table| {
            table.refuse_empty()?;
            table.version(VERSION)?;
            if let Some(entity) = table.peek("entity") {
                return Err(entity.fault("`entity` is at the top level of a script").help(
                    "put `[[expect]]` above an expectation; a scene goes in a file of its own",
                ));
            }
            let ticks = table.optional("seconds", read_tick)?;
            let expected = table.get("expect").into_iter().flat_map(Value::items);
            let read = |value| expect::read(value, file.line(value), ticks, game);
            let script = Self {
                scene: SceneChoice::read(table)?,
                start: table.optional("start", Value::text)?.map(str::to_owned),
                start_at: table.optional("start_at", read_tick)?,
                late_input: None,
                seed: table.optional("seed", |value| value.whole(0..=u64::MAX))?,
                difficulty: table.optional("difficulty", Value::variant)?,
                stage: input::stage(table, game)?,
                bot: table.optional("bot", read_bot)?.flatten(),
                inputs: Inputs::default(),
                expectations: expected.map(read).collect::<Result<_, _>>()?,
                ticks,
            };
            match (table.get("start"), table.get("seed"), table.get("start_at")) {
                (Some(_), Some(seed), _) => {
                    Err(seed.fault("`start` gives the seed").help("remove `seed`, or else `start`"))
                }
                (None, _, Some(time)) => {
                    Err(time.fault("`start_at` does nothing here").help("add `start`"))
                }
                _ => Ok(script),
            }
        })?;
        migration::excuse_generated_counts(&mut script.expectations);
        let inputs = input::read_all(&file, reload, game)?;
        if let Some(end) = script.ticks.filter(|&end| inputs.last_change() >= Some(end)) {
            script.late_input = input::refuse_from(end, &file).err();
        }
        if script.bot.is_some() && inputs.has_controls() {
            file.read::<()>(|table| {
                let fault = table.require("bot")?.fault("the bot and `[[input]]` would both play");
                Err(fault.help("keep one; beside the bot, an input can only do what happens once, such as `begin`"))
            })?;
        }
        Ok(Self { inputs, ..script })
    }

    /// Has it start a game of this difficulty and stage, if either is given, as its first act.
    pub fn begin_with(&mut self, start: &Sim, difficulty: Option<Difficulty>, stage: Option<u32>) {
        if difficulty.is_some() || stage.is_some() {
            let (seed, difficulty) = (start.seed(), difficulty.unwrap_or_default());
            self.inputs.put_first(
                start.tick(),
                Command::Begin(NewGame { seed, difficulty, stage, endless: false }),
            );
        }
    }

    /// Has `player` play it from `start` until the game ends, and makes those its inputs. The
    /// player gives `None` to stop.
    pub fn play_with(&mut self, start: &Sim, mut player: impl FnMut(&Sim) -> Option<Input>) {
        let mut sim = start.fork();
        let last = self.last_tick_of_a_game(start);
        let (mut inputs, mut has_ended, needed) = (Inputs::default(), false, self.last_expected());
        while sim.tick() < last.max(needed) && !(has_ended && sim.tick() >= needed) {
            // A bot that went on would start the next game.
            let Some(input) = (if has_ended { Some(Input::default()) } else { player(&sim) })
            else {
                break;
            };
            let commands = [self.inputs.at(sim.tick()).commands, input.commands].concat();
            let input = Input { commands, ..input };
            inputs.push(sim.tick(), input.clone());
            sim.step(&input);
            has_ended |= sim.has_just_ended();
        }
        (self.inputs, self.ticks) = (inputs, Some(sim.tick()));
    }

    /// Its `seconds`; else 10 s after `first_tick`, or as long as its inputs and expectations need.
    pub fn last_tick(&self, first_tick: u64) -> u64 {
        let second = u64::from(TICKS_PER_SECOND);
        let after_inputs = self.inputs.last_change().map_or(0, |last| last + second);
        self.ticks.unwrap_or_else(|| {
            (first_tick + 10 * second).max(after_inputs).max(self.last_expected())
        })
    }

    /// As [`Self::last_tick`], but with no `seconds` it is long enough for any game that can end.
    pub fn last_tick_of_a_game(&self, start: &Sim) -> u64 {
        let whole_game = start
            .status()
            .next()
            .map(|_| start.tick() + LONGEST_GAME_SECONDS * u64::from(TICKS_PER_SECOND));
        self.ticks.or(whole_game).unwrap_or(self.last_tick(start.tick()))
    }

    fn last_expected(&self) -> u64 {
        self.expectations.iter().map(|it| *it.when.ticks(0..=0).end()).max().unwrap_or(0)
    }
}

fn read_bot(value: Value<'_>) -> Result<Option<Option<String>>, Fault> {
    match value.is_table() {
        true => {
            value.table(|table| Ok(Some(table.optional("never", Value::text)?.map(str::to_owned))))
        }
        false => Ok(value.flag()?.then_some(None)),
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3, vec2};

    use super::*;

    fn parse(text: &str) -> Result<Script, Error> {
        let game = Registry::of::<onigokko_world::Sandbox>();
        Script::parse_with("a.toml", text.as_bytes(), &mut |_| Err("no such scene".into()), &game)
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
            ("[[expect]]\nevent = 'hurts'", "did you mean `hurt`?"),
            ("seconds = 1\n[[expect]]\nevent = 'hurt'\nat = 2", "after the end of the run"),
            ("[[expect]]\nevent = 'hurt'\nbetween = [2, 1]", "not a span"),
            ("", "this file is empty"),
            ("bot = true\ninput = [{ jump = true }]", "would both play"),
            ("expect = [{ event = 'grabbed', hand = 'lft' }]", "expected `left` or `right`"),
            ("expect = [{ event = 'pressed', key = 'swich' }]", "did you mean `switch`?"),
            ("expect = [{ event = 'jumped', hand = 'left' }]", "unknown key `hand`"),
            ("expect = [{ entity = 'a', hinge = { positon = 3 } }]", "did you mean `position`?"),
            ("scene = 'yard'\nentity = 'yard'\ncount = 7", "put `[[expect]]` above"),
            ("seed = 1\nstart = 'a.onirec'", "`start` gives the seed"),
            ("start_at = 1", "add `start`"),
            ("measurements = []", "does nothing here"),
            ("expect = [{ event = 'hurt', count = { min = 0 } }]", "allows anything"),
            ("expect = [{ event = 'hurt', count = { min = 3, max = 2 } }]", "allows nothing"),
            ("expect = [{ entity = 'a', yaw = 0, within = 180 }]", "allows any"),
            ("expect = [{ picture = 'a.png', within = 1 }]", "allows any"),
            ("expect = [{ picture = 'a.png', entity = 'a', yaw = 0, within = 0.5 }]", "of its own"),
            ("expect = [{ entity = 'a', picture = 'a.png' }]", "`entity` does nothing"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
