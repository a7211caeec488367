//! The contents of dense and sparse attributes.

use crate::Attribute;
use crate::builtin::scalar::{Scalar, read_float};
use crate::builtin::*;
use crate::number::ApInt;
use crate::text::{Printer, hex};

/// Large constants go to the sink in pieces of this size.
pub(super) const CHUNK: usize = 64 << 10;

/// More elements than this are written in hexadecimal.
const MAX_LISTED: usize = 100;

impl<'c> Printer<'_, 'c> {
    #[inline]
    fn scalar(&mut self, scalar: Scalar, bytes: &[u8]) {
        match scalar {
            Scalar::Float(format) => _ = self.float(read_float(format, bytes)),
            Scalar::Integer(1, _) => _ = self.print(bytes[0] & 1 != 0),
            Scalar::Integer(width, Signedness::Unsigned) => {
                ApInt::from_le_bytes(width, bytes).write_unsigned(&mut self.out);
            }
            Scalar::Integer(width, _) => {
                ApInt::from_le_bytes(width, bytes).write_signed(&mut self.out)
            }
        }
    }

    /// Whether the options leave out these dense numbers or strings.
    pub(super) fn elides(&self, dense: Attribute<'c>) -> bool {
        let Some(limit) = self.options.elide_elements_if_larger else { return false };
        let (ty, is_splat) = match dense.dyn_cast::<DenseElementsAttr>() {
            Some(numbers) => (numbers.ty(), numbers.is_splat()),
            None => {
                let strings = dense.cast::<DenseStringElementsAttr>();
                (strings.ty(), strings.is_splat())
            }
        };
        !is_splat && ty.num_elements().is_none_or(|count| count > limit)
    }

    /// Writes the elements of an array with commas between them.
    pub(crate) fn array_elements(&mut self, array: DenseArrayAttr<'c>) -> &mut Self {
        if self.is_collecting() {
            return self;
        }
        let scalar = array.scalar();
        self.comma_separated(array.element_bytes(), |printer, bytes| printer.scalar(scalar, bytes))
    }

    /// Writes what goes between the angle brackets of dense numbers or strings.
    pub(super) fn dense_contents(&mut self, dense: Attribute<'c>) -> &mut Self {
        if self.is_collecting() {
            return self;
        }
        if let Some(strings) = dense.dyn_cast::<DenseStringElementsAttr>() {
            let shape = if strings.is_splat() { &[] } else { strings.ty().shape() };
            return self.nested_lists(shape, strings.stored().iter(), |p, text| _ = p.string(text));
        }
        let numbers = dense.cast::<DenseElementsAttr>();
        if numbers.is_splat() {
            self.numbers(numbers, &[], [numbers.data()])
        } else if numbers.len() <= MAX_LISTED {
            self.numbers(numbers, numbers.ty().shape(), numbers.element_bytes())
        } else if numbers.layout().is_bit() {
            let packed = numbers.data().chunks(8).map(crate::builtin::scalar::pack_bits);
            self.hex_string(&[], &packed.collect::<Vec<u8>>())
        } else {
            self.hex_string(&[], numbers.data())
        }
    }

    pub(super) fn sparse_contents(&mut self, sparse: SparseElementsAttr<'c>) -> &mut Self {
        let (indices, count) = (sparse.indices(), sparse.num_values());
        if count == 0 || self.is_collecting() {
            return self;
        }
        if indices.is_empty() {
            self.text("[").comma_separated(0..count, |printer, _| _ = printer.text("[]")).text("]");
        } else if indices.is_splat() && count == 1 {
            // A lone index stands for one row, so more rows are spelt out.
            self.numbers(indices, &[], [indices.data()]);
        } else {
            self.numbers(indices, indices.ty().shape(), indices.element_bytes());
        }
        self.text(", ").dense_contents(sparse.values())
    }

    fn numbers(
        &mut self,
        dense: DenseElementsAttr<'c>,
        shape: &[i64],
        elements: impl IntoIterator<Item = &'c [u8]>,
    ) -> &mut Self {
        let layout = dense.layout();
        self.nested_lists(shape, elements.into_iter(), |printer, bytes| {
            if !layout.is_complex {
                return printer.scalar(layout.scalar, bytes);
            }
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            printer.text("(").scalar(layout.scalar, real);
            printer.text(",").scalar(layout.scalar, imaginary);
            printer.text(")");
        })
    }

    /// Writes elements in row-major order, with a pair of brackets for each row at each level.
    fn nested_lists<T>(
        &mut self,
        shape: &[i64],
        elements: impl Iterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        let (mut place, mut closed) = (vec![0; shape.len()], shape.len());
        self.comma_separated(elements, |printer, element| {
            printer.out.resize(printer.out.len() + closed, b'[');
            print(printer, element);
            let wraps = |(index, size): (&mut i64, &i64)| {
                *index = (*index + 1) % size;
                (*index == 0).then_some(())
            };
            closed = place.iter_mut().zip(shape).rev().map_while(wraps).count();
            printer.out.resize(printer.out.len() + closed, b']');
        })
    }

    /// Writes `"0x..."`, of the bytes of `head` and then of `data`.
    pub(super) fn hex_string(&mut self, head: &[u8], data: &[u8]) -> &mut Self {
        self.text("\"0x");
        hex::encode(head, &mut self.out);
        for chunk in data.chunks(CHUNK) {
            if self.is_run_abandoned() {
                break;
            }
            hex::encode(chunk, &mut self.out);
            self.flush(CHUNK);
        }
        self.text("\"")
    }
}
