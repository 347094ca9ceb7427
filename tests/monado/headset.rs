//! The session, the head, and what the eyes are shown.

use std::fs;

use anyhow::Result;
use glam::{Vec2, vec3};
use onigokko_rig::{Layer, Options, Pose, Rig, ensure_validated, game_binary, wait_for};

use crate::game::{Game, PATIENCE, small_rig};
use crate::screen::{cards, find, skin};

#[test]
fn the_oni_turns_to_the_head_and_comes() -> Result<()> {
    let mut rig = small_rig()?;
    let mut game = Game::play(&rig, &["oni", "--xr"])?;
    let first =
        game.until("the oni to arrive", |tick| tick.number() > 90 && tick.is("oni", "idle"))?;
    assert!(first.pos("oni").abs_diff_eq(vec3(0.0, 0.0, -1.0), 0.02), "{first:?}");

    rig.head = Pose { position: [2.5, 1.2, -1.0], yaw: 90.0, pitch: -10.0 };
    rig.send()?;
    game.until("the oni to turn", |tick| {
        tick.is("oni", "walk") && (tick.yaw("oni") + 90.0).abs() < 2.0
    })?;
    let second = game.until("the oni to arrive again", |tick| tick.is("oni", "idle"))?;
    assert!(
        second.pos("head").abs_diff_eq(vec3(2.5, 1.2, -1.0), 0.01)
            && (second.yaw("head") - 90.0).abs() < 0.1,
        "{second:?}"
    );
    assert!(second.pos("oni").abs_diff_eq(vec3(1.5, 0.0, -1.0), 0.05), "{second:?}");
    game.leave_headset()
}

#[test]
fn it_ends_by_itself_after_so_many_frames() -> Result<()> {
    let rig = small_rig()?;
    let mut game = rig.spawn(rig.command(game_binary()?).args(["--frames", "10", "--debug"]))?;
    assert!(game.wait(PATIENCE)?.success());
    assert!(game.output()?.contains("on Monado"));
    ensure_validated(&game.output()?, &[Layer::Vulkan, Layer::OpenXr])
}

#[test]
fn losing_focus_stops_the_ticks_and_throws_nothing() -> Result<()> {
    let mut rig = small_rig()?;
    let mut game = Game::play(&rig, &["oni", "--xr", "-vv"])?;
    rig.right.trigger = 1.0;
    rig.send()?;
    game.after(45)?;

    const UNFOCUSED: &str = "the session is VISIBLE";
    let times_before = game.times_said(UNFOCUSED)?;
    let thief = rig.steal_focus()?;
    game.until_said(UNFOCUSED, times_before + 1)?;
    let paused_at = game.ticks().len();
    rig.right.trigger = 0.0;
    rig.send()?;
    game.after_frames(10)?;
    assert_eq!(game.ticks().len(), paused_at);
    thief.give_back();
    game.after(45)?;
    assert!(!game.has_seen("thrown"));
    game.assert_unbroken();
    game.leave_headset()
}

#[test]
fn monado_shows_both_eyes_upright_with_parallax_true_colour_and_the_controllers() -> Result<()> {
    let mut rig = Rig::start(Options::default())?;
    let scene = rig.folder().join("cards.toml");
    fs::write(
        &scene,
        cards(&[(vec3(0.0, 1.75, -0.6), "#808080"), (vec3(0.0, 0.4, -6.0), "#20c040")]),
    )?;
    let game = Game::play(&rig, &[scene.to_str().unwrap(), "--xr"])?;

    let (near, far) = wait_for("both cards in both eyes", PATIENCE, || {
        let picture = rig.screenshot()?;
        Ok(find(&picture, [128, 128, 128]).zip(find(&picture, [32, 192, 64])))
    })?;
    assert!(near[0].y < 220.0 && far[0].y > 280.0, "{near:?} {far:?}");
    assert!((near[0].y - near[1].y).abs() < 1.0);
    let disparity = |[left, right]: [Vec2; 2]| left.x - right.x;
    assert!(
        (20.0..35.0).contains(&disparity(near)) && (1.0..4.5).contains(&disparity(far)),
        "{near:?} {far:?}"
    );

    (rig.left.active, rig.right.pose) =
        (false, Pose { position: [0.1, 1.55, -0.3], yaw: 0.0, pitch: 40.0 });
    rig.send()?;
    for shown in [true, false] {
        wait_for("the controller to come or go", PATIENCE, || {
            Ok(((skin(&rig.screenshot()?) > 100) == shown).then_some(()))
        })?;
        rig.right.active = false;
        rig.send()?;
    }
    game.leave_headset()
}

#[test]
fn saving_a_scene_or_its_model_reloads_it_and_a_broken_save_is_shown_and_survived() -> Result<()> {
    const LACQUER: [u8; 3] = [28, 24, 34];
    let rig = Rig::start(Options { scale_percent: 25, ..Options::default() })?;
    let (scene, model) = (rig.folder().join("my scene.toml"), rig.folder().join("mine.glb"));
    let with = |name: &str| {
        format!(
            "sky = 'day'\nentity = [{{ kind = 'player', on_foot = false }}, {{ kind = 'target', name = '{name}', pos = [0, 0, -4], model = 'mine.glb' }}]"
        )
    };
    let error_is = |shown| {
        wait_for("the error to come or go", PATIENCE, || {
            Ok((find(&rig.screenshot()?, LACQUER).is_some() == shown).then_some(()))
        })
    };
    let torii = onigokko_assets::MODELS.get("torii").unwrap();
    fs::write(&model, torii)?;
    fs::write(&scene, with("first"))?;
    let mut game = Game::play(&rig, &[scene.to_str().unwrap(), "--xr"])?;

    fs::write(&scene, with("second"))?;
    game.until("the saved scene", |tick| tick.is("second", "idle"))?;
    error_is(false)?;
    fs::write(&scene, with("third").replace("pos", "pso"))?;
    game.process.wait_for_output("did you mean `pos`?")?;
    error_is(true)?;
    assert!(game.after(10)?.is("second", "idle"));

    fs::write(&scene, with("third"))?;
    game.until("the fixed scene", |tick| tick.is("third", "idle"))?;
    error_is(false)?;
    fs::write(&model, &torii[..100])?;
    error_is(true)?;
    fs::write(&model, torii)?;
    error_is(false)?;
    game.leave_headset()
}
