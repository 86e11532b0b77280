// A short cut is within reach, and has wide gaps and no ramp on the way.
#include "common/driving/short_cut.h"

#include "common/driving/ground.h"
#include "common/driving/ways.h"

// A car that crosses the mouth of a ramp may end up on the ramp.
static bool passes_a_ramp(const City *city, Vec2 from, Vec2 to) {
    int places = (int)(vec_distance(from, to) / AT_A_RAMP);
    bool passes = false;
    for (int place = 1; place < places && !passes; place++) {
        Way ramp;
        passes = way_off_layer(city, vec_mix(from, to, (float)place / (float)places), 0, vec(0, 0),
                               2 * AT_A_RAMP, &ramp);
    }
    return passes;
}

bool short_cut_is_open(const City *city, Vec2 from, Vec2 goal) {
    GroundPath path = ground_path(&(Ground){.city = city}, from, goal, SHORT_CUT_CLEARANCE);
    return path.arrives && path.length < SHORT_CUT_REACH && !passes_a_ramp(city, from, path.corner) &&
           !passes_a_ramp(city, path.corner, goal);
}
