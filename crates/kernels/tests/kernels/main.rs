//! Every kernel on both devices against the f64 reference. The GPU is whichever adapter wgpu
//! finds, which may be a software one.

mod attention;
mod deprecated;
mod devices;
mod gpu;
mod harness;
mod ladder;
mod matmul;
mod probes;
