//! What `cargo xtask assets` runs. It is a program of its own so that no other task builds the generators.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

fn main() -> Result<()> {
    generate(env::args().any(|word| word == "--check"))
}

/// With `check`, writes nothing, and fails if a file is not what the code gives.
fn generate(check: bool) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let models = onigokko_art::models().into_iter();
    let models = models.map(|it| (format!("models/{}.glb", it.name), it.glb));
    let sounds = onigokko_foley::sounds().into_iter();
    for (name, bytes) in models.chain(sounds.map(|it| (format!("sounds/{}.wav", it.name), it.wav)))
    {
        // The game has all but the engine's own, and an example has copies of a few.
        let [engine, game, example] =
            ["crates/engine/app/", "", "examples/wanage/"].map(|it| format!("{it}assets/{name}"));
        let exists = |name: &String| root.join(name).exists();
        for name in
            [Some(if exists(&engine) { engine } else { game }), Some(example).filter(exists)]
                .into_iter()
                .flatten()
        {
            let path = root.join(&name);
            if !fs::read(&path).is_ok_and(|old| old == bytes) {
                ensure!(!check, "{name} is out of date: run `cargo xtask assets`");
                fs::write(&path, &bytes).with_context(|| format!("cannot write {name}"))?;
                eprintln!("wrote {name}");
            }
        }
    }
    Ok(())
}

#[test]
fn the_assets_are_what_the_code_gives() -> Result<()> {
    generate(true)
}
