//! The command line. Each command is implemented in the file or folder with its name.

mod cli;
mod diff;
mod dispatch;
mod doctor;
mod double_click;
mod explore;
mod export;
mod film;
mod inspect;
mod manual;
mod new;
mod play;
mod replay;
mod schema;
mod sim;
mod test;
