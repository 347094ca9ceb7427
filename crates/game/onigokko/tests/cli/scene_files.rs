//! Scenes that name other files: includes and sounds.

use std::fs;

use onigokko_assets::{MODELS, SOUNDS};

use crate::program::Folder;

const ROOM: &[u8] = b"entity = [{ kind = 'prop', name = 'chest', model = 'chest.glb', sound = 'hum.wav' }]
rule = [{ when = { after = 1 }, then = [{ play = 'chest', clip = 'open' }, { sound = 'hum.wav' }, { end = 'won' }] }]";

fn house(room: &[u8], sound: &[u8]) -> Folder {
    let top = b"include = { file = 'rooms/room.toml', name = 'a', pos = [0, 1, -2] }";
    Folder::with(&[
        ("my/top.toml", top),
        ("my/rooms/room.toml", room),
        ("my/rooms/hum.wav", sound),
        ("my/rooms/chest.glb", MODELS.get("chest").unwrap()),
    ])
}

#[test]
fn a_copy_finds_the_files_and_a_recording_or_its_script_needs_none() {
    let folder = house(ROOM, SOUNDS.get("bell").unwrap());
    let trace = folder.trace(&["sim", "my/top.toml", "--record", "run.onirec"]);
    assert_eq!((trace.len(), &trace[89]["game"]["phase"]), (90, &"won".into()));
    folder.ends_with(0, &["new", "other/top.toml", "--from", "my/top.toml"]);
    folder.ends_with(0, &["new", "other/room.toml", "--from", "my/rooms/room.toml"]);
    assert_eq!(folder.trace(&["sim", "other/top.toml"]), trace);
    folder.ends_with(0, &["sim", "other/room.toml"]);
    assert!(
        folder
            .ends_with(2, &["sim", "my/top.toml", "--trace", "my/rooms/hum.wav"])
            .contains("would destroy")
    );

    fs::remove_dir_all(folder.path("my")).unwrap();
    folder.ends_with(0, &["replay", "run.onirec", "--to-script", "tests/run.toml"]);
    folder.ends_with(0, &["test", "tests"]);
}

#[test]
fn a_bad_sound_or_clip_is_named_at_its_line() {
    let said = house(ROOM, b"not a sound").ends_with(2, &["sim", "my/top.toml"]);
    assert!(
        said.contains("rooms/room.toml:1:") && said.contains("hum.wav: it is neither WAV nor Ogg"),
        "{said}"
    );
    let room = String::from_utf8_lossy(ROOM).replace("'open'", "'opne'");
    let said =
        house(room.as_bytes(), SOUNDS.get("bell").unwrap()).ends_with(2, &["sim", "my/top.toml"]);
    assert!(said.contains("rooms/room.toml:2:") && said.contains("did you mean `open`?"), "{said}");
}
