//! Navigating a menu with a pointing ray, a stick or keys.
//!
//! A menu's *face* is the plane that it is drawn on. Positions on it are in metres from the middle
//! of the first row, with y pointing up.

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_world::player::panel::ray_on_face;
use onigokko_world::{Difficulty, Pose};
use strum::VariantArray;

use super::pages::{MenuAction, Menus, Page, Request, Row};
use crate::input::MenuButtons;
use crate::language::Language;
use crate::settings::{BoundDevice, Settings, Store, sound_device};
use crate::ui::anchor::Anchor;

/// The size of a row, in metres.
pub const ROW: Vec2 = Vec2::new(0.8, 0.082);
/// The range of x on the face that holds the arrow for decreasing a value.
pub const DECREASE_ARROW_X: [f32; 2] = [0.02, 0.2];

/// A stick makes one step when it is pushed this far.
const FLICK_PRESS: f32 = 0.35;
/// The stick must come back under this before it can make the same step again.
const FLICK_RELEASE: f32 = 0.2;
/// The ray must move this many metres on the face to take the focus back from a stick.
const MIN_POINTER_MOVE: f32 = 0.03;

/// An open menu.
pub struct Menu {
    pub menus: &'static Menus,
    /// The stack of pages, with the open one last. Each has the index of its focused row.
    pages: Vec<(Page, usize)>,
    /// The rows of the open page. They are empty until the first call to [`Self::handle`].
    pub rows: Vec<Row>,
    /// The settings that `rows` was built for.
    rows_settings: Option<Settings>,
    /// Where the ray hits the face, if it is on a row.
    pub pointer: Option<Vec2>,
    pub play_from_face: Pose,
    anchor: Anchor,
    /// Whether the previous frame had a pointing ray.
    had_ray: bool,
    /// Where the pointer was when it last took the focus, or when the ray first appeared.
    pointer_rest: Option<Vec2>,
    /// The binding that the next press will be assigned to, as a device and a slot index.
    rebinding: Option<(BoundDevice, usize)>,
    /// The direction in which the stick is held, or zero. It is `None` until the stick has been
    /// centred once, so that a stick that was walking does not move the focus.
    stick_direction: Option<Vec2>,
}

/// One frame's input to a menu, in the play space.
#[derive(Clone, Copy, Default)]
pub struct MenuInput {
    pub head: Pose,
    /// True in a headset, and false in a window.
    pub immersed: bool,
    pub ray: Option<Pose>,
    pub stick: Vec2,
    /// The buttons that went down in this frame.
    pub pressed: MenuButtons,
    /// A bit for each physical control that went down in this frame, indexed by [`BoundDevice`].
    pub pressed_controls: [u64; 3],
}

impl MenuInput {
    /// The same input with no menu button pressed.
    pub fn without_presses(self) -> Self {
        Self { pressed: MenuButtons::default(), ..self }
    }
}

/// The result of one frame's input.
#[derive(Debug, Default, PartialEq)]
pub struct MenuResponse {
    pub request: Option<Request>,
    /// Whether something happened that should be heard and felt as a click.
    pub clicked: bool,
}

impl Menu {
    pub fn new(menus: &'static Menus, page: Page) -> Self {
        Self {
            menus,
            pages: vec![(page, 0)],
            rows: Vec::new(),
            rows_settings: None,
            pointer: None,
            play_from_face: Pose::IDENTITY,
            anchor: Anchor::default(),
            had_ray: false,
            pointer_rest: None,
            rebinding: None,
            stick_direction: None,
        }
    }

    /// Places the menu in front of the player again in the next frame.
    pub fn recentre(&mut self) {
        self.anchor = Anchor::default();
    }

    /// Opens the welcome page, if the title is showing.
    pub fn welcome(&mut self) {
        if let (Page::Title, _) = self.page_and_focus() {
            self.pages.push((Page::Welcome, 0));
            self.rows_settings = None;
        }
    }

    /// The open page, and the index of its focused row.
    pub fn page_and_focus(&self) -> (Page, usize) {
        self.pages[self.pages.len() - 1]
    }

