//! The events of one tick. Scene rules, traces, effects, sound and haptics read them.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// An event: any small struct with named fields that has been [registered](crate::Registry::event).
///
/// Traces record each field, and script expectations and scene rules can test each one. Fields
/// called `id`, `by` or `other` must hold entities, which expectations and rules can refer to by
/// name.
pub trait Event: Copy + Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<E: Copy + Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Event for E {}

/// A type-erased event.
trait Fields: Any + Debug + erased_serde::Serialize {}

impl<E: Event> Fields for E {}

erased_serde::serialize_trait_object!(Fields);

/// A type-erased `Vec` of events.
trait Rows: Any + Send + Sync {
    fn row(&self, index: usize) -> &dyn Fields;
    fn clear(&mut self);
}

impl<E: Event> Rows for Vec<E> {
    fn row(&self, index: usize) -> &dyn Fields {
        &self[index]
    }

    fn clear(&mut self) {
        Vec::clear(self);
    }
}

/// The events of one type.
pub(crate) struct Column {
    id: TypeId,
    name: &'static str,
    rows: Box<dyn Rows>,
}

impl Column {
    /// Creates the empty column for the event type that is registered as `name`.
    pub fn new<E: Event>(name: &'static str) -> Self {
        Self { id: TypeId::of::<E>(), name, rows: Box::new(Vec::<E>::new()) }
    }
}

/// One tick's events, in the order that they happened.
pub struct Events {
    columns: Vec<Column>,
    /// Where each event is stored, oldest first.
    order: Vec<Location>,
}

/// The place of one event: the index of its type's column, and its index within that column.
#[derive(Clone, Copy)]
struct Location {
    column: usize,
    row: usize,
}

/// A reference to an event of any type. It serialises in the trace format.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct AnyEvent<'a> {
    /// The name that the event's type was registered under.
    #[serde(rename = "type")]
    pub name: &'static str,
    #[serde(flatten)]
    fields: &'a dyn Fields,
}

impl AnyEvent<'_> {
    /// Returns the event if it is an `E`.
    pub fn get<E: Event>(self) -> Option<E> {
        (self.fields as &dyn Any).downcast_ref().copied()
    }
}

impl Events {
    /// Creates an empty list of events. `columns` has one column for each registered event type.
    pub(crate) fn new(columns: Vec<Column>) -> Self {
        Self { columns, order: Vec::new() }
    }

    /// Sends an event.
    ///
    /// # Panics
    /// If the event's type is not registered.
    #[track_caller]
    pub fn push<E: Event>(&mut self, event: E) {
        let Some(column) = self.column::<E>() else {
            panic!("the event {} is not registered; add it in `Game::register`", type_name::<E>());
        };

        // Each event type is stored in a type-erased `Vec` of its own. `order` records the sequence
        // across all types.
        let rows: &mut dyn Any = &mut *self.columns[column].rows;
        if let Some(rows) = rows.downcast_mut::<Vec<E>>() {
            self.order.push(Location { column, row: rows.len() });
            rows.push(event);
        }
    }

    /// Iterates over the events of one type, as in `for Jumped { id } in events.of()`.
    pub fn of<E: Event>(&self) -> impl ExactSizeIterator<Item = E> {
        // Most ticks have no events, so skip the search for the column.
        let column = if self.is_empty() { None } else { self.column::<E>() };
        let rows = column.and_then(|column| {
            let rows: &dyn Any = &*self.columns[column].rows;
            rows.downcast_ref::<Vec<E>>()
        });
        rows.map_or(&[][..], Vec::as_slice).iter().copied()
    }

    /// Returns whether there is any event of type `E`.
    pub fn any<E: Event>(&self) -> bool {
        self.of::<E>().len() > 0
    }

    /// Returns whether an event equal to `event` has happened.
    pub fn contains<E: Event + PartialEq>(&self, event: &E) -> bool {
        self.of::<E>().any(|other| other == *event)
    }

    /// Returns the event at `index`, counting events of all types in the order that they happened.
    pub fn get(&self, index: usize) -> Option<AnyEvent<'_>> {
        let &Location { column, row } = self.order.get(index)?;
        let Column { name, rows, .. } = &self.columns[column];
        Some(AnyEvent { name, fields: rows.row(row) })
    }

    /// Iterates over the events of all types, in the order that they happened.
    pub fn iter(&self) -> impl Iterator<Item = AnyEvent<'_>> {
        (0..).map_while(|index| self.get(index))
    }

    /// Returns whether there are no events.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Removes every event. Only the columns that hold events are visited, and they keep their
    /// memory.
    pub(crate) fn clear(&mut self) {
        for location in self.order.drain(..) {
            self.columns[location.column].rows.clear();
        }
    }

    /// The index in `columns` of the events of type `E`, or `None` if that type is not registered.
    fn column<E: Event>(&self) -> Option<usize> {
        self.columns.iter().position(|column| column.id == TypeId::of::<E>())
    }
}

impl<E: Event> Extend<E> for Events {
    fn extend<I: IntoIterator<Item = E>>(&mut self, events: I) {
        for event in events {
            self.push(event);
        }
    }
}

impl Debug for Events {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.iter().map(|event| event.fields)).finish()
    }
}
