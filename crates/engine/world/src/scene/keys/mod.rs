//! Declares the keys of scenes and scripts. One declaration gives a key's name, type, limits and
//! help. The file's reader and the `schema` command both work from it.
//!
//! - A component lists a [`Field`] for each of its keys, in [`Tune::fields`](super::Tune::fields).
//! - Any other table is declared with [`key_table!`](crate::key_table), and its reader calls
//!   [`Key::read`] for each key.
//!
//! Both take a [`ValueType`], such as [`Unit`], [`Whole`], [`Flag`] or [`Variant`].

mod field;
mod key;
mod pose;
mod schema;
mod types;
mod unit;

pub use field::Field;
pub use key::Key;
pub(crate) use pose::ANGLE;
pub use pose::{ANGLE_KEYS, AngleKeys, POSITION, Rotation, angle_keys, read_pose};
pub use schema::{KeySchema, Schema, TableSchema};
pub use types::{
    Choice, Flag, List, Number, Numbers, Optional, Raw, Required, Text, Time, ValueType, Variant,
    Whole,
};
pub use unit::Unit;
