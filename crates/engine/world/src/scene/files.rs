//! Resolves the paths by which a scene refers to other files.

/// Whether `name` is a file path. A name with no extension and no folder refers to a built-in
/// asset.
pub fn is_a_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

/// Converts a path that is `written` in a file in `folder` into a path from the scene's own folder.
/// Absolute paths and built-in names are unchanged.
pub(super) fn path_in(folder: &str, written: &str) -> String {
    let has_drive_letter = written.get(1..2) == Some(":");
    let is_absolute = written.starts_with(['/', '\\']) || has_drive_letter;
    if folder.is_empty() || is_absolute || !is_a_path(written) {
        return written.to_owned();
    }
    format!("{folder}{written}")
}

/// Normalises a path so that each file has one name: separators become `/`, and `.` and redundant
/// `..` segments are removed.
pub(super) fn normalise(path: &str) -> String {
    let mut segments: Vec<&str> = Vec::new();
    for segment in path.split(['/', '\\']) {
        // `..` cannot cancel another `..`, or the empty segment before a leading `/`.
        let has_a_parent = segments.last().is_some_and(|&last| !matches!(last, ".." | ""));
        if segment == ".." && has_a_parent {
            segments.pop();
        } else if segment != "." {
            segments.push(segment);
        }
    }

    let normalised = segments.join("/");
    // A bare name means a built-in asset, so a path such as `./room` must keep its `./`.
    if is_a_path(path) && !is_a_path(&normalised) { format!("./{normalised}") } else { normalised }
}

/// The folder part of `path`, including the final separator. It is empty for a bare file name.
pub(super) fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)]
}
