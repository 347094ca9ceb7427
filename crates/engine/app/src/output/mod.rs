//! Writes the files and results of commands, without destroying the user's work.

mod deferred;
mod protect;
pub mod shell_word;
mod write;

pub use deferred::Deferred;
pub use protect::{any_exists, check_outputs};
pub use write::{
    OutputKind, create_all, is_standard_output, is_stream, move_aside, open, replace, report, write,
};
