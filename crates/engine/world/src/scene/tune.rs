//! [`Tune`]: the keys by which a scene configures a component.

use onigokko_document::{Fault, Table, Value};

use super::keys::{Field, KeySchema, Schema, TableSchema, Unit};
use crate::Pose;

/// A number that a scene can set: its key, its unit, and the field that it sets.
pub type Knob<'a> = (&'static str, Unit, &'a mut f32);

/// A component that a scene can enable, disable and configure.
///
/// [`Self::fields`] declares each key once. The scene's reader, its error messages and the `schema`
/// command all follow from that list, and the defaults come from [`Default`].
///
/// ```
/// use onigokko_world::scene::Tune;
/// use onigokko_world::scene::keys::{Choice, Field, Flag, Unit, Whole};
///
/// #[derive(Clone, Copy, Default)]
/// enum Metal {
///     #[default]
///     Copper,
///     Gold,
/// }
///
/// #[derive(Default)]
/// struct Coin {
///     worth: u32,
///     reach: f32,
///     spins: bool,
///     metal: Metal,
/// }
///
/// impl Tune for Coin {
///     const HELP: &str = "The player collects it by walking into it";
///
///     fn fields(&mut self) -> Vec<Field<'_>> {
///         let metals = Choice(&[("copper", Metal::Copper), ("gold", Metal::Gold)]);
///         vec![
///             Field::new("worth", Whole(0..=1000), &mut self.worth).help("Points for collecting it"),
///             Field::new("reach", Unit::Range, &mut self.reach).help("How near the player must come"),
///             Field::new("spins", Flag, &mut self.spins).help("It turns on the spot"),
///             Field::new("metal", metals, &mut self.metal).help("What it is made of"),
///         ]
///     }
/// }
/// ```
pub trait Tune: Default {
    /// What the component does, for the schema.
    const HELP: &str = "";

    /// Declares the keys of the component's table. By default they are the [`Self::knobs`].
    fn fields(&mut self) -> Vec<Field<'_>> {
        self.knobs().into_iter().map(|(key, unit, field)| Field::new(key, unit, field)).collect()
    }

    /// A shorter form of [`Self::fields`], for a component whose keys are all numbers that need no
    /// help. Implement only one of the two.
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        Vec::new()
    }

    /// Declares that the component's key takes one value instead of a table, as in
    /// `returns_after = 5`.
    fn single_value(&mut self) -> Option<Field<'_>> {
        None
    }

    /// Custom parsing, for keys that do more than set one field, such as two limits that must be in
    /// order. It runs before the ordinary fields are read.
    ///
    /// List each key that it reads in [`Self::fields`] with [`Field::by_hand`], so that the key is
    /// in the schema.
    fn read_by_hand(&mut self, _table: &mut Table<'_>) -> Result<(), Fault> {
        Ok(())
    }

    /// Transforms any positions in the component into world space. `frame` is the pose of the
    /// entity's parent, or of the included file that defines the entity.
    fn move_into(&mut self, _frame: Pose) {}

    /// Multiplies every [`Unit::Range`] field by the entity's `scale`.
    fn scale(&mut self, scale: f32) {
        for mut field in self.fields() {
            field.scale(scale);
        }
        if let Some(mut field) = self.single_value() {
            field.scale(scale);
        }
    }

    /// Reads all of the component's keys from `table`.
    fn read(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        self.read_by_hand(table)?;
        for mut field in self.fields() {
            field.read(table)?;
        }
        Ok(())
    }

    /// Builds the component from the value of its key. `preset` is the component that the entity's
    /// kind provides, if any.
    ///
    /// `false` gives `None`, which disables the component. `true` enables it, unless it needs a
    /// single value or has a required key.
    fn from_value(preset: Option<Self>, value: Value<'_>) -> Result<Option<Self>, Fault> {
        if value.as_flag() == Some(false) {
            return Ok(None);
        }

        let mut component = preset.unwrap_or_default();
        // A component that is written as one bare value, as in `returns_after = 5`, takes `value`
        // directly.
        if let Some(outcome) = component.single_value().map(|mut field| field.set(value)) {
            outcome?;
        } else if value.as_flag().is_none() || component.fields().iter().any(Field::is_required) {
            // The value must be a table, unless it is `true`, which keeps the defaults. `true` is
            // not enough if a key is required, so it then fails here too.
            value.table(|table| component.read(table))?;
        }
        Ok(Some(component))
    }

    /// Describes the keys of the component's table.
    fn key_schemas() -> Vec<KeySchema> {
        describe(&Self::default().fields())
    }

    /// Describes the values that [`Self::from_value`] accepts: either a boolean, or the component's
    /// settings. The settings are a table called `name`, unless the component is written as one bare
    /// value.
    fn schema(name: &'static str) -> Schema {
        let single_value = Self::default().single_value().map(|field| field.schema().values);
        let table = || TableSchema { name, keys: Self::key_schemas() }.into();
        Schema::Flag.or(single_value.unwrap_or_else(table))
    }
}

