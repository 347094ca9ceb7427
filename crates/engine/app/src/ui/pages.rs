//! What each page of the menus offers.

use std::borrow::Cow;

use onigokko_world::Action;
use strum::VariantArray;

use crate::language::Language;
use crate::settings::{BoundDevice, Group, Score, Setting, SettingValue, Store};
use crate::words::capitalised;

/// A row of a game's own in a menu. The first field is its label.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MenuItem {
    /// Starts the built-in scene of this name.
    Play(&'static str, &'static str),
    /// Starts that scene in its endless mode. It is shown once the player has won a game there.
    PlayEndless(&'static str, &'static str),
    /// Closes the menu and presses an action, which a recording keeps as it does any press.
    Press(&'static str, Action),
    /// Opens a page of rows. It is shown while it has any.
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
    Buttons,
    /// With the first of its jobs, since a keyboard has more than fit.
    Bindings(BoundDevice, usize),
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
    Language,
    /// Changes the control of the job with this number.
    Bind(BoundDevice, usize),
    RestoreBindings,
}

pub struct Row {
    /// In English, as is its value.
    pub label: Cow<'static, str>,
    /// For a row that is turned left and right.
    pub value: Option<String>,
    pub(super) act: MenuAction,
}

/// The last jobs of a keyboard, which have a page of their own.
const MOVING_KEYS: usize = 8;

impl Menus {
    fn title_offers(&self, scene: &str) -> bool {
        let mut items = self.title_page.iter().flat_map(|it| it.1);
        items.any(|it| matches!(it, MenuItem::Play(_, offered) if *offered == scene))
    }

    /// Every heading, label and value that the player can come to.
    pub fn every_label(&self, store: &Store) -> Vec<String> {
        let mut labels = Vec::from_iter(self.title_page.map(|it| it.0.to_owned()));
        let (mut pages, mut store) = (
            vec![Page::Title, Page::Pause],
            Store::new(store.settings.clone(), store.scores.clone()),
        );
        let won = Score { difficulty: Default::default(), endless: false, is_won: true, points: 1 };
        self.scenes.iter().for_each(|it| store.record(it.0, won));
        while let Some(page) = pages.pop() {
            labels.push(page.heading().into());
            for Row { label, value, act } in page.rows(self, &store) {
                labels.extend(value.into_iter().chain([label.into_owned()]));
                if let MenuAction::Open(page) = act {
                    pages.push(page);
                }
            }
        }
        for Setting { dial, .. } in store.settings.dials() {
            if let SettingValue::Switch(_, words) = dial {
                labels.extend(words.map(String::from));
            }
        }
        labels
    }
}

impl Page {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Title => "Title",
            Self::Own(label, _) => label,
            Self::Pause | Self::Intermission => "Paused",
            Self::Scenes => "Scenes",
            Self::Settings => "Settings",
            Self::Buttons => "Buttons",
            Self::Bindings(BoundDevice::Controllers, _) => "Controllers",
            Self::Bindings(BoundDevice::Gamepad, _) => "Gamepad",
            Self::Bindings(BoundDevice::Keyboard, 0) => "Keyboard and mouse",
            Self::Bindings(BoundDevice::Keyboard, _) => "Moving",
            Self::Dials(Group::Comfort) => "Comfort",
            Self::Dials(Group::Controls) => "Controls",
            Self::Dials(Group::Sound) => "Sound",
            Self::Dials(Group::Headset) => "Headset",
        }
    }

    pub(super) fn rows(self, menus: &Menus, store: &Store) -> Vec<Row> {
        let row = |label: &'static str, act| Row { label: label.into(), value: None, act };
        let ask = |label, request| row(label, MenuAction::Ask(request));
        let open = |page: Self| row(page.heading(), MenuAction::Open(page));
        let own = |items: &[MenuItem]| {
            let rows = items.iter().filter_map(|&item| match item {
                MenuItem::Play(label, scene) => {
                    Some(ask(label, Request::Play { scene, endless: false }))
                }
                MenuItem::PlayEndless(label, scene) => store
                    .scores
                    .has_a_win(scene)
                    .then(|| ask(label, Request::Play { scene, endless: true })),
                MenuItem::Press(label, action) => Some(ask(label, Request::Press(action))),
                MenuItem::Page(label, items) => {
                    let page = Self::Own(label, items);
                    (page.rows(menus, store).len() > 1).then(|| open(page))
                }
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
                menus
                    .scenes
                    .iter()
                    .filter(|it| !menus.title_offers(it.0))
                    .map(|&(scene, label)| MenuItem::Play(label, scene)),
            )),
            Self::Own(_, items) => own(items),
            Self::Settings => {
                let value =
                    Some(store.settings.language.map_or("Automatic", Language::own_name).into());
                let [comfort, controls, sound, headset] =
                    [Group::Comfort, Group::Controls, Group::Sound, Group::Headset]
                        .map(|group| open(Self::Dials(group)));
                let language = Row { value, ..row("Language / 言語", MenuAction::Language) };
                vec![comfort, controls, open(Self::Buttons), sound, language, headset]
            }
            Self::Buttons => {
                let devices = BoundDevice::VARIANTS.iter().map(|&it| open(Self::Bindings(it, 0)));
                devices.chain([row("Restore the defaults", MenuAction::RestoreBindings)]).collect()
            }
            Self::Bindings(device, first) => {
                let jobs = store.settings.bindings.listed(device);
                let is_split = device == BoundDevice::Keyboard && first == 0;
                let end = jobs.len() - if is_split { MOVING_KEYS } else { 0 };
                let rows = jobs.into_iter().enumerate().take(end).skip(first).map(
                    |(job, (label, control))| Row {
                        label: label.into(),
                        value: Some(control),
                        act: MenuAction::Bind(device, job),
                    },
                );
                rows.chain(is_split.then(|| open(Self::Bindings(device, end)))).collect()
            }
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
