//! `onigokko bench` and `onigokko film`.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::program::Folder;

#[test]
#[cfg_attr(windows, ignore = "needs /proc")]
fn the_horde_ends_where_the_peers_does_and_its_run_replays() {
    let folder = Folder::with(&[]);
    let arguments = ["bench", "--headless", "--count", "100", "--record", "it.onirec"];
    let output = folder.command(&arguments).output().unwrap();
    let figures: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(figures["count"] == 100 && figures["frames"] == 300, "{figures}");
    let keys = "frame_ms_p50 frame_ms_p99 app_cpu_ms process_cpu_ms peak_rss_mb first_frame_ms";
    assert!(keys.split(' ').all(|key| figures[key].as_f64() > Some(0.0)), "{figures}");
    // The peer prints 5.5675.
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(log.contains("330 steps, mean distance to head 5.567"), "{log}");
    folder.ends_with(0, &["replay", "it.onirec"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs /proc")]
fn a_packed_horde_stays_close_and_does_not_overlap() {
    let said =
        Folder::with(&[]).ends_with(0, &["bench", "--headless", "--packed", "--count", "300"]);
    let after = |words: &str| {
        said.split_once(words).unwrap().1.split(' ').next().unwrap().parse::<f32>().unwrap()
    };
    assert!(after("mean distance to head ") < 4.0 && after("deepest overlap ") < 0.05, "{said}");
}

#[test]
#[cfg_attr(windows, ignore = "needs /proc")]
fn any_scene_can_be_timed_through_a_reload() {
    let folder = Folder::with(&[]);
    let arguments = "bench --scene garden --warmup 3 --frames 5 --record it.onirec".split(' ');
    let output = folder.command(&Vec::from_iter(arguments)).output().unwrap();
    let figures: Value = serde_json::from_slice(&output.stdout).unwrap();
    let keys = "frame_ms_mean longest_frame_ms reload_ms draws triangles";
    assert!(keys.split(' ').all(|key| figures[key].as_f64() > Some(0.0)), "{figures}");
    folder.ends_with(0, &["replay", "it.onirec"]);
}

/// The number of places at which two pictures have the same pixel.
fn equal_pixels(first: &RgbaImage, second: &RgbaImage) -> usize {
    first.pixels().zip(second.pixels()).filter(|(a, b)| a == b).count()
}

/// A short night whose two oni come only after three seconds.
const LATE_FIGHT: &[u8] = b"
entity = [
  { kind = 'block', pos = [0, -0.1, 0], size = [60, 0.1, 60] },
  { kind = 'player', thrower = { aim_help = 15 }, quiver = true },
  { kind = 'lantern', pos = [3, 0, -3] },
  { kind = 'oni', name = 'aka', count = 0, pos = [0, 0, -6], speed = 1, blows = true },
]
watch = [{ gather = 0, waves = [{ send = 'aka', at = 3, count = 2 }] }]";

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_fight_is_drawn_off_screen_and_each_pass_is_timed() {
    let folder = Folder::with(&[("night.toml", LATE_FIGHT)]);
    let draw = |extra: &str| {
        let command =
            format!("bench --night night.toml --offscreen 48x40 --frames 3 --warmup 0 {extra}");
        let line = folder.prints(0, &Vec::from_iter(command.split(' ')));
        serde_json::from_str::<Value>(&line).unwrap()
    };
    let read_eyes = |name| {
        let picture = image::open(folder.path(name)).unwrap();
        assert_eq!((picture.width(), picture.height()), (96, 40));
        [0, 48].map(|left_edge| picture.crop_imm(left_edge, 0, 48, 40).into_rgba8())
    };

    let figures = draw("--shot layers.png");
    assert!(figures["frames"] == 3 && figures["size"] == json!([48, 40]), "{figures}");
    assert!(figures["from_s"].as_u64() >= Some(3) && figures["most_oni"] == 2, "{figures}");
    assert!(figures["device"].is_string() && figures["driver"].is_string(), "{figures}");
    let keys = "gpu_ms_p50 gpu_ms_p99 shadow_ms_p50 color_ms_p50 cpu_ms_p50 wall_ms_mean";
    assert!(keys.split(' ').all(|key| figures[key].as_f64() > Some(0.0)), "{figures}");

    let [left, right] = read_eyes("layers.png");
    assert!(left != right);

    // Each eye's own image is copied from its own layer. The right eye is compared loosely, because
    // lavapipe 22 leaves some of its pixels undefined.
    let figures = draw("--shot eyes.png --swapchain-an-eye --gpu 0");
    assert!(figures["copy_ms_p50"].as_f64() > Some(0.0), "{figures}");
    let [copied_left, copied_right] = read_eyes("eyes.png");
    assert!(copied_left == left);
    assert!(equal_pixels(&copied_right, &right) > equal_pixels(&copied_right, &left));
}

#[test]
fn the_off_screen_benchmark_names_what_is_wrong_with_its_options() {
    let folder = Folder::with(&[]);
    for (options, cause) in [
        ("--night --offscreen 2064", "write it as 1280x720"),
        ("--night --offscreen 0x100", "each from 2 to 8192"),
        ("--night --offscreen 100x8193", "each from 2 to 8192"),
        ("--offscreen 64x64", "--night"),
        ("--night --frames 5", "unless --offscreen"),
    ] {
        let arguments = Vec::from_iter(["bench"].into_iter().chain(options.split(' ')));
        let said = folder.ends_with(2, &arguments);
        assert!(said.contains(cause), "{options}: {said}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_gpu_that_is_not_there_gets_a_list_of_those_that_are() {
    let folder = Folder::with(&[]);
    for command in [
        "bench --scene oni --offscreen 8x8 --gpu abacus",
        "sim oni --shot it.png --gpu 99",
        "inspect tanuki --shot it.png --gpu abacus",
    ] {
        let said = folder.ends_with(3, &Vec::from_iter(command.split(' ')));
        assert!(said.contains("no GPU has") && said.contains("\n  0: "), "{command}: {said}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_film_has_a_moving_picture_for_each_eight_hundredths_of_a_second() {
    let folder = Folder::with(&[]);
    folder.ends_with(0, &["sim", "oni", "--seconds", "1", "--record", "it.onirec"]);
    folder.ends_with(0, &["film", "it.onirec", "it.gif", "--at", "0.7", "--size", "96x54"]);
    let mut film = gif::Decoder::new(std::fs::File::open(folder.path("it.gif")).unwrap()).unwrap();
    let mut pictures = Vec::new();
    while let Some(frame) = film.read_next_frame().unwrap() {
        pictures.push(frame.buffer.to_vec());
    }
    assert!(pictures.len() == 4 && pictures[0] != pictures[3], "{}", pictures.len());
    assert!(folder.ends_with(2, &["film", "it.onirec", "it.gif", "--at", "9"]).contains("ends"));
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let said = Folder::with(&[]).ends_with(2, &["sim", "--trace", "it", "--record", "./it"]);
    assert!(said.contains("another of this run's outputs"), "{said}");
}
