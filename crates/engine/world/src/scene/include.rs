//! Resolves a scene's `include` keys into a flat list of files, each with a name prefix and a pose.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;
use onigokko_document::{Fault, Source, Table, Value, quoted, read_text};

use super::files::{folder_of, normalise, path_in};
use super::format::{EMBEDDED_FILE, INCLUDE, SCENE};
use super::limits::{DEEPEST_INCLUDE, MAX_BYTES, MAX_INCLUDES, VERSION};
use super::models::LoadFailure;
use crate::Pose;

/// A callback that returns the text of an included scene. It is given a path from the including
/// scene's folder, or a built-in name.
pub type ReadInclude<'a> = &'a mut dyn FnMut(&str) -> Result<String, LoadFailure>;

/// The key under which a scene can embed the files that it includes, so that its text is
/// self-contained.
pub const EMBEDDED_FILES_KEY: &str = SCENE.included.name;

/// The limit on the total size of included files, counting each file once for each use.
const MAX_EXPANDED_BYTES: usize = 4 * MAX_BYTES;

/// One file of a scene: its own, or one use of an included file.
#[derive(Clone, Default)]
pub(crate) struct SceneFile {
    /// The file's name and text. `None` for the scene's own file.
    pub source: Option<Arc<Source>>,
    /// The file's path from the scene's folder.
    path: String,
    /// The prefix of the names of the file's entities and rules, such as `house/attic/`.
    pub scope: String,
    /// The file's pose in the world, or `None` at the origin. It has no pitch or roll.
    pub frame: Option<Pose>,
}

impl SceneFile {
    /// The folder that paths in this file are relative to.
    pub fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    /// Calls `reader` with the top-level table of this file. An included file is parsed afresh for
    /// the call. The scene's own file is already parsed, and is passed in as `scene_table`.
    pub fn read<T>(
        &self,
        scene_table: &mut Table<'_>,
        reader: impl FnOnce(&mut Table<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Some(source) = &self.source else { return reader(scene_table) };
        let outcome = read_text(&source.text, |table| {
            // These keys are marked as known, since each pass reads only some of them. An included
            // file's `sky` and `may_fall` are used only when that file is played alone.
            SCENE.version.get(table);
            SCENE.sky.get(table);
            SCENE.may_fall.get(table);
            for list in [SCENE.include, SCENE.entity, SCENE.rule] {
                list.get(table);
            }
            reader(table)
        });
        outcome.map_err(|fault| fault.in_file(Some(source)))
    }
}

/// The files that a scene includes, directly or through other files.
pub(crate) struct Includes<'a> {
    read_include: ReadInclude<'a>,
    /// The scene's folder, as error messages show it.
    folder: &'a str,
    /// Each file that has been read, by its path from the scene's folder.
    texts: BTreeMap<String, Arc<Source>>,
    /// TOML to append to the scene: a [`EMBEDDED_FILES_KEY`] table for each file that was not already
    /// embedded.
    pub appendix: String,
    /// Every use of a file. Each comes after the files that it includes.
    pub files: Vec<SceneFile>,
    /// The total size of `files`. It is limited so that small files cannot multiply into a huge
    /// scene.
    expanded_bytes: usize,
}

impl<'a> Includes<'a> {
    /// Reads all the files that the scene includes. `name` is the scene's name in error messages.
    pub fn find(
        name: &'a str,
        table: &mut Table<'_>,
        read_include: ReadInclude<'a>,
    ) -> Result<Self, Fault> {
        let folder = folder_of(name);
        let mut includes = Self {
            read_include,
            folder,
            texts: BTreeMap::new(),
            appendix: String::new(),
            files: Vec::new(),
            expanded_bytes: 0,
        };
        // A self-contained scene carries its included files as text. Caching those first means that
        // they are never looked for on disk.
        for embedded in SCENE.included.get(table).into_iter().flat_map(Value::items) {
            embedded.table(|embedded| {
                let path = EMBEDDED_FILE.file.read_required(embedded)?;
                let text = EMBEDDED_FILE.text.read_required(embedded)?;
                Ok(includes.cache(&path, text))
            })?;
        }

        // Paths are relative to the scene's folder, so the scene's own path is its file name.
        let root = SceneFile { path: name[folder.len()..].to_owned(), ..SceneFile::default() };
        includes.visit(table, &mut vec![root.path.clone()], root)?;
        Ok(includes)
    }

    /// Stores the text of the file at `path` for later uses, and returns it.
    fn cache(&mut self, path: &str, text: String) -> Arc<Source> {
        let source = Arc::new(Source { name: path_in(self.folder, path), text });
        self.texts.insert(path.to_owned(), Arc::clone(&source));
        source
    }

