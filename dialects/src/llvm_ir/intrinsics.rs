//! The ops of [`intr`], as calls.
//!
//! An op calls the intrinsic of its own name with its operands, and the type of the first operand
//! completes that name. The tables list what differs.

use super::calls::{fastmath, result_type};
use super::constants::Constant;
use super::function::Untyped;
use super::metadata::Node;
use super::types::{mangle, struct_body};
use super::writer::{Alignment, List, Name, Writer, keyword};
use crate::llvm::*;
use Overload::{Argument as Arg, Field, Returned};
use dialekt::prelude::*;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::sync::LazyLock;

/// A type that is part of an intrinsic's name.
#[derive(Clone, Copy)]
enum Overload {
    Argument(usize),
    Returned,
    /// A field of the struct that it returns.
    Field(usize),
}

#[rustfmt::skip]
const OVERLOADS: &[(&[Overload], &str)] = &[
    (&[], "assume trap debugtrap ubsantrap experimental.noalias.scope.decl \
        coro.id coro.begin coro.save coro.suspend coro.end coro.free coro.resume coro.promise"),
    (&[Returned], "coro.size coro.align stacksave vscale stepvector vector.interleave2 \
        masked.expandload matrix.transpose"),
    (&[Arg(1)], "invariant.start vector.reduce.fadd vector.reduce.fmul vp.select vp.merge \
        vp.reduce.add vp.reduce.mul vp.reduce.and vp.reduce.or vp.reduce.xor \
        vp.reduce.smax vp.reduce.smin vp.reduce.umax vp.reduce.umin \
        vp.reduce.fadd vp.reduce.fmul vp.reduce.fmax vp.reduce.fmin"),
    (&[Arg(2)], "invariant.end"),
    (&[Returned, Arg(0)], "lround llround lrint llrint scmp ucmp get.active.lane.mask vector.extract \
        masked.load masked.gather vp.load vp.trunc vp.zext vp.sext vp.fptrunc vp.fpext \
        vp.fptoui vp.fptosi vp.uitofp vp.sitofp vp.ptrtoint vp.inttoptr \
        experimental.constrained.uitofp experimental.constrained.sitofp \
        experimental.constrained.fptrunc experimental.constrained.fpext"),
    (&[Returned, Arg(1)], "matrix.column.major.load"),
    (&[Arg(0), Arg(1)], "ldexp powi ptrmask annotation var.annotation ptr.annotation \
        masked.store masked.scatter vp.store vector.insert"),
    (&[Arg(0), Arg(2)], "memset memset.inline matrix.column.major.store"),
    (&[Arg(0), Arg(1), Arg(2)], "memcpy memmove memcpy.inline experimental.vp.strided.store"),
    (&[Returned, Arg(0), Arg(1)], "matrix.multiply experimental.vp.strided.load"),
    (&[Field(0), Field(1)], "frexp"),
];

/// The attributes that are arguments, and the place of the first of them among all arguments.
#[rustfmt::skip]
const IMMEDIATES: &[(usize, &[&str], &str)] = &[
    (0, &["failureKind"], "ubsantrap"),
    (0, &["scope"], "experimental.noalias.scope.decl"),
    (0, &["size"], "invariant.start"),
    (1, &["size"], "invariant.end"),
    (1, &["is_int_min_poison"], "abs"),
    (1, &["is_zero_poison"], "ctlz cttz"),
    (1, &["bit"], "is.fpclass"),
    (1, &["rw", "hint", "cache"], "prefetch"),
    (1, &["pos"], "vector.extract"),
    (1, &["rows", "columns"], "matrix.transpose"),
    (2, &["pos"], "vector.insert"),
    (2, &["prob"], "expect.with.probability"),
    (2, &["len", "isVolatile"], "memcpy.inline memset.inline"),
    (2, &["isVolatile", "rows", "columns"], "matrix.column.major.load"),
    (2, &["lhs_rows", "lhs_columns", "rhs_columns"], "matrix.multiply"),
    (3, &["isVolatile"], "memcpy memmove memset"),
    (3, &["isVolatile", "rows", "columns"], "matrix.column.major.store"),
];

const RENAMED: [(&str, &str); 3] =
    [("vastart", "va_start"), ("vaend", "va_end"), ("vacopy", "va_copy")];

