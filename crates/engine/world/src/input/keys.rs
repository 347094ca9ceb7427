//! The keys of panels: where each one is, what it shows, and what it does.

use glam::{Vec2, vec2};

use super::action::Action;
use super::control::Controls;
use crate::World;

/// The limit on the length of a key's name.
pub(crate) const MAX_KEY_NAME_BYTES: usize = 32;

/// One key of a panel. Pressing it sends a [`Pressed`](crate::player::panel::Pressed) event, whatever
/// else it does.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    /// The key's name in events, of at most 32 bytes.
    pub name: &'static str,
    /// Where the key is on the panel.
    pub area: KeyArea,
    /// What the key shows.
    pub label: KeyLabel,
    /// What the key does while it is held.
    pub effect: KeyEffect,
    /// Whether sliding onto the key from another presses it. Turn this off for a key that must not
    /// be pressed by accident.
    pub accepts_slide: bool,
}

/// A rectangle in face coordinates, which run from (0, 0) at the top left of a panel to (1, 1) at
/// the bottom right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KeyArea {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

/// What a key shows.
#[derive(Debug, Clone, Copy)]
pub enum KeyLabel {
    /// An arrow in this direction, with right and up positive.
    Arrow(Vec2),
    /// The message with this id, or the id itself if there is no such message.
    Message(&'static str),
    /// A message whose id depends on the state of the world.
    Varying(fn(&World) -> &'static str),
}

/// What a key does while it is held.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KeyEffect {
    /// Nothing. Systems and a scene's rules can still react to the key's event.
    None,
    /// Sets the turn axis.
    Turn(f32),
    /// Holds the jump button.
    Jump,
    /// Pushes the game's [stick](crate::Stick).
    Stick(Vec2),
    /// Holds one of the game's actions.
    Action(Action),
}

impl KeyArea {
    /// The whole face.
    pub(crate) const FACE: Self = Self { min: Vec2::ZERO, max: Vec2::ONE };
    /// The whole row below the [grid](Self::grid).
    pub const BOTTOM_ROW: Self = Self { min: vec2(0.05, 0.76), max: vec2(0.95, 0.95) };

    /// A cell of the grid of three columns and two rows that fills the top of a panel.
    ///
    /// `column` and `row` count from 0 at the top left. The numbers are fractions of the panel's
    /// width and height.
    pub const fn grid(column: u8, row: u8) -> Self {
        // A cell is 0.28 wide and 0.32 high. The cells start 0.05 from the panel's edges, and are
        // spaced a little wider than their size to leave gaps.
        let left = 0.05 + 0.31 * column as f32;
        let top = 0.05 + 0.355 * row as f32;
        Self { min: vec2(left, top), max: vec2(left + 0.28, top + 0.32) }
    }

    /// One of four cells in a panel's [bottom row](Self::BOTTOM_ROW). `column` is from 0 at the
    /// left to 3. The numbers are fractions of the panel's width and height.
    pub const fn bottom_cell(column: u8) -> Self {
        // A cell is 0.21 wide, and the gap between two cells is 0.02.
        let left = 0.05 + 0.23 * column as f32;
        Self { min: vec2(left, 0.76), max: vec2(left + 0.21, 0.95) }
    }

    pub(crate) fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

impl Key {
    /// The wrist panel's key that turns the player left.
    pub const TURN_LEFT: Self =
        Self::new("turn_left", KeyArea::grid(0, 0), KeyLabel::Message("turn-left"))
            .with_effect(KeyEffect::Turn(-1.0));
    /// The wrist panel's key that turns the player right.
    pub const TURN_RIGHT: Self =
        Self::new("turn_right", KeyArea::grid(2, 0), KeyLabel::Message("turn-right"))
            .with_effect(KeyEffect::Turn(1.0));
    /// The wrist panel's key that jumps.
    pub const JUMP: Self = Self::new("jump", KeyArea::bottom_cell(0), KeyLabel::Message("jump"))
        .with_effect(KeyEffect::Jump);
    /// The wrist panel's key that opens the pause menu. Menus are outside the simulation, so the
    /// frame loop watches for this key's event.
    pub const MENU: Self =
        Self::new("menu", KeyArea::bottom_cell(3), KeyLabel::Message("menu")).refusing_slides();

    /// A key that only sends its event.
    pub const fn new(name: &'static str, area: KeyArea, label: KeyLabel) -> Self {
        Self { name, area, label, effect: KeyEffect::None, accepts_slide: true }
    }

    /// Sets [`Self::effect`].
    #[must_use]
    pub const fn with_effect(self, effect: KeyEffect) -> Self {
        Self { effect, ..self }
    }

    /// Makes the key ignore a press that slides onto it from another key, so that it is not pressed
    /// by accident. This turns off [`Self::accepts_slide`].
    #[must_use]
    pub const fn refusing_slides(self) -> Self {
        Self { accepts_slide: false, ..self }
    }
}

impl KeyEffect {
    /// Returns the controls that the key produces while it is held.
    pub(crate) fn controls(self) -> Controls {
        let mut controls = Controls::default();
        match self {
            Self::None => {}
            Self::Turn(turn) => controls.turn = turn,
            Self::Jump => controls.buttons.jump = true,
            Self::Stick(axes) => controls.game_stick = axes,
            Self::Action(action) => controls.buttons.actions.set(action, true),
        }
        controls
    }
}

/// The keys of a game's panels.
#[derive(Debug, Clone, Copy)]
pub struct PanelKeys {
    /// The keys of each panel in a scene. By default these are six arrows and a switch, which only
    /// send events.
    pub scene: &'static [Key],
    /// The keys of the wrist panel, which stands in for the buttons that a device lacks. By default
    /// these turn, jump and open the menu.
    pub wrist: &'static [Key],
}

impl Default for PanelKeys {
    fn default() -> Self {
        Self { scene: &PLAIN_KEYS, wrist: &[Key::TURN_LEFT, Key::TURN_RIGHT, Key::JUMP, Key::MENU] }
    }
}

impl PanelKeys {
    /// The name of every key on either kind of panel.
    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        self.scene.iter().chain(self.wrist).map(|key| key.name)
    }
}

const PLAIN_KEYS: [Key; 7] = [
    Key::new("forward_left", KeyArea::grid(0, 0), KeyLabel::Arrow(vec2(-1.0, 1.0))),
    Key::new("forward", KeyArea::grid(1, 0), KeyLabel::Arrow(vec2(0.0, 1.0))),
    Key::new("forward_right", KeyArea::grid(2, 0), KeyLabel::Arrow(vec2(1.0, 1.0))),
    Key::new("back_left", KeyArea::grid(0, 1), KeyLabel::Arrow(vec2(-1.0, -1.0))),
    Key::new("back", KeyArea::grid(1, 1), KeyLabel::Arrow(vec2(0.0, -1.0))),
    Key::new("back_right", KeyArea::grid(2, 1), KeyLabel::Arrow(vec2(1.0, -1.0))),
    Key::new("switch", KeyArea::BOTTOM_ROW, KeyLabel::Message("switch")).refusing_slides(),
];
