//! What each crate may use, and what it may not know.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use cargo_metadata::{DependencyKind, MetadataCommand};

use crate::source::Source;

/// What each phrase of the table rules out: crates, however indirectly they are reached, and paths
/// or words in code other than tests.
const SUBJECTS: &[(&str, &str, &str)] = &[
    ("the simulation", "crates/engine/world hecs rapier3d-f64", ""),
    ("the renderer", "crates/engine/render shaders crates/engine/model", ""),
    ("Vulkan", "ash", ""),
    ("OpenXR", "openxr-sys", ""),
    ("devices", "cpal gilrs-core kira openxr-sys softbuffer winit", ""),
    ("files", "dirs notify tempfile walkdir", "std::fs"),
    (
        "the machine",
        "ash cpal dirs gilrs-core notify openxr-sys rayon-core tempfile walkdir winit",
        "std::fs std::thread std::env std::net std::process Instant SystemTime UNIX_EPOCH",
    ),
    // What finds a library at build time, and what opens one at run time.
    ("any system library", "cmake pkg-config libloading", ""),
];

/// No file of the engine has one of these, even in a comment.
const GAME_WORDS: [&str; 9] =
    ["oni", "lantern", "shrine", "spirit", "tanuki", "quiver", "bell", "car", "recall"];
/// The game's controls whose names are also ordinary words, as code or a comment would name them.
const GAME_CONTROLS: [&str; 9] = [
    "\"throw\"",
    "`throw`",
    "buttons.throw",
    "\"drive\"",
    "`drive`",
    "controls.drive",
    "`attack`",
    "buttons.attack",
    "put_away",
];

/// A crate of the workspace goes by its folder, and any other by its name.
#[derive(Clone, Default)]
pub struct Workspace {
    /// What it is on, what code calls that, and whether only tests have it.
    dependencies: BTreeMap<String, Vec<(String, String, bool)>>,
    pub sources: BTreeMap<String, Vec<Source>>,
    /// Each row's folder, and what it may not know.
    table: Vec<(String, String)>,
}

pub static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| {
    let options = ["--locked", "--filter-platform=host-tuple"].map(String::from);
    let metadata = MetadataCommand::new().other_options(options).exec().unwrap();
    let (root, mut it) = (&metadata.workspace_root, Workspace::default());
    let name = |id| match metadata[id].manifest_path.parent().unwrap().strip_prefix(root) {
        Ok(folder) if metadata.workspace_members.contains(id) => folder.as_str().replace('\\', "/"),
        _ => metadata[id].name.to_string(),
    };
    for folder in metadata.workspace_members.iter().map(name) {
        let sources = Source::all_in(&PathBuf::from(root.join(&folder)), &["rs", "wgsl"]);
        it.sources.insert(folder, sources);
    }
    for node in &metadata.resolve.as_ref().unwrap().nodes {
        let edges = node.deps.iter().map(|edge| {
            let for_tests = edge.dep_kinds.iter().all(|it| it.kind == DependencyKind::Development);
            (name(&edge.pkg), edge.name.clone(), for_tests)
        });
        it.dependencies.insert(name(&node.id), edges.collect());
    }
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = page.split_once("| may not know |").unwrap().1.lines().skip(2);
    for row in table.take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        it.table.push((cells[1].replace('`', ""), cells[3].to_owned()));
    }
    it
});

impl Workspace {
    /// The row of a folder also speaks for the crates inside it.
    fn row(&self, folder: &str) -> Option<usize> {
        self.table.iter().position(|(row, _)| format!("{folder}/").starts_with(&format!("{row}/")))
    }

    /// All that building it builds, each with the way there.
    fn reached_from<'a>(&'a self, folder: &'a str) -> BTreeMap<&'a str, String> {
        let (mut reached, mut open) = (BTreeMap::new(), vec![(folder, String::new())]);
        while let Some((from, way)) = open.pop() {
            for (on, _, for_tests) in self.dependencies.get(from).into_iter().flatten() {
                if !for_tests && !reached.contains_key(on.as_str()) {
                    reached.insert(on.as_str(), format!("{way}{on}"));
                    open.push((on, format!("{way}{on} > ")));
                }
            }
        }
        reached
    }

