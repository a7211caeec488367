//! Checks the names and types of a program while it builds the IR.

use crate::dialect::*;
use crate::syntax::{self, Expression, Function, Item, Statement, Step, Token, TypeName};
use dialekt::prelude::*;
use dialekt_dialects::{func, scf};
use std::collections::HashMap;
use std::fmt::Display;

/// Variables live on the stack, so each is kept to 512 KiB.
const MAX_WORDS: i64 = 1 << 16;

/// The module of a program, or the first error in each of its functions.
pub fn build_module<'c>(ir: &mut Ir<'c>, file: &str, source: &str) -> Result<ModuleOp<'c>> {
    let ctx = ir.context();
    let (int, bool) = (I64::build(ctx), I1::build(ctx));
    let mut checker = Checker {
        file: StringAttr::get(ctx, file),
        line_starts: [0].into_iter().chain(source.match_indices('\n').map(|it| it.0 + 1)).collect(),
        types: HashMap::from([("int", int), ("bool", bool)]),
        field_names: HashMap::new(),
        functions: HashMap::new(),
        variables: Vec::new(),
        int,
        bool,
    };
    let items = syntax::parse(source)
        .map_err(|(start, message)| checker.error(Token { text: "", start }, message))?;

    let module = ModuleOp::new(ir);
    let b = &mut ir.builder(InsertPoint::End(module.body_block(ir)));
    let mut bodies = Vec::new();
    for item in &items {
        match item {
            Item::Struct(name, fields) => checker.declare_struct(*name, fields)?,
            Item::Function(it) => bodies.push((it, checker.declare_function(b, it)?)),
        }
    }
    if !checker.functions.contains_key("main") {
        return Err(checker.error(Token { text: "", start: 0 }, "there is no `fn main()`"));
    }
    Error::all(bodies.into_iter().filter_map(|(function, op)| {
        op.fill_body(b, |b, arguments| checker.function(b, function, arguments)).err()
    }))?;
    Ok(module)
}

struct Checker<'s, 'c> {
    file: StringAttr<'c>,
    line_starts: Vec<usize>,
    types: HashMap<&'s str, Type<'c>>,
    field_names: HashMap<Type<'c>, Vec<&'s str>>,
    functions: HashMap<&'s str, FunctionType<'c>>,
    /// What is in scope, the innermost last. All but the counters of loops are references.
    variables: Vec<(&'s str, Value)>,
    int: Type<'c>,
    bool: Type<'c>,
}

impl<'s, 'c> Checker<'s, 'c> {
    fn location(&self, token: Token) -> Location<'c> {
        let line = self.line_starts.partition_point(|&start| start <= token.start);
        let column = (token.start - self.line_starts[line - 1] + 1) as u32;
        let last = column + token.text.len().saturating_sub(1) as u32;
        FileLoc::get(self.file, line as u32, column, line as u32, last).into()
    }

    fn error(&self, token: Token, message: impl Display) -> Error {
        Error::new(message).at(self.location(token))
    }

    fn unknown(&self, what: &str, name: Token) -> Error {
        self.error(name, format_args!("there is no {what} named `{}`", name.text))
    }

    fn name_of(&self, ty: Type<'c>) -> String {
        let ty = target_of(ty).unwrap_or(ty);
        match (ty.dyn_cast::<ArrayType>(), ty.dyn_cast::<StructType>()) {
            (Some(array), _) => format!("[{}; {}]", self.name_of(array.element()), array.length()),
            (_, Some(record)) => record.name().to_owned(),
            _ => if ty == self.int { "int" } else { "bool" }.to_owned(),
        }
    }

