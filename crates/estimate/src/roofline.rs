//! The roofline model: the highest FLOP/s that a device can reach, as a function of a job's arithmetic intensity (FLOP
//! per byte).

use crate::decoding::Decoding;
use crate::{Time, Work};

/// A device's roofline, which its peak compute and its peak memory bandwidth define.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roof {
    /// The peak compute, in FLOP/s.
    pub peak: f64,
    /// The peak memory bandwidth, in bytes per second.
    pub bandwidth: f64,
}

impl Roof {
    /// The ridge point: the intensity, in FLOP per byte, at which a job becomes compute-bound.
    pub fn ridge(self) -> f64 {
        self.peak / self.bandwidth
    }

    /// The attainable FLOP/s at `intensity` FLOP per byte.
    pub fn at(self, intensity: f64) -> f64 {
        self.peak.min(intensity * self.bandwidth)
    }

    /// The time of `work` at the attainable speed, with no launch overhead.
    pub fn time(self, work: Work) -> Time {
        Time { delay: 0.0, arithmetic: work.flop / self.peak, memory: work.bytes / self.bandwidth }
    }

    /// The smallest batch size, up to `most`, at which decoding reaches the ridge point. Each sequence reads its own KV
    /// cache, so with a long context no batch size does, and the result is `None`.
    pub fn batch_at_ridge(self, decoding: &Decoding, most: u32) -> Option<f64> {
        (1..=most).map(f64::from).find(|&batch| Decoding { batch, ..*decoding }.work().intensity() >= self.ridge())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roof_is_the_lower_of_its_two_lines() {
        let roof = Roof { peak: 60e12, bandwidth: 3e12 };
        assert_eq!((roof.ridge(), roof.at(0.5), roof.at(20.0), roof.at(500.0)), (20.0, 1.5e12, 60e12, 60e12));
        let work = Work { flop: 6e12, bytes: 3e12 };
        assert_eq!(work.flop / roof.time(work).seconds(), roof.at(work.intensity()));
    }
}
