//! A pair of values, one for each class of a yes-or-no prediction.

use std::ops::{Add, Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One value for each class. Index it with a label, where `true` is the positive class.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct ByClass<T> {
    pub negative: T,
    pub positive: T,
}

impl<T: Copy> ByClass<T> {
    pub fn both(value: T) -> Self {
        Self {
            negative: value,
            positive: value,
        }
    }

    pub fn map<U>(self, convert: impl Fn(T) -> U) -> ByClass<U> {
        ByClass {
            negative: convert(self.negative),
            positive: convert(self.positive),
        }
    }

    pub fn total(self) -> T
    where
        T: Add<Output = T>,
    {
        self.negative + self.positive
    }
}

impl<T> Index<bool> for ByClass<T> {
    type Output = T;

    fn index(&self, is_positive: bool) -> &T {
        if is_positive {
            &self.positive
        } else {
            &self.negative
        }
    }
}

impl<T> IndexMut<bool> for ByClass<T> {
    fn index_mut(&mut self, is_positive: bool) -> &mut T {
        if is_positive {
            &mut self.positive
        } else {
            &mut self.negative
        }
    }
}
