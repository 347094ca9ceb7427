//! Assigns a clip to each role: one of the file's clips, half of one, or a generated clip.

use super::parts::{IMPACT_SECONDS, LEAD_IN_SECONDS};
use super::probe::Probe;
use super::roles::{ClipNames, MIN_MOTION_SECONDS};
use super::{Purpose, Rig, RigClip, RigOptions, Role, improvise};
use crate::{Clip, Model};

/// At most this many clips with unrecognised names are measured as candidates for the walk.
const MAX_WALK_CANDIDATES: usize = 8;

/// Gives each role, such as idle or walk, a clip from the file or a generated one. Returns the rig,
/// and a copy of the model that has only the clips that the rig plays.
pub(super) fn assign_clips(
    model: &Model,
    names: &ClipNames<'_>,
    options: &RigOptions,
) -> (Rig, Model) {
    let probe = Probe::new(model);
    let sources = source_clips(model, names, &probe, options);
    let rig = Rig { role_clips: vec![None; sources.len()], ..Rig::default() };
    let mut builder = RigBuilder { model, probe, options, rig, clips: Vec::new() };

    for role in Role::PLAIN {
        if let Some(source) = sources[role.index()] {
            builder.add_whole(role, source);
        }
    }
    // An attack has two roles: the lead-in, such as a wind-up, and the blow that follows it.
    for [lead_in, blow] in options.roles.attack_pairs() {
        match [lead_in, blow].map(|role| sources[role.index()]) {
            [Some(first), Some(second)] => {
                builder.add_whole(lead_in, first);
                builder.add_whole(blow, second);
            }
            // A single attack clip includes its own wind-up, so it is cut in two.
            [None, Some(both)] => builder.add_halves([lead_in, blow], both),
            // A lead-in without a blow is used only if the options ask for it.
            [Some(first), None] if options.clips.iter().any(|&(role, _)| role == lead_in) => {
                builder.add_whole(lead_in, first);
            }
            _ => {}
        }
    }

    // The stride is the distance that one loop of the walk covers.
    builder.rig.stride = sources[Role::Walk.index()]
        .and_then(|walk| builder.probe.stride(&model.clips[walk]))
        .map(|stride| stride.length());
    if options.purpose == Purpose::Character {
        builder.generate_missing_clips();
    }
    (builder.rig, model.with_clips(builder.clips))
}

/// Chooses one of the file's clips for each role, such as idle or walk. Returns a clip's index, or
/// `None`, for each role in the order of [`Role::index`].
///
/// A clip that `options` names takes priority. Otherwise the clip is guessed from the clips' names.
fn source_clips(
    model: &Model,
    names: &ClipNames<'_>,
    probe: &Probe<'_>,
    options: &RigOptions,
) -> Vec<Option<usize>> {
    let guess = |role| match names.clip_for(role) {
        None if role == Role::Walk => unnamed_walk(model, names, probe, options),
        named => named,
    };
    let source_for = |role| {
        match options.clips.iter().find(|(chosen, _)| *chosen == role) {
            Some((_, Some(name))) => model.clip_called(name).or_else(|| guess(role)),
            // The options say that no clip of the file may play this role.
            Some((_, None)) => None,
            None => guess(role),
        }
    };
    options.roles.all().map(source_for).collect()
}

/// Guesses which clip is the walk, in a model where no clip's name says so.
///
/// A clip is a candidate if it is longer than a single pose, its name suggests no role, and
/// `options` does not assign it to a role. The first candidate with a measurable stride is chosen.
/// If none has a stride, the first candidate is chosen.
fn unnamed_walk(
    model: &Model,
    names: &ClipNames<'_>,
    probe: &Probe<'_>,
    options: &RigOptions,
) -> Option<usize> {
    let is_assigned = |clip: usize| {
        let mut chosen = options.clips.iter().filter_map(|(_, name)| name.as_deref());
        chosen.any(|name| model.clip_called(name) == Some(clip))
    };
    let is_candidate =
        |&clip: &usize| model.clips[clip].seconds >= MIN_MOTION_SECONDS && !is_assigned(clip);
    let mut candidates = names.unrecognised().filter(is_candidate);

    // Do not guess if the file names its idle and has three or more candidates. A clip that moves
    // forward is then just as likely to be a dodge or a lunge.
    let has_three_candidates = candidates.clone().nth(2).is_some();
    if names.clip_for(Role::Idle).is_some() && has_three_candidates {
        return None;
    }

    let mut measured = candidates.clone().take(MAX_WALK_CANDIDATES);
    let striding = measured.find(|&clip| probe.stride(&model.clips[clip]).is_some());
    striding.or(candidates.next())
}

