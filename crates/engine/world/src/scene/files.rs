//! How a scene names other files.

/// A name with no ending is that of something built in.
pub fn is_a_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

/// What a file in `folder` calls `written`, as the scene's own file would call it.
pub(super) fn path_in(folder: &str, written: &str) -> String {
    let is_absolute = written.starts_with(['/', '\\']) || written.get(1..2) == Some(":");
    if folder.is_empty() || is_absolute || !is_a_path(written) {
        return written.to_owned();
    }
    format!("{folder}{written}")
}

/// With `/` between its parts, and no `.` or needless `..`, so that one file has one name.
pub(super) fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|&it| it != ".") {
        if part != ".." || parts.pop_if(|last: &mut &str| !matches!(*last, ".." | "")).is_none() {
            parts.push(part);
        }
    }
    let tidied = parts.join("/");
    if is_a_path(path) && !is_a_path(&tidied) { format!("./{tidied}") } else { tidied }
}

/// With its last `/`.
pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)]
}
