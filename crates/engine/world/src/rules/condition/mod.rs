//! Conditions on the world. A script's `[[expect]]` and a rule's `when` share this vocabulary.

mod bounds;
mod check;
mod event;
mod filter_index;
mod impossible;
mod json;
mod keys;
mod migration;
mod pattern;
mod read;
mod selector;
mod unsuitable;
mod when;

pub use bounds::Bounds;
pub(crate) use check::Check;
pub use check::Condition;
pub use event::{EventCount, EventFilter, PastEvent};
pub use filter_index::FilterIndex;
pub use impossible::ConditionError;
pub use keys::condition_keys;
pub(crate) use keys::status_table;
pub use pattern::Pattern;
pub use selector::Selector;
pub use when::When;
