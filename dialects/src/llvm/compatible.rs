//! Which types LLVM IR can express.

use super::{ArrayType, FuncType, Llvm, PointerType, StructType, TargetExtType};
use dialekt::context::Dialect;
use dialekt::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::{PoisonError, RwLock};

/// The final answers for types with parts, by address. Printing asks at each level of a type.
#[derive(Default)]
struct Answers(RwLock<HashMap<usize, bool>>);

/// Whether LLVM IR can express the type and all that is inside it. Besides this dialect's types it
/// has signless integers, the usual floats of 16 bits or more, and vectors of one dimension.
pub fn is_compatible(ty: Type<'_>) -> bool {
    if let Some(answer) = answer_for_leaf(ty) {
        return answer;
    }
    let answers = &ty.context().state::<Answers>().0;
    let known = answers.read().unwrap_or_else(PoisonError::into_inner).get(&address(ty)).copied();
    known
        .unwrap_or_else(|| search(ty, &mut answers.write().unwrap_or_else(PoisonError::into_inner)))
}

/// Whether LLVM IR has this kind of type, whatever is inside it.
pub(super) fn is_compatible_outside(ty: Type<'_>) -> bool {
    answer_for_leaf(ty).unwrap_or(true)
}

fn address(ty: Type<'_>) -> usize {
    ty.erase().address()
}

/// The answer, unless it depends on the type's parts.
fn answer_for_leaf(ty: Type<'_>) -> Option<bool> {
    use FloatFormat::{BF16, F16, F32, F64, F80, F128};
    if ty.isa::<PointerType>() {
        Some(true)
    } else if let Some(integer) = ty.dyn_cast::<IntegerType>() {
        Some(integer.is_signless())
    } else if let Some(float) = ty.dyn_cast::<FloatType>() {
        Some(matches!(float.format(), BF16 | F16 | F32 | F64 | F80 | F128))
    } else if let Some(vector) = ty.dyn_cast::<VectorType>() {
        (vector.shape().len() != 1).then_some(false)
    } else {
        let has_parts = ty.isa::<ArrayType>()
            || ty.isa::<StructType>()
            || ty.isa::<FuncType>()
            || ty.isa::<TargetExtType>();
        (!has_parts).then(|| ty.descriptor().dialect_name() == Llvm::NAME)
    }
}

/// Looks for a part that is not compatible, without recursion and through cycles.
fn search(root: Type<'_>, answers: &mut HashMap<usize, bool>) -> bool {
    let (mut pending, mut path, mut seen) = (vec![(root, 0)], Vec::new(), HashSet::new());
    let mut is_final = true;
    while let Some((ty, depth)) = pending.pop() {
        path.truncate(depth);
        match answer_for_leaf(ty).or_else(|| answers.get(&address(ty)).copied()) {
            Some(false) => {
                answers.extend(path.into_iter().map(|outer| (outer, false)));
                return false;
            }
            None if seen.insert(address(ty)) => {
                is_final &= !ty.dyn_cast().is_some_and(StructType::awaits_body);
                path.push(address(ty));
                Entity::from(ty).for_each_child(|part| {
                    pending.extend(part.type_as().map(|part: Type| (part, depth + 1)));
                });
            }
            _ => {}
        }
    }
    if is_final {
        answers.extend(seen.into_iter().map(|part| (part, true)));
    }
    true
}
