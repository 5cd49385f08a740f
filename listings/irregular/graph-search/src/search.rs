//! The host's side of a search: which step to take next, and when to wait.

use anyhow::{Result, ensure};
use cuda_kit::{Defines, launch, zeros};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
use cudarc::driver::{CudaFunction, CudaSlice, CudaViewMut, PushKernelArg};
use kernels::graph_search::balanced::{THREADS, TILE};
use kernels::graph_search::strides::{LANES, MOST_LEVELS};
use kernels::graph_search::{BALANCED, DIRECTION, FRONTIER, START, STRIDES, VERTICES};
use scan::{Operation, Scan};

use crate::frontiers::{Frontiers, Level, Tally};
use crate::graph::Graph;
use crate::variant::Variant;

/// The distance of a vertex that no path leads to.
pub const UNREACHED: u32 = u32::MAX;

/// With no more edges than this at any vertex, there is nothing to balance.
const FEW_EDGES: usize = 32;
/// The most levels that are queued before a wait.
const MOST_AHEAD: usize = 64;
/// The most blocks that take strides on each multiprocessor.
const STRIDERS: usize = 4;
/// A pull stops early, so it is taken to look at one in this many of its edges.
const PULL_SAVING: usize = 14;

/// Searches `graph` once, and returns each vertex's distance from `source`.
pub fn distances(graph: &Graph, source: u32) -> Result<CudaSlice<u32>> {
    let mut distances = zeros(graph.outgoing().stream(), graph.vertices())?;
    Search::new(graph, Variant::default())?
        .run(source, &mut distances.as_view_mut())?;
    Ok(distances)
}

/// What a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    /// The steps outward from the frontier.
    pub pushes: usize,
    /// The steps in which the other vertices looked for it.
    pub pulls: usize,
    /// The times that the host waited for the GPU.
    pub waits: usize,
}

/// A compiled search of one graph, with 24 bytes of scratch memory for each vertex.
pub struct Search<'g> {
    graph: &'g Graph,
    /// The way of taking single steps, which is neither `Strides` nor `Auto`.
    variant: Variant,
    start: CudaFunction,
    push: CudaFunction,
    pull: Option<CudaFunction>,
    stride: Option<CudaFunction>,
    scan: Option<Scan<u64>>,
    frontiers: Frontiers,
    multiprocessors: usize,
}

impl<'g> Search<'g> {
    /// Compiles `variant`, and allocates for `graph`.
    pub fn new(graph: &'g Graph, variant: Variant) -> Result<Self> {
        let (stream, vertices) = (graph.outgoing().stream(), graph.vertices());
        let has_hubs = graph.outgoing().longest_row() > FEW_EDGES;
        let (variant, strides) = match variant {
            Variant::Auto if has_hubs => (Variant::Direction, false),
            Variant::Auto | Variant::Strides => (Variant::Queued, true),
            other => (other, false),
        };
        let compile = |source, name| {
            let source = Defines::new()
                .require(format!("sizeof(Level) == {}", size_of::<Level>()))
                .require(format!("sizeof(Tally) == {}", size_of::<Tally>()))
                .around(source);
            anyhow::Ok(
                pattern_kit::module(stream.context(), &source)?.load_function(name)?,
            )
        };
        let (push, is_balanced) = match variant {
            Variant::Vertices => (VERTICES, false),
            Variant::Balanced | Variant::Direction => (BALANCED, true),
            _ => (FRONTIER, false),
        };
        // The degrees add up to no more than the edges, so their sum cannot overflow.
        let sum = Operation::WrappingSum;
        let scan = || Scan::with_operator(stream, Default::default(), vertices, sum);
        let can_pull = variant == Variant::Direction && graph.incoming().is_some();
        let count =
            stream.context().attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        Ok(Self {
            graph,
            variant,
            start: compile(START, "start")?,
            push: compile(push, "step")?,
            pull: can_pull.then(|| compile(DIRECTION, "pull")).transpose()?,
            stride: strides.then(|| compile(STRIDES, "stride")).transpose()?,
            scan: is_balanced.then(scan).transpose()?,
            frontiers: Frontiers::new(stream, vertices)?,
            multiprocessors: count as usize,
        })
    }

    /// Writes each vertex's distance from `source`, or [`UNREACHED`], and waits for
    /// that.
    ///
    /// # Errors
    ///
    /// If `source` is not a vertex, or `distances` does not have an element for each,
    /// or is of another `CudaContext` handle.
    pub fn run(
        &mut self,
        source: u32,
        distances: &mut CudaViewMut<u32>,
    ) -> Result<Steps> {
        let (graph, vertices) = (self.graph, self.graph.vertices());
        ensure!(
            (source as usize) < vertices,
            "there is no vertex {source}; the graph has {vertices}, counted from 0"
        );
        launch::ensure_length("distances", distances.len(), vertices)?;
        let _claim = graph.claim()?.writes(distances)?;
        self.start(source, distances)?;
        if let Some(kernel) = &self.stride {
            match self.in_strides(kernel, distances)? {
                Some(steps) => return Ok(steps),
                None => self.start(source, distances)?,
            }
        }
        self.in_steps(distances)
    }

