//! Writes a run as a script that gives the same run, and that expects what came of it.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_world::scene::{FARTHEST, Measured, Measurements, Origin};
use onigokko_world::{Action, Command, Hand, Input, NewGame, Pose, Sim, seconds_at};

use super::time::LONGEST_RUN_SECONDS;
use crate::selector::Selector;
use crate::{Line, json, recording};
use base64::prelude::*;

/// Where the scenes and the snapshot that a script needs are put.
#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// In files beside it, each named after this stem.
    Beside(&'a str),
    /// Its scenes are in its text, and a snapshot is the beginning of this recording.
    OneFile(&'a str),
}

/// Each one's name and bytes.
type Files = Vec<(String, Vec<u8>)>;

/// The name by which a script finds a model again.
type ModelName<'a> = &'a dyn Fn(&Measurements) -> String;

/// Turns a run into a script as it goes.
pub struct ScriptWriter<'a> {
    layout: Layout<'a>,
    model_name: ModelName<'a>,
    /// All that follows `seconds`, so far.
    text: String,
    files: Files,
    first_tick: u64,
    before: Vec<String>,
    events: BTreeMap<&'static str, u64>,
    /// An expectation for each game that has ended.
    endings: String,
}

impl<'a> ScriptWriter<'a> {
    /// For a run that goes on from `start`. `model_name` gives the name by which the script will find
    /// a model again.
    pub fn new(start: &Sim, layout: Layout<'a>, model_name: ModelName<'a>) -> Self {
        let mut writer = Self {
            layout,
            model_name,
            text: String::new(),
            files: Vec::new(),
            first_tick: start.tick(),
            before: keys(&Input::default(), start.scene().registry.actions()),
            events: start.scene().registry.event_names().map(|kind| (kind, 0)).collect(),
            endings: String::new(),
        };
        writer.text = match (start.tick(), layout) {
            (0, _) => format!("seed = {}\n{}", start.seed(), writer.scene(&start.scene().origin)),
            (_, Layout::OneFile(recording)) => format!("start = {}\n", quoted(recording)),
            (_, Layout::Beside(stem)) => {
                writer.files.push((format!("{stem}.start.onirec"), recording::beginning(start)));
                format!("start = {}\n", quoted(&writer.files[0].0))
            }
        };
        writer
    }

    /// Call it after each step, with that step's input.
    pub fn tick(&mut self, input: &Input, sim: &Sim) {
        let now = keys(input, sim.scene().registry.actions());
        let mut entries: Vec<_> =
            input.commands.iter().map(|it| command(it, &mut |it| self.scene(it))).collect();
        let changed = now
            .iter()
            .zip(&self.before)
            .filter(|(now, before)| now != before)
            .map(|(line, _)| line.as_str());
        entries.push(changed.chain(input.interrupted.then_some("interrupted = true\n")).collect());
        for entry in entries.iter().filter(|entry| !entry.is_empty()) {
            self.text += &format!("\n[[input]]\nat = {:.4}\n{entry}", seconds_at(sim.tick() - 1));
        }
        self.before = now;

        sim.events().iter().for_each(|event| *self.events.entry(event.name).or_default() += 1);
        if let Some(game) = sim.has_just_ended().then(|| game(sim)).flatten() {
            self.endings += &format!("\n[[expect]]\nat = {:.4}\n{game}", seconds_at(sim.tick()));
        }
    }

    /// Gives the script, and the files to put beside it. An error says why no test could hold the run.
    pub fn finish(mut self, end: &Sim) -> Result<(String, Files), String> {
        let seconds = seconds_at(end.tick());
        if end.tick() == self.first_tick {
            return Err("the run has no ticks".into());
        }
        if seconds > LONGEST_RUN_SECONDS {
            return Err(format!(
                "a script ends by {LONGEST_RUN_SECONDS} s; choose an earlier `--at`"
            ));
        }
        self.text.insert_str(0, &format!("version = 1\nseconds = {seconds:?}\n"));
        self.text +=
            "\n# What came of the recorded run. Change these to what should have happened.\n";
        self.text += &self.endings;
        self.text.extend(game(end).map(|game| format!("\n[[expect]]\n{game}")));
        self.text += &entities(end);
        for (kind, count) in self.events {
            self.text += &format!("\n[[expect]]\nevent = \"{kind}\"\ncount = {count}\n");
        }
        if self.text.len() > onigokko_document::MAX_BYTES {
            let limit = onigokko_document::MAX_BYTES >> 20;
            return Err(format!(
                "a script holds at most {limit} MiB; take a part, with `--from` and `--at`"
            ));
        }
        Ok((self.text, self.files))
    }

