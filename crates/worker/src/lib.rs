//! The small wasm module that CPU workers run. It has raw exports and no imports, so a worker
//! needs no generated glue. `crates/lab/src/browser/worker.js` is its caller.

mod replica;

use std::cell::RefCell;

use kernels::cpu::{INSTRUCTIONS, Kernel, Scratch, Task};

#[derive(Default)]
struct State {
    task: Option<Task>,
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

/// Takes on the task with these [`Task::to_words`], and returns the address of its memory, or null
/// where there is not enough. Naming the same task again keeps the numbers that are there.
#[unsafe(no_mangle)]
pub extern "C" fn prepare(kind: usize, a: usize, b: usize, c: usize, d: usize) -> *mut f32 {
    let task = Task::from_words([kind, a, b, c, d]);
    STATE.with_borrow_mut(|state| {
        state.task = None;
        if state.memory.len() < task.memory_len() {
            // wasm memory never shrinks, so free the old block before asking for a larger one.
            *state = State::default();
            if state.memory.try_reserve_exact(task.memory_len()).is_err() {
                return std::ptr::null_mut();
            }
            state.memory.resize(task.memory_len(), 0.0);
        }
        state.task = Some(task);
        state.memory.as_mut_ptr()
    })
}

/// Computes part `part` of `parts` of the prepared task `repeats` times, with `Kernel::ALL[kernel]`.
#[unsafe(no_mangle)]
pub extern "C" fn run(kernel: usize, repeats: usize, part: usize, parts: usize) {
    STATE.with_borrow_mut(|state| {
        let task = state.task.expect("a task is prepared before it runs");
        for _ in 0..repeats {
            task.run(Kernel::ALL[kernel], (part, parts), std::hint::black_box(&mut state.memory), &mut state.scratch);
        }
    });
}
