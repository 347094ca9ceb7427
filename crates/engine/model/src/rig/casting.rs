//! Gives each role a clip: one of the file's, half of one, or one that is made up.

use super::parts::{IMPACT_SECONDS, LEAD_IN_SECONDS};
use super::probe::Probe;
use super::roles::{Names, SHORTEST_MOVE_SECONDS};
use super::{Act, Choices, Purpose, Rig, Role, improvise};
use crate::{Clip, Model};

/// Of the clips whose names say nothing, so many are tried as the walk.
const MOST_WALKS_TRIED: usize = 8;

/// The rig, and the model with just the clips that it plays.
pub(super) fn cast(model: &Model, names: &Names, choices: &Choices) -> (Rig, Model) {
    let probe = Probe::new(model);
    let sources = sources(model, names, &probe, choices);
    let mut it = Builder { model, probe, choices, rig: Rig::default(), clips: Vec::new() };
    for role in [Role::Idle, Role::Walk, Role::Stagger, Role::Fall] {
        sources[role as usize].into_iter().for_each(|source| it.add_whole(role, source));
    }
    for [lead_in, blow] in [[Role::WindUp, Role::Strike], [Role::Raise, Role::Stomp]] {
        match [lead_in, blow].map(|role| sources[role as usize]) {
            [Some(first), Some(second)] => {
                it.add_whole(lead_in, first);
                it.add_whole(blow, second);
            }
            [None, Some(both)] => it.add_halves([lead_in, blow], both),
            [Some(first), None] if choices.clips.iter().any(|it| it.0 == lead_in) => {
                it.add_whole(lead_in, first);
            }
            _ => {}
        }
    }
    it.rig.stride = sources[Role::Walk as usize]
        .and_then(|walk| it.probe.stride(&model.clips[walk]))
        .map(|stride| stride.length());
    if choices.purpose == Purpose::Character {
        it.improvise_the_rest();
    }
    (it.rig, model.with_clips(it.clips))
}

/// The file's clip for each role.
fn sources(
    model: &Model,
    names: &Names,
    probe: &Probe<'_>,
    choices: &Choices,
) -> [Option<usize>; Role::ALL.len()] {
    let unnamed_walk = || {
        let is_chosen = |clip: usize| {
            let mut chosen = choices.clips.iter().filter_map(|(_, name)| name.as_deref());
            chosen.any(|name| model.clip_called(name) == Some(clip))
        };
        let mut moves = (names.unclaimed())
            .filter(|&clip| model.clips[clip].seconds >= SHORTEST_MOVE_SECONDS && !is_chosen(clip));
        let mut tried = moves.clone().take(MOST_WALKS_TRIED);
        // Among clips with proper names, one that goes forward is as likely a dodge or a lunge.
        (tried.find(|&clip| probe.stride(&model.clips[clip]).is_some()).or(moves.next()))
            .filter(|_| names.clip_for(Role::Idle).is_none() || moves.nth(1).is_none())
    };
    Role::ALL.map(|role| {
        let guess = || names.clip_for(role).or_else(|| (role == Role::Walk).then(unnamed_walk)?);
        match choices.clips.iter().find(|(chosen, _)| *chosen == role) {
            Some((_, Some(name))) => model.clip_called(name).or_else(guess),
            Some((_, None)) => None,
            None => guess(),
        }
    })
}

struct Builder<'a> {
    model: &'a Model,
    probe: Probe<'a>,
    choices: &'a Choices,
    rig: Rig,
    clips: Vec<Clip>,
}

impl Builder<'_> {
    fn add(&mut self, role: Role, clip: Clip, source: Option<usize>, travel: f32) {
        let seconds = match role {
            Role::WindUp | Role::Raise => LEAD_IN_SECONDS,
            _ => clip.seconds.max(1e-3),
        };
        self.rig.acts[role as usize] =
            Some(Act { clip: self.clips.len(), seconds, source, travel });
        self.clips.push(clip);
    }

    fn in_place(&self, source: usize) -> (Clip, f32) {
        let mut clip = self.model.clips[source].clone();
        let holds = !self.choices.keeps_root_motion;
        let travel = if holds { self.probe.hold_in_place(&mut clip) } else { 0.0 };
        (clip, travel)
    }

    fn add_whole(&mut self, role: Role, source: usize) {
        let (clip, travel) = match role {
            Role::Idle | Role::Walk | Role::Stagger => self.in_place(source),
            // A fall never comes back, and a blow starts from wherever its lead-in left the body.
            _ => (self.model.clips[source].clone(), 0.0),
        };
        self.add(role, clip, Some(source), travel);
    }

    /// Cuts one attack in two, so that its blow lands when the game's does.
    fn add_halves(&mut self, [lead_in, blow]: [Role; 2], source: usize) {
        let (clip, travel) = self.in_place(source);
        let cut = (self.probe.impact(&clip) - IMPACT_SECONDS).max(0.0);
        self.add(lead_in, Clip { seconds: cut, ..clip.clone() }, Some(source), travel);
        let rest = Clip { start: clip.start + cut, seconds: clip.seconds - cut, ..clip };
        self.add(blow, rest, Some(source), travel);
    }

    fn improvise_the_rest(&mut self) {
        let walk = self.rig.act(Role::Walk);
        let stance = self.rig.act(Role::Idle).or(walk).map(|act| self.clips[act.clip].clone());
        let body = match &stance {
            Some(clip) => self.probe.watch(clip).swap_remove(0).body,
            None => self.probe.at_rest().body,
        };
        for role in Role::ALL {
            // With a walk and no idle, it stops in its stride.
            if self.rig.act(role).is_none() && (role != Role::Idle || walk.is_none()) {
                self.add(role, improvise::improvise(role, stance.as_ref(), &body), None, 0.0);
            }
        }
        if walk.is_none() {
            self.rig.stride = Some(self.probe.height() * improvise::STRIDE).filter(|&it| it > 0.0);
        }
    }
}
