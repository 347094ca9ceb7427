//! The safety course of `examples/training`, played through real devices.

mod trainee;

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use glam::{Vec3, vec3};
use onigokko_rig::{Layer, Rig, ensure_validated, game_binary};
use trainee::{Devices, Side, Trainee};

use crate::game::{Game, small_rig};
use crate::replay::trace_of;

const COURSE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/training/course.toml");

/// Exports the course into the rig's folder, and returns the program.
fn export(rig: &Rig) -> Result<PathBuf> {
    let folder = rig.folder().join("handed over");
    let mut export = Command::new(game_binary()?);
    export.args(["export", COURSE, "--name", "Lockout", "--out"]).arg(&folder);
    ensure!(export.status()?.success());
    Ok(folder.join("lockout"))
}

fn start(rig: Rig, program: &Path, devices: Devices) -> Result<Trainee> {
    let recording = rig.folder().join("run.onirec");
    let screen = if devices == Devices::Headset { "--xr" } else { "--desktop" };
    let arguments = [screen, "--verbose", "--record", recording.to_str().unwrap()];
    let game = Game::start(&rig, &mut rig.command(program), &arguments)?;
    Trainee::new(rig, game, devices)
}

/// Quits, and checks that the recording gives the same run with no devices.
fn verify(mut trainee: Trainee, program: &Path, layers: &[Layer]) -> Result<()> {
    assert!(trainee.game.process.terminate()?.success());
    ensure_validated(&trainee.game.process.output()?, layers)?;
    let played = Vec::from_iter(trainee.game.ticks().into_iter().map(|tick| tick.0));
    assert!(trace_of(program, &["replay"], &trainee.rig.folder().join("run.onirec"))? == played);
    Ok(())
}

/// The points of an arc about `centre`, from `from` towards `towards`, which are both radii.
fn arc(centre: Vec3, from: Vec3, towards: Vec3, degrees: u16) -> Vec<Vec3> {
    let point = |degrees: u16| {
        let (sin, cos) = (f32::from(degrees) / 360.0 * TAU).sin_cos();
        centre + from * cos + towards * sin
    };
    (0..=degrees).step_by(45).map(point).collect()
}

fn pull_the_breaker(trainee: &mut Trainee) -> Result<()> {
    trainee.walk_to(-2.65, -0.4)?;
    trainee.drag("breaker", &arc(vec3(-2.65, 1.25, -1.12), Vec3::Y * 0.22, Vec3::Z * 0.22, 135))?;
    trainee.until_fired("isolated")
}

fn fit_the_padlock(trainee: &mut Trainee) -> Result<()> {
    trainee.walk_to(-0.7, -0.05)?;
    trainee.drag("drawer", &[vec3(-0.5, 0.89, -0.72), vec3(-0.5, 0.89, -0.4)])?;
    trainee.fetch("padlock", 0.08)?;
    trainee.walk_to(-2.6, -0.4)?;
    trainee.reach(Side::Right, vec3(-2.49, 1.2, -1.08))?;
    trainee.grip(Side::Right, false)?;
    trainee.until_fired("locked out")
}

fn close_the_valve(trainee: &mut Trainee) -> Result<()> {
    trainee.walk_to(-1.6, -0.4)?;
    trainee.drag("valve", &arc(vec3(-1.7, 1.2, -1.04), Vec3::Y * 0.17, Vec3::X * 0.17, 765))?;
    trainee.until_fired("valve closed")
}

fn send_the_wrench_away(trainee: &mut Trainee) -> Result<()> {
    trainee.walk_to(1.0, -0.2)?;
    trainee.fetch("wrench", 0.04)?;
    trainee.reach(Side::Right, vec3(1.5, 0.93, -0.92))?;
    trainee.grip(Side::Right, false)?;
    trainee.until_fired("wrench stowed")?;

    trainee.walk_to(-1.4, -0.4)?;
    trainee.reach(Side::Right, vec3(-1.15, 1.185, -1.02))?;
    trainee.reach(Side::Right, vec3(-1.15, 1.185, -1.17))?;
    trainee.until_fired("cart sent")
}

