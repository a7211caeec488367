//! Evaluates the ops of an initializer, as LLVM IR takes only a constant there.

use super::constants::{Constant, Operator, Patched, check_len, part_type};
use super::instructions::{check_cast, check_mask, is_cast, mnemonic};
use super::types::Sequence;
use super::writer::keyword;
use crate::llvm::*;
use dialekt::number::RoundingMode;
use dialekt::prelude::*;
use dialekt::recurse;
use foldhash::HashMap;
use std::cmp::Ordering;
use std::rc::Rc;

type Typed<'c> = (Type<'c>, Constant<'c>);

/// The constant that the ops which lead to `root` compute.
pub(super) fn fold<'c>(ir: &Ir<'c>, root: Value) -> Result<Constant<'c>> {
    let (mut uses, mut order) = (HashMap::<Value, usize>::default(), Vec::new());
    let mut pending = vec![(root, false)];
    while let Some((value, has_operands)) = pending.pop() {
        let Some(op) = value.defining_op(ir) else {
            bail!("needs a constant, not a block's argument")
        };
        if has_operands {
            order.push((value, op));
        } else if *uses.entry(value).and_modify(|count| *count += 1).or_insert(1) == 1 {
            pending.push((value, true));
            pending.extend(op.operands(ir).map(|operand| (operand, false)));
        }
    }

    let mut known = HashMap::<Value, Constant>::default();
    for (value, op) in order {
        // The last user gets the constant itself, so a chain of insertions copies nothing.
        let take = |operand: Value| {
            let left = uses.get_mut(&operand)?;
            *left -= 1;
            let constant =
                if *left == 0 { known.remove(&operand) } else { known.get(&operand).cloned() };
            Some((operand.ty(ir), constant?))
        };
        let constant = match op.operands(ir).map(take).collect() {
            Some(operands) => evaluate(ir, op, operands),
            None => Err(Error::new("depends on its own result")),
        };
        known.insert(value, constant.map_err(|error| op.blame(ir, error))?);
    }
    Ok(known.remove(&root).expect("the root is evaluated last"))
}

fn evaluate<'c>(ir: &Ir<'c>, op: Op, mut operands: Vec<Typed<'c>>) -> Result<Constant<'c>> {
    if let Some(constant) = Constant::of_op(ir, op) {
        return constant;
    }
    let (opcode, ty) = (mnemonic(ir, op)?, op.result(ir, 0).ty(ir));
    let is_scalable = |ty| Sequence::of(ty).is_some_and(|vector| vector.is_scalable);
    let on_scalable = operands.first().is_some_and(|&(ty, _)| is_scalable(ty));
    let int32 =
        |value: i32| (I32::build(ir.context()), Constant::Int(ApInt::from_i64(32, value.into())));
    if is_cast(opcode) {
        check_cast(opcode, operands[0].0, ty)?;
    }
    match opcode {
        "insertvalue" => {
            let ((_, part), (_, whole)) = (operands.remove(1), operands.remove(0));
            insert(whole, ty, op.cast::<InsertValueOp>(ir).position(ir), part)
        }
        "extractvalue" => {
            let position = op.cast::<ExtractValueOp>(ir).position(ir);
            let step = |(ty, whole): Typed<'c>, &index: &i64| {
                whole.part(ty, index as u64).map(|part| (part_type(ty, index as u64), part))
            };
            position.iter().try_fold(operands.remove(0), step).map(|(_, part)| part)
        }
        "getelementptr" => {
            let gep = op.cast::<GepOp>(ir);
            let mut given = operands.into_iter();
            let base = given.next();
            let indices = gep.indices(ir).filter_map(|index| match index {
                GepIndex::Constant(index) => Some(int32(index)),
                GepIndex::Value(_) => given.next(),
            });
            let operator = Operator::Gep(gep.flags(ir), gep.elem_type(ir));
            Ok(Constant::expression(operator, base.into_iter().chain(indices).collect()))
        }
        "shufflevector" if on_scalable => {
            let mask = ty.cast::<VectorType>().clone_with_element_type(I32::build(ir.context()))?;
            operands.push((mask.into(), Constant::Zero));
            Ok(Constant::expression(Operator::Plain(opcode), operands))
        }
        "shufflevector" => {
            let (input, mask) = (operands[0].0, op.cast::<ShuffleVectorOp>(ir).mask(ir));
            let len = check_mask(input, mask)?;
            from_lanes(mask.len() as u64, |lane| match u64::try_from(mask[lane as usize]) {
                Ok(index) => operands[(index / len) as usize].1.part(input, index % len),
                Err(_) => Ok(Constant::Poison),
            })
        }
        "insertelement" | "extractelement" => {
            let (vector, position) = (operands[0].0, integer(&operands[operands.len() - 1]));
            let Some(position) = position.filter(|_| !on_scalable) else {
                return Ok(Constant::expression(Operator::Plain(opcode), operands));
            };
            let len = Sequence::of(vector).map_or(0, |vector| vector.len);
            let (_, whole) = operands.remove(0);
            match position.to_u64().filter(|&lane| lane < len) {
                Some(lane) if opcode == "extractelement" => whole.part(vector, lane),
                Some(lane) => insert(whole, vector, &[lane as i64], operands.remove(0).1),
                None => Ok(Constant::Poison),
            }
        }
        _ => match operands.first().and_then(|&(ty, _)| Sequence::of_vector(ty)) {
            Some(vector) if !on_scalable && opcode != "bitcast" && ty.isa::<VectorType>() => {
                from_lanes(vector.len, |lane| {
                    let lane_of = |(ty, whole): &Typed<'c>| match Sequence::of_vector(*ty) {
                        Some(own) => {
                            ensure!(own.len == vector.len, "needs vectors of one length");
                            whole.part(*ty, lane).map(|part| (own.element, part))
                        }
                        None => Ok((*ty, whole.clone())),
                    };
                    let lanes = operands.iter().map(lane_of).collect::<Result<_>>()?;
                    evaluate_scalar(ir, op, opcode, lanes, ty.element_type_or_self())
                })
            }
            _ => evaluate_scalar(ir, op, opcode, operands, ty),
        },
    }
}

