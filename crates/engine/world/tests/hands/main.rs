//! Hands, bodies and joints, in the engine alone.

mod bodies;
mod holding;
mod joints;
mod moving;
mod ownership;
mod run;
mod taking;
mod throwing;
