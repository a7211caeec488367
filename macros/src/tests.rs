//! No input makes a macro panic, or expand to something that is not Rust.

use crate::entity::Class;
use proc_macro2::{Group, TokenStream, TokenTree};

const ROUNDS: usize = 200;

/// A seeded xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound.max(1) as u64) as usize
    }

    /// Removes, repeats, swaps or adds a few items.
    fn mutate<T: Clone>(&mut self, items: &mut Vec<T>, pool: &[T]) {
        for _ in 0..=self.below(2) {
            let (here, there) = (self.below(items.len()), self.below(items.len()));
            match self.below(4) {
                0 if !items.is_empty() => drop(items.remove(here)),
                1 if !items.is_empty() => items.insert(here, items[there].clone()),
                2 if !items.is_empty() => items.swap(here, there),
                _ => items.insert(here, pool[self.below(pool.len())].clone()),
            }
        }
    }

    /// Mutates the tokens, or those of one group among them.
    fn mutate_tokens(&mut self, tokens: TokenStream) -> TokenStream {
        const POOL: &str = r#", = : < > & # () [] {} 0 1.5 300 "" "é ²" 'c 'static r#type self crate
            true Vec Option Operand Value Region bool flags view syntax integer default fold"#;
        let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is_group = |index: &usize| matches!(tokens[*index], TokenTree::Group(_));
        let groups: Vec<usize> = (0..tokens.len()).filter(is_group).collect();
        match groups.get(self.below(groups.len() + groups.len() / 2 + 1)).map(|&i| &mut tokens[i]) {
            Some(TokenTree::Group(group)) => {
                *group = Group::new(group.delimiter(), self.mutate_tokens(group.stream()));
            }
            _ => self.mutate(&mut tokens, &Vec::from_iter(lex(POOL))),
        }
        tokens.into_iter().collect()
    }
}

fn lex(text: &str) -> TokenStream {
    text.parse().unwrap()
}

type Expander = fn(TokenStream, TokenStream) -> TokenStream;

const TYPE_DEF: Expander = |options, item| crate::entity::expand(Class::Type, options, item);
const ATTR_DEF: Expander = |options, item| crate::entity::expand(Class::Attribute, options, item);

const OP: &str = "struct TestOp<'c> {
    a: Operand, b: Option<Operand<I32>>, c: Vec<Operand>, lists: Vec<Vec<Operand<I32>>>,
    #[field(default = 1, constraint = Positive)] n: i64, #[field(flag)] f: bool,
    #[cfg_attr(all(), field(symbol))] s: Option<&'c str>, #[field(same_as = a)] r: Output,
    #[field(blocks = 1)] body: Region, #[field(operands = c)] to: Successor }";
const ENTITY: &str = "struct Test<'c> {
    c: &'c [i64], a: Type<'c>, b: Option<u8>, #[field(default = 1)] n: i64,
    #[storage(skip)] hits: AtomicU32, body: Mutable<'c, u8> }";

fn is_refused(expansion: &TokenStream) -> bool {
    expansion.to_string().contains("compile_error")
}

#[test]
fn mutated_formats_expand_to_rust() {
    const POOL: &str = "( ) )? ):( ^ ` `` `,` `x` `\\n` $ $a $b $c $n $f $r , | < > type( ref( custom< \
        custom<²>( custom<X>( qualified( struct( oilist( params operands results regions attr-dict é";
    let op_format = "$a ( `or` $b ^ ):( `alone` )? `[` $c `]` $lists custom<X>( $n , ref( $a ) ) \
        oilist( `f` $f | `s` qualified( $s ) ) $to $body attr-dict `:` type( $a ) `,` type( $c )";
    let entity_format = "`<` qualified( $a ) ( `of` $b ^ )? `[` $c `]` struct( custom<X>( $n , ref( $a ) ) ) \
        ( `=` $body ^ )? `>`";
    let without_conditions = OP.replace("#[cfg_attr(all(), field(symbol))]", "");
    let subjects = [
        (crate::op::expand as Expander, &*without_conditions, op_format),
        (TYPE_DEF, ENTITY, entity_format),
    ];
    let (mut random, pool) = (Random(1), Vec::from_iter(POOL.split(' ')));
    for (expand, item, valid) in subjects {
        let expand = |format: &str| expand(quote::quote!(format = #format), lex(item));
        assert!(!is_refused(&expand(valid)), "{}", expand(valid));
        let mut accepted = 0;
        for _ in 0..ROUNDS {
            let mut words = Vec::from_iter(valid.split(' '));
            random.mutate(&mut words, &pool);
            let format = words.join([" ", " ", ""][random.below(3)]);
            let expansion = expand(&format);
            accepted += usize::from(!is_refused(&expansion));
            assert!(syn::parse2::<syn::File>(expansion).is_ok(), "{format}");
        }
        assert!((1..ROUNDS).contains(&accepted), "{accepted} formats are accepted");
    }
}

#[test]
fn a_deep_format_is_refused() {
    for opening in ["(", "type(", "oilist(`a` "] {
        let format = opening.repeat(100_000);
        let expansion = crate::op::expand(quote::quote!(format = #format), lex("struct Op<'c>;"));
        assert!(expansion.to_string().contains("nests deeper"));
    }
}

#[test]
fn mutated_options_and_items_are_survived() {
    let op_options =
        r#"mnemonic = "t", traits(Pure, HasParent<A<'c>>), interfaces(Branch), fold, build = make"#;
    let cases = r#"enum Mode { #[case(keyword = "a")] A = 1, r#B = 2, #[cfg(x)] C = 4 }"#;
    let interface = "trait Sized<'c> { fn a(self, x: &str) -> &str; fn b<T>(self) {} }";
    let dialect =
        r#"pub D("d") { ops: [A, #[cfg(x)] b::B], constants: [A], on_load: f, crate: d }"#;
    let stored = "#[storage(hash = h)] struct S<'u, T> { a: &'u str, #[storage(owned)] b: T }";
    let subjects: [(Expander, &str, &str); 11] = [
        (crate::op::expand, op_options, &OP.replace("#[cfg_attr(all(), field(symbol))]", "")),
        (crate::op::expand, op_options, OP),
        (TYPE_DEF, "verify, context = a, get = make, manual(Parameter)", ENTITY),
        (ATTR_DEF, "view = |a| a.is(), crate = ::d", "struct View<'c>(Base<'c>);"),
        (ATTR_DEF, r#"flags, separator = ",""#, &cases.replace("#[cfg(x)]", "")),
        (ATTR_DEF, "integer = i32", cases),
        (crate::interface::expand, "op, handle = H, verify = f", interface),
        (|_, input| crate::dialect::expand(input), "", dialect),
        (|_, item| crate::storage::derive_storage(item), "", stored),
        (
            |_, item| crate::storage::derive_field(item),
            "",
            "enum F<'u> { A(&'u str), B { b: u8 } }",
        ),
        (|_, item| crate::model::derive(item), "", "#[model(crate = d)] struct M<'c>(A<'c>);"),
    ];
    let mut random = Random(2);
    for (expand, options, item) in subjects {
        assert!(!is_refused(&expand(lex(options), lex(item))), "{item}");
        for round in 0..ROUNDS / 2 {
            let (options, item) = match round % 2 == 0 && !options.is_empty() {
                true => (random.mutate_tokens(lex(options)), lex(item)),
                false => (lex(options), random.mutate_tokens(lex(item))),
            };
            let input = format!("#[{options}] {item}");
            let expansion =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| expand(options, item)));
            assert!(expansion.is_ok_and(|tokens| !tokens.is_empty()), "{input}");
        }
    }
}
