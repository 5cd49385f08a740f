//! The rungs that use `wgmma` and the copy engine.

use anyhow::{Result, ensure};
use cudarc::driver::DeviceRepr;
use hopper_kit::TensorMap;
use hopper_kit::overlap::{self, argument};
use kernels::tensor_cores::persistent::{CHUNK, PANEL, WARPGROUP, WGMMA_M};
use matmul::Shape;
use matmul::engine::{Operand, Problem, Recipe, Tiling, Workshop};

use crate::tensor_map::{Maps, map_of};

/// One way of compiling a Hopper kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tile {
    /// The rows and columns of C for a block, or of Cᵀ if it is `turned`.
    pub sides: [usize; 2],
    /// The steps in a stage.
    pub depth: usize,
    /// The blocks in a cluster, whose tiles lie one above another.
    pub cluster: usize,
    /// The blocks in a cluster that each do a part of one tile.
    pub pool: usize,
    /// The stages in its ring.
    pub stages: usize,
    /// Whether the kernel works out Cᵀ = Bᵀ·Aᵀ.
    pub turned: bool,
}

pub(crate) const LARGE: Tile = Tile {
    sides: [128, 256],
    depth: PANEL,
    cluster: 1,
    pool: 1,
    stages: 4,
    turned: false,
};
pub(crate) const PAIR: Tile = Tile { cluster: 2, ..LARGE };
pub(crate) const NARROW: Tile = Tile { sides: [128, 64], ..LARGE };

const KIB: usize = 1024;
/// The most shared memory that Hopper gives a block.
const SHARED_BYTES: usize = 227 * KIB;
/// The barriers are padded to a panel's alignment.
const BARRIER_BYTES: usize = KIB;
/// A longer ring gains nothing.
const MOST_STAGES: usize = 8;
/// The rows of C that a warp holds, and so the height of its trays.
const WARP_ROWS: usize = 16;

/// About how many clusters of `blocks` a card of `sms` SMs holds. A cluster's SMs must be
/// neighbours, so larger ones leave some SMs without one: up to 15 of an H100's 132.
pub(crate) fn clusters_on(sms: usize, blocks: usize) -> usize {
    let usable = if blocks > 2 { sms * 8 / 9 } else { sms };
    (usable / blocks).max(1)
}

impl Tile {
    /// A tile like this one with other `sides`, and as many stages as fit.
    pub fn filling_an_sm(self, sides: [usize; 2]) -> Self {
        let tile = Self { sides, ..self };
        let room = (SHARED_BYTES - BARRIER_BYTES).saturating_sub(tile.exit_bytes());
        Self { stages: MOST_STAGES.min(room / tile.stage_bytes()), ..tile }
    }

    /// About how many jobs `sms` SMs work on at once.
    pub fn room(self, sms: usize) -> usize {
        clusters_on(sms, self.cluster)
    }

    /// The rows and columns of C for a cluster.
    pub fn span(self) -> [usize; 2] {
        [self.cluster * self.sides[0], self.sides[1]]
    }

    fn stage_bytes(self) -> usize {
        (self.sides[0] + self.sides[1].next_multiple_of(PANEL)) * PANEL * 2
    }

    /// Each warp's trays. A second would cost the very largest tiles their fourth stage.
    fn trays(self) -> usize {
        if self.sides[0] == 192 && self.sides[1] > 128 { 1 } else { 2 }
    }

    /// The shared memory that sums pass through: the trays, or a pool's inbox.
    fn exit_bytes(self) -> usize {
        let [rows, columns] = self.sides;
        match self.pool {
            1 => self.trays() * rows * PANEL * 2,
            pool => rows * columns.next_multiple_of(CHUNK * pool) * size_of::<f32>(),
        }
    }

