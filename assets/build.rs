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
    let mut rows = String::new();
    for file in files {
        let (name, path) =
            (file.file_stem().unwrap_or_default().display(), format!("/{}", file.display()));
        writeln!(
            rows,
            r#"("{name}", include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?}))),"#
        )
        .map_err(io::Error::other)?;
    }
    Ok(format!("&[{rows}]"))
}
