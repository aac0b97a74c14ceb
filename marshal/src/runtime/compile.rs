//! Where a program comes from: a bundle, the cache, or the driver's compiler, in that order.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::{Mutex, RwLock};

use super::bundle::{Binary, Signatures};
use super::driver::RawProgram;
use super::{Bundle, Bundled, Cache, Device, Target, signature};
use crate::codegen::with_own_places;
use crate::{Error, Result, Unit};

/// Where a device looks for binaries.
pub(super) struct Supply {
    bundle: RwLock<Bundle>,
    cache: Mutex<Option<Cache>>,
    bundles_only: AtomicBool,
    /// Programs that go into a cache when the device closes.
    unsaved: Mutex<Vec<Unsaved>>,
}

type Unsaved = (Cache, Bundled, Target, Arc<Compiled>);

impl Default for Supply {
    fn default() -> Self {
        let cache = Mutex::new(Cache::from_environment());
        let (bundle, bundles_only, unsaved) = Default::default();
        Self { bundle, cache, bundles_only, unsaved }
    }
}

impl Drop for Supply {
    fn drop(&mut self) {
        for (cache, program, target, compiled) in self.unsaved.get_mut().drain(..) {
            cache.put(program, &target, || compiled.binary(&target));
        }
    }
}

/// A program that is ready to give kernels.
pub(super) struct Compiled {
    pub raw: RawProgram,
    pub signatures: Signatures,
}

impl Compiled {
    pub fn binary(&self, target: &Target) -> Result<Binary> {
        let none = || Error::Usage(format!("the driver of {target} gives out no binaries"));
        let bytes = self.raw.binary()?.ok_or_else(none)?;
        Ok(Binary { target: target.clone(), signatures: self.signatures.clone(), bytes })
    }
}

impl Device {
    /// From now on, takes programs from `bundle` too, where it has them for this device.
    ///
    /// A binary is used only for the very source, options and layouts that it was made from.
    pub fn use_bundle(&self, bundle: Bundle) {
        self.0.supply.bundle.write().merge(bundle);
    }

    /// From now on, acts as a device with no compiler: a program that no bundle has is an error.
    pub fn use_bundles_only(&self) {
        self.0.supply.bundles_only.store(true, Relaxed);
    }

    /// Replaces [the usual cache](Cache::from_environment). With `None`, nothing is kept on disk.
    pub fn set_cache(&self, cache: Option<Cache>) {
        *self.0.supply.cache.lock() = cache;
    }

    /// What the binaries that it compiles are for.
    pub fn target(&self) -> Result<Target> {
        let (info, bits) =
            (self.info(), self.0.info.id.number(cl3::device::CL_DEVICE_ADDRESS_BITS)?);
        let driver = format!("{}; {}; {bits}-bit", info.platform, info.versions.join("; "));
        Ok(Target { device: info.name.clone(), driver: Some(driver) })
    }

    pub(super) fn obtain(&self, unit: &Unit) -> Result<Arc<Compiled>> {
        let (program, target) = (Bundled::of(unit), self.target()?);
        let can_build = self.capabilities().compiler && !self.0.supply.bundles_only.load(Relaxed);
        let (bundle, mut refusal) = (self.0.supply.bundle.read(), None);
        for binary in bundle.binaries(&program, &target) {
            match self.load_binary(&program, binary) {
                Ok(compiled) => return Ok(compiled),
                Err(Error::Build { log, .. }) => refusal = Some(log),
                Err(error) if !can_build => return Err(error),
                Err(_) => {}
            }
        }
        if !can_build {
            return Err(bundle.miss(&program, &target, refusal));
        }
        drop(bundle);

        // A file that the driver reads for itself can change unseen.
        let is_complete =
            unit.open_includes().next().is_none() && !unit.options.contains("-include");
        let Some(cache) = self.0.supply.cache.lock().clone().filter(|_| is_complete) else {
            return self.build_source(&program);
        };
        if let Some(Ok(compiled)) =
            cache.get(&program, &target).map(|binary| self.load_binary(&program, &binary))
        {
            return Ok(compiled);
        }
        let compiled = self.build_source(&program)?;
        self.save(cache, program, target, &compiled);
        Ok(compiled)
    }

