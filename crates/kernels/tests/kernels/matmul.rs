use fastrand::Rng;
use kernels::cpu::{self, Scratch};
use kernels::gpu::MatmulKernel;
use kernels::{Layout, Matmul, NativeHost, Problem, reference};
use pollster::block_on;

use crate::devices::*;

#[test]
fn the_reference_matches_a_worked_example() {
    let product = reference::matmul(&Matmul::new(2, 3, 2), &[1., 2., 3., 4., 5., 6.], &[7., 8., 9., 10., 11., 12.]);
    assert_eq!(product, [58., 64., 139., 154.]);
}

#[test]
fn odd_shapes_match_the_reference() {
    let (gpu, mut rng) = (open_gpu(), Rng::with_seed(1));
    let mut shapes =
        vec![(1, 1, 1), (1, 900, 1), (131, 1, 530), (100, 400, 9), (132, 20, 136), (4, 4, 4), (2, 20_001, 3)];
    shapes.extend((0..25).map(|_| (rng.usize(1..150), rng.usize(1..150), rng.usize(1..150))));
    for (m, k, n) in shapes {
        let problem = Problem::Matmul(Matmul::new(m, k, n));
        let inputs = random_inputs(&mut rng, &problem);
        assert_every_kernel(&gpu, &problem, &inputs, &expected(&problem, &inputs), 3e-5 * (k as f64).sqrt());
    }
}

/// Returns a random row-major or transposed layout, with an offset and gaps between rows. The offset and gaps are
/// multiples of `unit`, so a `unit` of 4 exercises the vector loads.
fn random_layout(rng: &mut Rng, rows: usize, cols: usize, unit: usize) -> Layout {
    let (offset, gap) = (unit * rng.usize(0..3), unit * rng.usize(0..3));
    let step = if unit == 1 { rng.usize(1..3) } else { 1 };
    match rng.bool() {
        true => Layout { offset, row: cols * step + gap, col: step },
        false => Layout { offset, row: step, col: rows * step + gap },
    }
}

#[test]
fn strides_transposes_and_accumulation_touch_only_their_own_cells() {
    let (gpu, host, mut rng) = (open_gpu(), NativeHost::default(), Rng::with_seed(2));
    for unit in [1, 4].repeat(10) {
        let [m, k, n] = [(); 3].map(|()| unit * rng.usize(1..72 / unit));
        let [a, b, c] = [(m, k), (k, n), (m, n)].map(|(rows, cols)| random_layout(&mut rng, rows, cols, unit));
        let shape = Matmul { m, k, n, a, b, c, accumulate: rng.bool() };
        let arrays = shape.spans().map(|len| random(&mut rng, len as usize));
        let [a, b, c] = &arrays;

        let mut expected: Vec<f64> = c.iter().map(|&x| x.into()).collect();
        for (index, sum) in reference::matmul(&shape, a, b).into_iter().enumerate() {
            let cell = &mut expected[shape.c.at(index / n, index % n)];
            *cell = if shape.accumulate { *cell + sum } else { sum };
        }

        for kernel in cpu::Kernel::ALL {
            let mut got = c.clone();
            cpu::matmul(kernel, &shape, a, b, &mut got, &mut Scratch::default());
            assert_close(&got, &expected, 1e-4, &format!("{kernel:?}, {shape:?}"));
        }
        for kernel in MatmulKernel::ALL {
            let buffers = arrays.each_ref().map(|array| gpu.buffer(array.len()).unwrap());
            buffers.iter().zip(&arrays).for_each(|(buffer, array)| block_on(gpu.upload(buffer, array, &host)).unwrap());
            block_on(gpu.run(&gpu.matmul(kernel, &shape, buffers.each_ref()).unwrap(), 1, &host)).unwrap();
            let mut got = vec![0.0; c.len()];
            block_on(gpu.download(&buffers[2], &mut got, &host)).unwrap();
            assert_close(&got, &expected, 1e-4, &format!("{kernel:?}, {shape:?}"));
        }
    }
}
