//! The switches of the API layer in `tests/faults`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::home::Home;
use crate::{installed_monado, validation};

pub(crate) const LIBRARY: &str = "libonigokko_faults.so";
const LAYER: &str = "XR_APILAYER_ONIGOKKO_faults";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault<'a> {
    /// Names, with spaces between them; as are the next four lists.
    HideExtensions(&'a str),
    /// The bindings of all others are refused.
    OnlyProfiles(&'a str),
    /// `XrReferenceSpaceType` numbers.
    OnlySpaces(&'a str),
    /// `VkFormat` numbers.
    OnlyFormats(&'a str),
    /// The calls that answer `XR_ERROR_TIME_INVALID`.
    TimeInvalid(&'a str),
    RuntimeName(&'a str),
    NoHeadset,
    SystemHangs,
    NoArrays,
    AlphaBlending,
    /// Hides the lower half of the left eye.
    WideMask,
    /// As under a dashboard, but with nothing drawn over the game.
    Unfocused,
    /// STOPPING while it is on, and then READY.
    OffTheHead,
    /// The presence sensor finds nobody, while the session stays FOCUSED.
    UserAbsent,
    /// The id that the runtime gives for the headset's sound device.
    SoundDevice(&'a str),
    /// This and the next happen once.
    LossPending,
    /// An `XrReferenceSpaceType` number, and the whole seconds until it moves.
    Recentre(&'a str),
    BeginFails,
    WaitHangs,
    DestroyHangs,
    ShouldNotRender,
    /// The position's flag is off.
    HeadLost,
    /// Both flags are on, over a quaternion of zeros.
    HeadZeroed,
    /// No flags, and a pose at the origin.
    ControllersLost,
    /// Tracked hands pinch.
    Pinch,
}

impl Fault<'_> {
    fn file(&self) -> (&str, &str) {
        match *self {
            Self::HideExtensions(names) => ("hide-extensions", names),
            Self::OnlyProfiles(names) => ("only-profiles", names),
            Self::OnlySpaces(numbers) => ("only-spaces", numbers),
            Self::OnlyFormats(numbers) => ("only-formats", numbers),
            Self::TimeInvalid(calls) => ("time-invalid", calls),
            Self::RuntimeName(name) => ("runtime-name", name),
            Self::SystemHangs => ("system-hangs", ""),
            Self::NoHeadset => ("no-headset", ""),
            Self::NoArrays => ("no-arrays", ""),
            Self::AlphaBlending => ("alpha-blending", ""),
            Self::WideMask => ("wide-mask", ""),
            Self::Unfocused => ("unfocused", ""),
            Self::OffTheHead => ("off-the-head", ""),
            Self::UserAbsent => ("user-absent", ""),
            Self::SoundDevice(id) => ("sound-device", id),
            Self::LossPending => ("loss-pending", ""),
            Self::Recentre(space_and_delay) => ("recentre", space_and_delay),
            Self::BeginFails => ("begin-fails", ""),
            Self::WaitHangs => ("wait-hangs", ""),
            Self::DestroyHangs => ("destroy-hangs", ""),
            Self::ShouldNotRender => ("should-not-render", ""),
            Self::HeadLost => ("head-lost", ""),
            Self::HeadZeroed => ("head-zeroed", ""),
            Self::ControllersLost => ("controllers-lost", ""),
            Self::Pinch => ("pinch", ""),
        }
    }
}

/// They act at once, on programs that are already running too.
pub struct Faults {
    folder: PathBuf,
    runtime_manifest: PathBuf,
    real_runtime: PathBuf,
}

/// Makes the layer in `library` known to the loader of every program that runs in `home`.
pub(crate) fn install_layer(home: &Home, library: &Path) -> Result<()> {
    let layer = serde_json::json!({ "name": LAYER, "library_path": library, "api_version": "1.0", "implementation_version": "1", "description": "faults" });
    home.write(
        ".local/share/openxr/1/api_layers/explicit.d/faults.json",
        &manifest("api_layer", layer),
    )
}

/// The value of `XR_ENABLE_API_LAYERS`. This layer is under the validation layer, which so judges the
/// program and not the faults.
pub(crate) fn layers() -> String {
    format!("{}:{LAYER}", validation::OPENXR_LAYER)
}

/// The text of a loader's manifest, which has `body` under `key`.
fn manifest(key: &str, body: serde_json::Value) -> String {
    serde_json::json!({ "file_format_version": "1.0.0", key: body }).to_string()
}

impl Faults {
    pub(crate) fn install(home: &Home, library: &Path) -> Result<Self> {
        home.write(
            "faults/runtime.json",
            &manifest("runtime", serde_json::json!({ "library_path": library })),
        )?;

        let monado = installed_monado().context("Monado is not installed")?;
        let named: serde_json::Value = serde_json::from_slice(&fs::read(&monado)?)?;
        let real = named["runtime"]["library_path"]
            .as_str()
            .context("Monado's manifest names no library")?;
        let real_runtime =
            if real.contains('/') { monado.with_file_name(real) } else { real.into() };
        let folder = home.path().join("faults");
        Ok(Self { runtime_manifest: folder.join("runtime.json"), folder, real_runtime })
    }

    /// Exposes a command from [`Rig::command`](crate::Rig::command) to these faults.
    pub fn afflict<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command
            .env("XR_RUNTIME_JSON", &self.runtime_manifest)
            .env("ONIGOKKO_REAL_RUNTIME", &self.real_runtime)
            .env("ONIGOKKO_FAULTS", &self.folder)
    }

    pub fn start(&self, fault: Fault<'_>) -> Result<()> {
        let (name, words) = fault.file();
        Ok(fs::write(self.folder.join(name), words)?)
    }

    pub fn end(&self, fault: Fault<'_>) {
        _ = fs::remove_file(self.folder.join(fault.file().0));
    }
}
