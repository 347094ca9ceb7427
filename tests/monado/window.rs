//! The desktop window, under a real X server.

use anyhow::Result;
use onigokko_rig::{Layer, Options, Rig, wait_for};

use crate::game::{Game, PATIENCE};

#[test]
fn with_no_headset_a_window_opens_and_the_keyboard_and_mouse_play() -> Result<()> {
    let rig = Rig::start(Options { runtime: false, ..Options::default() })?;
    let xdotool = |words: &str| rig.tool("xdotool", &words.split(' ').collect::<Vec<_>>());
    let mut game = Game::play(&rig, &["garden", "-vv"])?;
    assert!(game.process.output()?.contains("not playing in a headset: no OpenXR runtime"));
    xdotool("search --name Onigokko windowsize --sync 480 270 windowfocus --sync")?;
    xdotool("mousemove 200 100 click 1")?;
    // A newcomer's first click does what the prompt says, as well as locking the pointer.
    game.until_event("thrown")?;

    xdotool("keydown s keydown Left")?;
    game.until("the keys to act", |tick| tick.pos("player").z > 0.5 && tick.yaw("car") > 10.0)?;
    xdotool("keyup s keyup Left mousemove_relative 100 0")?;
    game.until("the mouse to turn the head", |tick| tick.yaw("head") < -5.0)?;

    xdotool("key Escape")?;
    wait_for("the pause menu", PATIENCE, || {
        Ok((rig.screenshot()?.pixels().filter(|pixel| pixel.0 == [28, 24, 34]).count() > 1000)
            .then_some(()))
    })?;
    let paused_at = game.ticks().len();
    game.after_frames(10)?;
    assert_eq!(game.ticks().len(), paused_at);
    xdotool("click 1")?;
    game.after(10)?;
    game.quit(&[Layer::Vulkan])
}
