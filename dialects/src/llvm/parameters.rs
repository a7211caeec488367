//! Checks the dialect's attributes on ops, and on the arguments and results of functions.

use super::{FuncOp, Llvm, Pointer, is_compatible};
use dialekt::data_layout::DescribesTarget;
use dialekt::prelude::*;

/// The attributes that say how an argument is passed or used, and so make no sense on a result.
const FOR_ARGUMENTS_ONLY: [&str; 15] = [
    "alignstack",
    "allocalign",
    "allocptr",
    "byref",
    "byval",
    "inalloca",
    "nest",
    "nocapture",
    "nofree",
    "preallocated",
    "readnone",
    "readonly",
    "returned",
    "sret",
    "writeonly",
];

impl<'c> VerifyAttributes<'c> for Llvm {
    fn verify_attribute(
        self,
        ir: &Ir<'c>,
        op: Op,
        site: AttributeSite,
        attr: NamedAttribute<'c>,
    ) -> Result {
        let name =
            attr.name.as_str().and_then(|name| name.strip_prefix("llvm.")).unwrap_or_default();
        let ty = match site {
            AttributeSite::Op => return self.layout_entries(attr).map(drop),
            // The signature of an `llvm.func` has to be made, which takes time for each argument.
            AttributeSite::Argument(index) if let Some(function) = op.dyn_cast::<FuncOp>(ir) => {
                function.function_type(ir).inputs()[index]
            }
            AttributeSite::Argument(index) => {
                op.cast::<AnyFunctionLike>(ir).signature(ir).inputs()[index]
            }
            AttributeSite::Result(index) => {
                ensure!(
                    !FOR_ARGUMENTS_ONLY.contains(&name),
                    "cannot have {} on a result",
                    attr.name
                );
                op.cast::<AnyFunctionLike>(ir).signature(ir).results()[index]
            }
        };
        match name {
            "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree"
            | "nonnull" => check::<UnitAttr, Pointer>(attr, ty),
            "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => {
                check::<TypeAttr, Pointer>(attr, ty)
            }
            "signext" | "zeroext" => check::<UnitAttr, IntegerType>(attr, ty),
            "align" | "dereferenceable" | "dereferenceable_or_null" => {
                check::<IntegerAttr, Pointer>(attr, ty)
            }
            "alignstack" => check::<IntegerAttr, Type>(attr, ty),
            "noundef" | "inreg" | "returned" => check::<UnitAttr, Type>(attr, ty),
            _ => Ok(()),
        }
    }
}

/// A type that is not LLVM's yet may become any, so it passes.
fn check<A: AttrConstraint, T: TypeConstraint>(attr: NamedAttribute<'_>, ty: Type<'_>) -> Result {
    let NamedAttribute { name, value } = attr;
    ensure!(A::matches(value), "needs {} as {name}, not `{value}`", A::describe());
    ensure!(
        T::matches(ty) || !is_compatible(ty),
        "has {name} on a value of type `{ty}`, but that is for {}",
        T::describe()
    );
    Ok(())
}
