//! Reads an op by its declarative format.

use super::{OpParser, ParsedFields};
use crate::builtin::DenseI64ArrayAttr;
use crate::context::EntityDef;
use crate::ir::{OpState, Region};
use crate::op::format::{Element, Group, Typed};
use crate::op::traits::{SameVariadicOperandSize, SameVariadicResultSize, SingleBlock};
use crate::op::{
    Arity, OpDef, Slot, TypeRule, apply_rule, even_split, segments_attr, verify_equally_many,
};
use crate::text::{Mark, TokenKind};
use crate::{Attribute, Result, ensure};

impl OpDef {
    /// How many types a directive stands for, and the kind that they may leave out.
    #[inline]
    pub(super) fn typed(&self, typed: Typed) -> (Arity, Option<&'static EntityDef>) {
        let field = match typed {
            Typed::Operand(field) => &self.operands[usize::from(field)],
            Typed::Result(field) => &self.results[usize::from(field)],
            Typed::AllOperands | Typed::AllResults => return (Arity::Many, None),
        };
        (field.arity, field.kind.filter(|_| field.arity == Arity::One))
    }

    #[inline]
    pub(super) fn is_list_of_lists(&self, typed: Typed) -> bool {
        matches!(typed, Typed::Operand(field) if self.operands[usize::from(field)].segments.is_some())
    }
}

