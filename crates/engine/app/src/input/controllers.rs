//! Maps a headset's two controllers, or bare hands, onto the control model.
//!
//! Most pairs here are indexed by [`Role`] (the other hand, then the main hand) rather than by left
//! and right, so that left-handed play is an exact mirror image.

use std::time::Duration;

use glam::{Vec2, Vec3};
use onigokko_world::control::{Buttons, Controls};
use onigokko_world::{Hand, Input};
use onigokko_xr::Controller;

use super::bare_hand::BareHand;
use super::device::{DeviceInput, Latch, MenuButtons, StickLoan, Sticks, pose_from_xr};
use super::grip::Grip;
use super::prompts::Device;
use crate::settings::{HandControl, Job, Role, Settings, held_controls};

/// Moving a hand at this many metres per second counts as shaking it.
const SHAKE_SPEED: f32 = 2.0;

const ROLES: [Role; 2] = [Role::Other, Role::Main];

/// Reorders a `[left, right]` pair into `[off hand, main hand]`, so that [`Role`] indexes it. This
/// is a swap for a left-handed player, so the same call also converts back.
pub fn by_role<T>([left, right]: [T; 2], settings: &Settings) -> [T; 2] {
    if settings.left_handed { [right, left] } else { [left, right] }
}

/// The controller state that lasts from frame to frame.
#[derive(Default)]
pub struct Controllers {
    triggers: [Latch; 2],
    grips: [Grip; 2],
    bare_hands: [BareHand; 2],
    shake: Latch,
    previous_motion: [Option<Motion>; 2],
    /// In one-handed play, whether the hand is still moving from a swing with the select button
    /// held. That is not a shake.
    is_following_through: bool,
    layout: Option<Layout>,
    stick_loan: StickLoan,
}

/// How the actions are divided between the hands.
#[derive(Clone, Copy)]
struct Layout {
    /// Whether one hand does everything, by choice or because the second is absent.
    is_one_handed: bool,
    /// The hand that points.
    pointer: Role,
}

#[derive(Clone, Copy)]
struct Motion {
    position: Vec3,
    /// In metres per second.
    speed: f32,
}

/// Both controllers in one frame, with their analogue controls turned into buttons.
struct Reading<'a> {
    /// An absent controller has default values here.
    hands: [Controller; 2],
    is_present: [bool; 2],
    triggers: [bool; 2],
    grips: [Grip; 2],
    layout: Layout,
    sticks: Sticks,
    settings: &'a Settings,
}

impl Controllers {
    /// Reads the left and right `controllers`, and returns the input of each, indexed by [`Role`].
    /// An absent one is `None`, so that the merger can tell which has gone.
    ///
    /// This also writes the hand poses into `input`, and steadies the aim of any bare hand in
    /// `controllers`.
    pub fn read(
        &mut self,
        controllers: &mut [Option<Controller>; 2],
        sticks: Sticks,
        settings: &Settings,
        elapsed: Duration,
        input: &mut Input,
    ) -> [Option<DeviceInput>; 2] {
        let mut hands = by_role(*controllers, settings);
        for (role, hand) in hands.iter_mut().enumerate() {
            if let Some(hand) = hand.as_mut().filter(|hand| hand.is_bare) {
                self.bare_hands[role].adapt(
                    hand,
                    sticks.hands.near[role],
                    sticks.hands.holding[role],
                );
            }
        }
        *controllers = by_role(hands, settings);

        let reading = self.take_reading(hands, sticks, settings);
        reading.write_poses(input);

        let is_shaking = self.detect_shake(&reading, elapsed);
        let is_borrowed = self.is_stick_borrowed(&reading);
        let controls = if reading.layout.is_one_handed {
            self.one_handed_controls(&reading, is_shaking, is_borrowed)
        } else {
            reading.two_handed_controls(is_shaking, is_borrowed)
        };
        ROLES.map(|role| reading.device_input(role, controls[role as usize]))
    }

