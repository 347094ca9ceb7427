//! Controllers, read through OpenXR actions.

use std::time::Duration;

use glam::Vec2;
use openxr as xr;

use crate::profiles::{PROFILES, Profile, SQUEEZE_FORCE, TOUCH};
use crate::{Controller, Result, Side, locate};

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];

pub(crate) struct Actions {
    session: xr::Session<xr::Vulkan>,
    set: xr::ActionSet,
    inputs: Inputs,
    hands: [Hand; 2],
    /// The path of each of [`PROFILES`].
    profiles: Vec<xr::Path>,
}

struct Inputs {
    aim: xr::Action<xr::Posef>,
    grip: xr::Action<xr::Posef>,
    stick: xr::Action<xr::Vector2f>,
    trigger: xr::Action<f32>,
    squeeze: xr::Action<f32>,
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
    pub fn attach(
        session: &xr::Session<xr::Vulkan>,
        mut enabled: xr::ExtensionSet,
    ) -> Result<Self> {
        let instance = session.instance();
        let paths = [instance.string_to_path(HANDS[0])?, instance.string_to_path(HANDS[1])?];
        let set = instance.create_action_set("play", "Play", 0)?;
        let inputs = Inputs {
            aim: set.create_action("aim", "Point", &paths)?,
            grip: set.create_action("grip", "Hand", &paths)?,
            stick: set.create_action("stick", "Walk or drive (left), turn (right)", &paths)?,
            trigger: set.create_action(
                "trigger",
                "Bell (left), throw or select (right)",
                &paths,
            )?,
            squeeze: set.create_action("squeeze", "Hold to drive (left)", &paths)?,
            primary: set.create_action("primary", "Jump (right)", &paths)?,
            secondary: set.create_action(
                "secondary",
                "Pause (left), recall the car (right)",
                &paths,
            )?,
            menu: set.create_action("menu", "Pause", &paths)?,
            haptic: set.create_action("haptic", "Pulse", &paths)?,
        };
        // One call a profile, since some runtimes refuse valid bindings and the rest must still work.
        for profile in
            PROFILES.iter().filter(|it| it.extension.is_none_or(|flag| *flag(&mut enabled)))
        {
            match inputs.suggest(instance, profile) {
                Ok(()) => tracing::debug!("the runtime took the bindings for {}", profile.name),
                Err(error) => {
                    tracing::warn!("the runtime refused the bindings for {}: {error}", profile.name)
                }
            }
        }
        session.attach_action_sets(&[&set])?;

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

    /// Left and right; `None` for one that is absent or asleep.
    pub fn read(&self, play_space: &xr::Space, time: xr::Time) -> Result<[Option<Controller>; 2]> {
        self.session.sync_actions(&[xr::ActiveActionSet::new(&self.set)])?;
        let [left, right] =
            self.hands.each_ref().map(|hand| self.read_hand(hand, play_space, time));
        Ok([left?, right?])
    }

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

    fn read_hand(
        &self,
        hand: &Hand,
        play_space: &xr::Space,
        time: xr::Time,
    ) -> Result<Option<Controller>> {
        let (session, inputs) = (&self.session, &self.inputs);
        if !inputs.aim.is_active(session, hand.path)? {
            return Ok(None);
        }
        let (grip, velocity) = locate::space(&hand.grip, play_space, time)?;
        let stick = inputs.stick.state(session, hand.path)?.current_state;
        let current = session.current_interaction_profile(hand.path)?;
        let profile =
            self.profiles.iter().position(|&path| path == current).map(|index| &PROFILES[index]);
        Ok(Some(Controller {
            aim: locate::space(&hand.aim, play_space, time)?.0,
            grip,
            velocity,
            stick: Vec2::new(stick.x, stick.y),
            trigger: inputs.trigger.state(session, hand.path)?.current_state,
            squeeze: inputs.squeeze.state(session, hand.path)?.current_state,
            primary: inputs.primary.state(session, hand.path)?.current_state,
            secondary: inputs.secondary.state(session, hand.path)?.current_state,
            menu: inputs.menu.state(session, hand.path)?.current_state,
            squeezes_by_force: profile.is_some_and(|it| it.squeeze == Some(SQUEEZE_FORCE)),
            may_lose_its_menu: profile.is_some_and(Profile::may_lose_its_menu),
            is_bare: profile.is_some_and(|profile| profile.is_bare),
            skeleton: None,
            has_enough_buttons: profile.is_none_or(Profile::has_enough_buttons),
            labels: profile.unwrap_or(&TOUCH).labels(hand.side),
        }))
    }
}

impl Inputs {
    fn suggest(&self, instance: &xr::Instance, profile: &Profile) -> xr::Result<()> {
        let mut bindings = Vec::new();
        for (side, hand) in HANDS.into_iter().enumerate() {
            macro_rules! bind {
                ($($action:ident: $control:expr,)*) => {$(
                    if let Some(control) = $control {
                        bindings.push(xr::Binding::new(&self.$action, instance.string_to_path(&format!("{hand}/input/{control}"))?));
                    }
                )*};
            }
            bind! {
                aim: Some("aim/pose"),
                grip: Some("grip/pose"),
                trigger: Some(profile.trigger),
                squeeze: profile.squeeze,
                stick: profile.stick,
                primary: profile.primary[side],
                secondary: profile.secondary[side],
                menu: profile.menu[side],
            }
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