fn from_lanes<'c>(len: u64, lane: impl Fn(u64) -> Result<Constant<'c>>) -> Result<Constant<'c>> {
    check_len(len)?;
    let parts = (0..len).map(|index| Ok((index, lane(index)?))).collect::<Result<_>>()?;
    Ok(Constant::Patched(Rc::new(Patched { base: Constant::Poison, parts })))
}

fn insert<'c>(
    whole: Constant<'c>,
    ty: Type<'c>,
    position: &[i64],
    part: Constant<'c>,
) -> Result<Constant<'c>> {
    let Some((&index, inner)) = position.split_first() else { return Ok(part) };
    let mut shared = match whole {
        Constant::Patched(patched) => patched,
        base => Rc::new(Patched { base, parts: HashMap::default() }),
    };
    let (patched, index) = (Rc::make_mut(&mut shared), index as u64);
    let old = patched.parts.remove(&index).map_or_else(|| patched.base.part(ty, index), Ok)?;
    patched.parts.insert(index, recurse(|| insert(old, part_type(ty, index), inner, part))?);
    Ok(Constant::Patched(shared))
}

/// An undefined number may be any, and is taken to be zero.
fn integer((ty, constant): &Typed<'_>) -> Option<ApInt> {
    match constant {
        Constant::Int(integer) => Some(integer.clone()),
        Constant::Zero | Constant::Undef => {
            Some(ApInt::zero(ty.dyn_cast::<IntegerType>()?.width()))
        }
        _ => None,
    }
}

fn float((ty, constant): &Typed<'_>) -> Option<Float> {
    match constant {
        Constant::Float(float) => Some(*float),
        Constant::Zero | Constant::Undef => {
            Float::zero(ty.dyn_cast::<FloatType>()?.format(), false)
        }
        _ => None,
    }
}

/// The flags of an op only make more results poison, so they can be left out.
fn evaluate_scalar<'c>(
    ir: &Ir<'c>,
    op: Op,
    opcode: &'c str,
    mut operands: Vec<Typed<'c>>,
    ty: Type<'c>,
) -> Result<Constant<'c>> {
    let is_poison = |(_, operand): &Typed| matches!(operand, Constant::Poison);

    let known = match (opcode, &operands[..]) {
        _ if opcode.starts_with("intr.") => None,
        ("call" | "invoke" | "call_intrinsic" | "inline_asm", _) => None,
        ("freeze", [(_, Constant::Undef | Constant::Poison)]) => Some(Constant::Zero),
        ("freeze", [(_, Constant::Patched(_) | Constant::Listed(_))]) => None,
        ("freeze", _) => Some(operands.remove(0).1),
        ("select", [condition, ..]) if !is_poison(condition) => {
            integer(condition).map(|holds| operands.remove(1 + usize::from(holds.is_zero())).1)
        }
        _ if operands.iter().any(is_poison) => Some(Constant::Poison),
        (_, [(from, same)]) if is_cast(opcode) && *from == ty => Some(same.clone()),
        ("fneg", [value]) => float(value).and_then(Float::checked_neg).map(Constant::Float),
        (_, [value]) => convert(opcode, value, ty),
        ("icmp" | "fcmp", [lhs, rhs]) => {
            compare(ir, op, lhs, rhs).map(|holds| Constant::Int(ApInt::from_bool(holds)))
        }
        (_, [lhs, rhs]) => on_integers(opcode, lhs, rhs).or_else(|| on_floats(opcode, lhs, rhs)),
        _ => None,
    };
    match (known, opcode) {
        (Some(constant), _) => Ok(constant),
        (_, "add" | "sub" | "xor") => Ok(Constant::expression(Operator::Plain(opcode), operands)),
        (_, "trunc" | "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast") => {
            Ok(Constant::expression(Operator::Cast(opcode), operands))
        }
        _ => bail!("cannot be folded to a constant, and LLVM IR has no constant expression for it"),
    }
}

