//! What both devices are given: the same first weights, the same batches and the same dice.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;

use crate::op::{BETAS, HEADER};
use crate::{CONTEXT, Corpus, Model, SAMPLES, Size};

/// The tokens that a step may have.
pub const BATCHES: [usize; 6] = [128, 256, 512, 1024, 2048, 4096];
/// The learning rate rises from nothing over this many steps.
const WARM_UP: f32 = 10.0;

/// The reader's choices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hyperparameters {
    /// The model's size.
    pub size: Size,
    /// Tokens in a step: one of [`BATCHES`].
    pub batch: usize,
    /// Where all chance comes from.
    pub seed: u64,
    /// The learning rate.
    pub rate: f32,
    /// The GPU rounds the inputs of every product to 16 bits.
    pub rounded: bool,
}

/// A recipe and a text, which between them fix every number of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct TrainingConfig {
    /// The reader's choices.
    pub recipe: Hyperparameters,
    /// The text.
    pub corpus: Arc<Corpus>,
}

impl TrainingConfig {
    /// The model that is trained.
    pub fn model(&self) -> Model {
        Model::new(self.recipe.size, self.corpus.symbols())
    }

    /// Its weights before the first step.
    pub fn untrained(&self) -> Vec<f32> {
        self.model().untrained(&mut self.dice(0))
    }

    /// Each use of chance has dice of its own, so no device depends on how far another has come.
    fn dice(&self, purpose: u64) -> Rng {
        Rng::with_seed(Rng::with_seed(self.recipe.seed).u64(..) ^ Rng::with_seed(!purpose).u64(..))
    }

    /// The passages of a step, from 1, each with one more token than the model sees.
    pub fn passages(&self, step: usize) -> Vec<&[u16]> {
        let (mut dice, tokens) = (self.dice(1 + step as u64), &self.corpus.tokens);
        let mut passage = || &tokens[dice.u32(..(tokens.len() - CONTEXT) as u32) as usize..][..=CONTEXT];
        (0..self.recipe.batch / CONTEXT).map(|_| passage()).collect()
    }

    /// The input of a replica that takes the passages `mine`, `together` at a time, and writes their losses at `losses_at`.
    pub fn input(&self, step: usize, mine: Range<usize>, together: usize, losses_at: usize) -> Vec<f32> {
        let [first, second] = BETAS.map(|beta| (1.0 - f64::from(beta).powi(step as i32)).recip() as f32);
        let mut input = vec![self.recipe.rate * (step as f32 / WARM_UP).min(1.0), first, second, losses_at as f32];
        for group in self.passages(step)[mine].chunks(together) {
            input.extend(
                (0..=CONTEXT).flat_map(|position| group.iter().map(move |passage| f32::from(passage[position]))),
            );
        }
        input
    }

    /// The input of a sample: first tokens, and a random share for each later one. The shares are always
    /// the same, so the text changes only with the weights and the temperature.
    pub fn prompt(&self, temperature: f32) -> Vec<f32> {
        let (mut dice, mut input) = (self.dice(1), vec![temperature.max(1e-4); HEADER]);
        input.extend([self.corpus.commonest() as f32; SAMPLES]);
        input.extend((0..CONTEXT * SAMPLES).map(|_| dice.f32()));
        input
    }

    /// The passages that a device has written over its [`TrainingConfig::prompt`].
    pub fn written(&self, input: &[f32]) -> Vec<String> {
        let tokens = |sample: usize| input[HEADER + SAMPLES + sample..].iter().step_by(SAMPLES).take(CONTEXT);
        (0..SAMPLES).map(|sample| tokens(sample).map(|&token| self.corpus.symbol(token as usize)).collect()).collect()
    }

    /// Whether a loss is far worse than that of guessing at random, or is no number at all.
    pub fn has_diverged(&self, loss: f64) -> bool {
        !(0.0..2.0 * (self.corpus.symbols() as f64).ln() + 2.0).contains(&loss)
    }
}
