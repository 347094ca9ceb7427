//! A test that `--to-script` writes uses the user's own files, and no output replaces one of them.

use std::fs;
use std::io::Cursor;

use onigokko_assets::{MODELS, SOUNDS};
use serde_json::json;

use crate::program::Folder;

const HOUSE: &str = "entity = [
    { kind = 'level', model = 'art/floor.gltf' },
    { kind = 'player', pos = [0, 0, 0] },
    { kind = 'block', name = 'crate', pos = [3, 0, 0], yaw = 20, size = [0.4, 0.4, 0.4], grab = true },
    { kind = 'block', name = 'flap', pos = [-4, 1, 0], size = [1, 0.05, 1], hinge = { axis = [1, 0, 0], anchor = [0, 0, -0.5], max = 40 } },
    { kind = 'zone', name = 'mat', pos = [0, 0, -3], size = [2, 1, 2] },
]
rule = [
    { name = 'welcome', when = { event = 'entered', entity = 'mat' }, then = { sound = 'chime.wav' } },
    { name = 'alarm', when = { after = 99 } },
]";
const WALK: &[u8] = b"seconds = 4\ninput = [{ walk = [0, 1] }, { at = 3, walk = [0, 0] }]";

/// A textured square of 40 m, whose corners are in `floor.dat`.
fn floor(height: f32) -> Vec<u8> {
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "translation": [0.0, height, 0.0] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "floor.png" }],
        "buffers": [{ "uri": "floor.dat", "byteLength": 72 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-20, 0, -20], "max": [20, 0, 20] },
            { "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC2" },
        ],
    });
    gltf.to_string().into_bytes()
}

/// A project with a recording of a walk in it, `run.onirec`.
fn project() -> Folder {
    let corners = [[-1, -1], [-1, 1], [1, 1], [-1, -1], [1, 1], [1, -1]];
    let numbers = corners.iter().flat_map(|&[x, z]| [x as f32 * 20.0, 0.0, z as f32 * 20.0]);
    let mut texture = Cursor::new(Vec::new());
    image::RgbaImage::new(2, 2).write_to(&mut texture, image::ImageFormat::Png).unwrap();
    let folder = Folder::with(&[
        ("house.toml", HOUSE.as_bytes()),
        ("walk.toml", WALK),
        ("chime.wav", SOUNDS.get("gong").unwrap()),
        ("art/floor.gltf", &floor(0.0)),
        ("art/floor.dat", &Vec::from_iter(numbers.flat_map(f32::to_le_bytes))),
        ("art/floor.png", texture.get_ref()),
    ]);
    folder.ends_with(0, &["sim", "house.toml", "--script", "walk.toml", "--record", "run.onirec"]);
    folder
}

/// Runs `test` while `file` has other contents.
#[track_caller]
fn test_with(folder: &Folder, file: &str, contents: &[u8], status: i32, script: &str) -> String {
    let original = fs::read(folder.path(file)).unwrap();
    fs::write(folder.path(file), contents).unwrap();
    let said = folder.ends_with(status, &["test", script]);
    fs::write(folder.path(file), original).unwrap();
    said
}

#[test]
fn an_edit_to_the_scene_or_the_level_reaches_a_whole_test_and_a_part() {
    let folder = project();
    folder.ends_with(0, &["replay", "run.onirec", "--to-script", "tests/whole.toml"]);
    folder
        .ends_with(0, &["replay", "run.onirec", "--from", "0.5", "--to-script", "tests/part.toml"]);
    for script in ["tests/whole.toml", "tests/part.toml"] {
        folder.ends_with(0, &["test", script]);
        for (old, new, status, said) in [
            ("pos = [3, 0, 0]", "pos = [3, 0, 1]", 1, "\"crate\" within"),
            ("yaw = 20", "yaw = 30", 1, "° off"),
            ("max = 40", "max = 20", 1, "\"flap\""),
            ("after = 99", "after = 2", 1, "alarm"),
            ("pos = [0, 0, -3]", "pos = [9, 0, -3]", 1, "welcome"),
            ("]\nrule", "{ kind = 'wall', pos = [9, 0, 9] }]\nrule", 0, ""),
        ] {
            let edited = HOUSE.replace(old, new);
            let output = test_with(&folder, "house.toml", edited.as_bytes(), status, script);
            assert!(output.contains(said), "{new}: {output}");
        }
        test_with(&folder, "art/floor.gltf", &floor(-50.0), 1, script);
        assert!(test_with(&folder, "art/floor.gltf", b"oops", 2, script).contains("floor.gltf"));
    }
    let size = |name| fs::metadata(folder.path(name)).unwrap().len();
    assert!(size("tests/part.start.onirec") + size("tests/part.toml") < size("run.onirec"));
}

