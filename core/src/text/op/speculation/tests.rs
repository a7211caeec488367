//! Committing fragments, wherever they start and end, against reading in order. No threads are used,
//! so that each fragment is there when its text is reached.

use super::chunks::{Chunk, split};
use super::*;
use crate::prelude::*;
use crate::text::PrintOptions;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::fmt::Write;
use std::sync::atomic::{AtomicI64, Ordering};

dialect!(Stateless("t") { ops: [LookOp, InferOp, ScopeOp], syntax: pure });
dialect!(Stateful("s") { ops: [CountOp], attrs: [CountAttr] });

/// Notes whether an op defines its operand.
#[op(syntax)]
struct LookOp<'c> {
    input: Operand,
}

impl<'c> OpSyntax<'c> for LookOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let name = parser.operand()?;
        let input = parser.resolve(name, I32::build(parser.context()))?;
        op.operands.push(input);
        op.set("is_result", input.defining_op(parser.ir()).is_some());
        op.set("line", i64::from(input.location(parser.ir()).position().map_or(0, |at| at.line)));
        Ok(())
    }

    fn print(self, _: &mut OpPrinter<'_, 'c>) {}
}

/// Has a type that says whether an op defines its operand.
#[op(format = "$input attr-dict", infer)]
struct InferOp<'c> {
    input: Operand<I32>,
    output: Output,
}

impl<'c> InferTypes<'c> for InferOp<'c> {
    fn infer_types(self, ir: &Ir<'c>) -> Result<Vec<Type<'c>>> {
        let width = if self.input(ir).defining_op(ir).is_some() { 1 } else { 2 };
        Ok(vec![IntegerType::get(ir.context(), width).into()])
    }
}

#[op(syntax, default_dialect = "t")]
struct ScopeOp<'c> {
    body: Region,
}

impl<'c> OpSyntax<'c> for ScopeOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        let body =
            if parser.eat("isolated") { parser.isolated_region(&[]) } else { parser.region(&[]) };
        body.map(|body| op.regions.push(body))
    }

    fn print(self, _: &mut OpPrinter<'_, 'c>) {}
}

fn count(ctx: &Context) -> i64 {
    ctx.state::<AtomicI64>().fetch_add(1, Ordering::Relaxed)
}

#[op(syntax)]
struct CountOp<'c>;

impl<'c> OpSyntax<'c> for CountOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        op.set("count", count(parser.context()));
        Ok(())
    }

    fn print(self, _: &mut OpPrinter<'_, 'c>) {}
}

#[attr_def(syntax)]
struct CountAttr<'c> {
    count: i64,
}

impl<'c> Syntax<'c> for CountAttr<'c> {
    fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        Ok(Self::get(parser.context(), count(parser.context())))
    }

    fn print(self, printer: &mut Printer<'_, 'c>) {
        printer.text(&format!("<{}>", self.count()));
    }
}

