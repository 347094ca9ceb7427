//! Holds each crate to the "may not know" column of `docs/architecture.md`, and to using all that
//! it depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// A crate's folder, the crates of the workspace that it may use, and those that only its tests may.
/// Each uses only rows above its own, so data flows one way.
const LAYERS: &[(&str, &str, &str)] = &[
    ("assets", "", ""),
    ("shaders", "", ""),
    ("tests/allocations", "", ""),
    ("crates/console", "", ""),
    ("crates/document", "", ""),
    ("crates/sim", "crates/document", "assets"),
    ("crates/replay", "crates/document crates/sim", "assets"),
    ("crates/bot", "crates/sim", "assets"),
    ("crates/model", "", "assets"),
    ("crates/gpu", "", ""),
    ("crates/render", "crates/gpu crates/model shaders", "assets"),
    ("crates/xr", "crates/gpu", ""),
    ("crates/sound", "assets", ""),
    (
        "crates/onigokko",
        "assets crates/bot crates/console crates/document crates/gpu crates/model crates/render \
         crates/replay crates/sim crates/sound crates/xr",
        "tests/allocations",
    ),
    (EXAMPLES, "crates/document crates/replay crates/sim", ""),
    ("tests/faults", "", ""),
    ("tests/pad", "", ""),
    ("tests/rig", "", ""),
    ("tests", "", "assets crates/sim tests/rig"),
    ("xtask/art", "", ""),
    ("xtask/foley", "", ""),
    ("xtask/generate", "xtask/art xtask/foley", ""),
    ("xtask", "tests/rig", ""),
];

/// Stands for every crate in that folder. None needs a row in the column.
const EXAMPLES: &str = "examples/";
const EXAMPLES_MAY_NOT_KNOW: &str = "devices, Vulkan, OpenXR";

/// What these give depends only on what they are given, whatever else the column says of them.
const PURE: &str = "crates/bot crates/document crates/model crates/replay crates/sim";
const PURE_MAY_NOT_KNOW: &str = "files, clocks, threads, the environment, devices, Vulkan, OpenXR";

/// What each phrase of the column rules out: crates, however indirectly they are reached, and names
/// in code other than tests.
const SUBJECTS: &[(&str, &str, &str)] = &[
    ("the game", "crates/sim hecs rapier3d-f64", ""),
    ("the simulation", "crates/sim hecs rapier3d-f64", ""),
    ("hecs", "hecs", ""),
    ("the renderer", "crates/render shaders", ""),
    ("what is drawn", "crates/model crates/render crates/sim shaders egui gltf", ""),
    ("Vulkan", "ash", ""),
    ("OpenXR", "openxr-sys", ""),
    ("devices", "cpal gilrs-core kira openxr-sys softbuffer winit", ""),
    ("files", "dirs notify tempfile walkdir", "std::fs"),
    ("clocks", "", "Instant SystemTime UNIX_EPOCH"),
    ("threads", "rayon-core", "std::thread"),
    ("the environment", "", "std::env std::net std::process"),
    // What finds a library at build time, and what opens one at run time.
    ("any system library", "cmake pkg-config libloading", ""),
    // `LAYERS` sees to these two.
    ("all but `sim`", "", ""),
    ("(nothing depends on it)", "", ""),
];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Product,
    Build,
    Tests,
}

/// A crate of the workspace goes by its folder, and any other by its name.
#[derive(Clone, Default)]
struct Tree {
    dependencies: BTreeMap<String, Vec<Dependency>>,
    /// Has a key for each crate of the workspace.
    sources: BTreeMap<String, Vec<Source>>,
    /// The column, by folder.
    may_not_know: BTreeMap<String, String>,
}

#[derive(Clone)]
struct Dependency {
    on: String,
    /// What code calls it.
    name: String,
    part: Part,
}

#[derive(Clone)]
struct Source {
    file: String,
    part: Part,
    names: BTreeSet<String>,
}

