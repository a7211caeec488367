//! The numbered metadata nodes at the end of the file, and the named lists of them.

use super::locations::{Locations, Place, identity};
use super::writer::{Fragment, List, Mention, Piece, Writer, tuple};
use crate::llvm::*;
use dialekt::prelude::*;
use foldhash::HashMap;

/// The metadata that an attribute stands for.
#[derive(Clone, Copy)]
pub(super) struct Node<A>(pub A);

impl<'c, A: Into<Attribute<'c>>> Piece<'c> for Node<A> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let node = self.0.into();
        if node.isa::<DiNullTypeAttr>() {
            w.put("null");
        } else if let Some(text) = node.dyn_cast::<StringAttr>() {
            w.put(("!", text));
        } else if let Some(expression) = node.dyn_cast::<DiExpressionAttr>() {
            w.put(expression);
        } else {
            w.put("!");
            w.out.mentions.push(Mention { offset: w.out.text.len(), node, user: w.op });
        }
    }
}

/// `!{!1, !2}`
pub(super) fn nodes<'c, A: Into<Attribute<'c>> + Copy>(items: &[A]) -> impl Piece<'c> {
    tuple(items.iter().copied().map(Node))
}

/// Numbers nodes in the order of their first mentions. Writing a node only mentions its operands,
/// so there is no recursion, and cycles need no care.
#[derive(Default)]
pub(super) struct Numbering<'c> {
    /// Each node, and the op that led to it.
    nodes: Vec<(Attribute<'c>, Op)>,
    numbers: HashMap<Attribute<'c>, usize>,
    /// The number of the type or subprogram that has each `recId`.
    recursive: HashMap<DistinctAttr<'c>, usize>,
}

impl<'c> Numbering<'c> {
    fn number(&mut self, node: Attribute<'c>, user: Op) -> Result<usize> {
        let (key, rec_id, is_rec_self) =
            if let Some(subprogram) = node.dyn_cast::<DiSubprogramAttr>() {
                (identity(subprogram), subprogram.rec_id(), subprogram.is_rec_self())
            } else if let Some(ty) = node.dyn_cast::<DiCompositeTypeAttr>() {
                (node, ty.rec_id(), ty.is_rec_self())
            } else {
                (node, None, false)
            };
        if is_rec_self {
            let number = rec_id.and_then(|id| self.recursive.get(&id).copied());
            return number.ok_or_else(|| {
                Error::new(format_args!("uses `{node}` outside the debug info that it stands for"))
            });
        }
        Ok(*self.numbers.entry(key).or_insert_with(|| {
            if let Some(id) = rec_id {
                self.recursive.entry(id).or_insert(self.nodes.len());
            }
            self.nodes.push((node, user));
            self.nodes.len() - 1
        }))
    }

    /// Appends the text of a fragment, with the numbers filled in.
    pub fn append(&mut self, ir: &Ir<'c>, fragment: &Fragment<'c>, text: &mut Vec<u8>) -> Result {
        let mut done = 0;
        for &Mention { offset, node, user } in &fragment.mentions {
            let number = self.number(node, user).map_err(|error| user.blame(ir, error))?;
            text.extend_from_slice(&fragment.text[done..offset]);
            text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            done = offset;
        }
        text.extend_from_slice(&fragment.text[done..]);
        Ok(())
    }

    /// Appends all the nodes that have been mentioned, those that they lead to, and the named lists.
    pub fn write_nodes(mut self, w: &mut Writer<'_, 'c>, text: &mut Vec<u8>) -> Result {
        w.locations = Locations::default();
        w.put("\n");
        let mut number = 0;
        while let Some(&(node, user)) = self.nodes.get(number) {
            w.put(("!", number, " = "));
            w.for_op(user, |w| w.node(node))?;
            w.put("\n");
            self.append(w.ir, &w.out, text)?;
            w.out.text.clear();
            w.out.mentions.clear();
            number += 1;
        }
        let units = (0..number).filter(|&number| self.nodes[number].0.isa::<DiCompileUnitAttr>());
        let units: Vec<usize> = units.collect();
        w.put(
            (!units.is_empty())
                .then(|| ("!llvm.dbg.cu = ", tuple(units.iter().map(|&unit| ("!", unit))), "\n")),
        );
        w.for_op(*w.module.op, |w| w.named_metadata(number, !units.is_empty()))?;
        self.append(w.ir, &w.out, text)
    }
}

