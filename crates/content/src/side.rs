//! The two sides of every comparison, the CPU and the GPU, and a pair of values with one for each.

use std::ops::{Index, IndexMut};

/// The CPU or the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// The CPU.
    Cpu,
    /// The GPU.
    Gpu,
}

impl Side {
    /// The CPU, and then the GPU.
    pub const BOTH: [Self; 2] = [Self::Cpu, Self::Gpu];

    /// The side that this one is compared with.
    pub fn other(self) -> Self {
        self.pick(Self::Gpu, Self::Cpu)
    }

    /// The value for this side.
    pub fn pick<T>(self, cpu: T, gpu: T) -> T {
        match self {
            Self::Cpu => cpu,
            Self::Gpu => gpu,
        }
    }
}

/// One value for the CPU and one for the GPU. A [`Side`] indexes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerSide<T> {
    /// The CPU's value.
    pub cpu: T,
    /// The GPU's value.
    pub gpu: T,
}

impl<T> PerSide<T> {
    /// Computes the value for each side.
    pub fn from_fn(mut value: impl FnMut(Side) -> T) -> Self {
        Self { cpu: value(Side::Cpu), gpu: value(Side::Gpu) }
    }

    /// Converts both values.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> PerSide<U> {
        PerSide { cpu: convert(self.cpu), gpu: convert(self.gpu) }
    }

    /// Borrows both values.
    pub fn each_ref(&self) -> PerSide<&T> {
        PerSide { cpu: &self.cpu, gpu: &self.gpu }
    }

    /// The CPU's value, and then the GPU's.
    pub fn into_array(self) -> [T; 2] {
        [self.cpu, self.gpu]
    }
}

impl<T> From<[T; 2]> for PerSide<T> {
    fn from([cpu, gpu]: [T; 2]) -> Self {
        Self { cpu, gpu }
    }
}

impl<T> Index<Side> for PerSide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        side.pick(&self.cpu, &self.gpu)
    }
}

impl<T> IndexMut<Side> for PerSide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        side.pick(&mut self.cpu, &mut self.gpu)
    }
}