/// Every rule that is broken.
fn check(tree: &Tree) -> Vec<String> {
    let mut broken = Vec::new();
    for (folder, sources) in &tree.sources {
        let mut report = |what: String| broken.push(format!("{folder} {what}"));
        let row = if folder.starts_with(EXAMPLES) { EXAMPLES } else { folder };
        let layer = LAYERS.iter().find(|layer| layer.0 == row);
        let Some((&(_, uses, tests_use), column)) = layer.zip(tree.column(row)) else {
            report("needs a row in LAYERS and in docs/architecture.md".into());
            continue;
        };

        for Dependency { on, name, part } in &tree.dependencies[folder] {
            let is_allowed = has(uses, on) || *part == Part::Tests && has(tests_use, on);
            if tree.sources.contains_key(on) && !is_allowed {
                report(format!("may not use {on}"));
            }
            let path = format!("{name}::");
            if !sources.iter().any(|it| it.part == *part && it.names.contains(&path)) {
                report(format!("depends on {on}, but never names it"));
            }
        }

        let (reached, pure) = (tree.reached_from(folder), has(PURE, folder));
        let subjects = column.split(", ").chain(PURE_MAY_NOT_KNOW.split(", ").filter(|_| pure));
        for subject in subjects.filter(|it| !it.is_empty()).collect::<BTreeSet<_>>() {
            let Some((_, crates, names)) = SUBJECTS.iter().find(|it| it.0 == subject) else {
                report(format!("may not know {subject}, which needs a row in SUBJECTS"));
                continue;
            };
            for route in crates.split_whitespace().filter_map(|it| reached.get(it)) {
                report(format!("may not know {subject}, but depends on {route}"));
            }
            for Source { file, names: used, .. } in
                sources.iter().filter(|it| it.part == Part::Product)
            {
                for name in names.split_whitespace().filter(|&name| used.contains(name)) {
                    report(format!("may not know {subject}, but {file} names {name}"));
                }
            }
        }
    }
    broken
}

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

impl Tree {
    fn read() -> Result<Self> {
        let output = Command::new(env!("CARGO"))
            .args(["metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"])
            .output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let metadata: Value = serde_json::from_slice(&output.stdout)?;
        let root = Path::new(text(&metadata["workspace_root"]));

        let (mut tree, mut called) = (Self::default(), BTreeMap::new());
        for package in list(&metadata["packages"]) {
            let mut name = text(&package["name"]).to_owned();
            if list(&metadata["workspace_members"]).contains(&package["id"]) {
                let folder = Path::new(text(&package["manifest_path"])).parent().unwrap_or(root);
                name = relative(folder, root)?;
                tree.sources.insert(name.clone(), Vec::new());
                tree.read_sources(&name, folder, folder)?;
            }
            called.insert(text(&package["id"]), name);
        }
        for node in list(&metadata["resolve"]["nodes"]) {
            let own = tree.dependencies.entry(called[text(&node["id"])].clone()).or_default();
            for edge in list(&node["deps"]) {
                own.extend(list(&edge["dep_kinds"]).iter().map(|kind| Dependency {
                    on: called[text(&edge["pkg"])].clone(),
                    name: text(&edge["name"]).to_owned(),
                    part: match text(&kind["kind"]) {
                        "dev" => Part::Tests,
                        "build" => Part::Build,
                        _ => Part::Product,
                    },
                }));
            }
        }

        let page = fs::read_to_string(root.join("docs/architecture.md"))?;
        let (_, table) = page.split_once("| may not know |").context("the column is gone")?;
        for row in table.lines().skip(2).take_while(|line| line.starts_with('|')) {
            let cells: Vec<_> = row.split('|').map(str::trim).collect();
            tree.may_not_know.insert(cells[1].replace('`', ""), cells[3].to_owned());
        }
        Ok(tree)
    }

