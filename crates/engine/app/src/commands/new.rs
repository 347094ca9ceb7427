//! The command `new`, which writes a commented copy of a scene to start from.

use std::path::Path;

use onigokko_document::{printable, same_word};
use onigokko_world::scene::{EMBEDDED_FILES_KEY, is_a_path};
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Formatted, Item, KeyMut};

use crate::app::App;
use crate::assets::{SceneSource, path_from, resolve_path};
use crate::failure::Result;
use crate::options::New;
use crate::output;

/// Runs `new`: copies a scene to `file`, with a comment at the top that explains the format.
pub fn run(app: &'static App, New { file, from }: &New) -> Result<()> {
    let source =
        SceneSource::new(app, from.as_deref().unwrap_or(app.default_scene()), Path::new(""), &[]);
    // The scene is loaded only to check that it is valid.
    source.load(&mut Vec::new())?;
    let mut scene = onigokko_document::text(&source.name, &source.text()?)?.into_owned();
    if let Some(original) = &source.file
        && original.parent() != file.parent()
    {
        scene = rebase_paths(&scene, original, file).unwrap_or(scene);
    }

    let guide = guide(app);
    // The original may itself have come from `new`, so avoid repeating the guide.
    let text = format!("{guide}\n{}", scene.trim_start_matches(&guide).trim_start());
    output::create_all(&[(file.clone(), text.into_bytes())])?;
    if !output::is_standard_output(file) {
        let name = printable(file.display());
        tracing::info!("wrote {name}; try `{} play {name}`, and edit it while it runs", app.id());
    }
    Ok(())
}

/// The scene keys whose values may be paths.
const PATH_KEYS: [&str; 5] = ["model", "include", "file", "sound", "silence"];

/// Rewrites the relative paths in a scene's text, so that from `copy` they name the same files as
/// they did from `original`.
///
/// `original` and `copy` are the paths of the two scene files. Returns `None` if the text is not
/// TOML, or if either path has no folder.
fn rebase_paths(scene: &str, original: &Path, copy: &Path) -> Option<String> {
    let mut document: DocumentMut = scene.parse().ok()?;
    let mut rebaser = PathRebaser {
        old_folder: original.parent()?,
        new_folder: copy.parent()?,
        is_under_a_path_key: false,
    };
    rebaser.visit_document_mut(&mut document);
    Some(document.to_string())
}

struct PathRebaser<'a> {
    old_folder: &'a Path,
    new_folder: &'a Path,
    is_under_a_path_key: bool,
}

impl VisitMut for PathRebaser<'_> {
    /// Visits one key's value. For the length of that visit, `is_under_a_path_key` says whether the
    /// key is one of [`PATH_KEYS`], so that `visit_string_mut` knows which strings are paths.
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
        let was_under_a_path_key = self.is_under_a_path_key;
        self.is_under_a_path_key = PATH_KEYS.iter().any(|path_key| same_word(&key, path_key));
        // The copies of included files that a scene holds are left as they are.
        if !same_word(&key, EMBEDDED_FILES_KEY) {
            self.visit_item_mut(item);
        }
        self.is_under_a_path_key = was_under_a_path_key;
    }

    /// Rewrites a string if it is a relative path under one of [`PATH_KEYS`].
    fn visit_string_mut(&mut self, text: &mut Formatted<String>) {
        let path = text.value();
        if self.is_under_a_path_key
            && is_a_path(path)
            && Path::new(path).is_relative()
            && let Some(rebased) = path_from(self.new_folder, &resolve_path(self.old_folder, path))
        {
            // Keep the whitespace and comments around the value.
            let decor = text.decor().clone();
            *text = Formatted::new(rebased);
            *text.decor_mut() = decor;
        }
    }
}

/// The comment at the top of a new scene.
fn guide(app: &App) -> String {
    let wrap_names =
        |names: Vec<_>| Vec::from_iter(names.chunks(8).map(|line| line.join(", "))).join(",\n#   ");
    format!(
        "\
# A scene of {}. Save it while it is playing, and the game reloads it.
#
# Units are metres, seconds and degrees. +Y is up, the player starts facing -Z, and yaw grows to the
# left. An entity needs only a `kind`, which is a preset for all its other keys:
#   {}
# Any entity can have: name, pos, yaw, scale, size, speed, model, color, text, count, spread.
# Any can take a component, as `light = true` or tuned as `light = {{ range = 2 }}`:
#   {}
# A misspelt key is answered with the keys that there are. The manual's scenes.md has every default,
# and rules.md has `[[rule]]`. `{} schema scene` gives an editor completion and help.
",
        app.menus.title,
        wrap_names(app.registry.kinds().collect()),
        wrap_names(app.registry.component_keys().chain(["light"]).collect()),
        app.id(),
    )
}
