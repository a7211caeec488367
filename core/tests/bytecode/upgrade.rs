//! Files that outlive changes to their dialect.

use super::*;

mod first {
    use dialekt::prelude::*;

    #[op]
    pub struct WaitOp<'c> {
        seconds: i64,
    }

    #[op]
    pub struct IdleOp<'c> {
        reason: &'c str,
    }

    dialect! { pub Timer("timer") { ops: [WaitOp, IdleOp], version: 1 } }
}

mod second {
    use dialekt::prelude::*;

    #[op]
    pub struct WaitOp<'c> {
        label: Option<&'c str>,
        millis: i64,
    }

    fn upgrade<'c>(ir: &mut Ir<'c>, module: ModuleOp<'c>, from: u64) -> Result {
        assert_eq!(from, 1);
        for op in module.post_order(ir) {
            if op.name(ir).as_str() == "timer.idle" {
                ir.erase(op);
            } else if let Some(seconds) = op.attr::<IntegerAttr>(ir, "seconds") {
                let millis = seconds.as_i64().and_then(|seconds| seconds.checked_mul(1000));
                let millis = millis.ok_or_else(|| op.error(ir, "waits too long"))?;
                ir.set_attr(op, "millis", millis);
                ir.remove_attr(op, "seconds");
            }
        }
        Ok(())
    }

    dialect! { pub Timer("timer") { ops: [WaitOp], version: 2, upgrade: upgrade } }
}

fn with<D: dialekt::context::Dialect>() -> Context {
    let ctx = Context::new();
    ctx.load::<D>();
    ctx
}

fn write_in(ctx: &Context, text: &str, version: u64) -> Result<Vec<u8>> {
    let ir = &mut Ir::new(ctx);
    Ok(parse(ir, text).to_bytecode_version(ir, version)?.to_vec())
}

const OLD: &str = r#""timer.idle"() <{reason = "none"}> : () -> ()
    "timer.wait"() <{seconds = 3}> : () -> ()"#;
const NEW: &str = r#""timer.wait"() <{millis = 5}> : () -> ()"#;

#[test]
fn an_older_file_is_upgraded() {
    for version in 1..=VERSION {
        let bytes = write_in(&with::<first::Timer>(), OLD, version).unwrap();
        let text = read_in(&with::<second::Timer>(), &bytes).unwrap();
        assert!(text.contains(r#""timer.wait"() <{millis = 3000 : i64}> : "#), "{text}");
        assert!(!text.contains("idle"));
    }
}

#[test]
fn a_current_file_is_not() {
    let ctx = with::<second::Timer>();
    let bytes = write_in(&ctx, NEW, VERSION).unwrap();
    assert!(read_in(&ctx, &bytes).unwrap().contains("millis = 5"));
}

#[test]
fn a_failed_upgrade_says_which() {
    let long = OLD.replace('3', &i64::MAX.to_string());
    let bytes = write_in(&with::<first::Timer>(), &long, VERSION).unwrap();
    let error = read_in(&with::<second::Timer>(), &bytes).unwrap_err();
    assert!(error.message().starts_with("in the upgrade of `timer` from version 1: "), "{error}");
}

#[test]
fn a_version_that_cannot_be_honoured_is_an_error() {
    let bytes = write_in(&with::<second::Timer>(), NEW, VERSION).unwrap();
    let newer = read_in(&with::<first::Timer>(), &bytes).unwrap_err();
    assert!(newer.message().contains("needs version 2 of the dialect `timer`"), "{newer}");
    assert!(read(&bytes).unwrap_err().message().contains("`timer`, which is not loaded"));
    let unversioned = write_in(&with::<second::Timer>(), NEW, 0).unwrap_err();
    assert!(unversioned.message().contains("cannot hold the version of `timer`"));
}