    fn read_sources(&mut self, name: &str, top: &Path, folder: &Path) -> Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() && !path.join("Cargo.toml").exists() {
                self.read_sources(name, top, &path)?;
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                self.add_file(name, &relative(&path, top)?, &fs::read_to_string(&path)?);
            }
        }
        Ok(())
    }

    fn add_file(&mut self, folder: &str, file: &str, code: &str) {
        let part = match file {
            "build.rs" => Part::Build,
            _ if file.starts_with("src/") => Part::Product,
            _ => Part::Tests,
        };
        let (own, tests) = split_off_tests(code);
        let source = |part, code| Source { file: file.to_owned(), part, names: names(code) };
        let sources = self.sources.entry(folder.to_owned()).or_default();
        sources.extend([source(part, &own), source(Part::Tests, &tests)]);
    }

    /// The row of a folder also speaks for the crates inside it.
    fn column(&self, folder: &str) -> Option<&str> {
        if folder == EXAMPLES {
            return Some(EXAMPLES_MAY_NOT_KNOW);
        }
        let mut folders = Path::new(folder).ancestors().filter_map(Path::to_str);
        folders.find_map(|it| self.may_not_know.get(it)).map(String::as_str)
    }

    /// All that building it builds, each with the way there.
    fn reached_from<'a>(&'a self, folder: &'a str) -> BTreeMap<&'a str, String> {
        let (mut reached, mut open) = (BTreeMap::new(), vec![(folder, String::new())]);
        while let Some((from, way)) = open.pop() {
            for Dependency { on, part, .. } in self.dependencies.get(from).into_iter().flatten() {
                if *part != Part::Tests && !reached.contains_key(on.as_str()) {
                    reached.insert(on.as_str(), format!("{way}{on}"));
                    open.push((on, format!("{way}{on} > ")));
                }
            }
        }
        reached
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn relative(path: &Path, folder: &Path) -> Result<String> {
    Ok(path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/"))
}

/// The code without its comments: what is always built, and what is under `#[cfg(test)]`. rustfmt
/// ends an item on a line that is indented as its attribute is.
fn split_off_tests(code: &str) -> (String, String) {
    if code.lines().any(|line| line == "#![cfg(test)]") {
        let (own, tests) = split_off_tests(&code.replace("#![cfg(test)]", ""));
        return (String::new(), own + &tests);
    }
    let (mut own, mut tests, mut test_indent) = (String::new(), String::new(), None);
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let line = line.split_once(" // ").map_or(line, |(code, _)| code);
        let indent = line.len() - line.trim_start().len();
        test_indent = test_indent.or((line.trim() == "#[cfg(test)]").then_some(indent));
        if test_indent.is_some() { &mut tests } else { &mut own }.extend([line, "\n"]);
        test_indent.take_if(|&mut it| it == indent && line.ends_with(['}', ';', ',']));
    }
    (own, tests)
}

/// Each word of the code; each word that starts a path or a `use`, as `glam::`; and each word of a
/// path in the standard library, as `std::fs`, however the path is grouped.
fn names(code: &str) -> BTreeSet<String> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let tokens =
        code.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b) || [*a, *b] == *b"::");
    let tokens = tokens.filter_map(|token| str::from_utf8(token).ok());
    let mut tokens = tokens.filter(|token| !token.trim().is_empty()).peekable();
    // `braces` counts those that are open, while in a path of the standard library.
    let (mut names, mut braces, mut before) = (BTreeSet::new(), None, "");
    while let Some(token) = tokens.next() {
        braces = match (token, braces) {
            ("std", None) => Some(0),
            ("::", _) | (_, None) => braces,
            ("{", Some(open)) if before == "::" => Some(open + 1),
            ("}", Some(open @ 1..)) => Some(open - 1),
            (_, Some(open)) => (open > 0 || before == "::").then_some(open),
        };
        let starts_a_path = before == "use" || before != "::" && tokens.peek() == Some(&"::");
        names.insert(token.to_owned());
        names.extend(starts_a_path.then(|| format!("{token}::")));
        names.extend(braces.map(|_| format!("std::{token}")));
        before = token;
    }
    names
}

static TREE: LazyLock<Tree> = LazyLock::new(|| Tree::read().unwrap());

#[test]
fn every_crate_keeps_its_boundary() {
    let broken = check(&TREE);
    assert!(broken.is_empty(), "\n{}\n", broken.join("\n"));
}

#[test]
fn each_layer_uses_only_those_above_it() {
    for (index, (folder, uses, tests_use)) in LAYERS.iter().enumerate() {
        for used in uses.split_whitespace().chain(tests_use.split_whitespace()) {
            assert!(LAYERS[..index].iter().any(|it| it.0 == used), "{folder} uses {used}");
        }
    }
}

/// What `change` newly breaks.
fn broken_by(change: impl FnOnce(&mut Tree)) -> Vec<String> {
    let (mut tree, before) = (TREE.clone(), check(&TREE));
    change(&mut tree);
    check(&tree).into_iter().filter(|it| !before.contains(it)).collect()
}

