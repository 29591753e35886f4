//! A table of texts, whose rows may each have a bar.

use content::Rich;
use leptos::prelude::*;

use super::rich;

/// One row. Its first cell is its heading.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub class: String,
    pub cells: Vec<Rich>,
    /// The length of a bar drawn under the row's heading, from 0 to 1.
    pub bar: Option<f64>,
}

impl<const N: usize> From<[Rich; N]> for Row {
    fn from(cells: [Rich; N]) -> Self {
        Self { cells: cells.into(), ..Self::default() }
    }
}

pub fn table(class: &'static str, headings: Vec<Rich>, rows: Vec<Row>) -> AnyView {
    let row = |row: Row| {
        let mut cells = row.cells.into_iter().map(rich);
        let bar = row.bar.map(
            |share| view! { <span class="bar-track"><span style:width=format!("{:.2}%", 100.0 * share)></span></span> },
        );
        view! { <tr class=row.class><th scope="row"><span>{cells.next()}</span> {bar}</th> {cells.map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> }
    };
    let headings = headings.into_iter().map(|words| view! { <th scope="col">{rich(words)}</th> }).collect_view();
    view! { <table class=class><thead><tr>{headings}</tr></thead> <tbody>{rows.into_iter().map(row).collect_view()}</tbody></table> }.into_any()
}
