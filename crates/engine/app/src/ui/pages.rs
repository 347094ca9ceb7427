//! The pages of the menus, and the rows on each.

use std::borrow::Cow;

use onigokko_audio::DeviceSetting;
use onigokko_world::Action;
use strum::VariantArray;

use crate::language::Language;
use crate::settings::{
    BoundDevice, Group, Party, Score, Setting, SettingValue, Settings, Store, sound_device,
};
use crate::words::capitalised;

/// A row that a game adds to a menu. The first field is always its label.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MenuItem {
    /// Starts the built-in scene with this name.
    Play(&'static str, &'static str),
    /// Starts the named scene in endless mode. The row appears once the player has won in that
    /// scene.
    PlayEndless(&'static str, &'static str),
    /// Closes the menu and presses an action, which is recorded like any other press.
    Press(&'static str, Action),
    /// Opens a page with these rows. The row is hidden while that page would be empty.
    Page(&'static str, &'static [MenuItem]),
    /// Changes the difficulty of the next game.
    Difficulty(&'static str),
    /// Lets a second player join or leave.
    Guest(&'static str),
}

/// The game's own content for the menus.
#[derive(Default)]
pub struct Menus {
    pub title: &'static str,
    /// The subtitle and the rows of the title screen, if the game has one.
    pub title_page: Option<(&'static str, &'static [MenuItem])>,
    /// Extra rows for the pause menu.
    pub pause: Vec<MenuItem>,
    /// Each built-in scene's name and label.
    pub scenes: Vec<(&'static str, &'static str)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Page {
    Title,
    /// Asks about comfort, in front of the title, the first time that a headset is used.
    Welcome,
    Pause,
    /// The pause menu of a replay, which can resume, take over or quit.
    ReplayPause,
    Scenes,
    Settings,
    SettingsGroup(Group),
    Buttons,
    /// One device's bindings, starting at this slot index. The keyboard's need two pages.
    Bindings(BoundDevice, usize),
    /// A page that the game defines, with its heading and rows.
    Custom(&'static str, &'static [MenuItem]),
}

/// A menu choice that the game loop must carry out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Request {
    Resume,
    Play {
        scene: &'static str,
        endless: bool,
    },
    Press(Action),
    StartAgain,
    /// Plays on from the current moment of a replay.
    TakeOver,
    /// Plays the inputs so far again, on the edited scene.
    CatchUp,
    Recentre,
    Title,
    Quit,
}

/// What choosing a row does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MenuAction {
    Request(Request),
    Open(Page),
    Back,
    /// Changes the setting with this key.
    Adjust(&'static str),
    Difficulty,
    /// Lets the guest join or leave.
    Guest,
    Language,
    SoundDevice,
    /// Changes the control that is bound to the slot with this index.
    Bind(BoundDevice, usize),
    RestoreBindings,
}

pub struct Row {
    /// The label and the value are in English, and are translated when they are drawn.
    pub label: Cow<'static, str>,
    /// The current value, for a row that can be stepped left and right.
    pub value: Option<String>,
    pub(super) action: MenuAction,
}

impl Row {
    fn new(label: &'static str, action: MenuAction) -> Self {
        Self { label: label.into(), value: None, action }
    }

    fn request(label: &'static str, request: Request) -> Self {
        Self::new(label, MenuAction::Request(request))
    }

    fn link_to(page: Page) -> Self {
        Self::new(page.heading(), MenuAction::Open(page))
    }

    fn with_value(self, value: String) -> Self {
        Self { value: Some(value), ..self }
    }
}

impl Menus {
    /// Whether the title page has a row of its own that starts `scene`.
    fn title_page_offers(&self, scene: &str) -> bool {
        let mut items = self.title_page.iter().flat_map(|&(_, items)| items);
        items.any(|item| matches!(item, MenuItem::Play(_, offered) if *offered == scene))
    }

    /// Every heading, label and value that the player can reach, for checking translations.
    pub fn every_label(&self, store: &Store) -> Vec<String> {
        // Pretend that every scene has been won, so that the endless rows appear.
        let progress = store.progress.clone();
        let mut store = Store::new(store.settings.clone(), store.scores.clone());
        store.progress = progress;
        let won = Score { difficulty: Default::default(), endless: false, is_won: true, points: 1 };
        for &(scene, _) in &self.scenes {
            store.record(scene, Party::Alone, won);
        }

        let mut labels = Vec::from_iter(self.title_page.map(|(subtitle, _)| subtitle.to_owned()));
        let mut pages_to_visit = vec![Page::Title, Page::Welcome, Page::Pause];
        while let Some(page) = pages_to_visit.pop() {
            labels.push(page.heading().into());
            for Row { label, value, action } in page.rows(self, &store) {
                labels.extend(value);
                labels.push(label.into_owned());
                if let MenuAction::Open(page) = action {
                    pages_to_visit.push(page);
                }
            }
        }

        // A row shows only the current state of a switch, so add the words for both states.
        for Setting { value, .. } in store.settings.table() {
            if let SettingValue::Switch(_, words) = value {
                labels.extend(words.map(String::from));
            }
        }
        labels.push(sound_device::menu_text(&DeviceSetting::SystemDefault));
        labels
    }
}

impl Page {
    /// The page's heading, in English. It is also the label of the row that opens the page.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Title => "Title",
            Self::Welcome => "How do you like to move?",
            Self::Custom(label, _) => label,
            Self::Pause | Self::ReplayPause => "Paused",
            Self::Scenes => "Scenes",
            Self::Settings => "Settings",
            Self::Buttons => "Buttons",
            Self::Bindings(BoundDevice::Controllers, _) => "Controllers",
            Self::Bindings(BoundDevice::Gamepad, _) => "Gamepad",
            // The number is the index of the page's first binding. The keyboard's first page has
            // its buttons, and its second page has the keys for moving.
            Self::Bindings(BoundDevice::Keyboard, 0) => "Keyboard and mouse",
            Self::Bindings(BoundDevice::Keyboard, _) => "Moving",
            Self::SettingsGroup(Group::Comfort) => "Comfort",
            Self::SettingsGroup(Group::Controls) => "Controls",
            Self::SettingsGroup(Group::Accessibility) => "Accessibility",
            Self::SettingsGroup(Group::Sound) => "Sound",
            Self::SettingsGroup(Group::Headset) => "Headset",
            Self::SettingsGroup(Group::Guest) => "Two players",
        }
    }

    /// Builds the page's rows, with the current values of the settings.
    pub(super) fn rows(self, menus: &Menus, store: &Store) -> Vec<Row> {
        let mut rows = match self {
            // These open first, so they have no Back row.
            Self::Title => return title_rows(menus, store),
            Self::Welcome => return welcome_rows(store),
            Self::Pause => return pause_rows(menus, store),
            Self::ReplayPause => {
                return vec![
                    Row::request("Resume", Request::Resume),
                    Row::request("Take over", Request::TakeOver),
                    Row::request("Quit", Request::Quit),
                ];
            }

            Self::Scenes => scene_rows(menus),
            Self::Custom(_, items) => item_rows(items, menus, store),
            Self::Settings => settings_rows(&store.settings),
            Self::SettingsGroup(group) => group_rows(group, store),
            Self::Buttons => device_rows(),
            Self::Bindings(device, first_slot) => binding_rows(device, first_slot, &store.settings),
        };
        rows.push(Row::new("Back", MenuAction::Back));
        rows
    }
}

