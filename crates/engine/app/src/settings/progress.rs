//! What the game remembers about the player, besides their settings and scores.

use std::fmt::Write;
use std::sync::Arc;

use glam::{Quat, Vec3};
use onigokko_document::{Fault, Table, Value};
use onigokko_world::lessons::{lesson_names, read_lessons};
use onigokko_world::{Pose, Track};

use super::file::Stored;

/// A stored pose is within this many metres of the origin.
const FARTHEST: f32 = 1e6;

/// The progress file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SavedProgress {
    /// The names of the game's lessons.
    pub(crate) lesson_names: &'static [&'static str],
    /// One bit for each lesson that the player has learnt.
    pub(crate) known_lessons: u64,
    /// Whether the player has been through the page that asks about comfort.
    pub(crate) was_asked_about_comfort: bool,
    /// The shortest track in each built-in scene that has one, after the scene's name.
    best_tracks: Vec<(String, Arc<Track>)>,
}

impl SavedProgress {
    /// The shortest track that was recorded in the built-in `scene`.
    pub(crate) fn best_track(&self, scene: &str) -> Option<&Arc<Track>> {
        let (_, track) = self.best_tracks.iter().find(|(name, _)| name == scene)?;
        Some(track)
    }

    /// Whether `track` is shorter than any that was recorded in `scene`.
    pub(crate) fn is_beaten_by(&self, scene: &str, track: &Track) -> bool {
        self.best_track(scene).is_none_or(|best| track.ticks < best.ticks)
    }

    /// Keeps `track` if it is the shortest in `scene`.
    pub(crate) fn record_track(&mut self, scene: &str, track: &Arc<Track>) {
        if self.is_beaten_by(scene, track) {
            self.best_tracks.retain(|(name, _)| name != scene);
            self.best_tracks.push((scene.to_owned(), Arc::clone(track)));
        }
    }
}

/// Reads one table of the `tracks` list.
fn read_track(table: &mut Table<'_>) -> Result<(String, Arc<Track>), Fault> {
    let read_pose = |value: Value<'_>| {
        let [x, y, z, rotation @ ..] = value.numbers::<7>(-FARTHEST..=FARTHEST)?;
        let rot = Quat::from_array(rotation);
        if !rot.is_normalized() {
            return Err(value.fault("the last four numbers are not a unit quaternion"));
        }
        Ok(Pose { pos: Vec3::new(x, y, z), rot })
    };
    let scene = table.require("scene")?.text()?.to_owned();
    let ticks = table.require("ticks")?.whole(1..=u32::MAX.into())? as u32;
    let poses = table.require("poses")?.items().map(read_pose).collect::<Result<_, _>>()?;
    Ok((scene, Arc::new(Track { ticks, poses })))
}

impl Stored for SavedProgress {
    const VERSION: u64 = 1;

    fn read(&self, table: &mut Table<'_>) -> Result<Self, Fault> {
        let mut progress = self.clone();
        table.update("asked_about_comfort", &mut progress.was_asked_about_comfort, Value::flag)?;
        table.update("lessons", &mut progress.known_lessons, |names| {
            read_lessons(names, self.lesson_names)
        })?;
        table.update("tracks", &mut progress.best_tracks, |tracks| {
            tracks.items().map(|track| track.table(read_track)).collect()
        })?;
        Ok(progress)
    }

    fn text(&self) -> String {
        let mut text = format!("version = {}\n", Self::VERSION);
        writeln!(text, "asked_about_comfort = {}", self.was_asked_about_comfort).ok();
        writeln!(text, "lessons = {:?}", lesson_names(self.known_lessons, self.lesson_names)).ok();

        text += "tracks = [\n";
        for (scene, track) in &self.best_tracks {
            let numbers =
                |&Pose { pos, rot }: &Pose| [pos.x, pos.y, pos.z, rot.x, rot.y, rot.z, rot.w];
            let poses = Vec::from_iter(track.poses.iter().map(numbers));
            let scene = toml_edit::Value::from(scene);
            writeln!(
                text,
                "    {{ scene = {scene}, ticks = {}, poses = {poses:?} }},",
                track.ticks
            )
            .ok();
        }
        text + "]\n"
    }
}
