//! The metadata that follows an instruction or the header of a function.

use super::metadata::{Node, nodes};
use super::writer::{Piece, Writer, quoted, tuple};
use crate::llvm::*;
use dialekt::prelude::*;

/// The dialects whose attributes say something about the LLVM IR of the ops that have them. Other
/// attributes are for passes alone.
const TARGET_DIALECTS: [&str; 6] = ["llvm", "nvvm", "rocdl", "xevm", "omp", "acc"];

/// Directions for the lowering to the dialect, which have done their work.
const CONSUMED: [&str; 2] = ["llvm.emit_c_interface", "llvm.workgroup_attribution"];

/// Refuses an attribute that has no spelling, unless it has no meaning for LLVM either.
pub(super) fn check_ignorable(name: StringAttr<'_>) -> Result {
    let text = name.as_str().unwrap_or_default();
    let is_for_target =
        text.split_once('.').is_some_and(|(dialect, _)| TARGET_DIALECTS.contains(&dialect));
    ensure!(
        !is_for_target || CONSUMED.contains(&text),
        "has the attribute {name}, which cannot be exported"
    );
    Ok(())
}

impl<'c> Piece<'c> for DereferenceableAttr<'c> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put((
            ", !dereferenceable",
            self.may_be_null().then_some("_or_null"),
            " !{i64 ",
            self.bytes(),
            "}",
        ));
    }
}

impl<'c> Piece<'c> for MmraTagAttr<'c> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        w.put(tuple([self.prefix(), self.suffix()].map(|part| ("!", quoted(part.as_bytes())))));
    }
}

impl<'c> Writer<'_, 'c> {
    /// Checks that the current op has no discardable attributes for LLVM but those that are `exported`.
    pub fn check_discardable(&self, exported: &[&str]) -> Result {
        let names = self.op.discardable_attrs(self.ir).iter().map(|entry| entry.name);
        names
            .filter(|name| name.as_str().is_none_or(|name| !exported.contains(&name)))
            .try_for_each(check_ignorable)
    }

    /// The relaxations of the memory model, which any instruction may have.
    pub fn relaxations(&mut self) -> Result {
        if self.op.discardable_attrs(self.ir).is_empty() {
            return Ok(());
        }
        if let Some(value) = self.op.attr::<Attribute>(self.ir, "llvm.mmra") {
            let tags = value.dyn_cast::<MmraTagAttr>().map(|tag| vec![tag]);
            let listed =
                || value.dyn_cast::<ArrayAttr>()?.into_iter().map(Attribute::dyn_cast).collect();
            match tags.or_else(listed).as_deref() {
                Some([]) => {}
                Some(&[tag]) => self.put((", !mmra ", tag)),
                Some(tags) => self.put((", !mmra ", tuple(tags.iter().copied()))),
                None => bail!("needs tags as `llvm.mmra`, not `{value}`"),
            }
        }
        self.check_discardable(&["llvm.mmra"])
    }

    pub fn aliasing(&mut self) -> Result {
        let (ir, op) = (self.ir, self.op);
        let (groups, scopes, excluded, tbaa) = if let Some(it) = op.dyn_cast::<Aliasing>(ir) {
            (it.access_groups(ir), it.alias_scopes(ir), it.noalias_scopes(ir), it.tbaa(ir))
        } else if let Some(it) = op.dyn_cast::<CallOp>(ir) {
            (it.access_groups(ir), it.alias_scopes(ir), it.noalias_scopes(ir), it.tbaa(ir))
        } else {
            return Ok(());
        };
        match tbaa.unwrap_or_default() {
            [] => {}
            &[tag] => self.put((", !tbaa ", Node(tag))),
            _ => bail!("has several tags in `tbaa`, but LLVM IR takes one"),
        }
        for (kind, scopes) in [(", !alias.scope ", scopes), (", !noalias ", excluded)] {
            self.put(
                scopes.filter(|scopes| !scopes.is_empty()).map(|scopes| (kind, nodes(scopes))),
            );
        }
        match groups.unwrap_or_default() {
            [] => {}
            &[group] => self.put((", !llvm.access.group ", Node(group))),
            groups => self.put((", !llvm.access.group ", nodes(groups))),
        }
        Ok(())
    }

    pub fn access_hints(&mut self, is_nontemporal: bool, is_in_invariant_group: bool) {
        self.put(is_nontemporal.then_some(", !nontemporal !{i32 1}"));
        self.put(is_in_invariant_group.then_some(", !invariant.group !{}"));
    }

    pub fn branch_weights(&mut self, weights: Option<&[i32]>) {
        if let Some(weights @ [_, ..]) = weights {
            self.put(", !prof !{!\"branch_weights\"");
            weights.iter().for_each(|&weight| self.put((", i32 ", weight)));
            self.put("}");
        }
    }

    pub fn loop_annotation(&mut self) {
        let (ir, op) = (self.ir, self.op);
        let conditional = || op.dyn_cast::<CondBrOp>(ir)?.loop_annotation(ir);
        let hints =
            op.dyn_cast::<BrOp>(ir).map_or_else(conditional, |branch| branch.loop_annotation(ir));
        self.put(hints.map(|hints| (", !llvm.loop ", Node(hints))));
    }

    pub fn function_metadata(&mut self, function: FuncOp<'c>) -> Result {
        let ir = self.ir;
        if let Some(count) = function.function_entry_count(ir) {
            ensure!(
                !function.is_external(ir),
                "has no body, so it cannot have a `function_entry_count`"
            );
            self.put((" !prof !{!\"function_entry_count\", i64 ", count, "}"));
        }
        if let Some(hint) = function.vec_type_hint(ir) {
            self.put((
                " !vec_type_hint !{",
                hint.hint().value(),
                " undef, i32 ",
                u32::from(hint.is_signed()),
                "}",
            ));
        }
        let sub_group_size = function.intel_reqd_sub_group_size(ir).map(|size| [size]);
        for (kind, sizes) in [
            (" !work_group_size_hint ", function.work_group_size_hint(ir)),
            (" !reqd_work_group_size ", function.reqd_work_group_size(ir)),
            (" !intel_reqd_sub_group_size ", sub_group_size.as_ref().map(|size| &size[..])),
        ] {
            self.put(sizes.map(|sizes| (kind, tuple(sizes.iter().map(|&size| ("i32 ", size))))));
        }
        Ok(())
    }
}
