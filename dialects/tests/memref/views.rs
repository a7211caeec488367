//! Random chains of views, run on a model of what a memref is. Each type must be true of its
//! memref, and canonicalization must keep every element where it was.

use dialekt::pass::Canonicalize;
use dialekt::prelude::*;
use dialekt_dialects::arith::{ConstantOp, constant_i64};
use dialekt_dialects::func::{FuncOp, ReturnOp};
use dialekt_dialects::memref::*;
use std::collections::HashMap;

/// A memref at run time. An index is one of rank 0, with the number as its offset.
#[derive(Clone, Debug, Default)]
struct Descriptor {
    offset: i64,
    /// The size and stride of each dimension.
    dims: Vec<(i64, i64)>,
}

impl Descriptor {
    fn number(offset: i64) -> Self {
        Self { offset, dims: Vec::new() }
    }

    /// A layout without gaps, whose last stride is `stride`.
    fn dense(sizes: &[i64], stride: i64) -> Vec<(i64, i64)> {
        let dim = |at: usize| (sizes[at], stride * sizes[at + 1..].iter().product::<i64>());
        (0..sizes.len()).map(dim).collect()
    }

    fn sizes(&self) -> Vec<i64> {
        self.dims.iter().map(|dim| dim.0).collect()
    }

    /// The place of each element, in order.
    fn places(&self) -> Vec<i64> {
        self.dims.iter().fold(vec![self.offset], |places, &(size, stride)| {
            places.iter().flat_map(|place| (0..size).map(move |at| place + at * stride)).collect()
        })
    }

    fn assert_has_type(&self, ty: MemRefType<'_>) {
        let layout = StridedLayout::of(ty).unwrap();
        let is = |claim: i64, fact: i64| claim == DYNAMIC || claim == fact;
        let claims = ty.shape().iter().zip(&layout.strides);
        let holds = claims
            .zip(&self.dims)
            .all(|((&size, &stride), dim)| is(size, dim.0) && (dim.0 == 1 || is(stride, dim.1)));
        assert!(holds && is(layout.offset, self.offset), "{ty} is not true of {self:?}");
    }
}

type Model = HashMap<Value, Descriptor>;

fn group_lengths(groups: ArrayAttr<'_>) -> impl Iterator<Item = usize> {
    groups.into_iter().map(|group| group.cast::<ArrayAttr>().values().len())
}

fn step(ir: &Ir<'_>, model: &mut Model, op: Op) {
    let known = |list: Vec<MixedIndex>| -> Vec<i64> {
        let number = |it: MixedIndex| {
            it.as_static().unwrap_or_else(|| model[&it.as_dynamic().unwrap()].offset)
        };
        list.into_iter().map(number).collect()
    };
    let result = op.result(ir, 0);
    let source = op.operands(ir).next().map(|source| model[&source].clone()).unwrap_or_default();
    let (mut offset, mut rest) = (source.offset, source.dims.iter().copied());
    let dims = if let Some(number) = constant_i64(ir, result) {
        model.insert(result, Descriptor::number(number));
        return;
    } else if let Some(op) = op.dyn_cast::<DimOp>(ir) {
        let size = source.dims[model[&op.index(ir)].offset as usize].0;
        model.insert(result, Descriptor::number(size));
        return;
    } else if let Some(op) = op.dyn_cast::<Allocation>(ir) {
        offset = 0;
        Descriptor::dense(&known(op.sizes(ir)), 1)
    } else if let Some(op) = op.dyn_cast::<SubViewOp>(ir) {
        let [offsets, sizes, strides] = [op.offsets(ir), op.sizes(ir), op.strides(ir)].map(known);
        offset += offsets.iter().zip(rest).map(|(count, dim)| count * dim.1).sum::<i64>();
        let dim = |at: usize| (sizes[at], strides[at] * source.dims[at].1);
        op.kept_dimensions(ir).into_iter().map(dim).collect()
    } else if let Some(op) = op.dyn_cast::<ReinterpretCastOp>(ir) {
        offset = known(op.offsets(ir))[0];
        known(op.sizes(ir)).into_iter().zip(known(op.strides(ir))).collect()
    } else if let Some(op) = op.dyn_cast::<TransposeOp>(ir) {
        let order = op.permutation(ir).evaluate(&Vec::from_iter(0..rest.len() as i64), &[]);
        order.unwrap().into_iter().map(|at| source.dims[at as usize]).collect()
    } else if let Some(op) = op.dyn_cast::<ExpandShapeOp>(ir) {
        let mut sizes = known(op.output_shape(ir)).into_iter();
        let split = |(length, dim): (usize, (i64, i64))| {
            Descriptor::dense(&sizes.by_ref().take(length).collect::<Vec<_>>(), dim.1)
        };
        group_lengths(op.reassociation(ir)).zip(rest).flat_map(split).collect()
    } else if let Some(op) = op.dyn_cast::<CollapseShapeOp>(ir) {
        let join = |a: (i64, i64), b: (i64, i64)| (a.0 * b.0, if b.0 == 1 { a.1 } else { b.1 });
        let lengths = group_lengths(op.reassociation(ir));
        lengths.map(|length| rest.by_ref().take(length).reduce(join).unwrap()).collect()
    } else {
        assert!(op.isa::<CastOp>(ir));
        rest.collect()
    };
    let view = Descriptor { offset, dims };
    view.assert_has_type(result.ty(ir).cast());
    model.insert(result, view);
}

