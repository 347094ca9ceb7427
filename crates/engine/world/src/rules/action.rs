//! Reads one table of a rule's `then`.

use onigokko_document::{Fault, Table, Value};

use super::rule::{Action, Clause, Rules, Target};
use crate::condition::Selector;
use crate::limits::FARTHEST;
use crate::player::patrol::Patrol;
use crate::prefab::Prefab;
use crate::scene::{Linker, ModelPart, ModelRequest, Part};
use crate::tune::Unit;
use crate::{Pose, PrefabId, joint, ticks};

const VERBS: [&str; 12] = [
    "remove", "spawn", "start", "stop", "lock", "unlock", "play", "silence", "sound", "score",
    "say", "end",
];
/// What more a table can have, and the verbs that use it.
const DETAILS: [(&str, &[&str]); 9] = [
    ("all", &["remove", "start", "stop", "lock", "unlock", "play", "spawn", "sound"]),
    ("at", &["spawn", "sound"]),
    ("pos", &["spawn"]),
    ("count", &["spawn"]),
    ("clip", &["play"]),
    ("loop", &["play", "sound"]),
    ("volume", &["sound"]),
    ("reach", &["sound"]),
    ("seconds", &["say"]),
];
const MOST_AT_ONCE: u64 = 1000;
const MOST_POINTS: f32 = 1e6;
/// More would not fit in the view.
const MOST_LETTERS: usize = 1000;
/// Words stay for the first, and the second for each letter, in seconds.
const READING: [f32; 2] = [2.5, 0.06];

pub(super) struct ActionReader<'a, 'l, 'm, 's> {
    pub part: &'a Part,
    pub linker: &'a mut Linker<'l, 'm, 's>,
    pub rules: &'a mut Rules,
    pub when: &'a [Clause],
    pub actions: Vec<Action>,
}

impl ActionReader<'_, '_, '_, '_> {
    pub fn read(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        let mut verbs =
            Vec::from_iter(VERBS.into_iter().filter_map(|verb| Some((verb, table.get(verb)?))));
        verbs.sort_by_key(|(_, value)| value.offset());
        if let Some(play) = table.peek("play").filter(|_| table.peek("clip").is_none()) {
            let help = "add `clip` to play a clip of its model; for a sound, write `sound`";
            return Err(play.fault("this does not say what to play").help(help));
        }
        for (detail, users) in DETAILS {
            let is_used = verbs.iter().any(|(verb, _)| users.contains(verb));
            if let Some(value) = table.get(detail).filter(|_| !is_used && !verbs.is_empty()) {
                return Err(value
                    .fault(format!("`{detail}` does nothing here"))
                    .help(format!("it goes with `{}`", users.join("` or `"))));
            }
        }
        // A mistyped verb is reported as an unknown key.
        if verbs.is_empty()
            && (table.refuse_empty().is_err()
                || DETAILS.iter().any(|it| table.peek(it.0).is_some()))
        {
            return Err(table
                .fault("this does nothing")
                .help(format!("add one of: {}", VERBS.join(", "))));
        }
        verbs.into_iter().try_for_each(|(verb, value)| self.verb(verb, value, table))
    }

    fn verb(&mut self, verb: &str, value: Value<'_>, table: &mut Table<'_>) -> Result<(), Fault> {
        let loops = table.optional("loop", Value::flag)?.unwrap_or(false);
        let action = match verb {
            "silence" => Action::Silence(self.linker.sounds.index(value, self.part.folder())?),
            "sound" => {
                let at = table
                    .peek("at")
                    .filter(|it| it.as_text().is_none_or(|it| !it.eq_ignore_ascii_case("head")));
                let at = at.map(|it| self.target(it, table, |_| true, "")).transpose()?;
                Action::Sound {
                    sound: self.linker.sounds.read(value, table, self.part.folder())?,
                    at,
                    loops,
                }
            }
            "score" => match value.number(-MOST_POINTS..=MOST_POINTS)? {
                points if points.fract() == 0.0 => {
                    self.rules.keeps_score = true;
                    Action::Score(points as i32)
                }
                _ => {
                    return Err(value
                        .fault("`score` must be a whole number")
                        .help("count in smaller points"));
                }
            },
            "say" if table.peek("end").is_some() => return Ok(()),
            "say" => {
                let reading = READING[0] + READING[1] * value.text()?.chars().count() as f32;
                let seconds = table.optional("seconds", |it| Unit::Seconds.read(it))?;
                Action::Say { words: self.words(value)?, ticks: ticks(seconds.unwrap_or(reading)) }
            }
            "end" => Action::End {
                outcome: value.variant()?,
                words: table.optional("say", |it| self.words(it))?,
            },
            _ => return value.items().try_for_each(|name| self.done_to(verb, name, table)),
        };
        self.actions.push(action);
        Ok(())
    }

    fn done_to(&mut self, verb: &str, name: Value<'_>, table: &mut Table<'_>) -> Result<(), Fault> {
        let action = match verb {
            "remove" => Action::Remove(self.target(
                name,
                table,
                |it| it.kind != "player",
                "something other than the player",
            )?),
            "start" | "stop" => Action::Run(
                self.target(name, table, Prefab::has::<Patrol>, "a `patrol`")?,
                verb == "start",
            ),
            "lock" | "unlock" => Action::Lock(
                self.target(name, table, joint::is_on, "a `hinge` or a `slider`")?,
                verb == "lock",
            ),
            "play" => self.play(name, table)?,
            _ => return self.spawn(name, table),
        };
        self.actions.push(action);
        Ok(())
    }

