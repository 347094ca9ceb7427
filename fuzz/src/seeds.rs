//! Starts a corpus from the project's own files, as they are today.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

const FOLDERS: [&str; 3] = ["assets", "tests/scenarios", "crates/game/onigokko/tests"];
const HERE: &str = env!("CARGO_MANIFEST_DIR");

/// The bytes of every file that ends in `.{ending}`.
pub fn files(ending: &str) -> impl Iterator<Item = Vec<u8>> {
    (FOLDERS.into_iter())
        .flat_map(|folder| walkdir::WalkDir::new(Path::new(HERE).join("..").join(folder)))
        .map(|entry| entry.unwrap().into_path())
        .filter(move |path| path.extension().is_some_and(|it| it == ending))
        .map(|path| fs::read(path).unwrap())
}

/// Call it from a target's `init`, which runs before libFuzzer reads the corpus.
pub fn plant(target: &str, seeds: impl Iterator<Item = Vec<u8>>) {
    let corpus = Path::new(HERE).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for seed in seeds {
        fs::write(corpus.join(format!("seed-{:016x}", xxh3_64(&seed))), seed).unwrap();
    }
}
