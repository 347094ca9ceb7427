//! Lets another program drive the simulation in lockstep, by sending one line of JSON at a time.

use glam::Vec3;
use onigokko_document::{Value, quoted, read_text};
use onigokko_world::control::Controls;
use onigokko_world::{Comfort, Input, LONGEST_RUN_SECONDS, Sim, seconds_at, tick_at};
use serde_json::Value as Json;

use super::input::Change;
use super::scene::Reload;
use crate::steps::{self, Step};

/// One parsed and validated line from the controlling program.
pub struct Request {
    /// The path at which to save a picture of the current tick, before any ticks are run.
    pub shot: Option<String>,
    /// The step to perform, in place of a change and a number of ticks.
    pub step: Option<Step>,
    change: Change,
    /// How many ticks to run after the change is applied.
    ticks: u64,
}

/// The input state that the requests so far have set.
#[derive(Default)]
pub struct Lockstep {
    /// The input of the next tick, including any commands and interruption that are waiting for it.
    next_input: Input,
    /// The values that hold from tick to tick.
    held_input: Input,
    comfort: Comfort,
}

impl Request {
    /// Parses a JSON object that has the keys of a script's `[[input]]`, plus `ticks` and `shot`,
    /// or else `step`.
    /// An error is a message to send back to the controlling program.
    pub fn parse(line: &[u8], sim: &Sim, reload: Reload<'_>) -> Result<Self, String> {
        // Converting the line to TOML lets it share the parser and the error messages of scripts.
        let toml = line_to_toml(line)?;
        let request = read_text(&toml, |table| {
            let step = table
                .optional("step", |value| steps::read::read(value, 1, &sim.scene().registry))?;
            let change = Change::read(table, reload, &sim.scene().registry)?;
            if let Some(at) = table.peek("at")
                && change.tick < sim.tick()
            {
                let message = format!("`at` is past, since it is {:.3} s", seconds_at(sim.tick()));
                return Err(at.fault(message).help("leave it out"));
            }

            let max_ticks = tick_at(LONGEST_RUN_SECONDS);
            let ticks = table.optional("ticks", |value| value.whole(0..=max_ticks))?.unwrap_or(1);
            let shot = table.optional("shot", Value::text)?.map(str::to_owned);
            Ok(Self { shot, step, change, ticks })
        });
        request.map_err(|fault| fault.to_string())
    }
}

/// Converts a line that holds one JSON object into a TOML document with the same keys.
fn line_to_toml(line: &[u8]) -> Result<String, String> {
    let line = onigokko_document::text("the line", line).map_err(|_| "this line is not UTF-8")?;
    let json =
        serde_json::from_str(&line).map_err(|error| format!("this line is not JSON: {error}"))?;
    let Json::Object(fields) = json else {
        return Err("this line is not an object; write {} for one tick".into());
    };
    if fields.contains_key("step") && fields.keys().any(|key| key != "step" && key != "shot") {
        return Err("a line with `step` can have no other key but `shot`".into());
    }
    fields.iter().map(|(key, value)| Ok(toml_entry(key, value)? + "\n")).collect()
}

/// Converts one field of a JSON object to a TOML `key = value` entry.
fn toml_entry(key: &str, value: &Json) -> Result<String, String> {
    Ok(format!("{} = {}", quoted(key), toml_value(key, value)?))
}

/// Converts a JSON value to inline TOML. `key` names the value in error messages.
fn toml_value(key: &str, value: &Json) -> Result<String, String> {
    match value {
        Json::Null => Err(format!("`{key}` cannot be null; leave it out, or write false for none")),
        Json::String(text) => Ok(quoted(text)),
        Json::Array(items) => {
            let items: Result<Vec<_>, _> = items.iter().map(|item| toml_value(key, item)).collect();
            Ok(format!("[{}]", items?.join(", ")))
        }
        Json::Object(fields) => {
            let entries: Result<Vec<_>, _> =
                fields.iter().map(|(key, value)| toml_entry(key, value)).collect();
            Ok(format!("{{ {} }}", entries?.join(", ")))
        }
        Json::Bool(_) | Json::Number(_) => Ok(value.to_string()),
    }
}

impl Lockstep {
    /// Yields one input for each tick that `request` runs. `tick` is the simulation's current tick.
    ///
    /// If the request's `at` is later than `tick`, the held input is first repeated until then. The
    /// request's change is then applied, and its `ticks` follow.
    pub fn inputs(&mut self, request: Request, tick: u64) -> impl Iterator<Item = Input> {
        let ticks_until_change = request.change.tick.saturating_sub(tick);
        let total_ticks = ticks_until_change + request.ticks;
        let mut change = Some(request.change);

        // The last value of `elapsed` yields no input. It exists so that a request for zero ticks
        // still applies its change.
        (0..=total_ticks).filter_map(move |elapsed| {
            if let Some(change) = change.take_if(|_| elapsed == ticks_until_change) {
                self.apply(change);
            }
            if elapsed == total_ticks {
                return None;
            }
            // Yield the pending input. The next tick gets only the held values, because commands
            // apply once.
            Some(std::mem::replace(&mut self.next_input, self.held_input.clone()))
        })
    }

    /// The values that hold at present.
    pub fn held(&self) -> &Input {
        &self.held_input
    }

    /// Takes `played`, a step's input, as the next tick's. Its poses and grips then hold until a
    /// request changes them. Returns it with any commands that were waiting for that tick.
    pub fn adopt(&mut self, played: Input) -> Input {
        let mut held = played.clone();
        held.controls = Controls::default();
        held.controls.buttons.grab = played.controls.buttons.grab;
        for hand in [&mut held.left, &mut held.right].into_iter().flatten() {
            hand.velocity = Vec3::ZERO;
        }
        // A step plays only the first seat, so the guest goes on as they were.
        let guest = played.guest.or(self.held_input.guest);
        held.guest = self.held_input.guest;
        self.held_input = held.clone();
        let waiting = std::mem::replace(&mut self.next_input, held);
        Input { commands: waiting.commands, guest, ..played }
    }

    /// Applies `change` to the next tick, keeping any commands and interruption that were waiting.
    fn apply(&mut self, change: Change) {
        let mut input = change.apply(&mut self.held_input, &mut self.comfort);
        // A request for zero ticks may have left commands waiting. They run before the new ones.
        input.commands.splice(..0, self.next_input.commands.drain(..));
        input.interrupted |= self.next_input.interrupted;
        self.next_input = input;
    }
}
