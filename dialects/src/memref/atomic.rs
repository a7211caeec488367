//! Reading, changing and writing an element in one step.

use super::canonicalize::*;
use super::*;

/// What an atomic op can work on.
pub type AtomicElement = AnyOf<(SignlessInteger, AnyFloat)>;

/// What an [`AtomicRMWOp`] makes of the old element and its value.
#[attr_def(integer = i64)]
pub enum AtomicRMWKind {
    /// The sum of floats.
    #[case(keyword = "addf")]
    AddF = 0,
    /// The sum of integers.
    #[case(keyword = "addi")]
    AddI = 1,
    /// The bits that both have.
    #[case(keyword = "andi")]
    AndI = 2,
    /// The new value.
    Assign = 3,
    /// The greater float, or NaN if either is.
    #[case(keyword = "maximumf")]
    MaximumF = 4,
    /// The greater float, where a number beats a NaN.
    #[case(keyword = "maxnumf")]
    MaxNumF = 5,
    /// The greater signed integer.
    #[case(keyword = "maxs")]
    MaxS = 6,
    /// The greater unsigned integer.
    #[case(keyword = "maxu")]
    MaxU = 7,
    /// The lesser float, or NaN if either is.
    #[case(keyword = "minimumf")]
    MinimumF = 8,
    /// The lesser float, where a number beats a NaN.
    #[case(keyword = "minnumf")]
    MinNumF = 9,
    /// The lesser signed integer.
    #[case(keyword = "mins")]
    MinS = 10,
    /// The lesser unsigned integer.
    #[case(keyword = "minu")]
    MinU = 11,
    /// The product of floats.
    #[case(keyword = "mulf")]
    MulF = 12,
    /// The product of integers.
    #[case(keyword = "muli")]
    MulI = 13,
    /// The bits that either has.
    #[case(keyword = "ori")]
    OrI = 14,
    /// The bits that only one has.
    #[case(keyword = "xori")]
    XOrI = 15,
}

impl AtomicRMWKind {
    /// Whether it can combine elements of this type.
    pub fn accepts(self, element: Type<'_>) -> bool {
        use AtomicRMWKind::*;
        match self {
            Assign => AtomicElement::matches(element),
            AddF | MulF | MaximumF | MaxNumF | MinimumF | MinNumF => element.is_float(),
            _ => SignlessInteger::matches(element),
        }
    }
}

/// Combines an element with a value, atomically.
#[op(
    mnemonic = "atomic_rmw",
    format = "$kind $value `,` $memref `[` $indices `]` attr-dict
        `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
    traits(AbsorbsCasts),
    verify
)]
pub struct AtomicRMWOp<'c> {
    /// How they are combined.
    kind: AtomicRMWKind,
    /// The value.
    #[field(element_of = memref)]
    value: Operand<AtomicElement>,
    /// The buffer.
    #[field(reads, writes)]
    memref: Operand<MemRefOf<AtomicElement>>,
    /// An index for each dimension.
    indices: Vec<Operand<Index>>,
    /// The element as it was before.
    #[field(same_as = value)]
    result: Output,
}

impl<'c> VerifyOp<'c> for AtomicRMWOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (kind, ty) = (self.kind(ir), self.value(ir).ty(ir));
        ensure!(kind.accepts(ty), "cannot combine elements of type `{ty}` with `{kind}`");
        verify_indices(ir, self.memref(ir), self.indices(ir))
    }
}

/// Replaces an element by what a region makes of it, atomically.
#[op(
    mnemonic = "generic_atomic_rmw",
    format = "$memref `[` $indices `]` `:` type($memref) $body attr-dict",
    traits(ImplicitTerminator<AtomicYieldOp<'c>>, AbsorbsCasts),
    verify
)]
pub struct GenericAtomicRMWOp<'c> {
    /// The buffer.
    #[field(reads, writes)]
    memref: Operand<MemRefOf<AtomicElement>>,
    /// An index for each dimension.
    indices: Vec<Operand<Index>>,
    /// The element as it was before.
    #[field(element_of = memref)]
    result: Output,
    /// Gets the element and yields the new one. It may run several times, so it has no effects.
    #[field(blocks = 1, arguments = |op, ir| vec![op.result(ir).ty(ir)])]
    body: Region,
}

impl<'c> GenericAtomicRMWOp<'c> {
    /// Makes the op with its region. The closure gets the element and returns the new one.
    pub fn with_body(
        builder: &mut Builder<'_, 'c>,
        memref: Value,
        indices: &[Value],
        update: impl FnOnce(&mut Builder<'_, 'c>, Value) -> Value,
    ) -> Self {
        Self::build(builder, memref, indices).build_body(builder, |builder, old| {
            let new = update(builder, old[0]);
            AtomicYieldOp::build(builder, new);
        })
    }
}

impl<'c> VerifyOp<'c> for GenericAtomicRMWOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ty = self.result(ir).ty(ir);
        let takes_element = self.body(ir).arguments(ir).types().eq([ty]);
        ensure!(takes_element, "expects a region with one argument, of type `{ty}`");
        verify_indices(ir, self.memref(ir), self.indices(ir))
    }

    fn verify_regions(self, ir: &Ir<'c>) -> Result {
        // An unregistered op may have no effects.
        let has_effects = |op: &Op| op.name(ir).is_registered() && !op.is_effect_free(ir);
        self.body(ir).ops(ir).find(has_effects).map_or(Ok(()), |op| {
            let error = Error::new("must hold only ops without effects");
            Err(error.note(op.location(ir), "this one may have some"))
        })
    }
}

/// Ends the region of a [`GenericAtomicRMWOp`].
#[op(
    format = "$value attr-dict `:` type($value)",
    traits(Pure, ReturnLike, HasParent<GenericAtomicRMWOp<'c>>),
    verify
)]
pub struct AtomicYieldOp<'c> {
    /// The new element.
    value: Operand,
}

impl<'c> VerifyOp<'c> for AtomicYieldOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let parent = self.enclosing::<GenericAtomicRMWOp>(ir).expect("the parent has been checked");
        let (ty, element) = (self.value(ir).ty(ir), parent.result(ir).ty(ir));
        ensure!(ty == element, "yields `{ty}`, but the elements have the type `{element}`");
        Ok(())
    }
}
