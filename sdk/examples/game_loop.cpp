// A game loop: drives a player down the street, gets out, opens fire, and shows the stars. See
// docs/engine.md.
#include <dragnet.h>

#include <cstdio>
#include <memory>
#include <stdexcept>

static dragnet_error error;

static void check(dragnet_status status) {
    if (status != DRAGNET_OK) {
        throw std::runtime_error(error.message);
    }
}

// A real game reads its keyboard here.
static uint32_t keys_at(double seconds, const dragnet_player &player) {
    if (seconds < 2) {
        return DRAGNET_KEY_UP;
    }
    if (seconds < 4) {
        return DRAGNET_KEY_HANDBRAKE;
    }
    return player.car ? DRAGNET_KEY_USE : DRAGNET_KEY_SHOOT;
}

static void play() {
    dragnet_options options{};
    options.scenario = "play";
    const char *overrides[] = {"players.0.car=true", nullptr};
    options.overrides = overrides;
    dragnet_world *world = nullptr;
    check(dragnet_open(&options, &world, &error));
    std::unique_ptr<dragnet_world, decltype(&dragnet_close)> owner(world, dragnet_close);

    dragnet_info info;
    check(dragnet_read_info(world, &info, &error));
    dragnet_player player{};
    for (uint32_t tick = 0; tick < 20 * info.tick_rate; tick++) {
        double seconds = double(tick) / info.tick_rate;
        uint32_t stars = player.stars;
        check(dragnet_set_keys(world, 0, keys_at(seconds, player), &error));
        check(dragnet_step(world, 1, &error));
        check(dragnet_read_player(world, 0, &player, &error));
        if (player.stars != stars) {
            std::printf("%.1f s at (%.0f, %.0f): stars %u\n", seconds, player.x, player.y, player.stars);
        }
    }
}

int main() {
    try {
        play();
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
