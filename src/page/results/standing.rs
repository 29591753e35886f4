//! One machine's place in the class, on one operation.

use estimate::{Comparison, Lead, Verdict};
use formats::results::{AdapterKind, Report, Series};
use kernels::Op;

use super::text;
use crate::ui::chart::Dot;

/// What the chart and the table show of a machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// Its place among the imported machines. The reader's own has none.
    pub import: Option<usize>,
    pub name: String,
    pub adapter: String,
    pub software: bool,
    pub browser: String,
    pub threads: usize,
    /// Size against GFLOP/s.
    pub cpu: Vec<Dot>,
    pub gpu: Vec<Dot>,
    /// The size from which the GPU leads for good.
    pub crossover: Option<f64>,
}

impl Standing {
    /// `fallback` names a machine that its owner did not.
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

    /// The GPU's best speed over the CPU's best.
    pub fn lead(&self) -> Option<f64> {
        Some(best(&self.gpu)?.y / best(&self.cpu)?.y)
    }
}

/// The fastest point of a line.
pub fn best(line: &[Dot]) -> Option<&Dot> {
    line.iter().max_by(|a, b| a.y.total_cmp(&b.y))
}
