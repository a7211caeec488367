//! The checks of ops, types and attributes that were loaded from a description.

use super::constraints::{Constraint, Matcher, Variable, subject};
use super::ops::Variadicity;
use dialekt::prelude::*;
use dialekt::runtime::RuntimeKind;

/// An operand, result, attribute or parameter.
pub(super) struct NamedField {
    pub(super) name: String,
    pub(super) variable: Variable,
    pub(super) variadicity: Variadicity,
}

pub(super) struct RegionField {
    pub(super) name: String,
    pub(super) arguments: Option<Vec<Variable>>,
    pub(super) block_count: Option<usize>,
}

/// All that a definition asks for.
#[derive(Default)]
pub(super) struct Signature {
    pub(super) constraints: Vec<Constraint>,
    pub(super) parameters: Vec<NamedField>,
    pub(super) attributes: Vec<NamedField>,
    pub(super) operands: Vec<NamedField>,
    pub(super) results: Vec<NamedField>,
    pub(super) regions: Vec<RegionField>,
}

impl NamedField {
    fn check<'c>(&self, noun: &str, matcher: &mut Matcher<'_, 'c>, entity: Entity<'c>) -> Result {
        let checked = matcher.check(self.variable, entity);
        checked.map_err(|error| error.prefixed(format_args!("{noun} `{}`: ", self.name)))
    }
}

impl Signature {
    pub(super) fn verify_parameters<'c>(
        &self,
        kind: RuntimeKind<'c>,
        found: &[Attribute<'c>],
    ) -> Result {
        let (wanted, count) = (self.parameters.len(), found.len());
        ensure!(wanted == count, "`{kind}` takes {wanted} parameters, but has {count}");
        let mut matcher = Matcher::new(kind.dialect().context(), &self.constraints);
        let checked = self.parameters.iter().zip(found).try_for_each(|(field, &parameter)| {
            field.check("parameter", &mut matcher, subject(parameter))
        });
        checked.map_err(|error| error.prefixed(format_args!("`{kind}` ")))
    }

    pub(super) fn verify_op(&self, ir: &Ir<'_>, op: Op) -> Result {
        let mut matcher = Matcher::new(ir.context(), &self.constraints);
        for field in &self.attributes {
            let Some(attr) = op.attr(ir, &field.name) else {
                bail!("requires attribute '{}'", field.name);
            };
            field.check("attribute", &mut matcher, subject(attr))?;
        }
        for (noun, sizes_name, fields, values) in [
            ("operand", "operandSegmentSizes", &self.operands, op.operands(ir)),
            ("result", "resultSegmentSizes", &self.results, op.results(ir)),
        ] {
            let (sizes, mut types) =
                (Sizes::of(ir, op, noun, sizes_name, fields, values.len())?, values.types());
            for (index, field) in fields.iter().enumerate() {
                for ty in types.by_ref().take(sizes.of_field(noun, index, field)?) {
                    field.check(noun, &mut matcher, ty.into())?;
                }
            }
        }
        let (wanted, count) = (self.regions.len(), op.regions(ir).len());
        ensure!(wanted == count, "requires {wanted} regions, but has {count}");
        let mut regions = self.regions.iter().zip(op.regions(ir));
        regions.try_for_each(|(field, &region)| field.check(ir, &mut matcher, region))
    }
}

impl RegionField {
    fn check<'c>(&self, ir: &Ir<'c>, matcher: &mut Matcher<'_, 'c>, region: Region) -> Result {
        let name = &self.name;
        if let Some(wanted) = self.block_count {
            let count = region.blocks(ir).count();
            ensure!(count == wanted, "region `{name}` must have {wanted} blocks, but has {count}");
        }
        let Some(variables) = &self.arguments else { return Ok(()) };
        let (wanted, count) = (variables.len(), region.arguments(ir).len());
        ensure!(count == wanted, "region `{name}` must have {wanted} arguments, but has {count}");
        for (index, (&variable, ty)) in
            variables.iter().zip(region.arguments(ir).types()).enumerate()
        {
            matcher.check(variable, ty.into()).map_err(|error| {
                error.prefixed(format_args!("argument #{index} of region `{name}`: "))
            })?;
        }
        Ok(())
    }
}

/// How an op's values are shared among its fields.
enum Sizes<'c> {
    /// The size of the one field, if any, that is not single.
    Rest(usize),
    Listed(&'c [i32]),
}

impl<'c> Sizes<'c> {
    fn of(
        ir: &Ir<'c>,
        op: Op,
        noun: &str,
        attr_name: &str,
        fields: &[NamedField],
        total: usize,
    ) -> Result<Self> {
        let single = fields.iter().filter(|field| field.variadicity == Variadicity::Single).count();
        match fields.len() - single {
            0 => ensure!(total == single, "requires {single} {noun}s, but has {total}"),
            1 => ensure!(total >= single, "requires at least {single} {noun}s, but has {total}"),
            _ => {
                let Some(sizes) = op.attr(ir, attr_name).map(DenseI32ArrayAttr::values) else {
                    bail!("requires attribute '{attr_name}', an `array<i32>`");
                };
                let (count, sum) =
                    (fields.len(), sizes.iter().copied().map(i64::from).sum::<i64>());
                ensure!(
                    sizes.len() == count,
                    "'{attr_name}' attribute for specifying {noun} segments must have {count} elements, but got {}",
                    sizes.len()
                );
                ensure!(
                    sizes.iter().all(|&size| size >= 0),
                    "'{attr_name}' attribute cannot have negative elements"
                );
                ensure!(
                    sum == total as i64,
                    "{noun} count ({total}) does not match with the total size ({sum}) specified in attribute '{attr_name}'"
                );
                return Ok(Self::Listed(sizes));
            }
        }
        Ok(Self::Rest(total - single))
    }

    fn of_field(&self, noun: &str, index: usize, field: &NamedField) -> Result<usize> {
        let size = match (self, field.variadicity) {
            (Self::Listed(sizes), _) => sizes[index] as usize,
            (Self::Rest(_), Variadicity::Single) => 1,
            (&Self::Rest(rest), _) => rest,
        };
        let name = &field.name;
        match field.variadicity {
            Variadicity::Single => {
                ensure!(size == 1, "{noun} `{name}` must be one value, but is {size}")
            }
            Variadicity::Optional => {
                ensure!(size <= 1, "{noun} `{name}` must be at most one value, but is {size}")
            }
            Variadicity::Variadic => {}
        }
        Ok(size)
    }
}
