//! `yours.json`: the reader's own CPU and GPU, as devices in other figures.

crate::table::texts! {
    /// The words for the reader's own devices.
    YoursText {
        cpu()
        gpu()
        software_gpu()
        cpu_noun()
        gpu_noun()
        software_gpu_noun()
        entry(name)
        memory_of(name)
        typed(value)
        unknown()

        measured(name, rate, bandwidth, delay)
        best_kernel(rate)
        is_software()
        copy()
        measured_rate(name, rate)
        memory_unknown()
        tell()
        about()

        ask_roof(device)
        ask_memory(device)
        ask_power(device)
        why_measure()
        why_ask()
        memory()
        power()
        cpu_memory_hint()
        gpu_memory_hint()
        power_hint()
    }
}
