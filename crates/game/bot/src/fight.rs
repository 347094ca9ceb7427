//! Keeping a watch: picking a foe and a ball, throwing, catching, and giving ground.

use std::ops::Range;

use glam::{Vec2, Vec3};
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::quiver::{Quiver, SWAP};
use onigokko_sim::behaviour::thrower::Thrower;
use onigokko_sim::space::Mask;
use onigokko_sim::{Id, Random, Sim, World, ticks};

use crate::plan::{HandUse, Plan};
use crate::sight::{Seen, SeenEntity};
use crate::steer::veer;
use crate::style::Style;

const THROWING_RANGE: f32 = 9.0;
/// For a foe that it cannot wait for.
const LONGEST_THROW: f32 = 15.0;
const ON_TARGET: f32 = 10_f32.to_radians();
const SECONDS_BETWEEN_THROWS: Range<f32> = 0.7..1.2;
/// The ticks of a swing, and the share of its throws that are swings.
const SWING: (u32, f32) = (ticks(0.15), 0.5);
const TO_THE_BELT: u32 = ticks(0.45);
/// It backs away from an oni whose side is nearer than this.
const ARMS_LENGTH: f32 = 1.2;
/// It turns to a fireball that is this many seconds off.
const CATCH_LEAD: f32 = 1.0;
/// The share of fireballs for which it closes its hand too late.
const FUMBLES: f32 = 0.08;

#[derive(Default)]
pub struct Fighter {
    ticks_to_throw: u32,
    /// What the hand is in the middle of, and for how many more ticks.
    busy: Option<(HandUse, u32)>,
    target: Option<Id>,
    /// The last fireball, and whether it fumbles that.
    fireball: Option<(Id, bool)>,
}

impl Fighter {
    pub fn plan(&mut self, sim: &Sim, seen: &Seen, style: Style, random: &mut Random) -> Plan {
        let world = sim.world();
        let (head, home) = (world.player().world_from_head(), sim.scene().start().spot());
        let target = self.pick(world, seen, head.pos);
        let look_at =
            target.map(|foe| foe.head.filter(|_| style.is_artful()).unwrap_or(foe.middle));
        let go = if style.walks() {
            veer(world, Id::PLAYER, footwork(seen, head.spot(), home, target), 0.9)
        } else {
            Vec2::ZERO
        };
        let mut plan = Plan { look_at, go, ..Plan::default() };
        self.ticks_to_throw = self.ticks_to_throw.saturating_sub(1);
        let has_caught = world.read::<Thrower>(Id::PLAYER).is_some_and(|it| it.caught.is_some());
        if !has_caught && self.answer_a_fireball(&mut plan, world, seen, style, random) {
            return plan;
        }

        let has_a_shot = target.zip(look_at).is_some_and(|(foe, point)| {
            let (way, range) = (
                point - head.pos,
                if foe.is_urgent() || has_caught { LONGEST_THROW } else { THROWING_RANGE },
            );
            way.length() < range
                && head.forward().angle_between(way) < ON_TARGET * style.clumsiness().max(1.0)
                && is_in_sight(world, head.pos, point)
        });
        let quiver = world.read::<Quiver>(Id::PLAYER);
        let wanted = quiver
            .as_ref()
            .zip(target)
            .and_then(|(quiver, foe)| better_ball(quiver, foe))
            .filter(|_| style.is_artful());
        let is_ready = self.busy.is_none() && self.ticks_to_throw == 0;
        if let Some(nature) = wanted.filter(|_| is_ready && !has_caught) {
            plan.controls.buttons.actions.set(SWAP, !style.has_hands());
            self.busy = style.has_hands().then_some((HandUse::Takes(nature), TO_THE_BELT));
            self.ticks_to_throw = ticks(0.25);
        } else if is_ready
            && has_a_shot
            && (has_caught || quiver.is_none_or(|it| it.readiness() >= 1.0))
            && !would_teleport(world, style)
        {
            let swings = style.has_hands() && style.is_artful() && random.range(0.0..1.0) < SWING.1;
            self.busy =
                Some(if swings { (HandUse::Swings, SWING.0) } else { (HandUse::Points, 2) });
            self.ticks_to_throw = ticks(random.range(SECONDS_BETWEEN_THROWS));
        }

        let buttons = &mut plan.controls.buttons;
        buttons.throw = has_caught && target.is_some();
        if let Some((hand, left)) = self.busy.take() {
            match hand {
                HandUse::Takes(_) => {
                    (buttons.grab[1], self.ticks_to_throw) = (left == 1, ticks(0.35))
                }
                _ => buttons.throw = left > 1,
            }
            (plan.hand, self.busy) = (hand, (left > 1).then(|| (hand, left - 1)));
        }
        plan
    }

