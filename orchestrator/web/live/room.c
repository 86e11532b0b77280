// Keeps what the tick loop and the browsers share.
#include "orchestrator/web/live/room.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/interrupt.h"
#include "orchestrator/json.h"
#include "orchestrator/pace.h"
#include "orchestrator/web/report/describe.h"

#include <pthread.h>
#include <stdlib.h>

enum { EVENTS_AT_ONCE = 256, HEAT_AT_ONCE = 1024 };
// A signal may go to any thread, so a wait looks for one this often.
#define INTERRUPT_SECONDS 0.05

struct Guest {
    bool present;
    int32_t player;
    uint32_t page, keys, tapped;
    double heard_at, allowance;
    uint64_t frames_had, events_had, heat_had;
};

// All that guests are told but frames and events.
typedef struct {
    bool paused;
    double speed;
    uint64_t frames;
    uint32_t edition; // of the description
    TableSet published;
    TickHashes hashes;
    StepTiming timing;
    Guest guests[ROOM_MOST_GUESTS];
} RoomStatus;

struct Room {
    const Setup *setup;
    const Seating *seating;
    Inputs seated;
    json_t *description;
    pthread_mutex_t lock;
    pthread_cond_t pace_changed;
    RoomStatus status;
    bool step_wanted;
    double last_due, emptied_at;
    Bytes frame;
    uint64_t event_count, heat_count;
    TimedEvent events[ROOM_KEPT_EVENTS]; // a ring
    HeatChange heat[ROOM_KEPT_HEAT];     // a ring
};

Room *room_new(const Setup *setup) {
    Room *room = memory_zeroed(1, sizeof *room);
    room->setup = setup;
    table_init(&room->seated.table, inputs_schema());
    room->status.speed = 1;
    room->last_due = clock_seconds();
    pthread_mutex_init(&room->lock, NULL);
    pthread_cond_init(&room->pace_changed, NULL);
    return room;
}

void room_free(Room *room) {
    pthread_cond_destroy(&room->pace_changed);
    pthread_mutex_destroy(&room->lock);
    free(room->frame.data);
    table_free(&room->seated.table);
    json_decref(room->description);
    free(room);
}

void room_use_seating(Room *room, const Seating *seating) {
    room->seating = seating;
}

void room_describe(Room *room, json_t *data) {
    pthread_mutex_lock(&room->lock);
    json_decref(room->description);
    room->description = data;
    json_object_set_new(data, "edition", json_integer(++room->status.edition));
    pthread_mutex_unlock(&room->lock);
}

json_t *room_description(Room *room) {
    pthread_mutex_lock(&room->lock);
    json_t *copy = json_deep_copy(room->description);
    pthread_mutex_unlock(&room->lock);
    return copy;
}

static int count_guests(const RoomStatus *status) {
    int count = 0;
    for (size_t index = 0; index < ROOM_MOST_GUESTS; index++) {
        count += status->guests[index].present;
    }
    return count;
}

bool room_has_guests(Room *room) {
    pthread_mutex_lock(&room->lock);
    bool has_guests = count_guests(&room->status) > 0;
    pthread_mutex_unlock(&room->lock);
    return has_guests;
}

static void reset_pace_if_abandoned(Room *room, double now) {
    if (count_guests(&room->status) == 0 && now - room->emptied_at > ROOM_EMPTY_SECONDS) {
        room->status.paused = false;
        room->status.speed = 1;
    }
}

Guest *room_enter(Room *room, double now) {
    Guest *guest = NULL;
    pthread_mutex_lock(&room->lock);
    reset_pace_if_abandoned(room, now);
    for (size_t index = 0; index < ROOM_MOST_GUESTS && !guest; index++) {
        if (!room->status.guests[index].present) {
            guest = &room->status.guests[index];
            *guest = (Guest){
                .present = true, .player = NO_PLAYER, .heard_at = now, .allowance = ROOM_MESSAGES_A_SECOND};
        }
    }
    pthread_mutex_unlock(&room->lock);
    return guest;
}

void room_leave(Room *room, Guest *guest, double now) {
    pthread_mutex_lock(&room->lock);
    guest->present = false;
    room->emptied_at = now;
    pthread_mutex_unlock(&room->lock);
}

static bool is_playing(const Guest *guest) {
    return guest->present && guest->player != NO_PLAYER;
}

static bool is_free(const Room *room, int32_t player) {
    for (size_t index = 0; index < ROOM_MOST_GUESTS; index++) {
        if (room->status.guests[index].present && room->status.guests[index].player == player) {
            return false;
        }
    }
    return (uint32_t)player < room->setup->players.count && room->setup->players.bot[player] == BOT_HUMAN;
}

// A page may find that its connection has dropped long before the server does.
static void take_over_page(Room *room, Guest *guest, uint32_t page) {
    for (size_t index = 0; index < ROOM_MOST_GUESTS; index++) {
        Guest *other = &room->status.guests[index];
        if (other != guest && other->page == page) {
            other->player = NO_PLAYER;
        }
    }
    guest->page = page;
}

