//! Checks each crate against its layer, and for unused dependencies and the game's words.

use std::collections::BTreeSet;

use crate::layers::{LAYERS, Subject, layer_index};
use crate::source::{Mention, Source};
use crate::workspace::{Dependency, WORKSPACE, Workspace};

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

/// A sentence for each rule that a crate breaks.
fn broken_rules(workspace: &Workspace) -> BTreeSet<String> {
    let mut broken = BTreeSet::new();
    for (folder, sources) in &workspace.sources {
        let Some(layer) = layer_index(folder) else {
            broken.insert(format!("{folder} needs a layer in xtask/tests/structure/layers.rs"));
            continue;
        };
        let dependencies = &workspace.dependencies[folder];

        let mut faults = dependencies_on_later_layers(dependencies, layer);
        faults.extend(unused_dependencies(dependencies, sources));
        for subject in LAYERS[layer].may_not_know {
            faults.extend(forbidden_dependencies(workspace, folder, subject));
            faults.extend(forbidden_paths(sources, subject));
        }
        if folder.starts_with("crates/engine/") {
            faults.extend(game_words(sources));
        }
        broken.extend(faults.iter().map(|fault| format!("{folder} {fault}")));
    }
    broken
}

fn dependencies_on_later_layers(dependencies: &[Dependency], own_layer: usize) -> Vec<String> {
    let mut faults = Vec::new();
    for Dependency { id, .. } in dependencies {
        if layer_index(id).is_some_and(|layer| layer > own_layer) {
            faults.push(format!("may not use {id}, which is in a later layer"));
        }
    }
    faults
}

/// A dev-dependency must be named in tests, and any other dependency outside them.
fn unused_dependencies(dependencies: &[Dependency], sources: &[Source]) -> Vec<String> {
    let mut faults = Vec::new();
    for Dependency { id, name_in_code, is_dev_only } in dependencies {
        let names_dependency = |mention: &Mention| {
            // A single word outside a `use` may be a variable with the crate's name.
            let can_be_a_crate = mention.in_use || mention.is_qualified();
            can_be_a_crate
                && mention.segments[0] == *name_in_code
                && mention.in_tests == *is_dev_only
        };
        if !sources.iter().flat_map(|source| &source.mentions).any(names_dependency) {
            faults.push(format!("depends on {id}, but never names it"));
        }
    }
    faults
}

fn forbidden_dependencies(workspace: &Workspace, folder: &str, subject: &Subject) -> Vec<String> {
    let chains = workspace.transitive_dependencies(folder);
    let forbidden = subject.crates.iter().filter_map(|id| chains.get(id));
    forbidden
        .map(|chain| format!("may not know {}, but depends on {chain}", subject.name))
        .collect()
}

fn forbidden_paths(sources: &[Source], subject: &Subject) -> Vec<String> {
    let mut faults = Vec::new();
    for Source { file, mentions, .. } in sources {
        for mention in mentions.iter().filter(|mention| !mention.in_tests) {
            for path in subject.paths.iter().filter(|path| mention.contains(path)) {
                faults.push(format!("may not know {}, but {file} names {path}", subject.name));
            }
        }
    }
    faults
}

fn game_words(sources: &[Source]) -> Vec<String> {
    let mut faults = Vec::new();
    for Source { file, text, .. } in sources {
        // A migration has to name what earlier releases stored.
        if file.ends_with("/migration.rs") {
            continue;
        }
        for name in GAME_CONTROLS.iter().filter(|name| text.contains(*name)) {
            faults.push(format!("may not know the game, but {file} says {name}"));
        }
        for word in lowercase_words(text) {
            let singular = word.trim_end_matches('s');
            if GAME_WORDS.contains(&singular) {
                faults.push(format!("may not know the game, but {file} says {word}"));
            }
        }
    }
    faults
}

/// Splits prose and identifiers into words. `PaperLanterns` and `PAPER_LANTERNS` give the same two.
fn lowercase_words(text: &str) -> impl Iterator<Item = String> {
    let are_in_one_word = |left: &u8, right: &u8| {
        let is_camel_case_hump = left.is_ascii_lowercase() && right.is_ascii_uppercase();
        left.is_ascii_alphabetic() && right.is_ascii_alphabetic() && !is_camel_case_hump
    };
    let runs = text.as_bytes().chunk_by(are_in_one_word);
    let words = runs.filter(|run| run[0].is_ascii_alphabetic());
    words.map(|word| String::from_utf8_lossy(word).to_lowercase())
}

#[test]
fn every_crate_keeps_its_boundary() {
    assert_eq!(broken_rules(&WORKSPACE), BTreeSet::new());
}

/// The rules that the crate in `folder` would break with one more dependency and one more file.
/// The file holds `code`, which calls the dependency `added`.
fn broken_after_adding(folder: &str, dependency: &str, code: &str) -> BTreeSet<String> {
    let mut workspace = WORKSPACE.clone();
    workspace.sources.retain(|member, _| member == folder);
    let added =
        Dependency { id: dependency.into(), name_in_code: "added".into(), is_dev_only: false };
    workspace.dependencies.entry(folder.into()).or_default().push(added);
    workspace.sources.entry(folder.into()).or_default().push(Source::new("src/added.rs", code));
    broken_rules(&workspace)
}

#[track_caller]
fn assert_reports(broken: &BTreeSet<String>, expected: &str) {
    assert!(broken.iter().any(|rule| rule.contains(expected)), "no `{expected}` in {broken:#?}");
}

#[test]
fn comments_tests_and_similar_words_break_no_rule() {
    for code in [
        "use added::Thing;",
        "use added as other; // Unlike std::fs, or an onion.",
        "use added::It; #[cfg(test)] mod tests { use std::fs; }",
    ] {
        assert_eq!(
            broken_after_adding("crates/engine/world", "new", code),
            BTreeSet::new(),
            "{code}"
        );
    }
}

#[test]
fn each_kind_of_fault_in_source_is_caught() {
    for (code, expected) in [
        ("fn it() { let added = own::added::it; }", "but never names it"),
        ("#[cfg(test)] use added::Thing;", "but never names it"),
        ("use added::It; use std::{io::{self, Read}, env};", "names std::env"),
        ("use added::It; #[cfg(test)] mod tests {} use std::thread;", "std::thread"),
        ("fn it() { added::print!(time::Instant::now()) }", "names Instant"),
        ("use added::PaperLanterns;", "says lanterns"),
        ("use added::ONI_SPEED;", "says oni"),
        ("use added::It; fn it() { get(\"throw\"); }", "says \"throw\""),
    ] {
        assert_reports(&broken_after_adding("crates/engine/world", "new", code), expected);
    }
}

#[test]
fn each_kind_of_forbidden_dependency_is_caught() {
    for (folder, dependency, expected) in [
        ("crates/engine/new", "new", "needs a layer"),
        ("crates/engine/world", "crates/game/sim", "may not use crates/game/sim"),
        ("crates/engine/world", "crates/engine/gpu", "depends on crates/engine/gpu > ash"),
        ("crates/game/sim", "winit", "may not know the machine"),
        ("crates/game/bot", "shaders", "may not know the renderer"),
        ("crates/engine/xr", "hecs", "may not know the simulation"),
        ("shaders", "ash", "may not know Vulkan"),
        ("crates/engine/render", "openxr", "may not know OpenXR"),
        ("crates/engine/audio", "tempfile", "may not know files"),
        ("assets/generators/art", "libloading", "may not know any system library"),
    ] {
        assert_reports(&broken_after_adding(folder, dependency, "use added::Thing;"), expected);
    }
}
