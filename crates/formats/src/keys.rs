//! The query parameters ("keys") that store a figure's state in its URL: their types, defaults and validation.

use crate::human;
use crate::number::{NumberError, read, read_whole};

/// The type of a key's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// One of these words.
    Choice(Vec<String>),
    /// A whole number from the minimum to the maximum, inclusive.
    Whole(u64, u64),
    /// A number from the minimum to the maximum, inclusive, which may have a fractional part and a unit.
    Decimal(f64, f64, Unit),
    /// Any text, exactly as it is.
    Text,
}

/// The unit that a user may type along with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// No unit.
    Plain,
    /// A dollar sign, before or after the number.
    Dollars,
    /// A fraction, which may be typed as a percentage. A number above 1 is read as a percentage even without a `%`.
    Share,
    /// One of these lower-case suffixes, matched case-insensitively. The first match is stripped, so a suffix must be
    /// listed before any shorter suffix that it ends with.
    Named(&'static [&'static str]),
}

/// Why a value does not suit its key.
#[derive(Clone, Debug, PartialEq)]
pub enum BadValue {
    /// The value is not one of these allowed choices.
    NotAChoice(Vec<String>),
    /// The value is empty, and the key requires one.
    Empty,
    /// The value could not be parsed as the required kind of number.
    Number(NumberError),
    /// The number lies outside this minimum and maximum.
    OutOfRange(f64, f64),
}

/// The definition of a query parameter, which stores the value of one control.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// The parameter's name in the URL.
    pub name: &'static str,
    /// The type and limits of the value.
    pub kind: Kind,
    /// The value used when the URL omits the key. An empty default means that the key may be left unset.
    pub default: String,
}

impl Key {
    /// A key that holds one of `choices`.
    pub fn choice<'a>(
        name: impl Into<&'static str>,
        choices: impl IntoIterator<Item = &'a str>,
        default: &str,
    ) -> Self {
        Self {
            name: name.into(),
            kind: Kind::Choice(choices.into_iter().map(String::from).collect()),
            default: default.into(),
        }
    }

    /// A key that holds a whole number, or nothing.
    pub fn optional_whole(name: impl Into<&'static str>, min: u64, max: u64) -> Self {
        Self { name: name.into(), kind: Kind::Whole(min, max), default: String::new() }
    }

    /// A key that holds a whole number.
    pub fn whole(name: impl Into<&'static str>, min: u64, max: u64, default: u64) -> Self {
        Self { name: name.into(), kind: Kind::Whole(min, max), default: default.to_string() }
    }

    /// A key that holds any number, or nothing if it has no `default`.
    pub fn decimal(name: impl Into<&'static str>, min: f64, max: f64, unit: Unit, default: Option<f64>) -> Self {
        Self { name: name.into(), kind: Kind::Decimal(min, max, unit), default: default.map(spell).unwrap_or_default() }
    }

    /// A key that holds any text, or nothing.
    pub fn text(name: impl Into<&'static str>) -> Self {
        Self { name: name.into(), kind: Kind::Text, default: String::new() }
    }

    /// Validates a value from a URL or an input field, and returns its canonical spelling.
    pub fn read(&self, typed: &str) -> Result<String, BadValue> {
        let text = typed.trim();
        match &self.kind {
            Kind::Text => Ok(typed.into()),
            _ if text.is_empty() && self.default.is_empty() => Ok(String::new()),
            Kind::Choice(choices) => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
                choice.cloned().ok_or_else(|| BadValue::NotAChoice(choices.clone()))
            }
            _ if text.is_empty() => Err(BadValue::Empty),
            &Kind::Decimal(min, max, unit) => match read_decimal(text, min, max, unit).map_err(BadValue::Number)? {
                number if (min..=max).contains(&number) => Ok(spell(number)),
                _ => Err(BadValue::OutOfRange(min, max)),
            },
            &Kind::Whole(min, max) => match read_whole(text).map_err(BadValue::Number)? {
                number if (min as f64..=max as f64).contains(&number) => Ok((number as u64).to_string()),
                _ => Err(BadValue::OutOfRange(min as f64, max as f64)),
            },
        }
    }
}

