//! [`Key`], and the macro that declares a table of them.

use onigokko_document::{Fault, Table, Value};

use super::schema::KeySchema;
use super::types::ValueType;

/// A key whose value is read as a `T`.
pub struct Key<T: 'static> {
    /// The key, in its standard spelling.
    pub name: &'static str,
    value_type: &'static dyn ValueType<T>,
    help: &'static str,
}

// A derive would require `T: Copy`.
impl<T> Copy for Key<T> {}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Key<T> {
    /// Declares a key. The prefix `r#` is removed from `name`, so that
    /// [`key_table!`](crate::key_table) can declare a key such as `loop`.
    pub const fn new(
        name: &'static str,
        value_type: &'static dyn ValueType<T>,
        help: &'static str,
    ) -> Self {
        let name = match name.as_bytes() {
            [b'r', b'#', ..] => name.split_at(2).1,
            _ => name,
        };
        Self { name, value_type, help }
    }

    /// Reads the key, if `table` has it.
    pub fn read(self, table: &mut Table<'_>) -> Result<Option<T>, Fault> {
        table.optional(self.name, |value| self.convert(value))
    }

    /// Reads a key that is declared as [`Required`](super::Required).
    pub fn read_required(self, table: &mut Table<'_>) -> Result<T, Fault> {
        self.convert(self.require(table)?)
    }

    /// Overwrites `target` with the key's value, if `table` has the key.
    pub fn update(self, table: &mut Table<'_>, target: &mut T) -> Result<(), Fault> {
        table.update(self.name, target, |value| self.convert(value))
    }

    /// The key's unconverted value, if `table` has it. This also marks the key as known, so that
    /// the table does not report it as an unknown key.
    pub fn get<'a>(self, table: &mut Table<'a>) -> Option<Value<'a>> {
        table.get(self.name)
    }

    /// Like [`Self::get`], but does not mark the key as known. Unless something else reads the key,
    /// the table still reports it as unknown.
    pub fn peek<'a>(self, table: &Table<'a>) -> Option<Value<'a>> {
        table.peek(self.name)
    }

    /// Like [`Self::get`], but it is an error if the key is missing.
    pub fn require<'a>(self, table: &mut Table<'a>) -> Result<Value<'a>, Fault> {
        table.require(self.name)
    }

    /// Checks and converts a value from [`Self::get`].
    pub fn convert(self, value: Value<'_>) -> Result<T, Fault> {
        self.value_type.read(value)
    }

    /// Describes the key.
    pub fn schema(self) -> KeySchema {
        let key = KeySchema::new(self.name, self.value_type.schema(), self.help.trim());
        KeySchema { is_required: self.value_type.is_required(), ..key }
    }
}

/// Declares the keys of one or more tables.
///
/// Each table becomes a constant with one [`Key`] field for each key, and a method `schema` that
/// returns its [`TableSchema`](crate::scene::keys::TableSchema). A key is written as
/// `name: RustType = value type`, and its doc comment is its help.
///
/// ```
/// use onigokko_world::key_table;
/// use onigokko_world::scene::keys::{Flag, Unit, Whole};
/// use onigokko_world::scene::{Fault, Table};
///
/// key_table! {
///     /// The keys of `[race]`.
///     const RACE: RaceKeys = "race" {
///         /// How many times round the course
///         laps: u32 = Whole(1..=99),
///         /// Seconds until the race is lost
///         limit: f32 = Unit::Seconds,
///         /// The course is run the other way
///         reversed: bool = Flag,
///     }
/// }
///
/// fn read_laps(race: &mut Table<'_>) -> Result<u32, Fault> {
///     Ok(RACE.laps.read(race)?.unwrap_or(3))
/// }
///
/// assert_eq!(Table::empty(read_laps), Ok(3));
/// assert_eq!(RACE.schema().keys[1].help, "Seconds until the race is lost");
/// ```
#[macro_export]
macro_rules! key_table {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis const $table:ident: $keys:ident = $name:literal {
            $($(#[doc = $help:literal])+ $key:ident: $output:ty = $value_type:expr,)+
        }
    )+) => {$(
        $(#[$attribute])*
        $visibility struct $keys {
            $($(#[doc = $help])+ pub $key: $crate::scene::keys::Key<$output>,)+
        }

        $(#[$attribute])*
        $visibility const $table: $keys = $keys {
            $($key: $crate::scene::keys::Key::new(
                stringify!($key),
                &$value_type,
                concat!($($help),+),
            ),)+
        };

        impl $keys {
            /// Describes the table.
            pub fn schema(&self) -> $crate::scene::keys::TableSchema {
                $crate::scene::keys::TableSchema {
                    name: $name,
                    keys: vec![$(self.$key.schema()),+],
                }
            }
        }
    )+};
}
