//! What `--debug` draws for the things that have no look of their own.

use crate::program::Folder;

/// The number of pixels of a pure colour in the overlay of a scene with one entity, 2 m ahead.
/// `channels` says which of red, green and blue are bright in that colour.
fn pixels_of(channels: [bool; 3], keys: &str) -> usize {
    let scene = format!(
        "sky = 'night'\nentity = [{{ kind = 'player', on_foot = false }}, {{ pos = [0, 1.2, -2], {keys} }},
        {{ kind = 'block', name = 'key', grab = true, count = 0 }}]"
    );
    let folder = Folder::with(&[("it.toml", scene.as_bytes())]);
    let shot = ["--seconds", "0.05", "--shot", "it.png", "--size", "640x640"];
    folder.ends_with(0, &[&["sim", "it.toml", "--debug"], &shot[..]].concat());

    let picture = image::open(folder.path("it.png")).unwrap().into_rgb8();
    let matches =
        |(value, is_bright): (u8, bool)| if is_bright { value > 200 } else { value < 120 };
    picture.pixels().filter(|pixel| pixel.0.into_iter().zip(channels).all(matches)).count()
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn zones_sockets_and_joints_are_outlined_in_their_own_colours() {
    const YELLOW: [bool; 3] = [true, true, false];
    const CYAN: [bool; 3] = [false, true, true];
    const RED: [bool; 3] = [true, false, false];
    for (color, keys) in [
        (YELLOW, "kind = 'zone'"),
        (YELLOW, "kind = 'zone', shape = 'ball'"),
        (CYAN, "kind = 'group', socket = { takes = 'key', within = 0.4 }"),
        (RED, "kind = 'wall', hinge = { anchor = [-1, 0, 0], max = 90 }"),
        (RED, "kind = 'wall', slider = { axis = [1, 0, 0], max = 1 }"),
    ] {
        let without = pixels_of(color, "kind = 'group'");
        let with = pixels_of(color, keys);
        assert!(with > without + 50, "{keys}: {with} pixels, and {without} without it");
    }
}
