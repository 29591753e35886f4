//! The model on both devices, against finite differences, PyTorch and each other.

mod devices;
mod exact;
mod gradients;
mod old_names;
mod runs;
