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

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "entity {} ", self.id.0)?;
        match self.fault {
            Fault::NotFinite => write!(out, "has a pose or a velocity that is not a number"),
            Fault::Flung(speed) => write!(out, "was flung at {speed:.0} m/s"),
            Fault::Crossed(solid) => write!(out, "passed into the fixed entity {}", solid.0),
            Fault::GainedEnergy(joules) => write!(out, "gained {joules:.3} J from nowhere"),
            Fault::Restless(speed) => {
                write!(out, "never comes to rest, and moves at {speed:.3} m/s")
            }
        }
    }
}

impl std::error::Error for Violation {}
