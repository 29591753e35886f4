//! The parts of a floor plan that the reader can point at, and the description of each.

use content::{Kind, PerSide, Rich};
use estimate::Chip;
use formats::human;

use super::chips::Pair;
use super::text;
use crate::ui::fact;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Cpu,
    Control,
    OwnCache,
    Lanes,
    Efficiency,
    CpuCache,
    CpuMemory,
    Gpu,
    Multiprocessor,
    GpuCache,
    GpuMemory,
}

impl Part {
    /// Every part with its link value, in the order in which the arrow keys visit them.
    pub const ALL: [(Self, &str); 11] = [
        (Self::Cpu, "cpu"),
        (Self::Control, "control"),
        (Self::OwnCache, "core-cache"),
        (Self::Lanes, "arithmetic"),
        (Self::Efficiency, "efficiency"),
        (Self::CpuCache, "cpu-cache"),
        (Self::CpuMemory, "cpu-memory"),
        (Self::Gpu, "gpu"),
        (Self::Multiprocessor, "multiprocessor"),
        (Self::GpuCache, "gpu-cache"),
        (Self::GpuMemory, "gpu-memory"),
    ];

    /// Describes the part's purpose and specifications. Returns `None` if the chip has no such part.
    pub fn describe(self, PerSide { cpu, gpu }: Pair) -> Option<Rich> {
        let Chip { main, design, device, fp32_tflops, cache_mb, .. } =
            if (self as u8) < Self::Gpu as u8 { cpu } else { gpu };
        let (units, lanes, clock) = (fact(main.units, ""), fact(main.lanes, ""), fact(main.clock_ghz, "GHz"));
        let (peak, power) = (fact(fp32_tflops, "TFLOP/s"), fact(&design.power_w, "W"));
        let (size, bandwidth) = (fact(&design.memory_gb, "GiB"), fact(&device.bandwidth_gb_s, "GB/s"));
        Some(match self {
            Self::Cpu => match cpu.efficiency {
                Some(small) => text().part_mixed_cpu(units, clock, fact(small.units, ""), fact(small.clock_ghz, "GHz")),
                None => text().part_cpu(units, clock, power),
            },
            Self::Control => text().part_control(clock),
            Self::OwnCache => text().part_own_cache(human::count(cpu.units())),
            Self::Lanes => text().part_lanes(lanes, units, peak),
            Self::Efficiency => {
                text().part_efficiency(fact(cpu.efficiency?.units, ""), fact(cpu.efficiency?.clock_ghz, "GHz"))
            }
            Self::CpuCache | Self::GpuCache => text().part_shared_cache(fact(cache_mb?, "MB")),
            Self::CpuMemory | Self::GpuMemory if device.kind == Kind::Soc => text().part_shared_memory(size, bandwidth),
            Self::CpuMemory | Self::GpuMemory => text().part_memory(size, &*design.memory, bandwidth),
            Self::Gpu => text().part_gpu(units, clock, peak, power),
            Self::Multiprocessor => text().part_multiprocessor(lanes, units, clock),
        })
    }
}
