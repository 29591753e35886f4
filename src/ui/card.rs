//! The card: lays out any scene, in the article, alone, on a slide or as a still.

use formats::link::Link;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{broken_content, content_notices, explained, live, notices, rich, waiting};
use crate::scene::content::ui;
use crate::scene::{CardHandle, Figure, LazyFigure, LinkKeys, Parts, Route, Scene, State, key};
use crate::ui::own_devices;

/// The content files whose words any figure may show. The shipped file stands in for one that is broken.
const SHARED_FILES: [&str; 6] =
    ["ui.json", "race.json", "yours.json", "teaching.json", "sources.json", "glossary.json"];

/// Where a card is.
#[derive(Clone, Copy)]
pub enum Place {
    /// In the article, where its scenes are tabs. The article downloads the figure as it nears the screen, and no scene
    /// is built until the article sets `started`.
    Article { handle: CardHandle, started: ReadSignal<bool> },
    /// In an embed, where its scenes are tabs.
    Alone,
    /// In a deck, which chooses the scene.
    Slide,
    /// On paper or in a picture. The figure may be on the page as well, so this has no ids.
    Still,
}

/// A figure in its card, with `tools` at the end of its heading.
pub fn card(route: Route, figure: &'static LazyFigure, place: Place, tools: AnyView) -> AnyView {
    let (handle, started) = match place {
        Place::Article { handle, started } => (handle, Some(started)),
        _ => {
            figure.code.request();
            (CardHandle::default(), None)
        }
    };
    let shown = Memo::new(move |_| figure.scene(&route.figure(figure.id)).id);
    let scene = move || figure.scenes.iter().find(|scene| scene.id == shown.get());
    let tabbed = matches!(place, Place::Article { .. } | Place::Alone) && figure.scenes.len() > 1;
    let question = move |scene: &Scene| rich(if tabbed { (scene.question)() } else { figure.title(scene) });
    let body = move || {
        let Some(loaded) = figure.code.get().filter(|_| started.is_none_or(|started| started.get())) else {
            return waiting(&figure.code);
        };
        let (errors, scene) =
            (untrack(|| figure.content_errors()), loaded.scenes.iter().find(|scene| scene.id == shown.get()));
        match scene.filter(|_| errors.is_empty()) {
            // This is a closure of its own, so each scene gets new elements, where Leptos would reuse the last scene's.
            Some(scene) => {
                untrack(|| scene_or_request(State::new(route, loaded, scene, handle), loaded, scene, tabbed))
            }
            None => broken_content(&errors),
        }
    };
    // The article lists the content's problems at its top. Elsewhere each card lists those that concern it.
    let concerns = move |file: &str| {
        untrack(|| figure.content_errors()).is_empty() && (figure.needs_file(file) || SHARED_FILES.contains(&file))
    };
    let problems = matches!(place, Place::Alone | Place::Slide).then(|| content_notices(concerns));
    // The card has no id: a browser would scroll even the host of a frame to a fragment's element.
    let heading = || (!matches!(place, Place::Still)).then(|| format!("{}-question", figure.id));
    view! {
        <section class="card" node_ref=handle.element data-figure=figure.id aria-labelledby=heading()>
            <header>
                <h2 class="question" id=heading()>{move || scene().map(question)}</h2>
                {tabbed.then(|| tabs(route, figure, shown))}
                {tools}
            </header>
            {problems}
            {live(body)}
        </section>
    }
    .into_any()
}

/// A figure in the state of `link`, with nothing to press. It belongs in an element of the class `stills`.
pub fn still(figure: &'static LazyFigure, link: Link) -> AnyView {
    let route = Route::detached(link.with_keys(&[(key::CONTROLS, "0")]), Callback::new(drop));
    card(route, figure, Place::Still, ().into_any())
}

