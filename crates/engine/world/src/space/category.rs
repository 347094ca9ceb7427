//! Collision layers, which are called categories, and masks of them.

use serde::{Deserialize, Serialize};

/// A body's collision layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Category(u8);

impl Category {
    /// Floors, and any other scenery that is walked on.
    pub const BLOCK: Self = Self(0);
    /// Scenery that stands in the way.
    pub const WALL: Self = Self(1);
    /// Water. It acts as a low wall along its outline, but only for bodies whose mask includes it.
    pub const WATER: Self = Self(2);
    /// Scenery with words on it.
    pub const SIGN: Self = Self(3);
    /// The player's body.
    pub const PLAYER: Self = Self(4);
    /// Scenery that is there to be hit.
    pub const TARGET: Self = Self(5);

    /// The bit of a game's first category. The lower bits are reserved for the engine.
    const FIRST_CUSTOM: u8 = 8;

    /// A category that a game defines. Register it with
    /// [`Registry::category`](crate::Registry::category).
    ///
    /// # Panics
    /// If `number` is over 22. In a `const`, that is a compile error.
    pub const fn custom(number: u8) -> Self {
        assert!(number <= 22, "a game's categories are numbered from 0 to 22");
        Self(Self::FIRST_CUSTOM + number)
    }
}

/// The masks that the engine uses when a scene does not give one. A game adds its own categories to
/// them.
#[derive(Debug, Clone, Copy)]
pub struct DefaultMasks {
    /// The categories that stop a walking character.
    pub on_foot: Mask,
    /// The categories that stop a dynamic body.
    pub dynamic: Mask,
    /// The categories that stop a teleport's arc, in addition to those that stop the player.
    pub teleport: Mask,
}

/// A set of categories.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Mask(pub(crate) u32);

impl Mask {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Every category. The top bit is left out, because it is the flag of [`Self::past_held`].
    pub const ALL: Self = Self(u32::MAX >> 1);
    /// The flag that [`Self::past_held`] sets.
    const PAST_HELD_BIT: u32 = 1 << 31;
    /// The categories that are reserved for the engine.
    pub(crate) const BUILT_IN: Self = Self(0xff);
    /// The categories of solid scenery, which stop nearly everything.
    pub const SCENERY: Self =
        Self::NONE.with(&[Category::BLOCK, Category::WALL, Category::SIGN, Category::TARGET]);

    /// Returns this mask with `categories` added.
    #[must_use]
    pub const fn with(self, categories: &[Category]) -> Self {
        // A `const fn` cannot use a `for` loop, so this recurses.
        match categories {
            [] => self,
            [first, rest @ ..] => Self(self.0 | (1 << first.0)).with(rest),
        }
    }

    /// Returns this mask with `categories` removed.
    #[must_use]
    pub const fn without(self, categories: &[Category]) -> Self {
        Self(self.0 & !Self::NONE.with(categories).0)
    }

    /// Returns this mask for one of the player's own queries, which passes through whatever the
    /// player holds. A held object stops every other query.
    #[must_use]
    pub const fn past_held(self) -> Self {
        Self(self.0 | Self::PAST_HELD_BIT)
    }

    /// Whether the mask has been marked by [`Self::past_held`].
    pub(crate) const fn is_past_held(self) -> bool {
        self.0 & Self::PAST_HELD_BIT != 0
    }

    /// The categories that are in either mask.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The categories that are in both masks.
    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Whether the two masks have a category in common.
    pub(crate) const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether the mask contains `category`.
    pub const fn has(self, category: Category) -> bool {
        self.0 & (1 << category.0) != 0
    }
}
