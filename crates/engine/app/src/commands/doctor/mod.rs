//! The command `doctor`.

mod shaders;

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use onigokko_document::is_control;
use onigokko_gpu::Gpu;
use onigokko_xr::{Error, Loader};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::input::gamepad::Gamepads;
use crate::options::Doctor;
use crate::runtime::advice;

/// For each answer. SteamVR starts itself when it is first asked, which takes a while.
const PATIENCE: Duration = Duration::from_secs(20);

/// Reports each of its findings. It runs on a thread of its own, since any driver can hang.
type DeviceCheck = fn(&str, &dyn Fn(Finding));

struct Check {
    name: &'static str,
    /// A headset cannot be played in without it.
    is_required: bool,
    finding: Finding,
}

enum Finding {
    Fine(String),
    Missing(String, &'static [&'static str]),
    /// What it depends on is missing.
    Unreached,
}

pub fn run(title: &'static str, options: &Doctor) -> Result<()> {
    if options.shaders {
        return shaders::run(options.json);
    }
    let (checks, has_hung) = examine(title);
    let is_fine = |check: &Check| matches!(check.finding, Finding::Fine(_));
    let is_ready = checks.iter().all(|check| is_fine(check) || !check.is_required);
    let (mut text, mut objects) = (String::new(), Vec::new());
    for check @ Check { name, is_required, finding } in &checks {
        let (word, detail, advice) = match finding {
            Finding::Fine(detail) => ("ok", &**detail, &[][..]),
            Finding::Missing(cause, advice) => {
                (if *is_required { "FAILED" } else { "none" }, &**cause, *advice)
            }
            Finding::Unreached => ("-", "not checked, until what is above is fixed", &[][..]),
        };
        text += &format!("{name:<9}{word:<7}{}\n", detail.replace(is_control, " "));
        text.extend(advice.iter().map(|line| format!("{:16}{line}\n", "")));
        objects.push(json!({ "name": name, "ok": is_fine(check), "required": is_required, "detail": detail, "advice": advice }));
    }
    if options.json {
        text = onigokko_replay::json(&json!({ "ok": is_ready, "checks": objects })) + "\n";
    }
    (io::stdout().write_all(text.as_bytes()))
        .map_err(|error| Failure::writing(Path::new("the result"), error))
        .or_else(Failure::unless_reader_left)?;
    if has_hung {
        // What has hung would hang in its exit handlers too.
        signal_hook::low_level::exit((!is_ready).into());
    }
    if is_ready { Ok(()) } else { Err(Failure::Check("a headset cannot be played in yet".into())) }
}

/// Also says whether anything hung.
fn examine(title: &'static str) -> ([Check; 6], bool) {
    let mut has_hung = false;
    let mut ask = |examination: DeviceCheck| {
        let (found, findings) = mpsc::channel();
        thread::spawn(move || examination(title, &|finding| drop(found.send(finding))));
        let mut all = Vec::new();
        loop {
            match findings.recv_timeout(PATIENCE) {
                Ok(finding) => all.push(finding),
                Err(RecvTimeoutError::Disconnected) => return all.into_iter(),
                Err(RecvTimeoutError::Timeout) => {
                    has_hung = true;
                    all.push(Finding::Missing(format!("no answer in {PATIENCE:?}"), advice::HUNG));
                    return all.into_iter();
                }
            }
        }
    };
    let mut chain = ask(|title, found| {
        if let Err(error) = follow_the_chain(title, found) {
            found(Finding::Missing(error.to_string(), advice::of(&error)));
        }
    });
    let mut one = |examination| ask(examination).next().unwrap_or(Finding::Unreached);
    let [loader, runtime, headset] = [(); 3].map(|()| chain.next().unwrap_or(Finding::Unreached));
    let vulkan = chain.next().unwrap_or_else(|| {
        one(|_, found| {
            found(match Gpu::headless() {
                Ok(gpu) => describe(&gpu),
                Err(error) => Finding::Missing(error.to_string(), advice::VULKAN),
            })
        })
    });
    let gamepads = one(|_, found| {
        found(match Gamepads::open().names() {
            Some(names) if !names.is_empty() => Finding::Fine(names.join(", ")),
            Some(_) => Finding::Missing("no gamepad is plugged in".into(), advice::GAMEPADS),
            None => Finding::Missing("gamepads cannot be read".into(), advice::GAMEPADS),
        })
    });
    let sound = one(|_, found| {
        found(match onigokko_audio::check_device() {
            Ok(()) => Finding::Fine("the default output plays".into()),
            Err(cause) => Finding::Missing(cause, advice::SOUND),
        })
    });
    let checks = [
        ("loader", true, loader),
        ("runtime", true, runtime),
        ("headset", true, headset),
        ("vulkan", true, vulkan),
        ("gamepads", false, gamepads),
        ("sound", false, sound),
    ]
    .map(|(name, is_required, finding)| Check { name, is_required, finding });
    (checks, has_hung)
}

/// The loader, the runtime, the headset and its GPU, each of which needs the one before.
fn follow_the_chain(title: &str, found: &dyn Fn(Finding)) -> std::result::Result<(), Error> {
    let loader = Loader::find()?;
    found(Finding::Fine("found".into()));
    let runtime = loader.runtime(title)?;
    found(Finding::Fine(format!("{}, with {}", runtime.name()?, runtime.extensions().join(" "))));
    let headset = runtime.headset()?;
    found(Finding::Fine(headset.name()?));
    found(describe(&headset.create_gpu()?));
    Ok(())
}

fn describe(gpu: &Gpu) -> Finding {
    Finding::Fine(
        gpu.name()
            + if gpu.is_software() {
                ", which draws in software: too slow for a real headset"
            } else {
                ""
            },
    )
}
