//! The command `doctor`, which checks each device and says how to fix the missing ones.

mod shaders;
mod sound;

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use onigokko_audio::{DeviceSetting, HeadsetDevice};
use onigokko_document::is_control;
use onigokko_gpu::Gpu;
use onigokko_xr::{Error, Loader};
use serde_json::{Value, json};

use crate::app::App;
use crate::failure::{Failure, Result};
use crate::input::gamepad::Gamepads;
use crate::options::Doctor;
use crate::runtime::{advice, headset};

/// The time allowed for each finding. SteamVR starts when it is first queried, which takes a while.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);

/// Examines devices, and reports each finding through the callback.
type Probe = fn(&Context, &dyn Fn(Finding));

/// What the probes share.
struct Context {
    /// The game's title, which the OpenXR runtime shows.
    title: &'static str,
    /// The player's saved choice of sound device.
    sound_setting: DeviceSetting,
    /// Set by the OpenXR probe if it finds a headset.
    headset_sound: OnceLock<HeadsetDevice>,
}

struct Check {
    name: &'static str,
    /// Whether playing in a headset is impossible without this.
    is_required: bool,
    finding: Finding,
}

enum Finding {
    /// Holds a description of what was found.
    Working(String),
    /// Holds the cause, and lines of advice.
    Missing(String, &'static [&'static str]),
    /// Not checked, because something that it depends on is missing.
    Unreached,
}

impl Check {
    fn is_working(&self) -> bool {
        matches!(self.finding, Finding::Working(_))
    }

    /// The word in the report's status column. A missing optional device is "none", not a failure.
    fn status(&self) -> &'static str {
        match self.finding {
            Finding::Working(_) => "ok",
            Finding::Missing(..) if self.is_required => "FAILED",
            Finding::Missing(..) => "none",
            Finding::Unreached => "-",
        }
    }

    /// What was found, or why nothing was.
    fn detail(&self) -> &str {
        match &self.finding {
            Finding::Working(detail) | Finding::Missing(detail, _) => detail,
            Finding::Unreached => "not checked, until what is above is fixed",
        }
    }

    /// The lines that say how to fix a missing device. Other findings have none.
    fn advice(&self) -> &'static [&'static str] {
        match self.finding {
            Finding::Missing(_, advice) => advice,
            _ => &[],
        }
    }

    /// Formats the check as a row of the report, with its advice indented below it.
    fn to_text(&self) -> String {
        let detail = self.detail().replace(is_control, " ");
        let mut text = format!("{:<9}{:<7}{detail}\n", self.name, self.status());
        for line in self.advice() {
            text += &format!("{:16}{line}\n", "");
        }
        text
    }

    /// The check as an object of the `--json` report.
    fn to_json(&self) -> Value {
        json!({
            "name": self.name,
            "ok": self.is_working(),
            "required": self.is_required,
            "detail": self.detail(),
            "advice": self.advice(),
        })
    }
}

/// Runs `doctor`: prints a finding for each device, and fails if a required one is missing.
pub fn run(app: &App, options: &Doctor) -> Result<()> {
    if options.shaders {
        return shaders::run(options.json);
    }
    let context = Context {
        title: app.menus.title,
        sound_setting: app.unsaved_store().saved_settings(app.id()).sound_device,
        headset_sound: OnceLock::new(),
    };
    let mut examiner = Examiner { context: Arc::new(context), has_hung: false };
    let checks = examiner.examine_all();
    let is_ready = checks.iter().all(|check| check.is_working() || !check.is_required);

    let text = if options.json {
        let objects = Vec::from_iter(checks.iter().map(Check::to_json));
        onigokko_replay::to_json(&json!({ "ok": is_ready, "checks": objects })) + "\n"
    } else {
        checks.iter().map(Check::to_text).collect()
    };
    io::stdout()
        .write_all(text.as_bytes())
        .map_err(|error| Failure::writing(Path::new("the result"), error))
        .or_else(Failure::unless_reader_left)?;

    if examiner.has_hung {
        // A driver that has hung would hang in its exit handlers too, so skip them.
        signal_hook::low_level::exit(if is_ready { 0 } else { 1 });
    }
    if is_ready { Ok(()) } else { Err(Failure::Check("a headset cannot be played in yet".into())) }
}

/// Runs each probe on its own thread, because any driver can hang.
struct Examiner {
    context: Arc<Context>,
    has_hung: bool,
}

