//! Chooses the OpenXR reference space that serves as the play space.

use openxr::{self as xr, ReferenceSpaceType as Type};

use crate::Result;

/// How many metres the floor is assumed to be below the head's starting position, when the runtime
/// does not know.
const ASSUMED_EYE_HEIGHT: f32 = 1.6;

/// Creates a space with its origin on the floor. It prefers `LOCAL_FLOOR`, then `STAGE`, and then
/// `LOCAL` lowered by [`ASSUMED_EYE_HEIGHT`].
pub(crate) fn create(session: &xr::Session<xr::Vulkan>) -> Result<(xr::Space, Type)> {
    let (kind, origin) = choose(&session.enumerate_reference_spaces()?);
    Ok((session.create_reference_space(kind, origin)?, kind))
}

/// Returns the preferred type of space among those offered, and the pose of the floor within it.
fn choose(offered: &[Type]) -> (Type, xr::Posef) {
    let lowered = xr::Posef {
        position: xr::Vector3f { x: 0.0, y: -ASSUMED_EYE_HEIGHT, z: 0.0 },
        ..xr::Posef::IDENTITY
    };
    let on_the_floor =
        [Type::LOCAL_FLOOR, Type::STAGE].into_iter().find(|kind| offered.contains(kind));
    on_the_floor.map_or((Type::LOCAL, lowered), |kind| (kind, xr::Posef::IDENTITY))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_missing_space_falls_back_to_the_next() {
        let chosen = |offered| {
            let (kind, origin) = choose(offered);
            (kind, origin.position.y)
        };
        assert_eq!(
            chosen(&[Type::LOCAL, Type::STAGE, Type::LOCAL_FLOOR]),
            (Type::LOCAL_FLOOR, 0.0)
        );
        assert_eq!(chosen(&[Type::LOCAL, Type::STAGE]), (Type::STAGE, 0.0));
        assert_eq!(chosen(&[Type::VIEW, Type::LOCAL]), (Type::LOCAL, -1.6));
    }
}
