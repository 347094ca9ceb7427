use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use onigokko_assets::{MODELS, SCENES};
use serde_json::{Value, json};

use crate::program::{Folder, checked};

const DRIVE: &[u8] = br#"
version = 1
scene = "car"
seconds = 2
seed = 1

[[input]]
at = 0.0
head = { pos = [0, 1.6, 0], yaw = 0, pitch = 0 }
drive = [0, 1]

[[input]]
at = 1.0
drive = [0, 0]

[[expect]]
at = 2.0
entity = "car"
pos = [0, 0.905, -2.3]
within = 0.02
"#;

fn hashes(trace: &[Value]) -> Vec<&str> {
    trace.iter().map(|line| line["hash"].as_str().unwrap()).collect()
}

#[test]
fn a_script_drives_the_car_and_the_trace_has_a_line_a_tick() {
    let trace = Folder::with(&[("drive.toml", DRIVE)]).trace(&["sim", "--script", "drive.toml"]);
    assert!(trace.iter().map(|line| line["tick"].as_u64().unwrap()).eq(1..=180));
    let line = &trace[89];
    let car = &trace[179]["entities"][1];
    assert_eq!(
        (&line["t"], &line["head"]),
        (&json!(1.0), &json!({ "pos": [0.0, 1.6, 0.0], "yaw": 0.0, "tracked": true }))
    );
    assert_eq!(
        line["entities"][0],
        json!({ "id": 1, "kind": "player", "name": "player", "pos": [0.0, 0.0, 0.0], "yaw": 0.0, "state": "grounded" })
    );
    assert_eq!((&car["kind"], &car["state"]), (&json!("car"), &json!("idle")));
    assert!((car["pos"][2].as_f64().unwrap() + 2.3).abs() < 0.002, "{car}");
}

#[test]
fn every_tick_has_the_same_hash_at_any_display_rate() {
    let script = b"seconds = 3
input = [
    { at = 0.1, drive = [0.4, 1], walk = [1, 0.2] },
    { at = 0.52, head = { pos = [1, 1.2, 0.5], yaw = 20 }, throw = true, jump = true },
    { at = 0.53, throw = false },
    { at = 2, tracked = false },
]";
    let folder = Folder::with(&[("run.toml", script)]);
    for scene in SCENES.names() {
        let [usual, others @ ..] = ["90", "37", "72", "144"]
            .map(|fps| folder.trace(&["sim", scene, "--script", "run.toml", "--fps", fps]));
        assert_eq!(usual.len(), 270);
        for other in &others {
            assert_eq!(hashes(other), hashes(&usual), "{scene}");
        }
    }
}

#[test]
fn a_sparse_trace_has_the_last_tick_and_every_event() {
    let folder =
        Folder::with(&[("throw.toml", b"input = [{ throw = true }, { at = 0.1, throw = false }]")]);
    let trace = folder.trace(&[
        "sim",
        "oni",
        "--script",
        "throw.toml",
        "--seconds",
        "1",
        "--trace-every",
        "40",
    ]);
    assert_eq!(
        trace.iter().map(|line| line["tick"].as_u64().unwrap()).collect::<Vec<_>>(),
        [40, 80, 90]
    );
    assert_eq!(trace[0]["events"][1]["type"], "hit");
    assert_eq!(
        (&trace[0]["events"][1]["id"], &trace[1]["events"]),
        (&trace[0]["entities"][1]["id"], &json!([]))
    );
}

#[test]
fn a_model_beside_a_scene_or_on_the_command_line_loads_whatever_its_path() {
    let scene = |model: &str| format!("entity = [{{ kind = 'car', {model} }}]").into_bytes();
    let folder = Folder::with(&[
        ("私の 場面/模型/赤い 鬼.glb", MODELS.get("oni").unwrap()),
        ("私の 場面/file.toml", &scene(r"model = '模型\赤い 鬼.glb'")),
        ("named.toml", &scene("model = 'oni'")),
        ("plain.toml", &scene("")),
    ]);
    let hash = |arguments: &[&str]| {
        folder.trace(&[&["sim", "--seconds", "0.1"], arguments].concat())[8]["hash"].clone()
    };
    assert_eq!(hash(&["私の 場面/file.toml"]), hash(&["named.toml"]));
    assert_eq!(
        hash(&["plain.toml", "--model", "Car=私の 場面/模型/赤い 鬼.glb"]),
        hash(&["named.toml"])
    );
    assert_ne!(hash(&["plain.toml"]), hash(&["named.toml"]));
}

