//! The settings, and the one table that describes them for both the file and the menus.

use std::fmt::Write;

use onigokko_audio::{DeviceSetting, Volumes};
use onigokko_document::{Fault, Table, Value};
use onigokko_world::Difficulty;
use onigokko_world::control::StickResponse;
use onigokko_world::{Comfort, Command, ControlScheme, Movement, Turning};

use super::bindings::Bindings;
use super::file::Stored;
use super::sound_device;
use crate::language::Language;

/// While `snap_angle` has this value, a scene's own angle applies.
const DEFAULT_SNAP_DEGREES: f32 = 30.0;

/// The settings file: comfort, controls, sound and the headset.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub(crate) difficulty: Difficulty,
    /// `None` means the system's language.
    pub(crate) language: Option<Language>,
    pub(crate) smooth_turn: bool,
    pub(crate) teleport: bool,
    /// The fraction of the scene's walking speed that a full push of the stick gives.
    pub(crate) speed: f32,
    pub(crate) vignette: bool,
    /// The angle of a snap turn, in degrees.
    pub(crate) snap_angle: f32,
    /// A multiplier on how far the vignette closes.
    pub(crate) vignette_strength: f32,
    /// A multiplier on the red tint that shows that the player is hurt.
    pub(crate) hurt_tint: f32,
    /// A multiplier on the strength of every vibration.
    pub(crate) haptic_strength: f32,
    /// A multiplier on the size of labels, banners and captions.
    pub(crate) text_size: f32,
    pub(crate) sound_captions: bool,
    pub(crate) lessons: bool,
    /// Whether a push forward on the mouse or the look stick looks down, in a window.
    pub(crate) invert_y: bool,
    /// Whether the control that lends the walk stick to the game is tapped, instead of held.
    pub(crate) toggle_stick: bool,
    /// The height in metres that is added to the head and hands, for seated play.
    pub(crate) seated_height: f32,
    pub(crate) left_handed: bool,
    pub(crate) one_handed: bool,
    pub(crate) aim_help: bool,
    /// The fraction of a stick's travel that is ignored.
    pub(crate) dead_zone: f32,
    /// Whether each stick axis is only on or off, like a d-pad.
    pub(crate) digital: bool,
    pub(crate) mouse_sensitivity: f32,
    pub(crate) volumes: Volumes,
    pub(crate) sound_device: DeviceSetting,
    /// A multiplier for the resolution that the OpenXR runtime recommends.
    pub(crate) render_scale: f32,
    /// The lower limit for dynamic resolution, as a fraction of `render_scale`.
    pub(crate) least_scale: f32,
    pub(crate) fastest_refresh: bool,
    /// Whether to submit depth to the runtime, for reprojection.
    pub(crate) depth_layer: bool,
    /// Whether to skip shading the pixels that the lenses hide.
    pub(crate) visibility_mask: bool,
    /// Whether to force a separate swapchain for each eye.
    pub(crate) swapchain_per_eye: bool,
    /// Whether to show the game to spectators in a desktop window.
    pub(crate) mirror: bool,
    /// Whether spectators see the player from behind, instead of through the player's eyes.
    pub(crate) third_person: bool,
    /// Whether each device goes to the guest while there is one. Otherwise the player keeps it.
    pub(crate) guest_gamepad: bool,
    pub(crate) guest_keyboard: bool,
    /// Whether to pause while the headset's sensor says that nobody is wearing it.
    pub(crate) presence_sensor: bool,
    pub(crate) bindings: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            difficulty: Difficulty::Normal,
            smooth_turn: false,
            teleport: false,
            speed: 1.0,
            vignette: true,
            snap_angle: DEFAULT_SNAP_DEGREES,
            vignette_strength: 1.0,
            hurt_tint: 1.0,
            haptic_strength: 1.0,
            text_size: 1.0,
            sound_captions: false,
            lessons: true,
            invert_y: false,
            toggle_stick: false,
            seated_height: 0.0,
            left_handed: false,
            one_handed: false,
            aim_help: true,
            dead_zone: StickResponse::default().dead_zone,
            digital: false,
            mouse_sensitivity: 1.0,
            language: None,
            volumes: Volumes::default(),
            sound_device: DeviceSetting::Automatic,
            render_scale: 1.0,
            least_scale: 0.6,
            fastest_refresh: false,
            depth_layer: true,
            visibility_mask: true,
            swapchain_per_eye: false,
            mirror: false,
            third_person: false,
            guest_gamepad: true,
            guest_keyboard: true,
            presence_sensor: true,
            bindings: Bindings::new(&ControlScheme::default()),
        }
    }
}

