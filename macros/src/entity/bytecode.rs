//! The option `bytecode = CODE`: a compact encoding of the parameters, in their order.

use super::model::{Entity, Param};
use crate::errors::Errors;
use crate::types;
use proc_macro2::TokenStream;
use quote::{format_ident, quote_spanned};
use syn::spanned::Spanned;

/// The descriptor's field `bytecode`.
pub fn expand(errors: &Errors, entity: &Entity) -> TokenStream {
    let Entity { name, lifetime, .. } = entity;
    let Some(code) = &entity.bytecode else {
        for codec in entity.fields.iter().filter_map(|field| field.codec.as_ref()) {
            errors.on(codec, format!("this needs the option `bytecode = CODE` on `{name}`"));
        }
        return code!(__d::None);
    };
    if let Some(body) = entity.written_fields().find(|param| param.is_body()) {
        let message = "a `Mutable` body may hold its owner, which only text can say: remove this";
        errors.on(code, format!("{message}, or the field `{}`", body.name()));
        return code!(__d::None);
    }

    let (mut reads, mut keys, mut writes) = (Vec::new(), Vec::new(), Vec::new());
    for (index, param) in entity.params().enumerate() {
        let value = format_ident!("__field{index}");
        let Coding { read, key, write } = Coding::of(entity, param, code!(#value));
        reads.push(code!(let #value = #read?;));
        keys.push(key);
        writes.push(write);
    }
    let lookup = entity.lookup(keys);
    code!({
        fn __read<#lifetime>(decoder: &mut __d::bytecode::Decoder<'_, #lifetime>) -> __d::Result<#name<#lifetime>> {
            let ctx = decoder.context();
            #(#reads)*
            #lookup
        }
        fn __write<#lifetime>(this: #name<#lifetime>, encoder: &mut __d::bytecode::Encoder<#lifetime>) {
            #(#writes;)*
        }
        __d::Some(__d::bytecode::CompactDef {
            code: #code,
            read: |decoder| __d::Ok(__read(decoder)?.0.erase()),
            write: |instance, encoder| __write(__own(instance), encoder),
        })
    })
}

/// How one parameter is read, made a key, and written.
struct Coding {
    read: TokenStream,
    key: TokenStream,
    write: TokenStream,
}

impl Coding {
    /// `value` names what has been read.
    fn of(entity: &Entity, param: Param<'_>, value: TokenStream) -> Self {
        let (ty, field, member) = (param.ty(), entity.as_field(param), &param.field.name);
        let (optional, own_key) = (types::unwrap(ty, "Option"), entity.read(param, code!(this)));
        let item = types::item_of(optional.unwrap_or(ty));
        let (decoder, encoder, stored) =
            (code!(decoder), code!(encoder), code!(this.0.get().#member));
        // A list is read into a buffer, which its key borrows.
        let key = match (item, optional) {
            (Some(_), Some(_)) => code!(#value.as_deref()),
            (Some(_), None) => code!(&#value[..]),
            (None, _) => code!(#field::key(&#value)),
        };
        let (read, write) = match (&param.field.codec, item) {
            (Some(codec), _) => (
                quote_spanned!(codec.span()=> #codec::read(#decoder)),
                quote_spanned!(codec.span()=> #codec::write(#own_key, #encoder)),
            ),
            (None, None) => (
                quote_spanned!(ty.span()=> #decoder.read::<#ty, _>()),
                quote_spanned!(ty.span()=> #encoder.write::<#ty, _>(&#stored)),
            ),
            (None, Some(item)) => {
                let method = match types::name_of(item) == "u8" {
                    true => code!(blob),
                    false => quote_spanned!(ty.span()=> list::<#item, _>),
                };
                match optional {
                    None => (code!(decoder.#method()), code!(encoder.#method(#own_key))),
                    Some(_) => (
                        code!(decoder.optional(|decoder| decoder.#method())),
                        code!(encoder.optional(#own_key, |encoder, items| _ = encoder.#method(items))),
                    ),
                }
            }
        };
        Self { read, key, write }
    }
}
