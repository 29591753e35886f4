//! Link keys: what each may hold, and what it holds when the link is silent.

use crate::human;
use crate::number::{NumberError, read, read_whole};

/// What a key may hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// One of these words.
    Choice(Vec<String>),
    /// A whole number from the first to the second.
    Whole(u64, u64),
    /// A number from the first to the second, which may have a fraction and a unit.
    Decimal(f64, f64, Unit),
    /// Any text, exactly as it is.
    Text,
}

/// What may be typed with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Nothing.
    Plain,
    /// A dollar sign, before it or after.
    Dollars,
    /// A percent sign. A number above 1 is a percentage without one too.
    Share,
    /// One of these names after it, in any case. A name comes before any that it ends in.
    Named(&'static [&'static str]),
}

/// Why a value does not suit its key.
#[derive(Clone, Debug, PartialEq)]
pub enum BadValue {
    /// It is none of these.
    NotAChoice(Vec<String>),
    /// There is nothing there.
    Empty,
    /// It is not a number of the right kind.
    Number(NumberError),
    /// It is not between these.
    OutOfRange(f64, f64),
}

/// One control's place in a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// Its name in the link.
    pub name: &'static str,
    /// What it may hold.
    pub kind: Kind,
    /// What it holds when the link is silent. An empty default means that it may be left unset.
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

    /// Reads what somebody typed, in a link or a field, into the key's one spelling of it.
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

/// A number as a link holds it. One that could be read as thousands gets a fourth decimal.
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