    /// Handles one frame's input. Settings are changed directly in `store`, and anything else is
    /// returned as a request.
    pub fn handle(&mut self, input: MenuInput, store: &mut Store) -> MenuResponse {
        self.play_from_face = self.anchor.place(input.head, input.immersed);
        let is_first_frame = self.rows.is_empty();
        if self.rows_settings.as_ref() != Some(&store.settings) {
            self.rebuild_rows(store);
            self.rows_settings = Some(store.settings.clone());
        }

        // Read the stick and the ray. `flick` is a unit step in the frame in which the stick is
        // first pushed, and otherwise zero.
        let flick = self.detect_flick(input.stick);
        let last_pointed_row = self.pointer.map(row_at);
        self.pointer = input.ray.and_then(|ray| self.intersect(ray));
        if let Some((device, slot)) = self.rebinding {
            let new_presses = input.pressed_controls[device as usize];
            return self.continue_rebinding(device, slot, new_presses, input.pressed, store);
        }

        // Move the focus.
        let (_, old_focus) = self.page_and_focus();
        // Pushing the stick up goes to the row above, and the list wraps around.
        let row_count = self.rows.len() as isize;
        let row_after_flick =
            (old_focus as isize - flick.y as isize).rem_euclid(row_count) as usize;
        let focus = self.row_taken_by_pointer(&input, last_pointed_row).unwrap_or(row_after_flick);
        if let Some((_, focused_row)) = self.pages.last_mut() {
            *focused_row = focus;
        }

        // Act on the focused row.
        let chosen = self.chosen_action(&input, flick);
        let mut request = None;
        if let Some((action, steps)) = chosen {
            // A row is picked by confirming or clicking it, but not by clicking its decrease arrow.
            let is_picked = (input.pressed.confirm || input.pressed.click) && steps > 0;
            request = self.perform(action, steps, is_picked, store);
            self.rebuild_rows(store);
        }
        if self.rebinding.is_some() {
            self.rows[focus].value = Some("Press one…".into());
        }

        let clicked = chosen.is_some() || focus != old_focus;
        if clicked || is_first_frame {
            self.log_focus();
        }
        MenuResponse { request, clicked }
    }

    fn rebuild_rows(&mut self, store: &Store) {
        let (page, _) = self.page_and_focus();
        self.rows = page.rows(self.menus, store);
    }

    /// Handles a frame in which the menu is waiting for the player to press a control to bind.
    /// `slot` is the index of the binding to change, among those of `device`.
    ///
    /// `new_presses` has a bit set for each of the device's controls that has just gone down. The
    /// first of them is bound, even if it is also a menu button. Any other menu button cancels the
    /// rebinding.
    fn continue_rebinding(
        &mut self,
        device: BoundDevice,
        slot: usize,
        new_presses: u64,
        pressed: MenuButtons,
        store: &mut Store,
    ) -> MenuResponse {
        if new_presses != 0 {
            // The lowest set bit is the index of the first pressed control.
            let control = new_presses.trailing_zeros() as usize;
            store.change(|settings| settings.bindings.bind(device, slot, control));
        }

        let is_any_menu_button_pressed = pressed != MenuButtons::default();
        let is_over = new_presses != 0 || is_any_menu_button_pressed;
        if is_over {
            self.rebinding = None;
            // The stick must be centred again before it moves the focus.
            self.stick_direction = None;
            self.rebuild_rows(store);
        }
        MenuResponse { request: None, clicked: is_over }
    }

    /// The row that the pointing ray gives the focus to in this frame, if any.
    ///
    /// A ray takes the focus only when it moves, because a controller that was put down may be
    /// pointing at Quit. `last_pointed_row` is the row that it was on in the previous frame.
    fn row_taken_by_pointer(
        &mut self,
        input: &MenuInput,
        last_pointed_row: Option<usize>,
    ) -> Option<usize> {
        // Movement is measured from `pointer_rest`, where the pointer last took the focus. A ray
        // that has just appeared has not moved yet, so it is measured from where it starts.
        if !self.had_ray {
            self.pointer_rest = self.pointer;
        }
        self.had_ray = input.ray.is_some();
        let Some(pointer) = self.pointer else {
            self.pointer_rest = None;
            return None;
        };

        let row = row_at(pointer);
        let has_changed_row = last_pointed_row.is_some_and(|last| last != row);
        let has_moved =
            self.pointer_rest.is_none_or(|rest| rest.distance(pointer) > MIN_POINTER_MOVE);
        // A mouse click always counts where the cursor is, however long it has been still.
        let is_mouse_click = input.pressed.click && !input.immersed;
        if has_moved || has_changed_row || is_mouse_click {
            self.pointer_rest = Some(pointer);
            Some(row)
        } else {
            None
        }
    }

