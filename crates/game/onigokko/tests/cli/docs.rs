//! Holds the manual to the program.

use std::fs;

use onigokko_sim::behaviour::{bell::Bell, quiver::Quiver, thrower::Thrower};
use onigokko_sim::behaviour::{
    blows::Blows, cargo::Cargo, cargo::Offering, shield::Shield, stomp::Stomp,
};
use onigokko_sim::behaviour::{
    car::Car, follow::Follow, health::Health, spirit::Spirit, wander::Wander,
};
use onigokko_sim::night::Tuning;
use onigokko_sim::player::{on_foot::OnFoot, panel::Panel};
use onigokko_sim::scene::{Light, Tune, Unit};

use crate::program::Folder;

fn page(name: &str) -> String {
    fs::read_to_string(format!("{}/../../../docs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn every_example_runs() {
    for (name, arguments) in [
        ("scenes.md", &["sim", "it.toml"][..]),
        ("nights.md", &["sim", "it.toml", "--bot"]),
        ("hands.md", &["sim", "it.toml"]),
        ("rules.md", &["sim", "it.toml"]),
        ("models.md", &["sim", "it.toml"]),
        ("scripts.md", &["sim", "--script", "it.toml"]),
        ("testing.md", &["test", "it.toml"]),
    ] {
        let page = page(name);
        let examples: Vec<_> =
            page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty());
        for example in examples {
            Folder::with(&[("it.toml", example.as_bytes())]).ends_with(0, arguments);
        }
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
        for (key, unit, &mut default) in T::default().knobs() {
            let row = section
                .split(&format!("| `{key}` | "))
                .nth(1)
                .unwrap_or_else(|| panic!("{component}.{key} is missing"));
            let written: f32 = row.split([' ', ';']).next().unwrap().parse().unwrap();
            let default = if unit == Unit::Degrees { default.to_degrees() } else { default };
            assert!(
                (written - default).abs() < 1e-3,
                "{component}.{key} is {default}, not {written}"
            );
        }
    }
    let page = page("scenes.md");
    onigokko_sim::Behaviours::default()
        .kinds()
        .for_each(|kind| assert!(page.contains(&format!("| `{kind}` |")), "{kind} is missing"));
    check::<Follow>(&page, "follow");
    check::<Car>(&page, "drive");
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
    check::<onigokko_sim::behaviour::hurl::Hurl>(&page, "hurl");
    check::<onigokko_sim::night::Bonuses>(&page, "bonuses");
    check::<Shield>(&page, "shield");
    check::<Cargo>(&page, "cargo");
    check::<Offering>(&page, "offering");
}

#[test]
fn every_example_in_the_help_is_a_command() {
    let examples: Vec<_> =
        onigokko::app().guide.lines().filter_map(|it| it.strip_prefix("  onigokko")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let words = example.split("  ").next().unwrap().split_whitespace();
        Folder::with(&[]).ends_with(0, &Vec::from_iter(words.chain(["--help"])));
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
