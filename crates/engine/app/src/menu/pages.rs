//! What each page of the menus offers.

use onigokko_world::Action;

use crate::store::{Group, Store};
use crate::words::capitalised;

/// A row of a game's own in a menu. The first field is its label.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MenuItem {
    /// Starts the built-in scene of this name.
    Play(&'static str, &'static str),
    /// Starts that scene in its endless mode. It is shown once the player has won a game.
    PlayEndless(&'static str, &'static str),
    /// Closes the menu and presses an action, which a recording keeps as it does any press.
    Press(&'static str, Action),
    /// Opens a page of rows.
    Page(&'static str, &'static [MenuItem]),
    /// Turns the difficulty of the next game.
    Difficulty(&'static str),
}

/// What a game puts in the menus.
#[derive(Default)]
pub struct Menus {
    pub title: &'static str,
    /// The line under the title, and its rows, if there is a title screen.
    pub title_page: Option<(&'static str, &'static [MenuItem])>,
    pub pause: Vec<MenuItem>,
    /// Each built-in scene's name and label.
    pub scenes: Vec<(&'static str, &'static str)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Page {
    Title,
    Pause,
    /// The pause of a replay, which has no game to change.
    Intermission,
    Scenes,
    Settings,
    Dials(Group),
    Own(&'static str, &'static [MenuItem]),
}

/// What the menus ask of the game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Request {
    Resume,
    Play { scene: &'static str, endless: bool },
    Press(Action),
    StartAgain,
    Recentre,
    Title,
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MenuAction {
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
    pub(super) act: MenuAction,
}

impl Page {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Title => "Title",
            Self::Own(label, _) => label,
            Self::Pause | Self::Intermission => "Paused",
            Self::Scenes => "Scenes",
            Self::Settings => "Settings",
            Self::Dials(Group::Comfort) => "Comfort",
            Self::Dials(Group::Controls) => "Controls",
            Self::Dials(Group::Sound) => "Sound",
            Self::Dials(Group::Headset) => "Headset",
        }
    }

    pub(super) fn rows(self, menus: &Menus, store: &Store) -> Vec<Row> {
        let row = |label, act| Row { label, value: None, act };
        let ask = |label, request| row(label, MenuAction::Ask(request));
        let open = |page: Self| row(page.heading(), MenuAction::Open(page));
        let own = |items: &[MenuItem]| {
            let rows = items.iter().filter_map(|&item| match item {
                MenuItem::Play(label, scene) => {
                    Some(ask(label, Request::Play { scene, endless: false }))
                }
                MenuItem::PlayEndless(label, scene) => store
                    .scores
                    .has_a_win()
                    .then(|| ask(label, Request::Play { scene, endless: true })),
                MenuItem::Press(label, action) => Some(ask(label, Request::Press(action))),
                MenuItem::Page(label, items) => Some(open(Self::Own(label, items))),
                MenuItem::Difficulty(label) => {
                    let value = Some(capitalised(store.settings.difficulty.name()).to_string());
                    Some(Row { value, ..row(label, MenuAction::Difficulty) })
                }
            });
            Vec::from_iter(rows)
        };
        let (scenes, quit) =
            ((menus.scenes.len() > 1).then(|| open(Self::Scenes)), ask("Quit", Request::Quit));
        let mut rows = match self {
            Self::Title => {
                let items = own(menus.title_page.map_or(&[], |(_, items)| items));
                return items
                    .into_iter()
                    .chain(scenes)
                    .chain([open(Self::Settings), quit])
                    .collect();
            }
            Self::Pause => {
                let mut rows = vec![ask("Resume", Request::Resume)];
                rows.extend(own(&menus.pause));
                rows.extend([
                    ask("Recentre", Request::Recentre),
                    open(Self::Settings),
                    ask("Start again", Request::StartAgain),
                ]);
                rows.extend(
                    scenes
                        .into_iter()
                        .chain(menus.title_page.map(|_| ask("Title", Request::Title)))
                        .chain([quit]),
                );
                return rows;
            }
            Self::Intermission => {
                return vec![ask("Resume", Request::Resume), quit];
            }
            Self::Scenes => own(&Vec::from_iter(
                menus.scenes.iter().map(|&(scene, label)| MenuItem::Play(label, scene)),
            )),
            Self::Own(_, items) => own(items),
            Self::Settings => [Group::Comfort, Group::Controls, Group::Sound, Group::Headset]
                .map(|group| open(Self::Dials(group)))
                .into(),
            Self::Dials(group) => {
                let mut settings = store.settings.clone();
                let dials = settings.dials().into_iter().filter(|it| it.group == group);
                dials
                    .map(|it| Row {
                        value: Some(it.dial.shown()),
                        ..row(it.label, MenuAction::Turn(it.key))
                    })
                    .collect::<Vec<_>>()
            }
        };
        rows.push(row("Back", MenuAction::Back));
        rows
    }
}
