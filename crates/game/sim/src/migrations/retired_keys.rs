//! Declares the scene keys that earlier releases read, and that no longer have an effect.
//!
//! Each one chose between two behaviours, of which one remains. Stored scenes and the scenes inside
//! recordings still name them, and a table refuses any key that its reader does not ask for.
//! Each is listed with `Field::by_hand` and never read, so any value is accepted.

use crate::scene::keys::{Flag, Key, Unit};

/// A key of `[night]`.
pub(crate) const LESSONS_FIRST: Key<bool> = Key::new(
    "lessons_first",
    &Flag,
    "Ignored: an attack always waits until its lesson has been shown",
);
/// A key of `[night]`.
pub(crate) const RETRY_HOLD: Key<f32> = Key::new(
    "retry_hold",
    &Unit::Seconds,
    "Ignored: `throw` must always be held for 1 s to leave the result",
);
/// A key of `quiver`.
pub(crate) const BELT: Key<bool> =
    Key::new("belt", &Flag, "Ignored: the player always picks the nature to throw");
