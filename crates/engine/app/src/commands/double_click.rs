//! On Windows, a game that no terminal started closes its console and shows a fatal error in a box.

use std::panic;

/// Where a fatal error goes besides standard error.
pub struct ErrorBox {
    /// The game's title, if the box is needed.
    title: Option<&'static str>,
}

impl ErrorBox {
    /// Only `play` has one: the other commands are run by scripts, which a box would hang.
    pub const NONE: Self = Self { title: None };

    /// Closes the console too, if it was made for this program alone.
    pub fn for_play(title: &'static str, folder: &'static str) -> Self {
        let is_needed = close_unseen_console();
        if is_needed {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                report(panic);
                let runs = format!(r"The last runs are in %LOCALAPPDATA%\{folder}.");
                show(title, &format!("The game {panic}\n\n{runs}"));
            }));
        }
        Self { title: is_needed.then_some(title) }
    }

    pub fn show(&self, text: &str) {
        self.title.into_iter().for_each(|title| show(title, text));
    }
}

#[cfg(windows)]
fn close_unseen_console() -> bool {
    onigokko_console::errors_are_unseen().then(onigokko_console::close).is_some()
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
