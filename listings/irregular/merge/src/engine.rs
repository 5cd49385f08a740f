//! The launches of each rung, for any type.

use std::sync::Arc;

use anyhow::Result;
use cuda_kit::{launch, zeros};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE;
use cudarc::driver::{CudaFunction, CudaSlice, CudaStream, PushKernelArg};
use kernels::merge::co_ranks::{STEPS, THREADS};
use kernels::merge::{CO_RANKS, ONE_LAUNCH, ROUGH_CUTS, SEARCH, TILES};

use crate::format::Format;
use crate::lists::{List, Merged};
use crate::variant::Variant;

/// The most places that a thread has in a small tile.
const FEW_ITEMS: usize = 15;

struct Rung {
    merge: CudaFunction,
    /// The places of the output that a block fills.
    tile: usize,
    /// The kernel that finds the tiles' co-ranks beforehand, and room for them.
    cut: Option<(CudaFunction, CudaSlice<u64>)>,
}

pub(crate) struct Engine {
    stream: Arc<CudaStream>,
    capacity: usize,
    rung: Rung,
    /// The rung for short lists, if that is another.
    short: Option<Rung>,
    /// The most keys that count as short.
    most_short: usize,
}

impl Engine {
    pub(crate) fn new(
        stream: &Arc<CudaStream>,
        variant: Variant,
        format: &Format,
        capacity: usize,
    ) -> Result<Self> {
        let rung = |variant| Rung::new(stream, variant, format, capacity);
        // A warp's many probes cost little while the L2 cache keeps what they fetch.
        let cache = stream.context().attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)?;
        let most_short = cache as usize / 2 / format.item_bytes;
        let (rung, short) = match variant {
            Variant::Auto if capacity <= most_short => {
                (rung(Variant::OneLaunch)?, None)
            }
            Variant::Auto => (rung(variant)?, Some(rung(Variant::OneLaunch)?)),
            _ => (rung(variant)?, None),
        };
        Ok(Self { stream: stream.clone(), capacity, rung, short, most_short })
    }

    /// # Safety
    ///
    /// The buffers must be held, and of this engine's format. `merged` must have room
    /// for both lists.
    // ANCHOR: launch
    pub(crate) unsafe fn launch(
        &mut self,
        a: List,
        b: List,
        merged: Merged,
    ) -> Result<()> {
        let len = a.capacity + b.capacity;
        launch::ensure_capacity(len, self.capacity)?;
        if len == 0 {
            return Ok(());
        }
        let short = self.short.as_mut().filter(|_| len <= self.most_short);
        let rung = short.unwrap_or(&mut self.rung);
        let tiles = len.div_ceil(rung.tile);
        let mut merge = self.stream.launch_builder(&rung.merge);
        merge.arg(&a).arg(&b).arg(&merged);
        if let Some((kernel, ranks)) = &mut rung.cut {
            let config = launch::grid((tiles + 1).div_ceil(THREADS), THREADS)?;
            let mut cut = self.stream.launch_builder(kernel);
            // SAFETY: the arguments match, and there is a rank for each cut.
            unsafe { cut.arg(&a).arg(&b).arg(&mut *ranks).arg(&tiles).launch(config) }?;
            merge.arg(&*ranks);
        }
        // SAFETY: the arguments match, and no order of keys takes a kernel out of bounds.
        unsafe { merge.launch(launch::grid(tiles, THREADS)?) }?;
        Ok(())
    }
    // ANCHOR_END: launch
}

impl Rung {
    fn new(
        stream: &Arc<CudaStream>,
        variant: Variant,
        format: &Format,
        capacity: usize,
    ) -> Result<Self> {
        let (kernel, items) = match variant {
            Variant::Search => (SEARCH, 1),
            Variant::CoRanks => (CO_RANKS, STEPS),
            Variant::OneLaunch => (ONE_LAUNCH, format.items().min(FEW_ITEMS)),
            Variant::Tiles => (TILES, format.items()),
            Variant::RoughCuts | Variant::Auto => (ROUGH_CUTS, format.items()),
        };
        let source = format.defines.clone().set("ITEMS", items).around(kernel);
        let module = pattern_kit::module(stream.context(), &source)?;
        let tile = THREADS * items;
        let cut = if [TILES, ROUGH_CUTS].contains(&kernel) {
            let ranks = zeros(stream, capacity.div_ceil(tile) + 1)?;
            Some((module.load_function("cut")?, ranks))
        } else {
            None
        };
        Ok(Self { merge: module.load_function("merge")?, tile, cut })
    }
}
