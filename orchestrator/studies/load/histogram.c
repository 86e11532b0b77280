// A bucket's number is a tiny float: an exponent, then the duration's leading bits.
#include "orchestrator/studies/load/histogram.h"

#include <math.h>

enum { OCTAVE = 1 << BUCKET_BITS };

static uint32_t bucket_of(uint64_t nanoseconds) {
    uint32_t shift = (uint32_t)(63 - __builtin_clzll(nanoseconds | OCTAVE)) - BUCKET_BITS;
    uint64_t bucket = (uint64_t)shift * OCTAVE + (nanoseconds >> shift);
    return bucket < BUCKET_COUNT ? (uint32_t)bucket : BUCKET_COUNT - 1;
}

static double middle_of(uint32_t bucket) {
    uint32_t shift = bucket < OCTAVE ? 0 : bucket / OCTAVE - 1;
    return ldexp(bucket - shift * OCTAVE + 0.5, (int)shift) - 0.5;
}

void histogram_add(Histogram *histogram, uint64_t nanoseconds) {
    histogram->buckets[bucket_of(nanoseconds)]++;
    histogram->count++;
    histogram->sum += nanoseconds;
    histogram->most = nanoseconds > histogram->most ? nanoseconds : histogram->most;
}

double histogram_quantile(const Histogram *histogram, double share) {
    uint64_t rank = (uint64_t)fmax(1, ceil(share * (double)histogram->count)), passed = 0;
    for (uint32_t bucket = 0; bucket < BUCKET_COUNT && rank < histogram->count; bucket++) {
        passed += histogram->buckets[bucket];
        if (passed >= rank) {
            return fmin(middle_of(bucket), (double)histogram->most);
        }
    }
    return (double)histogram->most;
}

json_t *histogram_json(const Histogram *histogram) {
    json_t *buckets = json_array();
    for (uint32_t bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        if (histogram->buckets[bucket]) {
            json_array_append_new(buckets, json_pack("[iI]", bucket, (json_int_t)histogram->buckets[bucket]));
        }
    }
    return json_pack("{sI sI so}", "sum", (json_int_t)histogram->sum, "most", (json_int_t)histogram->most,
                     "buckets", buckets);
}

bool histogram_merge(Histogram *histogram, const json_t *json) {
    json_int_t sum, most, bucket, count;
    json_t *buckets;
    if (json_unpack((json_t *)json, "{sI sI so}", "sum", &sum, "most", &most, "buckets", &buckets) != 0) {
        return false;
    }
    histogram->sum += (uint64_t)sum;
    histogram->most = (uint64_t)most > histogram->most ? (uint64_t)most : histogram->most;
    for (size_t row = 0; row < json_array_size(buckets); row++) {
        if (json_unpack(json_array_get(buckets, row), "[II]", &bucket, &count) != 0 || bucket < 0 ||
            bucket >= BUCKET_COUNT) {
            return false;
        }
        histogram->buckets[bucket] += (uint32_t)count;
        histogram->count += (uint32_t)count;
    }
    return histogram->count > 0;
}
