use fastrand::Rng;
use kernels::NativeHost;
use train::cpu::{Replica, Sharding};
use train::op::{GRADIENTS, INPUT, WEIGHTS};
use train::{CONTEXT, Size, TrainingConfig};

use crate::devices::{config, gpu_trainer, losses, open_gpu};
use crate::exact;

/// Checks `gradient` against central finite differences of the f64 reference loss. Each weight tensor in turn is
/// perturbed in a random direction, and the measured directional derivative must match the predicted one.
fn assert_gradient(config: &TrainingConfig, step: usize, weights: &[f32], gradient: &[f32]) {
    let (model, mut rng) = (config.model(), Rng::with_seed(7));
    let (width, padded_symbols) = (model.width, model.symbols.next_multiple_of(4));
    let mut rows = vec![padded_symbols, CONTEXT];
    rows.extend([3, 1, 4, 4].map(|times| times * width).repeat(model.layers));
    rows.push(padded_symbols);
    rows.extend([1].repeat(4 * model.layers + 2));
    let mut start = 0;
    for len in rows.into_iter().map(|rows| rows * width) {
        let direction: Vec<f64> = (0..len).map(|_| rng.f64() - 0.5).collect();
        let loss = |by: f64| {
            let mut nudged: Vec<f64> = weights.iter().copied().map(f64::from).collect();
            nudged[start..].iter_mut().zip(&direction).for_each(|(weight, x)| *weight += by * x);
            config.passages(step).iter().map(|passage| exact::loss(model, &nudged, passage)).sum::<f64>() / 2.0
        };
        let terms = gradient[start..].iter().zip(&direction).map(|(&slope, x)| f64::from(slope) * x);
        let (predicted, size) = (terms.clone().sum::<f64>(), terms.map(|term| term * term).sum::<f64>().sqrt());
        let measured = (loss(1e-6) - loss(-1e-6)) / 2e-6;
        assert!((measured - predicted).abs() < 1e-4 * size, "the weights from {start}: {predicted}, not {measured}");
        start += len;
    }
    assert_eq!(start, model.weights());
}

#[test]
fn the_cpus_gradient_matches_finite_differences() {
    let (config, mut rng) = (config(Size::Small, 128), Rng::with_seed(3));
    let graph = Sharding::new(config.model(), 128, 1).plan(0);
    let passes = 0..graph.update.start;
    let mut replica = Replica::new(graph).unwrap();
    // Perturb the weights, because layer norm gains of exactly one would hide a bug in how they are applied.
    replica.arrays[WEIGHTS] = config.untrained().iter().map(|weight| weight + 0.2 * (rng.f32() - 0.5)).collect();
    replica.arrays[INPUT] = config.input(1, 0..2, 2, 0);
    replica.run(passes);
    assert_gradient(&config, 1, &replica.arrays[WEIGHTS], &replica.arrays[GRADIENTS]);
}

#[test]
fn the_gpus_gradient_matches_finite_differences() {
    let config = config(Size::Small, 128);
    let (mut gpu, len) = (gpu_trainer(&open_gpu(), &config), config.model().weights());
    losses(&mut gpu, 12);
    let weights = pollster::block_on(gpu.read(WEIGHTS, len, &NativeHost::default())).unwrap();
    losses(&mut gpu, 1);
    assert_gradient(
        &config,
        13,
        &weights,
        &pollster::block_on(gpu.read(GRADIENTS, len, &NativeHost::default())).unwrap(),
    );
}
