// The thread that talks to clients. The thread of the ticks only leaves it a copy of each frame.
#include "orchestrator/runs/serve/clients/clients.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

static void *attend(void *context) {
    Clients *clients = context;
    for (bool is_last = false; !is_last;) {
        is_last = clients->is_closing;
        client_port_attend(clients->port, clients->sessions, clients->wake);
        eventfd_t posted;
        if (!clients->is_closing) {
            eventfd_read(clients->wake, &posted);
        }
        sessions_send_views(clients->sessions);
    }
    return NULL;
}

// Each client takes a descriptor, and the usual limit is 1,024.
static void allow_more_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static void release(Clients *clients) {
    close(clients->wake);
    sessions_free(clients->sessions);
    client_port_close(clients->port);
}

static bool open_clients(void *context, const Served *served, Error *error) {
    Clients *clients = context;
    allow_more_files();
    clients->port = client_port_open(&clients->access, served->folder, error);
    if (!clients->port) {
        return false;
    }
    clients->sessions =
        sessions_new(served->seats, served->setup, served->match_count, client_port_send, clients->port);
    json_object_set_new(served->addresses, "endpoint", json_string(client_port_endpoint(clients->port)));
    clients->is_closing = false;
    clients->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int fault = clients->wake < 0 ? errno : pthread_create(&clients->thread, NULL, attend, clients);
    if (fault) {
        release(clients);
        return fail(error, EXIT_USAGE, "cannot start the thread for clients: %s", strerror(fault));
    }
    return true;
}

static void publish(void *context, const ServedTick *tick) {
    Clients *clients = context;
    if (sessions_post(clients->sessions, tick->match, tick->frame)) {
        eventfd_write(clients->wake, 1);
    }
}

static void close_clients(void *context) {
    Clients *clients = context;
    clients->is_closing = true;
    eventfd_write(clients->wake, 1);
    pthread_join(clients->thread, NULL);
    release(clients);
}

FrontEnd clients_front_end(Clients *clients) {
    return (FrontEnd){.context = clients, .open = open_clients, .publish = publish, .close = close_clients};
}
