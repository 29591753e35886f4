//! Converts this visit's race results to the export format.

use formats::results::{AdapterKind, Measurement, Report, Series};
use js_sys::Date;
use kernels::cpu::Instructions;
use leptos::prelude::*;

use super::results::Results;

impl Results {
    /// A report of every measured point of the race, or `None` if nothing has been measured yet.
    pub fn report(&self) -> Option<Report> {
        let (machine, mut report) = (self.machine.read(), Report::default());
        for (&(op, size), point) in self.points.read().iter() {
            let cpu = point.cpu.iter().map(|cpu| (Series::Cpu, cpu.kernel, Some(cpu.workers), &cpu.timing));
            let gpu = point.gpu.iter().flat_map(|gpu| {
                [
                    (Series::Gpu, gpu.kernel, None, &gpu.timing),
                    (Series::GpuWithCopies, gpu.kernel, None, &gpu.with_copies),
                ]
            });
            let measurement =
                |(series, kernel, workers, timing)| Measurement::new(op, size, series, kernel, workers, timing);
            report.measurements.extend(cpu.chain(gpu).map(measurement));
        }
        if let Some(Ok(adapter)) = &machine.adapter {
            report.adapter = adapter.name.clone();
            report.adapter_kind = if adapter.software { AdapterKind::Software } else { AdapterKind::Hardware };
        }
        report.instructions = match machine.instructions {
            Some(Instructions::RelaxedFma) => "simd128 with relaxed FMA".into(),
            Some(Instructions::Simd128) => "simd128".into(),
            Some(Instructions::Portable) | None => String::new(),
        };
        report.name = self.name.read().trim().into();
        report.date = Date::new_0().to_iso_string().into();
        report.browser = window().navigator().user_agent().unwrap_or_default();
        report.threads = machine.threads;
        (!report.measurements.is_empty()).then_some(report)
    }
}
