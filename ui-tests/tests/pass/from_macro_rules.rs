//! Definitions that `macro_rules!` writes, from fragments of every kind: in a module, and as
//! private items of a function.
#![deny(warnings)]

use dialekt::prelude::*;
use dialekt::storage::{Storage, StorageUniquer};

macro_rules! define {
    (
        $vis:vis $dialect:ident($namespace:literal), $c:lifetime, $doc:expr,
        type $ty:ident { $parameter:ident: $parameter_type:ty = $default:expr } $type_format:literal,
        op $op:ident { $($(#[$option:meta])* $field:ident: $field_type:ty),* } [$($op_option:meta),*],
        traits $trait:ty, interface $interface:ident::$method:ident, listed as $listed:path,
        cases $($case:ident = $bits:expr),*; test $test:expr
    ) => {
        dialect! {
            #[doc = $doc]
            $vis $dialect($namespace) { types: [$ty], attrs: [ModeAttr, BitsAttr], groups: [Group] }
        }
        dialect! { $vis group Group { ops: [$op] } }

        #[derive(Clone, Copy, Field)]
        struct Part<$c> { $parameter: $parameter_type }

        #[derive(Storage)]
        struct Whole<$c> { $parameter: Part<$c> }

        #[doc = $doc]
        #[type_def(format = $type_format)]
        $vis struct $ty<$c> {
            #[field(default = $default)]
            $parameter: $parameter_type,
        }

        #[type_def(view = $test)]
        $vis struct View<$c>($ty<$c>);

        #[attr_def]
        $vis enum Mode { $($case),* }

        #[attr_def(flags)]
        $vis enum Bits { $($case = $bits),* }

        #[interface(op)]
        $vis trait $interface<$c> {
            fn $method(self, $parameter: $parameter_type) -> $parameter_type { $parameter }
        }

        #[op($($op_option,)* traits($trait), interfaces($listed))]
        $vis struct $op<$c> { $($(#[$option])* $field: $field_type),* }

        impl<$c> $interface<$c> for $op<$c> {}

        #[derive(Clone, Copy, Model)]
        struct Modelled<$c>(ModuleOp<$c>);

        impl<$c> $interface<$c> for Modelled<$c> {}

        type_constraint!($vis Any, $doc, $test);
        attr_constraint!($vis AnyAttribute, $doc, $test);

        $vis fn check() {
            let ctx = Context::new();
            ctx.attach_interface::<AnyEcho<'_>, Modelled<'_>>();
            let ty = $ty::get(&ctx);
            assert_eq!(ty.to_string(), concat!("!", $namespace, ".box"));
            assert!(Type::from(ty).isa::<View<'_>>() && Any::matches(ty.into()));
            assert!(AnyAttribute::matches(UnitAttr::get(&ctx).into()));
            let (uniquer, part) = (StorageUniquer::new(), Part { $parameter: ty.$parameter() });
            let _ = (&uniquer, part, size_of::<Whole<'_>>());
        }
    };
}

macro_rules! define_demo {
    ($vis:vis) => {
        define! {
            $vis Demo("demo"), 'ctx, concat!("Some ", "words."),
            type BoxType { content: Type<'ctx> = |ctx| I32::build(ctx) } "(`<` $content^ `>`)?",
            op MoveOp {
                input: Operand<BoxType<'ctx>>,
                others: Vec<Operand<I32>>,
                #[field(default = 2)] count: i64,
                label: Option<&'ctx str>,
                #[field(same_as = input)] output: Output
            } [mnemonic = "mv", format = "$input `[` $others `]` attr-dict `:` type($input)"],
            traits Pure, interface Echo::echo, listed as Echo,
            cases Fast = 1, Safe = 1 << 1; test |_| true
        }
    };
}

mod in_module {
    use super::*;
    define_demo!(pub(crate));
}

fn main() {
    define_demo!(pub(self));
    check();
    in_module::check();
}