struct RigBuilder<'a> {
    model: &'a Model,
    probe: Probe<'a>,
    options: &'a RigOptions,
    rig: Rig,
    clips: Vec<Clip>,
}

impl RigBuilder<'_> {
    /// Makes `clip` the animation for `role`, such as idle or walk.
    ///
    /// `source` is the index of the file's clip that it came from, or `None` if it was generated.
    /// `travel` is the distance of the root motion that was removed from it.
    fn add(&mut self, role: Role, clip: Clip, source: Option<usize>, travel: f32) {
        let seconds = match role {
            // A lead-in is the wind-up before an attack. Every lead-in is played in the same time,
            // however long its clip is.
            Role::LeadIn(_) => LEAD_IN_SECONDS,
            // A clip that is a single pose still gets a playing time above zero.
            _ => clip.seconds.max(1e-3),
        };
        self.rig.role_clips[role.index()] =
            Some(RigClip { clip: self.clips.len(), seconds, source, travel });
        self.clips.push(clip);
    }

    /// Returns a copy of the file's clip at index `source`, with its root motion cancelled so that
    /// it plays in place. Also returns the distance that was cancelled. If the options keep root
    /// motion, the copy is unchanged and the distance is 0.
    fn without_root_motion(&self, source: usize) -> (Clip, f32) {
        let mut clip = self.model.clips[source].clone();
        if self.options.keeps_root_motion {
            return (clip, 0.0);
        }
        let travel = self.probe.remove_root_motion(&mut clip);
        (clip, travel)
    }

    /// Uses the file's clip at index `source`, uncut, as the animation for `role`. An idle, a walk
    /// or a stagger has its root motion removed, so that it plays in place.
    fn add_whole(&mut self, role: Role, source: usize) {
        let (clip, travel) = match role {
            Role::Idle | Role::Walk | Role::Stagger => self.without_root_motion(source),
            // Falls and attacks keep their root motion. A fall never returns to where it started,
            // and an attack's blow begins wherever its wind-up left the body.
            _ => (self.model.clips[source].clone(), 0.0),
        };
        self.add(role, clip, Some(source), travel);
    }

    /// Cuts the file's attack clip at index `source` into two clips. The first is the wind-up, and
    /// plays the role `lead_in`. The second is the strike, and plays the role `blow`.
    ///
    /// The cut is placed so that the animation hits at the same moment as the game's attack.
    fn add_halves(&mut self, [lead_in, blow]: [Role; 2], source: usize) {
        let (clip, travel) = self.without_root_motion(source);
        // In the game, a blow lands `IMPACT_SECONDS` after its wind-up ends. So the cut is that
        // long before the moment of impact in the clip.
        let cut = (self.probe.impact_time(&clip) - IMPACT_SECONDS).max(0.0);
        self.add(lead_in, Clip { seconds: cut, ..clip.clone() }, Some(source), travel);
        let rest = Clip { start: clip.start + cut, seconds: clip.seconds - cut, ..clip };
        self.add(blow, rest, Some(source), travel);
    }

    /// Generates a clip for each role, such as idle or walk, that none of the file's clips plays. A
    /// generated clip tilts the whole model as one rigid piece.
    fn generate_missing_clips(&mut self) {
        let walk = self.rig.clip_for(Role::Walk);
        // The stance is the clip whose first frame the model holds while it tilts: the idle, or
        // else the walk. `body` is a sample of the model's vertices in that pose.
        let stance = self
            .rig
            .clip_for(Role::Idle)
            .or(walk)
            .map(|rig_clip| self.clips[rig_clip.clip].clone());
        let body = match &stance {
            Some(clip) => self.probe.sample_clip(clip).swap_remove(0).body,
            None => self.probe.at_rest().body,
        };

        let roles = &self.options.roles;
        for role in roles.all() {
            // A model with a walk but no idle gets no generated idle. It pauses mid-stride instead.
            let pauses_instead = role == Role::Idle && walk.is_some();
            if self.rig.clip_for(role).is_none() && !pauses_instead {
                let clip = improvise::improvise(role, roles, stance.as_ref(), &body);
                self.add(role, clip, None, 0.0);
            }
        }
        // The walk was generated, so its stride is a fixed fraction of the model's height.
        if walk.is_none() {
            self.rig.stride =
                Some(self.probe.height() * improvise::STRIDE).filter(|&stride| stride > 0.0);
        }
    }
}
