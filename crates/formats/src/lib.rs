//! Parsing and formatting of what users type, paste, save and read: numbers, links, Hugging Face `config.json` files,
//! embed snippets and exported results.

pub mod config;
pub mod human;
pub mod keys;
pub mod link;
pub mod number;
pub mod results;
pub mod snippet;