fn on_integers<'c>(opcode: &str, lhs: &Typed<'c>, rhs: &Typed<'c>) -> Option<Constant<'c>> {
    let (lhs, rhs) = (&integer(lhs)?, &integer(rhs)?);
    let result = match opcode {
        "add" => Some(lhs + rhs),
        "sub" => Some(lhs - rhs),
        "mul" => Some(lhs * rhs),
        "and" => Some(lhs & rhs),
        "or" => Some(lhs | rhs),
        "xor" => Some(lhs ^ rhs),
        "udiv" => lhs.udiv(rhs),
        "sdiv" => lhs.sdiv(rhs),
        "urem" => lhs.urem(rhs),
        "srem" => lhs.srem(rhs),
        "shl" => lhs.checked_shl(rhs),
        "lshr" => lhs.checked_lshr(rhs),
        "ashr" => lhs.checked_ashr(rhs),
        _ => return None,
    };
    Some(result.map_or(Constant::Poison, Constant::Int))
}

fn on_floats<'c>(opcode: &str, lhs: &Typed<'c>, rhs: &Typed<'c>) -> Option<Constant<'c>> {
    let operation = match opcode {
        "fadd" => Float::checked_add,
        "fsub" => Float::checked_sub,
        "fmul" => Float::checked_mul,
        "fdiv" => Float::checked_div,
        "frem" => Float::checked_rem,
        _ => return None,
    };
    operation(float(lhs)?, float(rhs)?).map(Constant::Float)
}

fn compare<'c>(ir: &Ir<'c>, op: Op, lhs: &Typed<'c>, rhs: &Typed<'c>) -> Option<bool> {
    let (predicate, order) = match op.dyn_cast::<ICmpOp>(ir) {
        Some(icmp) => {
            let predicate = keyword(icmp.predicate(ir));
            let order =
                if predicate.starts_with('s') { ApInt::signed_cmp } else { ApInt::unsigned_cmp };
            (predicate, Some(order(&integer(lhs)?, &integer(rhs)?)))
        }
        None => (keyword(op.cast::<FCmpOp>(ir).predicate(ir)), float(lhs)?.compare(float(rhs)?)),
    };
    let Some(order) = order else { return Some(predicate.starts_with('u') || predicate == "true") };
    let holds: fn(Ordering) -> bool = match &predicate[predicate.len() - 2..] {
        "eq" => Ordering::is_eq,
        "ne" => Ordering::is_ne,
        "lt" => Ordering::is_lt,
        "le" => Ordering::is_le,
        "gt" => Ordering::is_gt,
        "ge" => Ordering::is_ge,
        _ => return Some(matches!(predicate, "ord" | "true")),
    };
    Some(holds(order))
}

fn convert<'c>(opcode: &str, value: &Typed<'c>, ty: Type<'c>) -> Option<Constant<'c>> {
    let (width, format) = (ty.int_or_float_width()?, ty.dyn_cast().map(FloatType::format));
    let or_poison = |integer: Option<ApInt>| integer.map_or(Constant::Poison, Constant::Int);
    Some(match opcode {
        "trunc" => Constant::Int(integer(value)?.trunc(width)),
        "zext" => Constant::Int(integer(value)?.zext(width)),
        "sext" => Constant::Int(integer(value)?.sext(width)),
        "fptosi" => or_poison(float(value)?.to_signed(width)),
        "fptoui" => or_poison(float(value)?.to_unsigned(width)),
        "sitofp" => Constant::Float(Float::from_signed(format?, &integer(value)?)?),
        "uitofp" => Constant::Float(Float::from_unsigned(format?, &integer(value)?)?),
        "fpext" | "fptrunc" => {
            Constant::Float(float(value)?.convert(format?, RoundingMode::NearestTiesToEven)?.0)
        }
        "ptrtoint" if matches!(value.1, Constant::Zero) => Constant::Zero,
        "bitcast" => {
            let bits = integer(value).or_else(|| float(value).map(Float::to_int_bits))?;
            match format {
                Some(format) => Constant::Float(Float::from_int_bits(format, &bits)),
                None => Constant::Int(bits),
            }
        }
        _ => return None,
    })
}
