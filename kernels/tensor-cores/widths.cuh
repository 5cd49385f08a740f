// The text and the operands of a `wgmma` of any width that is a multiple of 16. Inline
// PTX takes only literal text, so each width has to be spelt out.
#pragma once
#include "hopper/warpgroup.cuh"

#define PIECE(i) "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
#define SUMS_16 PIECE(0), PIECE(1)
#define SUMS_32 SUMS_16, PIECE(2), PIECE(3)
#define SUMS_48 SUMS_32, PIECE(4), PIECE(5)
#define SUMS_64 SUMS_48, PIECE(6), PIECE(7)
#define SUMS_80 SUMS_64, PIECE(8), PIECE(9)
#define SUMS_96 SUMS_80, PIECE(10), PIECE(11)
#define SUMS_112 SUMS_96, PIECE(12), PIECE(13)
#define SUMS_128 SUMS_112, PIECE(14), PIECE(15)
#define SUMS_144 SUMS_128, PIECE(16), PIECE(17)
#define SUMS_160 SUMS_144, PIECE(18), PIECE(19)
#define SUMS_176 SUMS_160, PIECE(20), PIECE(21)
#define SUMS_192 SUMS_176, PIECE(22), PIECE(23)
#define SUMS_208 SUMS_192, PIECE(24), PIECE(25)
#define SUMS_224 SUMS_208, PIECE(26), PIECE(27)
#define SUMS_240 SUMS_224, PIECE(28), PIECE(29)
#define SUMS_256 SUMS_240, PIECE(30), PIECE(31)

// The numbers are those of the five operands that come after the sums.
#define TEXT(width, a, b, add, a_turned, b_turned)                                     \
    "{ .reg .pred add; setp.ne.b32 add, %" #add ", 0;"                                 \
    "wgmma.mma_async.sync.aligned.m64n" #width "k16.f32.bf16.bf16 {" NAMES_##width     \
        "}, %" #a ", %" #b ", add, 1, 1, %" #a_turned ", %" #b_turned "; }"
#define TEXT_16 TEXT(16, 8, 9, 10, 11, 12)
#define TEXT_32 TEXT(32, 16, 17, 18, 19, 20)
#define TEXT_48 TEXT(48, 24, 25, 26, 27, 28)
#define TEXT_64 TEXT(64, 32, 33, 34, 35, 36)
#define TEXT_80 TEXT(80, 40, 41, 42, 43, 44)
#define TEXT_96 TEXT(96, 48, 49, 50, 51, 52)
#define TEXT_112 TEXT(112, 56, 57, 58, 59, 60)
#define TEXT_128 TEXT(128, 64, 65, 66, 67, 68)
#define TEXT_144 TEXT(144, 72, 73, 74, 75, 76)
#define TEXT_160 TEXT(160, 80, 81, 82, 83, 84)
#define TEXT_176 TEXT(176, 88, 89, 90, 91, 92)
#define TEXT_192 TEXT(192, 96, 97, 98, 99, 100)
#define TEXT_208 TEXT(208, 104, 105, 106, 107, 108)
#define TEXT_224 TEXT(224, 112, 113, 114, 115, 116)
#define TEXT_240 TEXT(240, 120, 121, 122, 123, 124)
#define TEXT_256 TEXT(256, 128, 129, 130, 131, 132)

// Going through JOIN lets `width` be a macro itself.
#define JOIN(name, width) name##width
#define WGMMA_TEXT(width) JOIN(TEXT_, width)
#define ALL_SUMS(width) JOIN(SUMS_, width)
