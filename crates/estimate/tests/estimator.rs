//! Cross-validates the estimator against published runs, and tests its properties on random input.

use std::fmt::Write;

use content::{Hardware, Models, Runs};
use estimate::Chip;
use estimate::calibration::{Calibration, DECODING_RANGE, Fit, Sample, TRAINING_RANGE};
use estimate::decoding::Decoding;
use estimate::economics::RentOrBuy;
use estimate::loading::Loading;
use estimate::memory::Footprint;
use estimate::training::{Network, Training};
use estimate::transformer::Account;
use fastrand::Rng;

fn runs() -> Runs {
    serde_json::from_str(include_str!("../../../content/runs.json")).unwrap()
}

fn hardware() -> Hardware {
    serde_json::from_str(include_str!("../../../content/hardware.json")).unwrap()
}

fn models() -> Models {
    serde_json::from_str(include_str!("../../../content/models.json")).unwrap()
}

/// For training and then decoding: each run's name, its published result, and its leave-one-out estimate.
fn left_out() -> [Vec<(String, f64, f64)>; 2] {
    let (runs, [training, decoding]) = (runs(), Calibration::samples(&runs()).map(|samples| Fit::left_out(&samples)));
    let training = runs.training.iter().filter(|run| run.calibrates).zip(training);
    let decoding = runs.decoding.iter().zip(decoding);
    [
        training.map(|(run, hours)| (format!("{} | {}", run.name, run.device), run.device_hours, hours)).collect(),
        decoding
            .map(|(run, seconds)| {
                (format!("{} | {}, {}", run.name, run.device, run.engine), run.tokens_per_s, 1.0 / seconds)
            })
            .collect(),
    ]
}

#[test]
fn runs_that_were_left_out_are_predicted_and_lie_in_the_range() {
    let targets = [(13, 0.20, TRAINING_RANGE, 1.6), (19, 0.15, DECODING_RANGE, 1.35)];
    for (rows, (count, most_error, range, widest)) in left_out().into_iter().zip(targets) {
        let mut errors: Vec<f64> =
            rows.iter().map(|(_, published, estimate)| (estimate / published - 1.0).abs()).collect();
        errors.sort_by(f64::total_cmp);
        let held =
            rows.iter().filter(|(_, published, estimate)| (published / estimate).ln().abs() <= f64::ln(range)).count();
        println!("median error {:.3}, and {held} of {count} in range", errors[count / 2]);
        assert_eq!(rows.len(), count);
        assert!(errors[count / 2] <= most_error && range <= widest && 4 * held >= 3 * count);
    }
}

#[test]
fn the_manual_has_those_predictions() {
    for rows in left_out() {
        let mut table = String::new();
        for (name, published, estimate) in rows {
            let decimals = usize::from(published < 1000.0);
            writeln!(
                table,
                "| {name} | {published:.decimals$} | {estimate:.decimals$} | {:+.0}% |",
                100.0 * (estimate / published - 1.0)
            )
            .unwrap();
        }
        assert!(
            include_str!("../../../docs/estimates.md").replace("\r\n", "\n").contains(&table),
            "docs/estimates.md should have:\n{table}"
        );
    }
}

#[test]
fn the_page_s_formulas_are_those_that_were_fitted() {
    let (runs, hardware, models) = (runs(), hardware(), models());
    let (calibration, chip) = (Calibration::of(&runs), |id| Chip::named_by(hardware.device(id).unwrap()).unwrap());
    let account = |id: &Option<String>| Account::new(&models.model(id.as_ref().unwrap()).unwrap().shape);

    let run = runs.training.iter().find(|run| run.name == "Llama 3.1 405B").unwrap();
    let training = Training {
        count: 16_384.0,
        ..Training::new(Network::of(&account(&run.model)), run.tokens, chip("h100"), calibration)
    };
    assert!((training.device_hours() / calibration.training.predict(Sample::training(run)) - 1.0).abs() < 1e-9);

    let run = runs.decoding.iter().find(|run| run.device == "RTX 4090").unwrap();
    let account = account(&run.model);
    let bits = 8.0 * run.weight_bytes / account.parameters;
    let decoding =
        Decoding { account, chip: chip("rtx-4090"), count: 1.0, bits, context: 512.0, batch: 1.0, calibration };
    assert!((decoding.tokens_per_second() * calibration.decoding.predict(Sample::decoding(run)) - 1.0).abs() < 1e-9);
}

