//! `cargo xtask models`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::shell;
use crate::workspace::{BUILD, Workspace, cargo_step, dev_game, ensure_game_packages};

/// How far a corner of a bounding box may be off, as a share of the box's longest side.
const TOLERANCE: f64 = 0.001;
const COUNTS: [&str; 3] = ["triangles", "joints", "animations"];
const CORNERS: [&str; 6] = ["min_x", "min_y", "min_z", "max_x", "max_y", "max_z"];

/// Checks each model's counts and bounds against the folder's expected.tsv.
#[derive(clap::Args)]
pub struct Models {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

/// One row of the table. The figures are in the order of [`COUNTS`] and [`CORNERS`].
#[derive(Debug)]
struct Expected<'a> {
    file: &'a str,
    counts: Vec<f64>,
    corners: Vec<f64>,
}

impl Models {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let table = self.folder.join("expected.tsv");
        let text = fs::read_to_string(&table)
            .with_context(|| format!("cannot read {}", table.display()))?;
        let all = parse(&text).with_context(|| table.display().to_string())?;
        ensure_game_packages()?;
        cargo_step(BUILD)?;

        let game = dev_game(&workspace.target);
        let mut failed = 0;
        for expected in &all {
            let report = inspect(&game, &self.folder.join(expected.file));
            match report.and_then(|report| expected.check(&report)) {
                Ok(()) => println!("ok      {}", expected.file),
                Err(error) => {
                    println!("FAILED  {}: {error:#}", expected.file);
                    failed += 1;
                }
            }
        }
        ensure!(failed == 0, "{failed} of {} models failed", all.len());
        println!("all {} models pass", all.len());
        Ok(())
    }
}

fn inspect(game: &Path, model: &Path) -> Result<Value> {
    let json = shell::output(Command::new(game).args(["inspect", "--json", "--"]).arg(model))?;
    Ok(serde_json::from_str(&json)?)
}

/// Reads a table of tab-separated values, whose first line names its columns.
fn parse(text: &str) -> Result<Vec<Expected<'_>>> {
    // A spreadsheet may have saved the file with a byte order mark.
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let mut lines = lines.filter(|(_, line)| !line.trim().is_empty());
    let header: Vec<_> = lines.next().context("it is empty")?.1.split('\t').collect();
    let mut all = Vec::new();
    for (number, line) in lines {
        let cell = |column: &str| {
            let place = header.iter().position(|name| name.trim() == column);
            let cell = place.and_then(|place| line.split('\t').nth(place));
            cell.with_context(|| format!("line {number} has no {column}"))
        };
        let figure = |column: &&str| {
            let figure = cell(column)?.trim().parse().ok().filter(|value: &f64| value.is_finite());
            figure.with_context(|| format!("line {number}: {column} is not a number"))
        };
        let figures = |columns: &[&str]| columns.iter().map(figure).collect::<Result<_>>();
        all.push(Expected {
            file: cell("file")?,
            counts: figures(&COUNTS)?,
            corners: figures(&CORNERS)?,
        });
    }
    ensure!(!all.is_empty(), "it lists no model");
    Ok(all)
}

impl Expected<'_> {
    /// Compares this row with `report`, the output of `onigokko inspect --json`.
    fn check(&self, report: &Value) -> Result<()> {
        let mut wrong = Vec::new();
        let mut compare = |name: &str, found: &Value, expected: f64, tolerance: f64| {
            if found.as_f64().is_none_or(|found| (found - expected).abs() > tolerance) {
                wrong.push(format!("{name} is {found}, not {expected}"));
            }
        };
        for (name, &expected) in COUNTS.into_iter().zip(&self.counts) {
            compare(name, &report[name], expected, 0.0);
        }

        let (min, max) = self.corners.split_at(3);
        let longest_side = (0..3).map(|axis| max[axis] - min[axis]).fold(0.0, f64::max);
        for (corner, expected) in [("min", min), ("max", max)] {
            for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
                let name = format!("{corner}_{letter}");
                compare(&name, &report[corner][axis], expected[axis], longest_side * TOLERANCE);
            }
        }
        if !wrong.is_empty() {
            bail!(wrong.join("; "));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const HEADER: &str =
        "file\ttriangles\tjoints\tanimations\tmin_x\tmin_y\tmin_z\tmax_x\tmax_y\tmax_z\n";

    #[test]
    fn counts_must_be_equal_and_boxes_within_a_thousandth() {
        let text = format!("{HEADER}a b.glb\t12\t0\t1\t0\t0\t0\t10\t1\t1\r\n\n");
        let check = |triangles: u32, top: f64| {
            let found = json!({ "triangles": triangles, "joints": 0, "animations": 1, "min": [0, 0, 0], "max": [10, top, 1] });
            parse(&text).unwrap()[0].check(&found).map_err(|error| error.to_string())
        };
        assert_eq!(check(12, 1.009), Ok(()));
        assert_eq!(check(13, 1.02).unwrap_err(), "triangles is 13, not 12; max_y is 1.02, not 1");
    }

    #[test]
    fn a_table_that_checks_nothing_is_refused() {
        let error = |text: &str| parse(text).unwrap_err().to_string();
        assert_eq!(error(HEADER), "it lists no model");
        assert_eq!(error(&format!("{HEADER}a.glb\t1\t2")), "line 2 has no animations");
        assert_eq!(error(&format!("{HEADER}a.glb\tnan")), "line 2: triangles is not a number");
    }
}
