//! Recognises what is done with loose objects: taking, bringing, using, setting down and throwing.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::joint::is_jointed;
use onigokko_world::player::hands::foresight::touching;
use onigokko_world::player::hands::{Grabbed, Hold, Released, Side, Socketed};
use onigokko_world::rules::Fired;
use onigokko_world::rules::zone::{Entered, Zone};
use onigokko_world::{Id, Input, Sim, seconds_at, ticks};

use super::draft::{Draft, Entry, Role};
use super::names::{Reference, hand_entry, number, position};

/// An object that leaves the hand faster than this horizontally, in m/s, has been thrown.
const THROWING_SPEED: f32 = 1.5;
/// The longest that an object is watched after it has been let go.
const LONGEST_FLIGHT_TICKS: u64 = ticks(3.0) as u64;
/// An object has come to rest below this speed in m/s, once it has been free for [`SETTLING_TICKS`].
const RESTING_SPEED: f32 = 0.05;
const SETTLING_TICKS: u64 = ticks(0.2) as u64;
/// A surface that is wider than this many metres is the ground, and not a place worth naming.
const WIDEST_SURFACE: f32 = 4.0;
/// The same holds for a zone that is wider than this many metres, if the player is standing in it.
const WIDEST_PLACE_TO_STAND: f32 = 2.0;
/// A `trigger` step lasts this many times as long as the recorded press, since it may start earlier
/// in a rule's cycle.
const TRIGGER_MARGIN: f64 = 1.25;

#[derive(Default)]
pub struct Carrying {
    held: Vec<Held>,
    flights: Vec<Flight>,
    press: Option<TriggerPress>,
}

struct Held {
    object: Reference,
    /// The hand that the steps use, which is the one that first took the object if that was free.
    side: Side,
}

/// An object that has been let go, and has not yet come to rest.
struct Flight {
    held: Held,
    released_at: u64,
    is_thrown: bool,
    /// The first zone that a thrown object entered, or the first thing that it hit, and where.
    first_mark: Option<(Option<Reference>, Vec3)>,
}

/// A press of the trigger that is still going on.
struct TriggerPress {
    began_at: u64,
    /// The smallest zone that a held object has been in during the press.
    zone: Option<(Id, Reference, Side)>,
    /// The zone that something loose last entered while a tool was in use, as its spray would.
    sprayed: Option<Reference>,
}

impl Carrying {
    pub fn observe(&mut self, input: &Input, sim: &Sim, draft: &mut Draft) {
        for Grabbed { id, hand } in sim.events().of() {
            self.take(sim, id, hand, draft);
        }
        self.note_zones_entered(sim, draft);
        self.watch_trigger(input.controls.buttons.select, sim, draft);
        for Released { id, .. } in sim.events().of() {
            self.let_go(sim, id, draft);
        }

        for mut flight in std::mem::take(&mut self.flights) {
            if flight.advance(sim) {
                flight.land(sim, draft);
            } else {
                self.flights.push(flight);
            }
        }
    }

    pub fn finish(&mut self, end: &Sim, draft: &mut Draft) {
        self.watch_trigger(false, end, draft);
        for flight in self.flights.drain(..) {
            flight.land(end, draft);
        }
    }

    fn take(&mut self, sim: &Sim, id: Id, hand: Side, draft: &mut Draft) {
        let is_a_second_hand = self.held.iter().any(|held| held.object.id == id);
        let Some(object) =
            Reference::to(sim, id).filter(|_| !is_a_second_hand && !is_jointed(sim.world(), id))
        else {
            return;
        };
        if let Some(index) = self.flights.iter().position(|flight| flight.held.object.id == id) {
            self.flights.remove(index).land(sim, draft);
        }

        let other = if hand == Side::Left { Side::Right } else { Side::Left };
        let side = if self.held.iter().any(|held| held.side == hand) { other } else { hand };
        let forms = [object.exactly("grab"), object.by_name("grab"), object.exactly("pull")];
        let [exact, any, pulled] = forms.map(|form| form + hand_entry(side));
        draft.add(Entry::optional(sim.tick(), Role::Take(id), exact).or(any).or(pulled));
        self.held.push(Held { object, side });
    }