    /// Turns this frame's triggers and grips into buttons, and decides which hand does what.
    /// `hands` is indexed by [`Role`].
    fn take_reading<'a>(
        &mut self,
        hands: [Option<Controller>; 2],
        sticks: Sticks,
        settings: &'a Settings,
    ) -> Reading<'a> {
        let is_present = hands.each_ref().map(Option::is_some);
        let hands = hands.map(Option::unwrap_or_default);
        let triggers = [0, 1].map(|role| self.triggers[role].update(hands[role].trigger));

        // Keep the layout while a hand holds an object, or the object would jump to the other hand.
        let layout = match self.layout {
            Some(layout) if sticks.hands.holding.contains(&true) => layout,
            _ => Layout {
                is_one_handed: settings.one_handed || is_present.contains(&false),
                pointer: if is_present[Role::Main as usize] { Role::Main } else { Role::Other },
            },
        };
        self.layout = Some(layout);

        for role in ROLES {
            // In one-handed play, either controller acts as the main hand.
            let acts_as = if layout.is_one_handed { Role::Main } else { role };
            // The grip that is bound to `BorrowStick` is often squeezed with an empty hand. That
            // hand must open when the squeeze ends, because a closed hand cannot grab.
            let lends_stick = settings.bindings.controllers.control(Job::BorrowStick).is_some_and(
                |(lender, control)| {
                    control == HandControl::Grip && (lender == role || layout.is_one_handed)
                },
            );
            let opens_when_relaxed = lends_stick && !sticks.hands.holding[acts_as as usize];
            self.grips[role as usize].update(&hands[role as usize], opens_when_relaxed);
        }

        Reading { hands, is_present, triggers, grips: self.grips, layout, sticks, settings }
    }

    /// Whether the player is shaking the off hand or, in one-handed play, the pointing hand.
    fn detect_shake(&mut self, reading: &Reading<'_>, elapsed: Duration) -> bool {
        let speeds = [0, 1]
            .map(|role| hand_speed(&reading.hands[role], &mut self.previous_motion[role], elapsed));
        let Layout { is_one_handed, pointer } = reading.layout;
        let shaker = if is_one_handed { pointer } else { Role::Other };
        // The latch adds hysteresis, so that a speed near the threshold does not flicker. It
        // switches on at `Latch::PRESS`, so the speed is scaled to reach that value at
        // `SHAKE_SPEED`.
        self.shake.update(speeds[shaker as usize] / SHAKE_SPEED * Latch::PRESS)
    }

    /// Whether the game has borrowed the walk stick as its own stick, for example to steer a vehicle.
    /// A grip does not lend it while that grip holds an object.
    fn is_stick_borrowed(&mut self, reading: &Reading<'_>) -> bool {
        let lender = reading.settings.bindings.controllers.control(Job::BorrowStick);
        let Some((bound_role, control)) = lender else { return false };
        // In one-handed play, the pointing controller does the job, and acts as the main hand.
        let (controller, hand) = if reading.layout.is_one_handed {
            (reading.layout.pointer, Role::Main)
        } else {
            (bound_role, bound_role)
        };
        let is_busy = control == HandControl::Grip && reading.sticks.hands.holding[hand as usize];
        self.stick_loan.update(reading.is_down(controller, control), is_busy, reading.sticks)
    }

    /// Maps one controller onto all the controls, for one-handed play. The result is indexed by
    /// [`Role`], and only the entry of the pointing hand is set.
    ///
    /// That hand uses the main hand's bindings, and shaking it presses the game's shake actions.
    /// Its stick normally turns the player. It is the game's own stick instead while
    /// `is_borrowed` is set.
    fn one_handed_controls(
        &mut self,
        reading: &Reading<'_>,
        is_shaking: bool,
        is_borrowed: bool,
    ) -> [Controls; 2] {
        let pointer = reading.layout.pointer;
        let bindings = &reading.settings.bindings.controllers;

        // With the one-handed setting, the secondary button opens the menu instead.
        let opens_menu = |control| reading.settings.one_handed && control == HandControl::Secondary;
        let mut buttons = bindings.buttons(|(role, control)| {
            role == Role::Main && !opens_menu(control) && reading.is_down(pointer, control)
        });
        // In one-handed play, the simulation knows the pointing hand as the main hand, which is
        // second.
        buttons.grab = [false, reading.is_grabbing(pointer)];
        // A swing with the select button held is not a shake. Nor is the rest of that movement after
        // the button is released.
        self.is_following_through = buttons.select || (self.is_following_through && is_shaking);
        if is_shaking && !self.is_following_through {
            reading.press_shaken_actions(&mut buttons);
        }

        let stick = reading.hand(pointer).stick;
        // The hand's one stick normally turns, so it is passed as the right stick. It is passed as
        // the left stick while the game borrows it. The same goes if only the off hand is present,
        // so that walking does not become turning when the main controller falls asleep.
        let movement = if is_borrowed || pointer == Role::Other {
            reading.sticks.controls(stick, Vec2::ZERO, is_borrowed)
        } else {
            reading.sticks.controls(Vec2::ZERO, stick, is_borrowed)
        };

        let mut controls = [Controls::default(); 2];
        controls[pointer as usize] = Controls { buttons, ..movement };
        controls
    }
}

