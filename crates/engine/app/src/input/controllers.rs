//! Headset controllers.

use std::time::Duration;

use glam::{Vec2, Vec3};
use onigokko_world::control::{Buttons, Controls};
use onigokko_world::{Hand, Input};
use onigokko_xr::Controller;

use super::bare_hand::BareHand;
use super::device::{DeviceInput, Latch, MenuButtons, Sticks, pose};
use super::prompts::Device;
use crate::settings::{HandControl, Role, Settings, held_controls};

/// A hand's speed, in metres a second, at which it counts as `attack`.
const SHAKE_SPEED: f32 = 2.0;
/// The share of a force sensor's range below which a grip lets go, and that at which it takes hold.
const GRIP_FORCES: [f32; 2] = [0.1, 0.4];

/// Puts a left and a right thing in the order of [`Role`], and the reverse.
pub fn by_role<T>([left, right]: [T; 2], settings: &Settings) -> [T; 2] {
    if settings.left_handed { [right, left] } else { [left, right] }
}

/// By [`Role`].
#[derive(Default)]
pub struct Controllers {
    triggers: [Latch; 2],
    grips: [Latch; 2],
    bare: [BareHand; 2],
    swing: Latch,
    /// Where each hand was in the frame before, and its speed then.
    before: [Option<(Vec3, f32)>; 2],
    /// A lone hand is still in the swing of a throw, which is no shake.
    follows_through: bool,
    /// Whether one hand does it all, and which hand points.
    parts: Option<(bool, Role)>,
}

impl Controllers {
    /// Takes the left and right controllers, steadies a bare hand's aim, puts the hands into `input`, and gives what each wants,
    /// by [`Role`]. Each keeps its own place, so that the merger sees which one has gone.
    pub fn read(
        &mut self,
        controllers: &mut [Option<Controller>; 2],
        sticks: Sticks,
        settings: &Settings,
        elapsed: Duration,
        input: &mut Input,
    ) -> [Option<DeviceInput>; 2] {
        let (in_use, mut present) = (sticks.hands, by_role(*controllers, settings));
        for (role, hand) in present.iter_mut().enumerate() {
            if let Some(hand) = hand.as_mut().filter(|it| it.is_bare) {
                self.bare[role].adapt(hand, in_use.near[role], in_use.holding[role]);
            }
        }
        *controllers = by_role(present, settings);
        let hands = present.map(Option::unwrap_or_default);
        let triggers = [0, 1].map(|role| self.triggers[role].update(hands[role].trigger));
        let grips = [0, 1].map(|role| match hands[role].squeezes_by_force {
            true => self.grips[role].update_between(hands[role].squeeze, GRIP_FORCES),
            false => self.grips[role].update(hands[role].squeeze),
        });
        let is_down = |(role, control): (Role, HandControl)| match control {
            HandControl::Trigger => triggers[role as usize],
            HandControl::Grip => grips[role as usize],
            HandControl::Primary => hands[role as usize].primary,
            // The left B of an Index is its menu button, so the right one stands in.
            HandControl::Secondary if hands[role as usize].labels.secondary.is_empty() => {
                hands[role.other() as usize].secondary
            }
            HandControl::Secondary => hands[role as usize].secondary,
        };

        // A lone hand is the one that points, whichever it is.
        // While anything is held they keep their parts, or it would jump to the other hand.
        if !in_use.holding.contains(&true) || self.parts.is_none() {
            let is_alone = settings.one_handed || present.iter().any(Option::is_none);
            self.parts = Some((
                is_alone,
                if present[Role::Main as usize].is_some() { Role::Main } else { Role::Other },
            ));
        }
        let (is_alone, pointer) = self.parts.unwrap_or((false, Role::Main));
        let takes = |role: Role| {
            grips[role as usize] && !settings.bindings.has_a_button_on((role, HandControl::Grip))
        };
        let drives_with = |(role, control): (Role, HandControl), side: Role| {
            is_down((role, control))
                && !(control == HandControl::Grip && in_use.holding[side as usize])
        };
        let hand = |role: Role| {
            let controller = present[role as usize]?;
            Some(Hand { pose: pose(controller.aim?), velocity: controller.velocity })
        };
        (input.left, input.right) = (hand(Role::Other).filter(|_| !is_alone), hand(pointer));
        input.pointing =
            present[pointer as usize].is_some_and(|it| is_alone || !it.has_enough_buttons);

        let [other, main] = hands;
        let device = match input.pointing {
            true => Device::Pointer(hands[pointer as usize].labels.select),
            false => Device::Controllers(
                [other, main].map(|it| [it.labels.primary, it.labels.secondary]),
            ),
        };
        let device_input = |role: Role, controls: Controls| {
            let own = present[role as usize]?;
            // One hand may have no menu button, and its Recall is on the panel.
            // Otherwise a button that has no job stands in for one that the runtime may keep.
            let is_spare = !is_alone
                && own.may_lose_its_menu
                && !settings.bindings.uses((role, HandControl::Secondary));
            let toggle = own.menu || own.secondary && (settings.one_handed || is_spare);
            let menu = MenuButtons {
                toggle,
                confirm: own.primary,
                back: own.secondary && !toggle,
                click: role == pointer && triggers[role as usize],
            };
            let turns = role == Role::Main && controls.drive == Vec2::ZERO;
            let look = if turns { sticks.response.apply(own.stick) } else { Vec2::ZERO };
            Some(DeviceInput { controls, look, menu, held: held_controls(is_down), device })
        };
        let (actions, drive) = (&settings.bindings.controllers, settings.bindings.controller_drive);
        let speeds = [0, 1].map(|role| speed(&hands[role], &mut self.before[role], elapsed));
        let shaker = if is_alone { pointer } else { Role::Other };
        let swung = self.swing.update(speeds[shaker as usize] / SHAKE_SPEED * Latch::PRESS);
        if is_alone {
            let mut buttons = actions
                .buttons(|(role, control)| role == Role::Main && is_down((pointer, control)));
            self.follows_through = buttons.throw || self.follows_through && swung;
            buttons.attack |= swung && !self.follows_through;
            buttons.recall &= !settings.one_handed;
            buttons.grab = [false, takes(pointer)];
            // When the main one sleeps, the other's stick must go on walking and not start to turn.
            let (stick, drives) =
                (hands[pointer as usize].stick, drives_with((pointer, drive.1), Role::Main));
            let [walk, turn] = if drives || pointer == Role::Other {
                [stick, Vec2::ZERO]
            } else {
                [Vec2::ZERO, stick]
            };
            let controls = Controls { buttons, ..sticks.controls(walk, turn, drives) };
            return [Role::Other, Role::Main].map(|role| {
                device_input(role, if role == pointer { controls } else { Controls::default() })
            });
        }
        let own = |own: Role| Buttons {
            grab: [Role::Other, Role::Main].map(|role| role == own && takes(role)),
            ..actions.buttons(|(role, control)| role == own && is_down((role, control)))
        };
        let of_other = Buttons { attack: own(Role::Other).attack || swung, ..own(Role::Other) };
        [
            device_input(
                Role::Other,
                Controls {
                    buttons: of_other,
                    ..sticks.controls(other.stick, Vec2::ZERO, drives_with(drive, drive.0))
                },
            ),
            device_input(
                Role::Main,
                Controls {
                    buttons: own(Role::Main),
                    ..sticks.controls(Vec2::ZERO, main.stick, false)
                },
            ),
        ]
    }
}

