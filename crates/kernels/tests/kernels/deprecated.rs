//! The deprecated names of renamed items still compile, and still work.

#![allow(deprecated)]

use kernels::cpu::{Job, Task};
use kernels::gpu::{GpuRig, MAX_LOOP_ITERATIONS, MOST_TURNS, Squared};
use kernels::ladder::{FIRST_GPU_RUNG, RUNGS, approach, glance};
use kernels::measure::Case;
use kernels::probe::Rig;
use kernels::{NativeHost, Op};
use pollster::block_on;

use crate::devices::open_gpu;

#[test]
fn the_old_names_still_work() {
    let (gpu, host, source) = (open_gpu(), NativeHost::default(), RUNGS[FIRST_GPU_RUNG].source);
    assert_eq!(MOST_TURNS, MAX_LOOP_ITERATIONS);
    assert_eq!(Job::Matmul { m: 1, k: 2, n: 3 }, Task::Matmul { m: 1, k: 2, n: 3 });
    assert_eq!(Rig::least_blocks(&GpuRig::new(&gpu, 1).unwrap()), 1);
    assert_eq!(block_on(approach(128, 1.0, async |_: usize| Ok(1e-3))), Ok(128));
    assert_eq!(block_on(gpu.rehearse(source, 64, &host)), Ok(()));

    let kernel = block_on(gpu.compile(source, &host)).unwrap();
    let mut case = block_on(Case::new(Op::Matmul.problem(64), 1, &host)).unwrap();
    let mut loaded: Squared<'_> = block_on(kernel.load(&mut case, &host)).unwrap();
    assert!(block_on(glance(&mut case, &mut loaded, kernel.precision, &host)).unwrap() > 0.0);
}
