//! The content, fetched once at start-up and then readable from anywhere.

use std::sync::OnceLock;

use content::{Content, ContentError, FILES, UiText, Vocabulary};
use futures::future::join_all;
use js_sys::Uint8Array;
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestCache, RequestInit, Response};

use crate::{figures, js, page};

static CONTENT: OnceLock<Content> = OnceLock::new();

/// Why there is no content.
pub enum Failure {
    /// A file did not arrive.
    Fetch(String),
    /// A file is broken.
    Content(ContentError),
}

/// All prose, labels and data. No view is built before [`load`] has succeeded.
pub fn content() -> &'static Content {
    #[cfg(test)]
    CONTENT.get_or_init(|| parse(&tests::shipped()).unwrap());
    CONTENT.get().expect("the content is loaded before any view is built")
}

/// The labels and messages that every figure shares.
pub fn ui() -> &'static UiText {
    &content().ui
}

/// Fetches and checks every content file.
pub async fn load() -> Result<(), Failure> {
    let mut files = Vec::new();
    for (name, fetched) in FILES.iter().zip(join_all(FILES.map(fetch)).await) {
        files.push(fetched.map_err(|error| Failure::Fetch(format!("content/{name}: {}", js::message(&error))))?);
    }
    _ = CONTENT.set(parse(&files).map_err(Failure::Content)?);
    Ok(())
}

fn parse(files: &[Vec<u8>]) -> Result<Content, ContentError> {
    let vocabulary = Vocabulary { figures: &figures::ids(), prose_values: &page::prose_names() };
    Content::load(std::array::from_fn(|index| &files[index][..]), &vocabulary)
}

async fn fetch(name: &str) -> Result<Vec<u8>, JsValue> {
    // Ask the server every time, so that an edit shows on the next reload.
    let request = RequestInit::new();
    request.set_cache(RequestCache::NoCache);
    let response: Response =
        JsFuture::from(window().fetch_with_str_and_init(&format!("content/{name}"), &request)).await?.unchecked_into();
    if !response.ok() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    Ok(Uint8Array::new(&JsFuture::from(response.array_buffer()?).await?).to_vec())
}

#[cfg(test)]
mod tests;
