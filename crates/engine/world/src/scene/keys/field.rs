//! [`Field`]: a component's key, together with the field that it sets.

use onigokko_document::{Fault, Table, Value};

use super::key::Key;
use super::schema::KeySchema;
use super::types::ValueType;

/// One key of a component, and the field that it sets. [`Tune`](crate::scene::Tune) has an example.
pub struct Field<'a> {
    name: &'static str,
    other_spelling: Option<&'static str>,
    help: &'static str,
    target: Box<dyn Target + 'a>,
}

/// A field and its [`ValueType`], with their Rust types erased.
trait Target {
    fn set(&mut self, value: Value<'_>) -> Result<(), Fault>;
    fn scale(&mut self, scale: f32);
    fn is_required(&self) -> bool;
    fn schema(&self, name: &'static str, help: &str) -> KeySchema;
}

impl<T, V: ValueType<T>> Target for (V, &mut T) {
    fn set(&mut self, value: Value<'_>) -> Result<(), Fault> {
        let (value_type, field) = self;
        **field = value_type.read(value)?;
        Ok(())
    }

    fn scale(&mut self, scale: f32) {
        let (value_type, field) = self;
        value_type.scale(field, scale);
    }

    fn is_required(&self) -> bool {
        let (value_type, _) = self;
        value_type.is_required()
    }

    /// Describes the key `name`. Its help text is `help` followed by the value's unit, and its
    /// default is the field's current value.
    fn schema(&self, name: &'static str, help: &str) -> KeySchema {
        let (value_type, field) = self;
        let help = match value_type.unit_help() {
            Some(unit) if help.is_empty() => unit.to_owned(),
            Some(unit) => format!("{help}. {unit}"),
            None => help.to_owned(),
        };
        KeySchema {
            name,
            values: value_type.schema(),
            help,
            is_required: value_type.is_required(),
            default: value_type.as_written(field),
        }
    }
}

/// A key that sets no field directly, because the component reads it by hand.
impl<T> Target for Key<T> {
    fn set(&mut self, _: Value<'_>) -> Result<(), Fault> {
        Ok(())
    }

    fn scale(&mut self, _: f32) {}

    fn is_required(&self) -> bool {
        false
    }

    fn schema(&self, _: &'static str, _: &str) -> KeySchema {
        Key::schema(*self)
    }
}

impl<'a> Field<'a> {
    /// Declares that the key `name` sets `field`.
    pub fn new<T>(
        name: &'static str,
        value_type: impl ValueType<T> + 'a,
        field: &'a mut T,
    ) -> Self {
        Self { name, other_spelling: None, help: "", target: Box::new((value_type, field)) }
    }

    /// Declares the field for [`Tune::single_value`](crate::scene::Tune::single_value), which has no
    /// key of its own.
    pub fn unnamed<T>(value_type: impl ValueType<T> + 'a, field: &'a mut T) -> Self {
        Self::new("", value_type, field)
    }

    /// Declares a key that custom code parses, instead of one that simply sets a field. That code
    /// goes in [`Tune::read_by_hand`](crate::scene::Tune::read_by_hand).
    ///
    /// The returned `Field` reads nothing. It only makes the key appear in the schema.
    pub fn by_hand<T>(key: Key<T>) -> Self {
        Self { name: key.name, other_spelling: None, help: "", target: Box::new(key) }
    }

    /// Says what the key means. The schema adds the key's [`Unit`](super::Unit) to this.
    #[must_use]
    pub fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// Accepts a second spelling of the key.
    #[must_use]
    pub fn also_spelt(self, name: &'static str) -> Self {
        Self { other_spelling: Some(name), ..self }
    }

    /// Sets the field from its key, if `table` has that key.
    pub(crate) fn read(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        if self.is_required() {
            table.require(self.name)?;
        }
        for name in [self.name].into_iter().chain(self.other_spelling) {
            table.optional(name, |value| self.set(value))?;
        }
        Ok(())
    }

    /// Checks and converts `value`, and stores it in the field.
    pub(crate) fn set(&mut self, value: Value<'_>) -> Result<(), Fault> {
        self.target.set(value)
    }

    /// Applies the entity's `scale`, if the field is a length.
    pub(crate) fn scale(&mut self, scale: f32) {
        self.target.scale(scale);
    }

    pub(crate) fn is_required(&self) -> bool {
        self.target.is_required()
    }

    /// Describes the key. The field's present value is given as its default.
    pub(crate) fn schema(&self) -> KeySchema {
        self.target.schema(self.name, self.help)
    }

    /// Describes the key's second spelling, if it has one.
    pub(crate) fn other_spelling_schema(&self) -> Option<KeySchema> {
        let name = self.other_spelling?;
        Some(KeySchema::new(name, self.schema().values, format!("The same as `{}`", self.name)))
    }
}