impl Examiner {
    /// Runs every probe, and returns the checks in the order of the report.
    fn examine_all(&mut self) -> [Check; 6] {
        // The OpenXR probe reports its steps in order, and stops at the first that fails.
        let mut openxr = self.findings(probe_openxr).into_iter();
        let loader = openxr.next().unwrap_or(Finding::Unreached);
        let runtime = openxr.next().unwrap_or(Finding::Unreached);
        let headset = openxr.next().unwrap_or(Finding::Unreached);
        // Without a headset to choose the GPU, Vulkan is checked on its own.
        let vulkan = openxr.next().unwrap_or_else(|| self.first_finding(probe_vulkan));
        let gamepads = self.first_finding(probe_gamepads);
        let sound = self.first_finding(probe_sound);

        let required = |name, finding| Check { name, is_required: true, finding };
        let optional = |name, finding| Check { name, is_required: false, finding };
        [
            required("loader", loader),
            required("runtime", runtime),
            required("headset", headset),
            required("vulkan", vulkan),
            optional("gamepads", gamepads),
            optional("sound", sound),
        ]
    }

    /// Runs `probe` on a new thread, and collects the findings that it reports until it ends.
    ///
    /// If the probe is silent for [`ANSWER_TIMEOUT`], its driver is taken to have hung. The thread
    /// is then abandoned, and a last finding reports the timeout.
    fn findings(&mut self, probe: Probe) -> Vec<Finding> {
        let context = Arc::clone(&self.context);
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || probe(&context, &|finding| drop(sender.send(finding))));

        let mut findings = Vec::new();
        loop {
            match receiver.recv_timeout(ANSWER_TIMEOUT) {
                Ok(finding) => findings.push(finding),
                Err(RecvTimeoutError::Disconnected) => return findings,
                Err(RecvTimeoutError::Timeout) => {
                    self.has_hung = true;
                    let cause = format!("no answer in {ANSWER_TIMEOUT:?}");
                    findings.push(Finding::Missing(cause, advice::HUNG));
                    return findings;
                }
            }
        }
    }

    /// Runs a probe that reports a single finding, and returns that finding.
    fn first_finding(&mut self, probe: Probe) -> Finding {
        self.findings(probe).into_iter().next().unwrap_or(Finding::Unreached)
    }
}

/// Reports on the loader, the runtime, the headset and its GPU, and stops at the first that fails.
fn probe_openxr(context: &Context, report: &dyn Fn(Finding)) {
    if let Err(error) = connect_to_headset(context, report) {
        report(Finding::Missing(error.to_string(), advice::for_error(&error)));
    }
}

/// Opens the loader, the runtime, the headset and its GPU in turn, and reports each that works.
fn connect_to_headset(
    context: &Context,
    report: &dyn Fn(Finding),
) -> std::result::Result<(), Error> {
    let loader = Loader::find()?;
    report(Finding::Working("found".into()));
    let runtime = loader.runtime(context.title)?;
    report(Finding::Working(format!(
        "{}, with {}",
        runtime.name()?,
        runtime.extensions().join(" ")
    )));
    let headset = runtime.headset()?;
    context.headset_sound.get_or_init(|| headset::sound_device(&headset));
    report(Finding::Working(headset.name()?));
    report(describe(&headset.create_gpu()?));
    Ok(())
}

/// Reports the GPU that Vulkan offers without a headset.
fn probe_vulkan(_: &Context, report: &dyn Fn(Finding)) {
    report(match Gpu::headless() {
        Ok(gpu) => describe(&gpu),
        Err(error) => Finding::Missing(error.to_string(), advice::VULKAN),
    });
}

/// Reports the names of the connected gamepads.
fn probe_gamepads(_: &Context, report: &dyn Fn(Finding)) {
    report(match Gamepads::open().names() {
        Some(names) if !names.is_empty() => Finding::Working(names.join(", ")),
        Some(_) => Finding::Missing("no gamepad is plugged in".into(), advice::GAMEPADS),
        None => Finding::Missing("gamepads cannot be read".into(), advice::GAMEPADS),
    });
}

/// Reports the sound device that the game would play on, if it can be opened.
fn probe_sound(context: &Context, report: &dyn Fn(Finding)) {
    let headset = context.headset_sound.get().cloned().unwrap_or_default();
    report(match onigokko_audio::check_device(context.sound_setting.clone(), headset) {
        Ok(device) => Finding::Working(sound::describe(&device)),
        Err(cause) => Finding::Missing(cause, advice::SOUND),
    });
}

/// The finding for a working GPU: its name, with a warning if it is a software renderer.
fn describe(gpu: &Gpu) -> Finding {
    let mut detail = gpu.name();
    if gpu.is_software() {
        detail += ", which draws in software: too slow for a real headset";
    }
    Finding::Working(detail)
}
