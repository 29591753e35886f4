//! Small helpers for JavaScript values that have no Rust type.

use js_sys::{Array, Float32Array, Function, Reflect};
use wasm_bindgen::{JsCast, JsValue};

/// `object[name]`, or `undefined`.
pub fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// `object[name] = value`.
pub fn set(object: &JsValue, name: &str, value: &JsValue) {
    _ = Reflect::set(object, &name.into(), value);
}

/// `object[name](...arguments)`.
pub fn call(object: &JsValue, name: &str, arguments: &[JsValue]) -> Result<JsValue, JsValue> {
    get(object, name).unchecked_into::<Function>().apply(object, &arguments.iter().collect::<Array>())
}

/// A view of `len` numbers of `array`, from `start`.
pub fn part(array: &Float32Array, start: usize, len: usize) -> Float32Array {
    array.subarray(start as u32, (start + len) as u32)
}

/// The message of a thrown JavaScript value, which may be an `Error` or a string.
pub fn message(error: &JsValue) -> String {
    get(error, "message").as_string().or_else(|| error.as_string()).unwrap_or_else(|| "an unknown error".into())
}
