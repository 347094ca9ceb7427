//! From the world to a draw list. It reads the simulation and never writes it.

mod cast;
mod debug;
mod effects;
mod figures;
mod hands;
mod ink;
mod panels;
mod posture;
mod shapes;
mod sky;
mod surfaces;
mod ui;

use std::sync::Arc;
use std::time::Duration;

use cast::Cast;
pub use effects::Effects;
use glam::{Vec3, Vec4};
pub use hands::HandPose;
use hands::Hands;
use ink::Ink;
use onigokko_render::{DrawList, Fov, Renderer, Veil, View};
use onigokko_sim::scene::Color;
use onigokko_sim::{DT, Id, Pose, Previous, Sim};
pub use panels::Notice;
pub use shapes::stand_in;
use ui::Ui;

use crate::failure::Result;
use crate::game::Game;
use crate::load::Stage;

const FLAT_FIELD_OF_VIEW_DEGREES: f32 = 70.0;
/// The tint of being hurt swells and fades once in this time, so it never flashes.
const HURT_SECONDS: f32 = 0.8;
const HURT_TINT: Vec4 = Vec4::new(0.2, 0.004, 0.004, 0.4);

/// The player's head and hands as late as they are known, in the play space. Never interpolated.
pub struct Viewer {
    pub head: Pose,
    pub hands: [Option<HandPose>; 2],
    /// The picture fills the player's view, so it needs the comfort vignette.
    pub immersed: bool,
    pub reticle: bool,
    /// How far the frame is from the tick before the last to the last.
    pub blend: f32,
    pub world_from_play: Pose,
    /// False for a free camera, which is not blinded or hurt when the player is.
    pub is_the_player: bool,
    pub caption: Option<String>,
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
        }
    }
}

pub struct Presenter {
    pub debug: bool,
    cast: Cast,
    hands: Hands,
    ui: Ui,
    frame_times: debug::FrameTimes,
    /// Where the notice that is showing was put.
    notice_pose: Option<Pose>,
    list: DrawList,
}

/// The world at the moment that a frame shows.
#[derive(Clone, Copy)]
struct Moment<'a> {
    sim: &'a Sim,
    /// How far it is from the tick before the last to the last.
    blend: f32,
    world_from_play: Pose,
    head: Pose,
}

impl Moment<'_> {
    fn pose(&self, id: Id) -> Pose {
        let (world, pose) = (self.sim.world(), self.sim.world().pose(id));
        world.get(id).map_or(pose, |Previous(previous)| previous.lerp(pose, self.blend))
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
            hands: Hands::new(renderer)?,
            cast: Cast::new(renderer, stage)?,
            ui: Ui::new(),
            frame_times: debug::FrameTimes::default(),
            notice_pose: None,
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
        notice: Option<Notice<'_>>,
    ) -> Result<&DrawList> {
        let (sim, list) = (&game.sim, &mut self.list);
        let &Viewer { blend, world_from_play, .. } = viewer;
        let moment = Moment { sim, blend, world_from_play, head: world_from_play * viewer.head };
        list.clear();
        list.atmosphere = sky::atmosphere(sim.scene().sky);
        list.seconds = moment.seconds(sim.tick() as u32);
        if viewer.is_the_player {
            list.veil = veil(moment, viewer);
        }
        figures::draw(moment, &self.cast, list);
        self.hands.draw(moment, viewer, list);
        game.effects.draw(moment, &mut Ink::new(&mut list.overlay, moment.head));

        self.ui.begin();
        panels::draw(moment, viewer, &mut self.ui);
        self.notice_pose = notice.map(|notice| {
            panels::notice(notice, moment.head, self.notice_pose, viewer, &mut self.ui)
        });
        viewer
            .caption
            .iter()
            .for_each(|caption| panels::caption(caption, moment.head, &mut self.ui));
        if self.debug {
            debug::draw_world(moment, &mut Ink::new(&mut list.on_top, moment.head));
            self.frame_times.draw(moment, list.instances.len(), &mut self.ui);
        }
        self.ui.finish(renderer, list)?;
        hands::draw_pointers(moment, viewer, list);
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

fn linear(Color(srgb): Color) -> Vec3 {
    Vec3::from(srgb.map(egui::ecolor::linear_f32_from_gamma_u8))
}
