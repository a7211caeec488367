//! The nodes of debug info. Each attribute becomes the node of its name, field by field.

use super::metadata::{Node, nodes};
use super::writer::{Piece, Writer, keyword, tuple};
use crate::llvm::*;
use dialekt::prelude::*;
use foldhash::{HashMap, HashSet};

impl<'c> Piece<'c> for DiExpressionAttr<'c> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put("!DIExpression(");
        for (index, step) in self.operations().iter().enumerate() {
            w.put(((index > 0).then_some(", "), keyword(step.opcode())));
            step.arguments().iter().for_each(|&argument| w.put((", ", argument)));
        }
        w.put(")");
    }
}

/// The unit that a scope is in, if it says so.
fn unit_of<'c>(
    scope: Attribute<'c>,
    known: &mut HashMap<Attribute<'c>, Option<DiCompileUnitAttr<'c>>>,
) -> Option<DiCompileUnitAttr<'c>> {
    if let Some(&unit) = known.get(&scope) {
        return unit;
    }
    let mut unit =
        scope.dyn_cast().or_else(|| scope.dyn_cast().and_then(DiSubprogramAttr::compile_unit));
    let parent = (scope.dyn_cast().map(DiLexicalBlockAttr::scope))
        .or_else(|| scope.dyn_cast().map(DiLexicalBlockFileAttr::scope))
        .or_else(|| scope.dyn_cast().map(DiCommonBlockAttr::scope))
        .or_else(|| scope.dyn_cast().and_then(DiModuleAttr::scope))
        .or_else(|| scope.dyn_cast().and_then(DiNamespaceAttr::scope))
        .or_else(|| scope.dyn_cast().and_then(DiCompositeTypeAttr::scope));
    if let Some(parent) = parent {
        unit = dialekt::recurse(|| unit_of(parent.into(), known));
    }
    known.insert(scope, unit);
    unit
}

/// A debugger sees only the global variables that a unit lists, and the dialect has no such list.
pub(super) fn variables_by_unit<'c>(
    ir: &Ir<'c>,
    module: ModuleOp<'c>,
) -> HashMap<DiCompileUnitAttr<'c>, Vec<DiGlobalVariableExpressionAttr<'c>>> {
    let mut lists = HashMap::<_, Vec<_>>::default();
    let (mut known, mut seen) = (HashMap::default(), HashSet::default());
    let variables = module.children(ir).filter_map(|op| op.dyn_cast::<GlobalOp>(ir)?.dbg_exprs(ir));
    for &variable in variables.flatten().filter(|&&variable| seen.insert(variable)) {
        if let Some(unit) =
            variable.var().scope().and_then(|scope| unit_of(scope.into(), &mut known))
        {
            lists.entry(unit).or_default().push(variable);
        }
    }
    lists
}

/// The fields of a node such as `!DIFile(...)`. One that has its default is left out.
struct Fields<'w, 'a, 'c> {
    w: &'w mut Writer<'a, 'c>,
    separator: &'static str,
}

impl<'c> Fields<'_, '_, 'c> {
    fn field(mut self, name: &str, value: impl Piece<'c>) -> Self {
        self.w.put((std::mem::replace(&mut self.separator, ", "), name, ": ", value));
        self
    }

    fn optional(self, name: &str, value: Option<impl Piece<'c>>) -> Self {
        match value {
            Some(value) => self.field(name, value),
            None => self,
        }
    }

    fn text(self, name: &str, text: impl Into<Option<StringAttr<'c>>>) -> Self {
        self.optional(name, text.into().filter(|text| !text.bytes().is_empty()))
    }

    fn number(self, name: &str, number: impl Into<u64>) -> Self {
        self.optional(name, Some(number.into()).filter(|&number| number != 0))
    }

    fn node(self, name: &str, node: Option<impl Into<Attribute<'c>>>) -> Self {
        self.optional(name, node.map(|node| Node(node.into())))
    }

    /// A field that LLVM wants to see even if it is empty.
    fn node_or_null(self, name: &str, node: Option<impl Into<Attribute<'c>>>) -> Self {
        let null = node.is_none().then_some("null");
        self.field(name, (node.map(|node| Node(node.into())), null))
    }

    fn list<A: Into<Attribute<'c>> + Copy>(self, name: &str, items: &[A]) -> Self {
        self.optional(name, (!items.is_empty()).then(|| nodes(items)))
    }

    fn tag(self, tag: DwarfTag) -> Self {
        self.field("tag", keyword(tag))
    }

    /// The parts of a range of indices, each of which is a number, a variable or an expression.
    fn bounds(mut self, bounds: [Option<Attribute<'c>>; 4]) -> Result<Self> {
        for (name, bound) in ["count", "lowerBound", "upperBound", "stride"].into_iter().zip(bounds)
        {
            self = match bound {
                Some(bound)
                    if !bound.isa::<DiVariableAttr>() && !bound.isa::<DiExpressionAttr>() =>
                {
                    let number = bound.dyn_cast().and_then(|it: IntegerAttr| it.value().to_i64());
                    ensure!(number.is_some(), "has `{bound}` as the `{name}` of a subrange");
                    self.optional(name, number)
                }
                _ => self.node(name, bound),
            };
        }
        Ok(self)
    }
}

