//! Categories of bodies, and masks over them.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Category {
    Block,
    Wall,
    Water,
    Sign,
    Player,
    Car,
    Oni,
    Spirit,
    Wanderer,
    Target,
}

impl Category {
    pub const NAMED: [(&str, Self); 10] = [
        ("block", Self::Block),
        ("wall", Self::Wall),
        ("water", Self::Water),
        ("sign", Self::Sign),
        ("player", Self::Player),
        ("car", Self::Car),
        ("oni", Self::Oni),
        ("spirit", Self::Spirit),
        ("wanderer", Self::Wanderer),
        ("target", Self::Target),
    ];
}

/// A set of categories.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Mask(pub(crate) u32);

impl Mask {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << Category::NAMED.len()) - 1);
    /// What stops nearly everything.
    pub const SCENERY: Self =
        Self::NONE.with(&[Category::Block, Category::Wall, Category::Sign, Category::Target]);

    #[must_use]
    pub const fn with(self, categories: &[Category]) -> Self {
        match categories {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first as u32).with(rest),
        }
    }

    #[must_use]
    pub const fn without(self, categories: &[Category]) -> Self {
        Self(self.0 & !Self::NONE.with(categories).0)
    }

    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn has(self, category: Category) -> bool {
        self.0 & 1 << category as u32 != 0
    }
}