fn tabs(route: Route, figure: &'static Figure, shown: Memo<&'static str>) -> AnyView {
    let show = move |scene: &Scene| {
        let link = untrack(|| route.figure(figure.id));
        route.replace(link.with_keys(&[(key::STEP, ""), (key::AT, ""), (key::TAB, scene.id)]));
    };
    let tab = move |(index, scene): (usize, &'static Scene)| {
        let arrows = move |event: leptos::ev::KeyboardEvent| {
            let count = figure.scenes.len();
            let next = match event.key().as_str() {
                "ArrowRight" => &figure.scenes[(index + 1) % count],
                "ArrowLeft" => &figure.scenes[(index + count - 1) % count],
                _ => return,
            };
            show(next);
            if let Some(button) = document().get_element_by_id(&tab_id(figure, next)) {
                _ = button.unchecked_into::<HtmlElement>().focus();
            }
        };
        view! {
            <button
                role="tab"
                id=tab_id(figure, scene)
                aria-selected=move || (shown.get() == scene.id).to_string()
                tabindex=move || if shown.get() == scene.id { "0" } else { "-1" }
                on:click=move |_| show(scene)
                on:keydown=arrows
            >
                {rich((scene.label)())}
            </button>
        }
    };
    let tabs = figure.scenes.iter().enumerate().map(tab).collect_view();
    view! { <div class="segmented" role="tablist" aria-label=ui().scenes().to_string()>{tabs}</div> }.into_any()
}

fn tab_id(figure: &Figure, scene: &Scene) -> String {
    format!("{}-tab-{}", figure.id, scene.id)
}

/// The scene or, while it lacks something of the reader's own device, a request for that.
fn scene_or_request(state: State, figure: &'static Figure, scene: &'static Scene, tabbed: bool) -> AnyView {
    let lack = Memo::new(move |_| own_devices::lacking(state, scene.needs));
    // The control that had the focus goes with the rest, and the keyboard must not be left nowhere.
    let refocus = move || {
        let (card, wanted) =
            (state.card.element.try_get_untracked()??, ["select:has([value^=your-])", ".scene button"]);
        let next = wanted.into_iter().find_map(|selector| card.query_selector(selector).ok()?)?;
        next.unchecked_into::<HtmlElement>().focus().ok()
    };
    live(move || {
        let lack = lack.get();
        // A field that is being left with Tab no longer has the focus when it reports its value.
        let in_use =
            |card: HtmlElement| card.query_selector(".scene :focus, .asked.typed").is_ok_and(|found| found.is_some());
        if state.card.element.get_untracked().is_some_and(in_use) {
            request_animation_frame(move || _ = refocus());
        }
        live(move || untrack(|| body(state, figure, scene, tabbed, lack.map(|lack| own_devices::ask(state, lack)))))
    })
}

fn body(state: State, figure: &'static Figure, scene: &'static Scene, tabbed: bool, request: Option<Parts>) -> AnyView {
    let is_scene = request.is_none();
    let parts = request.unwrap_or_else(|| (scene.parts)(state));
    let asking = Memo::new(move |_| is_scene && !state.shows_answer());
    let reveal = move |_| state.set_all(&[(key::STEP, String::new()), (key::ANSWER, String::new())]);
    let answer = move || match asking.get() {
        false => explained(parts.answer.get(), Some(parts.explain)),
        true => {
            let question =
                figure.lecture(scene).map_or_else(|| ui().answer_hidden(), |lecture| lecture.question.plain());
            view! { {rich(question)} " " <button class="pill" on:click=reveal>{rich(ui().show_answer())}</button> }
                .into_any()
        }
    };
    let veiled = move || scene.veiled && asking.get();
    view! {
        <div
            class="scene"
            class:asking=asking
            class:veiled=veiled
            data-scene=scene.id
            role=tabbed.then_some("tabpanel")
            aria-labelledby=tabbed.then(|| tab_id(figure, scene))
        >
            <p class="answer" aria-live="polite">{answer}</p>
            <figure aria-label=parts.alternative inert=move || veiled() && state.complaints().is_empty()>
                {parts.drawing}
                <figcaption>
                    {parts.caption}
                    {is_scene.then(|| own_devices::footnote(state))}
                    {notices(move || state.complaints())}
                </figcaption>
            </figure>
            <footer>
                <div class="controls" hidden=move || !state.has_controls()>{parts.controls}</div>
                <div class="notes">{parts.notes}</div>
            </footer>
        </div>
    }
    .into_any()
}
