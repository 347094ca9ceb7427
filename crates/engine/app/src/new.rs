//! The command `new`.

use std::path::Path;

use onigokko_document::{plain, same_word};
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Item, KeyMut};

use crate::app::App;
use crate::embedded::Embedded;
use crate::failure::Result;
use crate::load::{SceneSource, path_from, relative_to};
use crate::options::New;
use crate::{edit, output};

pub fn run(app: &'static App, New { file, from }: &New) -> Result<()> {
    let source =
        SceneSource::new(app, from.as_deref().unwrap_or(app.default_scene()), Path::new(""), &[]);
    let mut scene = source.load(&mut Vec::new())?.scene.origin.text.clone();
    if let Some(original) = source.file.as_deref().filter(|it| it.parent() != file.parent()) {
        scene = with_models_moved(&app.looks.models, &scene, original, file).unwrap_or(scene);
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

/// The scene's text, with each `model` path leading from the copy to the file that it named before.
fn with_models_moved(
    built_in: &Embedded,
    scene: &str,
    original: &Path,
    copy: &Path,
) -> Option<String> {
    struct Mover<'a>([&'a Path; 2], &'a Embedded);
    impl VisitMut for Mover<'_> {
        fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
            let [from, to] = self.0;
            let is_a_path = |it: &&str| self.1.get(it).is_none() && Path::new(it).is_relative();
            match item.as_str().filter(|_| same_word(&key, "model")).filter(is_a_path) {
                Some(model) => {
                    let moved = path_from(to, &relative_to(from, model));
                    moved.into_iter().for_each(|moved| edit::set_value(item, moved.into()));
                }
                None => self.visit_item_mut(item),
            }
        }
    }
    let mut document: DocumentMut = scene.parse().ok()?;
    Mover([original.parent()?, copy.parent()?], built_in).visit_document_mut(&mut document);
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
# A misspelt key is answered with the keys that there are. The manual's scenes.md has every default.
",
        app.menus.title,
        listed(app.registry.kinds().collect()),
        listed(app.registry.component_keys().chain(["light"]).collect()),
    )
}
