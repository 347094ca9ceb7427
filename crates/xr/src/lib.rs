//! OpenXR: finding a headset, the session's life cycle, its spaces, actions and swapchain.
//!
//! Poses are in the play space, whose origin is on the floor.
#![allow(unsafe_code)]

mod actions;
mod display;
mod error;
mod frame;
mod hands;
mod locate;
mod pose;
mod profiles;
mod runtime;
mod session;
mod space;
mod swapchain;
mod vulkan;

pub use actions::{Controller, Labels, Side};
pub use error::{Error, Result};
pub use frame::{Eye, Frame};
pub use hands::{Joint, Skeleton};
pub use pose::Pose;
pub use runtime::{Loader, Runtime, System};
pub use session::{Depth, Headset, Status, Wants};
