// dragnet-police: the stock police as a program.
#include "common/service/service.h"

int main(int argc, char **argv) {
    return service_main(&POLICE_SERVICE, argc, argv);
}
