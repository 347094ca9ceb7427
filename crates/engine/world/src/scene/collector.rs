//! Collects the entities of a scene's files into one list of prefabs.

use onigokko_document::{Fault, Table, Value};

use super::entity::{self, Reader};
use super::format::{ENTITY, SCENE};
use super::include::SceneFile;
use super::limits::MAX_ENTITIES;
use super::models::LEVEL;
use super::pile_ups::PileUpCheck;
use super::prefab::{NameIndex, Prefab};
use super::start;
use crate::space::Mask;
use crate::{Pose, PrefabId};

/// The player's prefab comes first, wherever the scene lists it.
const PLAYER: PrefabId = PrefabId(0);

/// The prefabs that have been read so far.
#[derive(Default)]
pub(crate) struct PrefabCollector {
    player: Option<Prefab>,
    /// Every prefab but the player's.
    prefabs: Vec<Prefab>,
    names: NameIndex,
    /// The sum of the prefabs' `count`.
    entity_count: usize,
    pile_ups: PileUpCheck,
    /// The location of the first level in its file, for reporting that it has no floor.
    level: Option<Fault>,
    /// Whether the scene gives the player a `pos` or a `parent`.
    has_a_start: bool,
}

/// The finished list of a scene's prefabs.
pub(crate) struct Prefabs {
    /// The player first, then the files' entities, and the unlisted kinds last.
    pub all: Vec<Prefab>,
    pub names: NameIndex,
    /// How many of `all` come before the unlisted kinds.
    pub listed_count: usize,
    /// The scene gives no start for the player, so one was found in the level.
    pub has_automatic_start: bool,
}

impl PrefabCollector {
    /// Reads every `[[entity]]` of one file, whose top level is `table`.
    pub fn add_file(
        &mut self,
        table: &mut Table<'_>,
        file: &SceneFile,
        reader: &mut Reader<'_, '_, '_>,
    ) -> Result<(), Fault> {
        let entities = Vec::from_iter(SCENE.entity.get(table).into_iter().flat_map(Value::items));
        let room_left = MAX_ENTITIES.saturating_sub(self.prefabs.len());
        if let Some(&extra) = entities.get(room_left) {
            return Err(too_many_entities(extra));
        }

        file.folder().clone_into(&mut reader.models.folder);
        for value in entities {
            let prefab = value.table(|table| {
                // The entity's pose is relative to its `parent`, or else to its included file.
                let frame = table
                    .optional(ENTITY.parent.name, |name| self.parent_pose(name, &file.scope))?;
                entity::read(table, frame.or(file.frame), reader)
            })?;
            // An included file's player is used only when that file is played alone.
            if prefab.kind == "player" && file.source.is_some() {
                continue;
            }
            self.add_prefab(prefab, value, file)?;
        }
        Ok(())
    }

    /// Adds a prefab that was read from the table `value` in `file`, and indexes its name. Fails if
    /// the scene now has too many entities, too many bodies on one spot, or two players.
    fn add_prefab(
        &mut self,
        mut prefab: Prefab,
        value: Value<'_>,
        file: &SceneFile,
    ) -> Result<(), Fault> {
        self.entity_count += prefab.count as usize;
        if self.entity_count > MAX_ENTITIES {
            return Err(too_many_entities(value));
        }
        self.pile_ups.add(&prefab, value)?;

        prefab.name.insert_str(0, &file.scope);

        // Remember where the first glTF level is written. If it turns out to have no floor to start
        // on, the error points there. The message is filled in then.
        if prefab.kind == LEVEL && self.level.is_none() {
            let location = value.field(ENTITY.model.name).unwrap_or(value);
            self.level = Some(location.fault("").in_file(file.source.as_ref()));
        }

        if prefab.kind == "player" {
            self.has_a_start |=
                value.field(ENTITY.pos.name).or(value.field(ENTITY.parent.name)).is_some();
            self.names.add(PLAYER, &prefab);
            if self.player.replace(prefab).is_some() {
                return Err(value.fault("a second player").help("keep one of them"));
            }
        } else {
            // The player will be inserted at index 0, which moves every other prefab up by one.
            self.names.add(PrefabId(self.prefabs.len() + 1), &prefab);
            self.prefabs.push(prefab);
        }
        Ok(())
    }

    /// The pose of the entity that a `parent` key names. `value` is that key, and `scope` is the
    /// name prefix of its file, such as `house/`. The file itself is searched first, and then the
    /// files that include it.
    fn parent_pose(&self, value: Value<'_>, scope: &str) -> Result<Pose, Fault> {
        let name = value.text()?;
        let named = self.names.nearest_named(name, scope);
        let Some(&id) = named.first() else {
            let fault = value.fault(format!("no entity above this one is named `{name}`"));
            let suggestion = self.names.suggest_in_scope(name, scope);
            return Err(fault.help(format!("write the parent first; {suggestion}")));
        };

        // `self.prefabs` does not have the player yet, so its indices are one below the ids.
        let parent = if id == PLAYER { self.player.as_ref() } else { self.prefabs.get(id.0 - 1) };
        match parent {
            // A parent needs one known pose, so its name must be unique and its place not random.
            Some(parent) if named.len() == 1 && parent.spread.is_none() => Ok(parent.pose),
            _ => Err(value
                .fault(format!("`{name}` is not in one place"))
                .help("a parent needs a name of its own, and no `count` or `spread`")),
        }
    }

    /// Completes the list of prefabs, once every file has been read.
    ///
    /// It adds a default player if the scene has none, and a prefab for each unlisted kind (a kind
    /// that only systems spawn). If the scene has a glTF level but no position for the player, it
    /// also searches the level for a place to start.
    pub fn finish(self, reader: &mut Reader<'_, '_, '_>) -> Result<Prefabs, Fault> {
        let registry = reader.registry;
        let mut default_prefab = |(name, make_preset): (&str, fn() -> _)| {
            Table::empty(|table| entity::read_with_preset(name, make_preset(), table, None, reader))
        };

        let mut names = self.names;
        let player = match self.player {
            Some(player) => player,
            None => {
                // The first registered kind is `player`.
                let player = default_prefab(registry.kinds[0])?;
                names.add(PLAYER, &player);
                player
            }
        };
        let mut all = self.prefabs;
        all.insert(0, player);
        let listed_count = all.len();
        for &kind in &registry.unlisted_kinds {
            let prefab = Prefab { count: 0, is_unlisted: true, ..default_prefab(kind)? };
            names.add(PrefabId(all.len()), &prefab);
            all.push(prefab);
        }

        // Unused categories are cleared from the masks, so that adding a category to the game does
        // not change the hash of a scene that does not use it.
        let used = all.iter().fold(Mask::BUILT_IN, |used, prefab| used.with(&[prefab.category]));
        for prefab in &mut all {
            prefab.blocked_by = prefab.blocked_by.intersection(used);
        }

        let level_to_search = self.level.filter(|_| !self.has_a_start);
        if let Some(level) = &level_to_search {
            all[0].pose.pos = start::find(&all, registry).ok_or_else(|| {
                let fault = level.with_message("this level has no floor to stand on");
                fault.help("it needs a level patch with room for a person; check that it is in metres, with +Y up")
            })?;
        }
        Ok(Prefabs { all, names, listed_count, has_automatic_start: level_to_search.is_some() })
    }
}

fn too_many_entities(entity: Value<'_>) -> Fault {
    entity.fault("too many entities").help(format!("a scene holds at most {MAX_ENTITIES}"))
}