/// The menu page that a setting is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Comfort,
    Controls,
    Accessibility,
    Sound,
    Headset,
    Guest,
}

/// One row of [`Settings::table`].
pub struct Setting<'a> {
    pub group: Group,
    /// The setting's key in the file.
    pub key: &'static str,
    /// The setting's label in the menu, in English.
    pub label: &'static str,
    pub value: SettingValue<'a>,
}

/// A mutable reference to a setting's field, with what is needed to edit and show it.
#[derive(PartialEq)]
pub enum SettingValue<'a> {
    /// A boolean, and the words for false and true.
    Switch(&'a mut bool, [&'static str; 2]),
    Number(&'a mut f32, NumberRange),
}

#[derive(Clone, Copy, PartialEq)]
pub struct NumberRange {
    min: f32,
    max: f32,
    /// How much one step in the menu changes the value.
    step: f32,
    /// The menu shows the value multiplied by this, followed by `unit`.
    shown_scale: f32,
    unit: &'static str,
}

impl SettingValue<'_> {
    /// Toggles a switch, or moves a number by `steps` steps within its range.
    pub fn adjust(&mut self, steps: i8) {
        match self {
            Self::Switch(on, _) => **on = !**on,
            Self::Number(number, range) => {
                let NumberRange { min, max, step, .. } = *range;
                // A value from the file may lie between two steps, so snap it to one first.
                let snapped = (**number / step).round() * step;
                let stepped = snapped + f32::from(steps) * step;
                // Rounding to hundredths keeps floating-point error out of the file.
                let rounded = (stepped * 100.0).round() / 100.0;
                // `abs` turns -0 into 0.
                **number = rounded.clamp(min, max).abs();
            }
        }
    }

    /// The value as a menu shows it: a switch's word, or a number with its unit.
    pub fn display_text(&self) -> String {
        match self {
            Self::Switch(on, words) => words[usize::from(**on)].into(),
            Self::Number(number, range) => {
                format!("{:.0}{}", **number * range.shown_scale, range.unit)
            }
        }
    }
}

impl Settings {
    /// The [`Self::commands`] of the default settings, with which a simulation starts.
    pub(crate) const DEFAULT_COMMANDS: [Command; 4] = [
        Command::Comfort(Comfort {
            turning: Turning::Snap,
            movement: Movement::Walk,
            vignette: true,
        }),
        Command::AimHelp(true),
        Command::SnapAngle(0.0),
        Command::ShowLessons(true),
    ];

    /// The default settings, with the default bindings of a game's control `scheme`.
    pub(crate) fn for_game(scheme: &ControlScheme) -> Self {
        Self { bindings: Bindings::new(scheme), ..Self::default() }
    }

    /// Every switch and number, in the order of the menus and the file. The difficulty, the
    /// language, the sound device and the bindings are handled separately.
    pub(crate) fn table(&mut self) -> Vec<Setting<'_>> {
        use Group::{Accessibility, Comfort, Controls, Guest, Headset, Sound};
        use SettingValue::{Number, Switch};
        const OFF_ON: [&str; 2] = ["Off", "On"];
        const SEATS: [&str; 2] = ["Headset", "Guest"];
        let percent =
            |min, max, step| NumberRange { min, max, step, shown_scale: 100.0, unit: "%" };
        let volume = percent(0.0, 1.0, 0.1);
        let height = NumberRange { min: 0.0, max: 1.0, step: 0.1, shown_scale: 100.0, unit: " cm" };
        let angle = NumberRange { min: 15.0, max: 90.0, step: 15.0, shown_scale: 1.0, unit: "°" };
        let stick_label = self.bindings.scheme.stick.map_or("", |stick| stick.label);

