//! The plan that launches a product.

use std::marker::PhantomData;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cuda_kit::launch::ensure_length;
use cuda_kit::{Claim, Defines};
use cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice,
};
use float_kit::Float;
use hopper_kit::overlap::{self, argument};
use kernels::quantised_product::wide::{ADD, GATED, MOST_VECTORS, OCTET, STORE};

use crate::format::Format;
use crate::rung::{Job, Rung};
use crate::variant::Variant;
use crate::weights::Weights;

/// The most vectors that one launch takes.
pub const MAX_BATCH: usize = MOST_VECTORS;

/// What becomes of the sums, before they are rounded to the output's type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(usize)]
pub enum Ending {
    /// `y = W x`.
    #[default]
    Store = STORE,
    /// `y += W x`, which adds to a residual.
    Add = ADD,
    /// `y = silu(G x) * (U x)`, where `G` is the first half of the matrix's rows and `U`
    /// the second. There are half as many outputs as rows.
    Gated = GATED,
}

impl Ending {
    /// The outputs for each vector, from a matrix with this many rows.
    pub fn outputs(self, rows: usize) -> usize {
        if self == Self::Gated { rows / 2 } else { rows }
    }
}

/// The kernels for one format of weights, from vectors of `X` to vectors of `Y`. It has
/// no scratch memory, and serves matrices of every shape.
pub struct Product<X, Y = X> {
    stream: Arc<CudaStream>,
    format: Format,
    rung: Rung,
    /// A different rung for a batch of one.
    single: Option<Rung>,
    /// Whether a launch may start before the kernel in front of it has ended.
    early: bool,
    types: PhantomData<(X, Y)>,
}

impl<X: Float, Y: Float> Product<X, Y> {
    /// Compiles the kernels, which will run on `stream`.
    pub fn new(
        stream: &Arc<CudaStream>,
        variant: Variant,
        format: Format,
    ) -> Result<Self> {
        let context = stream.context();
        ensure!(
            variant.runs_on(context)?,
            "tensor cores take bf16 from compute capability 8.0; use the default variant"
        );
        let types = Defines::new().set("INPUT", X::CUDA).set("OUTPUT", Y::CUDA);
        let early = matches!(variant, Variant::Overlapped | Variant::Auto)
            && overlap::is_possible(context)?;
        let defines = format
            .define(types)?
            .set("OVERLAP", u8::from(early))
            .require(format!("sizeof(Job) == {}", size_of::<Job>()));
        let compile = |variant| Rung::new(context, variant, format, defines.clone());
        let (rung, single) = match variant {
            Variant::Auto if !Variant::TensorCores.runs_on(context)? => {
                (Variant::Wide, None)
            }
            Variant::Auto => {
                (Variant::TensorCores, (format.bits() > 4).then_some(Variant::Wide))
            }
            _ => (variant, None),
        };
        let (rung, single) = (compile(rung)?, single.map(compile).transpose()?);
        Ok(Self {
            stream: stream.clone(),
            format,
            rung,
            single,
            early,
            types: PhantomData,
        })
    }

    /// Queues the product of `weights` with the `batch` vectors that lie one after
    /// another in `x`. Their results lie likewise in `y`. It allocates nothing and does
    /// not wait, so a graph can capture it.
    ///
    /// It is quickest if `x` starts on 16 bytes and the columns are a multiple of 8.
    pub fn launch(
        &self,
        weights: &Weights,
        batch: usize,
        x: &CudaView<X>,
        y: &mut CudaViewMut<Y>,
        ending: Ending,
    ) -> Result<()> {
        let job = self.job(weights, batch, ending)?;
        let [rows, columns] = weights.shape();
        ensure_length("x", x.len(), batch * columns)?;
        ensure_length("y", y.len(), batch * ending.outputs(rows))?;
        let [codes, groups] = weights.buffers();
        let _claim = Claim::on(&self.stream)
            .reads(&codes)?
            .reads(&groups)?
            .reads(x)?
            .writes(y)?;
        if rows == 0 {
            return Ok(());
        }
        let rung = self.single.as_ref().filter(|_| batch == 1).unwrap_or(&self.rung);
        let is_aligned = cuda_kit::is_aligned(x) && columns.is_multiple_of(OCTET);
        let (kernel, config) = (rung.kernel(job, is_aligned), rung.config(job)?);
        // Each address comes with a guard, which records the use once it is queued.
        let stream = &self.stream;
        let buffers = [
            codes.device_ptr(stream),
            groups.device_ptr(stream),
            x.device_ptr(stream),
            y.device_ptr_mut(stream),
        ];
        let [codes, groups, x, y] =
            buffers.each_ref().map(|(address, _)| argument(address));
        let mut arguments = [codes, groups, x, y, argument(&job)];
        // SAFETY: the arguments match, the weights have the format that was compiled for,
        // the vectors have the lengths in `job`, and wide loads of x are aligned. An early
        // kernel reads only weights before it waits, and no kernel in flight writes those.
        unsafe { overlap::launch(stream, kernel, config, &mut arguments, self.early) }
    }

    fn job(&self, weights: &Weights, batch: usize, ending: Ending) -> Result<Job> {
        let [rows, columns] = weights.shape();
        ensure!(
            weights.format() == self.format,
            "the weights are {} and the product is for {}; make one for each format",
            weights.format(),
            self.format
        );
        ensure_batch(batch)?;
        ensure!(
            ending != Ending::Gated || rows.is_multiple_of(2),
            "{rows} rows cannot be gated; put the gate's rows first, and as many after them"
        );
        let [rows, columns, batch, ending] =
            [rows, columns, batch, ending as usize].map(|number| number as u32);
        Ok(Job { rows, columns, batch, ending })
    }
}

fn ensure_batch(batch: usize) -> Result<()> {
    ensure!(
        (1..=MAX_BATCH).contains(&batch),
        "a batch has 1 to {MAX_BATCH} vectors, not {batch}; take more than that \
         {MAX_BATCH} at a time, or use a matrix multiplication"
    );
    Ok(())
}

/// The product of `weights` with each of the one to eight vectors in `x`, in a new
/// buffer. It runs on the stream of `x`, and does not wait.
pub fn multiply<T: Float>(weights: &Weights, x: &CudaView<T>) -> Result<CudaSlice<T>> {
    let [rows, columns] = weights.shape();
    ensure!(
        x.len().is_multiple_of(columns),
        "x has {} elements; give it whole vectors of {columns}, one for each column",
        x.len()
    );
    let batch = x.len().checked_div(columns).unwrap_or(1);
    ensure_batch(batch)?;
    let stream = x.stream();
    let product = Product::new(stream, Variant::default(), weights.format())?;
    let mut y = cuda_kit::zeros(stream, batch * rows)?;
    product.launch(weights, batch, x, &mut y.as_view_mut(), Ending::Store)?;
    Ok(y)
}
