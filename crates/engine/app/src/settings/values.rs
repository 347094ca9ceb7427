//! The settings. One table of dials serves the file and the menus.

use std::fmt::Write;

use onigokko_audio::Volumes;
use onigokko_document::{Fault, Table, Value};
use onigokko_world::Difficulty;
use onigokko_world::control::StickResponse;
use onigokko_world::{Action, Comfort, Command, Movement, Turning};

use super::bindings::Bindings;
use super::file::Stored;
use crate::language::Language;

/// The settings file: comfort, controls, sound and the headset.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub(crate) difficulty: Difficulty,
    /// `None` follows the system.
    pub(crate) language: Option<Language>,
    pub(crate) smooth_turn: bool,
    pub(crate) teleport: bool,
    pub(crate) speed: f32,
    pub(crate) vignette: bool,
    /// Metres that are added to the height of the head and hands.
    pub(crate) seated_height: f32,
    pub(crate) left_handed: bool,
    pub(crate) one_handed: bool,
    pub(crate) aim_help: bool,
    pub(crate) dead_zone: f32,
    pub(crate) digital: bool,
    pub(crate) mouse_sensitivity: f32,
    pub(crate) volumes: Volumes,
    pub(crate) render_scale: f32,
    /// How far the picture may shrink while the GPU is hard pressed, as a share of `render_scale`.
    pub(crate) least_scale: f32,
    pub(crate) fastest_refresh: bool,
    pub(crate) depth_layer: bool,
    pub(crate) visibility_mask: bool,
    pub(crate) swapchain_an_eye: bool,
    pub(crate) mirror: bool,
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
            seated_height: 0.0,
            left_handed: false,
            one_handed: false,
            aim_help: true,
            dead_zone: StickResponse::default().dead_zone,
            digital: false,
            mouse_sensitivity: 1.0,
            language: None,
            volumes: Volumes::default(),
            render_scale: 1.0,
            least_scale: 0.6,
            fastest_refresh: false,
            depth_layer: true,
            visibility_mask: true,
            swapchain_an_eye: false,
            mirror: false,
            bindings: Bindings::new("attack", &[]),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Comfort,
    Controls,
    Sound,
    Headset,
}

pub struct Setting<'a> {
    pub group: Group,
    pub key: &'static str,
    pub label: &'static str,
    pub dial: SettingValue<'a>,
}

#[derive(PartialEq)]
pub enum SettingValue<'a> {
    /// With its words for false and true.
    Switch(&'a mut bool, [&'static str; 2]),
    /// With its least, its most, its step, and the unit of its hundredths.
    Number(&'a mut f32, [f32; 3], &'static str),
}

impl SettingValue<'_> {
    pub fn turn(&mut self, steps: i8) {
        match self {
            Self::Switch(on, _) => **on ^= true,
            Self::Number(number, [least, most, step], _) => {
                let turned = (**number / *step).round() * *step + f32::from(steps) * *step;
                **number = ((turned * 100.0).round() / 100.0).clamp(*least, *most).abs();
            }
        }
    }

    pub fn shown(&self) -> String {
        match self {
            Self::Switch(on, words) => words[usize::from(**on)].into(),
            Self::Number(number, _, unit) => format!("{:.0}{unit}", **number * 100.0),
        }
    }
}

impl Settings {
    pub(crate) fn for_game(attack_name: &'static str, actions: &[Action]) -> Self {
        Self { bindings: Bindings::new(attack_name, actions), ..Self::default() }
    }

