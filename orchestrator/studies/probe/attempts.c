// Pairs places with tactics and stars.
#include "orchestrator/studies/probe/attempts.h"

#include "common/memory.h"
#include "common/model/ladder.h"
#include "orchestrator/texts.h"

#include <stdlib.h>

// The police learn of stars, and look, a few ticks after the crime.
#define UNSEEN_SECONDS 0.3

static const struct {
    const char *kind, *expectation, *words;
} WEAKNESSES[] = {
    [WEAKNESS_STALEMATE] = {"stalemate", "stalemates == 0", "and the chase is a stalemate"},
    [WEAKNESS_ESCAPE] = {"free_escape", "escapes == 0", "and escapes"},
    [WEAKNESS_WATCHED_RESPRAY] = {"free_escape", "resprays == 0",
                                  "and gets a respray while the police watch"},
};

Attempts attempts_list(const Design *design) {
    const Arm *base = &design->arms[0];
    const City *city = design->groups[0].city;
    float seconds = (float)base->plan.ticks / (float)base->setup.world.tick_rate[0];
    Reach reach;
    reach_init(&reach, city);
    Attempts attempts = {places_propose(&reach, design->first_seed),
                         .most_stars = ladder_from(&base->settings).top};
    reach_free(&reach);
    attempts.tricks = memory_zeroed(attempts.places.count * TACTIC_COUNT + 1, sizeof(Trick));
    for (size_t place = 0; place < attempts.places.count; place++) {
        for (Tactic tactic = 0; tactic < TACTIC_COUNT; tactic++) {
            attempts.trick_count += tactic_write(city, &attempts.places.items[place], tactic, seconds,
                                                 &attempts.tricks[attempts.trick_count]);
        }
    }
    attempts.items = memory_zeroed(attempts.trick_count * attempts.most_stars + 1, sizeof(Attempt));
    for (size_t trick = 0; trick < attempts.trick_count; trick++) {
        for (uint32_t stars = 1; stars <= attempts.most_stars; stars++) {
            attempts.items[attempts.count++] = (Attempt){&attempts.tricks[trick], stars};
        }
    }
    return attempts;
}

void attempts_free(Attempts *attempts) {
    for (size_t trick = 0; trick < attempts->trick_count; trick++) {
        trick_free(&attempts->tricks[trick]);
    }
    free(attempts->places.items);
    free(attempts->tricks);
    free(attempts->items);
}

char *attempt_player(Attempt attempt) {
    return memory_format("{wanted: true, stars: %u, %s, script: [%s]}", attempt.stars, attempt.trick->start,
                         attempt.trick->script);
}

char *attempt_posts(Attempt attempt, const Setup *setup) {
    PrintedText posts;
    FILE *out = text_stream(&posts);
    uint32_t count = setup ? setup->posts.count : 0;
    fputc('[', out);
    for (uint32_t row = 0; row < count; row++) {
        SetupPostsRow post = setup_posts_get(&setup->posts, row);
        fprintf(out, "%s{at: [%.9g, %.9g], heading: %.9g}", row ? ", " : "", post.x, post.y, post.heading);
    }
    if (attempt.trick->post) {
        fprintf(out, "%s{%s}", count ? ", " : "", attempt.trick->post);
    }
    fputc(']', out);
    fclose(out);
    return posts.text;
}

bool attempt_arm(Study *study, Attempt attempt, uint32_t *arm, Error *error) {
    char *player = attempt_player(attempt), *posts = attempt_posts(attempt, &study->design.arms[0].setup);
    char *changes[] = {memory_format("players=[%s]", player), memory_format("posts=%s", posts)};
    bool ok = study_vary(study, 0, (const char *const *)changes, attempt.trick->post ? 2 : 1, arm, error);
    free(changes[0]);
    free(changes[1]);
    free(player);
    free(posts);
    return ok;
}

Weakness weakness_in(const Tally *tally) {
    const double *sums = tally->sums;
    if (sums[SUM_STALEMATES] > 0) {
        return WEAKNESS_STALEMATE;
    }
    if (sums[SUM_RESPRAYS] > 0 && sums[SUM_WANTED] - sums[SUM_SEEN] <= UNSEEN_SECONDS) {
        return WEAKNESS_WATCHED_RESPRAY;
    }
    return sums[SUM_ESCAPES] > 0 ? WEAKNESS_ESCAPE : WEAKNESS_NONE;
}

const char *weakness_kind(Weakness weakness) {
    return WEAKNESSES[weakness].kind;
}

const char *weakness_expectation(Weakness weakness) {
    return WEAKNESSES[weakness].expectation;
}

const char *weakness_words(Weakness weakness) {
    return WEAKNESSES[weakness].words;
}
