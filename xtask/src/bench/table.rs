//! The figures beside their targets.

use std::fmt;

use anyhow::Result;

use super::run::{Contender, Run, median};

/// Each row, and whether its target is met.
#[derive(Default)]
pub struct Table(Vec<(String, bool)>);

impl Table {
    /// The game must take `must` times less than the better of the peer's two settings.
    pub fn ratio(&mut self, name: &str, runs: &[Run], figure: &str, must: f64) -> Result<()> {
        let [game, peer, stock] = Contender::ALL.map(|who| median(runs, who, figure));
        let (game, peer) = (game?, peer?.min(stock?));
        let row =
            format!("{name} | {game:.2} | {peer:.2} | {:.1}x less | {must}x less", peer / game);
        self.0.push((row, peer / game >= must));
        Ok(())
    }

    pub fn limit(&mut self, name: &str, figure: f64, most: f64) {
        self.0.push((format!("{name} | {figure:.3} | | | {most} at most"), figure <= most));
    }

    pub fn is_met(&self) -> bool {
        self.0.iter().all(|&(_, is_met)| is_met)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "| figure | game | peer | ratio | target |\n| --- | --- | --- | --- | --- |"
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
    fn the_median_is_held_to_the_better_of_the_peers_settings() {
        let runs = [(0, 1.0), (0, 2.0), (0, 90.0), (1, 30.0), (2, 18.0)].map(|(who, time)| {
            Run::parse(Contender::ALL[who], &format!("a log\n{{\"ms\":{time}}}\n")).unwrap()
        });
        let mut table = Table::default();
        table.ratio("time", &runs, "ms", 9.0).unwrap();
        assert!(table.is_met() && table.to_string().contains("| 2.00 | 18.00 | 9.0x less |"));
        table.ratio("time", &runs, "ms", 10.0).unwrap();
        assert!(!table.is_met() && table.to_string().ends_with("MISSED |\n"));
    }
}
