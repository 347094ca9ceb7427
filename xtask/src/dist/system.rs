//! The systems that a release is built for.

use super::arm;

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    /// Linux on this machine's processor.
    Linux,
    /// Linux on 64-bit ARM, built on another processor.
    ArmLinux,
    Windows,
}

impl System {
    pub fn triple(self) -> String {
        match self {
            Self::Linux => format!("{}-unknown-linux-gnu", self.processor()),
            Self::ArmLinux => arm::TRIPLE.into(),
            Self::Windows => "x86_64-pc-windows-gnu".into(),
        }
    }

    /// The processor, as Rust and the archives' names spell it.
    pub fn processor(self) -> &'static str {
        match self {
            Self::Linux => std::env::consts::ARCH,
            Self::ArmLinux => "aarch64",
            Self::Windows => "x86_64",
        }
    }

    /// Cargo's `--features` flag. Windows has no OpenXR loader, so the game has its own there.
    pub fn features(self) -> &'static str {
        match self {
            Self::Linux | Self::ArmLinux => "--features=",
            Self::Windows => "--features=onigokko/static-loader",
        }
    }
}