#[test]
fn it_pins_joints_and_counts_only_the_events_that_the_scene_can_have() {
    let script = project().prints(0, &["replay", "run.onirec", "--to-script", "-"]);
    assert!(script.contains("scene = \"house.toml\"") && !script.contains("triangles"), "{script}");
    let range = script.split("hinge = { position = { min = ").nth(1).unwrap();
    let least: f32 = range.split(',').next().unwrap().parse().unwrap();
    assert!((least - 39.0).abs() < 0.5, "{script}");
    let counts = |event: &str| script.contains(&format!("event = \"{event}\"\ncount = "));
    assert!(["jumped", "exited", "grabbed", "sounded"].into_iter().all(counts), "{script}");
    for event in ["contact", "scored", "ended", "socketed", "hurt", "stage", "lantern_out", "blast"]
    {
        assert!(!counts(event), "{event}");
    }
}

#[test]
fn a_level_is_used_without_its_scene_and_a_model_that_the_command_line_gave() {
    let folder = project();
    fs::remove_file(folder.path("house.toml")).unwrap();
    let said = folder.ends_with(0, &["replay", "run.onirec", "--to-script", "tests/copy.toml"]);
    assert!(said.contains("a copy of house.toml"), "{said}");
    folder.ends_with(0, &["test", "tests/copy.toml"]);
    test_with(&folder, "art/floor.gltf", &floor(-50.0), 1, "tests/copy.toml");

    fs::write(folder.path("mine.glb"), MODELS.get("tanuki").unwrap()).unwrap();
    folder.ends_with(0, &["sim", "oni", "--model", "oni=mine.glb", "--record", "oni.onirec"]);
    folder.ends_with(0, &["replay", "oni.onirec", "--to-script", "tests/oni.toml"]);
    folder.ends_with(0, &["test", "tests/oni.toml"]);
    assert!(test_with(&folder, "mine.glb", b"oops", 2, "tests/oni.toml").contains("mine.glb"));
}

#[test]
fn a_file_stands_for_the_version_that_it_matches_or_else_for_the_last() {
    let folder = project();
    let edited = HOUSE.replace("yaw = 20", "yaw = 60");
    let said = {
        fs::write(folder.path("house.toml"), edited).unwrap();
        folder.ends_with(0, &["replay", "run.onirec", "--to-script", "stale.toml"])
    };
    assert!(said.contains("has changed since the run"), "{said}");
    folder.ends_with(1, &["test", "stale.toml"]);

    // The scene is loaded within the lead-in, as it is from a menu.
    let script = "scene = 'oni'\nseconds = 3\ninput = [{ at = 1, scene = 'house.toml' }]";
    fs::write(folder.path("switch.toml"), script).unwrap();
    folder.ends_with(0, &["sim", "--script", "switch.toml", "--record", "switch.onirec"]);
    for (from, test) in [("0.5", "before.toml"), ("2", "after.toml")] {
        folder.ends_with(0, &["replay", "switch.onirec", "--from", from, "--to-script", test]);
        folder.ends_with(0, &["test", test]);
        test_with(&folder, "house.toml", HOUSE.as_bytes(), 1, test);
    }
}

#[test]
fn a_test_that_starts_from_a_snapshot_refuses_a_scene_that_has_changed() {
    let folder = project();
    folder.ends_with(0, &["replay", "run.onirec", "--from", "2", "--record", "part.onirec"]);
    folder.ends_with(0, &["replay", "part.onirec", "--to-script", "part.toml"]);
    folder.ends_with(0, &["test", "part.toml"]);
    let said = test_with(&folder, "art/floor.gltf", &floor(-50.0), 2, "part.toml");
    assert!(said.contains("has changed since the snapshot"), "{said}");
}