impl<'a, 'c> Writer<'a, 'c> {
    fn fields(&mut self, is_distinct: bool, kind: &str) -> Fields<'_, 'a, 'c> {
        self.put((is_distinct.then_some("distinct "), "!DI", kind, "("));
        Fields { w: self, separator: "" }
    }

    pub fn debug_node(&mut self, node: Attribute<'c>) -> Result {
        if let Some(it) = node.dyn_cast::<DiAnnotationAttr>() {
            self.put(tuple([("!", it.name()), ("!", it.value())]));
            return Ok(());
        }
        if node.isa::<DiTypeAttr>() {
            self.debug_type(node)?;
        } else if node.isa::<DiScopeAttr>() {
            self.debug_scope(node)?;
        } else {
            self.debug_entity(node)?;
        }
        self.put(")");
        Ok(())
    }

    fn debug_type(&mut self, node: Attribute<'c>) -> Result<Fields<'_, 'a, 'c>> {
        Ok(if let Some(it) = node.dyn_cast::<DiDerivedTypeAttr>() {
            self.fields(false, "DerivedType")
                .tag(it.tag())
                .text("name", it.name())
                .node_or_null("baseType", it.base_type())
                .number("size", it.size_in_bits())
                .number("align", it.align_in_bits())
                .number("offset", it.offset_in_bits())
                .optional("dwarfAddressSpace", it.dwarf_address_space())
                .node("extraData", it.extra_data())
        } else if let Some(it) = node.dyn_cast::<DiCompositeTypeAttr>() {
            use DwarfTag::*;
            // Two such types are different even if they are described alike.
            let is_nominal = matches!(
                it.tag(),
                DW_TAG_structure_type
                    | DW_TAG_class_type
                    | DW_TAG_union_type
                    | DW_TAG_enumeration_type
            );
            self.fields(is_nominal, "CompositeType")
                .tag(it.tag())
                .text("name", it.name())
                .node("scope", it.scope())
                .node("file", it.file())
                .number("line", it.line())
                .node("baseType", it.base_type())
                .number("size", it.size_in_bits())
                .number("align", it.align_in_bits())
                .number("flags", it.flags().bits())
                .list("elements", it.elements())
                .node("dataLocation", it.data_location())
                .node("rank", it.rank())
                .node("allocated", it.allocated())
                .node("associated", it.associated())
        } else if let Some(it) = node.dyn_cast::<DiSubroutineTypeAttr>() {
            self.fields(false, "SubroutineType")
                .optional("cc", it.calling_convention().map(keyword))
                .field("types", nodes(it.types()))
        } else if let Some(it) = node.dyn_cast::<DiBasicTypeAttr>() {
            self.fields(false, "BasicType")
                .optional("tag", (it.tag() != DwarfTag::DW_TAG_null).then(|| keyword(it.tag())))
                .text("name", it.name())
                .number("size", it.size_in_bits())
                .optional("encoding", it.encoding().map(keyword))
        } else if let Some(it) = node.dyn_cast::<DiStringTypeAttr>() {
            self.fields(false, "StringType")
                .text("name", it.name())
                .node("stringLength", it.string_length())
                .node("stringLengthExpression", it.string_length_exp())
                .node("stringLocationExpression", it.string_location_exp())
                .number("size", it.size_in_bits())
                .number("align", it.align_in_bits())
                .optional("encoding", it.encoding().map(keyword))
        } else {
            return Err(unknown(node));
        })
    }

    fn debug_scope(&mut self, node: Attribute<'c>) -> Result<Fields<'_, 'a, 'c>> {
        Ok(if let Some(it) = node.dyn_cast::<DiLexicalBlockAttr>() {
            self.fields(true, "LexicalBlock")
                .field("scope", Node(it.scope()))
                .node("file", it.file())
                .number("line", it.line())
                .number("column", u16::try_from(it.column()).unwrap_or(0))
        } else if let Some(it) = node.dyn_cast::<DiLexicalBlockFileAttr>() {
            self.fields(true, "LexicalBlockFile")
                .field("scope", Node(it.scope()))
                .node("file", it.file())
                .field("discriminator", it.discriminator())
        } else if let Some(it) = node.dyn_cast::<DiSubprogramAttr>() {
            self.fields(it.subprogram_flags().contains(DiSubprogramFlags::DEFINITION), "Subprogram")
                .text("name", it.name())
                .text("linkageName", it.linkage_name())
                .node("scope", it.scope())
                .node("file", it.file())
                .number("line", it.line())
                .node("type", it.ty())
                .number("scopeLine", it.scope_line())
                .field("spFlags", it.subprogram_flags().bits())
                .node("unit", it.compile_unit())
                .list("retainedNodes", it.retained_nodes())
                .list("annotations", it.annotations())
        } else if let Some(it) = node.dyn_cast::<DiFileAttr>() {
            self.fields(false, "File")
                .field("filename", it.name())
                .field("directory", it.directory())
        } else if let Some(it) = node.dyn_cast::<DiCompileUnitAttr>() {
            let globals = self.module.global_variables.get(&it).map_or(&[][..], Vec::as_slice);
            self.fields(true, "CompileUnit")
                .field("language", keyword(it.source_language()))
                .field("file", Node(it.file()))
                .text("producer", it.producer())
                .field("isOptimized", it.is_optimized())
                .field("emissionKind", it.emission_kind().bits())
                .number("nameTableKind", it.name_table_kind().bits())
                .text("splitDebugFilename", it.split_debug_filename())
                .list("globals", globals)
        } else if let Some(it) = node.dyn_cast::<DiNamespaceAttr>() {
            self.fields(false, "Namespace")
                .text("name", it.name())
                .node_or_null("scope", it.scope())
                .field("exportSymbols", it.export_symbols())
        } else if let Some(it) = node.dyn_cast::<DiModuleAttr>() {
            self.fields(false, "Module")
                .node_or_null("scope", it.scope())
                .field("name", name_or_empty(it.name()))
                .text("configMacros", it.config_macros())
                .text("includePath", it.include_path())
                .text("apinotes", it.apinotes())
                .node("file", it.file())
                .number("line", it.line())
                .field("isDecl", it.is_decl())
        } else if let Some(it) = node.dyn_cast::<DiCommonBlockAttr>() {
            self.fields(false, "CommonBlock")
                .field("scope", Node(it.scope()))
                .node("declaration", it.decl())
                .text("name", it.name())
                .node("file", it.file())
                .number("line", it.line())
        } else {
            return Err(unknown(node));
        })
    }

    fn debug_entity(&mut self, node: Attribute<'c>) -> Result<Fields<'_, 'a, 'c>> {
        Ok(if let Some(it) = node.dyn_cast::<DiLocalVariableAttr>() {
            self.fields(false, "LocalVariable")
                .text("name", it.name())
                .number("arg", it.arg())
                .field("scope", Node(it.scope()))
                .node("file", it.file())
                .number("line", it.line())
                .node("type", it.ty())
                .number("flags", it.flags().bits())
                .number("align", it.align_in_bits())
        } else if let Some(it) = node.dyn_cast::<DiGlobalVariableAttr>() {
            self.fields(true, "GlobalVariable")
                .text("name", it.name())
                .text("linkageName", it.linkage_name())
                .node("scope", it.scope())
                .field("file", Node(it.file()))
                .number("line", it.line())
                .field("type", Node(it.ty()))
                .field("isLocal", it.is_local_to_unit())
                .field("isDefinition", it.is_defined())
                .number("align", it.align_in_bits())
        } else if let Some(it) = node.dyn_cast::<DiGlobalVariableExpressionAttr>() {
            let expression = it.expr().unwrap_or_else(|| DiExpressionAttr::get(node.context()));
            self.fields(false, "GlobalVariableExpression")
                .field("var", Node(it.var()))
                .field("expr", expression)
        } else if let Some(it) = node.dyn_cast::<DiSubrangeAttr>() {
            self.fields(false, "Subrange").bounds([
                it.count(),
                it.lower_bound(),
                it.upper_bound(),
                it.stride(),
            ])?
        } else if let Some(it) = node.dyn_cast::<DiGenericSubrangeAttr>() {
            let bounds = [it.count(), Some(it.lower_bound()), it.upper_bound(), Some(it.stride())];
            self.fields(false, "GenericSubrange").bounds(bounds)?
        } else if let Some(it) = node.dyn_cast::<DiLabelAttr>() {
            self.fields(false, "Label")
                .field("scope", Node(it.scope()))
                .field("name", name_or_empty(it.name()))
                .node_or_null("file", it.file())
                .field("line", it.line())
        } else if let Some(it) = node.dyn_cast::<DiImportedEntityAttr>() {
            self.fields(false, "ImportedEntity")
                .tag(it.tag())
                .field("scope", Node(it.scope()))
                .field("entity", Node(it.entity()))
                .node("file", it.file())
                .number("line", it.line())
                .text("name", it.name())
                .list("elements", it.elements())
        } else {
            return Err(unknown(node));
        })
    }
}

fn name_or_empty<'c>(name: Option<StringAttr<'c>>) -> impl Piece<'c> {
    super::writer::quoted(name.map_or(&[], StringAttr::bytes))
}

/// Another dialect can give its attributes the interfaces of debug info.
fn unknown(node: Attribute<'_>) -> Error {
    Error::new(format_args!("uses `{node}`, which is not metadata of LLVM IR"))
}
