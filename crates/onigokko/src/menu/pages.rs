//! What each page of the menus offers.

use crate::store::{Group, Store};
use crate::words::capitalised;

pub const SCENES: [(&str, &str); 6] = [
    ("shrine", "The shrine"),
    ("oni", "One oni"),
    ("car", "The toy car"),
    ("spirits", "Spirits"),
    ("course", "The course"),
    ("garden", "The garden"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Page {
    Title,
    Pause,
    /// The pause of a replay, which has no game to change.
    Intermission,
    Scenes,
    Settings,
    Dials(Group),
}

/// What the menus ask of the game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Request {
    Resume,
    Play { scene: &'static str, endless: bool },
    StartAgain,
    Recentre,
    Title,
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Act {
    Ask(Request),
    Open(Page),
    Back,
    /// Turns the setting with this key.
    Turn(&'static str),
    Difficulty,
}

pub struct Row {
    pub label: &'static str,
    /// For a row that is turned left and right.
    pub value: Option<String>,
    pub(super) act: Act,
}

impl Page {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Title => "Onigokko",
            Self::Pause | Self::Intermission => "Paused",
            Self::Scenes => "Scenes",
            Self::Settings => "Settings",
            Self::Dials(Group::Comfort) => "Comfort",
            Self::Dials(Group::Controls) => "Controls",
            Self::Dials(Group::Sound) => "Sound",
            Self::Dials(Group::Headset) => "Headset",
        }
    }

    pub(super) fn rows(self, store: &Store) -> Vec<Row> {
        let row = |label, act| Row { label, value: None, act };
        let ask = |label, request| row(label, Act::Ask(request));
        let open = |page: Self| row(page.heading(), Act::Open(page));
        let shrine = |endless| Request::Play { scene: SCENES[0].0, endless };
        let mut rows = match self {
            Self::Title => {
                let difficulty = capitalised(store.settings.difficulty.name()).to_string();
                let mut rows = vec![ask("Keep the shrine", shrine(false))];
                rows.extend(store.scores.has_a_win().then(|| ask("Endless night", shrine(true))));
                rows.push(Row { value: Some(difficulty), ..row("Difficulty", Act::Difficulty) });
                rows.extend([open(Self::Scenes), open(Self::Settings), ask("Quit", Request::Quit)]);
                return rows;
            }
            Self::Pause => {
                return vec![
                    ask("Resume", Request::Resume),
                    ask("Recentre", Request::Recentre),
                    open(Self::Settings),
                    ask("Start again", Request::StartAgain),
                    open(Self::Scenes),
                    ask("Title", Request::Title),
                    ask("Quit", Request::Quit),
                ];
            }
            Self::Intermission => {
                return vec![ask("Resume", Request::Resume), ask("Quit", Request::Quit)];
            }
            Self::Scenes => SCENES
                .map(|(scene, label)| ask(label, Request::Play { scene, endless: false }))
                .into(),
            Self::Settings => [Group::Comfort, Group::Controls, Group::Sound, Group::Headset]
                .map(|group| open(Self::Dials(group)))
                .into(),
            Self::Dials(group) => {
                let mut settings = store.settings.clone();
                let dials = settings.dials().into_iter().filter(|it| it.group == group);
                dials
                    .map(|it| Row {
                        value: Some(it.dial.shown()),
                        ..row(it.label, Act::Turn(it.key))
                    })
                    .collect::<Vec<_>>()
            }
        };
        rows.push(row("Back", Act::Back));
        rows
    }
}
