//! Turns a file of content version 1 to 4 into an overlay.
//!
//! Those releases read each file by itself, so a course removed a record or an optional key by deleting it. An
//! overlay would bring it back. This module therefore spells each such deletion out. The tables describe released
//! files, and do not change when content is added.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::overlay::{REMOVED, id};
use crate::{ContentError, json};

/// The version of the files that this release ships, and of a file that names none.
const CURRENT: u32 = 5;

/// The top-level keys of each file that could have deletions. A file that lacks one never opened by itself, so it
/// is an overlay already, whatever version it names.
const COMPLETE: [(&str, &str); 9] = [
    ("architecture.json", "cpu_wait_cycles gpu_wait_cycles weight text"),
    ("costs.json", "devices models sizes storage usual_storage electricity_usd_kwh cooling lifetime_years server_usd"),
    ("hardware.json", "devices links assumptions"),
    ("heads.json", "source sentences"),
    ("ladder.json", "cpu gpu rungs text"),
    ("milestones.json", "opens_on milestones chips"),
    ("models.json", "small large models"),
    ("runs.json", "training decoding mlperf"),
    ("teaching.json", "address scenes text"),
];

/// The keys that could be left out, each group with the first version in which leaving one out was a choice.
const OPTIONAL: [(u32, &str); 2] = [
    (1, "source note price_usd"),
    (
        2,
        "design rent_usd_h lone_clock_ghz cache_mb half_tflops matrix_units cpu tpu landmark parameters count days cost_usd basis sources",
    ),
];

/// The released records by the key of their list, each group with the first version in which lacking one was a choice.
const RECORDS: [(&str, u32, &str); 11] = [
    ("devices", 1, "m3 m3-pro m3-max rtx-3090 rtx-5090 h200 mi300x"),
    // Version 1 had these too, but figures that came later need them.
    ("devices", 2, "xeon-6426y epyc-9554 ryzen-7950x gtx-580 p100 v100 t4 rtx-4090 a100 h100 b200"),
    ("links", 1, "pcie-4 pcie-5"),
    (
        "models",
        2,
        "gpt2-small gpt2-medium gpt2-large gpt2-xl gpt3-175b llama2-7b llama2-13b llama2-70b llama3.2-1b llama3.1-8b \
         llama3.1-70b llama3.1-405b mixtral-8x7b deepseek-v3 cs336-small cs336-medium cs336-large cs336-xl",
    ),
    ("storage", 2, "sata-ssd nvme-3 nvme-4 nvme-5 ib-ndr ddr5-4800-dual ddr5-5600-dual"),
    (
        "milestones",
        2,
        "alexnet resnet transformer-base transformer-big bert gpt2 gpt3 palm bloom llama1 gpt4 llama2 llama3.1-405b \
         deepseek-v3 grok3 llama4-scout smollm3 apertus-70b trinity-large",
    ),
    ("sentences", 2, "chef chip"),
    ("heads", 2, "next previous same"),
    (
        "scenes",
        2,
        "race/race architecture/race architecture/inside architecture/peak architecture/build matmul/product matmul/scale \
         attention/sentence attention/length loading/once loading/token benchmark/training benchmark/inference \
         benchmark/memory economics/economics timeline/timeline takeaways/reasons takeaways/you takeaways/choose \
         flops/flops primer/cuda primer/pytorch primer/timing primer/watching primer/batch primer/parallel",
    ),
    ("scenes", 3, "roofline/roofs roofline/batch ladder/rungs ladder/own"),
    ("scenes", 4, "train/learning train/gap train/step"),
];

/// A file's `version`, which says how the file is to be read.
#[derive(Debug, Deserialize)]
#[serde(try_from = "u32")]
pub struct Version(u32);

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1..=CURRENT => Ok(Self(version)),
            _ => Err(format!("this release reads versions 1 to {CURRENT}, not version {version}")),
        }
    }
}

fn version(file: &'static str, json: &Value) -> Result<u32, ContentError> {
    let Some(version) = json.get("version") else { return Ok(CURRENT) };
    let version = json::read::<Version>(file, version, &Default::default());
    version.map(|version| version.0).map_err(|error| ContentError { place: "version".into(), ..error })
}

/// Whether these are the bytes of a content file from an earlier release.
pub fn is_older(bytes: &[u8]) -> bool {
    let version = json::text("", bytes).and_then(|text| version("", &json::parse("", text)?));
    version.is_ok_and(|version| version < CURRENT)
}

/// Rewrites `edited` as an overlay on `shipped`, if it is a complete file of an earlier release.
pub fn to_overlay(file: &'static str, edited: &mut Value, shipped: &Value) -> Result<(), ContentError> {
    let version = version(file, edited)?;
    let is_complete =
        |&(name, keys): &(&str, &str)| name == file && keys.split(' ').all(|key| edited.get(key).is_some());
    if version < CURRENT && COMPLETE.iter().any(is_complete) {
        mark_deletions(version, "", edited, shipped);
    }
    Ok(())
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// Marks what `edited` deleted from `shipped`. Both are the value of the key `parent`.
fn mark_deletions(version: u32, parent: &str, edited: &mut Value, shipped: &Value) {
    let was_released =
        |name: &str| RECORDS.iter().any(|&(list, since, ids)| list == parent && since <= version && lists(ids, name));
    let was_optional = |key: &str| OPTIONAL.iter().any(|&(since, keys)| since <= version && lists(keys, key));
    match (edited, shipped) {
        (Value::Object(edited), Value::Object(shipped)) if parent != "text" => {
            for (key, original) in shipped {
                match edited.get_mut(key) {
                    Some(value) => mark_deletions(version, key, value, original),
                    // Every field of a model's shape has a default.
                    None if parent == "shape" || was_optional(key) || was_released(key) => {
                        edited.insert(key.clone(), Value::Null);
                    }
                    None if key == "design" => inherit_design(edited),
                    None => (),
                }
            }
        }
        (Value::Array(edited), Value::Array(shipped)) => {
            for (name, original) in shipped.iter().filter_map(|record| Some((id(record)?, record))) {
                match edited.iter_mut().find(|record| id(record) == Some(name)) {
                    Some(record) => mark_deletions(version, "", record, original),
                    None if was_released(name) => edited.push(json!({ "id": name, REMOVED: true })),
                    None => (),
                }
            }
        }
        _ => (),
    }
}

/// A device of version 1 takes the shipped design. Only a system on a chip may keep that design's CPU.
fn inherit_design(device: &mut Map<String, Value>) {
    if device.get("kind").is_some_and(|kind| kind != "soc") {
        device.insert("design".into(), json!({ "cpu": null }));
    }
}
