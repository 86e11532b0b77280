// The sim as a program.
#include "common/service/service.h"

int main(int argc, char **argv) {
    return service_main(&SIM_SERVICE, argc, argv);
}
