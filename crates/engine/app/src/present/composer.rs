//! Builds each frame's draw list. [`Composer::compose`] shows the order in which things are drawn.

use std::sync::Arc;

use glam::Vec4;
use onigokko_render::{Assets, DrawList, Frustums, OverlayVertex, ScreenFade, View};
use onigokko_world::{Id, Scene, Sim};

use super::effects::Effects;
use super::line_batch::{LineBatch, frame_vertex_buffer};
use super::looks::Looks;
use super::moment::Moment;
use super::overlays::{self, Notice, Overlays};
use super::preload::Preload;
use super::presenter::{Frame, Presenter};
use super::props::Props;
use super::scene_models::SceneModels;
use super::styles::Styles;
use super::timings::{self, FrameStats};
use super::ui::Ui;
use super::viewer::{Viewer, Viewpoint};
use super::{debug, entities, panels, pointers, sky, sound_captions};
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::ui::anchor::Anchor;
use crate::ui::{Menu, Page};

/// The damage tint rises and fades once in this time, so that it never flashes.
const HURT_SECONDS: f32 = 0.8;
/// The damage tint rises during the first sixth of [`HURT_SECONDS`].
const HURT_RISE_RATE: f32 = 6.0;
const HURT_TINT: Vec4 = Vec4::new(0.2, 0.004, 0.004, 0.4);

/// Turns the simulation into a [`DrawList`], and keeps the models and buffers that frames reuse.
pub struct Composer {
    /// Whether the debug overlay is drawn.
    pub debug: bool,
    /// Whether frames follow each other in real time, so that slow work can be spread over several.
    pub is_live: bool,
    looks: &'static Looks,
    styles: Styles,
    models: SceneModels,
    preload: Preload,
    props: Props,
    ui: Ui,
    timings: timings::Timings,
    notice_anchor: Anchor,
    /// The key and the position of the banner that is showing.
    banner: Option<(u32, Anchor)>,
    /// Lines and glows are collected here and appended last, so that they draw over panels and
    /// signs.
    glows: Vec<OverlayVertex>,
    list: DrawList,
}

impl Composer {
    /// Uploads the props and the models of `loaded` to `assets`. `debug` switches the debug overlay
    /// on.
    pub fn new(
        looks: &'static Looks,
        assets: &mut dyn Assets,
        loaded: &LoadedScene,
        debug: bool,
    ) -> Result<Self> {
        Ok(Self {
            debug,
            is_live: false,
            looks,
            styles: Styles::default(),
            props: Props::new(looks.props.prepared(&looks.models)?, assets)?,
            models: SceneModels::new(assets, loaded, None)?,
            preload: Preload::default(),
            ui: Ui::new(),
            timings: timings::Timings::default(),
            notice_anchor: Anchor::default(),
            banner: None,
            glows: frame_vertex_buffer(),
            list: DrawList {
                overlay: frame_vertex_buffer(),
                on_top: frame_vertex_buffer(),
                ..DrawList::default()
            },
        })
    }

    /// Whether the uploaded models belong to `scene`.
    pub fn shows(&self, scene: &Arc<Scene>) -> bool {
        Arc::ptr_eq(&self.models.scene, scene)
    }

    /// Does one frame's share of uploading a scene that will be shown later. Returns true once
    /// [`Self::change_scene`] can switch to that scene without delaying a frame.
    pub fn preload(&mut self, assets: &dyn Assets, loaded: &Arc<LoadedScene>) -> Result<bool> {
        if self.shows(&loaded.scene) {
            return Ok(true);
        }
        self.preload.advance(assets, loaded)
    }

    /// Replaces the uploaded models with those of `loaded`, unless that scene is already shown. This
    /// is slow unless the scene was preloaded.
    pub fn change_scene(&mut self, assets: &mut dyn Assets, loaded: &LoadedScene) -> Result<()> {
        if !self.shows(&loaded.scene) {
            let new_models = SceneModels::new(assets, loaded, self.preload.take(&loaded.scene))?;
            let old_models = std::mem::replace(&mut self.models, new_models);
            old_models.remove(assets);
        }
        Ok(())
    }

    /// Adds a frame's timings to the debug overlay's graph.
    pub fn note_frame(&mut self, stats: FrameStats) {
        self.timings.push(stats);
    }

