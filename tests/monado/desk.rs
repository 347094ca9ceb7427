//! A developer's tools in the window: the timeline, taking over, and catching up after a save.

use std::fs;
use std::path::Path;

use anyhow::Result;
use onigokko_rig::{Layer, Options, Rig, ensure_validated, game_binary, sandbox};

use crate::game::Game;

const SCENE: &str = "entity = [
    { kind = 'block', name = 'floor', pos = [0, -1, 0], size = [80, 1, 80] },
    { kind = 'block', name = 'crate', pos = [0, 0, -9], size = [4, 4, 1] },
]";

/// A desktop with no headset.
pub fn rig() -> Result<Rig> {
    Rig::start(Options { runtime: false, ..Options::default() })
}

pub fn xdotool(rig: &Rig, words: &str) -> Result<()> {
    rig.tool("xdotool", &Vec::from_iter(words.split(' '))).map(drop)
}

#[test]
fn a_replay_is_scrubbed_both_ways_inspected_and_taken_over() -> Result<()> {
    let rig = rig()?;
    let script = rig.folder().join("walk.toml");
    fs::write(rig.folder().join("scene.toml"), SCENE)?;
    let steps = "step = [{ walk_to = [0, 0, -4] }, { expect = { event = 'thrown' } }]";
    fs::write(&script, format!("scene = 'scene.toml'\n{steps}"))?;

    let mut replay = rig.command(game_binary()?);
    replay.arg("replay").arg(&script).args(["--desktop", "--at", "0", "-vv"]);
    let mut viewer = rig.spawn(&mut replay)?;
    viewer.wait_for_output("the timeline has")?;
    xdotool(&rig, "search --name Onigokko windowsize --sync 640 360 windowmove --sync 0 0")?;
    xdotool(&rig, "search --name Onigokko windowfocus --sync sleep 0.5")?;

    xdotool(&rig, "mousemove 320 315 sleep 0.3 mousedown 1 sleep 0.3 mousemove 639 315")?;
    viewer.wait_for_output("the timeline is at tick 1")?;
    xdotool(&rig, "mousemove 0 315")?;
    viewer.wait_for_output("the timeline is at tick 0")?;
    xdotool(&rig, "mousemove 320 315 sleep 0.5 mouseup 1 sleep 0.3")?;

    xdotool(&rig, "mousemove 320 170 sleep 0.3 click 1")?;
    viewer.wait_for_output("inspecting crate")?;
    xdotool(&rig, "sleep 0.5")?;
    rig.screenshot()?.save(Path::new(sandbox::TARGET).join("timeline.png"))?;

    xdotool(&rig, "mousemove 135 347 sleep 0.3 click 1")?;
    viewer.wait_for_output("you have taken over, at 1.")?;
    assert!(viewer.terminate()?.success());
    ensure_validated(&viewer.output()?, &[Layer::Vulkan])
}

#[test]
fn after_a_save_the_inputs_so_far_are_played_again_on_the_edited_scene() -> Result<()> {
    let rig = rig()?;
    let scene = rig.folder().join("scene.toml");
    let with_points = |points: u32| {
        let on_the_way = "{ entity = 'player', distance = { min = 10, max = 10.5 }, to = 'crate' }";
        format!("{SCENE}\nrule = [{{ when = {on_the_way}, then = {{ score = {points} }} }}]")
    };
    fs::write(&scene, with_points(10))?;
    let mut game = Game::play(&rig, &[scene.to_str().unwrap(), "--desktop", "-vv"])?;
    xdotool(&rig, "search --name Onigokko windowsize --sync 480 270 windowfocus --sync keydown s")?;
    game.until("a walk", |tick| tick.pos("player").z > 2.0)?;
    xdotool(&rig, "keyup s")?;
    let before = game.after(45)?.pos("player");

    assert_eq!(game.after(1)?.0["game"]["score"], 10);

    // The player stays where they are, which is past the place that scores.
    fs::write(&scene, with_points(25))?;
    game.until("a fresh start", |tick| tick.0["game"]["score"] == 0)?;
    game.hear_after("caught up", || xdotool(&rig, "key F5"))?;
    let after = game.after(5)?;
    assert!(after.pos("player").abs_diff_eq(before, 0.02), "{before}");
    assert_eq!(after.0["game"]["score"], 25);

    // The keyboard is in charge again.
    xdotool(&rig, "keydown d")?;
    game.until("a step aside", |tick| tick.pos("player").x > 0.5)?;
    xdotool(&rig, "keyup d")?;
    game.quit(&[Layer::Vulkan])
}
