//! Makes a device of what this visit has measured, and of what the reader has said.

use std::cell::{Cell, RefCell};

use content::{Design, Device, Fact, Kind, Origin, Own};
use formats::human;
use formats::keys::{Key, Unit};
use formats::link::Link;
use leptos::prelude::*;

use super::{IDS, Need, text};
use crate::figures::State;
use crate::lab::results::{Side, results};
use crate::page::Route;

/// For each side, the keys of its memory in GiB and its power in watts.
pub const TOLD_KEYS: [[&str; 2]; 2] = [["cpu-memory", "cpu-power"], ["gpu-memory", "gpu-power"]];

thread_local! {
    static TOLD: Cell<Option<State>> = const { Cell::new(None) };
    static LATEST: RefCell<[Option<&'static Device>; 2]> = RefCell::default();
}

/// What a browser cannot measure, and the reader has typed. Like the measurements, it lasts for the
/// visit and serves every figure, so it is in no link.
pub struct Told;

impl Told {
    /// Makes room for it, under an owner that lasts as long as the page.
    pub fn prepare() {
        let units = [Unit::Named(&["gib", "gb", "g"]), Unit::Named(&["watts", "w"])];
        let keys = TOLD_KEYS
            .into_iter()
            .flatten()
            .zip(units.into_iter().cycle())
            .map(|(name, unit)| Key::decimal(name, 0.1, 10_000.0, unit, None));
        let route = Route::detached(Link::default(), Callback::new(drop));
        TOLD.set(Some(State::page(route, "", keys.collect(), Vec::new())));
    }

    pub fn state() -> Option<State> {
        TOLD.get()
    }
}

/// The reader's device on this side, as far as it is known now.
pub fn device(side: Side) -> &'static Device {
    let now = describe(side);
    // Figures hold devices for as long as the content. There is a new one only for a new measurement.
    LATEST.with_borrow_mut(|latest| match latest[side as usize] {
        Some(known) if *known == now => known,
        _ => *latest[side as usize].insert(Box::leak(Box::new(now))),
    })
}

/// The fact that meets a need.
pub fn fact(side: Side, need: Need) -> &'static Fact {
    match (need, device(side)) {
        (Need::Memory, Device { design: Some(design), .. }) => &design.memory_gb,
        (Need::Power, Device { design: Some(design), .. }) => &design.power_w,
        (_, device) => &device.bandwidth_gb_s,
    }
}

fn describe(side: Side) -> Device {
    let survey = results().roofs.read()[side as usize].as_ref().map(|roofed| roofed.survey.clone());
    let measured =
        |value: Option<f64>, unit: f64| Fact::own(value.map(|value| human::round(value / unit, 3)), Origin::Measured);
    let [memory_gb, power_w] =
        TOLD_KEYS[side as usize].map(|key| Fact::own(Told::state().and_then(|told| told.number(key)), Origin::Typed));
    let (kind, name, noun) = match side {
        Side::Cpu => (Kind::Cpu, text().cpu(), text().cpu_noun()),
        Side::Gpu if results().has_software_gpu() => (Kind::Gpu, text().gpu(), text().software_gpu_noun()),
        Side::Gpu => (Kind::Gpu, text().gpu(), text().gpu_noun()),
    };
    let peak =
        survey.iter().map(|survey| survey.peak()).chain(results().best_rates.read()[side as usize]).reduce(f64::max);
    let unknown = || Fact::own(None, Origin::Unknown);
    Device {
        id: IDS[side as usize].into(),
        name: name.to_string(),
        kind,
        fp32_tflops: measured(peak, 1e12),
        bandwidth_gb_s: measured(survey.as_ref().map(|survey| survey.bandwidth()), 1e9),
        price_usd: None,
        rent_usd_h: None,
        design: Some(Design {
            units: unknown(),
            lanes: unknown(),
            clock_ghz: unknown(),
            lone_clock_ghz: None,
            cache_mb: None,
            half_tflops: None,
            matrix_units: None,
            memory_gb,
            memory: text().memory_of(name).to_string(),
            power_w,
            cpu: None,
        }),
        own: Some(Own {
            noun: noun.to_string(),
            delay_us: measured(survey.as_ref().map(|survey| survey.launch), 1e-6),
            copy: content::Link {
                id: String::new(),
                name: text().copy().to_string(),
                gb_s: measured(survey.map(|survey| survey.copy), 1e9),
            },
        }),
    }
}