    /// Builds the draw list of one frame, as `viewer` sees it through `views` (one for each eye, or
    /// one for a window).
    ///
    /// It adds the sky, the entities and the hands. Then it adds what the presenters draw, any
    /// menu, notice, caption and debug overlay, and lastly the pointing rays. New glyphs are
    /// uploaded to `assets`.
    pub fn compose(
        &mut self,
        assets: &mut dyn Assets,
        sim: &Sim,
        effects: &Effects,
        viewer: &Viewer,
        views: &[View],
        overlays: Overlays<'_>,
    ) -> Result<&DrawList> {
        let moment = Moment::new(sim, viewer);
        let presenters = &self.looks.presenters;
        let menu = overlays.menu.map(|(menu, _)| menu);

        self.list.clear();
        self.set_environment(moment, viewer);
        let mut sight = Frustums::new(views);
        if self.models.level_atmosphere.is_some() {
            sight = sight.with_sun_shadows(self.list.atmosphere.to_sun);
        }
        self.collect_styles(moment, effects);
        // Drawing the entities also lists those that carry text, which is drawn later with the UI.
        let signs = entities::draw(moment, &sight, &self.models, &self.styles, &mut self.list);
        self.props.draw_hands(viewer, self.styles.hands_closed, &mut self.list);

        if viewer.viewpoint != Viewpoint::Player {
            self.props.draw_figure(moment.player_head(), &mut self.list);
        }

        // A screenshot must have all its text in its only frame.
        let may_defer_text = self.is_live;
        self.ui.begin(sight, may_defer_text);
        // The frame that switches scenes is the busiest, and it is black, so its new text can wait.
        if overlays.scene_fade == 1.0 {
            self.ui.defer_all_new_text();
        }
        let mut frame = Frame {
            moment,
            viewer,
            effects,
            list: &mut self.list,
            lines: LineBatch::new(&mut self.glows, moment.head),
            ui: &mut self.ui,
            props: &self.props,
            banner: &mut self.banner,
            has_banner: false,
        };
        draw_presenters_and_effects(&mut frame, presenters, &signs, menu.is_some());
        let menu_top =
            overlays.menu.map(|(menu, footer)| draw_menu(&mut frame, presenters, menu, footer));

        match overlays.notice {
            Some(notice) => self.draw_notice(notice, viewer, menu, menu_top),
            None => self.notice_anchor = Anchor::default(),
        }
        if let Some(caption) = &viewer.caption {
            overlays::draw_caption(caption, moment.head, &mut self.ui);
        }
        if self.debug {
            self.draw_debug_overlay(moment);
        }
        if let Some((tools, view)) = overlays.tools.zip(views.first()) {
            tools.draw(view, &mut self.ui);
        }

        self.ui.finish(assets, &mut self.list)?;
        self.list.overlay.append(&mut self.glows);
        pointers::draw(moment, viewer, menu, &mut self.list);
        fade_out(&mut self.list, overlays.scene_fade);
        Ok(&self.list)
    }

    /// Sets the sky, the clock and passthrough.
    fn set_environment(&mut self, moment: Moment<'_>, viewer: &Viewer) {
        let sky = sky::atmosphere(moment.sim.scene().sky);
        self.list.atmosphere =
            self.models.level_atmosphere.map_or(sky, |level| level.apply_to(sky));
        self.list.seconds = moment.clock();
        self.list.passthrough = viewer.passthrough;
    }

    /// Rebuilds this frame's overrides of how entities look, from the effects and then from each
    /// presenter.
    fn collect_styles(&mut self, moment: Moment<'_>, effects: &Effects) {
        self.styles.clear();
        effects.style(moment, &mut self.styles);
        for presenter in &self.looks.presenters {
            presenter.style(moment, &mut self.styles);
        }
    }

    /// Draws a notice, which is a message box such as an error. If a `menu` is open, the notice
    /// goes in the menu's plane, above its top edge `menu_top`. Otherwise it goes at its own anchor
    /// in front of the viewer.
    fn draw_notice(
        &mut self,
        notice: Notice<'_>,
        viewer: &Viewer,
        menu: Option<&Menu>,
        menu_top: Option<f32>,
    ) {
        let anchored = self.notice_anchor.place(viewer.head, viewer.immersed);
        // The "face" is the plane that the notice is drawn on, and "play" is the player's tracked
        // room.
        let play_from_face = menu.map_or(anchored, |menu| menu.play_from_face);
        let world_from_face = viewer.world_from_play * play_from_face;
        overlays::draw_notice(notice, world_from_face, menu_top, &mut self.ui);
    }

