//! `onigokko bench` and `onigokko film`.

use serde_json::Value;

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