    // ANCHOR: view
    /// `problem` as the kernel sees it. No element moves, and C stays as it is.
    pub fn view(self, problem: &Problem) -> Problem {
        let Problem { shape: Shape { m, n, k }, a, b, transposed, .. } = *problem;
        if !self.turned {
            return *problem;
        }
        let (shape, transposed) =
            (Shape { m: n, n: m, k }, [!transposed[1], !transposed[0]]);
        Problem { shape, a: b, b: a, transposed, ..*problem }
    }
    // ANCHOR_END: view

    /// How to compile `source` for `problem`, with the threads and memory of a ring.
    pub fn recipe(self, source: &'static str, problem: &Problem) -> Recipe {
        let ([rows, columns], transposed) = (self.sides, self.view(problem).transposed);
        Recipe {
            source,
            entry: "multiply",
            defines: vec![
                ("TILE_ROWS", rows),
                ("TILE_COLUMNS", columns),
                ("TILE_DEPTH", self.depth),
                ("STAGE_COUNT", self.stages),
                ("A_TRANSPOSED", transposed[0].into()),
                ("B_TRANSPOSED", transposed[1].into()),
            ],
            sizes: Vec::new(),
            threads: (rows / WGMMA_M + 1) * WARPGROUP,
            shared_bytes: self.stages * self.stage_bytes() + BARRIER_BYTES,
        }
    }

    /// The same for a persistent kernel, which has trays too.
    pub fn resident_recipe(
        self,
        source: &'static str,
        problem: &Problem,
        tiling: &Tiling,
    ) -> Recipe {
        let mut recipe = self.recipe(source, problem);
        recipe.shared_bytes += self.exit_bytes();
        recipe.defines.push(("TRAYS", self.trays()));
        recipe.defines.push(("SPLIT", (tiling.parts() > 1).into()));
        recipe.defines.push(("C_IN_CHUNKS", problem.c.comes_in(CHUNK, 2).into()));
        recipe
    }

    /// The same for one that loads strips, and needs a second map of an operand whose last
    /// strip has a shorter box.
    pub fn fitted_recipe(
        self,
        source: &'static str,
        problem: &Problem,
        tiling: &Tiling,
    ) -> Recipe {
        let mut recipe = self.resident_recipe(source, problem, tiling);
        recipe.defines.push(("CLUSTER", self.cluster));
        self.with_strips(recipe, problem)
    }

    /// The same for `pooled_sums.cu`, whose inbox takes the place of the trays.
    pub fn pooled_recipe(self, source: &'static str, problem: &Problem) -> Recipe {
        let mut recipe = self.recipe(source, problem);
        recipe.shared_bytes += self.exit_bytes();
        recipe.defines.push(("PARTS", self.pool));
        self.with_strips(recipe, problem)
    }

    fn with_strips(self, mut recipe: Recipe, problem: &Problem) -> Recipe {
        let [a, b] =
            self.boxes(problem).map(|(_, whole, last)| 1 + usize::from(last != whole));
        recipe.defines.extend([("A_MAPS", a), ("B_MAPS", b)]);
        recipe
    }

    /// Each operand of the view, with the sides of its usual box and of its last.
    fn boxes(self, problem: &Problem) -> [(Operand, [usize; 2], [usize; 2]); 2] {
        let Problem { a, b, transposed, .. } = self.view(problem);
        let boxes = |operand: Operand, side: usize, along_k: bool| {
            let all = if along_k { operand.rows } else { operand.columns } as usize;
            let last_strip = (all - 1) % side + 1;
            let (usual, last) = match along_k {
                true => (side, last_strip),
                false => {
                    (PANEL, ((last_strip - 1) % PANEL + 1).next_multiple_of(CHUNK))
                }
            };
            let usual = if all <= usual { last } else { usual };
            let sides = |across| {
                if along_k { [across, self.depth] } else { [self.depth, across] }
            };
            (operand, sides(usual), sides(last))
        };
        [
            boxes(a, self.sides[0], !transposed[0]),
            boxes(b, self.sides[1], transposed[1]),
        ]
    }

