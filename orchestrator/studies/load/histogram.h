// Durations, counted in a fixed number of buckets that are each under 1% wide.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// 128 buckets for each doubling, up to 2^48 ns: three days.
enum { BUCKET_BITS = 7, BUCKET_COUNT = (49 - BUCKET_BITS) << BUCKET_BITS };

// In nanoseconds. A zeroed histogram is empty.
typedef struct {
    uint64_t count, sum, most;
    uint32_t buckets[BUCKET_COUNT];
} Histogram;

void histogram_add(Histogram *histogram, uint64_t nanoseconds);
// The least duration that `share` of them do not exceed, to within half a bucket.
double histogram_quantile(const Histogram *histogram, double share);

json_t *histogram_json(const Histogram *histogram);
// Adds in what histogram_json gave. False if it is something else.
bool histogram_merge(Histogram *histogram, const json_t *json);