    /// Returns the menu action that this frame's input asks for, if any. With it comes the
    /// direction in which to change a value: -1 to decrease it, and otherwise 1.
    ///
    /// `flick` is a unit step in the frame in which the stick is first pushed, and otherwise zero.
    /// A sideways flick changes the focused row's value.
    fn chosen_action(&self, input: &MenuInput, flick: Vec2) -> Option<(MenuAction, i8)> {
        const RESUME: MenuAction = MenuAction::Request(Request::Resume);
        let MenuInput { pressed, immersed, .. } = *input;
        let (page, focus) = self.page_and_focus();
        let row = &self.rows[focus];
        let is_pause_page = matches!(page, Page::Pause | Page::ReplayPause);
        let is_leaving = pressed.back || pressed.toggle;

        if is_leaving && self.pages.len() > 1 {
            Some((MenuAction::Back, 1))
        } else if is_leaving && is_pause_page {
            Some((RESUME, 1))
        } else if let Some(pointer) = self.pointer_on_focused_row()
            && pressed.click
        {
            let is_on_less_arrow = (DECREASE_ARROW_X[0]..DECREASE_ARROW_X[1]).contains(&pointer.x);
            Some((row.action, if is_on_less_arrow { -1 } else { 1 }))
        } else if pressed.click && !immersed && is_pause_page {
            // A mouse click outside the pause menu returns to the game.
            Some((RESUME, 1))
        } else if pressed.confirm || (pressed.click && immersed) {
            // In a headset, a click acts on the focused row even if the ray points elsewhere.
            Some((row.action, 1))
        } else if flick.x != 0.0 && row.value.is_some() {
            Some((row.action, flick.x as i8))
        } else {
            None
        }
    }

    /// Carries out a row's action, or returns it as a request if the game loop must do so.
    ///
    /// `steps` is the direction, 1 or -1, in which to change a value. `is_picked` is true if the
    /// row was selected, rather than stepped left or right.
    fn perform(
        &mut self,
        action: MenuAction,
        steps: i8,
        is_picked: bool,
        store: &mut Store,
    ) -> Option<Request> {
        match action {
            MenuAction::Request(request) => return Some(request),
            MenuAction::Open(page) => self.pages.push((page, 0)),
            MenuAction::Back => {
                if let Some((Page::Welcome, _)) = self.pages.pop() {
                    store.change_progress(|progress| progress.was_asked_about_comfort = true);
                }
            }
            MenuAction::Adjust(key) => store.change(|settings| {
                for mut setting in settings.table() {
                    if setting.key == key {
                        setting.value.adjust(steps);
                    }
                }
            }),
            // Selecting a binding waits for the player to press its new control. Stepping it left
            // or right moves to the next unused control instead.
            MenuAction::Bind(device, slot) if is_picked => self.rebinding = Some((device, slot)),
            MenuAction::Bind(device, slot) => {
                store.change(|settings| settings.bindings.cycle(device, slot, steps))
            }
            MenuAction::RestoreBindings => {
                store.change(|settings| settings.bindings.restore_defaults())
            }
            MenuAction::Language => store
                .change(|settings| settings.language = cycle_language(settings.language, steps)),
            MenuAction::SoundDevice => {
                let next =
                    sound_device::cycle(&store.settings.sound_device, steps, &store.sound_devices);
                store.change(|settings| settings.sound_device = next);
            }
            MenuAction::Guest => store.has_guest = !store.has_guest,
            MenuAction::Difficulty => store.change(|settings| {
                settings.difficulty = cycle_difficulty(settings.difficulty, steps)
            }),
        }
        None
    }

    /// Logs the open page and its focused row, at the debug level.
    fn log_focus(&self) {
        let (page, focus) = self.page_and_focus();
        let Row { label, value, .. } = &self.rows[focus];
        tracing::debug!(
            "the menu is at {}: {label} {}",
            page.heading(),
            value.as_deref().unwrap_or_default()
        );
    }

    /// Returns a unit step along one axis in the frame in which the stick is first pushed that way,
    /// and otherwise zero.
    fn detect_flick(&mut self, stick: Vec2) -> Vec2 {
        // `stick_direction` is the direction that was held in the previous frame, or zero. It is
        // `None` until the stick has been seen centred.
        let previous = self.stick_direction.unwrap_or_default();
        let push = stick.abs();
        // The held direction lasts until the stick has nearly returned, so that it does not
        // flicker.
        let direction = if stick.dot(previous) >= FLICK_RELEASE {
            previous
        } else if push.max_element() < FLICK_PRESS {
            Vec2::ZERO
        } else if push.x > push.y {
            Vec2::X * stick.x.signum()
        } else {
            Vec2::Y * stick.y.signum()
        };

        let has_been_centred = self.stick_direction.is_some();
        // A stick that was already pushed when the menu opened must be released first.
        if !has_been_centred && direction != Vec2::ZERO {
            return Vec2::ZERO;
        }
        self.stick_direction = Some(direction);
        if direction == previous { Vec2::ZERO } else { direction }
    }

