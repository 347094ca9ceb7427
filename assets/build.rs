//! Lists the files of each folder, so that adding an asset takes no code.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for folder in ["scenes", "models", "sounds"] {
        println!("cargo::rerun-if-changed={folder}");
        fs::write(out.join(format!("{folder}.rs")), table(Path::new(folder))?)?;
    }
    Ok(())
}

fn table(folder: &Path) -> io::Result<String> {
    let mut files =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    // The names are parts of one string. Each would otherwise lie beside its file, and a search through
    // them would bring megabytes of the program into memory.
    let (mut names, mut rows) = (String::new(), String::new());
    for file in files {
        let (name, path) =
            (file.file_stem().unwrap_or_default().display(), format!("/{}", file.display()));
        let start = names.len();
        write!(names, "{name}").map_err(io::Error::other)?;
        let end = names.len();
        writeln!(
            rows,
            r#"(NAMES.split_at({end}).0.split_at({start}).1, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?}))),"#
        )
        .map_err(io::Error::other)?;
    }
    Ok(format!("{{ const NAMES: &str = {names:?}; &[{rows}] }}"))
}
