//! Debug locations, the records of variables, and line tables for functions that have only locations.

use super::metadata::Node;
use super::writer::{Piece, Writer};
use crate::llvm::*;
use dialekt::prelude::*;
use dialekt::recurse;
use foldhash::HashMap;

/// A few aliases can stand for a chain of calls of any length, which LLVM IR has to spell out.
const MAX_INLINING_DEPTH: u32 = 1 << 16;

/// A `DILocation`.
#[derive(Clone, Copy)]
pub(super) struct Place<'c> {
    line: u32,
    column: u32,
    scope: Attribute<'c>,
    inlined_at: Option<Caller<'c>>,
}

/// A place that code has been inlined at. It is a node of its own, since many places share it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Caller<'c> {
    /// What [`Place::from_node`] reads.
    node: FusedLoc<'c>,
    depth: u32,
}

/// What the locations around a location say about it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Setting<'c> {
    scope: Option<Attribute<'c>>,
    inlined_at: Option<Caller<'c>>,
}

impl<'c> Place<'c> {
    /// Somewhere in a scope.
    fn without_line(scope: impl Into<Attribute<'c>>) -> Self {
        Self { line: 0, column: 0, scope: scope.into(), inlined_at: None }
    }

    fn to_caller(self) -> Result<Caller<'c>> {
        let (ctx, depth) =
            (self.scope.context(), self.inlined_at.map_or(0, |caller| caller.depth) + 1);
        ensure!(
            depth <= MAX_INLINING_DEPTH,
            "has a location with more than {MAX_INLINING_DEPTH} callers"
        );
        let here = Location::file(StringAttr::get(ctx, ""), self.line, self.column);
        let chain =
            self.inlined_at.map_or(here, |caller| Location::call_site(here, caller.node.into()));
        let node = Location::fused(ctx, &[chain], Some(self.scope)).to_attr().as_attr().cast();
        Ok(Caller { node, depth })
    }

    /// The place that a [`Caller`] was made from.
    pub fn from_node(node: FusedLoc<'c>) -> Self {
        let chain = node.locations()[0].as_attr();
        let call = chain.dyn_cast::<CallSiteLoc>();
        let here = call.map_or(chain, |call| call.callee().as_attr()).cast::<FileLoc>();
        let inlined_at = call.map(|call| Caller { node: call.caller().as_attr().cast(), depth: 0 });
        let scope = node.metadata().expect("a caller is fused with its scope");
        Self { line: here.line(), column: here.column(), scope, inlined_at }
    }
}

impl<'c> Piece<'c> for Place<'c> {
    fn write(self, w: &mut Writer<'_, 'c>) {
        // LLVM has 16 bits for a column, and takes 0 for one that it does not know.
        let column = (1..1 << 16).contains(&self.column).then_some((", column: ", self.column));
        let inlined_at = self.inlined_at.map(|caller| (", inlinedAt: ", Node(caller.node)));
        w.put((
            "!DILocation(line: ",
            self.line,
            column,
            ", scope: ",
            Node(self.scope),
            inlined_at,
            ")",
        ));
    }
}

#[derive(Default)]
pub(super) struct Locations<'c> {
    /// That of the current function.
    subprogram: Option<DiSubprogramAttr<'c>>,
    /// Whether that was made for line tables.
    is_made_up: bool,
    /// The places of the locations with several parts, in the current function.
    known: HashMap<(Location<'c>, Setting<'c>), Option<Place<'c>>>,
    /// What tells apart the subprogram that each scope is in.
    owners: HashMap<Attribute<'c>, Attribute<'c>>,
}

/// What a recursive subprogram has in common with its mentions, however far they are unfolded.
pub(super) fn identity(subprogram: DiSubprogramAttr<'_>) -> Attribute<'_> {
    subprogram.id().map_or(subprogram.into(), Into::into)
}

fn file_of<'c>(ctx: &'c Context, name: &[u8]) -> DiFileAttr<'c> {
    DiFileAttr::get(StringAttr::from_bytes(ctx, name), StringAttr::get(ctx, ""))
}

/// The file and the line of the first place in an op's location.
fn start_of<'c>(ir: &Ir<'c>, op: Op) -> Option<(DiFileAttr<'c>, u32)> {
    let position = op.location(ir).position()?;
    Some((file_of(ir.context(), position.file.as_bytes()), position.line))
}

