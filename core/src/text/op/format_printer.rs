//! Writes an op by its declarative format.

use super::generic::sorted;
use super::{OpPrinter, RegionStyle};
use crate::Attribute;
use crate::builtin::NamedAttribute;
use crate::ir::{Ir, Op, Region, Values};
use crate::op::format::{Element, Group, Typed};
use crate::op::glue::property;
use crate::op::{Arity, OpDef, OpName, Slot, SyntaxDef, TypeRule, apply_rule, types_in};
use smallvec::SmallVec;

#[inline]
fn typed_values<'a, 'c>(ir: &'a Ir<'c>, op: Op, typed: Typed) -> Values<'a, 'c> {
    match typed {
        Typed::Operand(field) => op.operand_field(ir, field.into()),
        Typed::Result(field) => op.result_field(ir, field.into()),
        Typed::AllOperands => op.operands(ir),
        Typed::AllResults => op.results(ir),
    }
}

/// The indices of a region or successor field, of which only the last can be variadic.
fn field_range(field: u8, arity: Arity, total: usize) -> std::ops::Range<usize> {
    usize::from(field)..if arity == Arity::One { usize::from(field) + 1 } else { total }
}

fn field_regions<'a>(ir: &'a Ir<'_>, op: Op, def: &OpDef, field: u8) -> &'a [Region] {
    let regions = op.regions(ir);
    &regions[field_range(field, def.regions[usize::from(field)].arity, regions.len())]
}

/// Whether the attribute in a slot is set to something else than its default.
#[inline]
fn is_set(ir: &Ir<'_>, op: Op, slot: usize) -> bool {
    op.properties(ir)[slot].is_some_and(|value| !is_default(op.name(ir), slot, value))
}

#[inline]
fn is_default<'c>(name: OpName<'c>, slot: usize, value: Attribute<'c>) -> bool {
    name.default_properties()[slot].or_else(|| name.default_of(slot)) == Some(value)
}

/// Whether any field that the elements stand for has something to show.
#[inline]
fn has_content(ir: &Ir<'_>, op: Op, def: &OpDef, elements: &[Element]) -> bool {
    let has_values = |typed| match typed {
        Typed::Operand(field) if def.is_list_of_lists(typed) => {
            op.operand_lists(ir, field.into()).len() > 0
        }
        _ => !typed_values(ir, op, typed).is_empty(),
    };
    elements.iter().any(|element| match *element {
        Element::Operand(field) => has_values(Typed::Operand(field)),
        Element::AllOperands => has_values(Typed::AllOperands),
        Element::Property(slot) | Element::QualifiedProperty(slot) | Element::Flag(slot) => {
            is_set(ir, op, slot.into())
        }
        Element::IndexList(list) => {
            is_set(ir, op, def.index_lists[usize::from(list)].numbers.into())
        }
        Element::Region(field) => match def.regions[usize::from(field)].arity {
            Arity::One => !op.region(ir, field.into()).is_empty(ir),
            _ => !field_regions(ir, op, def, field).is_empty(),
        },
        Element::AllRegions => !op.regions(ir).is_empty(),
        Element::Successor(field) => op.successors(ir).len() > field.into(),
        Element::AllSuccessors => op.successors(ir).len() > 0,
        Element::Types(typed) | Element::QualifiedTypes(typed) => has_values(typed),
        Element::FunctionalType(inputs, results) => has_values(inputs) || has_values(results),
        Element::Custom(custom) => has_content(ir, op, def, custom.binds),
        Element::Group(group) => {
            has_content(ir, op, def, group.then) || has_content(ir, op, def, group.otherwise)
        }
        _ => false,
    })
}

/// The branch of a group that is printed, and the other one.
#[inline]
fn branches(ir: &Ir<'_>, op: Op, def: &OpDef, group: &Group) -> [&'static [Element]; 2] {
    let (anchored, other) =
        if group.inverted { (group.otherwise, group.then) } else { (group.then, group.otherwise) };
    if has_content(ir, op, def, anchored) { [anchored, other] } else { [other, anchored] }
}

