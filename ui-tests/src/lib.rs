//! What must not compile, and what must: see `tests/`.

#[cfg(doctest)]
mod manual;
