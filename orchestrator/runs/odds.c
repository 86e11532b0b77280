// The odds that a moment's futures give, in JSON and in words.
#include "orchestrator/analysis/event_json.h"
#include "orchestrator/analysis/statistics.h"
#include "orchestrator/analysis/story.h"
#include "orchestrator/json.h"
#include "orchestrator/runs/futures.h"

#include <inttypes.h>

typedef struct {
    uint32_t count;
    ArmEstimate share;
    uint64_t seed; // of the first future that ends so
} Odds;

static const char *ending_name(uint32_t ending) {
    return ending == ENDING_NO_CHASE ? "no_chase" : chase_outcome_name(ending);
}

static Odds odds_of(const Futures *futures, uint32_t chase, uint32_t ending) {
    Odds odds = {0};
    for (uint32_t future = 0; future < futures->count; future++) {
        if (futures->endings[(size_t)future * futures->chase_count + chase] == ending && odds.count++ == 0) {
            odds.seed = futures->first_seed + future;
        }
    }
    odds.share = wilson_level((double)odds.count / futures->count, futures->count);
    return odds;
}

static json_t *chase_json(const Futures *futures, uint32_t chase) {
    json_t *outcomes = json_object();
    for (uint32_t ending = 0; ending < ENDING_COUNT; ending++) {
        Odds odds = odds_of(futures, chase, ending);
        json_object_set_new(outcomes, ending_name(ending),
                            json_pack("{sI so so so so?}", "count", (json_int_t)odds.count, "share",
                                      number_json(odds.share.value), "low", number_json(odds.share.low),
                                      "high", number_json(odds.share.high), "seed",
                                      odds.count > 0 ? json_integer((json_int_t)odds.seed) : NULL));
    }
    int32_t player = futures->players[chase];
    return json_pack("{so? so}", "player", player == NO_PLAYER ? NULL : json_integer(player), "outcomes",
                     outcomes);
}

static json_t *mean_share(const Futures *futures, ChaseOutcome outcome) {
    double sum = 0;
    for (uint32_t chase = 0; chase < futures->chase_count; chase++) {
        sum += odds_of(futures, chase, outcome).share.value;
    }
    return number_json(sum / futures->chase_count);
}

json_t *futures_json(const Futures *futures, const char *folder) {
    json_t *chases = json_array();
    for (uint32_t chase = 0; chase < futures->chase_count; chase++) {
        json_array_append_new(chases, chase_json(futures, chase));
    }
    return json_pack("{sI sI so sI so so so sI so so}", "futures", (json_int_t)futures->count, "tick",
                     (json_int_t)futures->tick, "time", tick_time_json(futures->tick, futures->tick_rate),
                     "seed", (json_int_t)futures->first_seed, "arrest_rate",
                     mean_share(futures, CHASE_ARREST), "escape_rate", mean_share(futures, CHASE_ESCAPE),
                     "chases", chases, "ticks", (json_int_t)futures->ticks, "wall_seconds",
                     rounded_json(futures->wall_seconds, 1e6), "out", text_json(folder));
}

static void print_chase(FILE *out, const Futures *futures, uint32_t chase) {
    int32_t player = futures->players[chase];
    fprintf(out, "\n%s\n",
            player == NO_PLAYER ? "No one is wanted then. The next chase:"
                                : words_of("Player %d's chase:", player).text);
    for (uint32_t ending = 0; ending < ENDING_COUNT; ending++) {
        Odds odds = odds_of(futures, chase, ending);
        if (odds.count > 0 || ending == CHASE_ARREST || ending == CHASE_ESCAPE) {
            fprintf(out, "  %-10s %3.0f%%  (95%% interval %.0f%% to %.0f%%)%s\n", ending_name(ending),
                    100 * odds.share.value, 100 * odds.share.low, 100 * odds.share.high,
                    odds.count > 0 ? words_of(", as with --seed %" PRIu64, odds.seed).text : "");
        }
    }
}

void futures_print(FILE *out, const Futures *futures) {
    fprintf(out, "%u futures from %s, until %s at the latest\n", futures->count,
            story_clock((double)futures->tick / futures->tick_rate).text,
            story_clock((double)futures->end_tick / futures->tick_rate).text);
    for (uint32_t chase = 0; chase < futures->chase_count; chase++) {
        print_chase(out, futures, chase);
    }
}
