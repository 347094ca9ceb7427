//! `onigokko new`.

use std::path::Path;

use onigokko_document::plain;

use crate::failure::Result;
use crate::load::SceneSource;
use crate::options::New;
use crate::output;

pub fn run(New { file, from }: &New) -> Result<()> {
    let source = SceneSource::new(from, Path::new(""), &[]);
    source.load(&mut Vec::new())?;
    let scene = onigokko_document::text(&source.name, &source.text()?)?;

    let guide = guide();
    let text = format!("{guide}\n{}", scene.trim_start_matches(&guide).trim_start());
    output::create_all(&[(file.clone(), text.into_bytes())])?;
    let name = plain(file.display());
    tracing::info!("wrote {name}; try `onigokko play {name}`, and edit it while it runs");
    if source.file.is_some_and(|original| original.parent() != file.parent()) {
        tracing::info!("any `model` paths in it are now read from its own folder");
    }
    Ok(())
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