/// Adds a dependency that goes by `added`, and some code. A crate of the workspace has a slash.
fn depend(tree: &mut Tree, from: &str, on: &str, part: Part, code: &str) {
    let dependency = Dependency { on: on.to_owned(), name: "added".into(), part };
    tree.dependencies.entry(from.to_owned()).or_default().push(dependency);
    if from.contains('/') {
        tree.add_file(from, "src/added.rs", code);
    }
}

#[test]
fn a_dependency_must_be_allowed_and_named() {
    use Part::{Build, Product, Tests};
    const USED: &str = "use added::Thing;";
    const TESTED: &str = "#[cfg(test)]\nuse added::Thing;";
    let unnamed = Some("crates/sim depends on new, but never names it");
    for (from, on, part, code, expected) in [
        ("crates/sim", "new", Product, USED, None),
        ("crates/sim", "new", Product, "use added as other;", None),
        ("crates/sim", "new", Tests, TESTED, None),
        ("crates/sim", "new", Product, "// added::Thing\nlet added = own::added::it;", unnamed),
        ("crates/sim", "new", Product, TESTED, unnamed),
        ("crates/sim", "new", Build, USED, unnamed),
        ("crates/xr", "assets", Product, USED, Some("crates/xr may not use assets")),
        ("crates/bot", "assets", Tests, TESTED, None),
        ("crates/bot", "assets", Product, USED, Some("crates/bot may not use assets")),
        ("crates/sim", "ash", Product, USED, Some("crates/sim may not know Vulkan, but depends")),
        (
            "rapier3d-f64",
            "gilrs",
            Product,
            "",
            Some("crates/sim may not know devices, but depends"),
        ),
        ("tests/rig", "gilrs", Product, USED, Some("xtask may not know any system library")),
        ("examples/new", "crates/replay", Product, USED, None),
        ("examples/new", "crates/bot", Product, USED, Some("examples/new may not use crates/bot")),
        ("examples/new", "winit", Product, USED, Some("examples/new may not know devices")),
        ("crates/new", "glam", Product, USED, Some("crates/new needs a row")),
    ] {
        let broken = broken_by(|tree| depend(tree, from, on, part, code));
        let is_right =
            expected.map_or(broken.is_empty(), |it| broken.iter().any(|got| got.starts_with(it)));
        assert!(is_right, "{from} on {on} with {code:?}: {broken:#?}");
    }
}

#[test]
fn a_pure_crate_may_not_name_the_world_outside() {
    for (code, expected) in [
        ("let text = std::fs::read(path);", Some(("files", "std::fs"))),
        ("use std::{\n    io::{self, Read},\n    env,\n};", Some(("the environment", "std::env"))),
        ("use std::time::{Duration, Instant};", Some(("clocks", "Instant"))),
        ("use std::time;\ntime::SystemTime::now()", Some(("clocks", "SystemTime"))),
        ("#[cfg(test)]\nmod tests {\n}\nuse std::thread;", Some(("threads", "std::thread"))),
        ("#[cfg(test)]\nmod tests {\n    use std::fmt;\n    use std::fs;\n}", None),
        ("/// Unlike std::fs.\nuse std::time::Duration; // No Instant.", None),
        ("impl std::error::Error for Fault {\n    const fs: u8 = env!(\"thread\");\n}", None),
    ] {
        for folder in PURE.split_whitespace() {
            let expected = expected.map(|(subject, name)| {
                format!("{folder} may not know {subject}, but src/added.rs names {name}")
            });
            let broken = broken_by(|tree| tree.add_file(folder, "src/added.rs", code));
            assert_eq!(broken, Vec::from_iter(expected), "{code}");
        }
    }
}

#[test]
fn the_column_is_what_counts() {
    let with_row = |row: Option<&str>| {
        broken_by(|tree| {
            tree.may_not_know.remove("crates/gpu");
            tree.may_not_know.extend(row.map(|it| ("crates/gpu".into(), it.into())));
        })
        .concat()
    };
    assert!(with_row(Some("Vulkan")).starts_with("crates/gpu may not know Vulkan, but depends on"));
    assert!(with_row(Some("tea")).ends_with("tea, which needs a row in SUBJECTS"));
    assert!(with_row(None).starts_with("crates/gpu needs a row"));
}
