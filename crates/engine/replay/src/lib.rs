//! The data that goes into and comes out of a run of the simulation.
//!
//! Scripts and recordings supply a run's inputs. Expectations check the result, and traces and plots
//! describe it. This crate works only on bytes and streams: the caller opens the files.
//!
//! ```
//! use onigokko_replay::{Checker, Script};
//! use onigokko_world::{Registry, Sandbox, Scene, Sim};
//!
//! let game = Registry::of::<Sandbox>();
//! let floor = b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }]";
//! let mut sim = Sim::new(Scene::parse_with("floor", floor, &mut |_| Ok(None), &game)?.into(), 0);
//! let text = b"seconds = 1\ninput = [{ jump = true }]\nexpect = [{ event = 'jumped', count = 1 }]";
//! let script = Script::parse_with("jump", text, &mut |_| Err("one scene".into()), &game)?;
//!
//! let mut checker = Checker::new(&script, &sim).unwrap();
//! while sim.tick() < script.last_tick(0) {
//!     sim.step(&script.inputs.at(sim.tick()));
//!     checker.observe(&sim, &mut |_, _| Ok(()));
//! }
//! assert!(checker.failures.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod checker;
mod difference;
mod escape;
mod expectation;
pub mod explore;
mod failure;
mod inputs;
mod invariants;
mod narration;
mod plot;
pub mod recording;
pub mod script;
mod shrink;
pub mod steps;
mod trace;
mod transcript;

pub use checker::{Checker, InvalidExpectation};
pub use difference::{Difference, differences};
pub use escape::{escape_xml, to_json};
pub use failure::{Failure, Subject, panic_message};
pub use inputs::Inputs;
pub use narration::{NamedEvent, Narrator, event_differences};
pub use plot::{Plot, coverage_map};
pub use recording::Recording;
pub use script::Script;
pub use shrink::{Progress, ScriptSize, Shrunk, shrink};
pub use trace::{Entity, Extras, Trace, TraceLine};
pub use transcript::{GeneratedTest, Transcript};
