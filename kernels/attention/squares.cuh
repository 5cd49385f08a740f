// Tiles of 16-bit rows in shared memory, and the tensor cores' squares of 16 × 16.
#pragma once
#include "attention/job.cuh"
#include "common/async_copy.cuh"

// The elements in 16 bytes, and in 128 bytes, which is once across the banks.
constexpr int CHUNK = 8, PANEL = 64;
constexpr int THREADS = 128;
static_assert(sizeof(Element) == 2 && HEAD % CHUNK == 0);

template <typename T> constexpr bool IS_BF16 = false;
template <> constexpr bool IS_BF16<kit::bf16> = true;

// One register for each 8 × 8 quarter.
struct Square {
    unsigned quarters[4];
};

// sums += a·b, where b is the left or the right `half` of a square.
__device__ inline void mma(float (&sums)[4], Square a, Square b, int half) {
#define MMA(TYPE)                                                                      \
    asm("mma.sync.aligned.m16n8k16.row.col.f32." TYPE "." TYPE ".f32"                  \
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"             \
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                   \
        : "r"(a.quarters[0]), "r"(a.quarters[1]), "r"(a.quarters[2]),                  \
          "r"(a.quarters[3]), "r"(b.quarters[2 * half]),                               \
          "r"(b.quarters[2 * half + 1]))
    if constexpr (IS_BF16<Element>)
        MMA("bf16");
    else
        MMA("f16");
#undef MMA
}

// What a tile is in its product, which decides how `ldmatrix` must deal it out.
enum Role { QUERY, KEY, VALUE };

// COUNT rows, as panels side by side. Chunk c of a panel's row r is kept at place
// c ^ (r % 8), so the same chunk of eight successive rows covers all 32 banks.
template <int COUNT> struct alignas(128) Tile {
    uint4 chunks[pieces(HEAD, PANEL)][COUNT][PANEL / CHUNK];

    // Eight threads copy a row, and each goes on down from its first.
    __device__ static unsigned top() {
        return threadIdx.x % THREADS / 8;
    }

    // Starts the copies. Row `top() + down` comes from `row_at(down)` if it is
    // `inside(down)`. Other rows, and the columns past HEAD, become zeros.
    template <typename RowAt, typename Inside>
    __device__ void load(RowAt row_at, Inside inside) {
        unsigned chunk = threadIdx.x % 8, place = chunk ^ top() % 8;
#pragma unroll
        for (int down = 0; down < COUNT; down += THREADS / 8) {
            const Element* from = row_at(down) + chunk * CHUNK;
#pragma unroll
            for (int left = 0; left < HEAD; left += PANEL) {
                bool in_head = left + PANEL <= HEAD || left + chunk * CHUNK < HEAD;
                kit::copy_async<16>(&chunks[left / PANEL][down][0] + 8 * top() + place,
                                    from + left, in_head && inside(down));
            }
        }
    }

    // The square whose corner is at `row` and `column`, both multiples of 16. Each
    // eight lanes name the rows of a quarter. Keys take them across and then down.
    template <Role ROLE> __device__ Square square(int row, int column) const {
        unsigned lane = threadIdx.x % WARP, first = lane / 8 % 2, second = lane / 16;
        unsigned down = ROLE == KEY ? second : first,
                 along = ROLE == KEY ? first : second;
        unsigned chunk = (column % PANEL / CHUNK + along) ^ lane % 8;
        unsigned address = __cvta_generic_to_shared(chunks[column / PANEL][row]);
        address += sizeof(chunks[0][0]) * (8 * down + lane % 8) + sizeof(uint4) * chunk;
        Square square;
#define LDMATRIX(FORM)                                                                 \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" FORM ".shared.b16"                    \
                 " {%0, %1, %2, %3}, [%4];"                                            \
                 : "=r"(square.quarters[0]), "=r"(square.quarters[1]),                 \
                   "=r"(square.quarters[2]), "=r"(square.quarters[3])                  \
                 : "r"(address)                                                        \
                 : "memory")
        if constexpr (ROLE == VALUE)
            LDMATRIX(".trans");
        else
            LDMATRIX("");
#undef LDMATRIX
        return square;
    }
};