fn put_the_fire_out(trainee: &mut Trainee) -> Result<()> {
    trainee.walk_to(-0.8, -0.05)?;
    trainee.drag("door", &arc(vec3(-0.2, 1.29, -0.74), Vec3::NEG_X * 0.55, Vec3::Z * 0.55, 90))?;
    trainee.reach(Side::Right, vec3(-0.55, 1.4, -0.4))?;
    trainee.reach(Side::Right, vec3(-0.5, 1.4, -0.88))?;
    trainee.take("extinguisher")?;
    trainee.reach(Side::Right, vec3(-0.55, 1.45, -0.4))?;

    trainee.walk_to(2.2, 0.2)?;
    trainee.reach(Side::Right, vec3(2.4, 0.9, -0.25))?;
    trainee.pull_trigger(true)?;
    trainee.until_fired("fire out")?;
    trainee.pull_trigger(false)?;
    trainee.grip(Side::Right, false)
}

fn climb_to_the_muster_point(trainee: &mut Trainee) -> Result<()> {
    trainee.walk_to(3.6, -0.7)?;
    for (side, other, rung) in [(Side::Left, Side::Right, 1.4), (Side::Right, Side::Left, 1.96)] {
        trainee.reach(side, vec3(3.6, rung, -1.14))?;
        trainee.grip(side, true)?;
        trainee.grip(other, false)?;
        trainee.move_hand(side, Vec3::NEG_Y * 0.5)?;
    }
    trainee.grip(Side::Right, false)?;
    trainee.game.until("the ledge", |tick| tick.pos("player").y > 1.99)?;
    trainee.game.after(60)?;
    trainee.step(Vec3::NEG_Z)?;
    trainee.until_fired("mustered")
}

fn win(trainee: &mut Trainee) -> Result<()> {
    pull_the_breaker(trainee)?;
    fit_the_padlock(trainee)?;
    close_the_valve(trainee)?;
    send_the_wrench_away(trainee)?;
    put_the_fire_out(trainee)?;
    climb_to_the_muster_point(trainee)?;
    let end = trainee.game.until("the win", |tick| tick.0["game"]["phase"] == "won")?;
    assert_eq!(end.0["game"]["score"], 700);
    Ok(())
}

#[test]
fn an_export_plays_in_the_headset() -> Result<()> {
    let rig = small_rig()?;
    let program = export(&rig)?;
    let mut trainee = start(rig, &program, Devices::Headset)?;
    pull_the_breaker(&mut trainee)?;
    assert!(trainee.rig.folder().join(".local/state/lockout").exists());
    assert!(!trainee.rig.folder().join(".local/state/onigokko").exists());
    verify(trainee, &program, &[Layer::Vulkan, Layer::OpenXr])
}

#[test]
fn the_desks_hands_work_a_lever() -> Result<()> {
    let rig = crate::desk::rig()?;
    let program = export(&rig)?;
    let mut trainee = start(rig, &program, Devices::Desk)?;
    pull_the_breaker(&mut trainee)?;
    verify(trainee, &program, &[Layer::Vulkan])
}

#[test]
#[ignore = "takes minutes, so `cargo xtask cross course` runs it"]
fn the_whole_course_is_won_in_the_headset() -> Result<()> {
    let rig = small_rig()?;
    let program = export(&rig)?;
    let mut trainee = start(rig, &program, Devices::Headset)?;
    win(&mut trainee)?;
    verify(trainee, &program, &[Layer::Vulkan, Layer::OpenXr])
}

#[test]
#[ignore = "takes minutes, so `cargo xtask cross course` runs it"]
fn the_whole_course_is_won_with_the_desks_hands() -> Result<()> {
    let rig = crate::desk::rig()?;
    let program = export(&rig)?;
    let mut trainee = start(rig, &program, Devices::Desk)?;
    win(&mut trainee)?;
    verify(trainee, &program, &[Layer::Vulkan])
}
