//! `#[field(slot)]`, `loads`, `stores` and `part`, and the interfaces that they stand for.

use super::field::{Arity, Field, Kind};
use super::model::Op;
use crate::errors::{Errors, suggestion};
use crate::names::plain;
use crate::options::Options;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::Expr;
use syn::spanned::Spanned;

/// What a field that is the address of a slot says of its op.
#[derive(Clone)]
pub enum SlotRole {
    Slot(Span, Option<Start>),
    Loads(Span),
    /// With the operand field that is stored.
    Stores(Ident),
    /// With the attribute that selects the part.
    Part(Ident),
}

/// What a slot starts with.
#[derive(Clone)]
pub enum Start {
    Operand(Ident),
    /// `function` is an `InitialFn`.
    Built {
        function: TokenStream,
        is_defined: bool,
    },
}

impl Start {
    fn new(given: Expr, is_defined: bool) -> Self {
        if let Expr::Path(path) = &given
            && let Some(name) = path.path.get_ident().filter(|_| is_defined)
        {
            return Self::Operand(name.clone());
        }
        let (builder, ty) = (code!(builder), code!(ty));
        let call = quote_spanned!(given.span()=> __d::apply_initial(#builder, #ty, #given));
        Self::Built { function: code!(|#builder, #ty| #call), is_defined }
    }
}

impl SlotRole {
    pub fn parse(errors: &Errors, options: &mut Options<'_>, field: &Field) -> Option<Self> {
        let (initial, undefined) = (options.value("initial"), options.value("undefined"));
        let slot = options.flag("slot");
        let starts: Vec<Span> = initial.iter().chain(&undefined).map(Expr::span).collect();
        match (slot, &starts[..]) {
            (None, &[start, ..]) => {
                errors.at(start, "this says what a slot starts with: add `slot`")
            }
            (_, &[_, second]) => {
                errors.at(second, "a slot with an `initial` value is never undefined")
            }
            _ => {}
        }
        let start = initial
            .map(|given| Start::new(given, true))
            .or_else(|| Some(Start::new(undefined?, false)));
        let roles = [
            slot.map(|option| Self::Slot(option, start)),
            options.flag("loads").map(Self::Loads),
            options.value("stores").map(Self::Stores),
            options.value("part").map(Self::Part),
        ];
        let mut roles = roles.into_iter().flatten();
        let role = roles.next()?;
        let (option, span) = role.option();
        let (kind, spelt) = match role {
            Self::Slot(..) => (Kind::Result, "Output"),
            _ => (Kind::Operand, "Operand"),
        };
        if let Some((other, span)) = roles.next().map(|other| other.option()) {
            errors.at(span, format!("a field cannot have both `{option}` and `{other}`"));
            return None;
        } else if (field.kind, field.arity) != (kind, Arity::One) {
            errors.at(span, format!("`{option}` goes on the address, which is one `{spelt}`"));
            return None;
        }
        Some(role)
    }

    fn option(&self) -> (&'static str, Span) {
        match self {
            Self::Slot(option, _) => ("slot", *option),
            Self::Loads(option) => ("loads", *option),
            Self::Stores(value) => ("stores", value.span()),
            Self::Part(key) => ("part", key.span()),
        }
    }

    /// The option for an effect that it implies.
    pub fn implied_effect(&self) -> Option<&'static str> {
        match self {
            Self::Slot(..) => Some("allocates"),
            Self::Loads(_) => Some("reads"),
            Self::Stores(_) => Some("writes"),
            Self::Part(_) => None,
        }
    }
}

/// Drops the roles that do not fit their op, which a pass would erase with whatever else it does.
pub fn check(errors: &Errors, op: &mut Op) {
    let mut has_role = false;
    for index in 0..op.fields.len() {
        let Some(role) = op.fields[index].slot_role.take() else { continue };
        let (option, span) = role.option();
        if std::mem::replace(&mut has_role, true) {
            errors.at(
                span,
                format!("`{}` already has a field that is the address of a slot", op.name),
            );
        } else if let Err((span, message)) = check_role(op, &op.fields[index], &role) {
            errors.at(span, format!("`{option}` {message}"));
        } else {
            op.fields[index].slot_role = Some(role);
        }
    }
}

fn check_role(op: &Op, address: &Field, role: &SlotRole) -> Result<(), (Span, String)> {
    let (named, operands, results, outline) = match role {
        SlotRole::Slot(_, Some(Start::Operand(name))) => {
            (Some((name, Kind::Operand)), None, 1, "no other result")
        }
        SlotRole::Slot(..) => (None, None, 1, "no other result"),
        SlotRole::Loads(_) => (None, Some(1), 1, "no other operand and one result"),
        SlotRole::Stores(value) => {
            (Some((value, Kind::Operand)), Some(2), 0, "only these two operands and no result")
        }
        SlotRole::Part(key) => {
            (Some((key, Kind::Property)), Some(1), 1, "no other operand and one result")
        }
    };
    if let Some((name, kind)) = named {
        let is_candidate = |it: &&Field| it.arity == Arity::One && it.name != address.name;
        let candidates: Vec<_> =
            op.of(kind).filter(is_candidate).map(|it| plain(&it.name)).collect();
        if !candidates.contains(&plain(name)) {
            let (noun, hint) = (kind.noun(), suggestion(&plain(name), candidates));
            return Err((
                name.span(),
                format!("needs another required {noun}, and `{name}` is not one{hint}"),
            ));
        }
    }
    let has = |kind, count| op.of(kind).map(|it| it.arity).eq(vec![Arity::One; count]);
    let fits = operands.is_none_or(|count| has(Kind::Operand, count))
        && has(Kind::Result, results)
        && has(Kind::Region, 0)
        && has(Kind::Successor, 0);
    // A shape may leave the rest to its ops.
    match fits || op.is_shape {
        true => Ok(()),
        false => Err((
            role.option().1,
            format!(
                "is for an op with {outline}, and without regions or successors; any other op implements `{}` itself",
                interface(role)
            ),
        )),
    }
}

fn interface(role: &SlotRole) -> &'static str {
    match role {
        SlotRole::Slot(..) => "MemorySlot",
        SlotRole::Loads(_) | SlotRole::Stores(_) => "SlotUser",
        SlotRole::Part(_) => "SlotPart",
    }
}

/// Lists the interface among those of the op, and returns its impl.
pub fn expand(op: &mut Op) -> Option<TokenStream> {
    let (address, role) =
        op.fields.iter().find_map(|it| Some((it.index, it.slot_role.as_ref()?)))?;
    let Op { name, lifetime, .. } = &*op;
    let field = |name: &Ident| op.position(&plain(name)).map(|index| &op.fields[index]);
    let (ir, builder) = (code!(&__d::Ir<#lifetime>), code!(&mut __d::Builder<'_, #lifetime>));
    let user = |role: TokenStream, promote: TokenStream| {
        code! {
            fn slot_role(self, ir: #ir, at: __d::SlotUse<'_, #lifetime>) -> __d::Option<__d::SlotRole<#lifetime>> {
                (at.operand == #address).then(|| #role)
            }

            #[allow(unused_variables)]
            fn promote(self, builder: #builder, _: __d::SlotUse<'_, #lifetime>, content: __d::Option<__d::Value>) -> __d::Option<__d::Value> {
                #promote
            }
        }
    };
    let methods = match role {
        SlotRole::Slot(_, None) => code!(),
        SlotRole::Slot(_, Some(Start::Operand(name))) => {
            let (_, value) = super::accessors::read(op, field(name)?, code!(self.0));
            code!(fn initial_value(self, ir: #ir) -> __d::Option<__d::Value> { __d::Some(#value) })
        }
        SlotRole::Slot(_, Some(Start::Built { function, is_defined })) => {
            // At the start of a caller, the slot would not start anew in each call.
            let inlining = is_defined.then(|| {
                code!(fn inlining(self, _: #ir) -> __d::SlotInlining { __d::SlotInlining::Stay })
            });
            code! {
                fn build_initial(self, builder: #builder, ty: __d::Type<#lifetime>) -> __d::Option<__d::Value> {
                    let build: __d::InitialFn = #function;
                    __d::Some(build(builder, ty))
                }
                #inlining
            }
        }
        SlotRole::Loads(_) => user(
            code!(__d::SlotRole::Read(self.0.result(ir, 0).ty(ir))),
            code!(let result = self.0.result(builder, 0); builder.replace_uses(result, content?); __d::None),
        ),
        SlotRole::Stores(value) => {
            let value = field(value)?.index;
            user(
                code!(__d::SlotRole::Write(self.0.operand(ir, #value).ty(ir))),
                code!(__d::Some(self.0.operand(builder, #value))),
            )
        }
        SlotRole::Part(key) => {
            let key = field(key)?.index;
            code! {
                fn selected_part(self, ir: #ir, _: __d::usize) -> __d::Option<__d::PartOfSlot<#lifetime>> {
                    __d::declared_part(ir, self.0, #key)
                }
            }
        }
    };
    let interface = Ident::new(interface(role), Span::call_site());
    let implementation =
        code!(impl<#lifetime> __d::#interface<#lifetime> for #name<#lifetime> { #methods });
    op.interfaces.extend(syn::parse2::<syn::Path>(code!(__d::#interface)));
    Some(implementation)
}