/// Writes files whose names reach forwards, backwards and into regions. Some have faults.
struct Writer {
    rng: TestRng,
    text: String,
    names: usize,
    in_scope: Vec<String>,
    /// One choice in this many is wrong.
    fault_odds: u32,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn pick<'s>(&mut self, choices: &[&'s str]) -> &'s str {
        choices[self.below(choices.len())]
    }

    fn errs(&mut self) -> bool {
        self.rng.next_u32().is_multiple_of(self.fault_odds)
    }

    fn name(&mut self, sigil: char) -> String {
        self.names += 1;
        let number = if self.errs() { self.below(self.names) } else { self.names };
        format!("{sigil}{}{number}", ["", "v", "a_long_name_"][number % 3])
    }

    fn operand(&mut self) -> String {
        let index = self.below(self.in_scope.len());
        if self.errs() { self.name('%') } else { self.in_scope[index].clone() }
    }

    fn location(&mut self) -> &'static str {
        self.pick(&["", "", "", " loc(#early)", " loc(#late)", " loc(\"a\":1:2)"])
    }

    fn statement(&mut self, depth: usize) {
        let (input, location) = (self.operand(), self.location());
        let ty = if self.errs() { "i8" } else { "i32" };
        let (name, mut defined) = (self.name('%'), Vec::new());
        let line = match self.below(40) {
            0 => format!("t.look {input}"),
            1 => format!("{name} = t.infer {input}"),
            2 => "s.count".into(),
            3 => {
                let attr =
                    ["#s.count", "distinct[1]<>", "dense_resource<r> : tensor<1xi8>", "#early"];
                format!("\"a\"() {{a = {}}} : () -> ()", self.pick(&attr))
            }
            4 => {
                defined = vec![name.clone(), format!("{name}#1")];
                format!("{name}:2 = \"pair\"() : () -> (i32, i32)")
            }
            5 => {
                defined.push(name.clone());
                format!("\"early\"({name}) : (i32) -> ()\n{name} = \"late\"() : () -> i32")
            }
            6 => format!("\"lines\"(\n{input}\n) : (i32) -> ()"),
            7 if self.errs() => self.pick(&["look %0", "module {}", "^stray:", "}", "1.5"]).into(),
            8 if depth == 0 && self.below(4) == 0 => {
                let alias = self.name('#').replace('#', "#a");
                format!("{alias} = 1\n\"b\"() {{a = {alias}}} : () -> ()")
            }
            9..14 if depth < 3 => return self.nest(depth + 1, &input),
            _ => {
                defined.push(name.clone());
                format!("{name} = \"add\"({input}, {}) : ({ty}, i32) -> i32", self.operand())
            }
        };
        self.in_scope.extend(defined);
        writeln!(self.text, "{line}{location}").unwrap();
    }

    fn nest(&mut self, depth: usize, input: &str) {
        let outer = self.in_scope.clone();
        let (head, tail) = match self.below(4) {
            0 => (format!("\"nest\"({input}) ({{"), "}) : (i32) -> ()"),
            1 => ("builtin.module {\nmodule {}".into(), "}"),
            2 => ("t.scope {\nscope {}".into(), "}"),
            _ => {
                let name = if self.below(2) == 0 { "%0".into() } else { self.name('%') };
                if (0..20).all(|_| !self.errs()) {
                    self.in_scope.clear();
                }
                self.in_scope.push(name.clone());
                (format!("t.scope isolated {{\n{name} = \"own\"() : () -> i32"), "}")
            }
        };
        writeln!(self.text, "{head}").unwrap();
        let labels: Vec<String> = (0..self.below(4)).map(|_| self.name('^')).collect();
        for label in std::iter::once(None).chain(labels.iter().map(Some)) {
            if let Some(label) = label {
                let (argument, location) = (self.name('%'), self.location());
                writeln!(self.text, "{label}({argument}: i32{location}):").unwrap();
                self.in_scope.push(argument);
            }
            (0..self.below(6)).for_each(|_| self.statement(depth));
            if !labels.is_empty() {
                let [first, second] = [(); 2].map(|()| &labels[self.below(labels.len())]);
                writeln!(self.text, "\"br\"()[{first}, {second}] : () -> ()").unwrap();
            }
        }
        writeln!(self.text, "{tail}").unwrap();
        self.in_scope = outer;
    }
}

/// Everything about the IR that a pass can see, the order of uses included.
fn describe(ir: &Ir<'_>, module: Op) -> String {
    let options = PrintOptions { generic: true, debug_info: true, ..PrintOptions::default() };
    let mut text = module.display(ir).with(options).to_string();
    let ops: Vec<Op> = module.descendants(ir).collect();
    let mut list = |uses: &mut dyn Iterator<Item = crate::ir::Use>| {
        let place =
            |op| ops.iter().position(|&other| other == op).expect("the user is in the file");
        writeln!(text, "{:?}", uses.map(|it| (place(it.op), it.index)).collect::<Vec<_>>())
            .unwrap();
    };
    for &op in &ops {
        assert!(op.next(ir).is_none_or(|next| op.is_before(ir, next)));
        op.results(ir).for_each(|result| list(&mut result.uses(ir)));
        for block in op.regions(ir).iter().flat_map(|region| region.blocks(ir)) {
            list(&mut block.uses(ir));
            block.arguments(ir).for_each(|argument| list(&mut argument.uses(ir)));
        }
    }
    text
}

