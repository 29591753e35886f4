//! Prints the default lesson's first weights and batches, for `tests/fixtures/pytorch.py`.

use train::{ALICE, BadText, Corpus, Lesson, Recipe, Size};

fn main() -> Result<(), BadText> {
    let recipe = Recipe { size: Size::Small, batch: 512, seed: 1, rate: Size::Small.usual_rate(), rounded: false };
    let lesson = Lesson { recipe, corpus: Corpus::new(ALICE)?.into() };
    let (model, batches) = (lesson.model(), (1..=20).map(|step| lesson.passages(step)).collect::<Vec<_>>());
    let shape = [model.symbols, model.width, model.heads, model.layers];
    println!(
        "{}",
        serde_json::json!({ "shape": shape, "rate": recipe.rate, "weights": lesson.untrained(), "batches": batches })
    );
    Ok(())
}
