//! Code that was written against the names of earlier releases still compiles, and gets the same results.
#![allow(deprecated)]

use content::{Content, shipped_files};
use estimate::economics::{Deal, RentOrBuy};
use estimate::schedule::{Job, Workload};
use estimate::{Chip, Heat, Matchup, Work};

#[test]
fn old_names_mean_the_renamed_items() {
    let (content, _) = Content::open_without_page(&shipped_files()).unwrap();
    let chips = Chip::default_pair(&content);
    let assumptions = &content.hardware.assumptions;
    let matchup = Matchup { cpu: chips.cpu.device, gpu: chips.gpu.device, link: None, assumptions };
    let work = Work { flop: 1e12, bytes: 1e9 };
    let old: Heat = matchup.heat(1.0, work);
    assert_eq!(old, matchup.compare(1.0, work));
    assert_eq!(Job::Chain, Workload::Chain);
    let _: fn(Deal) -> RentOrBuy = |same| same;
}
