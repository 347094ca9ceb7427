//! Tests a level: walks the given routes through it, and then soak-tests it with random input.
//! docs/levels.md describes the method.
//!
//! `cargo run -p onigokko-sim --example try_level -- LEVEL.glb [X Y Z X Y Z]...`

#[path = "../tests/mechanics/trials.rs"]
mod trials;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use glam::Vec3;
use onigokko_sim::space::Geometry;

const SEEDS: u64 = 8;
const SECONDS: f32 = 120.0;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = PathBuf::from(arguments.next().ok_or("give a level's file")?);
    let numbers: Vec<f32> = arguments.map(|argument| argument.parse()).collect::<Result<_, _>>()?;
    let mut read_sibling =
        |name: &str| std::fs::read(file.with_file_name(name)).map_err(|error| error.to_string());
    let level = Arc::new(Geometry::new(
        onigokko_model::load(&std::fs::read(&file)?, &mut read_sibling)?.solid_triangles(),
    ));

    let ends = Vec::from_iter(numbers.as_chunks().0.iter().copied().map(Vec3::from_array));
    let routes = ends.as_chunks().0.iter().map(|&[from, to]| {
        trials::route(&level, from, to)
            .map(|[oni, player]| format!("{from} to {to}: oni {oni:.1} s, player {player:.1} s"))
    });
    let soaks = (0..SEEDS).map(|seed| {
        trials::soak(&level, ends.get(seed as usize).copied(), seed, SECONDS)
            .map(|metres| format!("seed {seed}: walked {metres:.0} m"))
    });

    let mut exit_code = ExitCode::SUCCESS;
    for outcome in routes.chain(soaks) {
        match outcome {
            Ok(line) => println!("ok    {line}"),
            Err(line) => {
                println!("FAIL  {line}");
                exit_code = ExitCode::FAILURE;
            }
        }
    }
    Ok(exit_code)
}
