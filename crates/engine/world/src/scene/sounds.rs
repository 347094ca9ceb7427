//! Collects the sounds that a scene uses. The simulation stores only their names.

use onigokko_document::{Fault, Table, Value};

use super::files::path_in;
use super::format::{LOUDNESS, SOUND};
use super::limits::MAX_SOUNDS;
use super::models::LoadFailure;
use super::prefab::SoundUse;

/// The distance at which a sound begins to fade if the scene gives no `reach`, in metres.
const DEFAULT_REACH: f32 = 3.0;
/// A smaller `reach` is raised to this, in metres.
const MIN_REACH: f32 = 0.01;

/// A callback that validates each sound of a scene. It is given a path from the scene's folder, or
/// a built-in name.
pub type CheckSound<'a> = &'a mut dyn FnMut(&str) -> Result<(), LoadFailure>;

/// The distinct sounds that have been read so far.
pub(crate) struct Sounds<'a> {
    pub check: CheckSound<'a>,
    pub names: Vec<String>,
}

impl Sounds<'_> {
    /// The index of the sound `name`, as written in a file in `folder`. A new sound is checked and
    /// added.
    pub fn index(&mut self, name: Value<'_>, folder: &str) -> Result<u16, Fault> {
        let path = path_in(folder, name.text()?);
        if let Some(known) = self.names.iter().position(|known| *known == path) {
            return Ok(known as u16);
        }

        if self.names.len() == MAX_SOUNDS {
            return Err(name
                .fault("too many sounds")
                .help(format!("a scene has at most {MAX_SOUNDS}")));
        }
        (self.check)(&path).map_err(|failure| failure.at(name))?;
        self.names.push(path);
        Ok(self.names.len() as u16 - 1)
    }

    /// Reads the sound `name`, with the optional `volume` and `reach` from `table`.
    pub fn read(
        &mut self,
        name: Value<'_>,
        table: &mut Table<'_>,
        folder: &str,
    ) -> Result<SoundUse, Fault> {
        let index = self.index(name, folder)?;
        let volume = LOUDNESS.volume.read(table)?.unwrap_or(1.0);
        let reach = LOUDNESS.reach.read(table)?;
        Ok(SoundUse { index, volume, reach: reach.unwrap_or(DEFAULT_REACH).max(MIN_REACH) })
    }

    /// Reads an entity's `sound`, which is either a name or a table with a `file`.
    pub fn read_entity_sound(&mut self, value: Value<'_>, folder: &str) -> Result<SoundUse, Fault> {
        if value.is_table() {
            value.table(|table| self.read(SOUND.file.require(table)?, table, folder))
        } else {
            Table::empty(|table| self.read(value, table, folder))
        }
    }
}
