//! The content files that this release ships. The build script lists them.

pub(crate) mod rules;

include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The bytes of [`FILES`], in that order.
pub type Files<'a> = [&'a [u8]; FILES.len()];

/// Whether `bytes` are exactly those of the shipped file `name`. If so, the shipped copy need not be fetched.
pub fn is_shipped(name: &str, bytes: &[u8]) -> bool {
    FILES.iter().zip(CHECKSUMS).any(|(&file, checksum)| file == name && checksum == rules::checksum(bytes))
}