    /// Where `ray` hits the menu, if that is on a row. The position is in metres from the middle of
    /// the first row, with y pointing up.
    fn intersect(&self, ray: Pose) -> Option<Vec2> {
        let hit = ray_on_face(self.play_from_face.inverse() * ray)?.xy();
        let is_on_a_row =
            hit.x.abs() <= ROW.x / 2.0 && hit.y <= ROW.y / 2.0 && row_at(hit) < self.rows.len();
        is_on_a_row.then_some(hit)
    }

    /// Where the pointing ray hits the menu, if that is on the focused row. The position is in
    /// metres from the middle of the first row.
    pub fn pointer_on_focused_row(&self) -> Option<Vec2> {
        let (_, focus) = self.page_and_focus();
        self.pointer.filter(|&pointer| row_at(pointer) == focus)
    }

    /// Whether the menu is waiting for the player to press the control to bind.
    pub fn is_rebinding(&self) -> bool {
        self.rebinding.is_some()
    }

    /// The scene that the focused row starts, and whether it starts in endless mode.
    pub fn scene_in_focus(&self) -> Option<(&'static str, bool)> {
        let (_, focus) = self.page_and_focus();
        match self.rows.get(focus)?.action {
            MenuAction::Request(Request::Play { scene, endless }) => Some((scene, endless)),
            _ => None,
        }
    }

    /// Where the ray hits the menu, in the play space.
    pub fn pointed_at(&self) -> Option<Vec3> {
        self.pointer.map(|pointer| self.play_from_face.transform(pointer.extend(0.0)))
    }
}

/// The index of the row at a position on the menu. The position is in metres from the middle of the
/// first row, with y pointing up, so later rows have negative y. Adding half a row rounds to the
/// nearest row's middle.
fn row_at(position: Vec2) -> usize {
    (0.5 - position.y / ROW.y) as usize
}

/// Steps through `None` (the system's language) and then each language, wrapping around.
fn cycle_language(current: Option<Language>, steps: i8) -> Option<Language> {
    // Position 0 is the system's language, and the others follow from 1.
    let choices = Language::VARIANTS.len() as i8 + 1;
    let position = current.map_or(0, |language| language as i8 + 1);
    let position = (position + steps).rem_euclid(choices) as usize;
    if position == 0 { None } else { Some(Language::VARIANTS[position - 1]) }
}

