//! LLVM's attributes of parameters, functions, calls and globals. Each is written after a space.

use super::attachments::check_ignorable;
use super::writer::{Alignment, Escaped, Piece, Writer, keyword, quoted};
use crate::llvm::*;
use dialekt::prelude::*;

/// The attributes of parameters that are a bare word.
#[rustfmt::skip]
const PARAMETER_KEYWORDS: &[&str] = &[
    "allocalign", "allocptr", "dead_on_return", "dead_on_unwind", "immarg", "inreg", "nest", "noalias",
    "noext", "nofree", "nonnull", "noundef", "readnone", "readonly", "returned", "signext", "swiftasync",
    "swifterror", "swiftself", "writable", "writeonly", "zeroext",
];

/// The attributes of functions that are a bare word. Any name that LLVM does not know is a string.
#[rustfmt::skip]
const FUNCTION_KEYWORDS: &[&str] = &[
    "alwaysinline", "builtin", "cold", "convergent", "coro_elide_safe", "coro_only_destroy_when_complete",
    "disable_sanitizer_instrumentation", "fn_ret_thunk_extern", "hot", "hybrid_patchable", "inlinehint",
    "jumptable", "minsize", "mustprogress", "naked", "nobuiltin", "nocallback", "nocf_check",
    "nocreateundeforpoison", "nodivergencesource", "noduplicate", "nofree", "noimplicitfloat", "noinline",
    "nomerge", "nonlazybind", "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds",
    "nosanitize_coverage", "nosync", "nounwind", "null_pointer_is_valid", "optdebug", "optforfuzzing",
    "optnone", "optsize", "presplitcoroutine", "readnone", "readonly", "returns_twice", "safestack",
    "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
    "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread",
    "sanitize_type", "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening", "ssp",
    "sspreq", "sspstrong", "strictfp", "uwtable", "willreturn", "writeonly",
];

/// The flags of functions and calls, each with LLVM's attribute.
const FLAGS: [(&str, &str); 15] = [
    ("convergent", "convergent"),
    ("no_unwind", "nounwind"),
    ("will_return", "willreturn"),
    ("no_inline", "noinline"),
    ("always_inline", "alwaysinline"),
    ("inline_hint", "inlinehint"),
    ("optimize_none", "optnone"),
    ("arm_streaming", "\"aarch64_pstate_sm_enabled\""),
    ("arm_locally_streaming", "\"aarch64_pstate_sm_body\""),
    ("arm_streaming_compatible", "\"aarch64_pstate_sm_compatible\""),
    ("arm_new_za", "\"aarch64_new_za\""),
    ("arm_in_za", "\"aarch64_in_za\""),
    ("arm_out_za", "\"aarch64_out_za\""),
    ("arm_inout_za", "\"aarch64_inout_za\""),
    ("arm_preserves_za", "\"aarch64_preserves_za\""),
];

/// What may be done to the memory of arguments, inaccessible memory, `errno`, other memory and the
/// two kinds of the target. That is also the order in which LLVM packs them into a number.
struct MemoryEffects([ModRef; 6]);

impl<'c> Piece<'c> for MemoryEffects {
    fn write(self, w: &mut Writer<'_, 'c>) {
        let other = self.0[3];
        w.put((" memory(", keyword(other)));
        let kinds = ["argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"];
        for (kind, effect) in kinds.into_iter().zip(self.0).filter(|&(_, effect)| effect != other) {
            w.put((", ", kind, ": ", keyword(effect)));
        }
        w.put(")");
    }
}