struct Generator {
    state: u64,
    /// The function's arguments, which are 0, 1, 2 and so on.
    arguments: Vec<Value>,
    model: Model,
}

impl Generator {
    fn below(&mut self, limit: i64) -> i64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as i64 % limit
    }

    /// The number as it is, as a constant, or as a value that the compiler does not know.
    fn index(&mut self, b: &mut Builder<'_, '_>, number: i64) -> MixedIndex {
        match (self.below(4), self.arguments.get(number as usize)) {
            (0, Some(&argument)) => argument.into(),
            (1, _) => {
                let constant = ConstantOp::index(b, number).result(b);
                self.model.insert(constant, Descriptor::number(number));
                constant.into()
            }
            _ => number.into(),
        }
    }

    fn list(&mut self, b: &mut Builder<'_, '_>, numbers: &[i64]) -> Vec<MixedIndex> {
        numbers.iter().map(|&number| self.index(b, number)).collect()
    }

    fn view(&mut self, b: &mut Builder<'_, '_>, source: Value) -> Option<Op> {
        let (known, ty) = (self.model[&source].clone(), source.ty(b).cast::<MemRefType>());
        let (sizes, rank) = (known.sizes(), known.dims.len());
        Some(match self.below(7) {
            0 | 1 => {
                let mut lists = [vec![], vec![], vec![]];
                for &size in &sizes {
                    let (offset, stride) =
                        (self.below(size) * self.below(2), 1 + self.below(3) / 2);
                    let most = (size - offset + stride - 1) / stride;
                    let length = most - self.below(most) * self.below(2);
                    lists.iter_mut().zip([offset, length, stride]).for_each(|(to, it)| to.push(it));
                }
                let [offsets, sizes, strides] = lists.map(|list| self.list(b, &list));
                let is_dropped = |&dim: &usize| sizes[dim] == 1.into() && self.below(2) == 0;
                let dropped: Vec<usize> = (0..rank).filter(is_dropped).collect();
                *SubViewOp::without_dimensions(b, source, &offsets, &sizes, &strides, &dropped)
                    .unwrap()
            }
            2 => {
                let mut order = Vec::from_iter(0..rank as u32);
                (0..rank).for_each(|at| order.swap(at, self.below(rank as i64) as usize));
                *TransposeOp::of(b, source, &order).unwrap()
            }
            3 => {
                let split = |(&size, &claim): (&i64, &i64)| {
                    let inner = Some(1 + self.below(3)).filter(|inner| size % inner == 0);
                    let mut list =
                        inner.map_or(vec![size.into()], |it| vec![(size / it).into(), it.into()]);
                    if claim == DYNAMIC {
                        list[0] =
                            (*self.arguments.get((size / inner.unwrap_or(1)) as usize)?).into();
                    }
                    Some(list)
                };
                let splits: Vec<Vec<MixedIndex>> =
                    sizes.iter().zip(ty.shape()).map(split).collect::<Option<_>>()?;
                *ExpandShapeOp::of(b, source, &splits.iter().map(Vec::as_slice).collect::<Vec<_>>())
                    .unwrap()
            }
            4 => {
                // Joining dimensions with gaps between them is undefined.
                let follows =
                    |at: usize| known.dims[at].1 == known.dims[at + 1].0 * known.dims[at + 1].1;
                let dims = Vec::from_iter(0..rank);
                let groups = dims.chunk_by(|&at, _| follows(at) && self.below(3) > 0);
                *CollapseShapeOp::of(b, source, &groups.map(<[_]>::len).collect::<Vec<_>>())
                    .unwrap()
            }
            5 => {
                let strides: Vec<i64> = known.dims.iter().map(|dim| dim.1).collect();
                let (sizes, strides) = (self.list(b, &sizes), self.list(b, &strides));
                let offset = self.index(b, known.offset);
                *ReinterpretCastOp::of(b, source, offset, &sizes, &strides).unwrap()
            }
            _ => {
                let mut blur = |fact: i64| if self.below(2) == 0 { DYNAMIC } else { fact };
                let shape: Vec<i64> = sizes.iter().map(|&size| blur(size)).collect();
                let strides = StridedLayout::of(ty)?.strides.into_iter().map(&mut blur).collect();
                let layout = StridedLayout { offset: blur(known.offset), strides };
                *CastOp::build(b, source, layout.apply(&shape, ty).unwrap())
            }
        })
    }
}

