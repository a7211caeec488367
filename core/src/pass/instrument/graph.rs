//! The IR as a Graphviz graph.

use crate::diagnostic::Inert;
use crate::ir::{Block, Definition, Ir, Op, Value};
use crate::pass::{PassContext, RunPass};
use crate::text::PrintedNames;
use crate::{Result, pass};
use hashbrown::HashMap;
use std::fmt::{Display, Write};

/// Write the IR to the log as a Graphviz graph.
///
/// Each op is a box with its operands above and its results below. Each block is a frame, and so is
/// each op that has regions.
///
/// ```
/// use dialekt::pass::ViewOpGraph;
/// use dialekt::prelude::*;
///
/// let ctx = Context::new();
/// let ir = &mut Ir::new(&ctx);
/// let module = ir.parse("module {}")?;
/// assert!(ViewOpGraph::default().dot(ir, module).starts_with("digraph"));
/// # Ok::<(), Error>(())
/// ```
#[pass]
#[derive(Clone, Debug)]
pub struct ViewOpGraph {
    /// Cut attributes and types after this many characters.
    #[option(default = 20)]
    pub max_label_len: usize,
    /// Show the attributes of ops.
    #[option(default = true)]
    pub print_attrs: bool,
    /// Show the types of values.
    #[option(default = true)]
    pub print_result_types: bool,
    /// Draw an arrow from each value to each of its uses.
    #[option(default = true)]
    pub print_data_flow_edges: bool,
    /// Draw a dashed arrow from each op to the next, and from each branch to its targets.
    pub print_control_flow_edges: bool,
}

impl<'c> RunPass<'c> for ViewOpGraph {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, op: Op) -> Result {
        let graph = self.dot(cx, op);
        cx.log(&graph);
        Ok(())
    }
}

impl ViewOpGraph {
    /// The graph of an op and all that it holds, in the DOT language.
    pub fn dot(&self, ir: &Ir<'_>, op: impl Into<Op>) -> String {
        let root = op.into();
        let mut graph = Graph {
            options: self,
            ir,
            names: root.display(ir).names(),
            numbers: HashMap::new(),
            hues: HashMap::new(),
            out: String::new(),
        };
        graph.out += "digraph G {\n  fontname = \"Helvetica\";\n  labeljust = l;\n";
        graph.out += "  node [shape = Mrecord, style = filled, fontname = \"Helvetica\"];\n";
        graph.write_nodes(root);
        root.descendants(ir).for_each(|op| graph.write_edges(op));
        graph.out + "}\n"
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Op(Op),
    /// A block's name and arguments.
    Block(Block),
}

struct Graph<'a, 'c> {
    options: &'a ViewOpGraph,
    ir: &'a Ir<'c>,
    names: PrintedNames<'a, 'c>,
    /// In the order of the text, so that the output does not depend on how the IR was made.
    numbers: HashMap<Node, usize>,
    hues: HashMap<&'c str, f64>,
    out: String,
}

impl Graph<'_, '_> {
    fn write_nodes(&mut self, root: Op) {
        let ir = self.ir;
        // `None` stands for the end of a frame.
        let mut pending = vec![Some(Node::Op(root))];
        while let Some(next) = pending.pop() {
            let Some(node) = next else {
                self.out += "  }\n";
                continue;
            };
            let number = self.numbers.len();
            self.numbers.insert(node, number);
            let (inside, frame): (Vec<_>, _) = match node {
                Node::Op(op) => {
                    let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
                    (blocks.map(Node::Block).collect(), "style = rounded; color = black")
                }
                Node::Block(block) => {
                    (block.ops(ir).map(Node::Op).collect(), "style = dashed; color = gray50")
                }
            };
            if !inside.is_empty() {
                let _ = writeln!(self.out, "  subgraph cluster_{number} {{ {frame};");
                pending.push(None);
                pending.extend(inside.into_iter().rev().map(Some));
            }
            let (label, color) = match node {
                Node::Op(op) => (self.op_label(op), self.color(op)),
                Node::Block(block) => (self.block_label(block), "white".into()),
            };
            let _ =
                writeln!(self.out, "  n{number} [label = \"{label}\", fillcolor = \"{color}\"];");
        }
    }

