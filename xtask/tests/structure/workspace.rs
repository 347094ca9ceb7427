//! The workspace's dependency graph, from `cargo metadata`, and the source of its crates.
//!
//! A member of the workspace is identified by its folder, such as `crates/engine/world`. Any other
//! crate is identified by its name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, NodeDep, PackageId};

use crate::source::Source;

pub static WORKSPACE: LazyLock<Workspace> = LazyLock::new(Workspace::load);

#[derive(Clone, Default)]
pub struct Workspace {
    /// The direct dependencies of every crate in the graph.
    pub dependencies: BTreeMap<String, Vec<Dependency>>,
    /// The Rust and WGSL files of each member.
    pub sources: BTreeMap<String, Vec<Source>>,
}

#[derive(Clone)]
pub struct Dependency {
    /// The crate that is depended on.
    pub id: String,
    /// What the dependent crate's source calls it, such as `onigokko_world`.
    pub name_in_code: String,
    pub is_dev_only: bool,
}

impl Workspace {
    fn load() -> Self {
        let options = ["--locked", "--filter-platform=host-tuple"].map(String::from);
        let metadata = MetadataCommand::new().other_options(options).exec().unwrap();

        let mut workspace = Self::default();
        for member in &metadata.workspace_members {
            let folder = crate_id(&metadata, member);
            let path = metadata.workspace_root.join(&folder);
            workspace.sources.insert(folder, Source::all_in(path.as_std_path()));
        }
        for node in &metadata.resolve.as_ref().unwrap().nodes {
            let dependencies = node.deps.iter().map(|edge| Dependency::new(&metadata, edge));
            workspace.dependencies.insert(crate_id(&metadata, &node.id), dependencies.collect());
        }
        workspace
    }

    /// Every crate that `id` depends on, directly or not, leaving out dev-dependencies. Each maps to
    /// a chain of dependencies that leads to it, such as `crates/engine/gpu > ash`.
    pub fn transitive_dependencies<'a>(&'a self, id: &'a str) -> BTreeMap<&'a str, String> {
        let mut chains = BTreeMap::new();
        let mut to_visit = vec![(id, String::new())];
        while let Some((dependent, chain_so_far)) = to_visit.pop() {
            for dependency in self.dependencies.get(dependent).into_iter().flatten() {
                let next = dependency.id.as_str();
                if !dependency.is_dev_only && !chains.contains_key(next) {
                    chains.insert(next, format!("{chain_so_far}{next}"));
                    to_visit.push((next, format!("{chain_so_far}{next} > ")));
                }
            }
        }
        chains
    }
}

impl Dependency {
    fn new(metadata: &Metadata, edge: &NodeDep) -> Self {
        Self {
            id: crate_id(metadata, &edge.pkg),
            name_in_code: edge.name.clone(),
            is_dev_only: edge.dep_kinds.iter().all(|info| info.kind == DependencyKind::Development),
        }
    }
}

/// The folder of a member of the workspace, or the name of any other crate.
fn crate_id(metadata: &Metadata, id: &PackageId) -> String {
    let package = &metadata[id];
    if !metadata.workspace_members.contains(id) {
        return package.name.to_string();
    }
    let folder = package.manifest_path.parent().unwrap();
    folder.strip_prefix(&metadata.workspace_root).unwrap().as_str().replace('\\', "/")
}
