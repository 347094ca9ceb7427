//! Long runs and large files within the stated limits, each under a cap on its memory.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::sky_dome;
use crate::packages::{self, MEMORY_BENCHMARK};
use crate::shell::{self, as_text};

/// The limit on the address space of each run.
const CAP_IN_KIB: u64 = 4_000_000;
const OGG_FILES: usize = 130;

// The game's exit statuses.
const SUCCESS: i32 = 0;
const BAD_FILE: i32 = 2;
const MISSING_DEVICE: i32 = 3;

/// Writes a case's files, runs the game on them, and returns the memory and time that it used.
type Measure = fn(&Bench<'_>) -> Result<Usage>;

/// A name, the most megabytes that it may take, and how it is measured.
const CASES: [(&str, f64, Measure); 6] = [
    ("memory to watch an hour in a level", 500.0, watch_an_hour),
    ("memory for --from --to-script in a level", 500.0, write_a_part),
    ("memory for --at 1 of a 1 GB recording", 100.0, start_a_long_recording),
    ("memory to refuse a 5 GB recording", 100.0, refuse_a_huge_recording),
    ("memory for 130 three-minute Ogg files", 100.0, load_many_sounds),
    ("memory for a level under a sky dome", 200.0, load_under_a_sky_dome),
];

pub struct Bench<'a> {
    pub program: &'a Path,
    /// The game's working folder, which is emptied before each case.
    pub folder: &'a Path,
    /// The glTF level that some cases record a run in.
    pub level: &'a Path,
}

struct Usage {
    megabytes: f64,
    seconds: f64,
}

impl Bench<'_> {
    /// Runs the chosen cases and prints a row for each. Returns their names, and whether each passed.
    pub fn run(&self, is_chosen: impl Fn(&str) -> bool) -> Result<Vec<(String, bool)>> {
        let mut results = Vec::new();
        for (name, most, measure) in CASES.into_iter().filter(|(name, ..)| is_chosen(name)) {
            if results.is_empty() {
                packages::ensure(&[MEMORY_BENCHMARK])?;
                println!("\n| case | MB | at most | seconds |\n| --- | --- | --- | --- |");
            }
            _ = fs::remove_dir_all(self.folder);
            fs::create_dir_all(self.folder)?;
            let Usage { megabytes, seconds } = measure(self).context(name)?;
            fs::remove_dir_all(self.folder)?;
            println!("| {name} | {megabytes:.0} | {most} | {seconds:.2} |");
            results.push((name.to_owned(), megabytes <= most));
        }
        Ok(results)
    }

    /// Runs the game under the cap and with no display. It must end with `status`.
    fn game(&self, arguments: &[&str], status: i32) -> Result<Usage> {
        let mut command = Command::new("prlimit");
        command.arg(format!("--as={}", CAP_IN_KIB * 1024));
        command.args(["time", "--quiet", "--format=%M %e", "--output=usage"]).arg(self.program);
        command.args(arguments).current_dir(self.folder);
        let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() == Some(status), "it ended with {}: {said}", output.status);

        let usage = fs::read_to_string(self.folder.join("usage"))?;
        let (kibibytes, seconds) =
            usage.trim().split_once(' ').context("`time` gave no figures")?;
        Ok(Usage { megabytes: kibibytes.parse::<f64>()? * 1024.0 / 1e6, seconds: seconds.parse()? })
    }

    /// Writes `run.onirec`, in which the player walks in circles.
    fn record(&self, scene: &str, seconds: &str) -> Result<()> {
        let script = "input = [{ walk = [0, 0.3], turn = 1, turning = 'smooth' }]";
        fs::write(self.folder.join("walk.toml"), script)?;
        let record = ["--script", "walk.toml", "--seconds", seconds, "--record", "run.onirec"];
        self.game(&[&["sim", scene], &record[..]].concat(), SUCCESS).map(drop)
    }
}

/// `replay --desktop` simulates up to `--at` before it opens its window. So it has used its memory by
/// the time that it fails for want of a display.
fn watch_an_hour(bench: &Bench<'_>) -> Result<Usage> {
    bench.record(as_text(bench.level)?, "3600")?;
    bench.game(&["replay", "run.onirec", "--desktop", "--at", "3600"], MISSING_DEVICE)
}

