//! The session, the head, and what the eyes are shown.

use std::fs;

use anyhow::Result;
use glam::{Vec2, Vec3, vec3};
use image::RgbImage;
use onigokko_rig::{Layer, Options, Pose, Rig, ensure_validated, game_binary, wait_for};

use crate::game::{Game, PATIENCE, small_rig};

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
    let mut game = Game::play(&rig, &["oni", "--xr", "--verbose"])?;
    rig.right.trigger = 1.0;
    rig.send()?;
    game.after(45)?;

    let thief = rig.steal_focus()?;
    game.process.wait_for_output("FOCUSED\nDEBUG the session is VISIBLE")?;
    let paused_at = game.ticks().len();
    rig.right.trigger = 0.0;
    rig.send()?;
    rig.screenshot()?;
    assert_eq!(game.ticks().len(), paused_at);
    thief.give_back();
    game.after(45)?;
    assert!(!game.has_seen("thrown"));
    assert!(game.ticks().iter().zip(1..).all(|(tick, number)| tick.number() == number));
    game.leave_headset()
}

#[test]
fn a_runtime_that_dies_is_reported_and_is_no_crash() -> Result<()> {
    let mut rig = small_rig()?;
    let mut game = Game::play(&rig, &["car", "--xr"])?;
    rig.kill_runtime();
    assert_eq!(game.process.wait(PATIENCE)?.code(), Some(3));
    assert!(game.process.output()?.contains("error: "));
    Ok(())
}

/// The middle, in each eye, of the pixels that are within a few steps of `color`.
fn find(picture: &RgbImage, color: [u8; 3]) -> Option<[Vec2; 2]> {
    let eye_width = picture.width() / 2;
    let in_eye = |eye| {
        let matching = picture.enumerate_pixels().filter(|(x, _, pixel)| {
            x / eye_width == eye
                && pixel.0.iter().zip(color).all(|(&seen, wanted)| seen.abs_diff(wanted) <= 3)
        });
        let spots: Vec<_> =
            matching.map(|(x, y, _)| Vec2::new((x % eye_width) as f32, y as f32)).collect();
        (spots.len() > 60).then(|| spots.iter().sum::<Vec2>() / spots.len() as f32)
    };
    Some([in_eye(0)?, in_eye(1)?])
}

fn cards(cards: &[(Vec3, &str)]) -> String {
    let card = |(pos, color): &(Vec3, &str)| {
        let side = -pos.z * 0.15;
        format!(
            "{{ kind = 'block', pos = {pos}, size = [{side}, {side}, 0], surface = 'glow', color = '{color}' }},"
        )
    };
    format!(
        "sky = 'night'\nentity = [{{ kind = 'player', on_foot = false }}, {}]",
        cards.iter().map(card).collect::<String>()
    )
}

#[test]
fn monado_shows_both_eyes_upright_with_parallax_true_colour_and_the_controllers() -> Result<()> {
    const GOLD_RING: fn(&image::Rgb<u8>) -> bool =
        |pixel| pixel[0] > 80 && pixel[0] > pixel[2].saturating_add(15);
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
            Ok(((rig.screenshot()?.pixels().filter(|pixel| GOLD_RING(pixel)).count() > 100)
                == shown)
                .then_some(()))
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
    game.until("the mended scene", |tick| tick.is("third", "idle"))?;
    error_is(false)?;
    fs::write(&model, &torii[..100])?;
    error_is(true)?;
    fs::write(&model, torii)?;
    error_is(false)?;
    game.leave_headset()
}
