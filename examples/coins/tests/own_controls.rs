//! Checks that a game on the engine shows its own controls, and none of Onigokko's.

#[path = "../src/rules.rs"]
mod rules;

use std::path::Path;
use std::process::Command;

use onigokko_engine::{App, Stored};

const ONIGOKKO_WORDS: [&str; 8] =
    ["bell", "car", "cars", "throw", "throws", "recall", "drive", "attack"];

#[track_caller]
fn assert_shows_only_its_own(text: &str, own_word: &str) {
    // `throw_at` is one of the engine's steps, which throws whatever is held.
    let text = text.to_lowercase().replace("throw_at", "");
    let words = Vec::from_iter(text.split(|letter: char| !letter.is_alphabetic()));
    assert!(words.contains(&own_word), "`{own_word}` is missing from {text}");
    for word in ONIGOKKO_WORDS {
        assert!(!words.contains(&word), "`{word}` is in {text}");
    }
}

/// Runs the game, and returns its standard output.
fn run(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_coins")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn in_the_settings_file() {
    let settings = App::new::<rules::Coins>("Coins").default_settings();
    assert_shows_only_its_own(&settings.text(), "lay");
}

#[test]
fn in_menus_prompts_panels_and_openxr_actions() {
    let app = Box::leak(Box::new(App::new::<rules::Coins>("Coins")));
    assert_shows_only_its_own(&app.english_text().join("\n"), "lay");
}

#[test]
fn in_the_help_and_the_schemas() {
    assert_shows_only_its_own(&run(&["--help"]), "coins");
    for command in
        ["play", "sim", "test", "explore", "replay", "diff", "film", "new", "inspect", "doctor"]
    {
        assert_shows_only_its_own(&run(&[command, "--help"]), "coins");
    }
    assert_shows_only_its_own(&run(&["schema", "script"]), "lay");
    assert_shows_only_its_own(&run(&["schema", "scene"]), "coin");
}

#[test]
fn in_a_generated_test() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("own-controls");
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir_all(&folder).unwrap();
    let [script, recording] =
        ["run.toml", "run.onirec"].map(|name| folder.join(name).display().to_string());
    let inputs = "seconds = 1\ninput = [{ select = true, other_select = true, lay = true }]";
    std::fs::write(&script, inputs).unwrap();

    run(&["sim", "lawn", "--script", &script, "--record", &recording]);
    assert_shows_only_its_own(&run(&["replay", &recording, "--to-script", "-"]), "select");
}
