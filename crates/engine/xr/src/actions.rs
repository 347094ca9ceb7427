//! Controllers, read through OpenXR actions.

use std::time::Duration;

use glam::Vec2;
use openxr as xr;

use crate::profiles::{PROFILES, Profile, SQUEEZE_FORCE, TOUCH};
use crate::{Controller, Result, Side, locate};

const HAND_PATHS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];

/// OpenXR limits a localised name to 128 bytes, including its terminator.
const MAX_LABEL_BYTES: usize = 127;

/// What each control does in the game, for a runtime's binding screen. Each label covers both hands.
/// OpenXR refuses labels that are empty or equal.
#[derive(Debug, Clone)]
pub struct ActionLabels {
    /// The label of the sticks.
    pub stick: String,
    /// The label of the triggers.
    pub trigger: String,
    /// The label of the grips.
    pub squeeze: String,
    /// The label of the A and X buttons.
    pub primary: String,
    /// The label of the B and Y buttons.
    pub secondary: String,
}

pub(crate) struct Actions {
    session: xr::Session<xr::Vulkan>,
    set: xr::ActionSet,
    inputs: Inputs,
    hands: [Hand; 2],
    /// The OpenXR path of each profile in [`PROFILES`], in the same order.
    profiles: Vec<xr::Path>,
}

/// One action for each kind of control. Each action covers both hands.
struct Inputs {
    aim: xr::Action<xr::Posef>,
    grip: xr::Action<xr::Posef>,
    stick: xr::Action<xr::Vector2f>,
    trigger: xr::Action<f32>,
    squeeze: xr::Action<f32>,
    fingers: xr::Action<f32>,
    primary: xr::Action<bool>,
    secondary: xr::Action<bool>,
    menu: xr::Action<bool>,
    haptic: xr::Action<xr::Haptic>,
}

struct Hand {
    side: Side,
    path: xr::Path,
    aim: xr::Space,
    grip: xr::Space,
}

impl Actions {
    /// Creates the actions, suggests their bindings for every supported profile, and attaches them
    /// to the session.
    pub fn attach(
        session: &xr::Session<xr::Vulkan>,
        enabled: xr::ExtensionSet,
        labels: &ActionLabels,
    ) -> Result<Self> {
        let instance = session.instance();
        let paths =
            [instance.string_to_path(HAND_PATHS[0])?, instance.string_to_path(HAND_PATHS[1])?];
        let set = instance.create_action_set("play", "Play", 0)?;
        let inputs = Inputs::create(&set, &paths, labels)?;

        // A profile is one kind of controller, and some profiles need an extension.
        let is_supported = |profile: &&Profile| {
            profile.extension.is_none_or(|extension| extension.is_in(&enabled))
        };
        // Some runtimes refuse valid bindings, so a refused profile must not stop the others.
        for profile in PROFILES.iter().filter(is_supported) {
            match inputs.suggest_bindings(instance, profile) {
                Ok(()) => tracing::debug!("the runtime took the bindings for {}", profile.name),
                Err(error) => {
                    tracing::warn!("the runtime refused the bindings for {}: {error}", profile.name)
                }
            }
        }
        session.attach_action_sets(&[&set])?;

        // Each hand gets two action spaces, through which its aim and grip poses are located.
        let hand = |side: Side| -> Result<_> {
            let path = paths[side as usize];
            let space = |action: &xr::Action<xr::Posef>| {
                action.create_space(session, path, xr::Posef::IDENTITY)
            };
            Ok(Hand { side, path, aim: space(&inputs.aim)?, grip: space(&inputs.grip)? })
        };
        let profiles = PROFILES
            .iter()
            .map(|profile| instance.string_to_path(&profile.path()))
            .collect::<xr::Result<_>>()?;
        Ok(Self {
            session: session.clone(),
            set,
            hands: [hand(Side::Left)?, hand(Side::Right)?],
            inputs,
            profiles,
        })
    }

    /// Calls `xrSyncActions`, and reads the left and right controllers. A controller that is absent
    /// or asleep is `None`.
    pub fn read(&self, play_space: &xr::Space, time: xr::Time) -> Result<[Option<Controller>; 2]> {
        self.session.sync_actions(&[xr::ActiveActionSet::new(&self.set)])?;
        let [left, right] =
            self.hands.each_ref().map(|hand| self.read_hand(hand, play_space, time));
        Ok([left?, right?])
    }

    /// Vibrates one controller for `length`, with `strength` from 0 to 1.
    pub fn pulse(&self, side: Side, strength: f32, length: Duration) -> Result<()> {
        let duration = xr::Duration::from_nanos(length.as_nanos() as i64);
        let vibration = xr::HapticVibration::new()
            .amplitude(strength)
            .duration(duration)
            .frequency(xr::FREQUENCY_UNSPECIFIED);
        Ok(self.inputs.haptic.apply_feedback(
            &self.session,
            self.hands[side as usize].path,
            &vibration,
        )?)
    }