    pub(crate) fn dials(&mut self) -> Vec<Setting<'_>> {
        use Group::{Comfort, Controls, Headset, Sound};
        use SettingValue::{Number, Switch};
        const OFF_ON: [&str; 2] = ["Off", "On"];
        const VOLUME: [f32; 3] = [0.0, 1.0, 0.1];
        let table = [
            (Comfort, "smooth_turn", "Turning", Switch(&mut self.smooth_turn, ["Snap", "Smooth"])),
            (Comfort, "teleport", "Moving", Switch(&mut self.teleport, ["Walk", "Teleport"])),
            (Comfort, "speed", "Walking speed", Number(&mut self.speed, [0.4, 1.0, 0.1], "%")),
            (Comfort, "vignette", "Vignette", Switch(&mut self.vignette, OFF_ON)),
            (
                Comfort,
                "seated_height",
                "Seated height",
                Number(&mut self.seated_height, [0.0, 1.0, 0.1], " cm"),
            ),
            (
                Controls,
                "left_handed",
                "Main hand",
                Switch(&mut self.left_handed, ["Right", "Left"]),
            ),
            (Controls, "one_handed", "One-handed play", Switch(&mut self.one_handed, OFF_ON)),
            (Controls, "aim_help", "Aim help", Switch(&mut self.aim_help, OFF_ON)),
            (
                Controls,
                "dead_zone",
                "Dead zone",
                Number(&mut self.dead_zone, [0.0, 0.9, 0.05], "%"),
            ),
            (Controls, "digital", "Sticks", Switch(&mut self.digital, ["Analogue", "Digital"])),
            (
                Controls,
                "mouse_sensitivity",
                "Mouse sensitivity",
                Number(&mut self.mouse_sensitivity, [0.1, 5.0, 0.1], "%"),
            ),
            (Sound, "volume", "Volume", Number(&mut self.volumes.master, VOLUME, "%")),
            (Sound, "effects_volume", "Effects", Number(&mut self.volumes.effects, VOLUME, "%")),
            (Sound, "music_volume", "Music", Number(&mut self.volumes.music, VOLUME, "%")),
            (
                Headset,
                "render_scale",
                "Render scale",
                Number(&mut self.render_scale, [0.5, 2.0, 0.1], "%"),
            ),
            (
                Headset,
                "least_scale",
                "Least scale",
                Number(&mut self.least_scale, [0.5, 1.0, 0.1], "%"),
            ),
            (
                Headset,
                "fastest_refresh",
                "Refresh rate",
                Switch(&mut self.fastest_refresh, ["As set", "Fastest"]),
            ),
            (Headset, "mirror", "Mirror window", Switch(&mut self.mirror, OFF_ON)),
            (Headset, "depth_layer", "Depth layer", Switch(&mut self.depth_layer, OFF_ON)),
            (
                Headset,
                "visibility_mask",
                "Visibility mask",
                Switch(&mut self.visibility_mask, OFF_ON),
            ),
            (
                Headset,
                "swapchain_an_eye",
                "Swapchains",
                Switch(&mut self.swapchain_an_eye, ["Automatic", "Per eye"]),
            ),
        ];
        table
            .into_iter()
            .map(|(group, key, label, dial)| Setting { group, key, label, dial })
            .collect()
    }

    /// What the simulation must be told of them.
    pub(crate) fn commands(&self) -> [Command; 2] {
        let comfort = Comfort {
            turning: if self.smooth_turn { Turning::Smooth } else { Turning::Snap },
            movement: if self.teleport { Movement::Teleport } else { Movement::Walk },
            vignette: self.vignette,
        };
        [Command::Comfort(comfort), Command::AimHelp(self.aim_help)]
    }

    /// Takes from `after` whatever differs in it from `before`.
    pub(super) fn take_changes(&mut self, before: &Self, after: &Self) {
        if before.difficulty != after.difficulty {
            self.difficulty = after.difficulty;
        }
        if before.language != after.language {
            self.language = after.language;
        }
        self.bindings.take_changes(&before.bindings, &after.bindings);
        let (mut before, mut after) = (before.clone(), after.clone());
        for (own, (before, after)) in
            self.dials().into_iter().zip(before.dials().into_iter().zip(after.dials()))
        {
            match (before.dial != after.dial, own.dial, after.dial) {
                (true, SettingValue::Switch(own, _), SettingValue::Switch(new, _)) => *own = *new,
                (true, SettingValue::Number(own, ..), SettingValue::Number(new, ..)) => *own = *new,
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
                None => value.word(["auto", "en", "ja"]).map(|_| None),
                language => Ok(language),
            }
        })?;
        for Setting { key, dial, .. } in settings.dials() {
            match dial {
                SettingValue::Switch(on, _) => table.update(key, on, Value::flag)?,
                SettingValue::Number(number, [least, most, _], _) => {
                    table.update(key, number, |value| value.number(least..=most))?
                }
            }
        }
        settings.bindings.read(table).map(|()| settings)
    }

    fn text(&self) -> String {
        let mut text =
            format!("version = {}\ndifficulty = \"{}\"\n", Self::VERSION, self.difficulty.name());
        writeln!(text, "language = \"{}\"", self.language.map_or("auto", Language::code)).ok();
        for Setting { key, dial, .. } in self.clone().dials() {
            match dial {
                SettingValue::Switch(on, _) => writeln!(text, "{key} = {on}").ok(),
                SettingValue::Number(number, ..) => writeln!(text, "{key} = {number:?}").ok(),
            };
        }
        text + &self.bindings.text()
    }
}
