//! What the project needs from the system, by its name in each family of distributions.

#[derive(Clone, Copy)]
pub struct Package {
    pub apt: &'static str,
    pub dnf: &'static str,
    pub pacman: &'static str,
}

const fn package(apt: &'static str, dnf: &'static str, pacman: &'static str) -> Package {
    Package { apt, dnf, pacman }
}

/// To link the game, and to run it. All that follow libudev are opened at run time, so no build
/// would miss them.
pub const GAME: &[Package] = &[
    package("gcc", "gcc", "gcc"),
    package("libc6-dev", "glibc-devel", "glibc"),
    package("pkg-config", "pkgconf-pkg-config", "pkgconf"),
    package("libasound2-dev", "alsa-lib-devel", "alsa-lib"),
    package("libudev-dev", "systemd-devel", "systemd-libs"),
    package("libvulkan1", "vulkan-loader", "vulkan-icd-loader"),
    package("mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast"),
    package("libopenxr-loader1", "openxr-libs", "openxr"),
    package("libwayland-client0", "libwayland-client", "wayland"),
    package("libx11-xcb1", "libX11-xcb", "libx11"),
    package("libxcursor1", "libXcursor", "libxcursor"),
    package("libxi6", "libXi", "libxi"),
    package("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    package("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
];

pub const VULKAN_VALIDATION: &[Package] =
    &[package("vulkan-validationlayers", "vulkan-validation-layers", "vulkan-validation-layers")];

/// `unshare`, `setpriv` and `ip`.
pub const SANDBOX: &[Package] = &[
    package("util-linux", "util-linux", "util-linux"),
    package("iproute2", "iproute", "iproute2"),
];

pub const XVFB: &[Package] = &[package("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb")];

/// `xdotool`, `hello_xr` and the OpenXR validation layer.
pub const RIG_TOOLS: &[Package] = &[
    package("xdotool", "xdotool", "xdotool"),
    package("libopenxr-utils", "openxr", "openxr"),
    package("openxr-layer-corevalidation", "openxr", "openxr"),
];

pub const DEBOOTSTRAP: &[Package] = &[
    package("debootstrap", "debootstrap", "debootstrap"),
    package("debian-archive-keyring", "debian-keyring", "debian-archive-keyring"),
];

/// What the Debian 13 root holds: Monado, the rig's tools, and the libraries that the game loads.
pub const DEBIAN_ROOT: &[&str] = &[
    "libasound2t64",
    "libopenxr-loader1",
    "libopenxr-utils",
    "libopenxr1-monado",
    "libudev1",
    "libvulkan1",
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
    "mesa-vulkan-drivers",
    "monado-service",
    "openxr-layer-corevalidation",
    "vulkan-validationlayers",
    "xdotool",
    "xvfb",
];