impl<'c> OpParser<'_, 'c> {
    #[inline]
    pub(super) fn run_format(
        &mut self,
        def: &'static OpDef,
        elements: &[Element],
        rules: &[TypeRule],
        op: &mut OpState<'c>,
    ) -> Result {
        let mut lists = self.spare_lists.pop().unwrap_or_default();
        let mut fields = ParsedFields::new(def, op, &mut lists);
        self.elements(elements, &mut fields)?;
        if fields.has_all_types != [false; 2] {
            deal_out_types(&mut fields)?;
        }
        rules.iter().try_for_each(|rule| self.infer(rule, &mut fields))?;
        self.finish(&mut fields)?;
        self.spare_lists.push(lists);
        Ok(())
    }

    fn elements(&mut self, elements: &[Element], fields: &mut ParsedFields<'_, 'c>) -> Result {
        let def = fields.def;
        for element in elements {
            match *element {
                Element::Literal(literal) => self.expect(literal.trim_ascii_start())?,
                Element::Space | Element::Newline => {}
                Element::Operand(field) => self.operand_field(field.into(), fields)?,
                Element::AllOperands => self.all_operands(fields)?,
                Element::Property(slot) | Element::QualifiedProperty(slot) => {
                    let field = &def.properties[usize::from(slot)];
                    if !(field.optional || field.default.is_some()) || self.is_next(element, def) {
                        self.property(slot.into(), fields)?;
                    }
                }
                Element::Flag(slot) => {
                    fields.op.properties[usize::from(slot)] =
                        crate::op::glue::flag_attr(self.context(), true)
                }
                Element::IndexList(list) => {
                    let list = &def.index_lists[usize::from(list)];
                    let mark = self.mark();
                    let (operands, numbers) = self.index_list(list.open, list.close)?;
                    fields.operands.set(list.operands.into(), &operands);
                    let numbers = DenseI64ArrayAttr::get(self.context(), &numbers);
                    self.store_property(mark, list.numbers.into(), numbers.into(), fields)?;
                }
                Element::Region(field) => self.region_field(field.into(), fields)?,
                Element::AllRegions => (0..def.regions.len()).try_for_each(|field| {
                    self.list_separator(field, def.regions[field].arity)?;
                    self.region_field(field, fields)
                })?,
                Element::Successor(field) => self.successor_field(field.into(), fields)?,
                Element::AllSuccessors => (0..def.successors.len()).try_for_each(|field| {
                    self.list_separator(field, def.successors[field].arity)?;
                    self.successor_field(field, fields)
                })?,
                Element::Types(typed) | Element::QualifiedTypes(typed) => {
                    self.field_types(typed, fields)?
                }
                Element::FunctionalType(inputs, results) => {
                    let mut lists = self.take_type_lists();
                    self.function_type(&mut lists.0, &mut lists.1)?;
                    for (typed, types) in [(inputs, &lists.0), (results, &lists.1)] {
                        let list = fields.start_types(typed);
                        fields.types.set(list, types);
                    }
                    self.type_lists = lists;
                }
                Element::AttrDict => self.attributes(fields.op)?,
                Element::AttrDictWithKeyword => self.attributes_with_keyword(fields.op)?,
                Element::PropDict => self.properties(fields.op)?,
                Element::Custom(custom) => _ = (custom.parse)(self, fields)?,
                Element::Group(group) => self.group(group, fields)?,
                Element::Clauses(clauses) => self.clauses(clauses, fields)?,
            }
        }
        Ok(())
    }

    fn list_separator(&mut self, field: usize, arity: Arity) -> Result {
        if field > 0 && (arity == Arity::One || self.at(",")) { self.expect(",") } else { Ok(()) }
    }

    /// Whether the next token can start an element that may be absent.
    #[inline]
    fn is_next(&self, element: &Element, def: &OpDef) -> bool {
        let fits = match *element {
            Element::Literal(literal) => self.at(literal.trim_ascii_start()),
            Element::Operand(field) if def.operands[usize::from(field)].segments.is_some() => {
                self.at("(")
            }
            Element::Operand(_) | Element::AllOperands => self.peek() == TokenKind::PercentId,
            Element::Property(slot) | Element::QualifiedProperty(slot) => def.properties
                [usize::from(slot)]
            .syntax
            .is_some_and(|syntax| (syntax.is_next)(self)),
            Element::Region(_) | Element::AllRegions => self.at("{"),
            Element::Successor(_) | Element::AllSuccessors => self.peek() == TokenKind::CaretId,
            Element::Types(typed) | Element::QualifiedTypes(typed) => {
                self.at_stripped_type(def.typed(typed).1)
            }
            Element::FunctionalType(..) => self.at("("),
            Element::IndexList(list) => self.at(def.index_lists[usize::from(list)].open),
            _ => false,
        };
        fits && !self.at_next_statement()
    }

    #[inline]
    fn group(&mut self, group: &Group, fields: &mut ParsedFields<'_, 'c>) -> Result {
        let first = group
            .then
            .iter()
            .position(|element| !matches!(element, Element::Space | Element::Newline));
        let branch = match &group.then[first.unwrap_or(0)..] {
            [Element::Custom(custom), rest @ ..] => {
                if (custom.parse)(self, fields)? {
                    rest
                } else {
                    group.otherwise
                }
            }
            // A region that starts its group is absent if it is written `{}`, and so gets no block.
            &[Element::Region(field), ref rest @ ..]
                if self.at("{") && fields.def.regions[usize::from(field)].arity == Arity::One =>
            {
                let region = self.region(&[])?;
                if !region.is_empty(self.ir) {
                    self.complete_region(region, fields.op);
                }
                fields.set_regions(field.into(), [region]);
                rest
            }
            [first, ..] if self.is_next(first, fields.def) => group.then,
            _ => group.otherwise,
        };
        self.required_elements(branch, fields)
    }

    /// In a branch that is there, an optional attribute after a literal has to be there too.
    #[inline]
    fn required_elements(
        &mut self,
        elements: &[Element],
        fields: &mut ParsedFields<'_, 'c>,
    ) -> Result {
        if elements.is_empty() {
            return Ok(());
        }
        let is_property = |element: &Element| {
            matches!(element, Element::Property(_) | Element::QualifiedProperty(_))
        };
        let binds = |element: &&Element| {
            !matches!(element, Element::Literal(_) | Element::Space | Element::Newline)
        };
        match elements
            .iter()
            .position(is_property)
            .filter(|_| elements.iter().filter(binds).count() == 1)
        {
            Some(index) => {
                self.elements(&elements[..index], fields)?;
                if let Element::Property(slot) | Element::QualifiedProperty(slot) = elements[index]
                {
                    self.property(slot.into(), fields)?;
                }
                self.elements(&elements[index + 1..], fields)
            }
            None => self.elements(elements, fields),
        }
    }

    fn clauses(&mut self, clauses: &[&[Element]], fields: &mut ParsedFields<'_, 'c>) -> Result {
        let mut seen = vec![false; clauses.len()];
        while let Some(index) =
            clauses.iter().position(|clause| self.is_next(&clause[0], fields.def))
        {
            if std::mem::replace(&mut seen[index], true) {
                return Err(
                    self.error(format_args!("the `{}` clause is given twice", self.token_text()))
                );
            }
            self.required_elements(clauses[index], fields)?;
        }
        Ok(())
    }

    #[inline]
    fn property(&mut self, slot: usize, fields: &mut ParsedFields<'_, 'c>) -> Result {
        let field = &fields.def.properties[slot];
        let mark = self.mark();
        let value: Attribute<'c> =
            (field.syntax.expect("the format mentions the attribute").parse)(self)?;
        self.store_property(mark, slot, value, fields)
    }

    #[inline]
    fn store_property(
        &self,
        mark: Mark,
        slot: usize,
        value: Attribute<'c>,
        fields: &mut ParsedFields<'_, 'c>,
    ) -> Result {
        let field = &fields.def.properties[slot];
        match fields.op.properties[slot].replace(value) {
            None => Ok(()),
            Some(_) => {
                Err(self.error_at(mark, format_args!("attribute `{}` is given twice", field.name)))
            }
        }
    }

    #[inline]
    fn operand_field(&mut self, field: usize, fields: &mut ParsedFields<'_, 'c>) -> Result {
        let def = &fields.def.operands[field];
        fields.operands.start(field);
        let mut read =
            |parser: &mut Self| parser.operand().map(|name| fields.operands.push(field, name));
        match def.arity {
            Arity::Optional if self.peek() != TokenKind::PercentId || self.at_next_statement() => {
                Ok(())
            }
            Arity::One | Arity::Optional => read(self),
            Arity::Many if def.segments.is_none() => self.each_of_kind(TokenKind::PercentId, read),
            Arity::Many => {
                let lengths = self.lists(read)?;
                fields.set_list_lengths(field, lengths);
                Ok(())
            }
        }
    }

    /// Reads `(a, b), (), (c)`, and returns the lengths.
    fn lists(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result<Vec<usize>> {
        let mut lengths = Vec::new();
        if self.at("(") {
            self.comma_separated(|parser| {
                parser.list("(", ")", &mut item).map(|items| lengths.push(items.len()))
            })?;
        }
        Ok(lengths)
    }

    fn all_operands(&mut self, fields: &mut ParsedFields<'_, 'c>) -> Result {
        let (names, def) = (self.operands()?, fields.def);
        check_count("operands", def.operands, names.len())?;
        (0..def.operands.len()).for_each(|field| {
            fields.operands.set(field, &names[even_split(def.operands, names.len(), field)])
        });
        Ok(())
    }

    #[inline]
    fn field_types(&mut self, typed: Typed, fields: &mut ParsedFields<'_, 'c>) -> Result {
        let (def, list) = (fields.def, fields.start_types(typed));
        let (arity, kind) = def.typed(typed);
        let mut read =
            |parser: &mut Self| parser.stripped_type(kind).map(|ty| fields.types.push(list, ty));
        match arity {
            Arity::One => read(self),
            Arity::Many if def.is_list_of_lists(typed) => self.lists(read).map(drop),
            _ if !self.at_type() => Ok(()),
            Arity::Optional => read(self),
            Arity::Many => self.comma_separated(read),
        }
    }

    fn region_field(&mut self, field: usize, fields: &mut ParsedFields<'_, 'c>) -> Result {
        fields.regions.start(field);
        let is_single = fields.def.regions[field].arity == Arity::One;
        if !is_single && !self.at("{") {
            return Ok(());
        }
        loop {
            let region = self.region(&[])?;
            self.complete_region(region, fields.op);
            fields.regions.push(field, region);
            if is_single || !self.eat(",") {
                return Ok(());
            }
        }
    }

    /// Adds the block and the terminator that printing leaves out.
    fn complete_region(&mut self, region: Region, op: &OpState<'c>) {
        self.ensure_terminator(region);
        if region.is_empty(self.ir) && op.name().has_trait::<SingleBlock>() {
            let block = self.ir.new_block([]);
            self.ir.move_block(block, region, None);
        }
    }

    fn successor_field(&mut self, field: usize, fields: &mut ParsedFields<'_, 'c>) -> Result {
        fields.successors.start(field);
        let arity = fields.def.successors[field].arity;
        let mut read = |parser: &mut Self| {
            parser.successor().map(|block| fields.successors.push(field, block))
        };
        if arity == Arity::One { read(self) } else { self.each_of_kind(TokenKind::CaretId, read) }
    }

    #[inline]
    fn infer(&mut self, rule: &TypeRule, fields: &mut ParsedFields<'_, 'c>) -> Result {
        let list_of = |slot| match slot {
            Slot::Operand(field) | Slot::Property(field) => fields.type_list(Typed::Operand(field)),
            Slot::Result(field) => fields.type_list(Typed::Result(field)),
        };
        let own_type;
        let source = match rule.source.slot() {
            None => &[],
            Some(Slot::Property(slot)) => {
                own_type =
                    fields.property::<Attribute<'c>>(slot.into()).and_then(Attribute::own_type);
                own_type.as_slice()
            }
            Some(slot) => fields.types.get(list_of(slot)),
        };
        let count = match rule.target {
            Slot::Operand(field) => Some(fields.operands.get(field.into()).len()),
            _ => None,
        };
        let target = list_of(rule.target);
        if let (&[only], None | Some(1)) = (source, count)
            && let Some(ty) = rule.source.derive(only)
        {
            fields.types.set(target, &[ty]);
        } else {
            let types = apply_rule(self.context(), fields.def, rule, source, count)?;
            fields.types.set(target, &types);
        }
        Ok(())
    }

    /// Moves the fields into the op, in their order.
    #[inline]
    fn finish(&mut self, fields: &mut ParsedFields<'_, 'c>) -> Result {
        let ParsedFields {
            def,
            ref mut op,
            ref operands,
            ref types,
            ref regions,
            ref successors,
            ..
        } = *fields;
        let ctx = self.context();
        for (index, field) in def.operands.iter().enumerate() {
            match (operands.get(index), types.get(index)) {
                (&[name], &[ty]) => op.operands.push(self.resolve(name, ty)?),
                (names, types) => self.resolve_all(names, types, &mut op.operands)?,
            }
            if let Some(slot) = field.segments {
                op.properties[usize::from(slot)].get_or_insert_with(|| segments_attr(ctx, []));
            }
        }
        let results = (0..def.results.len()).map(|index| types.get(def.operands.len() + index));
        for (field, types) in def.results.iter().zip(results.clone()) {
            let is_inferred = types.is_empty() && def.infer.is_some();
            ensure!(
                field.arity != Arity::One || types.len() == 1 || is_inferred,
                "needs one type for `{}`, not {}",
                field.name,
                types.len()
            );
            types.iter().for_each(|&ty| op.types.push(ty));
        }
        // Without segment sizes, the values would be dealt out anew among the fields.
        if def.operand_segments.is_none() && op.name().has_trait::<SameVariadicOperandSize>() {
            verify_equally_many("operand", def.operands, |field| operands.get(field).len())?;
        }
        if def.result_segments.is_none() && op.name().has_trait::<SameVariadicResultSize>() {
            verify_equally_many("result", def.results, |field| {
                types.get(def.operands.len() + field).len()
            })?;
        }
        if let Some(slot) = def.operand_segments {
            let sizes = (0..def.operands.len()).map(|index| operands.get(index).len());
            set_segments(op, slot, segments_attr(ctx, sizes))?;
        }
        if let Some(slot) = def.result_segments {
            set_segments(op, slot, segments_attr(ctx, results.map(<[_]>::len)))?;
        }
        for (index, field) in def.regions.iter().enumerate() {
            match regions.get(index) {
                [] if field.arity == Arity::One => op.regions.push(self.ir.new_region()),
                regions => op.regions.extend_from_slice(regions),
            }
        }
        (0..def.successors.len())
            .for_each(|index| op.successors.extend_from_slice(successors.get(index)));
        Ok(())
    }
}

