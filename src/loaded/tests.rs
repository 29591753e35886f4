//! The shipped content against the page's own figures and placeholders, whole and broken.

use content::Block;

use super::*;

pub fn shipped() -> Vec<Vec<u8>> {
    FILES.map(|name| std::fs::read(format!("{}/content/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()).into()
}

fn rewritten(file: &str, rewrite: impl Fn(String) -> Vec<u8>) -> Result<Content, ContentError> {
    let mut files = shipped();
    let index = FILES.iter().position(|&name| name == file).unwrap();
    files[index] = rewrite(String::from_utf8(files[index].clone()).unwrap());
    parse(&files, None)
}

#[test]
fn every_figure_is_in_the_article_and_every_source_is_cited() {
    let content = content();
    for id in figures::ids() {
        assert!(
            content.article.blocks.iter().any(|block| matches!(block, Block::Figure(shown) if shown == id)),
            "{id}"
        );
    }
    let all = String::from_utf8(shipped().concat()).unwrap();
    for id in content.sources.keys() {
        assert!(all.contains(&format!("\"source\": \"{id}\"")) || all.contains(&format!("(source:{id})")), "{id}");
    }
}

#[test]
fn a_broken_file_names_the_file_the_place_and_the_cause() {
    let cases = [
        (
            "hardware.json",
            "\"value\": 2.56",
            "\"value\": \"2.56\"",
            "devices[0].fp32_tflops.value (line 8,",
            "expected f64",
        ),
        ("hardware.json", "\"value\": 2.56", "\"value\": 0", "devices[0].fp32_tflops", "must be between"),
        (
            "hardware.json",
            "\"intel-specs\"",
            "\"hearsay\"",
            "devices[0].fp32_tflops",
            "`hearsay` is not in sources.json",
        ),
        ("hardware.json", "\"epyc-9554\"", "\"xeon-6426y\"", "devices[1].id", "used twice"),
        ("hardware.json", "\"price_usd\"", "\"prize_usd\"", "devices[0].prize_usd (line", "unknown field `prize_usd`"),
        ("race.json", "\"gpu\": \"h100\"", "\"gpu\": \"epyc-9554\"", "gpu", "unknown GPU `epyc-9554`"),
        (
            "race.json",
            "{crossover}",
            "{crosover}",
            "text.gpu_overtakes",
            "unknown placeholder `crosover` (known here: gpu,",
        ),
        ("race.json", "\"stop\": \"Stop\",", "", "text", "`stop` is missing"),
        ("race.json", "\"stop\":", "\"halt\":", "text.halt", "no text of this name"),
        ("ui.json", "\"Theme\",", "\"Theme\"", "text (line 5,", "expected `,`"),
        ("ui.json", "\"version\": 4", "\"version\": 5", "version (line 2,", "not version 5"),
        ("recorded.json", "[[1,", "[[9,", "runs[0]", "steps and seconds that rise"),
        ("ladder.json", "[309,", "[null,", "gpu.gflops", "the first rung needs a speed"),
        ("ui.json", "{", "// mine\n{", "line 1, column 1", "not valid JSON, which allows no comments"),
        ("article.json", "\"figure\": \"race\"", "\"figure\": \"rase\"", "blocks[1]", "unknown figure `rase`"),
        ("article.json", "[CPU](cpu)", "[CPU](#nowhere)", "blocks[0]", "unknown figure `nowhere`"),
        ("article.json", "[CPU](cpu)", "[CPU](source:none)", "blocks[0]", "`none` is not in sources.json"),
        ("article.json", "[CPU](cpu)", "[CPU](term:none)", "blocks[0]", "`none` is not in glossary.json"),
        ("article.json", "[CPU](cpu)", "{cpu_name", "blocks[0].paragraph (line", "has no `}`"),
        ("hardware.json", "\"value\": 132", "\"value\": 1e9", "devices[14].design.units", "from 1 to 1,024"),
        ("models.json", "\"heads\": 12", "\"heads\": 7", "models[0].shape", "`width` must be a multiple of `heads`"),
        ("models.json", "\"layers\": 12, ", "", "models[0].shape.layers", "from 1 to 10000"),
        ("models.json", "\"large\": \"gpt3", "\"large\": \"gpt9", "large", "unknown model `gpt9-175b`"),
        ("heads.json", "\"k\": [", "\"k\": [1,", "sentences[0].heads[0].k", "the same count of numbers"),
        ("heads.json", "\"focus\": 10", "\"focus\": 11", "sentences[0].heads[0].focus", "past the last token"),
        ("sources.json", "https://", "javascript:", "sources.7950x-launch.url", "must start with https://"),
    ];
    for (file, from, to, place, cause) in cases {
        let error = rewritten(file, |text| text.replacen(from, to, 1).into()).expect_err(to);
        assert!(error.file == file && error.place.starts_with(place) && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn the_manual_s_chip_can_be_pasted_in() {
    let chip = include_str!("../../docs/content.md").split("```").find_map(|block| block.strip_prefix("json")).unwrap();
    let edited = rewritten("hardware.json", |text| text.replacen('[', &format!("[{chip},"), 1).into()).unwrap();
    assert_eq!(edited.hardware.of_kind(false).next().unwrap().name, "Lab GPU");
}

#[test]
fn files_saved_on_windows_read_the_same_or_say_why_not() {
    for file in FILES {
        let saved = rewritten(file, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
        assert_eq!(format!("{:?}", saved.unwrap()), format!("{:?}", content()));
    }
    let latin1 = rewritten("hardware.json", |text| text.chars().map(|c| c as u8).collect()).unwrap_err();
    assert_eq!(latin1.to_string(), "content/hardware.json, at line 8: it is not UTF-8 text; save it as UTF-8");
}

/// The shipped files, with those of the first release in their place after `edit`.
fn first_release(edit: impl Fn(&str, String) -> String) -> Result<Content, ContentError> {
    let old = |name| {
        std::fs::read_to_string(format!("{}/tests/fixtures/content-version-1/{name}", env!("CARGO_MANIFEST_DIR")))
    };
    let files = FILES.into_iter().zip(shipped()).map(|(name, new)| old(name).map_or(new, |old| edit(name, old).into()));
    parse(&files.collect::<Vec<_>>(), Some(&shipped()))
}

#[test]
fn content_that_was_edited_for_the_first_release_keeps_its_edits_and_gains_the_rest() {
    let edited = first_release(|_, text| {
        text.replace("66.9", "70")
            .replace("\"Close\"", "\"Fermer\"")
            .replace("Epoch AI: chip", "Mine: chip")
            .replace("\"t4\"", "\"lab\"")
    });
    let content = edited.unwrap();
    let (h100, own) = (content.hardware.device("h100").unwrap(), content.hardware.device("lab").unwrap());
    assert_eq!((h100.fp32_tflops.value, h100.design.as_ref().unwrap().units.value, &own.design), (70.0, 132.0, &None));
    assert_eq!([content.ui.close(), content.ui.play()].map(|text| text.to_string()), ["Fermer", "Play"]);
    assert_eq!(content.sources["epoch-chips"].title, "Mine: chip dataset");
    // The T4 comes back, because a later figure names it.
    assert_eq!((content.article.blocks.len(), content.hardware.devices.len()), (11, 18 + 1));
}

#[test]
fn a_course_that_replaced_every_chip_gains_those_that_the_later_figures_name() {
    let own_ids = |file: &str, text: String| match file {
        "hardware.json" => text.replace("\"id\": \"", "\"id\": \"my-"),
        "race.json" => {
            text.replace("\"xeon-", "\"my-xeon-").replace("\"h100", "\"my-h100").replace("\"pcie-", "\"my-pcie-")
        }
        _ => text,
    };
    let devices = first_release(own_ids).unwrap().hardware.devices;
    assert_eq!((devices.len(), devices.iter().filter(|device| device.design.is_some()).count()), (29, 11));
}

/// The files of the release with this content `version` after `edit`, and the shipped ones that it lacked.
fn release(version: u32, edit: impl Fn(String) -> String) -> Content {
    let later =
        [(3, ["ladder.json", "roofline.json", "yours.json"]), (4, ["train.json", "recorded.json", "glossary.json"])];
    let old = |(name, new): (&str, Vec<u8>)| {
        if later.iter().any(|(since, files)| files.contains(&name) && *since > version) {
            return new;
        }
        // A release's folder has the files that the next changed in more than their version.
        let kept = |version: u32| {
            std::fs::read(format!("{}/tests/fixtures/content-version-{version}/{name}", env!("CARGO_MANIFEST_DIR")))
                .ok()
        };
        let text = String::from_utf8((version..=3).find_map(kept).unwrap_or(new)).unwrap();
        let (head, rest) = text.split_once("\"version\": ").unwrap();
        edit(format!("{head}\"version\": {version}{}", &rest[1..])).into_bytes()
    };
    parse(&FILES.into_iter().zip(shipped()).map(old).collect::<Vec<_>>(), Some(&shipped())).unwrap()
}

#[test]
fn content_that_was_edited_for_a_later_release_keeps_its_edits_and_gains_the_rest() {
    for (version, absent) in [(2, "ladder"), (3, "train")] {
        let content = release(version, |text| {
            let without_one = text.lines().filter(|line| !line.contains("\"matmul/product\"")).collect::<Vec<_>>();
            without_one.join("\n").replace("How fair is this?", "Est-ce juste ?")
        });
        assert_eq!(content.race.text.fair_title().to_string(), "Est-ce juste ?");
        assert!(!content.race.text.fair_native().to_string().is_empty() && content.sources.contains_key("alice"));
        let asks = |scene: &str| content.teaching.scenes.contains_key(scene);
        assert_eq!(["ladder/own", "train/gap", "matmul/product"].map(asks), [true, true, false]);
        assert!(!content.article.blocks.iter().any(|block| matches!(block, Block::Figure(id) if id == absent)));
    }
}
