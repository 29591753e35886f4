//! Opens content that was edited for an earlier release.
//!
//! Releases only add to the format, so an older file parses as it is. What it lacks is then taken
//! from the content that this release ships, and nothing that it has is changed.

use serde::Deserialize;

use crate::file::{Version, parse};
use crate::{Content, Design, Kind};

/// Whether these are the bytes of a content file from an earlier release.
pub fn is_older(bytes: &[u8]) -> bool {
    is_before(bytes, Version::CURRENT)
}

pub(crate) fn is_before(bytes: &[u8], version: u32) -> bool {
    #[derive(Deserialize)]
    struct Header {
        version: Version,
    }
    parse::<Header>(("", bytes)).is_ok_and(|header| header.version.is_before(version))
}

impl Content {
    /// Adds from `shipped` what the files of this content lack, where `before` says that one is from before a version.
    pub(crate) fn fill_from(&mut self, shipped: Content, before: &dyn Fn(&'static str, u32) -> bool) {
        if before("ui.json", 4) {
            self.ui.fill_from(shipped.ui);
        }
        if before("race.json", 3) {
            self.race.text.fill_from(shipped.race.text);
        }
        if before("primer.json", 4) {
            self.primer.text.fill_from(shipped.primer.text);
        }
        if before("takeaways.json", 4) {
            self.takeaways.fill_from(shipped.takeaways);
        }
        let since = [("ladder/", 3), ("roofline/", 3), ("train/", 4)];
        let is_later = |scene: &str| {
            since.iter().any(|&(figure, version)| scene.starts_with(figure) && before("teaching.json", version))
        };
        for (scene, lecture) in shipped.teaching.scenes.into_iter().filter(|(scene, _)| is_later(scene)) {
            self.teaching.scenes.entry(scene).or_insert(lecture);
        }
        // Whatever else is filled in may cite a source, so these are added whichever file is older.
        for (id, source) in shipped.sources {
            self.sources.entry(id).or_insert(source);
        }
        if before("hardware.json", 2) {
            let launches = self.milestones.chips.iter().map(|launch| &launch.device);
            let named: Vec<&String> =
                self.costs.device_ids().into_iter().chain(launches).chain([&self.runs.mlperf.device]).collect();
            for twin in shipped.hardware.devices {
                match self.hardware.devices.iter_mut().find(|device| device.id == twin.id) {
                    Some(device) if device.design.is_none() => {
                        device.design = twin
                            .design
                            .map(|design| Design { cpu: design.cpu.filter(|_| device.kind == Kind::Soc), ..design });
                        device.rent_usd_h = device.rent_usd_h.take().or(twin.rent_usd_h);
                    }
                    // The later figures need the chips that they name, even if a course had taken those out.
                    None if named.contains(&&twin.id) => self.hardware.devices.push(twin),
                    _ => (),
                }
            }
        }
    }
}