    /// Ops of one name have one colour. Steps of the golden ratio keep any number of hues apart.
    fn color(&mut self, op: Op) -> String {
        let next = (self.hues.len() as f64 * 0.618).fract();
        format!("{:.3} 0.25 0.97", self.hues.entry(op.name(self.ir).as_str()).or_insert(next))
    }

    fn op_label(&self, op: Op) -> String {
        let ir = self.ir;
        let mut title = escaped(op.name(ir)) + "\\n";
        let attrs = op.inherent_attrs(ir).chain(op.discardable_attrs(ir).iter().copied());
        for attr in attrs.filter(|_| self.options.print_attrs) {
            let name = String::from_utf8_lossy(attr.name.bytes());
            let _ = write!(title, "{}: {}\\l", escaped(name), self.shortened(attr.value));
        }
        let operands = ports('i', op.operands(ir).map(|value| escaped(self.names.value(value))));
        let results = ports('o', op.results(ir).map(|value| self.definition(value)));
        column([operands, Some(title), results])
    }

    fn block_label(&self, block: Block) -> String {
        let arguments = ports('o', block.arguments(self.ir).map(|value| self.definition(value)));
        column([Some(escaped(self.names.block(block))), arguments])
    }

    fn definition(&self, value: Value) -> String {
        let name = escaped(self.names.value(value));
        match self.options.print_result_types {
            true => format!("{name} : {}", self.shortened(value.ty(self.ir))),
            false => name,
        }
    }

    fn shortened(&self, text: impl Display) -> String {
        let text = text.to_string();
        match text.char_indices().nth(self.options.max_label_len) {
            Some((end, _)) => escaped(&text[..end]) + "...",
            None => escaped(text),
        }
    }

    /// Those that come from outside the graph, or lead there, are left out.
    fn write_edges(&mut self, op: Op) {
        let Self { options, ir, numbers, out, .. } = self;
        let own = numbers[&Node::Op(op)];
        for (index, value) in op.operands(ir).enumerate().filter(|_| options.print_data_flow_edges)
        {
            let (source, port) = match value.definition(ir) {
                Definition::Result(definer, port) => (Node::Op(definer), port),
                Definition::Argument(block, port) => (Node::Block(block), port),
            };
            if let Some(source) = numbers.get(&source) {
                let _ = writeln!(out, "  n{source}:o{port}:s -> n{own}:i{index}:n;");
            }
        }
        let number = |node| numbers.get(&node).copied();
        let blocks = || op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        // These place an op above its regions even when they are not drawn.
        let entries = op.regions(ir).iter().filter_map(|region| region.entry(ir));
        let mut edges: Vec<_> =
            entries.map(|entry| (Some(own), number(Node::Block(entry)))).collect();
        edges.extend(blocks().map(|block| {
            (number(Node::Block(block)), block.first_op(ir).map(Node::Op).and_then(number))
        }));
        edges.extend(op.successors(ir).map(|target| (Some(own), number(Node::Block(target)))));
        let is_drawn = options.print_control_flow_edges;
        if is_drawn {
            edges.push((Some(own), op.next(ir).map(Node::Op).and_then(number)));
        }
        let style = if is_drawn { "dashed, color = gray40" } else { "invis" };
        for (from, to) in edges.into_iter().filter_map(|(from, to)| from.zip(to)) {
            let _ = writeln!(out, "  n{from} -> n{to} [style = {style}];");
        }
    }
}

/// A row of cells that edges can end at, unless it would be empty.
fn ports(prefix: char, cells: impl Iterator<Item = String>) -> Option<String> {
    let cells: Vec<_> =
        cells.enumerate().map(|(index, cell)| format!("<{prefix}{index}> {cell}")).collect();
    (!cells.is_empty()).then(|| format!("{{{}}}", cells.join("|")))
}

fn column(rows: impl IntoIterator<Item = Option<String>>) -> String {
    format!("{{{}}}", rows.into_iter().flatten().collect::<Vec<_>>().join("|"))
}

/// Text that stands for itself in the quoted label of a record.
fn escaped(text: impl Display) -> String {
    let mut out = String::new();
    for c in Inert(&text.to_string()).to_string().chars() {
        match c {
            '"' | '\\' | '{' | '}' | '|' | '<' | '>' => out.extend(['\\', c]),
            '&' => out += "&amp;",
            _ => out.push(c),
        }
    }
    out
}
