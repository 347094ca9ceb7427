//! The table of interaction profiles, which says where each action is on each kind of controller.

use std::ffi::CStr;

use openxr::ExtensionSet;

use crate::{Labels, Side};

/// The controls of one kind of controller. Their paths are relative to `/user/hand/<side>/input/`,
/// and pairs are left, then right.
pub(crate) struct Profile {
    /// The profile's path, relative to `/interaction_profiles/`.
    pub name: &'static str,
    /// The extension that this profile needs, if it needs one.
    pub extension: Option<Extension>,
    pub trigger: &'static str,
    pub squeeze: Option<&'static str>,
    /// The touch sensor on the handle of a controller whose `squeeze` is a force sensor.
    pub fingers: Option<&'static str>,
    pub stick: Option<&'static str>,
    pub primary: [Option<&'static str>; 2],
    pub secondary: [Option<&'static str>; 2],
    pub menu: [Option<&'static str>; 2],
    /// Whether this is a bare hand, which has no haptic output.
    pub is_bare: bool,
}

/// An OpenXR extension that defines a profile.
#[derive(Clone, Copy)]
pub(crate) enum Extension {
    /// One that the openxr crate knows. The function selects its flag.
    Flag(fn(&mut ExtensionSet) -> &mut bool),
    /// One that the openxr crate does not know, by its name.
    Named(&'static CStr),
}

impl Extension {
    pub fn add_to(self, set: &mut ExtensionSet) {
        match self {
            Self::Flag(flag) => *flag(set) = true,
            Self::Named(name) => set.other.push(name.to_bytes_with_nul().to_vec()),
        }
    }

    pub fn is_in(self, set: &ExtensionSet) -> bool {
        match self {
            Self::Flag(flag) => *flag(&mut set.clone()),
            Self::Named(name) => set.other.iter().any(|other| other == name.to_bytes_with_nul()),
        }
    }
}

impl Profile {
    /// The profile's full OpenXR path, such as `/interaction_profiles/oculus/touch_controller`.
    pub fn path(&self) -> String {
        format!("/interaction_profiles/{}", self.name)
    }

    /// Whether this kind of controller has a control for every action in the game. If not, the
    /// player picks actions by pointing.
    ///
    /// Only the stick and the right hand's two face buttons are checked, because every profile that
    /// has those also has the other controls.
    pub fn has_enough_buttons(&self) -> bool {
        let right = Side::Right as usize;
        self.stick.is_some() && self.primary[right].is_some() && self.secondary[right].is_some()
    }

    /// Whether the pair's only menu button is the left one, as on Touch controllers. SteamVR keeps
    /// that button for its dashboard.
    pub fn menu_may_be_reserved(&self) -> bool {
        self.menu == TOUCH.menu
    }

    /// The names that prompts use for one controller's trigger and its two face buttons. A missing
    /// button has an empty name.
    pub fn labels(&self, side: Side) -> Labels {
        let label = |path: Option<&'static str>| match control_name(path) {
            "a" => "A",
            "b" => "B",
            "x" => "X",
            "y" => "Y",
            "dpad_down" => "d-pad down",
            "dpad_left" => "d-pad left",
            "primary" => "main button",
            "secondary" => "second button",
            "thumbstick" => "stick click",
            "select" => "trigger",
            "aim_activate_ext" => "pinch",
            other => other,
        };
        Labels {
            select: label(Some(self.trigger)),
            primary: label(self.primary[side as usize]),
            secondary: label(self.secondary[side as usize]),
        }
    }
}

/// The first part of a path, such as `a` in `a/click`. It is empty for `None`.
fn control_name(path: Option<&str>) -> &str {
    path.and_then(|path| path.split('/').next()).unwrap_or_default()
}

pub(crate) const SQUEEZE_FORCE: &str = "squeeze/force";
const MENU_ON_BOTH: [Option<&str>; 2] = [Some("menu/click"); 2];

pub(crate) const TOUCH: Profile = Profile {
    name: "oculus/touch_controller",
    extension: None,
    trigger: "trigger/value",
    squeeze: Some("squeeze/value"),
    fingers: None,
    stick: Some("thumbstick"),
    primary: [Some("x/click"), Some("a/click")],
    secondary: [Some("y/click"), Some("b/click")],
    menu: [Some("menu/click"), None],
    is_bare: false,
};

const MIXED_REALITY: Profile = Profile {
    name: "microsoft/motion_controller",
    squeeze: Some("squeeze/click"),
    primary: [Some("trackpad/click"); 2],
    secondary: [Some("thumbstick/click"); 2],
    menu: MENU_ON_BOTH,
    ..TOUCH
};

const SIMPLE: Profile = Profile {
    name: "khr/simple_controller",
    trigger: "select/click",
    squeeze: None,
    stick: None,
    primary: [None; 2],
    secondary: [None; 2],
    menu: MENU_ON_BOTH,
    ..TOUCH
};

pub(crate) const HAND: Profile = Profile {
    name: "ext/hand_interaction_ext",
    extension: Some(Extension::Flag(|set| &mut set.ext_hand_interaction)),
    trigger: "aim_activate_ext/value",
    squeeze: Some("grasp_ext/value"),
    menu: [None; 2],
    is_bare: true,
    ..SIMPLE
};

pub(crate) const PROFILES: [Profile; 13] = [
    TOUCH,
    // This profile and the next have no menu button, so the left secondary button is used instead.
    Profile {
        name: "valve/index_controller",
        squeeze: Some(SQUEEZE_FORCE),
        // `squeeze/value` is a touch sensor here, which reads 1 when the controller is merely held.
        fingers: Some("squeeze/value"),
        primary: [Some("a/click"); 2],
        secondary: [None, Some("b/click")],
        menu: [Some("b/click"), None],
        ..TOUCH
    },
    Profile {
        name: "khr/generic_controller",
        extension: Some(Extension::Flag(|set| &mut set.khr_generic_controller)),
        primary: [Some("primary/click"); 2],
        secondary: [None, Some("secondary/click")],
        menu: [Some("secondary/click"), None],
        ..TOUCH
    },
    // The Steam Frame's paths are not in the OpenXR registry. They are those of Valve's own definition,
    // in the documentation of `com.valvesoftware.openxr.utils` at github.com/ValveSoftware/Unity.
    Profile {
        name: "valve/frame_controller_valve",
        extension: Some(Extension::Named(c"XR_VALVE_frame_controller_interaction")),
        // The left controller has a d-pad, whose down and left mirror the places of A and B.
        primary: [Some("dpad_down/click"), Some("a/click")],
        secondary: [Some("dpad_left/click"), Some("b/click")],
        menu: [Some("view/click"), Some("menu/click")],
        ..TOUCH
    },
    Profile {
        name: "hp/mixed_reality_controller",
        extension: Some(Extension::Flag(|set| &mut set.ext_hp_mixed_reality_controller)),
        menu: MENU_ON_BOTH,
        ..TOUCH
    },
    Profile {
        name: "htc/vive_cosmos_controller",
        extension: Some(Extension::Flag(|set| &mut set.htc_vive_cosmos_controller_interaction)),
        squeeze: Some("squeeze/click"),
        ..TOUCH
    },
    Profile {
        name: "bytedance/pico4_controller",
        extension: Some(Extension::Flag(|set| &mut set.bd_controller_interaction)),
        ..TOUCH
    },
    Profile {
        name: "bytedance/pico_neo3_controller",
        extension: Some(Extension::Flag(|set| &mut set.bd_controller_interaction)),
        menu: MENU_ON_BOTH,
        ..TOUCH
    },
    MIXED_REALITY,
    Profile {
        name: "samsung/odyssey_controller",
        extension: Some(Extension::Flag(|set| &mut set.ext_samsung_odyssey_controller)),
        ..MIXED_REALITY
    },
    Profile {
        name: "htc/vive_controller",
        stick: Some("trackpad"),
        secondary: [None; 2],
        ..MIXED_REALITY
    },
    SIMPLE,
    HAND,
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_added_extension_is_found_and_its_name_is_terminated() {
        for extension in PROFILES.iter().filter_map(|profile| profile.extension) {
            let mut set = ExtensionSet::default();
            assert!(!extension.is_in(&set));
            extension.add_to(&mut set);
            assert!(extension.is_in(&set));
            assert!(matches!(set.names()[..], [[b'X', b'R', .., 0]]));
        }
    }

    #[test]
    fn no_control_has_two_jobs_and_a_profile_that_does_not_point_has_every_button() {
        for profile in PROFILES {
            for side in [0, 1] {
                let all = [
                    Some(profile.trigger),
                    profile.squeeze,
                    profile.fingers,
                    profile.stick,
                    profile.primary[side],
                    profile.secondary[side],
                    profile.menu[side],
                ];
                let bound: Vec<_> = all.into_iter().flatten().collect();
                assert!(
                    bound.iter().enumerate().all(|(index, path)| !bound[..index].contains(path)),
                    "{}",
                    profile.name
                );
            }
            let has_the_rest = profile.squeeze.is_some()
                && profile.menu[0].is_some()
                && profile.primary[0].is_some();
            assert!(!profile.has_enough_buttons() || has_the_rest, "{}", profile.name);
        }
    }
}
