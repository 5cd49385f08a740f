//! Choosing the largest, and putting them in order.

use std::marker::PhantomData;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cuda_kit::launch::{MAX_SIDE, ensure_length, grid};
use cuda_kit::{Claim, zeros};
use cudarc::driver::{
    CudaFunction, CudaSlice, CudaStream, CudaView, CudaViewMut, DeviceSlice,
    PushKernelArg,
};
use float_kit::Float;
use kernels::top_k::SORT;
use kernels::top_k::sort::RUN;

use crate::choose::Chooser;
use crate::variant::Variant;

/// The kernels and scratch memory for the `k` largest in each row of one shape.
///
/// The scratch is 16 bytes for each result, and at most a word for every 32 bytes of a
/// row. One block selects for each row, so a `k` of millions in a single row is better
/// served by a sort.
pub struct TopK<T> {
    stream: Arc<CudaStream>,
    shape: [usize; 2],
    k: usize,
    chooser: Chooser,
    sort_runs: CudaFunction,
    merge: CudaFunction,
    keys: [CudaSlice<u64>; 2],
    element: PhantomData<T>,
}

impl<T: Float> TopK<T> {
    /// A plan for a row-major matrix of `[rows, columns]`, and any `k` up to the columns.
    pub fn new(
        stream: &Arc<CudaStream>,
        variant: Variant,
        shape @ [rows, columns]: [usize; 2],
        k: usize,
    ) -> Result<Self> {
        ensure_sides(shape)?;
        ensure!(
            k <= columns,
            "k is {k} and a row has {columns} elements; ask for fewer"
        );
        // cudarc looks up a loaded kernel without making its context current.
        stream.context().bind_to_thread()?;
        let source = float_kit::defines::<T>().around(SORT);
        let module = pattern_kit::module(stream.context(), &source)?;
        Ok(Self {
            stream: stream.clone(),
            shape,
            k,
            chooser: Chooser::new::<T>(stream, variant, shape, k)?,
            sort_runs: module.load_function("sort_runs")?,
            merge: module.load_function("merge")?,
            keys: [zeros(stream, rows * k)?, zeros(stream, rows * k)?],
            element: PhantomData,
        })
    }

    /// Queues the selection. `values` is given `k` elements for each row, from the
    /// largest, and `positions` their columns. It allocates nothing and does not wait, so
    /// a graph can capture it.
    pub fn launch(
        &mut self,
        x: &CudaView<T>,
        values: &mut CudaViewMut<T>,
        positions: &mut CudaViewMut<u32>,
    ) -> Result<()> {
        let ([rows, columns], k) = (self.shape, self.k);
        ensure_matrix(x.len(), self.shape)?;
        ensure_length("values", values.len(), rows * k)?;
        ensure_length("positions", positions.len(), rows * k)?;
        let _claim =
            Claim::on(&self.stream).reads(x)?.writes(values)?.writes(positions)?;
        if rows * k == 0 {
            return Ok(());
        }
        let config = grid(rows * k.div_ceil(RUN), RUN)?;
        // SAFETY: the buffers have the plan's shape, which is not empty.
        unsafe { self.chooser.launch(x, &mut self.keys, self.shape, k) }?;

        let [from, to] = &mut self.keys;
        let (mut from, mut to, columns, k) = (from, to, columns as u32, k as u32);
        let runs =
            (RUN.ilog2()..32).map(|power| 1u32 << power).take_while(|&run| run < k);
        for run in [None].into_iter().chain(runs.map(Some)) {
            let kernel = if run.is_some() { &self.merge } else { &self.sort_runs };
            let mut launch = self.stream.launch_builder(kernel);
            launch
                .arg(x)
                .arg(&*from)
                .arg(&mut *to)
                .arg(&mut *values)
                .arg(&mut *positions);
            launch.arg(&columns).arg(&k);
            if let Some(run) = &run {
                launch.arg(run);
            }
            // SAFETY: the arguments match, and `from` has k keys of each row of x.
            unsafe { launch.launch(config) }?;
            (from, to) = (to, from);
        }
        Ok(())
    }
}

pub(crate) fn ensure_sides([rows, columns]: [usize; 2]) -> Result<()> {
    ensure!(
        rows.max(columns) <= MAX_SIDE,
        "{rows}x{columns} has a side over the limit of {MAX_SIDE}; split it into pieces"
    );
    Ok(())
}

pub(crate) fn ensure_matrix(
    len: usize,
    shape @ [rows, columns]: [usize; 2],
) -> Result<()> {
    ensure_sides(shape)?;
    ensure_length(&format!("an input of {rows}x{columns}"), len, rows * columns)
}

/// The `k` largest values in each row of `x`, from the largest, and their columns. It
/// runs on the stream of `x`, and does not wait.
pub fn largest<T: Float>(
    x: &CudaView<T>,
    shape: [usize; 2],
    k: usize,
) -> Result<(CudaSlice<T>, CudaSlice<u32>)> {
    ensure_matrix(x.len(), shape)?;
    let stream = x.stream();
    let mut plan = TopK::new(stream, Variant::default(), shape, k)?;
    let (mut values, mut positions) =
        (zeros(stream, shape[0] * k)?, zeros(stream, shape[0] * k)?);
    plan.launch(x, &mut values.as_view_mut(), &mut positions.as_view_mut())?;
    Ok((values, positions))
}
