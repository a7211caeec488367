//! `#[pass]`.

use proc_macro2::TokenStream;

pub(crate) fn expand(_options: TokenStream, item: TokenStream) -> TokenStream {
    item
}

pub fn derive_option(_item: TokenStream) -> TokenStream {
    TokenStream::new()
}
