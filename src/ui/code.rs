//! Source code with numbered lines: to read, or to edit with the compiler's faults at their lines.

use leptos::prelude::*;

/// A line's number, from 1, and what is wrong there.
pub type Faults = Vec<(usize, String)>;

fn lines(source: &str, faults: &Faults) -> AnyView {
    let line = |(number, line): (usize, &str)| {
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        let fault = faults.iter().find(|&&(at, _)| at == number).map(|(_, words)| words.clone());
        view! { <span data-fault=fault>{code.to_string()}<i>{comment.to_string()}</i></span> }
    };
    (1..).zip(source.split('\n')).map(line).collect_view().into_any()
}

/// `source` in a box that scrolls.
pub fn listing(label: String, source: &str) -> AnyView {
    let lines = lines(source.trim_end(), &Faults::new());
    view! { <div class="source"><div tabindex="0" role="group" aria-label=label><pre>{lines}</pre></div></div> }
        .into_any()
}

/// An editor. The letters that show are a listing's, under a text area whose own are unseen.
pub fn editor(label: String, source: Signal<String>, faults: Signal<Faults>, edit: Callback<String>) -> AnyView {
    let sheet = NodeRef::<leptos::html::Div>::new();
    Effect::new(move |_: Option<Option<()>>| {
        let (line, sheet) = (faults.read().first()?.0, sheet.get()?);
        let share = line as f64 / source.read_untracked().split('\n').count() as f64;
        sheet.set_scroll_top((share * f64::from(sheet.scroll_height())) as i32 - sheet.client_height() / 2);
        Some(())
    });
    view! {
        <div class="source">
            <div node_ref=sheet>
                <pre aria-hidden="true">{move || lines(&source.read(), &faults.read())}</pre>
                <textarea
                    aria-label=label
                    aria-invalid=move || (!faults.read().is_empty()).to_string()
                    wrap="off"
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    prop:value=source
                    on:input=move |event| edit.run(event_target_value(&event))
                ></textarea>
            </div>
        </div>
    }
    .into_any()
}
