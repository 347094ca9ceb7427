//! `onigokko new`.

use std::path::Path;

use onigokko_assets::MODELS;
use onigokko_document::{plain, same_word};
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Item, KeyMut};

use crate::failure::Result;
use crate::load::{SceneSource, path_from, relative_to};
use crate::options::New;
use crate::{edit, output};

pub fn run(New { file, from }: &New) -> Result<()> {
    let source = SceneSource::new(from, Path::new(""), &[]);
    let mut scene = source.load(&mut Vec::new())?.scene.origin.text.clone();
    if let Some(original) = source.file.as_deref().filter(|it| it.parent() != file.parent()) {
        scene = with_models_moved(&scene, original, file).unwrap_or(scene);
    }

    let guide = guide();
    let text = format!("{guide}\n{}", scene.trim_start_matches(&guide).trim_start());
    output::create_all(&[(file.clone(), text.into_bytes())])?;
    if !output::is_standard_output(file) {
        let name = plain(file.display());
        tracing::info!("wrote {name}; try `onigokko play {name}`, and edit it while it runs");
    }
    Ok(())
}

/// The scene's text, with each `model` path leading from the copy to the file that it named before.
fn with_models_moved(scene: &str, original: &Path, copy: &Path) -> Option<String> {
    struct Mover<'a>([&'a Path; 2]);
    impl VisitMut for Mover<'_> {
        fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, item: &mut Item) {
            let [from, to] = self.0;
            let is_a_path = |it: &&str| MODELS.get(it).is_none() && Path::new(it).is_relative();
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
    Mover([original.parent()?, copy.parent()?]).visit_document_mut(&mut document);
    Some(document.to_string())
}

fn guide() -> String {
    let kinds: Vec<_> = onigokko_sim::scene::kinds().collect();
    let kinds: Vec<_> = kinds.chunks(8).map(|line| line.join(", ")).collect();
    format!(
        "\
# An Onigokko scene. Save it while it is playing, and the game reloads it.
#
# Units are metres, seconds and degrees. +Y is up, the player starts facing -Z, and yaw grows to the
# left. An entity needs only a `kind`, which is a preset for all its other keys:
#   {}
# Any entity can have: name, pos, yaw, scale, size, speed, model, color, text, count, spread.
# Any can take a behaviour, as `follow = true` or tuned as `follow = {{ speed = 1 }}`:
#   follow, drive, spirit, wander, on_foot, health, thrower, bell, panel, light,
#   quiver, blows, stomp, shield, flame, cargo, offering
# A misspelt key is answered with the keys that there are. The manual's scenes.md has every default.
",
        kinds.join(",\n#   ")
    )
}