    /// Adds a `bring` step for each held object whose entry into a zone has fired a rule.
    fn note_zones_entered(&self, sim: &Sim, draft: &mut Draft) {
        for Entered { id: zone, other, .. } in sim.events().of() {
            if sim.events().any::<Fired>()
                && let Some(held) = self.held.iter().find(|held| held.object.id == other)
                && let Some(reference) = Reference::to(sim, zone)
            {
                let text = reference.exactly("bring") + hand_entry(held.side);
                draft.add(Entry::required(sim.tick(), Role::Bring { object: other, zone }, text));
            }
        }
    }

    /// Adds a `trigger` or `use_on` step for each press of the trigger during which a rule fired.
    fn watch_trigger(&mut self, is_down: bool, sim: &Sim, draft: &mut Draft) {
        if is_down {
            let press = self.press.get_or_insert(TriggerPress {
                began_at: sim.tick(),
                zone: None,
                sprayed: None,
            });
            let in_a_zone = |held: &Held| {
                Some((held.object.id, smallest_zone_round(sim, held.object.id)?, held.side))
            };
            if press.zone.is_none() {
                press.zone = self.held.iter().find_map(in_a_zone);
            }
            let is_loose =
                |id| id != Id::PLAYER && self.held.iter().all(|held| held.object.id != id);
            let entry = sim.events().of::<Entered>().find(|entered| is_loose(entered.other));
            if let Some(entered) = entry.filter(|_| !self.held.is_empty()) {
                press.sprayed = Reference::to(sim, entered.id);
            }
            return;
        }

        let Some(TriggerPress { began_at, zone, sprayed }) = self.press.take() else { return };
        if !draft.has_rule_fired_since(began_at - 1) {
            return;
        }
        let seconds = (seconds_at(sim.tick() - began_at) * TRIGGER_MARGIN).max(0.1);
        let seconds = number(seconds as f32, 1);
        let text = match (zone, sprayed) {
            (Some((object, zone, side)), _) => {
                let text = zone.exactly("bring") + hand_entry(side);
                draft.add(Entry::optional(began_at, Role::Bring { object, zone: zone.id }, text));
                format!("trigger = {seconds}")
            }
            (None, Some(zone)) => format!("{}, seconds = {seconds}", zone.exactly("use_on")),
            (None, None) => format!("trigger = {seconds}"),
        };
        draft.add(Entry::required(began_at, Role::Act, text));
    }

    fn let_go(&mut self, sim: &Sim, id: Id, draft: &mut Draft) {
        let world = sim.world();
        let is_still_held = [Side::Left, Side::Right]
            .into_iter()
            .any(|side| Hold::of(world, side).is_some_and(|hold| hold.id == id));
        let Some(index) =
            self.held.iter().position(|held| held.object.id == id).filter(|_| !is_still_held)
        else {
            return;
        };
        let held = self.held.remove(index);
        // A rule has removed the object, so the hand is empty without a step.
        if sim.prefab(id).is_none() {
            return;
        }

        let socket = sim.events().of::<Socketed>().find(|socketed| socketed.id == id);
        if let Some(socket) = socket.and_then(|socketed| Reference::to(sim, socketed.other)) {
            let role = Role::Leave { object: id, at: Some(socket.id) };
            draft.add(Entry::required(
                sim.tick(),
                role,
                socket.exactly("place") + hand_entry(held.side),
            ));
            return;
        }
        let own_velocity = world.velocity(id) - world.velocity(Id::PLAYER);
        let is_thrown =
            world.velocity(id).xz().length().min(own_velocity.xz().length()) > THROWING_SPEED;
        self.flights.push(Flight { held, released_at: sim.tick(), is_thrown, first_mark: None });
    }
}