fn new_id(ctx: &Context) -> DistinctAttr<'_> {
    DistinctAttr::create(UnitAttr::get(ctx))
}

/// The unit for the line tables of a module, which is named after the file of its first op.
pub(super) fn line_table_unit<'c>(ir: &Ir<'c>, module: ModuleOp<'c>) -> DiCompileUnitAttr<'c> {
    let ctx = ir.context();
    let start = module.children(ir).find_map(|op| start_of(ir, op));
    let file = start.map_or_else(|| file_of(ctx, b"<unknown>"), |(file, _)| file);
    DiCompileUnitAttr::get(
        new_id(ctx),
        DwarfLanguage::DW_LANG_C,
        file,
        false,
        DiEmissionKind::LineTablesOnly,
    )
    .with_producer(Some(StringAttr::get(ctx, "dialekt")))
}

impl<'c> Locations<'c> {
    /// Starts on a function, and returns its debug info.
    pub fn enter(
        &mut self,
        ir: &Ir<'c>,
        function: FuncOp<'c>,
        line_tables: Option<DiCompileUnitAttr<'c>>,
    ) -> Result<Option<DiSubprogramAttr<'c>>> {
        let (ctx, given, has_body) =
            (ir.context(), function.subprogram(ir), !function.is_external(ir));
        if let Some(given) = given {
            let marks = [
                given.subprogram_flags().contains(DiSubprogramFlags::DEFINITION),
                given.compile_unit().is_some(),
            ];
            ensure!(
                marks == [has_body; 2],
                "must have the flag `Definition` and a `compileUnit` in its `#llvm.di_subprogram` if it has a body, and neither if not"
            );
        }
        let made_up = line_tables.filter(|_| has_body && given.is_none()).map(|unit| {
            let (file, line) = start_of(ir, *function).unwrap_or((unit.file(), 0));
            DiSubprogramAttr::get(ctx)
                .with_id(Some(new_id(ctx)))
                .with_compile_unit(Some(unit))
                .with_name(Some(function.sym_name(ir)))
                .with_file(Some(file))
                .with_line(line)
                .with_scope_line(line)
                .with_subprogram_flags(DiSubprogramFlags::DEFINITION)
                .with_ty(Some(DiSubroutineTypeAttr::get(ctx)))
        });
        (self.subprogram, self.is_made_up) = (given.or(made_up), made_up.is_some());
        self.known = HashMap::default();
        Ok(self.subprogram)
    }

    /// The place of a location in the current function, unless it has no line or no scope.
    pub fn place(&mut self, location: Location<'c>) -> Result<Option<Place<'c>>> {
        self.resolve(location, Setting { scope: self.subprogram.map(Into::into), inlined_at: None })
    }

    fn owner(&mut self, scope: Attribute<'c>) -> Attribute<'c> {
        if let Some(&owner) = self.owners.get(&scope) {
            return owner;
        }
        let parent = scope.dyn_cast().map(DiLexicalBlockAttr::scope);
        let owner = match parent.or_else(|| scope.dyn_cast().map(DiLexicalBlockFileAttr::scope)) {
            Some(parent) => recurse(|| self.owner(parent.into())),
            None => scope.dyn_cast().map_or(scope, identity),
        };
        self.owners.insert(scope, owner);
        owner
    }

    /// LLVM drops all debug info if a place does not lead back to its function. So code in the
    /// scope of another function, which says nothing of a call, is taken to be inlined at no line.
    fn implied_caller(&mut self, scope: Attribute<'c>) -> Result<Option<Caller<'c>>> {
        let foreign = self.subprogram.filter(|&own| identity(own) != self.owner(scope));
        foreign.map(|own| Place::without_line(own).to_caller()).transpose()
    }

    fn at(
        &self,
        file: StringAttr<'c>,
        line: u32,
        column: u32,
        setting: Setting<'c>,
    ) -> Option<Place<'c>> {
        let mut scope = setting.scope?;
        let made_up = self.subprogram.filter(|own| self.is_made_up && own.as_attr() == scope);
        if made_up.is_some_and(|own| own.file().map(DiFileAttr::name) != Some(file)) {
            let file = Some(file_of(scope.context(), file.bytes()));
            scope = DiLexicalBlockFileAttr::get_with(scope.cast::<DiScopeAttr>(), file, 0).into();
        }
        Some(Place { line, column, scope, inlined_at: setting.inlined_at })
    }

    fn resolve(
        &mut self,
        location: Location<'c>,
        mut setting: Setting<'c>,
    ) -> Result<Option<Place<'c>>> {
        if let Some((file, line, column)) = location.as_file() {
            return Ok(self.at(file, line, column, setting));
        }
        let attr = location.to_attr().as_attr();
        let fused = attr.dyn_cast::<FusedLoc>();
        if let Some(scope) =
            fused.and_then(FusedLoc::metadata).filter(|it| it.isa::<DiLocalScopeAttr>())
        {
            setting.scope = Some(scope);
            if setting.inlined_at.is_none() {
                setting.inlined_at = self.implied_caller(scope)?;
            }
        }
        let only_part = if let Some(range) = attr.dyn_cast::<FileLoc>() {
            return Ok(self.at(range.file(), range.line(), range.column(), setting));
        } else if let Some(&[only]) = fused.map(FusedLoc::locations) {
            only
        } else if let Some(named) = attr.dyn_cast::<NameLoc>() {
            named.child()
        } else if let Some(opaque) = attr.dyn_cast::<OpaqueLoc>() {
            opaque.fallback()
        } else if let Some(&known) = self.known.get(&(location, setting)) {
            return Ok(known);
        } else {
            let place = recurse(|| self.resolve_parts(attr, setting))?;
            self.known.insert((location, setting), place);
            return Ok(place);
        };
        recurse(|| self.resolve(only_part.into(), setting))
    }

    fn resolve_parts(
        &mut self,
        location: Attribute<'c>,
        setting: Setting<'c>,
    ) -> Result<Option<Place<'c>>> {
        let Some(call) = location.dyn_cast::<CallSiteLoc>() else {
            let parts = location.dyn_cast().map_or(&[][..], FusedLoc::locations);
            return parts
                .iter()
                .find_map(|&part| self.resolve(part.into(), setting).transpose())
                .transpose();
        };
        let caller = self.resolve(call.caller().into(), setting)?;
        // A callee must have a scope of its own to be a frame.
        let inlined_at = caller.map(Place::to_caller).transpose()?.or(setting.inlined_at);
        let mut callee = self.resolve(call.callee().into(), Setting { scope: None, inlined_at })?;
        if callee.is_none() && self.is_made_up {
            callee = self.resolve(call.callee().into(), setting)?;
        }
        Ok(callee.or(caller))
    }

    /// The place of a record, which must be in the subprogram of its variable or label.
    fn place_in(&mut self, location: Location<'c>, scope: Attribute<'c>) -> Result<Place<'c>> {
        match self.place(location)? {
            Some(place) if self.owner(place.scope) == self.owner(scope) => Ok(place),
            _ => {
                Ok(Place { inlined_at: self.implied_caller(scope)?, ..Place::without_line(scope) })
            }
        }
    }
}

