//! Turns descriptions into registered dialects.

use super::Irdl;
use super::constraints::{Constraint, Kind, Variable};
use super::ops::*;
use super::signature::{NamedField, RegionField, Signature};
use super::verify::find_kind;
use dialekt::context::DialectRef;
use dialekt::prelude::*;
use dialekt::runtime::{DialectBuilder, Kept, KindDefinition, OpDefinition};
use dialekt::text::Source;
use std::collections::{HashMap, HashSet};

/// Reads a file of `irdl.dialect` ops, and registers those dialects. After an error, none is.
pub fn load<'c, 's>(
    ctx: &'c Context,
    source: impl Into<Source<'s>>,
) -> Result<Vec<DialectRef<'c>>> {
    ctx.load::<Irdl>();
    let mut ir = Ir::new(ctx);
    let module = ir.parse_unverified(source.into())?;
    load_from(&ir, module)
}

/// Verifies `root`, and registers the dialects that it describes. After an error, none is.
pub fn load_from<'c>(ir: &Ir<'c>, root: impl Into<Op>) -> Result<Vec<DialectRef<'c>>> {
    let (ctx, root) = (ir.context(), root.into());
    ir.verify(root)?;
    let (mut symbols, mut names, mut described) = (SymbolTables::new(), HashSet::new(), Vec::new());
    for dialect in root.descendants(ir).filter_map(|op| op.dyn_cast::<DialectOp>(ir)) {
        let name = mnemonic(ir, *dialect);
        if ctx.dialect(name).is_some() || !names.insert(name) {
            return Err(
                dialect.error(ir, format_args!("describes `{name}`, but that name is taken"))
            );
        }
        described.push((name, contents(ir, &mut symbols, dialect)?));
    }
    described.into_iter().map(|(name, contents)| ctx.register_dialect(name, contents)).collect()
}

/// The name of a verified definition, without any sigil.
fn mnemonic<'c>(ir: &Ir<'c>, definition: Op) -> &'c str {
    let name = definition.symbol_name(ir).and_then(StringAttr::as_str);
    name.unwrap_or_default().trim_start_matches(['!', '#'])
}

fn contents<'c>(
    ir: &Ir<'c>,
    symbols: &mut SymbolTables<'c>,
    dialect: DialectOp<'c>,
) -> Result<DialectBuilder> {
    let mut contents = DialectBuilder::default();
    for definition in dialect.children(ir) {
        let (is_op, is_type) = (definition.isa::<OperationOp>(ir), definition.isa::<TypeOp>(ir));
        if !is_op && !is_type && !definition.isa::<AttributeOp>(ir) {
            continue;
        }
        let reader =
            Reader { ir, symbols, variables: HashMap::new(), signature: Signature::default() };
        let (name, signature) = (mnemonic(ir, definition), reader.read(definition)?);
        let defined = if is_op {
            contents.define_op(
                OpDefinition::new(name).verify(move |ir, op| signature.verify_op(ir, op)),
            )
        } else {
            let kind = KindDefinition::new(name)
                .verify(move |kind, parameters| signature.verify_parameters(kind, parameters));
            if is_type { contents.define_type(kind) } else { contents.define_attr(kind) }
        };
        defined.map_err(|error| definition.blame(ir, error.prefixed("cannot be loaded: ")))?;
    }
    Ok(contents)
}

/// Reads one definition. Its constraints come before their uses, so there are no cycles.
struct Reader<'a, 'c> {
    ir: &'a Ir<'c>,
    symbols: &'a mut SymbolTables<'c>,
    variables: HashMap<Value, Variable>,
    signature: Signature,
}

