//! Checks that the documentation matches the program.

use std::fs;

use onigokko_assets::MODELS;
use onigokko_sim::behaviour::{bell::Bell, quiver::Quiver, thrower::Thrower};
use onigokko_sim::behaviour::{
    blows::Blows, cargo::Cargo, cargo::Offering, shield::Shield, stomp::Stomp,
};
use onigokko_sim::behaviour::{
    car::Car, follow::Follow, health::Health, spirit::Spirit, wander::Wander,
};
use onigokko_sim::night::Tuning;
use onigokko_sim::player::{on_foot::OnFoot, panel::Panel};
use onigokko_sim::scene::{Light, Tune};

use crate::program::Folder;

fn page(name: &str) -> String {
    fs::read_to_string(format!("{}/../../../docs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The text of each TOML block of a page.
fn examples(name: &str) -> Vec<String> {
    let page = page(name);
    let blocks = page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
    let blocks = Vec::from_iter(blocks.map(str::to_owned));
    assert!(!blocks.is_empty(), "{name} has no example");
    blocks
}

fn folder_with(example: &str) -> Folder {
    let model = MODELS.get("storehouse").unwrap();
    Folder::with(&[("it.toml", example.as_bytes()), ("house.glb", model), ("mine.glb", model)])
}

#[test]
fn every_example_scene_runs() {
    for name in [
        "scenes.md",
        "hands.md",
        "rules.md",
        "models.md",
        "levels.md",
        "exploring.md",
        "two-players.md",
    ] {
        for example in examples(name) {
            folder_with(&example).ends_with(0, &["sim", "it.toml"]);
        }
    }
    for example in examples("nights.md") {
        folder_with(&example).ends_with(0, &["sim", "it.toml", "--bot"]);
    }
}

#[test]
fn every_example_script_meets_its_expectations() {
    for example in [
        examples("scripts.md"),
        examples("steps.md"),
        examples("testing.md"),
        examples("../README.md"),
    ]
    .concat()
    {
        folder_with(&example).ends_with(0, &["test", "it.toml"]);
    }
}

#[test]
fn the_scene_reference_has_every_kind_and_every_default() {
    fn check<T: Tune>(page: &str, component: &str) {
        let section = page
            .split(&format!("### `{component}`\n"))
            .nth(1)
            .and_then(|rest| rest.split("\n#").next())
            .unwrap();
        for (key, default) in
            T::key_schemas().iter().filter_map(|key| Some((key.name, key.default?)))
        {
            let row = section
                .split(&format!("| `{key}` | "))
                .nth(1)
                .unwrap_or_else(|| panic!("{component}.{key} is missing"));
            let written: f32 = row.split([' ', ';']).next().unwrap().parse().unwrap();
            assert!(
                (written - default).abs() < 1e-3,
                "{component}.{key} is {default}, not {written}"
            );
        }
    }
    let page = page("scenes.md");
    let registry = onigokko_sim::Registry::of::<onigokko_sim::Onigokko>();
    for kind in registry.kinds() {
        assert!(page.contains(&format!("| `{kind}` |")), "{kind} is missing");
    }
    check::<Follow>(&page, "follow");
    check::<Car>(&page, "drive");
    check::<onigokko_sim::behaviour::momentum::Momentum>(&page, "momentum");
    check::<Spirit>(&page, "spirit");
    check::<onigokko_sim::player::patrol::Patrol>(&page, "patrol");
    check::<Wander>(&page, "wander");
    check::<OnFoot>(&page, "on_foot");
    check::<Health>(&page, "health");
    check::<Thrower>(&page, "thrower");
    check::<Bell>(&page, "bell");
    check::<Panel>(&page, "panel");
    check::<Light>(&page, "light");
    let page = self::page("nights.md");
    check::<Tuning>(&page, "night");
    check::<Quiver>(&page, "quiver");
    check::<Blows>(&page, "blows");
    check::<Stomp>(&page, "stomp");
    check::<onigokko_sim::behaviour::barrage::Barrage>(&page, "barrage");
    check::<onigokko_sim::behaviour::hurl::Hurl>(&page, "hurl");
    check::<onigokko_sim::night::Bonuses>(&page, "bonuses");
    check::<Shield>(&page, "shield");
    check::<Cargo>(&page, "cargo");
    check::<Offering>(&page, "offering");
}

#[test]
#[cfg_attr(windows, ignore = "plays")]
fn every_example_in_the_help_runs_as_written() {
    let folder = Folder::with(&[("mine.glb", MODELS.get("tanuki").unwrap())]);
    let guide = onigokko::app().guide;
    let lines = Vec::from_iter(guide.lines().filter(|line| line.starts_with("  onigokko")));
    assert!(!lines.is_empty());
    for line in lines {
        // A description may show a second command. Each ends at a backtick or at two spaces.
        for rest in line.split("onigokko").skip(1) {
            let command = rest.split("  ").next().unwrap().split('`').next().unwrap();
            let words = Vec::from_iter(command.split_whitespace());
            let lacks_a_headset = words == ["doctor"];
            folder.ends_with(if lacks_a_headset { 1 } else { 0 }, &words);
        }
    }
}

#[test]
fn the_tutorial_shows_the_files_that_are_built() {
    let tutorial = page("your-own-game.md");
    for file in ["src/rules.rs", "src/main.rs", "lawn.toml", "tests/walk.toml", "tests/scripts.rs"]
    {
        assert!(tutorial.contains(&page(&format!("../examples/coins/{file}"))), "{file}");
    }
}
