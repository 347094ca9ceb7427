//! Collects the entities of a scene's files into one list of prefabs.

use std::collections::HashMap;

use onigokko_document::{Fault, Table, Value, suggest};

use super::entity::{self, Reader};
use super::include::SceneFile;
use super::limits::MAX_ENTITIES;
use super::models::LEVEL;
use super::pile_ups::PileUpCheck;
use super::prefab::{Prefab, scopes};
use super::start;
use crate::Pose;
use crate::space::Mask;

/// The prefabs that have been read so far.
#[derive(Default)]
pub(crate) struct PrefabCollector {
    player: Option<Prefab>,
    prefabs: Vec<Prefab>,
    /// The pose of each named entity, for resolving `parent`. It is `None` if several entities
    /// share the name, or if the entity is scattered.
    poses_by_name: HashMap<String, Option<Pose>>,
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
        let entities = Vec::from_iter(table.get("entity").into_iter().flat_map(Value::items));
        let room_left = MAX_ENTITIES.saturating_sub(self.prefabs.len());
        if let Some(&extra) = entities.get(room_left) {
            return Err(too_many_entities(extra));
        }

        file.folder().clone_into(&mut reader.models.folder);
        for value in entities {
            let prefab = value.table(|table| {
                let frame = table.optional("parent", |name| self.parent_pose(name, &file.scope))?;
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

    /// Adds a prefab that was read from the table `value` in `file`.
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
        let fixed_pose = prefab.spread.is_none().then_some(prefab.pose);
        let entry = self.poses_by_name.entry(prefab.name.clone());
        entry.and_modify(|pose| *pose = None).or_insert(fixed_pose);

        if prefab.kind == LEVEL && self.level.is_none() {
            let location = value.field("model").unwrap_or(value);
            self.level = Some(location.fault("").in_file(file.source.as_ref()));
        }

        if prefab.kind == "player" {
            self.has_a_start |= value.field("pos").or(value.field("parent")).is_some();
            if self.player.replace(prefab).is_some() {
                return Err(value.fault("a second player").help("keep one of them"));
            }
        } else {
            self.prefabs.push(prefab);
        }
        Ok(())
    }

    /// The pose of the entity that a `parent` key names, searching from `scope` outwards.
    fn parent_pose(&self, value: Value<'_>, scope: &str) -> Result<Pose, Fault> {
        let name = value.text()?;
        match scopes(scope).find_map(|scope| self.poses_by_name.get(&format!("{scope}{name}"))) {
            Some(&Some(pose)) => Ok(pose),
            Some(None) => Err(value
                .fault(format!("`{name}` is not in one place"))
                .help("a parent needs a name of its own, and no `count` or `spread`")),
            None => {
                let mut names = Vec::from_iter(
                    self.poses_by_name.keys().filter_map(|key| key.strip_prefix(scope)),
                );
                names.sort_unstable();
                let fault = value.fault(format!("no entity above this one is named `{name}`"));
                Err(fault.help(format!("write the parent first; {}", suggest(name, &names))))
            }
        }
    }

    /// Adds the unlisted kinds and, if the scene has none, a default player. Finds the player a
    /// start if the scene has a level and gives none.
    pub fn finish(self, reader: &mut Reader<'_, '_, '_>) -> Result<Prefabs, Fault> {
        let registry = reader.registry;
        let mut default_prefab = |(name, make_preset): (&str, fn() -> _)| {
            Table::empty(|table| entity::read_with_preset(name, make_preset(), table, None, reader))
        };

        let player = match self.player {
            Some(player) => player,
            // The first registered kind is `player`.
            None => default_prefab(registry.kinds[0])?,
        };
        let mut all = self.prefabs;
        all.insert(0, player);
        let listed_count = all.len();
        for &kind in &registry.unlisted_kinds {
            all.push(Prefab { count: 0, is_unlisted: true, ..default_prefab(kind)? });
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
        Ok(Prefabs { all, listed_count, has_automatic_start: level_to_search.is_some() })
    }
}

fn too_many_entities(entity: Value<'_>) -> Fault {
    entity.fault("too many entities").help(format!("a scene holds at most {MAX_ENTITIES}"))
}
