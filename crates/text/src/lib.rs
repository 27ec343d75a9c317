//! The user-visible texts of Proper Time, in each language.
//!
//! The files in `catalogue` have the texts of the game and of its pictures. An error is a [`Phrase`],
//! whose English stands in the code that raises it, and whose translations are in the catalogue.

mod phrase;
mod words;

pub use phrase::Phrase;
pub use words::{Language, Words};
