//! Meshopt's filters, which pack normals, rotations, numbers and colours more tightly.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::load::{Result, fail};

#[derive(Deserialize, Default, Clone, Copy, Debug)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// The crate has these too, but reads a quaternion's signed parts as unsigned.
pub(super) fn unfilter(filter: Filter, stride: usize, bytes: &mut [u8]) -> Result<()> {
    fn shorts(bytes: &mut [u8], change: impl Fn([i16; 4]) -> [i16; 4]) {
        for element in bytes.as_chunks_mut::<2>().0.as_chunks_mut::<4>().0 {
            *element = change(element.map(i16::from_le_bytes)).map(i16::to_le_bytes);
        }
    }
    let words = bytes.as_chunks_mut::<4>().0.iter_mut();
    match (filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => words.for_each(|word| {
            *word = unfold(word.map(|part| (part as i8).into()), 127.0).map(|part| part as u8);
        }),
        (Filter::Octahedral, 8) => shorts(bytes, |parts| unfold(parts, 32767.0)),
        (Filter::Quaternion, 8) => shorts(bytes, complete_quaternion),
        (Filter::Exponential, _) => words.for_each(|word| {
            let bits = i32::from_le_bytes(*word);
            *word = ((bits << 8 >> 8) as f32 * 2_f32.powi(bits >> 24)).to_le_bytes();
        }),
        (Filter::Color, 4) => words.for_each(|word| {
            let [luma, orange, green, alpha] = *word;
            let chroma = [orange, green].map(|part| (part as i8).into());
            *word = to_rgba(luma.into(), chroma, alpha.into(), 255.0).map(|part| part as u8);
        }),
        (Filter::Color, 8) => shorts(bytes, |[luma, orange, green, alpha]| {
            to_rgba(luma as u16, [orange, green], alpha as u16, 65535.0).map(|part| part as i16)
        }),
        _ => return fail(format!("the {filter:?} filter cannot have a stride of {stride}")),
    }
    Ok(())
}

/// From a place on an octahedron, whose third number stands for 1, to a vector of length `full`.
fn unfold([x, y, one, w]: [i16; 4], full: f32) -> [i16; 4] {
    let flat = Vec2::new(x.into(), y.into());
    let z = f32::from(one) - flat.abs().element_sum();
    let vector = (flat + flat.signum() * z.min(0.0)).extend(z).normalize_or_zero() * full;
    let [x, y, z] = vector.round().to_array().map(|part| part as i16);
    [x, y, z, w]
}

/// From the three lesser parts. The fourth number holds their scale, and which part is left out.
fn complete_quaternion([a, b, c, code]: [i16; 4]) -> [i16; 4] {
    let lesser = Vec3::new(a.into(), b.into(), c.into()) / f32::from(code | 3) / 2_f32.sqrt();
    let mut parts = [(1.0 - lesser.length_squared()).max(0.0).sqrt(), lesser.x, lesser.y, lesser.z];
    parts.rotate_right((code & 3) as usize);
    parts.map(|part| (part * 32767.0).round() as i16)
}

/// From YCoCg. The highest bit that is set in `alpha` is not part of it, but gives the scale of all.
fn to_rgba(luma: u16, chroma: [i16; 2], alpha: u16, full: f32) -> [u16; 4] {
    let scale = u16::MAX >> (alpha | 1).leading_zeros();
    let (luma, [orange, green]) = (f32::from(luma), chroma.map(f32::from));
    let alpha = f32::from(alpha << 1 & scale | alpha & 1);
    [luma + orange - green, luma + green, luma - orange - green, alpha]
        .map(|part| (part * full / f32::from(scale)).round().min(full) as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_keep_signs() {
        assert_eq!(unfold([-127, 0, 127, 5], 127.0), [-127, 0, 0, 5]);
        assert_eq!(unfold([127, -127, 127, 0], 127.0), [0, 0, -127, 0]);
        assert_eq!(complete_quaternion([-2047, 0, 0, 2047]), [-23170, 0, 0, 23170]);
        assert_eq!(complete_quaternion([0, 0, 0, 2044 + 1]), [0, 32767, 0, 0]);
        assert_eq!(to_rgba(16, [-32, -16], 0x7f, 255.0), [0, 0, 129, 255]);
        let mut word = [0xfd, 0xff, 0xff, 0xff];
        unfilter(Filter::Exponential, 4, &mut word).unwrap();
        assert_eq!(f32::from_le_bytes(word), -1.5);
    }
}