fn set_segments<'c>(op: &mut OpState<'c>, slot: u8, sizes: Attribute<'c>) -> Result {
    let given = *op.properties[usize::from(slot)].get_or_insert(sizes);
    ensure!(given == sizes, "has the segment sizes `{sizes}`, but its attributes say `{given}`");
    Ok(())
}

/// Whether `total` values can be split among the fields without segment sizes.
fn check_count(noun: &str, fields: &[crate::op::ValueField], total: usize) -> Result {
    let expected =
        fields.len().checked_sub(1).map_or(0, |last| even_split(fields, total, last).end);
    ensure!(expected == total, "needs {expected} {noun}, not {total}");
    Ok(())
}

/// Gives each field its part of `type(operands)` and `type(results)`.
fn deal_out_types(fields: &mut ParsedFields<'_, '_>) -> Result {
    let def = fields.def;
    if fields.has_all_types[0] {
        let all = fields.types(Typed::AllOperands).to_vec();
        let count: usize = (0..def.operands.len()).map(|field| fields.operands(field).len()).sum();
        ensure!(count == all.len(), "has {count} operands, but {} types for them", all.len());
        let mut rest = &all[..];
        for field in 0..def.operands.len() {
            let own;
            (own, rest) = rest.split_at(fields.operands(field).len());
            fields.types.set(field, own);
        }
    }
    if fields.has_all_types[1] {
        let all = fields.types(Typed::AllResults).to_vec();
        check_count("result types", def.results, all.len())?;
        for field in 0..def.results.len() {
            fields
                .types
                .set(def.operands.len() + field, &all[even_split(def.results, all.len(), field)]);
        }
    }
    Ok(())
}
