//! `--shot` with `--camera` or `--look-at`.

use crate::program::Folder;

/// The red box is behind the player.
const SCENE: &str = "sky = 'day'
entity = [
    { kind = 'block', pos = [0, -1, 0], size = [40, 1, 40], color = 'grey' },
    { kind = 'block', name = 'box', pos = [3, 0, 6], color = 'red' },
]";

fn is_red_in_the_middle(options: &[&str]) -> bool {
    let folder = Folder::with(&[("it.toml", SCENE.as_bytes())]);
    let shot = ["sim", "it.toml", "--seconds", "0.1", "--shot", "it.png", "--size", "64x36"];
    folder.ends_with(0, &[&shot, options].concat());
    let [red, green, _] = image::open(folder.path("it.png")).unwrap().to_rgb8().get_pixel(32, 18).0;
    red / 2 > green
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_picture_is_drawn_from_where_it_is_asked_for() {
    assert!(!is_red_in_the_middle(&[]));
    assert!(is_red_in_the_middle(&["--look-at", "box"]));
    assert!(is_red_in_the_middle(&["--camera", "-2,0.5,6,-90"]));
    assert!(is_red_in_the_middle(&["--camera", "0,5,0", "--look-at", "box"]));
}

#[test]
fn a_misspelt_subject_is_refused() {
    let folder = Folder::with(&[("it.toml", SCENE.as_bytes())]);
    let said = folder.ends_with(2, &["sim", "it.toml", "--shot", "it.png", "--look-at", "bax"]);
    assert!(said.contains("`box`"), "{said}");
}