/// Whether the optional parts among `elements` would read back as the op has them.
fn spells_optional_parts(ir: &Ir<'_>, op: Op, def: &OpDef, elements: &[Element]) -> bool {
    let is_shown = |element: &Element| match *element {
        Element::Property(slot) | Element::QualifiedProperty(slot) => {
            op.properties(ir)[usize::from(slot)].is_some()
        }
        Element::Region(field) => !field_regions(ir, op, def, field).is_empty(),
        Element::Literal(_)
        | Element::Custom(_)
        | Element::IndexList(_)
        | Element::FunctionalType(..) => true,
        _ => has_content(ir, op, def, std::slice::from_ref(element)),
    };
    elements.iter().all(|element| match *element {
        Element::Flag(_) => is_shown(element),
        Element::Group(group) => {
            let [printed, other] = branches(ir, op, def, group);
            // The parser takes the first branch only if it sees the first element.
            let first = printed
                .iter()
                .find(|element| !matches!(element, Element::Space | Element::Newline));
            (!std::ptr::eq(printed, group.then) || first.is_none_or(is_shown))
                && !has_content(ir, op, def, other)
                && spells_optional_parts(ir, op, def, printed)
        }
        Element::Clauses(clauses) => clauses.iter().all(|clause| {
            !has_content(ir, op, def, clause) || spells_optional_parts(ir, op, def, clause)
        }),
        _ => true,
    })
}

impl OpDef {
    /// Whether the format would lose nothing of an op. Otherwise, it is printed in generic form.
    #[inline]
    pub(super) fn can_spell(&self, ir: &Ir<'_>, op: Op) -> bool {
        let (true, SyntaxDef::Format { elements, rules, .. }) =
            (self.has_partial_format, &self.syntax)
        else {
            return true;
        };
        let follows = |rule: &TypeRule| {
            let Some(source) = rule.source.slot() else { return true };
            let actual = types_in(ir, op, rule.target);
            let count = matches!(rule.target, Slot::Operand(_)).then_some(actual.len());
            apply_rule(ir.context(), self, rule, &types_in(ir, op, source), count)
                .is_ok_and(|types| types == actual)
        };
        rules.iter().all(follows) && spells_optional_parts(ir, op, self, elements)
    }
}

impl<'c> OpPrinter<'_, 'c> {
    pub(super) fn run_format(&mut self, op: Op, def: &OpDef, elements: &[Element]) {
        let (ir, is_positional) = (self.ir(), op.name(self.ir()).is_positional());
        let (operands, results) = (op.operands(ir), op.results(ir));
        // The value of a single field that only such fields precede.
        let single = |typed| {
            let (fields, values, field) = match typed {
                Typed::Operand(field) => (def.operands, &operands, usize::from(field)),
                Typed::Result(field) => (def.results, &results, usize::from(field)),
                Typed::AllOperands | Typed::AllResults => return None,
            };
            values.get(field).filter(|_| is_positional && fields[field].arity == Arity::One)
        };
        for element in elements {
            match *element {
                Element::Operand(field) if let Some(value) = single(Typed::Operand(field)) => {
                    self.value(value);
                }
                Element::Types(typed) if let Some(value) = single(typed) => {
                    self.stripped_type(value.ty(ir), def.typed(typed).1);
                }
                Element::Literal(literal) => match *literal.as_bytes() {
                    [only] => self.out.push(only),
                    [first, second] => self.out.extend_from_slice(&[first, second]),
                    _ => _ = self.text(literal),
                },
                Element::Space => _ = self.text(" "),
                Element::Newline => _ = self.newline(),
                Element::Operand(field) if def.is_list_of_lists(Typed::Operand(field)) => {
                    self.comma_separated(op.operand_lists(ir, field.into()), |p, list| {
                        _ = p.text("(").values(list).text(")")
                    });
                }
                Element::Operand(field) => _ = self.values(op.operand_field(ir, field.into())),
                Element::AllOperands => _ = self.values(op.operands(ir)),
                Element::Property(slot) => {
                    let syntax = def.properties[usize::from(slot)].syntax;
                    syntax
                        .zip(op.properties(ir)[usize::from(slot)])
                        .into_iter()
                        .for_each(|(syntax, attr)| (syntax.print)(attr, self));
                }
                Element::QualifiedProperty(slot) => op.properties(ir)[usize::from(slot)]
                    .into_iter()
                    .for_each(|attr| _ = self.attr(attr)),
                Element::Flag(_) => {}
                Element::IndexList(list) => {
                    let list = &def.index_lists[usize::from(list)];
                    let values = op.operand_field(ir, list.operands.into());
                    self.index_list(
                        list.open,
                        list.close,
                        values,
                        property(ir, op, list.numbers.into()),
                    );
                }
                Element::Region(field) => {
                    self.format_regions(op, field_regions(ir, op, def, field))
                }
                Element::AllRegions => self.format_regions(op, op.regions(ir)),
                Element::Successor(field) => {
                    let range = field_range(
                        field,
                        def.successors[usize::from(field)].arity,
                        op.successors(ir).len(),
                    );
                    self.comma_separated(range, |printer, index| {
                        _ = printer.successor(op.successor(ir, index))
                    });
                }
                Element::AllSuccessors => {
                    _ = self.comma_separated(op.successors(ir), |p, block| _ = p.successor(block))
                }
                Element::Types(typed @ Typed::Operand(field))
                | Element::QualifiedTypes(typed @ Typed::Operand(field))
                    if def.is_list_of_lists(typed) =>
                {
                    self.comma_separated(op.operand_lists(ir, field.into()), |p, list| {
                        _ = p.text("(").types(list.types()).text(")")
                    });
                }
                Element::Types(typed) => {
                    let kind = def.typed(typed).1;
                    self.comma_separated(typed_values(ir, op, typed).types(), |printer, ty| {
                        _ = printer.stripped_type(ty, kind)
                    });
                }
                Element::QualifiedTypes(typed) => {
                    _ = self.types(typed_values(ir, op, typed).types())
                }
                Element::FunctionalType(inputs, results) => {
                    self.function_type(
                        typed_values(ir, op, inputs).types(),
                        typed_values(ir, op, results).types(),
                    );
                }
                Element::AttrDict => self.format_attributes(op, def, " {"),
                Element::AttrDictWithKeyword => self.format_attributes(op, def, " attributes {"),
                Element::PropDict => {
                    _ = self.dictionary(" <{", sorted(unshown_properties(ir, op, def)), "}>")
                }
                Element::Custom(custom) => (custom.print)(op, self),
                Element::Group(group) => {
                    let [branch, _] = branches(ir, op, def, group);
                    if !branch.is_empty() {
                        self.run_format(op, def, branch);
                    }
                }
                Element::Clauses(clauses) => {
                    for clause in clauses.iter().filter(|clause| has_content(ir, op, def, clause)) {
                        self.run_format(op, def, clause);
                    }
                }
            }
        }
    }

    #[inline]
    fn format_attributes(&mut self, op: Op, def: &OpDef, open: &str) {
        let ir = self.ir();
        if op.discardable_dictionary(ir).is_some()
            || def.properties.iter().any(|field| !field.in_format)
        {
            self.dictionary(open, unshown_attrs(ir, op), "}");
        }
    }

    fn format_regions(&mut self, op: Op, regions: &[Region]) {
        let ir = self.ir();
        let has_implicit =
            op.name(ir).traits().iter().any(|known| known.implicit_terminator.is_some());
        self.comma_separated(regions, |printer, &region| {
            let terminator = region.entry(ir).and_then(|entry| entry.last_op(ir));
            let terminators = !has_implicit || terminator.is_some_and(|last| !last.is_bare(ir));
            printer.region(region, RegionStyle { terminators, ..RegionStyle::FULL });
        });
    }
}

