//! Scripts are TOML files of timed inputs and of expectations about the run that they produce.
//!
//! Each input value holds until it is set again. docs/scripts.md describes the format.

mod controls;
mod input;
mod keys;
mod lockstep;
mod migration;
mod outcome;
mod perform;
mod scene;
mod setting;
mod write;

use keys::{BOT, SCENE_CHOICE, SCRIPT, VERSION};
pub use lockstep::{Lockstep, Request};
use onigokko_document::{Error, Fault, LongList, Table, Value};
use onigokko_world::scene::keys::TableSchema;
use onigokko_world::{Command, Difficulty, Input, NewGame, Registry, Sim, TICKS_PER_SECOND};
pub use perform::StepSpan;
pub use scene::{ModelFile, Reload, SceneChoice};
pub(crate) use setting::{ChangeTracker, Setting};
pub use write::{ScriptWriter, changed_keys};

use crate::expectation::{self, Expectation};
use crate::steps::{self, Step};
use crate::{Failure, Inputs};

/// The top-level keys that only scripts have, which tell a script file from a scene file.
pub const SCRIPT_ONLY_KEYS: [&str; 14] = [
    SCENE_CHOICE.scene.name,
    SCENE_CHOICE.scene_text.name,
    SCRIPT.start.name,
    SCRIPT.start_at.name,
    SCRIPT.seconds.name,
    SCRIPT.seed.name,
    SCENE_CHOICE.measurements.name,
    SCENE_CHOICE.models.name,
    SCRIPT.difficulty.name,
    SCRIPT.bot.name,
    SCRIPT.input.name,
    SCRIPT.step.name,
    SCRIPT.invariants.name,
    SCRIPT.expect.name,
];
/// A game that the bot has neither won nor lost after this long is assumed never to end.
const LONGEST_GAME_SECONDS: u64 = 3600;
/// The shortest run of a script that has no `seconds` key.
const DEFAULT_RUN_SECONDS: u64 = 10;

/// A parsed and validated script.
#[derive(Debug, Clone, Default)]
pub struct Script {
    /// The starting scene.
    pub scene: Option<SceneChoice>,
    /// The path, relative to the script, of a recording to start from. The recording supplies the
    /// seed, and also the scene unless the script names one.
    pub start: Option<String>,
    /// The inputs of the `start` recording are played up to this tick, before the script's run begins.
    pub start_at: Option<u64>,
    /// An error that points at the first input that comes too late to be played, if there is one.
    pub late_input: Option<Error>,
    /// The simulation's random seed.
    pub seed: Option<u64>,
    /// The difficulty at which the game is played.
    pub difficulty: Option<Difficulty>,
    /// The stage at which the game starts.
    pub stage: Option<u32>,
    /// `Some` if the bot plays the script. The inner value is the bot's `never` handicap, if it has one.
    pub bot: Option<Option<String>>,
    /// The input of each tick.
    pub inputs: Inputs,
    /// The steps, which [`Self::perform_steps`] turns into inputs.
    pub steps: Vec<Step>,
    /// When each step was performed. The list ends early if a step failed.
    pub step_spans: Vec<StepSpan>,
    /// The step that could not be done, if there was one.
    pub step_failure: Option<Failure>,
    /// The line of the key `invariants`, if that is true.
    pub(crate) invariants_line: Option<usize>,
    pub(crate) expectations: Vec<Expectation>,
    /// The tick at which the run ends, from the `seconds` key or from a trial run.
    pub(crate) end_tick: Option<u64>,
    /// The tick that the `seconds` key gives.
    pub(crate) stated_end_tick: Option<u64>,
}

impl Script {
    /// Whether the script has anything that could fail: an `[[expect]]`, a step or `invariants`.
    pub fn expects_anything(&self) -> bool {
        !self.expectations.is_empty() || !self.steps.is_empty() || self.invariants_line.is_some()
    }

    /// Describes the tables of a script for `game`, apart from the game's own controls.
    pub fn tables(game: &Registry) -> [TableSchema; 3] {
        let [script, begin] = keys::tables(game);
        [script, begin, steps::read::schema(game)]
    }

