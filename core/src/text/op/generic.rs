//! The generic form: `"name"(operands)[successors] <properties> (regions) {attributes} : type`.

use super::{OpParser, OpPrinter, RegionStyle, ValueName};
use crate::builtin::{DictionaryAttr, NamedAttribute};
use crate::ir::{Op, OpState};
use crate::op::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::{Attribute, Result, bail};
use smallvec::SmallVec;

impl<'c> OpParser<'_, 'c> {
    pub(super) fn generic_op(&mut self, op: &mut OpState<'c>) -> Result {
        let mut names: SmallVec<[ValueName; 4]> = SmallVec::new();
        self.delimited_for(
            ["(", ")"],
            ["to start operand list", "to end operand list"],
            |parser| parser.operand().map(|name| names.push(name)),
        )?;
        if self.eat("[") {
            self.comma_separated(|parser| {
                parser.successor().map(|block| op.successors.push(block))
            })?;
            self.expect("]")?;
        }
        self.properties(op)?;
        if self.eat("(") {
            self.comma_separated(|parser| {
                parser.region(&[]).map(|region| op.regions.push(region))
            })?;
            self.expect_for(")", "to end region list")?;
        }
        self.attributes(op)?;
        self.expect_for(":", "followed by operation type")?;
        let (mut inputs, mut results) = self.take_type_lists();
        self.function_type(&mut inputs, &mut results)?;
        self.resolve_all(&names, &inputs, &mut op.operands)?;
        op.types.extend_from_slice(&results);
        self.type_lists = (inputs, results);
        Ok(())
    }

    /// Two empty lists that have memory already.
    pub(super) fn take_type_lists(&mut self) -> (Vec<crate::Type<'c>>, Vec<crate::Type<'c>>) {
        let (mut inputs, mut results) = std::mem::take(&mut self.type_lists);
        inputs.clear();
        results.clear();
        (inputs, results)
    }

    /// Reads `<{name = value, ...}>` if it is next: `prop-dict`.
    pub fn properties(&mut self, op: &mut OpState<'c>) -> Result {
        if !self.eat("<") {
            return Ok(());
        }
        let mark = self.mark();
        let attr = self.attr()?;
        self.locate(mark, set_properties(op, attr))?;
        self.expect_for(">", "to close properties")
    }
}

fn set_properties<'c>(op: &mut OpState<'c>, attr: Attribute<'c>) -> Result {
    let name = op.name();
    if !name.is_registered() {
        op.properties[0] = Some(attr);
        return Ok(());
    }
    let Some(dictionary) = attr.dyn_cast::<DictionaryAttr<'c>>() else {
        bail!("the properties of '{name}' are a dictionary, not `{attr}`");
    };
    for entry in dictionary.entries() {
        let key = match entry.name.bytes() {
            b"operand_segment_sizes" => OPERAND_SEGMENTS.as_bytes(),
            b"result_segment_sizes" => RESULT_SEGMENTS.as_bytes(),
            key => key,
        };
        match name.property_slot(key).map(|slot| op.properties[slot].replace(entry.value)) {
            Some(None) => {}
            Some(Some(_)) => bail!("the property {} is given twice", entry.name),
            None => bail!("'{name}' has no property {}", entry.name),
        }
    }
    Ok(())
}

impl<'c> OpPrinter<'_, 'c> {
    pub(super) fn generic_op(&mut self, op: Op) {
        let ir = self.ir();
        if self.is_collecting() {
            return self.collect_generic_op(op);
        }
        let name = op.name(ir);
        self.string(name.as_str());
        self.text("(").values(op.operands(ir)).text(")");
        if op.successors(ir).len() > 0 {
            self.text("[")
                .comma_separated(op.successors(ir), |printer, block| _ = printer.successor(block))
                .text("]");
        }
        match op.properties(ir) {
            &[Some(properties)] if !name.is_registered() => {
                _ = self.text(" <").attr(properties).text(">")
            }
            _ => _ = self.dictionary(" <{", sorted(op.inherent_attrs(ir)), "}>"),
        }
        if !op.regions(ir).is_empty() {
            self.text(" (").generic_regions(op).text(")");
        }
        self.attr_dict(op.discardable_attrs(ir)).text(" : ").functional_type(op);
    }

    fn generic_regions(&mut self, op: Op) -> &mut Self {
        let style = RegionStyle { empty_block: true, ..RegionStyle::FULL };
        self.comma_separated(op.regions(self.ir()), |printer, &region| {
            _ = printer.region(region, style)
        })
    }

    /// Aliases are numbered in the order in which MLIR meets them, which is not that of the text.
    fn collect_generic_op(&mut self, op: Op) {
        let ir = self.ir();
        self.generic_regions(op).types(op.operands(ir).types().chain(op.results(ir).types()));
        // MLIR skips an unregistered op's properties, but it knows the ops of a partial dialect.
        let name = op.name(ir);
        let properties = if name.is_registered() { None } else { op.properties(ir)[0] };
        let unknown = properties
            .and_then(Attribute::dyn_cast::<DictionaryAttr>)
            .filter(|_| name.dialect().is_some_and(|it| it.passes_unknown_through()));
        let others =
            unknown.into_iter().flat_map(DictionaryAttr::entries).chain(op.discardable_attrs(ir));
        self.attr_dict(&sorted(op.inherent_attrs(ir).chain(others.copied())));
        properties.into_iter().for_each(|properties| self.collect_opaque_bodies(properties));
    }
}

pub(super) fn sorted<'c>(
    entries: impl Iterator<Item = NamedAttribute<'c>>,
) -> SmallVec<[NamedAttribute<'c>; 4]> {
    let mut entries: SmallVec<[NamedAttribute<'c>; 4]> = entries.collect();
    NamedAttribute::sort(&mut entries);
    entries
}
