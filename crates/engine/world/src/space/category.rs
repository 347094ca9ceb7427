//! Categories of bodies, and masks over them.

use serde::{Deserialize, Serialize};

/// What a body counts as in masks: its collision layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Category(u8);

impl Category {
    /// Floors, and all else that is walked on.
    pub const BLOCK: Self = Self(0);
    /// Scenery that stands in the way.
    pub const WALL: Self = Self(1);
    /// It blocks by its outline, and only what asks to be blocked by it.
    pub const WATER: Self = Self(2);
    /// Scenery with words on it.
    pub const SIGN: Self = Self(3);
    /// The player's body.
    pub const PLAYER: Self = Self(4);
    /// Scenery that is there to be hit.
    pub const TARGET: Self = Self(5);

    /// One of a game's own, for [`Registry::category`](crate::Registry::category).
    ///
    /// # Panics
    /// If `number` is over 22. In a `const`, that is a compile error.
    pub const fn custom(number: u8) -> Self {
        assert!(number <= 22, "a game's categories are numbered from 0 to 22");
        Self(8 + number)
    }
}

/// What blocks the engine's own movers, where a scene does not say. A game adds its categories.
#[derive(Debug, Clone, Copy)]
pub struct DefaultMasks {
    /// What stops whatever is on foot.
    pub on_foot: Mask,
    /// What stops a dynamic body.
    pub dynamic: Mask,
    /// What stops a teleport's arc, besides all that stops the player.
    pub teleport: Mask,
}

/// A set of categories.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Mask(pub(crate) u32);

impl Mask {
    /// No category.
    pub const NONE: Self = Self(0);
    /// Every category. The last bit is kept for queries.
    pub const ALL: Self = Self(u32::MAX >> 1);
    pub(crate) const BUILT_IN: Self = Self(0xff);
    /// What stops nearly everything.
    pub const SCENERY: Self =
        Self::NONE.with(&[Category::BLOCK, Category::WALL, Category::SIGN, Category::TARGET]);

    /// The same, and `categories` too.
    #[must_use]
    pub const fn with(self, categories: &[Category]) -> Self {
        match categories {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << first.0).with(rest),
        }
    }

    /// The same, less `categories`.
    #[must_use]
    pub const fn without(self, categories: &[Category]) -> Self {
        Self(self.0 & !Self::NONE.with(categories).0)
    }

    /// Those that are in either.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those that are in both.
    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether `category` is in it.
    pub const fn has(self, category: Category) -> bool {
        self.0 & 1 << category.0 != 0
    }
}