impl<'c> Writer<'_, 'c> {
    fn node(&mut self, node: Attribute<'c>) -> Result {
        // A node without a name is told from others by holding itself.
        let identified = |id: Attribute<'c>| match id.isa::<StringAttr>() {
            true => ("!{", Node(id)),
            false => ("distinct !{", Node(node)),
        };
        let description = |text: Option<StringAttr<'c>>| (text.map(|text| (", !", text)), "}");
        if let Some(caller) = node.dyn_cast() {
            self.put(Place::from_node(caller));
        } else if let Some(hints) = node.dyn_cast() {
            self.loop_node(hints)?;
        } else if node.isa::<AccessGroupAttr>() {
            self.put("distinct !{}");
        } else if let Some(domain) = node.dyn_cast::<AliasScopeDomainAttr>() {
            self.put((identified(domain.id()), description(domain.description())));
        } else if let Some(scope) = node.dyn_cast::<AliasScopeAttr>() {
            self.put((
                identified(scope.id()),
                ", ",
                Node(scope.domain()),
                description(scope.description()),
            ));
        } else if let Some(root) = node.dyn_cast::<TbaaRootAttr>() {
            self.put((identified(root.id().map_or(node, Into::into)), "}"));
        } else if let Some(ty) = node.dyn_cast::<TbaaTypeDescAttr>() {
            self.put(("!{!", ty.id()));
            ty.members()
                .iter()
                .for_each(|it| self.put((", ", Node(it.type_desc()), ", i64 ", it.offset())));
            self.put("}");
        } else if let Some(tag) = node.dyn_cast::<TbaaTagAttr>() {
            self.put((
                "!{",
                Node(tag.base_type()),
                ", ",
                Node(tag.access_type()),
                ", i64 ",
                tag.offset(),
            ));
            self.put((tag.constant().then_some(", i64 1"), "}"));
        } else {
            self.debug_node(node)?;
        }
        Ok(())
    }

    /// One hint for a loop, if it is given.
    fn hint(&mut self, name: (&str, &str), operand: Option<impl Piece<'c>>) {
        self.put(operand.map(|operand| (", !{!\"llvm.", name, "\"", operand, "}")));
    }

    fn loop_node(&mut self, hints: LoopAnnotationAttr<'c>) -> Result {
        let unit = |is_set: Option<bool>| (is_set == Some(true)).then_some("");
        let boolean = |value: Option<bool>| value.map(|value| (", i1 ", value));
        let enable = |disable: Option<bool>| boolean(disable.map(|disable| !disable));
        let count = |count: Option<IntegerAttr>| {
            count.and_then(IntegerAttr::as_i64).map(|it| (", i32 ", it))
        };
        let switch = |w: &mut Self, group, disable: Option<bool>| {
            w.hint(
                (group, if disable == Some(true) { "disable" } else { "enable" }),
                disable.and(Some("")),
            );
        };
        let followups = |w: &mut Self, group, all: &[(&str, Option<LoopAnnotationAttr<'c>>)]| {
            all.iter().for_each(|&(name, hints)| {
                w.hint((group, name), hints.map(|hints| (", ", Node(hints))))
            });
        };

        self.put(("distinct !{", Node(hints)));
        for location in [hints.start_loc(), hints.end_loc()].into_iter().flatten() {
            let place = self.locations.place(location.into())?;
            self.put(place.map(|place| (", ", place)));
        }
        self.hint(("loop.", "disable_nonforced"), unit(hints.disable_nonforced()));
        self.hint(("loop.", "mustprogress"), unit(hints.must_progress()));
        self.hint(
            ("loop.", "isvectorized"),
            hints.is_vectorized().map(|it| (", i32 ", u32::from(it))),
        );
        if let Some(it) = hints.vectorize() {
            let group = "loop.vectorize.";
            self.hint((group, "enable"), enable(it.disable()));
            self.hint((group, "predicate.enable"), boolean(it.predicate_enable()));
            self.hint((group, "scalable.enable"), boolean(it.scalable_enable()));
            self.hint((group, "width"), count(it.width()));
            followups(
                self,
                group,
                &[
                    ("followup_vectorized", it.followup_vectorized()),
                    ("followup_epilogue", it.followup_epilogue()),
                    ("followup_all", it.followup_all()),
                ],
            );
        }
        self.hint(
            ("loop.interleave.", "count"),
            count(hints.interleave().map(LoopInterleaveAttr::count)),
        );
        if let Some(it) = hints.unroll() {
            let group = "loop.unroll.";
            switch(self, group, it.disable());
            self.hint((group, "count"), count(it.count()));
            // LLVM looks only for the name of this hint, so it must be absent to be off.
            self.hint(
                (group, "runtime.disable"),
                boolean(it.runtime_disable().filter(|&is_set| is_set)),
            );
            self.hint((group, "full"), unit(it.full()));
            followups(
                self,
                group,
                &[
                    ("followup_unrolled", it.followup_unrolled()),
                    ("followup_remainder", it.followup_remainder()),
                    ("followup_all", it.followup_all()),
                ],
            );
        }
        if let Some(it) = hints.unroll_and_jam() {
            let group = "loop.unroll_and_jam.";
            switch(self, group, it.disable());
            self.hint((group, "count"), count(it.count()));
            followups(
                self,
                group,
                &[
                    ("followup_outer", it.followup_outer()),
                    ("followup_inner", it.followup_inner()),
                    ("followup_remainder_outer", it.followup_remainder_outer()),
                    ("followup_remainder_inner", it.followup_remainder_inner()),
                    ("followup_all", it.followup_all()),
                ],
            );
        }
        if let Some(it) = hints.licm() {
            self.hint(("licm.", "disable"), unit(it.disable()));
            self.hint(("loop.licm_versioning.", "disable"), unit(it.versioning_disable()));
        }
        if let Some(it) = hints.distribute() {
            let group = "loop.distribute.";
            self.hint((group, "enable"), enable(it.disable()));
            followups(
                self,
                group,
                &[
                    ("followup_coincident", it.followup_coincident()),
                    ("followup_sequential", it.followup_sequential()),
                    ("followup_fallback", it.followup_fallback()),
                    ("followup_all", it.followup_all()),
                ],
            );
        }
        if let Some(it) = hints.pipeline() {
            self.hint(("loop.pipeline.", "disable"), boolean(it.disable()));
            self.hint(("loop.pipeline.", "initiationinterval"), count(it.initiationinterval()));
        }
        self.hint(("loop.peeled.", "count"), count(hints.peeled().and_then(LoopPeeledAttr::count)));
        let partial = hints.unswitch().and_then(LoopUnswitchAttr::partial_disable);
        self.hint(("loop.unswitch.", "partial.disable"), unit(partial));
        let groups = Some(hints.parallel_accesses()).filter(|groups| !groups.is_empty());
        self.hint(
            ("loop.", "parallel_accesses"),
            groups.map(|it| (", ", List(it.iter().copied().map(Node)))),
        );
        self.put("}");
        Ok(())
    }
}