impl<'c> Reader<'_, 'c> {
    fn read(mut self, definition: Op) -> Result<Signature> {
        for op in definition.children(self.ir) {
            self.read_op(op).map_err(|error| op.blame(self.ir, error))?;
        }
        Ok(self.signature)
    }

    fn read_op(&mut self, op: Op) -> Result {
        let ir = self.ir;
        if let Some(constraint) = self.constraint(op)? {
            self.variables.insert(op.result(ir, 0), self.signature.constraints.len());
            self.signature.constraints.push(constraint);
        } else if let Some(list) = op.dyn_cast::<ParametersOp>(ir) {
            self.signature.parameters = self.fields(op, list.names(ir), &[])?;
        } else if let Some(list) = op.dyn_cast::<AttributesOp>(ir) {
            self.signature.attributes = self.fields(op, list.names(ir), &[])?;
        } else if let Some(list) = op.dyn_cast::<OperandsOp>(ir) {
            self.signature.operands =
                self.fields(op, list.names(ir), list.variadicity(ir).values())?;
        } else if let Some(list) = op.dyn_cast::<ResultsOp>(ir) {
            self.signature.results =
                self.fields(op, list.names(ir), list.variadicity(ir).values())?;
        } else if let Some(list) = op.dyn_cast::<RegionsOp>(ir) {
            let regions = list.names(ir).into_iter().zip(list.constraints(ir));
            self.signature.regions =
                regions.map(|(name, region)| self.region(name, region)).collect::<Result<_>>()?;
        }
        Ok(())
    }

    fn constraint(&mut self, op: Op) -> Result<Option<Constraint>> {
        let ir = self.ir;
        Ok(Some(if op.isa::<AnyOp>(ir) {
            Constraint::Any
        } else if let Some(is) = op.dyn_cast::<IsOp>(ir) {
            Constraint::Is(Kept::new(is.expected(ir)))
        } else if op.isa::<AllOfOp>(ir) {
            Constraint::AllOf(self.operands(op)?)
        } else if op.isa::<AnyOfOp>(ir) {
            let alternatives = self.operands(op)?;
            self.check_alternatives(&alternatives)?;
            Constraint::AnyOf(alternatives)
        } else if let Some(parametric) = op.dyn_cast::<ParametricOp>(ir) {
            Constraint::Parametric(
                self.described_kind(op, parametric.base_type(ir))?,
                self.operands(op)?,
            )
        } else if let Some(base) = op.dyn_cast::<BaseOp>(ir) {
            match base.base_ref(ir) {
                Some(reference) => Constraint::Base(self.described_kind(op, reference)?),
                None => registered_base(
                    ir.context(),
                    base.base_name(ir).expect("it has been verified"),
                )?,
            }
        } else {
            return Ok(None);
        }))
    }

    fn operands(&self, op: Op) -> Result<Vec<Variable>> {
        let variable = |operand: Value| {
            self.variables.get(&operand).copied().ok_or_else(|| {
                let problem = match operand.defined_by::<CPredOp>(self.ir) {
                    Some(_) => "uses a C++ predicate, which cannot be run",
                    None => "uses a value that is not a constraint of this definition",
                };
                Error::new(problem).note(operand.location(self.ir), "defined here")
            })
        };
        op.operands(self.ir).map(variable).collect()
    }

    fn fields(
        &self,
        op: Op,
        names: ArrayAttr<'c>,
        variadicities: &[Variadicity],
    ) -> Result<Vec<NamedField>> {
        let fields = names.into_iter().zip(self.operands(op)?).enumerate();
        let field = |(index, (name, variable))| {
            let variadicity = variadicities.get(index).copied().unwrap_or(Variadicity::Single);
            Ok(NamedField { name: field_name(name)?, variable, variadicity })
        };
        fields.map(field).collect()
    }

    fn region(&self, name: Attribute<'c>, constraint: Value) -> Result<RegionField> {
        let ir = self.ir;
        let Some(region) = constraint.defined_by::<RegionOp>(ir) else {
            bail!("uses a value that is not an 'irdl.region'");
        };
        Ok(RegionField {
            name: field_name(name)?,
            arguments: region
                .constrains_arguments(ir)
                .then(|| self.operands(*region))
                .transpose()?,
            block_count: region.block_count(ir).map(|count| count as usize),
        })
    }

    fn described_kind(&mut self, user: Op, reference: SymbolRefAttr<'c>) -> Result<Kind> {
        let ir = self.ir;
        let kind = find_kind(ir, self.symbols, user, reference)?;
        Ok(Kind {
            is_type: kind.isa::<TypeOp>(ir),
            dialect: kind.parent(ir).map_or("", |dialect| mnemonic(ir, dialect)).into(),
            mnemonic: mnemonic(ir, kind).into(),
        })
    }

    /// The first alternative that is met is taken for good, so they must not overlap.
    fn check_alternatives(&self, alternatives: &[Variable]) -> Result {
        let (constraints, mut kinds) = (&self.signature.constraints, HashSet::new());
        for &alternative in alternatives {
            let mut first = &constraints[alternative];
            while let Constraint::AllOf(parts) = first {
                first = &constraints[parts[0]];
            }
            match first {
                Constraint::Any => bail!("cannot have an alternative that starts with 'irdl.any'"),
                Constraint::Parametric(kind, _) => {
                    ensure!(
                        kinds.insert(kind),
                        "cannot have two parametric alternatives of `{kind}`"
                    )
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn field_name(name: Attribute<'_>) -> Result<String> {
    let text = name.dyn_cast().and_then(StringAttr::as_str);
    text.map(Into::into)
        .ok_or_else(|| Error::new(format_args!("has the name {name}, which is not UTF-8")))
}

/// MLIR's names for the builtin attributes that have other mnemonics here.
const BUILTIN_ATTRIBUTES: [(&str, &str); 2] =
    [("dense_int_or_fp_elements", "dense_elements"), ("file_line_range", "file_loc")];

/// The constraint for `"!dialect.name"` or `"#dialect.name"`.
fn registered_base<'c>(ctx: &'c Context, name: StringAttr<'c>) -> Result<Constraint> {
    let text = name.as_str().unwrap_or_default();
    let (is_type, full) = (text.starts_with('!'), text.get(1..).unwrap_or_default());
    let (dialect, mut mnemonic) = full.split_once('.').unwrap_or_default();
    if dialect == "builtin" && is_type {
        // To MLIR each float format is a kind, with one instance.
        let float = Type::parse(ctx, mnemonic).ok().filter(|ty| ty.isa::<FloatType>());
        if let Some(float) = float {
            return Ok(Constraint::Is(Kept::new(TypeAttr::get(float))));
        }
    } else if dialect == "builtin" {
        let renamed = BUILTIN_ATTRIBUTES.iter().find(|&&(theirs, _)| theirs == mnemonic);
        mnemonic = renamed.map_or(mnemonic, |&(_, ours)| ours);
    }
    let exists = ctx.dialect(dialect).is_some_and(|dialect| {
        let (declared, at_run_time) = match is_type {
            true => (dialect.types(), dialect.runtime_type(mnemonic)),
            false => (dialect.attrs(), dialect.runtime_attr(mnemonic)),
        };
        at_run_time.is_some() || declared.iter().any(|def| def.mnemonic == mnemonic)
    });
    ensure!(exists, "names {name}, which is not registered");
    Ok(Constraint::Base(Kind { is_type, dialect: dialect.into(), mnemonic: mnemonic.into() }))
}