/// How an op becomes a call.
#[derive(Clone, Copy)]
struct Rule {
    renamed: Option<&'static str>,
    overloads: &'static [Overload],
    immediates: (usize, &'static [&'static str]),
}

impl Default for Rule {
    fn default() -> Self {
        Self { renamed: None, overloads: &[Arg(0)], immediates: (0, &[]) }
    }
}

static RULES: LazyLock<HashMap<&str, Rule>> = LazyLock::new(|| {
    let mut rules = HashMap::<_, Rule>::default();
    for &(overloads, names) in OVERLOADS {
        names.split(' ').for_each(|name| rules.entry(name).or_default().overloads = overloads);
    }
    for &(place, attrs, names) in IMMEDIATES {
        names
            .split(' ')
            .for_each(|name| rules.entry(name).or_default().immediates = (place, attrs));
    }
    for (name, renamed) in RENAMED {
        rules.entry(name).or_default().renamed = Some(renamed);
    }
    rules
});

#[derive(Clone, Copy)]
enum Argument<'c> {
    Operand(Value),
    /// A number or an alias scope.
    Immediate(Attribute<'c>),
    Poison(Type<'c>),
    /// A metadata string in two parts.
    Mode(&'static str, &'static str),
}

/// Whether the op has a result that its intrinsic lacks.
pub(super) fn has_no_result(ir: &Ir<'_>, op: Op) -> bool {
    op.isa::<intr::CoroEndOp>(ir)
}

/// LLVM takes bundles only with the condition `true`, so another one needs a call of its own.
fn is_assume_with_bundles(ir: &Ir<'_>, op: Op) -> bool {
    op.dyn_cast(ir).is_some_and(|assume: intr::AssumeOp| !assume.op_bundle_operands(ir).is_empty())
}

fn arguments<'c>(ir: &Ir<'c>, op: Op, rule: Rule) -> SmallVec<[Argument<'c>; 6]> {
    if is_assume_with_bundles(ir, op) {
        return [Argument::Immediate(BoolAttr::get(ir.context(), true).into())]
            .into_iter()
            .collect();
    }
    let mut arguments: SmallVec<_> = op.operands(ir).map(Argument::Operand).collect();
    let (place, names) = rule.immediates;
    arguments.insert_many(
        place,
        names.iter().filter_map(|name| op.attr(ir, name).map(Argument::Immediate)),
    );
    if let Some(rounded) = op.dyn_cast::<intr::Rounded>(ir) {
        arguments.push(Argument::Mode("round.", keyword(rounded.rounding(ir))));
    }
    if let Some(constrained) = op.dyn_cast::<intr::Constrained>(ir) {
        arguments.push(Argument::Mode("fpexcept.", keyword(constrained.exceptions(ir))));
    }
    if (op.isa::<intr::MaskedLoadOp>(ir) || op.isa::<intr::MaskedGatherOp>(ir))
        && arguments.len() == 2
    {
        arguments.push(Argument::Poison(result_type(ir, op)));
    }
    arguments
}

