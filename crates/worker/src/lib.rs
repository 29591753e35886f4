//! The small wasm module that CPU workers run. It has raw exports and no imports, so a worker
//! needs no generated glue. `src/lab/worker.js` is its caller.

mod replica;

use std::cell::RefCell;

use kernels::cpu::{INSTRUCTIONS, Job, Kernel, Scratch};

#[derive(Default)]
struct State {
    job: Option<Job>,
    memory: Vec<f32>,
    scratch: Scratch,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Which [`kernels::cpu::Instructions`] this build uses.
#[unsafe(no_mangle)]
pub extern "C" fn instructions() -> usize {
    INSTRUCTIONS as usize
}

/// Takes on the job with these [`Job::to_words`], and returns the address of its memory, or null
/// where there is not enough. Naming the same job again keeps the numbers that are there.
#[unsafe(no_mangle)]
pub extern "C" fn prepare(kind: usize, a: usize, b: usize, c: usize, d: usize) -> *mut f32 {
    let job = Job::from_words([kind, a, b, c, d]);
    STATE.with_borrow_mut(|state| {
        state.job = None;
        if state.memory.len() < job.memory_len() {
            // wasm memory never shrinks, so free the old block before asking for a larger one.
            *state = State::default();
            if state.memory.try_reserve_exact(job.memory_len()).is_err() {
                return std::ptr::null_mut();
            }
            state.memory.resize(job.memory_len(), 0.0);
        }
        state.job = Some(job);
        state.memory.as_mut_ptr()
    })
}

/// Computes part `part` of `parts` of the prepared job `repeats` times, with `Kernel::ALL[kernel]`.
#[unsafe(no_mangle)]
pub extern "C" fn run(kernel: usize, repeats: usize, part: usize, parts: usize) {
    STATE.with_borrow_mut(|state| {
        let job = state.job.expect("a job is prepared before it runs");
        for _ in 0..repeats {
            job.run(Kernel::ALL[kernel], (part, parts), std::hint::black_box(&mut state.memory), &mut state.scratch);
        }
    });
}