    fn broken_rules(&self) -> BTreeSet<String> {
        let mut broken = BTreeSet::new();
        for (folder, sources) in &self.sources {
            let mut report = |what: String| broken.insert(format!("{folder} {what}"));
            let Some(row) = self.row(folder) else {
                report("needs a row in docs/architecture.md".into());
                continue;
            };
            let paths =
                || sources.iter().flat_map(|it| it.paths.iter().map(move |path| (it, path)));

            for (on, name, for_tests) in &self.dependencies[folder] {
                if self.row(on).is_some_and(|other| other > row) {
                    report(format!("may not use {on}, whose row is below its own"));
                }
                let is_named = paths().any(|(_, it)| {
                    it.words[0] == *name
                        && it.in_tests == *for_tests
                        && (it.in_use || it.words.len() > 1)
                });
                if !is_named {
                    report(format!("depends on {on}, but never names it"));
                }
            }

            let reached = self.reached_from(folder);
            for subject in self.table[row].1.split(", ").filter(|it| !it.is_empty()) {
                let (_, crates, names) = SUBJECTS.iter().find(|it| it.0 == subject).expect(subject);
                for route in crates.split_whitespace().filter_map(|it| reached.get(it)) {
                    report(format!("may not know {subject}, but depends on {route}"));
                }
                for (source, path) in paths().filter(|(_, path)| !path.in_tests) {
                    let path = format!("::{}::", path.words.join("::"));
                    for name in
                        names.split_whitespace().filter(|it| path.contains(&format!("::{it}::")))
                    {
                        report(format!("may not know {subject}, but {} names {name}", source.file));
                    }
                }
            }

            // A migration has to name what earlier releases stored.
            let is_checked = |source: &&Source| {
                folder.starts_with("crates/engine/") && !source.file.ends_with("/migration.rs")
            };
            for source in sources.iter().filter(is_checked) {
                for name in GAME_CONTROLS.iter().filter(|name| source.text.contains(*name)) {
                    report(format!("may not know the game, but {} says {name}", source.file));
                }
                let spaced = source.text.replace(|it: char| !it.is_ascii_alphabetic(), " ");
                // A word ends at a space, and before a capital that follows a small letter.
                for word in spaced
                    .as_bytes()
                    .chunk_by(|&a, &b| a != b' ' && b != b' ' && (a < b'a' || b >= b'a'))
                {
                    let word = String::from_utf8_lossy(word).to_lowercase();
                    if GAME_WORDS.contains(&word.trim_end_matches('s')) {
                        report(format!("may not know the game, but {} says {word}", source.file));
                    }
                }
            }
        }
        broken
    }
}

#[test]
fn every_crate_keeps_its_boundary() {
    assert_eq!(WORKSPACE.broken_rules(), BTreeSet::new());
}

#[test]
fn each_kind_of_trespass_is_caught() {
    const USED: &str = "use added::Thing;";
    for (on, code, expected) in [
        ("new", USED, None),
        ("new", "use added as other; // Unlike std::fs, or an onion.", None),
        ("new", "use added::It; #[cfg(test)] mod tests { use std::fs; }", None),
        ("new", "fn it() { let added = own::added::it; }", Some("but never names it")),
        ("new", "#[cfg(test)] use added::Thing;", Some("but never names it")),
        ("new", "use added::It; fn it() { get(\"throw\"); }", Some("says \"throw\"")),
        ("crates/game/sim", USED, Some("may not use crates/game/sim")),
        ("crates/engine/gpu", USED, Some("depends on crates/engine/gpu > ash")),
        ("new", "use added::It; use std::{io::{self, Read}, env};", Some("names std::env")),
        ("new", "use added::It; #[cfg(test)] mod tests {} use std::thread;", Some("std::thread")),
        ("new", "fn it() { added::print!(time::Instant::now()) }", Some("names Instant")),
        ("new", "use added::PaperLanterns;", Some("says lanterns")),
        ("new", "use added::ONI_SPEED;", Some("says oni")),
    ] {
        let (mut it, folder) = (WORKSPACE.clone(), "crates/engine/world");
        it.sources.retain(|name, _| name == folder);
        it.dependencies.get_mut(folder).unwrap().push((on.into(), "added".into(), false));
        it.sources.get_mut(folder).unwrap().push(Source::new("src/added.rs", code));
        let broken = it.broken_rules();
        let is_right =
            expected.map_or(broken.is_empty(), |it| broken.iter().any(|got| got.contains(it)));
        assert!(is_right, "{code}: {broken:#?}");
    }
}