#[test]
fn bad_arguments_and_files_exit_with_2_and_say_why() {
    let folder = Folder::with(&[
        ("lost.toml", b"[[entity]]\nkind = 'oni'\nmodel = 'gone.glb'"),
        ("huge.toml", &vec![b'#'; (16 << 20) + 1]),
        ("cut.glb", &MODELS.get("oni").unwrap()[..5000]),
        (
            "nosy.gltf",
            br#"{"asset":{"version":"2.0"},"buffers":[{"uri":"../secret","byteLength":1}]}"#,
        ),
        ("drive.toml", DRIVE),
    ]);
    for (arguments, cause) in [
        (&["sim", "shrin"][..], "did you mean `shrine`?"),
        (&["lost.toml"], "lost.toml:3:9: the model gone.glb"),
        (&["sim", "huge.toml"], "16 MiB"),
        (&["sim", "--model", "oni=cut.glb"], "cut.glb: not glTF 2.0"),
        (&["sim", "--model", "oni=nosy.gltf"], "outside the model's own folder"),
        (&["sim", "--model", "onni=cut.glb"], "did you mean `oni`?"),
        (&["sim", "--script", "lost.toml"], "lost.toml is a scene, not a script"),
        (&["sim", "--fps", "nan"], "use a number"),
        (&["sim", "--trace", "cut.glb/trace"], "cannot write cut.glb/trace"),
        (&["sim", "--script", "drive.toml", "--trace", "./drive.toml"], "would destroy"),
        (&["new", "drive.toml"], "already exists"),
    ] {
        let message = folder.ends_with(2, arguments);
        assert!(message.contains(cause), "{arguments:?}: {message}");
    }
    assert_eq!(fs::read(folder.path("drive.toml")).unwrap(), DRIVE);
}

#[test]
#[cfg_attr(windows, ignore = "plays")]
fn a_device_that_was_insisted_on_exits_with_3() {
    let folder = Folder::with(&[]);
    assert!(folder.ends_with(3, &["play", "--xr"]).contains("OpenXR"));
    assert!(folder.ends_with(3, &["oni", "--desktop"]).contains("no display"));
}

#[test]
#[cfg_attr(windows, ignore = "plays")]
fn doctor_and_a_failed_start_tell_no_runtime_from_no_vulkan_and_say_how_to_mend_each() {
    let folder = Folder::with(&[]);
    let said = folder.ends_with(3, &["--xr"]);
    for text in [
        "no OpenXR runtime is active",
        "Monado:",
        "WiVRn:",
        "SteamVR:",
        "PRESSURE_VESSEL_IMPORT_OPENXR_1_RUNTIMES=1",
    ] {
        assert!(said.contains(text), "{said}");
    }
    let examine = |command: &mut std::process::Command| {
        let report: Value =
            serde_json::from_slice(&checked(command.output().unwrap(), 1).stdout).unwrap();
        [0, 1, 3].map(|check| report["checks"][check]["ok"] == true)
    };
    let mut doctor = folder.command(&["doctor", "--json"]);
    assert_eq!(examine(&mut doctor), [true, false, true]);
    assert_eq!(
        examine(
            doctor.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, "none.json")))
        ),
        [true, false, false]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_loader_that_cannot_be_opened_is_told_from_a_missing_runtime() {
    let folder = Folder::with(&[
        ("libopenxr_loader.so.1", b"not a library"),
        ("libopenxr_loader.so", b"not a library"),
    ]);
    let output = checked(
        folder.command(&["--xr"]).env("LD_LIBRARY_PATH", folder.path("")).output().unwrap(),
        3,
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("install libopenxr-loader1"));
}

#[test]
#[cfg_attr(windows, ignore = "plays")]
fn with_no_headset_and_no_display_it_says_so_and_saves_a_stereo_picture() {
    let folder = Folder::with(&[]);
    let said = folder.ends_with(0, &[]);
    assert!(said.contains("not playing in a headset") && said.contains("no display"), "{said}");
    assert_eq!(image::image_dimensions(folder.path("onigokko-demo.png")).unwrap(), (1600, 800));
}

#[test]
fn a_new_scene_is_a_commented_copy_that_gives_the_same_world() {
    let folder = Folder::with(&[]);
    for scene in SCENES.names() {
        let file = format!("{scene}.toml");
        folder.ends_with(0, &["new", &file, "--from", scene]);
        assert!(
            fs::read_to_string(folder.path(&file)).unwrap().starts_with("# A scene of Onigokko")
        );
        assert_eq!(
            folder.trace(&["sim", &file, "--seconds", "0.2"]),
            folder.trace(&["sim", scene, "--seconds", "0.2"])
        );
    }
}

#[test]
fn a_reader_that_leaves_ends_the_run_quietly() {
    let folder = Folder::with(&[]);
    let mut command = folder.command(&["sim", "--seconds", "86400", "--trace", "-"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(checked(child.wait_with_output().unwrap(), 0).stderr, b"");
}
