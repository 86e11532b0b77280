// dragnet-players: the stock players service.
#include "common/service/service.h"

int main(int argc, char **argv) {
    return service_main(&PLAYERS_SERVICE, argc, argv);
}
