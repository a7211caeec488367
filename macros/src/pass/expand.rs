//! The `Pass` and `Default` impls of a `#[pass]`.

use super::model::{Field, Pass, PassOption, Statistic};
use crate::names::plain;
use heck::{ToKebabCase, ToShoutySnakeCase};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::spanned::Spanned;

impl Pass {
    pub fn expand(&self) -> TokenStream {
        let Self { ident, name, description, dialects, .. } = self;
        let anchor = self.anchor.as_ref().map_or_else(|| code!(__d::Op), |anchor| code!(#anchor));
        let bind = match self.prepares {
            Some(span) => quote_spanned!(span=> __d::pass::glue::prepare::<#anchor, #ident>),
            None => quote_spanned!(ident.span()=> __d::pass::glue::bind::<#anchor, #ident>),
        };
        let (constants, definitions): (Vec<_>, Vec<_>) =
            self.statistics.iter().map(Statistic::constant).unzip();
        let (default, options) = (self.default(), self.options());
        self.runtime.scope(code! {
            #default

            #[allow(dead_code)]
            impl #ident {
                #(#definitions)*
            }

            impl __d::pass::Pass for #ident {
                fn name(&self) -> &__d::str {
                    #name
                }

                fn description(&self) -> &__d::str {
                    #description
                }

                fn run(&self, ir: &mut __d::Ir<'_>, op: __d::Op) -> __d::Result {
                    __d::pass::glue::run_alone(self, ir, op)
                }

                fn bind<'c>(&self, ctx: &'c __d::Context) -> __d::Result<__d::pass::BoundPass<'_, 'c>> {
                    #(ctx.load::<#dialects>();)*
                    #bind(self, ctx)
                }

                fn anchor<'c>(&self) -> __d::pass::Anchor<'c> {
                    __d::pass::Anchor::of::<#anchor>()
                }

                fn statistics(&self) -> &[__d::pass::Statistic] {
                    &[#(Self::#constants),*]
                }

                #options
            }
        })
    }

    fn default(&self) -> Option<TokenStream> {
        let (ident, members) = (&self.ident, self.fields.iter().map(|field| &field.member));
        let values = self.fields.iter().map(|Field { ty, default, .. }| match default {
            // `default = "text"` serves for a `String` or a path.
            Some(syn::Expr::Lit(text @ syn::ExprLit { lit: syn::Lit::Str(_), .. })) => {
                quote_spanned!(text.span()=> __d::Into::into(#text))
            }
            Some(value) => code!(#value),
            None => quote_spanned!(ty.span()=> <#ty as __d::Default>::default()),
        });
        (!self.derives_default).then(|| {
            code! {
                impl __d::Default for #ident {
                    fn default() -> Self {
                        Self { #(#members: #values),* }
                    }
                }
            }
        })
    }

    fn options(&self) -> Option<TokenStream> {
        self.fields.iter().find(|field| field.option.is_some())?;
        let (mut read, mut infos) = (Vec::new(), Vec::new());
        let (options, this) = (Ident::new("options", Span::mixed_site()), code!(self));
        for Field { member, ty, option, .. } in &self.fields {
            let own = quote_spanned!(ty.span()=> <#ty as __d::Clone>::clone(&#this.#member));
            let Some(PassOption { name, description, is_positional }) = option else {
                read.push(code!(#member: #own));
                continue;
            };
            let given = quote_spanned!(ty.span()=> #options.value::<#ty>(#name));
            read.push(code!(#member: #given?.unwrap_or_else(|| #own)));
            let positional = is_positional.then(|| code!(.positional()));
            infos.push(quote_spanned! {ty.span()=>
                __d::pass::OptionInfo::new::<#ty>(#name, #description, &#this.#member) #positional
            });
        }
        let verify = self.verify.iter();
        Some(code! {
            fn with_options(
                &self,
                #options: &mut __d::pass::PassOptions<'_>,
            ) -> __d::Result<__d::pass::glue::Box<dyn __d::pass::Pass>> {
                let pass = Self { #(#read),* };
                #(let verify: fn(&Self) -> __d::Result = #verify; verify(&pass)?;)*
                __d::Ok(__d::pass::glue::Box::new(pass))
            }

            fn options(&self) -> __d::Vec<__d::pass::OptionInfo> {
                __d::Vec::from([#(#infos),*])
            }
        })
    }
}

impl Statistic {
    /// The name of its constant, and the definition of that.
    fn constant(&self) -> (Ident, TokenStream) {
        let constant = Ident::new(&plain(&self.name).to_shouty_snake_case(), self.name.span());
        let (name, description) = (plain(&self.name).to_kebab_case(), &self.description);
        let definition = code! {
            #[doc = #description]
            pub const #constant: __d::pass::Statistic =
                __d::pass::Statistic { name: #name, description: #description };
        };
        (constant, definition)
    }
}
