// Lets a loop over columns use AVX2 where the CPU has it.
#pragma once

// Compiles a function twice and chooses at start-up. Without fused operations, both give the same bits.
#if defined(__x86_64__) && !defined(__clang__) && !defined(DRAGNET_PLAIN)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

// Goes before a loop in which no row reads what another writes, so that its columns need no overlap checks.
#if defined(__clang__)
#define INDEPENDENT_ROWS
#else
#define INDEPENDENT_ROWS _Pragma("GCC ivdep")
#endif
