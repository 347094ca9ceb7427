//! Working a menu by ray, stick or keys.

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_world::Difficulty;
use onigokko_world::Pose;
use strum::VariantArray;

use super::pages::{MenuAction, Menus, Page, Request, Row};
use crate::input::MenuButtons;
use crate::language::Language;
use crate::settings::{BoundDevice, Settings, Store};
use crate::ui::anchor::Anchor;

/// The size of a row in metres. The first row's middle is the origin of the menu's face.
pub const ROW: Vec2 = Vec2::new(0.8, 0.082);
/// Between these distances right of the middle lies the arrow that turns a value down.
pub const LESS: [f32; 2] = [0.02, 0.2];
/// A stick moves the focus when it passes the first, and must come back under the second.
const FLICK: [f32; 2] = [0.35, 0.2];

/// Metres that a ray must move on the face to take the focus back from a stick.
const DELIBERATE: f32 = 0.03;

pub struct Menu {
    pub menus: &'static Menus,
    /// The open page is last. Each has the row with the focus.
    pages: Vec<(Page, usize)>,
    pub rows: Vec<Row>,
    listed_for: Option<Settings>,
    /// Where the ray is on the face.
    pub pointer: Option<Vec2>,
    pub play_from_face: Pose,
    anchor: Anchor,
    had_a_ray: bool,
    /// Where the ray was when it last took the focus, or first came.
    settled: Option<Vec2>,
    /// The job that the next press is bound to.
    listening: Option<(BoundDevice, usize)>,
    /// The controls that were down in the last frame.
    down: [u64; 3],
    /// The way that the stick is held, or zero; `None` until it has first been let go.
    held: Option<Vec2>,
}

/// One frame's input to a menu, in the play space.
#[derive(Clone, Copy, Default)]
pub struct MenuInput {
    pub head: Pose,
    pub immersed: bool,
    pub ray: Option<Pose>,
    pub stick: Vec2,
    pub pressed: MenuButtons,
    /// The controls that are down, by [`BoundDevice`].
    pub held: [u64; 3],
}

/// What came of a frame.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub request: Option<Request>,
    pub clicked: bool,
}

impl Menu {
    pub fn new(menus: &'static Menus, page: Page) -> Self {
        // A stick that was walking when the menu opened must be let go first.
        Self {
            menus,
            pages: vec![(page, 0)],
            rows: Vec::new(),
            listed_for: None,
            pointer: None,
            play_from_face: Pose::IDENTITY,
            anchor: Anchor::default(),
            had_a_ray: false,
            settled: None,
            listening: None,
            down: [0; 3],
            held: None,
        }
    }

    pub fn recentre(&mut self) {
        self.anchor = Anchor::default();
    }

    /// The open page, and its row that has the focus.
    pub fn open(&self) -> (Page, usize) {
        self.pages[self.pages.len() - 1]
    }

