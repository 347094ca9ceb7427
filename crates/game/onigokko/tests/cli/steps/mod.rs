//! Scripts of steps: performing them, making them from a run or by exploring, and finding out why they fail.

mod causes;
mod exploring;
mod generating;
mod performing;

use crate::program::Folder;

const TEA_HOUSE: &str = include_str!("tea_house.toml");

/// The steps that win the tea house with its full score.
const CEREMONY: &str = "
    { operate = 'lid', to = 100 },
    { press = 'button' },
    { operate = 'tap', to = 700 },
    { grab = 'cup' },
    { place = 'tray' },
    { wait = { game = { phase = 'won', score = 111 } } },
";

/// A folder with `scene` as house.toml, and a script it.toml whose list of `steps` begins on line 2.
fn folder_with(scene: &str, steps: &str) -> Folder {
    let script = format!("scene = 'house.toml'\nstep = [{steps}]\n");
    Folder::with(&[("house.toml", scene.as_bytes()), ("it.toml", script.as_bytes())])
}

/// The tea house with one piece of its text replaced.
#[track_caller]
fn edited(old: &str, new: &str) -> String {
    assert!(TEA_HOUSE.contains(old), "the scene has no {old}");
    TEA_HOUSE.replace(old, new)
}
