//! The tools of a replay in a window: a timeline to scrub along, and an inspector for one entity.

mod inspector;
mod track;

use egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2};
use onigokko_world::space::{Category, Mask};
use onigokko_world::{Id, Pose, Sim, seconds_at};
use winit::event::{MouseButton, WindowEvent};

use super::playback::Playback;
use super::window_screen::notches;
use crate::present::ScreenShapes;

/// A click picks an entity within this many metres.
const PICKING_RANGE: f32 = 500.0;

pub struct Timeline {
    context: Context,
    /// The window's events since the last frame.
    events: Vec<Event>,
    pointer: Pos2,
    /// The entity that the inspector shows.
    inspected: Option<Id>,
}

/// What the person watching has asked for in one frame.
#[derive(Default)]
pub struct Wishes {
    pub seek_to: Option<u64>,
    pub toggles_playing: bool,
    pub takes_over: bool,
}

impl Timeline {
    pub fn new() -> Self {
        let context = Context::default();
        // The frame's multisampling smooths the edges, and egui's own texture is not uploaded.
        context.tessellation_options_mut(|options| {
            options.feathering = false;
            options.prerasterized_discs = false;
        });
        context.set_visuals(egui::Visuals {
            override_text_color: Some(egui::Color32::from_gray(235)),
            popup_shadow: egui::Shadow::NONE,
            ..egui::Visuals::dark()
        });
        context.all_styles_mut(|style| {
            style.animation_time = 0.0;
            style.interaction.selectable_labels = false;
        });
        Self { context, events: Vec::new(), pointer: Pos2::ZERO, inspected: None }
    }

    /// Takes note of the pointer. `scale` is the window's number of pixels to a point.
    pub fn note(&mut self, event: &WindowEvent, scale: f64) {
        let modifiers = Modifiers::NONE;
        self.events.push(match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Pos2::from(<[f32; 2]>::from(position.to_logical::<f32>(scale)));
                Event::PointerMoved(self.pointer)
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                let button = PointerButton::Primary;
                Event::PointerButton {
                    pos: self.pointer,
                    button,
                    pressed: state.is_pressed(),
                    modifiers,
                }
            }
            WindowEvent::MouseWheel { delta, .. } => Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                delta: Vec2::Y * notches(delta),
                source: egui::MouseWheelSource::Unknown,
                phase: egui::TouchPhase::Move,
                modifiers,
            },
            _ => return,
        });
    }

    /// Lays out one frame on a screen of `size` points. `ray` is the pointer's, in the world.
    pub fn run(
        &mut self,
        sim: &Sim,
        playback: &Playback,
        size: Vec2,
        ray: Option<Pose>,
    ) -> (ScreenShapes, Wishes) {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        let mut wishes = Wishes::default();
        let inspected_before = self.inspected;
        let inspected = &mut self.inspected;
        let mut output = self.context.run_ui(input, |ui| {
            egui::Panel::bottom("timeline").resizable(false).show(ui, |ui| {
                wishes.seek_to = track::show(ui, playback, sim.tick()).or(wishes.seek_to);
                ui.horizontal(|ui| controls(ui, sim, playback, inspected, &mut wishes));
            });
            inspector::show(ui, sim, inspected);

            let scene_area =
                ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click());
            if let Some(ray) = ray.filter(|_| scene_area.clicked()) {
                *inspected = pick(sim, ray);
            }
        });
        output.textures_delta.clear();

        if let Some(id) = self.inspected.filter(|&id| Some(id) != inspected_before) {
            tracing::debug!("inspecting {}", inspector::title(sim, id));
        }
        (ScreenShapes::new(&self.context, output.shapes, size), wishes)
    }
}

/// The row of buttons under the track.
fn controls(
    ui: &mut egui::Ui,
    sim: &Sim,
    playback: &Playback,
    inspected: &mut Option<Id>,
    wishes: &mut Wishes,
) {
    let button = |label| egui::Button::new(label).min_size(Vec2::new(80.0, 0.0));
    wishes.toggles_playing |=
        ui.add(button(if playback.playing { "Pause" } else { "Play" })).clicked();
    wishes.takes_over |= ui.add(button("Take over")).clicked();
    inspector::chooser(ui, sim, inspected);
    ui.monospace(format!(
        "{:.2} of {:.2} s   tick {}   speed {}",
        seconds_at(sim.tick()),
        seconds_at(*playback.ticks().end()),
        sim.tick(),
        playback.speed(),
    ));
}

/// The entity with a body that `ray` meets first.
fn pick(sim: &Sim, ray: Pose) -> Option<Id> {
    let end = ray.pos + ray.forward() * PICKING_RANGE;
    let mask = Mask::ALL.without(&[Category::PLAYER]);
    Some(sim.world().cast_ray(ray.pos, end, mask)?.id)
}
