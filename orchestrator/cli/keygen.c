// `dragnet keygen`: makes a CURVE key pair.
#include "common/wire/keys.h"
#include "orchestrator/cli/arguments.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

static bool write_key(const char *path, mode_t mode, const Key *key, Error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) {
        return fail(error, errno == EEXIST ? EXIT_USAGE : EXIT_STORAGE, "%s: %s", path,
                    errno == EEXIST ? "exists, and a key is never overwritten" : strerror(errno));
    }
    bool written = dprintf(file, "%s\n", key->text) > 0;
    if (close(file) != 0 || !written) {
        error_set(error, EXIT_STORAGE, "%s: %s", path, strerror(errno));
        unlink(path);
        return false;
    }
    return true;
}

static bool write_pair(const char *secret_path, const char *public_path, Error *error) {
    Key public, secret;
    if (zmq_curve_keypair(public.text, secret.text) != 0) {
        return fail(error, EXIT_USAGE, "cannot make a key: %s", zmq_strerror(errno));
    }
    if (!write_key(secret_path, 0600, &secret, error)) {
        return false;
    }
    if (!write_key(public_path, 0644, &public, error)) {
        unlink(secret_path);
        return false;
    }
    printf("Wrote the secret key to %s and the public key to %s.\n", secret_path, public_path);
    return true;
}

bool command_keygen(int argc, char **argv, Error *error) {
    const char *name = "dragnet";
    Usage usage = {
        .examples = "dragnet keygen orchestrator\n"
                    "dragnet keygen police\n"
                    "dragnet run --remote police --listen '*:5555' --secret-key orchestrator.key "
                    "--allowed-keys police.pub",
        .operands = "[NAME]",
        .about = "Writes a secret key to NAME.key and its public key to NAME.pub. A list of allowed keys is "
                 "any number of .pub files joined together.",
        .operand_values = &name,
        .most = 1,
    };
    if (!arguments_parse(&usage, argc, argv, error)) {
        return false;
    }
    return write_pair(path_of("%s.key", name).text, path_of("%s.pub", name).text, error);
}
