//! Checks that the modules of a folder do not use each other in a cycle.
//!
//! A subfolder counts as one module, and so does the folder's own `mod.rs`, `lib.rs` or `main.rs`.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::{Mention, Source};
use crate::workspace::WORKSPACE;

/// A module's path from its crate's root, which is the empty path.
type Module = Vec<String>;

/// One module of a folder uses another module of the same folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    folder: Module,
    from: Module,
    to: Module,
}

impl Edge {
    /// The edge in the innermost folder that holds both modules. For `a::b::c` and `a::d`, it goes
    /// from `a::b` to `a::d`.
    fn between(from: &Module, to: &Module) -> Self {
        let shared_length = from.iter().zip(to).take_while(|(left, right)| left == right).count();
        let in_folder = |module: &Module| module.iter().take(shared_length + 1).cloned().collect();
        Self { folder: from[..shared_length].to_vec(), from: in_folder(from), to: in_folder(to) }
    }

    fn leads_into(&self, next: &Self) -> bool {
        self.folder == next.folder && self.to == next.from
    }
}

struct Crate<'a> {
    modules: BTreeMap<Module, &'a Source>,
}

impl<'a> Crate<'a> {
    fn new(sources: &'a [Source]) -> Self {
        let with_module = |source: &'a Source| Some((module_of(&source.file)?, source));
        Self { modules: sources.iter().filter_map(with_module).collect() }
    }

    /// The module that defines what `path` names when it is written in `module`. This follows
    /// re-exports. A path into another crate gives `module` itself.
    fn resolve(&self, module: &Module, path: &[String]) -> Module {
        let Some((first, rest)) = path.split_first() else { return module.clone() };
        let child = [module.as_slice(), &path[..1]].concat();
        match first.as_str() {
            "crate" => self.resolve(&Module::new(), rest),
            "super" => self.resolve(&module[..module.len() - 1].to_vec(), rest),
            "self" => self.resolve(module, rest),
            _ if self.modules.contains_key(&child) => self.resolve(&child, rest),
            _ => match self.re_export(module, first) {
                Some(original) => self.resolve(module, &original.segments),
                None => module.clone(),
            },
        }
    }

    /// The path with which `module` re-exports `name`, if it does.
    fn re_export(&self, module: &Module, name: &String) -> Option<&Mention> {
        self.modules[module].mentions.iter().find(|mention| {
            mention.in_pub_use && mention.is_qualified() && mention.segments.last() == Some(name)
        })
    }

    /// Every edge, with the names of the items that are used. Tests and re-exports do not count.
    fn edges(&self) -> BTreeMap<Edge, BTreeSet<&String>> {
        let mut edges = BTreeMap::<_, BTreeSet<_>>::new();
        for (module, source) in &self.modules {
            for mention in &source.mentions {
                if mention.in_tests || mention.in_pub_use || !mention.is_qualified() {
                    continue;
                }
                let used = self.resolve(module, &mention.segments);
                if used != *module {
                    let items = edges.entry(Edge::between(module, &used)).or_default();
                    items.extend(mention.segments.last());
                }
            }
        }
        edges
    }

    /// A sentence for each edge that is part of a cycle, or that lies between two cycles.
    fn cycles(&self) -> Vec<String> {
        let items_by_edge = self.edges();

        // An edge of a cycle has one edge before it and one after it. Removing all other edges,
        // again and again, leaves nothing unless there is a cycle.
        let mut remaining: Vec<_> = items_by_edge.keys().collect();
        loop {
            let before = remaining.clone();
            remaining.retain(|edge| {
                let has_previous = before.iter().any(|other| other.leads_into(edge));
                let has_next = before.iter().any(|other| edge.leads_into(other));
                has_previous && has_next
            });
            if remaining.len() == before.len() {
                break;
            }
        }

        let describe = |edge: &Edge| {
            let items = &items_by_edge[edge];
            format!("`{}` uses {items:?} of `{}`", edge.from.join("::"), edge.to.join("::"))
        };
        remaining.into_iter().map(describe).collect()
    }
}

/// The module that `file` holds, if it is a Rust file under `src`.
fn module_of(file: &str) -> Option<Module> {
    let parts = file.strip_prefix("src/")?.strip_suffix(".rs")?.split('/');
    Some(parts.filter(|part| !["mod", "lib", "main"].contains(part)).map(String::from).collect())
}

#[test]
fn no_crate_has_a_cycle_of_modules() {
    let mut cycles = Vec::new();
    for (folder, sources) in &WORKSPACE.sources {
        for edge in Crate::new(sources).cycles() {
            cycles.push(format!("{folder}: {edge}"));
        }
    }
    assert!(cycles.is_empty(), "modules form a cycle:\n{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_through_re_exports_and_in_a_folder() {
    let edges_in_cycles = |files: &[(&str, &str)]| {
        let sources = Vec::from_iter(files.iter().map(|(file, text)| Source::new(file, text)));
        Crate::new(&sources).cycles().len()
    };
    let root = ("src/lib.rs", "pub use a::{A, C}; pub use b::B;");
    assert_eq!(edges_in_cycles(&[root, ("src/a.rs", "use crate::B;"), ("src/b.rs", "")]), 0);
    assert_eq!(
        edges_in_cycles(&[root, ("src/a.rs", "use crate::B;"), ("src/b.rs", "use super::C;")]),
        2
    );
    let folder = [root, ("src/a/mod.rs", "use b::B;"), ("src/a/b.rs", "fn it() { super::go() }")];
    assert_eq!(edges_in_cycles(&folder), 2);
}
