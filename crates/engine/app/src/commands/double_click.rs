//! On Windows, a game that was not started from a terminal closes its console, and shows fatal
//! errors in a message box.

use std::panic;

/// Shows a fatal error in a message box, if nobody would see standard error.
pub struct ErrorBox {
    /// The game's title, if the box is needed.
    title: Option<&'static str>,
}

impl ErrorBox {
    /// No box. Only `play` gets one, because the other commands run in scripts, which a box would
    /// hang.
    pub const NONE: Self = Self { title: None };

    /// The error box for the `play` command.
    ///
    /// If Windows opened a console just for this program, this closes the console and installs a
    /// panic hook that shows the box. `folder` is the name of the folder that holds the game's
    /// recordings, which the panic message mentions.
    pub fn for_play(title: &'static str, folder: &'static str) -> Self {
        let is_needed = close_unseen_console();
        if is_needed {
            let previous_hook = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                previous_hook(panic);
                let runs = format!(r"The last runs are in %LOCALAPPDATA%\{folder}.");
                show(title, &format!("The game {panic}\n\n{runs}"));
            }));
        }
        Self { title: is_needed.then_some(title) }
    }

    /// Shows `text` in the message box, or does nothing if no box is needed.
    pub fn show(&self, text: &str) {
        if let Some(title) = self.title {
            show(title, text);
        }
    }
}

/// Closes the console if nobody would see errors in it, and returns whether that was so.
#[cfg(windows)]
fn close_unseen_console() -> bool {
    let is_unseen = onigokko_console::errors_are_unseen();
    if is_unseen {
        onigokko_console::close();
    }
    is_unseen
}

#[cfg(windows)]
fn show(title: &str, text: &str) {
    onigokko_console::show_error(&format!("{title} has stopped"), text);
}

/// Other desktops open no console, and keep standard error in the session's log.
#[cfg(not(windows))]
fn close_unseen_console() -> bool {
    false
}

#[cfg(not(windows))]
fn show(_: &str, _: &str) {}
