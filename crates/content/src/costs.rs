//! `costs.json`: the chips, models, drives and prices that the figures about cost start from.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Fact, Link};

/// The default inputs of the cost figures.
#[derive(Debug, Deserialize)]
pub struct Costs {
    #[serde(rename = "version")]
    _version: Version,
    /// The chips that are always compared.
    pub devices: DeviceRoles,
    /// The models that the cost figures select by default.
    pub models: ModelRoles,
    /// The ids of the models that the size slider stops at, smallest first.
    pub sizes: Vec<String>,
    /// The drives that a model can be loaded from.
    pub storage: Vec<Link>,
    /// The id of the drive that is selected by default.
    pub usual_storage: String,
    /// The price of electricity, in US dollars per kilowatt-hour.
    pub electricity_usd_kwh: Fact,
    /// The power usage effectiveness: a data centre's total power divided by that of its chips.
    pub cooling: Fact,
    /// The service life of a bought chip, in years.
    pub lifetime_years: Fact,
    /// The cost of the host server per GPU, in US dollars.
    pub server_usd: Fact,
    /// Human reading speed, in tokens per second. Slower generation counts as impractical.
    pub reading_tokens_s: Fact,
    /// The lowest generation speed that counts as fit for production, in tokens per second.
    pub production_tokens_s: Fact,
}

/// The ids of the chips that are always compared.
#[derive(Debug, Deserialize)]
pub struct DeviceRoles {
    /// The baseline CPU that speed-ups are relative to.
    pub cpu: String,
    /// A CPU with desktop memory.
    pub desktop_cpu: String,
    /// A large CPU, with server memory.
    pub server_cpu: String,
    /// The GPU that free hosted notebooks offer.
    pub free_gpu: String,
    /// A gaming card.
    pub desktop_gpu: String,
    /// A data-centre GPU of the generation before `gpu`.
    pub older_gpu: String,
    /// A data-centre GPU.
    pub gpu: String,
}

/// The ids of the models that the cost figures select by default.
#[derive(Debug, Deserialize)]
pub struct ModelRoles {
    /// A model small enough to fine-tune on a single GPU.
    pub tuned: String,
    /// The model for the pre-training and loading examples.
    pub medium: String,
    /// The model for the chat inference examples.
    pub chat: String,
    /// A model large enough to fill a data-centre GPU's memory.
    pub big: String,
}

impl Costs {
    pub(crate) fn device_ids(&self) -> [&String; 7] {
        let DeviceRoles { cpu, desktop_cpu, server_cpu, free_gpu, desktop_gpu, older_gpu, gpu } = &self.devices;
        [cpu, desktop_cpu, server_cpu, free_gpu, desktop_gpu, older_gpu, gpu]
    }

    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        self.device_ids().into_iter().try_for_each(|id| checker.device("devices", id))?;
        let ModelRoles { tuned, medium, chat, big } = &self.models;
        [tuned, medium, chat, big].into_iter().try_for_each(|id| checker.model("models", id))?;
        checker.require(!self.sizes.is_empty(), "sizes", "there must be at least one")?;
        self.sizes.iter().try_for_each(|id| checker.model("sizes", id))?;
        let mut ids = Vec::new();
        for (index, drive) in self.storage.iter().enumerate() {
            checker.id(&format!("storage[{index}].id"), &drive.id, &mut ids)?;
            checker.fact(&format!("storage[{index}].gb_s"), &drive.gb_s)?;
        }
        checker.known("usual_storage", "drive", &self.usual_storage, &ids)?;
        let facts = [
            ("electricity_usd_kwh", &self.electricity_usd_kwh),
            ("cooling", &self.cooling),
            ("lifetime_years", &self.lifetime_years),
            ("server_usd", &self.server_usd),
            ("reading_tokens_s", &self.reading_tokens_s),
            ("production_tokens_s", &self.production_tokens_s),
        ];
        facts.into_iter().try_for_each(|(place, fact)| checker.fact(place, fact))
    }
}
