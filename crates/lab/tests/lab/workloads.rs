//! A figure's own workload, and the roofline.

use content::{PerSide, Side};
use kernels::measure::sweep::PLANNED_SECONDS;
use kernels::{Fault, Op};
use lab::{Event, Notice, Request, Roofline, WorkloadSize, WorkloadTiming};

use crate::fake::{Bench, Log};

/// Two matmuls at each size.
fn workload(sizes: &[usize]) -> Request {
    let sizes = sizes.iter().map(|&size| WorkloadSize { size, problems: vec![Op::Matmul.problem(size); 2] }).collect();
    Request::Workload { name: "pair".into(), sizes }
}

fn timings(log: &Log) -> Vec<WorkloadTiming> {
    log.all(|event| if let Event::WorkloadTimings(_, all) = event { Some(all) } else { None }).pop().unwrap()
}

#[test]
fn a_workload_adds_up_its_problems_and_ends_before_a_size_that_would_take_too_long() {
    let log = Bench::new(|_| ()).run(workload(&[128, 256, 2048]));
    let timings = timings(&log);
    assert_eq!((timings.len(), log.notices()), (2, vec![Notice::EndedShort(256)]));
    let flop = Op::Matmul.problem(256).flop();
    let PerSide { cpu, gpu } = timings[1].seconds.map(Option::unwrap);
    assert!((cpu - 2.0 * (1e-5 + flop / 1e9)).abs() < 1e-9 && (gpu - 2.0 * (2e-3 + flop / 4e9)).abs() < 1e-9);
    assert!(log.seconds < PLANNED_SECONDS);
}

#[test]
fn a_workload_s_first_size_runs_however_slow_the_machine_is() {
    let log = Bench::new(|spec| spec.devices.cpu.rate = 1e6).run(workload(&[128, 256]));
    assert_eq!((timings(&log).len(), log.notices()), (1, vec![Notice::EndedShort(128)]));
}

#[test]
fn a_workload_ends_before_a_size_past_the_gpu_s_longest_array() {
    let log = Bench::new(|spec| spec.adapter.as_mut().unwrap().max_len = 128 * 128).run(workload(&[128, 192]));
    assert_eq!(log.notices(), [Notice::EndedShort(128)]);
}

fn rooflines(log: &Log) -> PerSide<Option<Roofline>> {
    PerSide::from_fn(|wanted| {
        log.all(|event| if let Event::Roofline(side, found) = event { (side == wanted).then_some(found) } else { None })
            .pop()
    })
}

#[test]
fn a_roofline_finds_each_device_s_limits_and_leaves_out_operations_that_would_be_slow() {
    let log = Bench::new(|spec| (spec.devices.cpu.rate, spec.devices.gpu.rate) = (4e9, 1e11))
        .run(Request::Roofline { with_operations: true });
    let PerSide { cpu, gpu } = rooflines(&log).map(Option::unwrap);
    for (found, expected) in [
        (cpu.survey.peak(), 4e9),
        (cpu.survey.bandwidth(), 1e10),
        (gpu.survey.peak(), 1e11),
        (gpu.survey.bandwidth(), 5e10),
    ] {
        assert!((found / expected - 1.0).abs() < 1e-6, "{found} for {expected}");
    }
    assert_eq!([cpu, gpu].map(|roofline| roofline.operations.len()), [4, 5]);
}

#[test]
fn a_device_whose_probes_fail_gets_no_roofline() {
    let fault = Fault::Device("out of memory".into());
    let log = Bench::new(|spec| spec.devices.gpu.fault = Some((0, fault.clone())))
        .run(Request::Roofline { with_operations: false });
    assert_eq!(
        rooflines(&log).map(|found| found.map(|roofline| roofline.operations.len())),
        PerSide { cpu: Some(0), gpu: None }
    );
    assert_eq!(log.notices(), [Notice::RooflineFailed(Side::Gpu, fault)]);
}