/// The difficulty that is `steps` after `current`, wrapping around.
fn cycle_difficulty(current: Difficulty, steps: i8) -> Difficulty {
    let index = (current as i8 + steps).rem_euclid(Difficulty::VARIANTS.len() as i8);
    Difficulty::VARIANTS[index as usize]
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::settings::{Job, Named, Score};
    use crate::ui::MenuItem;

    const RESET: onigokko_world::Action =
        onigokko_world::Action { name: "reset", controllers: "", gamepad: "", keyboard: "" };
    const ITEMS: &[MenuItem] = &[
        MenuItem::Play("Play", "yard"),
        MenuItem::PlayEndless("For ever", "yard"),
        MenuItem::Difficulty("Difficulty"),
    ];

    fn menus(pause: &[MenuItem]) -> &'static Menus {
        let scenes = vec![("yard", "A"), ("void", "B"), ("roof", "C")];
        Box::leak(Box::new(Menus {
            title: "",
            title_page: Some(("", ITEMS)),
            pause: pause.into(),
            scenes,
        }))
    }

    fn store() -> Store {
        Store::new(Settings::default(), crate::settings::Scores::new("", &["yard"]))
    }

    const CONFIRM: MenuButtons =
        MenuButtons { confirm: true, toggle: false, back: false, click: false };

    const AWAY: Pose = Pose { pos: Vec3::Y, ..Pose::IDENTITY };

    fn run(page: Page, store: &mut Store, frames: &[MenuInput]) -> Option<Request> {
        let mut menu = Menu::new(menus(&[]), page);
        let at_rest = MenuInput { immersed: true, ray: Some(AWAY), ..MenuInput::default() };
        let frames =
            frames.iter().flat_map(|&frame| [at_rest, MenuInput { immersed: true, ..frame }]);
        frames.filter_map(|frame| menu.handle(frame, store).request).last()
    }

    fn push(stick: Vec2) -> MenuInput {
        MenuInput { stick, ..MenuInput::default() }
    }

    fn click(row: f32, x: f32) -> MenuInput {
        let toward = Vec3::new(x, -row * ROW.y, -Anchor::DISTANCE).normalize();
        let ray = Pose { pos: Vec3::ZERO, rot: Quat::from_rotation_arc(Vec3::NEG_Z, toward) };
        MenuInput {
            ray: Some(ray),
            pressed: MenuButtons { click: true, ..MenuButtons::default() },
            ..MenuInput::default()
        }
    }

    #[test]
    fn a_stick_sets_the_difficulty_and_picks_a_scene() {
        let mut store = store();
        let confirm = MenuInput { pressed: CONFIRM, ..MenuInput::default() };
        let down = push(Vec2::NEG_Y);
        let request =
            run(Page::Title, &mut store, &[down, push(Vec2::NEG_X), down, confirm, down, confirm]);
        assert_eq!(request, Some(Request::Play { scene: "roof", endless: false }));
        assert_eq!(store.settings.difficulty, Difficulty::Easy);
    }

    #[test]
    fn a_ray_turns_a_dial_both_ways_goes_back_and_resumes() {
        let mut store = store();
        let to_comfort = [click(2.0, 0.0), click(0.0, 0.0)];
        let dials = [click(2.0, 0.1), click(2.0, 0.1), click(4.0, 0.35)];
        let back = [click(8.0, 0.0), click(8.0, 0.0), click(0.0, 0.0)];
        assert_eq!(
            run(Page::Pause, &mut store, &[&to_comfort[..], &dials, &back].concat()),
            Some(Request::Resume)
        );
        assert_eq!((store.settings.speed, store.settings.seated_height), (0.8, 0.1));
    }

    #[test]
    fn a_controller_that_lies_pointing_at_quit_does_not_take_the_focus() {
        let mut menu = Menu::new(menus(&[]), Page::Title);
        let mut store = store();
        let lying = MenuInput { pressed: MenuButtons::default(), ..click(4.0, 0.0) };
        let frames = [MenuInput::default(), lying, lying, MenuInput { pressed: CONFIRM, ..lying }];
        let requests = frames.map(|frame| menu.handle(frame, &mut store).request);
        assert_eq!(requests[3], Some(Request::Play { scene: "yard", endless: false }));
    }

    #[test]
    fn the_trigger_picks_the_lit_row_and_not_one_that_a_still_ray_lies_on() {
        let mut menu = Menu::new(menus(&[]), Page::Title);
        let mut store = store();
        let on_quit = MenuInput { immersed: true, ..click(4.0, 0.0) };
        menu.handle(MenuInput { pressed: MenuButtons::default(), ..on_quit }, &mut store);
        let request = menu.handle(on_quit, &mut store).request;
        assert_eq!(request, Some(Request::Play { scene: "yard", endless: false }));
    }

    #[test]
    fn the_next_press_is_bound_and_swaps_with_the_action_that_had_it() {
        let mut store = store();
        let confirm = MenuInput { pressed: CONFIRM, ..MenuInput::default() };
        let a = MenuInput { pressed_controls: [0, 1, 0], ..confirm };
        run(
            Page::Bindings(BoundDevice::Gamepad, 0),
            &mut store,
            &[a, a, push(Vec2::NEG_Y), push(Vec2::X)],
        );
        let bound = &store.settings.bindings.gamepad;
        assert_eq!(
            [Job::Select, Job::Jump].map(|job| bound.control(job).unwrap().name()),
            ["A", "LS"]
        );
    }

    #[test]
    fn the_endless_mode_opens_after_a_win() {
        let mut store = store();
        assert_eq!(run(Page::Title, &mut store, &[click(1.0, 0.3)]), None);
        store.record(
            "yard",
            crate::settings::Party::Alone,
            Score { difficulty: Difficulty::Easy, endless: false, is_won: true, points: 1 },
        );
        assert_eq!(
            run(Page::Title, &mut store, &[click(1.0, 0.3)]),
            Some(Request::Play { scene: "yard", endless: true })
        );
    }

    #[test]
    fn a_page_of_the_games_own_presses_its_action() {
        let mut menu = Menu::new(
            menus(&[MenuItem::Page("More", &[MenuItem::Press("Reset", RESET)])]),
            Page::Pause,
        );
        menu.handle(MenuInput { ray: Some(AWAY), ..MenuInput::default() }, &mut store());
        let requests = [1.0, 0.0].map(|row| {
            menu.handle(MenuInput { immersed: true, ..click(row, 0.0) }, &mut store()).request
        });
        assert_eq!(requests, [None, Some(Request::Press(RESET))]);
    }
}
