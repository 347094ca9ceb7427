//! Converts a set of lessons between its two forms. The simulation has one bit for each lesson, and
//! files have a list of names.

use onigokko_document::{Fault, Value};

/// Reads a list of names, each of which must be one of `lessons`, and returns their bits.
pub fn read_lessons(names: Value<'_>, lessons: &[&str]) -> Result<u64, Fault> {
    let bits = Vec::from_iter(lessons.iter().enumerate().map(|(bit, &name)| (name, 1 << bit)));
    let mut known = 0;
    for name in names.items() {
        known |= name.choice::<u64>(&bits)?;
    }
    Ok(known)
}

/// The names of the `lessons` whose bits are set in `known`.
pub fn lesson_names(known: u64, lessons: &[&'static str]) -> Vec<&'static str> {
    let is_known = |&(bit, _): &(usize, _)| known & (1 << bit) != 0;
    lessons.iter().enumerate().filter(is_known).map(|(_, &name)| name).collect()
}
