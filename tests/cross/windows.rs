//! The program that the zip holds, under Wine.

use std::fs;
use std::path::Path;

use anyhow::Result;
use onigokko_rig::{FRAME_STARTS, Process, sandbox, wait_for};
use serde_json::Value;

use crate::machine::System::{Linux, Windows};
use crate::machine::{Machine, PATIENCE, app_data, binary};
use crate::picture;

#[test]
fn the_scenarios_pass() -> Result<()> {
    Machine::with_windows()?.check_scenarios(Windows)
}

#[test]
fn doctor_finds_the_loader_inside_and_vulkan_and_says_how_to_get_a_runtime() -> Result<()> {
    let machine = Machine::with_windows()?;
    let mut doctor = machine.game(Windows, &["doctor", "--json"])?;
    let said = machine.finish(doctor.env_remove("XR_RUNTIME_JSON"), 1)?;
    let report: Value = serde_json::from_str(said.lines().find(|it| it.starts_with('{')).unwrap())?;
    let check = |name: &str| {
        report["checks"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
    };
    let found = ["loader", "runtime", "vulkan"].map(|name| check(name)["ok"] == true);
    assert_eq!(found, [true, false, true], "{said}");
    assert!(check("runtime")["advice"].to_string().contains("SteamVR"), "{said}");
    Ok(())
}

#[test]
fn the_window_shows_what_it_shows_on_linux() -> Result<()> {
    let machine = Machine::with_windows()?;
    let expected = picture::on_x11(&machine)?;
    let _game = machine.open_window(&mut machine.game(Windows, &picture::SHOW)?)?;
    picture::wait_for_match("windows", &expected, || machine.rig.screenshot())
}

/// Presses a key, and waits for the menu to be at `place`.
fn press(machine: &Machine, game: &mut Process, key: &str, place: &str) -> Result<()> {
    machine.rig.tool("xdotool", &["keydown", key])?;
    game.wait_for_output(&format!("the menu is at Title: {place}"))?;
    // The menu must have a frame in which the key is up.
    machine.rig.tool("xdotool", &["keyup", key])?;
    let frames = || Ok::<_, anyhow::Error>(game.output()?.matches(FRAME_STARTS).count());
    let wanted = frames()? + 5;
    wait_for("five more frames", PATIENCE, || Ok((frames()? >= wanted).then_some(())))
}

#[test]
fn settings_and_scores_are_in_the_users_roaming_folder() -> Result<()> {
    let (machine, folder) = (Machine::with_windows()?, app_data("Roaming"));
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("settings.toml"), "\u{feff}# 私の\r\nversion = 1\r\nspeed = 0.5\r\n")?;
    fs::write(folder.join("scores.toml"), "version = 1\r\n[night]\r\nnormal = 900\r\n")?;

    let mut game = machine.open_window(&mut machine.game(Windows, &["--desktop", "-vv"])?)?;
    machine.on_window("^Onigokko$", "windowsize --sync 320 180")?;
    press(&machine, &mut game, "Down", "Keep the mountain temple")?;
    press(&machine, &mut game, "Down", "Keep the bridge")?;
    // Only a win among the scores offers it.
    press(&machine, &mut game, "Down", "Endless night")?;
    press(&machine, &mut game, "Down", "Difficulty")?;
    press(&machine, &mut game, "Right", "Difficulty Hard")?;
    let saved = wait_for("the setting to be saved", PATIENCE, || {
        Ok(Some(fs::read_to_string(folder.join("settings.toml"))?).filter(|it| it.contains("hard")))
    })?;
    assert!(saved.contains("# 私の") && saved.contains("speed = 0.5"), "{saved}");
    Ok(())
}

#[test]
fn a_scene_at_a_path_with_spaces_and_japanese_plays_reloads_and_records() -> Result<()> {
    let machine = Machine::with_windows()?;
    let folder = machine.rig.folder().join("私の 場面");
    let with = |name: &str| {
        format!(
            "entity = [{{ kind = 'target', name = '{name}', pos = [0, 0, -4], model = '鳥 居.glb' }}]"
        )
    };
    fs::create_dir(&folder)?;
    fs::write(folder.join("鳥 居.glb"), onigokko_assets::MODELS.get("torii").unwrap())?;
    fs::write(folder.join("鬼 ごっこ.toml"), with("first"))?;

    let scene = r"私の 場面\鬼 ごっこ.toml";
    machine
        .run(Windows, &["sim", scene, "--seconds", "1", "--record", r"私の 場面\記 録.onirec"])?;
    assert!(machine.run(Linux, &["replay", "私の 場面/記 録.onirec"])?.contains("verified"));

    let mut play = machine.game(Windows, &[scene, "--desktop", "--trace", "-"])?;
    let mut game = machine.open_window(&mut play)?;
    game.wait_for_output("\"first\"")?;
    fs::write(folder.join("鬼 ごっこ.toml"), with("second"))?;
    game.wait_for_output("\"second\"")?;
    // As an editor saves that first writes a copy.
    fs::write(folder.join("copy"), with("third"))?;
    fs::rename(folder.join("copy"), folder.join("鬼 ごっこ.toml"))?;
    game.wait_for_output("\"third\"")
}

