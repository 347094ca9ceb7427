//! `onigokko doctor`.

mod advice;

use std::io::{self, Write};
use std::path::Path;

use onigokko_document::is_control;
use onigokko_gpu::Gpu;
use onigokko_xr::{Error, Loader};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::input::gamepad::Gamepads;
use crate::options::Doctor;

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

/// Lines to go under an error.
pub fn help(error: &Error) -> String {
    advice::of(error).iter().map(|line| format!("  help: {line}")).collect::<Vec<_>>().join("\n")
}

pub fn run(options: &Doctor) -> Result<()> {
    let checks = examine();
    let is_fine = |check: &Check| matches!(check.finding, Finding::Fine(_));
    let is_ready = checks.iter().all(|check| is_fine(check) || !check.is_required);
    let (mut text, mut objects) = (String::new(), Vec::new());
    for check @ Check { name, is_required, finding } in &checks {
        let (word, detail, advice) = match finding {
            Finding::Fine(detail) => ("ok", &**detail, &[][..]),
            Finding::Missing(cause, advice) => {
                (if *is_required { "FAILED" } else { "none" }, &**cause, *advice)
            }
            Finding::Unreached => ("-", "not checked, until what is above is mended", &[][..]),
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
    if is_ready { Ok(()) } else { Err(Failure::Check("a headset cannot be played in yet".into())) }
}

fn examine() -> [Check; 6] {
    let mut chain = Vec::new();
    let mut follow_the_chain = || -> std::result::Result<(), Error> {
        let loader = Loader::find()?;
        chain.push(Finding::Fine("found".into()));
        let runtime = loader.runtime()?;
        chain.push(Finding::Fine(format!(
            "{}, with {}",
            runtime.name()?,
            runtime.extensions().join(" ")
        )));
        let headset = runtime.headset()?;
        chain.push(Finding::Fine(headset.name()?));
        chain.push(describe(&headset.create_gpu()?));
        Ok(())
    };
    let broken_link = follow_the_chain()
        .err()
        .map(|error| Finding::Missing(error.to_string(), advice::of(&error)));
    let mut chain = chain.into_iter().chain(broken_link);
    let [loader, runtime, headset] = [(); 3].map(|()| chain.next().unwrap_or(Finding::Unreached));
    let vulkan = chain.next().unwrap_or_else(|| match Gpu::headless() {
        Ok(gpu) => describe(&gpu),
        Err(error) => Finding::Missing(error.to_string(), advice::VULKAN),
    });
    let gamepads = match Gamepads::open().names() {
        Some(names) if !names.is_empty() => Finding::Fine(names.join(", ")),
        Some(_) => Finding::Missing("no gamepad is plugged in".into(), advice::GAMEPADS),
        None => Finding::Missing("gamepads cannot be read".into(), advice::GAMEPADS),
    };
    let sound = match onigokko_sound::check_device() {
        Ok(()) => Finding::Fine("the default output plays".into()),
        Err(cause) => Finding::Missing(cause, advice::SOUND),
    };
    [
        ("loader", true, loader),
        ("runtime", true, runtime),
        ("headset", true, headset),
        ("vulkan", true, vulkan),
        ("gamepads", false, gamepads),
        ("sound", false, sound),
    ]
    .map(|(name, is_required, finding)| Check { name, is_required, finding })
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