/// From the poses where the runtime gives no velocity. It must then last for two frames, so that a
/// jump in tracking is no swing.
fn speed(hand: &Controller, before: &mut Option<(Vec3, f32)>, elapsed: Duration) -> f32 {
    let (now, last) = (hand.aim.map(|it| it.position), before.filter(|_| !elapsed.is_zero()));
    let measured =
        now.zip(last).map_or(0.0, |(now, (then, _))| now.distance(then) / elapsed.as_secs_f32());
    *before = now.map(|now| (now, measured));
    match hand.velocity {
        Vec3::ZERO => measured.min(last.map_or(0.0, |(_, speed)| speed)),
        velocity => velocity.length(),
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use onigokko_xr::Labels;

    use super::*;

    fn read(left: Option<Controller>, right: Option<Controller>) -> (Controls, Input) {
        read_with(&Settings::default(), left, right)
    }

    fn read_with(
        settings: &Settings,
        left: Option<Controller>,
        right: Option<Controller>,
    ) -> (Controls, Input) {
        let mut input = Input::default();
        let device_input = Controllers::default().read(
            &mut [left, right],
            Sticks::new(settings, true),
            settings,
            Duration::ZERO,
            &mut input,
        );
        (Controls::merge(device_input.into_iter().flatten().map(|wish| wish.controls)), input)
    }

    fn held() -> Controller {
        let aim = Some(onigokko_xr::Pose { position: Vec3::ONE, rotation: Quat::IDENTITY });
        let labels = Labels { select: "trigger", primary: "A", secondary: "B" };
        Controller { aim, labels, has_enough_buttons: true, ..Controller::default() }
    }

    #[test]
    fn with_no_velocity_a_swing_attacks_and_a_jump_in_tracking_does_not() {
        let (settings, mut controllers) = (Settings::default(), Controllers::default());
        let attacks = [0.0, 0.5, 0.5, 0.53, 0.56].map(|x| {
            let aim = Some(onigokko_xr::Pose { position: Vec3::X * x, rotation: Quat::IDENTITY });
            let (hands, frame) =
                ([Some(Controller { aim, ..held() }), Some(held())], Duration::from_millis(11));
            let device_input = controllers.read(
                &mut { hands },
                Sticks::new(&settings, true),
                &settings,
                frame,
                &mut Input::default(),
            );
            device_input[0].unwrap().controls.buttons.attack
        });
        assert_eq!(attacks, [false, false, false, false, true]);
    }

    #[test]
    fn a_force_grip_takes_hold_at_a_firm_squeeze_and_lets_go_only_when_relaxed() {
        let (settings, mut controllers) = (Settings::default(), Controllers::default());
        let drives = [0.3, 0.45, 0.15, 0.05].map(|squeeze| {
            let left = Controller { squeeze, squeezes_by_force: true, stick: Vec2::Y, ..held() };
            let sticks = Sticks::new(&settings, true);
            let device_input = controllers.read(
                &mut [Some(left), Some(held())],
                sticks,
                &settings,
                Duration::ZERO,
                &mut Input::default(),
            );
            device_input[0].unwrap().controls.drive.y > 0.0
        });
        assert_eq!(drives, [false, true, true, false]);
    }

    #[test]
    fn touchs_spare_button_pauses_unless_it_has_been_given_a_job() {
        let pauses = |settings: &Settings| {
            let both = [Some(Controller { secondary: true, may_lose_its_menu: true, ..held() }); 2];
            let sticks = Sticks::new(settings, true);
            let device_input = Controllers::default().read(
                &mut { both },
                sticks,
                settings,
                Duration::ZERO,
                &mut Input::default(),
            );
            by_role(device_input, settings).map(|it| it.unwrap().menu.toggle)
        };
        let mut settings = Settings::default();
        assert_eq!(pauses(&settings), [true, false]);
        assert_eq!(pauses(&Settings { left_handed: true, ..settings.clone() }), [false, true]);
        settings.bindings.controllers.attack = (Role::Other, HandControl::Secondary);
        assert_eq!(pauses(&settings), [false; 2]);
    }

    #[test]
    fn each_control_has_its_action() {
        let left = Controller { stick: Vec2::Y, velocity: Vec3::X * 2.5, ..held() };
        let right =
            Controller { stick: Vec2::X, trigger: 1.0, primary: true, secondary: true, ..held() };
        let buttons =
            Buttons { jump: true, attack: true, throw: true, recall: true, ..Buttons::default() };
        let (controls, input) = read(Some(left), Some(right));
        assert_eq!(controls, Controls { drive: Vec2::ZERO, walk: Vec2::Y, turn: 1.0, buttons });
        assert!(!input.pointing);
    }

    #[test]
    fn too_few_buttons_or_one_hand_means_pointing() {
        let wand = Controller { has_enough_buttons: false, ..held() };
        assert!(read(Some(wand), Some(wand)).1.pointing);
        let (controls, input) =
            read(Some(Controller { trigger: 1.0, stick: Vec2::Y, ..held() }), None);
        assert!(input.pointing && input.right.is_some() && controls.buttons.throw);
        assert_eq!(controls.walk, Vec2::Y);
    }

    #[test]
    fn a_left_handed_player_has_it_all_mirrored() {
        let (main, other) = (
            Controller { trigger: 1.0, stick: Vec2::X, velocity: Vec3::Z, ..held() },
            Controller { stick: Vec2::Y, ..held() },
        );
        let settings = Settings { left_handed: true, ..Settings::default() };
        assert_eq!(read_with(&settings, Some(main), Some(other)), read(Some(other), Some(main)));
    }

    #[test]
    fn one_hand_drives_with_its_grip_and_attacks_by_shaking_while_the_other_is_ignored() {
        let settings = Settings { one_handed: true, ..Settings::default() };
        let main = Controller { squeeze: 1.0, stick: Vec2::Y, velocity: Vec3::X * 2.5, ..held() };
        let (controls, input) =
            read_with(&settings, Some(Controller { stick: Vec2::X, ..held() }), Some(main));
        let buttons = Buttons { attack: true, grab: [false, true], ..Buttons::default() };
        assert_eq!(controls, Controls { drive: Vec2::Y, buttons, ..Controls::default() });
        assert!(input.pointing && input.left.is_none());
    }

    #[test]
    fn a_left_grip_drives_only_while_it_is_empty_and_a_sleeping_hand_keeps_its_part() {
        let (settings, mut controllers) = (Settings::default(), Controllers::default());
        let left = Controller { squeeze: 1.0, stick: Vec2::Y, ..held() };
        let seen =
            [(false, Some(held())), (true, Some(held())), (true, None)].map(|(holds, right)| {
                let (mut sticks, mut input) = (Sticks::new(&settings, true), Input::default());
                sticks.hands.holding[0] = holds;
                let [own, _] = controllers.read(
                    &mut [Some(left), right],
                    sticks,
                    &settings,
                    Duration::ZERO,
                    &mut input,
                );
                let Controls { drive, walk, buttons, .. } = own.unwrap().controls;
                assert!(buttons.grab == [true, false] && input.left.is_some());
                [drive.y, walk.y]
            });
        assert_eq!(seen, [[1.0, 0.0], [0.0, 1.0], [0.0, 1.0]]);
    }

    #[test]
    fn an_untracked_hand_has_no_pose() {
        assert_eq!(read(Some(held()), Some(Controller { aim: None, ..held() })).1.right, None);
    }
}
