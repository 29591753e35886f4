//! The source credits printed on an exported picture, whose numbers cannot be clicked to see their sources.

use content::Rich;
use formats::link::Link;

use super::text;
use crate::scene::content::content;
use crate::scene::{Figure, KeyName, key};

/// The source ids of the device, interconnect, drive, model or milestone with this id.
fn sources_of(id: &str) -> Vec<&'static String> {
    let content = content();
    let mut links = content.hardware.links.iter().chain(&content.costs.storage);
    let milestone = content.milestones.milestones.iter().find(|milestone| milestone.id == id);
    let facts =
        content.hardware.device(id).into_iter().flat_map(|device| [&device.fp32_tflops, &device.bandwidth_gb_s]);
    let facts = facts.chain(links.find(|link| link.id == id).map(|link| &link.gb_s)).flat_map(|fact| &fact.source);
    let model = content.models.model(id).and_then(|model| model.source.as_ref());
    facts.chain(model).chain(milestone.map(|milestone| &milestone.flop.source)).collect()
}

/// The line that credits the scene's own sources, and those of every chip, model and drive that is chosen in it.
pub fn published(figure: &Figure, link: &Link) -> Rich {
    let scene = figure.scene(link);
    let chosen = (scene.keys)().into_iter().flat_map(|key| {
        // An unset CPU or GPU key means the race figure's default chip.
        let unset = match KeyName(key.name) {
            key::CPU if key.default.is_empty() => &content().race.cpu,
            key::GPU if key.default.is_empty() => &content().race.gpu,
            _ => &key.default,
        };
        sources_of(link.get(key.name).unwrap_or(unset))
    });
    let mut titles: Vec<&str> = Vec::new();
    for id in chosen.chain(figure.lecture(scene).into_iter().flat_map(|lecture| &lecture.sources)) {
        let title = content().sources[id].title.as_str();
        if !titles.contains(&title) {
            titles.push(title);
        }
    }
    if titles.is_empty() { text().picture_no_sources() } else { text().picture_sources(titles.join(" · ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_credits_follow_what_is_chosen() {
        let credits = |link: &str| published(crate::figures::loaded("race"), &Link::parse(link)).to_string();
        let source = content().hardware.device("epyc-9554").unwrap().fp32_tflops.source.as_ref().unwrap();
        let title = &content().sources[source].title;
        assert!(credits("#race?cpu=epyc-9554").contains(title) && !credits("#race").contains(title));
        let drawn = published(crate::figures::loaded("architecture"), &Link::default());
        assert_ne!(drawn, text().picture_no_sources());
    }
}