fn read_decimal(text: &str, min: f64, max: f64, unit: Unit) -> Result<f64, NumberError> {
    let (digits, percent) = match unit {
        Unit::Plain => (text.into(), false),
        Unit::Dollars => {
            (text.to_ascii_uppercase().replacen("US$", "", 1).replacen("USD", "", 1).replacen('$', "", 1), false)
        }
        Unit::Named(names) => {
            let text = text.to_ascii_lowercase();
            (names.iter().find_map(|name| text.strip_suffix(name)).unwrap_or(&text).trim().into(), false)
        }
        Unit::Share => (text.strip_suffix('%').unwrap_or(text).into(), text.ends_with('%')),
    };
    let scaled = |number: f64| {
        if percent || (unit == Unit::Share && number > 1.0) { human::round(number / 100.0, 15) } else { number }
    };
    read(&digits, &|number| (min..=max).contains(&scaled(number))).map(scaled)
}

/// Formats a number for a URL. If the decimal point could be mistaken for a thousands separator, as in "17.499", a
/// trailing zero is added.
fn spell(number: f64) -> String {
    let text = (number + 0.0).to_string();
    if read(&text, &|_| true).is_ok() { text } else { text + "0" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_get_one_spelling_or_a_cause() {
        let op = Key::choice("op", ["matmul", "attention"], "matmul");
        assert_eq!(op.read(" Attention "), Ok("attention".into()));
        assert_eq!(op.read(""), Err(BadValue::NotAChoice(vec!["matmul".into(), "attention".into()])));

        let size = Key::optional_whole("size", 1, 8192);
        assert_eq!(["2k", "8,192", " "].map(|text| size.read(text).unwrap()), ["2000", "8192", ""]);
        for text in ["0", "-4", "8193", "1e30"] {
            assert_eq!(size.read(text), Err(BadValue::OutOfRange(1.0, 8192.0)));
        }
        assert_eq!(size.read("2.5"), Err(BadValue::Number(NumberError::NotWhole)));
        assert_eq!(Key::whole("count", 1, 9, 1).read(" "), Err(BadValue::Empty));
    }

    #[test]
    fn prices_shares_and_fractions_as_people_type_them() {
        let rent = Key::decimal("rent", 0.001, 500.0, Unit::Dollars, None);
        for text in ["2.5", "$2.50", "$ 2.50", "2,50", "2,50 $", "US$2.50", "2.5 usd", "2.500"] {
            assert_eq!(rent.read(text).as_deref(), Ok("2.5"), "{text}");
        }
        assert_eq!(
            ["-$2", "$-2", "0"].map(|text| rent.read(text)),
            [const { Err(BadValue::OutOfRange(0.001, 500.0)) }; 3]
        );
        assert_eq!(
            ["€2", "$$2", "$", "NaN"].map(|text| rent.read(text)),
            [const { Err(BadValue::Number(NumberError::NotANumber)) }; 4]
        );

        let price = Key::decimal("price", 1.0, 1e8, Unit::Dollars, None);
        assert_eq!(
            ["$17,499", "17.5k", "17.4990"].map(|text| price.read(text).unwrap()),
            ["17499", "17500", "17.4990"]
        );
        assert_eq!(price.read("17.499"), Err(BadValue::Number(NumberError::Ambiguous)));

        let bits = Key::decimal("bits", 1.0, 64.0, Unit::Plain, Some(16.0));
        assert_eq!(["4.896", "4,896"].map(|text| bits.read(text).unwrap().parse()), [Ok(4.896), Ok(4.896)]);
        let share = Key::decimal("utilisation", 0.001, 1.0, Unit::Share, None);
        assert_eq!(
            ["0.391", "39.1%", "39,1 %", "39.1", "1", "1%"].map(|text| share.read(text).unwrap()),
            ["0.391", "0.391", "0.391", "0.391", "1", "0.01"]
        );
    }
}
