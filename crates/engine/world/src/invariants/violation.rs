//! The ways in which a run can break an invariant.

use std::fmt;

use crate::Id;

/// A broken invariant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Violation {
    /// The entity that broke it.
    pub id: Id,
    /// What the entity did.
    pub fault: Fault,
}

/// The ways to break an invariant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// The entity's pose or velocity is infinite or NaN.
    NotFinite,
    /// The entity moves at this impossible speed, in metres per second.
    Flung(f32),
    /// The entity passed into this fixed solid, which should have blocked it.
    Crossed(Id),
    /// The bodies that nothing was acting on gained this many joules in a tick, and the entity gained
    /// the most.
    GainedEnergy(f32),
    /// The entity has been left alone for a long time, and still moves at this speed, in metres per
    /// second.
    Restless(f32),
}

impl Violation {
    /// Describes the violation in a sentence. `name` says what to call an entity.
    pub fn describe(&self, name: impl Fn(Id) -> String) -> String {
        let deed = match self.fault {
            Fault::NotFinite => "has a pose or a velocity that is not a number".into(),
            Fault::Flung(speed) => format!("was flung at {speed:.0} m/s"),
            Fault::Crossed(solid) => format!("passed into {}, which is fixed", name(solid)),
            Fault::GainedEnergy(joules) => format!("gained {joules:.3} J from nowhere"),
            Fault::Restless(speed) => format!("never comes to rest, and moves at {speed:.3} m/s"),
        };
        format!("{} {deed}", name(self.id))
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.describe(|Id(id)| format!("entity {id}")))
    }
}

impl std::error::Error for Violation {}
