//! Prints the default configuration's initial weights and first 20 batches as JSON, which `tests/fixtures/pytorch.py`
//! reads to train the same model in PyTorch.

use train::{ALICE, BadText, Corpus, Hyperparameters, Size, TrainingConfig};

fn main() -> Result<(), BadText> {
    let recipe =
        Hyperparameters { size: Size::Small, batch: 512, seed: 1, rate: Size::Small.usual_rate(), rounded: false };
    let config = TrainingConfig { recipe, corpus: Corpus::new(ALICE)?.into() };
    let (model, batches) = (config.model(), (1..=20).map(|step| config.passages(step)).collect::<Vec<_>>());
    let shape = [model.symbols, model.width, model.heads, model.layers];
    println!(
        "{}",
        serde_json::json!({ "shape": shape, "rate": recipe.rate, "weights": config.untrained(), "batches": batches })
    );
    Ok(())
}
