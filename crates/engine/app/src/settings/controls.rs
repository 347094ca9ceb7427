//! The physical controls that can be bound, and their names in the settings file and in prompts.

use gilrs::Button;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::words::capitalised;

/// Which hand a controller is in. The main hand points and selects, and is the right one unless the
/// player is left-handed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Other,
    Main,
}

/// A button on a headset's controller.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HandControl {
    Trigger,
    Grip,
    Primary,
    Secondary,
}

impl Role {
    pub fn other(self) -> Self {
        if self == Self::Main { Self::Other } else { Self::Main }
    }
}

/// A key or a mouse button.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Control {
    Key(KeyCode),
    Mouse(MouseButton),
}

/// The arrow keys for left, right, back and forward.
pub const ARROW_KEYS: [Control; 4] = [
    Control::Key(KeyCode::ArrowLeft),
    Control::Key(KeyCode::ArrowRight),
    Control::Key(KeyCode::ArrowDown),
    Control::Key(KeyCode::ArrowUp),
];

/// A device's control type, whose bindable values have names.
pub trait Named: Copy + PartialEq + 'static {
    /// Every bindable control, with its name in the settings file.
    const NAMED: &[(&str, Self)];

    /// The control's name in the settings file. It is empty for a control that cannot be bound.
    fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, control)| *control == self).map_or("", |&(name, _)| name)
    }

    /// The English label for menus and prompts. For example, `main_a` becomes "Main A".
    fn label(self) -> String {
        let (first, second) = self.name().split_once('_').unwrap_or((self.name(), ""));
        // A single letter is the name of a button, so it is a capital. A longer word is unchanged.
        let second = if second.len() == 1 { second.to_uppercase() } else { second.into() };
        format!("{} {second}", capitalised(first)).trim_end().into()
    }
}

impl Named for (Role, HandControl) {
    const NAMED: &[(&str, Self)] = &[
        ("main_trigger", (Role::Main, HandControl::Trigger)),
        ("main_grip", (Role::Main, HandControl::Grip)),
        ("main_a", (Role::Main, HandControl::Primary)),
        ("main_b", (Role::Main, HandControl::Secondary)),
        ("other_trigger", (Role::Other, HandControl::Trigger)),
        ("other_grip", (Role::Other, HandControl::Grip)),
        ("other_a", (Role::Other, HandControl::Primary)),
        ("other_b", (Role::Other, HandControl::Secondary)),
    ];
}

impl Named for Button {
    const NAMED: &[(&str, Self)] = &[
        ("A", Self::South),
        ("B", Self::East),
        ("X", Self::West),
        ("Y", Self::North),
        ("LB", Self::LeftTrigger),
        ("RB", Self::RightTrigger),
        ("LT", Self::LeftTrigger2),
        ("RT", Self::RightTrigger2),
        ("LS", Self::LeftThumb),
        ("RS", Self::RightThumb),
        ("Back", Self::Select),
    ];
}

/// Builds the table of the three mouse buttons, followed by the given names and key codes.
macro_rules! keys_and_clicks {
    ($($name:literal $key:ident)*) => {&[
        ("Left_click", Control::Mouse(MouseButton::Left)),
        ("Right_click", Control::Mouse(MouseButton::Right)),
        ("Middle_click", Control::Mouse(MouseButton::Middle)),
        $(($name, Control::Key(KeyCode::$key)),)*
    ]};
}

impl Named for Control {
    const NAMED: &[(&str, Self)] = keys_and_clicks! {
        "A" KeyA "B" KeyB "C" KeyC "D" KeyD "E" KeyE
        "F" KeyF "G" KeyG "H" KeyH "I" KeyI "J" KeyJ
        "K" KeyK "L" KeyL "M" KeyM "N" KeyN "O" KeyO
        "P" KeyP "Q" KeyQ "R" KeyR "S" KeyS "T" KeyT
        "U" KeyU "V" KeyV "W" KeyW "X" KeyX "Y" KeyY
        "Z" KeyZ "0" Digit0 "1" Digit1 "2" Digit2 "3" Digit3
        "4" Digit4 "5" Digit5 "6" Digit6 "7" Digit7 "8" Digit8
        "9" Digit9 "Space" Space "Tab" Tab "Shift" ShiftLeft "Ctrl" ControlLeft
        "Alt" AltLeft "Left" ArrowLeft "Right" ArrowRight "Up" ArrowUp "Down" ArrowDown
    };
}
