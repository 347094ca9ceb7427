//! Sound as a desktop plays it: through ALSA's default device to a server.

use std::fs;

use anyhow::Result;
use onigokko_rig::{Process, Rig, game_binary, wait_for};

use crate::machine::{Machine, PATIENCE};

/// A spirit that stays to the player's left, and wails.
const SCENE: &str = "entity = [{ kind = 'player', on_foot = false }, \
    { kind = 'chaser', pos = [-2, 0, 0], spirit = { acceleration = 0 } }]";
/// Half a second, of two 16-bit channels.
const STRETCH: usize = 48_000 / 2 * 4;
/// Root mean square, of 32,767.
const AUDIBLE: f64 = 30.0;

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

/// Listens to the sink until one side is clearly the louder.
fn hear_on(rig: &Rig, side: Side) -> Result<()> {
    let file = rig.folder().join("heard.raw");
    fs::write(&file, [])?;
    let options = "--device=null.monitor --raw --format=s16le --rate=48000 --channels=2";
    let _recorder =
        rig.spawn(rig.unchecked_command("parec").args(options.split(' ')).arg(&file))?;
    wait_for(&format!("sound on the {side:?}"), PATIENCE, || {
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
    hear_on(rig, Side::Left)?;
    rig.head.yaw = 180.0;
    rig.send()?;
    hear_on(rig, Side::Right)?;

    drop(server);
    game.wait_for_output("no sound until there is a device")?;
    let _server = start_server(rig)?;
    hear_on(rig, Side::Right)?;
    assert!(game.terminate()?.success());
    Ok(())
}