    pub fn handle(&mut self, menu_input: MenuInput, store: &mut Store) -> Outcome {
        let MenuInput { head, immersed, ray, stick, pressed, held } = menu_input;
        self.play_from_face = self.anchor.place(head, immersed);
        let ((page, before), is_new) = (self.open(), self.rows.is_empty());
        if self.listed_for.as_ref() != Some(&store.settings) {
            (self.rows, self.listed_for) =
                (page.rows(self.menus, store), Some(store.settings.clone()));
        }
        let (flick, was_on) = (self.flick(stick), self.pointer.map(row_at));
        self.pointer = ray.and_then(|ray| self.meet(ray));
        let was_down = std::mem::replace(&mut self.down, held);
        if let Some((device, job)) = self.listening {
            let new = held[device as usize] & !was_down[device as usize];
            if new != 0 {
                store.change(|it| it.bindings.bind(device, job, new.trailing_zeros() as usize));
            }
            // The controls of the device that is being bound only bind.
            let clicked =
                new != 0 || pressed.toggle || pressed.back || pressed.confirm || pressed.click;
            if clicked {
                (self.listening, self.held, self.rows) = (None, None, page.rows(self.menus, store));
            }
            return Outcome { request: None, clicked };
        }

        // Only a ray that moves takes the focus: a controller that was put down may be pointing at Quit.
        if !std::mem::replace(&mut self.had_a_ray, ray.is_some()) {
            self.settled = self.pointer;
        }
        let has_moved = |at: &Vec2| {
            self.settled.is_none_or(|it| {
                it.distance(*at) > DELIBERATE || was_on != Some(row_at(*at)) && was_on.is_some()
            })
        };
        // A mouse clicks where it is, however long it has lain there.
        let moved = self.pointer.filter(|at| has_moved(at) || pressed.click && !immersed);
        self.settled = self.pointer.and(moved.or(self.settled));
        let pointed = moved.map(row_at);
        let focus = pointed.unwrap_or(
            (before as isize - flick.y as isize).rem_euclid(self.rows.len() as isize) as usize,
        );
        self.pages.last_mut().into_iter().for_each(|(_, row)| *row = focus);

        let (row, is_root) = (&self.rows[focus], self.pages.len() == 1);
        let is_a_pause = matches!(page, Page::Pause | Page::Intermission);
        let is_leaving = pressed.back || pressed.toggle;
        let act = match self.pointer_on_the_lit_row().filter(|_| pressed.click) {
            _ if is_leaving && !is_root => Some((MenuAction::Back, 1)),
            _ if is_leaving && is_a_pause => Some((MenuAction::Ask(Request::Resume), 1)),
            Some(at) => Some((row.act, if (LESS[0]..LESS[1]).contains(&at.x) { -1 } else { 1 })),
            None if pressed.click && !immersed && is_a_pause => {
                Some((MenuAction::Ask(Request::Resume), 1))
            }
            None if pressed.confirm || pressed.click && immersed => Some((row.act, 1)),
            None => (flick.x != 0.0 && row.value.is_some()).then_some((row.act, flick.x as i8)),
        };
        let is_picked = pressed.confirm || pressed.click;
        let request =
            act.and_then(|(act, steps)| self.act(act, steps, is_picked && steps > 0, store));
        if act.is_some() {
            self.rows = self.open().0.rows(self.menus, store);
        }
        if self.listening.is_some() {
            self.rows[focus].value = Some("Press one…".into());
        }
        let (clicked, (page, focus)) = (act.is_some() || focus != before, self.open());
        if clicked || is_new {
            let Row { label, value, .. } = &self.rows[focus];
            tracing::debug!(
                "the menu is at {}: {label} {}",
                page.heading(),
                value.as_deref().unwrap_or_default()
            );
        }
        Outcome { request, clicked }
    }

    fn act(
        &mut self,
        act: MenuAction,
        steps: i8,
        is_picked: bool,
        store: &mut Store,
    ) -> Option<Request> {
        match act {
            MenuAction::Ask(request) => return Some(request),
            MenuAction::Open(page) => self.pages.push((page, 0)),
            MenuAction::Back => drop(self.pages.pop()),
            MenuAction::Turn(key) => store.change(|settings| {
                settings
                    .dials()
                    .into_iter()
                    .filter(|it| it.key == key)
                    .for_each(|mut it| it.dial.turn(steps))
            }),
            MenuAction::Bind(device, job) if is_picked => self.listening = Some((device, job)),
            MenuAction::Bind(device, job) => {
                store.change(|it| it.bindings.turn(device, job, steps))
            }
            MenuAction::RestoreBindings => store.change(|it| it.bindings.restore_defaults()),
            MenuAction::Language => store.change(|settings| {
                let place = settings.language.map_or(0, |it| it as i8 + 1) + steps;
                let place = place.rem_euclid(Language::VARIANTS.len() as i8 + 1) as usize;
                settings.language = place.checked_sub(1).map(|it| Language::VARIANTS[it]);
            }),
            MenuAction::Difficulty => store.change(|settings| {
                let turned = (settings.difficulty as i8 + steps)
                    .rem_euclid(Difficulty::VARIANTS.len() as i8);
                settings.difficulty = Difficulty::VARIANTS[turned as usize];
            }),
        }
        None
    }

