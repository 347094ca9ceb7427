//! The errors of this crate.

use openxr::sys;

/// The outcome of a call to OpenXR.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a headset could not be found or used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The OpenXR library is not installed.
    #[error("the OpenXR loader is not installed")]
    NoLoader,
    /// No runtime is registered as the active one.
    #[error("no OpenXR runtime is active")]
    NoRuntime,
    /// The runtime's service is not running.
    #[error("no OpenXR runtime is running, though one is active")]
    RuntimeStopped,
    /// The runtime runs, but has no headset.
    #[error("the OpenXR runtime has no headset")]
    NoHeadset,
    /// The runtime lacks the named feature.
    #[error("the OpenXR runtime does not offer {0}")]
    Unsupported(&'static str),
    /// The session or the runtime was lost. Connecting again may work.
    #[error("the OpenXR runtime has stopped or lost the headset")]
    Lost,
    /// The runtime rejected a display time. This affects only one call, so the next frame may work.
    #[error("the OpenXR runtime refused the frame's time")]
    TimeInvalid,
    /// Any other call failed.
    #[error("an OpenXR call failed: {0}")]
    Call(sys::Result),
    /// Vulkan failed.
    #[error(transparent)]
    Gpu(#[from] onigokko_gpu::Error),
}

impl From<sys::Result> for Error {
    /// Gives the result codes that callers handle specially their own variants.
    fn from(result: sys::Result) -> Self {
        match result {
            sys::Result::ERROR_INSTANCE_LOST | sys::Result::ERROR_SESSION_LOST => Self::Lost,
            sys::Result::ERROR_FORM_FACTOR_UNAVAILABLE
            | sys::Result::ERROR_FORM_FACTOR_UNSUPPORTED => Self::NoHeadset,
            sys::Result::ERROR_TIME_INVALID => Self::TimeInvalid,
            other => Self::Call(other),
        }
    }
}
