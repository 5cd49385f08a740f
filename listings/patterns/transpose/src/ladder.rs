//! The kernels that each variant needs, and their sizes for each size of element.

use std::sync::Arc;

use anyhow::{Result, ensure};
use cuda_kit::Defines;
use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
};
use kernels::transpose::{
    LARGE, NAIVE, ORDERED, PACKED, PADDED, SKEWED, SMALL_TILES, THIN, TILED, WIDE,
    large, naive, thin, tiled, wide,
};

use crate::kernel::{Form, Kernel};
use crate::variant::Variant;

// ANCHOR: sizes
/// The elements in one access, a tile's height and width in squares of that side, and the
/// threads in a block.
type Sizes = [usize; 4];

/// For elements of `bytes`: the sizes for rows of whole words, and for any others.
fn sizes(bytes: usize) -> [Sizes; 2] {
    match bytes {
        1 => [[4, 64, 32, 256], [1, 128, 64, 256]],
        2 => [[4, 32, 32, 512], [1, 256, 64, 512]],
        4 => [[4, 32, 16, 512], [1, 128, 64, 512]],
        _ => [[2, 32, 32, 512], [1, 64, 64, 512]],
    }
}
// ANCHOR_END: sizes

/// The same for a matrix that fits in the L2 cache.
fn small_sizes(bytes: usize) -> [Sizes; 2] {
    match bytes {
        1 => [[4, 32, 16, 256], [1, 64, 64, 256]],
        2 | 4 => [[4, 16, 16, 256], [1, 64, 64, 256]],
        _ => [[2, 16, 16, 256], [1, 64, 32, 256]],
    }
}

/// Compiles kernels for elements of `bytes`, whose type in C++ is `element`.
pub(crate) struct Ladder<'a> {
    pub context: &'a Arc<CudaContext>,
    pub element: &'a str,
    pub bytes: usize,
}

