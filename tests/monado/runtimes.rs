//! Runtimes that offer more, less or other things than Monado does.

use std::fs;

use anyhow::Result;
use glam::{Vec2, vec3};
use onigokko_rig::{Eye, Fault, Fov, Options, Pose, Rig, game_binary, wait_for};
use serde_json::Value;

use crate::game::{Game, PATIENCE, small_rig};
use crate::screen::{cards, find};

const GREY: [u8; 3] = [128; 3];
const OPTIONAL: &str = "XR_KHR_vulkan_enable2 XR_EXT_local_floor XR_KHR_composition_layer_depth XR_KHR_visibility_mask \
    XR_FB_display_refresh_rate XR_EXT_hand_tracking XR_EXT_hand_interaction XR_EXT_user_presence \
    XR_OCULUS_audio_device_guid";

/// Plays a scene of one grey card, at eye height and 1 m ahead, and gives where each eye shows it.
fn show_the_card(
    rig: &Rig,
    faults: &[Fault<'_>],
    settings: &str,
    flags: &[&str],
) -> Result<(Game, [Vec2; 2])> {
    let (layer, scene, config) =
        (rig.faults()?, rig.folder().join("card.toml"), rig.folder().join(".config/onigokko"));
    faults.iter().try_for_each(|&fault| layer.start(fault))?;
    fs::write(&scene, cards(&[(vec3(0.0, 1.525, -1.0), "#808080")]))?;
    fs::create_dir_all(&config)?;
    fs::write(config.join("settings.toml"), settings)?;
    let mut game = Game::afflicted(rig, &layer, &[&[scene.to_str().unwrap()], flags].concat())?;
    game.until_said("swapchain", 1)?;
    let places =
        wait_for("a true grey in both eyes", PATIENCE, || Ok(find(&rig.screenshot()?, GREY)))?;
    Ok((game, places))
}

fn plain_rig() -> Result<Rig> {
    let mut rig = Rig::start(Options { scale_percent: 25, ..Options::default() })?;
    (rig.left.active, rig.right.active) = (false, false);
    rig.send().map(|()| rig)
}

#[track_caller]
fn assert_said(game: &Game, wanted: &[&str], unwanted: &[&str]) {
    let output = game.process.output().unwrap();
    for text in wanted {
        assert!(output.contains(text), "never said {text:?}");
    }
    for text in unwanted {
        assert!(!output.contains(text), "said {text:?}");
    }
}

#[test]
fn all_that_is_offered_is_used_and_every_profile_that_monado_knows_is_accepted() -> Result<()> {
    let rig = plain_rig()?;
    let (game, [left, right]) =
        show_the_card(&rig, &[Fault::WideMask, Fault::AlphaBlending], "", &["--passthrough"])?;
    assert!(left.y < right.y - 8.0, "the mask must hide the card's lower half: {left} {right}");
    let reports =
        ["frame one swapchain, depth, blended", "timeline semaphores true", "space LOCAL_FLOOR"];
    assert_said(&game, &reports, &["refused", "refresh rate"]);
    assert!(game.times_said("took the bindings")? >= 11);
    game.leave_headset()
}

#[test]
fn settings_turn_each_extra_off_and_give_each_eye_a_swapchain() -> Result<()> {
    let rig = plain_rig()?;
    let settings = "depth_layer = false\nvisibility_mask = false\nswapchain_an_eye = true\nfastest_refresh = true\nrender_scale = 0.8\n\
        presence_sensor = false";
    // `show_the_card` waits for a tick, which would never come if the game heeded the sensor.
    let (game, [left, right]) = show_the_card(
        &rig,
        &[Fault::WideMask, Fault::AlphaBlending, Fault::OnlySpaces("2 3"), Fault::UserAbsent],
        settings,
        &[],
    )?;
    assert!((left.y - right.y).abs() < 1.5 && left.x > right.x + 10.0, "{left} {right}");
    assert_said(
        &game,
        &["frame two swapchains, no depth, opaque", "refresh rate 120", "width 192", "space STAGE"],
        &[],
    );
    game.leave_headset()
}

#[test]
fn steam_vr_gets_a_swapchain_for_each_eye_with_no_setting() -> Result<()> {
    let rig = plain_rig()?;
    let (game, [left, right]) =
        show_the_card(&rig, &[Fault::RuntimeName("SteamVR/OpenXR")], "", &[])?;
    assert!(left.x > right.x + 10.0, "{left} {right}");
    assert_said(&game, &["frame two swapchains, depth"], &["one swapchain"]);
    game.leave_headset()
}

#[test]
fn virtual_desktop_gets_no_depth_and_the_runtime_chooses_the_gpu() -> Result<()> {
    let rig = plain_rig()?;
    let faults = [Fault::RuntimeName("VirtualDesktopXR")];
    let (game, _) = show_the_card(&rig, &faults, "", &["--gpu", "abacus"])?;
    let wanted = ["frame one swapchain, no depth", "--gpu does not apply in a headset"];
    assert_said(&game, &wanted, &["swapchain, depth"]);
    game.leave_headset()
}

#[test]
fn a_bare_runtime_with_the_older_vulkan_extension_bgra_and_refusals_still_plays() -> Result<()> {
    let rig = plain_rig()?;
    let faults = [
        Fault::HideExtensions(OPTIONAL),
        Fault::OnlyFormats("50"),
        Fault::OnlySpaces("2"),
        Fault::OnlyProfiles("index_controller"),
    ];
    let (game, _) = show_the_card(&rig, &faults, "", &["--passthrough"])?;
    let wanted = [
        "frame one swapchain, no depth, opaque",
        "format 50",
        "space LOCAL\n",
        "refused the bindings for oculus",
        "no passthrough",
    ];
    assert_said(&game, &wanted, &["refresh rate", "timeline semaphores"]);
    game.leave_headset()
}

#[test]
fn canted_eyes_converge_with_no_arrays_and_no_srgb_format() -> Result<()> {
    let mut rig = plain_rig()?;
    let eye = |side: f32, [left, right]: [f32; 2]| Eye {
        pose: Pose { position: [0.03 * side, 0.0, 0.0], yaw: -10.0 * side, pitch: 0.0 },
        fov: Fov { left, right, up: 45.0, down: -40.0 },
    };
    rig.eyes = Some([eye(-1.0, [-50.0, 35.0]), eye(1.0, [-35.0, 50.0])]);
    rig.send()?;
    let (game, [left, right]) =
        show_the_card(&rig, &[Fault::NoArrays, Fault::OnlyFormats("97 126")], "", &[])?;
    assert_said(&game, &["frame two swapchains, depth", "format 97"], &[]);
    // The card is 10° and the parallax to the right of the left eye's axis, on a display 85° wide.
    let expected = 240.0 * (1.0 + (10_f32.to_radians() + 0.03).tan() / 42.5_f32.to_radians().tan());
    assert!(
        (left.x - expected).abs() < 4.0 && (right.x - (480.0 - expected)).abs() < 4.0,
        "{left} {right}, not {expected}"
    );
    game.leave_headset()
}

#[test]
fn the_mirror_shows_the_game_and_hiding_it_holds_nothing_back() -> Result<()> {
    let rig = plain_rig()?;
    let (faults, scene) = (rig.faults()?, rig.folder().join("card.toml"));
    fs::write(&scene, cards(&[(vec3(0.0, 1.525, -1.0), "#808080")]))?;
    let mut game = Game::afflicted(&rig, &faults, &[scene.to_str().unwrap(), "--mirror"])?;
    let mirror = |action: &[&str]| {
        rig.tool("xdotool", &[&["search", "--sync", "--name", "Onigokko mirror"], action].concat())
    };
    mirror(&["windowmove", "0", "0", "windowraise"])?;
    // Monado's own window has the card in each half, and nothing in the middle.
    wait_for("the card in the mirror", PATIENCE, || {
        Ok((rig.screenshot()?.get_pixel(500, 270).0.map(|it| it.abs_diff(128) < 3) == [true; 3])
            .then_some(()))
    })?;
    mirror(&["windowunmap", "--sync"])?;
    game.after(60)?;
    game.leave_headset()
}

#[test]
fn doctor_tells_a_ready_machine_from_no_headset_and_from_a_stopped_runtime() -> Result<()> {
    let mut rig = small_rig()?;
    let faults = rig.faults()?;
    let examine = |rig: &Rig| -> Result<(Option<i32>, Vec<Value>)> {
        let mut doctor =
            rig.spawn(faults.afflict(&mut rig.command(game_binary()?)).args(["doctor", "--json"]))?;
        let (status, output) = (doctor.wait(PATIENCE)?, doctor.output()?);
        let report: Value =
            serde_json::from_str(output.lines().find(|line| line.starts_with('{')).unwrap())?;
        Ok((status.code(), report["checks"].as_array().unwrap().clone()))
    };
    let passed = |checks: &[Value]| {
        checks
            .iter()
            .filter(|it| it["ok"] == true)
            .map(|it| it["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };

    let pad = rig.plug_gamepad()?;
    let (status, checks) = examine(&rig)?;
    assert_eq!(
        (status, passed(&checks).join(" ")),
        (Some(0), "loader runtime headset vulkan gamepads".into())
    );
    pad.unplug();
    faults.start(Fault::NoHeadset)?;
    let (status, checks) = examine(&rig)?;
    assert_eq!((status, passed(&checks).join(" ")), (Some(1), "loader runtime vulkan".into()));
    faults.start(Fault::SystemHangs)?;
    let (status, checks) = examine(&rig)?;
    assert_eq!((status, &checks[2]["detail"]), (Some(1), &"no answer in 20s".into()));
    rig.kill_runtime();
    let (_, checks) = examine(&rig)?;
    assert!(
        checks[1]["detail"].as_str().unwrap().contains("is running")
            && checks[1]["advice"].to_string().contains("monado-service")
    );
    Ok(())
}
