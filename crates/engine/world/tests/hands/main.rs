//! Hands, bodies and joints, in the engine alone.

mod attachments;
mod bodies;
mod cargo;
mod climbing;
mod contacts;
mod fast;
mod grips;
mod holding;
mod joints;
mod lifts;
mod meshes;
mod moving;
mod ownership;
mod pressing;
mod run;
mod shapes;
mod taking;
mod teleports;
mod throwing;
mod tools;
