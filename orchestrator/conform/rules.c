// The tests of a police against the rules: the checker's, and that it does not cheat (S4).
#include "common/memory.h"
#include "orchestrator/checker/checker.h"
#include "orchestrator/conform/hearing.h"

#include <inttypes.h>
#include <stdio.h>

enum { SEED = 1 };

static bool check_piece(Hearing *hearing, const Piece *piece, Findings *findings, Error *error) {
    World *world = cluster_set_city(hearing->cluster, &piece->city, error)
                       ? hearing_load(hearing, piece, SEED, error)
                       : NULL;
    if (!world) {
        return false;
    }
    Checker *checker =
        checker_open(&piece->city, cluster_settings(hearing->cluster), piece->setup.world.tick_rate[0], 0);
    bool ok = true;
    while (ok && world_next_tick(world) < piece->plan.ticks) {
        ok = hearing_step(hearing, error);
        if (ok) {
            checker_take_events(checker, world_frame(world));
            checker_take_frame(checker, world_frame(world));
        }
    }
    checker_close(checker, ok ? piece->plan.ticks : 0, findings);
    return ok && cluster_unload(hearing->cluster, world, error);
}

// The others are the sim's to keep.
static bool is_for_the_police(Rule rule) {
    return rule != RULE_N3 && rule != RULE_WALLS;
}

// Lists the first breach of each rule.
static bool has_no_breach(const Findings *findings, const char *where, Error *error) {
    bool is_listed[RULE_COUNT] = {0}, is_clean = true;
    for (const Breach *breach = findings->kept; breach < findings->kept + findings->kept_count; breach++) {
        if (is_listed[breach->rule] || !is_for_the_police(breach->rule)) {
            continue;
        }
        if (is_clean) {
            error_set(error, EXIT_UNMET, "it breaks the rules in %s:", where);
        }
        is_clean = false;
        is_listed[breach->rule] = true;
        error_append(error, "\n%s at tick %u", rule_label(breach->rule), breach->tick);
        if (breach->player != NO_PLAYER) {
            error_append(error, ", player %d", breach->player);
        }
        error_append(error, ": %s", breach->text);
    }
    return is_clean;
}

bool conform_rules(Hearing *hearing, Error *error) {
    static const struct {
        PieceName name;
        const char *title;
    } PLAYED[] = {{PIECE_SCRIPTED_TOWN, "a scripted scene"}, {PIECE_CITY, "the generated city"}};
    bool passed = hearing_start(hearing, CHECK_CHAIN, error);
    uint64_t judged = 0;
    for (size_t index = 0; passed && index < COUNT_OF(PLAYED); index++) {
        Piece piece = {0};
        Findings findings = {0};
        passed = piece_open(&piece, PLAYED[index].name, error) &&
                 check_piece(hearing, &piece, &findings, error) &&
                 has_no_breach(&findings, PLAYED[index].title, error);
        for (Rule rule = 0; rule < RULE_COUNT; rule++) {
            judged += is_for_the_police(rule) ? findings.judged[rule] : 0;
        }
        piece_free(&piece);
    }
    snprintf(hearing->detail, sizeof hearing->detail, "no breach in %" PRIu64 " judgements", judged);
    return passed;
}

static bool officers_agree(const Frame *a, const Frame *b, Error *error) {
    Rows in_a = bodies_people_of(&a->bodies, ROLE_POLICE), in_b = bodies_people_of(&b->bodies, ROLE_POLICE);
    bool agree = in_a.end - in_a.first == in_b.end - in_b.first;
    for (uint32_t i = 0; agree && i < in_a.end - in_a.first; i++) {
        agree = vec_distance(body_position(&a->bodies, in_a.first + i),
                             body_position(&b->bodies, in_b.first + i)) == 0;
    }
    return agree ||
           fail(error, EXIT_UNMET,
                "S4: from tick %u the officers' paths depend on where an unseen player went", a->tick);
}

static bool play_side_by_side(Hearing *hearing, const Piece *near, const Piece *far, Error *error) {
    World *a = cluster_set_city(hearing->cluster, &near->city, error)
                   ? hearing_load(hearing, near, SEED, error)
                   : NULL;
    World *b = a ? hearing_load(hearing, far, SEED, error) : NULL;
    bool sent_anyone = false;
    for (uint32_t tick = 0; tick < near->plan.ticks; tick++) {
        if (!b || !hearing_step(hearing, error) || !officers_agree(world_frame(a), world_frame(b), error)) {
            return false;
        }
        Rows officers = bodies_people_of(&world_frame(a)->bodies, ROLE_POLICE);
        sent_anyone |= officers.end > officers.first;
    }
    return sent_anyone ||
           fail(error, EXIT_UNMET,
                "it sends no unit after a player with two stars, so there are no paths to compare");
}

bool conform_no_cheating(Hearing *hearing, Error *error) {
    Piece near = {0}, far = {0};
    bool passed = piece_open(&near, PIECE_HIDE_NEAR, error) && piece_open(&far, PIECE_HIDE_FAR, error) &&
                  hearing_start(hearing, CHECK_CHAIN, error) &&
                  play_side_by_side(hearing, &near, &far, error);
    piece_free(&near);
    piece_free(&far);
    snprintf(hearing->detail, sizeof hearing->detail,
             "the officers' paths do not depend on where an unseen player goes");
    return passed;
}
