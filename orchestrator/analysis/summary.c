// Writes a run's summary.
#include "orchestrator/analysis/summary.h"

#include "orchestrator/analysis/story.h"
#include "orchestrator/json.h"

#include <inttypes.h>

#include <string.h>

json_t *summary_metrics_json(const Tally *tally) {
    json_t *metrics = json_object();
    for (Metric metric = 0; metric < metric_count(&tally->own); metric++) {
        json_object_set_new(metrics, metric_spec(&tally->own, metric).name,
                            number_json(metric_value(tally, metric)));
    }
    return metrics;
}

static double ticks_per_second(const RunProgress *progress) {
    return progress->wall_seconds > 0 ? progress->timed_ticks / progress->wall_seconds : 0;
}

static double mean_bodies(const RunFacts *facts, const Tally *tally) {
    double ticks = tally->sums[SUM_TICKS] - facts->first_tick;
    return ticks > 0 ? tally->sums[SUM_BODY_TICKS] / ticks : 0;
}

json_t *summary_json(const RunFacts *facts, const RunProgress *progress, const Tally *tally,
                     const char *folder) {
    json_t *summary = json_object();
    json_object_set_new(summary, "seed", json_integer((json_int_t)facts->seed));
    json_object_set_new(summary, "state", json_string(run_state_name(progress->state)));
    json_object_set_new(summary, "ticks", json_integer(progress->ticks));
    json_object_set_new(summary, "wall_seconds", rounded_json(progress->wall_seconds, 1e6));
    json_object_set_new(summary, "ticks_per_second", rounded_json(ticks_per_second(progress), 100));
    json_object_set_new(summary, "bodies", rounded_json(mean_bodies(facts, tally), 100));
    json_object_set_new(summary, "check", json_string(run_check_name(facts->check)));
    json_object_set_new(summary, "hashes_checked", json_integer((json_int_t)progress->hashes_checked));
    json_object_set_new(summary, "restarts", json_integer(progress->restarts));
    json_object_set_new(summary, "out", text_json(folder));
    json_object_set_new(summary, "digest", hash_json(progress->digest));
    json_object_set_new(summary, "metrics", summary_metrics_json(tally));
    return summary;
}

// Such as "1 crime", "2 crimes" or "crimes unavailable".
static Words counted(double count, const char *one, const char *many) {
    return isnan(count) ? words_of("%s unavailable", many)
                        : words_of("%.0f %s", count, count == 1 ? one : many);
}

static void print_chases(FILE *out, const double *sums) {
    fprintf(out, "Chases   %s, %s: %s, %s, %s", counted(sums[SUM_CRIMES], "crime", "crimes").text,
            counted(sums[SUM_CHASES], "chase", "chases").text,
            counted(sums[SUM_ARRESTS], "arrest", "arrests").text,
            counted(sums[SUM_ESCAPES], "escape", "escapes").text,
            counted(sums[SUM_RESPRAYS], "respray", "resprays").text);
    if (sums[SUM_DEATHS] > 0) {
        fprintf(out, ", %s", counted(sums[SUM_DEATHS], "death", "deaths").text);
    }
    fprintf(out, ", %s\n", counted(sums[SUM_UNFINISHED], "unfinished", "unfinished").text);
    if (sums[SUM_ARRESTED_CHASES] > 0) {
        fprintf(out, "Arrests  %.0f%% of chases, after %.1f s on average; fines of %.0f\n",
                100 * sums[SUM_ARRESTED_CHASES] / sums[SUM_CHASES],
                sums[SUM_SECONDS_TO_ARREST] / sums[SUM_ARRESTED_CHASES], sums[SUM_FINES]);
    }
    if (sums[SUM_WANTED] > 0) {
        fprintf(out, "Wanted   %.0f s (%.0f at one star", sums[SUM_WANTED], sums[SUM_ONE_STAR]);
        for (uint32_t stars = 2; stars <= MOST_STARS; stars++) {
            const char *words = stars_in_words(stars);
            if (stars <= STOCK_STARS || sums[sum_at_stars(stars)] > 0) {
                fprintf(out, ", %.0f at %.*s", sums[sum_at_stars(stars)], (int)strcspn(words, " "), words);
            }
        }
        fprintf(out, "), %.0f s of it in sight\n", sums[SUM_SEEN]);
    }
}

static void print_own(FILE *out, const Tally *tally) {
    for (uint32_t index = 0; index < tally->own.count; index++) {
        double value = metric_value(tally, METRIC_COUNT + index);
        fprintf(out, "%s%s %s", index ? ", " : "Own      ", tally->own.names[index],
                isnan(value) ? "unavailable" : words_of("%.7g", value).text);
    }
    fputs(tally->own.count ? "\n" : "", out);
}

void summary_print(FILE *out, const RunFacts *facts, const RunProgress *progress, const Tally *tally) {
    const double *sums = tally->sums;
    print_chases(out, sums);
    fprintf(out, "Police   %s, %s, %s, %s, %s\n",
            counted(sums[SUM_DISPATCHES], "dispatch", "dispatches").text,
            counted(sums[SUM_RAMS], "ram", "rams").text, counted(sums[SUM_SHOTS], "shot", "shots").text,
            counted(sums[SUM_STRIPS], "nail strip", "nail strips").text,
            counted(sums[SUM_PUNCTURES], "puncture", "punctures").text);
    print_own(out, tally);
    fprintf(out, "Run      %s of seed %" PRIu64 ", %s: %u ticks in %.2f s, %.0f a second\n",
            story_clock((double)progress->ticks / facts->tick_rate).text, facts->seed,
            counted(round(mean_bodies(facts, tally)), "body", "bodies").text, progress->timed_ticks,
            progress->wall_seconds, ticks_per_second(progress));
    if (facts->parent) {
        fprintf(out, "%s from %s at %s\n",
                facts->first_tick == facts->fork_tick && facts->first_tick ? "Goes on " : "Forked  ",
                facts->parent, story_clock((double)facts->fork_tick / facts->tick_rate).text);
    }
    fprintf(out, "Hashes   %" PRIu64 " checked (%s), %s; digest %016" PRIx64 "\n", progress->hashes_checked,
            run_check_name(facts->check), counted(progress->restarts, "restart", "restarts").text,
            progress->digest);
}
