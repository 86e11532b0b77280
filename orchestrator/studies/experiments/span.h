// Which runs of an experiment are meant.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// One run. Its seed is the design's first plus `number`.
typedef struct {
    uint32_t number, arm;
} Ticket;

// Seeds by their numbers, and arms: each from the first up to the end.
typedef struct {
    uint32_t first, end, first_arm, end_arm;
} Span;

// Walks a span's runs, a seed at a time.
static inline bool span_next(Span span, uint64_t *taken, Ticket *ticket) {
    uint32_t arms = span.end_arm - span.first_arm;
    *ticket = (Ticket){span.first + (uint32_t)(*taken / arms), span.first_arm + (uint32_t)(*taken % arms)};
    ++*taken;
    return ticket->number < span.end;
}

static inline uint64_t span_runs(Span span) {
    return (uint64_t)(span.end - span.first) * (span.end_arm - span.first_arm);
}
