use openxr::sys;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the OpenXR loader is not installed")]
    NoLoader,
    #[error("no OpenXR runtime is active")]
    NoRuntime,
    #[error("no OpenXR runtime is running, though one is active")]
    RuntimeStopped,
    #[error("the OpenXR runtime has no headset")]
    NoHeadset,
    #[error("the OpenXR runtime does not offer {0}")]
    Unsupported(&'static str),
    #[error("the OpenXR runtime has stopped or lost the headset")]
    Lost,
    /// It concerns one call, so the next frame may well be fine.
    #[error("the OpenXR runtime refused the frame's time")]
    TimeInvalid,
    #[error("an OpenXR call failed: {0}")]
    Call(sys::Result),
    #[error(transparent)]
    Gpu(#[from] onigokko_gpu::Error),
}

impl From<sys::Result> for Error {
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
