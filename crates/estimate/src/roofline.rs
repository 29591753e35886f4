//! The roofline: the most FLOP a second that a device can reach, by a job's FLOP for each byte.

use crate::decoding::Decoding;
use crate::{Time, Work};

/// A device's two limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roof {
    /// FLOP a second.
    pub peak: f64,
    /// Bytes a second.
    pub bandwidth: f64,
}

impl Roof {
    /// The intensity from which on arithmetic is the limit.
    pub fn ridge(self) -> f64 {
        self.peak / self.bandwidth
    }

    /// Its height at an intensity.
    pub fn at(self, intensity: f64) -> f64 {
        self.peak.min(intensity * self.bandwidth)
    }

    /// The time of `work` that runs right on it.
    pub fn time(self, work: Work) -> Time {
        Time { delay: 0.0, arithmetic: work.flop / self.peak, memory: work.bytes / self.bandwidth }
    }

    /// The smallest batch, up to `most`, at which decoding reaches the ridge. Each reader brings a cache
    /// of their own, so with a long context none does.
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
