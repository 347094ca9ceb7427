//! From the world to a draw list. It reads the simulation and never writes it.

mod anchor;
mod cast;
mod debug;
mod effects;
mod figures;
mod front;
mod glows;
mod hands;
mod ink;
mod lessons;
mod palette;
mod panels;
mod posture;
mod props;
mod shapes;
mod sky;
mod surfaces;
mod tally;
mod ui;
mod warnings;

use std::sync::Arc;
use std::time::Duration;

pub use anchor::Anchor;
use cast::Cast;
pub use effects::Effects;
pub use front::{Front, Notice};
use glam::Vec4;
pub use hands::HandPose;
use ink::Ink;
pub use lessons::capitalised;
use onigokko_render::{DrawList, Fov, OverlayVertex, Renderer, Veil, View};
use onigokko_sim::{DT, Id, Pose, Previous, Sim};
use palette::linear;
use props::Props;
pub use shapes::stand_in;
use ui::Ui;

use crate::failure::Result;
use crate::game::Game;
use crate::input::prompts::{Device, Prompts};
use crate::load::Stage;
use crate::menu::Page;
use crate::store::Settings;

const FLAT_FIELD_OF_VIEW_DEGREES: f32 = 70.0;
/// The tint of being hurt swells and fades once in this time, so it never flashes.
const HURT_SECONDS: f32 = 0.8;
const HURT_TINT: Vec4 = Vec4::new(0.2, 0.004, 0.004, 0.4);

/// The player's head and hands as late as they are known, in the play space. Never interpolated.
pub struct Viewer {
    pub head: Pose,
    /// The hand that rings, and the hand that throws.
    pub hands: [Option<HandPose>; 2],
    pub is_left_handed: bool,
    pub is_one_handed: bool,
    /// The real room shows in place of the sky and the ground.
    pub passthrough: bool,
    /// The picture fills the player's view, so it needs the comfort vignette.
    pub immersed: bool,
    pub reticle: bool,
    /// How far the frame is from the tick before the last to the last.
    pub blend: f32,
    pub world_from_play: Pose,
    /// False for a free camera, which is not blinded or hurt when the player is.
    pub is_the_player: bool,
    pub caption: Option<String>,
    pub prompts: Prompts,
    /// The score to beat, where scores are kept.
    pub best: Option<u32>,
}

impl Viewer {
    /// The player at the last tick, in a flat picture with no hands.
    pub fn player(sim: &Sim) -> Self {
        let player = sim.world().player();
        Self {
            head: player.play_from_head,
            hands: [None; 2],
            immersed: false,
            reticle: false,
            blend: 1.0,
            world_from_play: player.world_from_play,
            is_the_player: true,
            caption: None,
            is_left_handed: false,
            is_one_handed: false,
            passthrough: false,
            prompts: Prompts::new(Device::Gamepad, &Settings::default()),
            best: None,
        }
    }
}

pub struct Presenter {
    pub debug: bool,
    cast: Cast,
    props: Props,
    ui: Ui,
    frame_times: debug::FrameTimes,
    notice_anchor: Anchor,
    herald: tally::Herald,
    /// Glows wait here, to be drawn over the panels and boards.
    inked: Vec<OverlayVertex>,
    list: DrawList,
}

/// The world at the moment that a frame shows.
#[derive(Clone, Copy)]
struct Moment<'a> {
    sim: &'a Sim,
    effects: &'a Effects,
    /// How far it is from the tick before the last to the last.
    blend: f32,
    world_from_play: Pose,
    head: Pose,
    immersed: bool,
}

impl Moment<'_> {
    fn pose(&self, id: Id) -> Pose {
        let (world, pose) = (self.sim.world(), self.sim.world().pose(id));
        world.get(id).map_or(pose, |Previous(previous)| previous.lerp(pose, self.blend))
    }

    /// Unlike `head`, it is not the watcher's when the camera is free.
    fn player_head(&self) -> Pose {
        world_from_play(self.sim, self.blend) * self.sim.world().player().play_from_head
    }

    /// Seconds since the run began.
    fn clock(&self) -> f32 {
        self.seconds(self.sim.tick() as u32)
    }

    /// The seconds since something that is `ticks` old at the last tick.
    fn seconds(&self, ticks: u32) -> f32 {
        (ticks as f32 - 1.0 + self.blend).max(0.0) * DT
    }
}

