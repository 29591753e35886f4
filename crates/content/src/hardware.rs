//! `hardware.json`: chips, links, and the assumptions that estimates rest on.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Design, Side};

/// Chips, links, and the assumptions that estimates rest on.
#[derive(Debug, Deserialize)]
pub struct Hardware {
    #[serde(rename = "version")]
    _version: Version,
    /// Every chip that a reader can choose.
    pub devices: Vec<Device>,
    /// Connections between a CPU's memory and a GPU's.
    pub links: Vec<Link>,
    /// Figures that hold for all chips.
    pub assumptions: Assumptions,
}

/// A number, and where it comes from.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Fact {
    /// The number, in the unit that its field names.
    pub value: f64,
    /// The id of its source. A number without one is shown as an assumption.
    pub source: Option<String>,
    /// How it follows from the source, or when it held.
    pub note: Option<String>,
    /// Whether it is from the content, as all but those of the reader's own devices are.
    #[serde(skip)]
    pub origin: Origin,
}

/// How a fact came to be known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// It is in the content.
    #[default]
    Listed,
    /// This visit measured it.
    Measured,
    /// The reader typed it.
    Typed,
    /// It is not known, and its value means nothing.
    Unknown,
}

impl Fact {
    /// A fact about one of the reader's own devices, which is unknown without a value.
    pub fn own(value: Option<f64>, origin: Origin) -> Self {
        Self {
            value: value.unwrap_or(1.0),
            source: None,
            note: None,
            origin: value.map_or(Origin::Unknown, |_| origin),
        }
    }

    /// Its value, if it has one.
    pub fn known(&self) -> Option<f64> {
        (self.origin != Origin::Unknown).then_some(self.value)
    }
}

/// What sort of chip a device is.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A CPU.
    Cpu,
    /// A GPU with memory of its own.
    Gpu,
    /// The GPU of a chip whose CPU shares its memory, such as Apple's.
    Soc,
}

/// A chip.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Device {
    /// Its name in links.
    pub id: String,
    /// Its name for people.
    pub name: String,
    /// What sort of chip it is.
    pub kind: Kind,
    /// Peak f32 arithmetic without matrix units, in TFLOP/s.
    pub fp32_tflops: Fact,
    /// Peak memory bandwidth, in GB/s.
    pub bandwidth_gb_s: Fact,
    /// What one costs, in US dollars.
    pub price_usd: Option<Fact>,
    /// What one costs to rent, in US dollars an hour.
    pub rent_usd_h: Option<Fact>,
    /// What is inside it.
    pub design: Option<Design>,
    /// What only a device of the reader's own has.
    #[serde(skip)]
    pub own: Option<Own>,
}

/// What only a device of the reader's own has.
#[derive(Clone, Debug, PartialEq)]
pub struct Own {
    /// What it is called after “the” or “one”.
    pub noun: String,
    /// Its delay to start, in microseconds.
    pub delay_us: Fact,
    /// The way from the page into its memory.
    pub copy: Link,
}

impl Device {
    /// Whether the device's id stands for a CPU or a GPU. A system on a chip counts as its GPU.
    pub fn side(&self) -> Side {
        if self.kind == Kind::Cpu { Side::Cpu } else { Side::Gpu }
    }

    /// What it is called after “the” or “one”.
    pub fn noun(&self) -> &str {
        self.own.as_ref().map_or(&self.name, |own| &own.noun)
    }

    /// Its delay to start, in microseconds.
    pub fn delay_us<'a>(&'a self, assumptions: &'a Assumptions) -> &'a Fact {
        let usual = self.side().pick(&assumptions.cpu_start_us, &assumptions.gpu_launch_us);
        self.own.as_ref().map_or(usual, |own| &own.delay_us)
    }
}

/// A connection between memories, or a drive.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Link {
    /// Its name in the content.
    pub id: String,
    /// Its name for people.
    pub name: String,
    /// Bandwidth in one direction, in GB/s.
    pub gb_s: Fact,
}

/// Figures that hold for all chips.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Assumptions {
    /// The delay before a CPU's cores are all at work, in microseconds.
    pub cpu_start_us: Fact,
    /// The delay before a GPU starts a kernel, in microseconds.
    pub gpu_launch_us: Fact,
    /// A range covers either chip being this many times slower than its estimate.
    pub slowdown: Fact,
}

impl Hardware {
    /// The CPUs, or the GPUs, in the file's order.
    pub fn on_side(&self, side: Side) -> impl Iterator<Item = &Device> {
        self.devices.iter().filter(move |device| device.side() == side)
    }

    /// The CPUs if `cpu` is true, and else the GPUs.
    #[deprecated(note = "use `on_side`")]
    pub fn of_kind(&self, cpu: bool) -> impl Iterator<Item = &Device> {
        self.on_side(if cpu { Side::Cpu } else { Side::Gpu })
    }

    /// The device with this id.
    pub fn device(&self, id: &str) -> Option<&Device> {
        self.devices.iter().find(|device| device.id == id)
    }

    /// The link with this id.
    pub fn link(&self, id: &str) -> Option<&Link> {
        self.links.iter().find(|link| link.id == id)
    }

    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        let fact = |place: String, fact: &Fact| checker.fact(&place, fact);
        let mut ids = Vec::new();
        for (index, device) in self.devices.iter().enumerate() {
            let place = |field: &str| format!("devices[{index}].{field}");
            checker.id(&place("id"), &device.id, &mut ids)?;
            fact(place("fp32_tflops"), &device.fp32_tflops)?;
            fact(place("bandwidth_gb_s"), &device.bandwidth_gb_s)?;
            device.price_usd.iter().try_for_each(|price| fact(place("price_usd"), price))?;
            device.rent_usd_h.iter().try_for_each(|rent| fact(place("rent_usd_h"), rent))?;
            if let Some(design) = &device.design {
                design.check(checker, &place("design"))?;
                let suits = design.cpu.is_none() || device.kind == Kind::Soc;
                checker.require(suits, &place("design.cpu"), "only a device of the kind `soc` has one")?;
            }
        }
        for side in Side::BOTH {
            let drawable = self.on_side(side).any(|device| device.design.is_some());
            checker.require(drawable, "devices", "at least one CPU and one GPU need a `design`")?;
        }
        for (index, link) in self.links.iter().enumerate() {
            checker.id(&format!("links[{index}].id"), &link.id, &mut ids)?;
            fact(format!("links[{index}].gb_s"), &link.gb_s)?;
        }
        let Assumptions { cpu_start_us, gpu_launch_us, slowdown } = &self.assumptions;
        fact("assumptions.cpu_start_us".into(), cpu_start_us)?;
        fact("assumptions.gpu_launch_us".into(), gpu_launch_us)?;
        fact("assumptions.slowdown".into(), slowdown)?;
        checker.require(slowdown.value >= 1.0, "assumptions.slowdown", "the value must be at least 1")
    }
}