#[test]
fn a_snapshot_does_not_hold_its_level_a_second_time() {
    let folder = Folder::with(&[("level.glb", MODELS.get("storehouse").unwrap())]);
    folder.ends_with(0, &["sim", "level.glb", "--seconds", "20", "--record", "whole.onirec"]);
    folder.ends_with(0, &["replay", "whole.onirec", "--from", "19", "--record", "part.onirec"]);
    assert!(folder.prints(0, &["replay", "part.onirec"]).contains("1710 to 1800 verified;"));
    let size = |name| fs::metadata(folder.path(name)).unwrap().len();
    assert!(size("part.onirec") < size("whole.onirec"));
}

#[test]
fn no_output_replaces_a_texture_buffer_or_sound_of_the_run() {
    let folder = project();
    folder.ends_with(0, &["replay", "run.onirec", "--to-script", "test.toml"]);
    fs::write(folder.path("resume.toml"), "start = 'run.onirec'").unwrap();
    for file in ["art/floor.png", "art/floor.dat", "chime.wav"] {
        let original = fs::read(folder.path(file)).unwrap();
        for line in [
            "replay run.onirec --shot",
            "replay run.onirec --trace",
            "replay test.toml --shot",
            "sim house.toml --shot",
            "sim --script resume.toml --shot",
            "film run.onirec",
            "test test.toml --junit",
        ] {
            let said = folder.ends_with(2, &Vec::from_iter(line.split(' ').chain([file])));
            assert!(said.contains("would destroy"), "{line} {file}: {said}");
            assert!(fs::read(folder.path(file)).unwrap() == original, "{line} {file}");
        }
    }
}

#[test]
fn a_texture_is_kept_even_from_a_run_that_knows_nothing_of_its_model() {
    let said = project().ends_with(2, &["sim", "oni", "--shot", "art/floor.png"]);
    assert!(said.contains("a model's texture"), "{said}");
}

#[test]
fn an_event_at_the_last_tick_of_the_lead_in_is_not_the_tests() {
    let script =
        b"scene = 'oni'\nseconds = 2\ninput = [{ throw = true }, { at = 0.99, throw = false }]";
    let folder = Folder::with(&[("it.toml", script)]);
    folder.ends_with(0, &["sim", "--script", "it.toml", "--record", "it.onirec"]);
    folder.ends_with(0, &["replay", "it.onirec", "--from", "1", "--to-script", "part.toml"]);
    folder.ends_with(0, &["test", "part.toml"]);
}

#[test]
fn of_several_scenes_with_its_name_the_most_alike_is_taken() {
    let folder = project();
    fs::create_dir(folder.path("state")).unwrap();
    fs::rename(folder.path("run.onirec"), folder.path("state/run.onirec")).unwrap();
    fs::write(folder.path("state/house.toml"), "entity = [{ kind = 'wall' }]").unwrap();
    fs::write(folder.path("house.toml"), HOUSE.replace("yaw = 20", "yaw = 60")).unwrap();
    let script = folder.prints(0, &["replay", "state/run.onirec", "--to-script", "-"]);
    assert!(script.contains("scene = \"house.toml\""), "{script}");
}

#[test]
fn only_a_recorded_copy_may_lack_its_sounds_or_keep_a_rule_that_never_holds() {
    let scene = "entity = [{ kind = 'oni' }]\nrule = [{ when = { entity = 'oni', hinge = true }, then.sound = 'gone.wav' }]";
    for (key, status) in [("measurements = []", 0), ("models = []", 2)] {
        let script = format!(
            "scene = 'it.toml'\n{key}\nseconds = 0\nexpect = {{ entity = 'oni', count = 1 }}"
        );
        Folder::with(&[("it.toml", scene.as_bytes()), ("test.toml", script.as_bytes())])
            .ends_with(status, &["test", "test.toml"]);
    }
}
