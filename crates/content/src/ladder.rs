//! `ladder.json`: what it takes to get a chip's speed.

use serde::Deserialize;

use crate::file::{Checker, Version};
use crate::{ContentError, Text};

/// The rungs' words, and the speeds that the figure shows before a run.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ladder {
    #[serde(rename = "version")]
    _version: Version,
    /// A CPU's climb.
    pub cpu: Record,
    /// A GPU's.
    pub gpu: Record,
    /// The CPU's five from the bottom up, and then the GPU's.
    pub rungs: [RungText; 10],
    /// The other words.
    pub text: LadderText,
}

/// A climb on some other machine.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// The machine, in a few words.
    pub name: Text,
    /// How it was measured.
    pub method: Text,
    /// The id of its source, if somebody else published it.
    pub source: Option<String>,
    /// GFLOP/s at each rung that has a figure.
    pub gflops: [Option<f64>; 5],
}

/// What is said of one rung.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RungText {
    /// Its name.
    pub name: Text,
    /// The one idea that it adds.
    pub idea: Text,
    /// Why it can be slower than the rung below. A first rung has none.
    pub slower: Option<Text>,
}

impl Ladder {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        for (place, record) in [("cpu", &self.cpu), ("gpu", &self.gpu)] {
            [&record.name, &record.method].into_iter().try_for_each(|text| checker.text(place, text, &[]))?;
            record.source.iter().try_for_each(|id| checker.source(place, id))?;
            let usable =
                record.gflops[0].is_some() && record.gflops.iter().flatten().all(|rate| (1e-6..=1e12).contains(rate));
            let cause = "the first rung needs a speed, and each must be between 0.000001 and 1e12";
            checker.require(usable, &format!("{place}.gflops"), cause)?;
        }
        for (index, rung) in self.rungs.iter().enumerate() {
            let mut texts = [&rung.name, &rung.idea].into_iter().chain(&rung.slower);
            texts.try_for_each(|text| checker.text(&format!("rungs[{index}]"), text, &[]))?;
        }
        self.text.check(checker)
    }
}

crate::table::texts! {
    /// The words of the `ladder` figure.
    LadderText {
        question()

        rungs_tab()
        both_answer(cpu, gpu)
        cpu_answer(cpu)
        gpu_answer(gpu)
        no_answer()
        cpu()
        gpu()
        software_gpu()
        measured_at(size)
        measured_up_to(size)
        unit()
        on_workers(name, workers)
        gain(times)
        loss()
        level()
        not_run()
        unpublished()
        no_f16()
        failed()
        with_error(error)
        at_size(size)
        rung_alternative(device, name, result)
        idea_of(name)
        choose_rung()
        slower_here(name, times)
        level_here(name)
        software_why()
        also_slower(names)
        rung_failed(name, cause)
        mixed_sizes()
        lacks_f16()
        f16_error(error, single)
        one_in(parts)
        exact()
        size()
        auto_size()
        fixed_size(size)
        view()
        memory()
        source()
        source_of(name)
        edit()
        climbing(name)
        trying()

        in_use()
        held()
        fetched()
        trips()
        at_once()
        steps(all)
        traffic_alternative(name, done, all, at_once, trips)
        how()
        method_note(first)
        headline_note()
        toy_note(side, lines)

        own_tab()
        own_prompt()
        own_answer(rate)
        own_compared(rate, times)
        own_broken()
        own_wrong()
        own_needs_f16()
        own_failed()
        own()
        editor()
        start_from()
        rung_text(name)
        draft(number, lines)
        from_link()
        linked()
        own_caption(size)
        own_error(error)
        edited_since()
        fault_at(line, message)
        fault(message)
        wrong_cell(size, row, column, got, expected)
        unwritten_cell(size, row, column)
        endless(turns, size)
        hung(size, time)
        lost(size)
        other_fault(size, cause)
        rules()
        rules_job(multiple)
        rules_groups()
        rules_bindings()
        rules_limits(turns, size)
    }
}
