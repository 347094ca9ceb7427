//! The models that no scene lists: the bell, shields, the figure of a watched player, and the title's mask.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use onigokko_engine::present::{Frame, Moment, Presenter, Styles};
use onigokko_engine::render::{Instance, Light, Shadow};
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::shield::{self, Shield};
use onigokko_sim::math::smoothstep;
use onigokko_sim::{Id, Pose};

pub const NAMES: [&str; 5] = ["bell", "shield", "mask", "tanuki", "orb"];
const KEEPER_HEIGHT: f32 = 1.15;
/// The height of the oni that the shield was made for.
const BEARER_HEIGHT: f32 = 1.5;

pub struct Props;

impl Presenter for Props {
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        let world = moment.sim.world();
        styles.hands_closed[0] = world.get::<Bell>(Id::PLAYER).map(|_| 1.0);
        for (&id, car) in world.query::<(&Id, &Car)>().iter() {
            styles.of(id).steering = car.steering;
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        let [bell_model, shield_model, keeper] =
            ["bell", "shield", "tanuki"].map(|name| frame.prop(name));
        let &mut Frame { moment, viewer, ref mut list, .. } = frame;
        let (sim, world) = (moment.sim, moment.sim.world());
        let hand = viewer.hands[0].filter(|hand| !hand.is_bare());
        list.instances.extend(hand.zip(world.get::<Bell>(Id::PLAYER)).map(|(hand, bell)| {
            Instance {
                glow: if bell.ticks_left > 0 {
                    0.15
                } else {
                    0.03 * f32::from(bell.ticks_of_rest == 0)
                },
                ..bell_model.at(moment.world_from_play * hand.grip, 1.0)
            }
        }));
        for (id, _) in world.all::<Shield>() {
            let (activity, scale) =
                (world.activity(id), sim.prefab(id).map_or(1.0, |it| it.size.y / BEARER_HEIGHT));
            let [before, now] = [activity.before.0, activity.state]
                .map(|state| f32::from(shield::is_raised(state)));
            let raised =
                before + (now - before) * smoothstep(0.0, 0.2, moment.seconds(activity.age));
            let aside = Pose::new(Vec3::new(-0.62, 0.55, -0.1) * scale, PI + 1.3, 0.0);
            let held =
                aside.lerp(Pose::new(Vec3::new(-0.08, 0.62, -0.56) * scale, PI, 0.0), raised);
            let standing = world.solid(id).is_some();
            list.instances.extend(standing.then(|| Instance {
                shadow: Shadow::Moving,
                ..shield_model.at(moment.pose(id) * held, scale)
            }));
        }
        if !viewer.is_the_player {
            let (feet, waddle) = (
                moment.pose(Id::PLAYER),
                (world.activity(Id::PLAYER).travelled * 6.0).sin() as f32,
            );
            let rot = feet.rot * Quat::from_rotation_y(PI) * Quat::from_rotation_z(waddle * 0.1);
            list.instances.push(Instance {
                shadow: Shadow::Moving,
                ..keeper.at(Pose { rot, ..feet }, KEEPER_HEIGHT / keeper.height)
            });
        }
    }

    /// The mask hangs over the title, in a light of its own.
    fn draw_title(&self, frame: &mut Frame<'_>, world_from_menu: Pose) {
        let (model, seconds, list) = (frame.prop("mask"), frame.moment.clock(), &mut *frame.list);
        let mask = world_from_menu
            * Pose::new(Vec3::new(0.0, 0.6, -0.05), 0.2 * (seconds * 0.7).sin(), 0.25);
        list.instances.push(model.at(mask, 1.1));
        list.lights.push(Light {
            position: world_from_menu.transform(Vec3::new(0.2, 0.4, 0.6)),
            color: Vec3::new(1.5, 1.2, 0.9),
            range: 1.5,
            cone: None,
        });
    }
}
