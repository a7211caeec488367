//! Loading compiled code into this process, and calling it. All `unsafe` of the crate is here.

use super::link::{failure, link};
use super::program::Program;
use super::signature::{
    HostFunction, NativeResult, NativeValue, Prototype, Signature, for_each_arity,
};
use super::symbols::{Hook, Kind, Symbol};
use super::{Destination, target};
use crate::llvm::FuncOp;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{Linkage, default_libcall_names};
use dialekt::prelude::*;
use foldhash::HashMap;
use libloading::Library;
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};

/// Compiles modules into this process.
///
/// What a module only declares is looked for among the host functions, then in the libraries, and
/// then in the process and the system's C and math libraries.
///
/// ```
/// use dialekt::prelude::*;
/// use dialekt_dialects::native::Jit;
///
/// let ctx = Context::new();
/// dialekt_dialects::load_all(&ctx);
/// let ir = &mut Ir::new(&ctx);
/// let module = ir.parse("func.func @same(%x: i64) -> i64 { return %x : i64 }")?;
///
/// let compiled = Jit::new().compile(ir, module)?;
/// let same = compiled.function::<fn(i64) -> i64>("same")?;
/// // SAFETY: The function only returns its argument.
/// assert_eq!(unsafe { same.call(7) }, 7);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Jit {
    host_functions: HashMap<String, (usize, Prototype)>,
    libraries: Vec<Arc<Library>>,
}

impl Jit {
    /// One without host functions or libraries.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets compiled code call a Rust function, by declaring `name` with a matching type.
    #[must_use]
    pub fn host_function<F: HostFunction>(mut self, name: &str, function: F) -> Self {
        self.host_functions.insert(name.into(), (function.address(), F::prototype()));
        self
    }

    /// Lets compiled code use the symbols of a shared library.
    ///
    /// # Safety
    ///
    /// Loading a library runs its initializers, and unloading it runs its finalizers. Both must be
    /// safe to run.
    pub unsafe fn library(mut self, path: impl AsRef<Path>) -> Result<Self> {
        // SAFETY: The caller vouches for the library.
        let library = unsafe { Library::new(path.as_ref()) }.map_err(|error| {
            let reason = std::error::Error::source(&error).unwrap_or(&error);
            Error::new(format_args!("cannot load the library {:?}: {reason}", path.as_ref()))
        })?;
        self.libraries.push(Arc::new(library));
        Ok(self)
    }

    /// Compiles a module, and runs none of it.
    ///
    /// The module is verified, and lowered in place if it holds other dialects than `llvm`.
    pub fn compile(&self, ir: &mut Ir<'_>, module: impl Into<Op>) -> Result<Compiled> {
        let module = module.into();
        ir.verify(module)?;
        self.compile_valid(ir, module)
    }

    pub(super) fn compile_valid(&self, ir: &mut Ir<'_>, module: Op) -> Result<Compiled> {
        let mut program = Program::compile(ir, module, Destination::ThisProcess)?;
        let mut builder = JITBuilder::with_isa(program.isa.clone(), default_libcall_names());
        // Imports go by their indices, since a runtime function may share its name with another.
        for (index, address) in self.resolve_imports(ir, &program)? {
            builder.symbol(index.to_string(), std::ptr::with_exposed_provenance(address));
        }
        builder.memory_provider(reserve(&program).map_err(|error| module.blame(ir, error))?);
        // Until it is finalized, dropping this frees its memory.
        let mut loaded = JITModule::new(builder);
        let ids =
            link(ir, &mut program, &mut loaded, Destination::ThisProcess, |index, symbol| {
                (!symbol.is_defined).then(|| (index.to_string(), Linkage::Import))
            })?;
        loaded.finalize_definitions().map_err(|error| module.blame(ir, failure(error)))?;

        let address =
            |index: usize| Some(loaded.get_address(&ids[index]?.into()).expose_provenance());
        let addresses = |hooks: &[Hook]| -> Vec<_> {
            hooks.iter().filter_map(|hook| address(hook.symbol)).filter(|&it| it != 0).collect()
        };
        let functions = program.symbols.list.iter().enumerate().filter_map(|(index, symbol)| {
            let function = declaration(ir, symbol).filter(|_| symbol.is_defined)?;
            Some((symbol.name.clone(), (address(index)?, Prototype::of(ir, function))))
        });
        Ok(Compiled {
            functions: functions.collect(),
            constructors: addresses(&program.symbols.constructors),
            destructors: addresses(&program.symbols.destructors),
            started: Once::new(),
            memory: Mutex::new(Some(loaded)),
            _libraries: self.libraries.clone(),
        })
    }

