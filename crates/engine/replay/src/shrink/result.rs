//! What shrinking a script produces.

use onigokko_world::Sim;

/// A smaller script that fails in the same way as the original.
pub struct Shrunk {
    /// The script's text, without the keys that give its scene and starting state.
    pub text: String,
    /// The state that the script starts from, if that differs from the original's start.
    pub start: Option<Sim>,
    /// The size of this script.
    pub size: ScriptSize,
    /// The size of the original run, up to its failure.
    pub original_size: ScriptSize,
}

/// The two measures of a script that shrinking reduces.
#[derive(Debug, Clone, Copy)]
pub struct ScriptSize {
    /// The number of `input` entries, or of steps.
    pub entries: usize,
    /// The number of ticks that the script runs.
    pub ticks: u64,
}

/// Called before each attempt with the ticks and entries of the best script so far. Returning `false`
/// stops the search.
pub type Progress<'a> = &'a mut dyn FnMut(u64, usize) -> bool;
