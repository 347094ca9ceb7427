//! The session's life cycle.

use std::time::Duration;

use onigokko_gpu::Gpu;
use onigokko_gpu::vk::{self, Handle};
use openxr::{self as xr, SessionState as State, sys};

use crate::actions::Actions;
use crate::runtime::{Runtime, STEREO};
use crate::swapchain::Swapchain;
use crate::{Error, Frame, Result, Side, space};

/// What the program should do next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Nothing is shown, as when the headset is off the head. It may run again.
    Idle,
    /// Frames are wanted. Without focus there is no input.
    Running {
        focused: bool,
    },
    Over,
}

pub struct Headset {
    pub(crate) swapchain: Swapchain,
    pub(crate) actions: Actions,
    pub(crate) play_space: xr::Space,
    pub(crate) stream: xr::FrameStream<xr::Vulkan>,
    pub(crate) blend_mode: xr::EnvironmentBlendMode,
    pub(crate) session: xr::Session<xr::Vulkan>,
    pub(crate) gpu: Gpu,
    waiter: xr::FrameWaiter,
    events: xr::EventDataBuffer,
    status: Status,
    exit_requested: bool,
    runtime: Runtime,
}

impl Headset {
    pub fn connect() -> Result<Self> {
        let runtime = Runtime::find()?;
        let gpu = runtime.create_gpu()?;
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
            runtime.instance.create_session_with_guard(runtime.system, &info, Box::new(gpu.clone()))
        }?;

        let modes = runtime.instance.enumerate_environment_blend_modes(runtime.system, STEREO)?;
        let opaque = modes.iter().find(|&&mode| mode == xr::EnvironmentBlendMode::OPAQUE);
        Ok(Self {
            swapchain: Swapchain::new(&runtime, &session, &gpu)?,
            actions: Actions::attach(&session)?,
            play_space: space::create(&session)?,
            stream,
            blend_mode: *opaque.or(modes.first()).ok_or(Error::Unsupported("any blend mode"))?,
            session,
            gpu,
            waiter,
            events: xr::EventDataBuffer::new(),
            status: Status::Idle,
            exit_requested: false,
            runtime,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn format(&self) -> vk::Format {
        self.swapchain.format
    }

    /// The headset's name and the runtime's.
    pub fn describe(&self) -> Result<String> {
        let Runtime { instance, system } = &self.runtime;
        Ok(format!(
            "{} on {}",
            instance.system_properties(*system)?.system_name,
            instance.properties()?.runtime_name
        ))
    }

    /// Handles the runtime's events. Call it before each frame.
    pub fn poll(&mut self) -> Result<Status> {
        while let Some(event) = self.runtime.instance.poll_event(&mut self.events)? {
            let state = match event {
                xr::Event::SessionStateChanged(change) => change.state(),
                xr::Event::InstanceLossPending(_) => State::LOSS_PENDING,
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
                State::STOPPING => self
                    .session
                    .end()
                    .map(|_| if self.exit_requested { Status::Over } else { Status::Idle })?,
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

    /// Waits until the runtime wants a frame, and begins it. Only while [`Status::Running`].
    pub fn next_frame(&mut self) -> Result<Frame<'_>> {
        let state = self.waiter.wait()?;
        self.gpu.with_queue(|| self.stream.begin())?;
        Ok(Frame::new(self, state))
    }

    /// Vibrates a controller, with `strength` from 0 to 1.
    pub fn pulse(&self, side: Side, strength: f32, length: Duration) -> Result<()> {
        self.actions.pulse(side, strength, length)
    }
}
