//! The things that oni attack with, besides their clubs.

use crate::kit::{Colour, Shape, Vec3, ball, cos, from_bearing, lathe, sin, smoothstep};
use crate::model::{Finish, Material, Model};

const CINDER: Material = Material::new("cinder", 1.0).finished(Finish::Unlit);
const SHARD: Material = Material::new("tint_shard", 0.35);

/// A black cinder, 1 m in radius about its middle, with fourteen red-hot spikes.
pub fn fireball() -> Model {
    let spike = lathe(5, &[(0.3, 0.85), (0.17, 1.25), (0.0, 1.85)])
        .coloured(Colour(0xc00c24))
        .blended_to(Colour(0xff6a58), |point| smoothstep(1.0, 1.8, point.y));
    let girdle = (0..12_u8).map(|index| {
        let latitude = if index % 2 == 0 { 27.0 } else { -27.0 };
        from_bearing(30.0 * f32::from(index)) * cos(latitude) + Vec3::Y * sin(latitude)
    });
    let spikes: Shape = girdle.map(|direction| spike.clone().pointing(direction)).sum();
    let poles = spike.clone() + spike.pitched(180.0);
    Model::new("fireball").with(CINDER, ball(10, 1.05).coloured(Colour(0x140810)) + spikes + poles)
}

/// A cluster of shards, 1 m high. The game tints it as rock or as ice.
pub fn spike() -> Model {
    let shard =
        lathe(5, &[(0.0, -0.05), (0.13, 0.0), (0.17, 0.25), (0.0, 1.0)]).with_crease_angle(20.0);
    let lesser = shard.clone().scaled_uniformly(0.6).pitched(24.0).at(0.0, 0.0, 0.14);
    Model::new("spike").with(SHARD, shard + lesser.repeated_around_y(3))
}
