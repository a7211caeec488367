//! Globals, the stack, aggregates, vectors and atomics.

use crate::{compile_with, trace};
use dialekt_dialects::native::Jit;

/// The first bytes of the global `@g`.
fn bytes_of(global: &str, count: usize) -> Vec<u8> {
    let text = format!(
        "{global}
         llvm.func @address() -> !llvm.ptr {{
           %g = llvm.mlir.addressof @g : !llvm.ptr
           llvm.return %g : !llvm.ptr
         }}"
    );
    let compiled = compile_with(&Jit::new(), &text);
    let address = compiled.function::<fn() -> *const u8>("address").unwrap();
    unsafe { std::slice::from_raw_parts(address.call(), count) }.into()
}

#[test]
fn globals_are_laid_out_as_in_c() {
    for (global, bytes) in [
        (r#"("a\00b")"#, &[97, 0, 98][..]),
        (
            "(sparse<[[1, 0], [0, 1]], [5, 6]> : tensor<2x2xi8>) : !llvm.array<2 x array<2 x i8>>",
            &[0, 6, 5, 0],
        ),
        ("(dense<9> : tensor<2x2xi8>) : !llvm.array<2 x array<2 x i8>>", &[9; 4]),
        (
            "(dense<258> : tensor<2048x2048xi16>) : !llvm.array<2048 x array<2048 x i16>>",
            &[2, 1, 2, 1],
        ),
        ("(-2 : i8) : i24", &[0xFE, 0xFF, 0xFF]),
        ("(1.0 : f64) : f16", &[0, 0x3C]),
        (
            "(dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>) : !llvm.array<2 x array<2 x i8>>",
            &[1, 2, 3, 4],
        ),
        ("(dense<7> : tensor<2xi24>) : !llvm.array<2 x i24>", &[7, 0, 0, 0, 7, 0, 0, 0]),
        ("(dense<[1, 2, 3]> : vector<3xi3>) : vector<3xi3>", &[0b11_010_001, 0]),
        (
            "(dense<(1, 2)> : tensor<2xcomplex<i8>>) : !llvm.array<2 x struct<(i8, i8)>>",
            &[1, 2, 1, 2],
        ),
        ("([1 : i8, 2 : i64]) : !llvm.struct<(i8, i64)>", &[1, 0, 0, 0, 0, 0, 0, 0, 2]),
        ("([1 : i8, 2 : i64]) : !llvm.struct<packed (i8, i64)>", &[1, 2, 0]),
    ] {
        let global = format!("llvm.mlir.global internal @g{global}");
        assert_eq!(bytes_of(&global, bytes.len()), bytes, "{global}");
    }
}

#[test]
fn a_later_insertion_replaces_an_earlier_one() {
    let global = "
        !rows = !llvm.array<2 x array<2 x i64>>
        llvm.mlir.global internal @g() : !rows {
          %all = llvm.mlir.constant(dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>) : !rows
          %self = llvm.mlir.addressof @g : !llvm.ptr
          %address = llvm.ptrtoint %self : !llvm.ptr to i64
          %zeros = llvm.mlir.zero : !llvm.array<2 x i64>
          %null = llvm.mlir.zero : !llvm.ptr
          %end = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !rows
          %size = llvm.ptrtoint %end : !llvm.ptr to i64
          %0 = llvm.insertvalue %address, %all[1, 0] : !rows
          %1 = llvm.insertvalue %zeros, %0[1] : !rows
          %2 = llvm.insertvalue %size, %1[1, 1] : !rows
          llvm.return %2 : !rows
        }";
    assert_eq!(bytes_of(global, 32), [1u64, 2, 0, 32].map(u64::to_le_bytes).concat());
}

/// Records 30, 20, 30 and 0, through addresses that the linker fills in.
pub const ADDRESSES: &str = "
    llvm.mlir.global internal constant @numbers(dense<[10, 20, 30]> : tensor<3xi64>) : !llvm.array<3 x i64>
    llvm.mlir.global extern_weak @nowhere() : i64
    llvm.mlir.alias external @second : i64 {
      %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
      %second = llvm.getelementptr %numbers[1] : (!llvm.ptr) -> !llvm.ptr, i64
      llvm.return %second : !llvm.ptr
    }
    llvm.mlir.global external constant @table() : !llvm.array<2 x ptr> {
      %second = llvm.mlir.addressof @second : !llvm.ptr
      %third = llvm.getelementptr %second[1] : (!llvm.ptr) -> !llvm.ptr, i64
      %record = llvm.mlir.addressof @record : !llvm.ptr
      %0 = llvm.mlir.undef : !llvm.array<2 x ptr>
      %1 = llvm.insertvalue %third, %0[0] : !llvm.array<2 x ptr>
      %2 = llvm.insertvalue %record, %1[1] : !llvm.array<2 x ptr>
      llvm.return %2 : !llvm.array<2 x ptr>
    }
    llvm.mlir.global internal constant @relative() : i32 {
      %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
      %third = llvm.getelementptr %numbers[2] : (!llvm.ptr) -> !llvm.ptr, i64
      %self = llvm.mlir.addressof @relative : !llvm.ptr
      %to = llvm.ptrtoint %third : !llvm.ptr to i64
      %from = llvm.ptrtoint %self : !llvm.ptr to i64
      %distance = llvm.sub %to, %from : i64
      %short = llvm.trunc %distance : i64 to i32
      llvm.return %short : i32
    }
    llvm.func @record_at(%address: !llvm.ptr) {
      %number = llvm.load %address : !llvm.ptr -> i64
      llvm.call @record(%number) : (i64) -> ()
      llvm.return
    }
    llvm.func @main() {
      %table = llvm.mlir.addressof @table : !llvm.ptr
      %entries = llvm.load %table : !llvm.ptr -> !llvm.array<2 x ptr>
      %third = llvm.extractvalue %entries[0] : !llvm.array<2 x ptr>
      llvm.call @record_at(%third) : (!llvm.ptr) -> ()
      %second = llvm.mlir.addressof @second : !llvm.ptr
      llvm.call @record_at(%second) : (!llvm.ptr) -> ()
      %relative = llvm.mlir.addressof @relative : !llvm.ptr
      %zero = llvm.mlir.zero : i64
      %found = llvm.call_intrinsic \"llvm.load.relative.i64\"(%relative, %zero) : (!llvm.ptr, i64) -> !llvm.ptr
      llvm.call @record_at(%found) : (!llvm.ptr) -> ()
      %record = llvm.extractvalue %entries[1] : !llvm.array<2 x ptr>
      %nowhere = llvm.mlir.addressof @nowhere : !llvm.ptr
      %null = llvm.ptrtoint %nowhere : !llvm.ptr to i64
      llvm.call %record(%null) : !llvm.ptr, (i64) -> ()
      llvm.return
    }";

#[test]
fn initializers_hold_addresses() {
    assert_eq!(trace(ADDRESSES), [30, 20, 30, 0]);
}

#[test]
fn each_run_of_an_alloca_gives_new_memory_until_the_stack_is_restored() {
    // The loop links its allocas, and also makes one that would add up to 100 GB.
    let text = "
        llvm.func @main() {
          %null = llvm.mlir.zero : !llvm.ptr
          %zero = llvm.mlir.zero : i64
          %one = llvm.mlir.constant(1 : i64) : i64
          %size = llvm.mlir.constant(1000000 : i64) : i64
          %limit = llvm.mlir.constant(100000 : i64) : i64
          %aligned = llvm.alloca %one x i8 {alignment = 256 : i64} : (i64) -> !llvm.ptr
          llvm.br ^link(%zero, %null : i64, !llvm.ptr)
        ^link(%i: i64, %previous: !llvm.ptr):
          %node = llvm.alloca %one x !llvm.ptr {alignment = 256 : i64} : (i64) -> !llvm.ptr
          llvm.store %previous, %node : !llvm.ptr, !llvm.ptr
          %saved = llvm.intr.stacksave : !llvm.ptr
          %large = llvm.alloca %size x i8 : (i64) -> !llvm.ptr
          %last = llvm.getelementptr %large[999992] : (!llvm.ptr) -> !llvm.ptr, i8
          llvm.store %i, %last : i64, !llvm.ptr
          llvm.intr.stackrestore %saved : !llvm.ptr
          %next = llvm.add %i, %one : i64
          %goes_on = llvm.icmp \"ult\" %next, %limit : i64
          llvm.cond_br %goes_on, ^link(%next, %node : i64, !llvm.ptr), ^count(%one, %node : i64, !llvm.ptr)
        ^count(%count: i64, %at: !llvm.ptr):
          %before = llvm.load %at : !llvm.ptr -> !llvm.ptr
          %more = llvm.add %count, %one : i64
          %is_first = llvm.icmp \"eq\" %before, %null : !llvm.ptr
          llvm.cond_br %is_first, ^done, ^count(%more, %before : i64, !llvm.ptr)
        ^done:
          llvm.call @record(%count) : (i64) -> ()
          %a = llvm.ptrtoint %aligned : !llvm.ptr to i8
          %b = llvm.ptrtoint %node : !llvm.ptr to i8
          %both = llvm.or %a, %b : i8
          %misalignment = llvm.zext %both : i8 to i64
          llvm.call @record(%misalignment) : (i64) -> ()
          llvm.return
        }";
    assert_eq!(trace(text), [100_000, 0]);
}

#[test]
fn a_copy_through_values_touches_only_its_own_bytes() {
    for (ty, size) in [
        ("i24", 3),
        ("i56", 7),
        ("i120", 15),
        ("bf16", 2),
        ("vector<16xi1>", 2),
        ("vector<8xi13>", 13),
        ("vector<3xi24>", 9),
        ("vector<2xi72>", 18),
        ("vector<5xf32>", 20),
        ("!llvm.struct<packed (i8, array<3 x i16>, vector<2xi8>, ptr, f64)>", 25),
    ] {
        let text = format!(
            "llvm.func @same(%value: {ty}) -> {ty} {{ llvm.return %value : {ty} }}
             llvm.func @copy(%to: !llvm.ptr, %from: !llvm.ptr) {{
               %value = llvm.load %from : !llvm.ptr -> {ty}
               %same = llvm.call @same(%value) : ({ty}) -> {ty}
               llvm.store %same, %to : {ty}, !llvm.ptr
               llvm.return
             }}"
        );
        let compiled = compile_with(&Jit::new(), &text);
        let (from, mut to): ([u8; 32], _) =
            (std::array::from_fn(|it| (it * 37 + 201) as u8), [0; 32]);
        let copy = compiled.function::<fn(*mut u8, *const u8)>("copy").unwrap();
        unsafe { copy.call(to.as_mut_ptr(), from.as_ptr()) };
        assert_eq!(to[..], [&from[..size], &[0; 32][size..]].concat(), "{ty}");
    }
}

#[test]
fn vectors_work_lane_by_lane() {
    let text = "
        !v = vector<4xi16>
        llvm.func @show(%v: !v) {
          %bits = llvm.bitcast %v : !v to i64
          llvm.call @record(%bits) : (i64) -> ()
          llvm.return
        }
        llvm.func @work(%a: !v, %lane: i32) {
          %b = llvm.mlir.constant(dense<[4, 3, 2, 1]> : !v) : !v
          %product = llvm.mul %a, %b : !v
          llvm.call @show(%product) : (!v) -> ()
          %is_less = llvm.icmp \"slt\" %a, %b : !v
          %least = llvm.select %is_less, %a, %b : vector<4xi1>, !v
          llvm.call @show(%least) : (!v) -> ()
          %shuffled = llvm.shufflevector %a, %product [3, 4, 0, 5] : !v
          llvm.call @show(%shuffled) : (!v) -> ()
          %element = llvm.extractelement %a[%lane : i32] : !v
          %inserted = llvm.insertelement %element, %b[%lane : i32] : !v
          llvm.call @show(%inserted) : (!v) -> ()
          %mask = llvm.bitcast %is_less : vector<4xi1> to i4
          %wide_mask = llvm.zext %mask : i4 to i64
          llvm.call @record(%wide_mask) : (i64) -> ()
          %wide = llvm.sext %product : !v to vector<4xi64>
          %sum = \"llvm.intr.vector.reduce.add\"(%wide) : (vector<4xi64>) -> i64
          llvm.call @record(%sum) : (i64) -> ()
          llvm.return
        }
        llvm.func @main() {
          %a = llvm.mlir.constant(dense<[1, 2, 3, 4]> : !v) : !v
          %two = llvm.mlir.constant(2 : i32) : i32
          llvm.call @work(%a, %two) : (!v, i32) -> ()
          llvm.return
        }";
    let lanes = |lanes: [i64; 4]| lanes.iter().rev().fold(0, |bits, lane| bits << 16 | lane);
    let vectors = [[4, 6, 6, 4], [1, 2, 2, 1], [4, 4, 1, 6], [4, 3, 3, 1]].map(lanes);
    assert_eq!(trace(text), [&vectors[..], &[0b0011, 20]].concat());
}

#[test]
fn atomic_updates_give_the_old_value_and_store_the_new() {
    type Update = fn(u8, u8) -> u8;
    let updates: [(_, Update); 15] = [
        ("xchg", |_, b| b),
        ("add", u8::wrapping_add),
        ("sub", u8::wrapping_sub),
        ("_and", |a, b| a & b),
        ("nand", |a, b| !(a & b)),
        ("_or", |a, b| a | b),
        ("_xor", |a, b| a ^ b),
        ("max", |a, b| (a as i8).max(b as i8) as u8),
        ("min", |a, b| (a as i8).min(b as i8) as u8),
        ("umax", u8::max),
        ("umin", u8::min),
        ("uinc_wrap", |a, b| if a >= b { 0 } else { a + 1 }),
        ("udec_wrap", |a, b| if a == 0 || a > b { b } else { a - 1 }),
        ("usub_cond", |a, b| a.checked_sub(b).unwrap_or(a)),
        ("usub_sat", u8::saturating_sub),
    ];
    let function = |name: &str, body: String| {
        format!(
            "llvm.func @{name}(%p: !llvm.ptr, %b: i8) -> i8 {{\n{body}\nllvm.return %old : i8 }}\n"
        )
    };
    let update = |name| {
        function(name, format!("%old = llvm.atomicrmw {name} %p, %b acq_rel : !llvm.ptr, i8"))
    };
    let exchange = "%three = llvm.mlir.constant(3 : i8) : i8
                    %pair = llvm.cmpxchg %p, %three, %b acq_rel monotonic : !llvm.ptr, i8
                    %old = llvm.extractvalue %pair[0] : !llvm.struct<(i8, i1)>";
    let text =
        updates.map(|(name, _)| update(name)).concat() + &function("exchange", exchange.into());
    let compiled = compile_with(&Jit::new(), &text);
    let exchange: (_, Update) = ("exchange", |a, b| if a == 3 { b } else { a });
    for (name, expected) in updates.into_iter().chain([exchange]) {
        let function = compiled.function::<fn(*mut u8, u8) -> u8>(name).unwrap();
        for (a, b) in [0, 3, 128, 255].into_iter().flat_map(|a| [(a, 0), (a, 3), (a, 200)]) {
            let mut cell = a;
            let old = unsafe { function.call(&raw mut cell, b) };
            assert_eq!((old, cell), (a, expected(a, b)), "{name} of {a} and {b}");
        }
    }
}

#[test]
fn a_computed_goto_reaches_the_block_whose_address_was_taken() {
    let text = "
        llvm.mlir.global internal @label() : !llvm.ptr {
          %label = llvm.blockaddress <function = @main, tag = <id = 1>> : !llvm.ptr
          llvm.return %label : !llvm.ptr
        }
        llvm.func @main() {
          %seven = llvm.mlir.constant(7 : i64) : i64
          %global = llvm.mlir.addressof @label : !llvm.ptr
          %label = llvm.load %global : !llvm.ptr -> !llvm.ptr
          llvm.br ^jump(%label : !llvm.ptr)
        ^jump(%to: !llvm.ptr):
          llvm.indirectbr %to : !llvm.ptr, [^end, ^show(%seven : i64)]
        ^show(%number: i64):
          llvm.blocktag <id = 1>
          llvm.call @record(%number) : (i64) -> ()
          %end = llvm.blockaddress <function = @main, tag = <id = 0>> : !llvm.ptr
          llvm.br ^jump(%end : !llvm.ptr)
        ^end:
          llvm.blocktag <id = 0>
          llvm.return
        }";
    assert_eq!(trace(text), [7]);
}
