//! Steps, such as `{ grab = "key" }`, and the driver that performs them.
//!
//! The driver only looks at the world, and produces ordinary [`Input`](onigokko_world::Input) with a
//! person's reach and speed. So a run of steps records and replays like any other.
//!
//! `read` parses a step, and `driver` performs a list of them. Each kind of step is a `Task` in
//! `tasks`, which acts through an `Actor`: a `Body` with a head and two hands, and `Legs`. Before a
//! task touches something, `approach` chooses where to stand and how to bring the hand there.

mod actor;
mod approach;
mod body;
mod driver;
mod held_controls;
mod history;
mod joint_state;
mod journey;
mod legs;
mod reaching;
pub(crate) mod read;
mod step;
mod targets;
mod tasks;

pub(crate) use actor::Actor;
pub use driver::{Driver, Turn};
pub(crate) use joint_state::JointState;
pub use step::Step;
pub(crate) use tasks::motion::motion_frame;
