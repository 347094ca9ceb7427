//! The OpenXR session: creating it, and following its state changes.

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
use crate::{ActionLabels, Error, Result, SessionOptions, Side, display, space};

/// What the program should do next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The runtime wants no frames, as when the headset is taken off. The session may run again.
    Idle,
    /// The runtime wants frames.
    Running {
        /// Whether the game has input focus. Without it, the controllers cannot be read.
        focused: bool,
    },
    /// The runtime has asked the game to quit.
    Over,
}

/// An OpenXR session, with its device, actions and swapchains.
pub struct Headset {
    /// Declared first, so that no `xrWaitFrame` is in progress while the other fields are dropped.
    pub(crate) waiter: Waiter,
    pub(crate) swapchains: Swapchains,
    pub(crate) actions: Actions,
    pub(crate) hands: Option<Hands>,
    pub(crate) play_space: xr::Space,
    pub(crate) stream: xr::FrameStream<xr::Vulkan>,
    pub(crate) blend_mode: Blend,
    pub(crate) session: xr::Session<xr::Vulkan>,
    pub(crate) gpu: Gpu,
    pub(crate) options: SessionOptions,
    /// The times at which the runtime's announced recentrings take effect.
    pub(crate) pending_recentrings: Vec<xr::Time>,
    play_space_type: xr::ReferenceSpaceType,
    mask_has_changed: bool,
    events: xr::EventDataBuffer,
    status: Status,
    is_user_present: bool,
    exit_requested: bool,
    system: System,
}

impl Headset {
    /// Finds the loader, the runtime and the headset, and creates a session. `name` is the
    /// application name that the runtime shows.
    pub fn connect(name: &str, labels: &ActionLabels, options: SessionOptions) -> Result<Self> {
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
        let blend_mode = choose_blend_mode(&modes, options.passthrough);
        if options.fastest_refresh {
            display::request_rate(&session, true);
        }
        let (play_space, play_space_type) = space::create(&session)?;

        let tracks_hands = system.enabled.ext_hand_tracking
            && system.instance.supports_hand_tracking(system.id)?;
        // Hand tracking is optional, so a failure to start it is only logged.
        let hands = tracks_hands.then(|| {
            Hands::track(&session)
                .inspect_err(|error| tracing::info!("hands are not tracked: {error}"))
        });

        Ok(Self {
            swapchains: Swapchains::new(&system, &session, &gpu, options)?,
            actions: Actions::attach(&session, system.enabled.clone(), labels)?,
            hands: hands.and_then(|hands| hands.ok()),
            play_space,
            play_space_type,
            stream,
            blend_mode: blend_mode.ok_or(Error::Unsupported("any blend mode"))?,
            session,
            gpu,
            options,
            pending_recentrings: Vec::new(),
            mask_has_changed: true,
            waiter: Waiter::new(waiter),
            events: xr::EventDataBuffer::new(),
            status: Status::Idle,
            is_user_present: true,
            exit_requested: false,
            system,
        })
    }

    /// The options that were requested. The runtime may not support all of them.
    pub fn options(&self) -> SessionOptions {
        self.options
    }

    /// Whether frames are submitted with their depth.
    pub fn submits_depth(&self) -> bool {
        self.swapchains.depth.is_some()
    }

    /// Returns the visibility mask if it is new or has changed since the last call, and otherwise
    /// `None`.
    ///
    /// The mask covers the parts of the image that the lenses hide. For each eye it is a triangle
    /// list on a plane 1 m ahead. The lists are empty if the mask is switched off or unsupported.
    pub fn changed_hidden_areas(&mut self) -> Option<[Vec<Vec2>; 2]> {
        let is_wanted = self.options.visibility_mask && self.system.enabled.khr_visibility_mask;
        if !self.mask_has_changed {
            return None;
        }
        self.mask_has_changed = false;
        Some(if is_wanted { display::hidden_areas(&self.session) } else { Default::default() })
    }

    /// The Vulkan device that the runtime chose.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The format of the colour swapchain images.
    pub fn format(&self) -> vk::Format {
        self.swapchains.color.spec.format
    }

