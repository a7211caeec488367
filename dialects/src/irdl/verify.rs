//! What makes a description well formed.

use super::ops::*;
use dialekt::prelude::*;
use std::collections::HashSet;

/// Names must turn into those of any host language, so they are in snake case.
fn verify_name(name: StringAttr<'_>, sigil: &[u8]) -> Result {
    let text = name.bytes().strip_prefix(sigil).unwrap_or(name.bytes());
    let is_word = |word: &[u8]| {
        !word.is_empty() && word.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    ensure!(
        text.strip_suffix(b"_").unwrap_or(text).split(|&byte| byte == b'_').all(is_word),
        "has the name {name}, but a name is lowercase letters and digits with single underscores between them"
    );
    Ok(())
}

/// The name of a dialect or a field is written bare, so it cannot start with a digit.
fn verify_identifier(name: StringAttr<'_>) -> Result {
    verify_name(name, b"")?;
    ensure!(!name.bytes()[0].is_ascii_digit(), "has the name {name}, which starts with a digit");
    Ok(())
}

fn verify_field_names<'c>(names: impl IntoIterator<Item = Attribute<'c>>) -> Result {
    let mut seen = HashSet::new();
    names.into_iter().map(Attribute::cast::<StringAttr>).try_for_each(|name| {
        ensure!(seen.insert(name.bytes()), "has two fields named {name}");
        verify_identifier(name)
    })
}

/// Each list of fields is given once at most.
fn verify_lists_are_unique(definition: Op, ir: &Ir<'_>) -> Result {
    let is_list = |op: &Op| {
        op.isa::<ParametersOp>(ir)
            || op.isa::<OperandsOp>(ir)
            || op.isa::<ResultsOp>(ir)
            || op.isa::<AttributesOp>(ir)
            || op.isa::<RegionsOp>(ir)
    };
    let mut seen = HashSet::new();
    let repeated = definition.children(ir).filter(is_list).find(|op| !seen.insert(op.name(ir)));
    repeated.map_or(Ok(()), |second| {
        let error = Error::new(format_args!("must hold at most one '{}'", second.name(ir)));
        Err(error.note(second.location(ir), "this is the second"))
    })
}

impl<'c> VerifyOp<'c> for DialectOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_identifier(self.sym_name(ir))
    }
}

impl<'c> VerifyOp<'c> for TypeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_name(self.sym_name(ir), b"!")?;
        verify_lists_are_unique(*self, ir)
    }
}

impl<'c> VerifyOp<'c> for AttributeOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_name(self.sym_name(ir), b"#")?;
        verify_lists_are_unique(*self, ir)
    }
}

impl<'c> VerifyOp<'c> for OperationOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_name(self.sym_name(ir), b"")?;
        verify_lists_are_unique(*self, ir)
    }

    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        let names = self.children(ir).filter_map(|op| {
            let values = op.dyn_cast::<ValueList>(ir).map(|list| list.names(ir));
            values.or(op.dyn_cast::<RegionsOp>(ir).map(|list| list.names(ir)))
        });
        verify_field_names(names.flatten())
    }
}

impl<'c, T> VerifyOp<'c> for FieldList<'c, T> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (fields, named) = (self.constraints(ir).len(), self.names(ir).values().len());
        ensure!(fields == named, "has {fields} fields, but {named} names for them");
        verify_field_names(self.names(ir))
    }
}

impl<'c> VerifyOp<'c> for ValueList<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (fields, given) = (self.constraints(ir).len(), self.variadicity(ir).values().len());
        ensure!(fields == given, "has {fields} fields, but {given} variadicities for them");
        Ok(())
    }
}

impl<'c> VerifyOp<'c> for AttributesOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        crate::bindings::verify_bindings(self.constraints(ir).len(), self.names(ir))
    }
}

impl<'c> VerifyOp<'c> for RegionOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        // The custom form could not show them.
        let has_idle_arguments = !self.constrains_arguments(ir) && !self.arguments(ir).is_empty();
        ensure!(!has_idle_arguments, "has operands, so it needs `constrainedArguments`");
        Ok(())
    }
}

impl<'c> VerifyOp<'c> for Combination<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        ensure!(!self.constraints(ir).is_empty(), "needs at least one constraint");
        Ok(())
    }
}

impl<'c> VerifyOp<'c> for BaseOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let name = self.base_name(ir);
        ensure!(name.is_some() != self.base_ref(ir).is_some(), "needs either a name or a symbol");
        let has_sigil = name.is_none_or(|name| matches!(name.bytes(), [b'!' | b'#', ..]));
        ensure!(has_sigil, "needs a name that starts with `!` for a type or `#` for an attribute");
        Ok(())
    }
}

/// The `irdl.type` or `irdl.attribute` that `reference` names, seen from around `user`'s dialect.
pub(super) fn find_kind<'c>(
    ir: &Ir<'c>,
    symbols: &mut SymbolTables<'c>,
    user: Op,
    reference: SymbolRefAttr<'c>,
) -> Result<Op> {
    let scope = user.enclosing::<DialectOp>(ir).and_then(|dialect| dialect.parent(ir));
    let Some(found) = scope.and_then(|scope| symbols.lookup(ir, scope, reference)) else {
        bail!("refers to {reference}, which is not defined: write `@dialect::@name`");
    };
    let is_kind = found.isa::<TypeOp>(ir) || found.isa::<AttributeOp>(ir);
    ensure!(is_kind, "refers to {reference}, which is neither a type nor an attribute");
    Ok(found)
}

impl<'c> SymbolUser<'c> for BaseOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        self.base_ref(ir).map_or(Ok(()), |base| find_kind(ir, symbols, *self, base).map(drop))
    }
}

impl<'c> SymbolUser<'c> for ParametricOp<'c> {
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result {
        find_kind(ir, symbols, *self, self.base_type(ir)).map(drop)
    }
}
