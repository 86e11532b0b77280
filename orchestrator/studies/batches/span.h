// Which runs of a study are meant.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One run. Its seed is its arm's first plus `number`.
typedef struct {
    uint32_t number, arm;
} RunId;

// Seeds by their numbers, and arms: each from the first up to the end.
typedef struct {
    uint32_t first, end, first_arm, end_arm;
} Span;

static inline uint64_t span_runs(Span span) {
    return (uint64_t)(span.end - span.first) * (span.end_arm - span.first_arm);
}

static inline bool span_holds(Span span, RunId id) {
    return id.number >= span.first && id.number < span.end && id.arm >= span.first_arm &&
           id.arm < span.end_arm;
}

// A walk through the runs of some spans, a seed at a time.
typedef struct {
    const Span *spans;
    size_t count, index;
    uint64_t taken; // of the span at `index`
} SpanWalk;

static inline bool span_walk_next(SpanWalk *walk, RunId *id) {
    for (; walk->index < walk->count; walk->index++, walk->taken = 0) {
        Span span = walk->spans[walk->index];
        uint32_t arms = span.end_arm - span.first_arm;
        if (walk->taken < span_runs(span)) {
            *id = (RunId){span.first + (uint32_t)(walk->taken / arms),
                          span.first_arm + (uint32_t)(walk->taken % arms)};
            walk->taken++;
            return true;
        }
    }
    return false;
}