/// The entries of `attr-dict`: the attributes of an op that its format does not show.
pub fn unshown_attrs<'c>(ir: &Ir<'c>, op: Op) -> SmallVec<[NamedAttribute<'c>; 4]> {
    let def = op.name(ir).def().unwrap_or(&OpDef::EMPTY);
    let has_prop_dict = matches!(def.syntax, SyntaxDef::Format { elements, .. }
        if elements.iter().any(|element| matches!(element, Element::PropDict)));
    let inherent = unshown_properties(ir, op, def).filter(|_| !has_prop_dict);
    sorted(inherent.chain(op.discardable_attrs(ir).iter().copied()))
}

fn unshown_properties<'a, 'c>(
    ir: &'a Ir<'c>,
    op: Op,
    def: &'a OpDef,
) -> impl Iterator<Item = NamedAttribute<'c>> + 'a {
    let name = op.name(ir);
    op.properties(ir).iter().zip(def.properties).enumerate().filter_map(
        move |(slot, (value, field))| {
            let value =
                value.filter(|&value| !field.in_format && !is_default(name, slot, value))?;
            Some(NamedAttribute { name: name.property_names()[slot], value })
        },
    )
}

impl Op {
    /// Whether it has nothing but a name, so that as an implicit terminator it can be left out.
    pub fn is_bare(self, ir: &Ir<'_>) -> bool {
        let def = self.name(ir).def().unwrap_or(&OpDef::EMPTY);
        let is_size =
            |slot: usize| [def.operand_segments, def.result_segments].contains(&Some(slot as u8));
        self.operands(ir).is_empty()
            && self.results(ir).is_empty()
            && self.discardable_dictionary(ir).is_none()
            && (0..self.properties(ir).len()).all(|slot| is_size(slot) || !is_set(ir, self, slot))
            && self.children(ir).next().is_none()
    }
}
