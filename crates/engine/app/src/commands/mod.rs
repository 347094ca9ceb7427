//! The command line. Each command is the file or folder of its own name.

mod cli;
mod diff;
mod dispatch;
mod doctor;
mod double_click;
mod film;
mod inspect;
mod manual;
mod new;
mod play;
mod replay;
mod schema;
mod sim;
mod test;
