//! The sounds that a scene names. The simulation only carries their names.

use onigokko_document::{Fault, Table, Value};

use super::files::path_in;
use super::models::ModelFailure;
use crate::limits::MAX_SOUNDS;
use crate::prefab::SoundUse;
use crate::tune::Unit;

/// Is told of each sound, by its path from the scene's folder or its built-in name, and may refuse it.
pub type CheckSound<'a> = &'a mut dyn FnMut(&str) -> Result<(), ModelFailure>;

pub(crate) struct Sounds<'a> {
    pub check: CheckSound<'a>,
    pub names: Vec<String>,
}

impl Sounds<'_> {
    /// The index of the sound that a file in `folder` names.
    pub fn index(&mut self, name: Value<'_>, folder: &str) -> Result<u16, Fault> {
        let path = path_in(folder, name.text()?);
        if let Some(known) = self.names.iter().position(|it| *it == path) {
            return Ok(known as u16);
        } else if self.names.len() == MAX_SOUNDS {
            return Err(name
                .fault("too many sounds")
                .help(format!("a scene has at most {MAX_SOUNDS}")));
        }
        (self.check)(&path).map_err(|failure| failure.at(name))?;
        self.names.push(path);
        Ok(self.names.len() as u16 - 1)
    }

    /// `table` may have its `volume` and `reach`.
    pub fn read(
        &mut self,
        name: Value<'_>,
        table: &mut Table<'_>,
        folder: &str,
    ) -> Result<SoundUse, Fault> {
        Ok(SoundUse {
            index: self.index(name, folder)?,
            volume: table.optional("volume", |it| it.number(0.0..=4.0))?.unwrap_or(1.0),
            reach: table.optional("reach", |it| Unit::Range.read(it))?.unwrap_or(3.0).max(0.01),
        })
    }

    /// An entity's `sound`: a name, or a table with its `file`.
    pub fn of_an_entity(&mut self, value: Value<'_>, folder: &str) -> Result<SoundUse, Fault> {
        match value.is_table() {
            true => value.table(|table| self.read(table.require("file")?, table, folder)),
            false => Table::empty(|table| self.read(value, table, folder)),
        }
    }
}
