//! Reads one table of a rule's `then`.

use onigokko_document::{Fault, Table, Value};

use super::condition::Selector;
use super::keys::ACTION;
use super::rule::{Action, Clause, Rules, Target};
use crate::player::patrol::Patrol;
use crate::scene::{LOUDNESS, Linker, ModelPart, ModelRequest, Prefab, SceneFile};
use crate::space::Motion;
use crate::{Pose, PrefabId, joint, ticks};

/// The keys that each name an action.
const VERBS: [&str; 13] = [
    ACTION.remove.name,
    ACTION.spawn.name,
    ACTION.start.name,
    ACTION.stop.name,
    ACTION.lock.name,
    ACTION.unlock.name,
    ACTION.play.name,
    ACTION.silence.name,
    ACTION.sound.name,
    ACTION.score.name,
    ACTION.say.name,
    ACTION.write.name,
    ACTION.end.name,
];
/// The keys that modify an action, each with the verbs that it applies to.
const MODIFIERS: [(&str, &[&str]); 12] = [
    (
        ACTION.all.name,
        &["remove", "start", "stop", "lock", "unlock", "play", "spawn", "sound", "write"],
    ),
    (ACTION.at.name, &["spawn", "sound"]),
    (ACTION.pos.name, &["spawn"]),
    (ACTION.count.name, &["spawn"]),
    (ACTION.velocity.name, &["spawn"]),
    (ACTION.on.name, &["write"]),
    (ACTION.title.name, &["end"]),
    (ACTION.clip.name, &["play"]),
    (ACTION.r#loop.name, &["play", "sound"]),
    (LOUDNESS.volume.name, &["sound"]),
    (LOUDNESS.reach.name, &["sound"]),
    (ACTION.seconds.name, &["say", "spawn"]),
];
/// A longer caption would not fit in the view.
const MAX_CAPTION_CHARS: usize = 1000;
/// By default a caption shows for this many seconds, plus [`SECONDS_PER_CHAR`] for each character.
const BASE_CAPTION_SECONDS: f32 = 2.5;
const SECONDS_PER_CHAR: f32 = 0.06;

/// Reads the actions of one rule.
pub(super) struct ActionReader<'a, 'l, 'm, 's> {
    /// The file that the rule is in.
    pub file: &'a SceneFile,
    pub linker: &'a mut Linker<'l, 'm, 's>,
    pub rules: &'a mut Rules,
    /// The rule's clauses.
    pub when: &'a [Clause],
    /// The actions that have been read so far.
    pub actions: Vec<Action>,
}

impl ActionReader<'_, '_, '_, '_> {
    /// Reads one table of a rule's `then`, such as `{ spawn = "ball", count = 3 }`.
    ///
    /// Each key is either a *verb*, which names an action (`spawn`), or a *modifier*, which adjusts
    /// one (`count`). A table may have several verbs, whose actions run in the order that they are
    /// written.
    pub fn read(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        let mut verbs =
            Vec::from_iter(VERBS.into_iter().filter_map(|verb| Some((verb, table.get(verb)?))));
        verbs.sort_by_key(|(_, value)| value.offset());

        if let Some(play) = ACTION.play.peek(table).filter(|_| ACTION.clip.peek(table).is_none()) {
            let help = "add `clip` to play a clip of its model; for a sound, write `sound`";
            return Err(play.fault("this does not say what to play").help(help));
        }

        // Refuse a modifier, such as `count`, that none of the table's verbs uses.
        for (modifier, users) in MODIFIERS {
            let is_used = verbs.iter().any(|(verb, _)| users.contains(verb));
            if let Some(value) = table.get(modifier).filter(|_| !is_used && !verbs.is_empty()) {
                return Err(value
                    .fault(format!("`{modifier}` does nothing here"))
                    .help(format!("it goes with `{}`", users.join("` or `"))));
            }
        }

        // A table with no verb is an error if it is empty or has a modifier. Otherwise it has only
        // unknown keys, and is accepted here so that the caller reports the mistyped key instead.
        let is_empty = table.refuse_empty().is_err();
        let has_a_modifier = MODIFIERS.iter().any(|(key, _)| table.peek(key).is_some());
        if verbs.is_empty() && (is_empty || has_a_modifier) {
            return Err(table
                .fault("this does nothing")
                .help(format!("add one of: {}", VERBS.join(", "))));
        }

        for (verb, value) in verbs {
            self.read_verb(verb, value, table)?;
        }
        Ok(())
    }

    /// Reads one of the [`VERBS`] and adds its actions. `value` is the value of that key, and
    /// `table` holds its modifiers.
    fn read_verb(
        &mut self,
        verb: &str,
        value: Value<'_>,
        table: &mut Table<'_>,
    ) -> Result<(), Fault> {
        let loops = ACTION.r#loop.read(table)?.unwrap_or(false);
        let action = match verb {
            "silence" => Action::Silence(self.linker.sounds.index(value, self.file.folder())?),
            "sound" => self.read_sound(value, table, loops)?,
            "score" => self.read_score(value)?,
            // Beside `end`, `say` is the closing message and not a caption.
            "say" if ACTION.end.peek(table).is_some() => return Ok(()),
            "say" => self.read_say(value, table)?,
            "end" => Action::End {
                outcome: ACTION.end.convert(value)?,
                words: table.optional(ACTION.say.name, |text| self.add_words(text))?,
                title: table.optional(ACTION.title.name, |text| self.add_words(text))?,
            },
            "write" => self.read_write(value, table)?,
            // The other verbs take the name of an entity, or a list of names.
            _ => {
                for name in value.items() {
                    self.read_entity_verb(verb, name, table)?;
                }
                return Ok(());
            }
        };
        self.actions.push(action);
        Ok(())
    }

    /// Reads a `sound` action. The sound plays at the listener's head, unless `at` names an entity.
    fn read_sound(
        &mut self,
        name: Value<'_>,
        table: &mut Table<'_>,
        loops: bool,
    ) -> Result<Action, Fault> {
        let is_head =
            |at: Value<'_>| at.as_text().is_some_and(|at| at.eq_ignore_ascii_case("head"));
        let at = match ACTION.at.peek(table) {
            Some(at) if !is_head(at) => Some(self.read_any_target(at, table)?),
            _ => None,
        };
        let sound = self.linker.sounds.read(name, table, self.file.folder())?;
        Ok(Action::Sound { sound, at, loops })
    }

    /// Reads a `score` action, which adds a whole number of points, and notes that the scene keeps
    /// a score.
    fn read_score(&mut self, value: Value<'_>) -> Result<Action, Fault> {
        let points = ACTION.score.convert(value)?;
        if points.fract() != 0.0 {
            return Err(value
                .fault("`score` must be a whole number")
                .help("count in smaller points"));
        }
        self.rules.keeps_score = true;
        Ok(Action::Score(points as i32))
    }

    /// Reads a `say` action. Without `seconds`, the caption lasts long enough to be read.
    fn read_say(&mut self, text: Value<'_>, table: &mut Table<'_>) -> Result<Action, Fault> {
        let char_count = text.text()?.chars().count() as f32;
        let reading_time = BASE_CAPTION_SECONDS + SECONDS_PER_CHAR * char_count;
        let seconds = ACTION.seconds.read(table)?;
        Ok(Action::Say {
            words: self.add_words(text)?,
            ticks: ticks(seconds.unwrap_or(reading_time)),
        })
    }

    /// Reads a `write` action. Empty `text` clears the entity's text.
    fn read_write(&mut self, text: Value<'_>, table: &mut Table<'_>) -> Result<Action, Fault> {
        let can_have_text = |prefab: &Prefab| prefab.kind != "player";
        let name = ACTION.on.require(table)?;
        let on = self.read_target(name, table, can_have_text, "something other than the player")?;
        // An entity is drawn with text only if its prefab has some.
        for id in on.selector.prefabs() {
            self.linker.prefabs[id.0].look.text.get_or_insert_default();
        }
        if !text.text()?.trim().is_empty() {
            return Ok(Action::Write { words: self.add_words(text)?, on });
        }
        self.rules.words.push(String::new());
        Ok(Action::Write { words: self.rules.words.len() as u32 - 1, on })
    }

    /// Reads the action that applies `verb` to the entities called `name`.
    fn read_entity_verb(
        &mut self,
        verb: &str,
        name: Value<'_>,
        table: &mut Table<'_>,
    ) -> Result<(), Fault> {
        let action = match verb {
            "remove" => {
                let can_remove = |prefab: &Prefab| prefab.kind != "player";
                let need = "something other than the player";
                Action::Remove(self.read_target(name, table, can_remove, need)?)
            }
            "start" | "stop" => {
                let target = self.read_target(name, table, Prefab::has::<Patrol>, "a `patrol`")?;
                Action::Run(target, verb == "start")
            }
            "lock" | "unlock" => {
                let target =
                    self.read_target(name, table, joint::has_joint, "a `hinge` or a `slider`")?;
                Action::Lock(target, verb == "lock")
            }
            "play" => self.read_play(name, table)?,
            // The only verb left is `spawn`, which can add several actions.
            _ => return self.read_spawn(name, table),
        };
        self.actions.push(action);
        Ok(())
    }

    /// Reads a rule's `spawn` action, and adds one `Spawn` for each prefab that `name` selects.
    ///
    /// The table may give the place with `pos`, a fixed position, or with `at`, the name of an
    /// entity, but not with both.
    fn read_spawn(&mut self, name: Value<'_>, table: &mut Table<'_>) -> Result<(), Fault> {
        let can_spawn = |prefab: &Prefab| prefab.kind != "player" && !prefab.is_unlisted;
        let Target { selector, .. } =
            self.read_target(name, table, can_spawn, "an `[[entity]]` other than the player")?;
        let count = ACTION.count.read(table)?.unwrap_or(1);
        let pos = ACTION.pos.read(table)?;
        if let Some(value) = ACTION.pos.peek(table).filter(|_| ACTION.at.peek(table).is_some()) {
            return Err(value.fault("`pos` and `at` both give the place").help("keep one of them"));
        }
        // In an included file, `pos` is relative to where that file is placed.
        let world_pos = pos.map(|pos| self.file.frame.map_or(pos, |frame| frame.transform(pos)));
        let lifetime = ACTION.seconds.read(table)?.map(ticks);
        let file_frame = self.file.frame.filter(|_| ACTION.at.peek(table).is_none());
        let velocity = ACTION.velocity.read(table)?;
        let velocity = velocity.map(|own| file_frame.map_or(own, |frame| frame.rot * own));

        for &id in selector.prefabs() {
            let prefab = &self.linker.prefabs[id.0];
            if !can_spawn(prefab) {
                continue;
            }
            if let Some(value) = ACTION.velocity.peek(table)
                && prefab.motion != Some(Motion::Dynamic)
            {
                return Err(value
                    .fault(format!("`{}` cannot be given a velocity", prefab.name))
                    .help("give it `body = \"dynamic\"`, or `grab = true`"));
            }
            let pose = world_pos.map(|pos| Pose { pos, ..prefab.pose });
            let at = ACTION.at.peek(table).map(|at| self.read_any_target(at, table)).transpose()?;
            self.actions.push(Action::Spawn { prefab: id, count, at, pose, velocity, lifetime });
        }
        Ok(())
    }

    /// Reads a `play` action, which plays the animation `clip` on the entities called `name`.
    ///
    /// Each selected model must have that clip. The clip's name is added to the model's list of
    /// clips that rules play, and the action stores its index in that list.
    fn read_play(&mut self, name: Value<'_>, table: &mut Table<'_>) -> Result<Action, Fault> {
        let is_not_a_level =
            |prefab: &Prefab| prefab.look.model.as_ref().is_none_or(|model| !model.is_a_level);
        let target =
            self.read_target(name, table, is_not_a_level, "a model that is not a level")?;
        let value = ACTION.clip.require(table)?;
        let clip = value.text()?;

        let mut clips = Vec::new();
        for &id @ PrefabId(index) in target.selector.prefabs() {
            let Prefab { kind, look, .. } = &mut self.linker.prefabs[index];
            let Some(model) = look.model.as_mut().filter(|model| !model.is_a_level) else {
                continue;
            };
            let wants_geometry = self.linker.models.measured[model.index].geometry.is_some();
            let request = ModelRequest {
                kind,
                model: model.requested.as_deref(),
                part: Some(ModelPart::Clip(clip)),
                wants_geometry,
            };
            // The measurements are not needed. The request fails if the model lacks the clip.
            (self.linker.models.measure)(request).map_err(|failure| failure.at(value))?;

            let played = &mut model.rigging.played;
            let clip_index = played.iter().position(|known| known == clip).unwrap_or_else(|| {
                played.push(clip.to_owned());
                played.len() - 1
            });
            clips.push((id, clip_index as u16));
        }

        // If no model was measured at all, as in a test of the rules alone, a missing one is not an
        // error.
        if clips.is_empty() && !self.linker.models.measured.is_empty() {
            return Err(name
                .fault(format!("`{}` has no model to play a clip of", target.selector.word))
                .help("give it a `model`"));
        }
        Ok(Action::Play { target, clips, loops: ACTION.r#loop.read(table)?.unwrap_or(false) })
    }

    /// Reads a target that may be any entity, such as the value of `at`.
    fn read_any_target(&self, name: Value<'_>, table: &Table<'_>) -> Result<Target, Fault> {
        // Every entity is suitable, so the help text for an unsuitable one is never shown.
        self.read_target(name, table, |_| true, "")
    }

    /// Resolves `name` to entities, of which at least one must pass `is_suitable`. `need` completes
    /// the help text "it needs …" if none does.
    fn read_target(
        &self,
        name: Value<'_>,
        table: &Table<'_>,
        is_suitable: fn(&Prefab) -> bool,
        need: &str,
    ) -> Result<Target, Fault> {
        let word = name.text()?;
        let prefabs = &*self.linker.prefabs;
        let selector = Selector::new(word, &self.linker.names, &self.file.scope);
        let is_for_all = ACTION.all.peek(table).map(Value::flag).transpose()?.unwrap_or(false);

        if selector.prefabs().is_empty() {
            return Err(name
                .fault(format!("no entity is called `{word}`"))
                .help(self.linker.names.suggest(word)));
        }
        if !selector.prefabs().iter().any(|id| is_suitable(&prefabs[id.0])) {
            return Err(name
                .fault(format!("this would do nothing to `{word}`"))
                .help(format!("it needs {need}")));
        }

        // If the rule's triggering event names the same word, the action applies only to the
        // entity in that event, unless `all = true`.
        let only_event_parties = self.sole_trigger_names(word) && !is_for_all;
        Ok(Target { selector, only_event_parties })
    }

    /// Whether the rule is triggered by exactly one event, and that event's filter refers to an
    /// entity as `word`.
    ///
    /// If so, an action on `word` can apply to just the entity in the event. For example, a rule
    /// that removes `coin` when a `coin` is grabbed removes only the grabbed one.
    ///
    /// That is not possible with several triggers: the rule fires on the last event, when the
    /// entities of the earlier ones are no longer known.
    fn sole_trigger_names(&self, word: &str) -> bool {
        let triggers = self.when.iter().filter(|clause| clause.is_trigger());
        let mut events = triggers.flat_map(|clause| &clause.condition.events);
        let (Some(only), None) = (events.next(), events.next()) else { return false };
        only.filter.parties.iter().any(|(_, selector)| selector.word == word)
    }

    /// Reads the text of a caption or a closing message, and stores it in the rules' list of texts.
    /// Returns its index in that list.
    fn add_words(&mut self, value: Value<'_>) -> Result<u32, Fault> {
        let words = value.text()?;
        if words.trim().is_empty() || words.chars().count() > MAX_CAPTION_CHARS {
            return Err(value
                .fault("these words cannot be shown")
                .help(format!("say 1 to {MAX_CAPTION_CHARS} letters")));
        }
        self.rules.words.push(words.to_owned());
        Ok(self.rules.words.len() as u32 - 1)
    }
}
