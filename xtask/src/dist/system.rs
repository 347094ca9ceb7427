//! The systems that a release is built for.

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    /// Linux on this machine's processor.
    Linux,
    Windows,
}

impl System {
    pub fn triple(self) -> String {
        match self {
            Self::Linux => format!("{}-unknown-linux-gnu", std::env::consts::ARCH),
            Self::Windows => "x86_64-pc-windows-gnu".into(),
        }
    }

    /// Cargo's `--features` flag. Windows has no OpenXR loader, so the game has its own there.
    pub fn features(self) -> &'static str {
        match self {
            Self::Linux => "--features=",
            Self::Windows => "--features=onigokko/static-loader",
        }
    }
}