    /// Queues the making of the first frontier. `source` must be a vertex.
    fn start(&self, source: u32, distances: &mut CudaViewMut<u32>) -> Result<()> {
        let (edges, level) = (self.graph.outgoing(), self.frontiers.before_start());
        let mut launch = edges.stream().launch_builder(&self.start);
        launch.arg(edges.offsets()).arg(distances).arg(&level).arg(&source);
        let config = launch::grid(edges.rows().div_ceil(THREADS), THREADS)?;
        // SAFETY: there is a distance for each vertex, and the source is one of them.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    /// Finishes a search, unless some block runs out of room.
    fn in_strides(
        &self,
        kernel: &CudaFunction,
        distances: &mut CudaViewMut<u32>,
    ) -> Result<Option<Steps>> {
        let edges = self.graph.outgoing();
        // A block that had to wait its turn would go over the others' ground again.
        let fit = kernel.occupancy_max_active_blocks_per_multiprocessor(
            THREADS as u32,
            0,
            None,
        )?;
        let blocks = self.multiprocessors * STRIDERS.min(fit as usize);
        let config = launch::grid(blocks, THREADS)?;
        // ANCHOR: strides
        let mut steps = Steps::default();
        loop {
            // Short strides come first, to spread the frontier over the blocks.
            let levels = steps.pushes.clamp(4, MOST_LEVELS) as u32;
            let level = self.frontiers.turn(steps.waits, steps.pushes);
            let mut launch = edges.stream().launch_builder(kernel);
            launch.arg(edges.offsets()).arg(edges.indices()).arg(&mut *distances);
            // SAFETY: as for a push. No vertex is in one frontier twice.
            unsafe { launch.arg(&level).arg(&levels).launch(config) }?;
            steps.pushes += levels as usize;
            steps.waits += 1;
            match self.frontiers.tally(steps.waits)? {
                Tally { edges: 1.., .. } => return Ok(None),
                Tally { vertices: 0, .. } => return Ok(Some(steps)),
                _ => {}
            }
        }
        // ANCHOR_END: strides
    }

    /// Finishes a search, with a launch for each level.
    fn in_steps(&mut self, distances: &mut CudaViewMut<u32>) -> Result<Steps> {
        let (graph, vertices) = (self.graph, self.graph.vertices());
        // ANCHOR: levels
        let (mut steps, mut unexplored) =
            (Steps::default(), graph.outgoing().entries());
        loop {
            let depth = steps.pushes + steps.pulls;
            let tally = self.frontiers.tally(depth)?;
            steps.waits += 1;
            if tally.vertices == 0 || (self.scan.is_some() && tally.edges == 0) {
                return Ok(steps);
            }
            unexplored -= tally.edges;
            let is_large = tally.edges * PULL_SAVING > unexplored + vertices;
            if is_large && self.pull(depth, distances)? {
                steps.pulls += 1;
                continue;
            }
            let ahead = match self.variant {
                Variant::Queued => depth.clamp(4, MOST_AHEAD),
                _ => 1,
            };
            for depth in depth..depth + ahead {
                self.push(depth, tally, distances)?;
            }
            steps.pushes += ahead;
        }
        // ANCHOR_END: levels
    }

    /// Queues a step outward. Only with levels queued ahead may `tally` be out of date.
    fn push(
        &mut self,
        depth: usize,
        tally: Tally,
        distances: &mut CudaViewMut<u32>,
    ) -> Result<()> {
        if let Some(scan) = self.scan.as_mut().filter(|_| tally.vertices > 1) {
            scan.inclusive_in_place(
                &mut self.frontiers.degrees(depth, tally.vertices),
            )?;
        }
        let (edges, level) = (self.graph.outgoing(), self.frontiers.level(depth));
        let mut launch = edges.stream().launch_builder(&self.push);
        launch.arg(edges.offsets()).arg(edges.indices()).arg(distances).arg(&level);
        let blocks = match self.variant {
            Variant::Vertices => edges.rows().div_ceil(THREADS),
            Variant::Balanced | Variant::Direction => tally.edges.div_ceil(TILE),
            Variant::Frontier => {
                launch.arg(&1u32);
                tally.vertices.div_ceil(THREADS)
            }
            Variant::Queued | Variant::Strides | Variant::Auto => {
                launch.arg(&(LANES as u32));
                // The frontier may have grown since it was last seen.
                let blocks = |vertices: usize| (vertices * LANES).div_ceil(THREADS);
                let (least, most) =
                    (2 * self.multiprocessors, 8 * self.multiprocessors);
                blocks(4 * tally.vertices).clamp(least, most).min(blocks(edges.rows()))
            }
        };
        // SAFETY: the pattern is checked and square, so every target has a distance and
        // offsets. A vertex joins a frontier only once, so the lists have room.
        unsafe { launch.launch(launch::grid(blocks, THREADS)?) }?;
        Ok(())
    }

    /// Queues a step inward if this search can take one, and says whether it has.
    fn pull(&self, depth: usize, distances: &mut CudaViewMut<u32>) -> Result<bool> {
        let (Some(pull), Some(incoming)) = (&self.pull, self.graph.incoming()) else {
            return Ok(false);
        };
        let (outgoing, level) = (self.graph.outgoing(), self.frontiers.level(depth));
        let mut launch = outgoing.stream().launch_builder(pull);
        launch.arg(outgoing.offsets()).arg(incoming.offsets()).arg(incoming.indices());
        launch.arg(distances).arg(&level);
        let blocks = outgoing.rows().div_ceil(THREADS);
        // SAFETY: as for a push, since both patterns are checked and have the same
        // shape.
        unsafe { launch.launch(launch::grid(blocks, THREADS)?) }?;
        Ok(true)
    }
}