/// Describes each spelling of each field's key.
fn describe(fields: &[Field<'_>]) -> Vec<KeySchema> {
    let mut keys = Vec::new();
    for field in fields {
        keys.push(field.schema());
        keys.extend(field.other_spelling_schema());
    }
    keys
}

/// Reads one component of an entity from the `key` of its `table`, and applies the entity's `scale`
/// to it.
///
/// On entry, `slot` holds the component that the entity's kind provides, if any. The key can adjust
/// that component, add one, or remove it with `false`.
pub(crate) fn read_component<T: Tune + Clone>(
    key: &'static str,
    slot: &mut Option<T>,
    scale: f32,
    table: &mut Table<'_>,
) -> Result<(), Fault> {
    let preset = slot.clone();
    table.update(key, slot, |value| T::from_value(preset, value))?;
    if let Some(component) = slot {
        component.scale(scale);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::keys::{Choice, Flag, Required, Text, Whole};

    #[derive(Debug, Clone, Default, PartialEq)]
    struct Door {
        label: String,
        knocks: u32,
        width: f32,
        creaks: bool,
        side: i8,
    }

    impl Tune for Door {
        fn fields(&mut self) -> Vec<Field<'_>> {
            vec![
                Field::new("label", Required(Text), &mut self.label),
                Field::new("knocks", Whole(0..=9), &mut self.knocks),
                Field::new("width", Unit::Range, &mut self.width).help("Between its posts"),
                Field::new("creaks", Flag, &mut self.creaks),
                Field::new("side", Choice(&[("left", -1), ("right", 1)]), &mut self.side),
            ]
        }
    }

    /// Reads `door = value` on an entity whose `scale` is 2.
    fn door(value: &str) -> Result<Option<Door>, String> {
        let mut slot = None;
        let read = |table: &mut Table<'_>| read_component("door", &mut slot, 2.0, table);
        onigokko_document::read_text(&format!("door = {value}"), read)
            .map_err(|fault| fault.to_string())?;
        Ok(slot)
    }

    #[test]
    fn each_type_of_field_is_read_and_only_lengths_are_scaled() {
        let read = door("{ label = 'a', knocks = 3, width = 1.5, creaks = true, side = 'Left' }");
        let expected = Door { label: "a".into(), knocks: 3, width: 3.0, creaks: true, side: -1 };
        assert_eq!(read, Ok(Some(expected)));
        assert_eq!(door("false"), Ok(None));
    }

    #[test]
    fn a_declaration_gives_the_limits_and_the_messages() {
        for (value, message) in [
            ("{ label = 'a', knocks = 10 }", "use a whole number from 0 to 9"),
            ("{ label = 'a', knocks = 1.5 }", "`knocks` must be a whole number"),
            ("{ label = 'a', creaks = 1 }", "`creaks` must be true or false"),
            ("{ label = 'a', side = 'rihgt' }", "did you mean `right`?"),
            ("{ label = 'a', widht = 1 }", "did you mean `width`?"),
            ("{ knocks = 1 }", "`label` is missing"),
            ("true", "`door` must be a table"),
        ] {
            let error = door(value).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn the_same_declaration_gives_the_schema() {
        let [label, knocks, width, _, side] = &Door::key_schemas()[..] else { panic!() };
        assert!(label.is_required && !knocks.is_required);
        assert_eq!((&knocks.values, knocks.default), (&Schema::Whole(0..=9), Some(0.0)));
        assert_eq!(width.help, "Between its posts. In metres, times the entity's `scale`");
        assert_eq!(side.values, Schema::Words(vec!["left", "right"]));
    }
}
