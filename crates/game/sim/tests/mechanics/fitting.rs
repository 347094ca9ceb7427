//! How a model is scaled, turned and stood on its entity.

use glam::{Vec3, vec3};
use onigokko_sim::scene::{FittedModel, Measurements, ModelRequest};
use onigokko_sim::{Onigokko, Registry, Scene};

/// The body's size and the fitted model. A file is a van in centimetres that lies along X, away
/// from its origin; a built-in model is a cube of 2 m.
fn fit(keys: &str) -> (Vec3, FittedModel) {
    let mut measure = |request: ModelRequest<'_>| {
        Ok(request.model.map(|name| match name {
            "van" => Measurements {
                geometry: None,
                name: name.into(),
                bounds: [vec3(100.0, 10.0, -100.0), vec3(500.0, 160.0, 100.0)],
            },
            _ => Measurements {
                geometry: None,
                name: format!("built-in {name}"),
                bounds: [Vec3::NEG_ONE, Vec3::ONE],
            },
        }))
    };
    let text = format!("entity = [{{ {keys} }}]");
    let entity =
        Scene::parse_with("it", text.as_bytes(), &mut measure, &Registry::of::<Onigokko>())
            .unwrap()
            .prefabs
            .remove(1);
    (entity.size, entity.look.model.unwrap())
}

#[track_caller]
fn check(keys: &str, size: [f32; 3], scale: f32, base: [f32; 3]) {
    let (body, model) = fit(keys);
    let agrees = body.abs_diff_eq(size.into(), 1e-4) && model.base.abs_diff_eq(base.into(), 1e-2);
    assert!(agrees && (model.scale / scale - 1.0).abs() < 1e-4, "{body} {model:?}");
}

#[test]
fn a_model_in_any_units_is_scaled_to_its_kind_and_stood_on_the_ground() {
    check("kind = 'oni', model = 'van'", [1.0, 1.5, 1.0], 0.01, [300.0, 10.0, 0.0]);
    check("kind = 'block', model = 'van'", [1.0, 0.375, 0.5], 0.0025, [300.0, 10.0, 0.0]);
    check("kind = 'lantern', model = 'van'", [0.5, 1.5, 0.5], 0.005, [300.0, 10.0, 0.0]);
    check("kind = 'lantern', model = 'van', fit = 'none'", [0.5, 1.5, 0.5], 1.0, [0.0; 3]);
    check("kind = 'lantern', model = 'pine'", [0.5, 1.5, 0.5], 1.0, [0.0; 3]);
}

#[test]
fn a_car_that_lies_sideways_is_turned_unless_the_scene_says_otherwise() {
    check("kind = 'car', model = 'van'", [0.15, 0.1125, 0.3], 0.00075, [0.0, 10.0, 300.0]);
    check(
        "kind = 'car', model = 'van', model_yaw = 90",
        [0.15, 0.1125, 0.3],
        0.00075,
        [0.0, 10.0, -300.0],
    );
    check(
        "kind = 'car', model = 'van', model_yaw = 0",
        [0.6, 0.225, 0.3],
        0.0015,
        [300.0, 10.0, 0.0],
    );
}

#[test]
fn an_offset_and_a_stride_are_in_metres_and_grow_with_scale() {
    let keys =
        "kind = 'oni', model = 'van', model_offset = [0.1, 0.2, 0.3], stride = 0.8, scale = 2";
    check(keys, [2.0, 3.0, 2.0], 0.02, [310.0, -10.0, 30.0]);
    assert!((fit(keys).1.stride.unwrap() - 80.0).abs() < 1e-3);
}
