//! The files that a scene includes, each in its place.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;
use onigokko_document::{Fault, Source, Table, Value, quoted, read_text};

use super::files::{folder_of, path_in, tidy};
use super::models::ModelFailure;
use crate::Pose;
use crate::limits::{DEEPEST_INCLUDE, FARTHEST, MAX_BYTES, MAX_INCLUDES, VERSION};

/// Gives the text of a scene, by its path from the including scene's folder or its built-in name.
pub type ReadInclude<'a> = &'a mut dyn FnMut(&str) -> Result<String, ModelFailure>;

/// The key under which a scene's text can hold the files that it includes, and so stand alone.
pub const HELD_FILES: &str = "included";

/// One use of a file.
#[derive(Clone, Default)]
pub(crate) struct Part {
    /// `None` for the scene's own.
    pub source: Option<Arc<Source>>,
    /// From the scene's folder.
    path: String,
    /// What its entities' and rules' names start with.
    pub scope: String,
    /// Where it is put, if not at the origin. It is level.
    pub frame: Option<Pose>,
}

impl Part {
    /// What its paths start from.
    pub fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    /// Hands `reader` its top level. `own` is that of the scene's own file.
    pub fn read<T>(
        &self,
        own: &mut Table<'_>,
        reader: impl FnOnce(&mut Table<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Some(source) = &self.source else { return reader(own) };
        let outcome = read_text(&source.text, |table| {
            // Its sky is for when it is played alone.
            ["version", "sky", "include", "entity", "rule"]
                .into_iter()
                .for_each(|key| _ = table.get(key));
            reader(table)
        });
        outcome.map_err(|fault| fault.in_file(Some(source)))
    }
}

pub(super) struct Includes<'a> {
    read: ReadInclude<'a>,
    /// What errors call the scene's folder.
    folder: &'a str,
    texts: BTreeMap<String, Arc<Source>>,
    /// Tables of [`HELD_FILES`] for the files that had to be read.
    pub appendix: String,
    /// Each after those that it includes.
    pub parts: Vec<Part>,
    /// Over every use, so that small files cannot multiply into a huge scene.
    bytes: usize,
}

impl<'a> Includes<'a> {
    /// `name` is what errors call the scene.
    pub fn find(
        name: &'a str,
        table: &mut Table<'_>,
        read: ReadInclude<'a>,
    ) -> Result<Self, Fault> {
        let (folder, texts) = (folder_of(name), BTreeMap::new());
        let mut it =
            Self { read, folder, texts, appendix: String::new(), parts: Vec::new(), bytes: 0 };
        for held in table.get(HELD_FILES).into_iter().flat_map(Value::items) {
            held.table(|held| {
                Ok(it.keep(held.require("file")?.text()?, held.require("text")?.text()?.into()))
            })?;
        }
        let own = Part { path: name[folder.len()..].to_owned(), ..Part::default() };
        it.visit(table, &mut vec![own.path.clone()], own)?;
        Ok(it)
    }

    fn keep(&mut self, path: &str, text: String) -> Arc<Source> {
        let source = Arc::new(Source { name: path_in(self.folder, path), text });
        self.texts.insert(path.to_owned(), Arc::clone(&source));
        source
    }

    /// `chain` has the paths of `part` and of the files around it.
    fn visit(
        &mut self,
        table: &mut Table<'_>,
        chain: &mut Vec<String>,
        part: Part,
    ) -> Result<(), Fault> {
        let mut used = BTreeSet::new();
        for value in table.get("include").into_iter().flat_map(Value::items) {
            let (file, name, pose) = read_use(value)?;
            let path = tidy(&path_in(part.folder(), file.text()?));
            if let Some(first) = chain.iter().position(|it| *it == path) {
                let circle = chain[first..].join(" includes ");
                return Err(file
                    .fault(format!("this include loops: {circle} includes {path}"))
                    .help("remove one of them"));
            } else if chain.len() > DEEPEST_INCLUDE {
                return Err(file
                    .fault(format!("more than {DEEPEST_INCLUDE} files lie one within another"))
                    .help("see whether a link makes them loop"));
            } else if !used.insert((path.clone(), name)) {
                let fault = file.fault(format!("{path} is included twice under one name"));
                return Err(fault.help(
                    "give each a `name` of its own, so that its rules can tell whose door is meant",
                ));
            }
            let source = self.source(&path).map_err(|failure| failure.at(file))?;
            self.bytes += source.text.len();
            if self.parts.len() >= MAX_INCLUDES
                || self.bytes > 4 * MAX_BYTES
                || self.appendix.len() > MAX_BYTES
            {
                let help = format!(
                    "a scene can use {MAX_INCLUDES}, of {} MiB, or {} MiB counting each use",
                    MAX_BYTES >> 20,
                    MAX_BYTES >> 18
                );
                return Err(file.fault("too much is included").help(help));
            }
            let inner = Part {
                source: Some(source),
                scope: name.map_or(part.scope.clone(), |name| format!("{}{name}/", part.scope)),
                frame: part.frame.into_iter().chain(pose).reduce(|outer, own| outer * own),
                path: path.clone(),
            };
            chain.push(path);
            inner.clone().read(table, |table| {
                table.version(VERSION)?;
                table.refuse_empty()?;
                self.visit(table, chain, inner)
            })?;
            chain.pop();
        }
        self.parts.push(part);
        Ok(())
    }

    fn source(&mut self, path: &str) -> Result<Arc<Source>, ModelFailure> {
        if let Some(known) = self.texts.get(path) {
            return Ok(Arc::clone(known));
        }
        let text = (self.read)(path)?;
        self.appendix +=
            &format!("\n\n[[{HELD_FILES}]]\nfile = {}\ntext = {}\n", quoted(path), quoted(&text));
        Ok(self.keep(path, text))
    }
}

/// A path, or a table with its `file`, and perhaps a `name` and a place.
fn read_use(value: Value<'_>) -> Result<(Value<'_>, Option<&str>, Option<Pose>), Fault> {
    if !value.is_table() {
        return Ok((value, None, None));
    }
    value.table(|table| {
        let pos = table.optional("pos", |it| it.vec3(-FARTHEST..=FARTHEST))?;
        let yaw = table.optional("yaw", |it| it.number(-3600.0..=3600.0))?;
        let pose = Pose::new(pos.unwrap_or(Vec3::ZERO), yaw.unwrap_or(0.0).to_radians(), 0.0);
        Ok((
            table.require("file")?,
            table.optional("name", Value::text)?,
            Some(pose).filter(|it| *it != Pose::IDENTITY),
        ))
    })
}
