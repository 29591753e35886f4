//! Reports as CSV: a row for each measurement, with its machine's details repeated.

use csv::{ReaderBuilder, StringRecord, Trim, Writer};
use serde_json::{Map, Value};

use super::{Entry, Refusal, Report, json};
use crate::{human, number};

const MACHINE: [&str; 10] =
    ["format", "version", "name", "date", "browser", "adapter", "adapter_kind", "threads", "instructions", "method"];
const POINT: [&str; 6] = ["op", "size", "series", "kernel", "workers", "samples"];
/// Columns computed for the convenience of spreadsheet users, and ignored on import.
const DERIVED: [&str; 2] = ["median_seconds", "gflops"];
const WHOLE_NUMBERS: [&str; 4] = ["version", "threads", "size", "workers"];
/// The columns that hold free-form text, which may need escaping so that a spreadsheet does not reinterpret it.
const FREE_TEXTS: [&str; 7] = ["name", "date", "browser", "adapter", "instructions", "method", "kernel"];

/// Serialises `reports` as one CSV file. A byte-order mark tells spreadsheets that the file is UTF-8.
pub fn write<'a>(reports: impl IntoIterator<Item = &'a Report>) -> String {
    let mut rows = vec![MACHINE.into_iter().chain(POINT).chain(DERIVED).map(String::from).collect::<Vec<_>>()];
    for report in reports {
        let machine = serde_json::to_value(report).expect("a report is plain data");
        for (index, point) in report.measurements.iter().enumerate() {
            let own = POINT.map(|column| cell(column, &machine["measurements"][index][column]));
            let derived = [point.seconds(), point.rate() / 1e9].map(|number| human::round(number, 5).to_string());
            rows.push(
                MACHINE.map(|column| cell(column, &machine[column])).into_iter().chain(own).chain(derived).collect(),
            );
        }
    }
    let mut writer = Writer::from_writer(Vec::from("\u{feff}"));
    rows.iter().for_each(|row| writer.write_record(row).expect("memory takes any row"));
    String::from_utf8(writer.into_inner().expect("memory takes any row")).expect("only text was written")
}

fn cell(column: &str, value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if FREE_TEXTS.contains(&column) && needs_guard(column, text) => format!("'{text}"),
        Value::String(text) => text.clone(),
        Value::Array(samples) => samples.iter().map(Value::to_string).collect::<Vec<_>>().join(" "),
        number => number.to_string(),
    }
}

/// Whether `text` needs a leading apostrophe to stop a spreadsheet from reading it as a formula, a number, a boolean or
/// a date.
fn needs_guard(column: &str, text: &str) -> bool {
    let lower = text.to_lowercase();
    let mut months = "jan feb mar apr may jun jul aug sep oct nov dec".split(' ');
    let is_day = months.any(|month| lower.starts_with(month)) && lower.ends_with(|c: char| c.is_ascii_digit());
    let plain_start = |c: char| c.is_alphabetic() || (column == "date" && c.is_ascii_digit());
    text.starts_with(|c| !plain_start(c)) || is_day || lower == "true" || lower == "false"
}

/// Parses each machine's report from CSV. Returns `None` if `text` lacks the header row of an export.
pub fn read(text: &str) -> Option<Vec<Entry>> {
    let is_heading = |line: &str| ["format", "series", "samples"].iter().all(|name| line.to_lowercase().contains(name));
    let heading = text.lines().take(20).find(|line| is_heading(line))?;
    // A spreadsheet saves with the separator of its locale.
    let delimiter = b",;\t".iter().copied().max_by_key(|&mark| heading.bytes().filter(|&byte| byte == mark).count())?;
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let mut rows = reader.records().flatten().skip_while(|row| !is_heading(row.as_slice()));
    let names: Vec<String> = rows.next()?.iter().map(|name| name.to_lowercase().replace([' ', '-'], "_")).collect();

    let mut machines: Vec<Machine> = Vec::new();
    for row in rows.filter(|row| row.iter().filter(|cell| !cell.is_empty()).count() > 1) {
        let (details, line) = (fields(&MACHINE, &names, &row), row.position().map_or(0, |at| at.line() as usize));
        let place = machines.iter().rposition(|known| look_alike(&known.details, &details)).unwrap_or_else(|| {
            machines.push(Machine { line, details, points: Vec::new(), short_row: None });
            machines.len() - 1
        });
        machines[place].points.push(fields(&POINT, &names, &row).into());
        if row.len() < names.iter().filter(|name| !name.is_empty()).count() {
            machines[place].short_row = Some(line);
        }
    }
    let empty = || vec![Entry { line: None, report: Err(Refusal::Damaged("it has no measurements".into())) }];
    Some(if machines.is_empty() { empty() } else { machines.into_iter().map(Machine::entry).collect() })
}

/// Whether two rows describe the same machine. Differences in whitespace are ignored, because pasting into a cell can
/// turn spaces into no-break spaces.
fn look_alike(a: &Map<String, Value>, b: &Map<String, Value>) -> bool {
    let same_words = |a: &str, b: &str| a.split_whitespace().eq(b.split_whitespace());
    let alike = |(a, b): (&Value, &Value)| a == b || a.as_str().zip(b.as_str()).is_some_and(|(a, b)| same_words(a, b));
    a.len() == b.len() && a.values().zip(b.values()).all(alike)
}

/// The CSV rows that belong to one machine.
struct Machine {
    line: usize,
    details: Map<String, Value>,
    points: Vec<Value>,
    /// The line number of a row that has too few cells, if there is one.
    short_row: Option<usize>,
}

impl Machine {
    fn entry(mut self) -> Entry {
        self.details.insert("measurements".into(), self.points.into());
        let report = match self.short_row {
            Some(line) => Err(Refusal::Damaged(format!("line {line} is cut short"))),
            None => json::from_value(self.details.into()),
        };
        Entry { line: Some(self.line), report }
    }
}

/// Converts the `wanted` columns of a row to the fields of the JSON form. A number that does not parse stays a string,
/// so that JSON deserialisation rejects it.
fn fields(wanted: &[&str], names: &[String], row: &StringRecord) -> Map<String, Value> {
    let sample = |text: &str| text.replace(',', ".").parse::<f64>().map_or_else(|_| text.into(), Value::from);
    let value = |column: &str, text: &str| match number::read_whole(text) {
        _ if column == "samples" => text.split_whitespace().map(sample).collect(),
        _ if column == "workers" && text.is_empty() => Value::Null,
        Ok(whole) if WHOLE_NUMBERS.contains(&column) && whole >= 0.0 => (whole as u64).into(),
        _ if FREE_TEXTS.contains(&column) => text.strip_prefix('\'').unwrap_or(text).into(),
        _ => text.to_lowercase().into(),
    };
    let cells = names.iter().zip(row).filter(|(name, _)| wanted.contains(&name.as_str()));
    cells.map(|(name, text)| (name.clone(), value(name, text))).collect()
}