#[test]
fn the_flight_recorder_keeps_the_last_ten_runs() -> Result<()> {
    let machine = Machine::with_windows()?;
    for run in 1..=12 {
        let seed = run.to_string();
        machine.run(Windows, &["garden", "--desktop", "--frames", "3", "--seed", &seed])?;
    }
    let kept = |name: &str| app_data("Local").join(name).with_extension("onirec");
    assert!(!kept("run-2").exists());
    for (name, seed) in [("run-3", 3), ("run-11", 11), ("latest", 12)] {
        let file = kept(name).display().to_string();
        assert!(machine.run(Linux, &["replay", &file])?.contains("verified"));
        let script = machine.run(Linux, &["replay", &file, "--to-script", "-"])?;
        assert!(script.contains(&format!("seed = {seed}\n")), "{script}");
    }
    Ok(())
}

/// `start` gives a program a console of its own, as Explorer does.
fn double_click(machine: &Machine, arguments: &[&str]) -> Result<Process> {
    let mut start = machine.wine("wine");
    let game = format!("Z:{}", binary(Windows)?.display()).replace('/', r"\");
    machine.rig.spawn(start.args(["start", "/wait", &game]).args(arguments))
}

fn wait_for_console(machine: &Machine, is_shown: bool) -> Result<()> {
    let search = ["search", "--onlyvisible", "--class", "conhost"];
    wait_for("the console to come or go", PATIENCE, || {
        Ok((machine.rig.tool("xdotool", &search).is_ok() == is_shown).then_some(()))
    })
}

#[test]
fn a_double_click_leaves_no_console_though_another_command_keeps_it() -> Result<()> {
    let machine = Machine::with_windows()?;
    let _game = double_click(&machine, &[])?;
    machine.on_window("^Onigokko$", "getwindowname")?;
    wait_for_console(&machine, false)?;
    let _sim = double_click(&machine, &["sim", "garden", "--seconds", "3600"])?;
    wait_for_console(&machine, true)
}

#[test]
fn a_fatal_error_is_in_a_box_after_a_double_click_and_only_then() -> Result<()> {
    let machine = Machine::with_windows()?;
    for argument in ["missing.toml", "--misspelt"] {
        let mut game = double_click(&machine, &[argument])?;
        machine.on_window("Onigokko has stopped", "windowfocus --sync sleep 1")?;
        machine.rig.screenshot()?.save(Path::new(sandbox::TARGET).join("cross-error.png"))?;
        machine.rig.tool("xdotool", &["key", "Return"])?;
        assert_eq!(game.wait(PATIENCE)?.code(), Some(2));
        assert!(machine.finish(&mut machine.game(Windows, &[argument])?, 2)?.contains(argument));
    }
    Ok(())
}

#[test]
fn an_export_has_its_own_name_and_icon_and_plays_after_its_sources_are_gone() -> Result<()> {
    let machine = Machine::with_windows()?;
    let folder = machine.rig.folder();
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/training");
    machine.rig.tool("cp", &["-r", example, folder.join("sources").to_str().unwrap()])?;
    let scene = r"sources\course.toml";
    machine.run(Windows, &["export", scene, "--name", "Lockout", "--out", "handed over"])?;
    fs::remove_dir_all(folder.join("sources"))?;

    let program = folder.join("handed over/lockout.exe");
    let in_utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let bytes = fs::read(&program)?;
    let name = in_utf16("ProductName\0\0Lockout");
    assert!(bytes.windows(name.len()).any(|window| window == name));

    let mut play = machine.wine("wine");
    let mut game = machine.rig.spawn(play.arg(&program).args(["--desktop", "--trace", "-"]))?;
    machine.on_window("^Lockout$", "windowfocus --sync")?;
    game.wait_for_output("\"extinguisher\"")?;
    game.wait_for_output("\"tick\":90,")?;
    machine.rig.screenshot()?.save(Path::new(sandbox::TARGET).join("cross-export.png"))?;
    assert!(app_data("Local").with_file_name("lockout").exists());
    assert!(!app_data("Local").exists());
    Ok(())
}
