// Judges who is seen, and what the officers are told: S1, S2 and S4.
#include "orchestrator/analysis/checker/evidence.h"

// Two places this near are the same.
#define SAME_PLACE 0.1F

static Vec2 known_in(const Suspects *suspects, uint32_t row) {
    return vec(suspects->known_x[row], suspects->known_y[row]);
}

static void judge_seen(Checker *checker, int32_t player, uint32_t row) {
    const Account *account = &checker->accounts[player];
    const Suspects *suspects = &checker->after->suspects;
    JudgedPose pose = pose_for_police(checker, account->body);
    Answer seen =
        either(any_officer_sees(checker, pose, LOOKING_AHEAD, INFINITY), any_helicopter_sees(checker, pose));
    if (seen != UNSURE) {
        judge(checker, RULE_S1, player, suspects->seen[row] == (seen == SURELY), "%s at [%.1f, %.1f]",
              seen == SURELY ? "unseen, in an officer's plain sight" : "seen, where no officer can see",
              pose.position.x, pose.position.y);
    }
    judge(checker, RULE_S2, player, suspects->seen[row] == account->seen,
          "the frame and the events disagree on whether the player is seen");
    if (account->clock_tick == checker->tick && !isinf(pose.slack)) {
        float miss = vec_distance(known_in(suspects, row), pose.position);
        judge(checker, RULE_S2, player, miss <= pose.slack + SAME_PLACE,
              "the police have news of the player, but believe a place %.1f m off", miss);
    }
}

bool has_had_no_news(const Checker *checker, const Account *account) {
    return checker->before.present && account->clock_tick < checker->before.tick;
}

// A police may guess where an unseen player went, but a guess does not follow every turn.
bool is_on_the_player(const Checker *checker, Id body, Vec2 point, Vec2 earlier_point) {
    const Bodies *early = &checker->before.bodies;
    uint32_t row = body_row(early, body);
    JudgedPose pose = pose_for_police(checker, body);
    float step = row == NO_ROW ? 0 : body_speed(early, row) / (float)checker->tick_rate;
    return row != NO_ROW && !isinf(pose.slack) && vec_distance(point, earlier_point) > SAME_PLACE &&
           vec_distance(point, pose.position) <= pose.slack + SAME_PLACE &&
           vec_distance(earlier_point, body_position(early, row)) <= step + SAME_PLACE;
}

static void judge_belief(Checker *checker, int32_t player, uint32_t row) {
    const Account *account = &checker->accounts[player];
    uint32_t earlier = table_find(&checker->before.suspects.table, account->body);
    if (earlier != NO_ROW && has_had_no_news(checker, account)) {
        float shift = vec_distance(known_in(&checker->after->suspects, row),
                                   known_in(&checker->before.suspects, earlier));
        judge(checker, RULE_S4, player, shift <= SAME_PLACE,
              "the last known position moves %.1f m with no sighting", shift);
    }
}

static void judge_brief(Checker *checker, BriefsRow brief) {
    int32_t player = id_player(brief.target);
    uint32_t suspect = table_find(&checker->after->suspects.table, brief.target);
    if (suspect == NO_ROW || player == NO_PLAYER || player >= checker->player_end) {
        return;
    }
    const Account *account = &checker->accounts[player];
    float miss =
        vec_distance(vec(brief.target_x, brief.target_y), known_in(&checker->after->suspects, suspect));
    judge(checker, account->seen ? RULE_S2 : RULE_S4, player, miss <= SAME_PLACE,
          "unit %u is told of a place %.1f m from the last known one", brief.unit, miss);
    const Briefs *early = &checker->before.briefs;
    uint32_t earlier = table_find(&early->table, brief.id);
    if (earlier != NO_ROW && has_had_no_news(checker, account)) {
        judge(checker, RULE_S4, player,
              !is_on_the_player(checker, brief.target, vec(brief.goal_x, brief.goal_y),
                                vec(early->goal_x[earlier], early->goal_y[earlier])),
              "the goal of unit %u follows the unseen player", brief.unit);
    }
}

void judge_sight_in_frame(Checker *checker) {
    const Frame *frame = checker->after;
    for (int32_t player = 0; player < checker->player_end; player++) {
        uint32_t row = table_find(&frame->suspects.table, checker->accounts[player].body);
        if (row != NO_ROW && checker->accounts[player].stars > 0) {
            judge_seen(checker, player, row);
            judge_belief(checker, player, row);
        }
    }
    for (uint32_t row = 0; row < frame->briefs.count; row++) {
        judge_brief(checker, briefs_get(&frame->briefs, row));
    }
}
