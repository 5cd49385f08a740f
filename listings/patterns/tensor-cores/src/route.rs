//! From a rung and a problem to a kernel and its launch.

use anyhow::{Result, ensure};
use cudarc::driver::{DeviceRepr, PushKernelArg};
use kernels::tensor_cores::*;
use matmul::engine::cost::{Cost, cheapest};
use matmul::engine::{
    Card, Operand, Problem, Recipe, Tiling, Workshop, few_vectors, one_vector, tiles,
    vectors,
};

use crate::fitting::{self, Cut, Fit};
use crate::hopper::{self, LARGE, NARROW, PAIR, Tile};
use crate::padding::pad;
use crate::slices::Slices;
use crate::variant::Variant::{self, *};

/// The kernel that has been chosen for a problem.
pub(crate) struct Route {
    pub recipe: Recipe,
    pub tiling: Tiling,
    kind: Kind,
}

/// What a kernel takes, and how it loads A and B.
enum Kind {
    /// The arguments of `matrix_vector.cu` and `one_vector.cu`.
    Vectors(Box<vectors::Product>),
    /// Operands of any alignment, and a tiling.
    Elements,
    /// Operands in whole runs of these lengths, and a tiling.
    Runs([usize; 2]),
    /// Operands in whole chunks, and k.
    Squares,
    /// Tensor maps, and k.
    Boxes(Tile),
    /// Tensor maps and a tiling, on a persistent grid.
    Resident(Tile),
    /// The same with one or two maps of each operand, or those maps for a cluster that pools.
    Strips(Tile),
}

/// The multiply-adds below which a product starts while it is being padded. Its blocks then
/// land on the SMs in no order, which costs a longer product more than it saves.
const SHORT: f64 = 4e9;

/// The elements of A, and of B, that `MmaSync` copies at once. Pairs are slower than
/// chunks, but padding does not pay for an operand that only one tile will read.
pub(crate) fn copied_at_once(problem: &Problem) -> [usize; 2] {
    use mma_sync::{CHUNK, TILE_M, TILE_N};
    let run = |operand: Operand, is_read_once: bool| {
        let only_pairs = operand.comes_in(2, 2) && !operand.comes_in(CHUNK, 2);
        if only_pairs && is_read_once { 2 } else { CHUNK }
    };
    [
        run(problem.a, problem.shape.n <= TILE_N),
        run(problem.b, problem.shape.m <= TILE_M),
    ]
}

impl Route {
    /// The route of a `rung`, which is not `Auto`.
    pub fn new(rung: Variant, problem: &Problem, card: Card) -> Result<Self> {
        let (shape, sms) = (problem.shape, card.sms);
        let boxes = |tile: Tile, recipe| {
            Ok(Self {
                recipe,
                tiling: Tiling::new(shape, tile.span())?,
                kind: Kind::Boxes(tile),
            })
        };
        let resident = |source, tile: Tile| {
            let tiling = Tiling::new(shape, tile.span())?;
            let recipe = tile.resident_recipe(source, problem, &tiling);
            Ok(Self { recipe, tiling, kind: Kind::Resident(tile) })
        };
        let fitted =
            |cuts| Ok(Self::fitted(problem, fitting::choose(problem, sms, cuts)?));
        match rung {
            CudaCores => {
                let (tile, tiling) = tiles::choose(problem, card, true)?;
                let recipe = tiles::recipe(CUDA_CORES, tile, problem);
                Ok(Self { recipe, tiling, kind: Kind::Elements })
            }
            Wmma => Self::wmma(problem),
            MmaSync => Self::mma_sync(problem, sms),
            BulkCopies => {
                let tile = Tile { stages: 1, ..LARGE };
                let mut recipe = tile.recipe(BULK_COPIES, problem);
                recipe.threads -= bulk_copies::WARPGROUP; // It has no producer.
                boxes(tile, recipe)
            }
            Specialised => boxes(LARGE, LARGE.recipe(SPECIALISED, problem)),
            NarrowTiles => boxes(NARROW, NARROW.recipe(NARROW_TILES, problem)),
            Persistent => resident(PERSISTENT, LARGE),
            Clusters => resident(CLUSTERS, PAIR),
            FittedTiles => fitted(&[Cut::Whole]),
            SplitK | Auto => fitted(&[Cut::Whole, Cut::Split]),
            PooledSums => fitted(&[Cut::Pooled]),
            TurnedTiles => fitted(&[Cut::Turned]),
            SharedLoads => fitted(&[Cut::Shared]),
            SlicedK => {
                let (slices, _) = Slices::choose(problem, sms);
                let (recipe, tiling) =
                    (slices.recipe(problem), slices.tiling(problem)?);
                Ok(Self { recipe, tiling, kind: Kind::Elements })
            }
            OneVector if one_vector::takes(shape) => {
                one_vector::product(ONE_VECTOR, problem, sms).map(Self::vectors)
            }
            MatrixVector | OneVector => {
                few_vectors::product(MATRIX_VECTOR, problem, sms).map(Self::vectors)
            }
        }
    }

    /// The route of one way of fitting Hopper's tiles.
    pub fn fitted(problem: &Problem, Fit { tile, tiling, .. }: Fit) -> Self {
        let recipe = match (tile.pool, tile.turned) {
            (1, false) => tile.fitted_recipe(FITTED_TILES, problem, &tiling),
            (1, true) => tile.fitted_recipe(TURNED_TILES, problem, &tiling),
            _ => tile.pooled_recipe(POOLED_SUMS, problem),
        };
        Self { recipe, tiling, kind: Kind::Strips(tile) }
    }

