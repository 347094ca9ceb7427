//! Sockets, joints and solids that are fixed to a body that moves.

use onigokko_world::glam::{Quat, Vec3, vec3};

use crate::run::*;

/// It goes 4 m to the right.
const CART: &str = "{ kind = 'block', name = 'cart', pos = [0, 0.02, -0.8], size = [1, 0.98, 1], \
    patrol = { to = [4, 0.02, -0.8], speed = 1, once = true } }";
const TRAVEL: Vec3 = vec3(4.0, 0.0, 0.0);

#[test]
fn an_object_in_a_socket_rides_with_the_cart() {
    let socket = "{ kind = 'group', name = 'holder', attached_to = 'cart', pos = [0.2, 1.2, -0.4], \
        socket = { takes = 'cube', within = 0.6 } }";
    let mut run = Run::new(&[CART, CUBE, socket]);
    run.take(RIGHT, IN_THE_CUBE).grip(RIGHT, false).wait(6.0);
    assert_eq!(run.count("socketed"), 1);
    assert_near(run.pose("cube").pos, vec3(0.2, 1.2, -0.4) + TRAVEL, 0.01);
}

#[test]
fn a_hinge_rides_with_the_cart_and_keeps_its_angle() {
    for locked in [false, true] {
        let lid = format!(
            "{{ kind = 'block', name = 'lid', attached_to = 'cart', pos = [0, 1.01, -0.8], \
            size = [0.5, 0.03, 0.5], hinge = {{ axis = [1, 0, 0], anchor = [0, 0, 0.25], min = 0, \
            max = 90, locked = {locked} }} }}"
        );
        let mut run = Run::new(&[CART, &lid]);
        run.wait(6.0);
        assert_near(run.pose("lid").pos, vec3(0.0, 1.01, -0.8) + TRAVEL, 0.01);
        assert!(run.pose("lid").rot.angle_between(Quat::IDENTITY) < 0.02);
        assert_eq!(run.count("opened"), 0);
    }
}

#[test]
fn a_hand_opens_a_drawer_in_a_loose_chest_as_far_as_its_limit() {
    let chest = "{ kind = 'block', name = 'chest', pos = [0, 0, -0.9], size = [0.8, 1, 0.6], \
        body = 'dynamic', mass = 80 }";
    let drawer = "{ kind = 'block', name = 'drawer', attached_to = 'chest', pos = [0, 0.8, -0.78], \
        size = [0.4, 0.1, 0.4], grab = true, slider = { min = 0, max = 0.25 } }";
    let mut run = Run::new(&[chest, drawer]);
    run.take(RIGHT, vec3(0.0, 0.85, -0.57)).slide(RIGHT, Vec3::Z * 0.3, 0.6).wait(0.3);
    let from_chest = run.pose("drawer").pos - run.pose("chest").pos;
    assert_near(from_chest, vec3(0.0, 0.8, 0.37), 0.01);
    assert_eq!(run.count("opened"), 1);
}

#[test]
fn what_is_attached_to_a_held_object_goes_with_it() {
    for part in ["kind = 'group'", "kind = 'block', size = [0.02, 0.1, 0.02]"] {
        let tip =
            format!("{{ {part}, name = 'tip', attached_to = 'cube', pos = [0.2, 1.1, -0.4] }}");
        let run = Run::holding(&[&tip]);
        assert!(run.pose("cube").pos.y > 1.25);
        assert_near(run.pose("tip").pos, run.pose("cube").transform(Vec3::Y * 0.1), 0.005);
    }
}

#[test]
fn a_carrier_that_is_missing_or_circular_is_refused_at_its_key() {
    let attached = |name: &str, carrier: &str| {
        format!("{{ kind = 'group', name = '{name}', attached_to = '{carrier}' }}")
    };
    let error = parse(&[CART, &attached("a", "carrt")]).err().unwrap();
    assert!(error.contains("it:3:") && error.contains("`cart`"), "{error}");
    let error = parse(&[&attached("a", "b"), &attached("b", "a")]).err().unwrap();
    assert!(error.contains("does not end"), "{error}");
}
