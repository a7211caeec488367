use dialekt::{Context, dialect, type_def};

#[type_def(format = "`<` $degree `>`")]
pub struct PolyType<'c> {
    degree: u32,
}

dialect! { pub Poly("poly") { types: [PolyType] } }

fn main() {
    let ty = {
        let ctx = Context::new();
        PolyType::get(&ctx, 3)
    };
    println!("{}", ty.degree());
}
