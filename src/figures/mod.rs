//! The registry of figures. Adding a figure is one module and one entry here.

pub mod architecture;
mod attention;
mod benchmark;
mod economics;
mod flops;
mod ladder;
pub mod lineup;
mod loading;
pub mod matchup;
mod matmul;
mod primer;
pub mod race;
mod roofline;
mod running;
mod scene;
mod state;
mod takeaways;
mod timeline;
mod train;
pub mod yours;

pub use scene::{Figure, Parts, Scene};
pub use state::{State, complaint, describe, quoted};

static FIGURES: [Figure; 14] = [
    race::FIGURE,
    architecture::FIGURE,
    matmul::FIGURE,
    attention::FIGURE,
    loading::FIGURE,
    benchmark::FIGURE,
    economics::FIGURE,
    timeline::FIGURE,
    takeaways::FIGURE,
    train::FIGURE,
    flops::FIGURE,
    roofline::FIGURE,
    ladder::FIGURE,
    primer::FIGURE,
];

/// The ids of all figures.
pub fn ids() -> Vec<&'static str> {
    FIGURES.iter().map(|figure| figure.id).collect()
}

/// Every scene, as `figure/scene`.
pub fn scene_names() -> Vec<String> {
    FIGURES.iter().flat_map(|figure| figure.scenes.iter().map(|scene| figure.name_of(scene))).collect()
}

/// The figure with this id.
pub fn find(id: &str) -> Option<&'static Figure> {
    FIGURES.iter().find(|figure| figure.id == id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scene_keeps_the_contract() {
        for (figure, scene) in FIGURES.iter().flat_map(|figure| figure.scenes.iter().map(move |scene| (figure, scene)))
        {
            assert!(scene.answered_from < scene.steps.len() && !(scene.question)().to_string().is_empty());
            assert!(figure.lecture(scene).is_some(), "{} has no question for the room", figure.name_of(scene));
            let keys = figure.keys(scene);
            for key in &keys {
                assert_eq!(key.read(&key.default).as_ref(), Ok(&key.default), "{}: {}", figure.id, key.name);
                assert_eq!(
                    keys.iter().filter(|other| other.name == key.name).count(),
                    1,
                    "{}: {}",
                    figure.id,
                    key.name
                );
            }
        }
    }
}