impl<'c> Argument<'c> {
    fn ty(self, ir: &Ir<'c>) -> Type<'c> {
        match self {
            Self::Operand(value) => value.ty(ir),
            Self::Immediate(number) if let Some(ty) = number.own_type() => ty,
            Self::Poison(ty) => ty,
            Self::Immediate(_) | Self::Mode(..) => MetadataType::get(ir.context()).into(),
        }
    }
}

impl<'c> Writer<'_, 'c> {
    /// Writes the current op, whose mnemonic after `intr.` is given.
    pub fn intrinsic(&mut self, mnemonic: &str) -> Result {
        let (ir, op) = (self.ir, self.op);
        let rule = RULES.get(mnemonic).copied().unwrap_or_default();
        let arguments = arguments(ir, op, rule);
        let result = if has_no_result(ir, op) {
            VoidType::get(ir.context()).into()
        } else {
            result_type(ir, op)
        };

        let mut name = [b"llvm.", rule.renamed.unwrap_or(mnemonic).as_bytes()].concat();
        for &overload in rule.overloads {
            let ty = match overload {
                Overload::Argument(index) => arguments[index].ty(ir),
                Returned => result,
                Field(index) => match struct_body(result).and_then(|body| body.elements.get(index))
                {
                    Some(&field) => field,
                    None => bail!("must give a struct with a field #{index}, not `{result}`"),
                },
            };
            name.push(b'.');
            mangle(ty, &mut name);
        }

        let is_true =
            |value: Value| value.constant(ir).is_some_and(|it: IntegerAttr| !it.is_zero());
        if is_assume_with_bundles(ir, op) && !is_true(op.operand(ir, 0)) {
            self.put(("call void @llvm.assume(", op.operand(ir, 0), ")\n  "));
        }
        self.put(("call", fastmath(ir, op)));
        self.parameter_attributes(op.attr(ir, "res_attrs"), 0)?;
        self.put((" ", result, " @", Name(&name), "("));
        let inherent_alignment = op.inherent_attrs(ir).find(|it| it.name.bytes() == b"alignment");
        let alignment =
            inherent_alignment.and_then(|it| it.value.dyn_cast::<IntegerAttr>()?.value().to_u64());
        for (index, &argument) in arguments.iter().enumerate() {
            let ty = argument.ty(ir);
            self.put(((index > 0).then_some(", "), ty));
            self.parameter_attributes(op.attr(ir, "arg_attrs"), index)?;
            // The addresses come just before the mask.
            let next =
                arguments.get(index + 1).filter(|_| alignment.is_some() && Pointers::matches(ty));
            if next.is_some_and(|next| Lanes::<I1>::matches(next.ty(ir))) {
                self.put(Alignment(" align ", alignment));
            }
            self.put(" ");
            match argument {
                Argument::Operand(value) => self.put(Untyped(value)),
                Argument::Immediate(scope) if ty.isa::<MetadataType>() => {
                    self.put(("!{", Node(scope), "}"))
                }
                Argument::Immediate(number) => {
                    self.constant(&Constant::of_attr(number, ty)?, ty)?
                }
                Argument::Poison(_) => self.put("poison"),
                Argument::Mode(kind, mode) => self.put(("!\"", kind, mode, "\"")),
            }
        }
        self.put((")", op.isa::<intr::Constrained>(ir).then_some(" strictfp")));
        if let Some(assume) = op.dyn_cast::<intr::AssumeOp>(ir) {
            self.bundles(assume.op_bundle_tags(ir), assume.op_bundle_operands(ir));
        }
        self.access_hints(
            op.dyn_cast(ir).is_some_and(|load: intr::MaskedLoadOp| load.nontemporal(ir)),
            false,
        );

        if !self.out.intrinsics.contains_key(&name) {
            let parameters = List(arguments.iter().map(|argument| argument.ty(ir)));
            let declaration =
                self.spell(("\ndeclare ", result, " @", Name(&name), "(", parameters, ")\n"));
            self.out.intrinsics.insert(name, declaration);
        }
        self.aliasing()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_agree_with_the_definitions_of_the_ops() {
        let ctx = Context::new();
        let ops = ctx.load::<Llvm>().ops().iter();
        let intrinsics: Vec<_> =
            ops.filter_map(|op| Some((op.mnemonic.strip_prefix("intr.")?, op))).collect();
        for name in RULES.keys() {
            assert!(intrinsics.iter().any(|(known, _)| known == name), "{name} is not an op");
        }
        for (name, op) in intrinsics.into_iter().filter(|(name, _)| !name.starts_with("dbg.")) {
            let Rule { overloads, immediates: (place, immediates), .. } =
                RULES.get(name).copied().unwrap_or_default();
            // The attributes that an op cannot do without are arguments, or are written apart.
            let is_apart = |name| {
                ["alignment", "roundingmode", "fpExceptionBehavior", "op_bundle_sizes"]
                    .contains(&name)
            };
            let required = op
                .properties
                .iter()
                .filter(|it| !it.optional && it.default.is_none() && !is_apart(it.name));
            let (mut required, mut listed) =
                (required.map(|it| it.name).collect::<Vec<_>>(), immediates.to_vec());
            required.sort_unstable();
            listed.sort_unstable();
            assert_eq!(required, listed, "{name}");
            assert!(place <= op.operands.len(), "{name}");
            let exists = |overload: &Overload| match *overload {
                Arg(index) => index < op.operands.len() + immediates.len(),
                Returned | Field(_) => !op.results.is_empty(),
            };
            assert!(overloads.iter().all(exists), "{name}");
        }
    }
}