        #[rustfmt::skip]
        let rows = [
            (Comfort, "smooth_turn", "Turning", Switch(&mut self.smooth_turn, ["Snap", "Smooth"])),
            (Comfort, "teleport", "Moving", Switch(&mut self.teleport, ["Walk", "Teleport"])),
            (Comfort, "speed", "Walking speed", Number(&mut self.speed, percent(0.4, 1.0, 0.1))),
            (Comfort, "vignette", "Vignette", Switch(&mut self.vignette, OFF_ON)),
            (Comfort, "seated_height", "Seated height", Number(&mut self.seated_height, height)),
            (Comfort, "snap_angle", "Snap angle", Number(&mut self.snap_angle, angle)),
            (Comfort, "vignette_strength", "Vignette strength", Number(&mut self.vignette_strength, percent(0.2, 1.2, 0.2))),
            (Comfort, "hurt_tint", "Hurt tint", Number(&mut self.hurt_tint, percent(0.0, 1.0, 0.25))),

            (Controls, "left_handed", "Main hand", Switch(&mut self.left_handed, ["Right", "Left"])),
            (Controls, "one_handed", "One-handed play", Switch(&mut self.one_handed, OFF_ON)),
            (Controls, "aim_help", "Aim help", Switch(&mut self.aim_help, OFF_ON)),
            (Controls, "dead_zone", "Dead zone", Number(&mut self.dead_zone, percent(0.0, 0.9, 0.05))),
            (Controls, "digital", "Sticks", Switch(&mut self.digital, ["Analogue", "Digital"])),
            (Controls, "mouse_sensitivity", "Mouse sensitivity", Number(&mut self.mouse_sensitivity, percent(0.1, 5.0, 0.1))),
            (Controls, "invert_y", "Invert look", Switch(&mut self.invert_y, OFF_ON)),
            (Controls, "toggle_stick", stick_label, Switch(&mut self.toggle_stick, ["Hold", "Toggle"])),

            (Accessibility, "text_size", "Text size", Number(&mut self.text_size, percent(0.7, 1.4, 0.1))),
            (Accessibility, "sound_captions", "Sound captions", Switch(&mut self.sound_captions, OFF_ON)),
            (Accessibility, "haptic_strength", "Vibration", Number(&mut self.haptic_strength, percent(0.0, 2.0, 0.25))),
            (Accessibility, "lessons", "Lessons", Switch(&mut self.lessons, OFF_ON)),

            (Sound, "volume", "Volume", Number(&mut self.volumes.master, volume)),
            (Sound, "effects_volume", "Effects", Number(&mut self.volumes.effects, volume)),
            (Sound, "music_volume", "Music", Number(&mut self.volumes.music, volume)),

            (Headset, "render_scale", "Render scale", Number(&mut self.render_scale, percent(0.5, 2.0, 0.1))),
            (Headset, "least_scale", "Least scale", Number(&mut self.least_scale, percent(0.5, 1.0, 0.1))),
            (Headset, "fastest_refresh", "Refresh rate", Switch(&mut self.fastest_refresh, ["As set", "Fastest"])),
            (Headset, "mirror", "Mirror window", Switch(&mut self.mirror, OFF_ON)),
            (Headset, "depth_layer", "Depth layer", Switch(&mut self.depth_layer, OFF_ON)),
            (Headset, "visibility_mask", "Visibility mask", Switch(&mut self.visibility_mask, OFF_ON)),
            (Headset, "swapchain_an_eye", "Swapchains", Switch(&mut self.swapchain_per_eye, ["Automatic", "Per eye"])),
            (Headset, "presence_sensor", "Presence sensor", Switch(&mut self.presence_sensor, OFF_ON)),

            (Guest, "guest_gamepad", "Gamepad", Switch(&mut self.guest_gamepad, SEATS)),
            (Guest, "guest_keyboard", "Keyboard and mouse", Switch(&mut self.guest_keyboard, SEATS)),
            (Guest, "third_person", "Spectators see", Switch(&mut self.third_person, ["First person", "Third person"])),
        ];
        rows.into_iter()
            .map(|(group, key, label, value)| Setting { group, key, label, value })
            .collect()
    }

    /// The commands that tell the simulation about the settings that affect play: the comfort
    /// options, aim help and lessons.
    pub(crate) fn commands(&self) -> [Command; 4] {
        let comfort = Comfort {
            turning: if self.smooth_turn { Turning::Smooth } else { Turning::Snap },
            movement: if self.teleport { Movement::Teleport } else { Movement::Walk },
            vignette: self.vignette,
        };
        let snap_angle =
            if self.snap_angle == DEFAULT_SNAP_DEGREES { 0.0 } else { self.snap_angle };
        [
            Command::Comfort(comfort),
            Command::AimHelp(self.aim_help),
            Command::SnapAngle(snap_angle),
            Command::ShowLessons(self.lessons),
        ]
    }

    /// Copies into `self` each setting that changed from `before` to `after`.
    pub(super) fn copy_changes(&mut self, before: &Self, after: &Self) {
        if before.difficulty != after.difficulty {
            self.difficulty = after.difficulty;
        }
        if before.language != after.language {
            self.language = after.language;
        }
        if before.sound_device != after.sound_device {
            self.sound_device = after.sound_device.clone();
        }
        self.bindings.copy_changes(&before.bindings, &after.bindings);

        let mut before = before.clone();
        let mut after = after.clone();
        let old_and_new = before.table().into_iter().zip(after.table());
        for (target, (old, new)) in self.table().into_iter().zip(old_and_new) {
            if old.value == new.value {
                continue;
            }
            match (target.value, new.value) {
                (SettingValue::Switch(target, _), SettingValue::Switch(new, _)) => *target = *new,
                (SettingValue::Number(target, _), SettingValue::Number(new, _)) => *target = *new,
                _ => {}
            }
        }
    }
}