    /// Appends to `self.files` every file that `scene_file` includes, depth first, and then
    /// `scene_file` itself. `table` is the top level of `scene_file`.
    ///
    /// `chain` holds the paths from the scene's own file down to `scene_file`, and is used to
    /// detect an include that loops.
    fn visit(
        &mut self,
        table: &mut Table<'_>,
        chain: &mut Vec<String>,
        scene_file: SceneFile,
    ) -> Result<(), Fault> {
        let mut used = BTreeSet::new();
        for value in SCENE.include.get(table).into_iter().flat_map(Value::items) {
            let IncludeEntry { file, name, pose } = IncludeEntry::read(value)?;
            let path = normalise(&path_in(scene_file.folder(), file.text()?));
            check_nesting(chain, &path, file)?;
            if !used.insert((path.clone(), name.clone())) {
                let fault = file.fault(format!("{path} is included twice under one name"));
                return Err(fault.help(
                    "give each a `name` of its own, so that its rules can tell whose door is meant",
                ));
            }

            let source = self.source(&path).map_err(|failure| failure.at(file))?;
            self.expanded_bytes += source.text.len();
            self.check_size(file)?;

            // The included file's name prefix and pose build on those of the file that includes it.
            let inner = SceneFile {
                source: Some(source),
                scope: name.map_or(scene_file.scope.clone(), |name| {
                    format!("{}{name}/", scene_file.scope)
                }),
                frame: match (scene_file.frame, pose) {
                    (Some(outer), Some(pose)) => Some(outer * pose),
                    (outer, pose) => outer.or(pose),
                },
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
        self.files.push(scene_file);
        Ok(())
    }

    /// Reports a fault at `file` if there are too many included files, or they are too large.
    fn check_size(&self, file: Value<'_>) -> Result<(), Fault> {
        if self.files.len() >= MAX_INCLUDES
            || self.expanded_bytes > MAX_EXPANDED_BYTES
            || self.appendix.len() > MAX_BYTES
        {
            let help = format!(
                "a scene can use {MAX_INCLUDES}, of {} MiB, or {} MiB counting each use",
                MAX_BYTES >> 20,
                MAX_EXPANDED_BYTES >> 20
            );
            return Err(file.fault("too much is included").help(help));
        }
        Ok(())
    }

    /// The text of the included file at `path`. On its first use the file is read and cached. It is
    /// also added to `appendix`, the TOML that embeds the included files in a copy of the scene.
    fn source(&mut self, path: &str) -> Result<Arc<Source>, LoadFailure> {
        if let Some(known) = self.texts.get(path) {
            return Ok(Arc::clone(known));
        }
        let text = (self.read_include)(path)?;
        self.appendix += &format!(
            "\n\n[[{EMBEDDED_FILES_KEY}]]\nfile = {}\ntext = {}\n",
            quoted(path),
            quoted(&text)
        );
        Ok(self.cache(path, text))
    }
}

/// Reports a fault at `file` if including `path` below `chain` would loop or nest too deeply.
fn check_nesting(chain: &[String], path: &str, file: Value<'_>) -> Result<(), Fault> {
    if let Some(first) = chain.iter().position(|ancestor| ancestor == path) {
        let cycle = chain[first..].join(" includes ");
        return Err(file
            .fault(format!("this include loops: {cycle} includes {path}"))
            .help("remove one of them"));
    }
    if chain.len() > DEEPEST_INCLUDE {
        return Err(file
            .fault(format!("more than {DEEPEST_INCLUDE} files lie one within another"))
            .help("see whether a link makes them loop"));
    }
    Ok(())
}

/// One item of an `include` list.
struct IncludeEntry<'a> {
    file: Value<'a>,
    name: Option<String>,
    /// Relative to the including file. `None` if it is the identity.
    pose: Option<Pose>,
}

impl<'a> IncludeEntry<'a> {
    /// Reads a path, or a table with a `file` and an optional `name`, `pos` and `yaw`.
    fn read(value: Value<'a>) -> Result<Self, Fault> {
        if !value.is_table() {
            return Ok(Self { file: value, name: None, pose: None });
        }
        value.table(|table| {
            let pos = INCLUDE.pos.read(table)?;
            let yaw = INCLUDE.yaw.read(table)?;
            let pose = Pose::new(pos.unwrap_or(Vec3::ZERO), yaw.unwrap_or(0.0).to_radians(), 0.0);
            Ok(Self {
                file: INCLUDE.file.require(table)?,
                name: INCLUDE.name.read(table)?,
                pose: (pose != Pose::IDENTITY).then_some(pose),
            })
        })
    }
}