    fn vectors(product: vectors::Product) -> Self {
        let (recipe, tiling) = (product.recipe.clone(), product.tiling);
        Self { recipe, tiling, kind: Kind::Vectors(Box::new(product)) }
    }

    fn wmma(problem: &Problem) -> Result<Self> {
        use wmma::*;
        ensure!(
            problem.transposed == [false; 2],
            "Wmma takes no transposed matrix; use the default variant"
        );
        let recipe = Recipe {
            source: WMMA,
            entry: "multiply",
            threads: THREADS,
            ..Recipe::default()
        };
        let tiling = Tiling::new(problem.shape, [TILE_M, TILE_N])?;
        Ok(Self { recipe, tiling, kind: Kind::Squares })
    }

    fn mma_sync(problem: &Problem, sms: usize) -> Result<Self> {
        use mma_sync::*;
        let runs = copied_at_once(problem);
        let recipe = Recipe {
            source: MMA_SYNC,
            entry: "multiply",
            defines: vec![
                ("A_TRANSPOSED", problem.transposed[0].into()),
                ("B_TRANSPOSED", problem.transposed[1].into()),
                ("A_RUN", runs[0]),
                ("B_RUN", runs[1]),
            ],
            sizes: Vec::new(),
            threads: THREADS,
            shared_bytes: STAGES * (TILE_M + TILE_N) * TILE_K * 2,
        };
        let (tile, granule) = ([TILE_M, TILE_N], TILE_K);
        let cost = Cost { tile, granule, step: 11.0, lone_step: 16.0, element: 0.12 };
        let ((), tiling) = cheapest(problem.shape, sms, [((), cost)], true)?;
        Ok(Self { recipe, tiling, kind: Kind::Runs(runs) })
    }

    // ANCHOR: needs_padding
    /// Whether the kernel cannot load A as it lies, and whether it cannot load B.
    pub fn needs_padding(&self, problem: &Problem) -> [bool; 2] {
        let operands = [problem.a, problem.b];
        [0, 1].map(|i| match self.kind {
            Kind::Vectors(_) | Kind::Elements => false,
            Kind::Runs(runs) => !operands[i].comes_in(runs[i], 2),
            Kind::Squares => !operands[i].comes_in(pad::CHUNK, 2),
            // The copy engine can stop in the middle of a chunk.
            Kind::Boxes(_) | Kind::Resident(_) | Kind::Strips(_) => {
                !operands[i].starts_on(pad::CHUNK, 2)
            }
        })
    }
    // ANCHOR_END: needs_padding

    /// Queues `problem`, after copying any operand that needs it.
    ///
    /// # Safety
    ///
    /// The route must have been made for `problem`, whose matrices must be of `bf16` and
    /// alive. Only the rungs for vectors and `CudaCores` may have a `k` of 0.
    pub unsafe fn launch(&self, workshop: &Workshop, problem: &Problem) -> Result<()> {
        let Self { recipe, tiling, kind } = self;
        let mut problem = *problem;
        let [a, b] = self.needs_padding(&problem);
        let awkward = [a.then_some(&mut problem.a), b.then_some(&mut problem.b)];
        // SAFETY: the operands are alive, and with k above 0 they are not empty.
        let copies = unsafe { pad(workshop, awkward) }?;
        let is_short = problem.shape.operations() < 2.0 * SHORT;
        let early = copies.is_some() && is_short && workshop.overlaps();
        let problem = &problem;
        // SAFETY: each kind gets its kernel's arguments, aligned as it needs them. The
        // copies are freed in stream order, after the launch.
        unsafe {
            match kind {
                Kind::Vectors(product) => product.launch(workshop),
                Kind::Elements | Kind::Runs(_) => {
                    tiles::launch(workshop, recipe, *tiling, problem)
                }
                Kind::Squares => {
                    self.launch_plainly(workshop, &[problem.a, problem.b], problem)
                }
                Kind::Boxes(tile) => {
                    self.launch_plainly(workshop, &tile.maps(problem)?, problem)
                }
                Kind::Resident(tile) => {
                    let (kernel, maps) =
                        ((recipe, *tile, *tiling), tile.maps(problem)?);
                    hopper::launch_resident(workshop, kernel, &maps, problem, early)
                }
                Kind::Strips(tile) if tile.pool > 1 => hopper::launch_pooled(
                    workshop,
                    (recipe, *tile, *tiling),
                    problem,
                    early,
                ),
                Kind::Strips(tile) => {
                    let (kernel, maps) =
                        ((recipe, *tile, *tiling), tile.strip_maps(problem)?);
                    hopper::launch_resident(workshop, kernel, &maps, problem, early)
                }
            }
        }
    }

    /// Launches a block for each tile.
    ///
    /// # Safety
    ///
    /// The kernel must take `a`, `b`, C and k, which must describe live matrices.
    unsafe fn launch_plainly<T: DeviceRepr>(
        &self,
        workshop: &Workshop,
        [a, b]: &[T; 2],
        problem: &Problem,
    ) -> Result<()> {
        let kernel = workshop.kernel(&self.recipe)?;
        let (c, k) = (problem.output(), problem.shape.k as i32);
        let mut launch = workshop.stream().launch_builder(&kernel.function);
        launch.arg(a).arg(b).arg(&c).arg(&k);
        // SAFETY: the caller vouches for the arguments, and the kernel guards its edges.
        unsafe { launch.launch(kernel.config(self.tiling.tiles())?) }?;
        Ok(())
    }
}
