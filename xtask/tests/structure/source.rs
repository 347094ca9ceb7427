//! Reads a crate's source files, and finds the paths that they mention.
//!
//! It works on tokens instead of a syntax tree, so that it also sees the arguments of macros.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::{DirEntry, WalkDir};

#[derive(Clone)]
pub struct Source {
    /// The file's path from its crate's folder.
    pub file: String,
    pub text: String,
    pub mentions: Vec<Mention>,
}

/// One occurrence of a path, such as `std::fs::read`, or of a single identifier or keyword.
#[derive(Clone, Default)]
pub struct Mention {
    pub segments: Vec<String>,
    /// Whether it is under `#[cfg(test)]`, or in a file that is not part of the crate's own build.
    pub in_tests: bool,
    pub in_use: bool,
    pub in_pub_use: bool,
}

impl Mention {
    pub fn is_qualified(&self) -> bool {
        self.segments.len() > 1
    }

    /// Whether the segments of `path`, such as `std::fs`, appear in a row among this one's.
    pub fn contains(&self, path: &str) -> bool {
        let wanted: Vec<_> = path.split("::").collect();
        self.segments.windows(wanted.len()).any(|segments| segments == wanted)
    }
}

impl Source {
    pub fn new(file: &str, text: &str) -> Self {
        let is_in_build = file.starts_with("src/") || file == "build.rs";
        let in_tests = !is_in_build || text.contains("\n#![cfg(test)]");
        let mut mentions = Vec::new();
        find_mentions(
            text.parse().unwrap(),
            &Mention { in_tests, ..Mention::default() },
            &mut mentions,
        );
        Self { file: file.to_owned(), text: text.to_owned(), mentions }
    }

    /// The Rust and WGSL files of the crate in `folder`, without those of crates nested inside it.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let is_nested_crate =
            |entry: &DirEntry| entry.depth() > 0 && entry.path().join("Cargo.toml").exists();
        let mut sources = Vec::new();
        for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| !is_nested_crate(entry))
        {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "rs" || extension == "wgsl") {
                let file = path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
                sources.push(Self::new(&file, &fs::read_to_string(&path).unwrap()));
            }
        }
        sources
    }
}

/// Adds the mentions in `tokens` to `found`. Each inherits the flags of `context`, and begins with
/// its segments: inside the braces of `use std::{env, fs}`, those are `["std"]`.
fn find_mentions(tokens: TokenStream, context: &Mention, found: &mut Vec<Mention>) {
    let mut current = context.clone();
    let mut colons_in_a_row = 0;
    let mut follows_pub = false;
    for token in tokens {
        let text = token.to_string();
        let continues_path = colons_in_a_row == 2;
        colons_in_a_row = if text == ":" { colons_in_a_row + 1 } else { 0 };

        match token {
            TokenTree::Ident(_) => {
                if text == "use" {
                    current.in_use = true;
                    current.in_pub_use |= follows_pub;
                }
                follows_pub = text == "pub";
                if continues_path {
                    // The longer path replaces its prefix, which was the last mention found.
                    found.pop();
                } else {
                    current.segments.clone_from(&context.segments);
                }
                current.segments.push(text);
                found.push(current.clone());
            }
            // The braces in `std::{env, fs}`. The paths inside replace their common prefix.
            TokenTree::Group(group) if continues_path => {
                found.pop();
                find_mentions(group.stream(), &current, found);
            }
            TokenTree::Group(group) => {
                if text.replace(' ', "") == "[cfg(test)]" {
                    current.in_tests = true;
                }
                let inner = Mention { segments: Vec::new(), ..current.clone() };
                find_mentions(group.stream(), &inner, found);
                // A block ends an item, and with it the reach of its attributes.
                if group.delimiter() == Delimiter::Brace {
                    current = context.clone();
                }
            }
            // So does a semicolon.
            _ if text == ";" => current = context.clone(),
            _ => {}
        }
    }
}
