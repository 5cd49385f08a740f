//! The product along a merge path that has been traced beforehand.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::zeros;
use cudarc::driver::{
    CudaFunction, CudaModule, CudaSlice, CudaView, CudaViewMut, PushKernelArg,
};
use kernels::sparse_product::merge::{THREADS, TILE};

use crate::matrix::{Matrix, Real, grid_of};

pub struct Path<T> {
    /// For each thread, a bit for each of its steps, set where a row ends.
    ends: CudaSlice<u16>,
    /// The rows that end before each tile, and then all of them.
    tile_rows: CudaSlice<u32>,
    carries: CudaSlice<T>,
    add_carries: CudaFunction,
}

impl<T: Real> Path<T> {
    pub fn trace(matrix: &Matrix<T>, module: &Arc<CudaModule>) -> Result<Self> {
        let pattern = matrix.pattern();
        let (stream, rows, entries) =
            (pattern.stream(), pattern.rows(), pattern.entries());
        let tiles = (rows + entries).div_ceil(TILE).max(1);
        let mut path = Self {
            ends: zeros(stream, tiles * THREADS)?,
            tile_rows: zeros(stream, tiles + 1)?,
            carries: zeros(stream, tiles)?,
            add_carries: module.load_function("add_carries")?,
        };
        let trace = module.load_function("trace")?;
        let mut launch = stream.launch_builder(&trace);
        launch.arg(pattern.offsets()).arg(&rows).arg(&entries);
        launch.arg(&mut path.ends).arg(&mut path.tile_rows);
        // SAFETY: there are bits for each thread, and a row for each block and one
        // more.
        unsafe { launch.launch(grid_of(tiles * THREADS)?) }?;
        Ok(path)
    }

    /// # Safety
    ///
    /// The path must be this matrix's, `multiply` must be of the same module, `x` must
    /// have an element for each column, and `y` one for each row.
    pub unsafe fn launch(
        &mut self,
        matrix: &Matrix<T>,
        multiply: &CudaFunction,
        x: &CudaView<T>,
        y: &mut CudaViewMut<T>,
    ) -> Result<()> {
        let pattern = matrix.pattern();
        let (steps, tiles) = (pattern.rows() + pattern.entries(), self.carries.len());
        let mut launch = pattern.stream().launch_builder(multiply);
        launch.arg(&self.ends).arg(&self.tile_rows);
        launch.arg(pattern.indices()).arg(matrix.values()).arg(x).arg(&mut *y);
        launch.arg(&steps).arg(&mut self.carries);
        // SAFETY: the path was traced on this grid, from offsets that have been
        // checked.
        unsafe { launch.launch(grid_of(tiles * THREADS)?) }?;
        if tiles > 1 {
            let mut launch = pattern.stream().launch_builder(&self.add_carries);
            launch.arg(pattern.offsets()).arg(&self.tile_rows).arg(&self.carries);
            launch.arg(y).arg(&tiles);
            // SAFETY: a tile reads only earlier tiles' carries, and adds to a row of
            // its own.
            unsafe { launch.launch(grid_of(tiles)?) }?;
        }
        Ok(())
    }
}
