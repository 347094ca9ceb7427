//! The figures beside their targets.

use std::fmt;

use anyhow::Result;

use super::run::{Contender, Run, median};

/// The benchmark's results, which are displayed as a Markdown table.
#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
}

struct Row {
    cells: String,
    meets_target: bool,
}

impl Table {
    /// Adds a row that compares the contenders. To meet its target, the best peer's `figure` must be
    /// at least `least_lead` times the game's. Bevy counts with the better of its two settings.
    pub fn ratio(&mut self, name: &str, runs: &[Run], figure: &str, least_lead: f64) -> Result<()> {
        let median_of = |who| median(runs, who, figure);
        let game = median_of(Contender::Game)?;
        let bevy = median_of(Contender::Bevy)?.min(median_of(Contender::BevyWithStockPools)?);
        let godot = median_of(Contender::Godot)?;
        let lead = bevy.min(godot) / game;
        let cells =
            format!("{name} | {game:.2} | {bevy:.2} | {godot:.2} | {lead:.1}x | {least_lead}x");
        self.rows.push(Row { cells, meets_target: lead >= least_lead });
        Ok(())
    }

    /// Adds a figure of the game's, which must not exceed `most`.
    pub fn limit(&mut self, name: &str, figure: f64, most: f64) {
        let cells = format!("{name} | {figure:.3} | | | | {most} at most");
        self.rows.push(Row { cells, meets_target: figure <= most });
    }

    /// Adds a figure that has no target.
    pub fn note(&mut self, name: &str, figure: f64) {
        self.rows.push(Row { cells: format!("{name} | {figure:.2} | | | |"), meets_target: true });
    }

    /// Whether every row meets its target.
    pub fn is_met(&self) -> bool {
        self.rows.iter().all(|row| row.meets_target)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "| figure | game | Bevy | Godot | lead | target |")?;
        writeln!(out, "| --- | --- | --- | --- | --- | --- |")?;
        for Row { cells, meets_target } in &self.rows {
            let verdict = if *meets_target { "" } else { ": MISSED" };
            writeln!(out, "| {cells}{verdict} |")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_held_to_the_best_peer_at_its_best_settings() {
        let runs =
            [(0, 1.0), (0, 2.0), (0, 90.0), (1, 30.0), (2, 20.0), (3, 18.0)].map(|(who, time)| {
                Run::parse(Contender::ALL[who], &format!("a log\n{{\"ms\":{time}}}\n")).unwrap()
            });
        let mut table = Table::default();
        table.ratio("time", &runs, "ms", 9.0).unwrap();
        assert!(table.is_met() && table.to_string().contains("| 2.00 | 20.00 | 18.00 | 9.0x |"));
        table.ratio("time", &runs, "ms", 10.0).unwrap();
        assert!(!table.is_met() && table.to_string().ends_with("MISSED |\n"));
    }
}