    /// PoCL makes a kernel's machine code at its first launch. To give out a binary it compiles every
    /// kernel, launched or not, and adds the code of the launches so far.
    fn save(&self, cache: Cache, program: Bundled, target: Target, compiled: &Arc<Compiled>) {
        let is_pocl = self.is_pocl();
        let has_own_cache =
            std::env::var("POCL_KERNEL_CACHE").map_or(true, |it| it.starts_with('1'));
        if is_pocl && !has_own_cache {
            // Nothing else keeps the launches' code.
            self.0.supply.unsaved.lock().push((cache, program, target, compiled.clone()));
        } else if !is_pocl || compiled.signatures.len() <= 2 {
            // For more kernels, PoCL's own cache is nearly as quick, and costs a first run nothing.
            cache.put(program, &target, || compiled.binary(&target));
        }
    }

    /// The program as this device already has it, or else built from source.
    pub(super) fn loaded_or_built(&self, program: &Bundled) -> Result<Arc<Compiled>> {
        self.loaded(program.options(), program.text())
            .map_or_else(|| self.build_source(program), Ok)
    }

    fn build_source(&self, program: &Bundled) -> Result<Arc<Compiled>> {
        if !self.capabilities().compiler {
            return Err(Error::Unsupported {
                what: format!("`{}` is source", program.name()),
                device: self.name().to_owned(),
                feature: "compiler",
                help: "add a binary from the vendor's offline compiler",
            });
        }
        let raw = self.0.context.program(program.text())?;
        self.0.builds.fetch_add(1, Relaxed);
        let mut built = self.finish_program(&raw, program.name(), program.options());
        if let Err(Error::Build { log, .. }) = &mut built {
            *log = with_own_places(log, program.text());
        }
        built?;
        let signatures = if self.has_argument_info() {
            signature::from_driver(&raw)?
        } else {
            signature::from_source(program.text())
        };
        Ok(Arc::new(Compiled { raw, signatures }))
    }

    fn load_binary(&self, program: &Bundled, binary: &Binary) -> Result<Arc<Compiled>> {
        let raw = self.build_binary(program.name(), program.options(), &binary.bytes)?;
        let signatures = match binary.target.driver {
            Some(_) => binary.signatures.clone(),
            None => signature::from_source(program.text()),
        };
        Ok(Arc::new(Compiled { raw, signatures }))
    }

    pub(super) fn build_binary(
        &self,
        name: &str,
        options: &str,
        bytes: &[u8],
    ) -> Result<RawProgram> {
        let raw = self.0.context.program_from_binary(self.0.info.id, bytes)?;
        let raw = raw.map_err(|log| self.build_error(name, options, log))?;
        self.finish_program(&raw, name, options).map(|()| raw)
    }

    /// A binary needs this step as source does.
    fn finish_program(&self, raw: &RawProgram, name: &str, options: &str) -> Result<()> {
        let more = if self.has_argument_info() { " -cl-kernel-arg-info" } else { "" };
        let options = format!("{options}{more}");
        let c_options = CString::new(options.trim())
            .map_err(|_| Error::Usage("a build option has a NUL byte".into()))?;
        raw.build(self.0.info.id, &c_options)?.map_err(|log| self.build_error(name, &options, log))
    }

    fn build_error(&self, name: &str, options: &str, log: String) -> Error {
        let (program, device) = (name.to_owned(), self.name().to_owned());
        Error::Build { program, device, options: options.trim().to_owned(), log }
    }

    pub(super) fn has_argument_info(&self) -> bool {
        self.capabilities().version >= (1, 2)
    }
}
