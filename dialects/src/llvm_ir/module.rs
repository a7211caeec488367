//! The file as a whole: its fragments are written in parallel, and then joined in order.

use super::Options;
use super::debug_info::variables_by_unit;
use super::function::Label;
use super::globals::comdat_name;
use super::instructions::mnemonic;
use super::locations::{identity, line_table_unit};
use super::metadata::Numbering;
use super::writer::{Fragment, Writer, keyword};
use crate::llvm::*;
use dialekt::data_layout::DataLayout;
use dialekt::prelude::*;
use foldhash::{HashMap, HashSet};
use std::sync::OnceLock;

/// Enough for a fragment's caches to pay, and few enough to keep all threads busy.
const OPS_IN_FRAGMENT: usize = 64;

const MODULE_ATTRIBUTES: [&str; 7] = [
    DATA_LAYOUT,
    "llvm.target",
    "llvm.target_triple",
    "llvm.module_asm",
    "llvm.ident",
    "llvm.commandline",
    "llvm.dependent_libraries",
];

/// What all fragments read.
pub(super) struct Module<'c> {
    pub op: ModuleOp<'c>,
    pub symbols: HashMap<StringAttr<'c>, Op>,
    pub target: Option<TargetAttr<'c>>,
    /// The type of a function's address.
    pub code_pointer: Type<'c>,
    /// The unit of the functions that have only locations, if they get line tables.
    pub line_tables: Option<DiCompileUnitAttr<'c>>,
    pub global_variables: HashMap<DiCompileUnitAttr<'c>, Vec<DiGlobalVariableExpressionAttr<'c>>>,
    /// For the name of each function and each tag in it, the index of the block.
    tagged_blocks: OnceLock<HashMap<(StringAttr<'c>, BlockTagAttr<'c>), usize>>,
}

impl<'c> Module<'c> {
    fn new(ir: &Ir<'c>, op: ModuleOp<'c>, options: Options) -> Result<Self> {
        let space = DataLayout::of(ir, op)?.named_entry("dlti.program_memory_space");
        let space = space.and_then(|it| it.dyn_cast::<IntegerAttr>()?.as_u64()?.try_into().ok());
        let linked = op.children(ir).filter(|op| op.isa::<FuncOp>(ir) || op.isa::<Linked>(ir));
        Ok(Self {
            op,
            symbols: linked.filter_map(|symbol| Some((symbol.symbol_name(ir)?, symbol))).collect(),
            target: op.attr(ir, "llvm.target"),
            code_pointer: PointerType::get_with(ir.context(), space.unwrap_or(0)).into(),
            line_tables: options.line_tables.then(|| line_table_unit(ir, op)),
            global_variables: variables_by_unit(ir, op),
            tagged_blocks: OnceLock::new(),
        })
    }

    pub fn tagged_block(&self, ir: &Ir<'c>, address: BlockAddressAttr<'c>) -> Result<Label> {
        let blocks = self.tagged_blocks.get_or_init(|| {
            let mut blocks = HashMap::default();
            for function in self.op.children(ir).filter_map(|op| op.dyn_cast::<FuncOp>(ir)) {
                for (index, block) in function.body(ir).blocks(ir).enumerate() {
                    let tags = block.ops(ir).filter_map(|op| op.dyn_cast::<BlockTagOp>(ir));
                    blocks.extend(tags.map(|tag| ((function.sym_name(ir), tag.tag(ir)), index)));
                }
            }
            blocks
        });
        match blocks.get(&(address.function().name(), address.tag())) {
            Some(&index @ 1..) => Ok(Label(index)),
            _ => bail!("takes the address of an entry block, which LLVM IR does not allow"),
        }
    }
}