/// The sizes and places of the operands of the ops that have no results.
fn run(ir: &Ir<'_>, body: Region) -> Vec<(Vec<i64>, Vec<i64>)> {
    let mut model: Model = body.arguments(ir).zip((0..).map(Descriptor::number)).collect();
    let mut seen = Vec::new();
    for op in body.ops(ir) {
        match op.results(ir).is_empty() {
            true => {
                seen.extend(op.operands(ir).map(|it| (model[&it].sizes(), model[&it].places())))
            }
            false => step(ir, &mut model, op),
        }
    }
    seen
}

/// `SEEDS=n` tries more chains.
#[test]
fn canonicalization_keeps_the_elements_of_random_views() -> Result {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    let mut removed = 0;
    for state in 0..std::env::var("SEEDS").map_or(400, |count| count.parse().unwrap()) {
        let mut ir = Ir::new(&ctx);
        let b = &mut ir.builder(InsertPoint::Detached);
        let function =
            FuncOp::named(b, "f", &[Index::build(&ctx); 8], &[]).build_body(b, |b, arguments| {
                let model = arguments.iter().copied().zip((0..).map(Descriptor::number)).collect();
                let mut generator = Generator { state, arguments: arguments.to_vec(), model };
                let sizes: Vec<i64> =
                    (0..=generator.below(3)).map(|_| 1 + generator.below(6)).collect();
                let sizes = generator.list(b, &sizes);
                let mut last = *AllocOp::sized(b, &sizes, F32::build(&ctx)).unwrap();
                step(b, &mut generator.model, last);
                for _ in 0..5 {
                    last = generator.view(b, last.result(b, 0)).unwrap_or(last);
                    step(b, &mut generator.model, last);
                }
                let (mut observer, view) =
                    (OpState::new(OpName::get(&ctx, "t.see")), last.result(b, 0));
                observer.operands.push(view);
                observer.operands.extend(MixedIndex::split(&sizes_of(b, view).unwrap()).1);
                b.insert(&observer);
                ReturnOp::build(b, &[]);
            });
        let (body, text) = (function.body(&ir), function.display(&ir).to_string());
        ir.verify(function)?;
        let views = |ir: &Ir<'_>| body.ops(ir).filter(|op| op.isa::<AnyViewLike>(ir)).count();
        let (before, views_before) = (run(&ir, body), views(&ir));
        Canonicalize { test_convergence: true, ..Canonicalize::default() }
            .run(&mut ir, *function)?;
        ir.verify(function).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(run(&ir, body), before, "{text}\n{}", function.display(&ir));
        removed += views_before.saturating_sub(views(&ir));
    }
    assert!(removed > 100, "the chains must give the folds something to do");
    Ok(())
}