impl Flight {
    /// Watches the object for one tick, and returns whether its flight is over.
    fn advance(&mut self, sim: &Sim) -> bool {
        let id = self.held.object.id;
        let world = sim.world();
        if self.first_mark.is_none() {
            let entered = sim.events().of::<Entered>().find(|entered| entered.other == id);
            let hit = || {
                touching(world, id).first().copied().filter(|_| sim.tick() > self.released_at + 1)
            };
            if let Some(mark) = entered.map(|entered| entered.id).or_else(hit) {
                let reference = Reference::to(sim, mark).filter(|_| !is_wide(sim, mark));
                self.first_mark = Some((reference, world.pose(id).pos));
            }
        }

        let age = sim.tick() - self.released_at;
        sim.prefab(id).is_none()
            || age > LONGEST_FLIGHT_TICKS
            || (age > SETTLING_TICKS && world.velocity(id).length() < RESTING_SPEED)
    }

    /// Adds the step that lets go of the object, now that its fate is known.
    fn land(self, sim: &Sim, draft: &mut Draft) {
        let Held { object, side } = self.held;
        let hand = hand_entry(side);
        let role = |at| Role::Leave { object: object.id, at };
        let tick = self.released_at;
        let zone = smallest_zone_round(sim, object.id).filter(|zone| is_a_place(sim, zone.id));
        if zone.is_some() {
            draft.moved.push(object.id);
        }

        if self.is_thrown
            && let Some((mark, point)) = self.first_mark
        {
            let at_point = format!("throw_at = {}{hand}", position(point, 2));
            // A ball that ends up in a basket was meant for the basket, whatever it hit first.
            let mark = zone.or(mark);
            let text = mark.map_or(at_point.clone(), |mark| mark.exactly("throw_at") + hand);
            draft.add(Entry::optional(tick, role(None), text).or(at_point));
            return;
        }

        // An object that was removed in a zone cannot be found there, but its entry was seen.
        let last_zone =
            self.first_mark.and_then(|(mark, _)| mark).filter(|_| sim.prefab(object.id).is_none());
        let release = format!("release = true{hand}");
        let entry = if let Some(zone) = zone.or(last_zone) {
            Entry::optional(tick, role(Some(zone.id)), zone.exactly("place") + hand)
        } else if let Some(surface) = surface_under(sim, object.id) {
            Entry::optional(tick, role(Some(surface.id)), surface.exactly("place") + hand)
                .or(release)
        } else {
            let mut entry = Entry::optional(tick, role(None), release);
            let resting_place = sim.prefab(object.id).map(|_| sim.world().pose(object.id).pos);
            entry
                .preparations
                .extend(resting_place.map(|point| format!("bring = {}{hand}", position(point, 2))));
            entry
        };
        draft.add(entry);
    }
}

/// Whether the entity `id` is as wide as a floor or a room.
fn is_wide(sim: &Sim, id: Id) -> bool {
    sim.prefab(id).is_some_and(|prefab| prefab.size.xz().min_element() > WIDEST_SURFACE)
}

/// Whether an object that was left in `zone` was put there on purpose. It was not if the zone is
/// merely the area in which the player happens to be.
fn is_a_place(sim: &Sim, zone: Id) -> bool {
    let holds_the_player =
        sim.world().read::<Zone>(zone).is_some_and(|zone| zone.inside.contains(&Id::PLAYER));
    let width = sim.prefab(zone).map_or(0.0, |prefab| prefab.size.xz().min_element());
    width <= if holds_the_player { WIDEST_PLACE_TO_STAND } else { WIDEST_SURFACE }
}

/// The smallest zone that the entity `id` is in.
pub fn smallest_zone_round(sim: &Sim, id: Id) -> Option<Reference> {
    let zones = sim.world().ids_where::<&Zone>(|zone| zone.inside.contains(&id));
    let volume = |zone: &Id| sim.prefab(*zone).map_or(0.0, |prefab| prefab.size.element_product());
    let smallest = zones.into_iter().min_by(|a, b| volume(a).total_cmp(&volume(b)))?;
    Reference::to(sim, smallest)
}

/// What the object `id` rests on, unless that is the ground.
fn surface_under(sim: &Sim, id: Id) -> Option<Reference> {
    let world = sim.world();
    let own = world.solid(id)?;
    let is_below = |other: &Id| world.solid(*other).is_some_and(|solid| solid.bottom < own.bottom);
    let surface =
        touching(world, id).into_iter().filter(|&other| other != Id::PLAYER).find(is_below)?;
    Reference::to(sim, surface).filter(|_| !is_wide(sim, surface))
}
