//! Tests audio output through ALSA, both with no sound card and with a device that writes to a file.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use glam::Vec3;
use onigokko_engine::audio::{Bank, DeviceSetting, HeadsetDevice, Mixer, check_device};

use crate::measure::*;

/// Set in the process that has the test's own ALSA configuration.
const CONFIGURED: &str = "ONIGOKKO_TEST_ALSA";

/// ALSA takes its devices from the environment, so the calling test runs again in a new process,
/// in a folder of its own, with a configuration that cannot reach the real speakers.
fn with_devices(config: &str, test: impl FnOnce()) {
    if env::var_os(CONFIGURED).is_some() {
        return test();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("alsa.conf");
    fs::write(&path, config).unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .current_dir(&folder)
        .env(CONFIGURED, "1")
        .env("ALSA_CONFIG_PATH", path)
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && stdout.contains("1 passed"), "{stdout}{stderr}");
    assert_eq!(stderr, "");
}

fn open() -> Mixer {
    Mixer::open(Bank::new(onigokko_assets::SOUNDS.0.iter().copied()), APP.music)
}

#[test]
fn no_device_is_no_error_and_prints_nothing() {
    with_devices("", || {
        // The mixer's own thread opens the device in the same way, but at an unpredictable time.
        assert!(check_device(DeviceSetting::Automatic, HeadsetDevice::NoHeadset).is_err());
        let mut mixer = open();
        for _ in 0..30 {
            for &cue in ALL {
                mixer.play(cue, None, 1.0);
            }
            mixer.music(1.0);
        }
        assert!(mixer.render(0.1).is_empty());
    });
}

/// Reads the complete frames of a file of raw stereo `f32` samples.
fn frames_in(path: &Path) -> Vec<[f32; 2]> {
    let bytes = fs::read(path).unwrap_or_default();
    let levels: Vec<_> =
        bytes.as_chunks().0.iter().map(|&sample| f32::from_ne_bytes(sample)).collect();
    levels.as_chunks().0.to_vec()
}

#[test]
fn a_device_hears_the_mix_with_its_left_on_the_left() {
    let card = "pcm.default { type file; file heard; format raw; slave.pcm { type null } }";
    with_devices(card, || {
        let mut mixer = open();
        let start = Instant::now();
        mixer.loops(&[looping(1, MOTOR, Vec3::NEG_X)]);
        loop {
            thread::sleep(Duration::from_millis(20));
            let [left, right] = ears(&frames_in(Path::new("heard")));
            if left > 0.01 && left > 2.0 * right {
                break;
            }
            assert!(start.elapsed() < Duration::from_secs(5), "{left} and {right}");
        }
    });
}
