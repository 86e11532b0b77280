// Metrics, expectations and the story, from frames that are written by hand.
#include "orchestrator/analysis/expectation.h"
#include "orchestrator/analysis/story.h"

#include <criterion/criterion.h>
#include <stdio.h>

enum { RATE = 10, PLAYERS = 3 };

static Setup setup;
static Frame frame;
static Metrics *metrics;
static Story *story;
static char told[1024];

static void listen(void *context, uint32_t tick, const EventsRow *event, const char *text) {
    (void)context, (void)event;
    snprintf(told + strlen(told), sizeof told - strlen(told), "%u %s\n", tick, text);
}

static void open_world(void) {
    setup_init(&setup);
    table_resize(&setup.world.table, 1);
    setup.world.tick_rate[0] = RATE;
    table_resize(&setup.players.table, PLAYERS);
    frame_init(&frame, NULL, &setup, 1);
    frame.present = ~0U;
    for (uint32_t player = 0; player < PLAYERS; player++) {
        suspects_add(&frame.suspects, (SuspectsRow){.id = person_id(ROLE_PLAYERS, player, 0)});
    }
    metrics = metrics_new();
    story = story_new(&setup, listen, NULL);
}

TestSuite(metrics, .init = open_world, .timeout = 600);

static void pass_seconds(uint32_t seconds) {
    for (uint32_t tick = 0; tick < seconds * RATE; tick++, frame.tick++) {
        metrics_feed(metrics, &frame);
        story_feed_frame(story, &frame);
        frame.police_events.count = frame.sim_events.count = 0;
    }
}

static void set_stars(int32_t player, uint8_t stars, StarsCause cause) {
    events_add(&frame.police_events, (EventsRow){.type = EVENT_STARS,
                                                 .kind = cause,
                                                 .player = player,
                                                 .a = frame.suspects.stars[player],
                                                 .b = stars});
    frame.suspects.stars[player] = stars;
}

static void commit_crime(int32_t player, CrimeKind kind) {
    events_add(&frame.police_events,
               (EventsRow){.type = EVENT_CRIME, .kind = kind, .player = player, .a = 100});
}

static void arrest(int32_t player, float fine) {
    set_stars(player, 0, STARS_ARREST);
    events_add(&frame.sim_events, (EventsRow){.type = EVENT_ARREST, .player = player, .d = fine});
}

static double value_of(Metric metric) {
    Tally tally = metrics_tally(metrics);
    return metric_value(&tally, metric);
}

Test(metrics, chases_are_counted_by_how_they_end_and_time_by_stars) {
    for (int32_t player = 0; player < PLAYERS; player++) {
        set_stars(player, 1, STARS_CRIME);
    }
    pass_seconds(2);
    set_stars(0, 3, STARS_CRIME);
    frame.suspects.seen[0] = true;
    set_stars(1, 0, STARS_ESCAPE);
    pass_seconds(4);
    arrest(0, 500);
    set_stars(1, 2, STARS_CRIME);
    pass_seconds(1);
    set_stars(1, 0, STARS_RESPRAY);
    pass_seconds(1);
    const double expected[METRIC_COUNT] = {[METRIC_CHASES] = 4,
                                           [METRIC_ARRESTS] = 1,
                                           [METRIC_ESCAPES] = 1,
                                           [METRIC_RESPRAYS] = 1,
                                           [METRIC_UNFINISHED] = 1,
                                           [METRIC_ARREST_RATE] = 0.25,
                                           [METRIC_ESCAPE_RATE] = 0.25,
                                           [METRIC_TIME_TO_ARREST] = 6,
                                           [METRIC_ONE_STAR_SECONDS] = 12,
                                           [METRIC_TWO_STAR_SECONDS] = 1,
                                           [METRIC_THREE_STAR_SECONDS] = 4,
                                           [METRIC_WANTED_SECONDS] = 17,
                                           [METRIC_SEEN_SECONDS] = 4,
                                           [METRIC_RESPRAY_RATE] = 0.25,
                                           [METRIC_CHASE_SECONDS_P50] = 2,
                                           [METRIC_CHASE_SECONDS_P90] = 7.9,
                                           [METRIC_FINES] = 500};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        cr_expect_eq(value_of(metric), expected[metric], "%s is %g", METRIC_SPECS[metric].name,
                     value_of(metric));
    }
}

Test(metrics, an_arrest_counts_only_if_the_sim_applied_it) {
    set_stars(0, 1, STARS_CRIME);
    pass_seconds(1);
    set_stars(0, 0, STARS_ARREST);
    pass_seconds(1);
    cr_expect_eq(value_of(METRIC_ARRESTS), 0);
    cr_expect_eq(value_of(METRIC_ARREST_RATE), 0);
    cr_expect(metrics_chase_is_over(metrics));
}

