//! The page: views and browser glue. Formulas and kernels live in `crates/`.

mod figures;
mod js;
mod lab;
mod loaded;
mod page;
mod ui;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// Shows a failure without the help of the content or of Leptos. See `assets/boot.js`.
    #[wasm_bindgen(js_namespace = whyGpusBoot)]
    fn fail(cause: &str, detail: &str);

    /// Takes away what was shown while the page loaded.
    #[wasm_bindgen(js_namespace = whyGpusBoot)]
    fn ready();
}

fn main() {
    std::panic::set_hook(Box::new(|panic| fail("panic", &panic.to_string())));
    lab::script::install(&figures::ids());
    wasm_bindgen_futures::spawn_local(async {
        match loaded::load().await {
            Ok(()) => {
                ready();
                leptos::mount::mount_to_body(page::Page);
            }
            Err(loaded::Failure::Fetch(detail) | loaded::Failure::Absent(detail)) => fail("load", &detail),
            Err(loaded::Failure::Content(error)) => fail("content", &error.to_string()),
        }
    });
}
