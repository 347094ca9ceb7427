//! The session's life cycle.

use std::time::Duration;

use glam::Vec2;
use onigokko_gpu::Gpu;
use onigokko_gpu::vk::{self, Handle};
use openxr::{self as xr, EnvironmentBlendMode as Blend, SessionState as State, sys};

use crate::actions::Actions;
use crate::hands::Hands;
use crate::runtime::{Loader, STEREO, System};
use crate::swapchain::Swapchains;
use crate::waiter::Waiter;
use crate::{Error, Result, SessionOptions, Side, display, space};

/// What the program should do next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Nothing is shown, as when the headset is off the head. It may run again.
    Idle,
    /// Frames are wanted. Without focus there is no input.
    Running {
        /// The game has the controllers.
        focused: bool,
    },
    /// The runtime has asked the game to quit.
    Over,
}

/// An OpenXR session, with its device, actions and swapchains.
pub struct Headset {
    /// First, so that no call is under way as the rest are dropped.
    pub(crate) waiter: Waiter,
    pub(crate) swapchains: Swapchains,
    pub(crate) actions: Actions,
    pub(crate) hands: Option<Hands>,
    pub(crate) play_space: xr::Space,
    pub(crate) stream: xr::FrameStream<xr::Vulkan>,
    pub(crate) blend_mode: Blend,
    pub(crate) session: xr::Session<xr::Vulkan>,
    pub(crate) gpu: Gpu,
    pub(crate) wants: SessionOptions,
    /// When each recentring that the runtime has announced takes effect.
    pub(crate) recentrings: Vec<xr::Time>,
    play_space_type: xr::ReferenceSpaceType,
    mask_is_new: bool,
    events: xr::EventDataBuffer,
    status: Status,
    exit_requested: bool,
    system: System,
}

impl Headset {
    /// Takes every step from the loader to a session. `name` is what the runtime calls the program.
    pub fn connect(name: &str, wants: SessionOptions) -> Result<Self> {
        let system = Loader::find()?.runtime(name)?.headset()?;
        let gpu = system.create_gpu()?;
        let (instance, physical, device, queue_family_index) = gpu.raw_handles();
        let info = xr::vulkan::SessionCreateInfo {
            instance: instance.as_raw() as _,
            physical_device: physical.as_raw() as _,
            device: device.as_raw() as _,
            queue_family_index,
            queue_index: 0,
        };
        // SAFETY: the handles were made through this runtime, and the guard keeps them alive for as
        // long as the session.
        let (session, waiter, stream) = unsafe {
            system.instance.create_session_with_guard(system.id, &info, Box::new(gpu.clone()))
        }?;

        let modes = system.instance.enumerate_environment_blend_modes(system.id, STEREO)?;
        let wanted =
            [Blend::ALPHA_BLEND, Blend::OPAQUE].into_iter().skip(usize::from(!wants.passthrough));
        let blend_mode = wanted.chain(modes.first().copied()).find(|mode| modes.contains(mode));
        if wants.fastest_refresh {
            display::request_rate(&session, true);
        }
        let (play_space, play_space_type) = space::create(&session)?;
        let tracks_hands = system.enabled.ext_hand_tracking
            && system.instance.supports_hand_tracking(system.id)?;
        let hands = tracks_hands.then(|| {
            Hands::track(&session)
                .inspect_err(|error| tracing::info!("hands are not tracked: {error}"))
        });
        Ok(Self {
            swapchains: Swapchains::new(&system, &session, &gpu, wants)?,
            actions: Actions::attach(&session, system.enabled.clone())?,
            hands: hands.and_then(|hands| hands.ok()),
            play_space,
            play_space_type,
            stream,
            blend_mode: blend_mode.ok_or(Error::Unsupported("any blend mode"))?,
            session,
            gpu,
            wants,
            recentrings: Vec::new(),
            mask_is_new: true,
            waiter: Waiter::new(waiter),
            events: xr::EventDataBuffer::new(),
            status: Status::Idle,
            exit_requested: false,
            system,
        })
    }