    /// Reads one controller's poses, predicted for `time`, and its controls. Returns `None` if it
    /// is absent or asleep.
    fn read_hand(
        &self,
        hand: &Hand,
        play_space: &xr::Space,
        time: xr::Time,
    ) -> Result<Option<Controller>> {
        let Self { session, inputs, .. } = self;
        if !inputs.aim.is_active(session, hand.path)? {
            return Ok(None);
        }

        let (grip, velocity) = locate::space(&hand.grip, play_space, time)?;
        let stick = inputs.stick.state(session, hand.path)?.current_state;
        // The profile says which kind of controller this is. It is `None` for a kind that is not
        // in `PROFILES`, which gets the button names of an Oculus Touch.
        let profile_path = session.current_interaction_profile(hand.path)?;
        let profile_index = self.profiles.iter().position(|&path| path == profile_path);
        let profile = profile_index.map(|index| &PROFILES[index]);
        Ok(Some(Controller {
            aim: locate::space(&hand.aim, play_space, time)?.0,
            grip,
            velocity,
            stick: Vec2::new(stick.x, stick.y),
            trigger: inputs.trigger.state(session, hand.path)?.current_state,
            squeeze: inputs.squeeze.state(session, hand.path)?.current_state,
            fingers_closed: inputs.fingers.state(session, hand.path)?.current_state,
            primary: inputs.primary.state(session, hand.path)?.current_state,
            secondary: inputs.secondary.state(session, hand.path)?.current_state,
            menu: inputs.menu.state(session, hand.path)?.current_state,
            squeezes_by_force: profile
                .is_some_and(|profile| profile.squeeze == Some(SQUEEZE_FORCE)),
            menu_may_be_reserved: profile.is_some_and(Profile::menu_may_be_reserved),
            is_bare: profile.is_some_and(|profile| profile.is_bare),
            skeleton: None,
            has_enough_buttons: profile.is_none_or(Profile::has_enough_buttons),
            labels: profile.unwrap_or(&TOUCH).labels(hand.side),
        }))
    }
}

impl Inputs {
    /// Creates one action for each kind of control, covering both `hands`. Each has a fixed name,
    /// and a label that a runtime's binding screen shows.
    fn create(set: &xr::ActionSet, hands: &[xr::Path], labels: &ActionLabels) -> xr::Result<Self> {
        fn truncated(label: &str) -> &str {
            &label[..label.floor_char_boundary(MAX_LABEL_BYTES)]
        }

        Ok(Self {
            aim: set.create_action("aim", "Point", hands)?,
            grip: set.create_action("grip", "Hand", hands)?,
            stick: set.create_action("stick", truncated(&labels.stick), hands)?,
            trigger: set.create_action("trigger", truncated(&labels.trigger), hands)?,
            squeeze: set.create_action("squeeze", truncated(&labels.squeeze), hands)?,
            fingers: set.create_action("fingers", "Keep holding", hands)?,
            primary: set.create_action("primary", truncated(&labels.primary), hands)?,
            secondary: set.create_action("secondary", truncated(&labels.secondary), hands)?,
            menu: set.create_action("menu", "Pause", hands)?,
            haptic: set.create_action("haptic", "Pulse", hands)?,
        })
    }

    /// Tells the runtime which control of `profile` drives each action, for both hands.
    fn suggest_bindings(&self, instance: &xr::Instance, profile: &Profile) -> xr::Result<()> {
        let mut bindings = Vec::new();
        for (side, hand) in HAND_PATHS.into_iter().enumerate() {
            // Binds each action to its control, and skips a control that the profile lacks. This is
            // a macro because the actions have different types.
            macro_rules! bind {
                ($($action:ident: $control:expr,)*) => {$(
                    if let Some(control) = $control {
                        let path = instance.string_to_path(&format!("{hand}/input/{control}"))?;
                        bindings.push(xr::Binding::new(&self.$action, path));
                    }
                )*};
            }
            bind! {
                aim: Some("aim/pose"),
                grip: Some("grip/pose"),
                trigger: Some(profile.trigger),
                squeeze: profile.squeeze,
                fingers: profile.fingers,
                stick: profile.stick,
                primary: profile.primary[side],
                secondary: profile.secondary[side],
                menu: profile.menu[side],
            }
            // A bare hand cannot vibrate.
            if !profile.is_bare {
                bindings.push(xr::Binding::new(
                    &self.haptic,
                    instance.string_to_path(&format!("{hand}/output/haptic"))?,
                ));
            }
        }
        instance.suggest_interaction_profile_bindings(
            instance.string_to_path(&profile.path())?,
            &bindings,
        )
    }
}