    /// The most pressing foe in sight. It keeps to its last unless another is clearly more so.
    fn pick(&mut self, world: &World, seen: &Seen, eyes: Vec3) -> Option<SeenEntity> {
        let slack = |foe: &SeenEntity| {
            let far =
                foe.spot().distance(foe.chased.unwrap_or(Vec2::new(eyes.x, eyes.z))) - foe.radius;
            let far = if foe.hurls { far * 0.45 } else { far };
            far - f32::from(self.target == Some(foe.id)) + 3.0 * f32::from(foe.is_warded)
        };
        let mut best = None::<(f32, SeenEntity)>;
        for (slack, &foe) in seen.foes.iter().map(|it| (slack(it), it)) {
            if best.is_none_or(|it| slack < it.0) {
                let is_open = foe.middle.distance(eyes) < LONGEST_THROW
                    && is_in_sight(world, eyes, foe.head.unwrap_or(foe.middle));
                let slack = if is_open { slack } else { slack + 20.0 };
                best = best.filter(|it| it.0 <= slack).or(Some((slack, foe)));
            }
        }
        self.target = best.map(|it| it.1.id);
        best.map(|it| it.1)
    }

    /// Whether one is coming that takes its hand.
    fn answer_a_fireball(
        &mut self,
        plan: &mut Plan,
        world: &World,
        seen: &Seen,
        style: Style,
        random: &mut Random,
    ) -> bool {
        let eyes = world.player().world_from_head().pos;
        let seconds = |&(_, pos, velocity): &(Id, Vec3, Vec3)| {
            (eyes - pos).dot(velocity) / velocity.length_squared()
        };
        let coming = seen.fireballs.iter().filter(|it| (-0.15..CATCH_LEAD).contains(&seconds(it)));
        let Some(&(id, pos, velocity)) = coming.min_by(|a, b| seconds(a).total_cmp(&seconds(b)))
        else {
            return false;
        };
        let miss = (eyes - pos).reject_from(velocity).with_y(0.0);
        if miss.length() > 0.6 {
            return false;
        } else if !style.is_artful() {
            plan.go = veer(
                world,
                Id::PLAYER,
                Vec2::new(velocity.x, velocity.z).perp().normalize_or_zero(),
                0.9,
            );
            return false;
        }
        self.fireball.take_if(|it| it.0 != id);
        let (_, fumbles) = *self
            .fireball
            .get_or_insert_with(|| (id, random.range(0.0..1.0) < FUMBLES * style.clumsiness()));
        (plan.look_at, plan.go, plan.hand, self.busy) =
            (Some(pos - velocity * 0.4), Vec2::ZERO, HandUse::Catches, None);
        plan.controls.buttons.throw = !fumbles && !would_teleport(world, style);
        true
    }
}

fn is_in_sight(world: &World, eyes: Vec3, point: Vec3) -> bool {
    world.space.is_in_sight(eyes, point, &[])
}

/// With one hand, a press that points at the ground is a teleport.
fn would_teleport(world: &World, style: Style) -> bool {
    let head = world.player().world_from_head();
    let first = || {
        world.cast_ray(
            head.pos,
            head.transform(Vec3::NEG_Z * 8.0),
            Mask::ALL.without(&[onigokko_sim::space::Category::PLAYER]),
        )
    };
    style == Style::OneHanded
        && first().is_some_and(|hit| {
            world.solid(hit.id).is_some_and(|it| Mask::SCENERY.has(it.body.category))
        })
}

/// Ghost balls are for shields, and are otherwise saved.
fn better_ball(quiver: &Quiver, foe: SeenEntity) -> Option<Nature> {
    let (next, has) =
        (quiver.foremost().filter(|_| quiver.belt)?, |&it: &Nature| quiver.count(it) > 0);
    match (foe.has_a_shield, next == Nature::Ghost) {
        (true, false) => Some(Nature::Ghost).filter(has),
        (false, true) => [Nature::Plain, Nature::Tanuki, Nature::Crow].into_iter().find(has),
        _ => None,
    }
}

fn footwork(seen: &Seen, here: Vec2, home: Vec2, target: Option<SeenEntity>) -> Vec2 {
    let too_near = |foe: &&SeenEntity| foe.spot().distance(here) - foe.radius < ARMS_LENGTH;
    let from_foes: Vec2 =
        seen.foes.iter().filter(too_near).map(|foe| (here - foe.spot()).normalize_or_zero()).sum();
    let homeward = (home - here) / 6.0;
    match target {
        // A little to the side, so that a retreat circles the yard and does not leave it.
        _ if from_foes != Vec2::ZERO => {
            (from_foes + from_foes.perp() * 0.5 + homeward).normalize_or_zero()
        }
        Some(foe)
            if foe.is_urgent()
                && foe.spot().distance(here) > THROWING_RANGE
                && home.distance(here) < 4.0 =>
        {
            (foe.spot() - here).normalize_or_zero()
        }
        Some(foe) if foe.is_urgent() => Vec2::ZERO,
        _ if home.distance(here) > 1.0 => homeward.normalize_or_zero() * 0.6,
        _ => Vec2::ZERO,
    }
}