impl Presenter {
    pub fn new(renderer: &mut Renderer, stage: &Stage, debug: bool) -> Result<Self> {
        Ok(Self {
            debug,
            props: Props::new(renderer)?,
            cast: Cast::new(renderer, stage)?,
            ui: Ui::new(),
            frame_times: debug::FrameTimes::default(),
            notice_anchor: Anchor::default(),
            herald: tally::Herald::default(),
            inked: Vec::new(),
            list: DrawList::default(),
        })
    }

    pub fn change_stage(&mut self, renderer: &mut Renderer, stage: &Stage) -> Result<()> {
        if !Arc::ptr_eq(&self.cast.scene, &stage.scene) {
            std::mem::replace(&mut self.cast, Cast::new(renderer, stage)?).dismiss(renderer);
        }
        Ok(())
    }

    /// A frame's length, and the part of it that went to simulating.
    pub fn note_frame(&mut self, times: [Duration; 2]) {
        self.frame_times.push(times);
    }

    pub fn compose(
        &mut self,
        renderer: &mut Renderer,
        game: &Game,
        viewer: &Viewer,
        front: Front<'_>,
    ) -> Result<&DrawList> {
        let (list, ui) = (&mut self.list, &mut self.ui);
        let &Viewer { blend, world_from_play, .. } = viewer;
        let head = world_from_play * viewer.head;
        let moment = Moment {
            sim: &game.sim,
            effects: &game.effects,
            blend,
            world_from_play,
            head,
            immersed: viewer.immersed,
        };
        list.clear();
        (list.atmosphere, list.seconds, list.passthrough) =
            (sky::atmosphere(moment), moment.clock(), viewer.passthrough);
        figures::draw(moment, &self.cast, list);
        self.props.draw(moment, viewer, list);

        let mut ink = Ink::new(&mut self.inked, head);
        ui.begin();
        tally::draw_boards(moment, ui);
        panels::draw(moment, viewer, ui);
        warnings::draw(moment, &mut ink);
        glows::draw(moment, &mut ink);
        game.effects.draw(moment, &mut ink, front.menu.is_none().then_some(ui));
        if viewer.is_the_player {
            list.veil = veil(moment, viewer);
        }
        if viewer.is_the_player && front.menu.is_none() {
            hands::draw_ball(moment, viewer, &mut ink, ui);
            warnings::point_beyond_the_view(moment, ui);
            self.herald.draw(moment, viewer, ui);
            if self.herald.is_silent() {
                lessons::draw(moment, &viewer.prompts, ui);
            }
        }

        let menu = front.menu.map(|(menu, _)| menu);
        if let Some((menu, footer)) = front.menu {
            front::menu(menu, footer, world_from_play, ui);
            if menu.open().0 == Page::Title {
                self.props.draw_mask(world_from_play * menu.play_from_face, moment.clock(), list);
            }
        }
        match front.notice {
            Some(notice) => {
                let place = menu
                    .map_or(self.notice_anchor.place(viewer.head, viewer.immersed), |menu| {
                        menu.play_from_face
                    });
                front::notice(notice, world_from_play * place, menu.is_some(), ui);
            }
            None => self.notice_anchor = Anchor::default(),
        }
        viewer.caption.iter().for_each(|caption| front::caption(caption, head, ui));
        if self.debug {
            debug::draw_world(moment, &mut Ink::new(&mut list.on_top, head));
            self.frame_times.draw(moment, list.instances.len(), ui);
        }
        ui.finish(renderer, list)?;
        list.overlay.append(&mut self.inked);
        hands::draw_pointers(moment, viewer, menu, list);
        Ok(list)
    }
}

/// The play space's place in the world, between the last two ticks.
pub fn world_from_play(sim: &Sim, blend: f32) -> Pose {
    let player = sim.world().player();
    player.previous_world_from_play.lerp(player.world_from_play, blend)
}

/// The view from `eye` for a window or a picture.
pub fn flat_view(eye: Pose, size: [u32; 2]) -> View {
    View {
        position: eye.pos,
        rotation: eye.rot,
        fov: Fov::symmetric(FLAT_FIELD_OF_VIEW_DEGREES.to_radians(), size),
    }
}

fn veil(moment: Moment<'_>, viewer: &Viewer) -> Veil {
    let player = moment.sim.world().player();
    let since_hurt = moment.seconds(player.ticks_since_hurt) / HURT_SECONDS;
    let hurt = (since_hurt * 6.0).min(1.0) * (1.0 - since_hurt).max(0.0);
    Veil {
        fade: player.fade,
        vignette: if viewer.immersed { player.vignette } else { 0.0 },
        tint: HURT_TINT * hurt,
    }
}