    /// Draws the engine's and the presenters' debug lines over the world, and the frame time graph.
    fn draw_debug_overlay(&mut self, moment: Moment<'_>) {
        let mut lines = LineBatch::new(&mut self.list.on_top, moment.head);
        debug::draw_world(moment, &mut lines);
        for presenter in &self.looks.presenters {
            presenter.draw_debug(moment, &mut lines);
        }
        self.timings.draw(moment, &mut self.ui);
    }
}

/// Draws the presenters' additions to the world, the signs, panels and effects, and then the HUD.
fn draw_presenters_and_effects(
    frame: &mut Frame<'_>,
    presenters: &[&dyn Presenter],
    signs: &[Id],
    is_menu_open: bool,
) {
    let Frame { moment, viewer, effects, .. } = *frame;
    for presenter in presenters {
        presenter.draw(frame);
    }
    panels::draw(moment, viewer, signs, frame.ui);

    let ui_for_floating_text = if is_menu_open { None } else { Some(&mut *frame.ui) };
    effects.draw(moment, &mut frame.lines, ui_for_floating_text, viewer.prompts.messages);

    // A spectator's free camera gets no screen effects and no HUD.
    if viewer.is_the_player {
        frame.list.screen_fade = screen_fade(moment, viewer);
    }
    if viewer.viewpoint == Viewpoint::Guest && !is_menu_open {
        for presenter in presenters {
            presenter.draw_guest_hud(frame);
        }
    }
    if viewer.is_the_player && !is_menu_open {
        for presenter in presenters {
            presenter.draw_hud(frame);
        }
        sound_captions::draw(frame);
        // A banner is a HUD message that stays where it first appeared. If none was drawn in this
        // frame, forget that position, so that the next one appears in front of the viewer.
        if !frame.has_banner {
            *frame.banner = None;
        }
    }
}

/// Draws the open menu, and returns the y of its top edge, in points.
fn draw_menu(
    frame: &mut Frame<'_>,
    presenters: &[&dyn Presenter],
    menu: &Menu,
    footer: &str,
) -> f32 {
    let world_from_play = frame.moment.world_from_play;
    let top = overlays::draw_menu(menu, footer, frame.messages(), world_from_play, frame.ui);

    let (page, _) = menu.page_and_focus();
    if page == Page::Title {
        for presenter in presenters {
            presenter.draw_title(frame, world_from_play * menu.play_from_face);
        }
    }
    top
}

/// Fades the whole picture to black between two scenes. `progress` runs from 0 (clear) to 1 (black).
fn fade_out(list: &mut DrawList, progress: f32) {
    // In passthrough, a fade would hide the real room in which the player is standing.
    if progress == 0.0 || list.passthrough {
        return;
    }
    // The eye's response to light is close to a square root, so this curve looks even.
    let brightness = (1.0 - progress).powi(2);
    list.screen_fade.fade = 1.0 - (1.0 - list.screen_fade.fade) * brightness;
    // Menus and notices are drawn after the screen fade, so they are faded separately.
    for vertex in &mut list.on_top {
        vertex.darken(brightness);
    }
}

/// The full-screen effects: the fade to black, the comfort vignette and the damage tint.
fn screen_fade(moment: Moment<'_>, viewer: &Viewer) -> ScreenFade {
    let player = moment.sim.world().player();
    // The damage tint rises quickly after a hit, and then fades over `HURT_SECONDS`.
    let hurt_progress = moment.seconds(player.ticks_since_hurt) / HURT_SECONDS;
    let rise = (hurt_progress * HURT_RISE_RATE).min(1.0);
    let decay = (1.0 - hurt_progress).max(0.0);
    ScreenFade {
        fade: player.fade,
        vignette: if viewer.immersed { player.vignette * viewer.intensities.vignette } else { 0.0 },
        tint: HURT_TINT * (rise * decay * viewer.intensities.hurt_tint),
    }
}
