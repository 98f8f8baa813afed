//! Upper bounds on the size of values, from which a condition's cost follows.

use serde_json::Value;

/// Text weighs one for every so many bytes.
const BYTES_PER_WEIGHT: usize = 64;

/// The most that a value can be. An operation takes about as many steps as its operands weigh.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub weight: u64,
    /// How many elements it has.
    pub items: u64,
    /// The weight of its heaviest element.
    pub element: u64,
}

impl Size {
    pub const EMPTY: Self = Self::scalar(0);
    pub const SMALL: Self = Self::scalar(1);

    pub const fn scalar(weight: u64) -> Self {
        Self { weight, items: 0, element: 0 }
    }

    pub fn text(bytes: usize) -> Self {
        Self::scalar(bytes.div_ceil(BYTES_PER_WEIGHT).max(1) as u64)
    }

    pub const fn list(items: u64, element: u64) -> Self {
        Self { weight: items.saturating_mul(element).saturating_add(1), items, element }
    }

    /// The size that `value` really has.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::text(text.len()),
            Value::Array(items) => items.iter().map(Self::of).fold(Self::SMALL, Self::holding),
            Value::Object(entries) => {
                let sizes = entries.iter().map(|(key, value)| Self::text(key.len()).joined(Self::of(value)));
                sizes.fold(Self::SMALL, Self::holding)
            }
            _ => Self::SMALL,
        }
    }

    /// Any one of its elements. Each part of that weighs at least one, which bounds their number.
    pub fn any_element(self) -> Self {
        Self { weight: self.element, items: self.element, element: self.element }
    }

    /// With `other` as one more element.
    pub fn holding(self, other: Self) -> Self {
        self.joined(Self { weight: other.weight, items: 1, element: other.weight })
    }

    /// With the elements or text of `other` appended.
    pub fn joined(self, other: Self) -> Self {
        Self {
            weight: self.weight.saturating_add(other.weight),
            items: self.items.saturating_add(other.items),
            element: self.element.max(other.element),
        }
    }

    pub fn fits(self, bound: Self) -> bool {
        self.weight <= bound.weight && self.items <= bound.items && self.element <= bound.element
    }
}
