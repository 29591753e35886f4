//! What people type, paste and read: numbers and links.

pub mod human;
pub mod keys;
pub mod link;
pub mod number;