    fn scene(&mut self, Origin { text, models, .. }: &Origin) -> String {
        let scene = match self.layout {
            Layout::OneFile(_) => format!("scene_text = {}", quoted(text)),
            Layout::Beside(stem) => {
                let name = format!("{stem}.scene{}.toml", self.files.len() + 1);
                self.files.push((name.clone(), text.clone().into_bytes()));
                format!("scene = {}", quoted(&name))
            }
        };
        let models: String = models.iter().map(|it| measurement(it, self.model_name)).collect();
        format!("{scene}\nmeasurements = [\n{models}]\n")
    }
}

/// The `game` key that holds the run to how it stands, if this scene has any of it.
fn game(sim: &Sim) -> Option<String> {
    let field = |(name, value): (&str, serde_json::Value)| match value.is_null() {
        true => format!("{name} = false"),
        false => format!("{name} = {}", json(&value)),
    };
    let fields = Vec::from_iter(sim.status().map(field));
    (!fields.is_empty()).then(|| format!("game = {{ {} }}\n", fields.join(", ")))
}

/// How many have each name, and where each is that is alone with its name.
fn entities(end: &Sim) -> String {
    let traced = Line::new(end).entities;
    let names: BTreeSet<_> = traced.iter().map(|entity| entity.name).collect();
    let expectation = |name: &str| {
        let found = Selector::new(name, end.scene()).find(end);
        let check = match found[..] {
            [(id, Pose { pos, .. })] if pos.abs().max_element() < FARTHEST => {
                format!("pos = {pos:.3}\nstate = \"{}\"", end.world().activity(id).state.name())
            }
            _ => format!("count = {}", found.len()),
        };
        format!("\n[[expect]]\nentity = {}\n{check}\n", quoted(name))
    };
    names.into_iter().map(expectation).collect()
}

/// `{:?}` writes the shortest digits that read back to the same bits.
fn keys(input: &Input, actions: &[Action]) -> Vec<String> {
    let pose = |Pose { pos, rot }: Pose| {
        format!("pos = {:?}, quat = {:?}", pos.to_array(), rot.to_array())
    };
    let hand = |hand: Option<Hand>| {
        hand.map_or("false".into(), |hand| {
            format!("{{ {}, velocity = {:?} }}", pose(hand.pose), hand.velocity.to_array())
        })
    };
    let (controls, buttons) = (input.controls, input.controls.buttons);
    let mut keys = vec![
        format!("head = {{ {} }}\n", pose(input.head)),
        format!("tracked = {}\n", input.tracked),
        format!("left = {}\n", hand(input.left)),
        format!("right = {}\n", hand(input.right)),
        format!("drive = {:?}\n", controls.drive.to_array()),
        format!("walk = {:?}\n", controls.walk.to_array()),
        format!("turn = {:?}\n", controls.turn),
        format!("jump = {}\n", buttons.jump),
        format!("attack = {}\n", buttons.attack),
        format!("throw = {}\n", buttons.throw),
        format!("recall = {}\n", buttons.recall),
        format!("grab_left = {}\n", buttons.grab[0]),
        format!("grab_right = {}\n", buttons.grab[1]),
        format!("aim = \"{}\"\n", if input.aim_with_head { "head" } else { "hand" }),
        format!("pointing = {}\n", input.pointing),
    ];
    keys.extend(actions.iter().map(|&it| format!("{} = {}\n", it.name, buttons.actions.has(it))));
    keys
}

fn command(command: &Command, scene: &mut impl FnMut(&Origin) -> String) -> String {
    match command {
        Command::Comfort(comfort) => format!(
            "turning = \"{}\"\nmovement = \"{}\"\nvignette = {}\n",
            <&str>::from(comfort.turning),
            <&str>::from(comfort.movement),
            comfort.vignette,
        ),
        Command::Load(loaded) => scene(&loaded.origin),
        Command::AimHelp(on) => format!("aim_help = {on}\n"),
        Command::Begin(NewGame { seed, difficulty, endless }) => format!(
            "begin = {{ seed = {seed}, difficulty = \"{}\", endless = {endless} }}\n",
            difficulty.name()
        ),
        Command::Recentre => "recentre = true\n".into(),
        Command::RuntimeRecentre => "runtime_recentre = true\n".into(),
    }
}

fn measurement(Measured { kind, model, measurements }: &Measured, name: ModelName<'_>) -> String {
    let model =
        model.as_deref().map_or(String::new(), |model| format!("model = {}, ", quoted(model)));
    let triangles = measurements.geometry.as_ref().map_or(String::new(), |it| {
        format!(", triangles = \"{}\"", BASE64_STANDARD.encode(it.compressed()))
    });
    let [min, max] = measurements.bounds.map(|corner| corner.to_array());
    format!(
        "    {{ kind = {}, {model}name = {}, min = {min:?}, max = {max:?}{triangles} }},\n",
        quoted(kind),
        quoted(&name(measurements))
    )
}

/// JSON's escapes are all TOML's too.
fn quoted(text: &str) -> String {
    json(&text)
}