/// The rows of the title page: the game's own, and then Scenes, Settings and Quit.
fn title_rows(menus: &Menus, store: &Store) -> Vec<Row> {
    let mut rows = item_rows(menus.title_page.map_or(&[], |(_, items)| items), menus, store);
    if menus.scenes.len() > 1 {
        rows.push(Row::link_to(Page::Scenes));
    }
    rows.push(Row::link_to(Page::Settings));
    rows.push(Row::request("Quit", Request::Quit));
    rows
}

/// The rows of the pause menu, with the game's own just after Resume.
fn pause_rows(menus: &Menus, store: &Store) -> Vec<Row> {
    let mut rows = vec![Row::request("Resume", Request::Resume)];
    if store.can_catch_up {
        rows.push(Row::request("Catch up", Request::CatchUp));
    }
    rows.extend(item_rows(&menus.pause, menus, store));
    rows.extend([
        Row::request("Recentre", Request::Recentre),
        Row::link_to(Page::Settings),
        Row::request("Start again", Request::StartAgain),
    ]);
    if menus.scenes.len() > 1 {
        rows.push(Row::link_to(Page::Scenes));
    }
    if menus.title_page.is_some() {
        rows.push(Row::request("Title", Request::Title));
    }
    rows.push(Row::request("Quit", Request::Quit));
    rows
}

/// A row for each built-in scene that is not already on the title page.
fn scene_rows(menus: &Menus) -> Vec<Row> {
    let scenes = menus.scenes.iter().filter(|(scene, _)| !menus.title_page_offers(scene));
    scenes
        .map(|&(scene, label)| Row::request(label, Request::Play { scene, endless: false }))
        .collect()
}

