//! `picture` expectations: what they notice, what they write, and how they find models.

use std::fs;

use onigokko_assets::MODELS;

use crate::program::{Folder, checked};

const FLOOR: &str = "{ kind = 'block', pos = [0, -0.1, 0], size = [90, 0.1, 90] }";
const SCRIPT: &[u8] = b"scene = 'scene.toml'\nseconds = 0.1\nexpect = [{ picture = 'it.png' }]";

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn one_far_oni_is_noticed_and_a_pass_removes_what_the_failure_wrote() {
    let with = |entity: &str| format!("entity = [{FLOOR}, {entity}]");
    let folder = Folder::with(&[("it.toml", SCRIPT), ("scene.toml", with("").as_bytes())]);
    folder.ends_with(0, &["test", "it.toml", "--update-pictures"]);
    let left = || ["it.actual.png", "it.diff.png"].map(|name| folder.path(name).exists());
    for metres in [10, 30] {
        fs::write(
            folder.path("scene.toml"),
            with(&format!("{{ kind = 'oni', pos = [0, 0, -{metres}] }}")),
        )
        .unwrap();
        assert!(
            folder.ends_with(1, &["test", "it.toml"]).contains("see it.actual.png and it.diff.png")
        );
    }
    let difference = image::open(folder.path("it.diff.png")).unwrap().into_rgb8();
    let marked: Vec<_> =
        difference.enumerate_pixels().filter(|(.., pixel)| pixel[0] != pixel[2]).collect();
    assert!(
        !marked.is_empty()
            && marked.iter().all(|(x, y, _)| x.abs_diff(240) < 12 && y.abs_diff(186) < 12)
    );
    assert_eq!(left(), [true; 2]);
    fs::write(folder.path("scene.toml"), with("")).unwrap();
    folder.ends_with(0, &["test", "it.toml"]);
    assert_eq!(left(), [false; 2]);
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn two_moments_cannot_both_be_updated_into_one_picture() {
    let script = b"scene = 'oni'\nexpect = [{ at = 0.1, picture = 'it.png' }, { at = 2, picture = 'it.png' }]";
    Folder::with(&[("it.toml", script)]).ends_with(1, &["test", "it.toml", "--update-pictures"]);
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_recorded_model_is_found_from_any_folder_and_a_changed_one_is_never_drawn_as_a_box() {
    let scene =
        format!("entity = [{FLOOR}, {{ kind = 'oni', model = 'mine.glb', pos = [0, 0, -3] }}]");
    let folder = Folder::with(&[
        ("levels/scene.toml", scene.as_bytes()),
        ("levels/mine.glb", MODELS.get("tanuki").unwrap()),
    ]);
    folder.ends_with(0, &["sim", "levels/scene.toml", "--seconds", "0.1", "--record", "it.onirec"]);
    // A model that is not found is written as its measurements.
    fs::rename(folder.path("levels"), folder.path("away")).unwrap();
    folder.ends_with(0, &["replay", "it.onirec", "--to-script", "tests/it.toml"]);
    fs::rename(folder.path("away"), folder.path("levels")).unwrap();
    let script = fs::read_to_string(folder.path("tests/it.toml")).unwrap();
    fs::write(folder.path("tests/it.toml"), script + "[[expect]]\npicture = 'it.png'").unwrap();
    folder.ends_with(0, &["test", "tests", "--update-pictures"]);
    let mut elsewhere = folder.command(&["test", folder.path("tests").to_str().unwrap()]);
    checked(elsewhere.current_dir(std::env::temp_dir()).output().unwrap(), 0);

    let picture = fs::read(folder.path("tests/it.png")).unwrap();
    fs::write(folder.path("levels/mine.glb"), MODELS.get("crow").unwrap()).unwrap();
    assert!(
        folder
            .ends_with(2, &["test", "tests", "--update-pictures"])
            .contains("mine.glb has changed")
    );
    fs::remove_file(folder.path("levels/mine.glb")).unwrap();
    assert!(
        folder
            .ends_with(2, &["test", "tests", "--update-pictures"])
            .contains("mine.glb is missing")
    );
    assert_eq!(fs::read(folder.path("tests/it.png")).unwrap(), picture);
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_props_idle_clip_plays_and_its_color_shows() {
    let drawn = |keys: &str, seconds: &str| {
        let scene = format!(
            "entity = [{FLOOR}, {{ kind = 'prop', model = 'oni', pos = [0, 0, -3], {keys} }}]"
        );
        let folder = Folder::with(&[("it.toml", scene.as_bytes())]);
        folder.ends_with(
            0,
            &["sim", "it.toml", "--seconds", seconds, "--shot", "it.png", "--size", "96x96"],
        );
        let picture = image::open(folder.path("it.png")).unwrap();
        picture.crop_imm(36, 56, 24, 24).into_rgb8()
    };
    let still = drawn("", "0.1");
    let clip = "clips = { idle = 'walk' }";
    let differs = |a: &image::RgbImage, b: &image::RgbImage| {
        a.iter().zip(b.iter()).any(|(a, b)| a.abs_diff(*b) > 30)
    };
    assert!(!differs(&still, &drawn("", "0.4")));
    assert!(differs(&drawn(clip, "0.1"), &drawn(clip, "0.4")));
    assert!(differs(&still, &drawn("color = 'blue'", "0.1")));
}
