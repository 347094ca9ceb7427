//! Tests the data that is derived from the built-in models, such as wheels and levels of detail.

use glam::Vec3;
use onigokko_assets::MODELS;
use onigokko_model::{Facing, Lod, Lods, Model, Purpose, Rig, Role, Roles, Wheels, bounds};

fn built_in(name: &str) -> Model {
    onigokko_model::load(MODELS.get(name).unwrap(), &mut |_| unreachable!()).unwrap()
}

#[test]
fn every_built_in_model_loads_whole() {
    for name in MODELS.names() {
        assert_eq!(built_in(name).warnings, [""; 0], "{name}");
    }
}

#[test]
fn the_built_in_oni_has_its_own_clips_and_its_stride_is_measured_from_its_feet() {
    let mut model = built_in("oni");
    let stance = model.settle(&Roles::default());
    assert_eq!((stance.facing, stance.clip), (Facing::PlusZ, None));
    let (rig, _) = Rig::new(&model, &Purpose::Character.into());
    for role in [Role::Idle, Role::Walk, Role::Stagger, Role::Fall] {
        assert_eq!(
            model.clips[rig.clip_for(role).unwrap().source.unwrap()].name,
            Roles::default().name(role)
        );
    }
    let speed = rig.stride.unwrap() / rig.clip_for(Role::Walk).unwrap().seconds;
    assert!((speed - 0.5).abs() < 0.01, "{speed}");
    assert!(Wheels::find(&model).is_none());
}

#[test]
fn the_game_supplies_its_own_hands() {
    for name in ["hand_left", "hand_right"] {
        assert_eq!(built_in(name).clips[0].name, "grip");
    }
}

#[test]
fn the_car_has_four_wheels_of_which_two_steer() {
    let wheels = Wheels::find(&built_in("car")).unwrap();
    assert_eq!(
        (wheels.all().len(), wheels.all().iter().filter(|wheel| wheel.steers).count()),
        (4, 2)
    );
}

#[test]
fn the_targets_rings_stay_round_and_keep_their_colors() {
    let model = built_in("target");
    let Lods { indices, levels } = Lods::new(&model);
    let points = model.points(None);
    let nearest_the_centre = |&a: &usize, &b: &usize| {
        let distance = |vertex: usize| points[vertex].distance(Vec3::new(0.0, 1.05, 0.035));
        distance(a).total_cmp(&distance(b))
    };
    let gold = model.mesh.vertices[(0..points.len()).min_by(nearest_the_centre).unwrap()].color;
    let gold_area = |level: &Lod| {
        let corners = &indices[level.indices.start as usize..level.indices.end as usize];
        let triangles =
            corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|at| at as usize));
        let golden = triangles
            .filter(|triangle| triangle.iter().all(|&at| model.mesh.vertices[at].color == gold));
        golden
            .map(|[a, b, c]| (points[b] - points[a]).cross(points[c] - points[a]).length() / 2.0)
            .sum::<f32>()
    };
    // The centre's radius is 6 cm, and its rim may stray as far as anything else.
    let finer: Vec<_> = levels.iter().filter(|level| level.error < 0.02).collect();
    assert!(finer.len() > 1);
    for level in finer {
        let radius = (gold_area(level) / std::f32::consts::PI).sqrt();
        assert!((radius - 0.06).abs() <= level.error + 0.001, "{radius} at {level:?}");
    }
}

#[test]
fn an_oni_gets_ever_fewer_triangles_and_keeps_its_outline() {
    let model = built_in("oni");
    let Lods { indices, levels } = Lods::new(&model);
    let points = model.points(None);
    let [whole, .., coarsest] = &levels[..] else { panic!("one level") };
    assert!(coarsest.indices.len() * 8 < whole.indices.len(), "{levels:?}");
    assert!(levels.is_sorted_by(|a, b| a.error < b.error));
    for level in &levels {
        let corners = level.indices.clone().map(|at| points[indices[at as usize] as usize]);
        for (corner, true_corner) in bounds(corners).into_iter().zip(model.bounds()) {
            assert!(corner.abs_diff_eq(true_corner, 3.0 * level.error), "{level:?}");
        }
    }
}
