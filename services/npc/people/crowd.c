// The crowd's tick. People think side by side; then the turns that they cross are closed to cars.
#include "services/npc/people/crowd.h"

#include <stdlib.h>

#define THOUGHT_INTERVAL 0.34F
// How far a blow or a fall alarms, as a share of a shot's reach.
#define QUIET_SHARE 0.4F

void crowd_open(Crowd *crowd) {
    body_list_init(&crowd->alarm_index);
}

bool crowd_match_bodies(Crowd *crowd, const Street *street) {
    const Bodies *bodies = &street->frame->bodies;
    Rows people = bodies_people_of(bodies, ROLE_NPC);
    crowd->schedule = schedule_of(street->frame, THOUGHT_INTERVAL);
    crowd->first_body = people.first;
    return body_rows_match(&crowd->pedestrians.table,
                           people.first < people.end ? bodies->id + people.first : NULL,
                           people.end - people.first);
}

static inline uint32_t held_link(const Pedestrians *pedestrians, uint32_t row) {
    return pedestrians->gait[row] >= GAIT_INSISTING ? pedestrians->link[row] : NO_ROW;
}

static void count_walker(Street *street, uint32_t link, int change) {
    if (link == NO_ROW) {
        return;
    }
    const Pavements *pavements = street->pavements;
    for (uint32_t cut = pavements->links[link].first_cut; cut < pavements->links[link + 1].first_cut; cut++) {
        street->occupancy.cells[pavements->cuts[cut].turn].walkers += change;
    }
}

void crowd_occupy(const Crowd *crowd, Street *street) {
    for (uint32_t row = 0; row < crowd->pedestrians.count; row++) {
        count_walker(street, held_link(&crowd->pedestrians, row), 1);
    }
}

void crowd_add_obstacles(const Crowd *crowd, Street *street) {
    const Pedestrians *pedestrians = &crowd->pedestrians;
    for (uint32_t row = 0;
         (row = body_rows_next_marked(pedestrians->stray, row, pedestrians->count)) < pedestrians->count;
         row++) {
        body_list_add(&street->obstacles, &street->frame->bodies, crowd->first_body + row);
    }
}

static void note_alarms(Crowd *crowd, const Street *street) {
    const Frame *frame = street->frame;
    const Events *events = &frame->sim_events;
    Alarms *alarms = &crowd->alarms;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < alarms->count; row++) {
        if (frame->tick - alarms->tick[row] < crowd->schedule.period) {
            alarms_set(alarms, kept++, alarms_get(alarms, row));
        }
    }
    alarms->count = kept;
    for (uint32_t row = 0; row < events->count && crowd->pedestrians.count; row++) {
        uint8_t type = events->type[row];
        float reach = street->pedestrians.flee_reach * (type == EVENT_SHOT ? 1 : QUIET_SHARE);
        if ((type == EVENT_SHOT || type == EVENT_PUNCH || type == EVENT_DOWN) && reach > 0) {
            alarms_add(alarms, (AlarmsRow){frame->tick, events->x[row], events->y[row], (u8)reach});
        }
    }
    crowd->alarm_index.bodies.count = 0;
    for (uint32_t row = 0; row < alarms->count; row++) {
        bodies_add(&crowd->alarm_index.bodies,
                   (BodiesRow){.x = alarms->x[row], .y = alarms->y[row], .health = alarms->reach[row]});
    }
    body_list_index(&crowd->alarm_index);
}

static inline PedestrianThought thought_of(const Crowd *crowd, const Street *street, uint32_t row) {
    return (PedestrianThought){street, &crowd->alarm_index, &crowd->schedule,
                               pedestrians_get(&crowd->pedestrians, row), crowd->first_body + row};
}

FETCHER void fetch_walk(const Pedestrians *pedestrians, const Pavements *pavements, uint32_t row) {
    if (pedestrians->gait[row] != GAIT_UNPLACED) {
        __builtin_prefetch(&pavements->walks[pedestrians->walk[row]]);
        __builtin_prefetch(&pavements->links[pedestrians->link[row]]);
    }
}

FETCHER void fetch_points(const Pedestrians *pedestrians, const Pavements *pavements, uint32_t row) {
    if (pedestrians->gait[row] != GAIT_UNPLACED) {
        const PathPoint *points =
            path_points(&pavements->points, &pavements->walks[pedestrians->walk[row]].path);
        __builtin_prefetch(&points[pedestrians->segment[row]]);
        __builtin_prefetch(&points[pedestrians->segment[row] + 1].along);
    }
}

static void think_due(Crowd *crowd, const Street *street, size_t first, size_t end) {
    for (size_t ahead = first; first < end && ahead < end + 2 * FETCH_LEAD; ahead++) {
        if (ahead < end) {
            fetch_walk(&crowd->pedestrians, street->pavements, crowd->due.rows[ahead]);
        }
        if (ahead >= first + FETCH_LEAD && ahead < end + FETCH_LEAD) {
            fetch_points(&crowd->pedestrians, street->pavements, crowd->due.rows[ahead - FETCH_LEAD]);
        }
        if (ahead < first + 2 * FETCH_LEAD) {
            continue;
        }
        size_t index = ahead - 2 * FETCH_LEAD;
        uint32_t row = crowd->due.rows[index];
        crowd->held.rows[index] = held_link(&crowd->pedestrians, row);
        PedestrianThought thought = thought_of(crowd, street, row);
        pedestrian_think(&thought);
        pedestrians_set(&crowd->pedestrians, row, thought.self);
    }
}

void crowd_think(Crowd *crowd, Street *street) {
    note_alarms(crowd, street);
    schedule_list_due(&crowd->schedule, crowd->pedestrians.id, crowd->pedestrians.count, &crowd->due);
    size_t count = crowd->due.count;
    row_list_reserve(&crowd->held, crowd->pedestrians.count);
    uint32_t threads = street->frame->threads;
    if (threads > 1 && count >= THOUGHTS_FOR_THREADS) {
#pragma omp parallel for num_threads(threads)
        for (size_t part = 0; part < threads; part++) {
            think_due(crowd, street, count * part / threads, count * (part + 1) / threads);
        }
    } else {
        think_due(crowd, street, 0, count);
    }
    for (size_t index = 0; index < count; index++) {
        uint32_t row = crowd->due.rows[index], link = held_link(&crowd->pedestrians, row);
        if (link != crowd->held.rows[index]) {
            count_walker(street, crowd->held.rows[index], -1);
            count_walker(street, link, 1);
        }
    }
}

void crowd_write_controls(const Crowd *crowd, Controls *controls) {
    const Pedestrians *pedestrians = &crowd->pedestrians;
    body_rows_append_controls(controls, pedestrians->id, pedestrians->stick_x, pedestrians->stick_y, NULL,
                              pedestrians->count);
}

void crowd_free(Crowd *crowd) {
    body_list_free(&crowd->alarm_index);
    free(crowd->due.rows);
    free(crowd->held.rows);
}