    /// One step along one axis, when the stick is first pushed that way.
    fn flick(&mut self, stick: Vec2) -> Vec2 {
        let before = self.held.unwrap_or_default();
        let way = match stick.abs() {
            _ if stick.dot(before) >= FLICK[1] => before,
            push if push.max_element() < FLICK[0] => Vec2::ZERO,
            push if push.x > push.y => Vec2::X * stick.x.signum(),
            _ => Vec2::Y * stick.y.signum(),
        };
        self.held = (self.held.is_some() || way == Vec2::ZERO).then_some(way);
        if self.held.is_some() && way != before { way } else { Vec2::ZERO }
    }

    fn meet(&self, ray: Pose) -> Option<Vec2> {
        let ray = self.play_from_face.inverse() * ray;
        let along = -ray.pos.z / ray.forward().z;
        let at = (ray.pos + ray.forward() * along).xy();
        (along > 0.0
            && at.x.abs() <= ROW.x / 2.0
            && at.y <= ROW.y / 2.0
            && row_at(at) < self.rows.len())
        .then_some(at)
    }

    pub fn pointer_on_the_lit_row(&self) -> Option<Vec2> {
        self.pointer.filter(|&at| row_at(at) == self.open().1)
    }

    pub fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    /// The scene that the lit row starts, and whether in its endless mode.
    pub fn scene_in_focus(&self) -> Option<(&'static str, bool)> {
        match self.rows.get(self.open().1)?.act {
            MenuAction::Ask(Request::Play { scene, endless }) => Some((scene, endless)),
            _ => None,
        }
    }

    /// Where the ray meets the menu, in the play space.
    pub fn pointed_at(&self) -> Option<Vec3> {
        self.pointer.map(|at| self.play_from_face.transform(at.extend(0.0)))
    }
}

fn row_at(at: Vec2) -> usize {
    (0.5 - at.y / ROW.y) as usize
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::settings::{Named, Score};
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
        let (mut store, confirm) =
            (store(), MenuInput { pressed: CONFIRM, ..MenuInput::default() });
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
        let back = [click(5.0, 0.0), click(6.0, 0.0), click(0.0, 0.0)];
        assert_eq!(
            run(Page::Pause, &mut store, &[&to_comfort[..], &dials, &back].concat()),
            Some(Request::Resume)
        );
        assert_eq!((store.settings.speed, store.settings.seated_height), (0.8, 0.1));
    }

    #[test]
    fn a_controller_that_lies_pointing_at_quit_does_not_take_the_focus() {
        let (mut menu, mut store) = (Menu::new(menus(&[]), Page::Title), store());
        let lying = MenuInput { pressed: MenuButtons::default(), ..click(4.0, 0.0) };
        let frames = [MenuInput::default(), lying, lying, MenuInput { pressed: CONFIRM, ..lying }];
        let requests = frames.map(|frame| menu.handle(frame, &mut store).request);
        assert_eq!(requests[3], Some(Request::Play { scene: "yard", endless: false }));
    }

    #[test]
    fn the_trigger_picks_the_lit_row_and_not_one_that_a_still_ray_lies_on() {
        let (mut menu, mut store) = (Menu::new(menus(&[]), Page::Title), store());
        let on_quit = MenuInput { immersed: true, ..click(4.0, 0.0) };
        menu.handle(MenuInput { pressed: MenuButtons::default(), ..on_quit }, &mut store);
        let request = menu.handle(on_quit, &mut store).request;
        assert_eq!(request, Some(Request::Play { scene: "yard", endless: false }));
    }

    #[test]
    fn the_next_press_is_bound_and_its_old_job_takes_the_free_control() {
        let (mut store, confirm) =
            (store(), MenuInput { pressed: CONFIRM, ..MenuInput::default() });
        let a = MenuInput { held: [0, 1, 0], ..confirm };
        run(
            Page::Bindings(BoundDevice::Gamepad, 0),
            &mut store,
            &[a, a, push(Vec2::NEG_Y), push(Vec2::X)],
        );
        let bound = &store.settings.bindings.gamepad;
        assert_eq!([bound.throw, bound.jump, bound.attack].map(Named::name), ["A", "RT", "LT"]);
    }

    #[test]
    fn the_endless_mode_opens_after_a_win() {
        let mut store = store();
        assert_eq!(run(Page::Title, &mut store, &[click(1.0, 0.3)]), None);
        store.record(
            "yard",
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
