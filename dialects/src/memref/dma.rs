//! Transfers that go on while the program does.

use super::canonicalize::*;
use super::*;

/// An element of a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The buffer.
    pub memref: Value,
    /// An index for each dimension.
    pub indices: Vec<Value>,
}

/// The operands of a [`DmaStartOp`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// The first element that is read.
    pub source: Place,
    /// The first element that is written.
    pub target: Place,
    /// How many elements are copied.
    pub count: Value,
    /// What a [`DmaWaitOp`] knows the transfer by.
    pub tag: Place,
    /// The distance from one run of elements to the next, and the length of each run.
    pub stride: Option<[Value; 2]>,
}

/// Starts to copy elements, and does not wait for that to end.
#[op(syntax, build = build_from_operands, traits(AbsorbsCasts), verify)]
pub struct DmaStartOp<'c> {
    /// The parts of a [`Transfer`], in order. The rank of each memref tells where the next starts.
    parts: Vec<Operand>,
}

impl<'c> DmaStartOp<'c> {
    /// Makes the op.
    pub fn build(builder: &mut Builder<'_, 'c>, transfer: &Transfer) -> Self {
        let Transfer { source, target, count, tag, stride } = transfer;
        let flat = |place: &Place| [&[place.memref][..], &place.indices].concat();
        let stride = stride.iter().flatten().copied().collect();
        let parts = [flat(source), flat(target), vec![*count], flat(tag), stride].concat();
        Self::build_from_operands(builder, &parts)
    }

    /// Its operands by their meaning.
    pub fn transfer(self, ir: &Ir<'c>) -> Transfer {
        self.try_transfer(ir).expect("the op is valid")
    }

    fn try_transfer(self, ir: &Ir<'c>) -> Result<Transfer> {
        let rest = &mut self.parts(ir);
        let index = |rest: &mut Values<'_, 'c>, what: &str| match rest.next() {
            Some(value) if value.ty(ir).is_index() => Ok(value),
            _ => Err(Error::new(format_args!("needs an operand of type `index` for {what}"))),
        };
        let place = |rest: &mut Values<'_, 'c>, what: &str| -> Result<Place> {
            let memref = rest.next().filter(|value| value.ty(ir).isa::<MemRefType>());
            let Some(memref) = memref else { bail!("needs a ranked memref for its {what}") };
            let what = format!("each dimension of its {what}");
            let indices = memref_type(ir, memref).shape().iter().map(|_| index(rest, &what));
            Ok(Place { memref, indices: indices.collect::<Result<_>>()? })
        };
        let (source, target) = (place(rest, "source")?, place(rest, "target")?);
        let (count, tag) = (index(rest, "the number of elements")?, place(rest, "tag")?);
        let stride = match rest.len() {
            0 => None,
            2 => Some([index(rest, "the stride")?, index(rest, "the length of a run")?]),
            more => bail!("takes 0 or 2 operands after its tag, not {more}"),
        };
        Ok(Transfer { source, target, count, tag, stride })
    }
}

impl<'c> VerifyOp<'c> for DmaStartOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        self.try_transfer(ir).map(drop)
    }
}

/// `%source[...], %target[...], %count, %tag[...], %stride, %run : type, type, type`
impl<'c> OpSyntax<'c> for DmaStartOp<'c> {
    fn parse(parser: &mut OpParser<'_, 'c>, op: &mut OpState<'c>) -> Result {
        // Each name with which of the three memrefs it is, if it is one.
        let mut names = Vec::new();
        for memref in [Some(0), Some(1), None, Some(2)] {
            if memref != Some(0) {
                parser.expect(",")?;
            }
            names.push((parser.operand()?, memref));
            if memref.is_some() {
                let indices = parser.list("[", "]", OpParser::operand)?;
                names.extend(indices.into_iter().map(|name| (name, None)));
            }
        }
        while parser.eat(",") {
            names.push((parser.operand()?, None));
        }
        parser.attributes(op)?;
        parser.expect(":")?;
        let (mark, types) = (parser.mark(), parser.types()?);
        if types.len() != 3 {
            return Err(parser.error_at(mark, "expected the types of the source, target and tag"));
        }
        let index = IndexType::get(parser.context()).into();
        for (name, memref) in names {
            op.operands.push(parser.resolve(name, memref.map_or(index, |at| types[at]))?);
        }
        Ok(())
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        let ir = printer.ir();
        let Transfer { source, target, count, tag, stride } = self.transfer(ir);
        let types = [&source, &target, &tag].map(|place| place.memref.ty(ir));
        let place = |printer: &mut OpPrinter<'_, 'c>, place: Place| {
            printer.value(place.memref).text("[").values(place.indices).text("]");
        };
        place(printer.text(" "), source);
        place(printer.text(", "), target);
        place(printer.text(", ").value(count).text(", "), tag);
        if let Some(stride) = stride {
            printer.text(", ").values(stride);
        }
        printer.attributes(self, &[]).text(" : ").types(types);
    }
}

/// Waits for the transfer that a [`DmaStartOp`] has started.
#[op(
    format = "$tag `[` $indices `]` `,` $count attr-dict `:` type($tag)",
    traits(AbsorbsCasts),
    verify
)]
pub struct DmaWaitOp<'c> {
    /// The buffer of the transfer's tag.
    tag: Operand<MemRefType<'c>>,
    /// An index for each of its dimensions.
    indices: Vec<Operand<Index>>,
    /// How many elements the transfer copies.
    count: Operand<Index>,
}

impl<'c> VerifyOp<'c> for DmaWaitOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_indices(ir, self.tag(ir), self.indices(ir))
    }
}
