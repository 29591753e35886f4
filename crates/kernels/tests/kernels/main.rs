//! Tests every CPU and GPU kernel against the f64 reference. The GPU is whichever adapter wgpu finds, which may be
//! a software adapter.

mod attention;
mod deprecated;
mod devices;
mod gpu;
mod harness;
mod ladder;
mod matmul;
mod probes;
