// Ties connections to seats, and passes each match's latest tick from one thread to the other.
#include "orchestrator/runs/serve/clients/sessions.h"

#include "common/memory.h"
#include "orchestrator/runs/serve/clients/request.h"
#include "orchestrator/runs/serve/clients/view.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { NO_CONNECTION = -1 };

typedef struct {
    ClientAddress address; // of size 0 if there is no session
    Ticket ticket;         // the last that it showed
    uint32_t views_left;
    double heard_at, allowance;
} ClientSession;

// Who is sent a seat's views.
typedef struct {
    int connection;
    Ticket ticket;
} Holder;

// A seat's sequence has to be read with its frame: a moment later, it may be that of the next.
typedef struct {
    bool is_known;
    uint64_t secret, sequence;
} ShownControls;

typedef struct {
    ViewSource source;
    ShownControls *controls; // by player
} PostedTick;

typedef struct {
    pthread_mutex_t lock; // for changes to `holders`, and for `latest` and `is_fresh`
    Holder *holders;      // by player
    PostedTick latest, sending;
    bool is_fresh;
} MatchClients;

struct Sessions {
    Seats *seats;
    uint32_t match_count, player_count, tick_rate;
    MatchClients *matches;
    ClientSession *by_connection;
    size_t connection_count, capacity;
    ClientSender *send;
    void *context;
    Arena arena;
};

static void posted_tick_init(PostedTick *tick, uint32_t player_count) {
    view_source_init(&tick->source);
    tick->controls = memory_zeroed(player_count, sizeof *tick->controls);
}

static void posted_tick_free(PostedTick *tick) {
    view_source_free(&tick->source);
    free(tick->controls);
}

Sessions *sessions_new(Seats *seats, const Setup *setup, uint32_t match_count, ClientSender *send,
                       void *context) {
    Sessions *sessions = memory_zeroed(1, sizeof *sessions);
    *sessions = (Sessions){.seats = seats,
                           .match_count = match_count,
                           .player_count = setup->players.count,
                           .tick_rate = setup->world.tick_rate[0],
                           .matches = memory_zeroed(match_count, sizeof(MatchClients)),
                           .send = send,
                           .context = context};
    for (MatchClients *match = sessions->matches; match < sessions->matches + match_count; match++) {
        pthread_mutex_init(&match->lock, NULL);
        posted_tick_init(&match->latest, sessions->player_count);
        posted_tick_init(&match->sending, sessions->player_count);
        match->holders = memory_zeroed(sessions->player_count, sizeof *match->holders);
        for (uint32_t player = 0; player < sessions->player_count; player++) {
            match->holders[player].connection = NO_CONNECTION;
        }
    }
    return sessions;
}

void sessions_free(Sessions *sessions) {
    for (MatchClients *match = sessions->matches; match < sessions->matches + sessions->match_count;
         match++) {
        pthread_mutex_destroy(&match->lock);
        posted_tick_free(&match->latest);
        posted_tick_free(&match->sending);
        free(match->holders);
    }
    arena_free(&sessions->arena);
    free(sessions->by_connection);
    free(sessions->matches);
    free(sessions);
}

static void set_holder(Sessions *sessions, const Ticket *ticket, int connection) {
    MatchClients *match = &sessions->matches[ticket->match];
    pthread_mutex_lock(&match->lock);
    match->holders[ticket->player] = (Holder){connection, *ticket};
    pthread_mutex_unlock(&match->lock);
}

static bool holds_seat(const Sessions *sessions, const ClientSession *session) {
    const Ticket *ticket = &session->ticket;
    return session->address.size > 0 && ticket->player < sessions->player_count &&
           sessions->matches[ticket->match].holders[ticket->player].connection == session->address.connection;
}

static void let_go(Sessions *sessions, const ClientSession *session) {
    if (holds_seat(sessions, session)) {
        set_holder(sessions, &session->ticket, NO_CONNECTION);
    }
}

void sessions_forget(Sessions *sessions, int connection) {
    if ((size_t)connection < sessions->connection_count) {
        let_go(sessions, &sessions->by_connection[connection]);
        sessions->by_connection[connection] = (ClientSession){0};
    }
}

static ClientSession *session_of(Sessions *sessions, const ClientAddress *from, double now) {
    while (sessions->connection_count <= (size_t)from->connection) {
        MEMORY_APPEND(sessions->by_connection, sessions->connection_count, sessions->capacity,
                      (ClientSession){0});
    }
    ClientSession *session = &sessions->by_connection[from->connection];
    if (session->address.size != from->size ||
        memcmp(session->address.routing_id, from->routing_id, from->size) != 0) {
        let_go(sessions, session);
        *session = (ClientSession){.address = *from, .heard_at = now, .allowance = REQUESTS_A_SECOND};
    }
    return session;
}

static void refuse(Sessions *sessions, const ClientSession *session, Client__Refusal__Cause cause,
                   const char *text) {
    Client__Refusal refusal = CLIENT__REFUSAL__INIT;
    refusal.cause = cause;
    refusal.text = (char *)text;
    Client__Reply reply = CLIENT__REPLY__INIT;
    reply.body_case = CLIENT__REPLY__BODY_REFUSAL;
    reply.refusal = &refusal;
    sessions->send(sessions->context, &session->address, &reply.base);
}

static void refuse_ticket(Sessions *sessions, const ClientSession *session) {
    refuse(sessions, session, CLIENT__REFUSAL__CAUSE__LAPSED_TICKET,
           "the ticket is not good: its player has left or was silent too long, or it is another server's");
}