impl Ladder<'_> {
    /// The kernels of `variant`, the best first. The last suits any matrix.
    pub fn kernels(&self, variant: Variant) -> Result<Vec<Kernel>> {
        ensure!(
            variant.takes(self.bytes),
            "{variant:?} moves only elements of 4 bytes, not {}; use the default variant",
            self.bytes
        );
        let plain = |source, pack, tile, block| {
            self.load(source, "transpose", pack, Form::Tiles { tile, block })
        };
        let small =
            |source, tile, step| Ok(vec![plain(source, 1, [tile; 2], [tile, step])?]);
        let large = || plain(LARGE, 1, [large::TALL, large::WIDE], [large::THREADS, 1]);
        match variant {
            Variant::Naive => small(NAIVE, naive::TILE, naive::STEP),
            // These three share the header that states their sizes.
            Variant::Tiled => small(TILED, tiled::TILE, tiled::STEP),
            Variant::Padded => small(PADDED, tiled::TILE, tiled::STEP),
            Variant::Ordered => small(ORDERED, tiled::TILE, tiled::STEP),
            Variant::Large => Ok(vec![large()?]),
            Variant::Wide => {
                let (tall, wide) = (wide::TALL, wide::WIDE);
                Ok(vec![
                    plain(WIDE, 4, [4 * tall, 4 * wide], [tall * wide, 1])?,
                    large()?,
                ])
            }
            Variant::Packed => self.general(None, None),
            Variant::Skewed => self.general(None, Some([0, 0])),
            Variant::Thin => self.general(Some(255), None),
            Variant::SmallTiles => self.small_tiles(),
            Variant::Auto => {
                // Past 64 fields a tile is full enough, and has the longer runs. Skewed tiles
                // are slow at the top and the bottom, so there must be many others.
                let sms =
                    self.context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
                let mut kernels = self.cached(64)?;
                kernels.extend(self.general(Some(64), Some([8, 8 * sms as usize]))?);
                Ok(kernels)
            }
        }
    }

    // ANCHOR: cached
    /// The kernels for a matrix that fits in the L2 cache beside its transpose.
    fn cached(&self, most_fields: usize) -> Result<Vec<Kernel>> {
        let cache = self.context.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)? as usize;
        let mut kernels = self.thin(most_fields, 4)?;
        kernels.extend(self.small_tiles()?);
        kernels.iter_mut().for_each(|kernel| kernel.most = cache / (2 * self.bytes));
        Ok(kernels)
    }
    // ANCHOR_END: cached

    fn small_tiles(&self) -> Result<Vec<Kernel>> {
        let sizes = small_sizes(self.bytes);
        sizes.into_iter().map(|sizes| self.packed(SMALL_TILES, sizes)).collect()
    }

    /// The packed kernels, with the thin ones if those are to take `most_fields`, and the
    /// skewed one if it is to take matrices with at least `fewest_tiles` down and in all.
    fn general(
        &self,
        most_fields: Option<usize>,
        fewest_tiles: Option<[usize; 2]>,
    ) -> Result<Vec<Kernel>> {
        let ([whole, single], is_small) = (sizes(self.bytes), self.bytes < 4);
        let mut kernels = Vec::new();
        if let Some(most_fields) = most_fields {
            kernels.extend(self.thin(most_fields, 16)?);
        }
        kernels.push(self.packed(PACKED, whole)?);
        if let Some(fewest_tiles) = fewest_tiles.filter(|_| is_small) {
            kernels.push(self.skewed(fewest_tiles)?);
        }
        kernels.push(self.packed(PACKED, single)?);
        Ok(kernels)
    }

    fn packed(
        &self,
        source: &str,
        sizes @ [pack, tall, wide, threads]: Sizes,
    ) -> Result<Kernel> {
        let form =
            Form::Tiles { tile: [pack * tall, pack * wide], block: [threads, 1] };
        self.load(&self.defines(sizes).around(source), "transpose", pack, form)
    }

    fn skewed(&self, [down, in_all]: [usize; 2]) -> Result<Kernel> {
        let sizes @ [pack, tall, wide, threads] =
            [4 / self.bytes, 64, 32 * self.bytes, 512];
        let extra = 32 / self.bytes;
        let tile @ [rows, columns] = [pack * tall - extra, pack * (wide - 1)];
        let agreed =
            format!("SECTOR == {extra} && ROWS == {rows} && COLUMNS == {columns}");
        let source = self.defines(sizes).require(agreed).around(SKEWED);
        let fewest = [down * rows, in_all * rows * columns];
        self.load(
            &source,
            "transpose",
            pack,
            Form::Skewed { tile, threads, extra, fewest },
        )
    }

    fn defines(&self, [pack, tall, wide, threads]: Sizes) -> Defines {
        let defines = Defines::new().set("ELEMENT", self.element).set("PACK", pack);
        defines.set("TALL", tall).set("WIDE", wide).set("THREADS", threads)
    }

    /// The thin kernels, whose threads each move up to `most_items` words.
    fn thin(&self, most_fields: usize, most_items: usize) -> Result<Vec<Kernel>> {
        let packs = if self.bytes < 4 { vec![4 / self.bytes, 1] } else { vec![1] };
        let mut kernels = Vec::new();
        for pack in packs {
            // Taking a word apart needs a register for each of its elements.
            let items = most_items.min(32 / pack);
            let defines = Defines::new().set("ELEMENT", self.element).set("PACK", pack);
            let source = defines.set("ITEMS", items).around(THIN);
            let words = thin::THREADS * items;
            for (name, short) in [("split", 1), ("join", 0)] {
                let form = Form::Thin { short, most_fields, words };
                kernels.push(self.load(&source, name, pack, form)?);
            }
        }
        Ok(kernels)
    }

    fn load(
        &self,
        source: &str,
        name: &str,
        pack: usize,
        form: Form,
    ) -> Result<Kernel> {
        let function =
            pattern_kit::module(self.context, source)?.load_function(name)?;
        Ok(Kernel { function, form, pack, most: usize::MAX })
    }
}
