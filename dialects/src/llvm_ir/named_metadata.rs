//! The lists of metadata that LLVM finds by name: module flags, linker options and the like.

use super::constants::Constant;
use super::writer::{List, Writer, keyword, tuple};
use crate::llvm::*;
use dialekt::prelude::*;
use foldhash::HashSet;

impl<'c> Writer<'_, 'c> {
    /// Writes the lists with their members, which are numbered from `next` on.
    pub fn named_metadata(&mut self, mut next: usize, has_debug_info: bool) -> Result {
        let ir = self.ir;
        let strings = |rows: Vec<&[StringAttr<'c>]>, w: &mut Self| -> Vec<_> {
            rows.into_iter()
                .map(|row| w.spell(tuple(row.iter().map(|&text| ("!", text)))))
                .collect()
        };
        let (ident, command) =
            (self.module_string("llvm.ident")?, self.module_string("llvm.commandline")?);
        let libraries = self.module_strings("llvm.dependent_libraries")?;
        let options =
            self.module.op.children(ir).filter_map(|op| op.dyn_cast::<LinkerOptionsOp>(ir));
        let lists = [
            ("ident", strings(ident.as_slice().chunks(1).collect(), self)),
            ("commandline", strings(command.as_slice().chunks(1).collect(), self)),
            ("dependent-libraries", strings(libraries.chunks(1).collect(), self)),
            ("linker.options", strings(options.map(|op| op.options(ir)).collect(), self)),
            ("module.flags", self.module_flags(has_debug_info)?),
        ];
        for (name, members) in lists.into_iter().filter(|(_, members)| !members.is_empty()) {
            let numbers = next..next + members.len();
            self.put((
                "!llvm.",
                name,
                " = ",
                tuple(numbers.clone().map(|number| ("!", number))),
                "\n",
            ));
            next = numbers.end;
            numbers
                .zip(members)
                .for_each(|(number, member)| self.put(("!", number, " = ", &member[..], "\n")));
        }
        Ok(())
    }

    fn module_flags(&mut self, has_debug_info: bool) -> Result<Vec<Vec<u8>>> {
        let ir = self.ir;
        let is_for_msvc = self
            .triple()?
            .and_then(StringAttr::as_str)
            .is_some_and(|it| it.contains("windows-msvc"));
        let (mut flags, mut keys) = (Vec::new(), HashSet::default());
        for op in self.module.op.children(ir).filter_map(|op| op.dyn_cast::<ModuleFlagsOp>(ir)) {
            for &flag in op.flags(ir) {
                let start = self.out.text.len();
                self.for_op(*op, |w| {
                    let may_repeat = flag.behavior() == ModuleFlagBehavior::Require;
                    ensure!(
                        keys.insert(flag.key().bytes()) || may_repeat,
                        "repeats the flag {}",
                        flag.key()
                    );
                    w.module_flag(flag)
                })?;
                flags.push(self.out.text.split_off(start));
            }
        }
        // Without its version, LLVM drops debug info.
        let implied =
            [("Debug Info Version", 3, true), ("CodeView", 1, has_debug_info && is_for_msvc)];
        for (key, value, is_needed) in implied {
            if is_needed && !keys.contains(key.as_bytes()) {
                flags.push(self.spell(("!{i32 2, !\"", key, "\", i32 ", value, "}")));
            }
        }
        Ok(flags)
    }

    fn module_flag(&mut self, flag: ModuleFlagAttr<'c>) -> Result {
        let value = flag.value();
        self.put(("!{i32 ", flag.behavior().bits(), ", !", flag.key(), ", "));
        if let Some(text) = value.dyn_cast::<StringAttr>() {
            self.put(("!", text));
        } else if let Some(summary) = value.dyn_cast() {
            self.profile_summary(summary);
        } else if let Some(entries) = value.dyn_cast::<ArrayAttr>() {
            let (pointer, symbols) = (self.module.code_pointer, &self.module.symbols);
            let function = |name: Option<FlatSymbolRefAttr<'c>>| {
                // A profile may outlive a function.
                let name = name.filter(|name| symbols.contains_key(&name.name()));
                (name.map(|name| (pointer, " ", name)), name.is_none().then_some("null"))
            };
            let entries = entries.into_iter().map(Attribute::cast::<CallGraphProfileEntryAttr>);
            self.put(tuple(entries.map(|it| {
                ("!{", function(it.from()), ", ", function(it.to()), ", i64 ", it.count(), "}")
            })));
        } else {
            // LLVM's own flags have 32 bits, which a number without a type should get too.
            let is_wide = value.cast::<IntegerAttr>().value().significant_bits() > 32;
            let width = if is_wide { value.cast::<IntegerAttr>().width() } else { 32 };
            let ty = IntegerType::get(self.ir.context(), width).into();
            self.put((ty, " "));
            self.constant(&Constant::of_attr(value, ty)?, ty)?;
        }
        self.put("}");
        Ok(())
    }

    fn profile_summary(&mut self, summary: ProfileSummaryAttr<'c>) {
        self.put(("!{!{!\"ProfileFormat\", !\"", keyword(summary.format()), "\"}"));
        for (key, count) in [
            ("TotalCount", Some(summary.total_count())),
            ("MaxCount", Some(summary.max_count())),
            ("MaxInternalCount", Some(summary.max_internal_count())),
            ("MaxFunctionCount", Some(summary.max_function_count())),
            ("NumCounts", Some(summary.num_counts())),
            ("NumFunctions", Some(summary.num_functions())),
            ("IsPartialProfile", summary.is_partial_profile()),
        ] {
            self.put(count.map(|count| (", !{!\"", key, "\", i64 ", count, "}")));
        }
        let ratio = summary.partial_profile_ratio().map(|ratio| Float::from(ratio.as_f64()));
        self.put(ratio.map(|ratio| (", !{!\"PartialProfileRatio\", double ", ratio, "}")));
        let rows = summary.detailed_summary().iter();
        let rows = rows.map(|it| {
            ("!{i64 ", it.cut_off(), ", i64 ", it.min_count(), ", i64 ", it.num_counts(), "}")
        });
        self.put((", !{!\"DetailedSummary\", !{", List(rows), "}}}"));
    }
}