    /// What it was asked for.
    pub fn wants(&self) -> SessionOptions {
        self.wants
    }

    /// Whether frames are submitted with their depth.
    pub fn takes_depth(&self) -> bool {
        self.swapchains.depth.is_some()
    }

    /// What the lenses hide, the first time and whenever it has changed: for each eye, the corners of
    /// triangles on a plane 1 m ahead.
    pub fn new_hidden_areas(&mut self) -> Option<[Vec<Vec2>; 2]> {
        let is_wanted = self.wants.visibility_mask && self.system.enabled.khr_visibility_mask;
        std::mem::take(&mut self.mask_is_new).then(|| {
            if is_wanted { display::hidden_areas(&self.session) } else { Default::default() }
        })
    }

    /// The device that the runtime chose.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Of the colour images.
    pub fn format(&self) -> vk::Format {
        self.swapchains.color.spec.format
    }

    /// Whether passthrough is on.
    pub fn is_passthrough(&self) -> bool {
        self.blend_mode == Blend::ALPHA_BLEND
    }

    /// Takes all of `wants` but `passthrough`. Nothing may still hold a view of the old images.
    pub fn change(&mut self, wants: SessionOptions) -> Result<()> {
        if wants.fastest_refresh != self.wants.fastest_refresh {
            display::request_rate(&self.session, wants.fastest_refresh);
        }
        (self.wants, self.mask_is_new) = (wants, true);
        self.swapchains = Swapchains::new(&self.system, &self.session, &self.gpu, wants)?;
        Ok(())
    }

    /// The headset's name and the runtime's.
    pub fn describe(&self) -> Result<String> {
        Ok(format!(
            "{} on {}",
            self.system.name()?,
            self.system.instance.properties()?.runtime_name
        ))
    }

    /// Handles the runtime's events. Call it before each frame.
    pub fn poll(&mut self) -> Result<Status> {
        while let Some(event) = self.system.instance.poll_event(&mut self.events)? {
            let state = match event {
                xr::Event::SessionStateChanged(change) => change.state(),
                xr::Event::InstanceLossPending(_) => State::LOSS_PENDING,
                xr::Event::ReferenceSpaceChangePending(change) => {
                    if change.reference_space_type() == self.play_space_type {
                        self.recentrings.push(change.change_time());
                    }
                    continue;
                }
                xr::Event::VisibilityMaskChangedKHR(_) => {
                    self.mask_is_new = true;
                    continue;
                }
                _ => continue,
            };
            tracing::debug!("the session is {state:?}");
            self.status = match state {
                State::READY => {
                    self.session.begin(STEREO).map(|_| Status::Running { focused: false })?
                }
                State::SYNCHRONIZED | State::VISIBLE | State::FOCUSED => {
                    Status::Running { focused: state == State::FOCUSED }
                }
                // Taking the headset off stops the session too, and READY can follow.
                State::STOPPING => {
                    if self.waiter.has_asked() {
                        self.next_frame()?.skip()?;
                    }
                    self.session.end()?;
                    if self.exit_requested { Status::Over } else { Status::Idle }
                }
                State::EXITING => Status::Over,
                State::LOSS_PENDING => return Err(Error::Lost),
                _ => self.status,
            };
        }
        Ok(self.status)
    }

    /// Asks the runtime to wind the session down. Keep the loop going until [`Status::Over`].
    pub fn request_exit(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.exit_requested, true) {
            match self.session.request_exit() {
                Err(sys::Result::ERROR_SESSION_NOT_RUNNING) => self.status = Status::Over,
                requested => requested?,
            }
        }
        Ok(())
    }

    /// Vibrates a controller, with `strength` from 0 to 1.
    pub fn pulse(&self, side: Side, strength: f32, length: Duration) -> Result<()> {
        self.actions.pulse(side, strength, length)
    }
}
