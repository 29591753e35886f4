use fastrand::Rng;
use kernels::cpu::{self, Scratch};
use kernels::{Attention, Problem};

use crate::devices::*;

fn problem(heads: usize, n: usize, d: usize, causal: bool) -> Problem {
    Problem::Attention(Attention { heads, n, d, causal })
}

#[test]
fn odd_shapes_match_the_reference() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(3));
    let mut shapes = vec![(1, 1, 1), (2, 1, 64), (3, 17, 64), (2, 65, 64), (1, 33, 256), (1, 9, 255), (2, 200, 8)];
    shapes.extend((0..10).map(|_| (rng.usize(1..6), rng.usize(1..140), rng.usize(1..24))));
    for (heads, n, d) in shapes {
        for causal in [false, true] {
            let problem = problem(heads, n, d, causal);
            let inputs = random_inputs(&mut rng, &problem);
            assert_every_kernel(&gpu, &problem, &inputs, &expected(&problem, &inputs), 2e-5);
        }
    }
}

#[test]
fn gpt2_heads_match_pytorch() {
    #[derive(serde::Deserialize)]
    struct Fixture {
        heads: Vec<Head>,
    }
    #[derive(serde::Deserialize)]
    struct Head {
        n: usize,
        d: usize,
        q: Vec<f32>,
        k: Vec<f32>,
        v: Vec<f32>,
        output: Vec<f64>,
    }
    let fixture: Fixture = serde_json::from_str(include_str!("../fixtures/gpt2-heads.json")).unwrap();
    assert_eq!(fixture.heads.len(), 6);
    let gpu = open_gpu();
    for Head { n, d, q, k, v, output } in fixture.heads {
        let mut whole = vec![0.0; n * d];
        let shape = Attention { heads: 1, n, d, causal: true };
        cpu::attention(cpu::Kernel::Simd, &shape, [&q, &k, &v], &mut whole, &mut Scratch::default());
        assert_close(&whole, &output, 1e-4, "one thread");

        let (problem, inputs) = (Problem::Attention(shape), [q, k, v]);
        let reference: Vec<f32> = expected(&problem, &inputs).into_iter().map(|x| x as f32).collect();
        assert_close(&reference, &output, 1e-4, "the reference");
        assert_every_kernel(&gpu, &problem, &inputs, &output, 1e-4);
    }
}

/// With equal scores every key weighs the same, so the output is the mean of the values seen.
fn assert_uniform_weights(d: usize, q: f32, k: f32) {
    let (gpu, n) = (open_gpu(), 70);
    let values: Vec<f32> = (0..n * d).map(|index| (index / d) as f32).collect();
    for causal in [false, true] {
        let means: Vec<f64> = (0..n * d).map(|index| (if causal { index / d } else { n - 1 }) as f64 / 2.0).collect();
        let inputs = [vec![q; n * d], vec![k; n * d], values.clone()];
        assert_every_kernel(&gpu, &problem(1, n, d, causal), &inputs, &means, 1e-4);
    }
}

#[test]
fn scores_of_minus_ten_thousand_give_uniform_weights() {
    assert_uniform_weights(64, 25.0, -50.0);
}

#[test]
fn large_scores_do_not_overflow() {
    assert_uniform_weights(128, 32.0, 32.0);
}