impl Reading<'_> {
    fn hand(&self, role: Role) -> &Controller {
        &self.hands[role as usize]
    }

    /// Whether `control` is held on the controller of `role`.
    fn is_down(&self, role: Role, control: HandControl) -> bool {
        match control {
            HandControl::Trigger => self.triggers[role as usize],
            HandControl::Grip => self.grips[role as usize].is_squeezed(),
            HandControl::Primary => self.hand(role).primary,
            // An empty label means that this controller has no secondary button to spare, so the
            // opposite hand's is read instead. On a Valve Index, for example, the left B button
            // opens the menu.
            HandControl::Secondary if self.hand(role).labels.secondary.is_empty() => {
                self.hand(role.other()).secondary
            }
            HandControl::Secondary => self.hand(role).secondary,
        }
    }

    /// Whether the hand `role` is grabbing: its grip is closed, and the player has not bound a game
    /// button to that grip.
    fn is_grabbing(&self, role: Role) -> bool {
        self.grips[role as usize].is_closed()
            && self.settings.bindings.controllers.button_on((role, HandControl::Grip)).is_none()
    }

    /// Presses, in `buttons`, each of the game's actions that is triggered by shaking a hand.
    fn press_shaken_actions(&self, buttons: &mut Buttons) {
        let actions = self.settings.bindings.scheme.all_actions();
        for options in actions.filter(|options| options.is_pressed_by_shaking) {
            buttons.actions.set(options.action, true);
        }
    }

    /// Whether the player must choose actions by pointing at them, because there are too few
    /// buttons. That is so in one-handed play, and with a controller or bare hand that lacks the
    /// buttons.
    fn is_pointing(&self) -> bool {
        let Layout { is_one_handed, pointer } = self.layout;
        self.is_present[pointer as usize]
            && (is_one_handed || !self.hand(pointer).has_enough_buttons)
    }

    /// Writes the hands' aim poses, grips and velocities into `input`. Whatever the player's handedness,
    /// `input.right` is the pointing hand, and `input.left` is the off hand, which one-handed play
    /// omits.
    fn write_poses(&self, input: &mut Input) {
        let tracked_hand = |role: Role| {
            let controller = self.hand(role);
            Some(Hand { pose: pose_from_xr(controller.aim?), velocity: controller.velocity })
        };
        input.left = if self.layout.is_one_handed { None } else { tracked_hand(Role::Other) };
        input.right = tracked_hand(self.layout.pointer);
        input.grips = [Role::Other, self.layout.pointer]
            .map(|role| self.grips[role as usize].aim_from_grip());
        input.pointing = self.is_pointing();
    }

    /// The controls of each hand in two-handed play, indexed by [`Role`]. The off hand's stick
    /// walks, and shaking that hand presses the game's shake actions. The main hand's stick turns.
    fn two_handed_controls(&self, is_shaking: bool, is_borrowed: bool) -> [Controls; 2] {
        let mut other_buttons = self.buttons_of(Role::Other);
        if is_shaking {
            self.press_shaken_actions(&mut other_buttons);
        }

        let walking = self.sticks.controls(self.hand(Role::Other).stick, Vec2::ZERO, is_borrowed);
        let turning = self.sticks.controls(Vec2::ZERO, self.hand(Role::Main).stick, false);
        [
            Controls { buttons: other_buttons, ..walking },
            Controls { buttons: self.buttons_of(Role::Main), ..turning },
        ]
    }

    /// The game's buttons that one hand is holding down.
    fn buttons_of(&self, hand: Role) -> Buttons {
        let actions = &self.settings.bindings.controllers;
        Buttons {
            grab: ROLES.map(|role| role == hand && self.is_grabbing(role)),
            ..actions.buttons(|(role, control)| role == hand && self.is_down(role, control))
        }
    }

    /// The menu buttons that the controller of `role` is holding down. The primary button confirms,
    /// the secondary goes back, and the pointing hand's trigger clicks. `toggle` opens or closes
    /// the menu.
    fn menu_buttons(&self, role: Role) -> MenuButtons {
        let hand = self.hand(role);

        // The secondary button also opens the menu in two cases:
        // - With the one-handed setting, because that hand may have no menu button.
        // - If the runtime may reserve the menu button, and the secondary button has no other job.
        let is_fallback = !self.layout.is_one_handed
            && hand.menu_may_be_reserved
            && !self.settings.bindings.controllers.is_bound((role, HandControl::Secondary));
        let toggle = hand.menu || (hand.secondary && (self.settings.one_handed || is_fallback));
        MenuButtons {
            toggle,
            confirm: hand.primary,
            back: hand.secondary && !toggle,
            click: role == self.layout.pointer && self.triggers[role as usize],
        }
    }

    /// The kind of device and the names of its buttons, for on-screen prompts.
    fn device(&self) -> Device {
        if self.is_pointing() {
            Device::Pointer(self.hand(self.layout.pointer).labels.select)
        } else {
            let labels = ROLES.map(|role| self.hand(role).labels);
            Device::Controllers(labels.map(|labels| [labels.primary, labels.secondary]))
        }
    }

    /// Completes one controller's `controls` with its menu buttons and its other state. Returns
    /// `None` if the controller is absent.
    fn device_input(&self, role: Role, controls: Controls) -> Option<DeviceInput> {
        if !self.is_present[role as usize] {
            return None;
        }
        // The main hand's stick also looks around, unless it is acting as the game's stick.
        let stick_turns = role == Role::Main && controls.game_stick == Vec2::ZERO;
        let look = if stick_turns {
            self.sticks.response.apply(self.hand(role).stick)
        } else {
            Vec2::ZERO
        };
        Some(DeviceInput {
            controls,
            look,
            menu: self.menu_buttons(role),
            held_controls: held_controls(|(role, control)| self.is_down(role, control)),
            device: self.device(),
        })
    }
}

