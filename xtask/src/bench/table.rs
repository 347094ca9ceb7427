//! The figures beside their targets.

use std::fmt;

use anyhow::Result;

use super::run::{Contender, Run, median};

/// Each row, and whether its target is met.
#[derive(Default)]
pub struct Table(Vec<(String, bool)>);

impl Table {
    /// The game must take `must` times less than the best of the peers.
    pub fn ratio(&mut self, name: &str, runs: &[Run], figure: &str, must: f64) -> Result<()> {
        let [game, bevy, stock, godot] = Contender::ALL.map(|who| median(runs, who, figure));
        let (game, bevy, godot) = (game?, bevy?.min(stock?), godot?);
        let lead = bevy.min(godot) / game;
        let row = format!("{name} | {game:.2} | {bevy:.2} | {godot:.2} | {lead:.1}x | {must}x");
        self.0.push((row, lead >= must));
        Ok(())
    }

    pub fn limit(&mut self, name: &str, figure: f64, most: f64) {
        self.0.push((format!("{name} | {figure:.3} | | | | {most} at most"), figure <= most));
    }

    /// A figure that has no target.
    pub fn note(&mut self, name: &str, figure: f64) {
        self.0.push((format!("{name} | {figure:.2} | | | |"), true));
    }

    pub fn is_met(&self) -> bool {
        self.0.iter().all(|&(_, is_met)| is_met)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "| figure | game | Bevy | Godot | lead | target |\n| --- | --- | --- | --- | --- | --- |"
        )?;
        self.0.iter().try_for_each(|(row, is_met)| {
            writeln!(out, "| {row}{} |", if *is_met { "" } else { ": MISSED" })
        })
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
