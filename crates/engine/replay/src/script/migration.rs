//! Keeps the tests that earlier releases generated passing.

use super::expect::Expectation;

/// Release 2822715 wrote a count of each of these into every test, whatever its scene had.
const ALWAYS_COUNTED: [&str; 4] = ["contact", "fired", "sounded", "spawned"];

/// Such a test has `count = 0` of `contact` even where nothing is told of any. That is refused in a
/// script that a person wrote, so here it is marked as generated.
pub(super) fn excuse_generated_counts(expectations: &mut [Expectation]) {
    let counts_all_of = |expectation: &Expectation, name: &str| {
        expectation.condition.events.as_ref().is_some_and(|events| {
            let filter = &events.filter;
            filter.name == name && filter.parties.is_empty() && filter.fields.is_empty()
        })
    };
    let is_counted = |name| expectations.iter().any(|expectation| counts_all_of(expectation, name));
    if ALWAYS_COUNTED.into_iter().all(is_counted) {
        for expectation in expectations {
            expectation.may_be_vacuous = counts_all_of(expectation, "contact");
        }
    }
}
