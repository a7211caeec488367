//! A dialect's reference in Markdown, from its doc comments and descriptors.

use crate::context::{DialectRef, EntityDef, InterfaceImpl};
use crate::op::{Arity, OpDef, OpName, SyntaxDef, ValueField};
use std::fmt::{self, Display, Write};

impl<'c> DialectRef<'c> {
    /// The dialect's reference in Markdown: its ops, types and attributes, by name.
    pub fn reference(self) -> impl Display + 'c {
        fmt::from_fn(move |out| {
            writeln!(out, "# The `{}` dialect", self.name())?;
            write_doc(out, self.doc())?;
            let mut ops = self.ops().to_vec();
            ops.sort_by_key(|def| def.mnemonic);
            write_section(out, "Operations", &ops, |out, def| write_op(out, self, def))?;
            for (title, sigil, defs) in
                [("Types", '!', self.types()), ("Attributes", '#', self.attrs())]
            {
                let mut defs = defs.to_vec();
                defs.sort_by_key(|def| def.mnemonic);
                write_section(out, title, &defs, |out, def| write_entity(out, sigil, def))?;
            }
            Ok(())
        })
    }
}

fn write_section<T>(
    out: &mut dyn Write,
    title: &str,
    items: &[T],
    write_item: impl Fn(&mut dyn Write, &T) -> fmt::Result,
) -> fmt::Result {
    if !items.is_empty() {
        writeln!(out, "\n## {title}")?;
    }
    items.iter().try_for_each(|item| write_item(out, item))
}

/// A doc comment is Markdown already. Its headings move below ours, and hidden example lines go.
fn write_doc(out: &mut dyn Write, doc: &str) -> fmt::Result {
    if !doc.is_empty() {
        writeln!(out)?;
    }
    let mut in_rust = None;
    for line in doc.lines() {
        if let Some(language) = line.trim_start().strip_prefix("```") {
            in_rust = if in_rust.is_some() {
                None
            } else {
                Some(["", "rust", "no_run"].contains(&language))
            };
        }
        match in_rust {
            Some(true) if line.starts_with("# ") => {}
            None if line.trim_start_matches('#').starts_with(' ') && line.starts_with('#') => {
                writeln!(out, "###{line}")?
            }
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}

fn write_format(out: &mut dyn Write, head: &str, format: &str) -> fmt::Result {
    let format = format.split_whitespace().collect::<Vec<_>>().join(" ");
    writeln!(out, "\n```text\n{}\n```", format!("{head} {format}").trim_end())
}

fn write_names(
    out: &mut dyn Write,
    label: &str,
    names: impl Iterator<Item = String>,
) -> fmt::Result {
    let names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    if names.is_empty() { Ok(()) } else { writeln!(out, "\n{label}: {}.", names.join(", ")) }
}

fn write_table(out: &mut dyn Write, header: [&str; 3], rows: Vec<[String; 3]>) -> fmt::Result {
    if !rows.is_empty() {
        writeln!(out, "\n| {} |\n|---|---|---|", header.join(" | "))?;
    }
    let cell =
        |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|");
    rows.into_iter().try_for_each(|row| writeln!(out, "| {} |", row.map(cell).join(" | ")))
}

/// `HasParent<ForOp>` for `dialekt::op::traits::HasParent<scf::ForOp<'_>>`.
fn without_paths(type_name: &str) -> String {
    let pieces = type_name.split_inclusive(['<', '(', ' ']);
    pieces
        .map(|piece| piece.rsplit("::").next().unwrap_or(piece))
        .collect::<String>()
        .replace("<'_>", "")
}

fn counted(arity: Arity, noun: &str) -> String {
    match arity {
        Arity::One => noun.into(),
        Arity::Optional => format!("optional {noun}"),
        Arity::Many => format!("variadic {noun}"),
    }
}

fn write_op(out: &mut dyn Write, dialect: DialectRef<'_>, def: &'static OpDef) -> fmt::Result {
    let name = OpName::of_def(dialect.context(), def);
    writeln!(out, "\n### `{name}`")?;
    write_doc(out, def.doc)?;
    if let SyntaxDef::Format { text, .. } = def.syntax {
        write_format(out, name.as_str(), text)?;
    }
    let row = |field: &str, what: String, doc: &str| [format!("`{field}`"), what, doc.into()];
    let value = |noun: &str, field: &ValueField| {
        row(
            field.name,
            format!("{}: {}", counted(field.arity, noun), (field.describe)()),
            field.doc,
        )
    };
    let mut rows: Vec<_> = def.operands.iter().map(|field| value("operand", field)).collect();
    rows.extend(def.properties.iter().zip(name.default_properties()).map(|(field, default)| {
        let arity = if field.optional { Arity::Optional } else { Arity::One };
        let described = field.constraint.map_or(field.describe, |check| check.describe)();
        let default =
            default.map(|default| format!(", by default `{default}`")).unwrap_or_default();
        row(field.name, format!("{}: {described}{default}", counted(arity, "attribute")), field.doc)
    }));
    rows.extend(def.results.iter().map(|field| value("result", field)));
    rows.extend(
        def.regions.iter().map(|field| row(field.name, counted(field.arity, "region"), field.doc)),
    );
    rows.extend(
        def.successors
            .iter()
            .map(|field| row(field.name, counted(field.arity, "successor"), field.doc)),
    );
    write_table(out, ["field", "what it is", "description"], rows)?;
    write_names(out, "Traits", def.traits.iter().map(|declared| without_paths(declared.name())))?;
    write_names(
        out,
        "Interfaces",
        name.interfaces().iter().map(|interface| interface.name().into()),
    )
}

fn write_entity(out: &mut dyn Write, sigil: char, def: &EntityDef) -> fmt::Result {
    let name = format!("{sigil}{}.{}", def.dialect, def.mnemonic);
    writeln!(out, "\n### `{name}`")?;
    write_doc(out, def.doc)?;
    if let Some(format) = def.format {
        write_format(out, if def.is_builtin() { def.mnemonic } else { &name }, format)?;
    }
    let rows = def
        .parameters
        .iter()
        .map(|it| [format!("`{}`", it.name), format!("`{}`", it.ty), it.doc.into()]);
    write_table(out, ["parameter", "Rust type", "description"], rows.collect())?;
    let interfaces = def.interfaces.iter().map(|make| make());
    write_names(
        out,
        "Interfaces",
        interfaces.map(|interface: InterfaceImpl| interface.name().into()),
    )
}