static void take_seat(Sessions *sessions, ClientSession *session, const Ticket *ticket) {
    let_go(sessions, session);
    session->ticket = *ticket;
    set_holder(sessions, ticket, session->address.connection);

    uint8_t bytes[TICKET_BYTES];
    ticket_encode(ticket, bytes);
    Client__Joined joined = CLIENT__JOINED__INIT;
    joined.ticket = (ProtobufCBinaryData){sizeof bytes, bytes};
    joined.match = ticket->match;
    joined.player = ticket->player;
    joined.body = person_id(ROLE_PLAYERS, ticket->player, 0);
    joined.tick_rate = sessions->tick_rate;
    joined.reach = VIEW_REACH;
    Client__Reply reply = CLIENT__REPLY__INIT;
    reply.body_case = CLIENT__REPLY__BODY_JOINED;
    reply.joined = &joined;
    sessions->send(sessions->context, &session->address, &reply.base);
}

static void join(Sessions *sessions, ClientSession *session, uint32_t match) {
    Ticket ticket;
    SeatNews news;
    Error error;
    if (holds_seat(sessions, session) && seats_news(sessions->seats, &session->ticket, &news) &&
        !news.has_left) {
        refuse(sessions, session, CLIENT__REFUSAL__CAUSE__NO_SEAT, "this connection has a seat already");
    } else if (!seats_join(sessions->seats, match, &ticket, &error)) {
        refuse(sessions, session, CLIENT__REFUSAL__CAUSE__NO_SEAT, error.message);
    } else {
        take_seat(sessions, session, &ticket);
    }
}

static void act_for_seat(Sessions *sessions, ClientSession *session, const ClientRequest *request) {
    const Ticket *ticket = &request->ticket;
    if (!seats_acknowledge(sessions->seats, ticket, request->arrests_received)) {
        refuse_ticket(sessions, session);
        return;
    }
    if (!holds_seat(sessions, session) || !tickets_equal(&session->ticket, ticket)) {
        take_seat(sessions, session, ticket);
    }
    if (request->verb == CLIENT_CONTROLS) {
        seats_control(sessions->seats, ticket, request->keys, request->sequence);
    } else if (request->verb == CLIENT_LEAVE) {
        seats_leave(sessions->seats, ticket);
    }
}

bool sessions_hear(Sessions *sessions, const ClientAddress *from, const void *bytes, size_t size,
                   double now) {
    ClientSession *session = session_of(sessions, from, now);
    double earned = (now - session->heard_at) * REQUESTS_A_SECOND;
    session->allowance = fmin(session->allowance + earned, REQUESTS_A_SECOND);
    session->heard_at = now;
    if (session->allowance < 1) {
        return false;
    }
    session->allowance--;
    session->views_left = VIEWS_UNANSWERED;
    ClientRequest request;
    Error error;
    if (!client_request_parse(bytes, size, &request, &error)) {
        refuse(sessions, session, CLIENT__REFUSAL__CAUSE__BAD_REQUEST, error.message);
    } else if (request.verb == CLIENT_JOIN) {
        join(sessions, session, request.match);
    } else {
        act_for_seat(sessions, session, &request);
    }
    return true;
}

bool sessions_post(Sessions *sessions, uint32_t number, const Frame *frame) {
    MatchClients *match = &sessions->matches[number];
    bool has_clients = false;
    pthread_mutex_lock(&match->lock);
    for (uint32_t player = 0; player < sessions->player_count; player++) {
        const Holder *holder = &match->holders[player];
        SeatNews news;
        bool is_held = holder->connection != NO_CONNECTION;
        bool is_good = is_held && seats_news(sessions->seats, &holder->ticket, &news);
        match->latest.controls[player] =
            (ShownControls){is_held, holder->ticket.secret[0], is_good ? news.sequence : 0};
        has_clients |= is_held;
    }
    if (has_clients) {
        view_source_copy(&match->latest.source, frame);
    }
    match->is_fresh = has_clients;
    pthread_mutex_unlock(&match->lock);
    return has_clients;
}

static bool take_latest(MatchClients *match) {
    pthread_mutex_lock(&match->lock);
    bool is_fresh = match->is_fresh;
    if (is_fresh) {
        PostedTick spare = match->sending;
        match->sending = match->latest;
        match->latest = spare;
        match->is_fresh = false;
    }
    pthread_mutex_unlock(&match->lock);
    return is_fresh;
}

static void send_view(Sessions *sessions, ClientSession *session, const PostedTick *tick) {
    const ShownControls *controls = &tick->controls[session->ticket.player];
    if (!controls->is_known || controls->secret != session->ticket.secret[0]) {
        return; // it came after this tick
    }
    SeatNews news;
    if (!seats_news(sessions->seats, &session->ticket, &news)) {
        refuse_ticket(sessions, session);
        let_go(sessions, session);
        return;
    }
    if (session->views_left == 0) {
        return;
    }
    session->views_left--;
    session->allowance++;
    news.sequence = controls->sequence;
    Client__View view = view_make(&tick->source, session->ticket.player, &news, &sessions->arena);
    Client__Reply reply = CLIENT__REPLY__INIT;
    reply.body_case = CLIENT__REPLY__BODY_VIEW;
    reply.view = &view;
    sessions->send(sessions->context, &session->address, &reply.base);
    arena_reset(&sessions->arena);
    if (news.has_left && news.arrest_count == 0) {
        let_go(sessions, session);
    }
}

void sessions_send_views(Sessions *sessions) {
    for (MatchClients *match = sessions->matches; match < sessions->matches + sessions->match_count;
         match++) {
        bool is_fresh = take_latest(match);
        for (uint32_t player = 0; is_fresh && player < sessions->player_count; player++) {
            int connection = match->holders[player].connection;
            if (connection != NO_CONNECTION) {
                send_view(sessions, &sessions->by_connection[connection], &match->sending);
            }
        }
    }
}
