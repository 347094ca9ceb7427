//! A safe layer over OpenXR: finding a headset, the session's life cycle, reference spaces,
//! controller actions and swapchains.
//!
//! A program calls [`Headset::connect`] once. In each frame it then calls [`Headset::poll`] and
//! [`Headset::next_frame`], reads [`Frame::eyes`] and [`Frame::controllers`], and ends with
//! [`Frame::draw`] or [`Frame::skip`].
//!
//! All poses are in the play space: the tracked room, with its origin on the floor.
#![warn(missing_docs)]
#![allow(unsafe_code)]

mod actions;
mod controller;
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
mod waiter;

pub use actions::ActionLabels;
pub use controller::{Controller, Joint, Labels, Side, Skeleton};
pub use error::{Error, Result};
pub use frame::{Eye, Frame};
pub use pose::Pose;
pub use runtime::{Loader, Runtime, System};
pub use session::{Headset, Status};
pub use swapchain::{Depth, SessionOptions};
