// The NPC service as a program.
#include "common/service/service.h"

int main(int argc, char **argv) {
    return service_main(&NPC_SERVICE, argc, argv);
}
