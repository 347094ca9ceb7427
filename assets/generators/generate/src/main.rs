//! What `cargo xtask assets` runs. It is a program of its own so that no other task builds the generators.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

fn main() -> Result<()> {
    generate(env::args().any(|word| word == "--check"))
}

/// Generates every model and sound, and writes the files that have changed.
///
/// With `check`, writes nothing, and fails if a file is out of date.
fn generate(check: bool) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let models = onigokko_art::models()
        .into_iter()
        .map(|model| (format!("models/{}.glb", model.name), model.glb));
    let sounds = onigokko_foley::sounds()
        .into_iter()
        .map(|sound| (format!("sounds/{}.wav", sound.name), sound.wav));

    let of_the_game =
        models.chain(sounds).map(|(asset, bytes)| (destinations(&root, &asset), bytes));
    let of_the_course = onigokko_art::training_models()
        .into_iter()
        .map(|model| (vec![format!("examples/training/models/{}.glb", model.name)], model.glb));

    for (names, bytes) in of_the_game.chain(of_the_course) {
        for name in names {
            let path = root.join(&name);
            let is_up_to_date = fs::read(&path).is_ok_and(|old| old == bytes);
            if !is_up_to_date {
                ensure!(!check, "{name} is out of date: run `cargo xtask assets`");
                fs::write(&path, &bytes).with_context(|| format!("cannot write {name}"))?;
                eprintln!("wrote {name}");
            }
        }
    }
    Ok(())
}

/// The files that hold `asset`, relative to the repository's `root`.
///
/// An asset goes in the game's folder, unless the engine already has a file of that name. If the
/// wanage example has a copy, that is listed too.
fn destinations(root: &Path, asset: &str) -> Vec<String> {
    let in_game = format!("assets/{asset}");
    let in_engine = format!("crates/engine/app/assets/{asset}");
    let in_example = format!("examples/wanage/assets/{asset}");

    let mut files = vec![if root.join(&in_engine).exists() { in_engine } else { in_game }];
    if root.join(&in_example).exists() {
        files.push(in_example);
    }
    files
}

#[test]
fn the_assets_are_what_the_code_gives() -> Result<()> {
    generate(true)
}