Test(metrics, only_the_polices_shots_count) {
    events_add(&frame.sim_events, (EventsRow){.type = EVENT_SHOT, .c = 1});
    events_add(&frame.sim_events, (EventsRow){.type = EVENT_SHOT});
    pass_seconds(1);
    cr_expect_eq(value_of(METRIC_SHOTS), 1);
}

Test(metrics, what_is_not_published_is_unavailable_and_meets_no_expectation) {
    frame.present &= ~TABLE_BIT(POLICE_EVENTS);
    frame.suspects.stars[0] = 1;
    pass_seconds(1);
    cr_expect(isnan(value_of(METRIC_CRIMES)));
    cr_expect_eq(value_of(METRIC_CHASES), 1);
    Tally tally = metrics_tally(metrics);
    Error error;
    cr_expect_not(expectations_judge((const char *[]){"crimes <= 0"}, 1, &tally, &error));
    cr_expect_str_eq(error.message, "expected crimes <= 0, but crimes has no value");
}

Test(metrics, a_chase_goes_on_in_a_copy_and_after_storage) {
    set_stars(2, 1, STARS_CRIME);
    pass_seconds(3);
    size_t size;
    Error error;
    uint8_t *bytes = metrics_encode(metrics, &size);
    cr_expect_null(metrics_decode(bytes, size - 1, &error));
    Metrics *decoded = metrics_decode(bytes, size, &error);
    metrics_free(metrics);
    metrics = metrics_copy(decoded);
    metrics_free(decoded);
    free(bytes);
    arrest(2, 0);
    pass_seconds(1);
    cr_expect_eq(value_of(METRIC_CHASES), 1);
    cr_expect_eq(value_of(METRIC_TIME_TO_ARREST), 3);
}

Test(metrics, a_count_that_a_stored_run_lacks_has_no_value_and_an_unknown_one_is_kept) {
    json_object_del(metrics->counts, "crimes");
    json_object_set_new(metrics->counts, "robberies", json_real(2));
    size_t size;
    Error error;
    uint8_t *bytes = metrics_encode(metrics, &size);
    metrics_free(metrics);
    metrics = metrics_decode(bytes, size, &error);
    free(bytes);
    commit_crime(0, CRIME_PUNCH);
    arrest(0, 50);
    pass_seconds(1);
    cr_expect(isnan(value_of(METRIC_CRIMES)));
    cr_expect_eq(value_of(METRIC_FINES), 50);
    cr_expect_eq(json_real_value(json_object_get(metrics->counts, "robberies")), 2);
}

Test(metrics, each_comparison_holds_on_its_own_side) {
    static const struct {
        const char *sign;
        bool holds[3]; // one crime against 0, 1 and 2
    } CASES[] = {{"<", {0, 0, 1}},  {"<=", {0, 1, 1}}, {"==", {0, 1, 0}},
                 {"!=", {1, 0, 1}}, {">=", {1, 1, 0}}, {">", {1, 0, 0}}};
    commit_crime(0, CRIME_PUNCH);
    pass_seconds(1);
    Tally tally = metrics_tally(metrics);
    Expectation expectation;
    Error error;
    for (size_t index = 0; index < sizeof CASES / sizeof *CASES * 3; index++) {
        Words text = words_of("crimes %s %zu", CASES[index / 3].sign, index % 3);
        cr_assert(expectation_parse(&(MetricNames){0}, text.text, &expectation, &error));
        cr_expect_eq(expectation_holds(&expectation, &tally), CASES[index / 3].holds[index % 3], "%s",
                     text.text);
    }
    cr_expect_not(expectation_parse(&(MetricNames){0}, "crimes => 1", &expectation, &error));
    cr_expect_not(expectation_parse(&(MetricNames){0}, "crimes > 1,5", &expectation, &error));
}

Test(metrics, the_story_joins_a_crime_to_its_stars_and_does_not_repeat_itself) {
    commit_crime(0, CRIME_RAM_POLICE);
    set_stars(0, 2, STARS_CRIME);
    pass_seconds(1);
    commit_crime(0, CRIME_RAM_POLICE);
    pass_seconds(30);
    commit_crime(0, CRIME_RAM_POLICE);
    pass_seconds(1);
    cr_expect_str_eq(told, "0 player 0 rams a police car: two stars\n310 player 0 rams a police car\n");
    cr_expect_str_eq(story_clock(31.9).text, "0:31");
    cr_expect_str_eq(story_clock(3723).text, "1:02:03");
}
