//! The steps and expectations of a generated test, each with other ways of writing it.

use onigokko_world::Id;

/// One line of a generated test.
#[derive(Clone)]
pub struct Entry {
    /// The tick of the run at which the deed began, or the outcome was seen.
    pub tick: u64,
    pub role: Role,
    /// The entries of the line's table. If it is empty, the line is left out.
    pub text: String,
    /// Other texts to try in turn, if this line fails.
    pub fallbacks: Vec<String>,
    /// Whether the line may be left out if it fails in every form.
    pub is_optional: bool,
    /// Steps to put before this line, if it or a later one fails for want of them.
    pub preparations: Vec<String>,
    /// Other texts to try in turn, if this line passes but what should come of it does not.
    pub variations: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub enum Role {
    /// A step that takes this entity.
    Take(Id),
    /// A step that carries the held `object` into `zone`, and keeps hold of it.
    Bring { object: Id, zone: Id },
    /// A step that lets go of `object`. `at` is the socket, zone or surface where it ends up.
    Leave { object: Id, at: Option<Id> },
    /// Any other step that does something.
    Act,
    /// A step that checks the result of the step before it.
    Confirm,
    /// A step that waits for an outcome.
    Await { guard: Option<Guard> },
    /// A step that checks that an outcome has not come yet.
    Guard,
    /// An entry of the script's `expect` list.
    Final,
}

/// The check that an outcome does not come before its cause.
#[derive(Clone, PartialEq)]
pub struct Guard {
    pub text: String,
    /// The cause is the last deed that began by this tick.
    pub caused_by: u64,
}

impl Role {
    pub fn acts(&self) -> bool {
        !matches!(self, Self::Confirm | Self::Guard | Self::Await { .. } | Self::Final)
    }
}

impl Entry {
    /// A line that the test cannot do without.
    pub fn required(tick: u64, role: Role, text: String) -> Self {
        Self {
            tick,
            role,
            text,
            fallbacks: Vec::new(),
            is_optional: false,
            preparations: Vec::new(),
            variations: Vec::new(),
        }
    }

    /// A line that may be incidental, and so is left out if it fails.
    pub fn optional(tick: u64, role: Role, text: String) -> Self {
        Self { is_optional: true, ..Self::required(tick, role, text) }
    }

    /// Adds another way of writing the line.
    pub fn or(mut self, text: String) -> Self {
        if text != self.text {
            self.fallbacks.push(text);
        }
        self
    }
}

pub struct Draft {
    /// The tick at which the described game began.
    pub first_tick: u64,
    /// The entries, in the order in which they were recognised.
    entries: Vec<Entry>,
    /// The tick of each firing of any rule.
    rule_ticks: Vec<u64>,
    /// The entities that the player has struck, or has put in a zone.
    pub moved: Vec<Id>,
}

impl Draft {
    pub fn new(first_tick: u64) -> Self {
        Self { first_tick, entries: Vec::new(), rule_ticks: Vec::new(), moved: Vec::new() }
    }

    pub fn add(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub fn note_rule(&mut self, tick: u64) {
        self.rule_ticks.push(tick);
    }

    /// Whether any rule has fired after `tick`.
    pub fn has_rule_fired_since(&self, tick: u64) -> bool {
        self.rule_ticks.last().is_some_and(|&last| last > tick)
    }

    pub fn has_an_action(&self) -> bool {
        self.entries.iter().any(|entry| entry.role.acts())
    }

    /// The tick at which the latest deed began.
    pub fn last_action_tick(&self) -> u64 {
        let actions = self.entries.iter().filter(|entry| entry.role.acts());
        actions.map(|entry| entry.tick).max().unwrap_or(self.first_tick)
    }

    /// Puts the entries in order, and removes the steps that change nothing.
    pub fn into_entries(mut self) -> Vec<Entry> {
        // An outcome follows a deed of the same tick. The sort is stable.
        self.entries.sort_by_key(|entry| {
            let is_an_outcome = matches!(entry.role, Role::Await { .. });
            (entry.role == Role::Final, entry.tick, is_an_outcome)
        });
        let mut tidy: Vec<Entry> = Vec::new();
        for entry in self.entries {
            append(&mut tidy, entry);
        }
        with_guards(tidy)
    }
}

/// Appends `entry` to `entries`, merging it with what it makes needless.
fn append(entries: &mut Vec<Entry>, entry: Entry) {
    let last_action = entries.iter().rposition(|earlier| earlier.role.acts());
    match (&entry.role, entries.as_slice()) {
        // The object was dropped and taken again, with nothing in between. It was only fumbled.
        (&Role::Take(id), [.., taken, left])
            if matches!(taken.role, Role::Take(object) if object == id)
                && matches!(left.role, Role::Leave { object, .. } if object == id)
                && left.is_optional =>
        {
            entries.pop();
        }
        // An object that is brought to a zone and left there has simply been placed.
        (&Role::Leave { object, at: Some(zone) }, _)
            if let Some(index) = last_action
                .filter(|&index| entries[index].role == Role::Bring { object, zone }) =>
        {
            entries[index] = Entry { tick: entries[index].tick, is_optional: false, ..entry };
        }
        // A hand that shakes on the edge of a zone enters it many times.
        (Role::Bring { .. }, _)
            if last_action.is_some_and(|index| entries[index].role == entry.role) => {}
        _ => entries.push(entry),
    }
}

/// Inserts each outcome's guard before the deed that led to that outcome. That pins the order of the
/// outcomes, and catches one that comes too soon.
fn with_guards(entries: Vec<Entry>) -> Vec<Entry> {
    let mut guarded: Vec<Entry> = Vec::new();
    for entry in entries {
        if let Role::Await { guard: Some(guard) } = &entry.role
            && let Some(cause) = guarded
                .iter()
                .rposition(|earlier| earlier.role.acts() && earlier.tick <= guard.caused_by)
        {
            guarded.insert(
                cause,
                Entry::optional(guarded[cause].tick, Role::Guard, guard.text.clone()),
            );
        }
        guarded.push(entry);
    }
    guarded
}
