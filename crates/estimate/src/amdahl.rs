//! A toy model of Amdahl's law on a chip whose fixed area is divided into equal cores.
//!
//! A core's speed is the square root of its area, so a core four times as large is only twice as fast. The serial
//! fraction of a job runs on one core, and the rest runs on all cores.

/// The most cores that the area can be cut into.
pub const MOST_CORES: u32 = 4096;

/// A partly serial job, and the number of cores that run it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    /// The fraction of the job that cannot be parallelised, from 0 to 1.
    pub serial: f64,
    /// How many cores the area is cut into.
    pub cores: f64,
}

impl Split {
    /// The speed of one core, relative to a single core that takes the chip's whole area.
    pub fn core_speed(self) -> f64 {
        1.0 / self.cores.sqrt()
    }

    /// The speed of the whole chip on the job, on the same scale as [`Self::core_speed`].
    pub fn speed(self) -> f64 {
        self.core_speed() / (self.serial + (1.0 - self.serial) / self.cores)
    }

    /// Amdahl's limit: the speed with infinitely many cores of this size.
    pub fn ceiling(self) -> f64 {
        self.core_speed() / self.serial
    }

    /// The fraction of the run time in which one core works and the others wait.
    pub fn serial_time(self) -> f64 {
        self.speed() / self.ceiling()
    }

    /// Returns the same job with the power-of-two core count that runs it fastest.
    pub fn best(self) -> Self {
        let splits = (0..=MOST_CORES.ilog2()).rev().map(|power| Self { cores: f64::from(1_u32 << power), ..self });
        splits.max_by(|a, b| a.speed().total_cmp(&b.speed())).unwrap_or(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_serial_share_chooses_the_chip() {
        let best = [0.5, 0.05, 0.0002].map(|serial| Split { serial, cores: 1.0 }.best());
        assert_eq!(best.map(|split| split.cores), [1.0, 16.0, 4096.0]);
        assert_eq!(best.map(|split| (10.0 * split.speed()).round() / 10.0), [1.0, 2.3, 35.2]);
    }

    #[test]
    fn no_number_of_cores_passes_the_ceiling() {
        let split = |cores| Split { serial: 0.05, cores };
        assert!((1..=4096).map(f64::from).all(|cores| split(cores).speed() < split(cores).ceiling()));
        assert!((split(4096.0).speed() / split(4096.0).core_speed() - 19.9).abs() < 0.01);
    }
}
