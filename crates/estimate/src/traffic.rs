//! A toy of each rung of the ladder: which memory an 8 x 8 product touches, step by step.
//!
//! Memory comes in lines of four numbers, or of eight in f16, and fetching one is a trip. The CPU
//! keeps the lines that it used last. The GPU has four lanes, and keeps only the tiles that it is told to.

use std::ops::Range;

/// The side of the matrices.
pub const SIDE: usize = 8;
/// The lines that a core's cache holds.
pub const CACHE_LINES: usize = 6;

/// Some cells of a matrix, one bit for each, in reading order.
pub type Cells = u64;

/// Ranges of the rows of C, of the terms of a sum, and of the columns of C.
type Piece = [Range<usize>; 3];

/// What one step does. Arrays are for A and B.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The numbers that it multiplies.
    pub read: [Cells; 2],
    /// The sums that it adds to.
    pub summed: Cells,
    /// The lines that it had to fetch.
    pub fetched: [Cells; 2],
    /// The lines that are in fast memory after it.
    pub held: [Cells; 2],
    /// The trips so far.
    pub trips: usize,
}

/// One rung's way through the product.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walk {
    /// Numbers in a line.
    pub line: usize,
    /// Each adds one term to some sums.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Keeps {
    Nothing,
    /// This many lines.
    Recent(usize),
    /// What the block at hand needs.
    Block,
}

/// The places of the two rungs that differ in more than their order.
const ALL_CORES: usize = 4;
const F16: usize = 9;

const ROWS: usize = 0;
const TERMS: usize = 1;
const COLS: usize = 2;

/// Cuts `whole` into pieces of `size`, going through its three ranges in `order`, the slowest first.
fn cut(whole: &Piece, size: [usize; 3], order: [usize; 3]) -> Vec<Piece> {
    order.into_iter().fold(vec![whole.clone()], |pieces, axis| {
        let parts = |piece: Piece| {
            piece[axis].clone().step_by(size[axis]).map(move |start| {
                let mut part = piece.clone();
                part[axis] = start..start + size[axis];
                part
            })
        };
        pieces.into_iter().flat_map(parts).collect()
    })
}

fn cells(rows: &Range<usize>, cols: &Range<usize>) -> Cells {
    rows.clone().flat_map(|row| cols.clone().map(move |col| 1 << (row * SIDE + col))).sum()
}

fn inputs([rows, terms, cols]: &Piece) -> [Cells; 2] {
    [cells(rows, terms), cells(terms, cols)]
}

impl Walk {
    /// That of the rung at this place: five for the CPU, and five for the GPU.
    pub fn of(rung: usize) -> Self {
        let (whole, dot, along_rows) = ([SIDE; 3], [ROWS, COLS, TERMS], [ROWS, TERMS, COLS]);
        let cache = Keeps::Recent(CACHE_LINES);
        // The size of a block, that of a step, the order within a block, and what is kept.
        let (block, step, order, keeps) = [
            (whole, [1, 1, 1], dot, cache),
            (whole, [1, 1, 1], along_rows, cache),
            ([SIDE, 4, 4], [1, 1, 1], along_rows, cache),
            ([SIDE, 4, 4], [1, 1, 4], along_rows, cache),
            ([SIDE, 4, SIDE], [1, 1, SIDE], along_rows, Keeps::Recent(2 * CACHE_LINES)),
            (whole, [4, 1, 1], dot, Keeps::Nothing),
            (whole, [1, 1, 4], dot, Keeps::Nothing),
            ([4, 4, 4], [1, 1, 4], dot, Keeps::Block),
            ([SIDE, 4, SIDE], [SIDE, 1, SIDE], dot, Keeps::Block),
            (whole, [SIDE, 1, SIDE], dot, Keeps::Block),
        ][rung];
        let line = if rung == F16 { 8 } else { 4 };
        let lines_of = |wanted: [Cells; 2]| {
            let all = (0..SIDE * SIDE).step_by(line).map(|first| ((1 << line) - 1) << first);
            let both = [0, 1].into_iter().flat_map(|matrix| all.clone().map(move |cells: Cells| (matrix, cells)));
            both.filter(|&(matrix, cells)| wanted[matrix] & cells != 0).collect::<Vec<_>>()
        };

        let (mut steps, mut kept, mut trips) = (Vec::new(), Vec::<(usize, Cells)>::new(), 0);
        for block in cut(&[0..SIDE, 0..SIDE, 0..SIDE], block, dot) {
            for (index, piece) in cut(&block, step, order).iter().enumerate() {
                let mut step =
                    Step { read: inputs(piece), summed: cells(&piece[ROWS], &piece[COLS]), ..Step::default() };
                if matches!((keeps, index), (Keeps::Nothing, _) | (Keeps::Block, 0)) {
                    kept.clear();
                }
                for wanted in lines_of(if matches!(keeps, Keeps::Block) { inputs(&block) } else { step.read }) {
                    if !kept.contains(&wanted) {
                        step.fetched[wanted.0] |= wanted.1;
                        // Two cores take half of the columns each, and both need every line of A.
                        trips += if rung == ALL_CORES && wanted.0 == 0 { 2 } else { 1 };
                    }
                    kept.retain(|&other| other != wanted);
                    kept.push(wanted);
                }
                if let Keeps::Recent(most) = keeps {
                    kept.drain(..kept.len().saturating_sub(most));
                }
                kept.iter().for_each(|&(matrix, cells)| step.held[matrix] |= cells);
                steps.push(Step { trips, ..step });
            }
        }
        Self { line, steps }
    }

    /// The multiply-adds of one step.
    pub fn at_once(&self) -> usize {
        SIDE.pow(3) / self.steps.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rung_does_the_whole_product_and_each_idea_pays() {
        let walks = (0..10).map(Walk::of);
        for walk in walks.clone() {
            let terms = |cell: usize| walk.steps.iter().filter(|step| step.summed >> cell & 1 == 1).count();
            assert!((0..SIDE * SIDE).all(|cell| terms(cell) == SIDE));
            assert!(walk.steps.iter().all(|step| [0, 1].iter().all(|&m| step.read[m] & !step.held[m] == 0)));
        }
        let costs: Vec<_> = walks.map(|walk| (walk.steps.last().unwrap().trips, walk.at_once())).collect();
        let cpu = [(640, 1), (144, 1), (48, 1), (48, 4), (48, 8)];
        assert_eq!(costs, [cpu, [(640, 4), (256, 4), (64, 4), (32, 64), (16, 64)]].concat());
    }
}
