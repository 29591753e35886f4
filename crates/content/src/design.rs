//! What is inside a chip: the optional `design` of a device in `hardware.json`.

use serde::Deserialize;

use crate::check::Checker;
use crate::{ContentError, Fact};

/// What is inside a chip. A device without one is left out of the floor plans.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Design {
    /// A CPU's cores, or a GPU's multiprocessors.
    pub units: Fact,
    /// The f32 lanes of one unit.
    pub lanes: Fact,
    /// The clock at which its f32 peak is rated, in GHz.
    pub clock_ghz: Fact,
    /// The clock of a core that works alone, if that is higher.
    pub lone_clock_ghz: Option<Fact>,
    /// The cache that all units share, in MB.
    pub cache_mb: Option<Fact>,
    /// Its dense 16-bit peak, in TFLOP/s.
    pub half_tflops: Option<Fact>,
    /// The tensor cores or other matrix units of one unit.
    pub matrix_units: Option<Fact>,
    /// Its memory, in GiB.
    pub memory_gb: Fact,
    /// The kind of that memory, such as `HBM3`.
    pub memory: String,
    /// The most power that it is rated to draw, in watts.
    pub power_w: Fact,
    /// The CPU on the same chip, for a device of the kind `soc`.
    pub cpu: Option<SocCpu>,
}

/// The CPU of a chip that also holds a GPU.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct SocCpu {
    /// Its large cores.
    pub performance_cores: Fact,
    /// Its small cores.
    pub efficiency_cores: Fact,
    /// The f32 lanes of a large core.
    pub lanes: Fact,
    /// The f32 lanes of a small core.
    pub efficiency_lanes: Fact,
    /// The clock of the large cores when all are busy, in GHz.
    pub clock_ghz: Fact,
    /// The clock of a large core that works alone.
    pub lone_clock_ghz: Fact,
    /// The clock of the small cores.
    pub efficiency_clock_ghz: Fact,
    /// The cache that the large cores share, in MB.
    pub cache_mb: Fact,
    /// The f32 peak of the large cores, in TFLOP/s.
    pub fp32_tflops: Fact,
}

/// The most units, and the most lanes in one, that a floor plan can draw.
const MOST: f64 = 1024.0;

impl Design {
    pub(crate) fn check(&self, checker: &Checker, place: &str) -> Result<(), ContentError> {
        let mut counts = vec![("units", &self.units), ("lanes", &self.lanes)];
        counts.extend(self.matrix_units.iter().map(|fact| ("matrix_units", fact)));
        let mut others =
            vec![("clock_ghz", &self.clock_ghz), ("memory_gb", &self.memory_gb), ("power_w", &self.power_w)];
        let optional = [
            ("lone_clock_ghz", &self.lone_clock_ghz),
            ("cache_mb", &self.cache_mb),
            ("half_tflops", &self.half_tflops),
        ];
        others.extend(optional.into_iter().filter_map(|(name, fact)| Some((name, fact.as_ref()?))));
        if let Some(cpu) = &self.cpu {
            counts.extend([
                ("cpu.performance_cores", &cpu.performance_cores),
                ("cpu.efficiency_cores", &cpu.efficiency_cores),
                ("cpu.lanes", &cpu.lanes),
                ("cpu.efficiency_lanes", &cpu.efficiency_lanes),
            ]);
            others.extend([
                ("cpu.clock_ghz", &cpu.clock_ghz),
                ("cpu.lone_clock_ghz", &cpu.lone_clock_ghz),
                ("cpu.efficiency_clock_ghz", &cpu.efficiency_clock_ghz),
                ("cpu.cache_mb", &cpu.cache_mb),
                ("cpu.fp32_tflops", &cpu.fp32_tflops),
            ]);
        }
        for (name, fact) in &counts {
            let whole = fact.value.fract() == 0.0 && (1.0..=MOST).contains(&fact.value);
            checker.require(whole, &format!("{place}.{name}"), "the value must be a whole number from 1 to 1,024")?;
        }
        counts.into_iter().chain(others).try_for_each(|(name, fact)| checker.fact(&format!("{place}.{name}"), fact))
    }
}