/// A hand's speed in metres per second. `previous` holds the hand's position and speed in the last
/// frame, and is updated.
///
/// The runtime's velocity is used if it reports one. Otherwise the speed is measured from the
/// change in position. The lower of this frame's and the last frame's measurement is then returned,
/// so that a single jump in tracking does not count as a shake.
fn hand_speed(hand: &Controller, previous: &mut Option<Motion>, elapsed: Duration) -> f32 {
    // The runtime's velocity is the grip's, so the same point is measured.
    let position = hand.grip.or(hand.aim).map(|pose| pose.position);
    let last = previous.filter(|_| !elapsed.is_zero());
    let measured = match (position, last) {
        (Some(position), Some(last)) => position.distance(last.position) / elapsed.as_secs_f32(),
        _ => 0.0,
    };
    *previous = position.map(|position| Motion { position, speed: measured });

    // A velocity of exactly zero is taken to mean that the runtime reports none.
    if hand.velocity == Vec3::ZERO {
        measured.min(last.map_or(0.0, |last| last.speed))
    } else {
        hand.velocity.length()
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use onigokko_world::Action;
    use onigokko_xr::Labels;

    use super::*;
    use crate::settings::test_game::{self, DIG, PUNCH};

    fn holding(actions: &[Action]) -> Buttons {
        let mut buttons = Buttons::default();
        for &action in actions {
            buttons.actions.set(action, true);
        }
        buttons
    }

    fn read(left: Option<Controller>, right: Option<Controller>) -> (Controls, Input) {
        read_with(&test_game::settings(), left, right)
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
        (Controls::merge(device_input.into_iter().flatten().map(|hand| hand.controls)), input)
    }

    fn held() -> Controller {
        let aim = Some(onigokko_xr::Pose { position: Vec3::ONE, rotation: Quat::IDENTITY });
        let labels = Labels { select: "trigger", primary: "A", secondary: "B" };
        Controller { aim, labels, has_enough_buttons: true, ..Controller::default() }
    }

    #[test]
    fn with_no_velocity_a_swing_punches_and_a_jump_in_tracking_does_not() {
        let settings = test_game::settings();
        let mut controllers = Controllers::default();
        let punches = [0.0, 0.5, 0.5, 0.53, 0.56].map(|x| {
            let aim = Some(onigokko_xr::Pose { position: Vec3::X * x, rotation: Quat::IDENTITY });
            let mut hands = [Some(Controller { aim, ..held() }), Some(held())];
            let frame = Duration::from_millis(11);
            let device_input = controllers.read(
                &mut hands,
                Sticks::new(&settings, true),
                &settings,
                frame,
                &mut Input::default(),
            );
            device_input[0].unwrap().controls.buttons.actions.has(PUNCH)
        });
        assert_eq!(punches, [false, false, false, false, true]);
    }

    #[test]
    fn a_force_grip_takes_hold_at_a_firm_squeeze_and_lets_go_only_when_relaxed() {
        let settings = test_game::settings();
        let mut controllers = Controllers::default();
        let flies = [0.3, 0.45, 0.15, 0.05].map(|squeeze| {
            let left = Controller { squeeze, squeezes_by_force: true, stick: Vec2::Y, ..held() };
            let sticks = Sticks::new(&settings, true);
            let device_input = controllers.read(
                &mut [Some(left), Some(held())],
                sticks,
                &settings,
                Duration::ZERO,
                &mut Input::default(),
            );
            device_input[0].unwrap().controls.game_stick.y > 0.0
        });
        assert_eq!(flies, [false, true, true, false]);
    }

    #[test]
    fn a_force_grip_takes_with_a_squeeze_and_holds_until_the_fingers_open() {
        let settings = test_game::settings();
        // Each pair is a force and a reading of the touch sensor.
        let grabs = |role: usize, is_holding: bool| {
            let mut controllers = Controllers::default();
            [(0.0, 1.0), (0.45, 1.0), (0.0, 0.7), (0.0, 0.6), (0.0, 1.0)].map(
                |(squeeze, fingers_closed)| {
                    let index =
                        Controller { squeeze, fingers_closed, squeezes_by_force: true, ..held() };
                    let mut sticks = Sticks::new(&settings, true);
                    sticks.hands.holding[role] = is_holding;
                    let device_input = controllers.read(
                        &mut [Some(index); 2],
                        sticks,
                        &settings,
                        Duration::ZERO,
                        &mut Input::default(),
                    );
                    device_input[role].unwrap().controls.buttons.grab[role]
                },
            )
        };
        assert_eq!(grabs(1, false), [false, true, true, false, false]);
        assert_eq!(grabs(0, true), [false, true, true, false, false]);
        // The off hand's grip also lends the stick, so it opens when relaxed if it is empty.
        assert_eq!(grabs(0, false), [false, true, false, false, false]);
    }

    #[test]
    fn touchs_spare_button_pauses_unless_it_has_been_given_a_job() {
        let pauses = |settings: &Settings| {
            let mut both =
                [Some(Controller { secondary: true, menu_may_be_reserved: true, ..held() }); 2];
            let sticks = Sticks::new(settings, true);
            let device_input = Controllers::default().read(
                &mut both,
                sticks,
                settings,
                Duration::ZERO,
                &mut Input::default(),
            );
            by_role(device_input, settings).map(|hand| hand.unwrap().menu.toggle)
        };
        let settings = test_game::settings();
        assert_eq!(pauses(&settings), [true, false]);
        assert_eq!(pauses(&Settings { left_handed: true, ..settings.clone() }), [false, true]);
        let rebound = test_game::settings_with("controllers.fist = 'other_b'");
        assert_eq!(pauses(&rebound), [false; 2]);
    }

    #[test]
    fn each_control_has_its_action() {
        let left = Controller { stick: Vec2::Y, velocity: Vec3::X * 2.5, ..held() };
        let right =
            Controller { stick: Vec2::X, trigger: 1.0, primary: true, secondary: true, ..held() };
        let buttons = Buttons { jump: true, select: true, ..holding(&[PUNCH, DIG]) };
        let (controls, input) = read(Some(left), Some(right));
        assert_eq!(
            controls,
            Controls { game_stick: Vec2::ZERO, walk: Vec2::Y, turn: 1.0, buttons }
        );
        assert!(!input.pointing);
    }

    #[test]
    fn too_few_buttons_or_one_hand_means_pointing() {
        let wand = Controller { has_enough_buttons: false, ..held() };
        assert!(read(Some(wand), Some(wand)).1.pointing);
        let (controls, input) =
            read(Some(Controller { trigger: 1.0, stick: Vec2::Y, ..held() }), None);
        assert!(input.pointing && input.right.is_some() && controls.buttons.select);
        assert_eq!(controls.walk, Vec2::Y);
    }

    #[test]
    fn a_left_handed_player_has_it_all_mirrored() {
        let main = Controller { trigger: 1.0, stick: Vec2::X, velocity: Vec3::Z, ..held() };
        let other = Controller { stick: Vec2::Y, ..held() };
        let settings = Settings { left_handed: true, ..test_game::settings() };
        assert_eq!(read_with(&settings, Some(main), Some(other)), read(Some(other), Some(main)));
    }

    #[test]
    fn one_hand_flies_with_its_grip_and_punches_by_shaking_while_the_other_is_ignored() {
        let settings = Settings { one_handed: true, ..test_game::settings() };
        let main = Controller { squeeze: 1.0, stick: Vec2::Y, velocity: Vec3::X * 2.5, ..held() };
        let (controls, input) =
            read_with(&settings, Some(Controller { stick: Vec2::X, ..held() }), Some(main));
        let buttons = Buttons { grab: [false, true], ..holding(&[PUNCH]) };
        assert_eq!(controls, Controls { game_stick: Vec2::Y, buttons, ..Controls::default() });
        assert!(input.pointing && input.left.is_none());
    }

    #[test]
    fn a_left_grip_flies_only_while_it_is_empty_and_a_sleeping_hand_keeps_its_part() {
        let settings = test_game::settings();
        let mut controllers = Controllers::default();
        let left = Controller { squeeze: 1.0, stick: Vec2::Y, ..held() };
        let seen =
            [(false, Some(held())), (true, Some(held())), (true, None)].map(|(holds, right)| {
                let mut sticks = Sticks::new(&settings, true);
                let mut input = Input::default();
                sticks.hands.holding[0] = holds;
                let [own, _] = controllers.read(
                    &mut [Some(left), right],
                    sticks,
                    &settings,
                    Duration::ZERO,
                    &mut input,
                );
                let Controls { game_stick, walk, buttons, .. } = own.unwrap().controls;
                assert!(buttons.grab == [true, false] && input.left.is_some());
                [game_stick.y, walk.y]
            });
        assert_eq!(seen, [[1.0, 0.0], [0.0, 1.0], [0.0, 1.0]]);
    }

    #[test]
    fn an_untracked_hand_has_no_pose() {
        assert_eq!(read(Some(held()), Some(Controller { aim: None, ..held() })).1.right, None);
    }
}
