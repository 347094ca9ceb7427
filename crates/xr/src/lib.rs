//! OpenXR: finding a headset, the session's life cycle, its spaces, actions and swapchain.
//!
//! Poses are in the play space, whose origin is on the floor.
#![allow(unsafe_code)]

mod actions;
mod error;
mod frame;
mod locate;
mod pose;
mod profiles;
mod runtime;
mod session;
mod space;
mod swapchain;

pub use actions::{Controller, Side};
pub use error::{Error, Result};
pub use frame::{Eye, Frame};
pub use pose::Pose;
pub use session::{Headset, Status};
