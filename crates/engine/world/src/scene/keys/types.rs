//! The types of value that a key can take.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use onigokko_document::{Fault, Value};
use strum::VariantArray;

use super::schema::Schema;
use crate::{LONGEST_RUN_SECONDS, read_tick};

/// Reads a key's value as a `T`, and describes the values that it accepts.
pub trait ValueType<T> {
    /// Checks `value` and converts it.
    fn read(&self, value: Value<'_>) -> Result<T, Fault>;

    /// The values that [`Self::read`] accepts.
    fn schema(&self) -> Schema;

    /// Whether a table must have the key.
    fn is_required(&self) -> bool {
        false
    }

    /// Converts a component's default back to the number that a file would give, if it is a number.
    fn as_written(&self, _default: &T) -> Option<f32> {
        None
    }

    /// A sentence that is added to the help of a component's key, such as "In seconds".
    fn unit_help(&self) -> Option<&'static str> {
        None
    }

    /// Applies the entity's `scale` to a component's field. Only a length changes.
    fn scale(&self, _field: &mut T, _scale: f32) {}
}

/// `true` or `false`.
pub struct Flag;

impl ValueType<bool> for Flag {
    fn read(&self, value: Value<'_>) -> Result<bool, Fault> {
        value.flag()
    }

    fn schema(&self) -> Schema {
        Schema::Flag
    }
}

/// Any string.
pub struct Text;

impl ValueType<String> for Text {
    fn read(&self, value: Value<'_>) -> Result<String, Fault> {
        value.text().map(String::from)
    }

    fn schema(&self) -> Schema {
        Schema::Text
    }
}

impl ValueType<Arc<str>> for Text {
    fn read(&self, value: Value<'_>) -> Result<Arc<str>, Fault> {
        value.text().map(Arc::from)
    }

    fn schema(&self) -> Schema {
        Schema::Text
    }
}

/// A number within a range.
pub struct Number(pub RangeInclusive<f32>);

impl ValueType<f32> for Number {
    fn read(&self, value: Value<'_>) -> Result<f32, Fault> {
        value.number(self.0.clone())
    }

    fn schema(&self) -> Schema {
        Schema::Number(self.0.clone())
    }

    fn as_written(&self, default: &f32) -> Option<f32> {
        Some(*default)
    }
}

/// A whole number within a range. `T` is `u32` or `u64`.
pub struct Whole<T>(pub RangeInclusive<T>);

impl<T: Copy + Into<u64>> Whole<T> {
    fn range(&self) -> RangeInclusive<u64> {
        (*self.0.start()).into()..=(*self.0.end()).into()
    }
}

impl ValueType<u32> for Whole<u32> {
    fn read(&self, value: Value<'_>) -> Result<u32, Fault> {
        Ok(value.whole(self.range())? as u32)
    }

    fn schema(&self) -> Schema {
        Schema::Whole(self.range())
    }

    fn as_written(&self, default: &u32) -> Option<f32> {
        Some(*default as f32)
    }
}

impl ValueType<u64> for Whole<u64> {
    fn read(&self, value: Value<'_>) -> Result<u64, Fault> {
        value.whole(self.range())
    }

    fn schema(&self) -> Schema {
        Schema::Whole(self.range())
    }
}

/// A `Vec2` or a `Vec3`, written as a list of numbers that are each within a range.
pub struct Numbers(pub RangeInclusive<f32>);

impl ValueType<Vec2> for Numbers {
    fn read(&self, value: Value<'_>) -> Result<Vec2, Fault> {
        value.vec2(self.0.clone())
    }

    fn schema(&self) -> Schema {
        Schema::Numbers(2, self.0.clone())
    }
}

impl ValueType<Vec3> for Numbers {
    fn read(&self, value: Value<'_>) -> Result<Vec3, Fault> {
        value.vec3(self.0.clone())
    }

    fn schema(&self) -> Schema {
        Schema::Numbers(3, self.0.clone())
    }
}

/// A time in a run, which is written in seconds and read as a tick.
pub struct Time;

impl ValueType<u64> for Time {
    fn read(&self, value: Value<'_>) -> Result<u64, Fault> {
        read_tick(value)
    }

    fn schema(&self) -> Schema {
        Schema::Number(0.0..=LONGEST_RUN_SECONDS as f32)
    }
}

/// One of a list of words, each of which stands for a value.
pub struct Choice<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy> ValueType<T> for Choice<T> {
    fn read(&self, value: Value<'_>) -> Result<T, Fault> {
        value.choice(self.0)
    }

    fn schema(&self) -> Schema {
        Schema::Words(self.0.iter().map(|&(word, _)| word).collect())
    }
}

/// Like [`Choice`], for an enum whose words come from strum's `VariantArray` and `IntoStaticStr`.
pub struct Variant;

impl<T: Copy + VariantArray + Into<&'static str>> ValueType<T> for Variant {
    fn read(&self, value: Value<'_>) -> Result<T, Fault> {
        value.variant()
    }

    fn schema(&self) -> Schema {
        Schema::Words(T::VARIANTS.iter().map(|&variant| variant.into()).collect())
    }
}

/// A list of values, or a lone value in place of a list of one. It is read into any collection.
pub struct List<V>(pub V);

impl<C, V> ValueType<C> for List<V>
where
    C: IntoIterator + FromIterator<C::Item>,
    V: ValueType<C::Item>,
{
    fn read(&self, value: Value<'_>) -> Result<C, Fault> {
        value.items().map(|item| self.0.read(item)).collect()
    }

    fn schema(&self) -> Schema {
        Schema::list(self.0.schema())
    }
}

/// A value that is stored as `Some`, for a field that is `None` unless its key is given.
pub struct Optional<V>(pub V);

impl<T, V: ValueType<T>> ValueType<Option<T>> for Optional<V> {
    fn read(&self, value: Value<'_>) -> Result<Option<T>, Fault> {
        self.0.read(value).map(Some)
    }

    fn schema(&self) -> Schema {
        self.0.schema()
    }

    fn unit_help(&self) -> Option<&'static str> {
        self.0.unit_help()
    }

    fn scale(&self, field: &mut Option<T>, scale: f32) {
        if let Some(field) = field {
            self.0.scale(field, scale);
        }
    }
}

/// A value whose key must be given.
pub struct Required<V>(pub V);

impl<T, V: ValueType<T>> ValueType<T> for Required<V> {
    fn read(&self, value: Value<'_>) -> Result<T, Fault> {
        self.0.read(value)
    }

    fn schema(&self) -> Schema {
        self.0.schema()
    }

    fn is_required(&self) -> bool {
        true
    }

    fn unit_help(&self) -> Option<&'static str> {
        self.0.unit_help()
    }

    fn scale(&self, field: &mut T, scale: f32) {
        self.0.scale(field, scale);
    }
}

/// A value that means nothing without its context, such as the name of a kind or a nested table.
/// The reader takes it unconverted from [`Key::get`](super::Key::get). The function gives its schema.
#[derive(Clone, Copy)]
pub struct Raw(pub fn() -> Schema);

impl Raw {
    /// The name of something, such as an entity or a file, which the reader looks up.
    pub const NAME: Self = Self(|| Schema::Text);
    /// One [`Self::NAME`], or a list of them.
    pub const NAMES: Self = Self(|| Schema::list(Schema::Text));
}

impl ValueType<Self> for Raw {
    fn read(&self, _: Value<'_>) -> Result<Self, Fault> {
        // There is nothing to convert. The caller reads the value itself, through `Key::get`.
        Ok(*self)
    }

    fn schema(&self) -> Schema {
        self.0()
    }
}
