//! Real drivers' compilers. Each of Mesa's shims stands in for a GPU's kernel driver, and draws nothing.

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::machine::{Machine, System};

/// With its own names for the statistics.
struct Driver {
    manifest: &'static str,
    shim: &'static str,
    /// The variable that tells the shim which GPU to be.
    chip: &'static str,
    system: System,
    instructions: &'static str,
    registers: &'static str,
    spills: &'static [&'static str],
}

const RADV: Driver = Driver {
    manifest: "radeon",
    shim: "amdgpu",
    chip: "AMDGPU_GPU_ID",
    system: System::Linux,
    instructions: "Instructions",
    registers: "VGPRs",
    spills: &["Spilled SGPRs", "Spilled VGPRs", "Scratch size"],
};

const NVK: Driver = Driver {
    manifest: "nouveau",
    shim: "nouveau",
    chip: "NOUVEAU_CHIPSET",
    system: System::Linux,
    instructions: "Instruction count",
    registers: "Number of GPRs",
    // Local memory, which is where spills go.
    spills: &["SLM Size"],
};

const TURNIP: Driver = Driver {
    manifest: "freedreno",
    shim: "freedreno",
    chip: "FD_GPU_ID",
    system: System::Arm,
    instructions: "Instruction Count",
    registers: "Registers used",
    // Stores to and loads from private memory.
    spills: &["STP Count", "LDP Count"],
};

/// Prints the table, and fails unless the device's name holds `device` and nothing spills.
fn compile(driver: &Driver, chip: &str, device: &str) -> Result<()> {
    let machine = Machine::start()?;
    let mut doctor = machine.game(driver.system, &["doctor", "--shaders", "--json"])?;
    let shim = format!("lib{}_noop_drm_shim.so", driver.shim);
    match driver.system {
        System::Arm => doctor.env("QEMU_SET_ENV", format!("LD_PRELOAD={shim}")),
        _ => doctor.env("LD_PRELOAD", shim),
    };
    doctor.env("VK_DRIVER_FILES", format!("/usr/share/vulkan/icd.d/{}_icd.json", driver.manifest));
    let said = machine.finish(doctor.env(driver.chip, chip), 0)?;
    let report = said.lines().find_map(|line| serde_json::from_str::<Value>(line).ok());
    let report = report.context("doctor printed no JSON")?;
    let name = report["device"].as_str().unwrap();
    assert!(name.contains(device), "{name}");

    // Past the test harness, which would keep it back.
    let (mut out, mut spilling) = (io::stdout(), Vec::new());
    writeln!(out, "\n{:52} instructions  registers  spills", format!("{name} ({chip})"))?;
    let shaders = report["shaders"].as_array().filter(|it| !it.is_empty()).context("no shaders")?;
    for shader in shaders {
        let figure = |name: &str| {
            shader["statistics"][name].as_f64().with_context(|| format!("no {name} in {shader}"))
        };
        let name = ["pipeline", "stage"].map(|key| shader[key].as_str().unwrap()).join(", ");
        let (instructions, registers) = (figure(driver.instructions)?, figure(driver.registers)?);
        let spills = driver.spills.iter().map(|it| figure(it)).sum::<Result<f64>>()?;
        writeln!(out, "{name:52} {instructions:12} {registers:10} {spills:7}")?;
        spilling.extend((spills > 0.0).then_some(name));
    }
    assert!(spilling.is_empty(), "these spill: {spilling:?}");
    Ok(())
}

#[test]
fn nothing_spills_on_rdna2() -> Result<()> {
    compile(&RADV, "navi21", "NAVI21")
}

#[test]
fn nothing_spills_on_a_steam_deck() -> Result<()> {
    compile(&RADV, "vangogh", "VANGOGH")
}

#[test]
fn nothing_spills_on_ampere() -> Result<()> {
    compile(&NVK, "172", "NVK")
}

#[test]
fn nothing_spills_on_an_adreno_740() -> Result<()> {
    compile(&TURNIP, "740", "Adreno (TM) 740")
}

/// Xvfb has no DRI3, so RADV lists a discrete GPU that cannot present, as on some hybrid laptops.
#[test]
fn a_window_falls_back_from_a_gpu_that_cannot_present_unless_that_gpu_was_chosen() -> Result<()> {
    let machine = Machine::start()?;
    let play = |flags: &[&str], status| {
        let mut game = machine.game(System::Linux, &["oni", "--desktop", "--frames", "1"])?;
        game.args(flags).env("LD_PRELOAD", "libamdgpu_noop_drm_shim.so").env(RADV.chip, "navi21");
        let manifests =
            ["radeon", "lvp"].map(|name| format!("/usr/share/vulkan/icd.d/{name}_icd.json"));
        machine.finish(game.env("VK_DRIVER_FILES", manifests.join(":")), status)
    };
    let refusal = "NAVI21): it does not offer drawing to this window";

    let said = play(&[], 0)?;
    assert!(said.contains(refusal) && said.contains("drawn by llvmpipe"), "{said}");
    let said = play(&["--gpu", "navi21"], 3)?;
    assert!(said.contains(refusal), "{said}");
    Ok(())
}