static void obey(Room *room, Guest *guest, Message message) {
    switch (message.kind) {
    case MESSAGE_POLL:
        return;
    case MESSAGE_PAGE:
        take_over_page(room, guest, (uint32_t)message.value);
        return;
    case MESSAGE_TAKE:
        if (message.value == NO_PLAYER || is_free(room, (int32_t)message.value)) {
            guest->player = (int32_t)message.value;
            guest->keys = guest->tapped = 0;
        }
        return;
    case MESSAGE_KEYS:
        guest->tapped |= (uint32_t)message.value & ~guest->keys;
        guest->keys = (uint32_t)message.value;
        return;
    case MESSAGE_PAUSE:
        room->status.paused = message.value != 0;
        break;
    case MESSAGE_STEP:
        room->status.paused = room->step_wanted = true;
        break;
    case MESSAGE_SPEED:
        room->status.speed = message.value;
    }
    pthread_cond_signal(&room->pace_changed);
}

static void obey_in_match(Room *room, Guest *guest, Message message) {
    const Seating *seating = room->seating;
    if (message.kind == MESSAGE_PAGE) {
        take_over_page(room, guest, (uint32_t)message.value);
        guest->player = seating->player_of(seating->context, guest->page, false);
    } else if (message.kind == MESSAGE_TAKE && message.value != NO_PLAYER && guest->page) {
        guest->player = seating->player_of(seating->context, guest->page, true);
        guest->keys = 0;
    } else if (message.kind == MESSAGE_TAKE && is_playing(guest)) {
        seating->leave(seating->context, guest->page);
    } else if (message.kind == MESSAGE_KEYS) {
        guest->keys = (uint32_t)message.value;
    }
    if (is_playing(guest) && !seating->hold_keys(seating->context, guest->page, guest->keys)) {
        guest->player = NO_PLAYER;
    }
}

bool room_hear(Room *room, Guest *guest, Message message, double now) {
    pthread_mutex_lock(&room->lock);
    double earned = (now - guest->heard_at) * ROOM_MESSAGES_A_SECOND;
    guest->allowance = fmin(guest->allowance + earned, ROOM_MESSAGES_A_SECOND) - 1;
    guest->heard_at = now;
    bool allowed = guest->allowance >= 0;
    if (allowed) {
        (room->seating ? obey_in_match : obey)(room, guest, message);
    }
    pthread_mutex_unlock(&room->lock);
    return allowed;
}

static json_t *services_json(const RoomStatus *status) {
    json_t *services = json_array();
    for (int role = 0; role < ROLE_COUNT; role++) {
        json_array_append_new(services, json_pack("{ss sf so}", "role", role_name(role), "milliseconds",
                                                  (double)status->timing.services[role].total / 1e6, "hash",
                                                  hash_json(status->hashes.state[role])));
    }
    return services;
}

static json_t *taken_json(const Room *room) {
    json_t *taken = json_array();
    for (uint32_t row = 0; row < room->seated.count; row++) {
        json_array_append_new(taken, json_integer(room->seated.id[row]));
    }
    for (size_t index = 0; !room->seating && index < ROOM_MOST_GUESTS; index++) {
        if (is_playing(&room->status.guests[index])) {
            json_array_append_new(taken, json_integer(room->status.guests[index].player));
        }
    }
    return taken;
}

static json_t *status_json(const RoomStatus *status, int32_t player, json_t *taken) {
    return json_pack("{si sb sf si so si sI sf so so}", "edition", (int)status->edition, "paused",
                     status->paused, "speed", status->speed, "player", player, "taken", taken, "guests",
                     count_guests(status), "hashesChecked", (json_int_t)status->frames * ROLE_COUNT,
                     "milliseconds", (double)(status->timing.finished - status->timing.started) / 1e6,
                     "services", services_json(status), "published", describe_tables(status->published));
}

// Moves `had` past what a ring no longer holds, and gives how many that was.
static uint64_t skip_overwritten(uint64_t *had, uint64_t posted, uint64_t kept) {
    uint64_t lost = posted - *had > kept ? posted - *had - kept : 0;
    *had += lost;
    return lost;
}

// What a guest is told of the past in one answer.
typedef struct {
    TimedEvent events[EVENTS_AT_ONCE];
    HeatChange heat[HEAT_AT_ONCE];
    size_t event_count, heat_count;
    uint64_t events_lost, heat_lost;
} History;

