//! The interaction profiles, as one table.

/// Paths under `/user/hand/<side>/input/`. Pairs are left, then right.
pub(crate) struct Profile {
    pub path: &'static str,
    pub trigger: &'static str,
    pub squeeze: Option<&'static str>,
    pub stick: Option<&'static str>,
    pub primary: [Option<&'static str>; 2],
    pub secondary: [Option<&'static str>; 2],
    pub menu: [Option<&'static str>; 2],
}

impl Profile {
    /// Whether a pair has a control for every action. If not, pointing stands in for the rest.
    pub fn has_enough_buttons(&self) -> bool {
        self.stick.is_some() && self.primary[1].is_some() && self.secondary[1].is_some()
    }
}

pub(crate) const PROFILES: [Profile; 4] = [
    Profile {
        path: "/interaction_profiles/valve/index_controller",
        trigger: "trigger/value",
        squeeze: Some("squeeze/value"),
        stick: Some("thumbstick"),
        primary: [Some("a/click"); 2],
        // It has no menu button, so the left B serves.
        secondary: [None, Some("b/click")],
        menu: [Some("b/click"), None],
    },
    Profile {
        path: "/interaction_profiles/oculus/touch_controller",
        trigger: "trigger/value",
        squeeze: Some("squeeze/value"),
        stick: Some("thumbstick"),
        primary: [Some("x/click"), Some("a/click")],
        secondary: [Some("y/click"), Some("b/click")],
        menu: [Some("menu/click"), None],
    },
    Profile {
        path: "/interaction_profiles/htc/vive_controller",
        trigger: "trigger/value",
        squeeze: Some("squeeze/click"),
        stick: Some("trackpad"),
        primary: [Some("trackpad/click"); 2],
        secondary: [None; 2],
        menu: [Some("menu/click"); 2],
    },
    Profile {
        path: "/interaction_profiles/khr/simple_controller",
        trigger: "select/click",
        squeeze: None,
        stick: None,
        primary: [None; 2],
        secondary: [None; 2],
        menu: [Some("menu/click"); 2],
    },
];
