//! The paths that a crate's source files name.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

#[derive(Clone)]
pub struct Source {
    /// From the crate's folder.
    pub file: String,
    pub text: String,
    pub paths: Vec<Named>,
}

/// A path, such as `std::fs::read`, or a single word.
#[derive(Clone, Default)]
pub struct Named {
    pub words: Vec<String>,
    pub in_tests: bool,
    pub in_use: bool,
    pub in_pub_use: bool,
}

impl Source {
    pub fn new(file: &str, text: &str) -> Self {
        let in_tests =
            !(file.starts_with("src/") || file == "build.rs") || text.contains("\n#![cfg(test)]");
        let mut paths = Vec::new();
        collect(text.parse().unwrap(), &Named { in_tests, ..Named::default() }, &mut paths);
        Self { file: file.to_owned(), text: text.to_owned(), paths }
    }

    /// The files in `folder` that end with one of `endings`, less those of crates inside it.
    pub fn all_in(folder: &Path, endings: &[&str]) -> Vec<Self> {
        let is_own =
            |it: &walkdir::DirEntry| it.depth() == 0 || !it.path().join("Cargo.toml").exists();
        let files =
            WalkDir::new(folder).into_iter().filter_entry(is_own).map(|it| it.unwrap().into_path());
        let source = |file: &Path| {
            let name = file.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
            Self::new(&name, &fs::read_to_string(file).unwrap())
        };
        files
            .filter(|file| file.extension().is_some_and(|it| endings.iter().any(|end| it == *end)))
            .map(|file| source(&file))
            .collect()
    }
}

/// `outer` has what stands before the braces of a `use`.
fn collect(tokens: TokenStream, outer: &Named, paths: &mut Vec<Named>) {
    let (mut path, mut colons, mut is_pub) = (outer.clone(), 0, false);
    for token in tokens {
        let (goes_on, word) = (colons == 2, token.to_string());
        colons = if word == ":" { colons + 1 } else { 0 };
        match token {
            TokenTree::Ident(_) => {
                path.in_use |= word == "use";
                path.in_pub_use |= word == "use" && is_pub;
                is_pub = word == "pub";
                if goes_on {
                    drop(paths.pop())
                } else {
                    path.words.clone_from(&outer.words)
                }
                path.words.push(word);
                paths.push(path.clone());
            }
            TokenTree::Group(group) if goes_on => {
                paths.pop();
                collect(group.stream(), &path, paths);
            }
            TokenTree::Group(group) => {
                path.in_tests |= word.replace(' ', "") == "[cfg(test)]";
                collect(group.stream(), &Named { words: Vec::new(), ..path.clone() }, paths);
                if group.delimiter() == Delimiter::Brace {
                    path = outer.clone();
                }
            }
            _ if word == ";" => path = outer.clone(),
            _ => {}
        }
    }
}
