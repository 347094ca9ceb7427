//! The extensions that hide a node: `KHR_node_visibility`, and the components of Hubs.

use gltf::json::Node;

pub(super) const EXTENSION: &str = "KHR_node_visibility";
/// Hubs' extension, and the name that it has in older files.
const HUBS_EXTENSIONS: [&str; 2] = ["MOZ_hubs_components", "HUBS_components"];

/// Whether the node has `visible: false`, either in `KHR_node_visibility` or in the `visible`
/// component of Mozilla Hubs. That hides its descendants too. A value of an unexpected type hides
/// nothing.
pub(super) fn is_hidden(node: &Node) -> bool {
    let extension = |name: &str| node.extensions.as_ref()?.others.get(name);
    let components = HUBS_EXTENSIONS.into_iter().find_map(extension);
    let settings = [extension(EXTENSION), components.and_then(|all| all.get("visible"))];
    settings.into_iter().flatten().any(|setting| setting["visible"] == false)
}