    fn resolve(&self, name: &TypeName) -> Result<Type<'c>> {
        match name {
            TypeName::Named(name) => {
                self.types.get(name.text).copied().ok_or_else(|| self.unknown("type", *name))
            }
            TypeName::Array(element, length) => {
                let count = length.text.parse().unwrap_or(u32::MAX);
                self.sized(*length, ArrayType::get(count, self.resolve(element)?).into())
            }
        }
    }

    fn sized(&self, token: Token, ty: Type<'c>) -> Result<Type<'c>> {
        let fits = (1..=MAX_WORDS).contains(&words_in(ty));
        fits.then_some(ty)
            .ok_or_else(|| self.error(token, format!("a type holds 1 to {MAX_WORDS} values")))
    }

    fn declare_struct(&mut self, name: Token<'s>, fields: &[syntax::Declaration<'s>]) -> Result {
        let types =
            fields.iter().map(|field| self.resolve(&field.1)).collect::<Result<Vec<_>>>()?;
        let ty = self.sized(name, StructType::get(self.int.context(), name.text, &types).into())?;
        let mut names = Vec::new();
        for (field, _) in fields {
            self.expect_new(*field, names.contains(&field.text))?;
            names.push(field.text);
        }
        self.field_names.insert(ty, names);
        let is_taken = self.types.insert(name.text, ty).is_some();
        self.expect_new(name, is_taken)
    }

    fn expect_new(&self, name: Token, is_taken: bool) -> Result {
        if is_taken {
            Err(self.error(name, format_args!("`{}` is defined twice", name.text)))
        } else {
            Ok(())
        }
    }

    fn declare_function(
        &mut self,
        b: &mut Builder<'_, 'c>,
        it: &Function<'s>,
    ) -> Result<func::FuncOp<'c>> {
        let by_reference = |ty| if is_scalar(ty) { ty } else { RefType::get(ty).into() };
        let inputs =
            it.parameters.iter().map(|parameter| self.resolve(&parameter.1).map(by_reference));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let results =
            it.result_type.iter().map(|ty| self.resolve(ty)).collect::<Result<Vec<_>>>()?;
        if !results.iter().copied().all(is_scalar) {
            return Err(self.error(it.name, "a function can return only `int` or `bool`"));
        } else if it.name.text == "main" && inputs.len() + results.len() > 0 {
            return Err(self.error(it.name, "`main` takes nothing and returns nothing"));
        }
        let op = func::FuncOp::named(
            b.use_location(self.location(it.name)),
            &symbol(it.name),
            &inputs,
            &results,
        );
        if it.name.text != "main" {
            op.set_sym_visibility(b, Some(StringAttr::get(self.int.context(), "private")));
        }
        let is_taken = self.functions.insert(it.name.text, op.signature(b)).is_some();
        self.expect_new(it.name, is_taken || it.name.text == "print")?;
        Ok(op)
    }

    fn function(
        &mut self,
        b: &mut Builder<'_, 'c>,
        it: &Function<'s>,
        arguments: &[Value],
    ) -> Result {
        self.variables.clear();
        for ((name, _), &argument) in it.parameters.iter().zip(arguments) {
            let place = if is_scalar(argument.ty(b)) { variable_of(b, argument) } else { argument };
            self.variables.push((name.text, place));
        }
        it.body.iter().try_for_each(|statement| self.statement(b, statement))?;
        let results = match (&it.result, self.functions[it.name.text].results()) {
            (Some(result), &[ty]) => vec![self.typed(b, result, ty)?],
            (None, []) => Vec::new(),
            (Some(result), _) => {
                return Err(self.error(result.token(), "the function has no result type"));
            }
            (None, _) => return Err(self.error(it.name, "the function must end with `return`")),
        };
        func::ReturnOp::build(b, &results);
        Ok(())
    }

    fn block(&mut self, b: &mut Builder<'_, 'c>, statements: &[Statement<'s>]) -> Result {
        let outer = self.variables.len();
        statements.iter().try_for_each(|statement| self.statement(b, statement))?;
        self.variables.truncate(outer);
        Ok(())
    }

    fn statement(&mut self, b: &mut Builder<'_, 'c>, statement: &Statement<'s>) -> Result {
        match statement {
            Statement::Declare((name, ty)) => {
                let ty = RefType::get(self.resolve(ty)?);
                let place = VarOp::build(b.use_location(self.location(*name)), ty).place(b);
                self.variables.push((name.text, place));
            }
            Statement::Define(name, initial) => {
                let value = self.value(b, initial)?;
                if !is_scalar(value.ty(b)) {
                    return Err(
                        self.error(initial.token(), "an array or a struct cannot be copied")
                    );
                }
                self.variables.push((name.text, variable_of(b, value)));
            }
            Statement::Assign(target, source) => {
                let place = self.expression(b, target)?;
                let Some(ty) = target_of(place.ty(b)).filter(|&ty| is_scalar(ty)) else {
                    return Err(self.error(
                        target.token(),
                        "only an `int` or `bool` variable can be assigned",
                    ));
                };
                let value = self.typed(b, source, ty)?;
                StoreOp::build(b, value, place);
            }
            Statement::If(test, then, otherwise) => {
                let test = self.typed(b, test, self.bool)?;
                let op = scf::IfOp::build(b, test, &[]);
                op.fill_then_region(b, |b, _| self.block(b, then))?;
                op.fill_else_region(b, |b, _| self.block(b, otherwise))?;
            }
            Statement::While(test, body) => {
                let op = scf::WhileOp::build(b, &[], &[]);
                op.fill_before(b, |b, _| {
                    self.typed(b, test, self.bool).map(|test| scf::ConditionOp::build(b, test, &[]))
                })?;
                op.fill_after(b, |b, _| self.block(b, body).map(|()| scf::YieldOp::build(b, &[])))?;
            }
            Statement::For(name, from, to, body) => {
                let (from, to) = (self.typed(b, from, self.int)?, self.typed(b, to, self.int)?);
                let step = number(b, 1);
                scf::ForOp::build(b, from, to, step, &[]).fill_body(b, |b, counter| {
                    self.variables.push((name.text, counter[0]));
                    self.block(b, body).map(|()| self.variables.pop())
                })?;
            }
            Statement::Call(name, arguments) => _ = self.call(b, *name, arguments)?,
        }
        Ok(())
    }

    /// The value of an expression that must have this type.
    fn typed(&self, b: &mut Builder<'_, 'c>, it: &Expression, ty: Type<'c>) -> Result<Value> {
        let value = self.value(b, it)?;
        self.expect(b, value, ty, it.token())
    }

    fn expect(&self, ir: &Ir<'c>, value: Value, ty: Type<'c>, token: Token) -> Result<Value> {
        if value.ty(ir) == ty {
            return Ok(value);
        }
        let (wanted, found) = (self.name_of(ty), self.name_of(value.ty(ir)));
        Err(self.error(token, format_args!("expected `{wanted}`, found `{found}`")))
    }

    /// A number or a truth value, or else a reference to an array or a struct.
    fn value(&self, b: &mut Builder<'_, 'c>, it: &Expression) -> Result<Value> {
        let value = self.expression(b, it)?;
        let is_variable = target_of(value.ty(b)).is_some_and(is_scalar);
        Ok(if is_variable { LoadOp::build(b, value).value(b) } else { value })
    }

    fn expression(&self, b: &mut Builder<'_, 'c>, it: &Expression) -> Result<Value> {
        b.use_location(self.location(it.token()));
        Ok(match it {
            Expression::Literal(Token { text: text @ ("true" | "false"), .. }) => {
                ConstantOp::build(b, IntegerAttr::get(self.bool, (*text == "true").into()))
                    .result(b)
            }
            Expression::Literal(digits) => {
                number(b, digits.text.parse().map_err(|reason| self.error(*digits, reason))?)
            }
            Expression::Call(name, arguments) => {
                let result = self.call(b, *name, arguments)?.results(b).to_vec().pop();
                result.ok_or_else(|| self.error(*name, "this function returns nothing"))?
            }
            Expression::Path(name, steps) => {
                let found = self.variables.iter().rfind(|variable| variable.0 == name.text);
                let start = found.ok_or_else(|| self.unknown("variable", *name))?.1;
                steps.iter().try_fold(start, |whole, step| self.part(b, whole, step))?
            }
            Expression::Unary(Token { text: "!", .. }, operand) => {
                let operand = self.typed(b, operand, self.bool)?;
                NotOp::build(b, operand).result(b)
            }
            Expression::Unary(_, operand) => {
                let (zero, operand) = (number(b, 0), self.typed(b, operand, self.int)?);
                SubOp::build(b, zero, operand).result(b)
            }
            Expression::Chain(first, rest) => {
                let mut lhs = (self.value(b, first)?, first.token());
                for (sign, rhs) in rest {
                    lhs = (self.binary(b, lhs, *sign, rhs)?, *sign);
                }
                lhs.0
            }
        })
    }

    fn binary(
        &self,
        b: &mut Builder<'_, 'c>,
        lhs: (Value, Token),
        sign: Token,
        rhs: &Expression,
    ) -> Result<Value> {
        if let "&&" | "||" = sign.text {
            // The right side runs only if it decides.
            let (lhs, is_and) = (self.expect(b, lhs.0, self.bool, lhs.1)?, sign.text == "&&");
            let side = |b: &mut Builder<'_, 'c>, decides| {
                let value = if decides { self.typed(b, rhs, self.bool) } else { Ok(lhs) };
                value.map(|value| scf::YieldOp::build(b, &[value]))
            };
            let op = scf::IfOp::build(b, lhs, &[self.bool]);
            op.fill_then_region(b, |b, _| side(b, is_and))?;
            op.fill_else_region(b, |b, _| side(b, !is_and))?;
            return Ok(op.result(b, 0));
        }
        let (x, y) = (self.expect(b, lhs.0, self.int, lhs.1)?, self.typed(b, rhs, self.int)?);
        b.use_location(self.location(sign));
        if let "/" | "%" = sign.text {
            let zero = number(b, 0);
            RequireOp::build(b, LessOp::builder(zero, y), "the divisor is not positive");
        }
        let op: Op = match sign.text {
            "+" => *AddOp::build(b, x, y),
            "-" => *SubOp::build(b, x, y),
            "*" => *MulOp::build(b, x, y),
            "/" => *DivOp::build(b, x, y),
            "%" => *RemOp::build(b, x, y),
            "<" => *LessOp::build(b, x, y),
            ">" => *LessOp::build(b, y, x),
            "<=" => *NotOp::build(b, LessOp::builder(y, x)),
            ">=" => *NotOp::build(b, LessOp::builder(x, y)),
            "==" => *EqualOp::build(b, x, y),
            _ => *NotOp::build(b, EqualOp::builder(x, y)),
        };
        Ok(op.result(b, 0))
    }

    fn part(&self, b: &mut Builder<'_, 'c>, whole: Value, step: &Step) -> Result<Value> {
        let ty = target_of(whole.ty(b)).unwrap_or(self.int);
        match step {
            Step::Field(name) => {
                let mut names = self.field_names.get(&ty).into_iter().flatten();
                let Some(field) = names.position(|&known| known == name.text) else {
                    let message = format!("`{}` has no field `{}`", self.name_of(ty), name.text);
                    return Err(self.error(*name, message));
                };
                let part = RefType::get(ty.cast::<StructType>().fields()[field]);
                Ok(FieldOp::build(b, whole, field as u32, part).part(b))
            }
            Step::Index(index) => {
                let Some(array) = ty.dyn_cast::<ArrayType>() else {
                    return Err(self
                        .error(index.token(), format!("`{}` has no elements", self.name_of(ty))));
                };
                let index = self.typed(b, index, self.int)?;
                let (before, length) = (number(b, -1), number(b, array.length().into()));
                RequireOp::build(b, LessOp::builder(before, index), "the index is negative");
                RequireOp::build(b, LessOp::builder(index, length), "the index is too large");
                Ok(ElementOp::build(b, whole, index, RefType::get(array.element())).part(b))
            }
        }
    }

    fn call(&self, b: &mut Builder<'_, 'c>, name: Token, arguments: &[Expression]) -> Result<Op> {
        let signature = match self.functions.get(name.text) {
            Some(&signature) => signature,
            None if name.text == "print" => FunctionType::get(b.context(), &[self.int], &[]),
            None => return Err(self.unknown("function", name)),
        };
        let (wanted, found) = (signature.inputs().len(), arguments.len());
        if wanted != found {
            return Err(self.error(
                name,
                format_args!("the number of arguments is {found}, and must be {wanted}"),
            ));
        }
        let pairs = arguments.iter().zip(signature.inputs());
        let values = pairs.map(|(it, &ty)| self.typed(b, it, ty)).collect::<Result<Vec<_>>>()?;
        let callee =
            FlatSymbolRefAttr::get(b.use_location(self.location(name)).context(), &symbol(name));
        Ok(match name.text {
            "print" => *PrintOp::build(b, values[0]),
            _ => *func::CallOp::build(b, callee, &values, signature.results()),
        })
    }
}

/// The prefix keeps a function from taking the place of one in C, such as `memset`.
fn symbol(function: Token) -> String {
    format!("fn.{}", function.text)
}

fn is_scalar(ty: Type<'_>) -> bool {
    ty.isa::<IntegerType>()
}

fn number(b: &mut Builder<'_, '_>, value: i64) -> Value {
    ConstantOp::build(b, IntegerAttr::get(I64::build(b.context()), value)).result(b)
}

fn variable_of(b: &mut Builder<'_, '_>, initial: Value) -> Value {
    let place = VarOp::build(b, RefType::get(initial.ty(b))).place(b);
    StoreOp::build(b, initial, place);
    place
}
