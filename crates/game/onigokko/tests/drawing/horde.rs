//! Tests the cost of rendering a horde.

use glam::{Affine3A, Quat, Vec3, vec3};
use onigokko_gpu::Gpu;
use onigokko_model::Model;
use onigokko_render::{
    Assets, Atmosphere, ClipTime, DrawList, Fov, Frustums, Instance, ModelId, Picture, Planner,
    Posture, Prepared, Shadow, View,
};

fn oni() -> Model {
    onigokko_model::load(onigokko_assets::MODELS.get("oni").unwrap(), &mut |_| unreachable!())
        .unwrap()
}

fn eye(yaw: f32) -> View {
    let fov = Fov::symmetric(1.5, [1, 1]);
    View { position: Vec3::Y, rotation: Quat::from_rotation_y(yaw), fov }
}

fn list(instances: impl IntoIterator<Item = Instance>) -> DrawList {
    let atmosphere =
        Atmosphere { to_sun: Vec3::Y, sky_ambient: Vec3::ONE, ..Atmosphere::default() };
    DrawList { atmosphere, instances: instances.into_iter().collect(), ..DrawList::default() }
}

/// A draw list of instances that surround the origin, from 2 to 400 m away.
fn horde(model: ModelId, count: usize) -> DrawList {
    list((0..count).map(|index| {
        let distance = 2.0 * 200_f32.powf(index as f32 / count as f32);
        let place = Quat::from_rotation_y(index as f32 * 2.4) * Vec3::Z * distance;
        Instance {
            shadow: Shadow::Moving,
            ..Instance::new(model, Affine3A::from_translation(place))
        }
    }))
}

#[test]
fn ten_thousand_take_no_more_draws_than_a_few_hundred_and_fewer_triangles_than_they_have() {
    let mut planner = Planner::default();
    let oni = oni();
    let model = planner.add_model(&oni, &[]).unwrap();
    let [few, many] = [300, 10_000].map(|count| {
        planner.plan(&horde(model, count), &[eye(0.0)], [1000; 2]);
        planner.draw_stats()
    });
    assert!(few.mesh_draws > 0 && many.mesh_draws == few.mesh_draws, "{few:?} {many:?}");
    assert!((2000..4000).contains(&many.instances), "{many:?}");
    assert!(many.triangles < many.instances * oni.mesh.indices.len() / 3, "{many:?}");
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_frame_allocates_nothing_as_the_head_turns_and_the_gpu_says_how_long_it_took() {
    let mut picture = Picture::new(&Gpu::headless().unwrap(), [32; 2], 2).unwrap();
    let list = horde(picture.renderer.add_model(&oni(), &[]).unwrap(), 60);
    let mut draw = |frame: u8| picture.draw(&list, &[eye(frame.into()); 2]).unwrap();
    for _ in 0..4 {
        draw(0);
    }
    let allocations = onigokko_allocations::made_in(|| {
        for frame in 1..5 {
            draw(frame);
        }
    });
    assert_eq!(allocations.len(), 0);
    let times = picture.renderer.gpu_times().unwrap();
    assert!(!times.shadow.is_zero() && !times.color.is_zero(), "{times:?}");
}

#[test]
fn no_pose_of_any_clip_is_culled_while_a_vertex_of_it_is_in_view() {
    let mut planner = Planner::default();
    let oni = oni();
    let model = planner.add_model(&oni, &Vec::from_iter(0..oni.clips.len())).unwrap();
    for (clip, phase) in (0..oni.clips.len()).flat_map(|clip| [(clip, 0.3), (clip, 1.0)]) {
        let points = oni.points(Some((clip, oni.clips[clip].seconds * phase)));
        let to = Some(ClipTime { clip, phase });
        for way in [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z] {
            // A very narrow view from the side, of only the point that sticks out farthest.
            let tip = *points.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap();
            let back = vec3(way.y, way.z, way.x);
            let view = View {
                position: tip + back * 5.0,
                rotation: Quat::from_rotation_arc(Vec3::Z, back),
                fov: Fov::symmetric(1e-3, [1, 1]),
            };
            let posture = Posture::Clips { from: to, to, amount: 1.0 };
            planner.plan(
                &list([Instance { posture, ..Instance::new(model, Affine3A::IDENTITY) }]),
                &[view],
                [9; 2],
            );
            assert_eq!(planner.draw_stats().instances, 1, "clip {clip} at {phase}, toward {way}");
        }
    }
}

#[test]
fn a_rough_look_leaves_out_much_of_a_horde_and_nothing_that_the_plan_would_draw() {
    let mut planner = Planner::default();
    let oni = Prepared::new(oni(), &[0]);
    let model = planner.add_prepared(&oni).unwrap();
    let mut random = onigokko_sim::Random::new(1);
    let mut culled = 0;
    for case in 0..5000 {
        let mut point = |reach| Vec3::from([(); 3].map(|()| random.within(reach)));
        let [turn, tilt, gaze] = [3.0, 3.0, 2.0].map(|reach| Quat::from_scaled_axis(point(reach)));
        let fit = Affine3A::from_scale_rotation_translation(1.5 + point(1.0), tilt, point(1.0));
        let place = point(15.0);
        let views = [View { rotation: gaze, ..eye(0.0) }];
        if !Frustums::new(&views).may_be_visible(place, oni.reach(fit)) {
            let instance =
                Instance::new(model, Affine3A::from_rotation_translation(turn, place) * fit);
            planner.plan(&list([Instance { shadow: Shadow::Moving, ..instance }]), &views, [9; 2]);
            assert_eq!(planner.draw_stats().instances, 0, "case {case}");
            culled += 1;
        }
    }
    assert!(culled > 500, "{culled}");
}