/// The rows for a game's own items, leaving out any that are hidden.
fn item_rows(items: &[MenuItem], menus: &Menus, store: &Store) -> Vec<Row> {
    let row = |item: &MenuItem| match *item {
        MenuItem::Play(label, scene) => {
            Some(Row::request(label, Request::Play { scene, endless: false }))
        }
        MenuItem::PlayEndless(label, scene) => {
            let is_unlocked = store.scores.has_a_win(scene);
            is_unlocked.then(|| Row::request(label, Request::Play { scene, endless: true }))
        }
        MenuItem::Press(label, action) => Some(Row::request(label, Request::Press(action))),
        MenuItem::Page(label, items) => {
            let page = Page::Custom(label, items);
            // Every page ends with a Back row. A page that has nothing else is hidden.
            let has_more_than_back = page.rows(menus, store).len() > 1;
            has_more_than_back.then(|| Row::link_to(page))
        }
        MenuItem::Guest(label) => Some(guest_row(label, store)),
        MenuItem::Difficulty(label) => {
            let difficulty = capitalised(store.settings.difficulty.name()).to_string();
            Some(Row::new(label, MenuAction::Difficulty).with_value(difficulty))
        }
    };
    items.iter().filter_map(row).collect()
}

fn guest_row(label: &'static str, store: &Store) -> Row {
    Row::new(label, MenuAction::Guest).with_value(if store.has_guest { "On" } else { "Off" }.into())
}

/// The rows of the Settings page: a link to each group of settings, and the language.
fn settings_rows(settings: &Settings) -> Vec<Row> {
    let language = settings.language.map_or("Automatic", Language::own_name);
    vec![
        Row::link_to(Page::SettingsGroup(Group::Comfort)),
        Row::link_to(Page::SettingsGroup(Group::Controls)),
        Row::link_to(Page::Buttons),
        Row::link_to(Page::SettingsGroup(Group::Sound)),
        Row::new("Language / 言語", MenuAction::Language).with_value(language.into()),
        Row::link_to(Page::SettingsGroup(Group::Headset)),
        Row::link_to(Page::SettingsGroup(Group::Accessibility)),
        Row::link_to(Page::SettingsGroup(Group::Guest)),
    ]
}

/// A row for each setting that `is_wanted`, showing its current value.
fn setting_rows(store: &Store, is_wanted: impl Fn(&Setting<'_>) -> bool) -> Vec<Row> {
    let applies_to_game = |setting: &Setting<'_>| match setting.key {
        "toggle_stick" => store.settings.bindings.scheme.stick.is_some(),
        "lessons" => !store.progress.lesson_names.is_empty(),
        _ => true,
    };
    let row = |setting: Setting<'_>| {
        Row::new(setting.label, MenuAction::Adjust(setting.key))
            .with_value(setting.value.display_text())
    };
    // The table borrows the settings mutably, so it is taken from a copy.
    let mut settings = store.settings.clone();
    settings.table().into_iter().filter(is_wanted).filter(applies_to_game).map(row).collect()
}

/// The rows of the welcome page: the settings that matter most to a newcomer's comfort.
fn welcome_rows(store: &Store) -> Vec<Row> {
    const KEYS: [&str; 4] = ["smooth_turn", "teleport", "vignette", "seated_height"];
    let mut rows = setting_rows(store, |setting| KEYS.contains(&setting.key));
    rows.push(Row::new("Continue", MenuAction::Back));
    rows
}

/// The rows of one group of settings.
fn group_rows(group: Group, store: &Store) -> Vec<Row> {
    let mut rows = setting_rows(store, |setting| setting.group == group);
    if group == Group::Guest {
        rows.insert(0, guest_row("Second player", store));
    }
    if group == Group::Sound {
        let device = sound_device::menu_text(&store.settings.sound_device);
        rows.push(Row::new("Output", MenuAction::SoundDevice).with_value(device));
    }
    rows
}

/// A link to each device's bindings, and a row that restores the default bindings.
fn device_rows() -> Vec<Row> {
    let devices =
        BoundDevice::VARIANTS.iter().map(|&device| Row::link_to(Page::Bindings(device, 0)));
    devices.chain([Row::new("Restore the defaults", MenuAction::RestoreBindings)]).collect()
}

/// A menu row for each of a device's bindings, starting at the index `first_slot`.
///
/// Only the keyboard has two pages. Its first page, where `first_slot` is 0, lists the buttons and
/// ends with a link to the second. The second lists the keys for moving.
fn binding_rows(device: BoundDevice, first_slot: usize, settings: &Settings) -> Vec<Row> {
    let slots = settings.bindings.labels(device);
    let has_second_page = device == BoundDevice::Keyboard && first_slot == 0;
    let end = if has_second_page { settings.bindings.keyboard_button_count() } else { slots.len() };

    let mut rows = Vec::new();
    for (slot, (label, control)) in slots.into_iter().enumerate().take(end).skip(first_slot) {
        let action = MenuAction::Bind(device, slot);
        rows.push(Row { label: label.into(), value: Some(control), action });
    }
    if has_second_page {
        rows.push(Row::link_to(Page::Bindings(device, end)));
    }
    rows
}