    /// The maps of A and B, for a kernel that loads whole stages.
    pub fn maps(self, problem: &Problem) -> Result<[TensorMap; 2]> {
        let a_rows = if problem.transposed[0] { PANEL } else { self.sides[0] };
        Ok([map_of(problem.a, [a_rows, PANEL])?, map_of(problem.b, [PANEL; 2])?])
    }

    /// The same for one that loads strips.
    pub fn strip_maps(self, problem: &Problem) -> Result<[Maps; 2]> {
        let [a, b] = self.boxes(problem).map(|(operand, whole, last)| {
            let last = if last == whole {
                TensorMap::unused()
            } else {
                map_of(operand, last)?
            };
            anyhow::Ok(Maps([map_of(operand, whole)?, last]))
        });
        Ok([a?, b?])
    }
}

/// Queues `problem` on a persistent grid, which may start while the padding is under way
/// if it is `early`.
///
/// # Safety
///
/// `problem`'s matrices must be alive, and `recipe` be `tile`'s resident one for it and
/// for `tiling`, which must be of `tile`'s view and span. `a` and `b` must be the maps that
/// the kernel takes.
pub(crate) unsafe fn launch_resident<T: DeviceRepr>(
    workshop: &Workshop,
    (recipe, tile, tiling): (&Recipe, Tile, Tiling),
    [a, b]: &[T; 2],
    problem: &Problem,
    early: bool,
) -> Result<()> {
    let (kernel, stream) = (workshop.kernel(recipe)?, workshop.stream());
    // ANCHOR: most_blocks
    let room = match tile.cluster {
        1 => workshop.card().sms,
        size => {
            let one = kernel.config(size)?;
            kernel.function.occupancy_max_active_clusters(one, stream)? as usize
        }
    };
    ensure!(room > 0, "no cluster fits this device; use `Persistent`");
    // The fewest blocks that need no extra wave. Parts are cut to fill the whole card.
    let jobs = tiling.jobs();
    let workers = match tiling.parts() {
        1 => jobs.div_ceil(jobs.div_ceil(room)),
        _ => jobs.min(room),
    };
    let config = kernel.config(workers * tile.cluster)?;
    // ANCHOR_END: most_blocks

    // ANCHOR: launch
    let c = problem.output();
    let c_map = match problem.c.comes_in(CHUNK, 2) {
        true => map_of(problem.c, [WARP_ROWS, PANEL])?,
        false => TensorMap::unused(),
    };
    let multiply = |tiling: &Tiling| {
        let arguments = &mut [
            argument(a),
            argument(b),
            argument(&c),
            argument(tiling),
            argument(&c_map),
        ];
        // SAFETY: the arguments match the kernel's, and the maps guard its edges.
        unsafe { overlap::launch(stream, &kernel.function, config, arguments, early) }
    };
    // SAFETY: the caller vouches for C and the tiling, and the grid does every job.
    unsafe { workshop.run(tiling, &c, &multiply) }
    // ANCHOR_END: launch
}

/// Queues `problem` with a cluster for each tile, which may start while the padding is under
/// way if it is `early`.
///
/// # Safety
///
/// `problem`'s matrices must be alive, `recipe` be `tile`'s pooled one for it, and `tiling`
/// have each of its tiles in `tile.pool` parts.
pub(crate) unsafe fn launch_pooled(
    workshop: &Workshop,
    (recipe, tile, tiling): (&Recipe, Tile, Tiling),
    problem: &Problem,
    early: bool,
) -> Result<()> {
    let (kernel, stream) = (workshop.kernel(recipe)?, workshop.stream());
    let ([a, b], c) = (tile.strip_maps(problem)?, problem.output());
    let arguments = &mut [argument(&a), argument(&b), argument(&c), argument(&tiling)];
    let config = kernel.config(tiling.jobs())?;
    // SAFETY: the arguments match the kernel's, and the maps guard its edges.
    unsafe { overlap::launch(stream, &kernel.function, config, arguments, early) }
}
