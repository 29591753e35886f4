//! Reads the options of a `whyGpus` call, and says what is wrong with them.

use content::Side;
use js_sys::Float32Array;
use kernels::{Attention, Fault, MAX_LEN, Matmul, Op, Problem, cpu, gpu};
use wasm_bindgen::{JsCast, JsValue};

use crate::browser::js;
use crate::browser::pool::hardware_threads;

/// A script may request this many workers even on a machine with fewer hardware threads, to test oversubscription.
const ALWAYS_ALLOWED_WORKERS: usize = 64;

/// The device and the kernel that a call runs on.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Cpu { kernel: cpu::Kernel, workers: Option<usize> },
    Gpu { kernel: Option<gpu::Kernel> },
}

/// A `whyGpus` call whose options have been validated.
pub struct Call {
    pub(super) problem: Problem,
    pub(super) target: Target,
    pub(super) inputs: Vec<Float32Array>,
}

impl Call {
    pub(super) fn read(op: Op, options: &JsValue) -> Result<Self, Fault> {
        if !options.is_object() {
            return Err(bad("the argument", "an object of options", options));
        }
        let options = Options(options);
        let side = options.choice("device", &[("cpu", Side::Cpu), ("gpu", Side::Gpu)])?;
        let target = if side == Side::Cpu {
            let kernels: Vec<_> = cpu::Kernel::all(op).iter().map(|&kernel| (kernel.name(op), kernel)).collect();
            let kernel =
                options.optional("kernel", |name| options.choice(name, &kernels))?.unwrap_or(cpu::Kernel::Simd);
            let most = hardware_threads().max(ALWAYS_ALLOWED_WORKERS);
            Target::Cpu { kernel, workers: options.optional("workers", |name| options.whole(name, most))? }
        } else {
            let kernels: Vec<_> = gpu::Kernel::all(op).into_iter().map(|kernel| (kernel.name(), kernel)).collect();
            Target::Gpu { kernel: options.optional("kernel", |name| options.choice(name, &kernels))? }
        };
        let size = |name: &str| options.whole(name, MAX_LEN);
        let problem = match op {
            Op::Matmul => Problem::Matmul(Matmul::new(size("m")?, size("k")?, size("n")?)),
            Op::Attention => {
                let causal = options.optional("causal", |name| options.boolean(name))?.unwrap_or(false);
                Problem::Attention(Attention { heads: size("heads")?, n: size("n")?, d: size("d")?, causal })
            }
        };
        problem.validate(MAX_LEN)?;
        let inputs = problem.arrays().into_iter().zip(problem.input_lens()).map(|((name, _), _)| options.array(name));
        let call = Self { problem, target, inputs: inputs.collect::<Result<_, _>>()? };
        call.check_lengths().map(|()| call)
    }

    /// Checks the inputs' lengths. This is repeated after every wait, because an array that the caller transfers to
    /// a worker in the meantime becomes empty.
    pub(super) fn check_lengths(&self) -> Result<(), Fault> {
        match self
            .problem
            .arrays()
            .into_iter()
            .zip(&self.inputs)
            .find(|((_, len), array)| *len != u64::from(array.length()))
        {
            Some(((name, len), array)) => {
                Err(Fault::Shape(format!("{name} has length {}, but these sizes need {len}", array.length())))
            }
            None => Ok(()),
        }
    }
}

struct Options<'a>(&'a JsValue);

impl Options<'_> {
    fn optional<T>(&self, name: &str, read: impl Fn(&str) -> Result<T, Fault>) -> Result<Option<T>, Fault> {
        let value = js::get(self.0, name);
        if value.is_undefined() || value.is_null() { Ok(None) } else { read(name).map(Some) }
    }

    fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T, Fault> {
        let value = js::get(self.0, name);
        choices.iter().find(|(word, _)| value == *word).map(|&(_, choice)| choice).ok_or_else(|| {
            let words: Vec<String> = choices.iter().map(|(word, _)| format!("\"{word}\"")).collect();
            bad(name, &format!("one of {}", words.join(", ")), &value)
        })
    }

    fn whole(&self, name: &str, most: usize) -> Result<usize, Fault> {
        let value = js::get(self.0, name);
        let number = value.as_f64().filter(|number| number.fract() == 0.0 && (1.0..=most as f64).contains(number));
        number
            .map(|number| number as usize)
            .ok_or_else(|| bad(name, &format!("a whole number from 1 to the limit of {most}"), &value))
    }

    fn boolean(&self, name: &str) -> Result<bool, Fault> {
        let value = js::get(self.0, name);
        value.as_bool().ok_or_else(|| bad(name, "true or false", &value))
    }

    fn array(&self, name: &str) -> Result<Float32Array, Fault> {
        let value = js::get(self.0, name);
        // Compare class names, because `instanceof` fails for an array that was created in another frame.
        let is_array = js_sys::ArrayBuffer::is_view(&value) && class_of(&value) == "Float32Array";
        if is_array { Ok(value.unchecked_into()) } else { Err(bad(name, "a Float32Array", &value)) }
    }
}

fn class_of(value: &JsValue) -> String {
    js::get(&js::get(value, "constructor"), "name").as_string().unwrap_or_else(|| "Object".into())
}

fn bad(name: &str, wanted: &str, value: &JsValue) -> Fault {
    let got = match (value.as_string(), value.as_f64(), value.as_bool()) {
        (Some(text), ..) => format!("\"{}\"", text.chars().take(40).collect::<String>()),
        (_, Some(number), _) => number.to_string(),
        (.., Some(truth)) => truth.to_string(),
        _ if value.is_undefined() || value.is_null() => "missing".into(),
        _ if value.is_object() => format!("of type {}", class_of(value)),
        _ => format!("of type {}", value.js_typeof().as_string().unwrap_or_default()),
    };
    Fault::Shape(format!("{name} must be {wanted}, and is {got}"))
}
