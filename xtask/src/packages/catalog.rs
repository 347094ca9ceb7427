//! What the project needs from the system, by its name in each family of distributions.

#[derive(Clone, Copy)]
pub struct Package {
    pub apt: &'static str,
    pub dnf: &'static str,
    pub pacman: &'static str,
    /// The package's library that the game opens with `dlopen`. Packaging tools cannot detect these.
    pub opened: Option<&'static str>,
}

const fn package(apt: &'static str, dnf: &'static str, pacman: &'static str) -> Package {
    Package { apt, dnf, pacman, opened: None }
}

const fn opened(library: &'static str, [apt, dnf, pacman]: [&'static str; 3]) -> Package {
    Package { apt, dnf, pacman, opened: Some(library) }
}

/// To link the game, and to run it.
pub const GAME: &[Package] = &[
    package("gcc", "gcc", "gcc"),
    package("libc6-dev", "glibc-devel", "glibc"),
    package("pkg-config", "pkgconf-pkg-config", "pkgconf"),
    package("libasound2-dev", "alsa-lib-devel", "alsa-lib"),
    package("libudev-dev", "systemd-devel", "systemd-libs"),
    package("mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast"),
    opened("libvulkan.so.1", ["libvulkan1", "vulkan-loader", "vulkan-icd-loader"]),
    opened("libopenxr_loader.so.1", ["libopenxr-loader1", "openxr-libs", "openxr"]),
    opened("libwayland-client.so.0", ["libwayland-client0", "libwayland-client", "wayland"]),
    opened("libX11.so.6", ["libx11-6", "libX11", "libx11"]),
    opened("libX11-xcb.so.1", ["libx11-xcb1", "libX11-xcb", "libx11"]),
    opened("libxcb.so.1", ["libxcb1", "libxcb", "libxcb"]),
    opened("libXcursor.so.1", ["libxcursor1", "libXcursor", "libxcursor"]),
    opened("libXi.so.6", ["libxi6", "libXi", "libxi"]),
    opened("libxkbcommon.so.0", ["libxkbcommon0", "libxkbcommon", "libxkbcommon"]),
    opened("libxkbcommon-x11.so.0", ["libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"]),
];

/// `strip`, and the programs that make the tarball.
pub const ARCHIVERS: &[Package] = &[
    package("binutils", "binutils", "binutils"),
    package("gzip", "gzip", "gzip"),
    package("tar", "tar", "tar"),
];

/// To build the game and the OpenXR loader for Windows, and to pack them.
pub const WINDOWS_TOOLS: &[Package] = &[
    package("g++-mingw-w64-x86-64-posix", "mingw64-gcc-c++", "mingw-w64-gcc"),
    package("cmake", "cmake", "cmake"),
    package("make", "make", "make"),
    package("zip", "zip", "zip"),
];

/// To link the game for ARM. The compiler brings ARM's `strip` with it.
pub const ARM_LINKER: &[Package] = &[
    package("gcc-aarch64-linux-gnu", "gcc-aarch64-linux-gnu", "aarch64-linux-gnu-gcc"),
    package("libc6-dev-arm64-cross", "gcc-aarch64-linux-gnu", "aarch64-linux-gnu-glibc"),
];

/// `dpkg-shlibdeps`.
pub const DPKG_DEV: &[Package] = &[package("dpkg-dev", "dpkg-dev", "dpkg")];

pub const VULKAN_VALIDATION: &[Package] =
    &[package("vulkan-validationlayers", "vulkan-validation-layers", "vulkan-validation-layers")];

/// For `examples/agent.py`.
pub const PYTHON: &[Package] = &[package("python3", "python3", "python")];

/// `prlimit`, GNU `time` and `oggenc`.
pub const MEMORY_BENCHMARK: &[Package] = &[
    package("util-linux", "util-linux", "util-linux"),
    package("time", "time", "time"),
    package("vorbis-tools", "vorbis-tools", "vorbis-tools"),
];

/// libFuzzer is C++.
pub const FUZZING: &[Package] = &[package("g++", "gcc-c++", "gcc")];

/// `unshare`, `setpriv` and `ip`.
pub const SANDBOX: &[Package] = &[
    package("util-linux", "util-linux", "util-linux"),
    package("iproute2", "iproute", "iproute2"),
];

pub const CHROMIUM: &[Package] = &[package("chromium", "chromium", "chromium")];

pub const XVFB: &[Package] = &[package("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb")];

pub const WESTON: &[Package] = &[package("weston", "weston", "weston")];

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

/// What the root of `cargo xtask cross` and `dist --arm` holds in addition to [`DEBIAN_ROOT`].
pub const CROSS_ROOT: &[&str] = &[
    // This has SwiftShader, the second Vulkan driver for the picture tests.
    "chromium-common",
    "libasound2-dev:arm64",
    "libasound2-plugins",
    "libudev-dev:arm64",
    "libvulkan1:arm64",
    "mesa-drm-shim:amd64",
    // Only ARM's Mesa has Turnip.
    "mesa-drm-shim:arm64",
    "mesa-vulkan-drivers:arm64",
    "pulseaudio",
    "pulseaudio-utils",
    "qemu-user",
    "weston",
    "wine",
    "wine64",
];