    /// Parses a script for a game. `name` identifies the file in error messages, and `reload` loads
    /// each scene that an input switches to.
    pub fn parse_with(
        name: &str,
        bytes: &[u8],
        reload: Reload<'_>,
        game: &Registry,
    ) -> Result<Self, Error> {
        let file = LongList::open(name, bytes, SCRIPT.input.name)?;
        let mut script = file.read(|table| Self::read_all_but_inputs(table, &file, game))?;
        migration::allow_generated_contact_counts(&mut script.expectations);

        script.inputs = input::read_all(&file, reload, game)?;
        // An input after the end of the run does not fail the parse. Its error is stored for the
        // caller.
        if let Some(end) = script.end_tick
            && script.inputs.last_change() >= Some(end)
        {
            script.late_input = input::check_all_before(end, &file).err();
        }

        if script.bot.is_some() && script.inputs.has_controls() {
            // The file is read again only to give the error the location of the `bot` key.
            file.read::<()>(|table| {
                let fault = SCRIPT.bot.require(table)?.fault("the bot and `[[input]]` would both play");
                Err(fault.help("keep one; beside the bot, an input can only do what happens once, such as `begin`"))
            })?;
        }
        if !script.steps.is_empty() && (script.bot.is_some() || script.inputs.has_controls()) {
            let rival = if script.bot.is_some() { "the bot" } else { "`[[input]]`" };
            file.read::<()>(|table| {
                let fault = SCRIPT.step.require(table)?.fault(format!("the steps and {rival} would both play"));
                Err(fault.help("keep one; beside steps, an input can only do what happens once, such as `begin`"))
            })?;
        }
        Ok(script)
    }

    /// Reads a script's top-level keys and its expectations. The inputs may be very many, so they
    /// are read separately, one at a time.
    fn read_all_but_inputs(
        table: &mut Table<'_>,
        file: &LongList<'_>,
        game: &Registry,
    ) -> Result<Self, Fault> {
        table.refuse_empty()?;
        table.version(VERSION)?;
        if let Some(entity) = table.peek("entity") {
            return Err(entity
                .fault("`entity` is at the top level of a script")
                .help("put `[[expect]]` above an expectation; a scene goes in a file of its own"));
        }

        let end_tick = SCRIPT.seconds.read(table)?;
        let expect_tables = SCRIPT.expect.get(table).into_iter().flat_map(Value::items);
        let read_expectation = |value| expectation::read(value, file.line(value), end_tick, game);
        let step_tables = SCRIPT.step.get(table).into_iter().flat_map(Value::items);
        let read_step = |value| steps::read::read(value, file.line(value), game);
        let checks_invariants = SCRIPT.invariants.read(table)? == Some(true);
        let invariants_key = SCRIPT.invariants.get(table).filter(|_| checks_invariants);
        let script = Self {
            scene: SceneChoice::read(table)?,
            start: SCRIPT.start.read(table)?,
            start_at: SCRIPT.start_at.read(table)?,
            late_input: None,
            seed: SCRIPT.seed.read(table)?,
            difficulty: SCRIPT.difficulty.read(table)?,
            stage: input::read_stage(table, game)?,
            bot: table.optional(SCRIPT.bot.name, read_bot)?.flatten(),
            inputs: Inputs::default(),
            steps: step_tables.map(read_step).collect::<Result<_, _>>()?,
            step_spans: Vec::new(),
            step_failure: None,
            invariants_line: invariants_key.map(|value| file.line(value)),
            expectations: expect_tables.map(read_expectation).collect::<Result<_, _>>()?,
            end_tick,
            stated_end_tick: end_tick,
        };

        // `start` names a recording to start from. It supplies the seed, so it conflicts with
        // `seed`. `start_at` is a time in that recording, so it needs `start`.
        match (SCRIPT.start.get(table), SCRIPT.seed.get(table), SCRIPT.start_at.get(table)) {
            (Some(_), Some(seed), _) => {
                Err(seed.fault("`start` gives the seed").help("remove `seed`, or else `start`"))
            }
            (None, _, Some(time)) => {
                Err(time.fault("`start_at` does nothing here").help("add `start`"))
            }
            _ => Ok(script),
        }
    }

    /// Makes the script's first command start a game at this difficulty and stage. Does nothing if
    /// both are `None`.
    pub fn begin_with(&mut self, start: &Sim, difficulty: Option<Difficulty>, stage: Option<u32>) {
        if difficulty.is_some() || stage.is_some() {
            let difficulty = difficulty.unwrap_or_default();
            let game = NewGame { seed: start.seed(), difficulty, stage, endless: false };
            self.inputs.prepend_command(start.tick(), Command::Begin(game));
        }
    }

    /// Replaces the script's inputs with those that `player`, such as a bot, produces in a trial
    /// run from `start`. The script's own commands are kept.
    ///
    /// The run lasts until the game has ended and every timed expectation has been reached, or
    /// until the script's time is up. `player` returns `None` to stop early. The script then ends
    /// where the run did.
    pub fn play_with(&mut self, start: &Sim, mut player: impl FnMut(&Sim) -> Option<Input>) {
        let last_expected_tick = self.last_expected_tick();
        let last_tick = self.last_tick_of_a_game(start).max(last_expected_tick);

        let mut sim = start.fork();
        let mut inputs = Inputs::default();
        let mut has_ended = false;
        while sim.tick() < last_tick {
            if has_ended && sim.tick() >= last_expected_tick {
                break;
            }
            // Once the game has ended, further input from a bot would start the next game.
            let played = if has_ended { Some(Input::default()) } else { player(&sim) };
            let Some(played) = played else { break };

            let commands = [self.inputs.at(sim.tick()).commands, played.commands].concat();
            let input = Input { commands, ..played };
            inputs.push(sim.tick(), input.clone());
            sim.step(&input);
            has_ended |= sim.has_just_ended();
        }

        self.inputs = inputs;
        self.end_tick = Some(sim.tick());
    }

