//! A summary of one machine's results for one operation.

use estimate::{Comparison, Lead, Verdict};
use formats::results::{AdapterKind, Report, Series};
use kernels::Op;

use super::text;
use crate::ui::chart::Dot;

/// What the chart and the table show of a machine.
#[derive(Clone, Debug, PartialEq)]
pub struct MachineSummary {
    /// The machine's index among the imported machines, or `None` for the reader's own.
    pub import: Option<usize>,
    pub name: String,
    pub adapter: String,
    pub software: bool,
    pub browser: String,
    pub threads: usize,
    /// The CPU's speed in GFLOP/s (y) at each size (x). `gpu` holds the same for the GPU.
    pub cpu: Vec<Dot>,
    pub gpu: Vec<Dot>,
    /// The size from which the GPU stays ahead of the CPU.
    pub crossover: Option<f64>,
}

impl MachineSummary {
    /// `fallback` is used as the machine's name if the report has none.
    pub fn new(report: &Report, op: Op, import: Option<usize>, fallback: &str) -> Self {
        let [cpu, gpu] = [Series::Cpu, Series::Gpu].map(|series| report.line(op, series));
        let comparisons = gpu.iter().filter_map(|gpu| {
            let cpu = cpu.iter().find(|cpu| cpu.size == gpu.size)?;
            Some(Comparison { size: gpu.size as f64, cpu: cpu.seconds(), gpu: gpu.seconds() })
        });
        let crossover = match Verdict::of(&comparisons.collect::<Vec<_>>()).map(|verdict| verdict.lead) {
            Some(Lead::GpuFrom(size) | Lead::GpuAlways(size)) => Some(size),
            _ => None,
        };
        let [cpu, gpu] =
            [cpu, gpu].map(|line| line.iter().map(|point| Dot::at(point.size as f64, point.rate() / 1e9)).collect());
        let adapter = if report.adapter.is_empty() { text().unnamed().to_string() } else { report.adapter.clone() };
        Self {
            import,
            name: if report.name.is_empty() { fallback } else { &report.name }.into(),
            adapter: match report.adapter_kind {
                AdapterKind::Hardware => adapter,
                AdapterKind::Software => text().software(adapter).to_string(),
                AdapterKind::None => text().no_gpu().to_string(),
            },
            software: report.adapter_kind == AdapterKind::Software,
            browser: report.browser_name(),
            threads: report.threads,
            cpu,
            gpu,
            crossover,
        }
    }

    /// The GPU's best speed divided by the CPU's best speed.
    pub fn gpu_speedup(&self) -> Option<f64> {
        Some(best(&self.gpu)?.y / best(&self.cpu)?.y)
    }
}

/// The fastest point of a line.
pub fn best(line: &[Dot]) -> Option<&Dot> {
    line.iter().max_by(|a, b| a.y.total_cmp(&b.y))
}
