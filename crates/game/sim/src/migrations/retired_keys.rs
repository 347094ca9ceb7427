//! Accepts the scene keys that earlier releases read, and that no longer have an effect.
//!
//! Each one chose between two behaviours, of which one remains. Stored scenes and the scenes inside
//! recordings still name them, and a table refuses any key that its reader does not ask for.

use crate::scene::Table;

/// Accepts the retired keys of the `[night]` table, whatever their values.
pub(crate) fn skip_in_night(table: &mut Table<'_>) {
    table.get("lessons_first");
    table.get("retry_hold");
}

/// Accepts the retired key of a `quiver` table, whatever its value.
pub(crate) fn skip_in_quiver(table: &mut Table<'_>) {
    table.get("belt");
}
