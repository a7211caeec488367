//! Raw identifiers, and names that generated code might have wanted for itself.
#![deny(warnings)]

use dialekt::prelude::*;
use dialekt::storage::{Storage, StorageUniquer};

dialect! {
    r#Awkward("awkward") {
        types: [r#LocalsType, MethodsType],
        attrs: [CaseAttr, NamesAttr],
        ops: [r#LocalsOp, MethodsOp],
        on_load: |_| assert_eq!(MNEMONICS, 5),
    }
}

const DEF: i64 = 3;
const MNEMONICS: i64 = 5;
type Fields = i64;

fn own() -> i64 {
    4
}

fn parse(ty: Type<'_>) -> Option<Type<'_>> {
    Some(ty)
}

fn print() -> i64 {
    6
}

#[derive(Clone, Copy, Field)]
struct Part {
    r#type: u8,
    hasher: u8,
}

#[derive(Storage)]
struct Whole<'a> {
    r#ref: &'a str,
    key: Part,
    arena: u8,
}

#[type_def(format = "`<` $type `,` $ctx `,` $parser `,` $printer `,` $value `,` $this `,` $slot0 \
                     (`,` struct($key, $instance, $parsed)^)? `>`")]
struct r#LocalsType<'a> {
    r#type: Type<'a>,
    ctx: u8,
    parser: u8,
    printer: u8,
    value: u8,
    this: u8,
    slot0: u8,
    #[field(default = DEF)]
    key: i64,
    #[field(default = own())]
    instance: Fields,
    #[field(default = print())]
    parsed: i64,
}

#[type_def]
struct MethodsType<'a> {
    get: u8,
    get_checked: u8,
    context: u8,
    with_context: u8,
    clone: u8,
    into: u8,
    eq: u8,
    hash: u8,
    erase: u8,
    own: u8,
    parse: u8,
    print: u8,
    build: u8,
    matches: u8,
    self_: u8,
}

#[attr_def]
enum Case {
    r#Type,
    None,
    Some,
    Err,
    Def,
}

#[attr_def(flags)]
enum Names {
    r#Type = 1,
    Def = 2,
    Output = 4,
}

#[op(
    format = "$type `,` $ctx `,` $ir `,` $op `[` $builder `]` $value `,` $parser $body attr-dict",
    fold
)]
struct r#LocalsOp<'a> {
    r#type: Operand<I32>,
    ctx: Operand<I32>,
    ir: Operand<I32>,
    op: Operand<I32>,
    builder: Vec<Operand<I32>>,
    value: i64,
    parser: i64,
    #[field(default = DEF + own() + print())]
    constants: Fields,
    #[field(from = r#type, via = parse)]
    result: Output,
    body: Region,
}

impl<'a> Fold<'a> for LocalsOp<'a> {
    fn fold(self, _: &mut Ir<'a>, constants: Self::Constants<'_>) -> Option<Folded<'a>> {
        constants.r#type.or(constants.ir).map(Into::into)
    }
}

#[op(interfaces(r#Calls))]
struct MethodsOp<'a> {
    build: Option<i64>,
    builder: Option<Operand>,
    get: i64,
    set_get: i64,
    key: i64,
    context: i64,
    own: i64,
    clone: i64,
    assume: i64,
    self_: i64,
    fill: Region,
    build_fill: i64,
}

#[interface(op)]
trait r#Calls<'a> {
    fn r#match(self, subject: u8, table: u8) -> u8 {
        subject + table
    }

    fn implementation(self, r#type: &str) -> &str {
        r#type
    }
}

impl<'a> Calls<'a> for MethodsOp<'a> {}

#[derive(Clone, Copy, Model)]
struct r#Stand<'a>(ModuleOp<'a>);

impl<'a> Calls<'a> for Stand<'a> {}

type_constraint!(r#Anything, "a type", |subject| subject == subject);
attr_constraint!(r#Everything, "an attribute", |subject| subject == subject);

fn main() {
    let uniquer = StorageUniquer::new();
    let whole = uniquer.get::<Whole<'_>>(("a", Part { r#type: 1, hasher: 2 }, 3)).get();
    assert_eq!((whole.r#ref, whole.key.r#type, whole.arena), ("a", 1, 3));

    let ctx = Context::new();
    ctx.attach_interface::<AnyCalls<'_>, Stand<'_>>();
    let ty = LocalsType::get(&ctx, I32::build(&ctx), 1, 2, 3, 4, 5, 6);
    assert_eq!((ty.ctx(), ty.key(), ty.instance(), ty.parsed()), (1, 3, 4, 6));
    for ty in [ty, ty.with_instance(0)] {
        assert_eq!(Parser::new(&ctx, &*ty.to_string()).unwrap().ty().unwrap(), ty);
    }
    assert_eq!((Case::Type.to_string(), Names::DEF.to_string()), ("type".into(), "def".into()));
    assert!(Anything::matches(ty.into()) && Everything::matches(UnitAttr::get(&ctx).into()));
}