static void copy_history(const Room *room, Guest *guest, History *history) {
    history->events_lost = skip_overwritten(&guest->events_had, room->event_count, ROOM_KEPT_EVENTS);
    history->heat_lost = skip_overwritten(&guest->heat_had, room->heat_count, ROOM_KEPT_HEAT);
    history->event_count = history->heat_count = 0;
    while (history->event_count < EVENTS_AT_ONCE && guest->events_had < room->event_count) {
        history->events[history->event_count++] = room->events[guest->events_had++ % ROOM_KEPT_EVENTS];
    }
    while (history->heat_count < HEAT_AT_ONCE && guest->heat_had < room->heat_count) {
        history->heat[history->heat_count++] = room->heat[guest->heat_had++ % ROOM_KEPT_HEAT];
    }
}

static json_t *history_json(const OwnRules *own, const History *history) {
    json_t *events = json_array(), *heat = json_array();
    for (size_t index = 0; index < history->event_count; index++) {
        json_array_append_new(events, describe_event(own, &history->events[index]));
    }
    for (size_t index = 0; index < history->heat_count; index++) {
        const HeatChange *change = &history->heat[index];
        json_array_append_new(heat, json_pack("[iIiii]", (int)change->player, (json_int_t)change->tick,
                                              change->heat, change->stars, change->seen));
    }
    return json_pack("{so so sI sI}", "events", events, "heat", heat, "eventsLost",
                     (json_int_t)history->events_lost, "heatLost", (json_int_t)history->heat_lost);
}

json_t *room_news(Room *room, Guest *guest, Bytes *frame) {
    History history;
    pthread_mutex_lock(&room->lock);
    RoomStatus status = room->status;
    int32_t player = guest->player;
    json_t *taken = taken_json(room);
    copy_history(room, guest, &history);
    if (guest->frames_had != status.frames) {
        guest->frames_had = status.frames;
        bytes_append(frame, room->frame.data, room->frame.size);
    }
    pthread_mutex_unlock(&room->lock);

    json_t *news = status_json(&status, player, taken);
    json_object_update_new(news, history_json(room->setup->own, &history));
    return news;
}

// INFINITY while the run is paused.
static double next_due(const Room *room, double now) {
    if (room->status.paused) {
        return room->step_wanted ? now : INFINITY;
    }
    return pace_next(room->last_due, room->setup->world.tick_rate[0] * room->status.speed, now);
}

void room_wait(Room *room) {
    pthread_mutex_lock(&room->lock);
    while (!interrupt_requested()) {
        double now = clock_seconds();
        reset_pace_if_abandoned(room, now);
        double due = next_due(room, now);
        if (due <= now) {
            room->last_due = due;
            room->step_wanted = false;
            break;
        }
        struct timespec until = pace_timespec(fmin(due, now + INTERRUPT_SECONDS));
        pthread_cond_clockwait(&room->pace_changed, &room->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&room->lock);
}

void room_take_keys(Room *room, Inputs *inputs, double now) {
    inputs->count = 0;
    pthread_mutex_lock(&room->lock);
    for (size_t index = 0; index < ROOM_MOST_GUESTS; index++) {
        Guest *guest = &room->status.guests[index];
        if (is_playing(guest)) {
            bool silent = now - guest->heard_at > ROOM_SILENT_SECONDS;
            InputsRow held = {(uint32_t)guest->player, silent ? 0 : guest->keys | guest->tapped};
            inputs_insert(inputs, table_lower_bound(&inputs->table, held.id), held);
            guest->tapped = 0;
        }
    }
    pthread_mutex_unlock(&room->lock);
}

void room_post(Room *room, const Frame *frame, const Bytes *packed, const TickHashes *hashes,
               const StepTiming *timing) {
    pthread_mutex_lock(&room->lock);
    room->frame.size = 0;
    bytes_append(&room->frame, packed->data, packed->size);
    room->status.frames++;
    room->status.published = frame->present;
    room->status.hashes = *hashes;
    room->status.timing = *timing;
    pthread_mutex_unlock(&room->lock);
}

void room_post_event(Room *room, uint32_t tick, const EventsRow *event) {
    pthread_mutex_lock(&room->lock);
    room->events[room->event_count++ % ROOM_KEPT_EVENTS] = (TimedEvent){tick, *event};
    pthread_mutex_unlock(&room->lock);
}

void room_post_heat(Room *room, HeatChange change) {
    pthread_mutex_lock(&room->lock);
    room->heat[room->heat_count++ % ROOM_KEPT_HEAT] = change;
    pthread_mutex_unlock(&room->lock);
}

void room_forget_history(Room *room) {
    pthread_mutex_lock(&room->lock);
    room->event_count = room->heat_count = 0;
    for (size_t index = 0; index < ROOM_MOST_GUESTS; index++) {
        room->status.guests[index].events_had = room->status.guests[index].heat_had = 0;
    }
    pthread_mutex_unlock(&room->lock);
}

void room_post_taken(Room *room, const Inputs *inputs) {
    pthread_mutex_lock(&room->lock);
    table_copy(&room->seated.table, &inputs->table);
    pthread_mutex_unlock(&room->lock);
}