    fn spawn(&mut self, name: Value<'_>, table: &mut Table<'_>) -> Result<(), Fault> {
        let can_spawn = |it: &Prefab| it.kind != "player" && !it.is_unlisted;
        let Target { selector, .. } =
            self.target(name, table, can_spawn, "an `[[entity]]` other than the player")?;
        let count = table.optional("count", |it| it.whole(1..=MOST_AT_ONCE))?.unwrap_or(1) as u32;
        let pos = table.optional("pos", |it| it.vec3(-FARTHEST..=FARTHEST))?;
        if let Some(value) = table.peek("pos").filter(|_| table.peek("at").is_some()) {
            return Err(value.fault("`pos` and `at` both give the place").help("keep one of them"));
        }
        for &prefab in selector.prefabs().iter().filter(|it| can_spawn(&self.linker.prefabs[it.0]))
        {
            let own = self.linker.prefabs[prefab.0].pose;
            let pose = pos.map(|pos| Pose {
                pos: self.part.frame.map_or(pos, |it| it.transform(pos)),
                ..own
            });
            let at = table.peek("at").map(|it| self.target(it, table, |_| true, "")).transpose()?;
            self.actions.push(Action::Spawn { prefab, count, at, pose });
        }
        Ok(())
    }

    fn play(&mut self, name: Value<'_>, table: &mut Table<'_>) -> Result<Action, Fault> {
        let has_a_model = |it: &Prefab| it.look.model.as_ref().is_none_or(|it| !it.is_a_level);
        let target = self.target(name, table, has_a_model, "a model that is not a level")?;
        let (value, mut clips) = (table.require("clip")?, Vec::new());
        let clip = value.text()?;
        for &id @ PrefabId(index) in target.selector.prefabs() {
            let Prefab { kind, look, .. } = &mut self.linker.prefabs[index];
            let Some(model) = look.model.as_mut().filter(|it| !it.is_a_level) else { continue };
            let wants_geometry = self.linker.models.measured[model.index].geometry.is_some();
            let request = ModelRequest {
                kind,
                model: model.requested.as_deref(),
                part: Some(ModelPart::Clip(clip)),
                wants_geometry,
            };
            (self.linker.models.measure)(request).map_err(|failure| failure.at(value))?;
            let played = &mut model.rigging.played;
            played.extend((!played.iter().any(|it| it == clip)).then(|| clip.to_owned()));
            clips.extend(played.iter().position(|it| it == clip).map(|place| (id, place as u16)));
        }
        // With no models measured at all, as in a test of the rules alone, none can be missed.
        if clips.is_empty() && !self.linker.models.measured.is_empty() {
            return Err(name
                .fault(format!("`{}` has no model to play a clip of", target.selector.word))
                .help("give it a `model`"));
        }
        Ok(Action::Play {
            target,
            clips,
            loops: table.optional("loop", Value::flag)?.unwrap_or(false),
        })
    }

    fn is_for_all(table: &Table<'_>) -> bool {
        table.peek("all").and_then(Value::as_flag) == Some(true)
    }

    /// Some of those that `name` means must `suit`, by being or having `what`.
    fn target(
        &self,
        name: Value<'_>,
        table: &Table<'_>,
        suit: fn(&Prefab) -> bool,
        what: &str,
    ) -> Result<Target, Fault> {
        let (word, prefabs) = (name.text()?, &*self.linker.prefabs);
        let selector = Selector::new(word, &self.linker.names, &self.part.scope);
        table.peek("all").map(Value::flag).transpose()?;
        if selector.prefabs().is_empty() {
            return Err(name
                .fault(format!("no entity is called `{word}`"))
                .help(selector.help(prefabs)));
        } else if !selector.prefabs().iter().any(|it| suit(&prefabs[it.0])) {
            return Err(name
                .fault(format!("this would do nothing to `{word}`"))
                .help(format!("it needs {what}")));
        }
        let triggers = self.when.iter().filter(|it| it.is_a_trigger());
        let mut filters = triggers.flat_map(|it| &it.condition.events).map(|it| &it.filter);
        // Of several events, only the last fires the rule, and the rest are forgotten by then.
        let only = filters.next().filter(|_| filters.next().is_none());
        let is_named =
            only.is_some_and(|it| it.parties.iter().any(|(_, party)| party.word == word));
        Ok(Target { selector, is_of_the_event: is_named && !Self::is_for_all(table) })
    }

    fn words(&mut self, value: Value<'_>) -> Result<u32, Fault> {
        let words = value.text()?;
        if words.trim().is_empty() || words.chars().count() > MOST_LETTERS {
            return Err(value
                .fault("these words cannot be shown")
                .help(format!("say 1 to {MOST_LETTERS} letters")));
        }
        self.rules.words.push(words.to_owned());
        Ok(self.rules.words.len() as u32 - 1)
    }
}
