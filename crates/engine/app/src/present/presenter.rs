//! The trait through which a game adds visuals, sounds and haptics.

use epaint::Pos2;
use glam::Vec3;
use onigokko_render::DrawList;
use onigokko_world::{Events, Pose, Sim};

use super::effects::Effects;
use super::flat_shape::FlatShape;
use super::line_batch::LineBatch;
use super::moment::Moment;
use super::palette::PAPER;
use super::props::{Prop, Props};
use super::styles::Styles;
use super::ui::{Sheet, Ui};
use super::viewer::Viewer;
use crate::input::Pulse;
use crate::language::Messages;
use crate::present::Soundscape;
use crate::ui::anchor::Anchor;

/// Adds visuals, sounds and haptic pulses to the entities' own models, which the engine draws.
///
/// A presenter can only read the simulation and has no mutable state, so a run always looks the
/// same. Every method does nothing by default.
///
/// ```
/// use onigokko_engine::player::on_foot::Jumped;
/// use onigokko_engine::present::{Effect, Effects, Frame, Presenter};
/// use onigokko_engine::{Sim, glam::vec3, scene::Color};
///
/// struct Dust;
///
/// impl Presenter for Dust {
///     fn effects(&self, sim: &Sim, effects: &mut Effects) {
///         for Jumped { id } in sim.events().of() {
///             effects.add(Effect::sparks(sim.world().pose(id).pos, Color::GOLD, 0.5, 20));
///         }
///     }
///
///     fn draw(&self, frame: &mut Frame<'_>) {
///         frame.label(vec3(0.0, 2.0, -3.0), "Jump!");
///     }
/// }
/// ```
#[allow(unused_variables, reason = "the names document the methods")]
pub trait Presenter: Sync {
    /// Starts effects such as sparks, rings and floating text. Called after each tick.
    fn effects(&self, sim: &Sim, effects: &mut Effects) {}

    /// Plays one-shot sounds. Called after each tick.
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {}

    /// Returns the haptic pulse for a tick's events. Called after each tick.
    fn pulse(&self, events: &Events) -> Option<Pulse> {
        None
    }

    /// Lists the looping sounds and sets the music's intensity. Called once per frame.
    fn loops(&self, sim: &Sim, sound: &mut Soundscape) {}

    /// Overrides how individual entities look. Called once per frame, before entities are drawn.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {}

    /// Draws extra models, lines and text in the world. Called once per frame.
    fn draw(&self, frame: &mut Frame<'_>) {}

    /// Draws the HUD. Called once per frame, unless a menu is open or the camera is not the
    /// player's.
    fn draw_hud(&self, frame: &mut Frame<'_>) {}

    /// Draws the HUD of the guest's window. Called once per frame of that window, unless a menu is open.
    fn draw_guest_hud(&self, frame: &mut Frame<'_>) {}

    /// Decorates the title menu, which is at `world_from_menu`. Called once per frame while it is
    /// open.
    fn draw_title(&self, frame: &mut Frame<'_>, world_from_menu: Pose) {}

    /// Draws debug lines on top of the world. Called once per frame while the debug overlay is on.
    fn draw_debug(&self, moment: Moment<'_>, lines: &mut LineBatch<'_>) {}
}

/// The frame that is being drawn: what a presenter can read, and where it draws.
pub struct Frame<'a> {
    /// The world, interpolated between its last two ticks.
    pub moment: Moment<'a>,
    /// The player or spectator that the frame is drawn for.
    pub viewer: &'a Viewer,
    /// The effects that are still active.
    pub effects: &'a Effects,
    /// The frame's model instances, lights and sky.
    pub list: &'a mut DrawList,
    /// Draws lines, rings and glows.
    pub lines: LineBatch<'a>,
    /// Draws text and flat shapes.
    pub ui: &'a mut Ui,
    pub(super) props: &'a Props,
    /// The key and the position of the banner, which are kept from frame to frame.
    pub(super) banner: &'a mut Option<(u32, Anchor)>,
    /// Whether a banner has been drawn in this frame.
    pub(super) has_banner: bool,
}

impl Frame<'_> {
    /// The game's messages, in the viewer's language.
    pub fn messages(&self) -> &'static Messages {
        self.viewer.prompts.messages
    }

    /// Looks up a prop: a built-in model that is loaded in every scene.
    ///
    /// # Panics
    /// If `name` was not given to [`App::prop`](crate::App::prop).
    pub fn prop(&self, name: &str) -> Prop {
        self.props.get(name)
    }

    /// Draws a line of text at a world position. The text faces the viewer, and has the same
    /// apparent size at any distance.
    pub fn label(&mut self, at: Vec3, text: impl std::fmt::Display) {
        let tag = self.ui.tag(Pos2::ZERO, text, PAPER);
        self.ui.add(Sheet::facing(self.moment, at), &[tag]);
    }

    /// Shows `shapes` as a banner: a flat message that appears in front of the viewer, and then
    /// stays fixed in the player's room instead of following the head.
    ///
    /// `key` is any number that identifies the message. The banner is placed in front of the viewer
    /// again when `key` changes, or when it is out of sight.
    pub fn banner(&mut self, key: u32, shapes: &[FlatShape]) {
        let sheet = self.banner_sheet(key);
        self.ui.add(sheet, shapes);
        self.has_banner = true;
    }

    /// The point of the banner with this `key` that would hide the world position `point`, or `None`
    /// if `point` is behind the viewer.
    pub fn banner_point_over(&mut self, key: u32, point: Vec3) -> Option<Pos2> {
        self.banner_sheet(key).covering(point, self.moment.head.pos)
    }

    /// Places the banner with this `key`, and returns the sheet to draw it on.
    fn banner_sheet(&mut self, key: u32) -> Sheet {
        // Forget the stored position if the key has changed. Only a frame's first banner does this,
        // and later ones in the frame share its position.
        if !self.has_banner {
            self.banner.take_if(|(last_key, _)| *last_key != key);
        }
        let (_, anchor) = self.banner.get_or_insert((key, Anchor::default()));
        let play_from_face = anchor.place(self.viewer.head, self.viewer.immersed);
        Sheet::anchored(self.moment.world_from_play * play_from_face).scaled(self.moment.text_size)
    }
}
