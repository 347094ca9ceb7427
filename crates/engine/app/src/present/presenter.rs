//! How a game adds to what is seen, heard and felt.

use epaint::Pos2;
use glam::Vec3;
use onigokko_render::DrawList;
use onigokko_world::{Events, Pose, Sim};

use super::effects::Effects;
use super::line_batch::LineBatch;
use super::marks::FlatShape;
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

/// Turns the world into pictures, sounds and pulses, beyond each entity's own model.
///
/// It can only read the simulation, and it has no state, so a run always looks the same. Each method
/// does nothing by default.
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
    /// After each tick: starts sparks, rings and rising words.
    fn effects(&self, sim: &Sim, effects: &mut Effects) {}

    /// After each tick: plays sounds.
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {}

    /// After each tick: what the hands feel.
    fn pulse(&self, events: &Events) -> Option<Pulse> {
        None
    }

    /// In each frame: lists the sounds that loop, and sets the music's intensity.
    fn loops(&self, sim: &Sim, sound: &mut Soundscape) {}

    /// In each frame, before entities are drawn: changes how single ones look.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {}

    /// In each frame: draws in the world.
    fn draw(&self, frame: &mut Frame<'_>) {}

    /// In each frame that is the player's own and has no menu: draws what only they should see.
    fn draw_hud(&self, frame: &mut Frame<'_>) {}

    /// In each frame of the title screen, whose menu is at `world_from_menu`.
    fn draw_title(&self, frame: &mut Frame<'_>, world_from_menu: Pose) {}

    /// In each frame with the debug overlay: draws lines that show through everything.
    fn draw_debug(&self, moment: Moment<'_>, lines: &mut LineBatch<'_>) {}
}

/// One frame, as it is drawn.
pub struct Frame<'a> {
    /// The world, and where things are between its last two ticks.
    pub moment: Moment<'a>,
    /// Whoever it is for.
    pub viewer: &'a Viewer,
    /// Those that are still showing.
    pub effects: &'a Effects,
    /// Its models, lights and sky.
    pub list: &'a mut DrawList,
    /// Its lines, rings and glows.
    pub lines: LineBatch<'a>,
    /// Its text and flat drawings.
    pub ui: &'a mut Ui,
    pub(super) props: &'a Props,
    /// The key of the last frame's banner, and where it is.
    pub(super) banner: &'a mut Option<(u32, Anchor)>,
    pub(super) has_a_banner: bool,
}

impl Frame<'_> {
    /// All that can be said, in the viewer's language.
    pub fn messages(&self) -> &'static Messages {
        self.viewer.prompts.messages
    }

    /// A model that is kept ready.
    ///
    /// # Panics
    /// Unless it was given to [`App::prop`](crate::App::prop).
    pub fn prop(&self, name: &str) -> Prop {
        self.props.get(name)
    }

    /// Writes a line at a place in the world. It faces the viewer, and is as legible at any distance.
    pub fn label(&mut self, at: Vec3, text: impl std::fmt::Display) {
        let tag = self.ui.tag(Pos2::ZERO, text, PAPER);
        self.ui.add(Sheet::facing(self.moment, at), &[tag]);
    }

    /// Shows `marks` in front of the viewer. They stay where they were put, in the play space, until
    /// they are out of sight or `key` changes.
    pub fn banner(&mut self, key: u32, marks: &[FlatShape]) {
        // A frame's later banners share the place of its first.
        self.banner.take_if(|(last, _)| *last != key && !self.has_a_banner);
        let (_, anchor) = self.banner.get_or_insert((key, Anchor::default()));
        let place =
            self.moment.world_from_play * anchor.place(self.viewer.head, self.viewer.immersed);
        self.ui.add(Sheet::anchored(place), marks);
        self.has_a_banner = true;
    }
}
