//! The WebAssembly inside the npm package `tileproof`.
//!
//! Only strings and numbers cross the boundary. The package's API is the TypeScript in `js/`, which
//! checks their types first. The crate is built once for each entry point.

#[cfg(feature = "verifier")]
pub mod diagram;
pub mod engine;
#[cfg(feature = "verifier")]
pub mod engine_test;
#[cfg(feature = "page")]
pub mod page_test;
pub mod playback;
#[cfg(feature = "verifier")]
pub mod verifier;

/// Smaller than the usual allocator, for the module that a page loads.
#[cfg(all(target_arch = "wasm32", not(feature = "verifier")))]
#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();
