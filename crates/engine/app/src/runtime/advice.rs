//! Advice for the user when a runtime, a driver or a device is missing.

use onigokko_xr::Error;

pub const VULKAN: &[&str] = &[
    "Linux: install libvulkan1 (or vulkan-loader) and your GPU's driver, such as mesa-vulkan-drivers",
    "Windows: install the latest driver for your GPU",
    "Monado, WiVRn and SteamVR all need Vulkan 1.1 on the GPU that drives the headset; `vulkaninfo --summary` lists what there is",
];
pub const GAMEPADS: &[&str] = &[
    "plug one in, at any time. On Linux you must be allowed to read its /dev/input/event node",
    "Windows: Xbox pads work as they are. For a PlayStation or Switch pad, start the game from Steam with Steam Input on",
];
pub const HUNG: &[&str] = &["restart the runtime, and then the headset"];
pub const SOUND: &[&str] = &[
    "choose a default output device. On Linux, PipeWire needs pipewire-alsa. The game plays without, and finds one that comes later",
];

const STEAM_CONTAINER: &str = "started from Steam with Monado or WiVRn: add `PRESSURE_VESSEL_IMPORT_OPENXR_1_RUNTIMES=1 %command%` to the launch options";

/// The advice for an OpenXR error, with one line for each platform or runtime.
pub fn for_error(error: &Error) -> &'static [&'static str] {
    match error {
        Error::NoLoader => &[
            "Linux, for Monado, WiVRn and SteamVR alike: install libopenxr-loader1 (Debian, Ubuntu) or openxr (Fedora, Arch)",
            "Windows: the released zip and `cargo xtask play` have it inside; otherwise build with `--features static-loader`",
        ],
        Error::NoRuntime => &[
            "Monado: install it, and link ~/.config/openxr/1/active_runtime.json to its openxr_monado.json, or name that file in XR_RUNTIME_JSON",
            "WiVRn: start its server and connect the headset; it then makes itself the active runtime",
            "SteamVR: in Settings, OpenXR, choose Set SteamVR as OpenXR Runtime",
            "Meta Link: in the Link app's Settings, General, set it as the active OpenXR runtime",
            "Virtual Desktop: in the Streamer's Options, choose VDXR as the OpenXR runtime",
            STEAM_CONTAINER,
        ],
        Error::RuntimeStopped | Error::Lost => &[
            "Monado: start `monado-service`",
            "WiVRn: start its server, and connect from the headset",
            "SteamVR: start it from Steam",
            "Meta Link, Virtual Desktop: start its program on this PC",
            STEAM_CONTAINER,
        ],
        Error::NoHeadset => &[
            "Monado: plug the headset in before starting the service; `monado-cli probe` shows what it finds, and the xr-hardware package has the udev rules",
            "WiVRn: open the app in the headset and connect",
            "SteamVR: switch the headset on, and wait until its icon is lit",
            "Meta Link: start Link from the headset's quick settings",
            "Virtual Desktop: connect from the headset before you start the game",
        ],
        Error::Gpu(_) => VULKAN,
        Error::Unsupported(_) | Error::Call(_) | Error::TimeInvalid => {
            &["update the runtime and the GPU's driver, and read the runtime's own log"]
        }
    }
}

/// The advice for an error, as `help:` lines to print under it.
pub fn help(error: &Error) -> String {
    for_error(error).iter().map(|line| format!("  help: {line}")).collect::<Vec<_>>().join("\n")
}