#[test]
fn runs_that_say_nothing_about_an_overhead_still_give_a_fit() {
    let same = Fit::of(&[Sample::training(&runs().training[0]); 3]);
    assert_eq!((same.overhead, (100.0 / same.slowness).round()), (0.0, 39.0));
}

/// Draws a log-uniform number from `low` to `high`. About one draw in six lands on a limit, to test the extremes.
fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low * (high / low).powf((1.2 * rng.f64() - 0.1).clamp(0.0, 1.0))
}

#[test]
fn every_estimate_is_finite_and_more_work_is_never_faster() {
    let (hardware, models, calibration, mut rng) = (hardware(), models(), Calibration::of(&runs()), Rng::with_seed(4));
    for _ in 0..5000 {
        let chip = Chip::named_by(&hardware.devices[rng.usize(..hardware.devices.len())]).unwrap();
        let account = Account::new(&models.models[rng.usize(..models.models.len())].shape);
        let [parameters, tokens, count, bits, context, batch, more] =
            [1e14, 1e15, 1e6, 64.0, 1e7, 1e5, 10.0].map(|high| between(&mut rng, 1.0, high));

        let network = if rng.bool() { Network::of(&account) } else { Network::typical(parameters) };
        let utilisation = rng.bool().then(|| between(&mut rng, 0.001, 1.0));
        let training =
            Training { count, utilisation, cpu_half: rng.bool(), ..Training::new(network, tokens, chip, calibration) };
        let sized = |parameters| Training { network: Network::typical(parameters), ..training }.seconds();
        assert!(
            Training { tokens: more * tokens, ..training }.seconds() >= training.seconds()
                && sized(more * parameters) >= sized(parameters)
        );
        let larger = Training { count: more * count, ..training };
        assert!(
            larger.seconds() <= training.seconds() && larger.device_hours() >= training.device_hours() * (1.0 - 1e-12)
        );
        assert!(training.share_of_peak() <= 1.0 + 1e-12);

        let decoding = Decoding { account, chip, count: 1.0, bits, context, batch, calibration };
        let busier = Decoding { batch: more * batch, ..decoding };
        for heavier in
            [busier, Decoding { bits: more * bits, ..decoding }, Decoding { context: more * context, ..decoding }]
        {
            assert!(heavier.tokens_per_second() <= decoding.tokens_per_second() * (1.0 + 1e-12));
            assert!(heavier.footprint().total() >= decoding.footprint().total());
        }
        assert!(
            more * busier.tokens_per_second() >= decoding.tokens_per_second() * (1.0 - 1e-12),
            "the total never falls"
        );

        let [storage, link] = [(); 2].map(|()| &hardware.links[rng.usize(..hardware.links.len())]);
        let loading = Loading { account, bits, storage, link, chip, count: 1.0, offload: rng.bool() };
        let fatter = Loading { bits: more * bits, ..loading };
        assert!(fatter.load_seconds() >= loading.load_seconds() && fatter.pass_seconds() >= loading.pass_seconds());

        let [price, rent, electricity] = [1e8, 500.0, 10.0].map(|high| between(&mut rng, 0.001, high));
        let rent_or_buy = RentOrBuy {
            hours: training.seconds() / 3600.0,
            count,
            runs: batch,
            price,
            rent,
            kilowatts: 0.5,
            electricity,
            lifetime: more,
        };
        let numbers = [
            training.seconds(),
            training.kilowatt_hours(1.0),
            decoding.tokens_per_second(),
            Footprint::training(&account, context, batch).total(),
            loading.pass_seconds(),
            rent_or_buy.months(rent_or_buy.break_even().unwrap_or(1.0)),
            rent_or_buy.lifetime_runs(),
        ];
        assert!(numbers.iter().all(|number| number.is_finite() && *number > 0.0), "{numbers:?}");
    }
}
