//! One document with the licences of all that is in the binary, taken from the crates' sources.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::crates::Crate;
use super::tree;

const INTRODUCTION: &str = "\
Onigokko holds the following crates, unchanged, and the fonts and data that come with them. Each is
listed with its licence, the home of its source, and the numbers of its texts, which follow the list.
It also holds Rust's standard library (MIT OR Apache-2.0): see rust-standard-library.html.
";

const NAMES: [&str; 6] = ["copying", "copyright", "licence", "license", "notice", "unlicense"];

/// Folders that are not compiled. The OpenXR loader is named where it is.
const UNUSED: [&str; 4] = ["benches", "examples", "tests", "OpenXR-SDK"];

pub fn document(crates: &[Crate], sources: &Path) -> Result<String> {
    let apache = read(&sources.join("LICENSE-APACHE"))?;
    let mut document = INTRODUCTION.to_owned();
    // Hundreds of crates have the same few texts.
    let mut distinct: Vec<String> = Vec::new();
    for it in crates {
        writeln!(document, "\n{} {}: {}", it.name, it.version, it.licence)?;
        if let Some(repository) = &it.repository {
            writeln!(document, "    {repository}")?;
        }
        for (name, text) in texts(it, &apache)? {
            let is_same = |other: &String| other.split_whitespace().eq(text.split_whitespace());
            let index = distinct.iter().position(is_same).unwrap_or(distinct.len());
            writeln!(document, "    [{}] {name}", index + 1)?;
            if index == distinct.len() {
                distinct.push(text);
            }
        }
    }
    for (index, text) in distinct.iter().enumerate() {
        writeln!(document, "\n{:=^80}\n\n{}", format!(" [{}] ", index + 1), text.trim_end())?;
    }
    Ok(document)
}

/// By name. Some crates are published without their own. The Apache licence is the same for all who
/// offer it, so it can stand in; the likes of MIT name an owner, and cannot.
fn texts(it: &Crate, apache: &str) -> Result<Vec<(String, String)>> {
    let files = files(&it.folder)?;
    let mut texts = Vec::new();
    if !files.iter().any(|file| file.parent() == Some(Path::new(""))) {
        let has_other_terms = it.licence.contains(" AND ") && files.is_empty();
        ensure!(
            it.licence.contains("Apache-2.0") && !has_other_terms,
            "{} {} comes without the text of its licence ({})",
            it.name,
            it.version,
            it.licence
        );
        texts.push(("Apache-2.0, the standard text".into(), apache.into()));
    }
    for file in files {
        texts.push((file.display().to_string(), read(&it.folder.join(file))?));
    }
    Ok(texts)
}

/// The licence files at any depth in `folder`, relative to it.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_used = |entry: &DirEntry| !UNUSED.iter().any(|name| entry.file_name() == *name);
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_used) {
        let entry = entry?;
        let file = entry.path().strip_prefix(folder)?;
        if entry.file_type().is_file() && is_licence(file) {
            files.push(file.to_owned());
        }
    }
    Ok(files)
}

fn is_licence(file: &Path) -> bool {
    let path = file.to_string_lossy().to_lowercase();
    let mut parts = path.rsplit('/');
    let (name, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let is_named_so = NAMES.iter().any(|start| name.starts_with(start)) && !name.ends_with(".rs");
    // Fonts' licences go by any name: OFL.txt, Hack-Regular.txt.
    is_named_so || folder == "licenses" || folder == "fonts" && name.ends_with(".txt")
}

fn read(file: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&tree::read(file)?).replace("\r\n", "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The document for crates given as a licence and files with their contents.
    fn document_of(crates: &[(&str, &[(&str, &str)])]) -> Result<String> {
        let root = tempfile::tempdir()?;
        tree::write(&root.path().join("LICENSE-APACHE"), "Apache's terms")?;
        let mut made = Vec::new();
        for (index, &(licence, files)) in crates.iter().enumerate() {
            let name = format!("crate{index}");
            let folder = root.path().join(&name);
            tree::make_empty(&folder)?;
            files.iter().try_for_each(|(file, text)| tree::write(&folder.join(file), text))?;
            let (version, licence) = ("1.0.0".into(), licence.into());
            made.push(Crate { name, version, licence, repository: None, folder });
        }
        document(&made, root.path())
    }

    #[test]
    fn a_text_is_printed_once_however_it_is_wrapped() {
        let first = [("LICENSE", "Do as you like")];
        let second = [("COPYING", "Ask first"), ("license.md", "Do as\r\nyou like\n")];
        let document = document_of(&[("MIT", &first), ("MIT", &second)]).unwrap();
        assert!(document.contains("crate1 1.0.0: MIT\n    [2] COPYING\n    [1] license.md\n"));
        assert_eq!(document.matches("you like").count(), 1);
    }

    #[test]
    fn the_licences_of_fonts_and_data_are_found_and_nothing_else() {
        let files = [
            ("data/LICENSE", "the data's"),
            ("fonts/Hack.txt", "the font's"),
            ("fonts/Hack.ttf", "stray"),
            ("src/license.rs", "stray"),
            ("tests/LICENSE", "stray"),
        ];
        let document = document_of(&[("(MIT OR Apache-2.0) AND OFL-1.1", &files)]).unwrap();
        for text in ["Apache's terms", "the data's", "the font's"] {
            assert!(document.contains(text), "{text}");
        }
        assert!(!document.contains("stray"));
    }

    #[test]
    fn only_the_apache_licence_can_be_supplied() {
        assert!(document_of(&[("MIT OR Apache-2.0", &[])]).unwrap().contains("Apache's terms"));
        for licence in ["MIT", "Apache-2.0 AND MIT", ""] {
            let error = document_of(&[(licence, &[])]).unwrap_err().to_string();
            assert!(error.starts_with("crate0 1.0.0 comes without"), "{error}");
        }
    }
}
