//! The measurements and materials that the game places things by.

use glam::{Vec3, vec3};

use crate::reading::{bounds, open, primitives, vertices};

#[test]
fn each_wheel_turns_about_its_hub_and_touches_the_ground() {
    let car = open("car");
    for (name, side, end) in [
        ("wheel_front_left", 1.0, 1.0),
        ("wheel_front_right", -1.0, 1.0),
        ("wheel_rear_left", 1.0, -1.0),
        ("wheel_rear_right", -1.0, -1.0),
    ] {
        let wheel = car.nodes().find(|node| node.name() == Some(name)).expect(name);
        let [x, radius, z] = wheel.transform().decomposed().0;
        assert_eq!((x.signum(), z.signum()), (side, end), "{name}");
        let bounds = wheel.mesh().unwrap().primitives().next().unwrap().bounding_box();
        for extent in [-bounds.min[1], bounds.max[1], -bounds.min[2], bounds.max[2]] {
            assert!((extent - radius).abs() < 1e-4, "{name}");
        }
    }
}

#[test]
fn props_fill_their_boxes() {
    for (name, centre, size) in [
        ("shield", Vec3::ZERO, vec3(0.85, 1.0, 0.15)),
        ("table", Vec3::Y * 0.45, vec3(3.0, 0.9, 2.0)),
        ("pond", Vec3::Y * 0.02, vec3(0.5, 0.04, 0.5)),
        ("offering_box", Vec3::Y * 0.325, vec3(1.0, 0.65, 0.6)),
        ("mask", Vec3::ZERO, vec3(0.28, 0.25, 0.11)),
    ] {
        let model = open(name);
        let (min, max) = bounds(&vertices(&model, primitives(&model)));
        assert!(min.midpoint(max).abs_diff_eq(centre, 0.015), "{name}: {min} to {max}");
        assert!((max - min).abs_diff_eq(size, 0.015), "{name}: {min} to {max}");
    }
}

#[test]
fn the_top_of_the_table_is_flat_enough_to_drive_on() {
    let table = open("table");
    let top = vertices(&table, primitives(&table)).into_iter().filter(|point| point.y > 0.86);
    let (min, max) = bounds(&Vec::from_iter(top));
    assert!(min.y > 0.89 && max.y < 0.903, "{min} to {max}");
}

#[test]
fn the_board_has_a_dark_face_with_nothing_in_front_of_it() {
    let board = open("board");
    let face = primitives(&board).find(|it| it.material().name() == Some("face")).unwrap();
    assert!(
        face.material().pbr_metallic_roughness().base_color_factor()[..3]
            .iter()
            .all(|&it| it < 0.02)
    );
    let (min, max) = bounds(&vertices(&board, [face].into_iter()));
    assert!(
        min.abs_diff_eq(vec3(-1.2, 1.3, 0.05), 1e-4) && max.abs_diff_eq(vec3(1.2, 2.5, 0.05), 1e-4)
    );
    for point in vertices(&board, primitives(&board)) {
        assert!(
            !(point.cmpgt(min + 1e-3).all() && point.truncate().cmplt(max.truncate() - 1e-3).all()),
            "{point}"
        );
    }
}

#[test]
fn a_lantern_is_dark_but_for_what_it_emits() {
    let lantern = open("lantern");
    assert!(lantern.materials().all(|material| !material.unlit()));
    let fires = Vec::from_iter(lantern.materials().filter(|it| it.emissive_factor() != [0.0; 3]));
    assert!(!fires.is_empty());
    for fire in fires {
        assert!(fire.pbr_metallic_roughness().base_color_factor()[..3].iter().all(|&it| it < 0.03));
    }
}
