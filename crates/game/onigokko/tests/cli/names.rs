//! Checks that names from files are escaped in everything that is printed or written.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use onigokko_document::is_control;
use serde_json::{Value, json};

use crate::program::{Folder, checked};

const NAME: &str = "鬼\u{1b}[2J\u{9b}\u{7f}\r\nFORGED\u{202e}\u{2028}\u{ffff}<b a='\"&]]>";

fn scene() -> Vec<u8> {
    let name = onigokko_engine::replay::to_json(&NAME);
    format!("entity = {{ kind = 'oni', name = {name}, text = {name} }}").into()
}

#[track_caller]
fn as_text(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap();
    let is_plain = |line: &str| !line.contains(is_control) && !line.starts_with("FORGED");
    assert!(text.split('\n').all(is_plain), "{text:?}");
    text
}

#[track_caller]
fn as_xml(bytes: Vec<u8>) -> String {
    let text = as_text(bytes);
    assert!(text.contains("&#60;b a=") && !text.contains("]]>") && !text.contains('\u{ffff}'));
    text
}

/// Standard output, and standard error.
#[track_caller]
fn run(folder: &Folder, status: i32, arguments: &[&str]) -> [String; 2] {
    let output = checked(folder.command(arguments).output().unwrap(), status);
    [output.stdout, output.stderr].map(as_text)
}

#[test]
fn an_entitys_name_and_a_scenes_reach_the_summary_the_trace_the_plot_and_a_script() {
    let folder = Folder::with(&[(NAME, &scene())]);
    let outputs = ["--trace", "-", "--plot", "it.svg", "--record", "it.onirec"];
    let [trace, summary] =
        run(&folder, 0, &[&["sim", NAME, "--seconds", "0.01"][..], &outputs].concat());
    assert_eq!(summary.matches(r"鬼\u{1b}[2J").count(), 2, "{summary}");
    assert_eq!(serde_json::from_str::<Value>(&trace).unwrap()["entities"][1]["name"], NAME);
    as_xml(fs::read(folder.path("it.svg")).unwrap());

    let script = format!("{NAME}.toml");
    run(&folder, 0, &["replay", "it.onirec", "--to-script", &script]);
    as_text(fs::read(folder.path(&script)).unwrap());
    run(&folder, 0, &["test", &script]);
    run(&folder, 0, &["replay", &script]);
    run(&folder, 2, &["new", &script]);
}

#[test]
fn a_miss_names_its_script_and_entity_in_the_terminal_and_in_junit() {
    let script = b"scene = 'scene.toml'\nseconds = 0\nexpect = { entity = 'nobody', count = 1 }";
    let folder = Folder::with(&[("scene.toml", &scene()), (&format!("{NAME}.toml"), script)]);
    fs::write(folder.path("").join(OsStr::from_bytes(b"Shift JIS \x8b\x53.toml")), script).unwrap();
    let [count, said] = run(&folder, 1, &["test", ".", "--junit", "it.xml"]);
    assert_eq!(count, "0 passed, 2 failed\n");
    assert!(said.contains(r"player, 鬼\u{1b}[2J") && said.contains("JIS \u{fffd}S"), "{said}");
    assert_eq!(as_xml(fs::read(folder.path("it.xml")).unwrap()).matches("<failure ").count(), 2);
}

#[test]
fn a_models_names_reach_its_report_and_its_errors() {
    let model = json!({
        "asset": { "version": "2.0" },
        "accessors": [{ "componentType": 5126, "count": 3, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": NAME.repeat(2) }],
        "nodes": [{ "mesh": 0, "name": NAME }],
        "animations": [{ "name": NAME, "samplers": [], "channels": [] }],
    });
    let damaged = json!({ "asset": { "version": "2.0" }, "meshes": [{ "primitives": [{ "attributes": { NAME: NAME } }] }] });
    let folder = Folder::with(&[
        (NAME, model.to_string().as_bytes()),
        ("it.gltf", model.to_string().as_bytes()),
        ("damaged.gltf", damaged.to_string().as_bytes()),
        ("clip.toml", b"entity = { kind = 'oni', model = 'it.gltf', clips.walk = 'x' }"),
        ("node.toml", b"entity = { kind = 'car', model = 'it.gltf', wheels = 'x' }"),
    ]);
    assert!(run(&folder, 0, &["inspect", NAME]).iter().all(|text| text.contains("FORGED")));
    run(&folder, 0, &["sim", "oni", "--seconds", "0", "--model", &format!("oni={NAME}")]);
    run(&folder, 2, &["sim", &format!("{NAME}.toml")]);
    let [report, _] = run(&folder, 0, &["inspect", NAME, "--json"]);
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["clips"][0]["name"], NAME.replace(char::is_control, ""));
    for arguments in [
        &["inspect", "damaged.gltf"][..],
        &["inspect", "it.gltf", "--shot", "it.png", "--clip", "x"],
        &["sim", "clip.toml"],
        &["sim", "node.toml"],
    ] {
        assert!(run(&folder, 2, arguments)[1].contains("鬼"), "{arguments:?}");
    }
}
