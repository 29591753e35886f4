//! `race.json`: the live benchmark.

use serde::Deserialize;

use crate::file::{Checker, Version};
use crate::{ContentError, Hardware};

/// The live benchmark's words, and the chips that it shows before a run.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Race {
    #[serde(rename = "version")]
    _version: Version,
    /// The id of the CPU whose curve is estimated.
    pub cpu: String,
    /// The id of the GPU whose curve is estimated.
    pub gpu: String,
    /// The id of the link that estimated copies cross.
    pub link: String,
    /// The words.
    pub text: RaceText,
}

impl Race {
    pub(crate) fn check(&self, checker: &Checker, hardware: &Hardware) -> Result<(), ContentError> {
        let ids = |cpu: bool| hardware.of_kind(cpu).map(|device| device.id.as_str()).collect::<Vec<_>>();
        checker.known("cpu", "CPU", &self.cpu, &ids(true))?;
        checker.known("gpu", "GPU", &self.gpu, &ids(false))?;
        checker.known(
            "link",
            "link",
            &self.link,
            &hardware.links.iter().map(|link| link.id.as_str()).collect::<Vec<_>>(),
        )?;
        self.text.check(checker)
    }
}

crate::table::texts! {
    /// The live benchmark's words.
    RaceText {
        question()
        your_gpu()
        your_software_gpu()
        named_chip(name)
        on_big_matrices()
        on_long_texts()
        at_size(size)
        gpu_overtakes(gpu, ratio, place, crossover)
        gpu_always_wins(gpu, ratio, place, smallest)
        gpu_never_wins(gpu, ratio, size)
        gpu_falls_behind(gpu, ratio, size)
        gpu_wins_at(gpu, ratio, size)
        cpu_wins_at(gpu, ratio, size)
        level_at(gpu, size)
        cpu_alone(rate, size)
        gpu_alone(gpu, rate, size)
        racing()

        run()
        stop()
        operation()
        matmul()
        attention()
        size()
        all_sizes()
        bad_size(value, cause)
        guess()
        guess_slider()
        guess_mark(guess)
        guess_prompt()
        guess_result(guess, crossover)
        guess_no_crossover(guess)

        rate_axis()
        matmul_axis()
        attention_axis()
        cpu()
        gpu()
        software_gpu_label()
        with_copies(name)
        copies_label()
        cpu_label()
        gpu_label()
        crossover_note()
        cpu_zone()
        probe_title(size)
        probe_estimated(name, rate, time)
        probe_measured(name, rate, time, quickest, slowest)
        alternative(axis, series)
        alternative_series(name, kind, first_rate, first_size, last_rate, last_size)

        caption_estimated(cpu, gpu)
        caption_no_gpu()
        machine_workers(workers, cores)
        machine_one_worker(cores)
        machine_page_thread()
        machine_gpu(adapter)
        machine_software(adapter)
        unnamed_adapter()
        copies_overtake(ratio, crossover)
        copies_win(ratio)
        copies_level()
        copies_lose(ratio)

        progress()
        starting()
        timing_cpu(size)
        timing_gpu(size)
        choosing_kernel()
        probing(size)
        paused()
        stopped()
        ended_early(size)
        ended_for_memory(size)
        tab_was_hidden()
        insecure_page()
        no_webgpu()
        no_adapter()
        no_device(detail)
        no_simd()
        workers_blocked()
        device_lost()
        size_lost_device(size)
        failed_check(device, size, detail)
        device_failed(device, size, detail)
        too_large(size, largest)
        too_much_memory(size, limit, largest)
        too_slow(device, size, time, limit, largest)

        estimate_link()
        estimate_title()
        estimate_formula()
        estimate_work(size, flop, bytes)
        estimate_chip(peak, bandwidth, delay)
        estimate_price(price)
        estimate_time(time)
        estimate_copies(link, bandwidth, time)
        estimate_shared_memory(time)
        estimate_head_start(flop)
        estimate_range(slowdown, low, high)
        estimate_crossover_range(low, high)

        results_link()
        results_title()
        results_about()
        results_cell(time, quickest, slowest)
        results_workers(kernel, workers)
        results_kernel(kernel)

        fair_link()
        fair_title()
        fair_same_work()
        fair_checked()
        fair_timing()
        fair_cpu()
        fair_native()
        fair_gpu()
        fair_copies()
        fair_relaxed_fma()
        fair_plain_simd()
    }
}
