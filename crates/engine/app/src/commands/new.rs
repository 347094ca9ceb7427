//! The command `new`.

use std::path::Path;

use onigokko_document::{plain, same_word};
use onigokko_world::scene::{HELD_FILES, is_a_path};
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Formatted, Item, KeyMut};

use crate::app::App;
use crate::assets::{SceneSource, path_from, relative_to};
use crate::failure::Result;
use crate::options::New;
use crate::output;

pub fn run(app: &'static App, New { file, from }: &New) -> Result<()> {
    let source =
        SceneSource::new(app, from.as_deref().unwrap_or(app.default_scene()), Path::new(""), &[]);
    source.load(&mut Vec::new())?;
    let mut scene = onigokko_document::text(&source.name, &source.text()?)?.into_owned();
    if let Some(original) = source.file.as_deref().filter(|it| it.parent() != file.parent()) {
        scene = with_paths_moved(&scene, original, file).unwrap_or(scene);
    }

    let guide = guide(app);
    let text = format!("{guide}\n{}", scene.trim_start_matches(&guide).trim_start());
    output::create_all(&[(file.clone(), text.into_bytes())])?;
    if !output::is_standard_output(file) {
        let name = plain(file.display());
        tracing::info!("wrote {name}; try `{} play {name}`, and edit it while it runs", app.id());
    }
    Ok(())
}

/// The keys whose text may be a path.
const PATHS: [&str; 5] = ["model", "include", "file", "sound", "silence"];

/// The scene's text, with each path leading from the copy to the file that it named before.
fn with_paths_moved(scene: &str, original: &Path, copy: &Path) -> Option<String> {
    struct Mover<'a> {
        folders: [&'a Path; 2],
        is_under_a_path_key: bool,
    }
    impl VisitMut for Mover<'_> {
        fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
            let outer = std::mem::replace(
                &mut self.is_under_a_path_key,
                PATHS.iter().any(|it| same_word(&key, it)),
            );
            if !same_word(&key, HELD_FILES) {
                self.visit_item_mut(item);
            }
            self.is_under_a_path_key = outer;
        }

        fn visit_string_mut(&mut self, text: &mut Formatted<String>) {
            let ([from, to], path) = (self.folders, text.value());
            if self.is_under_a_path_key
                && is_a_path(path)
                && Path::new(path).is_relative()
                && let Some(moved) = path_from(to, &relative_to(from, path))
            {
                let decor = text.decor().clone();
                *text = Formatted::new(moved);
                *text.decor_mut() = decor;
            }
        }
    }
    let mut document: DocumentMut = scene.parse().ok()?;
    Mover { folders: [original.parent()?, copy.parent()?], is_under_a_path_key: false }
        .visit_document_mut(&mut document);
    Some(document.to_string())
}

fn guide(app: &App) -> String {
    let listed =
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
        listed(app.registry.kinds().collect()),
        listed(app.registry.component_keys().chain(["light"]).collect()),
        app.id(),
    )
}