/// Turns the last ten seconds of a recording into a script, which must be no larger than the recording.
fn write_a_part(bench: &Bench<'_>) -> Result<Usage> {
    bench.record(as_text(bench.level)?, "60")?;
    let usage = bench
        .game(&["replay", "run.onirec", "--from", "50", "--to-script", "part/it.toml"], SUCCESS)?;
    let mut written = 0;
    for file in fs::read_dir(bench.folder.join("part"))? {
        written += file?.metadata()?.len();
    }
    let recorded = fs::metadata(bench.folder.join("run.onirec"))?.len();
    ensure!(written <= recorded, "it wrote {written} bytes for a recording of {recorded}");
    Ok(usage)
}

/// Replays the first second of a 1 GB recording. The file is made by repeating the chunks of one
/// minute, so only its first minute would verify.
fn start_a_long_recording(bench: &Bench<'_>) -> Result<Usage> {
    // A recording starts with its magic word and version. Each chunk then has a length, a checksum
    // and a body. The first chunk describes the run, and is not repeated.
    const FIRST_LENGTH: Range<usize> = 8..12;
    const FIRST_BODY_START: usize = 20;
    bench.record("garden", "60")?;
    let minute = fs::read(bench.folder.join("run.onirec"))?;
    let first_length = u32::from_le_bytes(minute[FIRST_LENGTH].try_into()?) as usize;
    let (beginning, chunks) = minute.split_at(FIRST_BODY_START + first_length);
    let mut file = BufWriter::new(File::create(bench.folder.join("long.onirec"))?);
    file.write_all(beginning)?;
    for _ in 0..1_000_000_000 / chunks.len() {
        file.write_all(chunks)?;
    }
    file.flush()?;
    bench.game(&["replay", "long.onirec", "--at", "1"], SUCCESS)
}

fn refuse_a_huge_recording(bench: &Bench<'_>) -> Result<Usage> {
    bench.record("garden", "1")?;
    File::options().write(true).open(bench.folder.join("run.onirec"))?.set_len(5_000_000_000)?;
    bench.game(&["replay", "run.onirec"], BAD_FILE)
}

fn load_many_sounds(bench: &Bench<'_>) -> Result<Usage> {
    // Three minutes of a rising tone, in the encoder's default format: stereo, 16 bits and 44.1 kHz.
    let level = |sample: u32| ((f64::from(sample).powf(1.1) * 0.01).sin() * 9000.0) as i16;
    let samples = (0..180 * 44_100).flat_map(|sample| [level(sample).to_le_bytes(); 2]);
    fs::write(bench.folder.join("tone.raw"), Vec::from_iter(samples.flatten()))?;
    let encode = ["--quiet", "--raw", "--output=tone.ogg", "tone.raw"];
    shell::output(Command::new("oggenc").args(encode).current_dir(bench.folder))?;

    let mut scene = String::new();
    for number in 0..OGG_FILES {
        let name = format!("{number}.ogg");
        fs::hard_link(bench.folder.join("tone.ogg"), bench.folder.join(&name))?;
        scene += &format!("[[entity]]\nkind = 'group'\nsound = '{name}'\n");
    }
    fs::write(bench.folder.join("sounds.toml"), scene)?;
    bench.game(&["sim", "sounds.toml"], SUCCESS)
}

/// Loads a level with one oni, for which a navigation mesh is built. It must also be quick.
fn load_under_a_sky_dome(bench: &Bench<'_>) -> Result<Usage> {
    const MOST_SECONDS: f64 = 2.0;
    sky_dome::write_level(bench.folder)?;
    let scene =
        "entity = [{ kind = 'level', model = 'level.gltf' }, { kind = 'oni', pos = [0, 0, -12] }]";
    fs::write(bench.folder.join("dome.toml"), scene)?;
    let usage = bench.game(&["sim", "dome.toml", "--seconds", "0.2"], SUCCESS)?;
    ensure!(usage.seconds <= MOST_SECONDS, "it took {} s", usage.seconds);
    Ok(usage)
}
