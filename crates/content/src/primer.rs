//! `primer.json`: how to use a GPU oneself.

use serde::Deserialize;

use crate::file::{Checker, Version};
use crate::{ContentError, Listing, Text};

/// The primer's lessons and labels.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Primer {
    #[serde(rename = "version")]
    _version: Version,
    /// One for each scene, in the order of the tabs.
    pub lessons: [Lesson; 6],
    /// The labels.
    pub text: PrimerText,
}

/// One scene of the primer.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// The label of its tab.
    pub tab: Text,
    /// Its headline.
    pub answer: Text,
    /// What can be copied.
    pub listings: Vec<Listing>,
    /// What to notice, beside that.
    pub points: Vec<Text>,
    /// Which of its paths have been run.
    pub tried: Text,
}

impl Primer {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        for (index, lesson) in self.lessons.iter().enumerate() {
            let titles = lesson.listings.iter().map(|listing| &listing.title);
            let mut texts =
                [&lesson.tab, &lesson.answer, &lesson.tried].into_iter().chain(&lesson.points).chain(titles);
            texts.try_for_each(|text| checker.text(&format!("lessons[{index}]"), text, &[]))?;
        }
        self.text.check(checker)
    }
}

crate::table::texts! {
    /// The labels of the `primer` figure.
    PrimerText {
        question()
        pytorch()
        pytorch_about()
        cublas()
        cublas_about()
        cudnn()
        cudnn_about()
        cuda()
        cuda_about()
        gpu()
        gpu_about()
        stack_alternative()
        cpu()
        model()
        model_moves()
        one_batch()
        batch_moves()
        loss()
        loss_moves()
        copies_alternative()
        waits()
        too_soon()
        in_time()
        waiting_alternative()
        reads()
        strip_key()
        starved()
        one_lane()
        full()
        utilisation_alternative()
        batch_title(model, size, device)
        batch(batch)
        batch_over(batch)
        data_parallel()
        model_parallel()
        gpu_number(number)
        gradients()
        activations()
        parallel_alternative()
    }
}
