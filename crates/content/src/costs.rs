//! `costs.json`: the chips, models, drives and prices that the figures about cost start from.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Fact, Link};

/// What the figures about cost start from.
#[derive(Debug, Deserialize)]
pub struct Costs {
    #[serde(rename = "version")]
    _version: Version,
    /// The chips that are always compared.
    pub devices: DeviceRoles,
    /// The models that scenes open on.
    pub models: ModelRoles,
    /// The ids of the models that the size slider stops at, smallest first.
    pub sizes: Vec<String>,
    /// Drives.
    pub storage: Vec<Link>,
    /// The id of the one that is chosen at first.
    pub usual_storage: String,
    /// The price of electricity.
    pub electricity_usd_kwh: Fact,
    /// A building's power over that of its chips.
    pub cooling: Fact,
    /// How long a bought chip lasts.
    pub lifetime_years: Fact,
    /// What a server adds to the price of each card in it.
    pub server_usd: Fact,
    /// How fast people read. Slower than this is impractical.
    pub reading_tokens_s: Fact,
    /// The speed from which a model is fit for production.
    pub production_tokens_s: Fact,
}

/// The ids of the chips that are always compared.
#[derive(Debug, Deserialize)]
pub struct DeviceRoles {
    /// The CPU that speed-ups are against.
    pub cpu: String,
    /// A CPU with desktop memory.
    pub desktop_cpu: String,
    /// A large CPU, with server memory.
    pub server_cpu: String,
    /// What a free notebook offers.
    pub free_gpu: String,
    /// A gaming card.
    pub desktop_gpu: String,
    /// A data-centre GPU of the generation before.
    pub older_gpu: String,
    /// A data-centre GPU.
    pub gpu: String,
}

/// The ids of the models that scenes open on.
#[derive(Debug, Deserialize)]
pub struct ModelRoles {
    /// One that a single GPU can fine-tune.
    pub tuned: String,
    /// One to pre-train and to load.
    pub medium: String,
    /// One to talk to.
    pub chat: String,
    /// One that fills a data-centre GPU.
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