    /// Whether passthrough is on.
    pub fn is_passthrough(&self) -> bool {
        self.blend_mode == Blend::ALPHA_BLEND
    }

    /// Applies every option except `passthrough`, and recreates the swapchains. Drop all views of
    /// the old swapchain images first.
    pub fn set_options(&mut self, options: SessionOptions) -> Result<()> {
        if options.fastest_refresh != self.options.fastest_refresh {
            display::request_rate(&self.session, options.fastest_refresh);
        }
        self.options = options;
        self.mask_has_changed = true;
        self.swapchains = Swapchains::new(&self.system, &self.session, &self.gpu, options)?;
        Ok(())
    }

    /// The names of the headset and the runtime, for a log message.
    pub fn describe(&self) -> Result<String> {
        Ok(format!(
            "{} on {}",
            self.system.name()?,
            self.system.instance.properties()?.runtime_name
        ))
    }

    /// The runtime's headset.
    pub fn system(&self) -> &System {
        &self.system
    }

    /// Whether somebody is wearing the headset, as of the last [`Self::poll`]. It is always true if
    /// the runtime has no presence sensor. A session can keep its input focus while this is false.
    pub fn is_user_present(&self) -> bool {
        self.is_user_present
    }

    /// Handles the runtime's events. Call it before each frame.
    pub fn poll(&mut self) -> Result<Status> {
        while let Some(event) = self.system.instance.poll_event(&mut self.events)? {
            let state = match event {
                xr::Event::SessionStateChanged(change) => change.state(),
                xr::Event::InstanceLossPending(_) => State::LOSS_PENDING,
                xr::Event::ReferenceSpaceChangePending(change) => {
                    if change.reference_space_type() == self.play_space_type {
                        self.pending_recentrings.push(change.change_time());
                    }
                    continue;
                }
                xr::Event::VisibilityMaskChangedKHR(_) => {
                    self.mask_has_changed = true;
                    continue;
                }
                xr::Event::UserPresenceChangedEXT(change) => {
                    self.is_user_present = change.is_user_present();
                    tracing::debug!("the headset is worn: {}", self.is_user_present);
                    continue;
                }
                _ => continue,
            };
            tracing::debug!("the session is {state:?}");
            self.status = self.enter_state(state)?;
        }
        Ok(self.status)
    }

    /// Makes the calls that OpenXR requires on entering `state`, and returns the new status.
    fn enter_state(&mut self, state: State) -> Result<Status> {
        match state {
            State::READY => {
                self.session.begin(STEREO)?;
                Ok(Status::Running { focused: false })
            }
            State::SYNCHRONIZED | State::VISIBLE | State::FOCUSED => {
                Ok(Status::Running { focused: state == State::FOCUSED })
            }
            State::STOPPING => {
                // The background thread may already have called `xrWaitFrame`. If so, finish that
                // frame before ending the session.
                if self.waiter.is_waiting_in_background() {
                    self.next_frame()?.skip()?;
                }
                self.session.end()?;
                // Taking the headset off also stops the session, and READY can follow later.
                Ok(if self.exit_requested { Status::Over } else { Status::Idle })
            }
            State::EXITING => Ok(Status::Over),
            State::LOSS_PENDING => Err(Error::Lost),
            _ => Ok(self.status),
        }
    }

    /// Asks the runtime to end the session. Keep polling and running frames until [`Status::Over`].
    pub fn request_exit(&mut self) -> Result<()> {
        if !self.exit_requested {
            self.exit_requested = true;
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

/// Prefers alpha blending for passthrough, then opaque, then whatever the runtime lists first.
fn choose_blend_mode(offered: &[Blend], passthrough: bool) -> Option<Blend> {
    if passthrough && offered.contains(&Blend::ALPHA_BLEND) {
        Some(Blend::ALPHA_BLEND)
    } else if offered.contains(&Blend::OPAQUE) {
        Some(Blend::OPAQUE)
    } else {
        offered.first().copied()
    }
}
