//! The command line.

use std::{fs, path::PathBuf};

use crate::Fallible;

const USAGE: &str = "usage: peer-bevy --model FILE.glb --count N --frames F [--warmup W] [--headless] [--packed] [--stock-pools]";

pub struct Args {
    pub model: PathBuf,
    pub count: usize,
    pub frames: usize,
    pub warmup: usize,
    pub headless: bool,
    pub packed: bool,
    pub stock_pools: bool,
}

impl Args {
    pub fn parse() -> Fallible<Self> {
        let (mut model, mut count, mut frames, mut warmup) = (None, 0, 0, 30);
        let (mut headless, mut packed, mut stock_pools) = (false, false, false);
        let mut words = std::env::args().skip(1);
        while let Some(flag) = words.next() {
            let mut value = || words.next().ok_or(format!("{flag} needs a value"));
            let number = |text: String| text.parse().map_err(|e| format!("{flag} {text}: {e}"));
            match flag.as_str() {
                "--model" => model = Some(value()?),
                "--count" => count = number(value()?)?,
                "--frames" => frames = number(value()?)?,
                "--warmup" => warmup = number(value()?)?,
                "--headless" => headless = true,
                "--packed" => packed = true,
                "--stock-pools" => stock_pools = true,
                _ => return Err(USAGE.into()),
            }
        }
        let model = model.filter(|_| count > 0 && frames > 0).ok_or(USAGE)?;
        let model = fs::canonicalize(&model).map_err(|e| format!("{model}: {e}"))?;
        Ok(Self { model, count, frames, warmup, headless, packed, stock_pools })
    }
}