    /// The index and the address of each symbol that the program uses but does not define.
    fn resolve_imports<'c>(
        &self,
        ir: &Ir<'c>,
        program: &Program<'c>,
    ) -> Result<Vec<(usize, usize)>> {
        let (mut imports, mut errors) = (Vec::new(), Vec::new());
        for (index, (symbol, is_needed)) in
            program.symbols.list.iter().zip(program.needed()).enumerate()
        {
            if is_needed && !symbol.is_defined {
                match self.resolve(ir, symbol) {
                    Ok(address) => imports.push((index, address)),
                    Err(error) => errors.push(symbol.op.blame(ir, error)),
                }
            }
        }
        Error::all(errors)?;
        let addresses: HashMap<_, _> = imports.iter().copied().collect();
        for (index, blob) in program.blobs() {
            // Cranelift would panic on these.
            let wraps = blob.relocations.iter().any(|it| {
                let address = addresses.get(&it.to).copied().unwrap_or(1 << 31);
                address.checked_add_signed(it.addend as isize).is_none()
            });
            if wraps {
                return Err(program.symbols.list[index].op.error(ir, "holds a negative address"));
            }
        }
        Ok(imports)
    }

    fn resolve(&self, ir: &Ir<'_>, symbol: &Symbol) -> Result<usize> {
        let name = symbol.name.as_str();
        ensure!(
            symbol.kind != Kind::ThreadLocal,
            "is thread-local, so the module must define it to be run in this process"
        );
        if let Some(function) = declaration(ir, symbol)
            && let Some((address, host)) = self.host_functions.get(name)
        {
            return Prototype::of(ir, function).verify_host(host).map(|()| *address);
        }
        let loaded = self.libraries.iter().find_map(|library| address_in(library, name));
        match loaded.or_else(|| system_address(name)) {
            Some(address) => Ok(address),
            None if symbol.is_weak => Ok(0),
            None => bail!("needs the symbol {name:?}, which no host function or library provides"),
        }
    }
}

/// The op that declares a function, unless the symbol is only implied by that op.
fn declaration<'c>(ir: &Ir<'c>, symbol: &Symbol) -> Option<FuncOp<'c>> {
    symbol.op.dyn_cast::<FuncOp>(ir).filter(|_| !symbol.is_implied)
}

/// One range of addresses for the whole program, so that offsets of 32 bits reach all of it.
fn reserve(program: &Program<'_>) -> Result<Box<ArenaMemoryProvider>> {
    let sizes = program.blobs().map(|(_, blob)| blob.size + blob.alignment.max(32) as usize);
    // Each kind of memory starts on a new page, and may be left with as much as it last asked for.
    let size = sizes.sum::<usize>();
    ensure!(size < (1 << 31) - (1 << 25), "needs more than 2 GB of code and data");
    ArenaMemoryProvider::new_with_size(2 * size + (1 << 20)).map(Box::new).map_err(failure)
}

fn address_in(library: &Library, name: &str) -> Option<usize> {
    // SAFETY: The symbol is taken as an address, which suits any symbol, and nothing is read there.
    let symbol = unsafe { library.get::<*const c_void>(name) }.ok()?;
    Some(symbol.expose_provenance())
}

fn system_address(name: &str) -> Option<usize> {
    static SYSTEM: LazyLock<Vec<Library>> = LazyLock::new(|| {
        // SAFETY: These are the system's own libraries, which any C program loads.
        let open = |name: &&str| unsafe { Library::new(*name) }.ok();
        let libraries = target::SYSTEM_LIBRARIES.iter().filter_map(open);
        #[cfg(unix)]
        let libraries = [libloading::os::unix::Library::this().into()].into_iter().chain(libraries);
        libraries.collect()
    });
    SYSTEM.iter().find_map(|library| address_in(library, name))
}

/// A module's code and globals, in this process. Dropping it frees them.
pub struct Compiled {
    functions: HashMap<String, (usize, Prototype)>,
    constructors: Vec<usize>,
    destructors: Vec<usize>,
    /// Only an unsafe call completes this.
    started: Once,
    /// The lock is never taken. It lets threads share the functions.
    memory: Mutex<Option<JITModule>>,
    _libraries: Vec<Arc<Library>>,
}

impl Compiled {
    /// The function that the module defines as `name`, if it has the type `F`.
    ///
    /// It cannot outlive the module:
    ///
    /// ```compile_fail,E0505
    /// # fn run(compiled: dialekt_dialects::native::Compiled) {
    /// let main = compiled.function::<fn()>("main").unwrap();
    /// drop(compiled);
    /// unsafe { main.call() }
    /// # }
    /// ```
    pub fn function<F: Signature>(&self, name: &str) -> Result<Function<'_, F>> {
        let ((address, found), wanted) = (self.find(name)?, F::prototype());
        ensure!(
            found.matches(&wanted),
            "the function {name:?} has the type `{found}`, not `{wanted}`"
        );
        Ok(Function { module: self, address: *address, signature: PhantomData })
    }

    fn find(&self, name: &str) -> Result<&(usize, Prototype)> {
        let found = self.functions.get(name);
        found.ok_or_else(|| Error::new(format_args!("the module defines no function {name:?}")))
    }

    /// # Safety
    ///
    /// The hooks must be this module's, and safe to run.
    unsafe fn run_hooks<'a>(hooks: impl Iterator<Item = &'a usize>) {
        for &address in hooks {
            // SAFETY: The address is that of a function, and not null.
            let hook = unsafe { std::mem::transmute::<usize, unsafe extern "C" fn()>(address) };
            // SAFETY: The caller vouches for it.
            unsafe { hook() };
        }
    }

    fn finish(&mut self) {
        if self.started.is_completed() {
            // SAFETY: A function has been called, and its caller has vouched for the destructors.
            unsafe { Self::run_hooks(std::mem::take(&mut self.destructors).iter().rev()) };
        }
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        self.finish();
        if let Some(memory) = self.memory.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: Each `Function` borrows `self`, so none is left or running. Their callers
            // have promised that no other address in the module is used from now on.
            unsafe { memory.free_memory() };
        }
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiled").finish_non_exhaustive()
    }
}

