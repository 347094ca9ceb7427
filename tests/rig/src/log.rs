//! The files that programs print to.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

const LINES_IN_TAIL: usize = 60;

/// Lines that come by the hundred in a healthy run: Monado's answers to the OpenXR layer, which looks
/// up every extension there is, and its sighs at a software driver.
const CHATTER: [&str; 3] = [
    "XR_ERROR_FUNCTION_UNSUPPORTED: xrGetInstanceProcAddr",
    "Dropping old missed frame",
    "Frame late by",
];

pub fn read(log: &Path) -> Result<String> {
    let bytes = fs::read(log).with_context(|| format!("cannot read {}", log.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The last lines that are worth reading, for a report of something else that has gone wrong.
pub fn tail(log: &Path) -> String {
    let text = read(log).unwrap_or_else(|error| format!("{error:#}"));
    let mut lines: Vec<&str> = text.lines().collect();
    lines.retain(|line| !CHATTER.iter().any(|chatter| line.contains(chatter)));
    lines[lines.len().saturating_sub(LINES_IN_TAIL)..].join("\n")
}
