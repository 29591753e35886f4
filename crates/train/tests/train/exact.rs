//! A reference implementation of the model's loss: plain f64 code that shares no arithmetic with the crate.

use train::{CONTEXT, Model};

type Rows = Vec<Vec<f64>>;

fn next<'a>(weights: &mut &'a [f64], len: usize) -> &'a [f64] {
    weights.split_off(..len).unwrap()
}

fn linear(rows: &Rows, weights: &mut &[f64], outputs: usize) -> Rows {
    let matrix = next(weights, rows[0].len() * outputs);
    let output = |row: &[f64], j: usize| row.iter().enumerate().map(|(i, x)| x * matrix[i * outputs + j]).sum();
    rows.iter().map(|row| (0..outputs).map(|j| output(row, j)).collect()).collect()
}

fn norm(rows: &Rows, weights: &mut &[f64]) -> Rows {
    let width = rows[0].len();
    let (gains, biases) = (next(weights, width), next(weights, width));
    let one = |row: &Vec<f64>| {
        let mean = row.iter().sum::<f64>() / width as f64;
        let deviation = (row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / width as f64 + 1e-5).sqrt();
        (0..width).map(|i| (row[i] - mean) / deviation * gains[i] + biases[i]).collect()
    };
    rows.iter().map(one).collect()
}

fn softmax(scores: impl Iterator<Item = f64>) -> Vec<f64> {
    let weights: Vec<f64> = scores.map(f64::exp).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

fn attend(qkv: &Rows, heads: usize, d: usize) -> Rows {
    let head = |t: usize, at: usize| {
        let score = |s: usize| (0..d).map(|i| qkv[t][at + i] * qkv[s][at + d + i]).sum::<f64>() / (d as f64).sqrt();
        let probabilities = softmax((0..=t).map(score));
        (0..d).map(move |i| (0..=t).map(|s| probabilities[s] * qkv[s][at + 2 * d + i]).sum())
    };
    (0..qkv.len()).map(|t| (0..heads).flat_map(|h| head(t, 3 * d * h)).collect()).collect()
}

fn gelu(x: f64) -> f64 {
    0.5 * x * (1.0 + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh())
}

fn add(stream: &mut Rows, rows: Rows) {
    stream.iter_mut().flatten().zip(rows.concat()).for_each(|(x, y)| *x += y);
}

/// The mean loss over one sequence, given the flat array of `all` the weights.
pub fn loss(model: Model, all: &[f64], passage: &[u16]) -> f64 {
    let (width, padded_symbols) = (model.width, model.symbols.next_multiple_of(4));
    let (mut weights, mut norms) = all.split_at(all.len() - (2 * model.layers + 1) * 2 * width);
    let table = next(&mut weights, (padded_symbols + CONTEXT) * width);
    let embed = |t: usize| {
        (0..width)
            .map(|i| table[usize::from(passage[t]) * width + i] + table[(padded_symbols + t) * width + i])
            .collect()
    };
    let mut stream: Rows = (0..CONTEXT).map(embed).collect();
    for _ in 0..model.layers {
        let qkv = linear(&norm(&stream, &mut norms), &mut weights, 3 * width);
        add(&mut stream, linear(&attend(&qkv, model.heads, width / model.heads), &mut weights, width));
        let mut hidden = linear(&norm(&stream, &mut norms), &mut weights, 4 * width);
        hidden.iter_mut().flatten().for_each(|x| *x = gelu(*x));
        add(&mut stream, linear(&hidden, &mut weights, width));
    }
    let scores = linear(&norm(&stream, &mut norms), &mut weights, padded_symbols);
    let cross_entropy =
        |(row, &target): (&Vec<f64>, &u16)| -softmax(row[..model.symbols].iter().copied())[usize::from(target)].ln();
    scores.iter().zip(&passage[1..]).map(cross_entropy).sum::<f64>() / CONTEXT as f64
}
