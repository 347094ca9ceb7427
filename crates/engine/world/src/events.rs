//! What happened in a tick, for rules, traces, effects, sound and haptics.

use std::any::{Any, TypeId, type_name};
use std::fmt::{self, Debug};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Any small struct with named fields, once it is [registered](crate::Registry::event).
///
/// A trace writes its fields, and expectations and rules can check each. Those called `id`, `by` and
/// `other` are entities, which they can name.
pub trait Event: Copy + Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<E: Copy + Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Event for E {}

trait Fields: Any + Debug + erased_serde::Serialize {}

impl<E: Event> Fields for E {}

erased_serde::serialize_trait_object!(Fields);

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
    pub fn new<E: Event>(name: &'static str) -> Self {
        Self { id: TypeId::of::<E>(), name, rows: Box::new(Vec::<E>::new()) }
    }
}

/// One tick's events, in the order that they happened.
pub struct Events {
    columns: Vec<Column>,
    /// A column and a row for each.
    order: Vec<[usize; 2]>,
}

/// An event of any type. It serialises as a trace writes it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct AnyEvent<'a> {
    /// The name that its type was registered under.
    #[serde(rename = "type")]
    pub name: &'static str,
    #[serde(flatten)]
    fields: &'a dyn Fields,
}

impl AnyEvent<'_> {
    /// The event, if it is an `E`.
    pub fn get<E: Event>(self) -> Option<E> {
        (self.fields as &dyn Any).downcast_ref().copied()
    }
}

impl Events {
    pub(crate) fn new(columns: Vec<Column>) -> Self {
        Self { columns, order: Vec::new() }
    }

    /// Reports an event.
    ///
    /// # Panics
    /// If its type is not registered.
    #[track_caller]
    pub fn push<E: Event>(&mut self, event: E) {
        let Some(column) = self.column::<E>() else {
            panic!("the event {} is not registered; add it in `Game::register`", type_name::<E>());
        };
        if let Some(rows) =
            (&mut *self.columns[column].rows as &mut dyn Any).downcast_mut::<Vec<E>>()
        {
            self.order.push([column, rows.len()]);
            rows.push(event);
        }
    }

    /// Those of one type, as in `for Jumped { id } in events.of()`.
    pub fn of<E: Event>(&self) -> impl ExactSizeIterator<Item = E> {
        let column = if self.is_empty() { None } else { self.column::<E>() };
        let rows = column.and_then(|it| (&*self.columns[it].rows as &dyn Any).downcast_ref());
        rows.map_or(&[][..], Vec::<E>::as_slice).iter().copied()
    }

    /// Whether there is any `E`.
    pub fn any<E: Event>(&self) -> bool {
        self.of::<E>().len() > 0
    }

    /// Whether this very event has happened.
    pub fn contains<E: Event + PartialEq>(&self, event: &E) -> bool {
        self.of::<E>().any(|it| it == *event)
    }

    /// The one at `index` among those of all types.
    pub fn get(&self, index: usize) -> Option<AnyEvent<'_>> {
        let &[column, row] = self.order.get(index)?;
        let Column { name, rows, .. } = &self.columns[column];
        Some(AnyEvent { name, fields: rows.row(row) })
    }

    /// Those of all types.
    pub fn iter(&self) -> impl Iterator<Item = AnyEvent<'_>> {
        (0..).map_while(|index| self.get(index))
    }

    /// Whether nothing has happened.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.order.drain(..).for_each(|[column, _]| self.columns[column].rows.clear());
    }

    fn column<E: Event>(&self) -> Option<usize> {
        self.columns.iter().position(|column| column.id == TypeId::of::<E>())
    }
}

impl<E: Event> Extend<E> for Events {
    fn extend<I: IntoIterator<Item = E>>(&mut self, events: I) {
        events.into_iter().for_each(|event| self.push(event));
    }
}

impl Debug for Events {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.iter().map(|event| event.fields)).finish()
    }
}
