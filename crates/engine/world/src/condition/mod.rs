//! Conditions on the world: the one vocabulary of a script's `[[expect]]` and a rule's `when`.

mod bounds;
mod check;
mod event;
mod json;
mod read;
mod selector;
mod wanted;
mod when;

pub use bounds::Bounds;
pub use check::{ANGLES, Check, Condition, MATERIAL};
pub use event::{EventCount, EventFilter, PARTIES};
pub use selector::Selector;
pub use wanted::Wanted;
pub use when::When;
