//! Tests the cost of a mixer and of each frame's calls to it.

use glam::{Quat, Vec3};
use onigokko_engine::audio::Volumes;

use crate::measure::*;

#[test]
fn a_mixer_holds_little_memory() {
    std::sync::LazyLock::force(&APP);
    let bytes = onigokko_allocations::peak_bytes_in(|| drop(APP.offline_mixer()));
    assert!(bytes < 512 << 10, "{bytes} bytes");
}

#[test]
fn neither_a_frame_nor_its_mixing_allocates() {
    const FRAMES: u32 = 180;
    let mut mixer = APP.offline_mixer();
    mixer.render(0.01);
    let allocations = onigokko_allocations::made_in(|| {
        for frame in 0..FRAMES {
            mixer.set_listener(Vec3::Y, Quat::from_rotation_y(frame as f32));
            for &cue in ALL {
                mixer.play(cue, Some(Vec3::X), 1.0);
            }
            mixer.loops(&[looping(frame, WAIL, Vec3::Z), looping(0, MOTOR, Vec3::X)]);
            mixer.music(1.0);
            mixer.set_volumes(Volumes { master: 1.0 / frame as f32, ..Volumes::default() });
            mixer.set_paused(frame % 50 > 45);
            mixer.render(1.0 / 90.0);
        }
    });
    assert_eq!(allocations.len(), FRAMES as usize, "only the frames that `render` returns");
}
