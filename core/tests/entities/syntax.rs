use crate::dialect::*;
use dialekt::prelude::*;

fn read(text: &str) -> Result<String> {
    let ctx = Context::new();
    ctx.load::<Demo>();
    Attribute::parse(&ctx, text).map(|attr| format!("{attr:?}"))
}

#[test]
fn formats_round_trip() {
    for text in [
        "!demo.unit",
        "!demo.grid<1 by 2>",
        "!demo.grid<1 by 2 of !demo.node<leaf>>",
        "!demo.list<<1 by 2>>",
        "!demo.list<<1 by 2>, i8>",
        "!demo.range<-3 to 4>",
        "!demo.pair<<1 by 1>, !demo.grid<2 by 2>[1, 2]>",
        "!demo.pair<<1 by 1>, !demo.grid<2 by 2> plain>",
        r#"#demo.paint<name = "red">"#,
        r#"#demo.paint<name = "red", coats = 2, finish = high_gloss>"#,
        "#demo.amount<2.500000e+00> : f32",
        "#demo.amount<2.500000e+00>",
        "#demo.finish<matt>",
        "#demo.edges<none>",
        "#demo.edges<top, left>",
        "#demo.scaled<8 * 3>",
    ] {
        assert_eq!(read(text).unwrap(), text);
    }
}

#[test]
fn other_spellings_are_read() {
    assert_eq!(read("!demo<grid<1 by 2>>").unwrap(), "!demo.grid<1 by 2>");
    assert_eq!(read("!demo.list<!demo.grid<1 by 2>, !demo.unit>").unwrap(), "!demo.list<<1 by 2>>");
    assert_eq!(
        read(r#"#demo.paint<coats = 1, name = "a">"#).unwrap(),
        r#"#demo.paint<name = "a">"#
    );
    assert_eq!(read("#demo.edges<bottom, top>").unwrap(), "#demo.edges<upright>");
}

#[test]
fn mistakes_are_located() {
    for (text, column, message) in [
        ("!demo.grid<1 x 2>", 14, "expected 'by', found 'x'"),
        ("!demo.range<-300 to 4>", 13, "does not fit in `i8`"),
        ("!demo.list<!demo.unit>", 12, "expected a `GridType`, found `!demo.unit`"),
        ("#demo.paint<coats = 1>", 23, "the parameter `name` is missing"),
        ("#demo.paint<coats = 1, coats = 2>", 24, "`coats` is given twice"),
        ("#demo.paint<colour = 1>", 13, "one of 'name', 'coats', 'finish'"),
        ("#demo.finish<shiny>", 14, "one of `matt`, `high_gloss`"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.message().contains(message), "{text}: {error}");
        assert_eq!(error.position().unwrap().column, column, "{text}: {error}");
    }
}
