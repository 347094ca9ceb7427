//! Lets a Linux program start on a machine that has no ALSA or udev, such as a GPU server.
//!
//! The crates for sound and gamepads (cpal and gilrs) link to those two libraries, and have no option
//! to open them at run time. So this crate defines the C functions that they call, and the linker
//! then leaves the libraries out. Each function is a *trampoline*, which jumps to the real function
//! once [`open`] has found it. Until then it reports failure, so the program sees no devices.
//!
//! Only a program's `main` should use this crate. It affects all the code that is linked with it.
#![warn(missing_docs)]
#![allow(unsafe_code)]

std::cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod alsa;
        mod trampoline;
        mod udev;

        /// Opens ALSA and udev, if they are installed. Call it at the start of `main`.
        pub fn open() {
            trampoline::connect("libasound.so.2", alsa::TRAMPOLINES);
            trampoline::connect("libudev.so.1", udev::TRAMPOLINES);
        }
    }
    _ => {
        /// Does nothing, because this platform has no trampolines. It links its libraries as usual.
        pub fn open() {}
    }
}
