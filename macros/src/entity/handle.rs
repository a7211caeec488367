//! The impls that every typed handle has: concrete kinds, views and interface handles.

use super::Class;
use crate::errors::Errors;
use crate::options::Options;
use proc_macro2::{Ident, TokenStream};

/// The expressions may use the lifetime `'c`.
pub struct Handle<'h> {
    pub class: Class,
    pub name: &'h Ident,
    /// The untyped handle of `handle`.
    pub upcast: TokenStream,
    /// `Option<Self>` of `untyped`.
    pub downcast: TokenStream,
    /// The `Option<&EntityDef>` whose prefix formats leave out.
    pub kind: TokenStream,
    /// Whether it stands for an interface, which what is unregistered may have.
    pub is_interface: bool,
    /// A `&str` that says what it is.
    pub description: String,
}

/// The `manual(...)` option: the traits that the user implements.
#[derive(Clone, Copy, Default)]
pub struct Manual {
    parameter: bool,
    property: bool,
}

impl Manual {
    pub fn parse(errors: &Errors, options: &mut Options<'_>, class: Class) -> Self {
        let mut manual = Self::default();
        for path in options.list::<syn::Path>("manual") {
            if path.is_ident("Parameter") {
                manual.parameter = true;
            } else if path.is_ident("Property") && class == Class::Attribute {
                manual.property = true;
            } else {
                let traits = class.pick("`Parameter`", "`Parameter` and `Property`");
                errors.on(path, format!("only {traits} can be implemented by hand"));
            }
        }
        manual
    }
}

impl Handle<'_> {
    pub fn expand(&self) -> TokenStream {
        self.expand_except(Manual::default())
    }

    pub fn expand_except(&self, manual: Manual) -> TokenStream {
        let Self { class, name, upcast, downcast, kind, is_interface, description } = self;
        let untyped = class.untyped();
        let this = code!(#name<'c>);
        let any = code!(#untyped<'c>);
        let (handle_trait, constraint) = class.pick(
            (code!(TypeHandle), code!(TypeConstraint)),
            (code!(AttrHandle), code!(AttrConstraint)),
        );
        let (stripped, at_stripped) = class.pick(
            (code!(stripped_type), code!(at_stripped_type)),
            (code!(stripped_attr), code!(at_stripped_attr)),
        );
        let kind_const = (*class == Class::Type)
            .then(|| code!(const KIND: __d::Option<&'static __d::EntityDef> = #kind;));
        let property = (*class == Class::Attribute && !manual.property).then(|| {
            code! {
                impl<'c> __d::Property<'c> for #this {
                    #[inline]
                    fn from_attr(attr: #any) -> __d::Option<Self> { attr.dyn_cast() }
                    #[inline]
                    fn to_attr(self, _: &'c __d::Context) -> #any { <#any as __d::From<Self>>::from(self) }
                }
            }
        });
        let held_by_ops = (*class == Class::Type).then(|| code!(__d::type_property!(#name);));
        let might_match = is_interface.then(|| code! {
            #[inline]
            fn might_match(untyped: #untyped<'_>) -> __d::bool { untyped.isa::<#name<'_>>() || untyped.is_unregistered() }
        });
        let any_of =
            |value: TokenStream| code!(<#untyped<'_> as __d::From<#name<'_>>>::from(#value));
        let (own, other) = (any_of(code!(*self)), any_of(code!(*other)));
        let erased = any_of(code!(handle));
        let parameter = (!manual.parameter).then(|| code! {
            impl<'c> __d::Parameter<'c> for #this {
                #[inline]
                fn parse(parser: &mut __d::Parser<'_, 'c>) -> __d::Result<Self> {
                    let mark = parser.mark();
                    let untyped = parser.#stripped(#kind)?;
                    parser.narrow(mark, untyped, <Self as __d::#constraint>::describe)
                }
                #[inline]
                fn print(&self, printer: &mut __d::Printer<'_, 'c>) { printer.#stripped(#own, #kind); }
                #[inline]
                fn is_next(parser: &__d::Parser<'_, 'c>) -> __d::bool { parser.#at_stripped(#kind) }
                #[inline]
                fn print_qualified(&self, printer: &mut __d::Printer<'_, 'c>) { printer.#stripped(#own, __d::None); }
            }
        });
        code! {
            impl<'c> __d::From<#this> for #any {
                #[inline]
                fn from(handle: #this) -> Self { #upcast }
            }

            impl<'c> __d::From<#this> for __d::Entity<'c> {
                #[inline]
                fn from(handle: #this) -> Self { __d::From::from(#erased) }
            }

            impl<'c> __d::Cast<#any> for #this {
                #[inline]
                fn cast_from(untyped: #any) -> __d::Option<Self> { #downcast }
            }

            impl<'c> __d::#handle_trait<'c> for #this {}

            impl __d::Clone for #name<'_> {
                #[inline]
                fn clone(&self) -> Self { *self }
            }

            impl __d::Copy for #name<'_> {}

            impl __d::PartialEq for #name<'_> {
                #[inline]
                fn eq(&self, other: &Self) -> __d::bool { #own == #other }
            }

            impl __d::Eq for #name<'_> {}

            impl<'c> __d::PartialEq<#any> for #this {
                #[inline]
                fn eq(&self, other: &#any) -> __d::bool { #own == *other }
            }

            impl<'c> __d::PartialEq<#this> for #any {
                #[inline]
                fn eq(&self, other: &#this) -> __d::bool { *self == #other }
            }

            impl __d::Hash for #name<'_> {
                #[inline]
                fn hash<__H: __d::Hasher>(&self, state: &mut __H) { __d::Hash::hash(&#own, state) }
            }

            impl __d::fmt::Display for #name<'_> {
                #[inline]
                fn fmt(&self, f: &mut __d::fmt::Formatter<'_>) -> __d::fmt::Result { __d::fmt::Display::fmt(&#own, f) }
            }

            impl __d::Debug for #name<'_> {
                #[inline]
                fn fmt(&self, f: &mut __d::fmt::Formatter<'_>) -> __d::fmt::Result { __d::fmt::Display::fmt(&#own, f) }
            }

            __d::handle_field!(
                [] #name<'_> => <'c> #this,
                __d::erase_handle,
                |instance| #untyped::from_erased(instance)?.dyn_cast()
            );

            impl __d::#constraint for #name<'_> {
                #kind_const
                #might_match
                #[inline]
                fn matches(untyped: #untyped<'_>) -> __d::bool { untyped.isa::<#name<'_>>() }
                #[inline]
                fn describe() -> __d::String { __d::From::from(#description) }
            }

            #parameter
            #property
            #held_by_ops
            __d::array_item!(#name<'c>);
        }
    }

    /// "a `Name`" or "an `Index`".
    pub fn describe(name: &Ident) -> String {
        let name = crate::names::plain(name);
        format!("{} `{name}`", if name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" })
    }
}
