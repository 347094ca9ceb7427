//! Soaks a level, and tries routes in it. docs/levels.md has the method.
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
    let numbers: Vec<f32> = arguments.map(|it| it.parse()).collect::<Result<_, _>>()?;
    let mut beside =
        |name: &str| std::fs::read(file.with_file_name(name)).map_err(|it| it.to_string());
    let level = Arc::new(Geometry::new(
        onigokko_model::load(&std::fs::read(&file)?, &mut beside)?.solid_triangles(),
    ));

    let ends = Vec::from_iter(numbers.as_chunks().0.iter().copied().map(Vec3::from_array));
    let routes = ends.as_chunks().0.iter().map(|&[from, to]| {
        trials::route(&level, from, to)
            .map(|[oni, player]| format!("{from} to {to}: oni {oni:.1} s, player {player:.1} s"))
    });
    let soaks = (0..SEEDS).map(|seed| {
        trials::soak(&level, ends.get(seed as usize).copied(), seed, SECONDS)
            .map(|it| format!("seed {seed}: walked {it:.0} m"))
    });
    let outcomes = routes.chain(soaks).inspect(|it| match it {
        Ok(line) => println!("ok    {line}"),
        Err(line) => println!("FAIL  {line}"),
    });
    Ok(u8::from(outcomes.filter(Result::is_err).count() > 0).into())
}