impl<'c> Writer<'_, 'c> {
    /// Writes the dictionary with this index, if there is one.
    pub fn parameter_attributes(&mut self, all: Option<ArrayAttr<'c>>, index: usize) -> Result {
        let Some(&entries) = all.and_then(|all| all.values().get(index)) else { return Ok(()) };
        let Some(entries) = entries.dyn_cast::<DictionaryAttr>() else {
            bail!("needs a dictionary of attributes for operand #{index}, not `{entries}`");
        };
        entries.into_iter().try_for_each(|entry| self.parameter_attribute(entry))
    }

    fn parameter_attribute(
        &mut self,
        NamedAttribute { name, value }: NamedAttribute<'c>,
    ) -> Result {
        let full = name.as_str().unwrap_or_default();
        // Inline assembly leaves the prefix out.
        let Some(key) = full.strip_prefix("llvm.").or((full == "elementtype").then_some(full))
        else {
            return check_ignorable(name);
        };
        let number = || value.dyn_cast::<IntegerAttr>()?.value().to_u64();
        match key {
            "nocapture" => self.put(" captures(none)"),
            "align" if let Some(bytes) = number() => self.put(Alignment(" align ", Some(bytes))),
            "alignstack" | "dereferenceable" | "dereferenceable_or_null" | "nofpclass"
                if let Some(number) = number() =>
            {
                self.put((number != 0).then_some((" ", key, "(", number, ")")));
            }
            "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype"
                if let Some(ty) = value.dyn_cast().map(TypeAttr::value) =>
            {
                self.put((" ", key, "(", ty, ")"));
            }
            "range" if let Some(range) = value.dyn_cast::<ConstantRangeAttr>() => {
                let (lower, upper) = (range.lower().value(), range.upper().value());
                // Equal ends other than zero stand for all values.
                if lower != upper || lower.is_zero() {
                    self.put((" range(", range.lower().ty(), " "));
                    lower.write_signed(&mut self.out.text);
                    self.put(", ");
                    upper.write_signed(&mut self.out.text);
                    self.put(")");
                }
            }
            _ if value.isa::<UnitAttr>() && PARAMETER_KEYWORDS.contains(&key) => {
                self.put((" ", key))
            }
            _ => check_ignorable(name)?,
        }
        Ok(())
    }

    /// What both functions and calls can have.
    pub fn shared_attributes(&mut self, effects: Option<MemoryEffectsAttr<'c>>) {
        for flag in self.op.inherent_attrs(self.ir).filter(|entry| entry.value.isa::<UnitAttr>()) {
            let found = FLAGS.iter().find(|(name, _)| name.as_bytes() == flag.name.bytes());
            self.put(found.map(|&(_, attribute)| (" ", attribute)));
        }
        self.put(effects.map(|it| {
            MemoryEffects([
                it.arg_mem(),
                it.inaccessible_mem(),
                it.errno_mem(),
                it.other(),
                it.target_mem0(),
                it.target_mem1(),
            ])
        }));
    }

    pub fn function_attributes(&mut self, function: FuncOp<'c>) -> Result {
        let (ir, target) = (self.ir, self.module.target);
        self.shared_attributes(function.memory_effects(ir));
        let table = function.uwtable_kind(ir).filter(|&kind| kind != UnwindTableKind::None);
        self.put(table.map(|kind| (" uwtable(", keyword(kind), ")")));
        if let Some(range) = function.vscale_range(ir) {
            self.put((
                " vscale_range(",
                &range.min_range().value(),
                ",",
                &range.max_range().value(),
                ")",
            ));
        }
        let frame_pointer = function.frame_pointer(ir);
        self.put(frame_pointer.map(|kind| (" \"frame-pointer\"=\"", keyword(kind), "\"")));
        for (key, value) in [
            ("target-cpu", function.target_cpu(ir).or(target.map(TargetAttr::chip))),
            ("tune-cpu", function.tune_cpu(ir)),
            ("prefer-vector-width", function.prefer_vector_width(ir)),
            ("reciprocal-estimates", function.reciprocal_estimates(ir)),
            ("denormal-fp-math", function.denormal_fp_math(ir)),
            ("denormal-fp-math-f32", function.denormal_fp_math_f32(ir)),
            ("fp-contract", function.fp_contract(ir)),
            ("instrument-function-entry", function.instrument_function_entry(ir)),
            ("instrument-function-exit", function.instrument_function_exit(ir)),
        ] {
            self.put(value.map(|value| (" \"", key, "\"=", value)));
        }
        for (key, value) in [
            ("no-infs-fp-math", function.no_infs_fp_math(ir)),
            ("no-nans-fp-math", function.no_nans_fp_math(ir)),
            ("no-signed-zeros-fp-math", function.no_signed_zeros_fp_math(ir)),
        ] {
            self.put(value.map(|value| (" \"", key, "\"=\"", value, "\"")));
        }
        if let Some(features) =
            function.target_features(ir).or(target.and_then(TargetAttr::features))
        {
            let names: Vec<_> = features.features().iter().map(|name| name.bytes()).collect();
            self.put((" \"target-features\"=\"", Escaped(&names.join(&b',')), "\""));
        }
        self.passthrough(function.passthrough(ir))
    }

    /// Attributes that are given as a name, or as an array of a name and a value.
    pub fn passthrough(&mut self, attributes: Option<ArrayAttr<'c>>) -> Result {
        for attribute in attributes.into_iter().flatten() {
            let text = |attr: Attribute<'c>| attr.dyn_cast().map(StringAttr::bytes);
            let pair = || match attribute.dyn_cast().map(ArrayAttr::values)? {
                &[name, value] => text(name).zip(text(value)),
                _ => None,
            };
            let Some((name, value)) = text(attribute).map(|name| (name, &[][..])).or_else(pair)
            else {
                bail!(
                    "needs a string or an array of two as an attribute for LLVM, not `{attribute}`"
                );
            };
            if self.named_attribute(name, value).is_none() {
                bail!("has the attribute `{attribute}`, whose value does not suit its name");
            }
        }
        Ok(())
    }

    /// An attribute with a number takes it in the form in which LLVM stores it.
    fn named_attribute(&mut self, name: &[u8], value: &[u8]) -> Option<()> {
        let key = str::from_utf8(name).unwrap_or_default();
        let number = || str::from_utf8(value).ok()?.parse::<u64>().ok();
        let halves = || number().map(|number| ((number >> 32) as u32, number as u32));
        match key {
            "uwtable" if !value.is_empty() => {
                let kind = UnwindTableKind::from_bits(number()?)?;
                self.put(
                    (kind != UnwindTableKind::None).then(|| (" uwtable(", keyword(kind), ")")),
                );
            }
            "alignstack" => {
                self.put((" alignstack(", number().filter(|it| it.is_power_of_two())?, ")"))
            }
            "vscale_range" => self.put((" vscale_range(", halves()?.0, ",", halves()?.1, ")")),
            "allocsize" => {
                let (size, count) = halves()?;
                self.put((" allocsize(", size, (count != u32::MAX).then_some((",", count)), ")"));
            }
            "allockind" => {
                let bits = number().filter(|bits| (1..64).contains(bits))?;
                let all = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];
                let kinds: Vec<_> =
                    (0..all.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| all[bit]).collect();
                self.put((" allockind(\"", kinds.join(",").as_str(), "\")"));
            }
            "memory" => {
                let bits = number().filter(|&bits| bits < 1 << 12)?;
                let effect =
                    |kind| ModRef::from_bits(bits >> (2 * kind) & 3).expect("two bits make a case");
                self.put(MemoryEffects(std::array::from_fn(effect)));
            }
            _ if FUNCTION_KEYWORDS.contains(&key) => {
                self.put(value.is_empty().then_some((" ", key))?)
            }
            _ => self.put((" ", quoted(name), (!value.is_empty()).then(|| ("=", quoted(value))))),
        }
        Some(())
    }
}
