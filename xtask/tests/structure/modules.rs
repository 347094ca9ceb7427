//! Among the modules in any one folder, none is used by one that it uses.

use std::collections::{BTreeMap, BTreeSet};

use crate::crates::WORKSPACE;
use crate::source::Source;

/// A module's path from its crate's root.
type Module = Vec<String>;

struct Crate<'a>(BTreeMap<Module, &'a Source>);

impl<'a> Crate<'a> {
    fn new(sources: &'a [Source]) -> Self {
        let module = |source: &'a Source| {
            let parts = source.file.strip_prefix("src/")?.strip_suffix(".rs")?.split('/');
            let parts = parts.filter(|it| !["mod", "lib", "main"].contains(it));
            Some((parts.map(String::from).collect(), source))
        };
        Self(sources.iter().filter_map(module).collect())
    }

    /// The module that defines what `words` names in `from`, past any `pub use`.
    fn resolve(&self, from: &Module, words: &[String]) -> Module {
        let Some((first, rest)) = words.split_first() else { return from.clone() };
        let child = [from.as_slice(), &words[..1]].concat();
        let mut exports =
            self.0[from].paths.iter().filter(|it| it.in_pub_use && it.words.len() > 1);
        match first.as_str() {
            "crate" => self.resolve(&Vec::new(), rest),
            "super" => self.resolve(&from[..from.len() - 1].to_vec(), rest),
            "self" => self.resolve(from, rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            _ => (exports.find(|it| it.words.last() == Some(first)))
                .map_or(from.clone(), |it| self.resolve(from, &it.words)),
        }
    }

    /// Each use that is part of a circle. A module's own file counts as one more in its folder.
    fn circles(&self) -> Vec<String> {
        let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
        for (from, source) in &self.0 {
            let is_a_use =
                |it: &&crate::source::Named| !it.in_tests && !it.in_pub_use && it.words.len() > 1;
            for path in source.paths.iter().filter(is_a_use) {
                let to = self.resolve(from, &path.words);
                let depth = from.iter().zip(&to).take_while(|(a, b)| a == b).count() + 1;
                let [from, to] = [from, &to].map(|it| it[..depth.min(it.len())].join("::"));
                if from != to {
                    uses.entry((from, to, depth)).or_default().extend(path.words.last());
                }
            }
        }
        // What is left, once each use that leads nowhere or comes from nowhere has been taken away.
        loop {
            let before = uses.clone();
            uses.retain(|(from, to, depth), _| {
                let beside = || before.keys().filter(|it| it.2 == *depth);
                beside().any(|it| it.0 == *to) && beside().any(|it| it.1 == *from)
            });
            if uses.len() == before.len() {
                let said = |((from, to, _), items)| format!("`{from}` uses {items:?} of `{to}`");
                return uses.into_iter().map(said).collect();
            }
        }
    }
}

#[test]
fn no_crate_has_a_circle_of_modules() {
    let circles = WORKSPACE.sources.iter().map(|(folder, it)| (folder, Crate::new(it).circles()));
    let circles: Vec<_> = circles.filter(|(_, found)| !found.is_empty()).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_through_re_exports_and_in_a_folder() {
    let circles = |files: &[(&str, &str)]| {
        let sources = Vec::from_iter(files.iter().map(|(file, text)| Source::new(file, text)));
        Crate::new(&sources).circles().len()
    };
    let root = ("src/lib.rs", "pub use a::{A, C}; pub use b::B;");
    assert_eq!(circles(&[root, ("src/a.rs", "use crate::B;"), ("src/b.rs", "")]), 0);
    assert_eq!(circles(&[root, ("src/a.rs", "use crate::B;"), ("src/b.rs", "use super::C;")]), 2);
    let folder = [root, ("src/a/mod.rs", "use b::B;"), ("src/a/b.rs", "fn it() { super::go() }")];
    assert_eq!(circles(&folder), 2);
}
