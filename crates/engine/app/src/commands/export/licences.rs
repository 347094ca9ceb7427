//! The notices that must go with a copy of the program.

use std::path::Path;
use std::{fs, io};

use crate::app::App;

/// The engine's own licence and its font's, which are in every build.
const BUILT_IN: [(&str, &str); 2] = [
    ("engine.txt", include_str!("../../../../../../LICENSE-MIT")),
    ("font.txt", include_str!("../../../assets/fonts/OFL.txt")),
];
/// The list of the libraries' licences. Only a packaged program has it.
const THIRD_PARTY: &str = "third-party-licences.txt";

/// Writes the licences into the new `folder`.
pub fn write(app: &App, folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    for (name, text) in BUILT_IN {
        fs::write(folder.join(name), text)?;
    }

    let program = std::env::current_exe()?;
    let beside = program.parent().unwrap_or(&program);
    let places = [beside.to_owned(), beside.join("../share/doc").join(app.id())];
    match places.map(|place| place.join(THIRD_PARTY)).iter().find(|file| file.is_file()) {
        Some(file) => fs::copy(file, folder.join(THIRD_PARTY)).map(drop),
        None => {
            tracing::warn!(
                "this program was built from source, so the export has no list of its libraries' \
                 licences. To hand it over, export with a packaged program, or add that list"
            );
            Ok(())
        }
    }
}
