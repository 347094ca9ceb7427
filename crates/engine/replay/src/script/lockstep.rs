//! Inputs that come one line of JSON at a time, from a program.

use onigokko_document::{Value, quoted, read_text};
use onigokko_world::{Comfort, Input, LONGEST_RUN_SECONDS, Sim, seconds_at, tick_at};
use serde_json::Value as Json;

use super::input::Change;
use super::scene::Reload;

/// One line, read and checked.
pub struct Request {
    /// Where to save a picture of the present tick, before the rest is done.
    pub shot: Option<String>,
    change: Change,
    ticks: u64,
}

/// What a program's lines have set so far.
#[derive(Default)]
pub struct Lockstep {
    /// With what is to happen once, in the next tick.
    next: Input,
    held: Input,
    comfort: Comfort,
}

impl Request {
    /// It has the keys of a script's `[[input]]`, and `ticks` and `shot`. An error is for its writer.
    pub fn parse(line: &[u8], sim: &Sim, reload: Reload<'_>) -> Result<Self, String> {
        let line =
            onigokko_document::text("the line", line).map_err(|_| "this line is not UTF-8")?;
        let json = serde_json::from_str(&line)
            .map_err(|error| format!("this line is not JSON: {error}"))?;
        let Json::Object(keys) = json else {
            return Err("this line is not an object; write {} for one tick".into());
        };
        let pairs = keys
            .iter()
            .map(|(key, value)| Ok(format!("{} = {}\n", quoted(key), toml(key, value)?)));
        let text: String = pairs.collect::<Result<_, String>>()?;
        let request = read_text(&text, |table| {
            let change = Change::read(table, reload, &sim.scene().registry)?;
            if let Some(at) = table.peek("at").filter(|_| change.tick < sim.tick()) {
                return Err(at
                    .fault(format!("`at` is past, since it is {:.3} s", seconds_at(sim.tick())))
                    .help("leave it out"));
            }
            let ticks = table
                .optional("ticks", |it| it.whole(0..=tick_at(LONGEST_RUN_SECONDS)))?
                .unwrap_or(1);
            Ok(Self {
                shot: table.optional("shot", Value::text)?.map(str::to_owned),
                change,
                ticks,
            })
        });
        request.map_err(|fault| fault.to_string())
    }
}

fn toml(key: &str, value: &Json) -> Result<String, String> {
    let joined = |parts: Result<Vec<String>, String>| parts.map(|it| it.join(", "));
    Ok(match value {
        Json::Null => {
            return Err(format!(
                "`{key}` cannot be null; leave it out, or write false for no hand"
            ));
        }
        Json::String(text) => quoted(text),
        Json::Array(items) => {
            format!("[{}]", joined(items.iter().map(|it| toml(key, it)).collect())?)
        }
        Json::Object(keys) => {
            let pair =
                |(key, it): (&String, _)| Ok(format!("{} = {}", quoted(key), toml(key, it)?));
            format!("{{ {} }}", joined(keys.iter().map(pair).collect())?)
        }
        Json::Bool(_) | Json::Number(_) => value.to_string(),
    })
}

impl Lockstep {
    /// The input of each tick that `request` asks for, from `tick` on.
    pub fn inputs(&mut self, request: Request, tick: u64) -> impl Iterator<Item = Input> {
        let (waiting, ticks) = (request.change.tick.saturating_sub(tick), request.ticks);
        let mut change = Some(request.change);
        (0..=waiting + ticks).filter_map(move |done| {
            if let Some(change) = change.take_if(|_| done == waiting) {
                let mut input = change.apply(&mut self.held, &mut self.comfort);
                input.commands.splice(..0, self.next.commands.drain(..));
                self.next =
                    Input { interrupted: input.interrupted || self.next.interrupted, ..input };
            }
            (done < waiting + ticks).then(|| std::mem::replace(&mut self.next, self.held.clone()))
        })
    }
}