/// The text of a module that is valid.
pub(super) fn write<'c>(ir: &Ir<'c>, op: ModuleOp<'c>, options: Options) -> Result<Vec<u8>> {
    let (module, ops) = (Module::new(ir, op, options)?, op.children(ir).collect::<Vec<_>>());
    let batches: Vec<_> = ops.chunks(OPS_IN_FRAGMENT).collect();
    let fragments = ir.context().parallel_map(&batches, |batch| {
        let mut w = Writer::new(ir, &module);
        batch.iter().try_for_each(|&op| w.for_op(op, Writer::top_level)).map(|()| w.out)
    });
    let mut fragments = fragments.into_iter().collect::<Result<Vec<_>>>()?;

    check_subprograms(ir, &fragments)?;

    let mut w = Writer::new(ir, &module);
    w.for_op(*op, |w| w.header(&fragments))?;
    fragments.insert(0, std::mem::take(&mut w.out));
    w.for_op(*op, |w| w.footer(&ops, &fragments))?;
    fragments.push(std::mem::take(&mut w.out));

    let size = |fragment: &Fragment| fragment.text.len() + 8 * fragment.mentions.len();
    let mut text = Vec::with_capacity(fragments.iter().map(size).sum());
    let mut numbering = Numbering::default();
    for fragment in fragments {
        numbering.append(ir, &fragment, &mut text)?;
    }
    numbering.write_nodes(&mut w, &mut text)?;
    Ok(text)
}

/// LLVM would drop all debug info if two functions were the same function of the source.
fn check_subprograms<'c>(ir: &Ir<'c>, fragments: &[Fragment<'c>]) -> Result {
    let mut owners = HashMap::default();
    for &(subprogram, function) in fragments.iter().flat_map(|fragment| &fragment.subprograms) {
        if let Some(first) = owners.insert(identity(subprogram), function) {
            let error = function.error(ir, "needs a `#llvm.di_subprogram` of its own");
            return Err(error.note(first.location(ir), "this function has the same one"));
        }
    }
    Ok(())
}

impl<'c> Writer<'_, 'c> {
    fn top_level(&mut self) -> Result {
        let (ir, op) = (self.ir, self.op);
        ensure!(
            !op.isa::<ModuleOp>(ir),
            "is nested, which LLVM IR does not allow: export it on its own"
        );
        self.check_discardable(&[])?;
        match mnemonic(ir, op)? {
            "func" => self.function(op.cast(ir)),
            "mlir.global" => self.global(op.cast(ir)),
            "mlir.alias" => self.alias(op.cast(ir)),
            "mlir.ifunc" => self.indirect_function(op.cast(ir)),
            // These are collected from the whole module.
            "comdat" | "mlir.global_ctors" | "mlir.global_dtors" | "linker_options"
            | "module_flags" => Ok(()),
            _ => bail!("cannot be directly inside the module"),
        }
    }

    /// What LLVM has to know before it reads the fragments.
    fn header(&mut self, fragments: &[Fragment<'c>]) -> Result {
        let ir = self.ir;
        self.check_discardable(&MODULE_ATTRIBUTES)?;
        self.target()?;
        let mut is_defined = HashMap::default();
        for &(ty, user) in fragments.iter().flat_map(|fragment| &fragment.structs) {
            self.for_op(user, |w| w.define_struct(ty, &mut is_defined))?;
        }
        let mut names = HashSet::default();
        let groups = self.module.op.children(ir).filter(|op| op.isa::<ComdatOp>(ir));
        for selector in
            groups.flat_map(|op| op.children(ir)).map(|op| op.cast::<ComdatSelectorOp>(ir))
        {
            self.for_op(*selector, |w| {
                let name = selector.sym_name(ir);
                ensure!(
                    names.insert(name),
                    "has the same name as a selector in another 'llvm.comdat'"
                );
                w.put(("$", comdat_name(name)?, " = comdat ", keyword(selector.comdat(ir)), "\n"));
                Ok(())
            })?;
        }
        Ok(())
    }

    fn footer(&mut self, ops: &[Op], fragments: &[Fragment<'c>]) -> Result {
        let ir = self.ir;
        for (field, name) in [
            ("ctors", OpName::of::<GlobalCtorsOp>(ir.context())),
            ("dtors", OpName::of::<GlobalDtorsOp>(ir.context())),
        ] {
            let lists: Vec<Op> = ops.iter().copied().filter(|op| op.name(ir) == name).collect();
            if !lists.is_empty() {
                self.structors(field, &lists)?;
            }
        }
        let mut declared = HashSet::default();
        for (name, declaration) in fragments.iter().flat_map(|fragment| &fragment.intrinsics) {
            if declared.insert(name)
                && !self.module.symbols.contains_key(&StringAttr::from_bytes(ir.context(), name))
            {
                self.put(&declaration[..]);
            }
        }
        Ok(())
    }
}
