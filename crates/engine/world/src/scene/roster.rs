//! Reads the entities of each of a scene's files.

use std::collections::HashMap;

use onigokko_document::{Fault, Table, Value, suggest};

use super::entity::{self, Reader};
use super::heaps::Heaps;
use super::include::Part;
use super::models::LEVEL;
use super::start;
use crate::Pose;
use crate::limits::MAX_ENTITIES;
use crate::prefab::{Prefab, scopes};
use crate::space::Mask;

#[derive(Default)]
pub(super) struct Roster {
    player: Option<Prefab>,
    prefabs: Vec<Prefab>,
    /// Where each name's entity is, or `None` if there are several or it is scattered.
    places: HashMap<String, Option<Pose>>,
    total: usize,
    heaps: Heaps,
    /// Where the first level is written.
    level: Option<Fault>,
    has_a_start: bool,
}

/// The player first, then the files' entities, and the unlisted kinds last.
pub(super) struct Prefabs {
    pub all: Vec<Prefab>,
    pub listed: usize,
    pub has_found_its_start: bool,
}

impl Roster {
    pub fn add(
        &mut self,
        table: &mut Table<'_>,
        part: &Part,
        reader: &mut Reader<'_, '_, '_>,
    ) -> Result<(), Fault> {
        let entities = table.get("entity").into_iter().flat_map(Value::items);
        let too_many = |value: Value<'_>| {
            Err(value
                .fault("too many entities")
                .help(format!("a scene holds at most {MAX_ENTITIES}")))
        };
        let entities = Vec::from_iter(entities);
        if let Some(&extra) = entities.get(MAX_ENTITIES.saturating_sub(self.prefabs.len())) {
            return too_many(extra);
        }
        part.folder().clone_into(&mut reader.models.folder);
        for value in entities {
            let mut prefab = value.table(|table| {
                let frame = table.optional("parent", |it| self.parent(it, &part.scope))?;
                entity::read(table, frame.or(part.frame), reader)
            })?;
            let is_the_player = prefab.kind == "player";
            // It is there for when the file is played alone.
            if is_the_player && part.source.is_some() {
                continue;
            }
            self.total += prefab.count as usize;
            if self.total > MAX_ENTITIES {
                return too_many(value);
            }
            self.heaps.add(&prefab, value)?;
            prefab.name.insert_str(0, &part.scope);
            let place = prefab.spread.is_none().then_some(prefab.pose);
            self.places.entry(prefab.name.clone()).and_modify(|it| *it = None).or_insert(place);
            if prefab.kind == LEVEL && self.level.is_none() {
                self.level = Some(
                    value.field("model").unwrap_or(value).fault("").in_file(part.source.as_ref()),
                );
            }
            self.has_a_start |=
                is_the_player && value.field("pos").or(value.field("parent")).is_some();
            if !is_the_player {
                self.prefabs.push(prefab);
            } else if self.player.replace(prefab).is_some() {
                return Err(value.fault("a second player").help("keep one of them"));
            }
        }
        Ok(())
    }

    fn parent(&self, value: Value<'_>, scope: &str) -> Result<Pose, Fault> {
        let name = value.text()?;
        match scopes(scope).find_map(|scope| self.places.get(&format!("{scope}{name}"))) {
            Some(&Some(pose)) => Ok(pose),
            Some(None) => Err(value
                .fault(format!("`{name}` is not in one place"))
                .help("a parent needs a name of its own, and no `count` or `spread`")),
            None => {
                let mut names =
                    Vec::from_iter(self.places.keys().filter_map(|it| it.strip_prefix(scope)));
                names.sort_unstable();
                let fault = value.fault(format!("no entity above this one is named `{name}`"));
                Err(fault.help(format!("write the parent first; {}", suggest(name, &names))))
            }
        }
    }

    pub fn finish(self, reader: &mut Reader<'_, '_, '_>) -> Result<Prefabs, Fault> {
        let (mut all, registry) = (self.prefabs, reader.registry);
        let mut unlisted = |(name, make): (&str, fn() -> _)| {
            Table::empty(|table| entity::read_over(name, make(), table, None, reader))
        };
        all.insert(0, self.player.map_or_else(|| unlisted(registry.kinds[0]), Ok)?);
        let listed = all.len();
        for &kind in &registry.unlisted_kinds {
            all.push(Prefab { count: 0, is_unlisted: true, ..unlisted(kind)? });
        }
        // A category that the game gains must not change the hash of a scene that does not use it.
        let used = all.iter().fold(Mask::BUILT_IN, |used, it| used.with(&[it.category]));
        all.iter_mut().for_each(|it| it.blocked_by = it.blocked_by.intersection(used));

        let level = self.level.filter(|_| !self.has_a_start);
        if let Some(level) = &level {
            all[0].pose.pos = start::find(&all, registry).ok_or_else(|| {
                let fault = level.saying("this level has no floor to stand on");
                fault.help("it needs a level patch with room for a person; check that it is in metres, with +Y up")
            })?;
        }
        Ok(Prefabs { all, listed, has_found_its_start: level.is_some() })
    }
}