impl<'c> Writer<'_, 'c> {
    /// Attaches the place of the current op. In a function with debug info, a call must have one.
    pub fn debug_location(&mut self, is_call: bool) -> Result {
        let fallback = self.locations.subprogram.filter(|_| is_call).map(Place::without_line);
        let place = self.locations.place(self.op.location(self.ir))?.or(fallback);
        self.put(place.map(|place| (", !dbg ", place)));
        Ok(())
    }

    /// Writes the current op, which is of this kind in `llvm.intr.dbg`.
    pub fn debug_record(&mut self, kind: &str) -> Result {
        let (ir, op) = (self.ir, self.op);
        self.put(("    #dbg_", kind, "("));
        let declared =
            op.dyn_cast(ir).map(|it: intr::DbgDeclareOp| (it.variable(ir), it.expression(ir)));
        let valued =
            op.dyn_cast(ir).map(|it: intr::DbgValueOp| (it.variable(ir), it.expression(ir)));
        let scope = if let Some((variable, expression)) = declared.or(valued) {
            self.put((op.operand(ir, 0), ", ", Node(variable), ", ", expression));
            variable.scope()
        } else {
            let label = op.cast::<intr::DbgLabelOp>(ir).label(ir);
            self.put(Node(label));
            label.scope()
        };
        ensure!(
            scope.as_attr().isa::<DiLocalScopeAttr>(),
            "must describe something in a function or a block"
        );
        let place = self.locations.place_in(op.location(ir), scope.into())?;
        self.put((", ", place, ")\n"));
        Ok(())
    }
}