impl Stored for Settings {
    const VERSION: u64 = 1;

    fn read(&self, table: &mut Table<'_>) -> Result<Self, Fault> {
        let mut settings = self.clone();
        table.update("difficulty", &mut settings.difficulty, Value::variant)?;
        table.update("language", &mut settings.language, |value| {
            match Language::from_tag(value.text()?) {
                // `auto` means the system's language. Any other word is an error that lists these.
                None => value.word(["auto", "en", "ja"]).map(|_| None),
                language => Ok(language),
            }
        })?;
        table.update("sound_device", &mut settings.sound_device, sound_device::read)?;
        for Setting { key, value, .. } in settings.table() {
            match value {
                SettingValue::Switch(on, _) => table.update(key, on, Value::flag)?,
                SettingValue::Number(number, NumberRange { min, max, .. }) => {
                    table.update(key, number, |value| value.number(min..=max))?
                }
            }
        }
        settings.bindings.read(table)?;
        Ok(settings)
    }

    fn text(&self) -> String {
        let mut text =
            format!("version = {}\ndifficulty = \"{}\"\n", Self::VERSION, self.difficulty.name());
        writeln!(text, "language = \"{}\"", self.language.map_or("auto", Language::code)).ok();
        writeln!(text, "sound_device = {}", sound_device::to_toml(&self.sound_device)).ok();
        for Setting { key, value, .. } in self.clone().table() {
            match value {
                SettingValue::Switch(on, _) => writeln!(text, "{key} = {on}").ok(),
                SettingValue::Number(number, ..) => writeln!(text, "{key} = {number:?}").ok(),
            };
        }
        text + &self.bindings.text()
    }
}
