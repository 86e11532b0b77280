// Turns the reasons that the police publish into lines.
#include "orchestrator/analysis/why/inquiry.h"

static void explain_reason(const Inquiry *inquiry, ReasonsRow reason) {
    int32_t units = setting_for_stars(inquiry->why->unit_settings, inquiry->suspect.stars);
    int32_t a = tenths(reason.a);
    // clang-format off
    switch ((ReasonCode)reason.code) {
    case REASON_GARAGE_UNSEEN:     SAY(inquiry, garage_unseen, whole(reason.a)); break;
    case REASON_GARAGE_WATCHED:    SAY(inquiry, garage_watched, whole(reason.a), reason.subject); break;
    case REASON_ARREST_TIMER:      SAY(inquiry, arrest_timer, reason.subject, a, tenths(reason.b)); break;
    case REASON_ARREST_IN_CAR:     SAY(inquiry, arrest_in_car); break;
    case REASON_ARREST_NO_OFFICER: SAY(inquiry, arrest_no_officer); break;
    case REASON_ARREST_MOVING:     SAY(inquiry, arrest_moving, reason.subject, a); break;
    case REASON_DISPATCH_FULL:     SAY_WITH(inquiry, units, dispatch_full, whole(reason.b)); break;
    case REASON_DISPATCH_DELAY:    SAY_WITH(inquiry, units, dispatch_delay, a); break;
    case REASON_DISPATCH_INTERVAL: SAY_WITH(inquiry, units, dispatch_interval, a); break;
    case REASON_DISPATCH_NO_ROAD:  SAY(inquiry, dispatch_no_road, a); break;
    case REASON_DISPATCH_IN_SIGHT: SAY(inquiry, dispatch_in_sight, a, reason.subject); break;
    case REASON_DISPATCH_BLOCKED:  SAY(inquiry, dispatch_blocked, a); break;
    case REASON_STRIP_LAID:        SAY(inquiry, strip_laid, a); break;
    case REASON_STRIP_NO_CAR:      SAY(inquiry, strip_no_car); break;
    case REASON_STRIP_SLOW:        SAY(inquiry, strip_slow, a); break;
    case REASON_STRIP_INTERVAL:    SAY(inquiry, strip_interval, a); break;
    case REASON_STRIP_NO_ROAD:     SAY(inquiry, strip_no_road); break;
    case REASON_STRIP_IN_THE_WAY:  SAY(inquiry, strip_in_the_way); break;
    case REASON_STRIP_NO_NEWS:     SAY(inquiry, strip_no_news, a); break;
    case REASON_STRIP_IN_SIGHT:    SAY(inquiry, strip_in_sight, reason.subject); break;
    case REASON_CLOCKS_WAIT:       SAY(inquiry, clocks_wait, a); break;
    case REASON_RESISTING:         SAY(inquiry, resisting, a, tenths(reason.b)); break;
    case REASON_ROADBLOCK_STANDS:   SAY(inquiry, roadblock_stands, reason.subject, a); break;
    case REASON_ROADBLOCK_SLOW:     SAY(inquiry, roadblock_slow); break;
    case REASON_ROADBLOCK_INTERVAL: SAY(inquiry, roadblock_interval, a); break;
    case REASON_ROADBLOCK_NO_NEWS:  SAY(inquiry, roadblock_no_news, a); break;
    case REASON_ROADBLOCK_NO_PLACE: SAY(inquiry, roadblock_no_place); break;
    case REASON_HELICOPTER_DELAY:   SAY(inquiry, helicopter_delay, a); break;
    default: break;
    }
    // clang-format on
}

void why_explain_reasons(const Inquiry *inquiry, ReasonCode first, ReasonCode last) {
    if (inquiry->row == NO_ROW) {
        return;
    }
    const Reasons *reasons = &inquiry->frame->reasons;
    for (uint32_t row = 0; row < reasons->count; row++) {
        if (reasons->player[row] == inquiry->body && reasons->code[row] >= first &&
            reasons->code[row] <= last) {
            explain_reason(inquiry, reasons_get(reasons, row));
        }
    }
}