/// A compiled function of the type `F`, such as `fn(i64) -> i64`.
#[derive(Clone, Copy, Debug)]
pub struct Function<'m, F> {
    module: &'m Compiled,
    address: usize,
    signature: PhantomData<F>,
}

macro_rules! call {
    ($($name:ident: $ty:ident,)*) => {
        impl<$($ty: NativeValue,)* R: NativeResult> Function<'_, fn($($ty),*) -> R> {
            /// Calls the function. The first call into a module runs its constructors beforehand,
            /// and then dropping the module runs its destructors.
            ///
            /// # Safety
            ///
            /// This is as unsafe as calling C. With these arguments, neither the function nor the
            /// module's constructors and destructors may have undefined behaviour. No address in
            /// the module may be used after the module is dropped.
            #[allow(clippy::too_many_arguments)]
            pub unsafe fn call(&self, $($name: $ty),*) -> R {
                let Compiled { started, constructors, .. } = self.module;
                // SAFETY: The caller vouches for the constructors.
                started.call_once(|| unsafe { Compiled::run_hooks(constructors.iter()) });
                // SAFETY: `Compiled::function` has checked that the address is that of a function
                // of this type, and the borrow of the module keeps it there.
                let function = unsafe {
                    std::mem::transmute::<usize, unsafe extern "C" fn($($ty),*) -> R>(self.address)
                };
                // SAFETY: The caller vouches for what it does.
                unsafe { function($($name),*) }
            }
        }
    };
}

for_each_arity!(call);

/// Lets a tool's `--run` work whatever its arguments come from.
///
/// Otherwise the flag works only in a process that was started with it, so that safe code cannot
/// run a module by passing it to [`Opt::run`](dialekt::opt::Opt::run).
///
/// # Safety
///
/// Each module that the tool is told to run, and each of its libraries, must be as safe as
/// [`Function`]'s `call` and [`Jit::library`] require.
#[cfg(feature = "opt")]
pub unsafe fn allow_run(tool: dialekt::opt::Opt) -> dialekt::opt::Opt {
    super::tool::with_run(tool, Some(whole_program::Permit(())))
}

/// What `--run` does.
#[cfg(feature = "opt")]
pub(super) mod whole_program {
    use super::super::signature::ValueType;
    use super::{Compiled, Jit, NativeResult};
    use dialekt::prelude::*;
    use std::ffi::{c_char, c_int, c_void};

    unsafe extern "C" {
        fn atexit(handler: *const c_void) -> c_int;
        fn fflush(stream: *mut c_void) -> c_int;
    }

    pub fn result_type(compiled: &Compiled, entry: &str) -> Result<ValueType> {
        Ok(compiled.find(entry)?.1.result)
    }

    /// Shows that someone has vouched for the program and its libraries.
    #[derive(Clone, Copy)]
    pub struct Permit(pub(super) ());

    impl Permit {
        /// To start the process with the flag is to vouch, as it is to start any other program.
        pub fn from_command_line() -> Option<Self> {
            std::env::args_os().any(|it| it == "--run" || it == "-run").then_some(Self(()))
        }

        pub fn jit<'a>(self, mut libraries: impl Iterator<Item = &'a str>) -> Result<Jit> {
            // The shared C library lacks this, since each program links its own.
            let jit = Jit::new().host_function("atexit", atexit as unsafe extern "C" fn(_) -> _);
            // SAFETY: The permit vouches for the libraries.
            libraries.try_fold(jit, |jit, path| unsafe { jit.library(path) })
        }

        /// Runs an entry point that takes nothing, or C's `argc` and `argv`.
        pub fn run<R: NativeResult>(self, compiled: Compiled, entry: &str) -> Result<R> {
            // Threads and exit handlers may use the program until the process ends.
            let mut compiled = std::mem::ManuallyDrop::new(compiled);
            let result = match compiled.function::<fn(c_int, *mut *mut c_char) -> R>(entry) {
                Ok(main) => {
                    let name = format!("{entry}\0").leak().as_mut_ptr().cast();
                    let arguments = vec![name, std::ptr::null_mut()].leak();
                    // SAFETY: The permit vouches for the program, which is never freed.
                    unsafe { main.call(1, arguments.as_mut_ptr()) }
                }
                Err(_) => {
                    let main = compiled.function::<fn() -> R>(entry)?;
                    // SAFETY: As above.
                    unsafe { main.call() }
                }
            };
            compiled.finish();
            // SAFETY: Given null, it flushes every stream.
            unsafe { fflush(std::ptr::null_mut()) };
            Ok(result)
        }
    }
}