    /// The tick at which the run ends, as given by the `seconds` key. Without that key, the run ends
    /// 10 s after `first_tick`, or later if its inputs or expectations need more time.
    pub fn last_tick(&self, first_tick: u64) -> u64 {
        if let Some(end_tick) = self.end_tick {
            return end_tick;
        }
        let second = u64::from(TICKS_PER_SECOND);
        let default_end = first_tick + DEFAULT_RUN_SECONDS * second;
        // The run continues for one second after its last input.
        let after_inputs = self.inputs.last_change().map_or(0, |last| last + second);
        default_end.max(after_inputs).max(self.last_expected_tick())
    }

    /// The latest tick at which a run from `start` may end, if the run is meant to play a whole
    /// game.
    ///
    /// If the scene is a game and the script has no `seconds` key, the limit is an hour after
    /// `start`. Otherwise it is [`Self::last_tick`].
    pub fn last_tick_of_a_game(&self, start: &Sim) -> u64 {
        // A scene is a game if it has any status field, such as a score.
        let is_game = start.status().next().is_some();
        if is_game && self.end_tick.is_none() {
            start.tick() + LONGEST_GAME_SECONDS * u64::from(TICKS_PER_SECOND)
        } else {
            self.last_tick(start.tick())
        }
    }

    /// The latest tick that any expectation names explicitly.
    fn last_expected_tick(&self) -> u64 {
        // `ticks` resolves a time against the run's range of ticks. With the range `0..=0`, a
        // relative time such as "at the end" becomes 0, so only explicit times affect the maximum.
        let last_tick = |expectation: &Expectation| *expectation.when.ticks(0..=0).end();
        self.expectations.iter().map(last_tick).max().unwrap_or(0)
    }
}

/// Reads a script's `bot` key, which lets a program play the game:
///
/// - `false` gives `None`: no bot plays.
/// - `true` gives `Some(None)`: the bot plays with no handicap.
/// - `{ never = "moves" }` gives `Some(Some("moves"))`: the bot plays, but never does that.
fn read_bot(value: Value<'_>) -> Result<Option<Option<String>>, Fault> {
    if value.is_table() {
        let handicap = value.table(|table| BOT.never.read(table))?;
        Ok(Some(handicap))
    } else if value.flag()? {
        Ok(Some(None))
    } else {
        Ok(None)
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

    fn inputs(text: &str, end_tick: u64) -> Vec<Input> {
        let script = parse(text).unwrap();
        (0..end_tick).map(|tick| script.inputs.at(tick)).collect()
    }

    #[test]
    fn a_value_holds_from_its_tick_until_it_is_set_again_whatever_the_file_order() {
        let text = "input = [{ at = 1, walk = [0, 0] }, { at = 0.35, walk = [-1, 1] }, { at = 0.5, jump = true }]";
        let walks: Vec<_> = inputs(text, 100).iter().map(|input| input.controls.walk).collect();
        // 0.35 × 90 is just under 31.5 in doubles, and other programs will round it the same way.
        assert_eq!(walks[..31], [Vec2::ZERO; 31]);
        assert_eq!(walks[31..90], [vec2(-1.0, 1.0); 59]);
        assert_eq!(walks[90..], [Vec2::ZERO; 10]);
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
    fn a_grip_holds_while_its_hand_moves_and_can_be_taken_away() {
        let text = "input = [{ grip_right = { pos = [0, 0, 0.1] } }, { at = 0.01, right = {} }, { at = 0.02, grip_right = false }]";
        let positions =
            inputs(text, 3).into_iter().map(|input| input.grips[1].map(|grip| grip.pos));
        assert_eq!(Vec::from_iter(positions), [Some(Vec3::Z * 0.1), Some(Vec3::Z * 0.1), None]);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("[[input]]\nwlak = [0, 1]", "a.toml:2:1: unknown key `wlak`"),
            ("[[input]]\nwalk = [0, 2]", "from -1 to 1"),
            ("[[input]]\nat = -1", "`at` cannot be -1"),
            ("[[input]]\nhead = { quat = [0, 0, 0, 0] }", "not a rotation"),
            ("[[input]]\nhead = { quat = [0, 0, 0, 1], yaw = 3 }", "keep one"),
            ("[[input]]\ngrip_right = true", "a grip is a pose"),
            ("seconds = inf", "finite"),
            ("version = 2", "newer"),
            ("[[input]]\nscene = 'gone'", "a.toml:1:1: no such scene"),
            ("[[expect]]\nentity = 'box'", "checks nothing"),
            ("[[expect]]\nentity = 'box'\npso = [0, 0, 0]", "did you mean `pos`?"),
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
