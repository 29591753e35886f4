//! Tests of the output check, and of the timer against a simulated clock.

use std::cell::Cell;

use kernels::measure::{Case, Resident, Timing, measure, time};
use kernels::{Fault, Host, NativeHost, Op};
use pollster::block_on;

use crate::devices::expected;

fn solved(op: Op) -> Case {
    let mut case = block_on(Case::new(op.problem(50), 8, &NativeHost::default())).unwrap();
    case.output = expected(&case.problem, &case.inputs).into_iter().map(|x| x as f32).collect();
    case
}

#[test]
fn the_check_catches_a_nan_anywhere_a_wrong_corner_and_zeros() {
    let host = NativeHost::default();
    for op in Op::ALL {
        let mut case = solved(op);
        assert_eq!(block_on(case.check(&host)), Ok(()));
        let (right, width) = (case.output.clone(), if op == Op::Matmul { 50 } else { 64 });
        let last = right.len() - 1;
        let corners = [0, width - 1, last + 1 - width, last].map(|index| (index, right[index] + 0.001));
        for (spoilt, value) in [(1234, f32::NAN), (777, f32::INFINITY)].into_iter().chain(corners) {
            case.output.copy_from_slice(&right);
            case.output[spoilt] = value;
            assert!(matches!(block_on(case.check(&host)), Err(Fault::Wrong { index, .. }) if index == spoilt));
        }
        case.output.fill(0.0);
        assert!(block_on(case.check(&host)).is_err());
    }
}

#[test]
fn a_wrong_kernel_is_never_timed() {
    struct Idle(u32);
    impl Resident for Idle {
        async fn run(&mut self, repeats: u32, _: &impl Host) -> Result<(), Fault> {
            self.0 += repeats;
            Ok(())
        }
        async fn read(&mut self, output: &mut [f32], _: &impl Host) -> Result<(), Fault> {
            output.fill(0.0);
            Ok(())
        }
    }
    let mut idle = Idle(0);
    let result = block_on(measure(&mut solved(Op::Matmul), &mut idle, &NativeHost::default()));
    assert!(matches!(result, Err(Fault::Wrong { .. })));
    assert_eq!(idle.0, 1);
}

/// A clock that ticks once a millisecond, as in Firefox and Safari.
#[derive(Default)]
struct Coarse {
    exact: Cell<f64>,
    hidden: Cell<u32>,
}

impl Host for Coarse {
    fn now(&self) -> f64 {
        (self.exact.get() * 1e3).floor() / 1e3
    }
    fn tick(&self) -> f64 {
        1e-3
    }
    fn interruptions(&self) -> u32 {
        self.hidden.get()
    }
    async fn nap(&self) {}
}

/// Times simulated runs of `seconds` each. After each sample, `mishap` gets the sample's index and may change the
/// clock.
fn scripted(seconds: f64, mishap: impl Fn(u32, &Coarse)) -> Result<Timing, Fault> {
    let (host, mut calls) = (Coarse::default(), 0);
    block_on(time(&host, async |repeats| {
        host.exact.set(host.exact.get() + seconds * f64::from(repeats));
        mishap(calls, &host);
        calls += 1;
        Ok(())
    }))
}

fn assert_every_sample(timing: Result<Timing, Fault>, seconds: f64) {
    let timing = timing.unwrap();
    assert!(timing.samples().len() >= 3);
    assert!(timing.samples().iter().all(|sample| (sample / seconds - 1.0).abs() < 0.06), "{timing:?}");
}

#[test]
fn work_far_shorter_than_a_tick_is_timed_right() {
    for seconds in [5e-8, 2e-7, 3e-5, 4e-3, 0.5] {
        assert_every_sample(scripted(seconds, |_, _| ()), seconds);
    }
}

#[test]
fn a_cold_first_run_is_not_a_sample() {
    assert_every_sample(
        scripted(1e-4, |call, host| host.exact.set(host.exact.get() + if call == 0 { 0.3 } else { 0.0 })),
        1e-4,
    );
}

#[test]
fn a_sample_that_spans_a_hidden_tab_is_dropped() {
    let hide = |call, host: &Coarse| {
        if call == 2 {
            host.exact.set(host.exact.get() + 60.0);
            host.hidden.set(1);
        }
    };
    assert_every_sample(scripted(0.03, hide), 0.03);
}

#[test]
fn equal_or_reversed_times_are_dropped() {
    for step_back in [0.03125, 5.0] {
        let rewind = |call, host: &Coarse| host.exact.set(host.exact.get() - if call == 2 { step_back } else { 0.0 });
        assert_every_sample(scripted(0.03125, rewind), 0.03125);
    }
    assert_eq!(scripted(0.0, |_, _| ()), Err(Fault::Clock));
}

#[test]
fn a_timing_has_a_median_and_a_spread() {
    let timing = Timing::new(vec![4.0, f64::NAN, 1.0, 0.0, 2.0, -1.0, 9.0]).unwrap();
    assert_eq!((timing.median(), timing.spread()), (3.0, (1.0, 9.0)));
    assert_eq!(Timing::new(vec![0.0]), None);
}