/// What reading gives if these chunks have been read ahead, and how many of them were committed.
fn read(text: &str, chunks: &[(Chunk, &'static str)]) -> (Result<String>, usize) {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx.load::<crate::builtin::Builtin>();
    ctx.load::<Stateless>();
    ctx.load::<Stateful>();
    let (queue, mut scratch, mut ir) = (Arc::new(Queue::default()), Ir::new(&ctx), Ir::new(&ctx));
    queue.fill(chunks.iter().map(|&(chunk, _)| chunk).collect());
    let mut worker = OpParser::new(&mut scratch, text.into()).unwrap();
    while worker.top_level_definition().unwrap() {}
    for &(chunk, default_dialect) in chunks.iter().rev() {
        queue.complete(chunk, worker.parse_fragment(chunk, default_dialect));
    }

    let module = ModuleOp::located(&mut ir, Location::unknown(&ctx));
    let body = module.body_block(&ir);
    let mut parser = OpParser::new(&mut ir, text.into()).unwrap();
    (parser.chunks.queue, parser.chunks.next_stop) = (Some(queue.clone()), 0);
    let outcome = parser.file_contents(body);
    drop(parser);
    let committed = std::iter::from_fn(|| queue.recycled_ir()).count();
    let description = outcome.map(|()| describe(&ir, *module));
    // This goes through the links that reading does not.
    description.iter().for_each(|_| ir.erase(module));
    (description, committed)
}

#[test]
fn fragments_change_neither_the_ir_nor_the_error() {
    let (mut valid, mut committed) = (0, 0);
    for seed in 0..600_u16 {
        let mut bytes = [7; 32];
        bytes[..2].copy_from_slice(&seed.to_le_bytes());
        let mut writer = Writer {
            rng: TestRng::from_seed(RngAlgorithm::ChaCha, &bytes),
            text: "#early = loc(\"early\")\n%0 = \"first\"() : () -> i32\n".into(),
            names: 0,
            in_scope: vec!["%0".into()],
            fault_odds: if seed % 2 == 0 { u32::MAX } else { 100 },
        };
        (0..15).for_each(|_| writer.statement(0));
        let text = std::mem::take(&mut writer.text) + "#late = loc(\"late\")";

        let mut chunks = Vec::new();
        for (newline, _) in text.match_indices('\n') {
            let chunk =
                Chunk { start: newline + 1, end: newline + 2 + writer.below(400), level: 0 };
            let default_dialect = writer.pick(&["", "", "builtin", "t"]);
            chunks.extend((writer.below(3) == 0).then_some((chunk, default_dialect)));
        }
        let ((expected, _), (actual, count)) = (read(&text, &[]), read(&text, &chunks));
        assert_eq!(actual, expected, "seed {seed}:\n{text}");
        (valid, committed) = (valid + usize::from(actual.is_ok()), committed + count);
    }
    assert!(
        (350..550).contains(&valid) && committed > 2000,
        "{valid} valid, {committed} committed"
    );
}

#[test]
fn a_fragment_that_would_hide_or_move_an_error_is_not_committed() {
    // The chunk is between the bars.
    for (marked, default_dialect, message) in [
        ("|scope {}|", "t", "is unknown"),
        ("s.count #a = 1 |\"a\"() : () -> () loc(#a)| ?", "", "expected a location"),
        ("%a = \"a\"() : () -> i1 |t.scope { %a = \"a\"() : () -> i1 }|", "", "redefinition"),
        ("%a = \"a\"() : () -> i1 |\"b\"(%a) : (i8) -> ()|", "", "'i8' vs 'i1'"),
        ("%a = \"a\"() : () -> i1 |\"b\"(%a#1) : (i1) -> ()|", "", "invalid result number #1"),
        ("%a = \"a\"() : () -> i1 |t.scope isolated { \"b\"(%a) : (i1) -> () }|", "", "undeclared"),
        ("|^a: t.scope {}|", "", "expected operation name"),
        ("t.scope { ^a: |^a: |}", "", "redefinition of block '^a'"),
        ("t.scope {}\n|1.5|", "", "expected operation name"),
    ] {
        let (start, end) = (marked.find('|').unwrap(), marked.rfind('|').unwrap() - 1);
        let text = marked.replace('|', "");
        let (outcome, committed) =
            read(&text, &[(Chunk { start, end, level: 0 }, default_dialect)]);
        assert_eq!((&outcome, committed), (&read(&text, &[]).0, 0), "{marked}");
        assert!(outcome.unwrap_err().message().contains(message), "{marked}");
    }
}

#[test]
fn a_hook_can_ask_about_a_value_that_is_defined_later() {
    let description = read("t.look %a %a = \"a\"() : () -> i32", &[]).0.unwrap();
    assert!(description.contains("\"t.look\"(%0) {is_result = false"), "{description}");
}

#[test]
fn the_nesting_limit_counts_the_regions_around_a_fragment() {
    let nest = |depth, inside: &str| {
        format!("{}{inside}{}", "\"a\"() ({\n".repeat(depth), "}) : () -> ()\n".repeat(depth))
    };
    let inner = nest(10, "");
    let text = nest(crate::text::MAX_NESTING - 5, &inner);
    let start = text.find(&inner).unwrap();
    let (outcome, committed) =
        read(&text, &[(Chunk { start, end: start + inner.len(), level: 0 }, "")]);
    assert!(outcome.unwrap_err().message().contains("nested deeper") && committed == 0);
}

fn pieces(text: &str, size: usize) -> Vec<&str> {
    split(text.as_bytes(), 0, size)
        .iter()
        .map(|chunk| text[chunk.start..chunk.end].trim())
        .collect()
}

#[test]
fn chunks_hold_whole_ops() {
    let function = "f.func {\r\n  %0 = a.b\r\n\tc.if {\n  } else {\n    ins(%0)\n  }\n}";
    let text = format!("#a = 1\n{function}\n// }} {{ }}\n{function}\n{function}\n");
    assert_eq!(pieces(&text, 8), [&format!("{function}\n// }} {{ }}"), function]);
}

#[test]
fn a_very_long_op_is_cut_into_chunks_itself() {
    let text = format!("f.func {{\n{}}}\n", "%0 = a.b\n".repeat(3048));
    assert_eq!(pieces(&text, 900), vec![["%0 = a.b"; 100].join("\n"); 10]);
}
