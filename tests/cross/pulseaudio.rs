//! Sound as a desktop plays it: on a sound server's default sink, or on a headset's.

use std::fs;

use anyhow::Result;
use onigokko_rig::{Fault, Process, Rig, game_binary, wait_for};

use crate::machine::{Machine, PATIENCE};

/// A spirit that stays to the player's left, and wails.
const SCENE: &str = "entity = [{ kind = 'player', on_foot = false }, \
    { kind = 'chaser', pos = [-2, 0, 0], spirit = { acceleration = 0 } }]";
/// Half a second, of two 16-bit channels.
const STRETCH: usize = 48_000 / 2 * 4;
/// Root mean square, of 32,767.
const AUDIBLE: f64 = 30.0;
/// The sink that the server starts with, which stays its default.
const SPEAKERS: &str = "null";
const WIVRN: &str = "wivrn.sink";

#[derive(Clone, Copy, Debug)]
enum Side {
    Left,
    Right,
}

fn start_server(rig: &Rig) -> Result<Process> {
    let mut server = rig.unchecked_command("pulseaudio");
    server.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]);
    server.args(["-L", "module-native-protocol-unix", "-L", "module-null-sink rate=48000"]);
    let mut server = rig.spawn(&mut server)?;
    wait_for("PulseAudio", PATIENCE, || {
        server.ensure_running().map(|()| rig.tool("pactl", &["info"]).ok().map(drop))
    })?;
    Ok(server)
}

/// Adds a sink to the server, and returns the number of the module that makes it.
fn add_sink(rig: &Rig, id: &str, name: &str) -> Result<String> {
    let id = format!("sink_name={id}");
    let name = format!("sink_properties=device.description={name}");
    let module = rig.tool("pactl", &["load-module", "module-null-sink", &id, &name])?;
    Ok(module.trim().to_owned())
}

/// Listens to `sink` until one side is clearly the louder.
fn hear_on(rig: &Rig, sink: &str, side: Side) -> Result<()> {
    let file = rig.folder().join("heard.raw");
    fs::write(&file, [])?;
    let options = format!("--device={sink}.monitor --raw --format=s16le --rate=48000 --channels=2");
    let _recorder =
        rig.spawn(rig.unchecked_command("parec").args(options.split(' ')).arg(&file))?;
    wait_for(&format!("sound on the {side:?} of {sink}"), PATIENCE, || {
        let heard = fs::read(&file)?;
        let Some(last) = heard.chunks_exact(STRETCH).last() else { return Ok(None) };
        let level = |channel| {
            let samples = last.as_chunks().0.iter().skip(channel).step_by(2);
            let energy: f64 = samples.map(|&it| f64::from(i16::from_le_bytes(it)).powi(2)).sum();
            (energy / (STRETCH / 4) as f64).sqrt()
        };
        let (near, far) = (level(side as usize), level(1 - side as usize));
        Ok((near > AUDIBLE && near > 1.5 * far).then_some(()))
    })
}

#[test]
fn a_sound_is_on_its_side_as_the_head_turns_and_returns_after_a_restart() -> Result<()> {
    let mut machine = Machine::start()?;
    let rig = &mut machine.rig;
    rig.start_runtime()?;
    let (server, scene) = (start_server(rig)?, rig.folder().join("wail.toml"));
    fs::write(&scene, SCENE)?;
    let mut game = rig.spawn(rig.unchecked_command(game_binary()?).arg(&scene).arg("--xr"))?;
    hear_on(rig, SPEAKERS, Side::Left)?;
    rig.head.yaw = 180.0;
    rig.send()?;
    hear_on(rig, SPEAKERS, Side::Right)?;

    drop(server);
    game.wait_for_output("no sound until there is a device")?;
    let _server = start_server(rig)?;
    hear_on(rig, SPEAKERS, Side::Right)?;
    assert!(game.terminate()?.success());
    Ok(())
}

#[test]
fn sound_moves_to_wivrns_sink_while_that_exists_even_after_a_restart() -> Result<()> {
    let mut machine = Machine::start()?;
    let rig = &mut machine.rig;
    rig.start_runtime()?;
    let server = start_server(rig)?;
    let scene = rig.folder().join("wail.toml");
    fs::write(&scene, SCENE)?;
    let mut game = rig.spawn(rig.unchecked_command(game_binary()?).arg(&scene).arg("--xr"))?;
    hear_on(rig, SPEAKERS, Side::Left)?;

    let module = add_sink(rig, WIVRN, "WiVRn")?;
    hear_on(rig, WIVRN, Side::Left)?;
    assert_eq!(rig.tool("pactl", &["get-default-sink"])?.trim(), SPEAKERS);
    rig.tool("pactl", &["unload-module", &module])?;
    hear_on(rig, SPEAKERS, Side::Left)?;

    drop(server);
    game.wait_for_output("no sound until there is a device")?;
    let _server = start_server(rig)?;
    add_sink(rig, WIVRN, "WiVRn")?;
    hear_on(rig, WIVRN, Side::Left)?;
    assert!(game.terminate()?.success());
    Ok(())
}

#[test]
fn the_runtime_or_the_setting_names_the_device_and_doctor_reports_it() -> Result<()> {
    let mut machine = Machine::start()?;
    machine.rig.start_runtime()?;
    let rig = &machine.rig;
    let _server = start_server(rig)?;
    add_sink(rig, "endpoint.22-bb", "Link")?;
    add_sink(rig, "usb", "Earphones")?;
    let faults = rig.faults()?;
    faults.start(Fault::SoundDevice("22-BB"))?;
    let scene = rig.folder().join("wail.toml");
    fs::write(&scene, SCENE)?;
    let config = rig.folder().join(".config/onigokko");
    fs::create_dir_all(&config)?;

    for (setting, sink, finding) in [
        ("auto", "endpoint.22-bb", r#"plays on "Link". The devices are "Null Output", "Link", "#),
        ("Earphones", "usb", r#"plays on "Earphones"."#),
        ("default", SPEAKERS, "plays on the default device."),
        ("Unplugged", "endpoint.22-bb", r#"plays on "Link", because the device in the setting"#),
    ] {
        fs::write(config.join("settings.toml"), format!("sound_device = '{setting}'"))?;
        let mut doctor = rig.command(game_binary()?);
        let report = machine.finish(faults.afflict(doctor.arg("doctor")), 0)?;
        assert!(report.contains(finding), "{report}");

        let mut play = rig.command(game_binary()?);
        let mut game = rig.spawn(faults.afflict(play.arg(&scene).arg("--xr")))?;
        hear_on(rig, sink, Side::Left)?;
        assert!(game.terminate()?.success());
    }
    Ok(())
}
