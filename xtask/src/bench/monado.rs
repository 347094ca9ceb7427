//! The runs on Monado. They are made inside its sandbox, and leave what they printed in files.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use onigokko_rig::{Options, Rig, sandbox, wait_for};

use super::FOLDER;
use super::run::{Contender, Run, Work, json_line};
use super::table::Table;
use crate::shell;

const PATIENCE: Duration = Duration::from_secs(900);
/// A short run with an empty shader cache, which also gives the picture, and then the measured one.
const COLD: (&str, Work) = ("cold", Work { count: 100, warmup: 0, frames: 4 });
const WARM: (&str, Work) = ("warm", Work { count: 100, warmup: 3, frames: 20 });

fn file(target: &Path, who: Contender, ending: &str) -> PathBuf {
    target.join(FOLDER).join(format!("{who:?}.{ending}"))
}

pub fn run_all() -> Result<()> {
    let (target, rig) = (Path::new(sandbox::TARGET), Rig::start(Options::default())?);
    // The peer opens the loader by the name that only a development package gives it.
    let libraries = shell::output(&mut shell::command(["/sbin/ldconfig", "-p"]))?;
    let loader = libraries.split_whitespace().find(|it| it.ends_with("/libopenxr_loader.so.1"));
    symlink(
        loader.context("there is no OpenXR loader")?,
        rig.folder().join("libopenxr_loader.so"),
    )?;

    // Monado compiles its own shaders for its first client, which must not count against anyone.
    let mut first = rig.unchecked_command(Contender::Game.program(target));
    rig.spawn(Contender::Game.instruct(&mut first, target, COLD.1))?.wait(PATIENCE)?;

    for (name, work) in [COLD, WARM] {
        for who in Contender::ALL {
            let mut command = rig.unchecked_command(who.program(target));
            command.env("LD_LIBRARY_PATH", rig.folder());
            command.env("MESA_SHADER_CACHE_DIR", rig.folder().join(format!("{who:?}")));
            let mut process = rig.spawn(who.instruct(&mut command, target, work))?;
            if name == COLD.0 {
                let mut last = rig.screenshot()?;
                wait_for("the figures", PATIENCE, || {
                    std::thread::sleep(Duration::from_millis(200));
                    let (picture, is_running) = (rig.screenshot()?, process.ensure_running());
                    if json_line(&process.output()?).is_some() {
                        return Ok(Some(()));
                    }
                    last = picture;
                    is_running.map(|()| None)
                })?;
                last.save(file(target, who, "png"))?;
            }
            process.wait(PATIENCE)?;
            fs::write(file(target, who, name), process.output()?)?;
        }
    }
    Ok(())
}

pub fn compare(target: &Path, table: &mut Table) -> Result<()> {
    let read = |name| {
        let run = |who| Run::parse(who, &fs::read_to_string(file(target, who, name))?);
        Contender::ALL.into_iter().map(run).collect::<Result<Vec<_>>>()
    };
    let (cold, warm) = (read(COLD.0)?, read(WARM.0)?);
    table.ratio("100 oni on Monado: app CPU a frame, ms", &warm, "app_cpu_ms", 10.0)?;
    table.ratio("100 oni on Monado: whole frame, ms", &warm, "frame_ms_p50", 3.0)?;
    table.ratio("100 oni on Monado: first frame, ms", &warm, "first_frame_ms", 3.0)?;
    table.ratio("the same with an empty shader cache", &cold, "first_frame_ms", 3.0)?;
    eprintln!("What each drew is in {}.", target.join(FOLDER).display());
    Ok(())
}
