//! The systems that a release is built for.

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    /// That of this machine.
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

    /// As cargo's flag. Nothing on Windows supplies an OpenXR loader.
    pub fn features(self) -> &'static str {
        match self {
            Self::Linux => "--features=",
            Self::Windows => "--features=onigokko/static-loader",
        }
    }
}
